"""The command that gets one environment out of a fault."""

import re
from dataclasses import replace

from envcheck.model.names import canonical, conda_name, needed_name
from envcheck.model.reasons import Move, Reason
from envcheck.model.repair import Repair
from envcheck.verdict.moves import Mover


def with_way_out(reason: Reason, mover: Mover, repair: Repair) -> Reason:
    """Return the reason for a fault, with the move or the command that mends it, if any does."""
    fault = reason.fault
    assert fault is not None
    reason = replace(reason, facts={**reason.facts, "python": mover.inventory.target.version})
    if fault.remove:
        installed = mover.inventory.by_family.get(fault.remove)
        if installed is None:
            return reason
        return replace(
            reason,
            command=repair.conda_remove(installed.owner) if installed.owner else repair.pip_uninstall(fault.remove),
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
    owner = installed.owner if installed else conda_name(move.name) if move.name in inventory.stack.from_conda else None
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
