"""Make and try the stack of one day, or that of the authors' lock."""

import contextlib
import datetime
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from envcheck.base.errors import EnvcheckError, InstallFailed, NoSolution, NoUploadTimes
from envcheck.base.machine import this_platform
from envcheck.base.names import conda_name
from envcheck.base.platforms import markers_for, series
from envcheck.base.values import replace
from envcheck.check.drift.locked import applicable
from envcheck.check.drift.staleness import for_platform
from envcheck.check.reasons import Reason
from envcheck.check.verdict.names import is_side_code
from envcheck.commands.revive.days import DayTried
from envcheck.commands.revive.goal import NOT_BUILT_HERE, RevivalGoal, is_of_a_failed_revival
from envcheck.commands.revive.release_days import exact_pins
from envcheck.project.formats.relaxed import TO_CONDA, with_changes
from envcheck.project.locks import Change, LockedPackage, lock_python
from envcheck.project.requirements import Manifest, Requirement
from envcheck.search.dates import end_of_day, python_on
from envcheck.search.name_needs import NameNeeds
from envcheck.search.oracles.command import CommandOracle
from envcheck.search.oracles.imports import ImportsOracle
from envcheck.search.relaxing.lookups import IndexLookups
from envcheck.search.relaxing.relaxer import Relaxer
from envcheck.search.session import BudgetSpent, Session
from envcheck.search.steering import KnownFaults
from envcheck.search.working_stack import WorkingStackSearch
from envcheck.solve.explainer import Explainer
from envcheck.solve.locks.job import Job
from envcheck.solve.pypi.uv import not_built
from envcheck.solve.resolver import Resolver
from envcheck.solve.solution import Limit, SolveRequest


class DayStacks(Struct, frozen=True):
    """With no `command`, a stack is judged by the project's imports."""

    job: Job
    goal: RevivalGoal
    session: Session
    resolver: Resolver
    command: CommandOracle | None
    _unpinned: dict[str, Change] = {}  # By the line that pins a release which does not build.

    @property
    def declared(self) -> list[Requirement]:
        return for_platform(self.job.manifest.requirements, this_platform())

    @property
    def follows_a_lock(self) -> bool:
        """Whether the authors' lock is tried first."""
        return bool(self.locked_pins()) and not self.goal.is_day_given

    def locked_pins(self) -> list[Requirement]:
        """Return the locked releases of the packages that the project asks for, which date it."""
        file = self.job.earlier.file if self.job.earlier else ""
        asked = {item.key for item in (*self.declared, *self.goal.added)}
        return [
            Requirement(item.name, item.manager, f"{item.name} {item.version}", file, item.line, f"=={item.version}")
            for item in self._locked_packages(python_on(datetime.date.today()))
            if item.key in asked and not item.source
        ]

    def try_day(self, day: datetime.date, python: str, limits: Mapping[Limit, Reason]) -> DayTried:
        """Try the releases of a day. A pin whose release does not build is freed, and the day is tried again."""
        with self._noting_no_stack(f"the stack of {day}"):
            while True:
                search, changes = self._search_on(day, python)
                search = replace(search, limits=dict(limits))
                attempt = search.try_as_it_is()
                if not (attempt.install_error and self._has_unpinned(attempt.install_error)):
                    return DayTried(day, attempt, search, changes)

    def try_lock(self, day: datetime.date, python: str) -> DayTried | None:
        """Try the releases that the authors have locked, if they have."""
        if self.job.earlier is None or not self.follows_a_lock:
            return None
        python = series(lock_python(self.job.earlier, this_platform()) or python)
        with self._noting_no_stack("the authors' lock"):
            search, changes = self._search_on(datetime.date.today(), python)
            search = replace(search, keep=tuple(self._locked_packages(python)), day=None)
            return DayTried(day, search.try_as_it_is(), search, changes)

    @contextlib.contextmanager
    def _noting_no_stack(self, label: str) -> Iterator[None]:
        try:
            yield
        except (NoSolution, InstallFailed, NoUploadTimes) as error:
            self.session.skip(label, error)
            raise

    def _locked_packages(self, python: str) -> list[LockedPackage]:
        """Return the releases that the project's lock has for this machine, unless a failed revival has written it."""
        lock, platform = self.job.earlier, this_platform()
        if lock is None or is_of_a_failed_revival(lock):
            return []
        return applicable(lock, platform, markers_for(platform, lock_python(lock, platform) or python))

    def _search_on(self, day: datetime.date, python: str) -> tuple[WorkingStackSearch, tuple[Change, ...]]:
        """Return the search for one day and one Python, and the changes that the requirements need there."""
        if self.session.budget.is_used_up:  # No trial could follow the solve.
            raise BudgetSpent("the time limit was reached")
        job, case, platform = self.job, self.job.case, this_platform()
        moment = end_of_day(day)
        changes = self._relaxed(SolveRequest((), day=moment, python=None if job.manifest.conda else python))
        changes = [*(item for item in changes if item.before not in self._unpinned), *self._unpinned.values()]
        changes += [self._to_conda(item) for item in self.declared if item.key in self.goal.from_conda]
        wanted = [*for_platform(with_changes(self.declared, changes, platform), platform), *self.goal.added]
        if not job.manifest.conda:
            wanted = [item for item in wanted if item.key != "python"]
        this_python = NameNeeds(case.histories, (), python).allowed("python")
        search = WorkingStackSearch(
            self.session,
            tuple(wanted),
            NameNeeds(case.histories, wanted, python, {"python": this_python}),
            KnownFaults((), case.policy, None, {}),  # None is steered around: the published numbers had them too.
            [self.command or self._imports_oracle(wanted)],
            moment,
            Explainer(case.histories, self.resolver),
            self.goal.usage.local,
            moment,
            python,
        )
        return search, tuple(changes)

    def _imports_oracle(self, wanted: Sequence[Requirement]) -> ImportsOracle:
        case, declared = self.job.case, self.job.manifest
        manifest = Manifest(("the project",), declared.conda, tuple(wanted), overrides=declared.overrides)
        side_files = {name for name in case.policy.usage.files if is_side_code(name, "any")}
        return ImportsOracle(case, manifest, side_files)

    def _relaxed(self, base: SolveRequest) -> list[Change]:
        if not self.declared or self.goal.from_conda:
            return []
        python = self.session.supply.pythons.find(base.python).version if base.python else ""
        lines = [item for item in self.declared if item.key != "python" or not base.python]
        relaxer = Relaxer(self.session, IndexLookups(self.resolver), this_platform(), self.goal.usage, python, base)
        return relaxer.run(lines)

    def _to_conda(self, item: Requirement) -> Change:
        """conda-forge seldom has the very patch that is pinned, so a pin stands for its series."""
        versions = [f"{series(version)}.*" for _, _, version in exact_pins([item])]
        spec = f"{conda_name(item.key)} {versions[0] if versions else item.version}".strip()
        return Change(this_platform(), "pip", item.identity, TO_CONDA + spec, NOT_BUILT_HERE)

    def _has_unpinned(self, error: EnvcheckError) -> bool:
        """Free the lines whose release did not build. Returns whether there was a new one."""
        pinned = [item for item, _, _ in exact_pins(self.declared) if item.manager == "pip"]
        lines = [item for item in pinned if item.key in not_built(error) and item.identity not in self._unpinned]
        for item in lines:
            free = replace(item, version="").pip_words()[0]
            why = "that release does not build here"
            self._unpinned[item.identity] = Change(this_platform(), "pip", item.identity, free, why)
        return bool(lines)
