"""Judge the imports of a project's packages, and the names that its code uses."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from envcheck.base.names import STANDARD_MODULES, canonical, family, module_name, pypi_name
from envcheck.base.text import some
from envcheck.base.usage import Place, Usage, prefixes
from envcheck.base.values import replace
from envcheck.check.declared import Declared
from envcheck.check.drift.remedies import is_inside
from envcheck.check.drift.requirements import Checker
from envcheck.check.history import Cause, Histories
from envcheck.check.observation import Lack, Observation
from envcheck.check.reasons import Reason, Why
from envcheck.check.tracebacks.causes import causes_in
from envcheck.project.project import Project
from envcheck.project.target.installed import Distribution, Inventory

# Importing these does something, or their names depend on how Python was started.
_NOT_ASKED = (
    "__main__",
    "__future__",
    "antigravity",
    "this",
    "setup",
    "sitecustomize",
    "envcheck_probe",
    "turtledemo",
    "idlelib",
)
_SIDE_CODE = re.compile(
    r"(?i)(^|[/\\])(tests?|testing|docs?|examples?|tutorials?|benchmarks?|asv\w*|scripts|tools|build_tools|notebooks|ci|demos?|dev\w*|"
    r"\.\w[\w-]*|bench\w*|setup\.py|conftest\.py|noxfile\.py|tasks\.py|versioneer\.py|test_\w*\.py|\w*_test\.py)([/\\]|$)"
)


def is_side_code(file: str, own_name: str | None) -> bool:
    """Return whether a file is a package's test, example or tool, which its users' environments need not serve."""
    return bool(own_name and _SIDE_CODE.search(file))


class Names(Struct, frozen=True, dict=True):
    """What a project asks of one environment by name. With `runs_own`, its own packages may be imported too."""

    project: Project
    declared: Declared
    usage: Usage
    inventory: Inventory
    histories: Histories
    runs_own: bool = False

    @cached_property
    def own_name(self) -> str:
        return canonical(
            (self.declared.manifest.project if self.declared.manifest else None) or self.project.own_name or ""
        )

    @cached_property
    def providers(self) -> dict[str, Distribution]:
        """The distribution that each top-level module is from."""
        return {module: item for item in reversed(self.inventory.distributions) for module in item.modules}

    @cached_property
    def packages(self) -> dict[str, Distribution]:
        """The module of each declared package that is installed, and that has one that stands for it."""
        lines = self.declared.manifest.requirements if self.declared.manifest else ()
        checker = Checker(self.inventory)
        found = (
            checker.distribution(item)
            for item in lines
            if not (item.optional or item.constraint) and checker.check(item).status != "not-applicable"
        )
        return {
            item.main_module: item for item in found if item and item.main_module and self._may_import(item.main_module)
        }

    @cached_property
    def used(self) -> dict[str, list[Place]]:
        return {name: places for name, places in self.usage.names.items() if self._may_import(name.partition(".")[0])}

    def wanted(self) -> list[str]:
        """Return every module to import and name to look up."""
        return sorted({*self.packages, *self.used})

    def is_side_code(self, file: str) -> bool:
        return is_side_code(file, self.own_name)

    def _may_import(self, module: str) -> bool:
        """The project's own code is never run."""
        provider = self.providers.get(module)
        if any(item.name == module and is_inside(item.path, str(self.project.root)) for item in self.inventory.loose):
            return False
        if provider is None:
            is_own = module in self.usage.local or canonical(module) == self.own_name
            return module not in _NOT_ASKED and (not is_own or module in STANDARD_MODULES)
        is_local = (
            provider.source
            and provider.source.kind == "path"
            and is_inside(provider.source.url, str(self.project.root))
        )
        return self.runs_own or not (is_local or provider.key == self.own_name)

    def reasons(self, observation: Observation) -> Iterator[Reason]:
        """Yield a reason for each import that failed, and for each use of a name that is absent."""
        places: dict[str, list[Place]] = {name: [] for name in observation.lacks}
        for name, its in self.used.items():
            if part := next((part for part in prefixes(name) if part in places), None):
                places[part] += its
        side = []
        for name, lack in observation.lacks.items():
            found = self._absent(name) if lack.state == "absent" else self.failed(name, lack)
            at = sorted(set(places[name]), key=lambda place: (self.is_side_code(place[0]), place))
            if found is None:
                continue
            if found.why in (Why.NOT_INSTALLED, Why.IMPORT_NEEDS) and (
                self._is_optional(name) or (at and self.is_side_code(at[0][0]))
            ):
                side.append(name)
                continue
            # Every use of a name needs mending. Of a whole module, the first is enough to find it by.
            is_needed = name in self.packages
            for file, line in at if found.why is Why.UNAVAILABLE else at[:1]:
                yield replace(found, file=file, line=line, is_aside=self.is_side_code(file) and not is_needed)
            if not at:
                yield found
        if side:
            yield Reason(Why.SIDE_MODULES, facts={"names": some(sorted(side), 8)})

    def failed(self, name: str, lack: Lack) -> Reason:
        """Return why an import failed: for a change in another package, or for a reason of its own."""
        root = name.partition(".")[0]
        package = family(self.providers[root].key) if root in self.providers else canonical(root)
        versions = self.inventory.stack.versions
        if lack.state == "unknown":
            return Reason(Why.NOT_LOOKED_UP, package, {"detail": lack.error}, subject=name)
        if lack.state == "other-release":
            listed = versions.get(package, "")
            return Reason(Why.OTHER_CODE, package, {"version": listed}, expected=listed, found=lack.error, subject=name)
        if blocked := re.search(r"envcheck does not run the project's (\S+)", lack.error + "\n" + lack.trace):
            return Reason(Why.RUNS_PROJECT, package, {"code": blocked[1]}, subject=name)
        # Only an older or a newer release of what is installed, or Python's old companion, can be to blame.
        causes = causes_in(lack.trace or lack.error, self.histories, versions)
        if cause := next(
            (item for item in causes if item.package in (*versions, "setuptools", "libstdcxx", "glibc")), None
        ):
            facts = {"module": name, "version": versions.get(cause.package, "")}
            return Reason(Why.IMPORT_BY_VERSION, cause.package, facts, found=lack.error, cause=cause, subject=name)
        if (
            name not in self.packages
            and lack.error.startswith(("ModuleNotFoundError", "ImportError"))
            and "cannot import name" not in lack.error
        ):
            return Reason(Why.IMPORT_NEEDS, package, found=lack.error, subject=name)
        return Reason(Why.IMPORT, package, {"version": versions.get(package, "")}, found=lack.error, subject=name)

    def _absent(self, name: str) -> Reason | None:
        root, versions = name.partition(".")[0], self.inventory.stack.versions
        history = self.histories.of_name(name)
        package, mask = None, 0
        if history:
            package, mask = history.package, history.masks.get(name, 0)
        elif root in self.providers:
            package = family(self.providers[root].key)
        if history and package in versions and (found := history.boundary(mask, versions[history.package])):
            cause = Cause(f"{'removed' if found[1] == 'older' else 'new'}-name", history.package, name, *found)
            return Reason(Why.UNAVAILABLE, package, {"version": versions[history.package]}, cause=cause, subject=name)
        if package == "python" or root in STANDARD_MODULES:
            is_elsewhere = (
                mask or name == root or root in ("os", "sys", "signal", "socket", "ctypes", "subprocess", "select")
            )
            if is_elsewhere:
                return None
            return Reason(Why.NO_SUCH_NAME, "python", {"version": versions["python"]}, subject=name)
        if root in self.providers and name != root and package:
            return Reason(Why.NO_SUCH_NAME, package, {"version": versions.get(package, "")}, subject=name)
        if name in self.packages:
            return Reason(
                Why.IMPORT,
                package,
                {"version": versions.get(package or "", "")},
                found=f"no module named {name}",
                subject=name,
            )
        if self._lines_for(root, optional=False):
            return None  # It is reported as missing.
        return Reason(
            Why.NOT_INSTALLED,
            package,
            {"distribution": self.histories.distribution_of(root) or "its package"},
            subject=name,
        )

    def _is_optional(self, name: str) -> bool:
        root = name.partition(".")[0]
        return self._lines_for(root, optional=True) and not self._lines_for(root, optional=False)

    def _lines_for(self, module: str, *, optional: bool) -> bool:
        spellings = {canonical(module), self.histories.distribution_of(module)}
        lines = self.declared.manifest.requirements if self.declared.manifest else ()
        names = (
            item.key if item.manager == "pip" else pypi_name(item.name) or ""
            for item in lines
            if item.optional == optional
        )
        return any(name in spellings or module_name(name) == module for name in names)
