"""List what lies between two releases or two commits of a package."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct
from packaging.version import InvalidVersion, Version

from envcheck.base.cache import digest
from envcheck.base.machine import this_platform
from envcheck.base.progress import Progress
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Source
from envcheck.solve.conda.solver import CondaEngine
from envcheck.solve.git import clone, commit_in, git
from envcheck.solve.pypi.pip_settings import Options


class CommitGraph(Struct, frozen=True):
    """The history of a repository, the newest commits first."""

    source: Source  # A local clone to install from.
    ends: Sequence[str]  # The commits of the refs that were asked about.
    parents: Mapping[str, Sequence[str]]


@dataclass
class ReleaseLister:
    """`folder` is where repositories are cloned. `conda` is None for a stack of PyPI packages only."""

    folder: Path
    conda: CondaEngine | None
    options: Options
    progress: Progress

    def versions(self, package: LockedPackage) -> list[str]:
        """Return a package's releases, the oldest first, less pre-releases and yanked ones."""
        with self.progress.step(f"Listing the releases of {package.name}"):
            if package.manager == "conda" and self.conda:
                records = self.conda.available([package.name], [this_platform()])[package.name]
                listed = [str(version) for version in sorted({record.version for record in records})]
            else:
                from envcheck.solve.pypi.package_index import PackageIndex  # Its client is slow to load.

                files = PackageIndex(self.options).files(package.name)
                listed = [str(version) for version in sorted({file.version for file in files})]
        return [version for version in dict.fromkeys(listed) if not _is_prerelease(version)]

    def commits(self, source: Source, refs: Sequence[str]) -> CommitGraph:
        """Return the history behind some refs of a repository."""
        repository = self.folder / f"{digest(source.url)[:12]}.git"
        if not repository.exists():
            with self.progress.step(f"Cloning {source.url}"):
                clone(source, repository)
        ends = [commit_in(repository, ref) for ref in refs]
        rows = (line.split() for line in git(["rev-list", "--topo-order", "--parents", *ends], repository).splitlines())
        local = Source("vcs", f"git+{repository.as_uri()}", subdirectory=source.subdirectory)
        return CommitGraph(local, ends, {commit: parents for commit, *parents in rows})


def _is_prerelease(version: str) -> bool:
    try:
        return Version(version).is_prerelease
    except InvalidVersion:
        return False
