"""`envcheck probe`: run probes only, or list them."""

from envcheck.base.report import Report
from envcheck.base.values import replace
from envcheck.check.catalog.listing import listing
from envcheck.check.catalog.loading import select
from envcheck.check.probing.observing import observe
from envcheck.check.verdict.judge import judge
from envcheck.check.verdict.wording import worded
from envcheck.commands.command import command
from envcheck.commands.context import Context
from envcheck.commands.probe.options import ProbeOptions


@command(ProbeOptions)
def probe(options: ProbeOptions, context: Context) -> Report:
    """Run the probes that ids and package names stand for; all that apply if there is none."""
    faults = select(context.catalog, options.names)
    if options.list_only:
        return listing(faults)
    policy = context.policy([word for word in options.names if word in context.catalog])
    case = replace(context.case(device=options.device), policy=policy, faults=faults)
    if options.is_elsewhere:
        from envcheck.commands.verify.elsewhere import check_elsewhere  # A commit hook need not load it.

        return check_elsewhere("probe", options, context, lambda _inventory: case)
    inventory = context.inventory()
    observation = observe(context.runner(inventory), case.request(inventory))
    return replace(worded("probe", judge(case, observation), observation), watched=context.watched(None))
