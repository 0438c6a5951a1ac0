"""`lock --from-env`, `--stack` and `--list-stacks`: judge a stack that exists already, and report on it."""

from pathlib import Path

from msgspec import Struct

from envcheck.base.machine import this_platform
from envcheck.base.report import Report, Rows, Section, lines
from envcheck.base.text import count
from envcheck.base.values import replace
from envcheck.check.declared import Declared
from envcheck.check.probing.observing import observe
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.judge import judge
from envcheck.check.verdict.wording import worded
from envcheck.commands.context import Context
from envcheck.commands.lock import ready
from envcheck.commands.lock.options import LockOptions
from envcheck.commands.lock.result import NOTHING_WRITTEN, LockResult, said, written
from envcheck.project.address_variables import AddressVariables
from envcheck.search.oracles.proof import proof_record
from envcheck.solve.locks.inputs import existing_lock, read_sources


class StacksResult(Struct, frozen=True):
    """What the command adds to its report. The fields are its JSON keys."""

    stacks: Rows


def lock_environment(paths: list[Path], options: LockOptions, context: Context) -> Report:
    """Lock the target as it stands, unless it has an error."""
    inventory = context.inventory()
    manifest = read_sources(paths) if paths else None
    usual = "conda-lock.yml" if inventory.target.kind == "conda" else "pylock.toml"
    path = Path(options.output or (paths[0].with_name(usual) if paths else usual))
    existing_lock(path, force=options.force)
    case = context.case(Declared(manifest), probes=options.prove)
    observation = observe(context.runner(inventory), case.request(inventory))
    verdict = judge(case, observation)
    verdict = replace(verdict, reasons=tuple(item for item in verdict.reasons if item.code != "extra"), requirements=())
    report = worded("lock", verdict, observation, case.declared)
    if not report.ok:
        return replace(
            report,
            sections=(lines(None, "this environment is not known-good, so nothing was written"),),
            result=LockResult(),
        )
    proof = proof_record(verdict, case, False) if options.prove else {"status": "not proved: --no-prove"}
    secrets = AddressVariables.named_in([manifest], context.environ)
    with options.progress.step("Looking up the files of the pip packages"), secrets.hidden_in_errors():
        locked = secrets.hidden_in(ready.environment_lock(inventory, manifest, paths, path, proof))
    return written(
        report, locked, path, context, f"{count(len(locked.packages), 'package')} as installed, {proof['status']}"
    )


def list_stacks(context: Context) -> Report:
    """Describe the stacks that envcheck ships."""
    sections, rows = [], []
    for name in ready.stack_names():
        stack, about = ready.read_stack(name), ready.stack_description(name)
        faults = ready.faults_of(stack, context.catalog)
        sections.append(
            Section(
                name,
                (
                    ("holds", about),
                    ("platforms", ", ".join(stack.platforms)),
                    ("still has", ", ".join(faults) or "no known fault"),
                ),
            )
        )
        rows.append({"name": name, "description": about, "platforms": stack.platforms, "faults": faults})
    return Report("lock", sections=tuple(sections), result=StacksResult(rows))


def lock_stack(name: str, options: LockOptions, context: Context) -> Report:
    """Lock a shipped stack, unless one of its faults is an error for this project."""
    stack, path, policy = ready.read_stack(name), Path(options.output or "conda-lock.yml"), context.policy()
    existing_lock(path, force=options.force)
    reasons = [policy.of_fault(context.catalog[fault])[0] for fault in ready.faults_of(stack, context.catalog)]
    findings = [
        replace(item, hint=f"{item.hint}; to take the stack as it is, pass --ignore {item.id}")
        for item in said(reasons, context)
    ]
    if not (report := Report("lock", findings=tuple(findings))).ok:
        return replace(report, sections=NOTHING_WRITTEN, result=LockResult())
    if this_platform() not in stack.platforms:
        facts = {"platforms": ", ".join(stack.platforms), "platform": this_platform()}
        report = replace(report, findings=(*findings, *said([Reason(Why.FOREIGN_STACK, facts=facts)], context)))
    with options.progress.step("Looking up the files of the pip packages"):
        locked = ready.stack_lock(name, path)
    return written(report, locked, path, context, f"the stack {name}, {count(len(locked.packages), 'package')}")
