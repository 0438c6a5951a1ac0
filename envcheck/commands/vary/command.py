"""`envcheck vary`: run a program under each other condition that this machine can take."""

import math
from collections.abc import Iterator, Mapping, Sequence

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown
from envcheck.base.report import Report
from envcheck.base.text import suggestion
from envcheck.base.values import replace
from envcheck.check.verdict.variables import not_in_effect
from envcheck.commands.command import command
from envcheck.commands.context import Context
from envcheck.commands.programs import programs_for
from envcheck.commands.sessions import comparer_for, sandbox_for, telling_what_is_known
from envcheck.commands.vary.options import VaryOptions
from envcheck.commands.vary.report import Varied, vary_report
from envcheck.project.project import Program
from envcheck.project.target.installed import Inventory
from envcheck.results.comparison import Tolerance
from envcheck.results.conditions.switches import CONDITIONS
from envcheck.results.records import Run
from envcheck.search.budget import Budget
from envcheck.search.comparer import Comparer
from envcheck.search.session import BudgetSpent, Session
from envcheck.search.varying import Variation
from envcheck.solve.candidates import Candidate, Installed


@command(VaryOptions)
def vary(options: VaryOptions, context: Context) -> Report:
    """Find the conditions of a machine that move a program's results, and the variables under which they hold."""
    names = _chosen(options.only)
    if not 0 < options.time_limit < math.inf:
        raise EnvcheckError("a time must be positive", hint="as in --time-limit 600")
    programs = programs_for(options.command, context)
    context.policy(scan=False)  # A broken baseline is reported before the program has run for hours.
    inventory = context.inventory()
    declared = _declared_variables(inventory, context)
    side = Candidate(shown(inventory.target.prefix), Installed(inventory.target.python))
    varied: list[Varied] = []

    def known() -> Iterator[str]:
        for item in varied:
            yield from (f"{verdict.name}: {verdict.status}" for verdict in item.variation.verdicts.values())

    with sandbox_for(context, in_place=options.in_place) as sandbox, telling_what_is_known(known, context):
        session = Session(sandbox, budget=Budget(seconds=options.time_limit), progress=options.progress)
        for plain in programs:
            program = replace(plain, variables=(*declared.items(), *plain.variables))
            comparer = comparer_for(program, session, Tolerance(), context, options.in_place)
            varied.append(Varied(program, Variation(comparer, side, names, dict(program.variables))))
            try:
                _vary(varied[-1], comparer)
            except BudgetSpent:
                if not any(item.run for item in varied):
                    hint = "raise --time-limit, or give the program less work"
                    raise EnvcheckError("the program did not end within the time limit", hint=hint) from None
                varied[-1].is_out_of_time = True
    return replace(vary_report(varied, context), target=inventory.target)


def _chosen(only: Sequence[str]) -> list[str]:
    for name in only:
        if name not in CONDITIONS:
            hint = suggestion(name, CONDITIONS) or f"use one of {', '.join(CONDITIONS)}"
            raise EnvcheckError(f"`{name}` is not a condition", hint=hint)
    return [name for name in CONDITIONS if name in only or not only]


def _declared_variables(inventory: Inventory, context: Context) -> Mapping[str, str]:
    """Return the variables of environment.yml that are in effect. Whoever uses that file has them too."""
    declared = context.declared_if_any(inventory)
    if declared is None or declared.manifest is None:
        return {}
    wrong = not_in_effect(declared.manifest, inventory, context.variables)
    return {name: value for name, value in declared.manifest.variables.items() if name not in wrong}


def _vary(varied: Varied, comparer: Comparer) -> None:
    variation = varied.variation
    _refuse_failure(variation.base, varied.program)
    varied.run = variation.base
    variation.unchecked += comparer.kept_results(variation.side).doubts
    variation.side = comparer.like(variation.side, variation.side)
    varied.run = variation.base
    variation.run()
    varied.held = variation.held()


def _refuse_failure(run: Run, program: Program) -> None:
    if run.record.exit_code and not run.record.has_passed_a_test:
        raise EnvcheckError(
            f"{program.name or 'the command'} fails as it is, so it has no results to vary",
            detail="\n".join(run.said.split("\n")[-8:]) or run.record.error,
            hint="make it work first",
        )
    if not run.record.conditions:
        raise EnvcheckError(
            "no Python of the environment ran to its end, so no switch could be checked",
            hint="start the command with `python`",
        )
