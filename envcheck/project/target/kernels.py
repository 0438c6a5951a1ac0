"""Find the interpreter of a Jupyter kernel, in the places where Jupyter looks, without running it."""

import os
import re
import shutil
import string
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import listing, shown
from envcheck.base.reading import read_text
from envcheck.base.text import command_line, some, suggestion
from envcheck.project.target import layout

_PYTHON = re.compile(r"(python|pypy)[\d.]*(\.exe)?", re.IGNORECASE)


class _Spec(Struct, frozen=True):
    argv: list[str]
    env: dict[str, str] = {}


class Kernel(Struct, frozen=True):
    """A kernel's interpreter, and the variables that it adds."""

    python: str
    variables: dict[str, str]


def find_kernel(name: str, environ: Mapping[str, str], project_folders: Sequence[Path]) -> Kernel:
    """Return the kernel that Jupyter would start for a name, in which letter case does not matter."""
    folders = [folder / "kernels" for folder in _data_folders(environ, project_folders)]
    known = {item.lower(): folder / item / "kernel.json" for folder in folders[::-1] for item in listing(str(folder))}
    if (path := known.get(name.lower())) is None:
        hint = suggestion(name, known) or (
            f"there are {some(known)}" if known else "`jupyter kernelspec list` shows them"
        )
        raise EnvcheckError(f"there is no Jupyter kernel called {name}", hint=hint)
    try:
        spec = msgspec.json.decode(read_text(path), type=_Spec)
    except (msgspec.DecodeError, RecursionError) as error:
        raise EnvcheckError(
            f"cannot read the kernel: {error}", file=shown(path), hint="install the kernel again"
        ) from error
    start = next((index for index, word in enumerate(spec.argv) if _PYTHON.fullmatch(os.path.basename(word))), None)
    if start != 0:
        hint = "name its interpreter with --python"
        if start:
            hint = f'check it with --via "{command_line(spec.argv[:start])}"'
        raise EnvcheckError(f"the kernel {name} does not start a Python itself", file=shown(path), hint=hint)
    # A bare `python` is the Python of the Jupyter that has the kernel in its own prefix.
    prefixes = []
    if not os.path.dirname(spec.argv[0]):
        prefixes = [*path.parents[4:5], *_environments(environ, project_folders)]
    python = next(filter(None, map(layout.python_in, prefixes)), spec.argv[0])
    return Kernel(str(python), {key: string.Template(text).safe_substitute(environ) for key, text in spec.env.items()})


def _environments(environ: Mapping[str, str], project_folders: Sequence[Path]) -> Iterator[Path]:
    if jupyter := shutil.which("jupyter", path=environ.get("PATH")):
        yield Path(jupyter).resolve().parent.parent
    yield from (Path(environ[key]) for key in ("VIRTUAL_ENV", "CONDA_PREFIX") if environ.get(key))
    yield from (folder / ".venv" for folder in project_folders)


def _data_folders(environ: Mapping[str, str], project_folders: Sequence[Path]) -> Iterator[Path]:
    yield from (Path(folder) for folder in environ.get("JUPYTER_PATH", "").split(os.pathsep) if folder)
    yield from (prefix / "share" / "jupyter" for prefix in _environments(environ, project_folders))
    usual = {
        "darwin": Path.home() / "Library" / "Jupyter",
        "win32": Path(environ.get("APPDATA", ""), "jupyter"),
    }.get(sys.platform, Path(environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share", "jupyter"))
    yield Path(environ.get("JUPYTER_DATA_DIR") or usual)
    yield from (Path(folder, "jupyter") for folder in (environ.get("PROGRAMDATA") or "/usr/local/share", "/usr/share"))
