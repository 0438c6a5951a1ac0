"""`lock` gives the answer that conda or pip would, and `--relax` mends what has rotted."""

import datetime
import os
import re
import shutil
import socket
import time

import pytest
from support.packages import make_channel, make_sdist, make_wheel, serving

from envcheck.engines.channels import Channels
from envcheck.engines.conda_settings import CondaSettings, read_conda_settings
from envcheck.engines.pip_settings import uv_environment
from envcheck.formats.documents import read_lock
from envcheck.locking.job import end_of


def versions(user, name="pylock.toml"):
    return {item.name: item.version for item in read_lock(user.folder / name).packages}


@pytest.fixture
def offline(user, venv, wheels):
    """A `.venv`, and a folder as the only index. Returns the folder."""
    venv()
    user.env["PIP_NO_INDEX"] = "1"
    return user.folder.parent / "wheels"


@pytest.fixture
def condarc(user, tmp_path):
    def write(text):
        (tmp_path / "condarc").write_text(text)
        user.env["CONDARC"] = str(tmp_path / "condarc")

    return write


def test_configured_channels_follow_the_files_own(user, tmp_path, condarc):
    make_channel(tmp_path / "www" / "first", ("a", "1"))
    make_channel(tmp_path / "www" / "pkgs" / "main", ("a", "2"), ("b", "1"))
    with serving(tmp_path / "www") as host:
        settings = (
            f"channel_alias: http://{host}/absent\nchannels: [defaults]\ndefault_channels: [http://{host}/pkgs/main]\n"
        )
        condarc(settings)
        for more, line, code in (("", "b", 0), ("", "pkgs/main::b", 0), (", nodefaults", "b", 1)):
            user.write("environment.yml", f"channels: [http://{host}/first{more}]\ndependencies: [a, '{line}']\n")
            assert user("lock", "--no-prove", "--update-all").code == code
        assert versions(user, "conda-lock.yml") == {"a": "1", "b": "1"}
        condarc(settings + f"denylist_channels: [http://{host}/first]\n")
        assert "denylist_channels" in user("lock", "--no-prove").err


def test_condas_other_settings(tmp_path, monkeypatch):
    assert (
        Channels(CondaSettings(alias="https://example.org")).addresses("defaults", windows=True)[-1].endswith("/msys2")
    )
    monkeypatch.setenv("LOGIN", "me:word")
    (tmp_path / "condarc").write_text("proxy_servers:\n  https: http://${LOGIN}@127.0.0.1:9\n")
    assert (
        read_conda_settings({"CONDARC": str(tmp_path / "condarc")}).network["https_proxy"]
        == "http://me:word@127.0.0.1:9"
    )
    monkeypatch.setenv("PIP_DEFAULT_TIMEOUT", "2.5")
    monkeypatch.delenv("UV_HTTP_TIMEOUT", raising=False)
    assert uv_environment()[0]["UV_HTTP_TIMEOUT"] == "3"


def test_a_channel_that_never_answers(user, condarc):
    condarc("remote_read_timeout_secs: 1\nremote_max_retries: 1\n")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        user.write(
            "environment.yml",
            f"channels: [http://127.0.0.1:{silent.getsockname()[1]}/a, nodefaults]\ndependencies: [a]\n",
        )
        result = user("lock")
    assert result.code == 2 and "remote_read_timeout_secs" in result.err


def test_a_wrong_hash_is_called_that(user, offline, wheels):
    wheel = wheels("alpha", "1.0")
    user.write("requirements.in", "alpha\n")
    user("lock", "--no-prove", check=True)
    wheels("alpha", "1.0", {"alpha.py": "changed"})
    assert "does not match the hash" in user("sync", "--prefix", ".venv").err
    user.write("requirements.in", f"alpha @ {wheel.as_uri()}#sha256={'0' * 64}\n")
    assert "does not match the hash" in user("lock").err


def test_the_floor_can_be_set_and_its_cost_is_told(user, offline, wheels):
    for version, glibc in (("1.0", "2_28"), ("2.0", "2_35")):
        wheels("alpha", version, tag=f"py3-none-manylinux_{glibc}_x86_64")
    user.write("requirements.in", "alpha\n")
    (held,) = user("lock", "--no-prove").json["held_back"]
    assert "alpha 1.0, not 2.0" in held and "--glibc" in held
    user.write("requirements.in", "alpha>1\n")
    assert "--glibc" in user("lock", "--no-prove").errors[0]["hint"]
    for flags in (["--glibc", "2.35"], []):
        user("lock", "--no-prove", *flags, check=True)
    assert read_lock(user.folder / "pylock.toml").provenance.glibc == "2.35"


def test_a_wrong_result_that_the_code_may_hit_is_avoided(user, venv):
    venv()
    user.write("requirements.in", "scipy<=1.17.0\n")
    user.write("main.py", "from scipy.sparse.linalg import eigs\neigs(matrix)\n")
    user("lock", "--no-prove", check=True)
    assert versions(user)["scipy"] == "1.16.3"


def test_a_yanked_release_and_an_upper_bound_on_python(user, venv):
    venv()
    user.write("requirements.in", "requests==2.32.0\ndataclasses\n")
    (warning,) = user("lock", "--no-prove").findings("input")
    assert "requests 2.32.0 is yanked" in warning["message"] and versions(user)["dataclasses"] == "0.6"


def test_the_solution_that_installs_is_preferred(user, offline, wheels):
    wheels("alpha", "1.0"), wheels("alpha", "2.0"), wheels("beta", "2.0", requires=["alpha<2"])
    make_sdist(offline, "beta", "0.1", "raise SystemExit(1)", ["alpha"])
    user.write("requirements.in", "alpha\nbeta\n")
    user("lock", "--no-prove", check=True)
    assert versions(user) == {"alpha": "1.0", "beta": "2.0"}


def test_a_build_that_needs_the_locked_packages(user, wheels, small_project):
    make_sdist(user.folder.parent / "wheels", "needs_numpy", "1.0", "import numpy")
    user.write("environment.yml", "channels: [conda-forge]\ndependencies: [python=3.12, numpy, pip: [needs_numpy]]\n")
    assert "--no-build-isolation" in user("lock").errors[0]["hint"]
    user("lock", "--no-build-isolation", check=True)
    user("sync", "--prefix", ".venv", check=True)


def test_a_failed_lock_leaves_nothing_and_shows_no_internals(user, offline, tmp_path):
    make_sdist(offline, "alpha", "1.0", "import tempfile; tempfile.mkdtemp(); 1 / 0")
    (tmp_path / "temporary").mkdir()
    user.write("requirements.in", "setuptools\nalpha==1.0\n")
    result = user("lock", env={"PIP_NO_INDEX": "", "TMPDIR": str(tmp_path / "temporary")})
    assert (
        result.errors[0]["line"] == 2 and "envcheck-" not in result.err and not list((tmp_path / "temporary").iterdir())
    )


def test_the_locks_name_does_not_depend_on_the_order_of_the_files(user, offline, wheels):
    wheels("alpha", "1.0")
    names = [user.write(name, "alpha\n") for name in ("a/requirements.in", "a/more/dev.in")]
    assert [user("lock", "--no-prove", *order).json["lock"] for order in (names[::-1], names)] == ["a/pylock.toml"] * 2


@pytest.mark.parametrize(
    ("line", "after", "words"),
    [
        ("sklearn", "scikit-learn", "distribution"),
        ("PIL", "pillow", "distribution"),
        ("os", None, "standard library"),
        (
            "packaging @ file:///home/conda/feedstock_root/build_artifacts/packaging_1700000000/work",
            "packaging==23.2",
            "2023-11-14",
        ),
        ("numpy==1.16.2", "numpy==1.26.0", "Python 3.7 would keep"),
    ],
)
def test_relax_mends_a_rotten_line(user, venv, line, after, words):
    venv()
    user.write("requirements.txt", f"six\n{line}\n")
    (error,) = user("lock").errors
    assert error["line"] == 2 and "--relax" in error["hint"]
    (change,) = user("lock", "--no-prove", "--relax", check=True).json["relaxed"]
    assert change["after"] == after and words in change["why"] and user("lock", "--check").code == 0


def test_relax_mends_an_old_packages_need_for_sklearn(user, venv, wheels):
    venv()
    user.write("requirements.txt", f"{wheels('alpha', '1.0', requires=['sklearn'])}\n")
    assert "--relax" in user("lock", "--no-prove").errors[0]["hint"]
    for flags in (["--relax"], []):
        assert len(user("lock", "--no-prove", *flags, check=True).json["relaxed"]) == 1
    user("sync", "--prefix", ".venv", check=True)
    assert "scikit-learn" in versions(user) and user("verify", "--no-probes").findings() == []


def test_relax_leaves_out_another_channels_support_and_nothing_that_is_imported(user, tmp_path):
    make_channel(tmp_path / "channel", *((f"p{number}", "1.0") for number in range(15)))
    lines = [*(f"p{number}=1.0" for number in range(15)), "intel-openmp=2019.5", "numpy-base=1.16.2", "rare=1.0"]
    user.write("environment.yml", f"channels: [{(tmp_path / 'channel').as_uri()}, nodefaults]\ndependencies: {lines}\n")
    user.write("main.py", "import rare\n")
    assert "has no rare" in user("lock", "--no-prove", "--relax").err
    user.write("main.py", "")
    assert [item["after"] for item in user("lock", "--no-prove", "--relax").json["relaxed"]] == [None] * 3


def test_relax_leaves_out_what_conflicts_only_in_an_export_and_if_it_is_not_imported(user, tmp_path):
    usual = [f"p{number}" for number in range(15)]
    packages = [(name, "1.0") for name in (*usual, "arm_radar", "old-plots", "base")] + [("base", "2.0")]
    make_channel(tmp_path / "channel", *packages, depends={"arm_radar": ["base >=2"], "old-plots": ["base <2"]})

    def relax(names, code):
        lines = [f"{name}=1.0" for name in (*names, "old-plots", "arm_radar")]
        channel = (tmp_path / "channel").as_uri()
        user.write("environment.yml", f"channels: [{channel}, nodefaults]\ndependencies: {lines}\n")
        user.write("main.py", code)
        return user("lock", "--no-prove", "--relax")

    assert "even with every pin dropped" in relax([], "").err
    assert "even with every pin dropped" in relax(usual, "import radar, old_plots").err
    (change,) = relax(usual, "import radar").json["relaxed"]
    assert change["before"].startswith("old-plots") and change["after"] is None


def test_relax_moves_pins_to_suit_a_package_that_it_renamed(user, tmp_path):
    packages = ("opencv", "4.0"), ("libpng", "1.5"), ("libpng", "1.6")
    make_channel(tmp_path / "channel", *packages, depends={"opencv": ["libpng >=1.6"]})
    channel = (tmp_path / "channel").as_uri()
    user.write("environment.yml", f"channels: [{channel}, nodefaults]\ndependencies: [opencv3=3.0.1, libpng=1.5]\n")
    user("lock", "--no-prove", "--relax", check=True)
    assert versions(user, "conda-lock.yml") == {"opencv": "4.0", "libpng": "1.6"}


def test_a_build_with_a_dot_is_locked_again_and_installed(user, tmp_path):
    make_channel(tmp_path / "channel", ("thing", "1"), build="cuda11.8_0")
    channel = (tmp_path / "channel").as_uri()
    user.write("environment.yml", f"channels: [{channel}, nodefaults]\ndependencies: [thing=1=cuda11.8_0]\n")
    for _ in range(2):
        user("lock", "--no-prove", check=True)
    user("sync", "--prefix", "env", check=True)
    assert user.read("env/thing.txt") == "1"


def test_a_channels_records_are_kept_for_some_minutes(user, tmp_path):
    def publish(*packages):
        shutil.rmtree(tmp_path / "www/channel", ignore_errors=True)
        make_channel(tmp_path / "www/channel", *packages)
        (tmp_path / "www/channel/linux-64").mkdir()
        (tmp_path / "www/channel/linux-64/repodata.json").write_text('{"info": {"subdir": "linux-64"}, "packages": {}}')
        os.utime(tmp_path / "www/channel/noarch/repodata.json", (time.time() + 10 * len(packages),) * 2)

    def locked(spec, *options, env=None):
        user.write("environment.yml", f"channels: ['http://{address}/channel', nodefaults]\ndependencies: [{spec}]\n")
        (user.folder / "conda-lock.yml").unlink(missing_ok=True)
        user("lock", "--no-prove", *options, env=env, check=True)
        return re.search(r"thing-(\d)", user.read("conda-lock.yml"))[1]

    releases = [("thing", str(number)) for number in (1, 2, 3, 4)]
    publish(*releases[:1])
    with serving(tmp_path / "www") as address:
        assert locked("thing") == "1"
        publish(*releases[:2])
        assert (locked("thing"), locked("thing", "--refresh")) == ("1", "2")
        publish(*releases[:3])
        assert locked("thing>2") == "3"
        publish(*releases)
        assert locked("thing", env={"CONDA_LOCAL_REPODATA_TTL": "0"}) == "4"


def test_as_of_takes_a_number_of_days():
    assert [(end_of(text) - datetime.datetime.now(datetime.UTC)).days for text in ("7d", "2w")] == [-8, -15]


@pytest.mark.parametrize("line", ["gauge", "gauge==1.1"])
def test_a_pin_stays_though_another_index_has_it_for_another_python(user, venv, tmp_path, line):
    venv()
    make_wheel(tmp_path / "www/extra/gauge", "gauge", "1.1", tag="cp27-cp27m-win32")
    for version in ("1.0", "1.1"):
        make_wheel(tmp_path / "www/main/gauge", "gauge", version)
    with serving(tmp_path / "www") as address:
        user.write("requirements.txt", f"-i http://{address}/main\n--extra-index-url http://{address}/extra\n{line}\n")
        for _ in range(2):
            user("lock", "--no-prove", check=True)
            assert versions(user) == {"gauge": "1.1"}
