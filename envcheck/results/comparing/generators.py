"""What is known of each random generator as a comparison walks through the steps."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from envcheck.results.comparing.pairing import path_identity
from envcheck.results.comparison import Difference
from envcheck.results.records import Leaf, Step


@dataclass
class Generators:
    """A generator is known by its path. `twins` are the leaves of the same step in another run."""

    _chance: dict[str, Difference | None] = field(default_factory=dict)  # None for one that is seeded.
    _seeds: dict[str, frozenset[Difference]] = field(default_factory=dict)  # What has made it differ between sides.

    @property
    def unseeded(self) -> Collection[Difference | None]:
        """The differences that stand for the generators which are not seeded."""
        return self._chance.values()

    def newly_unseeded(self, step: Step, twins: Mapping[str, Leaf], *, are_the_controls: bool) -> Iterator[str]:
        """Yield each generator that a step shows for the first time not to be seeded, and note those that are."""
        for path, is_alike in _states(step, twins):
            if is_alike:
                self._chance[path] = None
            elif path not in self._chance or (are_the_controls and not self._chance[path] and not step.is_aside):
                yield path

    def note_unseeded(self, path: str, difference: Difference) -> None:
        self._chance[path] = difference

    def forget_seeded(self) -> None:
        """Forget which generators are seeded. The next test may have an unseeded one of the same name."""
        self._chance = {path: cause for path, cause in self._chance.items() if cause}

    def drawn_from(self, step: Step, twins: Mapping[str, Leaf]) -> set[Difference]:
        """Return the differences of a step's generators that are not seeded."""
        return {cause for path, _ in _states(step, twins) if (cause := self._chance[path])}

    def moved_by(self, step: Step, twins: Mapping[str, Leaf], causes: frozenset[Difference]) -> frozenset[Difference]:
        """Return the differences that have put a step's generators into another state, as through a seed."""
        found: frozenset[Difference] = frozenset()
        for path, is_alike in _states(step, twins):
            if is_alike:
                self._seeds.pop(path, None)
            else:
                found |= self._seeds.setdefault(path, frozenset(cause for cause in causes if not cause.is_random))
        return found


def _states(step: Step, twins: Mapping[str, Leaf]) -> Iterator[tuple[str, bool]]:
    """Yield each generator of a step that the other run has too, and whether both are in the same state."""
    for path, leaf in step.values:
        if leaf.kind == "generator" and (twin := twins.get(path_identity(path))):
            yield path, twin.digest == leaf.digest
