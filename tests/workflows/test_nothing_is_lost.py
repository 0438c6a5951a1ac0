"""No lock and no environment is lost, and an outage is never taken for an answer."""

import pytest
from support.running import BIN

from envcheck.base.errors import CouldNotTell, EnvcheckError, GitFailed, InstallFailed
from envcheck.base.processes import Finished
from envcheck.solve.pypi.uv import failure

MAIN = ("--", "python", "main.py")
SCRIPT = "import labcalc\nprint(labcalc.top(250))\n"


def test_revive_tries_the_authors_lock_first_and_leaves_it(user, index, base_python):
    user.write("requirements.txt", "labcalc\n")
    user.write("main.py", SCRIPT)
    compiling = ["pip", "compile", "-q", "--python", base_python, "-i", f"{index.url}/simple", "requirements.txt"]
    user.run(BIN / "uv", *compiling, "--exclude-newer", "2024-01-01", "-o", "pylock.toml", check=True)
    theirs = user.read("pylock.toml")
    report = user("revive", *MAIN, check=True).json
    assert user.run(".venv/bin/python", "main.py").out == "270\n" and user.read("pylock.toml") == theirs
    assert report["lock"] == "pylock.requirements.toml" and user("verify", "--no-probes").code == 0


def test_revive_leaves_a_published_table_beside_the_project_and_compares_it(user, index):
    user.write("requirements.txt", "labcalc==1.0\n")
    table = user.write("../results/table.csv", "14")
    user.write("main.py", "import labcalc\nopen('../results/table.csv', 'w').write(str(labcalc.top(250)))\n")
    result = user("revive", "--as-of", "2024-01-01", *MAIN)
    assert table.read_text() == "14"
    assert result.code == 1 and result.json["results"] == [{"name": "../results/table.csv", "status": "different"}]


def test_revive_keeps_the_other_platforms_and_a_failure_replaces_no_lock(user, index, base_python):
    user.write("requirements.txt", "labcalc==1.0\n")
    user("lock", "--no-prove", "--python", base_python, "-p", "linux-64", "-p", "osx-arm64", check=True)
    earlier = user.read("pylock.toml")
    user.write("main.py", SCRIPT + "open('absent.txt')\n")
    assert user("revive", *MAIN).code == 1 and user.read("pylock.toml") == earlier
    user.write("main.py", SCRIPT)
    assert user("revive", *MAIN, check=True).json["lock"] == "pylock.toml"
    assert "darwin" in user.read("pylock.toml") and user("lock", "--check").code == 0


@pytest.mark.parametrize("python", ["3.12", "3.11"])
def test_a_sync_that_cannot_download_leaves_the_environment(user, index, stack, base_python, python):
    index.add("labold", "1.0", "2023-01-01")
    user.write("requirements.txt", "labcalc==1.0\nlabold\n")
    user("lock", "--no-prove", "--python", base_python, check=True)
    user("sync", "--prefix", ".venv", "--python", base_python, check=True)
    user.write("requirements.txt", "labcalc==2.0\n")
    user("lock", "--no-prove", "--python", stack(f"python={python}"), check=True)
    index.down.append(".whl")
    assert user("sync", "--prefix", ".venv", "--python", stack(f"python={python}")).code == 2
    user.run(".venv/bin/python", "-c", "import labcalc, labold; assert labcalc.top(250) == 270", check=True)
    index.down.clear()
    user("sync", "--prefix", ".venv", "--python", stack(f"python={python}"), check=True)
    assert sorted(path.name for path in user.folder.iterdir()) == [".venv", "pylock.toml", "requirements.txt"]


def test_a_git_server_that_is_down_drops_no_line(user, index, base_python):
    user.write("requirements.txt", f"labcalc==1.0\nlabplugin @ git+{index.url}/plugin.git@v1\n")
    user.write("main.py", SCRIPT)
    index.down.append("plugin.git")
    assert user("lock", "--relax", "--python", base_python).code == 2
    assert user("revive", "--as-of", "2024-01-01", *MAIN).code == 2 and not (user.folder / "pylock.toml").exists()


@pytest.mark.parametrize("trouble", ["index", "disk", "download"])
def test_trouble_holds_no_package_back(user, index, base_python, trouble):
    failing = {
        "disk": "raise OSError(28, 'No space left on device')",
        "download": f"import urllib.request; urllib.request.urlopen('{index.url}/weights')",
    }
    index.down += ["weights", *["labcalc-2.0-py2.py3-none-any.whl"] * (trouble == "index")]
    if trouble in failing:
        index.add("labcalc", "2.0", "2024-06-01", f"def top(n):\n    {failing[trouble]}\n")
    user.write("requirements.txt", "labcalc==1.0\n")
    user.write("main.py", "import labcalc\nprint(labcalc.top(1))\n")
    result = user("upgrade", "--python", base_python, *MAIN)
    assert result.code == 2 and not result.json.get("held_back"), result.out


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("Failed to build `a==1`\nOSError: [Errno 28] No space left on device", CouldNotTell),
        ("Failed to download `a==1`\nHTTP status server error (502 Bad Gateway)", CouldNotTell),
        ("Git operation failed\nfatal: unable to access: Could not resolve host: example.org", CouldNotTell),
        ("Git operation failed\nremote: Repository not found.", GitFailed),
        ("Failed to build `a==1`\nerror: command 'cc' failed", InstallFailed),
    ],
)
def test_only_a_fact_about_a_release_is_an_error_that_searches_handle(said, kind):
    error = failure(Finished(1, "", said), "install")
    assert type(error) is kind and isinstance(error, EnvcheckError) == (kind is not CouldNotTell)


def test_as_of_holds_on_python_2_or_says_why_not(user, index, stack):
    del user.env["PIP_INDEX_URL"], user.env["PIP_CONFIG_FILE"], user.env["UV_CACHE_DIR"]
    user.write("requirements.txt", f"--index-url {index.url}/simple\nlabcalc\n")
    locking = ("lock", "--no-prove", "--python", stack("python=2.7"), "--as-of")
    assert user(*locking, "2018-01-01").code == 1
    index.is_dated = False
    assert "no upload times" in user(*locking, "2024-01-01").errors[0]["message"]
    index.is_dated = True
    user(*locking, "2024-01-01", check=True)
    assert "labcalc-1.0" in user.read("pylock.toml")
