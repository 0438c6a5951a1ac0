"""Hurt when the grid includes the Nyquist frequency and the response of an FIR filter is taken from an FFT."""

import numpy as np
from envcheck_probe import expect_close
from scipy import fft, signal


def hurt(call):
    if not call["include_nyquist"] or call["whole"] or np.size(call["a"]) != 1:
        return False
    count = 512 if call["worN"] is None else call["worN"]
    if np.ndim(count) or np.asarray(count).dtype.kind not in "iu":
        return False
    taps, count = np.atleast_1d(call["b"]), int(count)
    uses_fft = count >= len(taps) and fft.next_fast_len(count) == count and (taps.ndim == 1 or taps.shape[-1] == 1)
    # A filter of one tap has the same response at every frequency.
    return uses_fft and bool(taps[1:].any())


def harmless():
    expect_close(signal.freqz([0.0, 1.0], worN=2)[1], [1.0, -1j])
    expect_close(signal.freqz([0.0, 1.0], worN=13, include_nyquist=True)[1][-1], -1.0)
    expect_close(signal.freqz([0.0, 1.0], [1.0, 0.5], worN=9, include_nyquist=True)[1][-1], -2.0)
