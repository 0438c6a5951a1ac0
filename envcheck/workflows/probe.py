"""`envcheck probe`: run probes only, or list them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from envcheck.catalog.loading import select
from envcheck.model.faults import Fault
from envcheck.model.names import family
from envcheck.model.progress import SILENT, Progress
from envcheck.model.report import Finding, Report, Section, lines
from envcheck.model.text import count
from envcheck.probing.session import Session
from envcheck.probing.verdict import Judge
from envcheck.target.tools import repair_tools
from envcheck.workflows.setting import PathLike, Setting


def probe(
    names: Sequence[str] = (),
    *,
    python: PathLike | None = None,
    prefix: PathLike | None = None,
    name: str | None = None,
    device: str | None = None,
    list_only: bool = False,
    strict: bool = False,
    ignore: Sequence[str] = (),
    cache: bool = True,
    progress: Progress = SILENT,
) -> Report:
    """Run the probes that ids and package names stand for; all that apply if there is none."""
    setting = Setting(python, prefix, name, strict, ignore, cache)
    faults = select(setting.catalog, names)
    if list_only:
        return _listing(faults)
    inventory = setting.inventory()
    repair = repair_tools(inventory)
    exposure = setting.exposure([word for word in names if word in setting.catalog])
    report = Judge(
        Session(inventory, setting.cache, progress),
        exposure,
        repair,
        device or setting.project.device,
        (),
        setting.catalog.values(),
    ).run(faults)
    findings = [*report.findings, *setting.idle_ignores(report)]
    packages = {fault.package for fault in faults}
    for clash in inventory.clashes:  # No result of such a package can be trusted.
        if packages & set(map(family, clash.names)):
            from envcheck.drift.damage import clashing
            from envcheck.drift.remedies import Remedies

            findings.insert(0, clashing(clash, Remedies(inventory, repair, ())))
    if (
        not any(result.status != "skipped" for result in report.probes)
        and not findings
        and not packages & inventory.stack.versions.keys()
    ):
        findings.append(
            Finding(
                "unchecked",
                "warning",
                "no probe ran: none of their packages is installed here",
                hint="check that this is the environment you meant",
            )
        )
    return setting.finished(replace(report, findings=tuple(findings)))


def describe(fault: Fault) -> dict[str, Any]:
    """An entry as JSON."""
    from envcheck.catalog import ranges

    return {
        "id": fault.id,
        "package": fault.package,
        "url": fault.url,
        "title": fault.title,
        "kind": fault.kind,
        "reach": fault.reach,
        "device": fault.device,
        "status": fault.label,
        "confirmed": fault.label == "confirmed",
        "affected": ranges.describe(fault) or None,
        "description": fault.description,
        "remedy": fault.remedy,
        "apis": [api.name for api in fault.apis],
        "own": fault.own,
    }


def _listing(faults: Sequence[Fault]) -> Report:
    tally = Counter(fault.label for fault in faults)
    summary = f"{count(tally['confirmed'], 'confirmed fault')}, {tally['unconfirmed']} unconfirmed; "
    summary += (
        f"{count(tally['kernel'], 'kernel')}, {count(tally['health'], 'health check')}, "
        f"{count(tally['removal'], 'error text')} with no probe"
    )
    rows = tuple((fault.id, fault.label, f"{fault.package} {fault.title}") for fault in faults)
    return Report(
        "probe",
        sections=(Section(None, rows, ("id", "status", "what goes wrong")), lines(None, summary)),
        data={"catalog": [describe(fault) for fault in faults], "counts": dict(tally)},
    )
