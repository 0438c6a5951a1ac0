"""The lines at which conditions move a program's results, and what is said of each."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.check.reasons import Reason, Why
from envcheck.commands.compare.report import ProgramCompared
from envcheck.project.project import Program
from envcheck.results.comparison import Difference
from envcheck.results.conditions.cures import advice_for
from envcheck.search.varying import Verdict


class Move(Struct, frozen=True):
    """A line at which a condition moves a result."""

    verdict: Verdict
    shown: ProgramCompared
    difference: Difference


def moves_of(verdicts: Iterable[Verdict], program: Program, root: Path) -> list[Move]:
    found = []
    for verdict in verdicts:
        if verdict.compared:
            shown = ProgramCompared(program, verdict.compared, root)
            found += [Move(verdict, shown, difference) for difference in verdict.differences]
    return found


def reasons_for(moved: Sequence[Move]) -> Iterator[tuple[Difference, Reason]]:
    """Yield one reason for each line, however many conditions move it."""
    by_line: dict[object, list[Move]] = {}
    for item in moved:
        is_unsteady = item.verdict.name in ("hash-seed", "gpu-order")
        place = (item.shown.program, item.difference.gap.file, item.difference.gap.line)
        by_line.setdefault((place, item.verdict.name if is_unsteady else ""), []).append(item)
    for group in by_line.values():
        first, gap = group[0], group[0].difference.gap
        if unsteady := first.verdict.unsteady(first.difference):
            yield first.difference, first.shown.unsteady(unsteady)
            continue
        names = list(dict.fromkeys(item.verdict.name for item in group))
        advice = advice_for(names, first.difference, first.shown.compared.comparison)
        facts = {"through": some(names), "advice": advice, "reached": first.shown.reached(first.difference)}
        reason = first.shown.at(Why.MACHINE_DEPENDENT, gap, **facts)
        yield first.difference, replace(reason, expected=gap.measure.a, found=gap.measure.b)
