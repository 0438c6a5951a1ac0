"""Hold the conditions through which a program varies from run to run, so that its stacks can be judged all the same.

These are the hash seed, and the order of a GPU's sums. Each is held only once a run has shown that it matters.
"""

from collections.abc import Callable

from envcheck.base.values import replace
from envcheck.base.variables import Variables
from envcheck.results.comparison import Comparison, Difference
from envcheck.results.conditions.switches import Switch, differing, hold_of, switch_to, variables_of
from envcheck.results.records import Look, Run
from envcheck.search.comparer import Compared, Comparer, Side, Unsteady
from envcheck.solve.candidates import Candidate

# With the first, torch stops at an operation that it cannot fix. With the second, fused attention still varies.
_GPU_ORDERS = ("fixed", "mostly-fixed")


def compare_held(comparer: Comparer, a: Side, b: Side) -> Compared:
    """Compare two sides that have different hash seeds. Where that shows a difference, hold what varies."""
    apart: tuple[Side, Side]
    if isinstance(b, Candidate):
        apart = (a, _with_another_seed(b))
    elif isinstance(a, Candidate):
        apart = (_with_another_seed(a), b)
    else:
        return comparer.compare(a, b)
    loose = replace(comparer, locates=False).compare(*apart)
    if not _may_differ(loose.comparison):
        return loose
    as_recorded: Variables = ()
    if isinstance(a, Run):
        as_recorded = _held_in(a, loose.runs[1])
    elif isinstance(b, Run):
        as_recorded = _held_in(b, loose.runs[0])
    if as_recorded or not _is_alike_with_either_seed(comparer, loose):
        found = comparer.under(as_recorded).compare(a, b)
        if _of_hash_seed(loose, found):
            found = replace(found, unsteady=_of_hash_seed(comparer.compare(*apart), found))
    else:
        found = comparer.compare(*apart)
    if isinstance(a, Run) or isinstance(b, Run):
        return found
    return with_gpu_order_held(comparer, found, lambda held: held.compare(a, b))


def with_itself_held(comparer: Comparer, side: Candidate) -> Compared:
    """Compare a side with itself under another hash seed. Where that shows a difference, hold what varies."""
    loose = comparer.with_itself(side, _with_another_seed(side))
    if not _may_differ(loose.comparison):
        return loose
    found = with_gpu_order_held(comparer, comparer.with_itself(side), lambda held: held.with_itself(side))
    if found.comparison.errors:
        return found
    first = found.sides[0]
    loose = comparer.under(found.variables).at_a_glance(first, _with_another_seed(first))
    return replace(found, unsteady=(*found.unsteady, *_of_hash_seed(loose, found)))


def with_gpu_order_held(comparer: Comparer, found: Compared, again: Callable[[Comparer], Compared]) -> Compared:
    """Where results vary though every generator is seeded, compare again with the order of a GPU's sums held."""
    racing = [item for item in found.comparison.errors if item.is_random]
    if not racing or any(item.is_drawn for item in racing):
        return found
    here = found.runs[0].record.conditions
    free = [part for part, value in here.get("gpu-order", {}).items() if value == "free"]
    side = found.sides[0]
    assert isinstance(side, Candidate)
    for order in _GPU_ORDERS:
        hold = switch_to("gpu-order", dict.fromkeys(free, order), here)
        if hold is None:
            break
        held = comparer.under(hold.variables)
        if held.run(side, Look()).record.exit_code != found.runs[0].record.exit_code:
            continue
        steady = again(held)
        if any(item.is_random for item in steady.comparison.errors):
            break
        unsteady = (*found.unsteady, _named(comparer, side, hold, racing[0]))
        return replace(steady, unsteady=unsteady)
    return found


def _named(comparer: Comparer, side: Candidate, hold: Switch, difference: Difference) -> Unsteady:
    """Find the operations that vary, by running each again. The first of them is where the difference begins."""
    if "torch" not in dict(hold.wanted):
        return Unsteady(hold, difference)
    again = replace(side, label=f"{side.label} again, to see which operations vary")
    run = comparer.run(again, Look(has_values=False, repeats=True))
    if places := [(file, line) for _, file, line in run.varying if file]:
        file, line = places[0]
        code = "".join(comparer.run(side, Look()).record.sources.get(file, ())[line - 1 : line])
        difference = replace(difference, gap=replace(difference.gap, file=file, line=line, code=code))
    return Unsteady(hold, difference, tuple(dict.fromkeys(name for name, _, _ in run.varying)))


def _with_another_seed(side: Side) -> Candidate:
    assert isinstance(side, Candidate)
    return replace(side, hash_seed=1)


def _may_differ(comparison: Comparison) -> bool:
    return bool(comparison.errors or comparison.undecided) or any(item.status != "same" for item in comparison.results)


def _held_in(stored: Run, live: Run) -> Variables:
    """Return the variables that hold the two conditions as a record has them, where a plain run has them otherwise."""
    here, theirs = live.record.conditions, stored.record.conditions
    seed = {part: value for part, value in theirs.get("hash-seed", {}).items() if value not in ("0", "random")}
    _, order = differing(here, theirs).get("gpu-order", ({}, {}))
    switches = (switch_to("hash-seed", seed, here), switch_to("gpu-order", order, here))
    return variables_of(switch for switch in switches if switch)


def _is_alike_with_either_seed(comparer: Comparer, loose: Compared) -> bool:
    """Return whether the side with the other seed has computed all the same as it does with the usual one."""
    side = next(side for side in loose.sides if isinstance(side, Candidate) and side.hash_seed)
    label = f"{side.label.partition(' again, ')[0]} again, with the same hash seed"
    first, second = (comparer.run(item, Look()).record for item in (side, replace(side, label=label, hash_seed=0)))
    return (first.results, first.steps, first.exit_code) == (second.results, second.steps, second.exit_code)


def _of_hash_seed(loose: Compared, held: Compared) -> tuple[Unsteady, ...]:
    """Return the differences in the results that are gone once both sides have the same seed."""
    places = {(item.gap.file, item.gap.line) for item in held.comparison.errors}
    moved = [item for item in loose.comparison.errors if item.results or not loose.comparison.has_results]
    gone = [item for item in moved if not item.is_random and (item.gap.file, item.gap.line) not in places]
    seeds = [run.record.conditions.get("hash-seed") for run in loose.runs]
    hold = hold_of("hash-seed", held.runs[0].record.conditions) or hold_of("hash-seed", held.runs[1].record.conditions)
    if hold is None or seeds[0] == seeds[1]:
        return ()
    return tuple(Unsteady(hold, item) for item in gone)
