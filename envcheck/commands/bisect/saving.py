"""Keep what a bisection found as a probe of the project, with its evidence."""

import os
from pathlib import Path
from typing import Any

from envcheck.base.faults import Fault
from envcheck.base.names import family, pypi_name
from envcheck.base.reading import read_text
from envcheck.base.text import without_secrets
from envcheck.base.values import replace
from envcheck.check.catalog.entry import read_entry, write_entry
from envcheck.check.catalog.evidence import write_runs
from envcheck.search.cause import Causes
from envcheck.search.oracles.command import CommandOracle
from envcheck.search.oracles.probe import ProbeOracle
from envcheck.search.releases import Bisection
from envcheck.search.session import Session
from envcheck.search.trials import Boundary
from envcheck.solve.candidates import Candidate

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


def save(folder: Path, causes: Causes, oracle: CommandOracle | ProbeOracle, subject: str, link: str | None) -> bool:
    """Write the entry, then run it on both sides of the boundary. Returns whether that confirmed it."""
    boundary, bisection = causes.narrowed[0]
    package, good, bad = catalog_name(boundary.name), boundary.good.label, boundary.bad.label
    entry: dict[str, Any] = {
        "title": f"breaks {subject}",
        "package": package,
        "kind": "hang" if boundary.bad.outcome.status is None else "exception",
        "reach": "everyone",
        "description": f"{subject} passes with {package} {good} and fails with {bad}.",
        "remedy": f"use {package} {good}",
        "fix": boundary.constraint,
    }
    if link:
        entry["url"] = link
    if boundary.repository:
        entry["git"] = {"repository": without_secrets(boundary.repository), "first_bad": bad, "last_good": good}
    else:
        partners = [item for item, _ in causes.narrowed[1:] if not item.repository]
        others = [f"{catalog_name(item.name)}>={item.bad.label}" for item in partners]
        entry["affected"] = [" & ".join([package + _bad_range(boundary, bisection), *others])]

    if isinstance(oracle, ProbeOracle):
        probe = oracle.probe
        source = read_text(Path(probe.script or ""))
        entry["kind"] = probe.kind
        entry["needs"] = [name for name in (probe.package, *probe.needs) if name != package]
        entry["probe"] = {"isolated": probe.isolated, "timeout": probe.timeout, "env": probe.env}
    else:
        relative = Path(os.path.relpath(Path.cwd(), folder)).as_posix()
        command = [_from_here(word) for word in oracle.words]
        source = _PROBE.format(
            command=command, folder=relative, status=boundary.bad.outcome.status, repeat=oracle.repeat
        )
        # What the command reads is not known, so no earlier result can be trusted.
        entry["probe"] = {"isolated": True, "cache": False, "timeout": (oracle.timeout or 0) * oracle.repeat}
    write_entry(folder, entry, source)
    return _take_evidence(read_entry(folder, own=True), boundary, bisection.mover.session)


def _from_here(word: str) -> str:
    if os.path.isabs(word) and Path(word).is_relative_to(Path.cwd()):
        return Path(os.path.relpath(word)).as_posix()
    return word


def _take_evidence(fault: Fault, boundary: Boundary, session: Session) -> bool:
    oracle, runs = ProbeOracle(fault), []
    for expected, trial in (("good", boundary.good), ("bad", boundary.bad)):
        assert trial.stack is not None
        outcome = session.run(Candidate(f"the saved probe on {boundary.name} {trial.label[:12]}", trial.stack), oracle)
        if outcome.evidence:
            runs.append(replace(outcome.evidence, expected=expected))
    write_runs(Path(fault.folder), fault.digest, runs)
    return [run.status for run in runs] == ["passed", "reproduced"]


def catalog_name(name: str) -> str:
    """Return a conda or PyPI name as the catalogue spells it."""
    return family(pypi_name(name) or name)


def _bad_range(boundary: Boundary, bisection: Bisection) -> str:
    """As far as it was measured. It is left open only if the newest release fails too."""
    if boundary.is_fix:
        return f">={boundary.bad_end.label},<{boundary.good.label}"
    start = f">{boundary.good.label}" if boundary.hidden else f">={boundary.bad.label}"
    newest = bisection.newest(boundary.bad_end.label)
    if newest and bisection.try_release(newest).outcome.answer == "bad":
        return start
    return f"{start},<={boundary.bad_end.label}"
