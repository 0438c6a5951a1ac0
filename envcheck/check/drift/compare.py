"""Compare what a project asks for with an inventory, giving one reason for each cause."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from packaging.specifiers import SpecifierSet

from envcheck.base.names import canonical, needed_name, pypi_name
from envcheck.base.report import RequirementResult
from envcheck.base.text import count, some, without_secrets
from envcheck.base.values import replace
from envcheck.check.declared import Declared
from envcheck.check.drift import damage
from envcheck.check.drift.dependencies import ALWAYS_THERE, Graph, Key, Unmet
from envcheck.check.drift.remedies import NEW_ENVIRONMENT, Remedies, is_inside
from envcheck.check.drift.requirements import Checked, Checker
from envcheck.check.reasons import Reason, Why
from envcheck.project.project import Project
from envcheck.project.requirements import Requirement
from envcheck.project.target.files import ChangedFile
from envcheck.project.target.repair import Repair


class DriftFinder:
    """Requirements, of which a lock's come after its source's, and an environment."""

    def __init__(
        self,
        requirements: Sequence[Requirement],
        checker: Checker,
        declared: Declared,
        project: Project,
        repair: Repair,
    ) -> None:
        self.checker, self.inventory, self.declared, self.root = checker, checker.inventory, declared, str(project.root)
        manifest = declared.manifest
        self.own_name = (manifest.project if manifest else None) or project.own_name
        self.outcomes = [(item, checker.check(item)) for item in requirements]
        self.wanted = [item for item, outcome in self.outcomes if outcome.status != "not-applicable"]
        self.remedies = Remedies(self.inventory, repair, self.wanted, manifest.channels if manifest else ())
        self.graph = Graph(checker)
        self._require(item for item in self.wanted if not item.optional and (item.locked or not item.constraint))
        self.reasons: list[Reason] = []
        self.explained: dict[str, int] = {}  # A package's name to the index of the reason about it.

    def run(self, changed_files: Sequence[ChangedFile] = ()) -> tuple[list[RequirementResult], list[Reason]]:
        """Return the status of each requirement, and the reasons."""
        for reason, names in (
            *damage.unreadable(self.remedies),
            *damage.overwritten(self.remedies),
            *damage.duplicates(self.remedies),
            *damage.shadowed(
                self.remedies, self.declared.modules, {name for _, name in self.graph.needed}, self.own_name
            ),
            *damage.modified(self.remedies, changed_files),
        ):
            self._add(reason, names)
        spoiling = ("overwritten", "duplicate", "shadowed")
        damaged = {name for name, index in self.explained.items() if self.reasons[index].code in spoiling}
        results = []
        for item, outcome in self.outcomes:
            if outcome.status != "not-applicable":
                self._note(item, outcome)
            status = "drifted" if outcome.status == "ok" and item.key in damaged else outcome.status
            results.append(
                RequirementResult(item.name, item.manager, without_secrets(item.spec), item.file, item.line, status)
            )
        self._broken_dependencies()
        return results, [*self.reasons, *self._extras(), *self._unchecked()]

    def _require(self, requirements: Iterable[Requirement]) -> None:
        for item in requirements:
            distribution = self.checker.distribution(item)
            keys = [(item.manager, item.key), *([("pip", distribution.key)] if distribution else [])]
            self.graph.require((key, item.extras) for key in keys)

    def _add(self, reason: Reason, names: Sequence[str]) -> None:
        if not any(name in self.explained for name in names):
            self.explained |= dict.fromkeys(names, len(self.reasons))
            self.reasons.append(reason)

    def _note(self, item: Requirement, outcome: Checked) -> None:
        distribution = self.checker.distribution(item)
        names = [item.key, distribution.key if distribution else pypi_name(item.name) or item.key]
        for index in {self.explained[name] for name in names if name in self.explained}:
            if self.reasons[index].file is None:
                self.reasons[index] = replace(self.reasons[index], file=item.file, line=item.line)
        if outcome.status == "drifted" and outcome.why:
            command = self.remedies.meet(item, outcome.why.code)
            expected = outcome.expected or item.spec
            self._add(Reason(outcome.why, item.name, {}, expected, outcome.found, item.file, item.line, command), names)

    def _unchecked(self) -> Iterator[Reason]:
        """Yield a reason for each line of a source file, and one for each cause in a lock."""
        groups: dict[tuple[Checked, str, object], list[Requirement]] = defaultdict(list)
        for item, outcome in self.outcomes:
            if outcome.status == "unchecked" and item.key not in self.explained:
                groups[outcome, item.file, None if item.locked else (item.line, item.name)].append(item)
        for (outcome, file, _), (first, *others) in groups.items():
            names = some((item.name for item in (first, *others)), 3)
            what = f"{count(len(others) + 1, 'locked package')} ({names})" if others else first.spec
            command = self.remedies.meet(first, "source") if first.source and not first.unknowable else None
            if outcome.why in (Why.NOT_PYTHON, Why.CONDA_BUILD):
                command = NEW_ENVIRONMENT
            facts = {"what": what, "detail": outcome.found or "", "wanted": outcome.expected or ""}
            if outcome.why:
                yield Reason(
                    outcome.why, None if others else first.name, facts, file=file, line=first.line, command=command
                )

    def _broken_dependencies(self) -> None:
        # Installing from a lock leaves each package's own record, without the channel's later corrections.
        vouched = {
            item.key
            for item, outcome in self.outcomes
            if item.locked and item.manager == "conda" and outcome.status == "ok"
        }
        excused = {*self.explained, *(self.declared.manifest.overrides if self.declared.manifest else ())}
        groups: dict[Key, list[Unmet]] = defaultdict(list)
        for unmet in self.graph.unmet():
            solved = (
                unmet.by[0] == "conda" and unmet.by[1] in vouched and (unmet.needs[1] in vouched or not unmet.found)
            )
            if not solved and unmet.needs[1] not in excused and unmet.by[1] not in self.explained:
                groups[unmet.needs].append(unmet)
        for (manager, name), (first, *others) in groups.items():
            facts = {"by": first.by[1], "version": first.version, "others": some((item.by[1] for item in others), 3)}
            reason = Reason(
                Why.UNMET_NEED,
                name,
                facts,
                first.spec,
                first.found,
                command=self.remedies.install(manager, name, first.spec),
            )
            line = self.remedies.declared(manager, name) or self.remedies.declared("conda", name)
            if line and not line.locked and first.found and not _can_both_hold(line, first):
                facts |= {"place": f"{line.file}:{line.line}", "spec": line.spec}
                reason = replace(reason, why=Why.CONFLICTING_NEED, command=None)
            self._add(reason, [name])

    def _extras(self) -> Iterator[Reason]:
        if self.inventory.target.kind == "system":
            return
        self._require(item for item, _ in self.outcomes if item.optional)
        self.graph.require((key, ()) for key in (*ALWAYS_THERE, ("pip", canonical(self.own_name or ""))))
        self.graph.require(((manager, name), ()) for name in self.explained for manager in ("conda", "pip"))
        for key, item in self.inventory.python.items():
            if item.source and item.source.kind == "path" and is_inside(item.source.url, self.root):
                self.graph.require([(("pip", key), ())])
        repair = self.remedies.repair
        for manager, name in self.graph.unneeded():
            if manager == "pip":
                yield Reason(
                    Why.EXTRA, name, found=self.inventory.python[name].version, command=repair.pip_uninstall(name)
                )
            elif self.declared.conda:
                yield Reason(
                    Why.EXTRA, name, found=self.inventory.conda_by_name[name].version, command=repair.conda_remove(name)
                )


def _can_both_hold(declared: Requirement, unmet: Unmet) -> bool:
    """Return whether some version meets both the project's line and another package's need."""
    if declared.manager == "conda" or unmet.needs[0] == "conda":
        return not declared.version
    return not SpecifierSet(f"{declared.version},{unmet.spec[len(needed_name(unmet.spec)) :]}").is_unsatisfiable()
