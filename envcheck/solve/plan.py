"""Work out what stands between a prefix and a lock."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from envcheck.base.names import canonical, needed_name
from envcheck.base.platforms import series
from envcheck.base.versions import pip_allows
from envcheck.check.drift.sources import same_source
from envcheck.project.locks import LockedPackage
from envcheck.project.target.files import ChangedFile
from envcheck.project.target.installed import CondaPackage, Distribution, Inventory, distribution_in

_SEEDS = ("pip", "setuptools", "wheel")
Key = tuple[str, str]  # Manager and name.


class Plan(Struct, frozen=True):
    """What must be installed and what is left over."""

    install: tuple[LockedPackage, ...]
    before: dict[Key, str]  # The versions that are there now.
    extra: tuple[Key, ...]
    intruders: tuple[str, ...]  # pip's copies of what conda must provide.
    damaged: tuple[str, ...]  # Conda packages whose files must be put back.
    doubtful: frozenset[str] = frozenset()  # Distributions that are damaged, or that something other than pip provides.


def plan_for(
    packages: Sequence[LockedPackage],
    inventory: Inventory | None,
    records: Sequence[CondaPackage],
    again: Collection[str],
    gone: Sequence[ChangedFile],
) -> Plan:
    """Return the plan. `again` names what to install anyhow, and `gone` has the installed files that are missing."""
    conda = {item.name: item for item in records}
    distributions = inventory.distributions if inventory else ()
    pip = {item.key: item for item in reversed(distributions) if not item.owner and item.place == "environment"}
    locked = {(item.manager, item.key) for item in packages}
    has_conda = any(item.manager == "conda" for item in packages)
    provided = {name: item.name for item in records for name in item.provides if ("conda", item.name) in locked}
    intruders = [key for key in pip if key in provided and ("pip", key) not in locked]
    overwritten = {name for name, its in (inventory.displaced if inventory else ()) if ("pip", its) in locked}
    damaged = {
        *again,
        *(provided[key] for key in intruders),
        *(item.package for item in gone if item.manager == "conda"),
    }
    spoiled = {*map(canonical, again), *(item.package for item in gone if item.manager == "pip")}
    if inventory:
        damaged |= {name for name, _ in inventory.displaced}
        spoiled |= {distribution_in(path)[0] for path, _ in inventory.unreadable}
        spoiled |= {name for clash in inventory.clashes for name in clash.names}
    damaged = {name for name in damaged - overwritten if ("conda", name) in locked and name in conda}

    def is_there(item: LockedPackage) -> bool:
        if item.manager == "conda":
            return item.key not in damaged and _same_conda(item, conda.get(item.key))
        inherited = inventory.python.get(item.key) if inventory and not has_conda else None
        return item.key not in spoiled and _same_pip(item, pip.get(item.key) or inherited)

    seeded = {
        canonical(needed_name(need)) for name in _SEEDS if name in pip for need in pip[name].requires if ";" not in need
    }
    extra = [("conda", name) for name in conda if has_conda and ("conda", name) not in locked]
    extra += [("pip", key) for key in pip if ("pip", key) not in locked and key not in (*intruders, *_SEEDS, *seeded)]
    before = {("conda", name): item.version for name, item in conda.items()} | {
        ("pip", key): item.version for key, item in pip.items()
    }
    return Plan(
        tuple(item for item in packages if not is_there(item)),
        before,
        tuple(extra),
        tuple(intruders),
        tuple(sorted(damaged)),
        frozenset({*spoiled, *(item.key for item in distributions if item is not pip.get(item.key))}),
    )


def changes_python(plan: Plan) -> bool:
    """Return whether the plan brings another minor series of Python, which has a site-packages of its own."""
    new = next((item.version for item in plan.install if (item.manager, item.key) == ("conda", "python")), None)
    old = plan.before.get(("conda", "python"))
    return bool(new and old and series(new) != series(old))


def _same_conda(locked: LockedPackage, installed: CondaPackage | None) -> bool:
    if installed is None or (installed.version, installed.build) != (locked.version, locked.build):
        return False
    file = locked.files[0]
    pairs = ((file.sha256, installed.sha256), (file.md5, installed.md5))
    return next((wanted == found for wanted, found in pairs if wanted and found), True)


def _same_pip(locked: LockedPackage, installed: Distribution | None) -> bool:
    if installed is None:
        return False
    if locked.source:
        return bool(same_source(locked.source, installed.source, {}))
    return bool(pip_allows(f"=={locked.version}", installed.version)) and (
        installed.source is None or installed.source.kind == "url"
    )
