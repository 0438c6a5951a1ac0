"""`compare` and `run --record` on tensors, trackers and notebooks."""

import json
import signal
import subprocess
import time

import pytest
from support.running import BIN, ROOT

import envcheck
from envcheck.results.recording.recorder import Recorder

MAIN = ("--", "python", "main.py")
TORCH = ["python=3.11 conda:pytorch-cpu conda:numpy", "python=3.12 conda:pytorch-cpu conda:numpy"]
NUMPY = "python=3.12 numpy==2.2.4"
READS_IN_C = """import ctypes
def read(name):
    libc, text = ctypes.CDLL(None), ctypes.create_string_buffer(20)
    libc.read(libc.open(name.encode(), 0), text, 19)
    return int(text.value)
"""
TRACKERS = {
    "tensorboardX": "from tensorboardX import SummaryWriter\n"
    "with SummaryWriter() as log:\n    log.add_scalar('top', TOP, 0)",
    "safetensors numpy": "import numpy, safetensors.numpy\n"
    "safetensors.numpy.save_file({'w': numpy.full(3, TOP)}, 'w.safetensors')",
    "mlflow-skinny sqlalchemy alembic pandas": "import mlflow\nmlflow.set_tracking_uri('sqlite:///mlflow.db')\n"
    "with mlflow.start_run():\n    mlflow.log_metric('top', TOP)",
    "wandb": "import wandb\nwith wandb.init(mode='offline') as run:\n    run.log({'top': TOP})",
}


@pytest.fixture
def edited(user):
    """Compare a script with itself, and then with the record of one in which TOP was 270."""

    def run(python, script):
        user.write("main.py", script.replace("TOP", "270") + "\n")
        assert (result := user("compare", python, python, *MAIN)).code == 0, result.out
        user.git("init", "-q")
        user.git("add", "main.py")
        user.git("commit", "-qm", "First")
        user.write("main.py", script.replace("TOP", "14") + "\n")
        return user("compare", python, python, "--rev", "HEAD", *MAIN)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("packages", TRACKERS)
def test_a_tracker_is_compared_by_its_numbers(user, stack, edited, packages):
    user.env |= {"MLFLOW_DISABLE_TELEMETRY": "true", "WANDB_ERROR_REPORTING": "false"}
    result = edited(stack(f"python=3.12 {packages}"), TRACKERS[packages])
    assert result.code == 1 and "270" in result.json["first_difference"]["a"], result.out
    assert result.json["unchecked"] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "value",
    [
        "torch.full((4,), TOP * 1e5, dtype=torch.bfloat16)",
        "torch.full((4,), TOP * 1e-12, dtype=torch.bfloat16)",
        "(torch.eye(3) * TOP).to_sparse()",
        "normalised(TOP)",
    ],
)
def test_a_checkpoint_is_its_whole_state(stack, edited, value):
    script = "import torch\ndef normalised(n):\n    layer = torch.nn.BatchNorm1d(1)\n"
    script += f"    layer.running_mean += n\n    return layer\ntorch.save({value}, 'model.pt')"
    assert {"name": "model.pt", "status": "different"} in edited(stack(TORCH[1]), script).json["results"]


@pytest.mark.slow
@pytest.mark.parametrize("path", ["os.path.join('out', 'model.pt')", "pathlib.Path('out') / 'model.pt'"])
def test_a_checkpoint_at_a_computed_path_is_opened_by_its_own_process(user, stack, monkeypatch, path):
    user.write("main.py", f"import os, pathlib, torch\nos.mkdir('out')\ntorch.save(torch.full((2,), 270.), {path})\n")
    monkeypatch.chdir(user.folder)
    monkeypatch.setenv("ENVCHECK_CACHE_DIR", user.env["ENVCHECK_CACHE_DIR"])
    monkeypatch.setattr(Recorder, "open", lambda *_: "it took a second process")
    envcheck.run(["python", "main.py"], python=stack(TORCH[1]), record="run.json")
    results = json.loads((user.folder / "run.json").read_text())["results"]
    (saved,) = (result for result in results if result["name"] == "out/model.pt")
    assert [leaf["items"] for _, leaf in saved["leaves"]] == [[270, 270]]


@pytest.mark.slow
def test_a_model_is_not_looked_at_until_its_parameters_are_filled(stack, edited):
    script = """import torch
class Layer(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.register_buffer('c', torch.Tensor(width, 3))
        self.c.fill_(1)
        self.a = torch.nn.Parameter(torch.empty(width, 3))
        self.b = torch.nn.Parameter(torch.FloatTensor(2 * width))
        self.width = width
        for weight in self.parameters():
            torch.nn.init.ones_(weight)
litter = [torch.full((size,), float(id(object()) % 1000003)) for size in (8, 12) * 500]
del litter
model = Layer(4)
numbers = [TOP]
top = torch.Tensor(numbers)
print((model.a.sum() * top).item())"""
    assert edited(stack(TORCH[1]), script).json["first_difference"]["line"] == 15


@pytest.mark.slow
@pytest.mark.parametrize("recipe", TORCH)
def test_recording_changes_nothing_that_torch_does(user, stack, recipe):
    script = """import torch
from torch._dynamo.utils import counters
out = torch.zeros(3)
out.resize_(10).fill_(1)
class Model(torch.nn.Module):
    def forward(self, x):
        y = x.relu()
        return y + 1
def step(x):
    y = x * 2
    if y.sum() > 0:
        y = y + 1
    return y.sin()
graph = torch.export.export(Model(), (out,)).graph
print(len(graph.nodes), len(list(torch.jit.trace(Model(), out).graph.nodes())), torch.vmap(Model())(out).sum())
print(torch.compile(step, backend="aot_eager")(out).sum(), counters["frames"]["total"])
"""
    alone = user.run(stack(recipe), user.write("main.py", script), check=True).out
    assert user.text("run", "--python", stack(recipe), "--record", "r.json", *MAIN, check=True).out == alone


@pytest.mark.slow
def test_a_fingerprint_taken_where_the_tensor_lies_is_that_of_its_copy(user, stack):
    script = f"""import sys, numpy, torch
sys.path += [{str(ROOT / "envcheck/agent/recording")!r}, {str(ROOT / "envcheck/agent/watching")!r}]
from envcheck_torch import leaf_of
torch.manual_seed(0)
for size, dtype, gap in [(5, torch.float32, 0), (3 * 2**17 + 77, torch.float32, 0), (2**18, torch.float16, 0),
                         (2**18 + 1, torch.float64, 2**17 + 3)]:
    tensor = torch.randn(size + 1).to(dtype)[1:]
    tensor[gap] = float("nan") if gap else 1
    there, here = leaf_of(tensor, False, True), leaf_of(tensor, False, False)
    assert numpy.allclose(there.pop("sums", 0), here.pop("sums", 0), rtol=0, atol=1e-9) and there == here
"""
    user.run(stack(TORCH[1]), "-c", script, check=True)


def test_the_line_that_changes_a_librarys_object_is_blamed(user, stack):
    user.write("site-packages/cells.py", "import numpy\nclass Table:\n    pass\n")
    library = (
        "def link(table):\n    table._parts = {'links': numpy.array([250], 'uint8').max() + 20 + numpy.zeros(3)}\n"
    )
    library += "def total(table):\n    return table._parts['links'].sum()\n"
    user.write("site-packages/cells.py", user.read("site-packages/cells.py") + library)
    user.write("main.py", "import cells\ntable = cells.Table()\ncells.link(table)\nprint(cells.total(table))\n")
    sides = stack("python=3.12 numpy==1.26.4"), stack(NUMPY)
    result = user("compare", *sides, *MAIN, env={"PYTHONPATH": "site-packages"})
    assert [item["line"] for item in result.json["differences"]] == [3]


def test_a_folder_that_is_named_for_its_run_is_no_difference(user, stack, edited):
    library = "import os, time, uuid\ndef save(n):\n"
    library += "    folder = time.strftime('runs/%Y-%m-%d/%H-%M-%S/') + uuid.uuid4().hex\n"
    library += "    os.makedirs(folder)\n    open(folder + '/top.txt', 'w').write(str(n))\n    return folder\n"
    user.write("site-packages/tracker.py", library)
    user.env["PYTHONPATH"] = "site-packages"
    result = edited(stack(NUMPY), "import tracker\nprint('saved in', tracker.save(TOP))")
    assert [item["name"][-7:] for item in result.json["results"] if item["status"] != "same"] == ["top.txt"]


def test_a_notebook_has_the_kernels_magics_and_its_event_loop(user, stack):
    sources = ["%autosave 60", "import asyncio\ntask = asyncio.create_task(asyncio.sleep(0, 42))", "print(await task)"]
    cells = [{"cell_type": "code", "source": source, "outputs": []} for source in sources]
    user.write("main.ipynb", json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1))
    assert user.text("run", "--python", stack(NUMPY), "--", "main.ipynb", check=True).out.split() == ["42"]


def test_ctrl_c_tells_what_is_known(user, sides):
    user.write("envcheck.toml", "[programs]\nfit = 'python fit.py'\nwait = 'python wait.py'\n")
    user.write("fit.py", "import labcalc\nprint(labcalc.top(250))\n")
    user.write("wait.py", "import time\nopen('waiting', 'w')\ntime.sleep(60)\n")
    words = [BIN / "envcheck", "compare", *sides, "--in-place"]
    with subprocess.Popen(words, cwd=user.folder, env=user.env, stderr=subprocess.PIPE, text=True) as child:
        while child.poll() is None and not (user.folder / "waiting").exists():
            time.sleep(0.05)
        child.send_signal(signal.SIGINT)
        assert "fit: stdout: line 1: 270" in child.communicate()[1] and child.returncode == 130


def test_a_loop_over_a_set_of_objects_is_no_difference(user, stack):
    script = """import os
class Node:
    def __init__(self, size):
        self.size = size
exec("spare = [Node.__new__(Node) for _ in range(os.urandom(1)[0])]")
nodes = {Node(size) for size in (3, 500)}
total = 0
for node in nodes:
    size = node.size
    total += size
print(total)
"""
    user.write("main.py", script)
    for _ in range(4):
        assert (result := user("compare", stack(NUMPY), stack(NUMPY), *MAIN)).code == 0, result.out


def test_a_librarys_reading_of_the_monotonic_clock_is_a_timing(user, stack):
    library = "import time\ndef timed():\n    start = time.monotonic()\n    time.sleep(0.01)\n"
    user.write("site-packages/timer.py", library + "    return time.monotonic() - start\n")
    user.write("main.py", "import threading, timer\nthreading.Event().wait(0.1)\nprint('took', timer.timed())\n")
    result = user("compare", stack(NUMPY), stack(NUMPY), *MAIN, env={"PYTHONPATH": "site-packages"})
    assert result.code == 0, result.out


def test_a_difference_is_followed_through_a_c_library_and_a_shell_tool(user, stack, edited):
    user.write("site-packages/fast.py", READS_IN_C)
    user.env["PYTHONPATH"] = "site-packages"
    script = "import os, time, fast\ntop = TOP\nwith open('a.txt', 'w') as file:\n    file.write(f'{top}\\n')\n"
    script += "os.system('sort a.txt > b.txt')\ntime.sleep(0.05)\n"
    script += "first = fast.read('a.txt') * 2\nsecond = fast.read('b.txt') * 3\nprint(first, second)"
    assert [item["line"] for item in edited(stack(NUMPY), script).json["differences"]] == [2]


def test_the_folder_that_a_program_starts_in_is_never_hidden(user, stack):
    user.write("pyproject.toml", "[project]\nname = 'study'\nversion = '1'\n")
    script = "import os\nprint('src' in os.listdir('..') and os.path.isdir('../src'))\n"
    user.write("src/inner/main.py", script)
    python = stack("python=3.12")
    user("compare", python, python, "--", "python", "inner/main.py", cwd=user.folder / "src", check=True)


def test_a_library_that_finds_a_clock_by_its_name_works_in_the_control_run(user, stack):
    script = (
        "import sys, time\nclock = getattr(sys.modules[time.perf_counter.__module__], time.perf_counter.__name__)\n"
    )
    user.write("main.py", script + "began = clock()\ntime.sleep(0.01)\nprint('took', clock() - began, 's')\n")
    python = stack("python=3.12")
    user("compare", python, python, *MAIN, check=True)


def test_a_script_that_snakemake_has_copied_is_blamed_at_its_own_line(user, sides):
    user.write("scripts/step.py", "import labcalc\ntop = labcalc.top(250)\nprint(top)\n")
    runner = """import os, subprocess, sys, tempfile
os.makedirs(".snakemake/scripts")
with tempfile.NamedTemporaryFile("w", suffix=".step.py", dir=".snakemake/scripts") as copy:
    copy.write(f"# preamble\\n__real_file__ = __file__; __file__ = {os.path.abspath('scripts/step.py')!r};\\n")
    copy.write(open("scripts/step.py").read())
    copy.flush()
    subprocess.run([sys.executable, copy.name])
"""
    user.write("site-packages/runner.py", runner)
    found = user("compare", *sides, "--", "python", "-m", "runner", env={"PYTHONPATH": "site-packages"}).json
    assert [(item["file"], item["line"]) for item in found["differences"]] == [("scripts/step.py", 2)]


def test_a_difference_is_followed_through_the_seed_of_a_generator(user, sides):
    user.write(
        "main.py", "import labcalc, random\nseed = labcalc.top(250)\nrandom.seed(seed)\nprint(random.random())\n"
    )
    assert [(item["line"], item["results"]) for item in user("compare", *sides, *MAIN).json["differences"]] == [
        (2, ["stdout"])
    ]
