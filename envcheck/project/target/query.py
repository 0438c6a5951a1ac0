"""Ask an interpreter about itself."""

import json
from pathlib import Path

from msgspec import Struct

from envcheck.base import processes
from envcheck.base.errors import EnvcheckError
from envcheck.base.files import agent_script, scratch, shown
from envcheck.project.target.guard import guarded

_TIME_LIMIT = 30


class Facts(Struct, frozen=True):
    """What `agent/probing/envcheck_inventory.py` answers."""

    executable: str
    prefix: str
    base_prefix: str
    path: list[str]
    site_packages: str
    user_site: str | None
    markers: dict[str, str]
    started_with: list[str]


def query(python: Path, environ: dict[str, str]) -> Facts:
    """Return what an interpreter says of itself."""
    with scratch() as folder:
        argv = [str(python), agent_script("probing/envcheck_inventory.py"), str(folder / "facts.json")]
        finished = processes.run(argv, env=dict(guarded(environ), PYTHONDONTWRITEBYTECODE="1"), timeout=_TIME_LIMIT)
        if finished.status is None:
            raise _not_python(python, f"it did not answer within {_TIME_LIMIT} s")
        try:
            return Facts(**json.loads((folder / "facts.json").read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise _not_python(python, finished.tail(1) or "it gave no answer") from error


def _not_python(python: Path, reason: str) -> EnvcheckError:
    return EnvcheckError(
        f"{shown(python)} is not a working Python, 2.7 or later: {reason[:200]}",
        hint="name an interpreter with --python, or an environment with --prefix",
    )
