"""Compare two arrays of numbers, item by item, within a tolerance that suits their type."""

import math
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from envcheck.base.values import replace
from envcheck.results.comparing.rules import FLOOR, GROWTH, LARGE, SPREAD, Rules, scale_of, width_of
from envcheck.results.comparison import Agreement, Measure
from envcheck.results.records import Item, Leaf, Part

_SEVERAL = 3  # Chance does not make so many numbers grow with the clock.
_MOST_JUDGED = 2000  # Of the items that the control run moves. More than so many are no timings.


def compare_numbers(a: Part, b: Part, control: Part | None, rules: Rules) -> Measure:
    """Compare two arrays of one size. `control` is the first one again, from the control run."""
    sides = [a, b]
    if control and control.leaf.kind == "numbers" and math.prod(control.leaf.shape) == math.prod(a.leaf.shape):
        sides.append(control)
    size = math.prod(a.leaf.shape)
    if all(part.chunks for part in sides[:2]):
        found, start = Measure("same"), 0
        for chunks in zip(*(part.chunks() for part in sides if part.chunks), strict=False):
            measure = _of_chunks(chunks, range(start, start + len(chunks[0])), a.leaf, b.leaf, rules)
            found = max(found, measure, key=lambda item: item.rank)
            start += len(chunks[0])
        return found if start == size else Measure("unchecked")

    if len(a.leaf.items) != len(b.leaf.items) or (size and not a.leaf.items):
        return Measure("unchecked")
    count = len(a.leaf.items)
    places = [index * (size - 1) // max(1, count - 1) for index in range(count)]
    samples = [_array(part.leaf) for part in sides if len(part.leaf.items) == count]
    found = _of_chunks(samples, places, a.leaf, b.leaf, rules)
    if count == size or found.is_large or found.agreement in ("clock", "random"):
        return found
    return max(found, _beyond_samples(a.leaf, b.leaf, control, rules), key=lambda item: item.rank)


def _array(leaf: Leaf) -> NDArray[Any]:
    if not leaf.bits and not any(isinstance(item, str | float) for item in leaf.items):
        return np.array(leaf.items, "i8")
    return np.array([_number(item) for item in leaf.items], "f8")


def _number(item: Item) -> float:
    if not isinstance(item, str) or item in ("nan", "inf", "-inf"):
        return float(item)
    return float(zlib.crc32(item.encode("utf-8", "replace")))  # It stands for a very long integer.


def _of_chunks(chunks: Sequence[NDArray[Any]], places: Sequence[int], a: Leaf, b: Leaf, rules: Rules) -> Measure:
    widths = sorted({width_of(a), width_of(b)} - {0}) or [0]
    bits = widths[-1]
    if bits and rules.has_noise:  # What is computed from the noise of a narrow float has that noise.
        bits = min(bits, max(32, rules.bits))
    with np.errstate(all="ignore"):
        found = _within(chunks, places, a.shape, bits, rules)
        has_two_widths = widths[0] < bits and rules.tolerance.rtol is None
        if found.agreement != "differs" or not has_two_widths:
            return found
        if _within(chunks, places, a.shape, widths[0], rules).agreement != "differs":
            return replace(found, agreement="precision", is_large=False)
    return found


def _gaps(x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.float64]:
    """Return how far apart the items are. A NaN or an infinity is infinitely far from anything else."""
    gaps: NDArray[np.float64] = np.abs(x.astype("f8") - y.astype("f8"))
    is_equal = (x == y) | ((x != x) & (y != y))
    gaps[np.isnan(gaps)] = np.inf
    gaps[(gaps == 0) & ~is_equal] = 1  # Long integers can be equal as floats.
    gaps[is_equal] = 0
    return gaps


def _within(
    chunks: Sequence[NDArray[Any]], places: Sequence[int], shape: Sequence[int], bits: int, rules: Rules
) -> Measure:
    x, y = chunks[:2]
    if np.array_equal(x, y):
        return Measure("same")
    gaps = _gaps(x, y)
    if not gaps.any():
        return Measure("same")
    sizes = np.nan_to_num(np.maximum(np.abs(x.astype("f8")), np.abs(y.astype("f8"))), nan=0, posinf=0)
    largest, quartile = float(sizes.max()), float(np.quantile(sizes[:: 1 + len(sizes) // 1000], 0.25, method="lower"))
    limits = rules.rtol(bits) * sizes + rules.atol(bits, largest if len(sizes) > 1 else 0, quartile)
    is_beyond = gaps > limits

    def measure(agreement: Agreement, among: NDArray[np.bool_], is_large: bool = False) -> Measure:
        index = int(np.argmax(np.where(among, gaps, -1)))
        said = Measure(agreement, str(x[index].item()), str(y[index].item()), _index(places[index], shape))
        if np.isfinite(gaps[index]):
            said = replace(said, absolute=float(gaps[index]), relative=float(gaps[index] / sizes[index]))
        return replace(said, is_large=is_large)

    if not is_beyond.any():
        return measure("noise", gaps > 0)
    scale = scale_of(largest, quartile, SPREAD[32]) if bits else 0
    is_large = is_beyond & (gaps > LARGE * np.maximum(sizes, scale) * bool(bits))
    if bits and np.isfinite(gaps).all() and rules.is_residue(largest, largest - min(largest, float(gaps.max()))):
        return replace(measure("noise", is_beyond), relative=None, is_residue=True)

    if len(chunks) > 2:
        varies = _gaps(x, chunks[2]) > limits
        if not (is_beyond & ~varies).any() or (rules.is_chance and varies.any()):
            moved = np.flatnonzero(is_beyond & varies)
            judged = moved[:_MOST_JUDGED]
            pairs = list(zip(x[judged].tolist(), chunks[2][judged].tolist(), strict=True))
            is_clock = bool(pairs) and all(rules.is_surrounding(*pair) for pair in pairs)
            has_grown = bool(pairs) and _have_grown_with_the_clock(pairs, rules)
            if is_clock or (has_grown and len(pairs) >= _SEVERAL):
                return measure("clock", is_beyond, False)
            return measure("random", is_beyond, bool(is_large.any()) and not has_grown)
        is_beyond &= ~varies
        is_large &= ~varies
    elif rules.is_chance:
        return measure("random", is_beyond, bool(is_large.any()))
    elif rules.control is None and rules.is_timed and not rules.is_result:
        return measure("clock", is_beyond)
    return measure("differs", is_large if is_large.any() else is_beyond, bool(is_large.any()))


def _have_grown_with_the_clock(pairs: Sequence[tuple[float, float]], rules: Rules) -> bool:
    """Return whether some numbers look like durations that a library has taken, in a call that also draws."""
    is_faster = rules.control is not None and rules.control.stretch > 1
    return is_faster and all(0 < GROWTH * number < again for number, again in pairs)


def _beyond_samples(a: Leaf, b: Leaf, control: Part | None, rules: Rules) -> Measure:
    """Judge the items that were not sampled, by the digests and by the weighted sums."""
    if control and (control.leaf.digest, control.leaf.items) != (a.digest, a.items) and rules.is_chance:
        return Measure("random", is_large=True)
    if a.blob or b.blob:
        return Measure("same" if a.blob == b.blob else "unchecked")
    if a.gaps != b.gaps and a.sums and b.sums:
        return Measure("differs", "NaN or infinity in some places", "in others", is_large=True)
    if not a.sums or len(a.sums) != len(b.sums):
        return Measure("same" if a.digest == b.digest and a.digest else "unchecked")

    sizes = sorted(abs(item) for item in a.items if not isinstance(item, str)) or [0]
    scale = scale_of(sizes[-1], sizes[len(sizes) // 4], SPREAD[32])
    gap = max(abs(_number(x) - _number(y)) for x, y in zip(a.sums, b.sums, strict=True))
    rounding = 1e-14 * math.sqrt(math.prod(a.shape)) * sizes[-1]
    if a.digest == b.digest and gap <= rounding:
        return Measure("same")
    # Each weight is at least 1, so an item that is off by some amount moves its sum by at least that.
    bits = min(width_of(a), width_of(b))
    allowed = max(LARGE / 2 * scale, rules.atol(bits, sizes[-1], sizes[len(sizes) // 4]))
    if rules.is_result or not gap <= allowed:
        return Measure("unchecked")
    is_noise = gap <= max(rounding, 100 * FLOOR[bits] * scale)
    relative = gap / scale if scale else None
    return Measure(
        "noise" if is_noise else "differs",
        f"{math.prod(a.shape)} items",
        f"some of them moved, by about {gap:.2g} in all",
        absolute=gap,
        relative=relative,
    )


def _index(place: int, shape: Sequence[int]) -> str:
    parts = []
    for length in reversed(shape):
        place, part = divmod(place, max(1, length))
        parts.append(str(part))
    return "" if not parts else f"[{', '.join(reversed(parts))}]"
