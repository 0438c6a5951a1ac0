"""Prepare a notebook for the agent, which runs its cells through IPython."""

import itertools
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from envcheck.base.cache import cache_dir
from envcheck.base.errors import EnvcheckError
from envcheck.base.platforms import series
from envcheck.base.reading import decode
from envcheck.project.scan.sources import Unscannable, cell_lines, cell_source, cells_of, read_source
from envcheck.project.target.installed import Inventory

_IPYTHON = "ipython<9"  # A matplotlib before 3.9 imports names that IPython 9 has removed.


class Notebook(Struct, frozen=True):
    """A notebook's code cells, and its code on the lines that it has in the file."""

    cells: list[dict[str, Any]]  # As `agent/recording/envcheck_notebook.py` takes them.
    rows: tuple[str, ...]
    document: dict[str, Any]


def notebook_in(words: Sequence[str]) -> str | None:
    """Return the notebook that a command names in place of a program."""
    names = words[1:] if words[0] in ("python", "python3") else words
    if len(names) == 1 and names[0].lower().endswith(".ipynb"):
        return names[0]
    return None


def read_notebook(path: Path, name: str) -> Notebook:
    """Return a notebook that can be run, or raise an error that calls it by a name."""
    hint = "check the path, and open it in Jupyter"
    try:
        if not read_source(str(path))[0]:
            raise EnvcheckError("this is not a notebook with cells of Python", file=name, hint=hint)
    except Unscannable as error:
        raise EnvcheckError(f"the notebook cannot be run: {error}", file=name, hint=hint) from error
    text = decode(path.read_bytes())
    document = json.loads(text)
    cells = cells_of(document)
    sources = [cell_source(cell).split("\n") for cell in cells]
    lines = cell_lines(text, cells)
    code = [
        (cell, rows, places)
        for cell, rows, places in zip(cells, sources, lines, strict=True)
        if cell.get("cell_type") == "code"
    ]
    used = [place for _, rows, places in code for row, place in zip(rows, places, strict=True) if row.strip()]
    if len(set(used)) < len(used):  # Several rows share a line of the file, so the rows of code are counted instead.
        numbers = itertools.count(1)
        code = [(cell, rows, [next(numbers) for _ in rows]) for cell, rows, _ in code]

    by_line = {place: row for _, rows, places in code for row, place in zip(rows, places, strict=True) if row.strip()}
    listed = [
        {"number": number, "source": "\n".join(rows), "lines": places, "may_raise": _may_raise(cell)}
        for number, (cell, rows, places) in enumerate(code, 1)
        if "skip-execution" not in _tags(cell)
    ]
    return Notebook(listed, tuple(by_line.get(line, "") for line in range(1, max(by_line, default=0) + 1)), document)


def _tags(cell: dict[str, Any]) -> Sequence[str]:
    tags: Sequence[str] = cell.get("metadata", {}).get("tags") or ()
    return tags


def _may_raise(cell: dict[str, Any]) -> bool:
    """A cell may raise if it is tagged so, or if its authors have saved it with an error."""
    kinds = {output.get("output_type") for output in cell.get("outputs") or ()}
    return "raises-exception" in _tags(cell) or bool(kinds & {"error", "pyerr"})


def ipython_for(inventory: Inventory) -> str | None:
    """Return a folder in the cache with IPython for an environment that has none. The environment is not changed."""
    if "ipython" in inventory.python:
        return None
    from envcheck.solve.kept_folders import filled_once
    from envcheck.solve.pypi.pip_install import install_named  # It is slow to load.

    version, python = series(inventory.target.version), inventory.target.python
    folder = cache_dir() / "stacks" / f"ipython-8-{version}"
    fetch = partial(install_named, [_IPYTHON], Path(python), version, "fetch IPython to run the notebook with", folder)
    return str(filled_once(folder, fetch))
