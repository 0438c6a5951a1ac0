"""`envcheck explain`: name the change or the known fault behind a log, and the way out."""

import io
import os
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown
from envcheck.base.names import module_name
from envcheck.base.report import Report
from envcheck.base.text import command_line
from envcheck.base.values import replace
from envcheck.check.catalog.history import ShippedHistories
from envcheck.check.catalog.loading import unknown_id
from envcheck.check.history import Cause, Histories
from envcheck.check.probing.observing import observe
from envcheck.check.reasons import Verdict
from envcheck.check.tracebacks.causes import causes_in
from envcheck.check.tracebacks.cleaning import cleaned_blocks
from envcheck.check.tracebacks.clues import clues_in
from envcheck.check.tracebacks.frames import frames_in
from envcheck.check.tracebacks.known_texts import Match, find_in_log
from envcheck.check.tracebacks.tracebacks import LoggedError, failures_in
from envcheck.check.verdict.judge import judge
from envcheck.commands.command import command
from envcheck.commands.context import Context
from envcheck.commands.explain.options import ExplainOptions
from envcheck.commands.explain.report import explained
from envcheck.project.requirements import index_ties
from envcheck.project.secrets import learn_code
from envcheck.project.target.installed import Inventory
from envcheck.solve.pypi.pip_settings import Options


@command(ExplainOptions)
def explain(options: ExplainOptions, context: Context) -> Report:
    """Explain a fault's id, a log file, or standard input for `-`. With a target, the probes confirm the matches."""
    what = os.fspath(options.what)
    if what in context.catalog and not os.path.isfile(what):
        return explanation([Match(context.catalog[what], "", names_package=True)], "", context)
    with _opened(what, context) as stream:
        return explanation(*read_log(stream, context), context, search=options.search)


def read_log(stream: BinaryIO, context: Context) -> tuple[list[Match], str]:
    """Return the entries whose texts a log has, and the last part of it that has an error."""
    last: deque[str] = deque(maxlen=2)

    def blocks() -> Iterator[str]:
        for block in cleaned_blocks(stream):
            if "Error" in block or not last:
                last.append(block)
            yield block

    return find_in_log(blocks(), context.catalog.values()), "".join(last)


def explanation(matches: list[Match], log: str, context: Context, *, search: bool = False) -> Report:
    """Return the report for what was read from a log."""
    learn_code(context.secrets, {Path(frame.file) for frame in frames_in(log) if frame.is_own and frame.line})
    histories = ShippedHistories()
    inventory = _target(context) if search or matches or causes_in(log, histories) else None
    causes = causes_in(log, histories, inventory.stack.versions if inventory else None)
    doubts: list[str] = []
    if search:
        causes, doubts = _searched(causes, log, inventory, context)
    elif any(clue.kind != "check" for error in failures_in(log)[:1] for clue in clues_in(error)):
        doubts = ["`envcheck explain --search` reads the releases on the index, and may find the change."]
    doubts += _searches_that_run(failures_in(log)[0], histories)
    if inventory is None:
        return explained(matches, causes, Verdict(), histories, doubts)
    runnable = [
        item.fault
        for item in matches
        if item.fault.script and item.fault.device == "cpu" and not inventory.lacks(item.fault)
    ]
    case = replace(
        context.case(context.declared_if_any(inventory), "cpu"), faults=runnable, causes=causes, asks_code=False
    )
    verdict = judge(case, observe(context.runner(inventory), case.request(inventory)))
    target = inventory.target if runnable or context.named_target else None
    return replace(explained(matches, causes, verdict, histories, doubts), target=target)


def _searches_that_run(error: LoggedError, histories: Histories) -> list[str]:
    """Return the commands that would find a cause by running the traceback's script."""
    scripts = [frame.file for frame in error.own_frames if frame.file.endswith(".py")]
    program = command_line(["python", shown(scripts[0])]) if scripts else "COMMAND"
    advice = ["A release may still be the cause. To find a stack on which it works:", f"  envcheck revive -- {program}"]
    if error.modules:
        package = histories.distribution_of(error.modules[0]) or error.modules[0]
        advice.append(f"If it worked with an earlier {package}, to find the release that broke it:")
        advice.append(f"  envcheck bisect {package} --good OLD --bad NEW -- {program}")
    return advice


def _searched(
    causes: list[Cause], log: str, inventory: Inventory | None, context: Context
) -> tuple[list[Cause], list[str]]:
    """Return the causes with what the releases add to them, and what reading could not tell."""
    from envcheck.solve.releases.searching import Searcher  # Its HTTP client is slow to load.

    providers: dict[str, str] = {}
    options: Options = ()
    declared = context.declared_if_any(inventory) if inventory else None
    if declared and declared.manifest:
        lines = [item for item in declared.manifest.requirements if item.manager == "pip"]
        providers = {module_name(item.key): item.key for item in lines if not item.source}
        options = (*declared.manifest.pip_options, *index_ties(lines))
    for item in inventory.distributions if inventory else ():
        providers |= dict.fromkeys(item.modules if not item.source else (), item.key)
    searcher = Searcher(ShippedHistories(), options, context.options.progress, context.cache, providers)
    versions = inventory.stack.versions if inventory else None
    if not causes:
        return searcher.causes_in(log, versions), searcher.doubts
    return [searcher.refined(causes[0], log), *causes[1:]], []


def _opened(what: str, context: Context) -> BinaryIO:
    if what == "-":
        return open(sys.stdin.fileno(), "rb", closefd=False)
    try:
        return open(what, "rb")
    except (OSError, ValueError) as error:
        if " " in what.strip() and not os.path.exists(what):  # The error's text itself.
            return io.BytesIO(what.encode("utf-8", "replace"))
        if isinstance(error, FileNotFoundError) and not set(what) & set("./\\"):
            raise unknown_id(what, context.catalog, "a file, nor a fault") from error
        message = f"cannot read the log: {getattr(error, 'strerror', error)}"
        raise EnvcheckError(message, file=what, hint="give a file, a fault's id, or - for standard input") from error


def _target(context: Context) -> Inventory | None:
    """A named target must work. One that is merely at hand is used only if it is the project's."""
    try:
        return context.inventory(guess=False)
    except EnvcheckError:
        if context.named_target:
            raise
        return None
