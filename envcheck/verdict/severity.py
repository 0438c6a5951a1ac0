"""How loud a finding is for a project."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from envcheck.model.faults import Fault
from envcheck.model.project import Accepted
from envcheck.model.report import Acceptance, Finding, Severity
from envcheck.model.usage import Usage, Use

Key = tuple[str, str, str]  # What a baseline knows a finding by: its id, its file and its subject.
_LOUDEST_FIRST = ("error", "warning", "note")


@dataclass(frozen=True)
class Place:
    """One report of a fault: at a use, or with no place if the code is not seen to have any."""

    use: Use | None
    severity: Severity
    accepted: Acceptance | None = None


@dataclass(frozen=True)
class Exposure:
    """What a project's code uses, and what the project has agreed to live with."""

    usage: Usage = field(default_factory=Usage)
    ignored: Mapping[str, str] = field(default_factory=dict)  # Id to reason.
    named: Collection[str] = ()  # The faults that the command line asks about.
    baseline: tuple[Accepted, ...] = ()

    @cached_property
    def _allowed(self) -> Counter[Key]:
        allowed = Counter[Key]()
        for entry in self.baseline:
            allowed[entry.id, entry.file, entry.subject] += entry.count
        return allowed

    def places(self, fault: Fault) -> list[Place]:
        """Return each report of a fault that is present, the loudest first."""
        uses: list[Use | None] = [*sorted(self.usage.of(fault), key=lambda use: (use.file, use.line))] or [None]
        seen = Counter[Key]()
        places = []
        for use in uses:
            accepted: Acceptance | None = None
            key = (fault.id, use.file, use.code) if use and fault.reach == "api" else (fault.id, "", "")
            if fault.id in self.ignored:
                accepted = "setting"
            elif use and {fault.id, "fault"} & set(use.ignored):
                accepted = "comment"
            elif seen[key] < self._allowed[key] and fault.id not in self.named:
                accepted = "baseline"
                seen[key] += fault.reach == "api"
            places.append(Place(use, "note" if accepted else self._severity(fault, use), accepted))
        places.sort(key=lambda place: _LOUDEST_FIRST.index(place.severity))
        return places if fault.reach == "api" else places[:1]

    def loudest(self, fault: Fault) -> Place:
        """Return the report of a fault that matters most."""
        return self.places(fault)[0]

    def _severity(self, fault: Fault, use: Use | None) -> Severity:
        if fault.reach == "advisory":
            return "note"
        if fault.reach == "everyone" or fault.id in self.named or (use and use.chance == "likely"):
            return "error"
        return "warning"

    def accept(self, findings: Iterable[Finding], comments: Mapping[tuple[str, int], Collection[str]]) -> list[Finding]:
        """Make notes of the findings, other than faults, that a comment on their line or the baseline accepts."""
        seen = Counter[Key]()
        accepted = []
        for finding in findings:
            if finding.code != "fault" and finding.severity != "note":
                key = baseline_key(finding, None)
                if finding.code in comments.get((finding.file or "", finding.line or 0), ()):
                    finding = replace(finding, severity="note", accepted="comment")
                elif seen[key] < self._allowed[key]:
                    seen[key] += 1
                    finding = replace(finding, severity="note", accepted="baseline")
            accepted.append(finding)
        return accepted


def baseline_key(finding: Finding, fault: Fault | None) -> Key:
    """Return what a finding is known by in a baseline. It holds no line number, so that code may move."""
    if fault and fault.reach != "api":
        return finding.id, "", ""
    if fault or finding.subject:
        return finding.id, finding.file or "", finding.subject or ""
    # A path in what was found would tie the baseline to one machine.
    found = finding.found if finding.code in ("version", "build", "broken-dependency") else None
    return finding.id, finding.file or "", " ".join(filter(None, [finding.probe or finding.package, found]))
