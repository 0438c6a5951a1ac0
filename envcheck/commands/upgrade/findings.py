"""What an upgrade learns of each stack that it tries."""

from collections.abc import Mapping

from msgspec import Struct

from envcheck.search.trials import Failure
from envcheck.solve.candidates import Candidate


class Judgement(Struct, frozen=True):
    """How a candidate compares with the reference. With no failure, its results are the same."""

    candidate: Candidate
    failures: tuple[Failure, ...] = ()  # Their files are named from the project's root.
    boundaries: Mapping[str, str] = {}  # The release that a traceback blames, by package.
    said: str = ""  # The end of the program's stderr, with its warnings.
    imported: frozenset[str] = frozenset()  # The packages that the programs have loaded.

    @property
    def suspects(self) -> tuple[str, ...]:
        """For each failure, the package that is likeliest to cause it."""
        return tuple(dict.fromkeys(name for failure in self.failures for name in failure.suspects))

    @property
    def is_same(self) -> bool:
        return not self.failures


class Hold(Struct, frozen=True):
    """A package that stays at its last good release."""

    name: str
    version: str
    first_bad: str
    bad: Judgement  # Of the stack with that release.


class Proposal(Struct, frozen=True):
    """An edit that may port some code. `files` has the new content of each file that it changes."""

    why: str
    files: Mapping[str, bytes]
