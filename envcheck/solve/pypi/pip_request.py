"""What a PyPI resolver is asked, whichever resolver it is."""

import datetime
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct, field

from envcheck.base.values import replace
from envcheck.base.versions import pip_allows
from envcheck.check.drift.sources import repository_name
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Requirement, Source
from envcheck.solve.conda.channels import expand
from envcheck.solve.pypi.pip_settings import Options
from envcheck.solve.pypi.uv_config import with_login
from envcheck.solve.system import System


class PipRequest(Struct, frozen=True):
    """Requirements for one Python on one platform. Their markers have been applied."""

    requirements: Sequence[Requirement]
    python: str
    platform: str
    options: Options = ()
    provided: Mapping[str, str] = {}  # By conda: name to version.
    constraints: Sequence[str] = ()
    keep: Sequence[LockedPackage] = ()
    update: Sequence[str] = ()
    as_of: datetime.datetime | None = None
    system: System = field(default_factory=System)
    mend_names: bool = False  # Whether a need for `sklearn` and its like is met by the real distribution.

    def pinned(self, requirement: Requirement) -> Requirement:
        """Return the requirement, held to the commit that the earlier lock has for its ref."""
        source = requirement.source
        for package in self.keep if source and source.kind == "vcs" else ():
            if (
                source
                and package.source
                and same_repository(source, package.source)
                and package.source.ref in (source.ref, None)
                and (package.source.ref or not source.pinned_commit)
            ):
                return replace(requirement, source=replace(source, commit=package.source.commit))
        return requirement

    def torch_for_builds(self) -> list[str]:
        """Return the constraints, and the lines that say which torch the result will have."""
        lines = [requirement_line(replace(item, extras=())) for item in self.requirements if item.key == "torch"]
        if "torch" in self.provided:
            lines = [f"torch=={self.provided['torch']}"]
        elif not any("==" in line for line in lines):
            kept = (item for item in self.keep if item.key == "torch" and not item.source)
            allowed = [item.version for item in self.requirements if item.key == "torch"]
            lines += [f"torch=={item.version}" for item in kept if pip_allows(",".join(allowed), item.version)]
        return [*lines, *self.constraints]

    def as_asked(self, package: LockedPackage) -> LockedPackage:
        """Return a resolved package, with its address and ref as the requirement spelled them."""
        found = package.source
        for wanted in (
            item.source for item in self.requirements if item.source and found and item.source.kind == found.kind
        ):
            if found and found.kind == "vcs" and same_repository(wanted, found):
                ref = None if wanted.ref and (found.commit or "").startswith(wanted.ref) else wanted.ref
                return replace(package, source=replace(wanted, commit=found.commit, ref=ref, editable=False))
            if (
                found
                and found.kind == "url"
                and wanted.url.rsplit("/", 1)[-1] == found.url.rsplit("/", 1)[-1]
                and "$" in wanted.url
            ):
                return replace(package, source=replace(wanted, sha256=found.sha256))
        return package


def same_repository(first: Source, second: Source) -> bool:
    """Return whether two sources are one project of one repository."""
    return (repository_name(first.url), first.subdirectory) == (repository_name(second.url), second.subdirectory)


def requirement_line(requirement: Requirement) -> str:
    """Return a line of a requirements file. It is built from the parsed parts, so it can hold no option."""
    source = requirement.source
    if source and source.kind == "path":
        extras = f"[{','.join(requirement.extras)}]" if requirement.extras else ""
        return ("-e " if source.editable else "") + Path(source.url).as_uri() + extras
    (line,) = requirement.pip_words()
    if source is None:
        return line
    line = line.removesuffix(source.address()) + with_login(expand(source.address()), is_a_file=True).replace(
        " ", "%20"
    )
    if source.sha256 and source.kind == "url":
        return f"{line}{'&' if '#' in line else '#'}sha256={source.sha256}"
    return line
