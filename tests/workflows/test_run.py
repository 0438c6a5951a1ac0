"""`envcheck run`: what really triggers is an error, and the program behaves as it does alone."""

import os
import signal
import time

import pytest
from support.running import fingerprint

BAD = "python=3.12 numpy==2.2.3"
FAULT = "numpy-loadtxt-drops-rows"
LOAD = "import numpy as np\nrows = np.loadtxt('a.csv', dtype={}, skiprows=1)\nprint(len(rows))\n"


@pytest.fixture
def run(user, stack):
    user.write("a.csv", "1\n" * 60_000)

    def start(script, *command, target=BAD, **options):
        user.write("main.py", script)
        return user("run", "--python", stack(target), "--", *(command or ("python", "main.py")), **options)

    return start


def places(result):
    return [(item["probe"], item["file"], item["line"]) for item in result.errors]


def test_the_data_decides(user, run):
    assert run(LOAD.format("float")).code == 0
    hurt = run(LOAD.format("str"))
    assert (hurt.code, hurt.json["command_exit_code"], places(hurt)) == (1, 0, [(FAULT, "main.py", 2)])
    assert "59998" in hurt.err
    user.write("a.csv", "word\n" * 100)
    cleared = run(LOAD.format("str"))
    assert cleared.code == 0 and not any(item["file"] for item in cleared.findings("fault"))


def test_a_call_that_a_library_makes_is_reported_at_the_projects_line(user, venv, wheels):
    code = "from numpy import loadtxt\ndef read(path):\n    return loadtxt(path, dtype='U', skiprows=1)\n"
    venv("numpy==2.2.3", wheels("reader", "1.0", {"reader.py": code}))
    user.write("a.csv", "word\n" * 60_000)
    user.write("main.py", "import reader\n\nreader.read('a.csv')\n")
    before = fingerprint(user.folder / ".venv")
    result = user("run", "--", "python", "main.py", env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert (
        places(result) == [(FAULT, "main.py", 3)] and "main.py:3 → reader.read → numpy" in result.errors[0]["message"]
    )
    assert fingerprint(user.folder / ".venv") == before


@pytest.mark.parametrize(
    "command",
    [
        ("python", "-m", "main"),
        ("sh", "-c", "cd . && python main.py"),
        ("python", "-c", "import subprocess, sys; subprocess.run([sys.executable, 'main.py'])"),
        (
            "python",
            "-c",
            "import multiprocessing as m; m.get_context('spawn').Process(target=__import__, args=['main']).start()",
        ),
    ],
)
def test_every_process_is_watched(run, command):
    assert places(run(LOAD.format("str"), *command)) == [(FAULT, "main.py", 2)]


def test_a_comment_accepts_a_hit(run):
    assert run(LOAD.format("str").replace("=1)", f"=1)  # envcheck: ignore[{FAULT}]")).code == 0


def test_what_no_trigger_can_tell_is_left_to_the_scan(run):
    script = "import numpy as np\nnp.loadtxt((row for row in 'abc'), dtype=str, skiprows=1)\n"
    assert places(run(script)) == [(FAULT, "main.py", 2)]
    unwatched = run(LOAD.format("str"), "python", "-I", "main.py")
    assert unwatched.code == 1 and unwatched.findings("unchecked")


@pytest.mark.parametrize(
    ("step", "is_watched"),
    [
        ("PYTHONPATH=. python main.py", False),
        ("python -W ignore -I main.py", False),
        ("PYTHONPATH=. python -m main", False),
        ("PYTHONPATH=. python -c 'import main'", False),
        ("env -i $(command -v python) main.py", False),
        ("PYTHONPATH=.:$PYTHONPATH python main.py", True),
        ("python -I -c 'import time; time.sleep(0.3)'; python main.py", True),
    ],
)
def test_a_step_that_is_not_watched_is_not_cleared_by_a_runner_that_is(user, run, step, is_watched):
    user.write("runner.py", f"import os\nos.system({step!r})\n")
    result = run(LOAD.format("str") + "import time\ntime.sleep(0.3)\n", "python", "runner.py")
    assert places(result) == [(FAULT, "main.py", 2)]
    assert bool(result.findings("unchecked")) != is_watched


def test_the_program_behaves_as_it_does_alone(user, stack):
    user.write("site/sitecustomize.py", "import builtins\nbuiltins.mark = 'mine'\n")
    user.write(
        "main.py",
        """
import inspect, pickle, sys, numpy as np
print(mark, sys.stdin.read(), sys.argv[1:], sys.path, sys.modules['sitecustomize'].__file__)
print(pickle.loads(pickle.dumps(np.loadtxt)) is np.loadtxt, type(np.loadtxt), inspect.signature(np.loadtxt))
print(len(np.loadtxt.__doc__), np.__loader__.__class__, vars(np.__loader__).keys())
np.loadtxt([])
np.loadtxt('absent.csv')
""",
    )
    options = {"env": {"PYTHONPATH": str(user.folder / "site")}, "stdin": "typed"}
    alone = user.run(stack(BAD), "main.py", "-q", "--", "x", **options)
    watched = user.run(
        "envcheck", "run", "-q", "--python", stack(BAD), "--", "python", "main.py", "-q", "--", "x", **options
    )
    assert (watched.code, watched.out, watched.err) == (alone.code, alone.out, alone.err)
    assert "main.py:6: UserWarning" in alone.err


def test_the_commands_exit_code_comes_first(run):
    result = run(LOAD.format("str") + "raise SystemExit(7)")
    assert (result.code, result.json["command_exit_code"], result.json["ok"]) == (7, 7, False)
    assert run("import os; os.kill(os.getpid(), 9)").code == 137


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_reaches_the_program(user, stack, number):
    user.write(
        "main.py",
        f"import signal, sys, time\nsignal.signal({int(number)}, lambda *_: sys.exit(42))\n"
        "open('ready', 'w')\ntime.sleep(90)",
    )
    child = user.start("run", "--python", stack("python=3.12"), "--", "python", "main.py", new_session=True)
    while child.poll() is None and not (user.folder / "ready").exists():
        time.sleep(0.05)
    time.sleep(0.2)
    os.kill(child.pid, number)
    child.communicate()
    assert child.returncode == 42


def test_a_traceback_is_explained(run):
    result = run("import numpy as np\nnp.NaN\n")
    assert [(item["package"], item["boundary"]) for item in result.json["matches"]] == [("numpy", "2.0")]


@pytest.mark.parametrize(
    ("python", "body", "code"),
    [("2.7", "return call['x'] > 5", 1), ("3.12", "return call['x'] > 5", 1), ("3.12", "raise SystemExit(3)", 0)],
)
def test_a_projects_own_trigger(user, stack, python, body, code):
    user.write(
        "../lib/alpha.py",
        "class Tool(object):\n    def use(self, x=9):\n        return self.__twice(x)\n"
        "    def __twice(self, x):\n        return 2 * x\n",
    )
    user.own_probe("alpha-bad", "expect_equal(1, 2)", more='watch = ["alpha.Tool.use"]\n')
    user.write(
        "envcheck-probes/alpha-bad/fault.toml",
        user.read("envcheck-probes/alpha-bad/fault.toml").replace("everyone", "api"),
    )
    user.write("envcheck-probes/alpha-bad/trigger.py", f"def hurt(call):\n    {body}\n")
    user.write("main.py", "import alpha\nprint(alpha.Tool().use(1))\nprint(alpha.Tool().use())\n")
    result = user("run", "--python", stack(f"python={python}"), "--", "python", "main.py", env={"PYTHONPATH": "../lib"})
    assert (result.code, result.err) == (code, "2\n18\n")
    assert places(result) == [("alpha-bad", "main.py", 3)][:code]


@pytest.mark.slow
def test_a_public_test_suite_gives_the_same_results(user, stack):
    python = stack(BAD + " pytest==8.3.5 hypothesis==6.130.0 setuptools==75.8.0")
    tests = [
        f"numpy.lib.tests.test_{name}" for name in ("io", "loadtxt", "function_base", "arraysetops", "nanfunctions")
    ]
    words = ["-m", "pytest", "-q", "-rA", "-p", "no:cacheprovider", "--pyargs", *tests]
    results = user.run(python, *words), user.text("run", "--python", python, "--", "python", *words)
    alone, watched = (
        [row for row in item.out.splitlines() if row.startswith(("PASSED", "FAILED", "ERROR", "XFAIL"))]
        for item in results
    )
    assert alone == watched and len(alone) > 1000


def test_only_what_the_program_imports_is_probed(user, stack):
    python = stack("python=3.12 numpy==2.2.3")
    for script, is_probed in (("print(1)", False), ("import numpy", True), ("import os; os._exit(0)", True)):
        assert bool(user("run", "--python", python, "--", "python", "-c", script).json["probes"]) == is_probed


def test_an_object_that_claims_to_be_a_module_disturbs_nothing(run):
    script = "import sys\nclass Lib:\n    __slots__ = ()\n    __class__ = type(sys)\nsys.modules['lib'] = Lib()\n"
    result = run(script)
    assert (result.code, "Traceback" in result.err) == (0, False)
