"""Build a candidate in a scratch environment, and run programs on it where they can harm nothing."""

import contextlib
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from envcheck.base import processes
from envcheck.base.cache import Cache
from envcheck.base.errors import EnvcheckError
from envcheck.base.files import listing
from envcheck.base.janitor import MARK, Janitor
from envcheck.base.platforms import series
from envcheck.base.progress import SILENT, Progress
from envcheck.base.secret_filter import SecretFilter
from envcheck.base.values import replace
from envcheck.base.variables import with_variables
from envcheck.base.workspace import workspace
from envcheck.check.probing.local import LocalRunner
from envcheck.project.requirements import Source
from envcheck.project.target.activation import with_activation_scripts
from envcheck.project.target.guard import GUARD, guard_value
from envcheck.project.target.installed import Inventory
from envcheck.project.target.inventory import take_inventory
from envcheck.project.target.layout import activated, is_conda, is_venv
from envcheck.solve.candidates import Candidate, Installed, Listed
from envcheck.solve.conda.channels import Channels
from envcheck.solve.containment.choosing import view_for
from envcheck.solve.containment.project_copy import ProjectCopy
from envcheck.solve.containment.view import View
from envcheck.solve.installer import Installer, isolated_environment
from envcheck.solve.recipes import Recipe, StackBuilder
from envcheck.solve.solution import Solution
from envcheck.solve.supply import Supply

_OF_THE_CALLERS_REPOSITORY = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")  # A hook has these.


@dataclass
class Sandbox:
    """One scratch prefix, which each candidate brings to its own packages."""

    folder: Path
    project: ProjectCopy  # Where its own packages are built.
    cwd: Path  # Where programs start, as a path in the project itself.
    environ: Mapping[str, str]
    progress: Progress = SILENT
    secrets: SecretFilter = field(default_factory=SecretFilter)  # It learns those of each run.
    _holds: Solution | None = None
    installed: Inventory | None = None  # What the scratch prefix holds now.
    _users_prefixes: set[str] = field(default_factory=set)  # The user's environments that were candidates.

    @cached_property
    def janitor(self) -> Janitor:
        return Janitor(str(self.folder))

    @cached_property
    def view(self) -> View:
        """What trials see of the user's files."""
        return view_for(self.project, self.janitor, self.environ, self.progress)

    def users_environments(self) -> list[str]:
        """Return the environments in the project, and those of the user's that were tried."""
        folders = dict.fromkeys([self.project.root, self.cwd, self.project.root / ".pixi" / "envs"])
        inside = (folder / name for folder in folders for name in listing(str(folder)))
        return [*sorted(self._users_prefixes), *(str(path) for path in inside if is_venv(path) or is_conda(path))]

    def prepare(self, candidate: Candidate, supply: Supply, seconds: float | None = None) -> "Environment":
        """Return a candidate's environment.

        Raises `InstallFailed` if a package does not build, and `OutOfTime` if it still builds after the seconds.
        """
        stack = candidate.stack
        deadline = None if seconds is None else time.monotonic() + seconds
        if isinstance(stack, Solution):
            with processes.time_limit(seconds):
                installed = self._install(stack, supply)
            return Environment(
                self, candidate, self.folder / "env", installed, isolated_environment(), supply, deadline
            )
        if isinstance(stack, Listed):
            python = StackBuilder(self.progress).build(stack.recipe)
            variables = isolated_environment() | Recipe.parse(stack.recipe).env
        else:
            python, variables = Path(stack.python), dict(self.environ)
        guard = {GUARD: guard_value(self.project.root)}
        inventory = take_inventory(python, candidate.label, Cache(), variables | guard)
        if inventory.target.kind == "venv":
            self._users_prefixes.add(inventory.target.prefix)
        return Environment(self, candidate, Path(inventory.target.prefix), inventory, variables, supply, deadline)

    def forget(self) -> None:
        """Make the next candidate start from an empty folder."""
        self._holds = None

    def close(self) -> None:
        if "janitor" in vars(self):
            self.janitor.dismiss()

    def _install(self, solution: Solution, supply: Supply) -> Inventory | None:
        held = self._holds
        if held and held.identity == solution.identity:
            return self.installed
        prefix = Path(self.janitor.folder, "env")
        if held is None or (series(held.python), held.is_conda) != (series(solution.python), solution.is_conda):
            shutil.rmtree(prefix, ignore_errors=True)
        self._holds = None  # If the install fails, the next one starts afresh.

        base = None if solution.is_conda else supply.pythons.find(solution.python).python
        channels = supply.channels or Channels()
        installer = Installer(
            prefix, self.progress, channels, supply.options, base, supply.system_site, disposable=True
        )
        packages = [replace(item, source=in_copy(item.source, self.project)) for item in solution.packages]
        builds_in_copy = packages != list(solution.packages)
        if builds_in_copy:
            self.project.reset()
        installer.apply(packages, prune=True)
        if builds_in_copy:
            self.project.keep_changes()
        self._holds, self.installed = solution, installer.inventory()
        if self.installed:
            # uv leaves this bytecode, which Python would take for a release with the same size and time.
            shutil.rmtree(Path(self.installed.site_packages, "__pycache__"), ignore_errors=True)
        return self.installed


class Environment(Struct, frozen=True):
    """A candidate that is ready to run. `inventory` is None for a conda stack that has no Python."""

    sandbox: Sandbox
    candidate: Candidate
    prefix: Path
    inventory: Inventory | None
    isolated: dict[str, str]  # The variables for probes and imports.
    supply: Supply
    deadline: float | None = None  # When the search's time is up, by the monotonic clock.

    @property
    def seconds_left(self) -> float | None:
        return None if self.deadline is None else self.deadline - time.monotonic()

    def again(self) -> "Environment":
        """Return this candidate's environment once more, after others have taken the scratch prefix."""
        return self.sandbox.prepare(self.candidate, self.supply)

    @property
    def is_scratch(self) -> bool:
        """Whether the environment is this search's own, and may be written to."""
        return isinstance(self.candidate.stack, Solution)

    def working(self) -> Inventory:
        """Return the inventory, or raise an error if there is no Python."""
        if self.inventory is None:
            raise EnvcheckError(f"{self.candidate.label} has no working Python", hint="add python to its packages")
        return self.inventory

    def runner(self) -> LocalRunner:
        """Return the way to run probes and imports in the environment."""
        is_own = not isinstance(self.candidate.stack, Installed)
        cache = Cache(enabled=isinstance(self.candidate.stack, Listed))
        return LocalRunner(self.working(), cache, self.sandbox.progress, self.isolated, disposable=is_own)

    def fresh_start(self) -> tuple[Path, dict[str, str]]:
        """Undo the last trial. Returns the folder and the variables for a program to start with."""
        view = self.sandbox.view
        view.reset(self.candidate.tree)
        variables = {name: view.relocated(value) for name, value in self.sandbox.environ.items()}
        cwd = Path(view.relocated(str(self.sandbox.cwd)))
        if view.is_protected:
            variables = {name: value for name, value in variables.items() if name not in _OF_THE_CALLERS_REPOSITORY}
        if variables.get("PYTHONPATH"):
            entries = variables["PYTHONPATH"].split(os.pathsep)
            variables["PYTHONPATH"] = os.pathsep.join(os.path.normpath(cwd / entry) for entry in entries)
        if self.is_scratch:
            variables["PYTHONNOUSERSITE"] = "1"
        elif view.needs_own_environment or not view.is_protected:
            variables.setdefault("PYTHONDONTWRITEBYTECODE", "1")
        variables = activated(self.prefix, with_activation_scripts(self.prefix, variables))
        if self.candidate.hash_seed and not self.working().target.version.startswith("2."):
            variables.setdefault("PYTHONHASHSEED", str(self.candidate.hash_seed))
        variables = with_variables(variables, self.candidate.variables)
        return cwd, variables | {MARK: self.sandbox.janitor.folder, "PWD": str(cwd)}


def in_copy(source: Source | None, project: ProjectCopy) -> Source | None:
    """Return a source that is a folder of the project as the same folder of its copy, and any other as it is."""
    if source is None or source.kind != "path" or not Path(source.url).is_relative_to(project.root):
        return source
    return replace(source, url=str(project.location / Path(source.url).relative_to(project.root)))


@contextlib.contextmanager
def open_sandbox(
    root: Path, cwd: Path, environ: Mapping[str, str], progress: Progress, secrets: SecretFilter, *, in_place: bool
) -> Iterator[Sandbox]:
    """Yield a sandbox for a project, and remove it afterwards."""
    with workspace() as folder:
        project = ProjectCopy(root, None if in_place else folder / "copy" / "top", progress)
        sandbox = Sandbox(folder, project, cwd, environ, progress, secrets)
        try:
            yield sandbox
        finally:
            sandbox.close()
