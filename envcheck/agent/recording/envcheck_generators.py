"""Take the state of a random generator, and notice when one that no variable holds has moved."""

import os
import sys

import envcheck_torch
from envcheck_imports import after_import
from envcheck_numbers import checksum
from envcheck_wrapping import wrap

MYPY = False
if MYPY:
    from typing import Any

_GLOBAL = (("numpy.random.mtrand", "_rand"), ("random", "_inst"), ("torch", "default_generator"))  # type: Any
_GLOBAL += (("torch.cuda", "default_generators"),)
_IS_CPYTHON = "PyPy" not in sys.version and "Graal" not in sys.version
_STATES = {}  # type: dict[tuple[int, str], str | None]
_UNSEEDED = {}  # type: dict[Any, str | None]
"""The generators that have been made with no seed since the last look, each with its first state."""
_MOST_UNSEEDED = 10
_TWISTERS = {}  # type: dict[int, _Twister]


def state_of(value):
    # type: (Any) -> str | None
    """Return a digest of a random generator's state, or None for any other value."""
    name = type(value).__module__.partition(".")[0] + "." + type(value).__name__
    if name == "numpy.RandomState" or name == "mtrand.RandomState":
        state = value.get_state()
        if isinstance(state, dict):  # It has another algorithm than the usual one.
            return checksum(repr(state["state"]).encode("ascii"))
        return checksum(state[1].astype("<u4").tobytes()) + str(state[2])
    if name == "numpy.Generator":
        return checksum(repr(value.bit_generator.state["state"]).encode("ascii"))
    if name == "torch.Generator":
        return envcheck_torch.state_of_generator(value)
    if name == "random.Random":
        state = value.getstate()[1]
        return "%x" % (state[0] + state[1] + state[-2] + state[-1])
    return None


class _Twister(object):
    """A Mersenne Twister, whose 624 numbers lie inside the object itself.

    Asking for them makes a Python integer of each, after every statement. Seeing that its bytes are as before is free.
    """

    def __init__(self, twister):
        # type: (Any) -> None
        self.twister = twister  # This keeps its memory alive.
        head = object.__basicsize__  # The count of references is there, and changes all the time.
        size = type(twister).__basicsize__ - head
        self.memory = (sys.modules["ctypes"].c_char * size).from_address(id(twister) + head)
        self.last_bytes = b""
        self.last_state = None  # type: str | None

    def state_of(self, generator):
        # type: (Any) -> str | None
        now = self.memory.raw
        if now != self.last_bytes:
            self.last_bytes, self.last_state = now, state_of(generator)
        return self.last_state


def _state_of_global(generator):
    # type: (Any) -> str | None
    twister = getattr(generator, "_bit_generator", generator)
    if id(twister) not in _TWISTERS:
        is_twister = type(twister).__name__ in ("MT19937", "Random") and type(twister).__basicsize__ > 624 * 4
        if not (is_twister and _IS_CPYTHON and hasattr(sys.modules.get("ctypes"), "c_char")):
            return state_of(generator)
        _TWISTERS[id(twister)] = _Twister(twister)
    return _TWISTERS[id(twister)].state_of(generator)


def moved_generators():
    # type: () -> list[tuple[str, dict[str, Any]]]
    """Return a leaf for each global random generator that has moved since the last look, and for a new unseeded one."""
    moved = []
    for module, name in _GLOBAL:
        generator = getattr(sys.modules.get(module), "__dict__", {}).get(name)
        if isinstance(generator, tuple):  # There is one for each card, once CUDA has started. The first stands for all.
            generator = next(iter(generator), None)
        if generator is None:
            continue
        state = _state_of_global(generator)
        key = (os.getpid(), module)  # Python seeds `random` anew in a forked process.
        if state != _STATES.get(key) and _STATES.get(key):
            moved.append((module.replace(".mtrand", "") + " (global)", {"kind": "generator", "digest": state}))
        _STATES[key] = state
    drawn_from = [generator for generator, before in list(_UNSEEDED.items()) if state_of(generator) != before]
    if drawn_from:
        moved.append(("default_rng()", {"kind": "generator", "digest": state_of(drawn_from[0])}))
    _UNSEEDED.clear()
    return moved


def _default_rng(function, *arguments, **keywords):
    # type: (Any, *Any, **Any) -> Any
    generator = function(*arguments, **keywords)
    if all(seed is None for seed in arguments + tuple(keywords.values())) and len(_UNSEEDED) < _MOST_UNSEEDED:
        _UNSEEDED[generator] = state_of(generator)
    return generator


def start():
    # type: () -> None
    """Watch for generators that no variable holds, as in `default_rng().random()` or inside a library."""
    after_import("numpy.random", lambda: wrap(sys.modules["numpy.random"], "default_rng", _default_rng))
