"""The reports of `revive` and `upgrade`, and the Markdown that a code host shows."""

import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.made_up import stack_of

from envcheck.base.report import Finding, Report, Section
from envcheck.base.usage import Usage
from envcheck.check.catalog.history import ShippedHistories
from envcheck.check.reasons import Reason, Why
from envcheck.check.tracebacks.other_causes import OtherCause
from envcheck.commands.lock.platform import Locked
from envcheck.commands.lock.result import LockResult
from envcheck.commands.revive.checking import ResultsChecked
from envcheck.commands.revive.days import DayTried
from envcheck.commands.revive.published import Published
from envcheck.commands.revive.report import revive_report
from envcheck.commands.revive.search import Revived
from envcheck.commands.upgrade.findings import Hold, Judgement, Proposal
from envcheck.commands.upgrade.not_run import Break
from envcheck.commands.upgrade.report import Upgraded, upgrade_report
from envcheck.output.markdown import as_markdown
from envcheck.output.next_step import next_step
from envcheck.project.locks import Change
from envcheck.project.project import Program
from envcheck.project.requirements import Requirement
from envcheck.results.comparison import Measure
from envcheck.search.dates import Dating
from envcheck.search.moving import packages_by_key
from envcheck.search.oracles.proof import Proof
from envcheck.search.trials import Failure
from envcheck.search.working_stack import Attempt
from envcheck.solve.candidates import Candidate, Tree

DAY = datetime.date(2019, 5, 1)


def test_users_text_stays_text_in_markdown():
    text = "<img src=x> @team [a](https://example.org) | `b`"
    findings = (Finding("difference", "error", text, expected=text, hint=text), Finding("noise", "note", text))
    sections = (Section(text, ((text, text),)), Section(None, (("```",), ("+x",)), is_verbatim=True))
    page = as_markdown(Report("compare", findings=findings, sections=sections))
    assert not any(sign in page for sign in ("<img", "@team", "](", "https://"))
    assert "\n``````diff\n```\n+x\n``````" in page and "<details>" in page


def revived(failure=None, obstacle=None, **more):
    stack = stack_of({"numpy": "1.16.3"}, "3.7.3")
    revival = SimpleNamespace(requirements=[Requirement("numpy", "pip", "numpy", "", None)], keep=None)
    stop = DayTried(DAY, Attempt(stack, (failure,) * bool(failure)), revival)
    found = Revived(
        Dating(DAY, "git says so"), stop, SimpleNamespace(obstacle=obstacle, locked=None), "to its end", **more
    )
    locked = Locked(stack, Proof({}), [Change("linux-64", "pip", "", "numpy", "it is imported")])
    return revive_report(found, locked, "pylock.toml", Path(".venv"), [], Program(("a.ipynb",)), [], Path(), None)


def test_a_reviewers_page_has_the_stack_the_changes_and_both_values():
    results = [Published("cell 1", "reproduced"), Published("cell 2", "different", Measure("differs", "0.51", "0.57"))]
    report = revived(checked=ResultsChecked(results))
    page = as_markdown(report)
    assert all(
        text in page for text in ("Python 3.7.3, numpy 1.16.3", "added numpy", "| cell 2 | different | 0.51 → 0.57 |")
    )
    assert [(item.code, item.file, item.expected) for item in report.findings] == [("difference", "a.ipynb", "0.51")]


@pytest.mark.parametrize(
    "more, code, words",
    [
        ({"obstacle": OtherCause("a file is missing", "put it there", "a.py", 3)}, "not-versions", "a file is missing"),
        ({"is_out_of_time": True}, "gave-up", "time limit"),
        ({}, "gave-up", "gets furthest"),
    ],
)
def test_a_partial_revival_says_why(more, code, words):
    report = revived(Failure(Reason(Why.COMMAND_FAILED, found="Error"), "", ()), **more)
    assert (report.exit_code, report.findings[0].code, words in report.findings[0].message) == (1, code, True)


def upgraded(**more):
    old, new, newest = (stack_of({"alpha": alpha, "beta": beta}) for alpha, beta in ("11", "23", "44"))
    case = SimpleNamespace(catalog={}, policy=SimpleNamespace(usage=Usage()), histories=ShippedHistories())
    job = SimpleNamespace(case=case, managed=None, earlier=None, path=Path("pylock.toml"))
    stacks = SimpleNamespace(
        reference=old, before=packages_by_key(old), within=lambda _: newest, steered={}, pythons=["3.12"]
    )
    diff = ["--- a/main.py", "+++ b/main.py", "@@ -2 +2 @@", "-old()", "+new()"]
    code = SimpleNamespace(root=Path(), warnings_at=lambda _: ["the default will change"], diff=lambda *_: diff)
    reason = Reason(Why.DIFFERS, subject="rate", file="main.py", line=4, expected="0.5", found="0.6")
    hold = Hold("alpha", "2", "3", Judgement(Candidate("", newest), (Failure(reason),)))
    confirmed = Judgement(Candidate("", new, Tree(edits=(("main.py", b""),))), imported=frozenset(["alpha"]))
    facts = {
        "confirmed": confirmed,
        "proposals": [Proposal("`old` → `new`", {"main.py": b""})],
        "dry_run": False,
    } | more
    breaks = [Break("beta.gone", "beta", "main.py", 9)]
    return upgrade_report(Upgraded(job, stacks, code, [hold], [], True, may_edit=True, breaks=breaks, **facts))


def test_a_pull_request_has_what_moved_what_stays_and_why():
    report = upgraded()
    page = as_markdown(report)
    assert all(
        text in page for text in ("| beta | 1 | 3 |", "main.py:4", "| after | 0.6 |", "default will change", "+new()")
    )
    assert (report.ok, report.data["not_imported"], report.data["edits"][0]["line"]) == (True, ["beta"], 2)
    assert "Leave out --dry-run" in as_markdown(upgraded(dry_run=True))
    assert "Nothing can move" in as_markdown(upgraded(confirmed=None))


def test_only_a_command_that_went_well_names_a_next_step():
    assert "envcheck sync a.toml" in next_step(Report("lock", result=LockResult("a.toml", ["linux-64"])))
    assert "envcheck compare" in next_step(Report("diff")) and "upgrade" in next_step(Report("compare"))
    assert next_step(Report("compare", exit_floor=2)) is None and next_step(Report("verify")) is None
