"""Fingerprint an array of numbers or texts: all of a small one, and samples and sums of a large one."""

import math
import sys
import zlib

from envcheck_volatile import masked

MYPY = False
if MYPY:
    from typing import Any

    Leaf = dict[str, Any]

WHOLE = 256  # Up to this many items are kept.
SAMPLES = 48
_BLOCKS = 32
_STRIDE = 7
_MOST_SUMMED = 20000000
_LONGEST_TEXT = 200


def places(size):
    # type: (int) -> list[int]
    """Return which items of an array are kept."""
    return list(range(size)) if size <= WHOLE else [step * (size - 1) // (SAMPLES - 1) for step in range(SAMPLES)]


def _plain(number):
    # type: (Any) -> Any
    """JSON has no NaN and no infinity, and few readers take a very long integer."""
    if isinstance(number, float):
        return repr(float(number)) if math.isnan(number) or math.isinf(number) else float(number)
    return int(number) if abs(number) < 2**63 else "%x" % (number % (2**127 - 1))


def checksum(content):
    # type: (Any) -> str
    return "%08x" % (zlib.crc32(content) & 0xFFFFFFFF)


def of_list(numbers, shape, form):
    # type: (list[Any], list[int], str) -> Leaf
    """Return the leaf for Python's own numbers."""
    numpy = sys.modules.get("numpy")
    if len(numbers) > WHOLE and hasattr(numpy, "asarray") and numpy.asarray(numbers).dtype.kind in "biuf":  # type: ignore[union-attr]
        return dict(of_array(numpy.asarray(numbers).reshape(shape)), form=form)  # type: ignore[union-attr]
    is_float = any(isinstance(item, float) for item in numbers)
    items = [_plain(numbers[index]) for index in places(len(numbers))]
    leaf = {"kind": "numbers", "form": form, "shape": shape, "bits": 64 if is_float else 0, "items": items}
    if len(numbers) > WHOLE and not is_float:
        leaf["digest"] = checksum(repr([int(item) % 2**64 for item in numbers]).replace("L", "").encode("ascii"))
    elif len(numbers) > WHOLE:
        finite = [float(item) if item - item == 0 else 0.0 for item in numbers]
        length = len(finite) // _BLOCKS
        blocks = [finite[index * length : (index + 1) * length] for index in range(_BLOCKS)]
        blocks.append(finite[_BLOCKS * length :])
        leaf["sums"] = [_plain(sum(block, 0.0)) for block in blocks]
        leaf["norms"] = [_plain(math.sqrt(sum(item * item for item in block))) for block in blocks]
    return leaf


def of_array(array):
    # type: (Any) -> Leaf
    """Return the leaf for a numpy array of real numbers."""
    numpy = sys.modules["numpy"]
    is_float = array.dtype.kind == "f"
    leaf = {"kind": "numbers", "form": str(array.dtype), "shape": [int(length) for length in array.shape]}  # type: Leaf
    leaf["bits"] = min(64, 8 * array.dtype.itemsize) if is_float else 0
    kept = array.flat[places(array.size)] if array.ndim and array.size else array.reshape(-1)
    leaf["items"] = [_plain(item) for item in (kept.astype("f8") if is_float else kept).tolist()]
    if array.size > WHOLE:
        flat = array.reshape(-1) if array.size <= _MOST_SUMMED else array.flat[:: array.size // _MOST_SUMMED * 10 + 1]
        if not is_float:
            leaf["digest"] = checksum(numpy.ascontiguousarray(flat, "<i8").data)
        with numpy.errstate(all="ignore"):
            sums, norms = _sums(flat, numpy)
            if not numpy.isfinite(sums).all():
                kinds = numpy.isnan(flat) + 2 * numpy.sign(numpy.where(numpy.isinf(flat), flat, 0)).astype("i1")
                leaf["gaps"] = checksum(kinds.astype("i1").data)
                sums, norms = _sums(numpy.where(kinds, 0, flat), numpy)
        leaf["sums"], leaf["norms"] = [_plain(item) for item in sums], [_plain(item) for item in norms]
    return leaf


def _sums(flat, numpy):
    # type: (Any, Any) -> tuple[list[float], list[float]]
    """Return the sum and the norm of each block, then of the rest, then of each `_STRIDE`th item, which shows order."""
    length = flat.size // _BLOCKS
    blocks, rest = flat[: _BLOCKS * length].reshape(_BLOCKS, length), flat[_BLOCKS * length :].astype("f8")
    sums = blocks.sum(axis=1, dtype="f8").tolist() + [float(rest.sum())]
    squares = numpy.einsum("ij,ij->i", blocks, blocks, dtype="f8", casting="unsafe").tolist() + [(rest * rest).sum()]
    sums.append(float(flat[::_STRIDE].sum(dtype="f8")))
    squares.append(sum(squares))
    return sums, [math.sqrt(item) for item in squares]


def of_texts(texts, shape, form):
    # type: (list[Any], list[int], str) -> Leaf
    """Return the leaf for some strings."""
    items = [masked(texts[index][: 20 * _LONGEST_TEXT])[:_LONGEST_TEXT] for index in places(len(texts))]
    leaf = {"kind": "texts", "form": form, "shape": shape, "items": items}
    if len(texts) > WHOLE or any(len(text) > _LONGEST_TEXT for text in texts):
        whole = u"\0".join(texts)  # fmt: skip
        # Masking is slow, and a text that needs it shows that in its samples.
        whole = masked(whole) if len(whole) < 20000 or any("<hidden>" in item for item in items) else whole
        leaf["digest"] = checksum(whole.encode("utf-8", "replace"))
    return leaf
