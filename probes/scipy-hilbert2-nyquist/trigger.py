"""Hurt when the input has content at the highest frequency of an axis of even length."""

import numpy as np
from envcheck_probe import expect_close
from scipy import signal

MOST_ELEMENTS = 250000


def hurt(call):
    values, axes = np.atleast_2d(call["x"]), call["axes"]
    lengths = [values.shape[axis] for axis in axes] if call["N"] is None else np.broadcast_to(call["N"], 2).tolist()
    rows, columns = lengths
    if rows % 2 and columns % 2:
        return False
    if max(values.size, rows * columns) > MOST_ELEMENTS or not np.isfinite(values).all():
        return None
    spectrum = abs(np.fft.fft2(np.moveaxis(values, axes, (-2, -1)).astype(float), lengths))
    kept = spectrum[..., : rows // 2 + 1, : columns // 2 + 1]
    lost = max(0 if rows % 2 else kept[..., -1, :].max(), 0 if columns % 2 else kept[..., -1].max())
    if lost <= 1e-10 * kept.max():
        return False
    return True if lost > 1e-6 * kept.max() else None


def harmless():
    expect_close(signal.hilbert2(np.ones((4, 4))), np.ones((4, 4)))
    expect_close(signal.hilbert2(np.array([[2.0, -1.0, -1.0]] * 3)).real, [[2.0, -1.0, -1.0]] * 3)
