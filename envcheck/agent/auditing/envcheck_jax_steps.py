"""Go through a JAX computation one primitive at a time, on the CPU. Each is computed in float64, and then rounded."""

import functools
import time

import envcheck_bounds as bounds
import envcheck_jax_twins as twins
import envcheck_ledger as ledger
import jax
import numpy

MYPY = False
if MYPY:
    from typing import Any

_MOST_SECONDS = 5  # For the passes of one run's loops.
_CALLS = ("pjit", "jit", "closed_call", "core_call", "custom_jvp_call", "custom_vjp_call", "custom_vjp_call_jaxpr")
_CALLS += ("checkpoint", "remat", "remat2")  # type: ignore[assignment]
_PRINTS = ("debug_callback", "debug_print")
_CUSTOM = ("callback", "pallas", "ffi_call", "shard_map", "custom_partitioning", "infeed", "outfeed")
_IN_OWN_TYPE = ("bitcast_convert_type", "nextafter", "reduce_precision", "convert_element_type", "device_put")
_SUMS = ("dot_general", "conv_general_dilated", "reduce_sum", "cumsum", "scatter-add", "reduce_window_sum")
_COMPILED = {}  # type: dict[Any, Any]


def is_key(dtype):
    # type: (Any) -> bool
    return bool(jax.dtypes.issubdtype(dtype, jax.dtypes.extended))


def equations_in(jaxpr):
    # type: (Any) -> list[Any]
    """Return all the equations, however deep they lie."""
    found = []
    for equation in getattr(jaxpr, "jaxpr", jaxpr).eqns:
        found.append(equation)
        for inner in _jaxprs_in(equation):
            found += equations_in(inner)
    return found


def _jaxprs_in(equation):
    # type: (Any) -> list[Any]
    values = [item for value in equation.params.values() for item in (value if isinstance(value, tuple) else [value])]
    return [item for item in values if hasattr(item, "eqns")]


def _need_repeatable(equation):
    # type: (Any) -> None
    """A callback in a branch that is not taken, as for an error, is no obstacle."""
    inner = [item for jaxpr in _jaxprs_in(equation) for item in equations_in(jaxpr)]
    names = {item.primitive.name for item in [equation] + inner}
    if any(word in name for name in names for word in _CUSTOM + _PRINTS):
        raise ledger.Unchecked("it calls a custom kernel, Python or another device")


class Steps(object):
    """One run. With a way to round, each answer is made a few bits less precise."""

    def __init__(self, device, way=None):
        # type: (Any, int | None) -> None
        self.device, self.way, self.length = device, way, 1.0
        self.gap = ""  # Why the run is no whole reference.
        self.has_overflowed = False  # Whether a step has made an infinity or a NaN of finite numbers.
        self.steps = self.own_steps = 0  # All, and those that the program's own kernel has computed.
        self.seconds = 0.0  # Of the steps that needed no compiling.
        try:
            self.cpu = jax.devices("cpu")[0]
        except RuntimeError:  # JAX_PLATFORMS leaves it out.
            self.cpu = device

    def run(self, closed, arguments):
        # type: (Any, list[Any]) -> list[Any]
        jaxpr = getattr(closed, "jaxpr", closed)
        constants = [_on_host(item, name.aval) for item, name in zip(getattr(closed, "consts", ()), jaxpr.constvars)]
        values = dict(zip(list(jaxpr.constvars) + list(jaxpr.invars), constants + list(arguments)))

        def read(name):
            # type: (Any) -> Any
            return _on_host(name.val, name.aval) if hasattr(name, "val") else values[name]

        for equation in jaxpr.eqns:
            values.update(zip(equation.outvars, self._take(equation, [read(name) for name in equation.invars])))
        return [read(name) for name in jaxpr.outvars]

    def _take(self, equation, inputs):
        # type: (Any, list[Any]) -> list[Any]
        name, settings = equation.primitive.name, equation.params
        if name in _PRINTS:
            return []
        if name in _CALLS:
            return self.run(_jaxprs_in(equation)[0], inputs)
        if name == "cond":
            branches = settings["branches"]
            return self.run(branches[int(numpy.clip(inputs[0], 0, len(branches) - 1))], inputs[1:])
        if name == "while" and not settings["cond_jaxpr"].out_avals[0].shape:
            return self._while(settings, inputs)
        if name == "scan" and settings["length"] and "num_carry" in settings:
            return self._scan(settings, inputs)
        _need_repeatable(equation)
        began, compiled = time.time(), len(_COMPILED)
        self.steps += 1
        outputs = self._primitive(equation, inputs)
        if name in _SUMS:
            shapes = [[item.shape for item in arrays] for arrays in (inputs, outputs)]
            self.length = max(self.length, bounds.length_of_sums(*shapes))
        outputs = [self._rounded(item, variable.aval, name) for item, variable in zip(outputs, equation.outvars)]
        self.has_overflowed = self.has_overflowed or (not _are_finite(outputs) and _are_finite(inputs))
        self.seconds += (time.time() - began) * (compiled == len(_COMPILED))
        return outputs

    def _while(self, settings, inputs):
        # type: (dict[str, Any], list[Any]) -> list[Any]
        first, second = settings["cond_nconsts"], settings["cond_nconsts"] + settings["body_nconsts"]
        state = inputs[second:]
        while self._pass(settings["cond_jaxpr"], inputs[:first] + state)[0]:
            state = self._pass(settings["body_jaxpr"], inputs[first:second] + state)
        return state

    def _scan(self, settings, inputs):
        # type: (dict[str, Any], list[Any]) -> list[Any]
        first, count = settings["num_consts"], settings["num_carry"]
        state, rows, order = inputs[first : first + count], [], -1 if settings["reverse"] else 1
        for step in range(settings["length"])[::order]:
            made = self._pass(
                settings["jaxpr"], inputs[:first] + state + [item[step] for item in inputs[first + count :]]
            )
            state = made[:count]
            rows.append(made[count:])
        return state + [(jax.numpy if is_key(items[0].dtype) else numpy).stack(items[::order]) for items in zip(*rows)]

    def _pass(self, jaxpr, inputs):
        # type: (Any, list[Any]) -> list[Any]
        self.seconds += 1e-5
        if self.seconds > _MOST_SECONDS:
            raise ledger.Unchecked("its loop is too long to go through step by step")
        return self.run(jaxpr, inputs)

    def _primitive(self, equation, inputs):
        # type: (Any, list[Any]) -> list[Any]
        name = equation.primitive.name
        if twins.is_left_open(name, equation.params):
            self.gap = "its step `%s` has many right answers" % name
            return _bound(equation, equation.params, inputs, self.device)
        reference = self._reference(equation, inputs)
        if name not in twins.NOT_UNIQUE:
            return reference
        # The steps that follow must start from the device's own choice, if that is as right.
        own = _bound(equation, equation.params, inputs, self.device)
        return own if twins.is_as_right(name, equation.params, inputs, own, reference) else reference

    def _reference(self, equation, inputs):
        # type: (Any, list[Any]) -> list[Any]
        """Ask numpy, or else XLA in float64, or else XLA in the step's own types."""
        name = equation.primitive.name
        types = [item.aval.dtype for item in list(equation.invars) + list(equation.outvars)]
        if any(map(is_key, types)):
            self.own_steps += self.device == self.cpu
            return _bound(equation, equation.params, inputs, self.cpu)
        wide = [numpy.asarray(item, _wider(item.dtype)) for item in inputs]
        answers = twins.in_numpy(name, equation.params, wide)
        is_narrow = any(item != _wider(item) for item in types)
        if answers is None and is_narrow and name not in _IN_OWN_TYPE:
            answers = self._in_float64(equation, wide)
        if answers is None and self.device == self.cpu:
            self.own_steps += 1
        return answers or _bound(equation, equation.params, inputs, self.cpu)

    def _in_float64(self, equation, wide):
        # type: (Any, list[Any]) -> list[Any] | None
        if _jaxprs_in(equation) and not equation.primitive.name.startswith("scatter"):
            return None
        settings = {
            key: _wider(item) if isinstance(item, numpy.dtype) else item for key, item in equation.params.items()
        }
        try:
            with _in_64_bits():
                return _bound(equation, settings, wide, self.cpu)
        except Exception:  # Its settings hold to the narrow type.
            return None

    def _rounded(self, value, kind, name):
        # type: (Any, Any, str) -> Any
        value = _on_host(value, kind)
        if is_key(kind.dtype) or str(kind.dtype) not in bounds.BITS:
            return value
        bits = bounds.BITS[str(kind.dtype)]
        if bits == 24 and self.device.platform == "cpu":  # XLA takes the smallest numbers for zero there.
            value = numpy.where(abs(value) < numpy.finfo(value.dtype).tiny, value * 0, value)
        if self.way is None:
            return value
        if self.device.platform != "cpu" and name in _SUMS[:2]:
            bits = min(bits, bounds.TF32)
        return bounds.coarsened(numpy.asarray(value, _wider(value.dtype)), bits, self.way).astype(kind.dtype)


def _are_finite(arrays):
    # type: (list[Any]) -> bool
    return all(numpy.isfinite(item).all() for item in arrays if str(item.dtype) in bounds.BITS)


def _wider(dtype):
    # type: (Any) -> Any
    if str(dtype) not in bounds.BITS:
        return dtype
    return numpy.dtype("complex128" if dtype.kind == "c" else "float64")


def _on_host(value, kind):
    # type: (Any, Any) -> Any
    return value if is_key(kind.dtype) else numpy.asarray(value).astype(kind.dtype, copy=False)


def _in_64_bits():
    # type: () -> Any
    if hasattr(jax, "enable_x64"):
        return jax.enable_x64(True)
    return __import__("jax.experimental").experimental.enable_x64()


def _bound(equation, settings, inputs, device):
    # type: (Any, dict[str, Any], list[Any], Any) -> list[Any]
    """Have XLA compute one primitive. Its function is one of our own, so that the program's caches stay as they are."""
    primitive = equation.primitive
    key = (primitive, tuple(sorted(settings.items())), tuple((item.shape, item.dtype) for item in inputs))
    if key not in _COMPILED:
        _COMPILED[key] = jax.jit(functools.partial(primitive.bind, **settings))
    with jax.default_device(device):
        answer = _COMPILED[key](*[jax.device_put(item, device) if is_key(item.dtype) else item for item in inputs])
    answers = answer if primitive.multiple_results else [answer]
    return [item if is_key(item.dtype) else numpy.asarray(item) for item in answers]
