"""Find the project, and the files in it that describe its environment."""

import os
from collections.abc import Sequence
from pathlib import Path

from envcheck.formats.script_block import OPENING
from envcheck.formats.settings import read_settings
from envcheck.model.project import Project

ENVIRONMENT_FILES = ("environment.yml", "environment.yaml")
LOCK_FILES = ("conda-lock.yml", "pylock.toml", "pixi.lock", "uv.lock", "poetry.lock")


def search_path() -> list[Path]:
    """The folders from the working directory up to the repository's root; the first alone outside a repository."""
    start = Path.cwd()
    folders = []
    for folder in (start, *start.parents):
        folders.append(folder)
        if os.path.exists(folder / ".git"):
            return folders
    return [start]


def open_project() -> Project:
    """The project around the working directory."""
    folders = search_path()
    return read_settings(folders[-1], folders)


def find_file(*groups: Sequence[str]) -> Path | None:
    """The nearest file of the first group of names that has one."""
    paths = (folder / name for names in groups for folder in search_path() for name in names)
    return next((path for path in paths if os.path.isfile(path)), None)


def script_with_block(folder: Path) -> Path | None:
    """Return the folder's script that lists its own requirements, if there is exactly one."""
    scripts = [path for path in folder.glob("*.py") if path.is_file() and OPENING.encode() in path.read_bytes()]
    return scripts[0] if len(scripts) == 1 else None
