"""Find the project, and read its settings: `envcheck.toml`, or `[tool.envcheck]` in `pyproject.toml`."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import repository_root, shown
from envcheck.base.reading import parse_toml, read_text
from envcheck.base.values import replace
from envcheck.project.formats.schema import Table, checked, line_of_key
from envcheck.project.project import Program, Project

DEFAULT_PROBES = "envcheck-probes"
_Text = Annotated[str, Meta(pattern=r"\S")]
_Limit = Annotated[float, Meta(ge=0, le=1e300)]
_VariableName = Annotated[str, Meta(pattern=r"^[^=\x00]+$")]
_EXAMPLES = {
    "files": 'files = ["environment.yml"]',
    "ignore": 'ignore = { FAULT-ID = "the reason" }',
    "exclude": 'exclude = ["vendor/"]',
    "device": 'device = "auto", "cpu" or "gpu"',
    "strict": "strict = true",
    "programs": (
        'programs = { NAME = "python main.py" }, or NAME = { command = "...", folder = "...", ignore = ["*.log"] }'
    ),
}


class _Limits(Table):
    rtol: _Limit | None = None
    atol: _Limit | None = None


class _Program(Table):
    command: _Text | Annotated[tuple[str, ...], Meta(min_length=1)]
    folder: str = "."
    ignore: tuple[_Text, ...] = ()
    inputs: tuple[_Text, ...] = ()
    variables: dict[_VariableName, str | int] = field(default_factory=dict)
    tolerances: dict[_Text, _Limits] = field(default_factory=dict)


class _Settings(Table):
    python: str | None = None
    prefix: str | None = None
    name: str | None = None
    files: tuple[_Text, ...] = ()
    probes: str | None = None
    ignore: dict[str, _Text] = field(default_factory=dict)
    exclude: tuple[_Text, ...] = ()
    device: Literal["auto", "cpu", "gpu"] = "auto"
    strict: bool = False
    programs: dict[str, _Text | _Program] = field(default_factory=dict)


def open_project(start: Path) -> Project:
    """Return the project around a folder: the repository that it is in, else the folder alone."""
    folders = (start, *start.parents)
    depth = folders.index(repository_root(start))
    project = Project(folders[depth], folders[: depth + 1])
    if os.path.isdir(project.root / DEFAULT_PROBES):
        project = replace(project, probes=project.root / DEFAULT_PROBES)
    if pyproject := project.find(["pyproject.toml"]):
        name = re.search(r"""(?ms)^\[(?:project|tool\.poetry)\].*?^name\s*=\s*["']([^"']+)""", read_text(pyproject))
        own_name = name[1] if name else None
        project = replace(project, own_name=own_name)
    for path in (folder / name for folder in project.folders for name in ("envcheck.toml", "pyproject.toml")):
        text = read_text(path) if os.path.isfile(path) else None
        if text is not None and (path.name == "envcheck.toml" or "envcheck" in text):
            document = parse_toml(text, shown(path))
            tool = document.get("tool")
            table = tool.get("envcheck") if isinstance(tool, dict) else None
            if table is not None or path.name == "envcheck.toml":
                return _with_settings(project, path, text, document if table is None else table)
    return project


def _with_settings(project: Project, path: Path, text: str, table: Any) -> Project:
    settings = checked(table, _Settings, text, shown(path), _EXAMPLES)
    if len(targets := [key for key in ("python", "prefix", "name") if key in table]) > 1:
        message = f"both `{targets[0]}` and `{targets[1]}` name the target"
        raise EnvcheckError(message, file=shown(path), line=line_of_key(text, targets[1]), hint="keep one of them")

    def located(value: str) -> Path:
        return Path(os.path.normpath(path.parent / os.path.expanduser(value)))

    programs = []
    for name, entry in settings.programs.items():
        if isinstance(entry, str):
            entry = _Program(entry)
        if not located(entry.folder).is_dir():
            message = f"the folder of the program {name} is not there"
            raise EnvcheckError(
                message, file=shown(path), line=line_of_key(text, "folder"), hint="give it from this file's folder"
            )
        variables = tuple((key, str(value)) for key, value in entry.variables.items())
        tolerances = tuple((pattern, limits.rtol, limits.atol) for pattern, limits in entry.tolerances.items())
        words, folder = _words_of(entry.command), located(entry.folder)
        programs.append(Program(words, name, folder, entry.ignore, entry.inputs, variables, tolerances))

    is_path = re.search(r"[/\\]", settings.python or "")
    python = str(located(settings.python)) if settings.python and is_path else settings.python
    prefix = located(settings.prefix) if settings.prefix is not None else None
    probes = project.probes if settings.probes is None else located(settings.probes)
    return replace(
        project,
        settings_file=path,
        python=python,
        prefix=prefix,
        name=settings.name,
        files=tuple(map(located, settings.files)),
        probes=probes,
        ignore=settings.ignore,
        exclude=settings.exclude,
        device=settings.device,
        strict=settings.strict,
        programs=tuple(programs),
    )


def _words_of(command: str | tuple[str, ...]) -> tuple[str, ...]:
    """Return a command's words. A line with more in it than words is for the shell."""
    from envcheck.base.processes import shell_command, split_command  # Most projects have no programs.

    if not isinstance(command, str):
        return command
    if re.search(r"[|&;<>$*`\n]|^\w+=", command):
        return tuple(shell_command(command))
    return tuple(split_command(command, "a program", "python main.py"))
