"""What a solve says of a package in a folder, whose version shows only when it is built."""

import pytest

from envcheck.project.formats.conda_lock import write_conda_lock
from envcheck.project.formats.documents import read_lock
from envcheck.project.locks import Lock, LockedPackage
from envcheck.project.requirements import Source
from envcheck.solve.solution import Solution


@pytest.mark.parametrize(("version", "known"), [("", {}), ("3.4", {"networkx": "3.4"})])
def test_a_folder_is_taken_for_no_release_unless_its_version_is_known(version, known):
    solution = Solution((LockedPackage("networkx", version, "pip", source=Source("path", "/lab")),), "3.12.1")
    assert solution.versions == {"python": "3.12.1", **known}
    assert "networkx" in solution.by_family


@pytest.mark.parametrize(("version", "written"), [("", "0"), ("1.4", "1.4")])
def test_conda_lock_gives_a_folder_a_version_that_is_not_taken_for_its_own(tmp_path, version, written):
    package = LockedPackage("lab", version, "pip", "linux-64", source=Source("path", str(tmp_path), editable=True))
    text = write_conda_lock(Lock("conda-lock.yml", "conda-lock", (package,), platforms=("linux-64",)), tmp_path)
    (tmp_path / "conda-lock.yml").write_text(text)
    assert f"version: '{written}'" in text
    assert [item.version for item in read_lock(tmp_path / "conda-lock.yml").packages] == [version]
