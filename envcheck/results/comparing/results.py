"""Compare what has left two runs, and tell which difference has reached each result."""

import bisect
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import PurePath

from envcheck.base.values import replace
from envcheck.results.comparing.names import Aliases, aliases_of, paired_results, renamed_path
from envcheck.results.comparing.parts import compare_parts
from envcheck.results.comparing.rules import Rules
from envcheck.results.comparing.texts import as_text, compare_texts, in_order, judged_places
from envcheck.results.comparing.tokens import mismatches
from envcheck.results.comparing.values import Walk, able_to_raise, gap_at
from envcheck.results.comparing.variables import Trace, merged
from envcheck.results.comparison import Agreement, Difference, Kind, Measure, ResultState, Status, Tolerance
from envcheck.results.records import OTHERS, Leaf, Part, Record, Result, Span, digest_of

Place = tuple[int | None, Measure]  # A statement, and what differs in the part of a result that it made.
_STATUS: dict[Agreement, Status] = {
    "differs": "different",
    "precision": "different",
    "random": "random",
    "unchecked": "unchecked",
}
_KINDS: dict[str, Kind] = {"stream": "printed", "file": "file", "link": "file", "figure": "figure", "sent": "output"}
EXIT_STATUS = "the exit status"


@dataclass
class ResultsJudge:
    """Judges the results once `walk` has been through the values."""

    walk: Walk
    tolerance: Tolerance
    _crash: frozenset[Difference] = frozenset()
    _of_outcomes: frozenset[Difference] = frozenset()
    _aliases: Aliases = ()
    _traces: dict[tuple[int | None, ...], Trace] = field(default_factory=dict)

    def states(self) -> Iterator[ResultState]:
        walk = self.walk
        first, second = walk.first.record, walk.second.record
        tests = list(self._of_tests(first, second))
        yield self._of_exit(first, second)
        yield from tests
        repeated = {a.name: b for a, b in paired_results(first, walk.control.record) if a} if walk.control else {}
        pairs = paired_results(first, second)
        self._aliases = aliases_of([(a, b, repeated.get(a.name)) for a, b in pairs if a and b], (first, second))
        for a, b in pairs:
            result = a or b
            assert result is not None
            places = list(self._places(a, b, repeated.get(result.name)))
            worst = max((measure for _, measure in places), key=lambda item: item.rank[:2], default=Measure("same"))
            for statement, measure in places:
                if measure.agreement in ("differs", "random", "precision"):
                    self._blame(result, statement, measure, is_own=a is not None)
            names = (a.name if a else None, b.name if b else None)
            yield ResultState(result.name, _STATUS.get(worst.agreement, "same"), worst, names)

    def _of_tests(self, first: Record, second: Record) -> Iterator[ResultState]:
        """Yield how each test compares. One that ends otherwise is blamed on the line at which it has stopped."""
        walk = self.walk
        ours, theirs = _tests_in(first), _tests_in(second)
        repeated = _tests_in(walk.control.record) if walk.control else ours
        partners = {other: index for index, other in walk.pairing.statements.items()}
        for name in {**ours, **theirs}:
            said = [side[name].outcome if name in side else "not run" for side in (ours, theirs, repeated)]
            if said[0] == said[1]:
                yield ResultState(name, "same")
                continue
            measure = Measure(
                "differs" if said[0] == said[2] else "random", _ending(ours.get(name)), _ending(theirs.get(name))
            )
            stops = [*ours[name].writers] if name in ours else []
            if name in theirs and said[1] != "passed":
                stops = [partners[index] for index in theirs[name].writers if index in partners] or stops
            statement = next(iter(stops), None)
            known = self._causes_of_ending([side[name] for side in (ours, theirs) if name in side], statement)
            for cause in walk.blame(statement, walk.gap(statement, name, measure, "test"), known):
                cause.results.append(name)
                self._of_outcomes |= {cause}
            yield ResultState(name, _STATUS[measure.agreement], measure)

    def _causes_of_ending(self, tests: Sequence[Result], statement: int | None) -> frozenset[Difference]:
        """Return what is known to have made a test end otherwise."""
        walk = self.walk
        error = next((test.error for test in tests if test.error), "")
        kind = error.partition(":")[0].rpartition(".")[2]
        raising = [item for item in walk.differences if f"raises {kind}" in (item.gap.measure.a, item.gap.measure.b)]
        reaching = able_to_raise(error, walk.trace_of(statement).causes)
        if raising and kind != "AssertionError":
            return reaching.intersection(raising) or frozenset(raising[:1])
        return reaching or walk.branches_around(statement)

    def _of_exit(self, first: Record, second: Record) -> ResultState:
        said = [f"exit status {item.exit_code}: {item.error}".removesuffix(": ") for item in (first, second)]
        errors = [item.error.partition(":")[0] for item in (first, second)]
        if first.exit_code == second.exit_code and errors[0] == errors[1]:
            return ResultState(EXIT_STATUS, "same")
        walk = self.walk
        varies = walk.control is not None and walk.control.record.exit_code != first.exit_code
        measure = Measure("random" if varies else "differs", said[0], said[1])
        if self._of_outcomes:  # The tests have told why.
            return ResultState(EXIT_STATUS, _STATUS[measure.agreement], measure)
        failed = second if second.exit_code else first
        index = _failing_statement(failed)
        own = index
        if failed is second:
            own = next((a for a, b in walk.pairing.statements.items() if b == index), None)
        gap = walk.gap(own, EXIT_STATUS, measure, "crash")
        if own is None and index is not None:
            gap = gap_at(failed, index, EXIT_STATUS, measure, "crash")
        known = walk.trace_of(own).causes or {item for item in walk.differences if item.is_large and not failed.error}
        self._crash = walk.blame(own, gap, known)
        for cause in self._crash:
            cause.results.append(EXIT_STATUS)
            if cause.gap.kind == "crash" and failed.error:
                side = "b" if failed is second else "a"
                cause.gap = replace(cause.gap, measure=replace(cause.gap.measure, **{side: failed.error}))  # type: ignore[arg-type]
        return ResultState(EXIT_STATUS, _STATUS[measure.agreement], measure)

    def _places(self, a: Result | None, b: Result | None, again: Result | None) -> Iterator[Place]:
        walk = self.walk
        if a is None or b is None:
            yield self._of_one_side(a, b, again)
            return
        if a.name != b.name and a.kind in ("file", "link"):
            yield self._writer(a), self._of_names(a, b, again)
        if a.digest == b.digest and a.kind != "figure":
            return
        x, y = walk.first.contents.of_result(a), walk.second.contents.of_result(b)
        z = walk.control.contents.of_result(again) if walk.control and again else {}
        if a.kind == "stream" and x[""].lines and y[""].lines:
            yield from self._of_streams(a, [x[""], y[""], *z.values()], b.is_unordered)
            return
        if unread := [part.leaf for side in (x, y) if (part := side.get("")) and part.leaf.kind == "cut"]:
            yield None, Measure("unchecked", unread[0].form)
            return
        y = {renamed_path(path, x, self._aliases): part for path, part in y.items()}
        x, y = _as_few_as(x, y), _as_few_as(y, x)
        drawn_by = dict(zip(x, a.drawn_by, strict=False))
        is_reordered = a.is_appended_in_turn and walk.pairing.has_processes_in_another_order
        is_unordered = a.is_unordered or b.is_unordered or is_reordered
        has_data = False
        for path in {**x, **y}:
            statement = drawn_by.get(path) if a.kind == "figure" else self._writer(a)
            rules = self._rules(a, statement)
            measure = self._of_part(path, x, y, z.get(path), rules)
            if measure.agreement in _STATUS and is_unordered:
                measure = _in_any_order([side.get(path) for side in (x, y, z)], rules) or measure
            has_data = has_data or (path in x and x[path].leaf.kind != "opaque")
            yield statement, replace(measure, where=(f", {_with_key(path, x)}" if path else "") + measure.where)
        if not has_data and a.kind != "figure" and x:
            yield None, Measure("unchecked", "it holds no data that envcheck can read")
        yield None, Measure("form" if a.digest != b.digest or a.picture != b.picture else "same")

    def _of_part(self, path: str, x: dict[str, Part], y: dict[str, Part], again: Part | None, rules: Rules) -> Measure:
        if path in x and path in y:
            return compare_parts(x[path], y[path], again, rules)
        holder = x if path in x else y
        # A library's object gains and loses attributes from release to release.
        if any(part.leaf.kind == "opaque" and path.startswith(name) for name, part in holder.items()):
            return Measure("form")
        said = ["there" if path in side else "absent" for side in (x, y)]
        return Measure("random" if rules.is_chance else "differs", said[0], said[1])

    def _of_one_side(self, a: Result | None, b: Result | None, again: Result | None) -> Place:
        walk = self.walk
        result, run, lacking = (a, walk.first, walk.second) if a else (b, walk.second, walk.first)
        assert result is not None
        if lacking.record.has_only_stdout and result.name != "stdout":
            return None, Measure("unchecked", "a record of format 1 does not hold it")
        if not _would_hold(lacking.record, result):
            return None, Measure("unchecked", "the other side's record could not see such a change")
        statement = self._writer(a) if a else None
        if result.kind == "stream":
            sides = [run.contents.of_result(result)[""], as_text()]
            if sides[0].lines and not any(mismatches(sides[0].lines(), iter(()))):
                return None, Measure("form")
            if result.spans and all(span.is_library for span in result.spans):
                return None, Measure("form")
            statement = next((span.statement for span in result.spans if a), None)
        varies = bool(walk.control and a and again is None)
        said = ["written" if side else "not written" for side in (a, b)]
        if result.kind == "stream" and sides[0].lines:
            said[not a] = next(sides[0].lines(), "").strip()[:120] or "written"
        return statement, Measure("random" if varies else "differs", said[0], said[1])

    def _of_names(self, a: Result, b: Result, again: Result | None) -> Measure:
        """Two names do not differ if the command gave them, or if they hold the time or a digest."""
        records, aliases = self.walk.rules.records, dict(self._aliases)
        if [aliases.get(part, part) for part in a.name.split("/")] == b.name.split("/"):
            return Measure("form")
        if all(
            any(PurePath(item.name).name in word for word in record.command)
            for item, record in zip((a, b), records, strict=True)
        ):
            return Measure("form")
        texts = [as_text(re.sub(r"[0-9a-f]{16,}", "", item.name)) for item in (a, b, again) if item]
        measure = compare_texts(texts[0], texts[1], next(iter(texts[2:]), None), self._rules(a, None))
        return replace(measure, where=", its name")

    def _of_streams(self, result: Result, parts: list[Part], is_unordered: bool) -> Iterator[Place]:
        spans = result.spans
        starts = [span.row for span in spans]

        def span_at(row: int) -> Span:
            index = bisect.bisect_right(starts, row) - 1
            return spans[index] if index >= 0 else Span(0, None)

        @cache
        def rules_of(statement: int | None, is_library: bool) -> Rules:
            rules = self._rules(result, statement)
            return replace(rules, is_library=is_library and not self.walk.trace_of(statement).causes)

        def places(sides: Sequence[Part], span_of: Callable[[int], Span]) -> list[Place]:
            worst: dict[tuple[int | None, Agreement], Measure] = {}
            again = next(iter(sides[2:]), None)
            for row, measure in judged_places(
                sides[0], sides[1], again, lambda row: rules_of(span_of(row).statement, span_of(row).is_library)
            ):
                worst.setdefault((span_of(row).statement, measure.agreement), measure)
            return [(None, Measure("form")), *((statement, measure) for (statement, _), measure in worst.items())]

        found = places(parts, span_at)
        if (result.is_unordered or is_unordered) and any(measure.agreement in _STATUS for _, measure in found):
            unordered = places([in_order(part) for part in parts], lambda _row: span_at(0))
            if not any(measure.agreement in _STATUS for _, measure in unordered):
                found = unordered
        yield from found

    def _writers(self, result: Result) -> list[int]:
        """Return the statements that open a file, and those that use what they have opened."""
        return list(dict.fromkeys([*result.writers, *self._users.get(result.name, ())]))

    @cached_property
    def _users(self) -> dict[str, list[int]]:
        users = defaultdict(list)
        for index, trace in self.walk.reach.items():
            for name in trace.files:
                users[name].append(index)
        return users

    def _writer(self, result: Result) -> int | None:
        """Return the statement that most likely gave a file its content."""
        writers = self._writers(result)
        statements = self.walk.first.record.statements
        computing = [index for index in writers if statements[index].computes and statements[index].kind != "With"]
        return next(reversed(computing), next(iter(writers), None))

    def _trace(self, result: Result, statement: int | None) -> Trace:
        statements = (statement,) if result.kind in ("stream", "figure") else tuple(self._writers(result))
        if statements not in self._traces:  # One statement may write thousands of files.
            self._traces[statements] = merged([self.walk.trace_of(index) for index in statements])
        return self._traces[statements]

    def _rules(self, result: Result, statement: int | None) -> Rules:
        rules = self.walk.rules_for(statement, self._trace(result, statement))
        tolerance = self.tolerance.of_result(result.name)
        if tolerance != rules.tolerance:  # What was noise on the way, by another result's limits, is none here.
            rules = replace(rules, noise=(), tolerance=tolerance)
        return replace(rules, is_result=True, aliases=self._aliases)

    def _blame(self, result: Result, statement: int | None, measure: Measure, *, is_own: bool) -> None:
        walk = self.walk
        known = self._trace(result, statement).causes if is_own else frozenset()
        if not known and self._crash:
            known = self._crash
        if not known and (
            statement is None or "(nothing)" in (measure.a, measure.b) or "not written" in (measure.a, measure.b)
        ):
            known = walk.branches or frozenset(item for item in walk.differences if item.is_large or item.results)
        kind = _KINDS[result.kind] if statement is not None or result.kind != "stream" else "output"
        name = "the printed text" if kind == "printed" else result.name + measure.where
        if statement is None and is_own:
            statement = next(iter(result.writers), None)
        for cause in walk.blame(statement, walk.gap(statement, name, measure, kind), known):
            if result.name not in cause.results[-1:]:  # The results come one after another.
                cause.results.append(result.name)


def _in_any_order(parts: Sequence[Part | None], rules: Rules) -> Measure | None:
    """Return how two texts agree once their rows are sorted, if they do. The third is the control's."""
    first, second, again = (in_order(part) if part and part.lines else None for part in parts)
    if first is None or second is None:
        return None
    measure = compare_parts(first, second, again, rules)
    return None if measure.agreement in _STATUS else measure


def _would_hold(record: Record, result: Result) -> bool:
    """Return whether a record would have a result, if its run had made it."""
    is_outside = result.name.startswith(("../", "~/", "/", "<"))
    if result.kind not in ("file", "link") or record.watched == "all":
        return True
    if record.watched == "project":
        return not is_outside or bool(result.writers and result.digest)
    is_hidden = re.search(r"(^|/)\.[^./]", result.name)
    return result.kind == "file" and (not is_outside or bool(result.writers and result.digest and not is_hidden))


def _as_few_as(parts: dict[str, Part], other: dict[str, Part]) -> dict[str, Part]:
    """Where the other side has kept only a digest of some arrays, return the parts with a digest of the same ones."""
    if OTHERS in parts or OTHERS not in other:
        return parts
    digest = digest_of(part.leaf for path, part in parts.items() if path not in other)
    kept = {path: part for path, part in parts.items() if path in other}
    return kept | {OTHERS: Part(Leaf("cut", other[OTHERS].leaf.form, digest=digest))}


def _with_key(path: str, parts: dict[str, Part]) -> str:
    """Return a path into a large dictionary with the key in place of its number."""
    place = re.match(r"(.*?) \(values\)\[(\d+)\]", path)
    keys = parts.get(f"{place[1]} (keys)") if place else None
    if place is None or keys is None or keys.leaf.is_cut or int(place[2]) >= len(keys.leaf.items):
        return path
    return f"{place[1]}[{keys.leaf.items[int(place[2])]}]{path[place.end() :]}"


def _ending(test: Result | None) -> str:
    return ": ".join(filter(None, [test.outcome, test.error])) if test else "not run"


def _tests_in(record: Record) -> dict[str, Result]:
    return {result.name: result for result in record.results if result.kind == "test"}


def _failing_statement(record: Record) -> int | None:
    """Return the innermost statement that raised the last exception, or else the last one that ran."""
    raising = [index for index, step in enumerate(record.steps) if step.raised and step.raised in record.error]
    if not raising:
        return None if not record.steps else record.steps[-1].statement
    index = raising[-1]
    for earlier in reversed(raising[:-1]):
        if record.steps[earlier].depth <= record.steps[index].depth:
            break
        index = earlier
    return record.steps[index].statement
