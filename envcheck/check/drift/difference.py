"""How two environments differ."""

from msgspec import Struct

from envcheck.base.names import pypi_name
from envcheck.base.versions import is_newer
from envcheck.check.drift.sources import describe
from envcheck.project.target.installed import Inventory

KINDS = ("added", "removed", "upgraded", "downgraded", "rebuilt")


class Holding(Struct, frozen=True):
    """A package on one side."""

    name: str
    manager: str
    version: str
    build: str  # A conda build string, or where a pip package is from if that is not an index.

    def __str__(self) -> str:
        return f"{self.version} {self.build}".strip()


class PackageChange(Struct, frozen=True):
    """A package that is not the same on both sides."""

    kind: str
    before: Holding | None
    after: Holding | None

    @property
    def name(self) -> str:
        held = self.after or self.before
        return "" if not held else held.name

    def __str__(self) -> str:
        if not (self.before and self.after):
            return f"{self.name} {(self.after or self.before or Holding('', '', '', '')).version}"
        if self.kind != "rebuilt":
            return f"{self.name} {self.before.version} → {self.after.version}"
        managers = [
            f" ({side.manager})" if self.before.manager != self.after.manager else ""
            for side in (self.before, self.after)
        ]
        return f"{self.name} {self.before}{managers[0]} → {self.after}{managers[1]}"


def differences(first: Inventory, second: Inventory) -> list[PackageChange]:
    """Return each difference, by name. A package that moved between conda and pip is one difference."""
    before, after = _held(first), _held(second)
    for one, other, inventory in ((before, after, first), (after, before, second)):
        for package in inventory.conda:
            key = ("conda", package.name)
            twins = [("pip", name) for name in package.provides or [pypi_name(package.name) or ""]]
            twin = next((twin for twin in twins if twin in other and twin not in one), None)
            if twin and key in one and key not in other:
                one[twin] = one.pop(key)
    found = []
    for key in sorted(before.keys() | after.keys(), key=lambda key: key[::-1]):
        old, new = before.get(key), after.get(key)
        if old is None or new is None:
            found.append(PackageChange("added" if new else "removed", old, new))
        elif is_newer(new.version, old.version, new.manager) or is_newer(old.version, new.version, new.manager):
            found.append(
                PackageChange("upgraded" if is_newer(new.version, old.version, new.manager) else "downgraded", old, new)
            )
        elif (old.manager, old.build) != (new.manager, new.build) and not (
            key[1] == "python" and old.manager != new.manager
        ):
            found.append(PackageChange("rebuilt", old, new))
    return found


def _held(inventory: Inventory) -> dict[tuple[str, str], Holding]:
    gone = {name for name, _ in inventory.displaced}
    held = {
        ("conda", item.name): Holding(item.name, "conda", item.version, item.build)
        for item in inventory.conda
        if item.name not in gone
    }
    for key, item in inventory.python.items():
        if not item.owner:
            source = item.source
            where = ""
            if source is not None:
                if source.commit:
                    where = source.commit[:12]
                else:
                    where = "local" if source.kind == "path" else ""
            held["pip", key] = Holding(
                key, "pip", item.version, where or (describe(source) if source and source.kind == "vcs" else "")
            )
    return held
