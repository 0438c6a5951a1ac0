"""What numpy says of JAX's primitives: its own answer, and whether one of several possible answers is right."""

import envcheck_bounds as bounds
import envcheck_residuals as residuals
import numpy

MYPY = False
if MYPY:
    from typing import Any, Callable

    Settings = dict[str, Any]

NOT_UNIQUE = ("sort", "top_k", "scatter", "eigh", "eig", "svd", "qr", "geqrf", "lu")
_LEFT_OPEN = ("schur", "hessenberg", "tridiagonal", "geqp3", "approx_top_k", "rng_bit_generator", "rng_uniform")

_ITEM_BY_ITEM = {
    name: name
    for name in ["abs", "add", "ceil", "cos", "exp", "expm1", "floor", "log", "log1p", "sin", "sqrt", "square", "tanh"]
}
_ITEM_BY_ITEM.update(add_any="add", sub="subtract", mul="multiply", neg="negative", max="maximum", min="minimum")
_ITEM_BY_ITEM.update(eq="equal", ne="not_equal", lt="less", le="less_equal", gt="greater", ge="greater_equal")
_ITEM_BY_ITEM.update({"and": "bitwise_and", "or": "bitwise_or", "xor": "bitwise_xor", "not": "invert"})


def _reshaped(settings, array):
    # type: (Settings, Any) -> Any
    return array.transpose(settings["dimensions"] or range(array.ndim)).reshape(settings["new_sizes"])


def _broadcast(settings, array):
    # type: (Settings, Any) -> Any
    shape, kept = settings["shape"], dict(zip(settings["broadcast_dimensions"], array.shape))
    return numpy.broadcast_to(array.reshape([kept.get(axis, 1) for axis in range(len(shape))]), shape)


def _sliced(settings, array):
    # type: (Settings, Any) -> Any
    steps = settings["strides"] or [1] * array.ndim
    return array[tuple(map(slice, settings["start_indices"], settings["limit_indices"], steps))]


def _sliced_from(settings, array, *starts):
    # type: (Settings, Any, *Any) -> Any
    """A slice that would reach over an edge is moved inside."""
    sizes = settings["slice_sizes"]
    firsts = [min(max(int(start), 0), side - size) for start, side, size in zip(starts, array.shape, sizes)]
    return array[tuple(slice(first, first + size) for first, size in zip(firsts, sizes))]


def _counted(settings):
    # type: (Settings) -> Any
    along = numpy.indices(settings["shape"], sparse=True)[settings["dimension"]]  # type: Any
    return numpy.broadcast_to(along, settings["shape"])


def _converted(settings, array):
    # type: (Settings, Any) -> Any
    """XLA has its own rule for a float that a type of integers cannot hold."""
    if settings["new_dtype"] == "bool":
        return array != 0
    if bounds.is_inexact(array) and str(settings["new_dtype"]) not in bounds.BITS:
        return None
    return array if str(settings["new_dtype"]).startswith("complex") else array.real


# Each gives the one output, from the settings and the inputs.
_BY_SETTINGS = {
    "reshape": _reshaped,
    "broadcast_in_dim": _broadcast,
    "slice": _sliced,
    "dynamic_slice": _sliced_from,
    "convert_element_type": _converted,
    "copy": lambda settings, array: array,
    "squeeze": lambda settings, array: array.squeeze(tuple(settings["dimensions"])),
    "transpose": lambda settings, array: array.transpose(settings["permutation"]),
    "concatenate": lambda settings, *arrays: numpy.concatenate(arrays, settings["dimension"]),
    "iota": _counted,
    "rev": lambda settings, array: numpy.flip(array, tuple(settings["dimensions"])),
    "div": lambda settings, first, second: first / second if first.dtype.kind == "f" else None,
    "integer_pow": lambda settings, array: array ** settings["y"] if array.dtype.kind == "f" else None,
    "reduce_sum": lambda settings, array: array.sum(tuple(settings["axes"])),
}  # type: dict[str, Callable[..., Any]]


def in_numpy(name, settings, inputs):
    # type: (str, Settings, list[Any]) -> list[Any] | None
    """Return numpy's outputs, if it has the primitive. They need no compiling, and owe nothing to XLA."""
    if name in _ITEM_BY_ITEM:
        return [getattr(numpy, _ITEM_BY_ITEM[name])(*inputs)]
    if name == "sort":
        order = numpy.lexsort(inputs[: settings["num_keys"]][::-1], settings["dimension"])
        return [numpy.take_along_axis(item, order, settings["dimension"]) for item in inputs]
    if name == "top_k":
        axis = settings.get("axis", -1)
        falling = inputs[0].shape[axis] - 1 - numpy.argsort(numpy.flip(inputs[0], axis), axis, kind="stable")
        order = numpy.flip(falling, axis).take(range(settings["k"]), axis)
        return [numpy.take_along_axis(inputs[0], order, axis), order]
    answer = _BY_SETTINGS[name](settings, *inputs) if name in _BY_SETTINGS else None
    return None if answer is None else [numpy.asarray(answer)]


def is_left_open(name, settings):
    # type: (str, Settings) -> bool
    """Return whether a primitive has many right answers, and nothing here can tell them from wrong ones."""
    if name == "eig":
        return bool(settings["compute_left_eigenvectors"] or not settings["compute_right_eigenvectors"])
    return name in _LEFT_OPEN or (name == "qr" and bool(settings.get("pivoting")))


def is_as_right(name, settings, inputs, own, reference):
    # type: (str, Settings, list[Any], list[Any], list[Any]) -> bool
    """Return whether the device's outputs differ from the reference only where the primitive leaves a choice."""
    floats = [bounds.widened(item) for item in inputs if str(item.dtype) in bounds.BITS]
    if name == "scatter":
        return _has_other_winners(settings, inputs, own[0], reference[0])
    # Each device has its own place for a NaN, and may take the smallest numbers for zero.
    if any((numpy.isnan(item) | (abs(item) < 1e-37) & (item != 0)).any() for item in floats):
        return True
    if name == "sort":
        return _has_other_ties(settings, own, reference)
    if name == "top_k":
        return _has_other_equals(inputs[0], settings.get("axis", -1), own, reference[0])
    if not numpy.isfinite(floats[0]).all():
        return True
    allowed = 2.0 ** (-bounds.BITS[str(inputs[0].dtype)] / 2.0)
    pairs = zip(*[_shared_by_factors(name, floats[0], outputs) for outputs in (own, reference)])
    return all(
        right is None or (abs(mine - right) <= allowed * abs(right).max(initial=0)).all() for mine, right in pairs
    )


def _has_other_winners(settings, inputs, own, reference):
    # type: (Settings, list[Any], Any, Any) -> bool
    """Where several values are written to one place, any of them may stay."""
    _, indices, values = inputs
    places = indices.reshape(-1, indices.shape[-1]) if indices.size else indices
    is_contested = "CLIP" in str(settings["mode"]) or len({place.tobytes() for place in places}) < len(places)
    differs = own != reference
    return bool(is_contested and numpy.isin([own[differs], reference[differs]], values).all())


def _has_other_equals(array, axis, own, largest):
    # type: (Any, int, list[Any], Any) -> bool
    """`top_k` may name any of several equal items, but each only once."""
    values, indices = own
    is_distinct = numpy.diff(numpy.sort(indices, axis), axis=axis).all()
    named = residuals.pointed_to(array, indices, axis)
    return bool(is_distinct and numpy.array_equal(named, largest) and numpy.array_equal(values, largest))


def _has_other_ties(settings, own, reference):
    # type: (Settings, list[Any], list[Any]) -> bool
    """A sort that is not stable may put the rows of equal keys in any order."""
    keys = settings["num_keys"]
    if settings["is_stable"] or not all(map(numpy.array_equal, own[:keys], reference[:keys])):
        return False
    by_all = dict(settings, num_keys=len(own))
    wide = [mine.astype(right.dtype) for mine, right in zip(own, reference)]
    return all(map(numpy.array_equal, in_numpy("sort", by_all, wide) or [], in_numpy("sort", by_all, reference) or []))


def _shared_by_factors(name, matrix, outputs):
    # type: (str, Any, list[Any]) -> list[Any]
    """Return what is the same in every right factoring."""
    if name == "eigh":
        return residuals.of_eigh(outputs[1], outputs[0])
    if name == "svd":
        return residuals.of_svd(outputs[1], outputs[0], outputs[2]) if len(outputs) == 3 else outputs
    if name == "lu":
        return [residuals.of_lu(outputs[0], outputs[1] + 1)]
    if name == "geqrf":
        return residuals.of_qr(None, numpy.triu(outputs[0]))
    if name == "qr":
        return residuals.of_qr(*outputs)
    return residuals.of_eig(matrix, *outputs)[1:]  # The values alone may be ill-conditioned.
