"""Set up what the commands that try stacks have in common: a sandbox, a session, and the programs to run."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from platform import libc_ver

from envcheck.base.cache import Cache
from envcheck.base.machine import this_platform
from envcheck.base.report import Target
from envcheck.base.values import replace
from envcheck.check.probing.gpu_facts import driver_cuda
from envcheck.commands.context import Context
from envcheck.project.locks import Lock, lock_python
from envcheck.project.project import Program
from envcheck.results.comparison import Tolerance
from envcheck.results.records import Look
from envcheck.search.comparer import Comparer
from envcheck.search.oracles.results import RecordingOracle
from envcheck.search.session import Session
from envcheck.solve.conda.channels import Channels
from envcheck.solve.conda.solver import CondaSolver
from envcheck.solve.pythons import Pythons
from envcheck.solve.releases.listing import ReleaseLister
from envcheck.solve.resolver import Resolver
from envcheck.solve.sandbox import Sandbox, open_sandbox
from envcheck.solve.snapshot import stack_of_lock
from envcheck.solve.solution import Solution
from envcheck.solve.supply import Supply
from envcheck.solve.system import System

_MOST_TOLD = 12


def sandbox_for(context: Context, *, in_place: bool = False) -> AbstractContextManager[Sandbox]:
    """Return the place for a search's trials, for a `with` statement."""
    return open_sandbox(
        context.project.root,
        context.cwd,
        context.variables,
        context.options.progress,
        context.secrets,
        in_place=in_place,
    )


@contextmanager
def telling_what_is_known(known: Callable[[], Iterable[str]], context: Context) -> Iterator[None]:
    """On Ctrl-C, have the error say what has been found out so far."""
    try:
        yield
    except KeyboardInterrupt as interruption:
        for line in known():
            interruption.add_note(context.secrets.text(line))
        raise


def trials_so_far(session: Session) -> list[str]:
    """Return a line for each of the last trials."""
    words = {"good": "it ran", "bad": "it failed", "skip": "it told nothing"}
    rows = [(trial.label, words[trial.outcome.answer], trial.outcome) for trial in session.history[-_MOST_TOLD:]]
    return [
        f"{label}: {how}" + ("" if outcome.answer == "good" else f" ({outcome.summary})")
        for label, how, outcome in rows
    ]


def locked_stack(lock: Lock, context: Context) -> Solution:
    """Return a lock's stack for this machine."""
    target = _target_for(lock, context)
    return stack_of_lock(lock, target.version if target else lock_python(lock, this_platform()) or "")


def supply_for(locks: Sequence[Lock], context: Context) -> Supply:
    """Return the indexes and the Python that it takes to install the stacks of some locks."""
    indexes = [index for lock in locks if lock.provenance for index in lock.provenance.indexes]
    targets = [target for lock in locks if (target := _target_for(lock, context))]
    return Supply(options=tuple(dict.fromkeys(indexes)), pythons=Pythons(targets, context.options.progress))


def _target_for(lock: Lock, context: Context) -> Target | None:
    """A lock of PyPI packages runs on the target's Python, if the user has named one or the lock names none."""
    if lock.conda or (lock_python(lock, this_platform()) and not context.named_target):
        return None
    return context.inventory().target


def recording_of(program: Program, context: Context, timeout: float | None = None) -> Callable[[Look], RecordingOracle]:
    """Return what gives the oracle that records a program."""
    return partial(RecordingOracle, program, own_name=context.project.own_name, timeout=timeout)


def comparer_for(
    program: Program, session: Session, tolerance: Tolerance, context: Context, is_in_place: bool
) -> Comparer:
    """Return what compares runs of a program, by its own tolerances. No run lasts longer than the whole search may."""
    recording = recording_of(program, context, session.budget.seconds)
    return Comparer(session, recording, tolerance.with_those_of(program), is_in_place)


def session_near(
    stacks: Sequence[Solution], session: Session, sandbox: Sandbox, cache: Cache
) -> tuple[Session, ReleaseLister]:
    """Return a session that can solve for stacks like some given ones, and what lists the releases that it can take.

    It uses the stacks' own channels, and this machine's glibc and GPU driver.
    """
    supply = session.supply
    system = System(glibc=libc_ver()[1] or None, cuda=driver_cuda(cache))
    conda = None
    if any(stack.is_conda for stack in stacks):
        names = list(dict.fromkeys(item.channel for stack in stacks for item in stack.packages if item.channel))
        conda = CondaSolver(names, supply.channels or Channels(), system=system)
        supply = replace(supply, channels=conda.channels)
    resolver = Resolver(
        this_platform(),
        conda,
        cache,
        sandbox.progress,
        sandbox.folder,
        supply.options,
        system=system,
        pythons=supply.pythons,
        project=sandbox.project,
    )
    return replace(session, solver=resolver, supply=supply), releases_for(resolver)


def releases_for(resolver: Resolver) -> ReleaseLister:
    """Return what lists the releases that a resolver can choose from."""
    return ReleaseLister(resolver.workspace, resolver.conda, resolver.options, resolver.progress)
