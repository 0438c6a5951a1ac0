"""`envcheck upgrade`, on small packages that are really installed."""

import json
import os
import re

import pytest
from support.running import BIN, SHARED, fingerprint, needs_shared

PINS = "# chosen with care\r\nalpha==1.0  # the model\r\nbeta==1.0\r\ngamma==1.0\r\ndelta<2\r\n"
MAIN = """import alpha
import beta

print(alpha.rate())
print(beta.scale(2))


def never():
    return beta.scale(3)
"""


@pytest.fixture
def project(user, wheels, venv):
    """alpha's answer changes in 1.2. beta renames its function in 2.0, and changes its default in 3.0."""
    for version, rate in {"1.0": 0.5, "1.1": 0.5, "1.2": 0.51, "2.0": 0.51}.items():
        wheels("alpha", version, {"alpha/__init__.py": f"def rate():\n    return {rate}\n"})
    old = 'def scale(x, by=3):\n    """Deprecated: use `resize` instead."""\n    return x * by\n'
    for version, code in {"1.0": old, "2.0": "def resize(x, by=3):\n    return x * by\n"}.items():
        wheels("beta", version, {"beta/__init__.py": code})
    wheels("beta", "3.0", {"beta/__init__.py": "def resize(x, by=4):\n    return x * by\n"})
    for name in ("gamma", "delta"):
        for version in ("1.0", "1.5", "2.0"):
            wheels(name, version)
    user.env |= {"PIP_NO_INDEX": "1"}
    (user.folder / "requirements.txt").write_bytes(PINS.encode())
    user.write("main.py", MAIN)
    links = ("--no-index", f"--find-links={user.env['PIP_FIND_LINKS']}")
    return venv(*links, "alpha==1.0", "beta==1.0", "gamma==1.0", "delta==1.0")


def moves(result):
    return {item["name"]: item["after"] for item in result.json["upgraded"]}


def test_each_cause_is_held_at_its_last_good_release_and_the_rest_moves(user, project):
    environment = fingerprint(user.folder / ".venv")
    result = user("upgrade", "--", "python", "main.py", check=True)
    held = {item["name"]: item for item in result.json["held_back"]}
    assert [held["alpha"][key] for key in ("version", "first_bad", "file", "line")] == ["1.1", "1.2", "main.py", 4]
    assert (held["alpha"]["a"], held["alpha"]["b"]) == ("0.5", "0.51")
    assert (held["beta"]["line"], "AttributeError" in held["beta"]["error"]) == (5, True)
    assert moves(result) == {"alpha": "1.1", "gamma": "2.0", "delta": "1.5"}
    assert result.json["not_imported"] == ["delta", "gamma"]
    pins = PINS.replace("alpha==1.0", "alpha==1.1").replace("gamma==1.0", "gamma==2.0")
    assert (user.folder / "requirements.txt").read_bytes() == pins.encode()
    assert fingerprint(user.folder / ".venv") == environment
    user("lock", "--check", check=True)
    user("sync", "--prefix", ".venv", check=True)
    assert user.run(project, "main.py").out == "0.5\n6\n"


def test_fix_ports_the_lines_that_ran_and_respects_uncommitted_work(user, project):
    user.write(".gitignore", ".venv\n")
    user.git("init", "-q")
    arguments = ("upgrade", "--fix", "--keep", "alpha")
    assert "uncommitted" in user(*arguments, "--", "python", "main.py").errors[0]["message"]
    user.git("add", ".")
    user.git("commit", "-qm", "Start")
    page = user.text(*arguments, "--format=markdown", "--", "python", "main.py", check=True).out
    assert user.read("main.py") == MAIN.replace("beta.scale(2)", "beta.resize(2, by=3)")
    assert "beta==3.0" in user.read("requirements.txt") and "alpha==1.0" in user.read("requirements.txt")
    assert "```diff" in page and "+print(beta.resize(2, by=3))" in page
    assert "no program ran this line" in page and "main.py:9" in page


def test_where_nothing_differs_the_program_runs_four_times_and_a_dry_run_writes_nothing(user, project):
    user.write("main.py", "import gamma\nprint(1)\n")
    before = fingerprint(user.folder)
    result = user("upgrade", "--dry-run", "--only", "gamma", "--", "python", "main.py")
    assert moves(result) == {"gamma": "2.0"} and len(result.json["trials"]) == 4
    assert fingerprint(user.folder) == before


def test_a_reference_that_fails_or_is_random_changes_nothing(user, project):
    user.write("main.py", "import random\nprint(random.random())\n")
    result = user("upgrade", "--", "python", "main.py")
    assert (result.code, [(item["code"], item["line"]) for item in result.errors]) == (1, [("unseeded", 2)])
    user.write("main.py", "raise ValueError\n")
    result = user("upgrade", "--", "python", "main.py")
    assert (result.code, "envcheck revive" in result.errors[0]["hint"]) == (2, True)
    assert "did you mean" in user("upgrade", "--keep", "alpah", "--", "python", "main.py").errors[0]["hint"]
    assert (user.folder / "requirements.txt").read_bytes() == PINS.encode()


def test_a_project_that_installs_itself_moves_on_its_other_platforms_too(user, wheels, venv):
    venv()
    for version in ("1.0", "2.0"):
        wheels("gamma", version)
    user.write("setup.py", "from setuptools import setup\nsetup(name='lab', version='1.4', packages=['lab'])\n")
    user.write("lab/__init__.py", "import gamma\n")
    user.write("requirements.txt", "-e .\ngamma==1.0\n")
    user("lock", "requirements.txt", "-p", "linux-64", "-p", "win-64", "--no-prove", check=True)
    user("sync", "--prefix", "study-env", check=True)
    upgraded = user("upgrade", "--python", "study-env", "--", "python", "-c", "import lab; print(1)", check=True)
    assert moves(upgraded) == {"gamma": "2.0"}
    assert "gamma-1.0" not in user.read("pylock.toml")


def test_uv_moves_its_own_lock(user, project):
    links = json.dumps(user.env["PIP_FIND_LINKS"])
    head = (
        '[project]\nname = "study"\nversion = "1"\nrequires-python = ">=3.12"\ndependencies = ["alpha==1.0", "gamma"]\n'
    )
    user.write("pyproject.toml", f"{head}[tool.uv]\nno-index = true\nfind-links = [{links}]\n")
    (user.folder / "requirements.txt").unlink()
    user.write("main.py", "import alpha\nprint(alpha.rate())\n")
    user.run(BIN / "uv", "lock", "--upgrade-package=gamma==1.0", check=True)
    assert moves(user("upgrade", "--", "python", "main.py", check=True)) == {"alpha": "1.1", "gamma": "2.0"}
    user.run(BIN / "uv", "sync", "--locked", check=True)
    assert user.run(project, "-c", "import gamma; print(gamma.VERSION)").out == "2.0\n"
    assert not (user.folder / "pylock.toml").exists()


@pytest.mark.slow
def test_python_moves_with_a_conda_file(user):
    user.write("environment.yml", "channels: [conda-forge]\ndependencies:\n  - python=3.9\n  - six=1.15.0\n")
    user.write("main.py", "import imp, six\nprint(six.PY3)\n")
    (held,) = user("upgrade", "--", "python", "main.py", check=True).json["held_back"]
    assert (held["name"], held["first_bad"], held["line"]) == ("python", "3.12.0", 1)
    assert "python=3.11\n" in user.read("environment.yml") and "1.15" not in user.read("environment.yml")
    user("lock", "--check", check=True)


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["poetry", "pixi"])
def test_poetry_and_pixi_move_their_own_locks(user, stack, venv, tool):
    python = stack("python=3.12 poetry" if tool == "poetry" else "python=3.12 conda:pixi")
    (user.folder.parent / "bin").mkdir()
    (user.folder.parent / "bin" / tool).symlink_to(python.with_name(tool))
    user.env["PATH"] = f"{user.folder.parent / 'bin'}{os.pathsep}{user.env['PATH']}"
    if tool == "poetry":
        venv()
        file, head = (
            "pyproject.toml",
            '[tool.poetry]\npackage-mode = false\n[tool.poetry.dependencies]\npython = "^3.11"\n',
        )
    else:
        head = '[workspace]\nchannels = ["conda-forge"]\nplatforms = ["linux-64"]\nconda-pypi-map = {}\n'
        file, head = "pixi.toml", head + '[dependencies]\npython = ">=3.12,<3.13"\n'
    user.write(file, head + 'tabulate = "==0.8.9"\n')
    user.write("main.py", "import tabulate\nprint(tabulate.__version__[:3] == '0.8')\n")
    user.run(tool, "lock", check=True)
    assert moves(user("upgrade", "--", "python", "main.py", check=True))["tabulate"] == "0.8.10"
    assert user.read(file) == head + 'tabulate = "==0.8.10"\n'
    user.run(tool, *(["check", "--lock"] if tool == "poetry" else ["lock", "--check"]), check=True)


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("number", range(5))
def test_the_reference_scripts(user, venv, stack, number):
    case = json.loads((SHARED / "breakage" / "changes" / "index.json").read_text())[number]
    user.write("main.py", (SHARED / "breakage" / "changes" / f"{case['id']}.py").read_text())
    user.write("requirements.txt", "\n".join(case["old"]))
    old = stack(f"python={case['python']} {' '.join(case['old'])}")
    held = user("upgrade", "--python", old, "--", "python", "main.py", check=True).json["held_back"]
    expected = [(case["package"], case["boundary"], case["line"])] * bool(case["package"])
    assert [(item["name"], item["first_bad"], item["line"]) for item in held] == expected
    user("sync", "--prefix", "new", check=True)
    printed = (user.run(python, "main.py").out for python in ("new/bin/python", old))
    new_text, old_text = (re.sub(r"(\.\d{8})\d+", r"\1", text) for text in printed)  # The last bits may differ.
    assert new_text == old_text
