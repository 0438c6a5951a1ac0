"""Make the leaf for an array of numbers or texts.

A small array is kept whole. Of a large one there are samples, a digest of its bits, and sums in which each item has a
weight of its own, so that any one item that moves shows in a sum. On request the whole of it goes into a file.
"""

import hashlib
import math
import os
import struct
import sys
import zlib

import envcheck_session as session

MYPY = False
if MYPY:
    from typing import Any, Iterable

    Leaf = dict[str, Any]

WHOLE = 256  # Up to this many items are kept.
SAMPLES = 48
_BLOCKS = 64
_ITEMS_AT_ONCE = 2**17  # These stay in the processor's cache from one pass to the next.
_LONGEST_TEXT = 200
_WEIGHTS = []  # type: list[Any]
_PLACES = {}  # type: dict[int, Any]


def size_of(shape):
    # type: (Any) -> int
    size = 1
    for length in shape:
        size *= length
    return size


def places(size):
    # type: (int) -> list[int]
    """Return which items of an array are kept."""
    if size <= WHOLE:
        return list(range(size))
    return [step * (size - 1) // (SAMPLES - 1) for step in range(SAMPLES)]


def _places_in_array(size):
    # type: (int) -> Any
    if size not in _PLACES:
        if len(_PLACES) > 1000:
            _PLACES.clear()
        _PLACES[size] = sys.modules["numpy"].array(places(size))
    return _PLACES[size]


def _plain(number):
    # type: (Any) -> Any
    """JSON has no NaN and no infinity, and few readers take a very long integer."""
    if not isinstance(number, float):
        if abs(number) < 2**63:
            return int(number)
        return "%x" % (number % (2**127 - 1))
    if math.isnan(number) or math.isinf(number):
        return repr(float(number))
    return float(number)


def _all_plain(floats):
    # type: (list[float]) -> list[Any]
    total = sum(floats)
    if math.isnan(total) or math.isinf(total):
        return [_plain(item) for item in floats]
    return floats


def checksum(content):
    # type: (Any) -> str
    return "%08x" % (zlib.crc32(content) & 0xFFFFFFFF)


def store(chunks):
    # type: (Iterable[Any]) -> str
    """Put bytes into a file of the session, and return its name, which is their digest."""
    digest = hashlib.sha256()
    temporary = os.path.join(session.JOB["blobs"], "%d-%d.part" % (os.getpid(), id(digest)))
    with open(temporary, "wb") as stream:
        for chunk in chunks:
            digest.update(chunk)
            stream.write(chunk)
    target = os.path.join(session.JOB["blobs"], digest.hexdigest())
    if os.path.exists(target):
        os.remove(temporary)
    else:
        os.rename(temporary, target)
    return digest.hexdigest()


def stored_form(dtype):
    # type: (Any) -> str
    """Return the type in which an array's items are stored."""
    if dtype.kind == "f":
        return "<f%d" % min(8, dtype.itemsize)
    if dtype.kind == "u" and dtype.itemsize == 8:
        return "<u8"
    return "<i8"


def of_list(numbers, shape, form, is_whole=False):
    # type: (list[Any], list[int], str, bool) -> Leaf
    """Return the leaf for Python's own numbers."""
    is_float = any(isinstance(item, float) for item in numbers)
    items = [_plain(numbers[index]) for index in places(len(numbers))]
    leaf = {"kind": "numbers", "form": form, "shape": shape, "bits": 64 if is_float else 0, "items": items}
    if len(numbers) <= WHOLE:
        return leaf
    numpy = sys.modules.get("numpy")  # type: Any
    if hasattr(numpy, "einsum") and numpy.asarray(numbers).dtype.kind in "biuf":
        return dict(of_array(numpy.asarray(numbers).reshape(shape), is_whole), form=form)
    if not is_float:
        numbers = [(int(item) + 2**63) % 2**64 - 2**63 for item in numbers]
    content = struct.pack("<%d%s" % (len(numbers), "d" if is_float else "q"), *numbers)
    leaf["digest"] = checksum(content)
    if is_whole:
        stored = "<f8" if is_float else "<i8"
        leaf.update(blob=store([content]), stored=stored)
    return leaf


class Ready(object):
    """A leaf that is made already."""

    def __init__(self, leaf):
        # type: (Leaf) -> None
        self.leaf = leaf


class Host(object):
    """Where an array lies. Array libraries have the same slicing, `reshape` and `sum`, and differ in these."""

    items_at_once = _ITEMS_AT_ONCE  # A multiple of it.

    def to_host(self, array):
        # type: (Any) -> Any
        return array

    def from_host(self, array):
        # type: (Any) -> Any
        return array

    def words(self, array):
        # type: (Any) -> Any
        """Return the same bytes as integers of 64 bits."""
        return array.view("<i8")

    def row_sums(self, rows, weights):
        # type: (Any, Any) -> Any
        """Return each row's weighted sum, in float64."""
        return sys.modules["numpy"].einsum("ij,j->i", rows.astype("f8", copy=False), weights)


_HOST = Host()


def of_array(array, is_whole=False, space=_HOST):
    # type: (Any, bool, Any) -> Leaf
    """Return the leaf for an array of real numbers. One that is not numpy's must hold floats."""
    numpy = sys.modules["numpy"]
    flat = array.reshape(-1)
    size = int(flat.shape[0])
    kept = space.to_host(flat if size <= WHOLE else flat[space.from_host(_places_in_array(size))])
    is_float = kept.dtype.kind == "f"
    leaf = {"kind": "numbers", "form": str(kept.dtype), "shape": [int(length) for length in array.shape]}  # type: Leaf
    leaf["bits"] = min(64, 8 * kept.dtype.itemsize) if is_float else 0
    leaf["items"] = _all_plain(kept.astype("f8").tolist()) if is_float else [_plain(item) for item in kept.tolist()]
    if size <= WHOLE:
        return leaf

    stored = stored_form(kept.dtype)
    with numpy.errstate(all="ignore"):
        if is_whole:
            leaf.update(blob=store(chunk.data for chunk in _chunks(flat, stored)), stored=stored)
            return leaf
        summary = _Summary(size, stored)
        summary.add(flat, space)
        leaf.update(summary.facts())
    return leaf


def _chunks(flat, stored):
    # type: (Any, str) -> Iterable[Any]
    for start in range(0, flat.size, _ITEMS_AT_ONCE):
        yield sys.modules["numpy"].ascontiguousarray(flat[start : start + _ITEMS_AT_ONCE], stored)


class _Summary(object):
    """The digest of an array, its weighted sums, and a digest of where its NaNs and infinities are."""

    def __init__(self, size, stored):
        # type: (int, str) -> None
        self.numpy = numpy = sys.modules["numpy"]
        if not _WEIGHTS:  # Between 1 and 2 in size, with signs that follow no short pattern.
            steps = numpy.arange(1, 1025)
            _WEIGHTS.append((1 + steps * 0.6180339887498949 % 1) * (1 - 2 * (steps * steps * 40503 // 4099 % 2)))
        self.stored, self.width = stored, 1024 if size >= 1024 * _BLOCKS else 8
        self.rows, self.bits, self.gaps = [], [], 0  # type: tuple[list[Any], list[str], int]

    def add(self, flat, space):
        # type: (Any, Any) -> None
        """Take whole chunks where they lie. The rest, and what is not finite, is taken on the host."""
        whole = 0 if space is _HOST else int(flat.shape[0]) // _ITEMS_AT_ONCE * _ITEMS_AT_ONCE
        for start in range(0, whole, space.items_at_once):
            piece = flat[start : min(whole, start + space.items_at_once)]
            if not self._has_added(piece, space):
                self.add(space.to_host(piece), _HOST)
        for chunk in _chunks(space.to_host(flat[whole:]), self.stored):
            if chunk.size % self.width:
                chunk = self.numpy.concatenate([chunk, self.numpy.zeros(-chunk.size % self.width, chunk.dtype)])
            if chunk.dtype.kind != "f":
                self.bits.append(checksum(chunk.view("<u8").data))
            elif not self._has_added(chunk, _HOST):
                self._add_with_gaps(chunk)

    def _has_added(self, piece, space):
        # type: (Any, Any) -> bool
        """Take one chunk or several, unless they have a NaN or an infinity."""
        sums = self._sums(piece, space)
        if not self.numpy.isfinite(sums).all():
            return False
        self._note(piece, sums, space)
        return True

    def _add_with_gaps(self, chunk):
        # type: (Any) -> None
        numpy = self.numpy
        kinds = numpy.isnan(chunk) + 2 * numpy.sign(numpy.where(numpy.isinf(chunk), chunk, 0)).astype("i1")
        self.gaps = zlib.crc32(kinds.astype("i1").data, self.gaps + len(self.bits))
        self._note(chunk, self._sums(numpy.where(kinds, 0, chunk), _HOST), _HOST)

    def _sums(self, piece, space):
        # type: (Any, Any) -> Any
        weights = space.from_host(_WEIGHTS[0][: self.width])
        return space.to_host(space.row_sums(piece.reshape(-1, self.width), weights))

    def _note(self, piece, sums, space):
        # type: (Any, Any, Any) -> None
        chunks = max(1, int(piece.shape[0]) // _ITEMS_AT_ONCE)
        totals = space.to_host(space.words(piece).reshape(chunks, -1).sum(1))
        self.bits += ["%x" % (total % 2**64) for total in totals.tolist()]
        self.rows.append(sums)

    def facts(self):
        # type: () -> Leaf
        numpy = self.numpy
        facts = {"digest": checksum(" ".join(self.bits).encode("ascii"))}  # type: Leaf
        if self.rows:
            sums = numpy.concatenate(self.rows)
            sums *= _WEIGHTS[0][numpy.arange(sums.size) % 1021]
            blocks = min(_BLOCKS, sums.size)
            starts = numpy.arange(blocks) * sums.size // blocks
            facts["sums"] = _all_plain(numpy.add.reduceat(sums, starts).tolist())
            facts["gaps"] = "%x" % (self.gaps & 0xFFFFFFFF) if self.gaps else ""
        return facts


def masked(text):
    # type: (Any) -> Any
    """Return a text with the same words on both sides for the folders of this run."""
    for folder, word in session.JOB.get("places", ()):
        text = text.replace(folder, word)
    return text


def of_texts(texts, shape, form, is_whole=False):
    # type: (list[Any], list[int], str, bool) -> Leaf
    """Return the leaf for some strings. Their digest does not depend on their spacing."""
    items = [masked(texts[index][: 5 * _LONGEST_TEXT])[:_LONGEST_TEXT] for index in places(len(texts))]
    joined = masked(u"\0".join(texts))  # fmt: skip
    content = u" ".join(joined.split()).encode("utf-8", "replace")  # fmt: skip
    leaf = {"kind": "texts", "form": form, "shape": shape, "items": items}  # type: Leaf
    leaf["digest"] = hashlib.sha256(content).hexdigest()[:16]
    if len(texts) > WHOLE or any(len(text) > _LONGEST_TEXT for text in texts):
        leaf["is_cut"] = True
        if is_whole:
            leaf["blob"] = store([joined.replace("\0", "\n").encode("utf-8", "replace")])
    return leaf
