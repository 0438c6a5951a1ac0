"""What `envcheck explain` says."""

from collections.abc import Sequence

from envcheck.catalog import ranges
from envcheck.model.faults import Fault
from envcheck.model.reasons import Verdict, Why
from envcheck.model.report import ProbeResult, Report, Section, lines
from envcheck.model.results import ExplainResult
from envcheck.report.catalog import describe
from envcheck.report.wording import finding_for


def explained(faults: Sequence[Fault], verdict: Verdict) -> Report:
    """Return the report for the faults that a log shows, with what their probes did in the target."""
    if not faults:
        advice = "If it worked with older packages, `envcheck bisect` finds the release that broke it."
        return Report(
            "explain",
            sections=(lines(None, "no known fault matches this log", advice),),
            result=ExplainResult([]),
            exit_floor=1,
        )
    results = {result.id: result for result in verdict.probes}
    hints = {item.fault.id: finding_for(item).hint for item in verdict.reasons if item.why is Why.FAULT and item.fault}
    status = {fault.id: results[fault.id].status if fault.id in results else None for fault in faults}
    sections, matches = [], []
    for fault in sorted(
        faults, key=lambda fault: {"reproduced": int(fault.other_causes), "passed": 2}.get(status[fault.id] or "", 1)
    ):
        hint = hints.get(fault.id, fault.remedy)
        sections.append(_section(fault, hint, results.get(fault.id)))
        matches.append(describe(fault) | {"certain": not fault.other_causes, "probe": status[fault.id], "hint": hint})
    return Report("explain", probes=verdict.probes, sections=tuple(sections), result=ExplainResult(matches))


def _section(fault: Fault, hint: str | None, result: ProbeResult | None) -> Section:
    is_mistake = fault.reach == "advisory" and fault.other_causes and fault.is_fault
    unconfirmed = "unconfirmed: its probe has not yet both failed and passed on real releases"
    rows = (
        ("caution", "this is one possible cause: the same message has others" if fault.other_causes else None),
        ("kind", "no version fault: the mistake is in the program" if is_mistake else None),
        ("cause", fault.description),
        ("affected", ranges.describe(fault)),
        ("status", unconfirmed if fault.label == "unconfirmed" else None),
        ("here", _confirmation(fault, result) if result else None),
        ("way out", hint),
        ("upstream", fault.url),
    )
    return Section(f"{fault.id}: {fault.package} {fault.title}", tuple((label, text) for label, text in rows if text))


def _confirmation(fault: Fault, result: ProbeResult) -> str:
    if result.status == "passed":
        return "not in this environment: the probe passes, so the log is from another one or has another cause"
    if result.status != "reproduced":
        return f"could not tell: {result.reason}"
    if fault.other_causes:
        return "the probe shows that this can happen here, not that it did"
    return "confirmed: the probe reproduces it in this environment"
