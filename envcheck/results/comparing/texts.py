"""Judge each place at which two texts differ: by the numbers there, and by what a control run shows of it."""

import calendar
import contextlib
import csv
import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from envcheck.base.values import replace
from envcheck.results.comparing.names import with_aliases
from envcheck.results.comparing.rules import LARGE, Rules, are_float32, is_date_of, is_moment
from envcheck.results.comparing.tokens import UNKNOWN, Mismatch, Token, mismatches, outline_of
from envcheck.results.comparison import Measure
from envcheck.results.records import Leaf, Part

_CALENDAR = {*calendar.month_name, *calendar.month_abbr, *calendar.day_name, *calendar.day_abbr, "AM", "PM"}
_VALUES_IN_WORDS = {"nan", "inf", "True", "False"}
_MOST_DIFFERENCES = 500  # After so many, the rest of a text can add nothing to the verdict.
_DIGITS_OF_FLOAT32 = 9
_UNITS = re.compile(r"[nuµμm]?s|secs?|seconds?|mins?|minutes?|h|hours?|days?")
_RATE = r" ?(\w*/s|[nuµμm]?s/\w+)\b"
_RULING = re.compile(r"[\s+|:]*[-=_]{3}[-=_\s+|:]*")
_TIME_OF_DAY = re.compile(r"\d\d:\d\d:\d\d([.,]\d+)?")
_MOST_SORTED = 200_000
_FEWEST_DIGITS = 6  # A number with fewer was rounded by the program, and not by a release's way of printing.

Lines = Callable[[], Iterator[str]]


def compare_texts(a: Part, b: Part, control: Part | None, rules: Rules) -> Measure:
    """Return the worst place of two texts."""
    measures = (measure for _, measure in judged_places(a, b, control, lambda _row: rules))
    return max(measures, key=lambda measure: measure.rank[:2], default=Measure("form"))


def judged_places(
    a: Part, b: Part, control: Part | None, rules_at: Callable[[int], Rules]
) -> Iterator[tuple[int, Measure]]:
    """Yield each place that is not the same, with its row in the first text."""
    assert a.lines and b.lines
    varying: Iterator[Mismatch] = iter(())
    if control and control.lines:
        varying = mismatches(a.lines(), control.lines(), is_table=a.is_table)
    moved: Mismatch | None = Mismatch(-1, 0, [], [])
    differences = 0
    for mismatch in mismatches(a.lines(), b.lines(), is_table=a.is_table):
        while moved and moved.end < mismatch[:2]:
            moved = next(varying, None)
        measure = _judged(mismatch, moved if moved and moved[:2] <= mismatch.end else None, rules_at(mismatch.row))
        if measure.rank > Measure("precision").rank:
            differences += 1
            measure = replace(measure, where=_place(mismatch, a))
        yield mismatch.row, measure
        if differences >= _MOST_DIFFERENCES and measure.agreement == "differs":
            return


def as_text(*texts: str) -> Part:
    """Return some short texts as the lines of one."""
    return Part(Leaf("texts"), lines=lambda: (f"{text}\n" for text in texts))


def in_order(part: Part) -> Part:
    """Return a text with its lines sorted by all but their times of day, unless it is long."""
    assert part.lines
    lines = list(itertools.islice(part.lines(), _MOST_SORTED))
    if len(lines) == _MOST_SORTED:
        return part
    lines.sort(key=lambda line: (_TIME_OF_DAY.sub("", line), line))
    return replace(part, lines=lambda: iter(lines))


def _judged(mismatch: Mismatch, moved: Mismatch | None, rules: Rules) -> Measure:
    first, second = mismatch.first, mismatch.second
    found = Measure("differs", _excerpt(first), _excerpt(second))
    if any(token.text == UNKNOWN for token in (*first, *second)):
        return Measure("unchecked", "an earlier release has hidden a value in the record, so record it again")
    is_renamed = rules.aliases and first and second and with_aliases(first[0].line, rules.aliases) == second[0].line
    if is_renamed or _is_layout([*first, *second], rules):
        return replace(found, agreement="form")
    is_pair = len(first) == len(second) == 1
    if is_pair and first[0].is_number and second[0].is_number:
        found = _of_numbers(first[0], second[0], found, rules)
    if found.agreement != "differs":
        return found
    if is_pair and rules.are_versions(first[0].text, second[0].text):
        return replace(found, agreement="form")
    if rules.is_library and first and second and all(map(_is_of_duration, (*first, *second))):
        return replace(found, agreement="clock", is_large=False)
    if rules.is_library and moved and first and all(map(_is_a_rate, first)):
        return replace(found, agreement="clock", is_large=False)
    if moved:
        if _is_surrounding(moved, rules):
            return replace(found, agreement="clock", is_large=False)
        return replace(found, agreement="random")
    is_of_values = is_pair and all(item.is_number or item.text in _VALUES_IN_WORDS for item in (*first, *second))
    if rules.is_library and not (is_of_values and _wording(first[0].line) == _wording(second[0].line)):
        return replace(found, agreement="form")
    if rules.control is None:
        return _without_control(mismatch, found, rules)
    if rules.is_chance:
        return replace(found, agreement="random")
    return found


def _is_layout(tokens: Sequence[Token], rules: Rules) -> bool:
    """Return whether some tokens are the rulings of a table, or brackets, that the program has not drawn itself."""
    if len(tokens) == 2 and tokens[0].text.startswith("("):
        first, second = (Counter(token.text) for token in tokens)
        changed = set((first - second) + (second - first))
        is_of_two_pythons = len({record.python[:1] for record in rules.records}) > 1  # Python 2 prints tuples.
        return is_of_two_pythons or not changed or not changed <= rules.marks
    signs = {sign for token in tokens for sign in token.text}
    return signs.isdisjoint(rules.marks) and all(_RULING.fullmatch(token.line) for token in tokens)


def _wording(line: str) -> list[str]:
    return [word for word in outline_of(line) if word != "0" and word not in _VALUES_IN_WORDS]


def _of_numbers(a: Token, b: Token, found: Measure, rules: Rules) -> Measure:
    x, y = float(a.text), float(b.text)
    is_float = not (a.text + b.text).replace("-", "").isdecimal()
    gap, size = abs(x - y), max(abs(x), abs(y))
    if not gap and (is_float or Decimal(a.text) == Decimal(b.text)):
        return replace(found, agreement="form")
    if not math.isfinite(size):
        return replace(found, is_large=True)
    found = replace(found, absolute=gap, relative=gap / size, is_large=gap > LARGE * size or not is_float)

    bits = 0
    if is_float:
        is_narrow = rules.bits < 64 and (rules.has_noise or max(_digits(a), _digits(b)) <= _DIGITS_OF_FLOAT32)
        bits = 32 if is_narrow or are_float32([x, y]) else 64
    if (gap or 1) <= rules.rtol(bits) * size + (rules.tolerance.atol or 0):
        return replace(found, agreement="noise", is_large=False)
    if not is_float:
        return found
    sizes = sorted(abs(float(text)) for text in re.findall(r"\d+\.\d*(?:e[-+]?\d+)?", a.line[:5000])) or [0]
    is_noise = gap <= rules.atol(bits, sizes[-1], sizes[len(sizes) // 4]) and len(sizes) > 1
    if is_noise or rules.is_residue(x, y) or any(_shows(a, p) and _shows(b, q) for p, q in rules.noise):
        return replace(found, agreement="noise", is_large=False)
    short, long = sorted((a, b), key=_digits)
    is_cut_off = _digits(short) >= _FEWEST_DIGITS or (rules.is_published and short is b and "." in b.text)
    if rules.is_published and _digits(short) >= _FEWEST_DIGITS and gap <= LARGE * size:
        return replace(found, agreement="noise", is_large=False)  # Another machine has other last digits.
    if is_cut_off and _digits(short) < _digits(long) and _shows(short, float(long.text)):
        return replace(found, agreement="form", is_large=False)
    return found


def _digits(token: Token) -> int:
    return len(Decimal(token.text).as_tuple().digits)


def _shows(token: Token, number: float) -> bool:
    """Return whether a token is a number, rounded."""
    exponent = Decimal(token.text).as_tuple().exponent
    return abs(float(token.text) - number) <= 0.5001 * 10.0 ** max(-300, min(300, int(exponent)))


def _is_surrounding(moved: Mismatch, rules: Rules) -> bool:
    """Return whether what the control run has changed is a time, an id or a temporary name, and no random result."""
    first, second = moved.first, moved.second
    if len(first) == len(second) == 1 and first[0].is_number and second[0].is_number:
        units = (_unit_after(first[0]), _unit_after(second[0]))
        is_duration = units[0] != units[1] or (re.fullmatch(r".?s|sec.*", units[0]) is not None and not rules.is_chance)
        return is_duration or rules.is_surrounding(float(first[0].text), float(second[0].text))
    words = [token.text for token in (*first, *second)]
    if len({token.row for token in first}) > 1 or len({token.row for token in second}) > 1:
        return False
    if any(is_date_of(word, rules.records[0]) or re.fullmatch(r"\d+:\d\d:\d\d[.,\d]*|0x\w+", word) for word in words):
        return True
    if rules.is_timed or set(words) <= _CALENDAR or all(_is_of_duration(token) for token in (*first, *second)):
        return True
    return not rules.is_chance and any(re.search(r"\d[^\d.]|^\w{8,}$|[^\W\d]\d", word) for word in words)


def _is_a_rate(token: Token) -> bool:
    return re.search(rf"(?<![\d.]){re.escape(token.text)}{_RATE}", token.line[:5000]) is not None


def _is_of_duration(token: Token) -> bool:
    if token.is_number:
        return bool(_unit_after(token))
    return bool(_UNITS.fullmatch(token.text))


def _unit_after(token: Token) -> str:
    match = re.search(rf"(?<![\d.]){re.escape(token.text)} ?({_UNITS.pattern})\b", token.line[:5000])
    return "" if not match else match[1]


def _without_control(mismatch: Mismatch, found: Measure, rules: Rules) -> Measure:
    """With no control run, only the records' own facts can show that something is a reading of the clock."""
    if rules.is_chance:
        return replace(found, agreement="random")
    if len(mismatch.first) != 1 or len(mismatch.second) != 1:
        return found
    pair = list(zip((mismatch.first[0], mismatch.second[0]), rules.records, strict=True))
    (a, _), (b, _) = pair
    is_clock = all(is_date_of(token.text, record) for token, record in pair)
    if a.is_number and b.is_number:
        is_clock = is_clock or all(is_moment(float(token.text), record) for token, record in pair)
        is_clock = is_clock or any(_shows(a, p) and _shows(b, q) for p, q in rules.readings)
    elif rules.is_timed or a.text.startswith("0x"):
        is_clock = is_clock or all(any(map(str.isdecimal, token.text)) for token in (a, b))
    if is_clock:
        return replace(found, agreement="clock", is_large=False)
    if rules.is_timed:
        return replace(found, agreement="unchecked")
    return found


def _excerpt(tokens: Sequence[Token]) -> str:
    """Return the line that some tokens are on, or the part of a long one around them."""
    if not tokens:
        return "(nothing)"
    line, text = tokens[0].line.strip(), tokens[0].text
    if len(line) <= 120:
        return line
    start = max(0, line.find(text) - 40)
    return ("..." if start else "") + line[start : start + 100] + "..."


def _place(mismatch: Mismatch, part: Part) -> str:
    where = f", line {mismatch.row + 1}"
    if not (part.is_table and part.lines and mismatch.first and mismatch.row):
        return where
    heading, token = next(part.lines(), "")[:10_000], mismatch.first[0]
    separator = max(",\t;", key=heading.count)
    with contextlib.suppress(csv.Error):
        names, cells = (
            next(csv.reader([line.strip("\r\n")], delimiter=separator), []) for line in (heading, token.line)
        )
        columns = [name for name, cell in zip(names, cells, strict=False) if token.text in cell]
        if len(columns) == 1 and columns[0]:
            where += f", column {columns[0]}"
    return where
