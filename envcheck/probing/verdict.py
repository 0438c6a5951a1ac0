"""Run probes, and turn their results into findings by the rules of severity."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from envcheck.model.faults import Fault
from envcheck.model.inventory import Inventory
from envcheck.model.names import conda_name
from envcheck.model.repair import Repair, run
from envcheck.model.report import NORMAL_EXIT, Finding, ProbeResult, Report, result_of
from envcheck.model.requirements import Requirement
from envcheck.model.text import count, some
from envcheck.probing import gpu, gpu_diagnosis
from envcheck.probing.session import Probed, Session
from envcheck.verdict.moves import Mover
from envcheck.verdict.severity import Exposure
from envcheck.verdict.way_out import way_out


@dataclass(frozen=True)
class Judge:
    """A target and a project."""

    session: Session
    exposure: Exposure
    repair: Repair
    device: str = "auto"
    bounds: Sequence[Requirement] = ()
    catalog: Collection[Fault] = ()

    def run(self, faults: Sequence[Fault], *, imports: Sequence[str] = ()) -> Report:
        """The report of running every entry that applies, and of importing the packages in `imports`."""
        session, named = self.session, self.exposure.named
        # A kernel for a library that is absent is not worth a line.
        faults = [
            fault
            for fault in faults
            if fault.script and (fault.kind != "kernel" or fault.id in named or not session.missing(fault))
        ]
        on_gpu = {fault.package for fault in faults if fault.device == "gpu"}
        state = gpu.examine(
            session, self.device, on_gpu | set(gpu.LIBRARIES) if len(on_gpu) > 1 else on_gpu, self.repair
        )
        results = {fault.id: result for fault in faults if (result := self._without_running(fault, state))}
        probed = session.run([fault for fault in faults if fault.id not in results], imports=imports)
        results |= {result.id: result for result in probed.results}
        results |= _blamed_once(faults, results)
        reproduced = [fault for fault in faults if results[fault.id].status == "reproduced"]
        findings = [*state.findings, *self._faults(reproduced, results)]
        failed = [result for result in results.values() if result.status == "error"]
        findings += self._failures(failed, probed, reproduced, state)
        for result in (results[name] for name in named if name in results and results[name].status == "skipped"):
            findings.append(
                Finding("unchecked", "warning", f"{result.id} did not run: {result.reason}", result.package, result.id)
            )
        completed = [result for result in results.values() if result.status in ("passed", "reproduced")]
        explained = any(finding.severity == "error" for finding in findings)
        unanswered = any(result.id in named for result in failed) or (failed and not completed and not explained)
        on_devices = sorted(
            {name for result in completed if result.device == "gpu" for name in (result.ran_on or "gpu").split(", ")}
        )
        if self.device == "gpu" and not on_devices and not explained:
            findings.append(
                Finding("gpu", "error", "a GPU is required, but no probe completed on one", hint="-v shows why")
            )
        return Report(
            "probe",
            session.inventory.target,
            probes=tuple(results[fault.id] for fault in faults),
            findings=tuple(findings),
            libraries=probed.libraries,
            gpu=f"GPU checked: {', '.join(on_devices)}"
            if on_devices
            else f"GPU not checked: {state.obstacle or 'no probe completed on it'}",
            exit_floor=2 if unanswered else 0,
        )

    def _without_running(self, fault: Fault, state: gpu.GpuState) -> ProbeResult | None:
        if absent := self.session.missing(fault):
            return result_of(fault, "skipped", reason=f"{absent} is not installed")
        if fault.device == "gpu" and (problem := state.problems.get(fault.package)):
            return result_of(fault, "error" if problem.unsure else "skipped", reason=problem.reason)
        return None

    def _faults(self, reproduced: list[Fault], results: dict[str, ProbeResult]) -> Iterator[Finding]:
        inventory = self.session.inventory
        for fault in reproduced:
            result = results[fault.id]
            message = f"{fault.package} {inventory.stack.versions[fault.package]} {fault.title}".replace("  ", " ", 1)
            if fault.id in self.exposure.ignored:
                message += f" (ignored: {self.exposure.ignored[fault.id]})"
            if fault.label == "unconfirmed":
                message += " (unconfirmed probe)"
            fell_back = fault.kind == "kernel" and (result.expected or "").startswith("a result on")
            hint = way_out(fault, Mover(inventory, self.bounds, self.catalog or [fault], self.exposure), self.repair)
            for place in self.exposure.places(fault):
                yield Finding(
                    code="gpu" if fell_back else "fault",
                    severity=place.severity,
                    message=f"{fault.package} silently computed on another device" if fell_back else message,
                    package=fault.package,
                    probe=fault.id,
                    expected=result.expected,
                    found=result.found,
                    file=place.use.file if place.use else None,
                    line=place.use.line if place.use else None,
                    hint=hint,
                    subject=place.use.code if place.use else None,
                    accepted=place.accepted,
                )

    def _failures(
        self, failed: list[ProbeResult], probed: Probed, reproduced: list[Fault], state: gpu.GpuState
    ) -> Iterator[Finding]:
        """One finding for each cause: a broken import or a missing CUDA library stops many probes."""
        inventory = self.session.inventory
        known = {fault.package for fault in reproduced if fault.kind == "import"}
        reasons = {reason for package, reason in probed.broken.items() if package in known}
        # numpy first, since nearly everything else fails with it.
        for package, reason in sorted(probed.broken.items(), key=lambda item: (item[0] != "numpy", item[0])):
            if reason not in reasons and package not in known and (package == "numpy" or "numpy" not in probed.broken):
                reasons.add(reason)
                version = inventory.stack.versions.get(package, "")
                hint = (
                    "`envcheck verify --files` shows what is damaged; to install it again, "
                    f"{run(_reinstall(package, inventory, self.repair))}"
                )
                yield Finding(
                    "import", "error", f"{package} {version} cannot be imported", package, found=reason, hint=hint
                )
        groups: dict[str, list[ProbeResult]] = {}
        for result in failed:
            if result.package not in probed.broken and not (
                probed.broken and any(reason in (result.reason or "") for reason in reasons)
            ):
                groups.setdefault(result.reason or "", []).append(result)
        for reason, (first, *others) in groups.items():
            problem = (
                gpu_diagnosis.of_kernel_error(first.package, reason, state.driver, inventory, self.repair)
                if first.device == "gpu" and first.package in gpu.LIBRARIES
                else None
            )
            if problem:
                yield Finding("gpu", "error", problem.reason, first.package, first.id, hint=problem.hint)
                continue
            what = (
                f"{count(len(others) + 1, 'probe')} ({some((item.id for item in (first, *others)), 3)})"
                if others
                else first.id
            )
            finding = Finding(
                "unchecked",
                "warning",
                f"{what} could not tell: {reason}",
                first.package,
                first.id,
                hint=f"`envcheck probe {first.id}` tries it alone",
            )
            yield (
                replace(finding, severity="note")
                if all(item.id in self.exposure.ignored for item in (first, *others))
                else finding
            )


def _blamed_once(faults: Sequence[Fault], results: dict[str, ProbeResult]) -> dict[str, ProbeResult]:
    """Where a crash reaches everyone, such as a BLAS for another CPU, the same death in another probe shows nothing."""
    died = [fault for fault in faults if results[fault.id].expected == NORMAL_EXIT]
    general = sorted((fault for fault in died if fault.reach == "everyone"), key=lambda fault: fault.kind == "kernel")
    return {
        fault.id: result_of(fault, "error", reason=f"{results[fault.id].found}, as {general[0].id} is")
        for fault in died
        if general
        and fault is not general[0]
        and (fault.kind == "kernel" or fault.reach != "everyone")
        and results[fault.id].found == results[general[0].id].found
    }


def _reinstall(package: str, inventory: Inventory, repair: Repair) -> str:
    installed = inventory.by_family.get(package)
    if owner := inventory.conda_by_name.get(installed.owner or "" if installed else conda_name(package)):
        return repair.conda_install(f"{owner.name}={owner.version}={owner.build}", [owner.channel], again=owner.name)
    return repair.pip_install(f"{installed.name}=={installed.version}" if installed else package, again=True)
