"""`envcheck compare` sees a result however it leaves the program, and leaves the project as it was."""

import json
import os
import signal
import socket
import time

import pytest
from support.outlets import MOVED, NEW, OLD, OUTLETS, STEADY, program
from support.running import fingerprint

SMALL_OLD, SMALL_NEW = "python=3.12 numpy==1.26.4", "python=3.12 numpy==2.2.4"
NUMPY = "import numpy as np\n"


@pytest.fixture
def compare(user, stack):
    def run(script, *options, sides=(SMALL_OLD, SMALL_NEW), command=("python", "main.py")):
        user.write("main.py", script)
        return user("compare", *map(stack, sides), *options, "--", *command)

    return run


def places(result):
    return [(item["line"], item["results"]) for item in result.json["differences"]]


SLOW_OUTLETS = {"csv.gz", "joblib", "matlab", "parquet", "hdf5", "picture"}


@pytest.mark.parametrize(
    "outlet", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW_OUTLETS)) for name in OUTLETS]
)
def test_a_result_is_seen_however_it_leaves(compare, outlet):
    script = program(outlet, MOVED)
    result = compare(script, sides=(OLD, NEW))
    assert result.code == 1 and result.json["differences"][0]["results"], result.out
    if outlet not in ("descriptor", "C library", "child"):
        assert result.json["first_difference"]["line"] == script.count("\n"), result.out


def test_no_outlet_raises_a_false_alarm(compare):
    script = "".join(program(outlet, STEADY) for outlet in OUTLETS) + "plt.savefig('b.png')\nplt.savefig('b.pdf')\n"
    result = compare(script, sides=(OLD, NEW))
    assert result.code == 0 and len(result.json["results"]) > 15, result.out


def test_each_independent_difference_has_its_results(compare):
    script = f"a = {MOVED}\nb = a * 2\nc = {MOVED}\nd = {MOVED}\nprint(b)\nnp.savetxt('c.txt', [c])\n"
    assert places(compare(NUMPY + script)) == [(2, ["stdout"]), (4, ["c.txt"]), (5, [])]


def test_a_small_difference_on_the_way_is_a_note(compare):
    result = compare(
        NUMPY + f"x = 1 + 1e-4 * {MOVED}\nname = 'v%s' % np.uint8(200 + 0).__add__(100)\nprint('%.2f' % x)\n"
    )
    assert result.code == 0 and result.findings("difference", "note")


@pytest.mark.parametrize("timing", ["%.1f s' % (time.perf_counter() - began)", "%s' % datetime.datetime.now()"])
def test_a_timing_hides_only_itself(compare, timing):
    script = NUMPY + "import datetime, time\nbegan = time.perf_counter()\ntime.sleep(0.1 * int(np.__version__[0]))\n"
    line = "print('at " + timing + ", 'x is', {}, object(), np.__version__, np.__file__)\n"
    assert compare(script + line.replace("{}", STEADY)).code == 0
    assert places(compare(script + line.replace("{}", MOVED))) == [(5, ["stdout"])]


def test_a_clock_that_ends_a_loop_excuses_nothing(compare):
    script = (
        "import time\nbegan = time.time()\nfor n in range(5):\n    time.sleep(0.01)\n    if time.time() - "
        "began > 30:\n        break\n"
    )
    assert compare(NUMPY + script + f"print(n * {MOVED})\n").findings("difference", "error")


def test_a_librarys_messages_are_notes(user, compare):
    user.write(
        "../lib/chatty.py",
        NUMPY
        + "import logging, warnings\ndef work():\n    warnings.warn(str(np.uint8(200) + 100))\n"
        + "    logging.error('at %s', np.uint8(200) + 100)\n",
    )
    user.env["PYTHONPATH"] = str(user.folder.parent / "lib")
    result = compare("import chatty\nchatty.work()\nprint('done')\n")
    assert result.code == 0, result.out


@pytest.mark.parametrize("sides", [(SMALL_OLD, SMALL_NEW), (OLD, NEW)])
def test_a_worker_is_followed(compare, sides):
    script = f"import multiprocessing\ndef work(n):\n    x = n * {MOVED}\n    return x + 1\n"
    script += "if __name__ == '__main__':\n    print(multiprocessing.Pool(2).map(work, range(4)))\n"
    assert places(compare(NUMPY + script, sides=sides)) == [(4, ["stdout"])]


def test_one_item_of_a_large_float32_array(compare):
    script = (
        f"a = np.random.RandomState(0).normal(1000, 1, 2_000_000).astype('f4')\na[1_234_567] *= {MOVED} / "
        f"0.7\nprint('done')\n"
    )
    (found,) = compare(NUMPY + script).json["differences"]
    assert (found["line"], found["name"], found["results"]) == (3, "a[1234567]", [])


def test_a_kept_result_is_computed_again(user, stack, compare):
    script = (
        NUMPY
        + f"import os\nif not os.path.exists('kept.npy'):\n    np.save('kept.npy', {MOVED})\n"
        + "print(np.load('kept.npy'))\n"
    )
    user.run(stack(SMALL_OLD), user.write("main.py", script), check=True)
    before = fingerprint(user.folder / "."), (user.folder / "kept.npy").read_bytes()
    assert places(compare(script)) == [(4, ["stdout", "kept.npy"])]
    assert (user.folder / "kept.npy").read_bytes() == before[1]
    in_place = compare(script, "--in-place")
    assert in_place.code == 2 and "kept.npy" in in_place.json["unchecked"][0]


def test_data_that_is_only_checked_for_is_no_kept_result(user, compare):
    user.write("data.txt", "1 2")
    script = (
        NUMPY
        + "import os, sys\nif not os.path.exists('data.txt'):\n    sys.exit('no data')\nprint(np.loadtxt('data.txt'))\n"
    )
    assert compare(script).code == 0


def test_the_users_folder_stays_as_it_was_and_a_write_outside_is_a_result(user, stack):
    user.write("../data/in.txt", "5")
    user.write("log.txt", "earlier\n")
    user.write(
        "main.py",
        "open('log.txt', 'a').write(open('../data/in.txt').read())\nopen('../data/out.txt', 'w').write('1')\n",
    )
    before = fingerprint(user.folder)
    result = user("compare", stack(SMALL_OLD), stack(SMALL_NEW), "--", "python", "main.py")
    assert result.code == 0 and fingerprint(user.folder) == before
    assert {"name": "../data/out.txt", "status": "same"} in result.json["results"]


def test_a_file_that_differs_and_cannot_be_read_is_unchecked(compare):
    result = compare(NUMPY + f"np.array([{MOVED}, 0]).tofile('a.bin')\n")
    assert (result.code, result.json["results"][1]) == (2, {"name": "a.bin", "status": "unchecked"})


def test_a_side_that_is_killed_never_passes(compare):
    assert compare("import os\nprint(1, flush=True)\nos.kill(os.getpid(), 9)\n").code == 2
    assert compare(NUMPY + "import os\nos.kill(os.getpid(), 9 * (np.__version__ > '2'))\n").code == 1


def test_killing_envcheck_ends_the_program(user, stack):
    server = socket.create_server(("127.0.0.1", 0))
    server.settimeout(120)
    script = "import socket, subprocess\nchild = subprocess.Popen(['sleep', '100'], start_new_session=True)\n"
    script += f"socket.create_connection({server.getsockname()}).sendall(b'%d' % child.pid)\nchild.wait()\n"
    user.write("main.py", script)
    running = user.start("compare", stack(SMALL_OLD), stack(SMALL_NEW), "--", "python", "main.py")
    with server, server.accept()[0] as connection:
        pid = int(connection.recv(20))
    running.send_signal(signal.SIGKILL)
    running.communicate()
    deadline = time.monotonic() + 60
    while os.path.exists(f"/proc/{pid}/cwd") and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not os.path.exists(f"/proc/{pid}/cwd")


def test_a_difference_can_be_accepted(user, compare):
    script = NUMPY + f"x = {MOVED}\nprint(x)\n"
    assert compare(script.replace("256)))", "256)))  # envcheck: ignore[difference]")).code == 0
    assert (compare(script, "--accept").code, compare("# A new line.\n" + script).code) == (0, 0)
    assert compare(script.replace("1e-3", "1e-2")).code == 1


def test_the_programs_of_the_settings_and_another_revision(user, stack):
    user.write(
        "envcheck.toml",
        (
            '[programs]\nsum = "python sum.py"\n[programs.plot]\ncommand = "python plot.py"\nfolder = '
            '"sub"\nignore = ["*.log"]\n'
        ),
    )
    user.write("sum.py", "total = 1 + 1\nprint(total)\n")
    user.write(
        "sub/plot.py", "import os\nopen('run.log', 'w').write(str(os.urandom(1)[0] + 0.5))\nprint('<b>|@team')\n"
    )
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        user.git(*words)
    user.write("sum.py", "# Now with one more.\ntotal = 1 + 1 + 1\nprint(total)\n")
    user.write("sub/plot.py", user.read("sub/plot.py").replace("team", "all"))
    sides = ("compare", stack(SMALL_NEW), stack(SMALL_NEW))
    assert user(*sides).code == 0
    result = user(*sides, "--rev", "HEAD")
    assert places(result) == [(2, ["sum: stdout"]), (3, ["plot: stdout"])]
    page = user.text(*sides, "--rev", "HEAD", "--format", "markdown").out
    assert "| sum: stdout |" in page and "<b>" not in page and "@all" not in page
    assert user(*sides, "--rev", "absent").code == 2


def test_an_editable_install_leads_to_the_copy(user, venv):
    user.write("pyproject.toml", '[project]\nname = "mine"\nversion = "1"\n[tool.setuptools]\npackages = ["mine"]\n')
    user.write("mine/__init__.py", "import os\nopen(os.path.dirname(__file__) + '/made.txt', 'w').write('1')\n")
    user.write("scripts/main.py", "import mine\n")
    python = venv("-e", ".")
    result = user("compare", python, python, "--", "python", "scripts/main.py")
    assert result.code == 0 and result.json["results"][1]["name"] == "mine/made.txt"
    assert not (user.folder / "mine/made.txt").exists()


def notebook(user, *cells):
    listed = [
        {
            "cell_type": "code",
            "source": cell.splitlines(True),
            "metadata": {"tags": ["raises-exception"] * ("1 / 0" in cell)},
        }
        for cell in cells
    ]
    return user.write("study.ipynb", json.dumps({"cells": listed}, indent=1)).read_text().split("\n")


@pytest.mark.parametrize(
    "sides", [(OLD, NEW), pytest.param(("python=2.7 numpy==1.11.3", SMALL_NEW), marks=pytest.mark.slow)]
)
def test_a_notebook_runs_as_in_jupyter(user, stack, sides):
    cells = [
        "from __future__ import division\n%matplotlib inline\n" + NUMPY,
        "!echo hi\n%timeit -n 1 -r 1 len([])\nlen?",
        "1 / 0",
    ]
    cells += ["%%time\nx = 2\nprint(x + 1)", "from IPython.display import display\ndisplay(1, 2)\n\n\nx * ANSWER"]
    command = ("compare", *map(stack, sides), "--", "study.ipynb")
    notebook(user, *(cell.replace("ANSWER", STEADY) for cell in cells))
    assert (result := user(*command)).code == 0, result.out
    rows = notebook(user, *(cell.replace("ANSWER", MOVED) for cell in cells))
    line, results = places(user(*command))[0]
    assert "x * float" in rows[line - 1] and results == ["cell 5"]


@pytest.mark.parametrize("recipe", [NEW, "python=3.10 numpy==2.2.4"])
@pytest.mark.parametrize("more", ["", "import asyncio\nawait asyncio.sleep(0.01)"])
def test_what_a_cell_sets_for_numpy_and_decimal_holds_in_the_next(user, stack, more, recipe):
    setting = f"import decimal, numpy as np\n{more}\nnp.seterr(all='ignore')\ndecimal.getcontext().prec = 3"
    notebook(user, setting, "print(decimal.Decimal(1) / 3, np.geterr()['divide'])")
    assert "0.333 ignore\n" in user("run", "--python", stack(recipe), "--", "study.ipynb").err


def test_a_sound_that_only_its_player_holds_does_not_pass_when_it_has_changed(user, stack):
    cells = ["import numpy as np\nfrom IPython.display import Audio", "Audio([1, 2, ANSWER], rate=8000)"]
    for answer, code in ((STEADY, 0), (MOVED, 2)):
        notebook(user, *(cell.replace("ANSWER", answer) for cell in cells))
        result = user("compare", stack(OLD), stack(NEW), "--", "study.ipynb")
        assert result.code == code, result.out
    assert "sound 1" in result.out


@pytest.mark.slow
def test_the_fetched_ipython_suits_an_old_matplotlib_and_a_new_python(user, stack):
    notebook(user, "import matplotlib.pyplot as plt\nplt.plot([1, 2])\n1 + 1")
    sides = stack("python=3.11 numpy==1.23.5 matplotlib==3.6.2"), stack("python=3.14 matplotlib==3.10.8")
    assert (result := user("compare", *sides, "--", "study.ipynb")).code == 0, result.out


def test_the_places_of_named_ticks_are_a_figures_data(compare):
    script = NUMPY + "import matplotlib.pyplot as plt\nplt.xticks([0, 1 + hasattr(np, 'trapezoid')], ['a', 'b'])\n"
    assert compare(script, sides=(OLD, NEW)).json["differences"][0]["results"] == ["figure 1"]


def test_a_librarys_cache_is_no_result_where_a_variable_has_moved_it(user, stack, tmp_path_factory):
    library = (
        "import os\ndef work():\n    open(os.environ['MPLCONFIGDIR'] + '/fonts', 'w').write(np.__version__[0] * 3)\n"
    )
    user.env["PYTHONPATH"] = str(user.write("../site-packages/plots.py", NUMPY + library).parent)
    user.write("main.py", "import plots\nplots.work()\nprint(1)\n")
    folder = tmp_path_factory.mktemp("settings")
    env = {"MPLCONFIGDIR": str(folder)}
    report = user("compare", stack(SMALL_OLD), stack(SMALL_NEW), "--", "python", "main.py", env=env, check=True).json
    assert [item["name"] for item in report["results"]] == ["the exit status", "stdout"]


def test_a_steady_text_is_not_blamed_for_what_a_generator_does(compare):
    script = (
        "data = {'text': 'abc' * (1 + hasattr(np, 'trapezoid')), 'size': 3}\nprint(np.random.rand(data.get('size')))\n"
    )
    (error,) = compare(NUMPY + script).errors
    assert error["code"] == "unseeded" and "data" not in error["message"]


def test_a_library_finds_a_kernel_for_its_widgets(user, stack):
    notebook(user, "get_ipython().kernel.comm_manager.register_target('widget', print)\n1 + 1")
    report = user("compare", stack(SMALL_OLD), stack(SMALL_NEW), "--", "study.ipynb", check=True).json
    assert {"name": "cell 1", "status": "same"} in report["results"]


@pytest.mark.parametrize(("logged", "code"), [("270", 0), ("np.array([250], 'uint8').max() + 20", 1)])
def test_the_id_of_a_thread_in_a_log_is_no_result_and_hides_nothing(compare, logged, code):
    script = NUMPY + "import logging, threading\nlogging.basicConfig(format='%(thread)d %(message)s')\n"
    script += f"def tell():\n    logging.error('%s top %s', threading.get_native_id(), {logged})\n"
    script += "tell()\nthread = threading.Thread(target=tell)\nthread.start()\nthread.join()\n"
    result = compare(script)
    assert result.code == code, result.out
    assert all(item["kind"] != "random" for item in result.json["differences"])


def test_a_download_that_fails_on_one_side_is_no_difference(compare):
    script = NUMPY + "import urllib.request\nif not hasattr(np, 'float_'):\n"
    result = compare(script + "    urllib.request.urlopen('http://127.0.0.1:9/data.csv')\nprint(1)\n")
    assert result.code == 2 and "download" in result.errors[0]["message"]
