"""Walk two records side by side, and find the first step at which they really differ."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from envcheck.comparing.numbers import Measure, compare_numbers, rounding_of
from envcheck.comparing.texts import compare_texts, first_unlike_rows
from envcheck.model.records import AGREEMENTS, Comparison, Gap, Leaf, Record, Step, Tolerance

Key = tuple[object, ...]
# An iterative solver stops at about the square root of the precision, so a last bit moves its answer that far.
_SOLVER = re.compile(
    r"\b(optimize|integrate|minimize\w*|curve_fit|least_squares|fsolve|solve_ivp|odeint"
    r"|quad|eigsh?|svds|fit)\b"
)
_SOLVER_RTOL = 1e-6
# A probability may be tiny without being a rounding error.
_PROBABILITY = re.compile(r"(?i)\bstats\b|p_?val|prob|likeli|test|\b(p|sf|[pc]df|pmf|exp|prod)\b")


def compare_records(
    a: Record, b: Record, tolerance: Tolerance, again: Sequence[tuple[Record, Record]] = ()
) -> Comparison:
    """Return how two records compare. `again` has two runs of one side, which show what varies by itself."""
    unstable = {
        key
        for first, second in again
        for key, gap in _Walk(tolerance).gaps(first, second)
        if gap.agreement == "differs"
    }
    walk, result = _Walk(tolerance), Comparison()
    for key, gap in walk.gaps(a, b):
        result.gaps.append(gap)
        if gap.agreement == "differs" and result.first is None:
            # A second run settles it. Without one, a generator that never agreed is the likelier cause.
            is_chance = key in unstable or (walk.is_chance and (not again or result.random is not None))
            if not is_chance:
                result.first = walk.origin or gap
            elif result.random is None:
                place = walk.source or gap
                result.random = replace(gap, kind="random", file=place.file, line=place.line)
    result.output_differs = compare_texts(
        a.output, b.output, tolerance, coarse=bool(walk.coarse)
    ) == "differs" and not (walk.has_excused and not (result.first or result.random))
    if result.first is None and a.exit_code != b.exit_code:
        result.first = _ending(a, b)
    elif result.first is None and result.random is None and result.output_differs:
        is_chance = any(compare_texts(first.output, second.output, tolerance) == "differs" for first, second in again)
        gap = Gap(
            None,
            None,
            "the output",
            *first_unlike_rows(a.output, b.output, tolerance),
            "random" if is_chance else "output",
        )
        result.first, result.random = (None, gap) if is_chance else (gap, None)
    if result.first and result.first.kind == "crash":
        result.first = replace(result.first, a=_with_error(result.first.a, a), b=_with_error(result.first.b, b))
    return result


def _with_error(said: str, record: Record) -> str:
    return record.error if said.startswith("raises") and said.split()[-1] in record.error else said


def _ending(a: Record, b: Record) -> Gap:
    """One side was killed, or chose another exit code. The place is the first step that only the other side reached."""
    failed, other = (_keyed(item) for item in ((a, b) if a.exit_code else (b, a)))
    last = next(reversed(failed.values()), None)
    step = next((step for key, step in other.items() if key not in failed and not step.given), last)
    said = (f"exit status {item.exit_code}" + (f": {item.error}" if item.error else "") for item in (a, b))
    return Gap(
        step.file if step else None, step.line if step else None, "the exit status", next(said), next(said), "crash"
    )


def _keyed(record: Record) -> dict[Key, Step]:
    seen, steps = Counter[Key](), dict[Key, Step]()
    for step in record.steps:
        key = (step.process, step.file, step.line, step.given, 0 if step.given else step.run)
        seen[key] += 1
        steps[*key, seen[key]] = step
    return steps


@dataclass
class _Walk:
    """What is known of each variable so far. Names from all scopes share one table, which is close enough."""

    tolerance: Tolerance
    scales: dict[str, float] = field(default_factory=dict)  # Of its rounding error.
    solved: set[str] = field(default_factory=set)  # They carry the noise of a solver.
    volatile: dict[str, set[str]] = field(default_factory=dict)  # The paths in it that have held a clock's reading.
    coarse: set[str] = field(default_factory=set)  # They carry the noise of a narrow float.
    residues: set[str] = field(default_factory=set)  # They are nothing but rounding error.
    narrowed: dict[str, Gap] = field(default_factory=dict)  # They have another float type, since that step.
    seeded: set[str] = field(default_factory=set)  # Generators whose states have agreed.
    chance: dict[str, Gap] = field(default_factory=dict)  # They come from a generator whose states never did.
    has_excused: bool = False
    # Of the step at hand:
    origin: Gap | None = None
    source: Gap | None = None

    @property
    def is_chance(self) -> bool:
        return self.source is not None

    def gaps(self, a: Record, b: Record) -> Iterator[tuple[Key, Gap]]:
        """Yield the widest gap of each step that both sides recorded."""
        others = _keyed(b)
        for key, step in _keyed(a).items():
            if key in others:
                yield key, self._of_step(step, others[key])

    def _of_step(self, a: Step, b: Step) -> Gap:
        reads = [name for item in a.reads for name in (item, item + "()")]
        inputs = max((self.scales.get(name, 0.0) for name in reads), default=0.0)
        is_coarse, is_residue = (not names.isdisjoint(reads) for names in (self.coarse, self.residues))
        self.origin = next((self.narrowed[name] for name in reads if name in self.narrowed), None)
        self.source = next((self.chance[name] for name in reads if name in self.chance), None)
        is_solved = self.tolerance.rtol is None and (
            not self.solved.isdisjoint(reads) or any(map(_SOLVER.search, a.reads))
        )
        tolerance = replace(self.tolerance, rtol=_SOLVER_RTOL) if is_solved else self.tolerance
        has_clock = any(name in self.volatile for name in reads)
        inputs = 0.0 if any(map(_PROBABILITY.search, (*a.reads, *a.assigns))) else inputs
        for name in a.assigns:
            self.solved.discard(name)
            for table in (self.scales, self.narrowed, self.chance, self.volatile):
                table.pop(name, None)
            self.coarse.discard(name)
            self.residues.discard(name)
        here = Gap(a.file, a.line, "", "", "", run=a.run, agreement="same")
        found, others = [here], dict(b.values)
        for path, leaf in sorted(a.values, key=lambda item: item[1].kind != "generator"):
            name = _variable(path, a)
            if leaf.kind == "generator" and path in others:
                self._note_generator(name, leaf.digest == others[path].digest, here)
            elif "volatile" in (leaf.kind, others.get(path, leaf).kind):
                self.volatile.setdefault(name, set()).add(path)
            elif path in others and not any(
                item == path or item.startswith(path + "[") for item in self.volatile.get(name, ())
            ):
                measure = compare_leaves(leaf, others[path], self.tolerance, inputs, coarse=is_coarse)
                if is_solved and measure.agreement == "differs":
                    measure = compare_leaves(leaf, others[path], tolerance)
                self.solved |= {name} if is_solved and measure.agreement == "noise" else set()
                is_excused = is_residue and measure.agreement == "differs" and leaf.bits > 0
                gap = replace(
                    here,
                    name=path + measure.where,
                    a=measure.a,
                    b=measure.b,
                    absolute=measure.absolute,
                    relative=measure.relative,
                    agreement="noise" if is_excused else measure.agreement,
                )
                found.append(gap)
                self.scales[name] = max(
                    self.scales.get(name, 0.0), rounding_of(leaf) if leaf.kind == "numbers" else 0.0
                )
                self.coarse |= {name} if gap.agreement == "noise" and measure.is_coarse else set()
                self.residues |= {name} if is_excused or measure.is_residue else set()
                if gap.agreement == "precision":
                    self.narrowed.setdefault(name, self.origin or replace(gap, agreement="differs"))
                if self.source and gap.agreement == "differs":
                    self.chance[name] = self.source
        if a.raised != b.raised:
            endings = (f"raises {step.raised}" if step.raised else "runs" for step in (a, b))
            return replace(
                here, name="the statement", a=next(endings), b=next(endings), kind="crash", agreement="differs"
            )
        if a.taken != b.taken and None not in (a.taken, b.taken):
            ways = ("enters the block" if step.taken else "skips the block" for step in (a, b))
            found.insert(
                0, replace(here, name="the branch", a=next(ways), b=next(ways), kind="branch", agreement="differs")
            )
        if a.printed or b.printed:
            agreement = compare_texts(a.printed, b.printed, self.tolerance, coarse=is_coarse)
            # Rounding errors, clock readings, a solver's answers and floats of another type print with other digits.
            if agreement == "differs" and (
                is_residue
                or has_clock
                or (
                    (self.origin or is_solved)
                    and compare_texts(a.printed, b.printed, self.tolerance, coarse=True) != "differs"
                )
            ):
                agreement, self.has_excused = "noise", True
            x, y = first_unlike_rows(a.printed, b.printed, self.tolerance)
            found.append(replace(here, name="the printed text", a=x, b=y, kind="printed", agreement=agreement))
        return max(found, key=lambda gap: AGREEMENTS.index(gap.agreement))

    def _note_generator(self, name: str, agrees: bool, here: Gap) -> None:
        if agrees:
            self.seeded.add(name)
        elif name not in self.seeded:
            self.source = self.source or here
            self.chance.setdefault(name, self.source)


def _variable(path: str, step: Step) -> str:
    """Return the name in the code that a leaf belongs to."""
    names = [name for name in (*step.assigns, *step.reads) if re.match(re.escape(name) + r"($|[ .\[])", path)]
    return max(names, key=len, default=path)


def compare_leaves(a: Leaf, b: Leaf, tolerance: Tolerance, inputs: float = 0.0, *, coarse: bool = False) -> Measure:
    """Return how two fingerprints of one value agree."""
    if a == b or {a.kind, b.kind} & {"volatile", "generator"}:
        return Measure("same")
    if [length for length in a.shape if length != 1] != [length for length in b.shape if length != 1]:
        return Measure("differs", _described(a), _described(b))
    if a.kind == b.kind == "numbers":
        found = compare_numbers(a, b, tolerance, inputs, coarse=coarse)
    else:
        found = _of_texts(a, b, tolerance)
    if found.agreement == "same" and (a.form, a.shape) != (b.form, b.shape):
        shapes = [f" {list(leaf.shape)}" if a.shape != b.shape else "" for leaf in (a, b)]
        return Measure("form", a.form + shapes[0], b.form + shapes[1])
    return found


def _of_texts(a: Leaf, b: Leaf, tolerance: Tolerance) -> Measure:
    found = Measure("same")
    for index, (x, y) in enumerate(zip(a.items, b.items, strict=False)):
        agreement = "form" if {x, y} == {"nan", "None"} else compare_texts(str(x), str(y), tolerance)
        if AGREEMENTS.index(agreement) > AGREEMENTS.index(found.agreement):
            found = Measure(agreement, repr(x), repr(y), f"[{index}]" if a.shape == (len(a.items),) else "")
    if found.agreement == "same" and a.digest != b.digest and a.items == b.items:
        return Measure("differs", f"checksum {a.digest}", f"checksum {b.digest}")
    return found


def _described(leaf: Leaf) -> str:
    items = ", ".join(map(str, leaf.items[:4])) + (", ..." if len(leaf.items) > 4 else "")
    return f"shape {list(leaf.shape)}: {items}" if leaf.shape else items
