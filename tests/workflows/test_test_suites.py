"""`envcheck compare -- pytest`."""

import json
import subprocess
from unittest import mock

import pytest

import envcheck
from envcheck.results.recording.recorder import Recorder

OLD, NEW = (
    f"python={python} numpy=={numpy} pytest==8.3.3 pytest-xdist==3.6.1 pytest-cov==6.0.0"
    for python, numpy in (("3.11", "1.26.4"), ("3.12", "2.2.4"))
)
CEILING = "np.array([3, 250], 'uint8').max() + 20"


@pytest.fixture
def compare(user, stack):
    def run(tests, *flags, sides=(OLD, NEW)):
        user.write("test_it.py", f"import numpy as np, pytest\n{tests}")
        return user("compare", *map(stack, sides), "--", "pytest", *flags)

    return run


@pytest.mark.parametrize("flags", [(), ("-n", "2"), ("--cov", "--cov-report=xml", "--junitxml=junit.xml")])
def test_each_outcome_is_a_result_and_has_its_cause_once(compare, flags):
    tests = f"def test_top():\n    top = {CEILING}\n    assert top == 270\ndef test_well():\n    pass\n"
    tests += "def test_old():\n    if not hasattr(np, 'float_'):\n        pytest.skip('gone')\n"
    report = compare(tests, *flags).json
    statuses = {item["name"]: item["status"] for item in report["results"] if "::" in item["name"]}
    assert statuses == {
        f"test_it.py::test_{name}": "same" if name == "well" else "different" for name in ("top", "well", "old")
    }
    assert sorted((item["line"], item["results"]) for item in report["differences"]) == [
        (3, ["test_it.py::test_top"]),
        (8, ["test_it.py::test_old"]),
    ]


def test_a_number_in_a_test_that_passes_is_seen(compare):
    first = compare(f"def test_top():\n    top = {CEILING}\n    assert top > 0\n").json["first_difference"]
    assert (first["line"], first["a"], first["b"]) == (3, "270", "14")


def test_values_are_paired_within_their_test(user, compare):
    user.write("lab.py", "def double(n):\n    twice = 2 * n\n    return twice\n")
    tests = "import lab\ndef test_a():\n    if hasattr(np, 'float_'):\n        lab.double(1)\n"
    assert compare(tests + "def test_b():\n    assert lab.double(50) == 100\n").code == 0


def test_a_suite_with_a_failure_and_with_chance_is_the_same_as_itself(compare):
    tests = "def test_known():\n    assert 0\ndef test_draw(tmp_path):\n    x = np.random.rand(3)\n"
    tests += "    np.save(tmp_path / 'x.npy', x)\n    assert x.max() < 1\n"
    assert (result := compare(tests, sides=(NEW, NEW))).code == 0, result.out


def test_chance_in_a_long_loop_of_a_test_is_no_difference(compare):
    tests = "import random\ndef draw():\n    return random.random()\ndef test_many():\n    for _ in range(30):\n"
    tests += "        heads = []\n        for _ in range(50):\n            heads.append(draw() > 0.5)\n"
    assert (result := compare(tests + "        assert len(heads) == 50\n", sides=(NEW, NEW))).code == 0, result.out


@pytest.mark.parametrize("side", [OLD, NEW])
@pytest.mark.parametrize("flags", [("--cov",), ("--cov=lab", "--cov-branch", "-n", "2")])
def test_coverage_measures_a_recorded_suite_as_it_does_alone(user, stack, side, flags):
    user.write("lab.py", "def sign(n):\n    if n < 0:\n        return -1\n    return 1\ndef two():\n    return 2\n")
    tests = "import lab, threading\ndef test_sign():\n    found = lab.sign(270)\n    assert found\n"
    tests += "def test_aside():\n    thread = threading.Thread(target=lab.two)\n    thread.start()\n    thread.join()\n"
    user.write("test_it.py", tests)
    words = ["-m", "pytest", *flags, "--cov-report=json", "--cov-fail-under=99"]
    report = user.folder / "coverage.json"
    alone = subprocess.run([stack(side), *words], cwd=user.folder, capture_output=True, check=False)
    measured = json.loads(report.read_text())["files"]
    report.unlink()

    recorded = user("run", "--python", stack(side), "--record", "run.json", "--", "python", *words)

    assert recorded.json["command_exit_code"] == alone.returncode == 1
    assert json.loads(report.read_text())["files"] == measured
    assert measured["lab.py"]["missing_lines"] == [3]
    record = json.loads((user.folder / "run.json").read_text())
    assert {"found", "two()"} <= {name for step in record["steps"] for name, _ in step.get("values", ())}
    assert not [result for result in record["results"] if result["kind"] == "file"]
    assert "unread" not in record


def test_the_number_of_a_descriptor_is_no_difference(compare):
    tests = "import os, tempfile\ndef test_file():\n    if hasattr(np, 'float_'):\n        more = open(os.devnull)\n"
    tests += "    descriptor, path = tempfile.mkstemp()\n    os.close(descriptor)\n    os.remove(path)\n"
    assert (result := compare(tests)).code == 0, result.out


def test_what_pytest_passes_while_it_collects_is_not_taken_for_kept_results(user, stack, monkeypatch):
    user.write("docs/notes.txt", "")
    user.write("table.csv", "1\n")
    user.write("test_it.py", "def test_well():\n    print('ran')\n")
    monkeypatch.chdir(user.folder)
    monkeypatch.setenv("ENVCHECK_CACHE_DIR", user.env["ENVCHECK_CACHE_DIR"])
    with mock.patch.object(Recorder, "record", autospec=True, side_effect=Recorder.record) as record:
        assert envcheck.compare(stack(NEW), stack(NEW), ["pytest"]).ok
    assert record.call_count == 2


@pytest.mark.parametrize(("otherwise", "code"), [("None", 0), ("int('slow work that fails')", 2)])
def test_a_table_that_tests_need_is_no_kept_result_unless_they_try_to_make_it(user, compare, otherwise, code):
    user.write("table.txt", "270\n")
    library = "import os\ndef table():\n    if os.path.exists('table.txt'):\n        return np.loadtxt('table.txt')\n"
    tests = f"{library}    return {otherwise}\ndef test_table():\n    assert table() - 1 == 269\n"
    assert (result := compare(tests + "def test_well():\n    pass\n", sides=(NEW, NEW))).code == code, result.out


def test_draws_from_an_unknown_source_are_no_difference_and_hide_no_other_test(compare):
    tests = "import os\ndef test_draws():\n    for _ in range(40):\n        coin = os.urandom(1)[0] % 2\n"
    assert (result := compare(tests, sides=(NEW, NEW))).code == 0, result.out
    report = compare(tests + f"def test_top():\n    top = {CEILING}\n").json
    assert [item["line"] for item in report["differences"]] == [7]


def test_a_draw_hides_no_number_that_it_does_not_reach(compare):
    tests = f"def test_top():\n    x = np.random.rand(3)\n    top = {CEILING}\n    assert top > x.max()\n"
    report = compare(tests).json
    assert (report["first_difference"]["line"], report["ok"]) == (4, False)


def test_a_draw_does_not_reach_a_line_through_another_argument(compare):
    tests = f"def scaled(x, factor=2):\n    top = factor * float({CEILING})\n    return top * x\n"
    report = compare(tests + "def test_top():\n    x = np.random.rand(3)\n    scaled(x)\n").json
    assert (report["first_difference"]["line"], report["ok"]) == (3, False)


def test_a_number_in_a_function_that_a_library_calls_again_and_again_is_seen(compare):
    tests = f"def ceiling(n):\n    top = {CEILING} if n else 0\n    return 1\n"
    report = compare(tests + "def test_top():\n    np.vectorize(ceiling)([0, 1, 2])\n").json
    assert (report["first_difference"]["line"], report["ok"]) == (3, False)


def test_the_last_test_of_a_suite_with_many_values_is_in_its_record(user, stack):
    lines = "".join(f"        x{number} = np.arange(250) / 7 + n\n" for number in range(40))
    tests = f"import numpy as np\ndef test_many():\n    for n in range(100):\n{lines}"
    user.write("test_it.py", tests + f"def test_top():\n    top = {CEILING}\n")
    user("run", "--python", stack(OLD), "--record", "run.json", "--", "pytest", check=True)
    result = user("compare", "run.json", stack(NEW), "--", "pytest")
    assert (result.code, result.json["first_difference"]["b"]) == (1, "14")


def test_what_empty_has_left_in_an_objects_array_is_no_difference(compare):
    tests = (
        "class Beam:\n    def __init__(self):\n        np.full(6, float(id(self)))\n        self.moves = np.empty(6)\n"
    )
    tests += "def test_beam():\n    beam = Beam()\n"
    assert (result := compare(tests)).code == 0, result.out
    assert compare(tests + f"    beam.moves = np.full(6, float({CEILING}))\n").json["first_difference"]["b"] == "14.0"


@pytest.mark.parametrize(
    "filling", ["self.moves[1] = X", "self.moves[0][1] = X", "self.moves.fill(X)", "np.abs(X, out=self.moves)"]
)
def test_what_is_put_into_such_an_array_is_seen(compare, filling):
    tests = "class Beam:\n    def __init__(self):\n        self.moves = np.empty((2, 3))\n"
    tests += f"        {filling.replace('X', f'float({CEILING})')}\ndef test_beam():\n    Beam()\n"
    result = compare(tests)
    assert (result.code, result.json["first_difference"]["line"]) == (1, 5)


def test_a_draw_from_a_generator_that_no_variable_holds_is_known_without_a_control(user, stack):
    user.write("test_it.py", "import numpy as np\ndef test_it():\n    x = np.random.default_rng().random()\n")
    for name in ("a.json", "b.json"):
        user("run", "--python", stack(NEW), "--record", name, "--", "pytest", check=True)
    assert (result := user("compare", "a.json", "b.json")).code == 0, result.out


APPENDING = """import os, subprocess, sys, time, numpy as np
if len(sys.argv) > 1:
    time.sleep(WAIT)
    print(ROW, file=open("all.log", "a"))
else:
    for child in [subprocess.START([sys.executable, __file__, name]) for name in NAMES]:
        getattr(child, "wait", int)()
"""
BY_SIDE = "[:: 1 if hasattr(np, 'float_') else -1]"


@pytest.mark.parametrize(
    ("start", "names", "wait", "row", "code"),
    [
        ("Popen", "'01'", f"[1, 3]{BY_SIDE}[int(sys.argv[1])]", "sys.argv[1]", 0),
        ("Popen", "'01'", "1", CEILING, 1),
        ("run", f"'01'{BY_SIDE}", "0", "sys.argv[1]", 0),
        ("run", "'01'", "0", f"[3, 4]{BY_SIDE}[int(sys.argv[1])]", 1),
    ],
    ids=["at once", "at once, changed", "in another order", "in turn, swapped"],
)
def test_the_rows_of_a_shared_log_may_move_only_with_their_processes(user, stack, start, names, wait, row, code):
    script = APPENDING.replace("START", start).replace("NAMES", names).replace("WAIT", wait).replace("ROW", row)
    user.write("jobs.py", script)
    result = user("compare", stack(OLD), stack(NEW), "--", "python", "jobs.py")
    assert [item["status"] for item in result.json["results"] if item["name"] == "all.log"] == [
        ("same", "different")[code]
    ]


def test_a_loop_that_sleeps_on_one_side_only_is_paired_by_its_entries(user, compare):
    tests = "import lab\ndef test_a():\n    for _ in range(24 * hasattr(np, 'float_')):\n        lab.total(3)\n"
    tests += "def test_b():\n    for n in (3, 50, 60, 2):\n        lab.total(n)\n"
    user.write("lab.py", "def total(n):\n    for i in range(n):\n        last = i * n\n    return last\n")
    assert (result := compare(tests)).code == 0, result.out


def test_what_a_worker_has_cached_is_no_difference(user, compare):
    user.write("lab.py", "import functools\n@functools.cache\ndef twice(n):\n    return 2 * n\n")
    tests = "import lab\nif hasattr(np, 'float_'):\n    lab.twice(1)\n"
    tests += "def test_it():\n    assert lab.twice(1) + lab.twice(50) == 102\n"
    assert (result := compare(tests, "-n", "2")).code == 0, result.out
