"""Keep what a bisection found as a probe of the project, with its evidence."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from envcheck.bisecting.bench import Bench, Boundary
from envcheck.bisecting.commits import Commits
from envcheck.bisecting.releases import Releases
from envcheck.catalog.entry import read_entry, write_entry
from envcheck.catalog.evidence import write_runs
from envcheck.host.reading import read_text
from envcheck.model.names import family, pypi_name
from envcheck.model.text import command_line
from envcheck.observe.recording import recorded_runs

_PROBE = '''"""Run the command that `envcheck bisect` was given, from the folder where it was given."""

import os
import subprocess

from envcheck_probe import CouldNotTell, expect, skip

COMMAND = {command!a}
FOLDER = {folder!a}
BAD_STATUS = {status!r}


def probe():
    # type: () -> None
    folder = os.path.join(os.path.dirname(os.path.abspath(__file__)), FOLDER)
    env = dict(os.environ)
    if env.get("CUDA_VISIBLE_DEVICES") == "":  # envcheck hides the GPU from probes, and the command may need it.
        for name in ("CUDA_VISIBLE_DEVICES", "JAX_PLATFORMS", "JAX_PLATFORM_NAME"):
            env.pop(name, None)
    for _ in range({repeat}):
        child = subprocess.Popen(COMMAND, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        said = (child.communicate()[0].decode("ascii", "ignore").strip().splitlines() or [""])[-1]
        if child.returncode == 125:
            skip("the command could not tell")
        if child.returncode not in (0, BAD_STATUS):
            raise CouldNotTell("the command failed in another way, with status %d: %s" % (child.returncode, said))
        expect(child.returncode == 0, "exit status 0", "exit status %d: %s" % (child.returncode, said))
'''


def save(
    folder: Path,
    boundary: Boundary,
    partners: Sequence[Boundary],
    searcher: Releases | Commits,
    bench: Bench,
    link: str | None,
) -> bool:
    """Write the entry, then run it on both sides of the boundary. Returns whether that confirmed it."""
    package = catalog_name(boundary.name)
    what = f"the probe {bench.probe.id}" if bench.probe else f"`{command_line(bench.command)}`"
    entry: dict[str, Any] = {
        "title": f"breaks {what}",
        "package": package,
        "kind": bench.probe.kind if bench.probe else "hang" if boundary.bad.status is None else "exception",
        "reach": "everyone",
        "description": f"{what} passes with {package} {boundary.good.label} and fails with {boundary.bad.label}.",
        "remedy": f"use {package} {boundary.good.label}",
        **({"url": link} if link else {}),
    }
    if isinstance(searcher, Commits):
        entry["fix"] = f"{package} @ git+{boundary.repository}@{boundary.good.label}"
        entry["git"] = {
            "repository": boundary.repository,
            "first_bad": boundary.bad.label,
            "last_good": boundary.good.label,
        }
    else:
        entry["fix"] = constraint(boundary)
        others = [f"{catalog_name(item.name)}>={item.bad.label}" for item in partners if not item.repository]
        entry["affected"] = [" & ".join([package + _bad_range(boundary, searcher), *others])]
    if bench.probe and bench.probe.script:
        source = read_text(Path(bench.probe.script))
        entry |= {"needs": [name for name in (bench.probe.package, *bench.probe.needs) if name != package]}
        entry["probe"] = {"isolated": bench.probe.isolated, "timeout": bench.probe.timeout, "env": bench.probe.env}
    else:
        relative = Path(os.path.relpath(Path.cwd(), folder)).as_posix()
        command = [
            Path(os.path.relpath(word)).as_posix()
            if os.path.isabs(word) and Path(word).is_relative_to(Path.cwd())
            else word
            for word in bench.command
        ]
        source = _PROBE.format(command=command, folder=relative, status=boundary.bad.status, repeat=bench.repeat)
        # What the command reads is not known, so no earlier result can be trusted.
        entry["probe"] = {"isolated": True, "cache": False, "timeout": bench.timeout * bench.repeat}
    write_entry(folder, entry, source)
    fault = read_entry(folder, own=True)
    runs = []
    for expected, trial in (("good", boundary.good), ("bad", boundary.bad)):
        with bench.installer.progress.step(f"Taking evidence on {boundary.name} {trial.label[:12]}"):
            if searcher.install(trial.label) is None and not (runner := bench.runner()).inventory.lacks(fault):
                runs.append(replace(recorded_runs(runner, [fault])[fault.id], expected=expected))
    write_runs(folder, fault.digest, runs)
    return [run.status for run in runs] == ["passed", "reproduced"]


def catalog_name(name: str) -> str:
    """Return a conda or PyPI name as the catalogue spells it."""
    return family(pypi_name(name) or name)


def constraint(boundary: Boundary) -> str:
    """Return the requirement that keeps a project on the good side."""
    if boundary.repository:
        return f"{boundary.name} @ git+{boundary.repository}@{boundary.good.label}"
    if boundary.is_fix:
        return f"{boundary.name}>={boundary.good.label}"
    return f"{boundary.name}<={boundary.good.label}" if boundary.hidden else f"{boundary.name}<{boundary.bad.label}"


def _bad_range(boundary: Boundary, releases: Releases) -> str:
    """As far as it was measured. It is left open only if the newest release fails too."""
    if boundary.is_fix:
        return f">={boundary.bad_end.label},<{boundary.good.label}"
    start = f">{boundary.good.label}" if boundary.hidden else f">={boundary.bad.label}"
    newest = releases.newest(boundary.bad_end.label)
    if newest and releases.trial(newest, None).verdict == "bad":
        return start
    return f"{start},<={boundary.bad_end.label}"
