"""`run --audit` on real torch and JAX, with planted faults and a real one. numpy stands in for CuPy."""

import pytest
from support.running import ROOT

TORCH = "python=3.12 conda:pytorch-cpu>=2.9 conda:numpy"
OLD_PYTHON = "python=3.11 conda:pytorch-cpu>=2.9 conda:numpy"
OLDEST_TORCH = "python=3.11 conda:pytorch-cpu=2.4 conda:numpy=1.26 conda:setuptools"
BAD_JAX = "python=3.11 jax==0.10.2 jaxlib==0.10.2 numpy==2.4.6 scipy==1.17.1"
GOOD_JAX = "python=3.12 jax==0.12.2 jaxlib==0.12.2 numpy==2.5.5 scipy==1.18.1"
HEAD = "import torch, torch.nn.functional as F\nfrom planting import *\ntorch.manual_seed(0)\n"
SOUND = """
class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        nn = torch.nn
        self.first = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.BatchNorm2d(8), nn.MaxPool2d(2), nn.Dropout(0.1))
        self.lstm, self.last = nn.LSTM(32, 16, batch_first=True, bidirectional=True), nn.Linear(32, 5)
    def forward(self, x):
        heads = self.lstm(self.first(x).reshape(-1, 4, 32))[0].view(-1, 4, 2, 16).transpose(1, 2)
        return self.last(F.scaled_dot_product_attention(heads, heads, heads, is_causal=True).mean(2).flatten(1))
model = Net()
optimizer = torch.optim.AdamW(model.parameters())
for step in range(3):
    F.cross_entropy(model(torch.randn(6, 3, 8, 8)), torch.randint(5, (6,))).backward()
    optimizer.step()
square = torch.ones(5, 5) + torch.eye(5)
print(torch.linalg.eigh(square)[1].sum(), torch.linalg.svd(square)[0].sum(), square.topk(3)[1].sum())
@torch.compile(backend="aot_eager")
def step(x):
    x.mul_(2)
    return model.last(x.relu()) if x.sum() > 0 else x
with torch.autocast("cpu", torch.bfloat16):
    step(torch.rand(4, 32)).sum().backward()
print(model.last.weight.grad.sum().item(), torch.rand(1).item(), torch._dynamo.utils.counters["frames"])
"""
FAULTY = """
image = torch.randn(2, 3, 6, 7).to(memory_format=torch.channels_last).requires_grad_()
with planted("avg_pool2d_backward", last_item, lambda gradient, image, *others: not image.is_contiguous()):
    pooled = F.avg_pool2d(image, 3, 1, 1)  # .contiguous()
    pooled.sum().backward()
heads = torch.randn(1, 2, 9, 8, requires_grad=True)
with planted("_scaled_dot_product_flash_attention_for_cpu_backward", last_item):
    F.scaled_dot_product_attention(heads, heads, heads).sum().backward()  # SDPBackend.MATH
with planted("tanh", last_item, from_call(4)):
    [heads.tanh() for _ in range(9)]  # float64
with planted("sin", last_item, lambda large: large.numel() > 2**23):
    torch.rand(3000, 3000).sin()  # smaller calls
def double(x):
    return x * 2
forward = faulty_compiler(lambda answers, inputs: last_item(answers[0]))
torch.compile(double, backend=forward)(torch.ones(3))  # uncompiled
overwriting = faulty_compiler(lambda answers, inputs: last_item(inputs[0]))
torch.compile(double, backend=overwriting)(torch.ones(3))  # uncompiled
backward = faulty_compiler(lambda answers, inputs: last_item(answers[-1]), "bw_compiler")
total = torch.compile(double, backend=backward)(heads).sum()  # uncompiled
total.backward()
"""
CUPY = """import numpy, types
class ndarray(numpy.ndarray):
    device = types.SimpleNamespace(id=0)
    def get(self):
        return numpy.array(self)
    def std(self):
        return array(self.get().std() + 1)
def array(values, dtype=None):
    return numpy.array(values, dtype).view(ndarray)
def sign(values):
    return array(numpy.nan_to_num(numpy.sign(values.get())))
def argsort(values):
    return array(len(values) - 1 - values.get()[::-1].argsort(kind="stable"))
def exp(values):
    return array(numpy.exp(values.get()))
def rare(values):
    return values
def is_itself():
    import cupy
    return cupy.exp is exp
"""


@pytest.fixture
def audit(user, stack):
    user.write("site-packages/planting.py", (ROOT / "tests/support/planting.py").read_text())
    user.env |= {"PYTHONPATH": "site-packages", "OMP_NUM_THREADS": "1"}

    def run(recipe, script, *flags):
        user.write("main.py", script)
        return user("run", "--audit", "--python", stack(recipe), *flags, "--", "python", "main.py")

    return run


def wrong_lines(result):
    assert result.json["command_exit_code"] == 0, result.err
    return {item["line"]: item["hint"] for item in result.findings("miscomputed")}


def test_a_sound_program_passes_and_computes_what_it_does_alone(user, stack, audit):
    result = audit(TORCH, HEAD + SOUND)
    assert (wrong_lines(result), result.findings("unchecked")) == ({}, [])
    assert user.run(stack(TORCH), "main.py", check=True).out in result.err
    operations = result.json["operations"]
    assert operations["checked"] > 100 and {item["reason"] for item in operations["unchecked"]} == {"it is random"}


def test_each_planted_fault_is_found_at_its_line_with_a_way_round(audit):
    result = audit(TORCH, HEAD + FAULTY)
    rows = enumerate((HEAD + FAULTY).splitlines(), 1)
    expected, found = {number: row.partition("  # ")[2] for number, row in rows if "  # " in row}, wrong_lines(result)
    assert (result.code, sorted(found)) == (1, sorted(expected))
    assert [line for line, way in expected.items() if way not in found[line]] == []
    messages = " ".join(item["message"] for item in result.errors)
    assert "strides [126, 1, 21, 3]" in messages and "[2999, 2999]" in messages and "input 1 after the call" in messages


def test_a_graph_is_held_to_its_function_unless_calling_that_has_an_effect(audit):
    script = """class Changing:
    def __init__(self, x): self.x, self.calls = x, []
    def counted(self):
        self.calls.append(1)
        return self.x + 1
    def doubled(self, *more, factor=2):
        return self.x.mul_(factor), more[0] + 1
    def with_another(self, other):
        return other, self.x * (2 if torch.compiler.is_compiling() else 3)
def misled(x):
    return x * (3 if torch.compiler.is_dynamo_compiling() else 2)
thing = Changing(torch.ones(3))
for method, arguments in ((thing.counted, ()), (thing.doubled, (thing.x + 1,)), (thing.with_another, (thing.x * 9,))):
    torch.compile(method, backend="aot_eager")(*arguments)
inner = torch.compile(lambda x: x.sin(), backend="aot_eager")
torch.compile(lambda x: inner(x) + 1, backend="aot_eager")(thing.x)
assert torch._dynamo.utils.counters["stats"]["unique_graphs"] == 4
assert thing.calls == [1] and thing.x.tolist() == [2, 2, 2]
torch.compile(misled, backend="aot_eager")(thing.x)
"""
    assert list(wrong_lines(audit(TORCH, HEAD + script))) == [22]


@pytest.mark.slow
def test_the_oldest_torch_has_its_compiled_graphs_and_its_complex_numbers_checked(audit):
    script = """forward = faulty_compiler(lambda answers, inputs: last_item(answers[0]))
torch.compile(lambda x: x * 2, backend=forward)(torch.ones(3))
torch.full((16,), 3 + 1j, dtype=torch.complex128) / torch.full((16,), torch.inf, dtype=torch.float64)
def chained(x):
    parts = [x]
    parts.extend(parts[-1] * 2 for _ in range(3))
    return torch.cat(parts)
torch.compile(chained, backend="aot_eager")(torch.ones(3))
"""
    assert sorted(wrong_lines(audit(OLDEST_TORCH, HEAD + script))) == [5, 6, 11]


@pytest.mark.slow
def test_a_nan_that_compiled_code_loses_is_wrong_unless_a_step_has_overflowed(audit):
    script = """import jax, jax.numpy as jnp
jax.config.update("jax_enable_x64", True)
jax.jit(lambda x: jnp.exp(jnp.sqrt((x * x).sum()) * jnp.nan))(jnp.array([1.2, 0.7, 2.5]))
jax.jit(lambda x: jnp.log(jnp.exp(x)))(jnp.array([1000.0, 1.0]))
"""
    assert list(wrong_lines(audit("python=3.11 jax==0.6.2 jaxlib==0.6.2 numpy==2.2.6", script))) == [3]


def test_a_fault_that_does_not_repeat_blames_no_library_and_a_comment_accepts_one(audit):
    script = """calls = iter([True])
with planted("exp", last_item, lambda x: next(calls, False)): torch.ones(3).exp()
with planted("sin", last_item): torch.ones(3).sin()  # envcheck: ignore[miscomputed]
"""
    result = audit(TORCH, HEAD + script)
    assert [(item["line"], item["severity"]) for item in result.findings("unchecked")] == [(5, "warning")]
    assert [item["severity"] for item in result.findings("miscomputed")] == ["note"]


@pytest.mark.parametrize("recipe", [TORCH, pytest.param(OLD_PYTHON, marks=pytest.mark.slow)])
def test_the_audit_rests_and_wakes_for_a_new_line_and_a_new_shape(audit, recipe):
    script = """x, model, modes = torch.ones(3), torch.nn.Tanh(), []
with planted("tanh", last_item, lambda x: len(x) == 2):
    for size in [3] * 10000 + [2]:
        modes.append(torch._C._len_torch_dispatch_stack())
        model(x[:size] + 1 + 1 + 1 + 1)
for step in range(4000):
    x = x * 1
with planted("sin", last_item): x.sin()
assert modes[-1] == 0
"""
    assert sorted(wrong_lines(audit(recipe, HEAD + script))) == [8, 11]


def test_a_probe_is_small_has_made_up_inputs_and_fails_only_with_the_fault(user, stack, audit):
    faulty = "import planting\nKEPT = planting.planted('sin', planting.last_item, lambda x: not x.is_contiguous())\n"
    user.write("site-packages/faulty.py", faulty + "KEPT.__enter__()\n")
    user.env |= {"PYTHONPATH": str(user.folder / "site-packages")}
    user.write("site-packages/sitecustomize.py", "import os\nif os.path.exists(__file__ + '.on'): import faulty\n")
    switch = user.write("site-packages/sitecustomize.py.on", "")
    audit(TORCH, "import torch\nprint(torch.full((40, 50), 1234.5).T.sin().sum())\n", "--write-probes")
    [probe] = (user.folder / "envcheck-probes").glob("torch-sin-*/probe.py")
    assert "(2, 2)" in probe.read_text() and "1234" not in probe.read_text()
    assert "found [] " not in user.run(stack(TORCH), probe, check=True).out
    switch.unlink()
    assert (
        user("probe", probe.parent.name, "--python", stack(TORCH), "--no-cache").probe(probe.parent.name)["status"]
        == "passed"
    )


def test_the_definitions_of_a_gpus_fused_operations_agree_with_the_cpu(audit):
    script = """from envcheck_torch_definitions import definition_of
x, weight, bias, upstream = torch.randn(4, 3, 5), torch.randn(3), torch.randn(3), torch.randn(4, 3, 5)
mine, theirs = [[torch.zeros(3), torch.ones(3)] for _ in range(2)]
given = dict(input=x, weight=weight, bias=bias, running_mean=mine[0], running_var=mine[1], epsilon=1e-5)
found = definition_of("cudnn_batch_norm")(dict(given, training=True, exponential_average_factor=0.1))
leaves = [item.clone().requires_grad_() for item in (x, weight, bias)]
right = F.batch_norm(leaves[0], *theirs, *leaves[1:], training=True)
torch.testing.assert_close([found[0], *mine], [right, *theirs])
found = definition_of("cudnn_batch_norm_backward")(dict(given, grad_output=upstream))
torch.testing.assert_close(found, torch.autograd.grad(right, leaves, upstream))
for mode, kind in ((2, torch.nn.LSTM), (3, torch.nn.GRU)):
    rnn, state = kind(5, 6, 2, bidirectional=True), torch.zeros(4, 3, 6)
    right = rnn(x)[0]
    given = dict(input=x, weight=[item.detach() for item in rnn._flat_weights], weight_stride0=4, hx=state, mode=mode,
                 cx=state if mode == 2 else None, num_layers=2, batch_first=False, bidirectional=True, batch_sizes=[])
    torch.testing.assert_close(definition_of("_cudnn_rnn")(given)[0], right)
    found = definition_of("_cudnn_rnn_backward")(dict(given, grad_output=right.detach(), grad_hy=None, grad_cy=None))
    torch.testing.assert_close(found[3], torch.autograd.grad(right, rnn._flat_weights, right))
state = torch.randn(4, 6)
for name, cell in (("lstm", torch.nn.LSTMCell(5, 6)), ("gru", torch.nn.GRUCell(5, 6))):
    given = dict(input_gates=x[:, 0] @ cell.weight_ih.T, hidden_gates=state @ cell.weight_hh.T, hx=state, cx=state,
                 input_bias=cell.bias_ih, hidden_bias=cell.bias_hh)
    right = cell(x[:, 0], (state, state))[0] if name == "lstm" else cell(x[:, 0], state)
    torch.testing.assert_close(definition_of(f"_thnn_fused_{name}_cell")(given)[0], right)
"""
    assert wrong_lines(audit(TORCH, HEAD + script)) == {}


def test_a_real_fault_of_jax_becomes_a_probe_that_a_mended_release_passes(user, stack, audit):
    script = """import jax, jax.numpy as jnp
def moved(rows):
    more = rows + 1
    return more.at[1:].set(more[:-1]).reshape(1, 8, 16)
rows = jax.random.normal(jax.random.key(0), (8, 16))
print(jax.jit(moved, donate_argnums=0)(rows + 0).sum())
print(jax.lax.scan(lambda x, _: (3.9 * x * (1 - x), x), jnp.float32(0.3), None, 200)[0])
print(jnp.linalg.eigh(rows @ rows.T)[1].sum(), jax.jit(jax.grad(lambda x: jax.nn.softmax(x @ x.T).max()))(rows).sum())
"""
    result = audit(BAD_JAX, script, "--write-probes")
    assert list(wrong_lines(result)) == [6] and "disable_jit" in wrong_lines(result)[6]
    assert result.json["operations"]["unchecked"] == []
    [name] = [folder.name for folder in (user.folder / "envcheck-probes").iterdir()]
    statuses = [user("probe", name, "--python", stack(text)).probe(name)["status"] for text in (BAD_JAX, GOOD_JAX)]
    assert statuses == ["reproduced", "passed"]


def test_calls_of_cupy_are_held_to_numpy(user, audit):
    user.write("site-packages/cupy.py", CUPY)
    script = """import cupy
from cupy import sign
values = cupy.array([2, 2, float("nan"), -1], "float32")
print(cupy.exp(values), values * 2, cupy.argsort(values[:2]), cupy.rare(values))
print(sign(values))
print(values[:2].std())
assert cupy.is_itself()
"""
    result = audit("python=3.12 numpy==2.2.4", script)
    assert sorted(wrong_lines(result)) == [5, 6] and "numpy's function" in wrong_lines(result)[5]
    assert [item["name"] for item in result.json["operations"]["unchecked"]] == ["cupy.is_itself", "cupy.rare"]


def test_an_audit_that_checks_nothing_does_not_pass(user, audit):
    result = audit("python=3.12 numpy==2.2.4", "import numpy\nprint(numpy.ones(3).sum())\n")
    assert (result.code, result.json["operations"]) == (2, {"checked": 0, "unchecked": []})
    assert "--audit" in user("run", "--write-probes", "--", "python", "main.py").errors[0]["hint"]


def test_large_calls_are_split_only_where_that_is_right_and_safe(audit):
    script = """rows = torch.randn(4096, 2100)
rows.softmax(0), rows.cumsum(0), rows.triu(-100), rows.roll(84, 0), rows @ rows[:64].T
images = torch.randn(64, 16, 96, 96, requires_grad=True)
F.batch_norm(images, None, None, training=True).square().mean().backward()
with planted("arange.start_out", lambda ramp: ramp[-1].zero_()): torch.arange(0, 2**24, 1, out=torch.empty(2**24))
"""
    assert list(wrong_lines(audit(TORCH, HEAD + script))) == [8]


def test_float64_and_integers_are_held_to_numpy_or_named(audit):
    script = """whole, wide = torch.arange(6), torch.rand(3, 3, dtype=torch.float64)
with planted("cumsum", last_item, types=[torch.int64]): whole.cumsum(0)
with planted("mul_.Tensor", last_item, types=[torch.float64]): wide.clone().mul_(wide)
wide.erfinv(), whole.to(torch.int8).sigmoid(), whole.sum(), torch.arange(-3.5, 0, 1.7, dtype=torch.int64)
edges = torch.tensor([0, 1e308, torch.inf, torch.nan, -1 - 0j, 1e-308j], dtype=torch.complex128)
edges[:, None] / edges, edges[:, None] * edges, edges.exp(), edges.sum(), edges + 1j
"""
    result = audit(TORCH, HEAD + script)
    repeated = [item["name"] for item in result.json["operations"]["unchecked"] if "own kernel" in item["reason"]]
    assert (sorted(wrong_lines(result)), repeated) == ([5, 6], ["aten.arange.start_step", "aten.erfinv.default"])
