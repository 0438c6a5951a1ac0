"""`envcheck explain`: name the known fault behind a log or an id, and the way out."""

import io
import os
import sys
from dataclasses import replace

from envcheck.catalog import ranges
from envcheck.catalog.loading import unknown_id
from envcheck.catalog.logs import find_in_log
from envcheck.model.errors import EnvcheckError
from envcheck.model.faults import Fault
from envcheck.model.inventory import Inventory
from envcheck.model.progress import SILENT, Progress
from envcheck.model.report import Report, Section, lines
from envcheck.probing.session import Session
from envcheck.target.tools import repair_tools
from envcheck.verdict.moves import Mover
from envcheck.verdict.way_out import way_out
from envcheck.workflows.probe import describe
from envcheck.workflows.setting import PathLike, Setting

_CONFIRMATIONS = {
    "reproduced": "confirmed: the probe reproduces it in this environment",
    "passed": "not in this environment: the probe passes, so the log is from another one or has another cause",
}


def explain(
    what: PathLike,
    *,
    python: PathLike | None = None,
    prefix: PathLike | None = None,
    name: str | None = None,
    cache: bool = True,
    progress: Progress = SILENT,
) -> Report:
    """Explain a fault's id, a log file, or standard input for `-`. With a target, the probes confirm the matches."""
    setting = Setting(python, prefix, name, use_cache=cache)
    faults = _matches(os.fspath(what), setting)
    if not faults:
        advice = "If it worked with older packages, `envcheck bisect` finds the release that broke it."
        return Report(
            "explain",
            sections=(lines(None, "no known fault matches this log", advice),),
            data={"matches": []},
            exit_floor=1,
        )
    inventory = _target(setting)
    report = Report("explain")
    if inventory:
        session = Session(inventory, setting.cache, progress)
        runnable = [fault for fault in faults if fault.script and fault.device == "cpu" and not session.missing(fault)]
        if runnable or setting.named_target:
            report = replace(report, target=inventory.target, probes=session.run(runnable).results)
    results = {result.id: result for result in report.probes}
    status = {fault.id: results[fault.id].status if fault.id in results else None for fault in faults}
    faults.sort(key=lambda fault: {"reproduced": int(fault.other_causes), "passed": 2}.get(status[fault.id] or "", 1))
    sections, matches = [], []
    for fault in faults:
        here = inventory if status[fault.id] == "reproduced" else None
        hint = fault.remedy
        if here:
            hint = way_out(fault, Mover(here, (), setting.catalog.values(), setting.exposure()), repair_tools(here))
        verdict = None
        if fault.id in results:
            verdict = _CONFIRMATIONS.get(results[fault.id].status) or f"could not tell: {results[fault.id].reason}"
            verdict = (
                "the probe shows that this can happen here, not that it did" if here and fault.other_causes else verdict
            )
        sections.append(_section(fault, hint, verdict))
        matches.append(describe(fault) | {"certain": not fault.other_causes, "probe": status[fault.id], "hint": hint})
    return replace(report, sections=tuple(sections), data={"matches": matches})


def _matches(what: str, setting: Setting) -> list[Fault]:
    faults = setting.catalog.values()
    if what == "-":
        return [match.fault for match in find_in_log(sys.stdin.buffer, faults)]
    if what in setting.catalog and not os.path.isfile(what):
        return [setting.catalog[what]]
    try:
        with open(what, "rb") as stream:
            return [match.fault for match in find_in_log(stream, faults)]
    except (OSError, ValueError) as error:
        if " " in what.strip() and not os.path.exists(what):  # The error's text itself.
            return [match.fault for match in find_in_log(io.BytesIO(what.encode("utf-8", "replace")), faults)]
        if isinstance(error, FileNotFoundError) and not set(what) & set("./\\"):
            raise unknown_id(what, setting.catalog, "a file, nor a fault") from error
        raise EnvcheckError(
            f"cannot read the log: {getattr(error, 'strerror', error)}",
            file=what,
            hint="give a file, a fault's id, or - for standard input",
        ) from error


def _target(setting: Setting) -> Inventory | None:
    """A named target must work. One that is merely at hand is used only if it is the project's."""
    if setting.named_target:
        return setting.inventory()
    try:
        inventory = setting.inventory()
    except EnvcheckError:
        return None
    return None if inventory.target.chosen_by == "the first python on PATH" else inventory


def _section(fault: Fault, hint: str | None, verdict: str | None) -> Section:
    is_mistake = fault.reach == "advisory" and fault.other_causes and fault.is_fault
    rows = (
        ("caution", "this is one possible cause: the same message has others" if fault.other_causes else None),
        ("kind", "no version fault: the mistake is in the program" if is_mistake else None),
        ("cause", fault.description),
        ("affected", ranges.describe(fault)),
        (
            "status",
            "unconfirmed: its probe has not yet both failed and passed on real releases"
            if fault.label == "unconfirmed"
            else None,
        ),
        ("here", verdict),
        ("way out", hint),
        ("upstream", fault.url),
    )
    return Section(f"{fault.id}: {fault.package} {fault.title}", tuple((label, text) for label, text in rows if text))
