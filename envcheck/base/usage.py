"""What a project's code was found to use."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from envcheck.base.faults import CHANCES, Api, Chance, Fault
from envcheck.base.values import replace

Place = tuple[str, int]  # A file and a line.
_IGNORE_COMMENT = re.compile(r"#\s*envcheck:\s*ignore\[([^\]\n]*)\]", re.IGNORECASE)


class Use(Struct, frozen=True):
    """One place where the code uses an API."""

    file: str
    line: int
    chance: Chance
    code: str = ""  # The call in one standard spelling, without its strings, any of which may be a secret.
    is_import: bool = False
    ignored: tuple[str, ...] = ()  # The ids in an `envcheck: ignore` comment on its lines.
    span: tuple[int, int] = (0, 0)  # Its first and last line.
    chain: tuple[str, ...] = ()  # For a use that was seen to trigger: the calls that led to it.
    # By these a baseline knows the call wherever it moves: digests of all of it, and of what format 1 kept of it.
    digests: tuple[str, ...] = ()


class FileUsage(Struct, frozen=True):
    """What was found in one file. Its uses do not name the file."""

    uses: tuple[tuple[Api, Use], ...] = ()
    unscanned: str = ""  # Why the file, or a part of it, could not be scanned.
    names: dict[str, tuple[int, ...]] = {}  # Dotted names under no guard, with their lines.
    keywords: dict[str, tuple[int, ...]] = {}  # The same for `name(keyword)`.
    imports: tuple[str, ...] = ()  # What its import statements name, under a guard or not.
    assigned: tuple[str, ...] = ()  # Dotted names that it sets itself.
    comments: dict[int, tuple[str, ...]] = {}
    python_2: bool = False  # It has syntax that only Python 2 takes.
    python_3: bool = False
    outline: str = ""  # A digest of all this, less the line numbers.


class Usage(Struct, frozen=True, dict=True):
    """What was found in each of a project's files."""

    files: dict[str, FileUsage] = {}
    local: frozenset[str] = frozenset()  # The name of every module and folder of code, wherever in the project.
    apis: tuple[Api, ...] = ()  # Those that were looked for.

    @cached_property
    def names(self) -> dict[str, list[Place]]:
        """Each dotted name from outside the project that is used under no guard, and that the project does not set."""
        assigned = {name for found in self.files.values() for name in found.assigned}
        places: dict[str, list[Place]] = defaultdict(list)
        for file, found in self.files.items():
            for name, lines in found.names.items():
                if not (assigned and assigned.intersection(prefixes(name))):
                    places[name] += [(file, line) for line in lines]
        return dict(places)

    @cached_property
    def keywords(self) -> dict[str, list[Place]]:
        """Each keyword that is passed to such a name, as `name(keyword)`."""
        places: dict[str, list[Place]] = defaultdict(list)
        for file, found in self.files.items():
            for name, lines in found.keywords.items():
                places[name] += [(file, line) for line in lines]
        return dict(places)

    @cached_property
    def imports(self) -> frozenset[str]:
        """What the import statements name."""
        return frozenset(name for found in self.files.values() for name in found.imports)

    def of(self, fault: Fault) -> list[Use]:
        """Return the uses that a fault is likely to hurt, or may hurt: one for each line, the likeliest first."""
        uses = [use for api in fault.apis for use in self._by_api.get(api, ()) if use.chance != "remote"]
        # A fault of an import strikes at the import, and any other at the call.
        importing = {use.file for use in uses if use.is_import} if fault.kind == "import" else set()
        uses = [use for use in uses if use.is_import == (use.file in importing)]
        by_line: dict[tuple[str, int], Use] = {}
        for use in sorted(uses, key=lambda use: (CHANCES.index(use.chance), use.file, use.line)):
            by_line.setdefault((use.file, use.line), use)
        return list(by_line.values())

    def touches(self, fault: Fault) -> bool:
        """Return whether the code uses an API of the fault at all, however rare the data that it takes."""
        return any(api in self._by_api for api in fault.apis)

    @cached_property
    def _by_api(self) -> dict[Api, list[Use]]:
        uses = defaultdict(list)
        for file, found in self.files.items():
            for api, use in found.uses:
                uses[api].append(replace(use, file=file))
        return uses


def ignore_comments(text: str) -> dict[int, tuple[str, ...]]:
    """Return the ids in each `# envcheck: ignore[ID, ID]` comment of a text, by line."""
    if not _IGNORE_COMMENT.search(text):
        return {}
    matches = ((number, _IGNORE_COMMENT.search(line)) for number, line in enumerate(text.split("\n"), 1))
    return {number: tuple(match[1].lower().replace(",", " ").split()) for number, match in matches if match}


def prefixes(name: str) -> list[str]:
    """Return `a`, `a.b` and `a.b.c` for `a.b.c`."""
    return list(accumulate(name.split("."), "{}.{}".format))
