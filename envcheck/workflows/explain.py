"""`envcheck explain`: name the known fault behind a log or an id, and the way out."""

import io
import os
import sys
from dataclasses import replace

from envcheck.catalog.loading import unknown_id
from envcheck.explaining.known_texts import find_in_log
from envcheck.model.errors import EnvcheckError
from envcheck.model.faults import Fault
from envcheck.model.inventory import Inventory
from envcheck.model.options import ExplainOptions
from envcheck.model.reasons import Verdict
from envcheck.model.report import Report
from envcheck.observe.observing import observe
from envcheck.project.context import Context
from envcheck.report.explain import explained
from envcheck.verdict.judge import judge
from envcheck.workflows.command import command


@command(ExplainOptions)
def explain(options: ExplainOptions, context: Context) -> Report:
    """Explain a fault's id, a log file, or standard input for `-`. With a target, the probes confirm the matches."""
    faults = _matches(os.fspath(options.what), context)
    inventory = _target(context) if faults else None
    runnable = [
        fault for fault in faults if inventory and fault.script and fault.device == "cpu" and not inventory.lacks(fault)
    ]
    if inventory is None or not (runnable or context.named_target):
        return explained(faults, Verdict())
    case = replace(context.case(device="cpu"), faults=runnable)
    verdict = judge(case, observe(context.runner(inventory), case.request(inventory)))
    return replace(explained(faults, verdict), target=inventory.target)


def _matches(what: str, context: Context) -> list[Fault]:
    faults = context.catalog.values()
    if what == "-":
        return [match.fault for match in find_in_log(sys.stdin.buffer, faults)]
    if what in context.catalog and not os.path.isfile(what):
        return [context.catalog[what]]
    try:
        with open(what, "rb") as stream:
            return [match.fault for match in find_in_log(stream, faults)]
    except (OSError, ValueError) as error:
        if " " in what.strip() and not os.path.exists(what):  # The error's text itself.
            return [match.fault for match in find_in_log(io.BytesIO(what.encode("utf-8", "replace")), faults)]
        if isinstance(error, FileNotFoundError) and not set(what) & set("./\\"):
            raise unknown_id(what, context.catalog, "a file, nor a fault") from error
        raise EnvcheckError(
            f"cannot read the log: {getattr(error, 'strerror', error)}",
            file=what,
            hint="give a file, a fault's id, or - for standard input",
        ) from error


def _target(context: Context) -> Inventory | None:
    """A named target must work. One that is merely at hand is used only if it is the project's."""
    try:
        return context.inventory(guess=False)
    except EnvcheckError:
        if context.named_target:
            raise
        return None
