"""`envcheck verify`: compare an environment with its files, then run the probes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from envcheck.formats.baseline import read_baseline
from envcheck.host.files import stamps
from envcheck.host.reading import read_text
from envcheck.model.names import conda_name, family
from envcheck.model.progress import SILENT, Progress
from envcheck.model.project import Drift
from envcheck.model.report import Finding, Report
from envcheck.target.overlaps import loose_modules
from envcheck.target.tools import repair_tools
from envcheck.verdict.severity import Exposure
from envcheck.workflows.setting import PathLike, Setting

_EXPLAINS_AN_IMPORT = ("overwritten", "duplicate", "shadowed", "modified", "missing")
_MENDS_A_FAULT = ("version", "build", "source", "overwritten", "shadowed")


def verify(
    files: Sequence[PathLike] = (),
    *,
    python: PathLike | None = None,
    prefix: PathLike | None = None,
    name: str | None = None,
    probes: bool = True,
    check_files: bool = False,
    device: str | None = None,
    strict: bool = False,
    ignore: Sequence[str] = (),
    cache: bool = True,
    progress: Progress = SILENT,
) -> Report:
    """Check a target against its files and the lock beside them, and probe it."""
    setting = Setting(python, prefix, name, strict, ignore, cache)
    paths = [Path(file) for file in files]
    before = stamps(map(os.path.abspath, paths))
    for path in paths:
        read_text(path)
    inventory = setting.inventory(paths)
    repair = repair_tools(inventory)
    folders = dict.fromkeys([os.getcwd(), str(setting.project.root)])
    in_project = tuple(module for folder in folders for module in loose_modules(folder, "project"))
    key = ("drift", inventory.fingerprint, before, bool(files), os.getcwd(), repair, in_project, setting.project)
    drift: Drift | None = None if check_files else setting.cache.get(*key)
    if drift is None:
        from envcheck.project.choosing import declared_for
        from envcheck.workflows.comparison import compare_declared

        declared = declared_for(inventory, setting.project, paths)
        watched = stamps([*declared.looked_at, os.path.join(inventory.target.prefix, "conda-meta", "state")])
        drift = compare_declared(declared, inventory, setting, repair, in_project, check_files=check_files)
        if not check_files:
            setting.cache.put(*key, value=drift, watch=watched)
    device = device or setting.project.device
    findings = [*drift.findings, *(_driver_too_old(drift, setting) if device != "cpu" else ())]
    exposure = setting.exposure() if probes else Exposure(baseline=read_baseline(setting.project.baseline_file))
    if not probes:
        findings = exposure.accept(findings, drift.comments)
        return setting.finished(
            Report(
                "verify",
                inventory.target,
                drift.requirements,
                findings=tuple(findings),
                files=drift.files,
                passed_over=drift.passed_over,
            )
        )

    from envcheck.probing.session import Session
    from envcheck.probing.verdict import Judge

    judge = Judge(
        Session(inventory, setting.cache, progress),
        exposure,
        drift.repair,
        device,
        drift.bounds,
        setting.catalog.values(),
    )
    probed = judge.run(list(setting.catalog.values()))
    findings += [*_with_drift(probed.findings, drift), *setting.idle_ignores(probed)]
    findings += [
        Finding("unchecked", "note", "too little of this file is Python for it to be scanned", file=file)
        for file, found in exposure.usage.files.items()
        if found.unreadable
    ]
    findings = exposure.accept(findings, drift.comments)
    floor = (
        0
        if any(finding.severity == "error" and finding.code in _EXPLAINS_AN_IMPORT for finding in findings)
        else probed.exit_floor
    )
    return setting.finished(
        replace(
            probed,
            command="verify",
            requirements=drift.requirements,
            findings=tuple(findings),
            exit_floor=floor,
            files=drift.files,
            passed_over=drift.passed_over,
        )
    )


def _with_drift(findings: Sequence[Finding], drift: Drift) -> Iterator[Finding]:
    """The probes' findings, less those that drift explains, and with hints that do not undo the project's pins."""
    by_package = {family(item.package or ""): item for item in drift.findings if item.severity == "error"}
    for finding in findings:
        package = finding.package or ""
        cause = by_package.get(package) or by_package.get(conda_name(package))
        if finding.code == "import" and any(
            item.code in (*_EXPLAINS_AN_IMPORT, "broken-dependency")
            and (item is cause or f"'{item.package}'" in (finding.found or ""))
            for item in by_package.values()
        ):
            continue
        if finding.code == "fault" and cause and cause.code in _MENDS_A_FAULT:
            finding = replace(finding, hint=f"go back to what the project declares: {cause.hint}")
        yield finding


def _driver_too_old(drift: Drift, setting: Setting) -> Iterator[Finding]:
    if drift.cuda:
        from envcheck.probing.gpu_facts import driver_cuda

        major, package = drift.cuda
        driver = driver_cuda(setting.cache)
        if driver and driver.split(".")[0].isdecimal() and int(driver.split(".")[0]) < major:
            message = f"the lock needs a driver for CUDA {major}, because of {package}"
            hint = f"upgrade the NVIDIA driver, or run `envcheck lock --cuda {driver} --update-all`"
            yield Finding(
                "gpu",
                "error",
                message,
                package.split()[0],
                expected=f"CUDA {major}",
                found=f"a driver for CUDA {driver}",
                hint=hint,
            )
