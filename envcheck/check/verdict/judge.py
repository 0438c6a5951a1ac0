"""The one judge: what a project declares and uses meets what was observed."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from envcheck.base.faults import Fault
from envcheck.base.names import conda_name, family, module_name
from envcheck.base.text import suggestion
from envcheck.base.values import replace
from envcheck.check.declared import Declared
from envcheck.check.drift.damage import clashing
from envcheck.check.drift.remedies import Remedies
from envcheck.check.history import Cause, Histories
from envcheck.check.observation import Lack, Observation, Request
from envcheck.check.reasons import Reason, Verdict, Why
from envcheck.check.verdict import gpu, probes
from envcheck.check.verdict.builds import build_reasons
from envcheck.check.verdict.moves import Mover
from envcheck.check.verdict.names import Names
from envcheck.check.verdict.requirements import Drift, cuda_needed, drift_of
from envcheck.check.verdict.severity import Policy, gpu_severity
from envcheck.check.verdict.variables import variable_reasons
from envcheck.check.verdict.way_out import with_way_around, with_way_out
from envcheck.project.project import Project
from envcheck.project.target.installed import Inventory

_EXPLAINS_AN_IMPORT = ("overwritten", "duplicate", "shadowed", "modified", "missing")
_MENDS_A_FAULT = ("version", "build", "source", "overwritten", "shadowed")


class Case(Struct, frozen=True):
    """What an environment is judged by."""

    project: Project
    catalog: Mapping[str, Fault]
    policy: Policy
    histories: Histories
    declared: Declared | None = None
    faults: Sequence[Fault] = ()  # The entries that are asked about.
    device: str = "auto"
    is_proof: bool = False
    asks_code: bool = False  # Whether to import what is declared, and to look up what the code uses.
    causes: Sequence[Cause] = ()  # From a log, to be given a way out.
    environ: Mapping[str, str] = {}  # The variables that the target runs with.

    def names(self, inventory: Inventory) -> Names:
        return Names(
            self.project, self.declared or Declared(), self.policy.usage, inventory, self.histories, self.is_proof
        )

    def request(self, inventory: Inventory) -> Request:
        """Return what must be observed of an environment for this case."""
        # A change is nothing wrong, and a kernel for a library that is absent is not worth a line.
        wanted = (
            fault
            for fault in self.faults
            if fault.id in self.policy.named
            or not (fault.is_change or (fault.kind == "kernel" and inventory.lacks(fault)))
        )
        locks = self.declared.locks if self.declared and self.device != "cpu" and not self.is_proof else ()
        needs_driver = any(cuda_needed(lock.packages) for lock in locks)
        return Request(
            [fault for fault in wanted if fault.script],
            self.names(inventory).wanted() if self.asks_code else (),
            device=self.device,
            driver=needs_driver,
        )


def judge(case: Case, observation: Observation) -> Verdict:
    """Return every reason, with its severity. The same arguments give the same verdict."""
    case = replace(case, policy=replace(case.policy, watch=observation.watch))
    inventory, policy, declared = observation.inventory, case.policy, case.declared
    if declared:
        drift = drift_of(declared, case.project, case.catalog.values(), observation)
    else:
        drift = _clashes(case, observation)
    faults = case.request(inventory).probes
    state = gpu.examine(
        faults, case.device, inventory, observation.hardware, lambda name: observation.gpu.get(name, {}), drift.repair
    )
    results = probes.results_of(faults, observation, state)
    found = [
        *state.reasons,
        *_faults(case, results, inventory, drift),
        *_imports(case, results, observation, drift),
        *probes.failures(faults, results, observation, drift.repair),
    ]
    failing = {item.package or "" for item in found if item.code == "import"}
    unfitting = [] if case.is_proof else list(build_reasons(inventory, drift.repair, failing))
    explained = {item.package for item in unfitting if not item.is_aside}
    found = [item for item in found if not (item.code == "import" and item.package in explained)]
    reasons = [
        *drift.reasons,
        *unfitting,
        *(variable_reasons(declared.manifest, inventory, case.environ) if declared and declared.manifest else ()),
        *_beside_drift(found, drift),
        *_not_run(case, faults, results, inventory),
        *idle_ignores(case, results),
    ]
    reasons = policy.rated(
        reasons,
        gpu=gpu_severity(has_gpu=state.has_gpu, is_required=case.device == "gpu", is_proof=case.is_proof),
        needs_gpu=case.device == "gpu",
    )
    completed = [result for result in results.values() if result.status in ("passed", "reproduced")]
    gpus = sorted(
        {name for result in completed if result.device == "gpu" for name in (result.ran_on or "gpu").split(", ")}
    )
    if case.device == "gpu" and faults and not gpus and not any(item.code == "gpu" for item in reasons):
        reasons += policy.rated(
            [Reason(Why.GPU_REQUIRED, facts={"detail": state.obstacle or "no probe completed on one"})]
        )
    is_explained = any(
        item.severity == "error" and item.code in (*_EXPLAINS_AN_IMPORT, "import", "fault", "gpu", "build")
        for item in reasons
    )
    failed = [case.catalog[name] for name, result in results.items() if result.status == "error"]
    # A probe that was killed leaves open what the project's own calls would do.
    killed = [policy.of_fault(fault)[0] for fault in failed if results[fault.id].cause == "died"]
    matters = any(item.file and item.severity != "note" for item in killed) or any(
        fault.id in policy.named for fault in failed
    )
    matters = matters or any(item.why is Why.NOT_LOOKED_UP for item in reasons)
    comments = policy.comments
    if declared:
        comments |= declared.comments
    remarks = []
    if declared:
        remarks = [item for file in (declared.manifest, *declared.locks) if file for item in file.findings]
    return Verdict(
        reasons=policy.settled(reasons, comments),
        remarks=policy.settled(remarks, comments),
        requirements=drift.requirements,
        probes=tuple(results.values()),
        gpus=tuple(gpus),
        gpu_obstacle=state.obstacle,
        unanswered=matters or bool(failed and not completed and not is_explained),
    )


def idle_ignores(case: Case, results: probes.Results) -> Iterator[Reason]:
    """Yield the ignores that match nothing: an unknown id, or a probe that passed."""
    for name in case.policy.ignored:
        file = case.policy.settings_file if name in case.project.ignore else None
        if name not in case.catalog:
            yield Reason(
                Why.UNKNOWN_IGNORE,
                facts={"id": name, "advice": suggestion(name, case.catalog) or "remove it"},
                file=file,
            )
        elif name in results and results[name].status == "passed":
            yield Reason(Why.IDLE_IGNORE, facts={"id": name}, file=file)


def _clashes(case: Case, observation: Observation) -> Drift:
    """With no files, only packages that overwrite each other matter: no result of theirs can be trusted."""
    remedies, packages = (
        Remedies(observation.inventory, observation.tools, ()),
        {fault.package for fault in case.faults},
    )
    clashes = (clash for clash in observation.inventory.clashes if packages & set(map(family, clash.names)))
    return Drift(observation.tools, reasons=tuple(clashing(clash, remedies) for clash in clashes))


def _faults(case: Case, results: probes.Results, inventory: Inventory, drift: Drift) -> Iterator[Reason]:
    mover = Mover(inventory, drift.bounds, case.catalog.values(), case.policy)
    for name, result in results.items():
        fault = case.catalog[name]
        if result.status == "reproduced" and result.cause == "fell-back":
            yield Reason(Why.FELL_BACK, fault.package, {}, result.expected, result.found, fault=fault)
        elif result.status == "reproduced":
            reasons = case.policy.of_fault(fault, inventory.stack.versions[fault.package])
            way = with_way_out(reasons[0], mover, drift.repair)
            for reason in reasons:
                yield replace(
                    reason,
                    facts=way.facts,
                    expected=result.expected,
                    found=result.found,
                    command=way.command,
                    move=way.move,
                )


def _imports(case: Case, results: probes.Results, observation: Observation, drift: Drift) -> Iterator[Reason]:
    """Yield the failed imports and the absent names, each cause once, with its way out."""
    inventory, names = observation.inventory, case.names(observation.inventory)
    found = list(names.reasons(observation))
    asked = {family(item.key) for name in observation.lacks if (item := names.providers.get(name))}
    for package, text in observation.broken.items():
        if package not in asked:
            module = inventory.by_family[package].main_module if package in inventory.by_family else None
            reason = names.failed(module or module_name(package), Lack("failed", text))
            found.append(
                replace(reason, why=Why.IMPORT, package=package, facts={"version": inventory.stack.versions[package]})
                if reason.why is Why.IMPORT_NEEDS
                else reason
            )
    found += [Reason(Why.UNAVAILABLE, cause.package, {"version": ""}, cause=cause) for cause in case.causes]
    # An entry that knows why an import fails speaks for it, and so does numpy for all that fails with it.
    reproduced = (case.catalog[name] for name, result in results.items() if result.status == "reproduced")
    entries = [
        fault for fault in reproduced if fault.kind == "import" and case.policy.of_fault(fault)[0].severity != "warning"
    ]
    seen = {observation.broken.get(fault.package) for fault in entries} | {results[fault.id].found for fault in entries}
    has_no_numpy = any(item.why is Why.IMPORT and item.package == "numpy" for item in found)
    mover, ways = Mover(inventory, drift.bounds, case.catalog.values(), case.policy), {}
    for reason in sorted(found, key=lambda item: item.package != "numpy"):
        if reason.code == "import":
            owner = names.providers.get((reason.subject or "").partition(".")[0])
            is_known = any(fault.package == (family(owner.key) if owner else reason.package) for fault in entries)
            if reason.found in seen or is_known or (has_no_numpy and reason.package != "numpy"):
                continue
            seen.add(reason.found)
        if reason.cause and reason.cause not in ways:
            ways[reason.cause] = with_way_around(reason, mover, drift.repair, case.histories)
        if reason.cause:
            reason = replace(reason, command=ways[reason.cause].command, move=ways[reason.cause].move)
        if reason.why in (Why.IMPORT, Why.OTHER_CODE):
            yield replace(reason, command=probes.reinstall(reason.package or "", inventory, drift.repair))
        else:
            yield reason


def _beside_drift(reasons: Sequence[Reason], drift: Drift) -> Iterator[Reason]:
    """Leave out the failed imports that drift explains, and mend a fault by mending the drift that brought it."""
    causes = {family(item.package or ""): item for item in drift.reasons if item.code not in ("extra", "unchecked")}
    for reason in reasons:
        cause = causes.get(reason.package or "") or causes.get(conda_name(reason.package or ""))
        named = [item for item in causes.values() if item is cause or f"'{item.package}'" in (reason.found or "")]
        if (reason.why is Why.FAULT or reason.cause) and cause and cause.code in _MENDS_A_FAULT:
            yield replace(reason, command=cause.command, move=None, parts=(cause,))
        elif reason.code != "import" or not any(
            item.code in (*_EXPLAINS_AN_IMPORT, "broken-dependency") for item in named
        ):
            yield reason


def _not_run(case: Case, faults: Sequence[Fault], results: probes.Results, inventory: Inventory) -> Iterator[Reason]:
    for fault in faults:
        if fault.id in case.policy.named and results[fault.id].status == "skipped":
            yield Reason(Why.DID_NOT_RUN, fault.package, {"detail": results[fault.id].reason or ""}, fault=fault)
    for doubt in (doubt for fault in case.faults for doubt in fault.doubts):
        why, facts = Why.NEWER_ENTRY if doubt.needs else Why.UNKNOWN_KEY, {"key": doubt.key, "needs": doubt.needs or ""}
        yield Reason(why, facts=facts, file=doubt.file, line=doubt.line)
    is_empty = not any(fault.package in inventory.stack.versions for fault in case.faults)
    if is_empty and not (case.declared or case.policy.named):
        yield Reason(Why.NO_PROBE)
    for file, found in case.policy.usage.files.items():
        if found.unscanned:
            yield Reason(Why.NOT_SCANNED, facts={"detail": found.unscanned}, file=file)
