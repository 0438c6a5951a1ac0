"""`lock` and `sync` lose nothing, leak nothing, and never call a broken environment fine."""

import os
import random
import re
import shutil
import signal
import time
from hashlib import sha256

import pytest
from support.packages import make_channel, make_wheel, serving
from support.running import BIN

SECRET = "s3cr3t-value"


def site(user, folder=".venv"):
    return next((user.folder / folder).glob("lib/python3.??/site-packages"))


@pytest.fixture
def locked(user, alpha, wheels):
    """A `.venv` that matches `pylock.toml`: alpha, which needs zeta, and beta."""
    wheels("alpha", "1.1", requires=["zeta"]), wheels("beta", "1.0"), wheels("zeta", "1.0")
    user.write("requirements.in", "alpha==1.1\nbeta==1.0\nzeta==1.0\n")
    user("lock", "--no-prove", check=True)
    user("sync", "--prefix", ".venv", check=True)


@pytest.mark.parametrize(
    "line",
    [
        "--index-url http://{host}/${{PART}}/simple\nalpha",
        "alpha @ http://{host}/${{PART}}/simple/alpha/alpha-1.0-py2.py3-none-any.whl",
        f"alpha @ http://{{host}}/open/alpha-1.0-py2.py3-none-any.whl?jwt={SECRET}",
    ],
)
def test_no_secret_reaches_a_lock_a_report_or_the_cache(user, venv, tmp_path, line):
    venv()
    for folder in (f"{SECRET}/simple/alpha", "open"):
        make_wheel(tmp_path / "index" / folder, "alpha", "1.0")
    user.env |= {"PART": SECRET, "ENVCHECK_CACHE_DIR": str(tmp_path / "cache"), "INDEX_TOKEN": SECRET}
    with serving(tmp_path / "index") as host:
        user.write("requirements.in", line.format(host=host))
        steps = (["lock"], ["sync", "--prefix", ".venv"], ["verify"], ["lock", "--from-env", "-o", "pylock.env.toml"])
        said = [user(*step, check=True) for step in steps]
    kept = [path.read_bytes() for path in (*user.folder.glob("pylock*"), *(tmp_path / "cache").glob("results/*"))]
    assert not any(SECRET in item.out + item.err for item in said) and not any(SECRET.encode() in item for item in kept)


def test_a_venv_whose_python_does_not_start_is_refused(user, locked):
    (site(user) / "sitecustomize.py").write_text("import os; os._exit(3)")
    before = user.read(".venv/pyvenv.cfg")
    result = user("sync", "--prefix", ".venv")
    assert (result.code, user.read(".venv/pyvenv.cfg")) == (2, before) and "does not start" in result.err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[project]\nname = "a"\ndependencies = ["six==1.16.0"]\n'),
        ("requirements-dev.txt", "six==1.16.0\n"),
    ],
)
def test_only_what_a_locking_tool_wrote_is_overwritten(user, alpha, name, text):
    user.write("requirements.in", "alpha==1.0\n")
    user.write(name, text)
    arguments = ("lock", "requirements.in", "--no-prove", "-o", name)
    assert (user(*arguments).code, user.read(name)) == (2, text)
    assert user(*arguments, "--force").code == 0 and "alpha" in user.read(name)


@pytest.mark.parametrize("counted", [True, False])
@pytest.mark.parametrize("name", ["pylock.toml", "requirements.txt"])
def test_a_lock_that_was_cut_short_removes_nothing(user, locked, name, counted):
    user("lock", "--no-prove", "-o", name, check=True)
    text = user.read(name) if counted else re.sub(r".*entries.*\n", "", user.read(name))
    user.write(name, re.split(r'\[\[packages\]\]\nname = "beta"|^beta==', text, flags=re.MULTILINE)[0])
    result = user("sync", name, "--prefix", ".venv", "--prune")
    assert result.code == 2 and "cut short" in result.err and (site(user) / "beta").is_dir()


def test_the_remains_of_a_killed_uninstall_are_mended(user, locked):
    (site(user) / "beta-1.0.dist-info" / "METADATA").unlink()
    (site(user) / "gone-1.0.dist-info").mkdir()
    user("sync", "--prefix", ".venv", "--prune", check=True)
    assert user("verify", "--files").findings() == []


def test_clearing_the_cache_spares_folders_with_similar_names(user, tmp_path):
    mine = [tmp_path / "cache" / name / "thesis.tex" for name in ("stacks/0123456789ab", "scratch/envcheck-abcdefgh")]
    for path in mine:
        path.parent.mkdir(parents=True)
        path.write_text("")
    user("cache", "clear", env={"ENVCHECK_CACHE_DIR": str(tmp_path / "cache")}, check=True)
    assert all(path.exists() for path in mine)


def test_another_python_does_not_strand_what_is_left_in_place(user, conda_env, wheels):
    user.pip(conda_env, "install", wheels("alpha", "1.0"))
    (user.folder / ".venv" / ".envcheck").unlink()
    user.write("environment.yml", user.read("environment.yml").replace("3.12", "3.11"))
    user("lock", "--no-prove", check=True)
    assert "alpha could no longer be imported" in user("sync", "--prefix", ".venv").err
    user("sync", "--prefix", ".venv", "--prune", check=True)
    assert user("verify", "--files").errors == []


def test_a_removal_does_not_take_shared_files(user, locked, wheels):
    slim = wheels("beta-slim", "1.0", {"beta/__init__.py": "VERSION = '1.0'\n"})
    user.run(BIN / "uv", "pip", "install", "--python", ".venv", slim, check=True)
    assert user("sync", "--prefix", ".venv", "--prune").json["removed"] == ["beta-slim"]
    assert user.run(".venv/bin/python", "-c", "from beta import VERSION").code == 0


def test_the_wheel_for_this_machine_is_taken_from_a_second_index(user, venv, tmp_path):
    venv()
    tags = ("py3-none-macosx_11_0_arm64", "py3-none-any")
    paths = [make_wheel(tmp_path / "index", "only-here", "1.0", tag=tag) for tag in tags]
    with serving(tmp_path / "index") as host:
        listed = (
            f'{{url = "http://{host}/{path.name}", hashes = {{sha256 = "{sha256(path.read_bytes()).hexdigest()}"}}}}'
            for path in paths
        )
        start = 'lock-version = "1.0"\ncreated-by = "a"\n[[packages]]\nname = "only-here"\nversion = "1.0"\n'
        user.write("pylock.toml", f"{start}wheels = [{', '.join(listed)}]\n")
        user("sync", "--prefix", ".venv", env={"PIP_NO_INDEX": "1"}, check=True)
    assert (site(user) / "only_here").is_dir()


def test_a_failed_post_link_script_fails_until_it_succeeds(user, tmp_path):
    make_channel(
        tmp_path / "channel", ("tool", "1", {"bin/.tool-post-link.sh": 'test -n "$READY" && touch "$PREFIX/ran"\n'})
    )
    user.write("environment.yml", f"channels: [{(tmp_path / 'channel').as_uri()}, nodefaults]\ndependencies: [tool]\n")
    user("lock", "--no-prove", check=True)
    assert [user("sync", "--prefix", "env").code for _ in range(2)] == [2, 2]
    user("sync", "--prefix", "env", env={"READY": "1"}, check=True)
    assert (user.folder / "env" / "ran").exists()


def test_the_project_itself_and_its_extras_and_groups(user, alpha, wheels):
    wheels("beta", "1.0"), wheels("zeta", "1.0")
    user.write("demo.py", "")
    user.write(
        "pyproject.toml",
        '[build-system]\nrequires = ["setuptools"]\n[project]\nname = "demo"\nversion = "1"\n'
        'dependencies = ["alpha==1.0"]\n'
        'optional-dependencies = {more = ["beta==1.0"]}\n[dependency-groups]\nlint = ["zeta==1.0"]\n',
    )
    user("lock", "--no-prove", "--extra", "more", check=True)
    assert "no group lint" in user("sync", "--prefix", ".venv", "--group", "lint").err
    assert user("sync", "--prefix", ".venv", "--extra", "more").json["installed"] == ["beta", "demo"]
    assert user("sync", "--prefix", ".venv", "--prune").json["removed"] == [] and user("verify").findings() == []
    (user.folder / "pylock.toml").unlink()
    user.run(BIN / "uv", "lock", "--find-links", user.env["PIP_FIND_LINKS"], check=True)
    result = user("sync", "--prefix", ".venv", "--group", "lint", "--prune").json
    assert (result["installed"], result["removed"]) == (["zeta"], ["beta"])


@pytest.mark.parametrize("kind", ["venv", "conda"])
def test_any_sequence_of_changes_and_interruptions_ends_well(user, venv, wheels, request, kind):
    choose = random.Random(kind)
    files = [
        wheels(name, version, {f"{name}/m{n}.py": version for n in range(300)})
        for name in ("alpha", "beta", "zeta")
        for version in ("1.0", "2.0")
    ]
    if kind == "conda":
        python = request.getfixturevalue("conda_env")
        user.write("environment.yml", user.read("environment.yml") + "      - alpha==1.0\n      - beta==2.0\n")
    else:
        python = venv()
        user.write("requirements.in", "alpha==1.0\nbeta==2.0\n")
    user("lock", "--no-prove", check=True)
    mine = user.write(".venv/notes.txt", "mine")
    for _ in range(5):
        for action in choose.choices(["install", "remove", "lose", "interrupt"], k=3):
            if action == "install":
                user.run(BIN / "uv", "pip", "install", "--python", python, choose.choice(files))
            elif action == "remove":
                user.run(BIN / "uv", "pip", "uninstall", "--python", python, choose.choice(["alpha", "beta", "six"]))
            elif action == "lose":
                shutil.rmtree(site(user) / choose.choice(["alpha", "beta"]), ignore_errors=True)
            else:
                running = user.start("sync", "--prefix", ".venv", "--prune", "--reinstall", "alpha")
                while running.poll() is None and not (user.folder / ".venv" / ".envcheck-unfinished").exists():
                    time.sleep(0.005)
                time.sleep(choose.random() / 3)
                running.send_signal(signal.SIGTERM)
                running.communicate()
        user("sync", "--prefix", ".venv", "--prune", check=True)
        assert (user("verify", "--files", "--no-probes").errors, mine.read_text()) == ([], "mine")


@pytest.mark.parametrize("change", ["sitecustomize", "same size", "pth"])
def test_the_cache_sees_every_change_of_the_code(user, alpha, change):
    user.write("requirements.txt", "alpha\n")
    user.own_probe("own", "import alpha\nexpect_equal(alpha.VERSION, '1.0')")
    (site(user) / "sitecustomize.py").write_text("")
    (site(user) / "later.pth").write_text(
        f"{user.folder / 'later'}\nimport sys; sys.path.sort(key=lambda entry: 'later' not in entry[-5:])\n"
    )
    module = site(user) / "alpha" / "__init__.py"
    shutil.rmtree(module.with_name("__pycache__"))  # Done later, this alone would empty the cache.
    assert user("verify").code == user("verify").code == 0
    if change == "sitecustomize":
        (site(user) / "sitecustomize.py").write_text("import alpha; alpha.VERSION = 'odd'")
    elif change == "pth":
        user.write("later/alpha.py", "VERSION = 'odd'")
    else:
        then = module.stat()
        module.write_text(module.read_text().replace("1.0", "odd"))
        os.utime(module, ns=(then.st_atime_ns, then.st_mtime_ns))
    assert user("verify").code == 1


def test_the_cache_sees_sitecustomize_change_the_import_path(user, alpha):
    user.write("requirements.txt", "alpha==1.0\n")
    user.write("../other/alpha-2.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: alpha\nVersion: 2.0\n")
    customize = site(user) / "sitecustomize.py"
    customize.write_text("")
    assert user("verify", "--no-probes").code == 0
    customize.write_text(f"import sys; sys.path.insert(0, {str(user.folder.parent / 'other')!r})")
    assert user("verify", "--no-probes").status("alpha") == "drifted"


def test_a_probe_that_cannot_write_blames_no_package(user, stack):
    command = f"ulimit -f 8; {BIN}/envcheck probe --no-cache --format=json --python {stack('python=3.12 numpy==2.2.3')}"
    result = user.run("bash", "-c", command)
    assert result.findings("fault", "error") == result.findings("import") == [] and result.code != 1


def test_a_killed_probe_of_a_used_api_is_no_pass(user, alpha):
    user.own_probe("fine", "expect_equal(1, 1)")
    user.own_probe("own", "os.kill(os.getpid(), 9)", more='apis = ["alpha.run"]\n')
    assert user("probe").code == 0
    user.write("main.py", "import alpha\nalpha.run()\n")
    assert user("probe").code == 2


def test_probes_see_what_activation_sets(user, conda_env):
    user.own_probe("own", "expect_equal(os.environ.get('SET_BY_SCRIPT'), 'yes')", package="six")
    assert user("probe", "own").code == 1
    user.write(".venv/etc/conda/activate.d/set.sh", "export SET_BY_SCRIPT=yes\n")
    assert user("probe", "own").code == 0


def test_a_file_name_is_no_command_to_github(user):
    result = user.text("verify", "--format=github", "a\n::error::forged")
    assert "::error::" not in result.err and "\n::error::" not in result.out
