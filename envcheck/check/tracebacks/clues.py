"""What an error asks of a package's releases."""

import builtins
import re
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from envcheck.base.values import replace
from envcheck.check.tracebacks.frames import Frame
from envcheck.check.tracebacks.names import USUAL_ALIASES, dotted_names
from envcheck.check.tracebacks.tracebacks import LoggedError

_ANNOUNCES = re.compile(
    r"(?i)\b(removed|no longer|deprecated|renamed|not supported anymore|discontinued|has moved|replaced (by|with))\b"
)
_CALLEE = r"(?P<callee>[\w.]+)\(\) "
_MOST_CANDIDATES = 3


class MisfitCall(Struct, frozen=True):
    """What Python's message tells of a call that does not fit."""

    positional: int = 0
    missing: str = ""  # A parameter that got no argument.
    repeated: str = ""  # One that got two.


class Clue(Struct, frozen=True):
    """One question, for the package with a top-level module."""

    kind: Literal[
        "module", "import", "attribute", "method", "inherited", "keyword", "passes", "call", "announcement", "check"
    ]
    root: str
    name: str  # A dotted name, a callee or a text.
    homes: tuple[str, ...] = ()  # The modules in which a callee is likely to be.
    keyword: str = ""
    call: MisfitCall = MisfitCall()


def clues_in(error: LoggedError) -> Iterator[Clue]:
    """Yield the questions that could explain an error, the likeliest first."""
    message = error.message
    if "partially initialized" in message or "consider renaming" in message:
        return
    names = list(dict.fromkeys(dotted_names(error)))
    for kind, name in names:
        if "." in name.strip(".") and not name.startswith("."):
            way: Any = "attribute" if error.type == "AttributeError" else "import"
            yield Clue("module" if kind == "module" else way, name.partition(".")[0], name)
    if names:
        return
    if match := re.search(r"(?:'(\w+)' object|type object '(\w+)') has no attribute '(\w+)'", message):
        yield from _of_member(match[1] or match[2], match[3], error)
    elif match := re.search(_CALLEE + r"got an unexpected keyword argument '(?P<keyword>\w+)'", message):
        yield from (replace(clue, keyword=match["keyword"]) for clue in _callees("keyword", match["callee"], error))
        for frame in error.installed_frames[-1:] if not error.is_in_own_code else ():
            if re.search(rf"\b{match['keyword']}=", frame.code):  # A library may have begun to pass it.
                yield Clue("passes", frame.root, frame.path, keyword=match["keyword"])
    elif match := re.search(_CALLEE + r"takes .{0,40} arguments? (?:but |\()(?P<given>\d+)", message):
        yield from (
            replace(clue, call=MisfitCall(int(match["given"]))) for clue in _callees("call", match["callee"], error)
        )
    elif match := re.search(_CALLEE + r"missing \d+ required [\w-]+ arguments?: '(?P<name>\w+)'", message):
        yield from (
            replace(clue, call=MisfitCall(missing=match["name"])) for clue in _callees("call", match["callee"], error)
        )
    elif match := re.search(_CALLEE + r"got multiple values for (?:keyword )?argument '(?P<name>\w+)'", message):
        yield from (
            replace(clue, call=MisfitCall(repeated=match["name"])) for clue in _callees("call", match["callee"], error)
        )
    elif (frames := error.installed_frames) and not error.is_in_own_code:
        yield from _of_text(message, frames[-1])


def _aliases(error: LoggedError) -> dict[str, str]:
    """Return what the names in a traceback's code stand for, by its imports and else by custom."""
    aliases = dict(USUAL_ALIASES)
    aliases |= {alias: module for module, alias in re.findall(r"import ([\w.]+) as (\w+)", error.code)}
    return aliases | {
        name: f"{module}.{name}" for module, name in re.findall(r"from ([\w.]+) import (\w+)", error.code)
    }


def _roots(error: LoggedError) -> list[str]:
    """Return the packages that a traceback passes through or that its code names, the innermost first."""
    aliases = _aliases(error)
    named = [aliases.get(name, name).partition(".")[0] for name in re.findall(r"(?<![\w.])(\w+)\.\w", error.code)]
    return list(dict.fromkeys([*error.modules, *reversed(named)]))


def _of_member(owner: str, member: str, error: LoggedError) -> Iterator[Clue]:
    if hasattr(builtins, owner) or owner in ("NoneType", "function", "module"):
        return
    homes = tuple(frame.module for frame in reversed(error.installed_frames))
    for root in _roots(error):
        yield Clue("method", root, f"{owner}.{member}", tuple(home for home in homes if home.startswith(root)))
    if member.count("_") >= 2:  # The class may be the user's own, with a base from a package.
        messengers = {frame.root for frame in error.installed_frames if frame.function == "__getattr__"}
        yield from (Clue("inherited", root, member) for root in _roots(error) if root not in messengers)


def _callees(kind: Any, named: str, error: LoggedError) -> Iterator[Clue]:
    """The message may name only `__init__`, or a helper that got the arguments. The calls in the trace count too."""
    aliases, frames = _aliases(error), error.installed_frames
    name = re.sub(r"^.*<locals>\.|\.?__(init|new)__$", "", named)
    calls = []
    for text in reversed(re.findall(r"([A-Za-z_][\w.]*)\(", error.code)):
        first, dot, rest = text.partition(".")
        calls.append((aliases.get(first, first) + dot + rest).rpartition(".")[::2])
    names = [name] if name else []
    if not name or "." not in name:
        names += [last for _, last in calls if last[:1].isupper() and not name][:_MOST_CANDIDATES]
    names += [last for _, last in calls if kind == "keyword" and not hasattr(builtins, last)][:1]
    for callee in dict.fromkeys(names):
        owners = [owner for owner, last in calls if last == callee.rpartition(".")[2] and owner]
        roots = [*(owner.partition(".")[0] for owner in owners), *_roots(error)]
        for root in dict.fromkeys(roots):
            homes = [home for home in (*owners, *(frame.module for frame in reversed(frames))) if home.startswith(root)]
            yield Clue(kind, root, callee, tuple(homes))


def _of_text(message: str, frame: Frame) -> Iterator[Clue]:
    """Yield the longest run of plain words in a message. Quotes, numbers and names are filled in when it is raised."""
    runs = re.findall(r"[A-Za-z][a-z]*(?:,? [A-Za-z][a-z]*\b(?![_.(]\w)){3,5}", message[:400])
    kind: Any = "announcement" if _ANNOUNCES.search(message) else "check"
    for text in sorted(runs, key=len, reverse=True)[:_MOST_CANDIDATES]:
        yield Clue(kind, frame.root, text, (frame.module,), keyword=frame.function)
