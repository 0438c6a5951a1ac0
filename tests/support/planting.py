"""Plant faults in torch's kernels. This runs in the target, as a library of the audited program."""

import contextlib

import torch

NARROW = (torch.float32, torch.bfloat16, torch.float16)


@contextlib.contextmanager
def planted(name, spoil, when=lambda *arguments: True, types=NARROW):
    """Have the CPU kernel of an operation, such as `add.Tensor`, spoil its first answer in some types."""
    kernel = torch.library.get_kernel(f"aten::{name}", "CPU")

    def faulty(keys, *arguments, **keywords):
        answer = kernel.call_boxed(keys, *arguments, **keywords)
        first = answer[0] if isinstance(answer, tuple) else answer
        if first is not None and first.dtype in types and when(*arguments):
            spoil(first.data)
        return answer

    with torch.library._scoped_library("aten", "IMPL") as library:
        library.impl(name, faulty, "CPU", with_keyset=True)
        yield


def last_item(answer):
    answer[(-1,) * answer.dim()] += 1


def from_call(number):
    """Return a condition that holds from some call on."""
    calls = []
    return lambda *arguments: calls.append(None) or len(calls) >= number


def faulty_compiler(spoil, part="fw_compiler"):
    """Return a backend of `torch.compile` that spoils what its forward or its backward graph leaves."""
    from functorch.compile import make_boxed_func, nop
    from torch._dynamo.backends.common import aot_autograd

    def compile_graph(graph, examples):
        def run(*inputs):
            answers = [item if item is None else item.clone() for item in graph(*inputs)]
            spoil(answers, inputs)
            return answers

        return make_boxed_func(run)

    return aot_autograd(**{"fw_compiler": nop, "bw_compiler": nop, part: compile_graph})
