"""How loud each reason is for a project. No other module sets a severity."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from msgspec import Struct, field

from envcheck.base.faults import Fault
from envcheck.base.report import Acceptance, Finding, Severity
from envcheck.base.usage import Usage, Use
from envcheck.base.values import replace
from envcheck.check.observation import Watch
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.baseline import Allowance, entry_for
from envcheck.check.verdict.sightings import uses_in_run
from envcheck.project.project import Accepted

Said = TypeVar("Said", Reason, Finding)
_NOTES = {Why.LAST_BITS, Why.OTHER_FORM, Why.LESS_PRECISE, Why.CHANGE, Why.OTHER_BITS, Why.NO_CUDA}
_NOTES |= {Why.SLIGHT, Why.VARIES, Why.CHATTER, Why.COMPUTED_AGAIN}
_WARNINGS = ("extra", "unchecked", "input", "unsteady")
_DOUBTFUL = (Why.NO_SUCH_NAME, Why.NOT_INSTALLED, Why.IMPORT_NEEDS, Why.SIDE_MODULES)
_LOUDEST_FIRST = ("error", "warning", "note")


class Policy(Struct, frozen=True):
    """What a project's code uses, and what the project has agreed to live with."""

    usage: Usage = field(default_factory=Usage)
    ignored: Mapping[str, str] = {}  # Id to reason.
    named: Collection[str] = ()  # The faults that the command line asks about.
    baseline: tuple[Accepted, ...] = ()
    strict: bool = False
    settings_file: str | None = None
    watch: Watch | None = None

    @property
    def comments(self) -> dict[tuple[str, int], Collection[str]]:
        """The ids that a comment accepts, for each line of the code that has one."""
        return {(file, line): ids for file, code in self.usage.files.items() for line, ids in code.comments.items()}

    def of_fault(self, fault: Fault, version: str = "") -> list[Reason]:
        """Return a reason for each use of a fault that is present, the loudest first. With no use there is one."""
        found = uses_in_run(fault, self.usage, self.watch) if self.watch else self.usage.of(fault)
        uses: list[Use | None] = [*sorted(found, key=lambda use: (use.file, use.line))] or [None]
        facts = {"version": version, "ignored": self.ignored.get(fault.id, "")}
        allowance = Allowance(entry for entry in self.baseline if entry.id == fault.id)
        reasons = []
        for use in uses:
            reason = Reason(Why.FAULT, fault.package, facts, fault=fault, severity=self._of_use(fault, use))
            if use:
                reason = replace(reason, file=use.file or None, line=use.line or None, subject=use.code)
                digests = use.digests if fault.reach == "api" else ()
                reason = replace(reason, chain=use.chain, digests=digests)
            accepted: Acceptance | None = None
            if fault.id in self.ignored:
                accepted = "setting"
            elif use and {fault.id, "fault"} & set(use.ignored):
                accepted = "comment"
            elif fault.id not in self.named and allowance.take(reason):
                accepted = "baseline"
                if fault.reach != "api":  # One entry is for the fault itself, at however many places it is used.
                    allowance = Allowance([entry_for(reason)])
            reasons.append(replace(reason, severity="note", accepted=accepted) if accepted else reason)
        reasons.sort(key=lambda reason: _LOUDEST_FIRST.index(reason.severity))
        return reasons if fault.reach == "api" else reasons[:1]

    def of_range(self, fault: Fault, version: str) -> Reason:
        """Return the loudest reason for a fault that only its ranges show. Those of an unconfirmed one cannot block."""
        reason = self.of_fault(fault, version)[0]
        is_unproved = reason.severity == "error" and not (fault.confirmed or fault.own)
        return self.strictly(replace(reason, severity="warning") if is_unproved else reason)

    def _of_use(self, fault: Fault, use: Use | None) -> Severity:
        if fault.reach == "advisory" or fault.is_change:
            return "note"
        if fault.reach == "everyone" or fault.id in self.named or (use and use.chance == "likely"):
            return "error"
        return "warning"

    def rated(self, reasons: Iterable[Reason], *, gpu: Severity = "error", needs_gpu: bool = False) -> list[Reason]:
        """Give its severity to each reason that is not about a fault. `gpu` is that of a GPU stack that cannot work."""
        rated = []
        for reason in reasons:
            severity: Severity = "error"
            if reason.code in _WARNINGS or reason.why in _DOUBTFUL or reason.is_aside:
                severity = "warning"
            is_ignored = all(part.fault and part.fault.id in self.ignored for part in reason.parts)
            if reason.why is Why.GPU:
                severity = "note" if reason.is_aside and not needs_gpu else gpu
            elif reason.why in _NOTES or (reason.why is Why.COULD_NOT_TELL and is_ignored):
                severity = "note"
            rated.append(reason if reason.why is Why.FAULT else replace(reason, severity=severity))
        return rated

    def settled(self, said: Iterable[Said], comments: Mapping[tuple[str, int], Collection[str]]) -> tuple[Said, ...]:
        """Make notes of what a comment on its line or the baseline accepts, and apply `strict` to the rest."""
        allowance = Allowance(self.baseline)
        settled = []
        for item in said:
            if item.code != "fault" and item.severity != "note":
                if item.code in comments.get((item.file or "", item.line or 0), ()):
                    item = replace(item, severity="note", accepted="comment")
                elif self.baseline and allowance.take(item):
                    item = replace(item, severity="note", accepted="baseline")
            settled.append(self.strictly(item))
        return tuple(settled)

    def strictly(self, item: Said) -> Said:
        """Return a warning as an error, if the project is strict."""
        if self.strict and item.severity == "warning":
            return replace(item, severity="error")
        return item


def as_in_vary(reason: Reason) -> Reason:
    """Return a reason as loud as it is for `vary`, whose very question is whether the results repeat."""
    if reason.why is Why.UNSTEADY and reason.severity == "warning":
        return replace(reason, severity="error")
    return reason


def as_in_revive(reason: Reason) -> Reason:
    """Return a condition's reason as loud as it is for `revive`, where it only explains a published result."""
    return replace(reason, severity="warning")


def gpu_severity(*, has_gpu: bool, is_required: bool, is_proof: bool) -> Severity:
    """Return how loud a GPU stack is that cannot work. A lock may be meant for another machine than its proof."""
    if not (has_gpu or is_required):
        return "note"
    if is_proof:
        return "warning"
    return "error"
