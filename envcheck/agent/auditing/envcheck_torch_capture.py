"""Hold a graph of `torch.compile` to the function that it was captured from, by calling that once more, uncompiled.

That is done only where torch has found that the call changes nothing, and has captured all of it in one graph.
"""

import contextlib
import functools
import inspect
import threading
import types

import envcheck_bounds as bounds
import envcheck_ledger as ledger
import numpy
import torch
from envcheck_cases import leaves_of
from envcheck_torch_graphs import Graph, Steps
from envcheck_torch_operations import held

MYPY = False
if MYPY:
    from typing import Any, Callable, Iterator

    from envcheck_cases import Held


def plain_call_of(output):
    # type: (Any) -> Callable[[], Any] | None
    """Return the call that is being compiled, or None if making it twice could have an effect."""
    code, variables = output.root_tx.f_code, output.local_scope
    is_whole = not output.compile_subgraph_reason.graph_break and not code.co_name.startswith("torch_dynamo_resume")
    if not is_whole or _has_effects(output):
        return None
    if not all(name in variables for name in code.co_freevars):
        return None
    cells = tuple(types.CellType(variables[name]) for name in code.co_freevars)
    function = types.FunctionType(code, output.global_scope, closure=cells)
    signature = inspect.signature(function)
    call = inspect.BoundArguments(signature, {name: variables[name] for name in signature.parameters})
    return functools.partial(function, *call.args, **call.kwargs)


def _has_effects(output):
    # type: (Any) -> bool
    """Return whether the call prints, adds a hook, or changes an object of Python that it has not made itself."""
    changed = output.side_effects._get_modified_vars()
    ways = [getattr(item, "mutation_type", None) or item.mutable_local for item in changed]
    changes_others = not all(type(way).__name__.endswith("New") for way in ways)
    return bool(changes_others or output.side_effects.tensor_hooks or output.root_tx.debug_locals)


class _Uncompiled(threading.local):
    is_running = False


_UNCOMPILED = _Uncompiled()


def refuse_compiling():
    # type: () -> Callable[[], None]
    """Stop the uncompiled call at a compiled function, which would get a graph that the program alone does not make."""
    if _UNCOMPILED.is_running:
        raise ledger.Unchecked("it calls another compiled function")
    return lambda: None


class _Making(Steps):
    """Notes the memory of each tensor that is computed. One that a function only hands on is in no graph."""

    def __init__(self):
        # type: () -> None
        Steps.__init__(self)
        self.memories = set()  # type: set[int]

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        # type: (Any, Any, Any, Any) -> Any
        answer = Steps.__torch_dispatch__(self, operation, types, arguments, keywords)
        self.memories |= _memories_of(answer) - _memories_of([arguments, keywords])
        return answer


def _memories_of(value):
    # type: (Any) -> set[int]
    return {item.untyped_storage().data_ptr() for item in leaves_of(value) if isinstance(item, torch.Tensor)}


@contextlib.contextmanager
def _as_if_compiled():
    # type: () -> Iterator[None]
    """Code that asks takes the branch that it takes for the compiler, and nothing is compiled or cached."""
    was_compiling, was_caching = torch.compiler._is_compiling_flag, torch.is_autocast_cache_enabled()
    torch.compiler._is_compiling_flag = _UNCOMPILED.is_running = True
    torch.set_autocast_cache_enabled(False)
    try:
        yield
    finally:
        torch.compiler._is_compiling_flag, _UNCOMPILED.is_running = was_compiling, False
        torch.set_autocast_cache_enabled(was_caching)


def _computed_by(call):
    # type: (Callable[[], Any]) -> list[Any]
    """Return the arrays that a call computes and returns."""
    try:
        with _as_if_compiled(), torch.no_grad(), _Making() as making:
            answers = leaves_of(call())
        return [held(item).values for item in answers if _memories_of(item) & making.memories]
    except Exception:  # It needs gradients or the compiler. Its graph is still checked.
        return []


def held_to_its_function(case, steps, call):
    # type: (Graph, list[Any], Callable[[], Any]) -> Graph
    """Return a case whose reference has the function's own answers, each in the place of the graph's nearest one."""
    outputs = [(number, item) for number, item in enumerate(steps[: len(steps) - len(case.inputs)]) if item is not None]
    answers = {}
    for answer in _computed_by(call):
        alike = [pair for pair in outputs if (pair[1].shape, pair[1].dtype) == (answer.shape, answer.dtype)]
        if alike and answer.size:
            with numpy.errstate(all="ignore"):
                distance, number = min((bounds.distance(item, answer).max(), number) for number, item in alike)
            if distance > 0:
                answers[number] = answer
    return _Miscaptured(case, steps, answers) if answers else case


class _Miscaptured(Graph):
    """A graph whose steps do not give quite what its function gives. They still tell how far rounding moves that."""

    def __init__(self, case, steps, answers):
        # type: (Graph, list[Any], dict[int, Any]) -> None
        vars(self).update(vars(case))
        self.steps, self.answers = steps, answers

    def step_by_step(self, values, way=None):
        # type: (list[Any], int | None) -> list[Any]
        outputs = Graph.step_by_step(self, values, way)
        for number, answer in self.answers.items():
            moved, unmoved = outputs[number], self.steps[number]
            if bounds.is_inexact(answer):
                moved = answer + (moved - unmoved)
            outputs[number] = numpy.where(outputs[number] == unmoved, answer, moved)
        return outputs

    def uncompiled(self):
        # type: () -> list[Held | None]
        outputs = enumerate(Graph.uncompiled(self))
        return [item and item.but(values=self.answers.get(number, item.values)) for number, item in outputs]

    def code(self, miss, variables):
        # type: (bounds.Miss, list[str]) -> tuple[list[str], list[str]]
        raise ledger.Unchecked("it takes the program's own function to show it")
