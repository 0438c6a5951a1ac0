"""Find the lines that no program has run, and that an upgrade would break."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from envcheck.base.usage import Usage
from envcheck.check.history import Histories
from envcheck.commands.upgrade.fixing import ProjectCode
from envcheck.commands.upgrade.porting.from_releases import ReleaseReader


class Break(Struct, frozen=True):
    """A use of a name that the old stack has, and the new one lacks."""

    name: str
    package: str
    file: str
    line: int


def breaks_in(usage: Usage, code: ProjectCode, histories: Histories, reader: ReleaseReader) -> Iterator[Break]:
    """The shipped history answers where it was measured, and the two releases do elsewhere."""
    lost: set[str] = set()
    for name, places in (*usage.names.items(), *usage.keywords.items()):
        if name.partition("(")[0] in lost:  # The keywords of a function go with it.
            continue
        ran = {file: code.ran.get(Path(os.path.relpath(file, code.root)).as_posix(), ()) for file, _ in places}
        # The installer runs a setup.py, with build tools that the stack does not have.
        idle = [(file, line) for file, line in places if line not in ran[file] and Path(file).name != "setup.py"]
        if idle and (package := _losing(name, histories, reader)):
            lost.add(name)
            yield from (Break(name, package, file, line) for file, line in idle)


def _losing(name: str, histories: Histories, reader: ReleaseReader) -> str | None:
    history = histories.of_name(name)
    if history is None or history.is_read:
        return reader.package_that_loses(name)
    if history.package not in reader.before.keys() & reader.after.keys():
        return None
    had, has = (history.having(name) & history.bit(side[history.package]) for side in (reader.before, reader.after))
    return history.package if had and not has else None
