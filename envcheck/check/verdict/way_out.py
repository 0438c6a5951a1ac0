"""The command that gets one environment out of a fault."""

import re

from envcheck.base.names import canonical, conda_name, needed_name
from envcheck.base.platforms import series
from envcheck.base.values import replace
from envcheck.check.catalog.ranges import within
from envcheck.check.history import Histories
from envcheck.check.reasons import Move, Reason
from envcheck.check.verdict.moves import Mover
from envcheck.project.target.repair import Repair


def with_way_out(reason: Reason, mover: Mover, repair: Repair) -> Reason:
    """Return the reason for a fault, with the move or the command that mends it, if any does."""
    fault = reason.fault
    assert fault is not None
    reason = replace(reason, facts={**reason.facts, "python": mover.inventory.target.version})
    if fault.remove:
        installed = mover.inventory.by_family.get(fault.remove)
        if installed is None:
            return reason
        if installed.owner:
            command = repair.conda_remove(installed.owner)
        else:
            command = repair.pip_uninstall(fault.remove)
        return replace(
            reason,
            command=command,
        )
    if fault.fix and "@" in fault.fix:
        return replace(reason, command=repair.pip_install(fault.fix, again=True))
    return with_move(reason, mover.out_of(fault), mover, repair)


def with_move(reason: Reason, move: Move | None, mover: Mover, repair: Repair) -> Reason:
    """Return the reason with a move, and with its command unless a line must change first."""
    if move is None or move.blocked_by:
        return replace(reason, move=move)
    inventory = mover.inventory
    installed = inventory.by_family.get(move.name)
    if installed:
        owner = installed.owner
    else:
        owner = conda_name(move.name) if move.name in inventory.stack.from_conda else None
    name = owner or (installed.name if installed else move.name)
    if repair.tool:
        command = repair.update(name, move.specifier, newest=move.newest, conda=bool(owner))
    elif repair.lock:
        command = f"envcheck lock --update {owner or move.name} && {repair.sync()}"
    elif owner:
        channel = inventory.conda_by_name[owner].channel if owner in inventory.conda_by_name else None
        command = repair.conda_install(owner + move.specifier, [channel] if channel else [])
    else:  # pip may move what the package needs as well, so it is told the project's upper bounds on those.
        needed = {
            canonical(needed_name(text)) for text in (installed.requires if installed else ())
        } & inventory.python.keys()
        held = [
            item
            for item in mover.bounds
            if item.manager == "pip" and item.key in needed and re.search("[<~]|==", item.version)
        ]
        command = repair.pip_install(name + move.specifier, *(item.name + item.version for item in held))
    return replace(reason, move=move, command=command)


def with_way_around(reason: Reason, mover: Mover, repair: Repair, histories: Histories) -> Reason:
    """Return the reason for a change between releases, with the move to one that has all that the code uses."""
    cause, inventory = reason.cause, mover.inventory
    if cause is None or cause.package == "python" or cause.kind == "system" or not cause.boundary:
        return reason
    history = histories.of_package(cause.package)
    if history is None:
        return with_move(
            reason,
            mover.into(cause.package, lambda version: within(str(version), cause.clause), cause.clause),
            mover,
            repair,
        )
    python = series(inventory.target.version)
    mask = history.where(
        lambda item: within(item.version, cause.clause) and (not item.pythons or python in item.pythons)
    )
    for name in mover.policy.usage.names:
        if name.partition(".")[0] in history.masks:
            mask &= history.having(name)
    specifier = ",".join(history.clauses(mask))
    return with_move(
        reason,
        mover.into(cause.package, lambda version: within(str(version), specifier), specifier) if mask else None,
        mover,
        repair,
    )
