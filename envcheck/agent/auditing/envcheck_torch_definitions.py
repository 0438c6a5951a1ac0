"""The plain definitions of torch's fused operations. Each takes a call's arguments by name, and returns its outputs."""

import re
from concurrent.futures import ThreadPoolExecutor

import envcheck_ledger as ledger
import numpy
import torch
from envcheck_cases import mapped, need_room

MYPY = False
if MYPY:
    from typing import Any, Callable

    Given = dict[str, Any]

_RNNS = ("rnn_relu", "rnn_tanh", "lstm", "gru")  # By cuDNN's number for them.


def _mask_of(given):
    # type: (Given) -> Any
    """Return what is added to the scores of attention."""
    query, key, mask = given["query"], given["key"], given.get("attn_bias", given.get("attn_mask"))
    if given.get("cum_seq_q") is not None and given["cum_seq_q"].numel():
        raise ledger.Unchecked("its sequences are packed")
    need_room(query.shape[:-1].numel() * key.shape[-2] / 2)
    added = query.new_zeros((query.shape[-2], key.shape[-2]))
    if given.get("is_causal"):
        added = (added - numpy.inf).triu(1)
    if mask is not None and mask.dtype == torch.bool:
        return torch.where(mask, added, -numpy.inf)
    return added if mask is None else added + mask


def _for_each_head(given, name):
    # type: (Given, str) -> Any
    """Several heads may share a key and a value."""
    query, shared = given["query"], given[name]
    if query.dim() > 2 and shared.dim() > 2 and shared.shape[-3] < query.shape[-3]:
        return shared.repeat_interleave(query.shape[-3] // shared.shape[-3], -3)
    return shared


def _scale_of(given):
    # type: (Given) -> Any
    return given["query"].shape[-1] ** -0.5 if given.get("scale") is None else given["scale"]


def _weights_of(given):
    # type: (Given) -> Any
    scores = given["query"].matmul(_for_each_head(given, "key").mT) * _scale_of(given)
    return (scores + _mask_of(given)).softmax(-1)


def _attention(given):
    # type: (Given) -> Any
    return [_weights_of(given).matmul(_for_each_head(given, "value"))]


def _attention_backward(given):
    # type: (Given) -> Any
    """It starts from the saved output, as the kernels do. So that output's rounding shows in the bound."""
    upstream, weights = given["grad_out" if "grad_out" in given else "grad_out_"], _weights_of(given)
    of_weights = upstream.matmul(_for_each_head(given, "value").mT)
    of_scores = weights * (of_weights - (upstream * given["out"]).sum(-1, keepdim=True)) * _scale_of(given)
    of_key, of_value = of_scores.mT.matmul(given["query"]), weights.mT.matmul(upstream)
    heads = given["key"].shape[-3]
    of_shared = [item.unflatten(-3, (heads, -1)).sum(-3) for item in (of_key, of_value)]
    return [of_scores.matmul(_for_each_head(given, "key"))] + of_shared


def attention_by_math(given):
    # type: (Given) -> Any
    """Return what torch's own backend `MATH` gives in the place of a fused kernel, forward or backward."""
    upstream = given.get("grad_out", given.get("grad_out_"))
    if upstream is not None:
        forward = {name: item for name, item in given.items() if not name.startswith("grad_out")}
        return _gradients(attention_by_math, forward, ["query", "key", "value"], [upstream])
    key, value = _for_each_head(given, "key"), _for_each_head(given, "value")
    math = torch.ops.aten._scaled_dot_product_attention_math
    return math(given["query"], key, value, _mask_of(given), scale=_scale_of(given))[:1]


def _batch_norm(given):
    # type: (Given) -> Any
    """The running statistics are changed in place, as by the fused operation."""
    image, mean, variance = given["input"], given["running_mean"], given["running_var"]
    others = [axis for axis in range(image.dim()) if axis != 1]
    shape = [1, -1] + [1] * (image.dim() - 2)
    if given.get("training", True):
        running = (mean, variance)
        mean, variance = image.mean(others), image.var(others, unbiased=False)
        if running[0] is not None and "exponential_average_factor" in given:
            running[0].lerp_(mean, given["exponential_average_factor"])
            running[1].lerp_(image.var(others, unbiased=True), given["exponential_average_factor"])
    scaled = (image - mean.view(shape)) / (variance.view(shape) + given["epsilon"]).sqrt() * given["weight"].view(shape)
    return [scaled if given.get("bias") is None else scaled + given["bias"].view(shape)]


def _batch_norm_backward(given):
    # type: (Given) -> Any
    given = dict(given, bias=torch.zeros_like(given["weight"]))
    return _gradients(_batch_norm, given, ["input", "weight", "bias"], [given["grad_output"]])


def _cudnn_rnn(given):
    # type: (Given) -> Any
    """All layers at once. With the library turned off, torch goes through them step by step."""
    kind = _RNNS[given["mode"]]
    has_biases = given["weight_stride0"] - bool(given.get("proj_size")) == 4
    state = (given["hx"], given["cx"]) if kind == "lstm" else given["hx"]
    settings = [state, list(given["weight"]), has_biases, given["num_layers"], 0.0, True, given["bidirectional"]]
    if given["batch_sizes"]:
        return getattr(torch, kind)(given["input"], torch.tensor(given["batch_sizes"]), *settings)
    return getattr(torch, kind)(given["input"], *settings + [given["batch_first"]])


def _cudnn_rnn_backward(given):
    # type: (Given) -> Any
    upstream = [given["grad_output"], given["grad_hy"], given["grad_cy"]]
    return _gradients(_cudnn_rnn, given, ["input", "hx", "cx", "weight"], upstream)


def _mkldnn_lstm(given):
    # type: (Given) -> Any
    """One layer in one direction. The forward operation counts its weights from 0, and the backward one from 1."""
    weights = [given[name] for name in sorted(given) if re.match(r"weight\d", name)]
    steps, state = given["input"].unbind(0), (given["hx_"], given["cx_" if "cx_" in given else "cx_tmp"])
    shape, made = state[0].shape, []
    hidden, cell = (item.reshape(-1, shape[-1]) for item in state)
    for step in steps[:: -1 if given["reverse"] else 1]:
        gates = step.mm(weights[0].t()) + hidden.mm(weights[1].t())
        hidden, cell = _lstm_step(gates + weights[2] + weights[3] if given["has_biases"] else gates, cell)
        made.append(hidden)
    return [torch.stack(made[:: -1 if given["reverse"] else 1]), hidden.view(shape), cell.view(shape)]


def _mkldnn_lstm_backward(given):
    # type: (Given) -> Any
    names = ["input", "weight1", "weight2", "weight3", "weight4", "hx_", "cx_tmp"]
    return _gradients(_mkldnn_lstm, given, names, [given["grad_output"], given["grad_hy"], given["grad_cy"]])


def _lstm_step(gates, cell):
    # type: (Any, Any) -> tuple[Any, Any]
    entering, staying, new, leaving = gates.chunk(4, -1)
    cell = staying.sigmoid() * cell + entering.sigmoid() * new.tanh()
    return leaving.sigmoid() * cell.tanh(), cell


def _gates(given, side):
    # type: (Given, str) -> Any
    bias = given[side + "_bias"]
    return given[side + "_gates"] + (0 if bias is None else bias)


def _lstm_cell(given):
    # type: (Given) -> Any
    return _lstm_step(_gates(given, "input") + _gates(given, "hidden"), given["cx"])


def _gru_cell(given):
    # type: (Given) -> Any
    first, second = _gates(given, "input").chunk(3, -1), _gates(given, "hidden").chunk(3, -1)
    reset, update = (first[0] + second[0]).sigmoid(), (first[1] + second[1]).sigmoid()
    new = (first[2] + reset * second[2]).tanh()
    return [new + update * (given["hx"] - new)]


def _gradients(forward, given, names, upstream):
    # type: (Callable[[Given], Any], Given, list[str], list[Any]) -> Any
    """Differentiate a definition. That takes a thread of its own, since autograd is off while an operation runs."""

    def differentiate():
        # type: () -> Any
        copies = mapped(lambda item: item.clone() if isinstance(item, torch.Tensor) else item, given)
        leaves = mapped(lambda item: item if item is None else item.requires_grad_(), [copies[name] for name in names])
        pairs = [pair for pair in zip(forward(copies), upstream) if pair[1] is not None]
        torch.stack([(output * weights.reshape(output.shape)).sum() for output, weights in pairs]).sum().backward()
        return mapped(lambda item: item if item is None else item.grad, leaves)

    with ThreadPoolExecutor(1, thread_name_prefix=THREAD_NAME) as pool:
        return pool.submit(differentiate).result()


THREAD_NAME = "envcheck"
_DEFINITIONS = {
    "scaled_dot_product_attention": _attention,
    "cudnn_batch_norm": _batch_norm,
    "cudnn_batch_norm_backward": _batch_norm_backward,
    "_cudnn_rnn": _cudnn_rnn,
    "_cudnn_rnn_backward": _cudnn_rnn_backward,
    "mkldnn_rnn_layer": _mkldnn_lstm,
    "mkldnn_rnn_layer_backward": _mkldnn_lstm_backward,
    "_thnn_fused_lstm_cell": _lstm_cell,
    "_thnn_fused_gru_cell": _gru_cell,
}  # type: dict[str, Any]
for _kernel in ("flash_attention", "efficient_attention", "cudnn_attention", "flash_attention_for_cpu"):
    _DEFINITIONS["_scaled_dot_product_" + _kernel] = _attention
    _DEFINITIONS["_scaled_dot_product_" + _kernel + "_backward"] = _attention_backward


def definition_of(name):
    # type: (str) -> Any
    return _DEFINITIONS.get(name)
