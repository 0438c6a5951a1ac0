"""What `envcheck compare` says."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from envcheck.comparing.cause import Culprit
from envcheck.comparing.sides import Side
from envcheck.model.reasons import Reason, Why
from envcheck.model.records import Comparison, Gap, Record
from envcheck.model.report import Section, lines
from envcheck.model.text import count, some

_WHY = {"branch": Why.OTHER_BRANCH, "crash": Why.ONE_CRASH, "output": Why.OTHER_OUTPUT, "random": Why.UNSEEDED}
_NOTES = {"noise": Why.LAST_BITS, "form": Why.OTHER_FORM, "precision": Why.LESS_PRECISE}
_CUT = {"full": "it reached its limit of size", "displaced": "another tracer took its place"}


def comparison_reasons(comparison: Comparison, sides: Sequence[Side], advice: str) -> Iterator[Reason]:
    """Yield the difference, the notes on what came before it, and what kept the comparison from being whole."""
    for gap in filter(None, [comparison.first, comparison.random]):
        reason = _reason(_WHY.get(gap.kind, Why.DIFFERS), gap, advice=advice)
        yield replace(reason, expected=f"{gap.a}  ({sides[0].label})", found=f"{gap.b}  ({sides[1].label})")
    end = next((index for index, gap in enumerate(comparison.gaps) if gap.agreement == "differs"), None)
    for agreement, why in _NOTES.items():
        if gaps := [gap for gap in comparison.gaps[:end] if gap.agreement == agreement]:
            yield _reason(why, gaps[0], lines=count(len({(gap.file, gap.line) for gap in gaps}), "line"))
    for side in sides:
        record = side.records[0]
        if record.incomplete in _CUT:
            yield Reason(Why.CUT_SHORT, facts={"side": side.label, "detail": _CUT[record.incomplete]})
        elif not record.steps:
            yield Reason(Why.NO_STEPS, facts={"side": side.label})
    first, second = (side.records[0].sources for side in sides)
    yield from (Reason(Why.OTHER_SOURCE, file=name) for name in first if first[name] != second.get(name, first[name]))


def _reason(why: Why, gap: Gap, **more: str) -> Reason:
    when = "" if gap.run == 1 else " at the end of the loop" if gap.run < 0 else f" on pass {gap.run} through the line"
    what = gap.name if gap.name.startswith("the ") else f"`{gap.name}`"
    return Reason(
        why,
        facts={"what": what, "when": when, "size": size_of(gap), "a": gap.a, "b": gap.b, **more},
        file=gap.file,
        line=gap.line,
    )


def size_of(gap: Gap) -> str:
    """Return how large a difference is, to follow a clause."""
    if gap.absolute is None:
        return ""
    return f", by {gap.absolute:.3g}" + (f" (relative {gap.relative:.2g})" if gap.relative else "")


def gap_data(gap: Gap | None) -> dict[str, Any] | None:
    """Return a difference for JSON."""
    return {key: value for key, value in asdict(gap).items() if key != "agreement"} if gap else None


def cause_section(culprit: Culprit, sides: Sequence[Side]) -> Section:
    rows = (
        ("same", f"{culprit.package} {culprit.last_same or 'absent'}"),
        ("different", f"{culprit.package} {culprit.first_different or 'absent'}"),
        ("not tried", some(culprit.untried)),
        ("changes", "; ".join(culprit.changes) if len(culprit.changes) > 1 else ""),
        ("pin", culprit.pin and f"{culprit.pin} keeps the result of {sides[0].label}"),
    )
    return Section(f"cause: {culprit.package}", tuple((label, text) for label, text in rows if text))


def summary(comparison: Comparison, sides: Sequence[Side]) -> Section:
    """Return what was compared, and how it ended."""
    places = {(gap.file, gap.line) for gap in comparison.gaps}
    unlike = {(gap.file, gap.line) for gap in comparison.gaps if gap.agreement == "differs"}
    agreed = f"{len(places - unlike)} of {count(len(places), 'line')} agree"
    first, second = (side.records[0] for side in sides)
    ending = "the output differs" if comparison.output_differs else "the output is the same"
    return lines(
        None,
        f"{sides[0].label}: {versions(first, second)}",
        f"{sides[1].label}: {versions(second, first)}",
        f"{agreed} · {ending}",
    )


def versions(record: Record, other: Record) -> str:
    """Return a side's Python, and the packages that the other has in another version, the imported ones first."""
    code = "\n".join(row for rows in record.sources.values() for row in rows if "import " in row)
    moved = [name for name, version in record.packages.items() if other.packages.get(name, version) != version]
    moved.sort(key=lambda name: name.replace("scikit-", "sk") not in code)
    return ", ".join(
        filter(None, [f"Python {record.python}", some(f"{name} {record.packages[name]}" for name in moved)])
    )
