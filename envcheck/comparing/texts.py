"""Compare two texts, such as printed output, apart from how a library spells its values."""

import re

from envcheck.model.records import HIDDEN, Agreement, Tolerance

_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?L?(?![\w.])")
# What one release of numpy, pandas or Python prints around a value, and another does not.
_DECORATION = re.compile(
    r"\b(?:np|numpy)\.(?:float|u?int|complex|bool|str|bytes|longdouble)\w*(?=\()"
    r"|\bnp\.(?=True|False)|(?<=True)_|(?<=False)_"
    r"|\b(?:Name|Freq): [^,\n]*(?=,)|\bdtype(?::\s*|=)'?[\w<>|]+(?:\[[^\]]*\])?'?"
    r"|\b(?:Int64|Float64|Range)(?=Index)|\bu(?=')"
    r"|(?<=datetime64)\[[mun]?s|(?<=timedelta64)\[[mun]?s|(?<=\s\s)(?:object|str|string)\b|<\w+Array>|\bLength: \d+,"
)
_PRINTED_RTOL = 1e-9


def compare_texts(a: str, b: str, tolerance: Tolerance, *, coarse: bool = False) -> Agreement:
    """Return how two texts agree. A hidden part matches anything."""
    if a == b:
        return "same"
    if "Array>" in a + b:  # pandas prints such an array over three lines.
        a, b = (_DECORATION.sub("", text) for text in (a, b))
    rows = [[row for row in text.splitlines() if row.strip()] for text in (a, b)]
    if len(rows[0]) != len(rows[1]):  # An array may be wrapped at other places.
        rows = [[" ".join(side)] for side in rows]
    found = {_of_rows(x, y, tolerance, coarse) for x, y in zip(*rows, strict=True)}
    return "differs" if "differs" in found else "form" if "form" in found else "noise" if "noise" in found else "same"


def first_unlike_rows(a: str, b: str, tolerance: Tolerance) -> tuple[str, str]:
    """Return the first line of each text at which they differ."""
    rows = [[*text.splitlines(), "(nothing)"] for text in (a, b)]
    unlike = ((x, y) for x, y in zip(*rows, strict=False) if _of_rows(x, y, tolerance, False) == "differs")
    x, y = next(unlike, (rows[0][0], rows[1][0]))
    return x.strip()[:300], y.strip()[:300]


def _of_rows(a: str, b: str, tolerance: Tolerance, coarse: bool) -> Agreement:
    if a == b or _covers(a, b) or _covers(b, a):
        return "same"
    plain = [_DECORATION.sub("", text) for text in (a, b)]
    words = [re.findall(r"\w+|[^\w\s()\[\],'\"]", _NUMBER.sub(" 0 ", text)) for text in plain]
    if words[0] != words[1]:
        return "differs"
    rtol = tolerance.rtol if tolerance.rtol is not None else 1e-4 if coarse else _PRINTED_RTOL
    pairs = [
        (float(x.rstrip("L")), float(y.rstrip("L")), "." in x + y or "e" in x + y)
        for x, y in zip(*map(_NUMBER.findall, plain), strict=False)
    ]
    if any(
        abs(x - y) > (tolerance.atol or 0) + (rtol if is_float or tolerance.rtol else 0) * max(abs(x), abs(y))
        for x, y, is_float in pairs
    ):
        return "differs"
    return "noise" if any(x != y for x, y, _ in pairs) else "form"


def _covers(pattern: str, text: str) -> bool:
    """Return whether a text is the pattern, with anything in place of its hidden parts."""
    first, *parts = pattern.split(HIDDEN)
    if not parts or not text.startswith(first):
        return False
    position = len(first)
    for part in parts[:-1]:
        if (found := text.find(part, position)) < 0:
            return False
        position = found + len(part)
    return text[position:].endswith(parts[-1])
