"""What can be tried: a stack, the code to run on it, and its conditions."""

from msgspec import Struct

from envcheck.base.variables import Variables
from envcheck.solve.solution import Solution


class Installed(Struct, frozen=True):
    """An environment that exists already, by its interpreter."""

    python: str


class Listed(Struct, frozen=True):
    """A stack as a catalogue entry lists it, such as `python=3.12 numpy==2.2.3`. It is kept in the cache."""

    recipe: str


class Tree(Struct, frozen=True):
    """The project's code: as it is now, or as it was at a git revision."""

    revision: str | None = None
    without: tuple[str, ...] = ()  # Files that are hidden from the program.
    edits: tuple[tuple[str, bytes], ...] = ()  # Files that it sees with another content.
    repetition: int = 1  # Tells apart two runs of the very same thing, where both are wanted.


class Candidate(Struct, frozen=True):
    """A whole stack, Python included, and the code to run on it."""

    label: str
    stack: Solution | Installed | Listed
    tree: Tree = Tree()
    variables: Variables = ()  # They switch or hold conditions, and count for more than the user's own.
    hash_seed: int = 0  # For a Python 3 whose user has set none.

    @property
    def identity(self) -> tuple[object, ...]:
        """What makes two candidates the same, whatever they are called."""
        stack = self.stack.identity if isinstance(self.stack, Solution) else self.stack
        return stack, self.tree, self.variables, self.hash_seed
