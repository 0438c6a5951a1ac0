"""Look at what a statement has left in its variables, without running any of the program's code."""

import os
import sys

import envcheck_torch
import envcheck_unfilled
from envcheck_generators import state_of
from envcheck_values import Fingerprint, attributes_of, is_ordered_by_address, names_of

MYPY = False
if MYPY:
    from typing import Any

    from envcheck_statements import Statement

ABSENT = object()
_SMALL = 10000  # An argument is looked at for a change in place up to this size, unless the call stands alone.


class Variables(object):
    """The variables of one frame, at one moment."""

    def __init__(self, frame, is_traced):
        # type: (Any, bool) -> None
        self.globals, self.locals = frame.f_globals, frame.f_locals
        # Python 3.12 keeps this snapshot of a function's variables, and so would keep their values alive.
        if not is_traced and type(self.locals) is dict and frame.f_code.co_flags & 1:
            self.locals, snapshot = dict(self.locals), self.locals
            snapshot.clear()

    def nearest(self, dotted):
        # type: (str) -> tuple[str, Any]
        """Return as much of a dotted name as can be followed, and its value. Modules and classes are not entered."""
        parts = dotted.partition("[")[0].split(".")
        value = self.locals.get(parts[0], ABSENT)
        if value is ABSENT:
            value = self.globals.get(parts[0], ABSENT)
        for count, part in enumerate(parts[1:], 1):
            inner = attributes_of(value) if not isinstance(value, (type, type(sys))) else {}
            if part not in inner:
                return ".".join(parts[:count]), value
            value = inner[part]
        return ".".join(parts), value

    def all(self):
        # type: () -> list[tuple[str, Any]]
        return sorted(dict(self.globals, **self.locals).items(), key=lambda pair: pair[0])

    def value(self, dotted):
        # type: (str) -> Any
        found, value = self.nearest(dotted)
        return value if found == dotted else ABSENT


def add_values(fingerprint, statement, variables):
    # type: (Fingerprint, Statement, Variables) -> None
    """Add what a statement has assigned, or may have changed in place."""
    for name in statement.assigns + statement.changes + statement.passes:
        found, value = variables.nearest(name)
        is_made = name in statement.assigns
        if envcheck_unfilled.is_unfilled(name, statement, variables):
            fingerprint.leaves[found] = {"kind": "opaque"}
            part = envcheck_unfilled.filled_part(name, statement, variables)
            if part is not None:
                fingerprint.add(name + "[...]", part)
        elif statement.gives_a_descriptor and type(value) is int:  # Its number depends on what else is open.
            fingerprint.leaves[found] = {"kind": "opaque"}
        elif value is ABSENT or found in fingerprint.leaves:
            continue
        elif not is_made and "torch.Optimizer" in names_of(type(value)):
            for name_of_model, model in envcheck_torch.models_of(value, variables.all()):
                fingerprint.add(name_of_model, model)
        elif is_made or (name in statement.changes and not _is_immutable(value)) or _is_small(value):
            fingerprint.add(found, value)


def _is_immutable(value):
    # type: (Any) -> bool
    return value is None or isinstance(value, (int, float, str, bytes))


def _is_small(value):
    # type: (Any) -> bool
    if type(value).__name__ == "ndarray":
        return bool(value.size <= _SMALL)
    return state_of(value) is not None or (type(value) in (list, dict, set) and len(value) <= _SMALL // 100)


def goes_through_addresses(statement, variables):
    # type: (Statement, Variables) -> bool
    """Return whether a statement may go through a set of objects, which come in the order of their addresses."""
    return any(is_ordered_by_address(variables.value(name)) for name in statement.iterates + statement.passes)


def reads_clock(statement, variables):
    # type: (Statement, Variables) -> bool
    """Return whether a statement calls a function of the `time` module, or asks a date's class for the present."""
    for name in statement.calls:
        value = variables.nearest(name)[1]
        for part in name.split(".")[1:]:
            if isinstance(value, type(sys)):
                value = vars(value).get(part, value)
        if isinstance(value, type) and name.endswith((".now", ".utcnow", ".today")):
            return True
        if (
            isinstance(value, type(len))
            and value.__module__ == "time"
            and value.__name__ not in ("sleep", "mktime", "strptime")
        ):
            return True
    return False


def named_paths(statement, variables):
    # type: (Statement, Variables) -> list[str]
    """Return the texts that a statement hands to a call, if they could name a file."""
    values = [variables.value(name) for name in statement.reads] + statement.strings if statement.calls else []
    texts = [str(value) for value in values if type(value) is str or type(value).__name__.endswith("Path")]
    return [text for text in texts if len(text) < 300 and ("." in text or os.sep in text) and "\0" not in text]
