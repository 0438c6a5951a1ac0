"""One operation of torch as a case: its reference is the CPU in float64, or the plain definition of a fused one."""

import functools
import inspect
import re

import envcheck_bounds as bounds
import envcheck_ledger as ledger
import envcheck_residuals as residuals
import numpy as np
import torch
from envcheck_cases import Case, Held, Slot, filled, leaves_of, mapped, need_room, spelled
from envcheck_torch import as_numpy
from envcheck_torch_definitions import attention_by_math, definition_of
from envcheck_torch_twins import complex_twin_of, twin_of

MYPY = False
if MYPY:
    from typing import Any, Callable, Iterator

# Their answer depends on the type itself, as that of `nextafter` does.
_IN_OWN_TYPE = re.compile(
    r"nextafter|frexp|nan_to_num|pinv|matrix_rank|lstsq|rms_norm|dist_backward|quantize|view_copy|^_amp_"
)
# They take their sums in the type of their output, as `index_add` does.
_ADD_IN_PLACE = re.compile(r"grid_sampler|scatter|index_(add|put|reduce)|^put|col2im|cum(sum|prod)|_backward")
_TAKE_TF32 = re.compile(r"^(add|badd|addb|b|_addmm_activation|)mm$|conv|rnn|attention|linear|matmul|einsum|lstm|gru")
# With two values for one place, either may stay.
_WRITE_BY_INDEX = re.compile(r"^_?(unsafe_)?(index_put|index_copy|put|max_unpool\dd|scatter$)")
_INDICES = re.compile(r"^(sort|topk|max|min|median|nanmedian|kthvalue|mode|cummax|cummin|arg(max|min|sort))$")
# The outputs after so many are a kernel's notes for its backward pass.
_ANSWERS = (
    (re.compile(r"(_batch_norm\w*(?<!backward)|^_?nll_loss\w*forward|^_embedding_bag(_forward_only)?|^_ctc_loss)$"), 1),
    (re.compile(r"^(log_sigmoid_forward|_linalg_solve_ex|_linalg_det|linalg_lstsq|_weight_norm_interface)$"), 1),
    (re.compile(r"^_linalg_slogdet$"), 2),
)
_WIDER = {"float16": "float64", "bfloat16": "float64", "float32": "float64", "complex64": "complex128"}
_PLAIN = (torch.Tensor, torch.nn.Parameter)


def laid_out(values, dtype, strides, offset, device):
    # type: (Any, str, Any, int, str) -> Any
    """Return a tensor with these values and this very layout."""
    values = np.asarray(values)
    size = offset + 1 + sum(max(side - 1, 0) * step for side, step in zip(values.shape, strides))
    memory = np.zeros(size, values.dtype)
    steps = [step * memory.itemsize for step in strides]
    np.lib.stride_tricks.as_strided(memory[offset:], values.shape, steps)[...] = values
    memory = torch.from_numpy(memory).to(device, getattr(torch, dtype), copy=True)
    return memory.as_strided(values.shape, strides, offset).detach()


def tensor_for(item):
    # type: (Held) -> Any
    if item.strides is None:
        return torch.from_numpy(np.array(item.values)).to(item.device, getattr(torch, item.form))
    need_room(sum(side * step for side, step in zip(item.values.shape, item.strides)) / 10)
    return laid_out(item.values, item.form, item.strides, item.offset, item.device)


def code_for(inputs, variables):
    # type: (list[Held], list[str]) -> tuple[list[str], list[str]]
    """Return the head of a probe, and the lines that make its tensors."""
    source = [line for line in inspect.getsource(laid_out).splitlines() if "# type:" not in line]
    lines = [
        "x%d = laid_out(%s, %r, %r, %d, %r)" % (number, code, item.form, item.strides, item.offset, item.device)
        for number, (item, code) in enumerate(zip(inputs, variables))
    ]
    return ["import torch", "from torch import device", "", ""] + source, lines


def as_numpy_code(code, found):
    # type: (str, Any) -> str
    return "%s.detach().cpu()%s.numpy()" % (code, ".double()" * (found.dtype.kind == "f"))


def need_plain(tensors):
    # type: (list[Any]) -> None
    for tensor in tensors:
        if type(tensor) not in _PLAIN and type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
            raise ledger.Unchecked("it works on a " + type(tensor).__name__)
        if tensor.layout != torch.strided or tensor.is_quantized or tensor.is_nested or tensor._is_zerotensor():
            raise ledger.Unchecked("its tensors are sparse, nested or quantized")


def held(tensor):
    # type: (Any) -> Held
    need_plain([tensor])
    form = str(tensor.dtype).rpartition(".")[2]
    plain = tensor.detach().resolve_conj().resolve_neg()
    if plain.is_floating_point() and form not in ("float16", "float32", "float64"):
        plain = plain.cpu().float()
    if form == "complex32":
        raise ledger.Unchecked("the audit does not know the type " + form)
    values = np.array(as_numpy(plain), order="C")
    return Held(values, form, str(tensor.device), tuple(tensor.stride()), tensor.storage_offset() % 1024)


def name_of(operation):
    # type: (Any) -> str
    """Return `add` for `aten.add.Tensor` and for `aten.add_.Tensor`."""
    return re.sub(r"(?<=[^_])_$", "", str(operation._schema.name).partition("::")[2])


def named(operation, arguments, keywords):
    # type: (Any, Any, dict[str, Any]) -> dict[str, Any]
    """Return every argument of a call by its name."""
    declared = operation._schema.arguments
    given = {item.name: item.default_value for item in declared}
    given.update(zip([item.name for item in declared], arguments))
    given.update(keywords)
    return given


def changed_arguments(operation):
    # type: (Any) -> list[str]
    return [item.name for item in operation._schema.arguments if item.alias_info and item.alias_info.is_write]


def bits_of_products(name, device):
    # type: (str, str) -> int
    """Return the bits that an operation keeps of float32, which the program's settings may have cut."""
    if not _TAKE_TF32.search(name):
        return 24
    if not device.startswith("cpu") and re.search("conv|rnn|lstm|gru|attention", name):
        return bounds.TF32
    backend = torch.backends.mkldnn if device.startswith("cpu") else torch.backends.cuda
    part = getattr(backend, "conv" if "conv" in name else "matmul", None)
    if hasattr(part, "fp32_precision"):
        return {"tf32": bounds.TF32, "bf16": 8}.get(getattr(part, "fp32_precision", ""), 24)
    return {"highest": 24, "high": bounds.TF32, "medium": 8}[torch.get_float32_matmul_precision()]


class Operation(Case):
    """`template` has the arguments and the keywords."""

    package = "torch"

    def __init__(self, operation, template, inputs):
        # type: (Any, Any, list[Held]) -> None
        Case.__init__(self, str(operation), template, inputs)
        self.operation, self.short = operation, name_of(operation)
        # A backward kernel trusts its indices, and would write past the end of a smaller tensor.
        self.can_shrink = "backward" not in self.short or all(item.values.dtype.kind != "i" for item in inputs)

    @property
    def given(self):
        # type: () -> dict[str, Any]
        return named(self.operation, *self.template)

    def _slots(self, names):
        # type: (list[str]) -> list[int]
        return [item.number for item in leaves_of([self.given[name] for name in names]) if isinstance(item, Slot)]

    def _out_slots(self):
        # type: () -> list[int]
        """Return the inputs that are only written to, as `out=` is."""
        return self._slots([name for name in changed_arguments(self.operation) if name in self.template[1]])

    def outputs_in(self, answer, tensors):
        # type: (Any, list[Any]) -> list[Any]
        """Return what a call has made, and then its inputs. Beside one that it changes, others may share its memory."""
        made = [item if isinstance(item, torch.Tensor) else None for item in leaves_of(answer)]
        made += [None] * (len(self.operation._schema.returns) - len(made))  # A definition leaves out a kernel's notes.
        made = [None if any(item is tensor for tensor in tensors) else item for item in made]
        for pattern, count in _ANSWERS:
            if pattern.search(self.short):
                made[count:] = [None] * len(made[count:])
        changed = self._slots(changed_arguments(self.operation))
        if not changed:
            changed = [number for number, tensor in enumerate(tensors) if tensor.is_floating_point()]
        return made + [tensor if number in changed else None for number, tensor in enumerate(tensors)]

    def found_in(self, answer, tensors):
        # type: (Any, list[Any]) -> list[Held | None]
        return [None if item is None else held(item) for item in self.outputs_in(answer, tensors)]

    def run(self):
        # type: () -> list[Held | None]
        tensors = [tensor_for(item) for item in self.inputs]
        arguments, keywords = filled(self.template, tensors)
        return self.found_in(self.operation(*arguments, **keywords), tensors)

    def reference(self, values):
        # type: (list[Any]) -> list[Any]
        is_widened = not _IN_OWN_TYPE.search(self.short)
        forms = [_WIDER.get(item.form, item.form) if is_widened else item.form for item in self.inputs]
        tensors = [tensor_for(Held(array, form, "cpu")) for array, form in zip(values, forms)]
        arguments, keywords = filled(_moved(self.template, "cpu", is_widened), tensors)
        if self.short == "_softmax" or self.short == "_log_softmax":
            arguments = arguments[:2] + (False,)  # Only a GPU turns half into float on the way.
        definition = definition_of(self.short)
        if definition:
            answer = definition(named(self.operation, arguments, keywords))
        else:
            answer = self.operation(*arguments, **keywords)
        outputs = [None if item is None else held(item).values for item in self.outputs_in(answer, tensors)]
        is_another_kernel = any(item.device != "cpu" or item.form != form for item, form in zip(self.inputs, forms))
        if definition or is_another_kernel or str(self.given.get("device") or "cpu") != "cpu":
            return outputs
        return self._by_numpy(values, outputs)

    def _by_numpy(self, values, outputs):
        # type: (list[Any], list[Any]) -> list[Any]
        """Put numpy's answer in the place of the one that the program's own kernel has given again."""
        first = next((number for number, item in enumerate(outputs) if item is not None), None)
        if first is None:
            return outputs
        changed = self._slots(changed_arguments(self.operation))
        if changed:
            first = len(outputs) - len(values) + changed[0]
        is_complex = any(item.dtype.kind == "c" for item in values + [outputs[first]])
        find_twin = complex_twin_of if is_complex else twin_of
        twin = find_twin(self.short, filled(self.given, values), outputs[first])
        if twin is not None:
            return outputs[:first] + [twin] + outputs[first + 1 :]
        if all(_is_dense(item) for item in self.inputs):
            self.gap = ledger.ONLY_REPEATED
        return outputs

    def terms(self, found):
        # type: (list[Any]) -> bounds.Terms
        terms = Case.terms(self, found)
        unread = self._out_slots()
        terms.inputs = bounds.Terms([item for number, item in enumerate(self.values) if number not in unread]).inputs
        if torch.Tag.pointwise in self.operation.tags or self.short.startswith("_foreach") and "norm" not in self.short:
            terms.length = 1
        if terms.bits == 24:
            terms.bits = bits_of_products(self.short, max(item.device for item in self.inputs))
        elif not definition_of(self.short):
            terms.has_narrow_sums = bool(_ADD_IN_PLACE.search(self.short))
        terms.is_lenient = bool(definition_of(self.short))
        return terms

    def unique(self, outputs):
        # type: (list[Any]) -> list[Any]
        # With `out=`, the answers are the last inputs.
        places = self._out_slots()
        count = len(outputs) - len(self.inputs)
        places = [count + number for number in places] or list(range(count))
        outputs = list(outputs)
        for place, item in zip(places, self._unique([outputs[place] for place in places])):
            outputs[place] = item
        return outputs

    def _unique(self, answers):
        # type: (list[Any]) -> list[Any]
        name, given = self.short.lstrip("_"), filled(self.given, self.values)
        if answers and answers[-1] is None:  # A part has only those outputs that can be split.
            return answers
        if name == "linalg_eigh":
            return residuals.of_eigh(*answers)
        if name in ("linalg_eig", "linalg_eigvals"):
            return residuals.of_eig(given["self"], *(answers + [None])[:2])
        if name == "linalg_svd":
            return residuals.of_svd(*answers)
        if name == "linalg_qr":
            return residuals.of_qr(*answers)
        if name in ("linalg_lu_factor_ex", "linalg_lu_factor") and answers[1].size:
            return [residuals.of_lu(*answers[:2]), None]
        if re.search(r"max_pool\dd(_with_indices)?$", name) and len(answers) == 2 and answers[1].size:
            planes = answers[1].shape[: -int(re.findall(r"\d", name)[0])]
            image, indices = (item.reshape(planes + (-1,)) for item in (given["self"], answers[1]))
            return [answers[0], residuals.pointed_to(image, indices, -1)]
        if _INDICES.match(name) and (len(answers) == 2 or name.startswith("arg")) and not given.get("stable"):
            answers = answers[:-1] + [residuals.pointed_to(given["self"], answers[-1], given.get("dim"))]
        if name == "topk" and not given["sorted"] and given["self"].ndim:
            return [np.sort(item, given["dim"]) for item in answers]
        return answers

    def settled(self, found, expected):
        # type: (list[Any], list[Any]) -> list[Any]
        given = filled(self.given, self.values)
        number = next((number for number, item in enumerate(found) if item is not None), 0)
        mine, right, is_open = found[number], expected[number], None
        if _WRITE_BY_INDEX.match(self.short) and not given.get("accumulate") and not given.get("reduce"):
            is_open = self._contested(number, mine)
        elif self.short in ("_to_copy", "copy", "to") and mine is not None and mine.dtype.kind in "iu":
            source, limits = np.real(given.get("src", given["self"])), np.iinfo(mine.dtype)
            is_open = source.dtype.kind == "f" and ~((source > limits.min - 1.0) & (source < limits.max + 1.0))
        if is_open is None or right is None:
            return expected
        return expected[:number] + [np.where(is_open, mine, right)] + expected[number + 1 :]

    def _contested(self, number, found):
        # type: (int, Any) -> Any
        """Return where one of the values stands, if there are more values than places that they go to."""
        name = next(name for name in ("values", "source", "src", "self") if name in self.given)
        if "value" in self.given:
            return None
        slot = self._slots([name])[0]
        marks = np.arange(1, self.values[slot].size + 1).reshape(self.values[slot].shape)
        inputs = [
            item.but(values=marks, form="int64") if place == slot else item for place, item in enumerate(self.inputs)
        ]
        target = self._slots(["self"])[0]
        if target != slot:
            inputs[target] = inputs[target].but(values=np.zeros(self.values[target].shape, "int64"), form="int64")
            marked = self.but(inputs=inputs)
            if np.isin(marks, marked.reference(marked.values)[number]).all():
                return None
        return np.isin(found, self.values[slot])

    def ways_round(self):
        # type: () -> Iterator[tuple[str, Callable[[], list[Held | None]]]]
        dense = [item.but(strides=None) for item in self.inputs]
        if not all(_is_dense(item) for item in self.inputs):
            yield "call `.contiguous()` on its inputs", self.but(inputs=dense).run
        definition = definition_of(self.short)
        if definition and "attention" in self.short:
            text = "run it under `torch.nn.attention.sdpa_kernel(SDPBackend.MATH)`"
            yield text, functools.partial(self._run_with, attention_by_math)
        for library in ("mkldnn", "cudnn"):
            run = functools.partial(self._run_with, definition) if library in self.short and definition else self.run
            yield "set `torch.backends.%s.enabled = False`" % library, functools.partial(_without, library, run)
        if any(item.form in _WIDER for item in dense):
            wide = [item.but(form=_WIDER.get(item.form, item.form)) for item in self.inputs]
            device = max(item.device for item in dense)
            yield "compute it in float64", self.but(inputs=wide, template=_moved(self.template, device, True)).run
        on_cpu = [item.but(device="cpu") for item in self.inputs]
        yield "compute it on the CPU", self.but(inputs=on_cpu, template=_moved(self.template, "cpu", False)).run

    def _run_with(self, definition):
        # type: (Any) -> list[Held | None]
        tensors = [tensor_for(item) for item in self.inputs]
        return self.found_in(definition(filled(self.given, tensors)), tensors)

    def code(self, miss, variables):
        # type: (bounds.Miss, list[str]) -> tuple[list[str], list[str]]
        head, lines = code_for(self.inputs, variables)
        lines.append("answer = " + spelled("torch.ops." + self.name, self.template))
        count = len(self.run()) - len(self.inputs)
        output = "torch.utils._pytree.tree_flatten(answer)[0][%d]" % miss.output if count > 1 else "answer"
        if miss.output >= count:
            output = "x%d" % (miss.output - count)
        return head, lines + ["found = " + as_numpy_code(output, miss.found)]


def _is_dense(item):
    # type: (Held) -> bool
    return item.strides in (None, tuple(torch.empty(item.values.shape, device="meta").stride()))


def _moved(template, device, is_widened):
    # type: (Any, str, bool) -> Any
    """Return some arguments with another device, and with float64 for each narrower type that they name."""

    def move(item):
        # type: (Any) -> Any
        if isinstance(item, torch.dtype) and is_widened:
            form = str(item).rpartition(".")[2]
            return getattr(torch, _WIDER.get(form, form))
        return torch.device(device) if isinstance(item, torch.device) else item

    arguments, keywords = mapped(move, template)
    return arguments, {name: value for name, value in keywords.items() if name != "pin_memory"}


def _without(library, run):
    # type: (str, Callable[[], list[Held | None]]) -> list[Held | None]
    was_enabled = getattr(torch._C, "_get_%s_enabled" % library)()
    switch = getattr(torch._C, "_set_%s_enabled" % library)
    switch(False)
    try:
        return run()
    finally:
        switch(was_enabled)
