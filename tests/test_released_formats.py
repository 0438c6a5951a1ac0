"""What a release wrote must keep opening whole. The files in `fixtures/format-1` are never to be edited."""

from pathlib import Path

import pytest

from envcheck.formats.baseline import read_baseline
from envcheck.formats.documents import read_lock
from envcheck.formats.settings import read_settings
from envcheck.model.project import Accepted

FOLDER = Path(__file__).parent / "fixtures" / "format-1"


@pytest.mark.parametrize(
    ("name", "packages"),
    [
        ("conda-lock.yml", ["python", "lib", "six"]),
        ("explicit.txt", ["python"]),
        ("pylock.toml", ["lib", "six"]),
        ("requirements.txt", ["lib", "six"]),
    ],
)
def test_a_lock_opens_whole(name, packages):
    lock = read_lock(FOLDER / name)
    assert [item.name for item in lock.packages] == packages
    assert lock.provenance.proof["linux-64"]["reproduced"] == ["numpy-loadtxt-drops-rows"]
    assert [(item.source.ref, item.source.commit) for item in lock.packages if item.source] == [("v1", "c" * 40)] * (
        "lib" in packages
    )
    assert (lock.provenance.cuda, len(lock.provenance.relaxed)) == (("12.4", 1) if lock.conda else (None, 0))


@pytest.mark.parametrize(
    ("source", "lock"),
    [
        ("environment.yml", "conda-lock.yml"),
        ("environment.yml", "explicit.txt"),
        ("requirements.in", "pylock.toml"),
        ("requirements.in", "requirements.txt"),
    ],
)
def test_a_lock_still_fits_its_source(user, source, lock):
    assert user("lock", "--check", FOLDER / source, "-o", FOLDER / lock).errors == []


def test_settings_open_whole():
    project = read_settings(FOLDER, [FOLDER])
    assert (project.prefix, project.probes, project.files) == (
        FOLDER / ".venv",
        FOLDER / "checks",
        (FOLDER / "environment.yml",),
    )
    assert (project.device, project.strict, project.exclude, list(project.ignore)) == (
        "cpu",
        True,
        ("vendor/",),
        ["numpy-loadtxt-drops-rows"],
    )


def test_a_lock_from_a_later_envcheck_is_refused(user):
    user.write(
        "later.yml", (FOLDER / "conda-lock.yml").read_text().replace("envcheck.format: '1'", "envcheck.format: '2'")
    )
    assert "upgrade envcheck" in user.text("diff", "later.yml", "later.yml").err


def test_a_baseline_opens_whole(monkeypatch):
    monkeypatch.chdir(FOLDER.with_name("baseline-1"))
    assert read_baseline(Path("envcheck-baseline.toml")) == (
        Accepted("numpy-loadtxt-drops-rows", "src/load.py", "np.loadtxt(name, dtype=str, skiprows=1)", 2),
        Accepted("extra", "", "six"),
    )
