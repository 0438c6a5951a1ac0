"""Compare a run with what its authors have published: a notebook's saved outputs, and committed result files."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct, field

from envcheck.base.values import replace
from envcheck.results.comparing.parts import compare_parts
from envcheck.results.comparing.rules import Rules
from envcheck.results.comparing.texts import as_text, judged_places
from envcheck.results.comparison import Agreement, Measure, Tolerance
from envcheck.results.records import Part, Result, Run

Reproduction = Literal["reproduced", "different", "random", "not checked"]
_MOSTLY = 2
_MOST_LINES_OF_A_DICT = 1000


class Published(Struct, frozen=True):
    """One published result, and how a run compares with it. `a` of the measure is the published value."""

    name: str
    status: Reproduction
    measure: Measure = field(default_factory=lambda: Measure("same"))


def compare_with_published(
    run: Run, published: Mapping[str, dict[str, Part]], control: Run | None, tolerance: Tolerance
) -> Iterator[Published]:
    """Yield a verdict for each published result. One with no parts is a picture, which has no data to compare."""
    rules = Rules(Tolerance(), (run.record, run.record), control.record if control else None, True, is_published=True)
    made = {result.name: result for result in run.record.results}
    repeated = {result.name: result for result in control.record.results} if control else {}
    for name, saved in published.items():
        rules = replace(rules, tolerance=tolerance.of_result(name))
        if not saved or (name in made and made[name].kind == "figure"):
            yield Published(name, "not checked", Measure("unchecked", "it is a picture"))
            continue
        if name in made and saved is run.contents.of_result(made[name]):  # It has the same bytes.
            yield Published(name, "reproduced")
            continue
        ours = run.contents.of_result(made[name]) if name in made else {"": as_text()}
        again = control.contents.of_result(repeated[name]) if control and name in repeated else {}
        measures = [Measure("differs", "other parts", "")] if ours.keys() != saved.keys() else []
        for key in ours.keys() & saved.keys():
            control_part = again.get(key) and _with_sorted_keys(again[key])
            own_part, saved_part = _with_sorted_keys(ours[key]), _with_sorted_keys(saved[key])
            measure = _of_part(own_part, saved_part, control_part, made.get(name), rules)
            measures.append(replace(measure, where=f", {key}{measure.where}" if key else measure.where))
        worst = max(measures, key=lambda item: item.rank[:2])
        statuses: dict[Agreement, Reproduction] = {
            "differs": "different",
            "random": "random",
            "unchecked": "not checked",
        }
        status = statuses.get(worst.agreement, "reproduced")
        yield Published(name, status, worst if status == "not checked" else replace(worst, a=worst.b, b=worst.a))


def _with_sorted_keys(part: Part) -> Part:
    """Return a shown dict with its items in order. Older releases of IPython sort them, and those of Python do not."""
    if part.lines is None:
        return part
    lines = list(itertools.islice(part.lines(), _MOST_LINES_OF_A_DICT))
    shown = re.fullmatch(r"\{('.*)\}\s*", "".join(lines), re.DOTALL)
    if shown is None or len(lines) == _MOST_LINES_OF_A_DICT:
        return part
    items = re.split(r",\n (?=')", shown[1])  # IPython starts each item of a long dict on a line.
    if len(items) == 1 and "{" not in shown[1]:
        items = re.split(r", (?='[^']*': )", shown[1])
    return as_text(*",\n".join(sorted(items)).split("\n"))


def _of_part(ours: Part, saved: Part, again: Part | None, result: Result | None, rules: Rules) -> Measure:
    if not (ours.lines and saved.lines and result):
        return compare_parts(ours, saved, again, rules)
    by_origin = {False: rules, True: replace(rules, is_library=True)}

    def rules_at(row: int) -> Rules:
        before = [span for span in result.spans[:200] if span.row <= row]
        return by_origin[bool(before) and before[-1].is_library]

    measures = [measure for _, measure in judged_places(ours, saved, again, rules_at)]
    tally = Counter(measure.agreement for measure in measures)
    if tally["random"] > _MOSTLY * tally["differs"]:  # Among so many that vary, two runs agree in a few by luck.
        measures = [measure for measure in measures if measure.agreement != "differs"]
    return max(measures, key=lambda measure: measure.rank[:2], default=Measure("same"))
