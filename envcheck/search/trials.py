"""What a search tries, and how that went."""

import re
from typing import Generic, TypeVar

from msgspec import Struct

from envcheck.base.bisection import Answer
from envcheck.base.errors import EnvcheckError
from envcheck.base.names import family, pypi_name
from envcheck.base.platforms import series
from envcheck.base.text import without_secrets
from envcheck.check.reasons import Reason, Why
from envcheck.project.locks import LockedPackage
from envcheck.solve.solution import Solution

Evidence = TypeVar("Evidence", covariant=True)


class Failure(Struct, frozen=True):
    """One thing that goes wrong on a stack: a crash, a missing name, or a result that is not the reference's."""

    reason: Reason
    log: str = ""
    suspects: tuple[str, ...] = ()  # The packages to blame, the likeliest first.
    may_be_typo: bool = False  # It may be a slip in the code, which no release would mend.
    last_line: int | None = None  # Of the statement that the reason points to.
    position: tuple[int, float] = (0, 0)  # Grows with how far into the run it lies.

    @property
    def found(self) -> str:
        """The error, or the wrong value."""
        return self.reason.found or ""

    @property
    def is_crash(self) -> bool:
        return self.reason.why in (Why.COMMAND_FAILED, Why.NOT_BUILT)

    @property
    def place(self) -> tuple[object, ...]:
        """What tells its statement from another, wherever an edit has moved it."""
        return self.reason.file, self.position

    @property
    def ending(self) -> str:
        """The last lines of the log, without the frames of the import machinery."""
        log = re.sub(r'(?m)^  File ".*(importlib|envcheck_).*\n(    .*\n)*', "", self.log)
        return "\n".join(log.splitlines()[-12:])

    @property
    def signature(self) -> str:
        """What stays the same while the failure is the same."""
        text = self.reason.found or self.reason.subject or ""
        return re.sub(r"\(.*\)|0x\w+|Did you mean.*|\d+", "", text).strip(". ")


class Outcome(Struct, Generic[Evidence], frozen=True):
    """An oracle's answer, with its evidence."""

    answer: Answer
    last_words: str = ""
    manner: str = ""  # The way in which it failed, in few enough words to compare with another's.
    log: str = ""
    status: int | None = None  # A command's exit status.
    failures: tuple[Failure, ...] = ()
    obstacle: EnvcheckError | None = None  # Why it could not be solved or installed, and so did not run.
    extent: str = ""  # How far a command that works was followed, in words.
    evidence: Evidence | None = None  # What else this kind of oracle has seen.

    def seen(self) -> Evidence:
        """Return the evidence, or raise the error that has kept the candidate from running."""
        if self.obstacle:
            raise self.obstacle
        assert self.evidence is not None
        return self.evidence

    @property
    def summary(self) -> str:
        """How it ended, and its last words."""
        ending = self.manner.split(",")[0]
        if self.last_words.startswith(ending):
            return self.last_words
        return ": ".join(filter(None, [ending, self.last_words]))


class Trial(Struct, frozen=True):
    """A candidate and its outcome. `stack` is None for one that has no solution."""

    label: str
    outcome: Outcome[object]
    stack: Solution | None = None

    def data(self) -> dict[str, str]:
        """Return it for JSON."""
        return {"candidate": self.label, "verdict": self.outcome.answer, "output": self.outcome.last_words}


class Boundary(Struct, frozen=True):
    """Where a package turns from good to bad, or back."""

    package: LockedPackage
    good: Trial
    bad: Trial
    bad_end: Trial
    is_fix: bool = False  # The good side is the later one.
    hidden: tuple[str, ...] = ()  # What lies between the two, and could not be tried.
    repository: str | None = None  # For commits.

    @property
    def name(self) -> str:
        return self.package.key

    @property
    def constraint(self) -> str:
        """The requirement that keeps a project on the good side."""
        if self.repository:
            return f"{self.name} @ git+{without_secrets(self.repository)}@{self.good.label}"
        if self.name == "python":
            return f"python=={series(self.good.label)}.*"
        if self.is_fix:
            return f"{self.name}>={self.good.label}"
        if self.hidden:
            return f"{self.name}<={self.good.label}"
        return f"{self.name}<{self.bad.label}"

    @property
    def moved_along(self) -> list[str]:
        """The other Python packages that differ between the two sides."""
        if self.good.stack is None or self.bad.stack is None:
            return []
        before, after = self.good.stack.versions, self.bad.stack.versions
        own = (self.name, family(pypi_name(self.name) or self.name))
        return sorted(name for name in before.keys() & after.keys() if before[name] != after[name] and name not in own)
