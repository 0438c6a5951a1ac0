"""Time commands side by side."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

Command = Sequence[str | Path]


# A child's peak starts at its parent's size, so a small process must be the parent.
_PEAK = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"


def peak_megabytes(command: Command, cwd: Path, env: Mapping[str, str]) -> float:
    """The most memory that a command held."""
    once([sys.executable, "-c", _PEAK, *command], cwd, env)
    return int((cwd / "output.log").read_text().split()[-1]) / 1024


def cpu_seconds(command: Command, cwd: Path, env: Mapping[str, str]) -> float:
    """The processor time that a command and its children took, after a warm-up."""
    once(command, cwd, env)
    before = os.times()
    once(command, cwd, env)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def once(command: Command, cwd: Path, env: Mapping[str, str]) -> float:
    """The seconds that a command took. It must succeed."""
    with open(cwd / "output.log", "wb") as log:
        started = time.perf_counter()
        status = subprocess.call(list(map(str, command)), cwd=cwd, env=env, stdout=log, stderr=log)
        seconds = time.perf_counter() - started
    if status != 0:
        raise SystemExit(f"{command} failed:\n{(cwd / 'output.log').read_text()[-2000:]}")
    return seconds


def medians(commands: Mapping[str, Command], cwd: Path, env: Mapping[str, str], rounds: int) -> dict[str, float]:
    """Each command's median, after a warm-up. They take turns, so that a slow spell hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            times[name].append(once(command, cwd, env))
    return {name: statistics.median(values[1:]) for name, values in times.items()}


def ratio(times: Mapping[str, float], ours: str, theirs: str, target: float) -> None:
    """Print one row of a comparison."""
    value = times[ours] / times[theirs]
    verdict = "" if value <= target else ", MISSED"
    print(
        f"| {ours} | {times[ours]:.2f} s | {theirs} | {times[theirs]:.2f} s | {value:.2f} | {target:g}{verdict} |",
        flush=True,
    )
