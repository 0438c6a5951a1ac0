"""Compare two fingerprints of numbers within a tolerance that suits their type."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from envcheck.model.records import Agreement, Item, Leaf, Tolerance

# By the bits of a float: the relative tolerance, and the share of an array's largest value that is lost in rounding.
_RTOL = {0: 0.0, 16: 1e-2, 32: 1e-4, 64: 1e-9}
_FLOOR = {0: 0.0, 16: 1e-2, 32: 1e-5, 64: 1e-12}
_BLOCKS = 32  # As in `agent/envcheck_numbers.py`.
_STRIDE = 7


@dataclass(frozen=True)
class Measure:
    """How two leaves agree, with the pair that is furthest apart."""

    agreement: Agreement
    a: str = ""
    b: str = ""
    where: str = ""  # Follows the value's name, as in `[3, 1]`.
    absolute: float | None = None
    relative: float | None = None
    is_coarse: bool = False  # It is noise of a float that is narrower than 64 bits.
    is_residue: bool = False  # Both are no more than the rounding error of what they were computed from.


def compare_numbers(a: Leaf, b: Leaf, tolerance: Tolerance, inputs: float = 0.0, *, coarse: bool = False) -> Measure:
    """Compare leaves of one shape. `inputs` is the rounding error of what they were computed from."""
    widths = sorted(_width(leaf) for leaf in (a, b))
    bits = max(widths) if 0 in widths else widths[0]
    if a.bits != b.bits and a.bits and b.bits and tolerance.rtol is None:
        exact = _within(a, b, max(a.bits, b.bits), tolerance)
        is_precision = exact.agreement == "differs" and _within(a, b, bits, tolerance).agreement != "differs"
        return (
            Measure("precision", exact.a, exact.b, exact.where, exact.absolute, exact.relative)
            if is_precision
            else exact
        )
    # A float32 that became a Python float is still a float32, if both sides show that.
    bits = min(32, max(widths)) if coarse else max(widths)
    found = _within(a, b, bits, tolerance)
    largest = max(scale_of(a), scale_of(b))
    if (
        found.agreement == "differs"
        and tolerance.atol is None
        and 1e-10 * inputs < largest <= inputs
        and found.absolute
    ):
        return Measure("noise", found.a, found.b, found.where, found.absolute, is_residue=True)
    return found


def rounding_of(leaf: Leaf) -> float:
    """Return how large an error rounding may leave in what is computed from a leaf."""
    return scale_of(leaf) * max(_FLOOR[leaf.bits if leaf.bits in _FLOOR else 64], 1e-11)


def scale_of(leaf: Leaf) -> float:
    """Return the largest finite magnitude among a leaf's items."""
    return max((abs(item) for item in leaf.items if not isinstance(item, str)), default=0.0)


def _width(leaf: Leaf) -> int:
    floats = [item for item in leaf.items if isinstance(item, float)]
    if leaf.bits not in (0, 16, 32):
        # Round numbers such as 0.5 or 1.7e9 fit any float, and say nothing.
        is_narrow = all(map(_fits_32, floats)) and any(len(f"{item:.12g}".strip("-0.")) > 11 for item in floats)
        return 32 if is_narrow else 64
    return leaf.bits


def _fits_32(number: float) -> bool:
    return abs(number) < 3e38 and struct.unpack("f", struct.pack("f", number))[0] == number


def _within(a: Leaf, b: Leaf, bits: int, tolerance: Tolerance) -> Measure:
    rtol = _RTOL[bits] if tolerance.rtol is None else tolerance.rtol
    atol = tolerance.atol or 0.0
    if tolerance.atol is None and len(a.items) > 1:
        atol = min(_FLOOR[bits], rtol) * max(scale_of(a), scale_of(b))
    size = math.prod(a.shape)
    rank, found = (False, 0.0), Measure("same")
    for index, (x, y) in enumerate(zip(a.items, b.items, strict=False)):
        if x != y:
            gap = math.inf if isinstance(x, str) or isinstance(y, str) else abs(x - y)
            largest = max(abs(item) for item in (x, y, 0) if not isinstance(item, str))
            if (now := (gap > atol + rtol * largest, gap)) > rank:
                place = index if len(a.items) == size else index * (size - 1) // max(1, len(a.items) - 1)
                rank, found = now, _measure(now[0], x, y, _index(place, a.shape), gap, largest, bits)
    if found.agreement == "differs":
        return found
    if a.gaps != b.gaps and a.norms and b.norms:
        return Measure("differs", "NaN or infinity in some places", "in others")
    length = size // _BLOCKS
    counts = [*[length] * _BLOCKS, size - _BLOCKS * length, size // _STRIDE + 1]
    for block, (count, *values) in enumerate(zip(counts, a.sums, b.sums, a.norms, b.norms, strict=False)):
        if any(isinstance(item, str) for item in values):
            continue
        x, y, norm_a, norm_b = map(float, values)
        # By Cauchy and Schwarz, items that are each within the tolerance cannot move a sum further than this.
        norm = max(norm_a, norm_b)
        where = f" (items from {block * length})" if block <= _BLOCKS else f" (every {_STRIDE}th item)"
        if abs(x - y) > rtol * math.sqrt(count) * norm + atol * count + 1e-13 * math.sqrt(count) * norm:
            return _measure(True, x, y, where, abs(x - y), max(abs(x), abs(y)), bits, "sum ")
        if abs(norm_a - norm_b) > (rtol + 1e-12) * norm + atol * math.sqrt(size):
            return _measure(True, norm_a, norm_b, where, abs(norm_a - norm_b), norm, bits, "norm ")
    if a.digest and b.digest and a.digest != b.digest and bool(a.sums) == bool(b.sums) and not (rtol or atol):
        return Measure("differs", f"checksum {a.digest}", f"checksum {b.digest}")
    return found


def _measure(
    differs: bool, x: Item, y: Item, where: str, gap: float, largest: float, bits: int, what: str = ""
) -> Measure:
    absolute, relative = (gap, gap / largest) if math.isfinite(gap) else (None, None)
    return Measure(
        "differs" if differs else "noise",
        f"{what}{x}",
        f"{what}{y}",
        where,
        absolute,
        relative,
        is_coarse=bits in (16, 32),
    )


def _index(place: int, shape: Sequence[int]) -> str:
    parts = []
    for length in reversed(shape):
        place, part = divmod(place, max(1, length))
        parts.append(str(part))
    return f"[{', '.join(reversed(parts))}]" if parts else ""
