"""Compare what a project asks for with an inventory, giving one finding for each cause."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from packaging.specifiers import SpecifierSet

from envcheck.drift import damage
from envcheck.drift.dependencies import ALWAYS_THERE, Graph, Key, Unmet
from envcheck.drift.remedies import Remedies, is_inside
from envcheck.drift.requirements import Checker, Outcome
from envcheck.drift.sources import Tags
from envcheck.model.inventory import Inventory, LooseModule
from envcheck.model.names import canonical, needed_name, pypi_name
from envcheck.model.repair import Repair, run
from envcheck.model.report import Finding, RequirementResult
from envcheck.model.requirements import Requirement
from envcheck.model.text import count, some, without_secrets


@dataclass(frozen=True)
class Context:
    """What a comparison needs besides the requirements and the inventory."""

    repair: Repair
    tags: Tags = field(default_factory=dict)
    channels: tuple[str, ...] = ()
    conda: bool = False  # Whether the project describes a conda environment.
    root: str = ""
    own_name: str | None = None
    overrides: tuple[str, ...] = ()
    python_packages: Collection[str] | None = None  # See `Checker`.
    in_project: tuple[LooseModule, ...] = ()
    changed_files: Mapping[tuple[str, str], Sequence[tuple[str, str]]] = field(default_factory=dict)


def compare(
    requirements: Sequence[Requirement], inventory: Inventory, context: Context
) -> tuple[tuple[RequirementResult, ...], tuple[Finding, ...]]:
    """The status of each requirement, and the findings. A lock's requirements must come after its source's."""
    return _Comparison(requirements, inventory, context).run()


class _Comparison:
    def __init__(self, requirements: Sequence[Requirement], inventory: Inventory, context: Context) -> None:
        self.inventory = inventory
        self.context = context
        self.checker = Checker(inventory, context.tags, python_packages=context.python_packages)
        self.outcomes = [(item, self.checker.check(item)) for item in requirements]
        wanted = [item for item, outcome in self.outcomes if outcome.status != "not-applicable"]
        self.remedies = Remedies(inventory, context.repair, wanted, context.channels)
        self.graph = Graph(self.checker)
        required = (item for item in wanted if not item.optional and (item.locked or not item.constraint))
        self.graph.require(self._roots(required))
        self.findings: list[Finding] = []
        self.explained: dict[str, int] = {}  # A package's name to the index of the finding about it.

    def run(self) -> tuple[tuple[RequirementResult, ...], tuple[Finding, ...]]:
        needed = {name for _, name in self.graph.needed}
        for finding, subjects in (
            *damage.unreadable(self.remedies),
            *damage.overwritten(self.remedies),
            *damage.duplicates(self.remedies),
            *damage.shadowed(self.remedies, self.context.in_project, needed, self.context.own_name),
            *damage.modified(self.remedies, self.context.changed_files),
        ):
            self._add(finding, subjects)
        damaged = {
            name
            for name, index in self.explained.items()
            if self.findings[index].code in ("overwritten", "duplicate", "shadowed")
        }
        results = []
        for requirement, outcome in self.outcomes:
            self._note(requirement, outcome)
            status = "drifted" if outcome.status == "ok" and requirement.key in damaged else outcome.status
            results.append(
                RequirementResult(
                    requirement.name,
                    requirement.manager,
                    without_secrets(requirement.spec),
                    requirement.file,
                    requirement.line,
                    status,
                )
            )
        self._broken_dependencies()
        self._extras()
        return tuple(results), (*self.findings, *self._unchecked())

    def _roots(self, requirements: Iterator[Requirement]) -> Iterator[tuple[Key, tuple[str, ...]]]:
        for item in requirements:
            yield (item.manager, item.key), item.extras
            if distribution := self.checker.distribution(item):
                yield ("pip", distribution.key), item.extras

    def _add(self, finding: Finding, subjects: Sequence[str]) -> None:
        if not any(name in self.explained for name in subjects):
            self.explained |= dict.fromkeys(subjects, len(self.findings))
            self.findings.append(finding)

    def _note(self, requirement: Requirement, outcome: Outcome) -> None:
        if outcome.status == "not-applicable":
            return
        distribution = self.checker.distribution(requirement)
        subjects = [
            requirement.key,
            distribution.key if distribution else pypi_name(requirement.name) or requirement.key,
        ]
        for index in {self.explained[name] for name in subjects if name in self.explained}:
            if self.findings[index].file is None:
                self.findings[index] = replace(self.findings[index], file=requirement.file, line=requirement.line)
        if outcome.status == "drifted" and outcome.code:
            expected = outcome.expected or requirement.spec
            hint = self.remedies.meet(requirement, outcome.code)
            finding = Finding(
                outcome.code,
                "error",
                outcome.message,
                requirement.name,
                None,
                expected,
                outcome.found,
                requirement.file,
                requirement.line,
                hint,
            )
            self._add(finding, subjects)

    def _unchecked(self) -> Iterator[Finding]:
        """One finding for each line of a source file, and one for each reason in a lock."""
        groups: dict[tuple[str, str, object], list[Requirement]] = defaultdict(list)
        for item, outcome in self.outcomes:
            if outcome.code == "unchecked" and item.key not in self.explained:
                groups[outcome.message, item.file, None if item.locked else (item.line, item.name)].append(item)
        for (reason, _, _), (first, *others) in groups.items():
            what = (
                f"{count(len(others) + 1, 'locked package')} ({some((item.name for item in (first, *others)), 3)})"
                if others
                else first.spec
            )
            hint = self.remedies.meet(first, "source") if first.source and not first.unknowable else None
            if "conda environment" in reason:
                hint = f"to check it, build one: {run('envcheck lock', 'envcheck sync --prefix NEW_FOLDER')}"
            package = None if others else first.name
            yield Finding(
                "unchecked",
                "warning",
                f"{what} could not be checked: {reason}",
                package,
                file=first.file,
                line=first.line,
                hint=hint,
            )

    def _broken_dependencies(self) -> None:
        # Installing from a lock leaves each package's own record, without the channel's later corrections.
        vouched = {
            item.key
            for item, outcome in self.outcomes
            if item.locked and item.manager == "conda" and outcome.status == "ok"
        }
        groups: dict[Key, list[Unmet]] = defaultdict(list)
        for unmet in self.graph.unmet():
            solved = (
                unmet.by[0] == "conda" and unmet.by[1] in vouched and (unmet.needs[1] in vouched or unmet.found is None)
            )
            solved = solved or (unmet.needs[1] in self.context.overrides)
            if not solved and unmet.needs[1] not in self.explained and unmet.by[1] not in self.explained:
                groups[unmet.needs].append(unmet)
        for (manager, name), (first, *others) in groups.items():
            state = f"{first.found} is installed" if first.found else "it is not installed"
            also = f" (also needed by {some((item.by[1] for item in others), 3)})" if others else ""
            message = f"{first.by[1]} {first.version} needs {first.spec}, but {state}{also}"
            hint = run(self.remedies.install(manager, name, first.spec))
            declared = self.remedies.declared(manager, name) or self.remedies.declared("conda", name)
            if declared and not declared.locked and first.found and not _can_both_hold(declared, first):
                hint = (
                    f"{declared.file}:{declared.line} asks for {declared.spec}: change that line or the version "
                    f"of {first.by[1]}, or let `envcheck lock` find versions that fit"
                )
            self._add(
                Finding("broken-dependency", "error", message, name, expected=first.spec, found=first.found, hint=hint),
                [name],
            )

    def _extras(self) -> None:
        if self.inventory.target.kind == "system":
            return
        self.graph.require(self._roots(item for item, _ in self.outcomes if item.optional))
        self.graph.require((key, ()) for key in (*ALWAYS_THERE, ("pip", canonical(self.context.own_name or ""))))
        self.graph.require(((manager, name), ()) for name in self.explained for manager in ("conda", "pip"))
        for key, item in self.inventory.python.items():
            if (
                item.source
                and item.source.kind == "path"
                and self.context.root
                and is_inside(item.source.url, self.context.root)
            ):
                self.graph.require([(("pip", key), ())])
        for manager, name in self.graph.unneeded():
            if manager == "pip" or self.context.conda:
                version = (self.inventory.conda_by_name if manager == "conda" else self.inventory.python)[name].version
                remove = (
                    self.context.repair.conda_remove(name)
                    if manager == "conda"
                    else self.context.repair.pip_uninstall(name)
                )
                message = f"{name} {version} is installed, and nothing declared needs it"
                self.findings.append(
                    Finding("extra", "warning", message, name, found=version, hint=f"declare it, or {run(remove)}")
                )


def _can_both_hold(declared: Requirement, unmet: Unmet) -> bool:
    """Return whether some version meets both the project's line and another package's need."""
    if declared.manager == "conda" or unmet.needs[0] == "conda":
        return not declared.version
    return not SpecifierSet(f"{declared.version},{unmet.spec[len(needed_name(unmet.spec)) :]}").is_unsatisfiable()
