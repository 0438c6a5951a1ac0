"""A pass needs the program to have done its work, on the stack that is being tried."""

import json

import pytest
from support.running import BIN

MAIN = ("--", "python", "main.py")
START = "import glob, json, os, shelve, sqlite3, labcalc\n"
COMPUTE = "json.dump(labcalc.top(250), open({0!r}, 'w'))"
SKIPPING = {
    "exists": "if not os.path.exists('top.json'):\n    " + COMPUTE.format("top.json"),
    "one of many": "for n in (1, 250):\n    if os.path.isfile('top_%d.txt' % n):\n        continue\n"
    "    open('top_%d.txt' % n, 'w').write(str(labcalc.top(n)))",
    "try": "try:\n    print(json.load(open('top.json')))\nexcept IOError:\n    " + COMPUTE.format("top.json"),
    "outside": "if not os.access('../kept/top.json', os.R_OK):\n    " + COMPUTE.format("../kept/top.json"),
    "listed": "done = os.listdir('../kept')\nfor path in glob.glob('data/*'):\n"
    "    if os.path.basename(path) not in done:\n        n = int(open(path).read())\n"
    "        open('../kept/' + os.path.basename(path), 'w').write(str(labcalc.top(n)))",
    "a folder": "if not os.path.isdir('fit'):\n    os.mkdir('fit')\n    " + COMPUTE.format("fit/top.json"),
    "a chain": "if not os.path.exists('last.txt'):\n    if not os.path.exists('first.json'):\n        "
    + COMPUTE.format("first.json")
    + "\n    open('last.txt', 'w').write(open('first.json').read())",
    "resumed and saved": "top = json.load(open('s.json')) if os.path.exists('s.json') else labcalc.top(250)\n"
    "json.dump(top, open('s.json', 'w'))",
    "a database": "db = sqlite3.connect('a.db')\ndb.execute('create table if not exists t (x)')\n"
    "if not db.execute('select * from t').fetchall():\n    db.execute('insert into t values (?)', [labcalc.top(250)])\n"
    "db.commit()",
    "a folder that is refused": "try:\n    os.makedirs('runs/1')\n    "
    + COMPUTE.format("runs/1/top.json")
    + "\nexcept OSError:\n    pass",
    "a file that is refused": "try:\n    open('t.txt', 'x').write(str(labcalc.top(250)))\nexcept OSError:\n    pass",
    "a mark": "import pathlib\nkept = pathlib.Path('../kept')\nif not (kept / '.done').is_file():\n    "
    + COMPUTE.format("../kept/top.json")
    + "\n    (kept / '.done').touch()",
    "a report": "if not os.path.exists('table.md'):\n    " + COMPUTE.format("table.md"),
    "a folder with code": "if not os.path.isdir('fit'):\n    os.mkdir('fit')\n    open('fit/main.py', 'w')\n    "
    + COMPUTE.format("fit/top.json"),
    "a new name each time": "import time\nif not glob.glob('../kept/run_*'):\n"
    "    open('../kept/run_%d.txt' % time.time_ns(), 'w').write(str(labcalc.top(250)))",
}


def commit(user):
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Publish"]):
        user.git(*arguments)


@pytest.mark.parametrize("way", SKIPPING)
def test_a_kept_result_does_not_hide_a_difference(user, sides, way):
    user.write("data/x.txt", "250")
    (user.folder.parent / "kept").mkdir()
    user.run(sides[0], user.write("main.py", f"{START}{SKIPPING[way]}\nprint('done')\n"), check=True)
    result = user("compare", *sides, *MAIN)
    assert result.code == 1 and "14" in result.json["first_difference"]["b"], result.out


@pytest.mark.parametrize(
    "content, script",
    [
        ("270", "print(json.load(open('n.json')) if os.path.exists('n.json') else labcalc.top(250))"),
        (
            "250",
            "if not os.path.exists('n.json'):\n    json.dump(1, open('n.json', 'w'))\n"
            "print(labcalc.top(json.load(open('n.json'))))",
        ),
    ],
    ids=["a result that is never saved", "an input that has a stand-in"],
)
def test_a_program_is_compared_with_and_without_a_file_that_it_can_spare(user, sides, content, script):
    user.write("n.json", content)
    user.write("main.py", START + script)
    result = user("compare", *sides, *MAIN)
    assert result.code == 1 and "14" in result.json["first_difference"]["b"], result.out


def test_a_file_that_is_written_back_as_it_was_is_a_doubt(user, sides):
    user.write("job.json", '{"n": 250, "top": 270}')
    script = "job = json.load(open('job.json'))\nif 'top' not in job:\n    job['top'] = labcalc.top(job['n'])\n"
    user.write("main.py", f"{START}{script}json.dump(job, open('job.json', 'w'))\n")
    result = user("compare", *sides, *MAIN)
    assert result.code == 2 and "job.json" in result.json["unchecked"][0]


def test_a_database_or_a_setting_that_is_only_read_is_no_doubt(user, sides):
    user.run(sides[0], "-c", "import sqlite3; sqlite3.connect('a.db').execute('create table t (x)')", check=True)
    user.write("n.json", '{"n": 1}')
    script = "settings = json.load(open('n.json')) if os.path.isfile('n.json') else {}\n"
    script += "print(labcalc.top(settings['n']), sqlite3.connect('a.db').execute('select * from t').fetchall())\n"
    user.write("main.py", START + script)
    assert (result := user("compare", *sides, *MAIN)).code == 0, result.out


def test_inputs_that_are_looked_for_raise_no_alarm(user, sides):
    for name in ("a.txt", "b.txt", "c.txt", "optional.json", "data/1.csv", "data/2.csv"):
        user.write(name, "1")
    script = "assert os.path.exists('a.txt')\nif not os.path.isfile('b.txt'):\n    raise ValueError('no data')\n"
    script += "try:\n    c = open('c.txt').read()\nexcept IOError:\n    raise SystemExit('no c')\n"
    script += "more = json.load(open('optional.json')) if os.path.exists('optional.json') else 0\n"
    script += "print(more, max(open(path).read() for path in glob.glob('data/*')), labcalc.top(1))\n"
    user.write("main.py", START + script)
    assert (result := user("compare", *sides, *MAIN)).code == 0, result.out


def test_a_result_that_cannot_be_made_again_is_a_doubt_until_it_is_called_an_input(user, sides):
    user.write("fit.json", "270")
    script = "if not os.path.exists('fit.json'):\n    top = labcalc.top(int(open('raw').read()))\n"
    script += "    json.dump(top, open('fit.json', 'w'))\n"
    user.write("main.py", f"{START}{script}print(open('fit.json').read())\n")
    result = user("compare", *sides, *MAIN)
    assert result.code == 2 and "fit.json" in result.json["unchecked"][0]
    user.write("envcheck.toml", "[programs]\nfit = { command = 'python main.py', inputs = ['fit.json'] }\n")
    assert user("compare", *sides).code == 0


def test_a_shell_that_skips_a_step(user, sides):
    user.write("data.txt", "250")
    user.write("notes.txt", "")
    user.write("step.py", "import labcalc, sys\nprint(labcalc.top(int(sys.stdin.read())))\n")
    user.write("all.sh", "set -e\n[ -f top.txt ] || python step.py < data.txt > top.txt\necho 1 | python step.py\n")
    user.write("top.txt", "270\n")
    assert user("compare", *sides, "--", "sh", "all.sh").code == 1


@pytest.mark.slow
@pytest.mark.parametrize("runner", ["make", "snakemake", "dvc", "doit"])
def test_a_runner_makes_everything_again(user, stack, sides, runner):
    recipes = {
        "make": ("Makefile", "top.txt:\n\tpython step.py > top.txt\n", []),
        "snakemake": ("Snakefile", "rule a:\n    output: 'top.txt'\n    shell: 'python step.py > top.txt'\n", ["-c1"]),
        "dvc": (
            "dvc.yaml",
            "stages:\n  a:\n    cmd: python step.py > top.txt\n    deps: [step.py]\n    outs: [top.txt]\n",
            ["repro"],
        ),
        "doit": (
            "dodo.py",
            "def task_a():\n    return {'actions': ['python step.py > top.txt'], 'file_dep': ['step.py']}\n",
            [],
        ),
    }
    name, recipe, words = recipes[runner]
    user.write(name, recipe)
    user.write("step.py", "import labcalc\nprint(labcalc.top(250))\n")
    user.env |= {"DVC_NO_ANALYTICS": "1", "CI": "1"}
    if runner != "make":
        del user.env["PIP_INDEX_URL"], user.env["UV_CACHE_DIR"]
        for python in sides:
            user.run(BIN / "uv", "pip", "install", "-q", "--python", python, runner, check=True)
    activated = {"PATH": f"{sides[0].parent}:{user.env['PATH']}"}
    if runner == "dvc":
        user.run("dvc", "init", "--no-scm", env=activated, check=True)
    user.run(runner, *words, env=activated, check=True)
    result = user("compare", *sides, "--", runner, *words)
    assert {"name": "top.txt", "status": "different"} in result.json["results"], result.out


def test_upgrade_keeps_a_cache_in_the_home_folder_from_fooling_it_and_harms_nothing(user, index, base_python):
    user.env["HOME"] = str(user.write("../home/.cache/top.json", "270").parent.parent)
    (user.folder / "results").symlink_to(user.write("../disk/old.ckpt", "a week").parent)
    user.write("requirements.txt", "labcalc==1.0\n")
    script = "path = os.path.expanduser('~/.cache/top.json')\nif not os.path.exists(path):\n"
    script += "    json.dump(labcalc.top(250), open(path, 'w'))\nos.remove('results/old.ckpt')\n"
    user.write("main.py", START + script)
    report = user("upgrade", "--python", base_python, *MAIN, check=True).json
    assert [item["name"] for item in report["held_back"]] == ["labcalc"] and user.read("results/old.ckpt") == "a week"


@pytest.mark.parametrize("left", ["", "270"])
def test_revive_takes_a_published_result_from_the_commit(user, index, left):
    user.write("requirements.txt", "labcalc==1.0\n")
    user.write("table.csv", "14")
    user.write("main.py", f"{START}{COMPUTE.format('table.csv')}\n")
    commit(user)
    user.write("table.csv", left)  # The user's own run has emptied or written it since.
    result = user("revive", "--as-of", "2024-01-01", *MAIN)
    assert result.code == 1 and result.json["results"] == [{"name": "table.csv", "status": "different"}]


def test_revive_does_not_take_a_loaded_result_for_a_reproduced_one(user, index):
    user.write("requirements.txt", "labcalc==1.0\n")
    user.write("fit.json", "14")
    user.write("table.csv", "14")
    script = f"if not os.path.exists('fit.json'):\n    {COMPUTE.format('fit.json')}\n"
    user.write("main.py", f"{START}{script}open('table.csv', 'w').write(open('fit.json').read())\n")
    commit(user)
    user.write("table.csv", "270")  # The user's own run has written it since.
    result = user("revive", "--as-of", "2024-01-01", *MAIN)
    assert result.code == 1 and {"name": "table.csv", "status": "different"} in result.json["results"]
    values = {item["file"]: (item["expected"], item["found"]) for item in result.findings("difference")}
    assert values["table.csv"] == ("14", "270")


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("subprocess.check_call([{uv!r}, 'pip', 'install', '-q', '--python', sys.executable, {old!r}])", "replaces"),
        ("subprocess.check_call(['../A/bin/python', '-I', '-c', 'import labcalc'])", "A/bin/python"),
        ("sys.path[:0] = glob.glob('../A/lib/*/site-packages')", "labcalc 1.0"),
    ],
)
def test_a_program_that_undoes_the_candidate_is_refused(user, index, sides, script, said):
    old = str(next(index.folder.glob("labcalc-1.0*")))
    script = script.format(uv=str(BIN / "uv"), old=old)
    user.write("main.py", f"import glob, subprocess, sys\n{script}\nimport labcalc\nprint(labcalc.top(250))\n")
    result = user("compare", *sides, *MAIN)
    assert result.code == 2 and said in result.errors[0]["message"], result.out
    assert user.run(sides[1], "-c", "import labcalc; print(labcalc.top(250))").out == "14\n"


def test_upgrade_starts_from_the_environment_and_not_from_a_stale_lock(user, index, venv, base_python):
    index.add("labcalc", "3.0", "2024-07-01", "def top(n):\n    return (n + 20) % 256\n")
    user.write("main.py", "import labcalc\nprint(labcalc.top(250))\n")
    user.write("requirements.txt", "labcalc==2.0\n")
    user("lock", "--no-prove", "--python", base_python, check=True)
    user.write("requirements.txt", "labcalc==1.0\n")
    assert user("upgrade", *MAIN, check=True).json["held_back"][0]["version"] == "1.0"
    venv("labcalc==1.0", f"--index-url={index.url}/simple")
    assert user("upgrade", *MAIN, check=True).json["held_back"][0]["version"] == "1.0"
    user.write("requirements.txt", "labcalc==2.0\n")
    assert "not clear" in user("upgrade", *MAIN).errors[0]["message"]


def test_a_pin_that_an_extra_or_a_group_repeats_moves_with_it(user, index, base_python):
    text = "[project]\nname = 'lab'\nversion = '1'\ndependencies = ['labcalc==1.0']\n"
    text += "[project.optional-dependencies]\nplots = ['labcalc==1.0']\n[dependency-groups]\ndev = ['labcalc==1.0']\n"
    user.write("pyproject.toml", text + "[tool.uv]\npackage = false\n")
    user.write("main.py", "import labcalc\nprint(labcalc.top(1))\n")
    user("upgrade", "--python", base_python, *MAIN, check=True)
    assert user.read("pyproject.toml").count("labcalc==2.0") == 3


@pytest.mark.parametrize(
    ("printed", "is_same"),
    [
        ("'0.42' + '***' * big", False),
        ("'#' * top", False),
        ("'-' * top", False),
        ("('(%s)' if big else '%s') % 0.42", False),
        ("tables.table(top)", True),
    ],
)
def test_a_programs_own_marks_are_results_and_a_librarys_rulings_are_not(user, sides, printed, is_same):
    user.write("../lib/site-packages/tables.py", "def table(width):\n    return 'a  b\\n' + '-' * width + '\\n1  2'\n")
    script = f"import labcalc, tables\nprint({printed})\n"
    user.write("main.py", script.replace("big", "(top > 99)").replace("top", "labcalc.top(250)"))
    result = user("compare", *sides, *MAIN, env={"PYTHONPATH": str(user.folder.parent / "lib/site-packages")})
    assert result.code == (0 if is_same else 1), result.out


def test_a_hidden_value_matches_only_itself(user, sides):
    user.write("main.py", "import labcalc\nprint('it is', 'normal' if labcalc.top(250) > 99 else 'too low', 'now')\n")
    user("run", "--python", sides[0], "--record", "a.json", *MAIN, env={"JOB_QUALITY": "normal"}, check=True)
    assert json.loads(user.read("a.json"))["envcheck_record"] == 3
    assert [user("compare", "a.json", side, *MAIN).code for side in sides] == [0, 1]


@pytest.mark.parametrize(("stated", "is_swapped", "code"), [("1.0", True, 1), ("1.0", False, 0)])
def test_verify_asks_the_code_for_its_release(user, index, venv, stated, is_swapped, code):
    python = venv(index.add("labnew", "2.0", "2024-01-01", f"__version__ = '{'2.0' if is_swapped else stated}'\n"))
    if is_swapped:
        next(python.parent.parent.glob("lib/*/site-packages/labnew.py")).write_text(
            f"__version__ = '{stated}'  # Old.\n"
        )
    user.write("requirements.txt", "labnew>=2\n")
    result = user("verify")
    assert result.code == code and [item["found"] for item in result.errors] == [stated] * code


def test_verify_sees_a_left_over_package_that_hides_a_module(user, index, venv):
    python = venv(index.add("labnew", "2.0", "2024-01-01", "__version__ = '2.0'\n"))
    left_over = next(python.parent.parent.glob("lib/*/site-packages")) / "labnew"
    left_over.mkdir()
    (left_over / "__init__.py").write_text("__version__ = '1.0'\n")
    user.write("requirements.txt", "labnew>=2\n")
    assert [item["found"] for item in user("verify").errors] == ["1.0"]
