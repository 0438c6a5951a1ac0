"""Draft environment.yml from the imports of a project that declares nothing."""

from msgspec import Struct

from envcheck.base.names import STANDARD_MODULES
from envcheck.base.usage import Usage
from envcheck.check.history import Histories


class Draft(Struct, frozen=True):
    """The text of the file, and the imports that it leaves to the user."""

    text: str
    unknown: list[str]


def draft_environment(usage: Usage, histories: Histories) -> Draft | None:
    """Return the draft, or None if the project has no code. A name that the shipped table lacks is never guessed."""
    if not usage.files:
        return None
    known, unknown = set(), set()
    needed = {name.partition(".")[0] for name in usage.names}
    for name in usage.imports:
        root = name.partition(".")[0]
        if distribution := histories.distribution_of(root) or histories.distribution_of(".".join(name.split(".")[:2])):
            known.add(distribution)
        elif root in needed and root not in (*usage.local, *STANDARD_MODULES) and not histories.of_name(root):
            unknown.add(root)
    files = usage.files.values()
    is_old = sum(found.python_2 for found in files) > sum(found.python_3 for found in files)
    rows = [
        "# Drafted from the code's imports. `envcheck lock` finds the newest versions on which it works.",
        "channels:\n  - conda-forge\n  - nodefaults\ndependencies:",
        "  - python=2.7  # The code has the syntax of Python 2." if is_old else "  - python",
        # PyPI has the old releases of a package more surely than a conda channel does.
        *(["  - pip", "  - pip:"] if known else []),
        *(f"      - {name}" for name in sorted(known)),
        *(f"# The code imports `{name}`. Add the package that has it." for name in sorted(unknown)),
    ]
    return Draft("\n".join([*rows, ""]), sorted(unknown))
