"""Judge a candidate by importing what the project declares, and by looking up the names that its code uses."""

import re
from collections.abc import Collection, Iterator

from msgspec import Struct

from envcheck.base.errors import NoAnswer
from envcheck.base.names import family
from envcheck.base.values import replace
from envcheck.check.declared import Declared
from envcheck.check.observation import Lack, Request
from envcheck.check.probing.observing import observe
from envcheck.check.reasons import Reason, Why
from envcheck.check.tracebacks.tracebacks import failures_in
from envcheck.check.verdict.judge import Case
from envcheck.project.locks import Lock
from envcheck.project.requirements import Manifest, Requirement
from envcheck.project.target.installed import Inventory
from envcheck.search.trials import Failure, Outcome
from envcheck.solve.sandbox import Environment, in_copy
from envcheck.solve.solution import Solution


class ImportsOracle(Struct, frozen=True, eq=False):
    """The evidence is what the candidate lacks, by name."""

    case: Case
    manifest: Manifest
    excused: Collection[str] = ()  # Files that cannot run on any stack within the project's bounds.

    def case_for(self, environment: Environment) -> Case:
        """Return the case by which `verify` would judge the candidate, with its stack as the lock."""
        solution = environment.candidate.stack
        assert isinstance(solution, Solution)
        # A package that was added for another's sake shows its own failures when it is imported by itself.
        added = [Requirement(name, "pip", name, "", None) for name in solution.added if name != "setuptools"]
        project = environment.sandbox.project
        requirements = [replace(item, source=in_copy(item.source, project)) for item in self.manifest.requirements]
        packages = [replace(item, source=in_copy(item.source, project)) for item in solution.packages]
        manifest = replace(self.manifest, conda=solution.is_conda, requirements=(*requirements, *added))
        declared = Declared(manifest, (Lock("the lock", "", tuple(packages)),), stale=(None,))
        device = "cpu" if self.case.device == "cpu" else "auto"
        return replace(self.case, declared=declared, device=device, is_proof=True, asks_code=True)

    def judge(self, environment: Environment) -> Outcome[dict[str, Lack]]:
        inventory = environment.inventory
        if inventory is None:
            return Outcome("good", evidence={})
        names = self.case_for(environment).names(inventory)
        observation = observe(environment.runner(), Request(names=names.wanted()))
        for name, lack in observation.lacks.items():
            if lack.state == "unknown":  # It says nothing of the stack, and must not count as a trial that passed.
                hint = "check the free space and memory, or pass --no-prove"
                raise NoAnswer(f"the import of {name} gave no answer: {lack.error}", hint=hint)

        failures: list[Failure] = []
        for reason in names.reasons(observation):
            is_excused = reason.is_aside or (reason.file in self.excused and reason.subject not in names.packages)
            if reason.subject in observation.lacks and not is_excused:
                failures += self._failures(reason, observation.lacks[reason.subject], inventory)
        # Of two packages that fail, the one that the other imports comes first.
        failures.sort(key=lambda item: (item.may_be_typo, len(failures_in(item.log)), len(item.suspects)))
        return Outcome("bad" if failures else "good", failures=tuple(failures), evidence=observation.lacks)

    def _failures(self, reason: Reason, lack: Lack, inventory: Inventory) -> Iterator[Failure]:
        """Yield the failure that a reason amounts to, if another release could mend it."""
        subject = reason.subject or ""
        may_be_typo = False
        if reason.why is Why.NO_SUCH_NAME:
            # No search helps where the history shows that no release has such a name.
            history = self.case.histories.of_package(reason.package or "")
            may_be_typo = history is None or history.is_read or subject in history.masks
        elif reason.why is Why.IMPORT_NEEDS:
            may_be_typo = "." in subject
        if may_be_typo or reason.code == "import" or reason.why is Why.UNAVAILABLE:
            log = lack.trace or lack.error
            yield Failure(reason, log, suspects_in(log, inventory, subject.partition(".")[0]), may_be_typo)


def suspects_in(log: str, inventory: Inventory | None, *more: str) -> tuple[str, ...]:
    """Return the installed packages that a traceback names or passes through, the likeliest cause first."""
    if inventory is None:
        return ()
    providers = {module: item for item in reversed(inventory.distributions) for module in item.modules}
    error = failures_in(log)[0]
    modules = [*re.findall(r"(?:from|named|[Mm]odule) '(\w+)", error.message), *error.modules, *more]
    if re.search(r"PyArray|\bnpy_|\b(np|numpy)\.", error.message + error.code[-300:]):
        modules.insert(0, "numpy")  # Its C API, or an attribute that only some builds have.
    return tuple(dict.fromkeys(family(providers[name].key) for name in modules if name in providers))
