"""The hint for a reproduced fault: its remedy, and the command for it in one environment."""

import re

from envcheck.model.faults import Fault
from envcheck.model.inventory import Inventory
from envcheck.model.names import canonical, conda_name, needed_name
from envcheck.model.platforms import is_before, series
from envcheck.model.repair import Repair, run
from envcheck.verdict.moves import Move, Mover


def way_out(fault: Fault, mover: Mover, repair: Repair) -> str | None:
    """Return the remedy, with the command or the edit that applies it in one environment."""
    remedy = remedy_on(fault, mover.inventory.target.version)
    if fault.remove:
        command = _removal(fault.remove, mover.inventory, repair)
        step = command and run(command)
    elif fault.fix and "@" in fault.fix:
        step = run(repair.pip_install(fault.fix, again=True))
    elif move := mover.out_of(fault):
        step = move_hint(move, mover, repair)
    else:
        step = fault.fix and "no release in reach is free of it and of other faults in what this code uses"
    return "; ".join(filter(None, [remedy, step])) or None


def move_hint(move: Move, mover: Mover, repair: Repair) -> str:
    """Return the command for a move, or the line that must change first."""
    for limit in move.blocked_by:
        if limit.file:
            return f"change the pin `{limit.spec}` at {limit.file}:{limit.line} to allow {move.name}{move.specifier}"
    if move.blocked_by:
        limit = move.blocked_by[0]
        return f"{limit.spec} needs {move.name}{limit.version}: move it too, which `envcheck lock` can work out"
    inventory = mover.inventory
    installed = inventory.by_family.get(move.name)
    owner = installed.owner if installed else conda_name(move.name) if move.name in inventory.stack.from_conda else None
    name = owner or (installed.name if installed else move.name)
    if repair.tool:
        return run(repair.update(name, move.specifier, newest=move.newest, conda=bool(owner)))
    if repair.lock:
        return run(f"envcheck lock --update {owner or move.name}", repair.sync())
    if owner:
        channels = [inventory.conda_by_name[owner].channel] if owner in inventory.conda_by_name else []
        return run(repair.conda_install(owner + move.specifier, list(filter(None, channels))))
    # pip may move what the package needs as well, so it is told the project's bounds on those.
    needed = {canonical(needed_name(text)) for text in (installed.requires if installed else ())}
    held = [
        item
        for item in mover.bounds
        if item.manager == "pip" and item.key in needed and re.search("[<~]|==", item.version)
    ]
    return run(
        repair.pip_install(
            name + move.specifier, *(item.name + item.version for item in held if item.key in inventory.python)
        )
    )


def remedy_on(fault: Fault, python: str) -> str | None:
    """The entry's remedy, with a caution where that Python is too old for it."""
    if _is_out_of_reach(fault, python):
        return f"{fault.remedy or fault.fix} (the fix needs Python {fault.fix_python} or later, not {series(python)})"
    return fault.remedy


def _is_out_of_reach(fault: Fault, python: str) -> bool:
    return bool(fault.fix_python and is_before(python, fault.fix_python))


def _removal(name: str, inventory: Inventory, repair: Repair) -> str | None:
    installed = inventory.by_family.get(name)
    if installed is None:
        return None
    return repair.conda_remove(installed.owner) if installed.owner else repair.pip_uninstall(name)
