"""What every command starts from: its options and surroundings, the project, the catalogue and the cache.

Each part imports its own modules, so that the target can be started before the rest of envcheck is loaded.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from envcheck.base.cache import Cache
from envcheck.base.errors import EnvcheckError
from envcheck.base.files import repository_root, shown
from envcheck.base.names import canonical
from envcheck.base.report import Watched
from envcheck.base.usage import Usage
from envcheck.check.declared import Declared
from envcheck.commands.options import JudgingOptions, Options, TargetOptions
from envcheck.project.file_names import ENVIRONMENT_FILES, PROJECT_FILES
from envcheck.project.locks import Lock
from envcheck.project.project import Project
from envcheck.project.settings import open_project
from envcheck.project.target import layout
from envcheck.project.target.discovery import Choice, conda_environment, default_target, named_target
from envcheck.project.target.guard import GUARD, guard_value
from envcheck.project.target.installed import Inventory
from envcheck.project.target.inventory import take_inventory

if TYPE_CHECKING:
    from envcheck.base.secret_filter import SecretFilter
    from envcheck.check.catalog.loading import Catalog
    from envcheck.check.probing.local import LocalRunner
    from envcheck.check.verdict.judge import Case
    from envcheck.check.verdict.severity import Policy
    from envcheck.project.target.kernels import Kernel


class Context(Struct, frozen=True, dict=True):
    """One run of a command. Each part is read when it is first needed."""

    options: Options
    cwd: Path
    environ: Mapping[str, str]

    @cached_property
    def project(self) -> Project:
        return open_project(self.cwd)

    @cached_property
    def cache(self) -> Cache:
        return Cache(enabled=not isinstance(self.options, TargetOptions) or self.options.cache)

    @cached_property
    def secrets(self) -> SecretFilter:
        """The filter for what this command writes. Commands that show none of a program's text need no detector."""
        from envcheck.base.secret_filter import SecretFilter
        from envcheck.project.secrets import dotenv_files, learn_dotenv

        secrets = SecretFilter(detects=self.options.shows_programs)
        secrets.learn_variables(self.environ)
        top = repository_root(self.cwd)
        for path in dotenv_files(folder for folder in (self.cwd, *self.cwd.parents) if folder.is_relative_to(top)):
            learn_dotenv(secrets, path)
        return secrets

    @cached_property
    def catalog(self) -> Catalog:
        from envcheck.check.catalog.loading import load_catalog

        return load_catalog(self.cache, self.project.probes)

    @cached_property
    def usage(self) -> Usage:
        from envcheck.project.scan.scanning import scan_project

        return scan_project(self.project, (api for fault in self.catalog.values() for api in fault.apis), self.cache)

    @cached_property
    def kernel(self) -> Kernel | None:
        """The Jupyter kernel that the options name."""
        options = self.options
        if not isinstance(options, TargetOptions) or options.kernel is None:
            return None
        if options.python or options.prefix or options.name:
            raise EnvcheckError("--kernel and another option each name the target", hint="give one of them")
        self.cache.can_replay = False
        from envcheck.project.target.kernels import find_kernel

        return find_kernel(options.kernel, self.environ, self.project.folders)

    @property
    def variables(self) -> dict[str, str]:
        """The environment variables that the target runs with."""
        return {**self.environ, **(self.kernel.variables if self.kernel else {})}

    @cached_property
    def named_target(self) -> Choice | None:
        """The target that the options name."""
        if self.kernel:
            return named_target(self.kernel.python, None, None, "the Jupyter kernel")
        options = self.options if isinstance(self.options, TargetOptions) else TargetOptions()
        python = os.fspath(options.python) if options.python is not None else None
        return named_target(python, None if options.prefix is None else Path(options.prefix), options.name)

    def policy(self, named: Collection[str] = (), *, scan: bool = True) -> Policy:
        """Return what decides how loud a finding is. `named` has the faults that the command line asks about."""
        from envcheck.check.verdict.severity import Policy
        from envcheck.project.formats.baseline import read_baseline

        options = self.options if isinstance(self.options, JudgingOptions) else JudgingOptions()
        project = self.project
        usage = self.usage if scan else Usage()
        settings_file = shown(project.settings_file) if project.settings_file else None
        return Policy(
            usage=usage,
            ignored=dict.fromkeys(options.ignore, "--ignore") | project.ignore,
            named=named,
            baseline=read_baseline(project.baseline_file),
            strict=options.strict or project.strict,
            settings_file=settings_file,
        )

    def case(self, declared: Declared | None = None, device: str | None = None, *, probes: bool = True) -> Case:
        """Return the case in which every entry of the catalogue is asked about, or, without `probes`, none."""
        from envcheck.check.catalog.history import ShippedHistories
        from envcheck.check.verdict.judge import Case

        # Without probes the catalogue serves only to know ids and git tags, which few projects need.
        has_sources = declared and declared.manifest and any(item.source for item in declared.manifest.requirements)
        policy = self.policy(scan=probes)
        catalog = self.catalog if probes or has_sources or policy.ignored else {}
        faults = tuple(catalog.values()) if probes else ()
        device = device or self.project.device
        return Case(
            self.project,
            catalog,
            policy,
            ShippedHistories(),
            declared,
            faults,
            device,
            asks_code=probes and bool(declared),
            environ=self.variables,
        )

    def declared_if_any(self, inventory: Inventory) -> Declared | None:
        """Return what the project asks of a target, if it has files that can be read."""
        from envcheck.check.project_files import declared_for

        try:
            return declared_for(inventory, self.project)
        except EnvcheckError:
            return None

    def watched(self, declared: Declared | None) -> Watched | None:
        """Return the files that this run's result depends on, if nothing else can change it."""
        project = self.project
        paths = [
            *project.folders,
            project.baseline_file,
            project.settings_file,
            project.probes,
            *(declared.looked_at if declared else ()),
        ]
        paths += [folder / name for folder in project.folders for name in (*PROJECT_FILES, ".venv/bin", ".pixi/envs")]
        # A repository that is made around the working directory becomes the project.
        paths += [folder / ".git" for folder in self.cwd.parents if not os.path.exists(folder / ".git")]
        self.cache.watch(map(str, filter(None, [*paths, os.path.expanduser("~/.conda/environments.txt")])))
        if not self.cache.can_replay:
            return None
        usage = vars(self).get("usage") or Usage()  # Only if the run has scanned the code.
        stamps = self.cache.code | self.cache.watched
        return Watched(
            stamps,
            str(project.root),
            project.exclude,
            usage,
            frozenset(self.cache.watched),
            tuple(map(str, project.folders)),
        )

    def inventory(self, files: Sequence[Path] = (), *, guess: bool = True) -> Inventory:
        """Return the target's inventory. The first of the files may name it. `guess` allows any Python on PATH."""

        def name_in_file() -> str | None:
            path = next(iter(files or self.project.files), None) or self.project.find(ENVIRONMENT_FILES)
            if not path:
                return None
            from envcheck.project.formats.documents import read_document

            return getattr(read_document(path), "name", None)

        python, why = self.named_target or default_target(self.project, name_in_file, self.environ, guess=guess)
        return take_inventory(python, why, self.cache, self._guarded_variables())

    def _guarded_variables(self, own_modules: Iterable[str] = ()) -> dict[str, str]:
        return self.variables | {GUARD: guard_value(self.project.root, own_modules)}

    def stack(self, name: str) -> Inventory | Lock:
        """Return the lock, or the inventory of the environment or interpreter, that a name stands for."""
        from envcheck.project.formats.documents import read_lock

        path = Path(name)
        if path.is_file() and not (path.name.startswith(("python", "pypy")) and os.access(path, os.X_OK)):
            return read_lock(path)
        if not path.exists() and not conda_environment(name):
            raise EnvcheckError(
                f"{name} is no file, folder or conda environment",
                hint="give a lock, an environment's folder, an interpreter or a conda environment's name",
            )
        choice = named_target(name, None, None) if path.exists() else named_target(None, None, name)
        assert choice is not None
        return take_inventory(*choice, self.cache, self._guarded_variables())

    def runner(self, inventory: Inventory) -> LocalRunner:
        """Return the way to run code in an environment of this machine."""
        from envcheck.check.probing.local import LocalRunner

        own_name = canonical(self.project.own_name or "")
        own_modules = [
            module
            for item in inventory.distributions
            if item.key == own_name or (item.source and layout.same_folder(item.source.url, self.project.root))
            for module in item.modules
        ]
        return LocalRunner(inventory, self.cache, self.options.progress, self._guarded_variables(own_modules))
