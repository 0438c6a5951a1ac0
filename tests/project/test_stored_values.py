"""Records, the changes of `--relax`, and sources, read and written with no environment."""

from pathlib import Path

import pytest
from support.running import ROOT

from envcheck.base.errors import EnvcheckError
from envcheck.base.progress import SILENT
from envcheck.base.secret_filter import SecretFilter
from envcheck.base.values import replace
from envcheck.check.drift.sources import same_source
from envcheck.project.formats.documents import parse_document
from envcheck.project.formats.local_projects import local_needs
from envcheck.project.formats.relaxed import added_lines, with_changes
from envcheck.project.locks import Change
from envcheck.project.requirements import Source
from envcheck.results.records import Leaf, Step
from envcheck.results.storing.record import is_record, read_record, write_record
from envcheck.solve.archive import checked_contents, is_archive, is_ours, unpack, write_archive

FIXTURES = ROOT / "tests" / "fixtures"


def test_a_record_with_too_many_steps_keeps_the_first_runs_of_every_statement(tmp_path):
    run = read_record(FIXTURES / "record-2" / "old.json", tmp_path / "first")
    values = (("x", Leaf("numbers", shape=(256,), items=(1 / 7,) * 256)),)
    steps = [Step(0, number, values=values) for number in range(1, 3000)] + [Step(1, 1, values=values)]
    write_record(tmp_path / "many.json", replace(run.record, steps=tuple(steps)), run.contents, {}, SecretFilter())
    kept = read_record(tmp_path / "many.json", tmp_path / "second").record.steps
    assert len(kept) < len(steps) and list(kept) == [*steps[: len(kept) - 1], steps[-1]]


def test_a_record_that_is_written_again_keeps_its_results(tmp_path):
    run = read_record(FIXTURES / "record-2" / "old.json", tmp_path / "first")
    write_record(tmp_path / "again.json", run.record, run.contents, {"SOME_TOKEN": "a-long-value"}, SecretFilter())
    again = read_record(tmp_path / "again.json", tmp_path / "second")
    assert is_record(tmp_path / "again.json") and again.record.steps == run.record.steps
    contents = [[side.contents.content(item.digest, 2**20) for item in side.record.results] for side in (run, again)]
    assert contents[0] == contents[1] and any(contents[0])


@pytest.mark.parametrize(
    "text, words", [('{"envcheck_record": 9}', "does not know"), ('{"envcheck_record": 2}', "damaged")]
)
def test_a_record_that_cannot_be_read_is_refused(tmp_path, text, words):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(EnvcheckError, match=words):
        read_record(tmp_path / "a.json", tmp_path)


def test_an_archive_that_is_unpacked_and_packed_again_has_the_same_bytes(tmp_path):
    original = FIXTURES / "archive-1.tar"
    contents = checked_contents(original, SILENT)
    unpack(original, contents, tmp_path)
    write_archive(tmp_path / "again", contents, {name: tmp_path / name for name in contents.files}, SILENT)
    assert (tmp_path / "again").read_bytes() == original.read_bytes()
    assert is_archive(tmp_path / "again") and is_ours(tmp_path / "again") and not is_ours(tmp_path / "README.txt")


def test_changes_hold_only_for_lines_that_are_unedited(tmp_path):
    lines = parse_document("dependencies: [a=1, b=2, c, d=5]\n", Path("environment.yml")).requirements
    afters = {lines[0].identity: "a=3", lines[1].identity: None, "c": "pip: c-py", "d 4.*": "d=6", "": "e<2"}
    changes = [Change("linux-64", "conda", before, after, "") for before, after in afters.items()]
    changed = with_changes(lines, changes, "linux-64")
    assert [(item.manager, item.spec) for item in changed if not item.selector] == [
        ("conda", "a=3"),
        ("pip", "c-py"),
        ("conda", "d=5"),
    ]
    assert [item.spec for item in added_lines(changes, "linux-64", tmp_path)] == ["e<2"]


def test_a_local_project_brings_its_own_needs(tmp_path):
    (tmp_path / "pyproject.toml").write_text(
        '[project]\nname = "own"\ndependencies = ["a"]\n[project.optional-dependencies]\nx = ["b"]\ny = ["c"]\n'
    )
    lines = parse_document("-e .[x]\n", tmp_path / "requirements.txt").requirements
    assert sorted(item.key for item in local_needs(lines)) == ["a", "b"]


TAG = Source("vcs", "git+https://example.org/lib", "v1", "a" * 40)
FILE = Source("url", "https://example.org/lib.zip", sha256="1")


@pytest.mark.parametrize(
    "wanted, found, verdict",
    [
        (replace(TAG, ref=None), replace(TAG, url="git+https://example.org/fork"), True),
        (replace(TAG, commit=None), TAG, True),
        (replace(TAG, commit=None), replace(TAG, ref="v2"), False),
        (TAG, replace(TAG, commit="b" * 40), False),
        (TAG, replace(TAG, commit=None), None),
        (replace(TAG, commit=None, ref=None), replace(TAG, url="git+https://example.org/other"), None),
        (FILE, replace(FILE, sha256="2"), False),
        (FILE, replace(FILE, sha256=None), True),
        (FILE, Source("url", "https://example.org/other.zip"), False),
        (FILE, None, None),
    ],
)
def test_a_source_is_known_by_its_commit_or_its_hash(wanted, found, verdict):
    assert same_source(wanted, found, {}) is verdict


UV_LOCK = """version = 1
requires-python = ">=3.11"

[[package]]
name = "study"
version = "1"
source = { virtual = "." }
dependencies = [{ name = "alpha", extra = ["fast"] }, { name = "beta", marker = "sys_platform == 'win32'" }]
dev-dependencies = { dev = [{ name = "delta" }] }

[[package]]
name = "alpha"
version = "2.0"
source = { registry = "https://example.org/simple" }
wheels = [{ url = "https://example.org/alpha-2.0-py3-none-any.whl", hash = "sha256:00" }]
optional-dependencies = { fast = [{ name = "gamma" }] }

[[package]]
name = "beta"
version = "1.0"
source = { registry = "https://example.org/simple" }

[[package]]
name = "gamma"
version = "1.0"
source = { git = "https://example.org/gamma?rev=v1#aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" }

[[package]]
name = "delta"
version = "1.0"
source = { registry = "https://example.org/simple" }
"""


def test_a_lock_of_uv_follows_extras_markers_and_groups():
    packages = {item.name: item for item in parse_document(UV_LOCK, Path("uv.lock")).packages}
    assert (packages["alpha"].files[0].sha256, packages["gamma"].source.commit) == ("00", "a" * 40)
    assert "win32" in packages["beta"].marker and packages["gamma"].marker is None
    assert "main" in packages["gamma"].categories and "study" not in packages
