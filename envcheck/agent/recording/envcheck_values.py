"""Fingerprint a value as leaves by path, without changing it: no iterator is used up, and nothing lazy is computed.

The same data gives the same leaves whatever holds it: a list or an array, a sparse matrix of any format, any time unit.
"""

import collections
import itertools
import os
import re
import sys

import envcheck_cupy
import envcheck_jax
import envcheck_session as session
import envcheck_torch
from envcheck_containers import data_in
from envcheck_generators import state_of
from envcheck_numbers import Ready, checksum, masked, of_array, of_list, of_texts, size_of
from envcheck_spelling import NUMBERS, TEXTS, as_item, as_text, key_of

MYPY = False
if MYPY:
    from typing import Any

_SEQUENCES = (list, tuple, set, frozenset, collections.deque)
# Of a library's object, these are its answers. The rest is its settings and how it got there, which any release
# changes.
_ANSWER = re.compile(r"(?!n_iter|_)\w+_$|(x|y|t|c|fun|root|params|statistic|pvalue|success|_results|steps)$")
_FRAMEWORKS = (envcheck_torch, envcheck_jax, envcheck_cupy)
_HOLDS_DATA = {"numpy.ndarray", "pandas.NDFrame", "scipy.spmatrix", "scipy._spbase", "torch.Tensor", "cupy.ndarray"}
_HOLDS_DATA |= {"jaxlib.ArrayImpl", "polars.DataFrame", "xarray.DataArray"}
# Figures are taken by their data when they are shown, and the others hold the program's surroundings.
_NOT_LOOKED_INTO = {"matplotlib", "mpl_toolkits", "seaborn", "plotly", "IPython", "_pytest", "logging", "unittest"}
_DEEPEST_STATE, _MOST_IN_STATE = 4, 300
_KINDS = {}  # type: dict[type, set[str]]
LEFT_OUT_OF_THEIR_OWNERS = set()  # type: set[tuple[type, str]]
"""The attributes that begin as unfilled memory, by their class. They are seen where a statement sets or fills them."""


class Fingerprint(object):
    """The leaves of some values. With `is_whole`, nothing is cut and large arrays go into files."""

    def __init__(self, is_whole=False, is_stored=False):
        # type: (bool, bool) -> None
        self.leaves = collections.OrderedDict()  # type: dict[str, dict[str, Any]]
        self.work = 0  # About how many numbers were looked at.
        self.is_whole = is_whole
        self.is_stored = is_stored  # The value was loaded from a file, so its objects may be asked for their state.
        if is_whole:
            self.deepest, self.most_leaves, self.most_items = (14, 200000, 2**62)
        else:
            self.deepest, self.most_leaves, self.most_items = (5, 120, 200000)
        self._room = 0
        self._inner_path = None  # type: str | None
        self._inside = set()  # type: set[int]

    def add(self, name, value):
        # type: (str, Any) -> None
        self._room = self.most_leaves
        self._add(name, value, 0)

    def _put(self, path, leaf):
        # type: (str, dict[str, Any]) -> None
        if self._inner_path is not None:
            leaf["is_inner"] = True
        self.leaves[path] = leaf
        self._room -= 1
        self.work += 2000 + size_of(leaf.get("shape", ())) * (1 if leaf["kind"] == "numbers" else 50)

    def _add(self, path, value, depth):
        # type: (str, Any, int) -> None
        if id(value) in self._inside:
            return
        self._inside.add(id(value))
        try:
            for part, inner in self._parts(path, value):
                if depth >= self.deepest or self._room <= 0:
                    self._cut(path)
                    break
                self._add(path + part, inner, depth + 1)
        except Exception:
            self._cut(path)
        self._inside.discard(id(value))
        if self._inner_path == path:
            self._inner_path = None

    def _cut(self, path):
        # type: (str) -> None
        self.leaves[path + " (rest)"] = {"kind": "cut"}

    def _parts(self, path, value):
        # type: (str, Any) -> list[tuple[str, Any]]
        """Put down a value's own leaf, if it has one, and return the values in it."""
        kind = type(value)
        names = names_of(kind)
        if kind is Ready:
            self._put(path, value.leaf)
        elif "numpy.memmap" in names and not self.is_stored:  # Reading it all could take hours.
            self._put(path, {"kind": "opaque"})
        elif "numpy.ndarray" in names or "numpy.generic" in names:
            return self._array(path, value)
        elif issubclass(kind, NUMBERS):
            self._put(path, of_list([value], [], kind.__name__))
        elif issubclass(kind, complex):
            return [(".real", value.real), (".imag", value.imag)]
        elif state_of(value):
            self._put(path, {"kind": "generator", "digest": state_of(value)})
        elif as_text(value) is not None:
            self._put(path, of_texts([as_text(value)], [], "text", self.is_whole))
        elif is_ordered_by_address(value):  # Nothing pairs its items with those of another run.
            return [(" (length)", len(value))]
        elif issubclass(kind, _SEQUENCES) and kind.__module__ != "sys":
            return self._sequence(path, value)
        elif issubclass(kind, dict) and kind.__module__.partition(".")[0] != "scipy":
            return self._mapping(path, value)
        else:
            of_frameworks = (framework.parts_of(value, names, self.is_whole) for framework in _FRAMEWORKS)
            parts = next((found for found in of_frameworks if found), None)
            return parts or data_in(value, names) or self._attributes(path, value)
        return []

    def _attributes(self, path, value):
        # type: (str, Any) -> list[tuple[str, Any]]
        """Return all that an object of the project's has stored, or the answers in a library's."""
        if isinstance(value, (type, type(sys), type(size_of), type(len))):
            return []
        fields = dict(value) if isinstance(value, dict) else attributes_of(value)
        source = getattr(sys.modules.get(value.__class__.__module__), "__file__", "").rstrip("c")
        is_plain = type(value).__name__ in ("SimpleNamespace", "Namespace") or value.__class__.__module__ == "__main__"
        if is_plain or session.own_name(source):
            filled = [key for key in sorted(fields) if (type(value), key) not in LEFT_OUT_OF_THEIR_OWNERS]
            return [("." + key, fields[key]) for key in filled]
        answers = [("." + key, item) for key, item in sorted(fields.items()) if _ANSWER.match(key)]
        if self.is_stored and not answers:
            state = [(key, item) for key, item in sorted(fields.items())] or [("state", value.__reduce_ex__(2)[1:3])]
            answers = [("." + key, item) for key, item in state]
        self._put(path, {"kind": "opaque"})
        if not answers and self._inner_path is None:
            self._inner_path = path
            return _inner_data(value)
        return answers

    def _array(self, path, value):
        # type: (str, Any) -> list[tuple[str, Any]]
        numpy = sys.modules["numpy"]
        array = numpy.asarray(value)
        if type(value).__name__ == "MaskedArray" and not array.dtype.names and value.mask.any():
            array = numpy.where(value.mask, numpy.nan if array.dtype.kind in "biufc" else None, array)
        if array.dtype.names:
            return [("[%s]" % name, array[name]) for name in array.dtype.names]
        form = str(array.dtype)
        if array.dtype.type.__module__ == "ml_dtypes":  # float32 holds each of these narrow numbers exactly.
            self._put(path, dict(of_array(array.astype("f4"), self.is_whole), form=form, bits=16))
        elif array.dtype.kind == "c":
            self._put(path, dict(of_array(numpy.stack([array.real, array.imag], -1), self.is_whole), form=form))
        elif array.dtype.kind in "biuf":
            self._put(path, of_array(array, self.is_whole))
        elif array.dtype.kind in "Mm" and array.ndim:
            ticks = array.astype(array.dtype.kind + "8[us]").view("i8")
            self._put(path, dict(of_array(ticks, self.is_whole), form=form))
        elif array.dtype.kind in "Mm":
            return [("", array.astype(array.dtype.kind + "8[us]").item())]
        else:
            items = array.reshape(-1)[: self.most_items].tolist()
            return self._items(path, items, [int(length) for length in array.shape], form)
        return []

    def _sequence(self, path, value):
        # type: (str, Any) -> list[tuple[str, Any]]
        base = next(item for item in _SEQUENCES if isinstance(value, item))  # type: Any
        items = list(itertools.islice(base.__iter__(value), self.most_items))
        if base in (set, frozenset):
            items.sort(key=key_of)
        shape = [base.__len__(value)]
        if items and all(type(item) in (list, tuple) and len(item) == len(items[0]) for item in items):
            rows = list(itertools.islice(itertools.chain.from_iterable(items), self.most_items))
            if self._put_alike(path, rows, shape + [len(items[0])], base.__name__):
                return []
            if len(items) > 20 and len(items[0]) < 20:
                return [("[:, %d]" % index, list(column)) for index, column in enumerate(zip(*items))]
        return self._items(path, items, shape, base.__name__)

    def _put_alike(self, path, items, shape, form):
        # type: (str, list[Any], list[int], str) -> bool
        """Put down items as one leaf, if all are numbers or all are texts. Returns whether they are."""
        kinds = set(map(type, items))
        self.work += 20 * len(items)
        if len(items) != size_of(shape):
            shape = [len(items)]
            self._cut(path)
        scalars = {
            item for item in kinds if item.__module__ == "numpy" and re.match(r"bool|u?int|float", item.__name__)
        }
        if scalars and kinds <= scalars.union(NUMBERS):
            self._put(path, of_array(sys.modules["numpy"].array(items).reshape(shape), self.is_whole))
            return True
        if kinds <= set(NUMBERS):
            self._put(path, of_list(items, shape, form, self.is_whole))
            return True
        if any(isinstance(item, float) and item == item for item in items):
            return False
        texts = items if kinds == {TEXTS[2]} else [as_item(item) for item in items]
        if any(text is None for text in texts):
            return False
        self._put(path, of_texts(texts, shape, form, self.is_whole))
        return True

    def _items(self, path, items, shape, form):
        # type: (str, list[Any], list[int], str) -> list[tuple[str, Any]]
        if self._put_alike(path, items, shape, form):
            return []
        self._put(path + " (length)", of_list([size_of(shape)], [], "int"))
        indexes = list(range(len(items)))
        if len(items) > 24 and not self.is_whole:
            indexes = indexes[:16] + indexes[-8:]
            self._cut(path)
        return [("[%d]" % index, items[index]) for index in indexes]

    def _mapping(self, path, value):
        # type: (str, Any) -> list[tuple[str, Any]]
        if dict.get(value, "PATH", 0) == os.environ.get("PATH"):
            return []
        pairs = [(key_of(key), item) for key, item in itertools.islice(dict.items(value), self.most_items)]
        pairs.sort(key=lambda pair: pair[0])
        self._put(path + " (keys)", of_texts([key for key, _ in pairs], [len(pairs)], "keys", self.is_whole))
        if len(pairs) > 40 or len({masked(key)[:40] for key, _ in pairs}) < len(pairs):
            return [(" (values)", [item for _, item in pairs])]
        return [("[%s]" % masked(key)[:40], item) for key, item in pairs]


def names_of(kind):
    # type: (type) -> set[str]
    """Return a class and its bases, each as `package.Class`."""
    if kind not in _KINDS:
        _KINDS[kind] = {str(item.__module__).partition(".")[0] + "." + item.__name__ for item in kind.__mro__}
    return _KINDS[kind]


def is_ordered_by_address(value):
    # type: (Any) -> bool
    """Return whether a value is a set of several objects that have no hash of their own."""
    if type(value) not in (set, frozenset) or len(value) < 2:
        return False
    item = next(iter(value))
    while type(item) is tuple and item:
        item = item[0]
    return item is not None and id(type(item).__hash__) == id(object.__hash__)


def _inner_data(value):
    # type: (Any) -> list[tuple[str, Any]]
    """Return the arrays and tables in the state of a library's object. Its numbers and texts are mostly settings."""
    found, seen = [], {id(value)}
    waiting = [("", value, 0)]
    for path, holder, depth in waiting:
        if names_of(type(holder)) & _HOLDS_DATA:
            found.append((path, holder))
            continue
        for name, item in _held_by(holder) if depth < _DEEPEST_STATE and len(seen) < _MOST_IN_STATE else ():
            if id(item) not in seen and not isinstance(item, NUMBERS + TEXTS):
                seen.add(id(item))
                waiting.append((path + name, item, depth + 1))
    return found or _saved_state(value)


def _held_by(holder):
    # type: (Any) -> list[tuple[str, Any]]
    kind = type(holder)
    if issubclass(kind, dict):
        pairs = itertools.islice(dict.items(holder), _MOST_IN_STATE)
        return [("[%s]" % (key if isinstance(key, str) else index), item) for index, (key, item) in enumerate(pairs)]
    if kind in (list, tuple):
        return [("[%d]" % index, item) for index, item in enumerate(holder[:_MOST_IN_STATE])]
    is_code = issubclass(kind, (type, type(sys), type(size_of)))
    if is_code or str(kind.__module__).partition(".")[0] in _NOT_LOOKED_INTO:
        return []
    return [("." + str(name).lstrip("_"), item) for name, item in attributes_of(holder).items()]


def _saved_state(value):
    # type: (Any) -> list[tuple[str, Any]]
    """Return a digest of what an object would save, if its state is behind a pointer of a C library."""
    has_pointer = any(type(item).__name__ == "c_void_p" for item in attributes_of(value).values())
    if not has_pointer or not any("__getstate__" in vars(kind) for kind in type(value).__mro__[:-1]):
        return []
    saved = [item for item in value.__getstate__().values() if isinstance(item, TEXTS) and len(item) > 200]
    contents = [bytes(item) if isinstance(item, (bytes, bytearray)) else item.encode("utf-8") for item in saved]
    return [(" (state)", "a state of %d bytes, checksum %s" % (len(item), checksum(item))) for item in contents[:1]]


def attributes_of(value):
    # type: (Any) -> dict[str, Any]
    """Return what an object has stored. No property is run."""
    try:
        return dict(vars(value) if type(value).__name__ == "instance" else object.__getattribute__(value, "__dict__"))
    except AttributeError:
        return {}
