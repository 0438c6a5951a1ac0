"""Reports in each format, from made-up verdicts."""

import io
import json
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from support.cases import fault, inventory, judged, pip

from envcheck.base.errors import EnvcheckError
from envcheck.base.report import Finding, PassedOver, Report
from envcheck.base.values import replace
from envcheck.check.catalog.listing import listing
from envcheck.check.drift.difference import differences
from envcheck.check.drift.wording import change_data, change_sections
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.wording import finding_for
from envcheck.commands.bisect.report import Bisected, bisect_report
from envcheck.commands.lock.platform import Locked
from envcheck.commands.lock.report import summarised
from envcheck.commands.lock.solving import Solved
from envcheck.commands.lock.starting import end_of
from envcheck.commands.sync.report import sync_report
from envcheck.output import text
from envcheck.output.printing import print_error, progress_for, rendered
from envcheck.output.progress import Bars
from envcheck.output.terminal import Terminal
from envcheck.project.locks import Lock, LockedPackage
from envcheck.search.cause import Causes
from envcheck.search.oracles.proof import Proof
from envcheck.search.trials import Boundary, Outcome, Trial
from envcheck.solve.solution import Held, Solution


@pytest.fixture
def report(monkeypatch):
    for name in ("PRE_COMMIT", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    faults = [fault(), fault("quiet", api="alpha.other"), fault("fine"), fault("absent", package="beta")]
    files = {"requirements.txt": "alpha\n" + "".join(f"gone{number}\n" for number in range(10))}
    made = judged(
        inventory(pip("alpha")),
        files,
        faults=faults,
        results={"fine": "passed"},
        code="import alpha\nalpha.run()\nalpha.run()",
    )
    return replace(made, libraries=("libblas.so",), passed_over=(PassedOver("pixi.toml", "for-pixi"),))


def test_text_folds_what_verbose_shows(report):
    quiet, usual, verbose = (rendered(report, "text", level) for level in (-1, 0, 1))
    assert "misbehaves (main.py:2, main.py:3)" in usual and "1 known fault" in usual and "pixi.toml (for pixi)" in usual
    assert "1 requirement met, 10 drifted" in usual and "1 probe passed, 2 reproduced, 1 skipped" in usual
    assert "used at   main.py:2, main.py:3" in verbose and "warning[quiet]" in verbose and "1 probe whose" in verbose
    assert "warning" not in quiet and "Python 3.12" not in quiet


def test_formats_for_programs(report):
    assert len(json.loads(rendered(report, "json", 0))["findings"]) == 13
    assert "::error file=main.py,line=3,title=envcheck%3A bad::" in rendered(report, "github", 0)
    assert ElementTree.fromstring(rendered(report, "junit", 0))[0].get("failures") == "11"


def test_a_narrow_terminal_wraps_all_but_a_command(report):
    terminal = Terminal(io.StringIO())
    terminal.width = 40
    command = "`uv pip install --python .venv/bin/python 'numpy>=2.2.4'`"
    long = Finding("difference", "error", "x" * 90, file="a/" * 40, hint=f"to go back to it, run {command} in a shell")
    report = replace(report, sections=listing([fault()]).sections, findings=(long, *report.findings))
    shown = text.render(report, terminal, 0).splitlines()
    assert "1 confirmed fault" in " ".join(shown) and [row for row in shown if len(row) > 40] == [f"    {command}"]


@pytest.mark.parametrize("form", ["text", "json", "github"])
def test_a_failure(capsys, form):
    print_error("verify", EnvcheckError("broken", file="a.yml", line=2, hint="mend it", detail="more"), form)
    out, err = capsys.readouterr()
    assert "a.yml:2: broken" in err and "hint: mend it" in err and ("broken" in out) == (form != "text")


def test_progress(capsys):
    with (
        progress_for(1).step("Solving"),
        progress_for(0).step("Probing"),
        Bars().step("Bar", 2) as advance,
    ):
        advance(1)
    assert capsys.readouterr().err.split() == ["Solving"]


def test_differences():
    found = differences(inventory(pip("a"), pip("b", "2"), pip("c")), inventory(pip("a", "2"), pip("b"), pip("d")))
    assert [row for section in change_sections(found) for (row,) in section.rows] == [
        "d 1.0",
        "c 1.0",
        "a 1.0 → 2",
        "b 2 → 1.0",
    ]
    assert change_data(found)["upgraded"][0]["after"] == "2"


def test_a_bisection():
    stack = Solution((), "3.12.1")
    good, bad = Trial("1.0", Outcome("good"), stack), Trial("2.0", Outcome("bad", "boom", "exit status 1"), stack)
    bad_end = Trial("3.0", Outcome("bad", manner="killed"))
    boundary = Boundary(LockedPackage("alpha", "", "pip"), good, bad, bad_end, hidden=("1.5",))
    made = bisect_report(Bisected(Causes((), (), [(boundary, None)]), [good, bad], "`check`", "linux-64"), "mine")
    assert (made.data["last_good"], made.data["first_bad"], made.data["skipped"]) == ("1.0", "2.0", ["1.5"])
    assert [item.code for item in made.findings] == ["unchecked", "input"] and "2 trials" in rendered(made, "text", 0)


def test_a_sync():
    package = LockedPackage("alpha", "2.0", "pip")
    plan = SimpleNamespace(install=[package], extra=[("pip", "beta")], before={("pip", "alpha"): "1.0"})
    shown = rendered(sync_report(Lock("pylock.toml", "pylock", ()), Path("env"), plan, [], dry_run=True), "text", 0)
    assert "alpha 1.0" in shown and "env: 1 package to install, 1 to remove" in shown


def test_a_lock():
    solution = Solution((LockedPackage("alpha", "1.0", "pip"),), "3.12.1")
    reason = Reason(Why.FAULT, "alpha", {"version": "2.0", "ignored": ""}, fault=fault(), file="main.py", line=2)
    locked = Locked(solution, Proof({"status": "proved"}), held=[Held("alpha", "2.0", "1.0", reason)])
    solved = Solved(Lock("pylock.toml", "pylock", solution.packages), {"linux-64": locked}, {}, [])
    made = summarised(
        Report("lock"), [(SimpleNamespace(managed=None, solver=None, locks=(), as_of=end_of("2024-03-01")), solved)]
    )
    assert made.data["held_back"] == ["alpha 1.0, not 2.0: alpha 2.0 misbehaves (bad, used at main.py:2)"]
    assert "linux-64: 1 pip package, proved" in rendered(made, "text", 0)


def test_errors_come_last_and_warnings_of_one_kind_are_one_line():
    extras = [Reason(Why.EXTRA, f"p{number}", found="1.0", severity="warning") for number in range(44)]
    unused = Reason(Why.FAULT, "alpha", {"version": "2.0", "ignored": ""}, fault=fault(), severity="warning")
    reasons = [Reason(Why.MISSING, "beta", severity="error"), *extras, unused]
    rows = rendered(Report("verify", findings=tuple(map(finding_for, reasons))), "text", 0).split("\n\n")
    assert rows[0].startswith("warning[extra]: p0 1.0 is installed") and "43 more of this kind: p1, p2" in rows[0]
    assert rows[1:] == ["error[missing]: beta is not installed", "1 known fault not seen to hurt this code (-v)"]
