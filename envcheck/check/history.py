"""Which releases of a package have which names."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, Protocol

from msgspec import Struct
from packaging.version import InvalidVersion, Version

from envcheck.base.usage import prefixes

Direction = Literal["older", "newer"]
Mask = int  # A set of series: bit N stands for the Nth, counted from the oldest.


class Series(Struct, frozen=True):
    """A minor series, as its last release was measured."""

    series: str
    version: str
    date: str
    pythons: tuple[str, ...]  # Those that it has wheels for. There are none if it needs no wheel.


class History(Struct, frozen=True, dict=True):
    """One package's series, and for each dotted name or `name(keyword)` those that have it."""

    package: str
    series: tuple[Series, ...]
    read_masks: Callable[[], dict[str, Mask]]
    beside: tuple[str, ...] = ()  # The packages that it was measured with, though it does not declare them.
    is_read: bool = False  # Its names were read from the releases' files, and were not imported.

    @cached_property
    def masks(self) -> dict[str, Mask]:
        return self.read_masks()

    @cached_property
    def _listed(self) -> dict[str, Mask]:
        """The series in which the members of `name.` or the keywords of `name(` were looked at."""
        found: dict[str, Mask] = defaultdict(int)
        for name, mask in self.masks.items():
            found[name[: name.rfind("(" if name[-1] == ")" else ".") + 1]] |= mask
        return found

    @property
    def every(self) -> Mask:
        return (1 << len(self.series)) - 1

    def where(self, test: Callable[[Series], object]) -> Mask:
        """Return the series for which a test holds."""
        return sum(1 << index for index, item in enumerate(self.series) if test(item))

    def among(self, mask: Mask) -> list[Series]:
        """Return the series of a mask, the oldest first."""
        return [item for index, item in enumerate(self.series) if mask >> index & 1]

    def bit(self, version: str) -> Mask:
        """Return the series that a version is in, or else the last before it. There is none before the first."""
        try:
            release = Version(Version(version).base_version)
        except InvalidVersion:
            return 0
        return (self.where(lambda item: Version(item.series) <= release) + 1) >> 1

    def having(self, name: str) -> Mask:
        """Return the series that have a name, or as much of it as is known. Any keyword goes where `**` does."""
        dotted = name.partition("(")[0]
        mask = self.every
        for prefix in prefixes(dotted):
            owner = prefix.rpartition(".")[0]
            # A class's members are listed only under its main name, which may move between releases.
            is_member = prefix in self.masks and owner.rpartition(".")[2][:1].isupper() and "." in owner
            mask &= self.masks.get(prefix, mask) | (~self._listed[owner + "."] if is_member else 0)
        if name != dotted:
            mask &= self.masks.get(name, mask) | self.masks.get(f"{dotted}(**)", 0) | ~self._listed[dotted + "("]
        return mask

    def boundary(self, mask: Mask, version: str | None = None) -> tuple[str, Direction] | None:
        """Return the first series on the other side from a version that lacks something, and the way to move.

        With no version, it is any that lacks it. None if no release has it, or if that version does too.
        """
        lacking = self.every & ~mask
        here = self.bit(version) if version else 1 << lacking.bit_length() >> 1
        if not mask or here & mask or not (here or version):
            return None
        if earlier := mask & max(0, here - 1):
            return self._label(earlier.bit_length()), "older"
        return self._label((mask & -mask).bit_length() - 1), "newer"

    def clauses(self, mask: Mask) -> Iterator[str]:
        """Yield the version limits that select the newest unbroken run of a mask's series."""
        end = mask.bit_length()
        start = (~mask & ((1 << end) - 1)).bit_length()
        if start:
            yield f">={self._label(start)}"
        if end < len(self.series):
            yield f"<{self._label(end)}"

    def _label(self, index: int) -> str:
        is_after_python_2 = self.package == "python" and index == 1
        return "3.0" if is_after_python_2 else self.series[index].series


class Histories(Protocol):
    """The shipped histories. Each is read when it is first asked for."""

    def of_package(self, package: str) -> History | None: ...

    def of_name(self, name: str) -> History | None: ...

    def distribution_of(self, module: str) -> str | None: ...

    def mentioning(self, text: str) -> list[History]: ...


class Cause(Struct, frozen=True):
    """A change between releases that explains a failure."""

    kind: str
    package: str
    subject: str  # The name that is missing, or what else does not fit.
    boundary: str | None
    direction: Direction
    user: str | None = None  # The installed package whose code failed, if it is not the project's own.
    certain: bool = True
    evidence: str = ""
    fix_in_user: str | None = None  # The releases of that package which no longer need it.

    @property
    def clause(self) -> str:
        """The version limit that avoids it."""
        if not self.boundary:
            return ""
        return f"{'<' if self.direction == 'older' else '>='}{self.boundary}"
