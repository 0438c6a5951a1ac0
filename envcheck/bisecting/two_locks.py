"""Find the smallest set of the changes between two locks that brings a failure."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from envcheck.bisecting.bench import Bench, Trial, check_ends
from envcheck.bisecting.search import smallest_set
from envcheck.drift.dependencies import Key
from envcheck.model.errors import EnvcheckError, InstallFailed
from envcheck.model.locks import LockedPackage
from envcheck.model.text import count, some


@dataclass
class TwoLocks:
    """The packages of a lock that works, and of one that fails."""

    bench: Bench
    old: dict[Key, LockedPackage]
    new: dict[Key, LockedPackage]
    _tried: dict[frozenset[Key], tuple[Trial, frozenset[Key]]] = field(default_factory=dict)
    _tolerated: set[tuple[Key, Key]] = field(default_factory=set)  # Needs that are unmet at an end too.

    @property
    def changed(self) -> list[Key]:
        """The packages that are not the same in both."""
        return sorted(
            key
            for key in self.old.keys() | self.new.keys()
            if _identity(self.old.get(key)) != _identity(self.new.get(key))
        )

    def culprits(self) -> tuple[list[Key], frozenset[Key]]:
        """Return the changes that bring the failure, and all that had to change with them."""
        if not self.changed:
            raise EnvcheckError(
                "the two locks have the same packages", hint="give the lock that worked and the one that fails"
            )
        ends = []
        for label, keys in (("the good lock", []), ("the bad lock", self.changed)):
            with self.bench.installer.progress.step(f"Trying {label}"):
                self.bench.install(self.mixed(keys))
                self._tolerated |= {(item.by, item.needs) for item in self.bench.unmet()}
                ends.append(self.bench.run(label))
                self._tried[frozenset(keys)] = ends[-1], frozenset(keys)
        check_ends(*ends)
        found = smallest_set(self.changed, self._fails)
        # A change may be in the set only because it forces the one that matters.
        for _ in self.changed:
            forced = self._trial(found)[1]
            smaller = (
                rest
                for key in found
                if (rest := sorted(forced - {key})) and self._fails(rest) and self._trial(rest)[1] < forced
            )
            if not (fewer := next(smaller, [])):
                break
            found = smallest_set(fewer, self._fails)
        return found, self._trial(found)[1]

    def mixed(self, keys: Collection[Key]) -> list[LockedPackage]:
        """Return the old lock, with these packages as the new one has them."""
        return [
            *(item for key, item in self.old.items() if key not in keys),
            *(item for key, item in self.new.items() if key in keys),
        ]

    def _fails(self, keys: Sequence[Key]) -> bool:
        return self._trial(keys)[0].verdict == "bad"

    def _trial(self, keys: Sequence[Key]) -> tuple[Trial, frozenset[Key]]:
        if frozenset(keys) not in self._tried:
            label = some((name for _, name in keys), 4)
            with self.bench.installer.progress.step(
                f"Trying {count(len(keys), 'change')}: {label} (steps left: about {len(keys).bit_length() + 1})"
            ):
                try:
                    forced = self._install_consistent(set(keys))
                    self._tried[frozenset(keys)] = self._tried.get(forced) or (self.bench.run(label), forced)
                    self._tried[forced] = self._tried[frozenset(keys)]
                except InstallFailed as error:
                    self._tried[frozenset(keys)] = self.bench.skip(label, error.message), frozenset(keys)
        return self._tried[frozenset(keys)]

    def _install_consistent(self, keys: set[Key]) -> frozenset[Key]:
        """Install the changes, and any other change without which a package's own requirements are not met."""
        while True:
            inventory = self.bench.install(self.mixed(keys))
            involved = {
                key
                for item in self.bench.unmet()
                if (item.by, item.needs) not in self._tolerated
                for key in (item.by, item.needs)
            }
            involved |= {
                ("conda", owner)
                for _, name in involved
                if name in inventory.python and (owner := inventory.python[name].owner)
            }
            if not (more := involved.intersection(self.changed) - keys):
                return frozenset(keys)
            keys |= more


def _identity(package: LockedPackage | None) -> tuple[object, ...] | None:
    return (package.version, package.build, package.source) if package else None
