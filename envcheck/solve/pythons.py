"""Find an interpreter of a given version: one that is installed, else conda-forge's."""

import contextlib
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import platformdirs
from msgspec import Struct

from envcheck.base.cache import Cache
from envcheck.base.errors import EnvcheckError
from envcheck.base.files import listing
from envcheck.base.platforms import series
from envcheck.base.progress import SILENT, Progress
from envcheck.base.report import Target
from envcheck.base.values import replace
from envcheck.base.versions import pip_allows
from envcheck.project.target.inventory import take_inventory
from envcheck.solve.installer import isolated_environment
from envcheck.solve.pypi.uv import uv
from envcheck.solve.recipes import StackBuilder


class Pythons(Struct, frozen=True):
    """`preferred` has the interpreters that the user has named, which come before any other of their series."""

    preferred: Sequence[Target] = ()
    progress: Progress = SILENT
    _found: dict[str, Target] = {}

    def preferring(self, *targets: Target) -> "Pythons":
        """Return a finder that also has some named interpreters."""
        return replace(self, preferred=(*self.preferred, *targets))

    def find(self, version: str) -> Target:
        """Return an interpreter of a version's minor series."""
        wanted = series(version)
        for target in self.preferred:
            if series(target.version) == wanted:
                return target
        if wanted not in self._found:
            self._found[wanted] = self._installed(wanted) or self._fetched(wanted)
        return self._found[wanted]

    def on_path(self, version: str | None, allowed: str = "") -> Target | None:
        """Return the Python that the user would start for a series, or for any, if it is within a specifier."""
        wanted = series(version) if version else ""
        for path in filter(None, map(shutil.which, (f"python{wanted}", "python", "python3", sys.executable))):
            with contextlib.suppress(EnvcheckError):
                target = _described(Path(path))
                if wanted in ("", series(target.version)) and pip_allows(allowed, target.version):
                    return target
        return None

    def _installed(self, wanted: str) -> Target | None:
        """pyenv's own Pythons come first, since its shims work only for the version that is chosen."""
        versions = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv", "versions")
        paths = [
            versions / name / "bin" / "python"
            for name in listing(str(versions))
            if re.fullmatch(rf"{wanted}\.\d+", name)
        ]
        for path in reversed(paths):
            with contextlib.suppress(EnvcheckError):
                return _described(path)
        with contextlib.suppress(EnvcheckError):
            arguments = ["python", "find", "--no-project", "--system", f"cpython@{wanted}"]
            return _described(Path(uv(arguments, what="find a Python").stdout.strip()))
        return None

    def _fetched(self, wanted: str) -> Target:
        """An environment that is made from this Python goes on needing it, so `cache clear` leaves it."""
        folder = Path(os.environ.get("ENVCHECK_CACHE_DIR") or platformdirs.user_data_dir("envcheck", appauthor=False))
        return _described(StackBuilder(self.progress, folder.absolute() / "pythons").build(f"python={wanted}"))


def _described(python: Path) -> Target:
    return take_inventory(python, "", Cache(enabled=False), isolated_environment()).target
