"""`envcheck verify`: compare an environment with its files, then run the probes."""

from dataclasses import replace
from pathlib import Path

from envcheck.host.reading import read_text
from envcheck.model.observation import Observation
from envcheck.model.options import VerifyOptions
from envcheck.model.reasons import Verdict
from envcheck.model.report import Report
from envcheck.observe.observing import observe
from envcheck.project.choosing import declared_for
from envcheck.project.context import Context
from envcheck.report.wording import worded
from envcheck.verdict.judge import Case, judge
from envcheck.workflows.command import command


@command(VerifyOptions)
def verify(options: VerifyOptions, context: Context) -> Report:
    """Check a target against its files and the lock beside them, and probe it."""
    case, observation, verdict = checked(options, context)
    return replace(worded("verify", verdict, observation, case.declared), watched=context.watched(case.declared))


def checked(options: VerifyOptions, context: Context) -> tuple[Case, Observation, Verdict]:
    """Return what the project asks for, what was seen in the target, and the verdict."""
    paths = [Path(file) for file in options.files]
    for path in paths:
        read_text(path)  # A mistyped name is reported before any interpreter is started.
    inventory = context.inventory(paths)
    case = context.case(declared_for(inventory, context.project, paths), options.device, probes=options.probes)
    observation = observe(context.runner(inventory), replace(case.request(inventory), check_files=options.check_files))
    return case, observation, judge(case, observation)
