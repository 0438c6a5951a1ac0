"""One side of a comparison: a record, or an environment or a lock to run the program in."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from envcheck.bisecting.start import base_python_for, packages_here
from envcheck.engines.installer import Installer
from envcheck.formats.record import is_record, read_record
from envcheck.host import processes
from envcheck.model.errors import EnvcheckError
from envcheck.model.inventory import Inventory
from envcheck.model.locks import Lock
from envcheck.model.records import Record
from envcheck.model.secrets import Secrets
from envcheck.observe.program import Program
from envcheck.project.context import Context


@dataclass
class Side:
    """`inventory` is None for a side that is only a record."""

    label: str
    inventory: Inventory | None = None
    records: list[Record] = field(default_factory=list)
    said: str = ""  # The end of what its last run wrote to stderr.

    def run(self, program: Program) -> Record:
        """Run the program once more. It reads no input, and its output is kept in the record only."""
        assert self.inventory is not None

        def launch(words: Sequence[str], environ: Mapping[str, str], cwd: Path) -> int:
            finished = processes.run(words, env=environ, cwd=cwd)
            self.said = finished.tail(8)
            return finished.status or 0

        self.records.append(program.run(self.inventory, launch, trace=True).record)
        return self.records[-1]


def read_side(name: str, context: Context) -> Record | Inventory | Lock:
    """Return what a name stands for."""
    path = Path(name)
    is_program = path.name.startswith(("python", "pypy")) and os.access(path, os.X_OK)
    return read_record(path) if not is_program and (path.suffix == ".json" or is_record(path)) else context.stack(name)


def open_side(name: str, found: Record | Inventory | Lock, prefix: Path, context: Context) -> Side:
    """Return the side. A lock is installed at `prefix`."""
    if isinstance(found, Record):
        return Side(name, None, [found])
    if isinstance(found, Inventory):
        return Side(name, found)
    base, python = base_python_for(found, context)
    options = found.provenance.indexes if found.provenance else ()
    installer = Installer(prefix, context.options.progress, options=options, base_python=base, disposable=True)
    with installer.progress.step(f"Installing {name}"), Secrets.named_in([found], context.environ).hidden_in_errors():
        installer.apply(packages_here(found, python), prune=True)
    if (inventory := installer.inventory()) is None:
        raise EnvcheckError("the lock has no Python to run the command with", file=found.file, hint="add python to it")
    return Side(name, inventory)
