"""One call of a graph of `torch.compile` as a case: its reference is the same graph run step by step."""

import contextlib
import functools

import envcheck_bounds as bounds
import envcheck_ledger as ledger
import torch
from envcheck_cases import Case, CompiledCase, Held, filled, leaves_of, spelled
from envcheck_torch_mode import is_random
from envcheck_torch_operations import (
    as_numpy_code,
    bits_of_products,
    changed_arguments,
    code_for,
    held,
    name_of,
    named,
    tensor_for,
)
from torch.utils._python_dispatch import TorchDispatchMode, _disable_current_modes

MYPY = False
if MYPY:
    from typing import Any, Callable, Iterator


class Steps(TorchDispatchMode):  # type: ignore[misc]
    """Goes through a graph's operations. With a way to round, it makes each answer a few bits less precise."""

    supports_higher_order_operators = True

    def __init__(self, way=None):
        # type: (int | None) -> None
        TorchDispatchMode.__init__(self)
        self.way, self.length = way, 1.0

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        # type: (Any, Any, Any, Any) -> Any
        keywords = keywords or {}
        if not isinstance(operation, torch._ops.OpOverload):
            return operation(*arguments, **keywords)
        given = named(operation, arguments, keywords)
        if operation.namespace not in ("aten", "prims", "prim", "profiler"):
            raise ledger.Unchecked("it calls a custom kernel")
        if is_random(operation, given):
            raise ledger.Unchecked(ledger.RANDOM)
        answer = operation(*arguments, **keywords)
        if not operation.is_view:
            made = floats_in([answer] + [given[name] for name in changed_arguments(operation)])
            if torch.Tag.pointwise not in operation.tags:
                shapes = [[item.shape for item in tensors] for tensors in (floats_in(arguments), made)]
                self.length = max(self.length, bounds.length_of_sums(*shapes))
            for tensor in made if self.way is not None else ():
                self._round(tensor, name_of(operation))
        return answer

    def _round(self, tensor, name):
        # type: (Any, str) -> None
        item = held(tensor)
        bits = bounds.BITS[item.form]
        if bits == 24:
            bits = bits_of_products(name, item.device)
        tensor.copy_(torch.from_numpy(bounds.coarsened(item.values, bits, self.way or 0)))


def floats_in(value):
    # type: (Any) -> list[Any]
    tensors = [item for item in leaves_of(value) if isinstance(item, torch.Tensor)]
    return [item for item in tensors if item.is_floating_point() or item.is_complex()]


class Graph(CompiledCase):
    """One call of a compiled graph. With `takes_gradients`, its outputs are the gradients of its inputs."""

    package = "torch"

    def __init__(self, compiled, template, inputs):
        # type: (Any, Any, list[Held]) -> None
        Case.__init__(self, compiled.name, template, inputs)
        self.compiled, self.takes_gradients = compiled, False
        self.is_recording = torch.is_grad_enabled()
        self.casts = {kind: _autocast_of(kind) for kind in {item.device.partition(":")[0] for item in inputs}}

    def _call(self, function, values):
        # type: (Any, list[Any]) -> list[Held | None]
        with _disable_current_modes():
            leaves = [tensor_for(item.but(values=array)) for item, array in zip(self.inputs, values)]
            tensors = [
                _Passed.apply(leaf.requires_grad_()) if item.needs_gradient else leaf
                for leaf, item in zip(leaves, self.inputs)
            ]
        with contextlib.ExitStack() as stack:
            stack.enter_context(torch.set_grad_enabled(self.is_recording))
            for kind, dtype in self.casts.items():
                stack.enter_context(torch.autocast(kind, dtype, enabled=dtype is not None))
            answers = leaves_of(function(*filled(self.template, tensors)[0]))
        if self.takes_gradients:
            answers, tensors = _gradients_of(answers, leaves), [None] * len(leaves)
        with _disable_current_modes():
            return [held(item) if isinstance(item, torch.Tensor) else None for item in answers + tensors]

    def run(self):
        # type: () -> list[Held | None]
        return self._call(self.compiled.function, self.values)

    def step_by_step(self, values, way=None):
        # type: (list[Any], int | None) -> list[Any]
        with Steps(way) as steps:
            outputs = self._call(self.compiled.plain, values)
        self.length = steps.length
        return [item and item.values for item in outputs]

    def ways_round(self):
        # type: () -> Iterator[tuple[str, Callable[[], list[Held | None]]]]
        yield "leave it uncompiled, as `@torch.compiler.disable` does", self.uncompiled

    def uncompiled(self):
        # type: () -> list[Held | None]
        return self._call(self.compiled.plain, self.values)

    def name_of_output(self, number, count):
        # type: (int, int) -> str
        if self.takes_gradients:
            return "the gradient of input %d" % (number + 1)
        return Case.name_of_output(self, number, count)

    def code(self, miss, variables):
        # type: (bounds.Miss, list[str]) -> tuple[list[str], list[str]]
        head, making = code_for(self.inputs, variables)
        head += ["", ""] + self.compiled.plain.code.strip().replace("(self, ", "(", 1).splitlines()
        lines = ["def outputs_of(function):", "    random = np.random.RandomState(0)"] + [
            "    " + line for line in making
        ]
        taking = ["x%d" % number for number, item in enumerate(self.inputs) if item.needs_gradient]
        lines += ["    %s = %s.requires_grad_()" % (name, name) for name in taking]
        contexts = ["torch.set_grad_enabled(%r)" % self.is_recording]
        contexts += ["torch.autocast(%r, %r)" % pair for pair in self.casts.items() if pair[1]]
        lines += ["    with %s:" % ", ".join(contexts), "        answers = " + spelled("function", self.template)]
        count = len(self.run()) - len(self.inputs)
        output = "answers[%d]" % miss.output if miss.output < count else "x%d" % (miss.output - count)
        if self.takes_gradients:
            lines += ["    sum((item * %s).sum() for item in answers if item.requires_grad).backward()" % _WEIGHTS]
            output = "x%d.grad" % miss.output
        lines += ["    return " + as_numpy_code(output, miss.found), ""]
        compiling = "torch.compile(forward, %s)" % ", ".join("%s=%r" % pair for pair in self.compiled.settings.items())
        return head, lines + ["expected = outputs_of(forward)", "found = outputs_of(%s)" % compiling]


class _Passed(torch.autograd.Function):  # type: ignore[misc]
    """Makes a copy that takes a gradient and may still be changed in place, with the layout kept."""

    @staticmethod
    def forward(context, tensor):
        # type: (Any, Any) -> Any
        return tensor.data

    @staticmethod
    def backward(context, gradient):
        # type: (Any, Any) -> Any
        return gradient


_WEIGHTS = "(torch.arange(item.numel(), device=item.device) * 37 % 17 - 7.5).reshape(item.shape).to(item.dtype)"


def _gradients_of(answers, leaves):
    # type: (list[Any], list[Any]) -> list[Any]
    """Return the gradient of a weighted sum of the answers, for each input that has one."""
    answers = [item for item in answers if isinstance(item, torch.Tensor) and item.requires_grad]
    with _disable_current_modes():
        weights = [eval(_WEIGHTS, {"torch": torch, "item": item}) for item in answers]
    taking = [leaf for leaf in leaves if leaf.requires_grad]
    gradients = iter(torch.autograd.grad(answers, taking, weights, allow_unused=True))
    return [next(gradients) if leaf.requires_grad else None for leaf in leaves]


def _autocast_of(kind):
    # type: (str) -> Any
    """Return the type that autocast gives a kind of device, or None if it is off."""
    if kind == "cpu":
        return torch.get_autocast_cpu_dtype() if torch.is_autocast_cpu_enabled() else None
    return torch.get_autocast_gpu_dtype() if torch.is_autocast_enabled() else None
