"""Check single requirements against an inventory."""

from collections.abc import Collection, Sequence
from functools import cached_property

from msgspec import Struct

from envcheck.base.names import canonical, family, pypi_name
from envcheck.base.report import RequirementStatus
from envcheck.base.values import replace
from envcheck.base.versions import build_allows, conda_allows, marker_holds, pip_allows
from envcheck.check.drift import sources
from envcheck.check.reasons import Why
from envcheck.project.formats.selectors import selects
from envcheck.project.locks import split_archive_name
from envcheck.project.requirements import Requirement
from envcheck.project.target.installed import CondaPackage, Distribution, Inventory, distribution_in

_INSTALLERS = ("pip", "setuptools", "wheel")


class Checked(Struct, frozen=True):
    """How a requirement fared, and why, if that is worth a finding."""

    status: RequirementStatus
    why: Why | None = None
    found: str | None = None
    expected: str | None = None


OK = Checked("ok")
NOT_APPLICABLE = Checked("not-applicable")


class Checker(Struct, frozen=True, dict=True):
    """An inventory, and what is known of git refs."""

    inventory: Inventory
    tags: sources.Tags = {}
    python_packages: Collection[str] | None = None  # The conda packages known to hold Python code; None for all.

    def check(self, requirement: Requirement) -> Checked:
        """Compare one requirement."""
        if requirement.selector and not selects(requirement.selector, self.inventory.platform):
            return NOT_APPLICABLE
        holds = marker_holds(requirement.marker, self.inventory.markers)
        if not holds:
            if holds is False:
                return NOT_APPLICABLE
            return Checked("unchecked", Why.BAD_MARKER)
        if requirement.unknowable:
            return Checked("unchecked", Why.UNKNOWABLE, requirement.unknowable)
        if requirement.key in self._damaged:
            return Checked("unchecked")  # The damage has its own finding.
        if requirement.manager == "pip":
            outcome = self._pip(requirement)
        elif requirement.name.startswith("__"):
            outcome = Checked("unchecked", Why.VIRTUAL)
        else:
            if self.inventory.target.kind == "conda":
                outcome = self._conda(requirement)
            else:
                outcome = self._conda_in_venv(requirement)
        if (requirement.constraint and outcome.why in (Why.MISSING, Why.MISSING_FROM_CONDA)) or (
            requirement.optional and outcome != OK
        ):
            return NOT_APPLICABLE
        return outcome

    def distribution(self, requirement: Requirement) -> Distribution | None:
        """Return the Python package in effect for a requirement."""
        python = self.inventory.python
        if requirement.manager == "conda":
            name = pypi_name(requirement.name) or ""
            return python.get(name) or self.inventory.by_family.get(name) or self._variant(name)
        if requirement.named or requirement.source is None:
            return python.get(requirement.key)
        wanted = requirement.source
        for item in python.values():
            if item.source and (wanted.kind, wanted.subdirectory) == (item.source.kind, item.source.subdirectory):
                same_repository = sources.repository_name(wanted.url) == sources.repository_name(item.source.url)
                if same_repository if wanted.kind == "vcs" else sources.same_source(wanted, item.source, {}):
                    return item
        return python.get(requirement.key)

    def conda_provider(self, name: str) -> CondaPackage | None:
        """Return the conda package that stands for a PyPI name, where it has no metadata to say so."""
        return self._bare_conda.get(name)

    @cached_property
    def _bare_conda(self) -> dict[str | None, CondaPackage]:
        return {pypi_name(item.name): item for item in self.inventory.conda if not item.metadata}

    @cached_property
    def _damaged(self) -> set[str]:
        paths = [path.replace("\\", "/") for path, _ in self.inventory.unreadable]
        records = {split_archive_name(path.rsplit("/", 1)[-1])[0] for path in paths if path.endswith(".json")}
        return records | {distribution_in(path)[0] for path in paths if not path.endswith(".json")}

    def _variant(self, name: str) -> Distribution | None:
        """PyPI splits some packages that conda has under one name."""
        names = (f"{name}-binary", f"{name}-headless", name.replace("opencv-", "opencv-contrib-"), family(name))
        return next(filter(None, map(self.inventory.python.get, names)), None)

    def _conda(self, requirement: Requirement) -> Checked:
        package = self.inventory.conda_by_name.get(requirement.key)
        if package is None:
            from_pip = self.distribution(requirement)
            if from_pip and not from_pip.owner:
                return Checked("drifted", Why.MISSING_FROM_CONDA, f"{from_pip.version}, from pip")
            return Checked("drifted", Why.MISSING)
        outcome = _of_version(conda_allows(requirement.version, package.version), package.version)
        if outcome != OK:
            return outcome
        if not build_allows(requirement.build, package.build):
            return Checked("drifted", Why.BUILD, f"{package.version} {package.build}")
        if {package.sha256, package.md5} & set(requirement.hashes):
            return OK
        if requirement.channel and not sources.same_channel(requirement.channel, package.channel):
            return Checked("drifted", Why.CHANNEL, package.channel, requirement.channel)
        comparable = [
            value for value in (package.sha256, package.md5) if value and len(value) in map(len, requirement.hashes)
        ]
        if comparable and requirement.archive and package.url.endswith(requirement.archive):
            return Checked("drifted", Why.HASH, comparable[0], requirement.hashes[0])
        return OK

    def _conda_in_venv(self, requirement: Requirement) -> Checked:
        distribution = self.distribution(requirement)
        if requirement.key == "python":
            version = self.inventory.target.version
        elif distribution:
            version = distribution.version.partition("+")[0]
        elif (
            pypi_name(requirement.name) is None
            or requirement.locked
            or requirement.key in _INSTALLERS
            or _native_build(requirement)
            or (self.python_packages is not None and requirement.key not in self.python_packages)
        ):
            return Checked("unchecked", Why.NOT_PYTHON)
        else:
            return Checked("drifted", Why.MISSING)
        outcome = _of_version(conda_allows(requirement.version, version), version)
        if outcome == OK and (requirement.build or requirement.channel):
            return Checked("unchecked", Why.CONDA_BUILD)
        return outcome

    def _pip(self, requirement: Requirement) -> Checked:
        if requirement.key == "python":
            version = self.inventory.target.version
            return _of_version(pip_allows(requirement.version, version), version)
        distribution = self.distribution(requirement)
        if distribution:
            package = self.inventory.conda_by_name.get(distribution.owner or "")
        else:
            package = self.conda_provider(requirement.key)
        versions: Sequence[str] = [item.version for item in (distribution, package) if item]
        if not versions:
            guessed = not requirement.named and requirement.source is not None and requirement.source.kind != "path"
            if (
                guessed
                and any(item.source is None and not item.owner for item in self.inventory.distributions)
                and self._is_old()
            ):
                return Checked("unchecked", Why.UNNAMED)
            return Checked("drifted", Why.MISSING)
        if requirement.source is None:
            allowed = pip_allows(requirement.version, versions[0])
            if not allowed and package and canonical(package.name) == requirement.key and versions[0].startswith("0"):
                allowed = pip_allows(requirement.version, package.version)  # Its build lost the version: 0.0.0.
            return _of_version(allowed, versions[0])
        found = distribution.source if distribution else None
        same = sources.same_source(requirement.source, found, self.tags)
        if same is None and not (package or (found is None and requirement.locked and not self._is_old())):
            if found is None or found.kind != "vcs":
                return Checked("unchecked", Why.NO_ORIGIN)
            return Checked(
                "unchecked", Why.UNKNOWN_COMMIT, sources.describe(found), sources.describe(requirement.source)
            )
        if same:
            return OK
        known = self.tags.get((sources.repository_name(requirement.source.url), requirement.source.ref or ""))
        wanted = sources.describe(replace(requirement.source, commit=requirement.source.commit or known))
        actual = f"{package.version} from conda" if package else sources.describe(found, versions[0])
        return Checked("drifted", Why.COMMIT if found and found.kind == "vcs" else Why.SOURCE, actual, wanted)

    def _is_old(self) -> bool:
        """Return whether packages here may have been installed by a pip that recorded no sources."""
        return bool(pip_allows("<3.8", self.inventory.target.version))


def _of_version(allowed: bool | None, version: str) -> Checked:
    if allowed is None:
        return Checked("unchecked", Why.INCOMPARABLE, version)
    if allowed:
        return OK
    return Checked("drifted", Why.VERSION, version)


def _native_build(requirement: Requirement) -> bool:
    """conda-forge names a build with no Python in it `h` and a hash."""
    return requirement.build is not None and requirement.build.startswith("h") and "py" not in requirement.build
