"""Commands that mend an environment, for hints."""

import os
from collections.abc import Sequence

from msgspec import Struct

from envcheck.base.names import canonical, needed_name
from envcheck.base.text import command_line


class Repair(Struct, frozen=True):
    """The tools that work on one target."""

    prefix: str
    pip: tuple[str, ...]  # Up to the verb.
    pip_target: tuple[str, ...] = ()  # After the verb; only uv needs any.
    conda: str | None = None
    indexes: tuple[str, ...] = ()  # The project's pip options that say where packages are.
    lock: str | None = None  # A lock that `envcheck sync` can apply to it.
    tool: str | None = None  # `uv`, `pixi` or `poetry`, where that tool manages the environment.
    first: tuple[str, ...] = ()  # A command that pip needs before it can run.

    ties: tuple[tuple[str, str], ...] = ()  # The packages that may come from only one index, each with that index.

    def pip_install(self, *words: str, again: bool = False, package: str | None = None) -> str:
        """Install with pip. `again` replaces the package even at the same version, and nothing else."""
        flags = list(self.indexes)
        if index := dict(self.ties).get(package or canonical(needed_name(words[-1]))):
            flags = ["--index-url", index]
        if again:
            flags += ["--force-reinstall", "--no-deps"]
        return self._pip("install", *self.pip_target, *flags, *words)

    def pip_uninstall(self, *names: str) -> str:
        """Remove with pip."""
        return self._pip("uninstall", *(self.pip_target or ["-y"]), *names)

    def _pip(self, *words: str) -> str:
        return " && ".join(command_line(command) for command in (self.first, (*self.pip, *words)) if command)

    def conda_install(self, spec: str, channels: Sequence[str], *, again: str | None = None) -> str:
        """Install with conda, or else by way of a lock. `again` names a package whose files must be put back."""
        if self.tool == "pixi":
            return self.restore(again)
        if self.lock or self.conda is None:
            return self.sync("--reinstall", again) if again else self.sync()
        flags = [word for channel in channels for word in ("-c", channel)]
        if channels:
            flags.append("--override-channels")
        if again:
            flags.append("--force-reinstall")
        return command_line([self.conda, "install", "-y", "-p", self.prefix, *flags, spec])

    def conda_remove(self, name: str) -> str:
        """Remove a conda package."""
        if self.tool == "pixi":
            return self.restore(name)
        if self.conda is None:
            return self.sync("--prune")
        return command_line([self.conda, "remove", "-y", "-p", self.prefix, name])

    def restore(self, again: str | None = None) -> str:
        """Make the managing tool install what it has locked. `again` names a package whose files must be put back."""
        if self.tool == "uv":  # Without --inexact it would remove the extras that the user has chosen.
            return command_line(["uv", "sync", "--inexact", *(["--reinstall-package", again] if again else [])])
        if self.tool == "poetry":
            if again:
                return f"{self.pip_uninstall(again)} && poetry install"
            return "poetry install"
        name = os.path.basename(self.prefix)
        # `pixi install` trusts its own record of the prefix, and so misses what another tool has changed there.
        return command_line(["pixi", "reinstall", *([] if name == "default" else ["-e", name])])

    def update(self, name: str, specifier: str, *, newest: bool, conda: bool) -> str:
        """Make the managing tool move a package into a range. With `newest`, the newest release allowed is in it."""
        if self.tool == "uv":
            return command_line(["uv", "sync", "--inexact", "--upgrade-package", name + specifier])
        if self.tool == "poetry":
            return command_line(["poetry", "update", name] if newest else ["poetry", "add", name + specifier])
        add = ["pixi", "add", *([] if conda else ["--pypi"]), name + specifier]
        return f"{command_line(['pixi', 'update', name] if newest else add)} && {self.restore()}"

    def sync(self, *flags: str) -> str:
        """Apply the lock, after writing one if there is none."""
        if self.lock:
            return self.sync_only(*flags)
        return f"envcheck lock && {self.sync_only(*flags)}"

    def sync_only(self, *flags: str) -> str:
        """Apply the lock, for a hint that has its own `envcheck lock` before."""
        return command_line(["envcheck", "sync", *filter(None, [self.lock]), "--prefix", self.prefix, *flags])


def run(*commands: str) -> str:
    """Return a hint that gives commands."""
    return f"run `{' && '.join(commands)}`"
