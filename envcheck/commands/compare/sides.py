"""What the two sides are, and which programs can be compared on them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct, field

from envcheck.base.cache import digest
from envcheck.base.errors import EnvcheckError
from envcheck.base.values import replace
from envcheck.commands.context import Context
from envcheck.commands.programs import programs_for
from envcheck.commands.sessions import locked_stack
from envcheck.project.locks import Lock
from envcheck.project.project import Program
from envcheck.project.target.installed import Inventory
from envcheck.results.records import Run
from envcheck.results.storing.folder import records_in
from envcheck.results.storing.record import is_record, read_record
from envcheck.search.comparer import Side
from envcheck.solve.candidates import Candidate, Installed


class Recorded(Struct, frozen=True):
    """A side that cannot run: the records of a folder by their programs' names, or one record with no name."""

    label: str
    runs: Mapping[str, Run]

    def run_of(self, program: Program, *, is_the_only: bool) -> Run | None:
        """Return a program's record. A single file may stand for the only program, whatever its command was."""
        if program.name in self.runs and program.name:
            return self.runs[program.name]
        if is_the_only and "" in self.runs:
            return self.runs[""]
        return next((run for run in self.runs.values() if run.record.command == program.words), None)


class Plan(Struct, frozen=True):
    """The programs with their two sides, and in words each one that only one side has."""

    pairs: list[tuple[Program, Side, Side]] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)


def is_recorded(name: str) -> bool:
    """Return whether a side is a record or a folder of them."""
    path = Path(name)
    if path.is_dir():
        return bool(records_in(path))
    is_program = path.name.startswith(("python", "pypy")) and os.access(path, os.X_OK)
    return not is_program and (path.suffix == ".json" or is_record(path))


def read_side(name: str, scratch: Path, context: Context) -> Recorded | Inventory | Lock:
    if not is_recorded(name):
        return context.stack(name)
    paths = records_in(Path(name)) if os.path.isdir(name) else {"": Path(name)}
    runs = {program: read_record(path, scratch / f"record-{digest(path)[:8]}") for program, path in paths.items()}
    return Recorded(name, runs)


def as_side(name: str, found: Recorded | Inventory | Lock, context: Context) -> Recorded | Candidate:
    if isinstance(found, Inventory):
        return Candidate(name, Installed(found.target.python))
    if isinstance(found, Lock):
        return Candidate(name, locked_stack(found, context))
    return found


def plan_for(command: Sequence[str], sides: Sequence[Recorded | Candidate], context: Context) -> Plan:
    """Return what to compare. A program that a side lacks is never passed over in silence."""
    recorded = [side for side in sides if isinstance(side, Recorded)]
    has_own_command = len(recorded) == 2 and not command
    programs = _recorded_programs(recorded, context) if has_own_command else programs_for(command, context)
    plan = Plan()
    for program in programs:
        a, b = (
            side.run_of(program, is_the_only=len(programs) == 1) if isinstance(side, Recorded) else side
            for side in sides
        )
        if a and b:
            plan.pairs.append((program, a, b))
        else:
            plan.unchecked.append(f"{program.name or 'the command'}: {sides[1 if a else 0].label} has no record of it")
    used = [side for pair in plan.pairs for side in pair[1:]]
    for side in recorded if not command and len(recorded) == 1 else ():
        spare = [name for name, run in side.runs.items() if name and run not in used]
        plan.unchecked.extend(
            f"{name}: {side.label} has its record, but it is none of the [programs]" for name in spare
        )
    if not plan.pairs:
        raise EnvcheckError("no program has a record to compare with", hint="put the record's command after `--`")
    return plan


def _recorded_programs(sides: Sequence[Recorded], context: Context) -> list[Program]:
    """Return the programs of two recorded sides, with their settings where the project has any."""
    runs = {name: run for side in reversed(sides) for name, run in side.runs.items()}
    programs = []
    for name in [name for name in runs if name] or [""]:
        words = runs[name].record.command
        known = (item for item in context.project.programs if item.name == name or (not name and item.words == words))
        programs.append(replace(next(known, Program(words)), name=name))
    return programs
