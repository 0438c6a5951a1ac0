"""Say whether two runs have the same results, by the rules in docs/compare.md."""

from collections.abc import Iterator, Sequence

from envcheck.base.values import replace
from envcheck.results.comparing.pairing import Pairing
from envcheck.results.comparing.results import ResultsJudge
from envcheck.results.comparing.rules import Rules
from envcheck.results.comparing.values import Walk
from envcheck.results.comparison import Comparison, Measure, ResultState, Tolerance
from envcheck.results.records import Record, Run


def compare_runs(
    a: Run, b: Run, tolerance: Tolerance, control: Run | None = None, *, repeats_b: bool = False
) -> Comparison:
    """Return how two runs compare. `control` is one more run of the first side, or of the second."""
    if repeats_b:
        first, second = (b, a)
    else:
        first, second = (a, b)
    has_results = bool(a.record.results or b.record.results)
    rules = Rules(
        tolerance.loosest(), (first.record, second.record), control.record if control else None, not has_results
    )
    walk = Walk(first, second, control, rules, shows_first=repeats_b)
    walk.run()
    states = list(ResultsJudge(walk, tolerance).states())

    differences = [item for item in walk.differences if item.gap.measure.agreement != "same"]
    for item in differences:
        is_of_value = item.gap.measure.agreement != "precision" or item.is_large
        is_asserted_away = item.is_random and first.record.has_passed_a_test  # A test allows for its own chance.
        item.is_error = (
            bool(item.results) or (item.is_large and not is_asserted_away) or (not has_results and is_of_value)
        )
    differences.sort(key=lambda item: not (item.results or item.is_large))
    comparison = Comparison(
        states, differences, list(_unchecked(walk, states, has_results)), walk.gaps, set(), has_results
    )
    comparison.may_be_luck = walk.luck.needs_a_control
    for index in walk.undecided:
        comparison.undecided.add(_place(first.record, index))
        if index in walk.pairing.statements:
            comparison.undecided.add(_place(second.record, walk.pairing.statements[index]))
    return _swapped(comparison) if repeats_b else comparison


def _place(record: Record, index: int) -> tuple[str, int]:
    return record.statements[index].file, record.statements[index].line


def _unchecked(walk: Walk, states: Sequence[ResultState], has_results: bool) -> Iterator[str]:
    """Yield what could not be compared, in words."""
    records = (walk.first.record, walk.second.record)
    yield from dict.fromkeys(text for record in records for text in record.unread)
    for state in states:
        if state.status == "unchecked":
            why = state.measure.a or "not all of it was kept"
            if state.measure.b:
                why = f"`{state.measure.a}` may differ from `{state.measure.b}` by the clock alone"
            yield f"{state.name}{state.measure.where}: {why}"
    for index, name in walk.undecided.items():
        gap = walk.gap(index, name, Measure("unchecked"))
        yield f"`{name}` at {gap.file}:{gap.line}: not every item of it was seen"
    if not all(record.sources or record.has_only_results for record in records):
        yield "the program's values: no line of the project ran in a Python that could be followed"
    elif not has_results and not walk.paired_values:
        yield "anything: the program has no result, and no value that both sides have"
    elif not has_results:
        for index in sorted(walk.unpaired - walk.pairing.statements.keys()):
            yield "the values at {}:{}, which only one side has".format(*_place(records[0], index))


def _swapped(comparison: Comparison) -> Comparison:
    def turned(measure: Measure) -> Measure:
        if measure.agreement == "unchecked":
            return measure
        return replace(measure, a=measure.b, b=measure.a)

    for difference in comparison.differences:
        difference.gap = replace(difference.gap, measure=turned(difference.gap.measure))
    comparison.gaps = [replace(gap, measure=turned(gap.measure)) for gap in comparison.gaps]
    comparison.results = [
        replace(item, measure=turned(item.measure), names=item.names[::-1]) for item in comparison.results
    ]
    return comparison


def takes_the_same_course(run: Record, control: Record) -> bool:
    """Return whether a control run has ended as its run did, and took no other branch for its faster clock."""
    pairs = zip(run.steps, Pairing(run, control).steps, strict=True)
    is_alike = all(other is None or step.taken == other.taken or step.is_aside for step, other in pairs)
    return is_alike and run.exit_code == control.exit_code
