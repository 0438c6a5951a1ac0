"""What `envcheck compare` says."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from envcheck.base.files import shown
from envcheck.base.report import Section, lines
from envcheck.base.text import count, short_digest, some
from envcheck.base.values import replace
from envcheck.check.reasons import Reason, Why
from envcheck.project.project import Program
from envcheck.results.comparison import Difference, Gap, Measure, ResultState
from envcheck.results.conditions.cures import cure_for, setting_for
from envcheck.results.records import Record
from envcheck.search.comparer import Compared, Unsteady

_WHY = {"branch": Why.OTHER_BRANCH, "crash": Why.ONE_CRASH, "random": Why.UNSEEDED}
_NOTES = {"noise": Why.LAST_BITS, "form": Why.OTHER_FORM, "precision": Why.LESS_PRECISE}
_MOST_ROWS = 20
_LARGEST_RACE = 1e-3  # Another order of a sum begins by moving late digits, and another draw moves the first.


class Culprit(Struct, frozen=True):
    """The package or the condition that makes a difference. The fields are the JSON keys of `cause`."""

    package: str | None = None
    last_same: str | None = None
    first_different: str | None = None
    pin: str | None = None
    untried: tuple[str, ...] = ()  # Releases between the two that could not be installed or run.
    changes: tuple[str, ...] = ()  # The smallest set of changes that makes the difference, in words.
    condition: str | None = None
    conditions: tuple[str, ...] = ()  # That one, and the others that are needed with it.
    variables: dict[str, str] = {}
    gives: str = "A"  # The side whose results the variables give here.
    likely: bool = False  # Nothing that this machine can take gives those results.
    sensitive: tuple[str, ...] = ()  # Those of the likely conditions that were seen to move the line.


class ProgramCompared(Struct, frozen=True):
    """One program's comparison, with the folder that its files' names start from."""

    program: Program
    compared: Compared
    root: Path

    def named(self, result: str) -> str:
        return f"{self.program.name}: {result}" if self.program.name else result

    def file_of(self, gap: Gap) -> str | None:
        return gap.file and shown(self.root / gap.file)

    def reason(self, difference: Difference, advice: str = "") -> Reason:
        """Return the reason for one difference."""
        gap = difference.gap
        why = _WHY.get(gap.kind, Why.DIFFERS)
        if difference.is_random and not difference.is_drawn and 0 < (gap.measure.relative or 0) < _LARGEST_RACE:
            why = Why.RACING
        if not difference.results and self.compared.comparison.has_results and not difference.is_random:
            why = Why.NO_RESULT_REACHED
        reason = self.at(why, gap, advice=advice, reached=self.reached(difference))
        return replace(reason, expected=gap.measure.a, found=gap.measure.b)

    def unsteady(self, item: Unsteady) -> Reason:
        """Return the reason for a condition that had to be held."""
        name, gap = item.hold.condition, item.difference.gap
        through = "the hash seed" if name == "hash-seed" else "the order of a GPU's sums"
        if item.operations:
            through += f" in {some((f'`{operation}`' for operation in item.operations), 4)}"
        advice = "; ".join(filter(None, [cure_for(name, gap.code), setting_for(item.hold)]))
        reason = self.at(Why.UNSTEADY, gap, through=through, advice=advice, reached=self.reached(item.difference))
        return replace(reason, expected=gap.measure.a, found=gap.measure.b)

    def reached(self, difference: Difference) -> str:
        """Return the results that a difference changes, to follow a clause."""
        if not difference.results or difference.gap.name.startswith(tuple(difference.results)):
            return ""
        return f", and changes {some(map(self.named, difference.results), 3)}"

    def remarks(self) -> Iterator[Reason]:
        """Yield what could not be compared, and the notes."""
        comparison, records = self.compared.comparison, [run.record for run in self.compared.runs]
        for text in comparison.unchecked:
            yield Reason(Why.NOT_COMPARED, facts={"detail": self.named(text), "advice": advice_on(text)})
        if self.compared.computed_again:
            yield Reason(Why.COMPUTED_AGAIN, facts={"names": some(self.compared.computed_again, 3)})
        slight = [
            item.gap for item in comparison.differences if not item.is_error and item.gap.measure.agreement == "differs"
        ]
        groups = {
            why: [gap for gap in comparison.gaps if gap.measure.agreement == name] for name, why in _NOTES.items()
        }
        for why, gaps in {Why.SLIGHT: slight, **groups}.items():
            if gaps:
                yield self.at(why, gaps[0], lines=count(len({(gap.file, gap.line) for gap in gaps}), "line"))
        if varying := [self.named(item.name) for item in comparison.results if item.measure.agreement == "clock"]:
            yield Reason(Why.VARIES, facts={"names": some(varying)})
        if records[0].chatter != records[1].chatter and not any(
            record.has_only_stdout or record.has_only_results for record in records
        ):
            yield Reason(
                Why.CHATTER, facts={"a": count(records[0].chatter, "line"), "b": count(records[1].chatter, "line")}
            )

    def data(self, difference: Difference) -> dict[str, Any]:
        """Return a difference for JSON."""
        gap, measure = difference.gap, difference.gap.measure
        return {
            "file": self.file_of(gap),
            "line": gap.line,
            "name": gap.name,
            "a": measure.a,
            "b": measure.b,
            "kind": gap.kind,
            "run": gap.run,
            "absolute": measure.absolute,
            "relative": measure.relative,
            "results": [self.named(name) for name in difference.results],
        }

    def at(self, why: Why, gap: Gap, **more: str) -> Reason:
        """Return a reason at a gap's line."""
        when = ""
        if gap.run < 0:
            when = " at the end of the loop"
        elif gap.run > 1:
            when = f" on pass {gap.run} through the line"
        what = gap.name if gap.name.startswith("the ") else f"`{gap.name}`"
        facts = {"what": what, "when": when, "size": size_of(gap.measure), "a": gap.measure.a, "b": gap.measure.b}
        facts |= {"name": gap.name, "detail": short_digest("".join(gap.code.split())), **more}
        return Reason(why, facts=facts, file=self.file_of(gap), line=gap.line)


def advice_on(unchecked: str) -> str:
    """Return what to do about something that could not be compared."""
    if "kept result" in unchecked:
        return "list an input in `inputs` under [programs] in envcheck.toml; move a result away, and run again"
    if re.search(r"kept|seen|record", unchecked):
        return "compare with the environment itself, and not with a record; or list it in `ignore` under [programs]"
    return ""


def size_of(measure: Measure) -> str:
    """Return how large a difference is, to follow a clause."""
    if measure.absolute is None:
        return ""
    return f", by {measure.absolute:.3g}" + (f" (relative {measure.relative:.2g})" if measure.relative else "")


def change_in(state: ResultState) -> str:
    """Return what has changed in a result, and by how much."""
    measure = state.measure
    if state.status == "unchecked":
        return "could not be compared"
    change = f"{measure.a} → {measure.b}{size_of(measure)}"
    place = measure.where.removeprefix(", ")
    return ": ".join(filter(None, ["varies from run to run" if state.status == "random" else "", place, change]))


def results_section(programs: Sequence[ProgramCompared]) -> Section:
    """Return the results that are not the same."""
    states = [(item.named(state.name), state) for item in programs for state in item.compared.comparison.results]
    rows = [(name, change_in(state)) for name, state in states if state.status != "same"]
    verb = "is" if len(rows) == 1 else "are"
    more = [("...", f"and {len(rows) - _MOST_ROWS} more")] if len(rows) > _MOST_ROWS else []
    return Section(f"{len(rows)} of {count(len(states), 'result')} {verb} not the same", (*rows[:_MOST_ROWS], *more))


def summary(programs: Sequence[ProgramCompared], labels: Sequence[str], verdict: str) -> Section:
    """Return what was compared, and how it ended."""
    gaps = [gap for item in programs for gap in item.compared.comparison.gaps]
    places = {(gap.file, gap.line) for gap in gaps}
    unlike = {(gap.file, gap.line) for gap in gaps if gap.measure.agreement in ("differs", "random")}
    tests = {
        item.named(result.name)
        for item in programs
        for result in item.compared.runs[0].record.results
        if result.outcome
    }
    states = [(item.named(state.name), state.status) for item in programs for state in item.compared.comparison.results]
    same = [name for name, status in states if status == "same" and name not in tests]
    if tests:
        agreeing = sum(status == "same" and name in tests for name, status in states)
        same.insert(0, f"the outcomes of {agreeing} of {count(len(tests), 'test')}")
    of_lines = f" · {len(places - unlike)} of {count(len(places), 'line')} agree" if places else ""
    first, second = (run.record for run in programs[0].compared.runs)
    return lines(
        None,
        f"A is {labels[0]}: {versions(first, second)}",
        f"B is {labels[1]}: {versions(second, first)}",
        f"Same: {some(same, 6) or 'no result'}{of_lines}",
        verdict,
    )


def versions(record: Record, other: Record) -> str:
    """Return a side's Python, and the packages that the other has in another version, the imported ones first."""
    code = "\n".join(row for rows in record.sources.values() for row in rows if "import " in row)
    moved = [name for name, version in record.packages.items() if other.packages.get(name, version) != version]
    moved.sort(key=lambda name: name.replace("scikit-", "sk") not in code)
    return ", ".join(
        filter(None, [f"Python {record.python}", some(f"{name} {record.packages[name]}" for name in moved)])
    )
