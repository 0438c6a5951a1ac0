"""numpy's counterparts of torch's operations: the reference for float64 and integers, where nothing is wider."""

import numpy

MYPY = False
if MYPY:
    from typing import Any, Callable

    Given = dict[str, Any]

# These take their inputs in the same order in both libraries.
_SAME_NAME = """
    abs add bitwise_and bitwise_not bitwise_or bitwise_xor ceil cos cosh exp exp2 expm1 floor floor_divide fmod gcd
    hypot isinf isnan log log10 log1p log2 logaddexp logical_and logical_not logical_or maximum minimum reciprocal
    remainder sin sinh sqrt tan tanh trunc
"""
_ITEM_BY_ITEM = {name: name for name in _SAME_NAME.split()}
_ITEM_BY_ITEM.update(sub="subtract", mul="multiply", div="true_divide", neg="negative", pow="power", atan2="arctan2")
_ITEM_BY_ITEM.update(eq="equal", ne="not_equal", lt="less", le="less_equal", gt="greater", ge="greater_equal")
_ITEM_BY_ITEM.update(mm="matmul", bmm="matmul", mv="matmul", dot="matmul", acos="arccos", asin="arcsin", atan="arctan")
_FOR_COMPLEX = "add sub mul div neg exp mm bmm mv dot sum mean cat stack clone flip index full zeros ones"
_PLAIN_SETTINGS = {"alpha": 1, "rounding_mode": None}


def _axes(given):
    # type: (Given) -> Any
    """torch takes no dimensions for all of them, and lets a single number have one."""
    axes = given.get("dim")
    if axes is None or axes == [] or given["self"].ndim == 0:
        return None
    return tuple(axes) if isinstance(axes, list) else axes


def _reduced(function):
    # type: (Any) -> Callable[[Given], Any]
    return lambda given: function(given["self"], _axes(given))


def _extreme(of_two, of_all):
    # type: (Any, Any) -> Callable[[Given], Any]
    return lambda given: of_two(given["self"], given["other"]) if "other" in given else _reduced(of_all)(given)


def _sorted(given):
    # type: (Given) -> Any
    rising = numpy.sort(given["self"], given["dim"])
    return numpy.flip(rising, given["dim"]) if given.get("descending") or given.get("largest") else rising


def _gathered(given):
    # type: (Given) -> Any
    places = list(numpy.indices(given["index"].shape))
    places[given["dim"]] = given["index"]
    return given["self"][tuple(places)]


def _indexed(given):
    # type: (Given) -> Any
    return given["self"][tuple(slice(None) if item is None else item for item in given["indices"])]


def _log_softmax(given):
    # type: (Given) -> Any
    shifted = given["self"] - given["self"].max(given["dim"], keepdims=True)
    return shifted - numpy.log(numpy.exp(shifted).sum(given["dim"], keepdims=True))


def _product_added(given):
    # type: (Given) -> Any
    """With a factor of zero, not even a NaN is taken over."""
    product = given["alpha"] * given["mat1"].dot(given["mat2"])
    return product + given["beta"] * given["self"] if given["beta"] else product


def _ramp(given):
    # type: (Given) -> Any
    start, step = given.get("start", 0), given.get("step", 1)
    return start + step * numpy.arange(numpy.ceil((given["end"] - start) / float(step)), dtype="int64")


# Each gives the first output, from the arguments by name. It need not have dimensions of length 1.
_BY_ARGUMENTS = {
    "sum": _reduced(numpy.sum),
    "mean": _reduced(numpy.mean),
    "prod": _reduced(numpy.prod),
    "any": _reduced(numpy.any),
    "all": _reduced(numpy.all),
    "amax": _reduced(numpy.max),
    "amin": _reduced(numpy.min),
    "argmax": _reduced(numpy.argmax),
    "argmin": _reduced(numpy.argmin),
    "cumsum": _reduced(numpy.cumsum),
    "cumprod": _reduced(numpy.cumprod),
    "max": _extreme(numpy.maximum, numpy.max),
    "min": _extreme(numpy.minimum, numpy.min),
    "sort": _sorted,
    "gather": _gathered,
    "index": _indexed,
    "index_select": lambda given: numpy.take(given["self"], given["index"], given["dim"]),
    "nonzero": lambda given: numpy.argwhere(given["self"]),
    "cat": lambda given: numpy.concatenate([item for item in given["tensors"] if item.size], given["dim"]),
    "stack": lambda given: numpy.stack(given["tensors"], given["dim"]),
    "repeat": lambda given: numpy.tile(given["self"], given["repeats"]),
    "flip": lambda given: numpy.flip(given["self"], tuple(given["dims"])),
    "tril": lambda given: numpy.tril(given["self"], given["diagonal"]),
    "triu": lambda given: numpy.triu(given["self"], given["diagonal"]),
    "where": lambda given: numpy.where(given["condition"], given["self"], given["other"]),
    "masked_fill": lambda given: numpy.where(given["mask"], given["value"], given["self"]),
    "clone": lambda given: given["self"],
    "_to_copy": lambda given: given["self"],
    "copy": lambda given: numpy.broadcast_to(given["src"], given["self"].shape),
    "rsub": lambda given: given["other"] - given["alpha"] * given["self"],
    "relu": lambda given: numpy.maximum(given["self"], 0),
    "sigmoid": lambda given: 1 / (1 + numpy.exp(-given["self"])),
    "_log_softmax": _log_softmax,
    "_softmax": lambda given: numpy.exp(_log_softmax(given)),
    "addmm": _product_added,
    "arange": _ramp,
    "eye": lambda given: numpy.eye(given["n"], given.get("m")),
    "scalar_tensor": lambda given: given["s"],
    "zero": lambda given: 0,
    "fill": lambda given: given["value"],
}  # type: dict[str, Callable[[Given], Any]]
for _form in ("%s", "%s_like", "new_%s"):
    _BY_ARGUMENTS[_form % "zeros"] = lambda given: 0
    _BY_ARGUMENTS[_form % "ones"] = lambda given: 1
    _BY_ARGUMENTS[_form % "full"] = lambda given: given["fill_value"]


def twin_of(name, given, like):
    # type: (str, Given, Any) -> Any
    """Return numpy's answer in the shape and the type of torch's, or None where the two need not agree."""
    try:
        answer = numpy.asarray(_answer_to(name, given, like))
        if answer.dtype.kind == "O" or not _survives_casting(answer, like):
            return None
        shaped = answer.reshape(like.shape) if answer.ndim else numpy.broadcast_to(answer, like.shape)
        return shaped.astype(like.dtype)
    except (ArithmeticError, LookupError, TypeError, ValueError):  # numpy refuses some of what torch takes.
        return None


def complex_twin_of(name, given, like):
    # type: (str, Given, Any) -> Any
    """The same for complex numbers. Each library has its own branch cuts, and its own forms of what is not finite."""
    twin = twin_of(name, given, like) if name in _FOR_COMPLEX.split() and like.dtype.kind == "c" else None
    return None if twin is None else numpy.where(numpy.isfinite(twin), twin, like)


def _answer_to(name, given, like):
    # type: (str, Given, Any) -> Any
    if name == "arange" and like.dtype.kind != "f" and any(isinstance(item, float) for item in given.values()):
        return None
    if name in _BY_ARGUMENTS:
        return _BY_ARGUMENTS[name](_with_cast_input(name, given, like.dtype))
    if any(given.get(key, plain) != plain for key, plain in _PLAIN_SETTINGS.items()):
        return None
    function = getattr(numpy, _ITEM_BY_ITEM[name])
    operands = [numpy.asarray(item) for item in list(given.values())[: function.nin]]
    if like.dtype.kind in "fc":
        return function(*[item.astype("complex128" if like.dtype.kind == "c" else "float64") for item in operands])
    # Each library has its own rules for the type in which it compares or divides unlike operands.
    if not all(numpy.array_equal(item.astype(operands[0].dtype), item) for item in operands):
        return None
    return function(*operands)


def _with_cast_input(name, given, dtype):
    # type: (str, Given, Any) -> Given
    """torch turns integers into floats before it computes with them, and a sum's items into the type it is given."""
    if "self" in given and dtype.kind == "f":
        return dict(given, self=numpy.asarray(given["self"], "float64"))
    if name.endswith(("sum", "prod")) and given.get("dtype") is not None:
        return dict(given, self=given["self"].astype(dtype))
    return given


def _survives_casting(answer, like):
    # type: (Any, Any) -> bool
    """What a float becomes in a type of integers that cannot hold it is left open."""
    if answer.dtype.kind != "f" or like.dtype.kind not in "iu":
        return True
    limits = numpy.iinfo(like.dtype)
    return bool(((answer >= limits.min) & (answer < limits.max)).all())
