"""Run a program under the conditions of other machines, and find those that move its results.

All conditions are switched together, in two rounds, so a steady program runs three times. Only where a round moves a
result does `isolate` look for the conditions that do it.
"""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.results.comparison import Difference
from envcheck.results.conditions.switches import (
    CONDITIONS,
    Switch,
    hold_of,
    in_words,
    other_switches,
    shown_parts,
    uses_a_gpu,
    variables_of,
)
from envcheck.results.records import Conditions, Look, Run
from envcheck.search.comparer import Compared, Comparer, Unsteady
from envcheck.search.holding import with_gpu_order_held
from envcheck.search.isolating import Experiment, isolate
from envcheck.search.session import BudgetSpent
from envcheck.solve.candidates import Candidate

Switches = Mapping[str, Switch]  # By condition.
Status = Literal["same", "different", "unavailable"]
_BY_PROCESSOR = ("cpu-features", "blas-kernel")


class Verdict(Struct, frozen=True):
    """How the results fare under one condition."""

    name: str
    status: Status
    detail: str  # What it was switched to, or why it could not be.
    compared: Compared | None = None  # For one that is different.
    differences: tuple[Difference, ...] = ()
    switches: tuple[Switch, ...] = ()  # Its own, and those that it needs beside it.

    def unsteady(self, difference: Difference) -> Unsteady | None:
        """Return one of its differences as that of a condition which varies from run to run, if it is such a one."""
        assert self.compared is not None
        if self.name == "gpu-order":
            return self.compared.unsteady[0]
        if self.name == "hash-seed" and (hold := hold_of(self.name, self.compared.runs[0].record.conditions)):
            return Unsteady(hold, difference)
        return None


class Held(Struct, frozen=True):
    """Switches under which the results did not move, whatever else was switched."""

    switches: tuple[Switch, ...]
    seconds: float
    keeps_results: bool  # They are those that the program gives with no switch.


def moving(compared: Compared) -> list[Difference]:
    """Return the differences that move a result, and are not the program's own chance."""
    comparison = compared.comparison
    return [item for item in comparison.errors if not item.is_random and (item.results or not comparison.has_results)]


@dataclass
class Variation(Experiment[str, Switch]):
    """One program under the conditions in `names`. `fixed` has the variables that its settings give it."""

    comparer: Comparer
    side: Candidate
    names: Collection[str] = tuple(CONDITIONS)
    fixed: Collection[str] = ()
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    by_chance: Compared | None = None  # Two runs with no switch, if their results differ whatever is held.
    unchecked: list[str] = field(default_factory=list)
    _glances: dict[object, Compared] = field(default_factory=dict)

    @property
    def base(self) -> Run:
        return self._run(self.side)

    @property
    def here(self) -> Conditions:
        return self.base.record.conditions

    def run(self) -> None:
        """Give each condition its verdict. If the time runs out, those that are known stay."""
        for switches in self._rounds(self.names):
            self._judge({name: item for name, item in switches.items() if not self._is(name, "different")})
        for name in self.names:
            self.verdicts.setdefault(name, self._without_a_switch(name))
        if self.by_chance:
            unknown = "the results vary by themselves"
            self.verdicts |= {name: Verdict(name, "unavailable", unknown) for name in self._with_status("same")}

    def held(self) -> Held | None:
        """Return the switches that hold every condition that matters, once a run has shown that they do."""
        different = self._with_status("different")
        needed = set(different)
        if any(CONDITIONS[name].is_rounding for name in different if name != "gpu-order"):
            needed.update(_BY_PROCESSOR)  # Wider instructions than this machine has could not be tried.
        while holds := [switch for name in CONDITIONS if name in needed and (switch := self._hold_of(name))]:
            label = f"{self.side.label} with {some(switch.condition for switch in holds)} held"
            side = replace(self.side, label=label, variables=variables_of(holds))
            if self._run(side).record.exit_code != self.base.record.exit_code:
                return None
            rest = Variation(self.comparer, side, [name for name in self.names if name not in needed], self.fixed)
            rest.run()
            if rest.by_chance:
                return None
            if not (more := rest._with_status("different")):
                is_kept = not moving(self.comparer.at_a_glance(self.side, side))
                return Held(tuple(holds), rest.base.seconds, is_kept)
            needed.update(more)
        return None

    def choices(self) -> Iterator[tuple[Switch, ...]]:
        """Yield the ways to switch the conditions that move a result: each by itself, and then all together."""
        rounds = list(self._rounds(self._with_status("different")))
        yield from ((switch,) for switches in rounds for switch in switches.values())
        yield from (tuple(switches.values()) for switches in rounds if len(switches) > 1)

    def turns(self, changes: Switches) -> bool:
        """A run that fails under the switches turns too, so that the switch to blame is found."""
        return bool(changes) and bool(moving(self._glance(changes)))

    def _hold_of(self, name: str) -> Switch | None:
        if name == "gpu-order" and self._is(name, "different"):
            return self.verdicts[name].switches[0]
        return hold_of(name, self.here)

    def _is(self, name: str, status: Status) -> bool:
        return name in self._with_status(status)

    def _with_status(self, status: Status) -> list[str]:
        return [name for name, verdict in self.verdicts.items() if verdict.status == status]

    def _rounds(self, names: Collection[str]) -> Iterator[Switches]:
        """Yield the switches that are tried together. Leaving the GPU would hide what its own switches do."""
        together = [other_switches(name, self.here) for name in names if name != "device"]
        for switches in itertools.zip_longest(*together):
            yield {switch.condition: switch for switch in switches if switch}
        if "device" in names:
            yield from ({"device": switch} for switch in other_switches("device", self.here))

    def _judge(self, switches: Switches) -> None:
        rest = dict(switches)
        if rest:
            self._hold_chance(self._glance(rest))
        while self.turns(rest) and (cause := isolate({}, rest, self)):
            self._blame(cause)
            rest = {name: switch for name, switch in rest.items() if name not in cause}
        if not rest:
            return
        compared = self._glance(rest)
        self.unchecked += [text for text in _unchecked(compared) if text not in self.unchecked]
        for name, switch in rest.items():
            if not self._is(name, "same"):
                self.verdicts[name] = self._unmoved(switch, compared)

    def _hold_chance(self, compared: Compared) -> None:
        """Where the results vary by themselves, hold the order of a GPU's sums, or else note what varies."""
        if self.by_chance or not any(item.is_random for item in compared.comparison.errors):
            return
        side = self.side
        found = with_gpu_order_held(self.comparer, self.comparer.with_itself(side), lambda held: held.with_itself(side))
        if any(item.results or not found.comparison.has_results for item in found.comparison.errors):
            self.by_chance = found
        for item in found.unsteady:
            self.comparer = self.comparer.under(item.hold.variables)
            self._glances.clear()
            detail = "it varies from run to run"
            self.verdicts["gpu-order"] = Verdict(
                "gpu-order", "different", detail, found, (item.difference,), (item.hold,)
            )

    def _unmoved(self, switch: Switch, compared: Compared) -> Verdict:
        name, after = switch.condition, compared.runs[1].record.conditions
        if fixed := [variable for variable, _ in switch.variables if variable in self.fixed]:
            return Verdict(name, "unavailable", f"the project holds it with {some(fixed)}")
        if unmoved := switch.unmoved(self.here, after):
            kept = in_words({part: self.here[name][part] for part in unmoved})
            return Verdict(name, "unavailable", f"the switch had no effect: it stayed {kept}")
        if _unchecked(compared):
            return Verdict(name, "unavailable", "not every result could be compared")
        return Verdict(name, "same", self._change(switch, after), switches=(switch,))

    def _blame(self, cause: Switches) -> None:
        ran = self._glance(cause).runs[1].record
        has_failed = ran.exit_code != self.base.record.exit_code
        if has_failed and (not ran.conditions or "device" in cause):  # It was killed, or it needs its GPU.
            why = f"the program does not run so: {ran.error or f'exit status {ran.exit_code}'}"
            self.verdicts |= {name: Verdict(name, "unavailable", why) for name in cause}
            return
        found = self._glance(cause)
        self._note(cause, found)
        closer = self.comparer.compare(self.side, self._switched(cause))
        self._note(cause, closer if moving(closer) else found)

    def _note(self, cause: Switches, found: Compared) -> None:
        for name, switch in cause.items():
            detail = self._change(switch, found.runs[1].record.conditions)
            beside = [item for item in cause.values() if item is not switch]
            self.verdicts[name] = Verdict(name, "different", detail, found, tuple(moving(found)), (switch, *beside))

    def _change(self, switch: Switch, after: Conditions) -> str:
        before, read = self.here[switch.condition], after.get(switch.condition, {})
        now = {part: read.get(part, value) for part, value in switch.wanted}
        return f"{in_words({part: before[part] for part in now})} → {in_words(now)}"

    def _without_a_switch(self, name: str) -> Verdict:
        parts = shown_parts(self.here.get(name, {}))
        if name in ("gpu-order", "device") and not uses_a_gpu(self.here):
            parts = {}
        if name == "gpu-order" and uses_a_gpu(self.here):
            if not self._glances:
                self._hold_chance(self.comparer.with_itself(self.side))
            return self.verdicts.get(name, Verdict(name, "same", "the results repeat"))
        if not parts:
            return Verdict(name, "unavailable", CONDITIONS[name].absence)
        return Verdict(name, "unavailable", f"this machine can take nothing but {in_words(parts)}")

    def _switched(self, switches: Switches) -> Candidate:
        ordered = [switches[name] for name in CONDITIONS if name in switches]
        label = f"{self.side.label}, switching {some((item.condition for item in ordered), 3)}"
        return replace(self.side, label=label, variables=self.side.variables + variables_of(ordered))

    def _glance(self, switches: Switches) -> Compared:
        side = self._switched(switches)
        if side.identity not in self._glances:
            self._run(side)
            self._glances[side.identity] = self.comparer.at_a_glance(self.side, side)
        return self._glances[side.identity]

    def _run(self, side: Candidate) -> Run:
        run = self.comparer.run(side, Look())
        if run.was_stopped:
            raise BudgetSpent("the time limit was reached while the program was running")
        return run


def _unchecked(compared: Compared) -> Sequence[str]:
    """Return what could not be compared. Values on the way do not count here, since only results decide."""
    return [text for text in compared.comparison.unchecked if not text.endswith("not every item of it was seen")]
