"""Compare one array or text of a value or a result, whatever it holds."""

import math

from envcheck.base.values import replace
from envcheck.results.comparing.rules import Rules
from envcheck.results.comparing.texts import as_text, compare_texts
from envcheck.results.comparison import Measure
from envcheck.results.records import Leaf, Part


def compare_parts(a: Part, b: Part, control: Part | None, rules: Rules) -> Measure:
    """Return how two parts agree. `control` is the first one again, from the control run."""
    x, y = a.leaf, b.leaf
    if "cut" in (x.kind, y.kind):
        return Measure("same" if x.digest and x == y else "unchecked", x.form or y.form)
    if {x.kind, y.kind} & {"opaque", "generator"} or (x == y and (x.items or x.digest or x.blob)):
        return Measure("same")
    if _lengths(x) != _lengths(y):
        found = Measure("differs", _described(x), _described(y), is_large="numbers" in (x.kind, y.kind))
        varies = control is not None and _lengths(control.leaf) != _lengths(x)
        if varies or rules.is_chance:
            return replace(found, agreement="random")
        return found

    if x.kind == y.kind == "numbers":
        from envcheck.results.comparing.numbers import (
            compare_numbers,
        )  # It loads numpy, which equal runs have no need of.

        found = compare_numbers(a, b, control, rules)
    elif a.lines and b.lines:
        return compare_texts(a, b, control, rules)
    else:
        found = _of_items(x, y, control.leaf if control else None, rules)
    if found.agreement == "same" and (x.form, x.shape) != (y.form, y.shape):
        shapes = [f" {list(leaf.shape)}" if x.shape != y.shape else "" for leaf in (x, y)]
        return Measure("form", x.form + shapes[0], y.form + shapes[1])
    return found


def _lengths(leaf: Leaf) -> list[int]:
    return [length for length in leaf.shape if length != 1]


def _of_items(a: Leaf, b: Leaf, control: Leaf | None, rules: Rules) -> Measure:
    """Compare texts by the items that were kept, and else by their digests."""
    if a.digest and a.digest == b.digest:
        return Measure("same")
    found = Measure("form")
    has_items = len(a.items) == len(b.items) and bool(a.items or not math.prod(a.shape))
    for index, (x, y) in enumerate(zip(a.items, b.items, strict=False)):
        if x != y:
            again = as_text(str(control.items[index])) if control and index < len(control.items) else None
            measure = compare_texts(as_text(str(x)), as_text(str(y)), again, rules)
            where = f"[{index}]" if a.shape == (len(a.items),) else ""
            measure = replace(
                measure, a=repr(x), b=repr(y), where=where, is_large=measure.is_large and a.kind != b.kind
            )
            found = max(found, measure, key=lambda item: item.rank)
    if found.agreement in ("differs", "random", "clock") or (has_items and not (a.is_cut or b.is_cut)):
        return found
    if control and control.digest != a.digest:
        return Measure("random" if rules.is_chance else "clock")
    if rules.control is None and rules.is_timed:
        return Measure("clock")
    if not (a.digest and b.digest) or (rules.is_result and has_items):
        return Measure("unchecked")
    return Measure("differs", "a text that was not kept", "another text")


def _described(leaf: Leaf) -> str:
    items = ", ".join(map(str, leaf.items[:4])) + (", ..." if len(leaf.items) > 4 else "")
    if leaf.shape:
        return f"shape {list(leaf.shape)}: {items}".removesuffix(": ")
    return items
