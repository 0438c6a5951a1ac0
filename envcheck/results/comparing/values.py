"""Walk the steps of two runs side by side, and find each place where a difference begins."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from envcheck.base.values import replace
from envcheck.results.comparing.generators import Generators
from envcheck.results.comparing.luck import Luck, Moved
from envcheck.results.comparing.pairing import Pairing, path_identity
from envcheck.results.comparing.parts import compare_parts
from envcheck.results.comparing.rules import BRACKETS, FLOOR, RULINGS, Rules, width_of
from envcheck.results.comparing.variables import Trace, Variables, merged
from envcheck.results.comparison import Agreement, Difference, Gap, Kind, Measure
from envcheck.results.records import Leaf, Record, Run, Statement, Step, rows_of

_ROUNDING = {16: FLOOR[16], 32: FLOOR[32], 64: 1e-11}  # The share of its inputs that a difference may be left with.

_FROM_PYTHON = ("float", "list", "tuple")
_LARGEST_RESIDUE = 1e-3  # However large the inputs are.


class Walk:
    """Statements are known by their index in the first run, which is the one that has the control."""

    def __init__(self, first: Run, second: Run, control: Run | None, rules: Rules, *, shows_first: bool) -> None:
        self.first, self.second, self.control, self.rules = first, second, control, rules
        self.pairing = Pairing(first.record, second.record)
        self._with_control = Pairing(first.record, control.record) if control else None
        self.luck = Luck(self.pairing, self._with_control)
        self.differences: list[Difference] = []
        self.gaps: list[Gap] = []
        self.undecided: dict[int, str] = {}  # Statements, each with a value of which too little was seen.
        self.paired_values = 0
        self.unpaired: set[int] = set()
        self.reach: dict[int, Trace] = defaultdict(Trace)  # All that each statement has read or made.
        self.branches: frozenset[Difference] = frozenset()
        self._shows_first = shows_first  # Whose lines the report gives.
        self._variables = Variables()
        self._test = ""
        self._branches_taken: frozenset[Difference] = frozenset()  # Since that test began.
        self._marks: dict[int | None, frozenset[str]] = {}
        self._by_statement: dict[tuple[int | None, bool], Difference] = {}
        self._by_values: dict[tuple[str, str], frozenset[Difference]] = {}
        self._from_calls: dict[int, frozenset[Difference]] = defaultdict(frozenset)  # By the depth of the call.
        self._from_helpers: frozenset[Difference] = frozenset()
        self._generators = Generators()
        self._writes: dict[int, set[str]] = defaultdict(set)
        self._reads: dict[int, set[str]] = defaultdict(set)
        self._of_files: dict[str, frozenset[Difference]] = defaultdict(frozenset)
        digests = {result.name: result.digest for result in second.record.results}
        changed = [item for item in first.record.results if digests.get(item.name, item.digest) != item.digest]
        self._changed_files = {result.name: result.writers[-1] for result in changed if result.writers}
        self._of_other_programs = {result.name for result in changed if not result.writers}
        for result in first.record.results:
            for statement in result.writers:
                self._writes[statement].add(result.name)
        for opening in first.record.read:
            self._reads[opening.statement].add(opening.name)
        counts = [Counter(step.statement for step in run.record.steps) for run in (first, second)]
        self._uneven = {
            index for index, other in self.pairing.statements.items() if counts[0][index] != counts[1][other]
        }

    def run(self) -> None:
        steps = self.first.record.steps
        for index in _call_by_call(steps):
            again = self._with_control.steps[index] if self._with_control else None
            self._take(index, self.pairing.steps[index], again)

    def trace_of(self, statement: int | None) -> Trace:
        """Return all that has reached a statement. For one that was not recorded, that is what it reads."""
        if statement is None:
            return Trace()
        if statement not in self.reach:
            return self._read(statement)
        return self.reach[statement]

    def branches_around(self, statement: int | None) -> frozenset[Difference]:
        """Return the differences by which only one side enters a block that holds a statement."""
        if statement is None:
            return frozenset()
        statements = self.first.record.statements
        inner = statements[statement]
        heads = [
            index
            for index, item in enumerate(statements)
            if item.file == inner.file and item.line < inner.line <= item.last
        ]
        return frozenset(self._by_statement[index, False] for index in heads if (index, False) in self._by_statement)

    def rules_for(self, statement: int | None, trace: Trace) -> Rules:
        """Return the rules for what a statement makes of some inputs."""
        subtracts = statement is not None and self.first.record.statements[statement].subtracts
        residue = trace.scale * _ROUNDING[trace.bits]
        if not (subtracts or trace.has_noise):  # Then only a sum of items of both signs can cancel.
            residue *= 1e-4 * trace.is_signed
        return replace(
            self.rules,
            bits=trace.bits,
            has_noise=trace.has_noise,
            residue=0 if trace.causes else min(residue, _LARGEST_RESIDUE),
            is_timed=trace.is_clock,
            is_chance=any(cause.is_random for cause in trace.causes),
            noise=trace.noise,
            readings=trace.readings,
            marks=self._marks_in(statement) | (RULINGS if trace.causes else frozenset()),
        )

    def _marks_in(self, statement: int | None) -> frozenset[str]:
        """Return the signs in a statement's quoted texts."""
        if statement is not None and statement not in self._marks:
            code = "\n".join(rows_of(self.first.record, statement))
            quoted = re.findall(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*["]""", code)
            self._marks[statement] = (RULINGS | BRACKETS).intersection(re.sub(r"\{.*?\}|%\(\w+\)", "", "".join(quoted)))
        return self._marks.get(statement, frozenset())

    def gap(self, statement: int | None, name: str, measure: Measure, kind: Kind = "value", run: int = 1) -> Gap:
        """Return a measure at a statement, in the lines of the side that the report shows."""
        if statement is None:
            return Gap(None, None, name, measure, kind)
        record = self.first.record
        if not self._shows_first and statement in self.pairing.statements:
            record, statement = self.second.record, self.pairing.statements[statement]
        return gap_at(record, statement, name, measure, kind, run)

    def blame(self, statement: int | None, gap: Gap, known: Iterable[Difference]) -> frozenset[Difference]:
        """Return the known differences that explain a gap, or else a new one that begins there."""
        is_random = gap.measure.agreement == "random"
        causes = frozenset(cause for cause in known if cause.is_random == is_random)
        for cause in causes:
            if cause.gap.measure.agreement == "same":  # A generator has led to something at last.
                cause.gap = replace(cause.gap, name=gap.name, measure=gap.measure)
        if causes:
            return causes
        for name in self._reads.get(-1 if statement is None else statement, ()):
            if name in self._changed_files:  # The statement has only read the difference back.
                statement = self._changed_files[name]
                gap = self.gap(statement, name, gap.measure, "file")
        if (statement, is_random) not in self._by_statement:
            self._by_statement[statement, is_random] = self.begin(gap, is_random=is_random)
        difference = self._by_statement[statement, is_random]
        if gap.measure.rank[:2] > difference.gap.measure.rank[:2] and gap.run == difference.gap.run:
            kind = "random" if is_random else gap.kind
            difference.gap = replace(gap, kind=kind)
        return frozenset([difference])

    def begin(self, gap: Gap, *, is_random: bool = False) -> Difference:
        self.differences.append(Difference(replace(gap, kind="random") if is_random else gap, is_random))
        return self.differences[-1]

    def _read(self, index: int) -> Trace:
        statement = self.first.record.statements[index]
        traces = [self._variables.read(statement.scope, name) for name in statement.reads]
        traces += [Trace(self._causes_in(name)) for name in self._reads.get(index, ())]
        return merged([*traces, Trace(files=frozenset(self._writes.get(index, ())))])

    def _causes_in(self, file: str) -> frozenset[Difference]:
        """Return what has reached a file. A step that is no Python may have made it of any file that came before."""
        if file in self._of_other_programs:
            return frozenset().union(*self._of_files.values())
        return self._of_files[file]

    def _incoming(self, step: Step) -> Trace:
        trace = self._read(step.statement)
        causes = set(trace.causes)
        for depth in [depth for depth in self._from_calls if depth > step.depth]:
            if step.enters:
                causes |= self._from_calls[depth]
            else:
                causes |= self._from_calls.pop(depth)
        if not step.is_aside:
            causes |= self._from_helpers
        if step.statement in self._uneven:
            causes |= self._branches_taken
        return replace(trace, causes=frozenset(causes), is_clock=trace.is_clock or step.is_timed)

    def _take(self, index: int, other: Step | None, again: Step | None) -> None:
        step = self.first.record.steps[index]
        statement = self.first.record.statements[step.statement]
        if step.given and not (step.depth or step.is_aside) and step.given != self._test:
            self._test = step.given  # One test's differences explain no other's.
            self._from_helpers = self._branches_taken = frozenset()
            self._from_calls.clear()
            self._generators.forget_seeded()
        others, repeated = _by_identity(other), _by_identity(again)
        incoming = self._incoming(step)
        chance = self._chance(step, other, again)
        if chance:
            self.luck.note_draw(step)
        seeds = self._generators.moved_by(step, others, incoming.causes)
        incoming = replace(incoming, causes=incoming.causes | chance | seeds)
        rules = self.rules_for(step.statement, incoming)
        scope = step.enters or statement.scope

        if any(_is_narrow_and_moved(leaf, others.get(path_identity(path))) for path, leaf in step.values):
            incoming = replace(incoming, bits=min(incoming.bits, 32), has_noise=True)
            rules = replace(rules, bits=incoming.bits, has_noise=True)

        gaps, traces = list(self._of_course(step, other, again)), {}
        made: frozenset[Difference] = frozenset()
        for gap in gaps:
            error = step.raised or (other and other.raised) or ""
            made |= self.blame(step.statement, gap, able_to_raise(error, incoming.causes))
            self.branches |= made
            self._branches_taken |= made
        for path, leaf in step.values:
            partner = others.get(path_identity(path))
            before = Trace()
            if (not step.enters and not any(path.startswith(name) for name in statement.assigns)) or step.run < 0:
                before = self._variables.at(scope, path)
            known = merged([incoming, before])
            if partner is None or leaf.kind in ("opaque", "generator"):
                traces[path] = replace(known, is_opaque=True, is_clock=False)
                continue
            control = repeated.get(path_identity(path))
            own_rules = self.rules_for(step.statement, known) if before.causes or before.is_clock else rules
            if control == leaf and any(not cause.is_random for cause in before.causes):
                own_rules = replace(own_rules, is_chance=False)  # It differed before, and does not vary.
            if own_rules.bits < 64 and not own_rules.has_noise and self._is_narrow_on_one_side(step, leaf, partner):
                own_rules = replace(own_rules, bits=64)
            measure = self._measure(leaf, partner, control, own_rules, is_lost=bool(self.control and not control))
            gaps.append(self.gap(step.statement, path + measure.where, measure, run=step.run))
            traces[path] = self._trace(step, gaps[-1], (leaf, partner), known)
            made |= traces[path].causes
            if measure.is_large and not leaf.is_inner:
                self._note_large(index, measure, traces[path].causes, known)

        self._note_variables(step, statement, traces, incoming)
        self._note_flow(step, merged([incoming, Trace(made), self.reach.get(step.statement, Trace())]), made, traces)
        if other is None and any(leaf.kind in ("numbers", "texts") for _, leaf in step.values) and not step.given:
            self.unpaired.add(step.statement)
        is_unseen = bool(step.values) and not gaps and not step.enters and step.values[0][1].kind == "opaque"
        if other and not is_unseen:
            self.gaps.append(
                max(gaps, key=lambda gap: gap.measure.rank, default=self.gap(step.statement, "", Measure("same")))
            )

    def _is_narrow_on_one_side(self, step: Step, leaf: Leaf, partner: Leaf) -> bool:
        """Return whether only one side has rounded a Python float to float32. A quotient may fit it by chance."""
        if leaf.form not in _FROM_PYTHON or "/" in "".join(rows_of(self.first.record, step.statement)):
            return False
        return (_fits(leaf, 24) and not _fits(partner, 36)) or (_fits(partner, 24) and not _fits(leaf, 36))

    def _measure(self, leaf: Leaf, partner: Leaf, control: Leaf | None, rules: Rules, *, is_lost: bool) -> Measure:
        self.paired_values += 1
        if leaf == partner and leaf.kind != "cut":
            return Measure("same")
        again = self.control.contents.of_leaf(control) if self.control and control else None
        if leaf.form in _FROM_PYTHON and rules.bits < 64:  # It has come out of work in narrower floats.
            rules = replace(rules, has_noise=True)
        if is_lost:  # The control run did not come this way.
            rules = replace(rules, control=None)
        return compare_parts(self.first.contents.of_leaf(leaf), self.second.contents.of_leaf(partner), again, rules)

    def _trace(self, step: Step, gap: Gap, leaves: tuple[Leaf, Leaf], known: Trace) -> Trace:
        """Return what a compared leaf passes on, and note what its gap means."""
        measure, leaf = gap.measure, leaves[0]
        floats = [item for item in leaf.items if isinstance(item, float)] if leaf.kind == "numbers" else []
        trace = Trace(
            bits=width_of(leaf) or 64,
            scale=max(map(abs, floats), default=0.0),
            is_clock=measure.agreement == "clock" or (step.is_timed and not leaf.shape),
            has_noise=measure.agreement == "noise",
            is_signed=bool(floats) and min(floats) < 0 < max(floats),
        )
        if measure.agreement in ("noise", "clock") and len(leaf.items) == len(leaves[1].items) <= 50:
            pairs = tuple(
                (x, y)
                for x, y in zip(leaf.items, leaves[1].items, strict=True)
                if isinstance(x, float) and isinstance(y, float) and x != y
            )
            trace = replace(trace, noise=pairs) if trace.has_noise else replace(trace, readings=pairs)
        if measure.agreement == "noise" and known.bits < trace.bits and (measure.relative or 0) > 1e-9:
            trace = replace(trace, bits=known.bits)
        if measure.is_residue:
            trace = replace(trace, scale=known.scale, bits=known.bits)
        if measure.agreement == "unchecked":
            is_explained = any(cause.is_large or (cause.is_random and self._test) for cause in known.causes)
            if not (is_explained or leaf.is_inner) and (leaf.kind == "numbers" or self.rules.is_result):
                self.undecided.setdefault(step.statement, gap.name)
            return replace(trace, causes=known.causes)
        if measure.agreement not in ("precision", "random", "differs"):
            return trace
        # The same two long numbers are the same difference, seen through another name.
        causes = self.blame(step.statement, gap, known.causes or self._by_values.get((measure.a, measure.b), ()))
        if min(len(measure.a), len(measure.b)) > 10:
            self._by_values[measure.a, measure.b] = causes
        return replace(trace, causes=causes)

    def _note_large(self, index: int, measure: Measure, causes: frozenset[Difference], known: Trace) -> None:
        """Note that some differences have moved a number by much, unless luck or another edit may be to blame."""
        statement = self.first.record.steps[index].statement
        if not causes or statement in self.pairing.rewritten:
            return
        begun = self._by_statement.get((statement, False))
        # A `for` draws only in its first pass, so the statement's earlier runs count too.
        is_reached_by_chance = any(cause.is_random for cause in known.causes | self.trace_of(statement).causes)
        moved = Moved(index, measure.absolute, causes, begun if begun in causes else None, is_reached_by_chance)
        for cause in self.luck.cannot_explain(moved):
            if not cause.is_random or cause in self._generators.unseeded:
                cause.is_large = True

    def _of_course(self, step: Step, other: Step | None, again: Step | None) -> Iterator[Gap]:
        """Yield a gap if the two sides go on in different ways after a step."""
        if other is None:
            return
        varies = again is not None and (again.raised, again.taken) != (step.raised, step.taken)
        agreement: Agreement = "random" if varies else "differs"
        if step.raised != other.raised:
            endings = [f"raises {item.raised}" if item.raised else "runs" for item in (step, other)]
            yield self.gap(
                step.statement, "the statement", Measure(agreement, endings[0], endings[1]), "crash", step.run
            )
        elif step.taken != other.taken and None not in (step.taken, other.taken):
            ways = ["enters the block" if item.taken else "skips the block" for item in (step, other)]
            yield self.gap(step.statement, "the branch", Measure(agreement, ways[0], ways[1]), "branch", step.run)

    def _chance(self, step: Step, other: Step | None, again: Step | None) -> set[Difference]:
        """Return a difference for each generator of a step that is not seeded. The control knows best, if it has it."""
        generators, twins = self._generators, _by_identity(again or other)
        for path in generators.newly_unseeded(step, twins, are_the_controls=again is not None):
            known = [cause for cause in self._read(step.statement).causes if cause in generators.unseeded]
            drawn = known[0] if known else self.begin(self.gap(step.statement, path, Measure("same")), is_random=True)
            drawn.is_drawn = True
            generators.note_unseeded(path, drawn)
        return generators.drawn_from(step, twins)

    def _note_variables(self, step: Step, statement: Statement, traces: dict[str, Trace], incoming: Trace) -> None:
        scope = step.enters or statement.scope
        names = list(traces) if step.enters else statement.assigns
        if step.run < 0:  # The end of a loop has each variable at only one of its statements.
            names = [name for name in names if any(path.startswith(name) for path in traces)]
        for name in names:
            self._variables.forget(scope, name)
            if not any(path.startswith(name) for path in traces):
                traces[name] = Trace(incoming.causes, incoming.files)
        for path, trace in traces.items():
            self._variables.write(scope, path, trace)
        for owner in {name.rpartition(".")[0] for name in statement.reads if incoming.causes} - {"", *traces}:
            if (before := self._variables.at(scope, owner)).is_opaque:
                self._variables.write(scope, owner, replace(before, causes=before.causes | incoming.causes))

    def _note_flow(self, step: Step, reach: Trace, made: frozenset[Difference], traces: dict[str, Trace]) -> None:
        """Pass what a step has made on to its caller, to the main thread and to the files that it writes."""
        self.reach[step.statement] = reach
        if step.enters:
            return
        made = made.union(*(trace.causes for path, trace in traces.items() if "()" in path))
        if step.is_aside:
            self._from_helpers |= made
        elif step.depth:
            self._from_calls[step.depth] |= made
        for name in reach.files:
            self._of_files[name] |= reach.causes


def _call_by_call(steps: Sequence[Step]) -> Iterator[int]:
    """Yield the steps' indices, with those of each worker's call together. Its variables are its own."""
    for _, stretch in itertools.groupby(range(len(steps)), lambda index: steps[index].is_aside):
        calls = defaultdict(list)
        for index in stretch:
            calls[steps[index].given if steps[index].is_aside else ""].append(index)
        yield from itertools.chain.from_iterable(calls.values())


def able_to_raise(error: str, causes: frozenset[Difference]) -> frozenset[Difference]:
    """Return the differences that could explain an error. Late digits of a number only ever fail an assertion."""
    if not error or re.match("assert|AssertionError", error):
        return causes
    return frozenset(cause for cause in causes if cause.is_large or cause.gap.measure.relative is None)


def gap_at(record: Record, index: int, name: str, measure: Measure, kind: Kind, run: int = 1) -> Gap:
    """Return a measure at a statement of a record."""
    statement = record.statements[index]
    return Gap(statement.file, statement.line, name, measure, kind, run, "\n".join(rows_of(record, index)))


def _is_narrow_and_moved(leaf: Leaf, partner: Leaf | None) -> bool:
    """Return whether an array of narrow floats is not the same to the bit. What is made along with it has its noise."""
    return partner is not None and leaf.bits == partner.bits and leaf.bits in (16, 32) and leaf != partner


def _fits(leaf: Leaf, bits: int) -> bool:
    """Return whether each of a leaf's floats has no more than so many bits."""
    floats = (item for item in leaf.items if isinstance(item, float) and math.isfinite(item))
    return all(math.ldexp(math.frexp(item)[0], bits).is_integer() for item in floats)


def _by_identity(step: Step | None) -> dict[str, Leaf]:
    if not step:
        return {}
    return {path_identity(path): leaf for path, leaf in step.values}
