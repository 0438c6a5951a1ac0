"""Ask an interpreter about itself."""

import contextlib
import json
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from envcheck.host import processes
from envcheck.host.files import agent_script, scratch, shown
from envcheck.model.errors import EnvcheckError

_TIME_LIMIT = 30


@dataclass(frozen=True)
class Facts:
    """What `agent/envcheck_inventory.py` answers."""

    executable: str
    prefix: str
    base_prefix: str
    path: list[str]
    site_packages: str
    user_site: str | None
    markers: dict[str, str]
    started_with: list[str]


@contextlib.contextmanager
def querying(python: Path, environ: dict[str, str]) -> Iterator[Callable[[], Facts]]:
    """Start the query, and yield the function that waits for it, so that other work can go on meanwhile."""
    script = agent_script("envcheck_inventory.py")
    environ = dict(environ, PYTHONDONTWRITEBYTECODE="1")
    with scratch() as folder, open(folder / "output", "wb") as output:
        argv = [str(python), script, str(folder / "facts.json")]
        with processes.started(argv, stdout=output, stderr=output, env=environ) as child:

            def answer() -> Facts:
                try:
                    child.wait(_TIME_LIMIT)
                    return Facts(**json.loads((folder / "facts.json").read_bytes()))
                except subprocess.TimeoutExpired as error:
                    raise _not_python(python, f"it did not answer within {_TIME_LIMIT} s") from error
                except (OSError, ValueError, TypeError) as error:
                    with open(folder / "output", errors="replace") as stream:
                        said = stream.read(4000).strip().splitlines()[-1:]
                    raise _not_python(python, said[0] if said else "it gave no answer") from error

            yield answer


def _not_python(python: Path, reason: str) -> EnvcheckError:
    return EnvcheckError(
        f"{shown(python)} is not a working Python, 2.7 or later: {reason[:200]}",
        hint="name an interpreter with --python, or an environment with --prefix",
    )
