"""What `envcheck upgrade` says."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from envcheck.base.files import shown
from envcheck.base.report import Finding, Report, Rows, Section, lines
from envcheck.base.text import count, some
from envcheck.check.reasons import Reason
from envcheck.check.verdict.changes import crossed
from envcheck.check.verdict.wording import finding_for
from envcheck.commands.lock.report import held_by_fault
from envcheck.commands.upgrade.findings import Hold, Judgement, Proposal
from envcheck.commands.upgrade.fixing import ProjectCode
from envcheck.commands.upgrade.holding_back import NewestStacks, name_of
from envcheck.commands.upgrade.not_run import Break
from envcheck.search.moving import Key, packages_by_key
from envcheck.search.trials import Trial
from envcheck.solve.candidates import Tree
from envcheck.solve.locks.job import Job
from envcheck.solve.solution import Solution

_SYNC = {"uv": "uv sync", "pixi": "pixi install", "poetry": "poetry sync"}


class UpgradeResult(Struct, frozen=True):
    """What the command adds to its report. The fields are its JSON keys."""

    lock: str | None = None
    upgraded: Rows = ()
    held_back: Rows = ()
    edits: Rows = ()
    not_imported: Sequence[str] = ()
    written: Sequence[str] = ()
    trials: Rows = ()
    dry_run: bool = False
    is_complete: bool = True
    held: Sequence[str] = ()


class Upgraded(Struct, frozen=True):
    """How an upgrade has ended. Without `confirmed`, nothing could move."""

    job: Job
    stacks: NewestStacks
    code: ProjectCode
    holds: Sequence[Hold]
    trials: Sequence[Trial]
    is_complete: bool
    dry_run: bool
    may_edit: bool
    confirmed: Judgement | None = None
    files: Sequence[Path] = ()
    proposals: Sequence[Proposal] = ()
    breaks: Sequence[Break] = ()
    held: Sequence[str] = ()  # The conditions without which the programs do not repeat.
    warnings: Sequence[Reason] = ()

    @property
    def stack(self) -> Solution:
        if self.confirmed is None:
            return self.stacks.reference
        assert isinstance(self.confirmed.candidate.stack, Solution)
        return self.confirmed.candidate.stack

    @property
    def tree(self) -> Tree:
        return self.confirmed.candidate.tree if self.confirmed else Tree()

    @property
    def moves(self) -> dict[Key, tuple[str, str]]:
        """The two versions of each package that has moved."""
        before, after = self.stacks.before, packages_by_key(self.stack)
        both = {key: (before[key].version, after[key].version) for key in sorted(before.keys() & after.keys())}
        return {key: pair for key, pair in both.items() if pair[0] != pair[1] and all(pair)}


def upgrade_report(outcome: Upgraded) -> Report:
    """Return what has moved, what is held back and why, the edits, and what no program has tested."""
    job, moves = outcome.job, outcome.moves
    imported = outcome.confirmed.imported if outcome.confirmed else frozenset()
    is_python_code = {key: name_of(key) in outcome.stack.by_family for key in moves}
    untested = [key[1] for key in moves if is_python_code[key] and name_of(key) not in imported]
    held = [_held_data(hold, outcome) for hold in outcome.holds]
    edits = [_edit_data(name, outcome) for name, _ in outcome.tree.edits]
    shown_moves = [(key[1], *pair) for key, pair in moves.items() if is_python_code[key] or key[1] == "python"]
    others = [key[1] for key in moves if not is_python_code[key] and key[1] != "python"]
    sections = (
        Section("upgraded", tuple(shown_moves), ("package", "from", "to")),
        lines("upgraded too", *filter(None, [some(others, 12)])),
        lines("upgraded, but imported by no program, and so not tested", *filter(None, [some(untested, 30)])),
        *(_held_section(row) for row in held),
        lines(
            "kept below the newest by those" if outcome.is_complete else "not moved to the newest, for want of time",
            *_behind(outcome),
        ),
        lines("kept out of known faults", *map(held_by_fault, outcome.stacks.steered.get(outcome.stack.identity, ()))),
        lines("edited", *dict.fromkeys(item.why for item in outcome.proposals)),
        *(Section(None, tuple((row,) for row in item["diff"].split("\n")), is_verbatim=True) for item in edits),
    )
    lock = (job.managed and job.managed.file) or shown(job.path)
    result = UpgradeResult(
        lock=lock if outcome.confirmed or job.earlier else None,
        upgraded=[{"name": key[1], "before": old, "after": new} for key, (old, new) in moves.items()],
        held_back=held,
        edits=edits,
        not_imported=untested,
        written=[shown(path) for path in outcome.files if not outcome.dry_run],
        trials=[item.data() for item in outcome.trials],
        dry_run=outcome.dry_run,
        is_complete=outcome.is_complete,
        held=outcome.held,
    )
    findings = (*(_of_break(item, outcome.stack) for item in outcome.breaks), *map(finding_for, outcome.warnings))
    steadied = [f"The stacks were judged with {' and '.join(outcome.held)} held."] if outcome.held else []
    closing = lines(None, *steadied, *_closing(outcome))
    return Report("upgrade", findings=findings, sections=sections, closing=(closing,), result=result)


def _held_data(hold: Hold, outcome: Upgraded) -> dict[str, Any]:
    failure = hold.bad.failures[0]
    return {
        "name": hold.name,
        "version": hold.version,
        "first_bad": hold.first_bad,
        "file": failure.reason.file and shown(outcome.code.root / failure.reason.file),
        "line": failure.reason.line,
        "what": failure.reason.subject,
        "a": None if failure.is_crash else failure.reason.expected,
        "b": None if failure.is_crash else failure.found,
        "error": failure.found if failure.is_crash else None,
        "note": _upstreams_note(hold, outcome),
    }


def _upstreams_note(hold: Hold, outcome: Upgraded) -> str | None:
    """Return the warning that earlier releases gave at the line, else what the catalogue knows of the change."""
    assert isinstance(hold.bad.candidate.stack, Solution)
    if warnings := outcome.code.warnings_at(hold.bad):
        return warnings[-1][:400]
    case = outcome.job.case
    changes = crossed(case.catalog.values(), outcome.stack.stack, hold.bad.candidate.stack.stack)
    for change in changes:
        if change.package == name_of(("conda", hold.name)) and (case.policy.usage.touches(change) or not change.apis):
            return " ".join(filter(None, [f"{change.package} {change.title}.", change.remedy, change.url]))
    return None


def _held_section(row: dict[str, Any]) -> Section:
    rows = [
        ("changes in", f"{row['name']} {row['first_bad']}"),
        ("line", row["file"] and f"{row['file']}:{row['line']}"),
        ("error", row["error"]),
        ("differs", None if row["error"] else row["what"]),
        ("before", row["a"]),
        ("after", row["b"]),
        ("upstream", row["note"]),
    ]
    return Section(f"held back: {row['name']} {row['version']}", tuple((label, text) for label, text in rows if text))


def _behind(outcome: Upgraded) -> Iterator[str]:
    """Yield the packages that are not at their newest, apart from those that are held back."""
    newest, now = packages_by_key(outcome.stacks.within({})), packages_by_key(outcome.stack)
    held = {hold.name for hold in outcome.holds}
    behind = [key for key in now if newest.get(key, now[key]).version != now[key].version and key[1] not in held]
    if behind and (held or not outcome.is_complete):
        yield some((f"{key[1]} {now[key].version}" for key in behind if now[key].version), 12)


def _edit_data(name: str, outcome: Upgraded) -> dict[str, Any]:
    diff = outcome.code.diff(name, outcome.tree)
    reasons = list(dict.fromkeys(item.why for item in outcome.proposals if name in item.files))
    line = int(diff[2].split()[2].partition(",")[0])
    return {"file": shown(outcome.code.root / name), "line": line, "why": reasons, "diff": "\n".join(diff)}


def _of_break(item: Break, stack: Solution) -> Finding:
    message = f"no program ran this line, and {item.package} {stack.versions[item.package]} has no `{item.name}`"
    hint = f"port it by hand, add a program that runs it, or pass --keep {item.package}"
    return Finding("not-run", "warning", message, item.package, file=item.file, line=item.line, hint=hint)


def _closing(outcome: Upgraded) -> Iterator[str]:
    job = outcome.job
    if not outcome.is_complete:
        yield "The time limit was reached, so this is the best stack so far. Another call goes on from it."
    if len(outcome.stacks.pythons) == 1 and not outcome.stack.is_conda:
        yield f"Python stays at {outcome.stacks.pythons[0]}. To let it move, write that in `.python-version`."
    if outcome.confirmed and job.earlier and not job.managed and job.earlier.file != shown(job.path):
        yield f"Another tool wrote {job.earlier.file}, so it is left as it is."
    if outcome.holds and not outcome.may_edit:
        yield "`--fix` tries to port the code, so that what is held back can move."
    if outcome.confirmed is None and outcome.holds:
        yield "Nothing can move without changing a result."
    elif outcome.confirmed is None:
        yield "Nothing newer is to be had within the project's bounds."
    elif outcome.dry_run:
        yield f"The results are the same after {count(len(outcome.moves), 'move')}. Leave out --dry-run to write them."
    else:
        next_step = _SYNC[job.managed.format] if job.managed else "envcheck sync --prefix .venv"
        yield f"The results are the same. Wrote {some(map(shown, outcome.files), 8)}. To install it, run `{next_step}`."
