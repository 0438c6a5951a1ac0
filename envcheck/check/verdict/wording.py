"""The sentences for each reason, and the report for a verdict."""

from collections import Counter

from msgspec.structs import asdict

from envcheck.base.faults import Fault
from envcheck.base.platforms import is_before, series
from envcheck.base.report import Finding, Report
from envcheck.base.text import count, some, without_secrets
from envcheck.base.values import replace
from envcheck.check.cuda import cuda_version
from envcheck.check.declared import Declared
from envcheck.check.history import Cause
from envcheck.check.observation import Observation
from envcheck.check.reasons import Reason, Verdict, Why
from envcheck.check.verdict.wording_of_changes import general_hint, title

_RUN = "run `{command}`"
_UNCHECKED = "{what} could not be checked: "
_NEEDS = "{by} {version} needs {expected}, but {state}{also}"
_REPLACED = "pip has replaced conda's {package} {old} with {new}"
_PLACES = {"pythonpath": "on PYTHONPATH", "user-site": "in the user site", "project": "in the project"}
# The message and the hint. A hint that names a command is left out where there is none.
_SENTENCES = {
    Why.MISSING: ("{package} is not installed", _RUN),
    Why.MISSING_FROM_CONDA: ("{package} is not installed by conda", _RUN),
    Why.VERSION: ("{package} {found} is installed, but {file} asks for {expected}", _RUN),
    Why.BUILD: ("{package} is another build than {file} asks for", _RUN),
    Why.BUILDS_MISFIT: ("{detail}", "{advice}"),
    Why.NOT_THE_BUILD: ("{detail}", "{advice}"),
    Why.NEWER_DRIVER: (
        "PyPI's later releases need a newer driver than one for CUDA {cuda}; "
        "with `UV_TORCH_BACKEND=auto`, uv takes their other builds from PyTorch's own index",
        "",
    ),
    Why.OTHER_RELEASES: ("the locks cannot have the same releases of {names}", "pin a release that every build has"),
    Why.LOCAL_FILE: (
        "{file} will not travel: it needs files of this machine for {names}",
        "put them on an index, or into the project",
    ),
    Why.CHANNEL: ("{package} is from another channel than {file} asks for", _RUN),
    Why.HASH: ("{package} was installed from a file with another hash than {file} has", _RUN),
    Why.COMMIT: ("{package} is installed from another commit than {file} asks for", _RUN),
    Why.SOURCE: ("{package} is installed from another source than {file} asks for", _RUN),
    Why.REPLACED: (_REPLACED, _RUN),
    Why.REMOVED: ("pip has removed conda's {package} {old}", _RUN),
    Why.ASKED_TWICE: (_REPLACED, "{asker} has it from both conda and pip: keep one of the two, then " + _RUN),
    Why.TWO_METADATA: ("{package} has {number} sets of metadata, so its version cannot be trusted", _RUN),
    Why.TWO_RECORDS: ("conda has {number} records of {package}", _RUN),
    Why.CLASH: ("{names} overwrite each other's module `{module}`", _RUN),
    Why.SHADOWED: ("a copy of `{module}` {where} hides the environment's {package} {version}", _RUN),
    Why.MODIFIED: ("{package} has {files} changed or gone since it was installed", _RUN),
    Why.UNMET_NEED: (_NEEDS, _RUN),
    Why.CONFLICTING_NEED: (_NEEDS, "{place} asks for {spec}: change that line or the version of {by}"),
    Why.EXTRA: ("{package} {found} is installed, and nothing declared needs it", "declare it, or " + _RUN),
    Why.STALE: ("{lock} no longer fits {sources}: {parts}", _RUN),
    Why.LACKS_PLATFORM: ("it lacks the platform {platform}", ""),
    Why.NOT_LOCKED: ("{expected} is not in it", ""),
    Why.LOCKED_OTHERWISE: ("it has {package} {found}, not {expected}", ""),
    Why.INPUTS_CHANGED: ("the requirements, channels or platforms have changed since it was written", ""),
    Why.NO_LOCK: ("there is no {lock}", _RUN),
    Why.BAD_MARKER: (_UNCHECKED + "its marker cannot be evaluated", _RUN),
    Why.UNKNOWABLE: (_UNCHECKED + "{detail}", _RUN),
    Why.VIRTUAL: (_UNCHECKED + "it is a virtual package, which describes the machine", _RUN),
    Why.INCOMPARABLE: (_UNCHECKED + "its version, {detail}, cannot be compared", _RUN),
    Why.NOT_PYTHON: (_UNCHECKED + "as far as is known, only a conda environment can hold it", "to build one, " + _RUN),
    Why.CONDA_BUILD: (_UNCHECKED + "only a conda environment has builds and channels", "to build one, " + _RUN),
    Why.UNNAMED: (_UNCHECKED + "its address does not name the package, and no package records that address", _RUN),
    Why.NO_ORIGIN: (_UNCHECKED + "nothing records which commit or address it was installed from", _RUN),
    Why.UNKNOWN_COMMIT: (_UNCHECKED + "it is at {detail}, and the commit of {wanted} is not known offline", _RUN),
    Why.DAMAGED: ("{package} cannot be checked: its metadata is damaged ({detail})", _RUN),
    Why.OTHER_PLATFORM: ("{file} could not be checked: {detail}", "add this platform: `{command}`"),
    Why.NOTHING_LISTED: ("{file} lists no package that must be installed", "name the file that lists them"),
    Why.VARIABLES: (
        "variables of {file} are not in effect: {names}",
        "set each with `conda env config vars set NAME=VALUE` and activate again, or export it in your shell",
    ),
    Why.NOT_SCANNED: ("{file} was not scanned: {detail}", "mend it, or add it to `exclude` in the settings"),
    Why.RUNS_PROJECT: (
        "{subject} was not checked: importing it would run the project's {code}",
        "`envcheck run -- COMMAND` checks it while the project runs",
    ),
    Why.DID_NOT_RUN: ("{id} did not run: {detail}", ""),
    Why.COULD_NOT_TELL: ("{probes} could not tell: {detail}", "`envcheck probe {id}` tries it alone"),
    Why.NO_PROBE: (
        "no probe ran: none of their packages is installed here",
        "check that this is the environment you meant",
    ),
    Why.UNKNOWN_IGNORE: ("the ignore of {id} matches nothing: no fault has that id", "{advice}"),
    Why.IDLE_IGNORE: ("the ignore of {id} matches nothing: its probe passes", "remove it"),
    Why.UNKNOWN_KEY: (
        "this envcheck does not know the key `{key}`, and passes over it",
        "upgrade envcheck, or remove it",
    ),
    Why.NEWER_ENTRY: ("this entry was not run: it needs envcheck {needs} or later", "upgrade envcheck"),
    Why.PIP_LEFT_OUT: (
        "an explicit list holds conda packages only, so it leaves out {names}",
        "conda-lock.yml holds both",
    ),
    Why.NO_HASHES: ("the pins have no hashes, because pip refuses hashes beside {names}", "pylock.toml holds both"),
    Why.NOT_IN_LOCK: ("{package} {version} is not in the lock, and was left in place", "--prune removes it"),
    Why.FOREIGN_STACK: ("this stack is for {platforms}, and cannot be installed on {platform}", ""),
    Why.YANKED: ("{package} {version} is yanked: {detail}", "move the pin to another release"),
    Why.NO_CUDA: (
        "{package} was locked with no GPU driver in mind",
        "for a machine with an NVIDIA GPU, give the CUDA version that its `nvidia-smi` shows, as in --cuda 12.8",
    ),
    Why.NEWER_SYSTEM: ("its wheels need a newer {system} than {floor}, which `{flag} VERSION` allows", ""),
    Why.OTHER_CODE: (
        "the metadata says {package} {version}, but the code that loads is another release",
        "to install it again, " + _RUN,
    ),
    Why.IMPORT: (
        "{package} {version} cannot be imported",
        "`envcheck verify --files` shows what is damaged; to install it again, " + _RUN,
    ),
    Why.IMPORT_BY_VERSION: ("{module} cannot be imported {beside}: {change}", "{general}"),
    Why.IMPORT_NEEDS: ("`{subject}` cannot be imported", "install what it lacks, and declare that"),
    Why.UNAVAILABLE: ("{package} {version} lacks what the code uses: {change}", "{general}"),
    Why.NO_SUCH_NAME: (
        "{package} {version} has no `{subject}`",
        "check the spelling; `envcheck lock` looks for a release that has it, among those that still install",
    ),
    Why.NOT_INSTALLED: (
        "the code imports `{subject}`, which is not installed",
        "declare {distribution}, or import it under `try`",
    ),
    Why.SIDE_MODULES: ("optional or side code imports modules that are not installed: {names}", ""),
    Why.NOT_LOOKED_UP: ("the import of {subject} gave no answer: {detail}", "run it again, with `--no-cache`"),
    Why.NEEDS_PYTHON: (
        "{change}, and the releases that suit the code need Python {python}",
        "name such a Python with --python, or allow it in the file",
    ),
    Why.NOT_BUILT: ("a source distribution does not build on the newer ones", ""),
    Why.COMMAND_FAILED: ("the command failed: {found}", ""),
    Why.UNWATCHED: (
        "the command started no Python of the target, or one that could not be watched",
        "start it as `python`, without -E, -I or -S, and add to PYTHONPATH, as in PYTHONPATH=src:$PYTHONPATH; "
        "or name its environment with --prefix",
    ),
    Why.NOT_COMPARED: ("could not compare {detail}", "{advice}"),
    Why.NO_RECORD: ("no record was written, since no line of the project ran", "check the command"),
    Why.COMPUTED_AGAIN: ("the program skips work where it finds {names}, so both sides ran with that hidden", ""),
    Why.NO_CAUSE: ("no package or condition was found to cause it: {detail}", "{advice}"),
    Why.DIFFERS: ("{what} differs{when}{size}{reached}", "{advice}"),
    Why.OTHER_BRANCH: ("the two sides take different branches here{when}{reached}", "{advice}"),
    Why.ONE_CRASH: ("the two sides do not end alike", "{advice}"),
    Why.NO_RESULT_REACHED: (
        "{what} differs{when}{size}, though it reached no result",
        "if the value does not matter, add `# envcheck: ignore[difference]` to the line",
    ),
    Why.SLIGHT: (
        "text or a small difference on the way at {lines}, which reached no result, first in {what}{size}",
        "",
    ),
    Why.VARIES: ("times, ids or temporary names vary by themselves in {names}, and were set aside", ""),
    Why.CHATTER: ("warnings, log messages and progress bars of libraries were set aside: {a} on A, {b} on B", ""),
    Why.UNSEEDED: (
        "the program's own randomness changes {what} from run to run, whatever the versions{reached}",
        "seed the generator that this line uses, as in `default_rng(0)`, `seed(0)` or `random_state=0`; "
        "with none, look for threads that race",
    ),
    Why.RACING: (
        "late digits of {what} vary from run to run, as those of a racing sum do{reached}",
        "no generator was seen to cause it. On a CPU, try `OMP_NUM_THREADS=1`. On a GPU, make a record with "
        "`ENVCHECK_GPU_ORDER=fixed`, and look for atomic sums in your own kernels",
    ),
    Why.UNSTEADY: ("{what} varies from run to run through {through}{reached}", "{advice}"),
    Why.MACHINE_DEPENDENT: ("{what} depends on {through}: it differs{when}{size}{reached}", "{advice}"),
    Why.MISCOMPUTED: ("{operation} on {device} is wrong in {items}{inputs}", "{advice}"),
    Why.WRONG_ONCE: (
        "{operation} on {device} was wrong in {items}, and right when it was repeated alone{inputs}",
        "look for a thread or a stream that changes its tensors meanwhile; with none, suspect the hardware",
    ),
    Why.NOTHING_AUDITED: (
        "the audit could check no operation",
        "it checks those of torch, JAX and CuPy, in a Python of the target that has numpy",
    ),
    Why.LAST_BITS: ("last-bit noise at {lines}, first in {what}{size}", ""),
    Why.OTHER_FORM: ("the same values in another representation at {lines}, first in {what}: {a} and {b}", ""),
    Why.LESS_PRECISE: ("floats of another width at {lines}, first in {what}{size}", ""),
    Why.CHANGE: ("{package} {version} {title}", "{remedy}"),
    Why.OTHER_VERSIONS: (
        "{nodes} {have} {found}, unlike {usual}",
        "give every node the same environment, as from one lock",
    ),
    Why.OTHER_ANSWERS: (
        "the same versions give other answers on {nodes} than on {usual}",
        "compare their BLAS, CPU and variables",
    ),
    Why.OTHER_BITS: ("{nodes} {differ} from {usual} in {traits}", ""),
    Why.UNREACHABLE: ("{nodes} could not be checked: {detail}", "check that it runs; --timeout SECONDS waits longer"),
    Why.GPU: ("{stops}{detail}", "{advice}"),
    Why.GPU_REQUIRED: (
        "a GPU is required, but {detail}",
        "only CuPy, PyTorch and JAX for CUDA are probed on a GPU; without one, leave out --device gpu",
    ),
    Why.FELL_BACK: ("{package} silently computed on another device", "install its build for CUDA again"),
    Why.OLD_DRIVER: (
        "the lock needs a driver for CUDA {major}, because of {because}",
        "upgrade the NVIDIA driver, or " + _RUN,
    ),
}


def worded(command: str, verdict: Verdict, observation: Observation, declared: Declared | None = None) -> Report:
    """Return the report for a verdict."""
    gpu = None
    if verdict.gpus:
        gpu = f"GPU checked: {_cards(observation) or ', '.join(verdict.gpus)}"
    elif verdict.probes:
        gpu = f"GPU not checked: {verdict.gpu_obstacle or 'no probe completed on it'}"
    exit_floor = 2 if verdict.unanswered else 0
    files = tuple(declared.files) if declared else ()
    passed_over = declared.passed_over if declared else ()
    return Report(
        command,
        observation.inventory.target,
        verdict.requirements,
        verdict.probes,
        (*verdict.remarks, *map(finding_for, verdict.reasons)),
        observation.libraries,
        gpu=gpu,
        exit_floor=exit_floor,
        files=files,
        passed_over=passed_over,
    )


def _cards(observation: Observation) -> str:
    """Return the cards and the driver, as in `2 x NVIDIA H200, driver 580.178.04 for CUDA 13.0`."""
    driver = observation.gpu.get("driver", {})
    cards = Counter(name for name, *_ in driver.get("cards", ()))
    if not cards:
        return ""
    names = ", ".join(name if number == 1 else f"{number} x {name}" for name, number in cards.items())
    release = " ".join(filter(None, ["driver", driver.get("release")]))
    return f"{names}, {release} for CUDA {cuda_version(driver['driver'])}"


def finding_for(reason: Reason) -> Finding:
    """Return a reason in words, with no password or token in them."""
    if reason.why is Why.FAULT and reason.fault:
        message, hint = _of_fault(reason, reason.fault)
    else:
        message, hint = _filled(reason)
    expected, found = (text and without_secrets(text) for text in (reason.expected, reason.found))
    finding = Finding(reason.code, reason.severity, without_secrets(message), reason.package, None, expected, found)
    probe = reason.fault.id if reason.fault else None
    finding = replace(finding, probe=probe, hint=without_secrets(hint) or None, kind=reason.why.name)
    if len(reason.chain) > 1:
        finding = replace(finding, message=f"{finding.message}; this run triggered it: {' → '.join(reason.chain)}")
    return replace(finding, file=reason.file, line=reason.line, subject=reason.subject, accepted=reason.accepted)


def _filled(reason: Reason) -> tuple[str, str]:
    message, hint = _SENTENCES[reason.why]
    facts, ids = reason.facts, [part.fault.id for part in reason.parts if part.fault]
    words = {
        **asdict(reason),
        "id": reason.fault and reason.fault.id,
        "state": f"{reason.found} is installed" if reason.found else "it is not installed",
        "also": f" (also needed by {facts['others']})" if facts.get("others") else "",
        "where": _PLACES.get(facts.get("place", "")),
        "stops": f"{facts['stopped']} cannot use a GPU: " if facts.get("stopped") else "",
        "probes": f"{count(len(ids), 'probe')} ({some(ids, 3)})" if len(ids) > 1 else some(ids),
        "parts": some(dict.fromkeys(_filled(part)[0] for part in reason.parts if reason.why is Why.STALE), 3),
        "change": title(reason.cause) if reason.cause else "",
        "beside": f"with {reason.package} {facts['version']}" if facts.get("version") else "here",
        "general": _without_move(reason.cause) if reason.cause else "",
        **facts,
    }
    if reason.move or (reason.cause and reason.command):
        return message.format_map(words), _step(reason)
    return message.format_map(words), hint.format_map(words) if reason.command or "{command}" not in hint else ""


def _without_move(cause: Cause) -> str:
    if cause.package == "python" or cause.kind == "system":
        return general_hint(cause)
    return f"change the code, or let `envcheck lock` look for a stack with {cause.package}{cause.clause}"


def _of_fault(reason: Reason, fault: Fault) -> tuple[str, str]:
    message = " ".join(filter(None, [fault.package, reason.facts["version"], fault.title]))
    if reason.facts["ignored"]:
        message += f" (ignored: {reason.facts['ignored']})"
    if fault.label == "unconfirmed":
        message += " (unconfirmed probe)"
    if reason.parts:
        return message, f"go back to what the project declares: run `{reason.command}`"
    remedy, python = fault.remedy, reason.facts.get("python")
    if python and fault.fix_python and is_before(python, fault.fix_python):
        remedy = f"{remedy or fault.fix} (the fix needs Python {fault.fix_python} or later, not {series(python)})"
    elif python and fault.fix and not (reason.move or reason.command):
        remedy = f"{remedy or fault.fix}, but every release in reach has a fault in what this code uses"
    return message, "; ".join(filter(None, [remedy, _step(reason)]))


def _step(reason: Reason) -> str:
    """Return the command, or what must change before a package can move."""
    move = reason.move
    if move is None or not move.blocked_by:
        return "" if not reason.command else f"run `{reason.command}`"
    limit = max(move.blocked_by, key=lambda item: bool(item.file))
    if limit.file:
        return f"change the pin `{limit.spec}` at {limit.file}:{limit.line} to allow {move.name}{move.specifier}"
    return f"{limit.spec} needs {move.name}{limit.version}: move it too, which `envcheck lock` can work out"
