"""One call that is to be checked, whatever its framework, and the steps from a doubt to a finding."""

import copy
import os

import envcheck_bounds as bounds
import envcheck_ledger as ledger
import envcheck_session as session
import numpy

MYPY = False
if MYPY:
    from typing import Any, Callable, Iterable, Iterator, TypeVar

    Same = TypeVar("Same")

_REPEATS = 5
_BYTES_FOR_AN_ITEM = 100  # The copies in float64, and what comparing them takes.


class _Copyable(object):
    def but(self, **changes):
        # type: (Same, **Any) -> Same
        """Return a copy in which some attributes are others."""
        other = copy.copy(self)
        vars(other).update(changes)
        return other


class Held(_Copyable):
    """A copy on the host of an array, with what it takes to lay it out again. float32 holds the items of bfloat16."""

    def __init__(self, values, form, device, strides=None, offset=0):
        # type: (Any, str, str, tuple[int, ...] | None, int) -> None
        if form not in bounds.BITS and values.dtype.kind not in "biu":
            raise ledger.Unchecked("the audit does not know the type " + form)
        self.values, self.form, self.device, self.strides, self.offset = values, form, device, strides, offset
        self.needs_gradient = False

    def described(self, shape):
        # type: (Any) -> str
        strides = " with strides %s" % list(self.strides) if self.strides else ""
        return "%s%s%s" % (self.form, list(shape), strides)

    def coarsened(self, way):
        # type: (int) -> Any
        if self.form not in bounds.BITS:
            return self.values
        return bounds.coarsened(self.values, bounds.BITS[self.form], way)


class Slot(object):
    """The place of an array among a call's arguments. It prints as the variable that a probe has for it."""

    def __init__(self, number):
        # type: (int) -> None
        self.number = number

    def __repr__(self):
        # type: () -> str
        return "x%d" % self.number


def mapped(function, value):
    # type: (Callable[[Any], Any], Any) -> Any
    """Apply a function to all that lies in some lists, tuples and dictionaries."""
    if isinstance(value, (list, tuple)):
        items = [mapped(function, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, dict):
        return {key: mapped(function, item) for key, item in value.items()}
    return function(value)


def leaves_of(value):
    # type: (Any) -> list[Any]
    leaves = []  # type: list[Any]
    mapped(leaves.append, value)
    return leaves


def with_slots(arguments, kind):
    # type: (Any, Any) -> tuple[Any, list[Any]]
    """Return some arguments with slots in the place of the arrays, and those. An array that comes twice has one."""
    arrays = list({id(item): item for item in leaves_of(arguments) if isinstance(item, kind)}.values())
    slots = {id(item): Slot(number) for number, item in enumerate(arrays)}
    return mapped(lambda item: slots.get(id(item), item), arguments), arrays


def filled(template, arrays):
    # type: (Any, list[Any]) -> Any
    return mapped(lambda item: arrays[item.number] if isinstance(item, Slot) else item, template)


def spelled(function, template):
    # type: (str, Any) -> str
    """Return the code of a call."""
    words = [repr(item) for item in template[0]] + ["%s=%r" % pair for pair in template[1].items()]
    return "%s(%s)" % (function, ", ".join(words))


def need_room(items):
    # type: (float) -> None
    """Refuse a check that would take more than half of the host's free memory."""
    if items * _BYTES_FOR_AN_ITEM > 2**28 and items * _BYTES_FOR_AN_ITEM > _free_memory() / 2:
        raise ledger.Unchecked(ledger.TOO_LARGE)


def _free_memory():
    # type: () -> float
    """Return the bytes that the machine has left, and each control group around this process, as of a Slurm job."""
    if not os.path.exists("/proc/meminfo"):
        return 4e9
    amounts = [1024 * float(row.split()[1]) for row in _rows_of("/proc/meminfo") if row.startswith("MemAvailable")]
    for row in _rows_of("/proc/self/cgroup"):
        _, controller, path = row.split(":", 2)
        names = ("memory.limit_in_bytes", "memory.usage_in_bytes") if controller else ("memory.max", "memory.current")
        parts = path.split("/")
        for depth in range(1, len(parts) + 1):
            folder = "/sys/fs/cgroup/%s%s/" % (controller, "/".join(parts[:depth]))
            limit, used = (_rows_of(folder + name) for name in names)
            if limit and used and limit[0].isdigit():
                amounts.append(float(limit[0]) - float(used[0]))
    return min(amounts or [4e9])


def _rows_of(path):
    # type: (str) -> list[str]
    if not os.path.exists(path):
        return []
    with open(path) as stream:
        return stream.read().splitlines()


class Case(_Copyable):
    """A call, with copies of its inputs. Its outputs are a list, which has None for what is not to be compared."""

    package = ""
    can_shrink = False
    gap = ""  # Why the call does not count as checked, if its reference has had to lean on the kernel itself.

    def __init__(self, name, template, inputs):
        # type: (str, Any, list[Held]) -> None
        self.name, self.template, self.inputs = name, template, inputs

    @property
    def values(self):
        # type: () -> list[Any]
        return [item.values for item in self.inputs]

    def run(self):
        # type: () -> list[Held | None]
        """Make the call again, as the program has made it, on fresh copies."""
        raise NotImplementedError

    def reference(self, values):
        # type: (list[Any]) -> list[Any]
        """Return the right outputs for some inputs."""
        raise NotImplementedError

    def terms(self, found):
        # type: (list[Any]) -> bounds.Terms
        bits = min([53] + [bounds.BITS.get(item.form, 53) for item in self.inputs])
        shapes = [[item.shape for item in arrays if item is not None] for arrays in (self.values, found)]
        return bounds.Terms(self.values, bits, bounds.length_of_sums(*shapes))

    def alternatives(self, terms):
        # type: (bounds.Terms) -> Iterator[list[Any]]
        """Yield other outputs that are as right as the reference."""
        failures = 0
        for values in bounds.shaken(self.values, terms) if terms.inputs else ():
            try:
                yield self.reference(values)
            except Exception:
                failures += 1
        if failures > 6:
            raise ledger.Unchecked("its inputs lie within rounding of ones that it refuses")

    def unique(self, outputs):
        # type: (list[Any]) -> list[Any]
        """Return what is the same in every right answer."""
        return outputs

    def settled(self, found, expected):
        # type: (list[Any], list[Any]) -> list[Any]
        """Return the reference with the found items wherever the operation leaves a choice."""
        return expected

    def ways_round(self):
        # type: () -> Iterable[tuple[str, Callable[[], list[Held | None]]]]
        """Return what the user might do, each with the call that tries it."""
        return ()

    def described_inputs(self):
        # type: () -> list[str]
        return [item.described(item.values.shape) for item in self.inputs]

    def position_in_whole(self, output, position):
        # type: (int, list[int]) -> list[int]
        """Return where an item lies in the program's own output, of which the case may have a part."""
        return position

    def name_of_output(self, number, count):
        # type: (int, int) -> str
        """The outputs end with the inputs as they are after the call."""
        answers = count - len(self.inputs)
        if number >= answers:
            return "input %d after the call" % (number - answers + 1)
        return "output %d" % (number + 1) if answers > 1 else "its answer"

    def code(self, miss, variables):
        # type: (bounds.Miss, list[str]) -> tuple[list[str], list[str]]
        """Return the head of a probe, and its lines that turn the code of some numpy arrays into `found`."""
        raise NotImplementedError

    def miss(self, outputs):
        # type: (list[Held | None]) -> bounds.Miss | None
        """Return what is wrong with some outputs."""
        with numpy.errstate(all="ignore"):
            found = [item and item.values for item in outputs]
            expected = self.reference(self.values)
            terms = self.terms(found)
            forms = [item.form if item else "" for item in outputs]
            found, expected = self.unique(found), self.unique(self.settled(found, expected))
            for number, (mine, right) in enumerate(zip(found, expected)):
                if mine is not None and right is not None and mine.shape != right.shape:
                    if number == 0 and mine.size != right.size:
                        raise ledger.Unchecked("its answer has another shape on the CPU")
                    expected[number] = right.reshape(mine.shape) if mine.size == right.size else None
                if mine is not None and bounds.is_inexact(mine) and forms[number] not in bounds.BITS:
                    forms[number] = "float64"  # The values that some indices point to.
            if not any(mine is not None and right is not None for mine, right in zip(found, expected)):
                raise ledger.Unchecked("it has no answer to compare")
            miss = bounds.miss_in(found, forms, expected, terms, map(self.unique, self.alternatives(terms)))
            if miss and bounds.is_out_of_range(terms):
                raise ledger.Unchecked("its inputs are at the end of their type's range")
            return miss

    def shows(self, run):
        # type: (Callable[[], list[Held | None]]) -> bool | None
        """Return whether a run is wrong, or None if it cannot be made."""
        try:
            return self.miss(run()) is not None
        except Exception:
            return None


class CompiledCase(Case):
    """A call of compiled code. Its reference is the same code step by step, and rounding is put into every step."""

    length = 1.0  # Of the longest sum that the steps have taken.
    may_have_overflowed = True

    def step_by_step(self, values, way=None):
        # type: (list[Any], int | None) -> list[Any]
        """Return the outputs. With a way to round, each step's answer is made a few bits less precise."""
        raise NotImplementedError

    def reference(self, values):
        # type: (list[Any]) -> list[Any]
        return self.step_by_step(values)

    def terms(self, found):
        # type: (list[Any]) -> bounds.Terms
        return bounds.terms_of_steps(self.values, self.length, self.may_have_overflowed)

    def alternatives(self, terms):
        # type: (bounds.Terms) -> Iterator[list[Any]]
        for way in bounds.WAYS_TO_ROUND:
            yield self.step_by_step([item.coarsened(way) for item in self.inputs], way)


def check(case, outputs, calls):
    # type: (Case, list[Held | None], ledger.Calls) -> bool
    """Judge the outputs of a call, and tell envcheck. Returns whether they are right."""
    miss = case.miss(outputs)
    if miss is None and case.gap:
        calls.close(case.gap)
        return True
    ledger.tell_checked(calls.key, calls.name)
    if miss is None:
        return True
    ledger.WRONG.add((calls.name, calls.place))
    worst = miss.worst[0]
    position = [int(item) for item in numpy.unravel_index(worst, miss.found.shape)]
    facts = {
        "package": case.package,
        "name": case.name,
        "inputs": case.described_inputs(),
        "device": max([item.device for item in case.inputs + [item for item in outputs if item]]),
        "output": case.name_of_output(miss.output, len(outputs)),
        "position": case.position_in_whole(miss.output, position),
        "count": miss.count,
        "size": int(miss.found.size),
        "expected": _shown(miss.expected.flat[worst], miss.found.flat[worst]),
        "found": _shown(miss.found.flat[worst], miss.expected.flat[worst]),
        "repeats": any(case.shows(case.run) for _ in range(_REPEATS)),
    }  # type: dict[str, Any]
    if facts["repeats"]:
        working = (text for text, run in case.ways_round() if all(case.shows(run) is False for _ in range(2)))
        facts["way_round"] = next(working, "")
        if session.JOB.get("writes_probes"):
            facts.update(session.load("envcheck_shrinking").probe_for(case))
    session.emit("miscomputed", file=calls.place[0], line=calls.place[1], **facts)
    return False


def _shown(number, other):
    # type: (Any, Any) -> str
    """Return a number with seven digits, or with all of them if it takes more to tell it from another."""
    short, short_other = (format(item.item(), ".7g") for item in (number, other))
    return short if bounds.is_inexact(number) and short != short_other else repr(number.item())
