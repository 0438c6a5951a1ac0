"""`envcheck verify`: compare an environment with its files, then run the probes."""

from dataclasses import replace
from pathlib import Path

from envcheck.host.reading import read_text
from envcheck.model.errors import EnvcheckError
from envcheck.model.inventory import Inventory
from envcheck.model.options import VerifyOptions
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
    paths = [Path(file) for file in options.files]
    for path in paths:
        read_text(path)  # A mistyped name is reported before any interpreter is started.

    def case_for(inventory: Inventory) -> Case:
        return context.case(declared_for(inventory, context.project, paths), options.device, probes=options.probes)

    if options.is_elsewhere:
        if options.check_files:
            raise EnvcheckError(
                "--files cannot hash another machine's files", hint="leave it out, or run envcheck there"
            )
        from envcheck.workflows.elsewhere import check_elsewhere  # A commit hook need not load it.

        return check_elsewhere("verify", options, context, case_for)
    inventory = context.inventory(paths)
    case = case_for(inventory)
    observation = observe(context.runner(inventory), replace(case.request(inventory), check_files=options.check_files))
    report = worded("verify", judge(case, observation), observation, case.declared)
    return replace(report, watched=context.watched(case.declared))
