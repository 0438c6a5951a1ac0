"""`envcheck bisect`: find the release or commit that broke a command."""

import os
from functools import partial
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import portable_text, shown
from envcheck.base.machine import this_platform
from envcheck.base.names import canonical
from envcheck.base.report import Report
from envcheck.base.text import command_line, suggestion
from envcheck.base.values import replace
from envcheck.check.catalog.history import ShippedHistories
from envcheck.check.catalog.loading import unknown_id
from envcheck.commands.bisect import saving
from envcheck.commands.bisect.options import BisectOptions
from envcheck.commands.bisect.report import Bisected, bisect_report
from envcheck.commands.bisect.upstream import upstream_link
from envcheck.commands.command import command
from envcheck.commands.context import Context
from envcheck.commands.new_probe.command import folder_for
from envcheck.commands.sessions import (
    locked_stack,
    sandbox_for,
    session_near,
    supply_for,
    telling_what_is_known,
    trials_so_far,
)
from envcheck.project.address_variables import AddressVariables, hidden_in_command
from envcheck.project.formats.documents import read_lock
from envcheck.project.locks import Lock, LockedPackage
from envcheck.project.target.installed import Inventory
from envcheck.search.cause import Causes, CauseSearch
from envcheck.search.moving import StackMover
from envcheck.search.oracles.command import CommandOracle
from envcheck.search.oracles.probe import ProbeOracle
from envcheck.search.releases import Bisection
from envcheck.search.session import Oracle, Session
from envcheck.search.trials import Boundary
from envcheck.solve.sandbox import Sandbox
from envcheck.solve.snapshot import stack_of_environment
from envcheck.solve.supply import Supply


@command(BisectOptions)
def bisect(options: BisectOptions, context: Context) -> Report:
    """Bisect a package's releases or commits in a copy of the target; with no package, `good` and `bad` are locks."""
    _refuse_nonsense(options, context)
    save_to = folder_for(options.save, context) if options.save else None
    locks = [read_lock(Path(options.good)), read_lock(Path(options.bad))] if not options.package else []
    inventory = context.inventory() if options.package else None
    oracle = _oracle(options, inventory, context)
    secrets = AddressVariables.named_in(locks, context.environ)
    with sandbox_for(context, in_place=options.in_place) as sandbox, secrets.hidden_in_errors():
        session = Session(sandbox, supply=supply_for(locks, context), progress=options.progress)
        with telling_what_is_known(partial(trials_so_far, session), context):
            if inventory:
                causes = _in_target(options, inventory, session, oracle, sandbox, context)
            else:
                causes = _in_locks(locks, session, oracle, sandbox, context)
        found = Bisected(causes, tuple(session.history), _subject(oracle, context), this_platform())
        if causes.narrowed:
            found = replace(found, link=_link(causes.narrowed[0][0], sandbox))
        if save_to and causes.narrowed:
            found = replace(found, is_confirmed=saving.save(save_to, causes, oracle, found.subject, found.link))
    report = bisect_report(found, shown(save_to) if save_to else None)
    target = inventory.target if inventory else None
    return replace(report, target=target)


def _refuse_nonsense(options: BisectOptions, context: Context) -> None:
    if bool(options.command) == bool(options.probe) or " " in (options.package or ""):
        hint = "as in `envcheck bisect numpy --good 2.2.0 --bad 2.3.0 -- python check.py`"
        raise EnvcheckError("bisect needs either a command after `--`, or --probe", hint=hint)
    if options.probe and not (options.probe in context.catalog and context.catalog[options.probe].script):
        raise unknown_id(options.probe, context.catalog, "a probe")
    if options.package is None and not all(map(os.path.isfile, (options.good, options.bad))):
        hint = "name the package first, as in `envcheck bisect numpy`"
        raise EnvcheckError("with no package named, --good and --bad must be lock files", hint=hint)
    if options.save and hidden_in_command(options.command, context.environ) != list(options.command):
        hint = "let the program read it from a variable"
        raise EnvcheckError("the command holds a secret, which --save would write into the project", hint=hint)


def _oracle(options: BisectOptions, inventory: Inventory | None, context: Context) -> CommandOracle | ProbeOracle:
    if options.probe:
        return ProbeOracle(context.catalog[options.probe], options.repeat)
    program, *arguments = options.command
    # A path to one of the target's own programs means that program in each candidate.
    if (
        inventory
        and os.sep in program
        and Path(os.path.abspath(program)).parent == Path(inventory.target.python).parent
    ):
        program = os.path.basename(program)
    return CommandOracle((program, *arguments), options.timeout, options.repeat)


def _subject(oracle: CommandOracle | ProbeOracle, context: Context) -> str:
    """Return what was run, in words that others may read."""
    if isinstance(oracle, ProbeOracle):
        return f"the envcheck probe {oracle.probe.id}"
    return f"`{portable_text(command_line(hidden_in_command(oracle.words, context.environ)))}`"


def _in_target(
    options: BisectOptions,
    inventory: Inventory,
    session: Session,
    oracle: Oracle[object],
    sandbox: Sandbox,
    context: Context,
) -> Causes:
    package = _installed(options.package or "", inventory)
    base = stack_of_environment(inventory)
    borrowed = [item for item in inventory.python.values() if item.place == "inherited"]
    if inventory.target.kind == "system":  # Its packages may be on no index, so the candidates borrow them.
        base, borrowed = replace(base, packages=()), list(inventory.python.values())
    pythons = session.supply.pythons.preferring(inventory.target)
    supply = Supply(pythons=pythons, system_site=bool(borrowed))
    session, releases = session_near([base], replace(session, supply=supply), sandbox, context.cache)
    mover = StackMover(session, base, borrowed=tuple((item.key, item.version) for item in borrowed))
    bisection = Bisection(mover, oracle, releases, ShippedHistories(), package)
    return Causes((), (), [(bisection.run(options.good, options.bad), bisection)])


def _installed(name: str, inventory: Inventory) -> LockedPackage:
    """Return the package of the target that a name stands for, as conda's if conda has installed it."""
    installed = inventory.by_family.get(canonical(name))
    if installed and installed.owner:
        return LockedPackage(installed.owner, "", "conda")
    if installed:
        return LockedPackage(installed.key, installed.version, "pip", source=installed.source)
    if name.lower() in inventory.conda_by_name:
        return LockedPackage(name.lower(), "", "conda")
    hint = suggestion(name, inventory.python) or "install it there, or name another target"
    raise EnvcheckError(f"{shown(inventory.target.prefix)} has no {name}", hint=hint)


def _in_locks(
    locks: list[Lock], session: Session, oracle: Oracle[object], sandbox: Sandbox, context: Context
) -> Causes:
    if locks[0].conda != locks[1].conda:
        raise EnvcheckError("one lock has conda packages and the other has none", hint="give two locks of one project")
    good, bad = (locked_stack(lock, context) for lock in locks)
    session, releases = session_near([good, bad], session, sandbox, context.cache)
    return CauseSearch(session, oracle, releases, ShippedHistories(), good, bad).run()


def _link(boundary: Boundary, sandbox: Sandbox) -> str | None:
    installed = sandbox.installed.by_family if sandbox.installed else {}
    return upstream_link(boundary, installed.get(saving.catalog_name(boundary.name)))
