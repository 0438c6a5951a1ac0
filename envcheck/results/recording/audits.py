"""What the agent has found when it checked a program's operations against their references."""

from collections import Counter
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from envcheck.results.recording.agent import Agent


class ProbeParts(msgspec.Struct, frozen=True):
    """The code that shows a wrong operation. Its lines leave two arrays, `found` and `expected`."""

    head: list[str]
    lines: list[str]
    within: float
    is_made_up: bool  # Otherwise it has the program's own inputs.


class Miscomputed(msgspec.Struct, frozen=True):
    """An operation whose answer is wrong, with the worst of its items."""

    package: str
    name: str
    inputs: list[str]
    device: str
    output: str
    position: list[int]
    count: int
    size: int
    expected: str
    found: str
    repeats: bool  # It is also wrong when it is repeated alone.
    file: str | None
    line: int
    way_round: str = ""
    probe: ProbeParts | None = None
    no_probe: str = ""  # Why it has none.


class Operation(msgspec.Struct, frozen=True):
    """A distinct operation. It has a reason if it was not checked."""

    key: str
    name: str
    reason: str


class Audit(Struct, frozen=True):
    """All that was seen, in every process."""

    operations: tuple[Operation, ...] = ()
    miscomputed: tuple[Miscomputed, ...] = ()

    @property
    def checked(self) -> set[str]:
        return {item.key for item in self.operations if not item.reason}

    @property
    def unchecked(self) -> Counter[tuple[str, str]]:
        """How many distinct operations there are of each name and reason."""
        checked = self.checked
        left = {item.key: (item.name, item.reason) for item in self.operations if item.key not in checked}
        return Counter(sorted(left.values()))


def audit_job(*, writes_probes: bool) -> dict[str, object]:
    """Return the agent's job for an audit."""
    return {"audits": True, "writes_probes": writes_probes}


def audit_of(agent: Agent) -> Audit:
    """Return what the agent has told of the operations."""
    operations, miscomputed = [], []
    for event, row in agent.rows():
        if event.event == "operation":
            operations.append(msgspec.json.decode(row, type=Operation))
        elif event.event == "miscomputed":
            miscomputed.append(msgspec.json.decode(row, type=Miscomputed))
    return Audit(tuple(operations), tuple(miscomputed))


def joined(audits: Iterable[Audit]) -> Audit:
    """Return several audits as one, in which an operation is wrong once for each line."""
    audits = list(audits)
    wrong = sorted((item for audit in audits for item in audit.miscomputed), key=lambda item: item.repeats)
    by_place = {(item.name, item.file, item.line): item for item in wrong}
    return Audit(tuple(item for audit in audits for item in audit.operations), tuple(by_place.values()))
