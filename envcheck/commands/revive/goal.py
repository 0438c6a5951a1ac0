"""What a revival is to achieve, and how its lock says that it has not."""

import datetime
from collections.abc import Collection, Sequence

from msgspec import Struct

from envcheck.base.machine import this_platform
from envcheck.base.usage import Usage
from envcheck.project.locks import Lock
from envcheck.project.project import Program
from envcheck.project.requirements import Requirement
from envcheck.search.dates import Dating

NOT_BUILT_HERE = "its source does not build here, and conda-forge has it ready"
NOT_REVIVED = "not proved: the code does not run to its end"


class RevivalGoal(Struct, frozen=True):
    """What a revival is to achieve."""

    program: Program | None
    usage: Usage  # Of the files that matter.
    added: Sequence[Requirement]  # What the files have forgotten.
    dating: Dating
    is_day_given: bool = False
    until: str | None = None
    seconds: float | None = None
    newest: bool = False
    skipped: Collection[datetime.date] = ()
    from_conda: Collection[str] = ()  # The PyPI packages whose source does not build here.


def is_of_a_failed_revival(lock: Lock) -> bool:
    proof = lock.provenance.proof.get(this_platform(), {}) if lock.provenance else {}
    return proof.get("status") == NOT_REVIVED
