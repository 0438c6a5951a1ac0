"""`envcheck lock` without a solve: from a working environment, or from a stack that ships with envcheck."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from envcheck.catalog.loading import shipped_folder
from envcheck.formats.documents import read_lock
from envcheck.host.files import listing
from envcheck.host.machine import this_platform
from envcheck.host.reading import read_text
from envcheck.model.errors import EnvcheckError, NoSolution
from envcheck.model.locks import Lock, LockedPackage, Provenance, lock_python
from envcheck.model.platforms import series
from envcheck.model.progress import Progress
from envcheck.model.project import Declared
from envcheck.model.report import Finding, Report, Section, lines
from envcheck.model.requirements import LOCATIONS
from envcheck.model.text import count, suggestion, without_secrets
from envcheck.probing.session import Session
from envcheck.probing.verdict import Judge
from envcheck.solve.channels import Channels
from envcheck.solve.index_files import find_files, portable
from envcheck.solve.pip_settings import Options
from envcheck.solve.snapshot import snapshot
from envcheck.target.tools import repair_tools
from envcheck.workflows.comparison import compare_declared
from envcheck.workflows.lock_inputs import existing_lock, read_sources
from envcheck.workflows.lock_output import assemble, output_format, write_lock
from envcheck.workflows.proof import proof_record
from envcheck.workflows.setting import Setting


def lock_environment(
    paths: Sequence[Path], output: Path | None, prove: bool, setting: Setting, progress: Progress
) -> Report:
    """Lock the target as it stands, unless it has an error-level finding."""
    manifest = read_sources(paths) if paths else None
    inventory = setting.inventory()
    conda, platform, version = inventory.target.kind == "conda", inventory.platform, inventory.target.version
    path = output or (paths[0].parent if paths else Path()) / ("conda-lock.yml" if conda else "pylock.toml")
    form = output_format(path, conda=conda, platforms=[platform])
    existing_lock(path)
    repair = repair_tools(inventory)
    drift = compare_declared(Declared(manifest), inventory, setting, repair)
    report, proof = Report("lock", inventory.target), {"status": "not proved: --no-prove"}
    if prove:
        report = Judge(
            Session(inventory, setting.cache, progress), setting.exposure(), repair, setting.project.device
        ).run(list(setting.catalog.values()))
        proof = proof_record(report, setting)
    findings = [item for item in (*drift.findings, *report.findings) if item.code != "extra"]
    report = replace(report, command="lock", findings=tuple(findings), data={"lock": None})
    if not report.strictly(setting.strict).ok:
        return replace(report, sections=(lines(None, "this environment is not known-good, so nothing was written"),))
    options = manifest.pip_options if manifest else ()
    packages = snapshot(inventory)
    for item in packages:
        if item.manager == "conda" and not (item.files[0].url and item.files[0].md5):
            raise EnvcheckError(
                f"conda's record of {item.name} has no address or no hash",
                hint=f"install {item.name} again from a channel",
            )
    with progress.step("Looking up the files of the pip packages"):
        packages = _with_files(packages, version, platform, options)
    indexes = tuple((option, without_secrets(value)) for option, value in options if option in LOCATIONS)
    provenance = Provenance(
        proof={platform: proof},
        indexes=indexes,
        python=None if conda else series(version),
        origin="environment",
    )
    channels = sorted({item.channel for item in packages if item.channel})
    lock = assemble(path, form, {platform: packages}, provenance, channels, paths)
    findings += write_lock(lock, path)
    summary = lines(None, f"Wrote {lock.file}: {count(len(packages), 'package')} as installed, {proof['status']}")
    return replace(
        report,
        findings=tuple(findings),
        sections=(summary,),
        data={"lock": lock.file, "platforms": [platform], "proof": provenance.proof},
    )


def _with_files(packages: Sequence[LockedPackage], python: str, platform: str, options: Options) -> list[LockedPackage]:
    try:
        pip = find_files([item for item in packages if item.manager == "pip"], python, platform, options)
    except NoSolution as error:
        raise NoSolution(
            "a pip package is on no index that envcheck knows",
            detail=error.detail,
            hint="add its index to the file or to your pip settings",
        ) from error
    return [
        *(item for item in packages if item.manager == "conda"),
        *portable(pip, python, platform, options),
    ]


def stack_names() -> list[str]:
    """The stacks that ship with envcheck."""
    folder = shipped_folder("lockfiles")
    return [name for name in listing(str(folder)) if (folder / name / "stack.yml").is_file()]


def list_stacks(setting: Setting) -> Report:
    """Each stack, with the faults that its proof reproduced."""
    sections, rows = [], []
    for name in stack_names():
        lock = _read_stack(name)
        about = read_text(shipped_folder("lockfiles") / name / "environment.yml").split("\n")[0].removeprefix("# ")
        faults = _faults_of(lock, setting)
        listed = (
            ("holds", about),
            ("platforms", ", ".join(lock.platforms)),
            ("still has", ", ".join(faults) or "no known fault"),
        )
        sections.append(Section(name, listed))
        rows.append({"name": name, "description": about, "platforms": lock.platforms, "faults": faults})
    return Report("lock", sections=tuple(sections), data={"stacks": rows})


def lock_stack(name: str, output: Path | None, setting: Setting, progress: Progress) -> Report:
    """Write a shipped stack as a lock, with the addresses of the user's own mirrors."""
    if name not in stack_names():
        raise EnvcheckError(
            f"there is no stack called {name}",
            hint=suggestion(name, stack_names()) or "`envcheck lock --list-stacks` shows them",
        )
    shipped = _read_stack(name)
    path = output or Path("conda-lock.yml")
    form = output_format(path, conda=True, platforms=shipped.platforms)
    existing_lock(path)
    exposure = setting.exposure()
    findings = []
    for fault in map(setting.catalog.__getitem__, _faults_of(shipped, setting)):
        use, hint = exposure.loudest(fault).use, f"{fault.remedy}; to take the stack as it is, pass --ignore {fault.id}"
        file, line = (use.file, use.line) if use else (None, None)
        findings.append(
            Finding(
                "fault",
                exposure.loudest(fault).severity,
                f"the stack's {fault.package} {fault.title}",
                fault.package,
                fault.id,
                file=file,
                line=line,
                hint=hint,
            )
        )
    if not Report("lock", findings=tuple(findings)).strictly(setting.strict).ok:
        return Report(
            "lock", findings=tuple(findings), sections=(lines(None, "nothing was written"),), data={"lock": None}
        )
    channels = Channels()
    packages = {}
    for platform in shipped.platforms:
        own = [item for item in shipped.packages if item.platform == platform]
        with progress.step("Looking up the files of the pip packages"):
            found = {
                item.key: item
                for item in _with_files(own, lock_python(shipped, platform) or "3", platform, ())
                if item.manager == "pip"
            }
        packages[platform] = [_addressed(item, found.get(item.key), channels) for item in own]
    provenance = replace(shipped.provenance or Provenance(), inputs={}, origin=f"stack {name}")
    lock = assemble(path, form, packages, provenance, shipped.channels, ())
    findings += write_lock(lock, path)
    if this_platform() not in shipped.platforms:
        findings.append(
            Finding(
                "unchecked",
                "warning",
                f"this stack is for {', '.join(shipped.platforms)}, and cannot be installed on {this_platform()}",
            )
        )
    summary = lines(None, f"Wrote {lock.file}: the stack {name}, {count(len(lock.packages), 'package')}")
    return Report(
        "lock",
        findings=tuple(findings),
        sections=(summary,),
        data={"lock": lock.file, "platforms": lock.platforms, "proof": provenance.proof},
    )


def _read_stack(name: str) -> Lock:
    return read_lock(shipped_folder("lockfiles") / name / "stack.yml")


def _faults_of(lock: Lock, setting: Setting) -> list[str]:
    proofs = lock.provenance.proof.values() if lock.provenance else ()
    return sorted({name for proof in proofs for name in proof.get("reproduced", ()) if name in setting.catalog})


def _addressed(package: LockedPackage, on_index: LockedPackage | None, channels: Channels) -> LockedPackage:
    if package.manager == "conda":
        return replace(
            package, files=(replace(package.files[0], url=channels.stored(channels.public(package.files[0].url))),)
        )
    if package.source:
        return package
    files = tuple(file for file in (on_index.files if on_index else ()) if file.sha256 == package.files[0].sha256)
    if not files:
        raise EnvcheckError(
            f"the index does not have {package.files[0].file_name} with the hash that the stack was proved with",
            hint="check the mirror in your pip settings",
        )
    return replace(package, files=files)
