"""Fingerprint a value as leaves by path, without changing it: no iterator is used up, and nothing lazy is computed.

The same data gives the same leaves whatever holds it: a list or an array, a sparse matrix of any format, any time unit.
"""

import collections
import datetime
import itertools
import os
import re
import sys

import envcheck_session as session
import envcheck_volatile as volatile
from envcheck_numbers import checksum, of_array, of_list, of_texts

MYPY = False
if MYPY:
    from typing import Any, Callable

_DEEPEST = 5
_MOST_LEAVES = 120
_MOST_ITEMS = 200000  # Of Python objects, which are slow to look at.
_NUMBERS = (bool, int, float, type(2**64))
_TEXTS = (bytes, bytearray, type(u""))  # fmt: skip
_PRINTABLE = ("NoneType", "Decimal", "Fraction", "PosixPath", "WindowsPath", "time", "Period", "Interval", "Symbol")
# Of a library's object, only these are results. How a solver got there may change in any release.
_RESULT = re.compile(r"(?!n_iter|_|.*_time_$)\w+_$|(x|y|t|c|fun|root|params|statistic|pvalue|success|_results|steps)$")
_TIMING = re.compile(r"(mean_|std_)?(fit|score)_time$")


class Fingerprint(object):
    """The leaves of some values. `is_reading` tells which single values are a clock's."""

    def __init__(self, is_reading):
        # type: (Callable[[Any], bool]) -> None
        self.leaves = collections.OrderedDict()  # type: dict[str, dict[str, Any]]
        self.work = 0
        self.is_reading = is_reading
        self._room = 0

    def add(self, name, value):
        # type: (str, Any) -> None
        self._room = _MOST_LEAVES
        self._add(name, value, 0)

    def _put(self, path, leaf):
        # type: (str, dict[str, Any]) -> None
        self.leaves[path] = leaf
        self._room -= 1
        self.work += 2000 + size_of(leaf.get("shape", ())) * (1 if leaf["kind"] == "numbers" else 50)

    def _add(self, path, value, depth):
        # type: (str, Any, int) -> None
        if depth <= _DEEPEST and self._room > 0:
            try:
                for part, inner in self._parts(path, value):
                    self._add(path + part, inner, depth + 1)
            except Exception:  # What cannot be read is not compared.
                self.leaves.pop(path, None)

    def _parts(self, path, value):
        # type: (str, Any) -> list[tuple[str, Any]]
        """Put down a value's own leaf, if it has one, and return the values in it."""
        kind = type(value)
        names = {item.__module__.partition(".")[0] + "." + item.__name__ for item in kind.__mro__}
        if volatile.is_single(value) and self.is_reading(value):
            self._put(path, {"kind": "volatile"})
        elif state_of(value):
            self._put(path, {"kind": "generator", "digest": state_of(value)})
        elif names & {"numpy.ndarray", "numpy.generic"}:
            return self._array(path, value) if "numpy.memmap" not in names else []
        elif issubclass(kind, _NUMBERS):
            self._put(path, of_list([value], [], kind.__name__))
        elif issubclass(kind, complex):
            return [(".real", value.real), (".imag", value.imag)]
        elif _as_text(value) is not None:
            self._put(path, of_texts([_as_text(value)], [], "text"))
        elif issubclass(kind, (list, tuple, set, frozenset, collections.deque)):
            return self._sequence(path, value)
        elif issubclass(kind, dict) and kind.__module__.partition(".")[0] != "scipy":
            return self._mapping(path, value)
        else:
            return _inside(value, names)
        return []

    def _array(self, path, value):
        # type: (str, Any) -> list[tuple[str, Any]]
        numpy = sys.modules["numpy"]
        array = numpy.asarray(value)
        if type(value).__name__ == "MaskedArray" and not array.dtype.names and value.mask.any():
            array = numpy.where(value.mask, numpy.nan if array.dtype.kind in "biufc" else None, array)
        if array.dtype.names:
            return [("[%s]" % name, array[name]) for name in array.dtype.names]
        if array.dtype.kind == "c":
            self._put(path, dict(of_array(numpy.stack([array.real, array.imag], -1)), form=str(array.dtype)))
        elif array.dtype.kind in "biuf":
            self._put(path, of_array(array))
        elif array.dtype.kind in "Mm" and array.ndim:
            ticks = array.astype(array.dtype.kind + "8[us]").view("i8")
            self._put(path, dict(of_array(ticks), form=str(array.dtype)))
        elif array.dtype.kind in "Mm":
            return [("", array.astype(array.dtype.kind + "8[us]").item())]
        else:
            items = array.flat[:_MOST_ITEMS].tolist() if array.ndim else [array.item()]
            return self._items(path, items, [int(length) for length in array.shape], str(array.dtype))
        return []

    def _sequence(self, path, value):
        # type: (str, Any) -> list[tuple[str, Any]]
        base = next(item for item in (list, tuple, set, frozenset, collections.deque) if isinstance(value, item))  # type: Any
        items = list(itertools.islice(base.__iter__(value), _MOST_ITEMS))
        if base in (set, frozenset):
            items.sort(key=_key)
        shape = [base.__len__(value)]
        if items and all(type(item) in (list, tuple) and len(item) == len(items[0]) for item in items):
            rows = list(itertools.islice(itertools.chain(*items), _MOST_ITEMS))
            if not self._items(path, rows, shape + [len(items[0])], base.__name__, False):
                return []
            if len(items) > 20 and len(items[0]) < 20:
                return [("[:, %d]" % index, list(column)) for index, column in enumerate(zip(*items))]
        return self._items(path, items, shape, base.__name__)

    def _items(self, path, items, shape, form, may_mix=True):
        # type: (str, list[Any], list[int], str, bool) -> list[tuple[str, Any]]
        """Put down items of one kind as one leaf. Return those of mixed kinds."""
        kinds = set(map(type, items))
        shape = shape if len(items) == size_of(shape) else [len(items)]
        self.work += 20 * len(items)
        scalars = {
            item for item in kinds if item.__module__ == "numpy" and re.match(r"bool|u?int|float", item.__name__)
        }
        if items and (volatile.is_single(items[-1]) and self.is_reading(items[-1])) and len(items) > 8:
            self._put(path, {"kind": "volatile"})
        elif len(items) <= 8 and any(volatile.is_single(item) and self.is_reading(item) for item in items):
            return [("[%d]" % index, item) for index, item in enumerate(items)]
        elif scalars and kinds <= scalars.union(_NUMBERS):
            self._put(path, of_array(sys.modules["numpy"].array(items).reshape(shape)))
        elif kinds <= set(_NUMBERS):
            self._put(path, of_list(items, shape, form))
        elif None not in map(_as_item, items) and not any(type(item) is float and item == item for item in items):
            self._put(path, of_texts([_as_item(item) for item in items], shape, form))
        else:
            if may_mix:
                self._put(path + " (length)", of_list([size_of(shape)], [], "int"))
            indexes = range(len(items)) if len(items) <= 24 else list(range(16)) + list(range(len(items)))[-8:]
            return [("[%d]" % index, items[index]) for index in indexes]
        return []

    def _mapping(self, path, value):
        # type: (str, Any) -> list[tuple[str, Any]]
        if "PATH" in value and dict.get(value, "PATH") == os.environ.get("PATH"):
            return []
        pairs = sorted(((_key(key), item) for key, item in dict.items(value)), key=lambda pair: pair[0])[:_MOST_ITEMS]
        self._put(path + " (keys)", of_texts([key for key, _ in pairs], [len(pairs)], "keys"))
        if len(pairs) > 40:
            return [(" (values)", [item for _, item in pairs])]
        return [("[%s]" % volatile.masked(key)[:40], item) for key, item in pairs if not _TIMING.match(key)]


def size_of(shape):
    # type: (Any) -> int
    size = 1
    for length in shape:
        size *= length
    return size


def state_of(value):
    # type: (Any) -> str | None
    """Return a digest of a random generator's state, or None for any other value."""
    name = type(value).__module__.partition(".")[0] + "." + type(value).__name__
    if name == "numpy.RandomState" or name == "mtrand.RandomState":
        state = value.get_state()
        return checksum(state[1].astype("<u4").tobytes()) + str(state[2])
    if name == "numpy.Generator":
        return checksum(repr(value.bit_generator.state["state"]).encode("ascii"))
    if name == "torch.Generator":
        return checksum(value.get_state().numpy().tobytes())
    if name == "random.Random":
        state = value.getstate()[1]
        return "%x" % (state[0] + state[1] + state[-2] + state[-1])
    return None


def _as_text(value):
    # type: (Any) -> Any
    """Return a value that is no number and holds no other as text, or None."""
    if isinstance(value, (bytes, bytearray)) and b"\0" in value[:200]:
        # A pickle names the modules of its own release.
        return (
            volatile.HIDDEN if value[:1] == b"\x80" else "%d bytes, checksum %s" % (len(value), checksum(bytes(value)))
        )
    if isinstance(value, _TEXTS):
        return session.text_of(value)
    if type(value).__name__ in ("NAType", "NaTType"):
        return "None"
    if isinstance(value, datetime.timedelta):
        return "%r s" % value.total_seconds()
    if isinstance(value, datetime.date):
        return value.isoformat()
    is_formula = type(value).__module__.startswith("sympy.core") and not isinstance(value, type)
    return session.text_of(str(value)) if type(value).__name__ in _PRINTABLE or is_formula else None


def _as_item(value):
    # type: (Any) -> Any
    """In a column of text, a missing value has several spellings."""
    if type(value) in _NUMBERS or (type(value).__module__ == "numpy" and getattr(value, "shape", None) == ()):
        return "None" if value != value else u"%s" % value  # fmt: skip
    return _as_text(value)


def _key(value):
    # type: (Any) -> Any
    if isinstance(value, tuple):
        return ", ".join(map(_key, value))
    text = _as_item(value)
    return type(value).__name__ if text is None else text


def _inside(value, names):
    # type: (Any, set[str]) -> list[tuple[str, Any]]
    """Return the data in an object of a library, or of the project."""
    numpy = sys.modules.get("numpy")  # type: Any
    if "pandas.DataFrame" in names:
        labels = [(".columns", value.columns), (".index", value.index)]
        if value.shape[1] > 60 and all(getattr(dtype, "kind", "O") in "biuf" for dtype in value.dtypes):
            return labels + [("", numpy.asarray(value, dtype="f8"))]
        keys = [volatile.masked(_key(key)) for key in value.columns[:_MOST_LEAVES]]
        return labels + [("[%s]" % key, _column(value.iloc[:, index])) for index, key in enumerate(keys)]
    if "pandas.Series" in names:
        return [("", _column(value)), (".index", value.index)]
    if "pandas.RangeIndex" in names and len(value):
        return [("", numpy.arange(len(value)) * (value[1] - value[0] if len(value) > 1 else 1) + value[0])]
    if "pandas.MultiIndex" in names:
        return [("[%d]" % level, value.get_level_values(level)) for level in range(value.nlevels)]
    if names & {"pandas.Index", "pandas.ExtensionArray"}:
        return [("", _column(sys.modules["pandas"].Series(value)))]
    if names & {"scipy.spmatrix", "scipy._spbase"}:
        if size_of(value.shape) <= 1000000:
            return [("", value.toarray())]
        matrix = value.copy().tocsr()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return [
            (".shape", matrix.shape),
            (".indptr", matrix.indptr),
            (".indices", matrix.indices),
            (".data", matrix.data),
        ]
    if "torch.Tensor" in names:
        plain = value.detach().cpu()
        return [("", (plain.half() if "bfloat" in str(plain.dtype) else plain).numpy())]
    if "torch.Module" in names:
        return [("." + key, item) for key, item in value.named_parameters()]
    if names & {"jaxlib.ArrayImpl", "jax.ArrayImpl", "tensorflow.EagerTensor"}:
        return [("", numpy.asarray(value))]
    if "cupy.ndarray" in names:
        return [("", value.get())]
    if "xarray.DataArray" in names:  # Data that is still in a file, or is Dask's, is no numpy array.
        return [("", value.variable._data)]
    if "xarray.Dataset" in names:
        return [("[%s]" % key, item._data) for key, item in value.variables.items()]
    if "polars.DataFrame" in names:
        return [(".columns", value.columns)] + [("[%s]" % item.name, item) for item in value.get_columns()]
    if "polars.Series" in names:
        return [("", value.head(_MOST_ITEMS).to_list())]
    if "pyarrow.Table" in names:
        return [("", value.slice(0, _MOST_ITEMS // 10).to_pydict())]
    if "networkx.Graph" in names and type(vars(value).get("_adj")) is dict:
        return [(".nodes", set(value._adj)), (".edges", {(a, b) for a in value._adj for b in value._adj[a]})]
    if isinstance(value, (type, type(sys))):
        return []
    fields = dict(value) if isinstance(value, dict) else attributes_of(value)
    path = getattr(sys.modules.get(value.__class__.__module__), "__file__", "").rstrip("c")
    is_own = session.own_name(path) or type(value).__name__ in ("SimpleNamespace", "Namespace")
    return [("." + key, item) for key, item in sorted(fields.items()) if is_own or _RESULT.match(key)]


def attributes_of(value):
    # type: (Any) -> dict[str, Any]
    """Return what an object has stored. No property is run."""
    try:
        return dict(vars(value) if type(value).__name__ == "instance" else object.__getattribute__(value, "__dict__"))
    except AttributeError:
        return {}


def _column(series):
    # type: (Any) -> Any
    """Return a pandas column as a numpy array, however pandas stores it."""
    numpy = sys.modules["numpy"]
    if isinstance(series.dtype, numpy.dtype) or getattr(series.dtype, "tz", None):
        return series.values
    if getattr(series.dtype, "kind", "O") in "biuf" and hasattr(series, "to_numpy"):
        return series.to_numpy("f8", na_value=numpy.nan)
    return numpy.asarray(series.iloc[:_MOST_ITEMS].astype(object))
