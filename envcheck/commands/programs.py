"""Choose the programs that a command is to run."""

from collections.abc import Sequence

from envcheck.base.errors import EnvcheckError
from envcheck.base.values import replace
from envcheck.commands.context import Context
from envcheck.project.project import Program


def programs_for(words: Sequence[str], context: Context) -> Sequence[Program]:
    """Return the command as a program, or with none the programs of the settings."""
    if words:
        known = [item for item in context.project.programs if list(words) in (list(item.words), [item.name])]
        if known and list(words) == [known[0].name]:
            return known[:1]
        return [replace(known[0], name="", folder=None) if known else Program(tuple(words))]
    if not context.project.programs:
        hint = "put it after `--`, as in `-- python analysis.py`, or list it under [programs] in envcheck.toml"
        raise EnvcheckError("there is no command to run", hint=hint)
    return context.project.programs
