"""The steps of `envcheck verify` that follow the inventory."""

from collections.abc import Sequence
from pathlib import Path

from envcheck.base.report import Report
from envcheck.base.values import replace
from envcheck.check.probing.observing import observe
from envcheck.check.project_files import declared_for
from envcheck.check.verdict.judge import Case, judge
from envcheck.check.verdict.wording import worded
from envcheck.commands.context import Context
from envcheck.commands.verify.options import VerifyOptions
from envcheck.project.target.installed import Inventory


def verified(inventory: Inventory | None, paths: Sequence[Path], options: VerifyOptions, context: Context) -> Report:
    """Return the report for an inventory, or with none for the other machines that the options name."""

    def case_for(inventory: Inventory) -> Case:
        return context.case(declared_for(inventory, context.project, paths), options.device, probes=options.probes)

    if inventory is None:
        from envcheck.commands.verify.elsewhere import check_elsewhere  # A commit hook need not load it.

        return check_elsewhere("verify", options, context, case_for)
    case = case_for(inventory)
    observation = observe(context.runner(inventory), replace(case.request(inventory), check_files=options.check_files))
    report = worded("verify", judge(case, observation), observation, case.declared)
    return replace(report, watched=context.watched(case.declared))
