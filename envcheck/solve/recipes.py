"""Build the stacks that evidence is taken on, and keep them in the cache."""

from functools import cached_property, partial
from pathlib import Path

from msgspec import Struct

from envcheck.base.cache import cache_dir, digest
from envcheck.base.errors import EnvcheckError
from envcheck.base.machine import this_platform
from envcheck.base.progress import SILENT, Progress
from envcheck.project.target.layout import python_in
from envcheck.solve.conda.channels import Channels
from envcheck.solve.conda.install import install_conda
from envcheck.solve.conda.solver import CondaSolver
from envcheck.solve.kept_folders import filled_once, is_filled
from envcheck.solve.pypi import old_pip
from envcheck.solve.pypi.pip_install import install_named
from envcheck.solve.venvs import create_venv


class Recipe(Struct, frozen=True):
    """A stack as an entry lists it: `python=3.12 numpy==2.2.3 conda:SPEC env:NAME=VALUE`."""

    python: str
    pins: tuple[str, ...]
    conda: tuple[str, ...]
    env: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> "Recipe":
        words = text.split()
        python = [word.removeprefix("python=") for word in words if word.startswith("python=")]
        if len(python) != 1 or any(word.startswith("-") for word in words):
            raise EnvcheckError(
                f"`{text}` is not a stack", hint="write `python=3.12`, then pins, `conda:SPEC` and `env:NAME=VALUE`"
            )
        return cls(
            python[0],
            tuple(sorted(word for word in words if not word.startswith(("python=", "conda:", "env:")))),
            tuple(sorted(word.removeprefix("conda:") for word in words if word.startswith("conda:"))),
            {name: value for word in words if word.startswith("env:") for name, _, value in [word[4:].partition("=")]},
        )


class StackBuilder:
    """Builds each stack once: a venv on a Python from conda-forge, or a conda prefix where a venv will not do."""

    def __init__(self, progress: Progress = SILENT, folder: Path | None = None) -> None:
        self.progress = progress
        self.folder = folder or cache_dir() / "stacks"

    @cached_property
    def _solver(self) -> CondaSolver:
        return CondaSolver(["conda-forge"], Channels())

    def build(self, text: str) -> Path:
        """Return the interpreter of a stack."""
        return self._built(Recipe.parse(text))

    def is_built(self, text: str) -> bool:
        """Return whether a stack is there already, so that it needs no network."""
        return is_filled(self._prefix(Recipe.parse(text)))

    def _built(self, recipe: Recipe) -> Path:
        prefix = self._prefix(recipe)
        return _python(filled_once(prefix, partial(self._create, recipe, prefix)))

    def _create(self, recipe: Recipe, prefix: Path) -> None:
        with self.progress.step(f"Building python={recipe.python} {' '.join(recipe.conda + recipe.pins)}"):
            if old_pip.is_old(recipe.python) or recipe.conda or not recipe.pins:
                packages = self._solver.solve([f"python={recipe.python}", *recipe.conda], this_platform())
                install_conda(packages, prefix, self._solver.channels, SILENT)
            else:
                create_venv(prefix, str(self._built(Recipe(recipe.python, (), (), {}))))
            if recipe.pins:
                install_named(recipe.pins, _python(prefix), recipe.python, "install the stack")

    def _prefix(self, recipe: Recipe) -> Path:
        return self.folder / digest(recipe.python, recipe.pins, recipe.conda)[:12]


def _python(prefix: Path) -> Path:
    python = python_in(prefix)
    if python is None:
        raise EnvcheckError(f"the cached stack {prefix} has no Python", hint="run `envcheck cache clear`")
    return python
