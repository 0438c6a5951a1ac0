"""Time every command in a real project, from the shell and from Python. Usage: python benchmarks/commands.py [NAME]...

REAL_PROJECT is a git repository that declares packages from PyPI, scikit-learn among them.
REAL_PROGRAM has the arguments with which Python runs a seeded program of it. The work is done in a clone.
"""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from timing import medians, once

from envcheck.base.files import scratch

BIN = Path(sys.executable).parent
BEFORE_JOBLIB_1_4 = "python -c 'import joblib, sys; sys.exit(joblib.__version__ >= \"1.4\")'"
PLAIN_INSTALL = '"$0" venv -qc --python .venv ../plain && "$0" pip sync -q --python ../plain pylock.toml'
TRACEBACK = "Traceback (most recent call last):\nAttributeError: module 'numpy' has no attribute 'float'\n"


@dataclass(frozen=True)
class Case:
    """A command with its arguments, the same as a call, and the shell line that undoes an earlier run of it."""

    words: list[str]
    call: str
    undo: str = "true"
    needs: dict[str, int] = field(default_factory=dict)  # The runs and installs of a search, besides its trials.


def cases(program: list[str], day: str) -> dict[str, Case]:
    """The commands, in an order in which each finds what it needs."""
    checked = ["sh", "-c", f"{shlex.join(program)} && {BEFORE_JOBLIB_1_4}"]
    return {
        "lock": Case(["lock", "--as-of", day], f"lock(as_of={day!r})", "rm -f pylock.toml"),
        "sync": Case(["sync", "--prefix", ".venv"], "sync(prefix='.venv')", "rm -rf .venv"),
        "verify": Case(["verify"], "verify()"),
        "verify --no-cache": Case(["verify", "--no-cache"], "verify(cache=False)"),
        "probe --no-cache": Case(["probe", "--no-cache"], "probe(cache=False)"),
        "diff": Case(["diff", "pylock.toml", ".venv"], "diff('pylock.toml', '.venv')"),
        "explain": Case(["explain", "../crash.log"], "explain('../crash.log')"),
        "run": Case(["run", "--", *program], f"run({program})", needs={"runs": 1}),
        "compare": Case(
            ["compare", ".venv", "../plain", "--", *program],
            f"compare('.venv', '../plain', {program})",
            needs={"runs": 2},
        ),
        "vary": Case(["vary", "--", *program], f"vary({program})", needs={"runs": 0}),
        "bisect": Case(
            ["bisect", "joblib", "--good", "1.2.0", "--bad", "1.5.0", "--", *checked],
            f"bisect('joblib', command={checked}, good='1.2.0', bad='1.5.0')",
            needs={"runs": 0},
        ),
        "upgrade": Case(
            ["upgrade", "--dry-run", "--", *program], f"upgrade({program}, dry_run=True)", needs={"runs": 1}
        ),
        "pack": Case(["pack", "-o", "../all.tar"], "pack(output='../all.tar')", "rm -f ../all.tar"),
        "revive": Case(["revive", "--", *program], f"revive({program})", "rm -rf .venv pylock.toml", {"installs": 1}),
        "init": Case(["init"], "init()", "git checkout -q . && rm -f envcheck.toml"),
        "new-probe": Case(
            ["new-probe", "mine", "--package", "numpy"], "new_probe('mine', package='numpy')", "rm -rf envcheck-probes"
        ),
        "cache": Case(["cache", "dir"], "cache()"),
    }


def plain_seconds(case: Case, report: dict, program: list[str], project: Path) -> float:
    """The time of the plain installs and runs that a search cannot do without: one of each for a trial."""
    trials = report.get("trials") or 0
    if isinstance(trials, list):
        trials = len(trials)
    runs = case.needs.get("runs", 0) + trials + report.get("runs", 0)
    installs = case.needs.get("installs", 0) + trials
    plain = {"install": ["sh", "-c", PLAIN_INSTALL, BIN / "uv"], "first run": ["../plain/bin/python", *program[1:]]}
    plain["run"] = plain["first run"]  # The first one after an install compiles bytecode.
    times = medians(plain, project, os.environ, 1)
    return installs * times["install"] + trials * times["first run"] + (runs - trials) * times["run"]


def measure(name: str, case: Case, program: list[str], project: Path) -> None:
    """Print one row. A report with findings counts, and a failure of envcheck does not."""
    shell = ["sh", "-c", '"$@"; [ $? -le 1 ]', "sh", BIN / "envcheck", case.words[0], "--format=json", *case.words[1:]]
    seconds = []
    warm_up = [] if case.needs else [shell]
    for command in (*warm_up, [sys.executable, "-c", f"import envcheck; envcheck.{case.call}"], shell):
        once(["sh", "-c", case.undo], project, os.environ)
        seconds.append(once(command, project, os.environ))
    from_python, from_shell = seconds[-2:]
    beside = "|"
    if case.needs:
        printed = (project / "output.log").read_text()
        report, _ = json.JSONDecoder().raw_decode(printed[printed.index('{\n  "schema"') :])
        plain = plain_seconds(case, report, program, project)
        beside = f"{plain:.2f} | {1 - plain / from_shell:.0%}"
    print(f"| `{name}` | {from_shell:.2f} | {from_python:.2f} | {beside} |", flush=True)


def main() -> None:
    """Print the table."""
    if "REAL_PROJECT" not in os.environ:
        print("skipped: REAL_PROJECT names no project")
        return
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    program = ["python", *shlex.split(os.environ["REAL_PROGRAM"])]
    with scratch() as folder:
        project = folder / "project"
        subprocess.run(["git", "clone", "-q", os.environ["REAL_PROJECT"], project], check=True)
        day = subprocess.check_output(["git", "log", "-1", "--format=%cs"], cwd=project, text=True).strip()
        (folder / "crash.log").write_text(TRACEBACK)
        (project / ".git/info/exclude").write_text("output.log\n")
        once([BIN / "envcheck", "lock", "--as-of", day, "--no-prove"], project, os.environ)
        once([BIN / "envcheck", "sync", "--prefix", ".venv"], project, os.environ)
        once(["sh", "-c", PLAIN_INSTALL, BIN / "uv"], project, os.environ)
        print("| command | shell | Python | plain installs and runs | envcheck's share |\n|---|---|---|---|---|")
        for name, case in cases(program, day).items():
            if name in sys.argv[1:] or not sys.argv[1:]:
                measure(name, case, program, project)


if __name__ == "__main__":
    main()
