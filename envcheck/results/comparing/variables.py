"""What is known of each variable as a comparison walks through the steps: where its differences came from."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from msgspec import Struct

from envcheck.results.comparison import Difference


class Trace(Struct, frozen=True):
    """What one leaf carries with it, or all that a statement reads."""

    causes: frozenset[Difference] = frozenset()
    files: frozenset[str] = frozenset()  # For a handle: the files that it writes to.
    bits: int = 64
    scale: float = 0.0  # Of its floats.
    is_opaque: bool = False  # A call of one of its methods may change it unseen.
    is_clock: bool = False
    has_noise: bool = False
    is_signed: bool = False  # It has items of both signs, which can cancel.
    noise: tuple[tuple[float, float], ...] = ()  # See `Rules`.
    readings: tuple[tuple[float, float], ...] = ()


def merged(traces: Sequence[Trace], scale: Callable[[Iterable[float]], float] = max) -> Trace:
    """Return what several traces carry together."""
    if len(traces) <= 1:
        return next(iter(traces), Trace())
    return Trace(
        causes=frozenset().union(*(item.causes for item in traces)),
        files=frozenset().union(*(item.files for item in traces)),
        bits=min(item.bits for item in traces),
        scale=scale([item.scale for item in traces if item.scale] or [0]),
        is_clock=any(item.is_clock for item in traces),
        has_noise=any(item.has_noise for item in traces),
        is_signed=any(item.is_signed for item in traces),
        noise=tuple(dict.fromkeys(pair for item in traces for pair in item.noise))[-200:],
        readings=tuple(dict.fromkeys(pair for item in traces for pair in item.readings))[-200:],
    )


@dataclass
class Variables:
    """The traces by function, variable and path. A name that a function has not set is looked for outside it."""

    _paths: dict[tuple[str, str], dict[str, Trace]] = field(default_factory=dict)
    _last_scope: dict[str, str] = field(default_factory=dict)

    def read(self, scope: str, name: str) -> Trace:
        """Return what reading `table[price]` or `model.weights` takes from its variable."""
        paths = self._variable(scope, _root(name))
        starts = (name, re.sub(r"\.(\w+)$", r"[\1]", name))
        inside = [trace for path, trace in paths.items() if any(_is_under(path, start) for start in starts)]
        # The column with the smallest numbers bounds what rounding can do to a table.
        return merged(inside or list(paths.values()), min)

    def at(self, scope: str, path: str) -> Trace:
        return self._variable(scope, _root(path)).get(path, Trace())

    def forget(self, scope: str, name: str) -> None:
        """Note that a variable, or an attribute of one, has been given a new value."""
        if name == _root(name):
            self._paths[scope, name] = {}
            self._last_scope[name] = scope
            return
        paths = self._variable(scope, _root(name))
        for path in [path for path in paths if _is_under(path, name)]:
            del paths[path]

    def write(self, scope: str, path: str, trace: Trace) -> None:
        self._variable(scope, _root(path))[path] = trace

    def _variable(self, scope: str, root: str) -> dict[str, Trace]:
        for where in (scope, "", self._last_scope.get(root, "")):
            if (where, root) in self._paths:
                return self._paths[where, root]
        return self._paths.setdefault((scope, root), {})


@lru_cache(2**16)
def _root(path: str) -> str:
    return re.split(r"[ .\[(#]", path, maxsplit=1)[0]


def _is_under(path: str, start: str) -> bool:
    return path.startswith(start) and path[len(start) : len(start) + 1] in ("", ".", "[", " ")
