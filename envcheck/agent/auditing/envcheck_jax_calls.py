"""Check each computation that JAX has compiled, be it a function of `jax.jit` or one operation, against its steps."""

import contextlib
import functools
import itertools
import re
import threading

import envcheck_bounds as bounds
import envcheck_ledger as ledger
import envcheck_residuals as residuals
import envcheck_session as session
import jax
import numpy
from envcheck_cases import Case, CompiledCase, Held, check, need_room
from envcheck_jax_steps import Steps, equations_in, is_key
from jax._src import core, pjit

MYPY = False
if MYPY:
    from typing import Any, Callable, Iterator

# After these, JAX's own fast path takes a function's calls, and the audit no longer sees them.
_CALLS_OF_EACH, _CALLS_OF_ALL = 130, 20000
_EXECUTE = pjit._pjit_call_impl_python
_RUNS_IT = """def compiled_answers(text, arrays):
    backend = jax.extend.backend.get_backend()
    if hasattr(backend, "compile_and_load"):
        program = backend.compile_and_load(text, backend.devices()[:1])
    else:
        program = backend.compile(text)
    return program.execute([jax.device_put(item) for item in arrays])"""


class _Thread(threading.local):
    is_checking = False
    wants_next_call = False


_THREAD = _Thread()
_COUNTS = {}  # type: dict[Any, Iterator[int]]
_ALL = itertools.count()


def held(value, device, kind):
    # type: (Any, Any, Any) -> Held
    if is_key(kind.dtype):
        value = jax.random.key_data(value)
    values = numpy.array(value, None if is_key(kind.dtype) else kind.dtype)
    form = str(values.dtype)
    return Held(
        values.astype("float32") if form == "bfloat16" else values, form, "%s:%d" % (device.platform, device.id)
    )


def _unheld(values, kind):
    # type: (Any, Any) -> Any
    if is_key(kind.dtype):
        return jax.random.wrap_key_data(values, impl=kind.dtype._impl)
    return values.astype(kind.dtype)


class Computation(CompiledCase):
    """`template` has the settings with which JAX executes it."""

    package = "jax"

    def __init__(self, name, settings, arguments):
        # type: (str, dict[str, Any], Any) -> None
        self.jaxpr = settings["jaxpr"]
        arrays = [item for item in arguments if isinstance(item, jax.Array)]
        devices = {device for item in arrays for device in item.devices()} or {jax.local_devices()[0]}
        if len(devices) > 1:
            raise ledger.Unchecked("it runs on several devices")
        self.device = devices.pop()
        Case.__init__(
            self, name, settings, [held(item, self.device, kind) for item, kind in zip(arguments, self.jaxpr.in_avals)]
        )

    def _arguments(self, values):
        # type: (list[Any]) -> list[Any]
        return [_unheld(item, kind) for item, kind in zip(values, self.jaxpr.in_avals)]

    def found_in(self, answers):
        # type: (Any) -> list[Held | None]
        made = [held(item, self.device, kind) for item, kind in zip(answers, self.jaxpr.out_avals)]
        return list(made) + [None] * len(self.inputs)

    def run(self):
        # type: () -> list[Held | None]
        arguments = [jax.device_put(item, self.device) for item in self._arguments(self.values)]
        return self.found_in(_EXECUTE(*arguments, **self.template)[0])

    def step_by_step(self, values, way=None):
        # type: (list[Any], int | None) -> list[Any]
        steps = Steps(self.device, way)
        outputs = self.found_in(steps.run(self.jaxpr, self._arguments(values)))
        self.length, self.may_have_overflowed = steps.length, steps.has_overflowed
        self.gap = ledger.ONLY_REPEATED if steps.steps == steps.own_steps == 1 else steps.gap
        return [item and item.values for item in outputs]

    def ways_round(self):
        # type: () -> Iterator[tuple[str, Callable[[], list[Held | None]]]]
        yield "call it under `with jax.disable_jit():`", self._run_uncompiled

    def _run_uncompiled(self):
        # type: () -> list[Held | None]
        with jax.disable_jit(), jax.default_device(self.device):
            return self.found_in(core.jaxpr_as_fun(self.jaxpr)(*self._arguments(self.values)))

    def code(self, miss, variables):
        # type: (bounds.Miss, list[str]) -> tuple[list[str], list[str]]
        """The probe has the computation as StableHLO, which every release reads and XLA's tracker asks for."""
        if any(numpy.size(item) > 256 for item in self.jaxpr.consts):
            raise ledger.Unchecked("it holds some of the program's arrays as constants")

        def main(*arrays):
            # type: (*Any) -> Any
            answers = core.jaxpr_as_fun(self.jaxpr)(*self._arguments(list(arrays)))
            return [jax.random.key_data(item) if is_key(item.dtype) else item for item in answers]

        arrays = [item.values.astype(jax.numpy.dtype(item.form)) for item in self.inputs]
        text = re.sub(r" \{jax\.[^{}]*\}", "", jax.jit(main, keep_unused=True).lower(*arrays).as_text())
        head = ["import jax", "import jax.extend.backend", "", 'PROGRAM = """' + text.strip() + '"""', "", "", _RUNS_IT]
        lines = ['jax.config.update("jax_enable_x64", True)']
        for number, (item, code) in enumerate(zip(self.inputs, variables)):
            lines.append("x%d = np.asarray(%s).astype(jax.numpy.dtype(%r))" % (number, code, item.form))
        names = ", ".join("x%d" % number for number in range(len(arrays)))
        found = "found = np.asarray(compiled_answers(PROGRAM, [%s])[%d]).astype(%r)"
        return head, lines + [found % (names, miss.output, str(miss.found.dtype))]


class Factoring(Computation):
    """A computation that ends in one factoring, whose answer is not unique. It is held to numpy's."""

    def reference(self, values):
        # type: (list[Any]) -> list[Any]
        matrix, count = bounds.widened(values[0]), len(self.jaxpr.out_avals)
        if "svd" in self.name and count == 1:
            return [numpy.linalg.svd(matrix, compute_uv=False), None]
        if "svd" in self.name:
            left, _, right = self.jaxpr.out_avals
            is_full = (left.shape[-1], right.shape[-2]) == matrix.shape[-2:]
            return list(numpy.linalg.svd(matrix, is_full)) + [None]
        if "qr" in self.name:
            is_complete = self.jaxpr.out_avals[0].shape[-1] == matrix.shape[-2]
            return list(numpy.linalg.qr(matrix, "complete" if is_complete else "reduced")) + [None]
        return list(numpy.linalg.eigh((matrix + numpy.swapaxes(matrix, -1, -2).conj()) / 2)) + [None]

    def unique(self, outputs):
        # type: (list[Any]) -> list[Any]
        of_factors = {"svd": residuals.of_svd, "qr": residuals.of_qr, "eigh": residuals.of_eigh}[self.template["name"]]  # type: Any
        return list(of_factors(*outputs[:-1])) + [None] if len(outputs) > 2 else outputs

    terms, alternatives = Case.terms, Case.alternatives


def _case_for(name, settings, arguments):
    # type: (str, dict[str, Any], Any) -> Computation
    jaxpr = settings["jaxpr"]
    need_room(
        sum(item.aval.size for equation in jaxpr.eqns for item in equation.outvars if hasattr(item.aval, "size")) / 10
    )
    need_room(sum(item.size for item in list(jaxpr.in_avals) + list(jaxpr.out_avals)))
    source = getattr(getattr(jaxpr.jaxpr, "debug_info", None), "func_src_info", None) or ""
    is_numpys = re.search(r"jax._src.numpy.linalg\.py", source) and len(arguments) == 1
    if is_numpys and (settings["name"], len(jaxpr.out_avals)) in (("eigh", 2), ("qr", 2), ("svd", 1), ("svd", 3)):
        if all(equation.primitive.name != "eigh" for equation in equations_in(jaxpr)) or _is_hermitian(arguments[0]):
            return Factoring(name, settings, arguments)
    return Computation(name, settings, arguments)


def _is_hermitian(matrix):
    # type: (Any) -> bool
    matrix = numpy.asarray(matrix)
    return bool(numpy.allclose(matrix, numpy.swapaxes(matrix, -1, -2).conj(), 1e-6, 0))


@contextlib.contextmanager
def _checking():
    # type: () -> Iterator[None]
    _THREAD.is_checking = True
    try:
        with core.eval_context(), jax.debug_nans(False), jax.transfer_guard("allow"), jax.log_compiles(False):
            yield
    finally:
        _THREAD.is_checking = False


def _prepared(settings, arguments, calls):
    # type: (dict[str, Any], Any, ledger.Calls) -> Computation
    """The inputs are copied first, since the program may donate them."""
    with _checking():
        return _case_for(calls.name, settings, arguments)


def _judge(case, answers, calls):
    # type: (Computation, Any, ledger.Calls) -> None
    with _checking():
        check(case, case.found_in(answers), calls)


def _execute(*arguments, **settings):
    # type: (*Any, **Any) -> Any
    if _THREAD.is_checking:
        return _EXECUTE(*arguments, **settings)
    jaxpr, name = settings["jaxpr"], "jax.jit of `%s`" % settings.get("name")
    key = (name, id(jaxpr))
    calls = ledger.calls_of(key, name, session.place_of(session.own_frame()))
    case = calls.attempt(_prepared, settings, arguments, calls) if calls.is_due() else None
    answer = _EXECUTE(*arguments, **settings)
    if case:
        calls.attempt(_judge, case, answer[0], calls)
    count = next(_COUNTS.setdefault(jaxpr, itertools.count(1)))
    _THREAD.wants_next_call = count < _CALLS_OF_EACH and next(_ALL) < _CALLS_OF_ALL and not calls.is_closed
    return answer


def _fast_path(original, *arguments, **keywords):
    # type: (Any, *Any, **Any) -> Any
    if _THREAD.wants_next_call and not _THREAD.is_checking:
        return None
    return original(*arguments, **keywords)


def start():
    # type: () -> None
    pjit._get_fastpath_data = functools.partial(_fast_path, pjit._get_fastpath_data)
    pjit._pjit_call_impl_python = _execute
