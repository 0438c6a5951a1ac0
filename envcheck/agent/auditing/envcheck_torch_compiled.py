"""See each graph that `torch.compile` makes, and check those of its calls that are due, on copies of their inputs."""

import contextlib
import copy
import functools
import itertools
import re
import sys

import envcheck_ledger as ledger
import envcheck_pausing as pausing
import envcheck_session as session
import numpy
import torch
from envcheck_cases import check, need_room, with_slots
from envcheck_imports import after_import
from envcheck_torch_capture import held_to_its_function, plain_call_of, refuse_compiling
from envcheck_torch_graphs import Graph, floats_in
from envcheck_torch_mode import CURRENT
from envcheck_torch_operations import held, need_plain
from torch.utils._python_dispatch import _disable_current_modes

MYPY = False
if MYPY:
    from typing import Any, Callable, Iterator

_NUMBERS = itertools.count()
_WITH_EFFECTS = ("distributed", "c10d", "triton", "print", "torchbind", "stream", "event")


class Compiled(object):
    """A compiled graph, beside a copy of it from before the compiler changed it."""

    def __init__(self, output, graph):
        # type: (Any, Any) -> None
        self.plain = torch.fx.GraphModule(graph, copy.deepcopy(graph.graph))
        self.function = None  # type: Any
        self.first_call = plain_call_of(output)
        self.code, self.key = output.root_tx.f_code, ("torch.compile", next(_NUMBERS))
        function = re.sub(r"^torch_dynamo_resume_in_(.*)_at_\d+$", r"\1", self.code.co_name)
        is_model = "_dynamo" in self.code.co_filename  # One of torch's own is wrapped in a function of the compiler's.
        self.name = "torch.compile of " + ("a model" if is_model else "`%s`" % function)
        backend = output.compiler_fn
        config = getattr(backend, "get_compiler_config", dict)() or {}  # type: Any
        self.uses_cuda_graphs = bool(config.get("triton.cudagraphs")) or "cudagraphs" in getattr(
            backend, "__name__", ""
        )
        name = getattr(backend, "_compiler_name", None) or getattr(backend, "__name__", "")
        self.settings = {"backend": name if name in torch._dynamo.list_backends(()) else "inductor"}  # type: dict[str, Any]

    def call(self, *arguments):
        # type: (*Any) -> Any
        """The program's own call is left as it is. The checks have calls of their own."""
        calls = ledger.calls_of(self.key, self.name, self._place())
        case = calls.attempt(self._check, arguments, calls) if calls.is_due() else None
        self.first_call = None
        answers = self.function(*arguments)
        taking = [item for item in floats_in(answers) if item.grad_fn is not None] if case else []
        waiting = [case]
        for answer in taking:
            answer.register_hook(functools.partial(self._at_backward, waiting, calls.place))
        return answers

    def _place(self):
        # type: () -> ledger.Place
        """Return the line that calls the compiled function. Inside that, the lines are no longer told apart."""
        frame = session.own_frame()
        if frame is not None and frame.f_code.co_name == self.code.co_name:
            outer = frame
            while outer is not None and "torch._dynamo" not in outer.f_globals.get("__name__", ""):
                outer = outer.f_back
            while outer is not None and not session.own_name(outer.f_code.co_filename):
                outer = outer.f_back
            frame = outer or frame
        return session.place_of(frame)

    def _check(self, arguments, calls):
        # type: (Any, ledger.Calls) -> Graph | None
        template, tensors = with_slots((arguments, {}), torch.Tensor)
        if any(hasattr(item, "fake_mode") for item in tensors) or torch._C._len_torch_dispatch_stack():
            return None
        self._need_repeatable(tensors)
        inputs = [held(item).but(needs_gradient=item.requires_grad) for item in tensors]
        case = Graph(self, template, inputs)
        if any(type(item) is int for item in arguments):
            self.settings["dynamic"] = True
        with _apart_from_the_program():
            outputs = self._audited_steps(case, calls)
            memories = {item.untyped_storage().data_ptr() for item in tensors}
            pairs = zip(outputs[len(outputs) - len(inputs) :], case.values)
            changes_inputs = not all(numpy.array_equal(*pair) for pair in pairs)
            if len(memories) < len(tensors) and changes_inputs:
                raise ledger.Unchecked("it changes inputs that share their memory")
            found = case.run()
            if not check(case, found, calls):
                return None
            if self.first_call and not changes_inputs:
                as_written = held_to_its_function(case, outputs, self.first_call)
                if as_written is not case and not check(as_written, found, calls):
                    return None
            return case

    def _at_backward(self, waiting, place, gradient):
        # type: (list[Any], ledger.Place, Any) -> None
        """Only a program that takes the gradient has it compiled, and so only there is it checked."""
        if waiting:
            calls = ledger.calls_of(self.key + ("backward",), "the gradient of " + self.name, place)
            case = waiting.pop().but(takes_gradients=True, name=calls.name)
            if calls.is_due():
                calls.attempt(self._check_gradients, case, calls)

    def _check_gradients(self, case, calls):
        # type: (Graph, ledger.Calls) -> None
        with _apart_from_the_program():
            self._audited_steps(case, calls)
            check(case, case.run(), calls)

    def _audited_steps(self, case, calls):
        # type: (Graph, ledger.Calls) -> list[Any]
        """Run the steps with each checked against the CPU, so that the compiled answer is held to the CPU's too."""
        mode, wrong = CURRENT.mode, len(ledger.WRONG)
        is_audited = mode is not None and calls.count == 1 and mode.turn_on()
        try:
            outputs = case.step_by_step(case.values)
        finally:
            if mode and is_audited:
                mode.turn_off()
        if len(ledger.WRONG) > wrong:
            raise ledger.Unchecked("one of its steps is wrong by itself")
        return outputs

    def _need_repeatable(self, tensors):
        # type: (list[Any]) -> None
        need_plain(tensors)
        need_room(sum(item.numel() for item in tensors))
        if self.uses_cuda_graphs and any(item.is_cuda for item in tensors):
            raise ledger.Unchecked("it replays a CUDA graph, which other inputs would make it record again")
        if list(self.plain.buffers()):
            raise ledger.Unchecked("this release of torch compiles a model's buffers into it")
        for module in self.plain.modules():
            for node in module.graph.nodes if isinstance(module, torch.fx.GraphModule) else ():
                words = "%s %s" % (getattr(node.target, "__module__", ""), node.target)
                if node.op == "call_function" and any(word in words for word in _WITH_EFFECTS):
                    raise ledger.Unchecked("it calls a custom kernel, or another process")
        for device in {item.device for item in tensors if item.is_cuda}:
            needed = sum(item.numel() * item.element_size() for item in tensors if item.device == device)
            if 4 * needed > torch.cuda.mem_get_info(device)[0]:
                raise ledger.Unchecked("the card has no room for copies of its inputs")


@contextlib.contextmanager
def _apart_from_the_program():
    # type: () -> Iterator[None]
    """Keep the program's modes, hooks and generators out of the checks, and give a card's memory back after them."""
    devices = [torch.cuda.current_device()] if torch.cuda.is_initialized() else []
    with _disable_current_modes(), torch.random.fork_rng(devices), torch.enable_grad():
        with torch.autograd.graph.saved_tensors_hooks(torch.Tensor.detach, torch.Tensor.detach):
            try:
                yield
            finally:
                if devices:
                    torch.cuda.empty_cache()


def _audit_graphs():
    # type: () -> None
    holder = sys.modules["torch._dynamo.output_graph"].OutputGraph
    compile_graph = holder.call_user_compiler

    def call_user_compiler(output, graph, *arguments, **keywords):
        # type: (Any, Any, *Any, **Any) -> Any
        try:
            compiled = None if output.export else Compiled(output, graph)
        except Exception as error:
            ledger.tell_unchecked(
                "torch.compile", "torch.compile", "copying its graph failed with " + ledger.described(error)
            )
            compiled = None
        function = compile_graph(output, graph, *arguments, **keywords)
        if compiled is None or getattr(function, "__self__", function) is graph:
            return function
        compiled.function = function
        checked = functools.wraps(function, ())(lambda *inputs: compiled.call(*inputs))
        vars(checked).pop("_torchdynamo_orig_callable", None)  # Older releases would call that one instead.
        return checked

    holder.call_user_compiler = call_user_compiler


def _step_aside():
    # type: () -> Callable[[], None]
    """torch would not compile under a mode. Returns what brings it back."""
    mode = CURRENT.mode
    if mode is None or mode.waking.is_aside:
        return lambda: None
    was_on, mode.waking.is_aside = mode.turn_off(), True

    def come_back():
        # type: () -> None
        assert mode is not None
        mode.waking.is_aside = False
        if was_on:
            mode.turn_on()

    return come_back


def start():
    # type: () -> None
    context = sys.modules["torch._dynamo.eval_frame"].OptimizeContext
    set_up = context.__init__

    @functools.wraps(set_up)
    def set_up_with_hook(self, *arguments, **keywords):
        # type: (Any, *Any, **Any) -> None
        set_up(self, *arguments, **keywords)
        self.enter_exit_hooks[:0] = [refuse_compiling, _step_aside]

    context.__init__ = set_up_with_hook
    pausing.keep_out_of_torch(None)
    after_import("torch._dynamo.output_graph", _audit_graphs)
