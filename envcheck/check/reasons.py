"""Why something is reported, as values. `verdict` gives each its severity and its sentences."""

from collections.abc import Mapping
from enum import Enum

from msgspec import Struct

from envcheck.base.faults import Fault
from envcheck.base.report import Acceptance, Finding, ProbeResult, RequirementResult, Severity
from envcheck.check.history import Cause
from envcheck.project.requirements import Requirement


class Why(Enum):
    """Each kind of reason. Before the colon is the code of its finding."""

    MISSING = "missing: from the environment"
    MISSING_FROM_CONDA = "missing: from conda's records"
    VERSION = "version: another"
    BUILD = "build: another"
    BUILDS_MISFIT = "build: beside another"
    NOT_THE_BUILD = "build: than was asked for"
    CHANNEL = "source: channel"
    HASH = "source: hash"
    COMMIT = "source: commit"
    SOURCE = "source: address"
    REPLACED = "overwritten: replaced"
    REMOVED = "overwritten: removed"
    ASKED_TWICE = "overwritten: by the project's own wish"
    TWO_METADATA = "duplicate: metadata"
    TWO_RECORDS = "duplicate: conda records"
    CLASH = "duplicate: module"
    SHADOWED = "shadowed: by a copy"
    MODIFIED = "modified: files"
    UNMET_NEED = "broken-dependency: can be met"
    CONFLICTING_NEED = "broken-dependency: against a line"
    EXTRA = "extra: package"
    STALE = "stale-lock: parts"
    LACKS_PLATFORM = "stale-lock: platform"
    NOT_LOCKED = "stale-lock: absent"
    LOCKED_OTHERWISE = "stale-lock: another"
    INPUTS_CHANGED = "stale-lock: inputs"
    NO_LOCK = "stale-lock: no file"
    BAD_MARKER = "unchecked: marker"
    UNKNOWABLE = "unchecked: by its reader"
    VIRTUAL = "unchecked: virtual package"
    INCOMPARABLE = "unchecked: version"
    NOT_PYTHON = "unchecked: conda package"
    CONDA_BUILD = "unchecked: conda build"
    UNNAMED = "unchecked: name"
    NO_ORIGIN = "unchecked: origin"
    UNKNOWN_COMMIT = "unchecked: commit"
    DAMAGED = "unchecked: metadata"
    OTHER_PLATFORM = "unchecked: lock"
    NOTHING_LISTED = "unchecked: file"
    VARIABLES = "unchecked: variables"
    NOT_SCANNED = "unchecked: code"
    DID_NOT_RUN = "unchecked: skipped probe"
    COULD_NOT_TELL = "unchecked: failed probe"
    NO_PROBE = "unchecked: no probe"
    UNKNOWN_IGNORE = "input: unknown id"
    IDLE_IGNORE = "input: passed probe"
    UNKNOWN_KEY = "input: key of an entry"
    NEWER_ENTRY = "unchecked: entry"
    PIP_LEFT_OUT = "input: explicit list"
    NO_HASHES = "input: pins"
    NOT_IN_LOCK = "extra: left in place"
    FOREIGN_STACK = "unchecked: stack"
    YANKED = "input: yanked"
    NO_CUDA = "input: no CUDA version"
    NEWER_DRIVER = "input: driver"
    OTHER_RELEASES = "input: locks"
    LOCAL_FILE = "input: a file of this machine"
    NEWER_SYSTEM = "input: floor"
    FAULT = "fault: present"
    IMPORT = "import: failed"
    OTHER_CODE = "import: another release"
    IMPORT_BY_VERSION = "import: on another package"
    IMPORT_NEEDS = "unavailable: needs a module"
    UNAVAILABLE = "unavailable: in other releases"
    NO_SUCH_NAME = "unavailable: in no release"
    NOT_INSTALLED = "unavailable: module"
    SIDE_MODULES = "unavailable: for side code"
    NOT_LOOKED_UP = "unchecked: import"
    RUNS_PROJECT = "unchecked: import of the project"
    NEEDS_PYTHON = "unavailable: on this Python"
    NOT_BUILT = "import: build"
    COMMAND_FAILED = "import: command"
    UNWATCHED = "unchecked: run"
    NOT_COMPARED = "unchecked: result"
    NO_RECORD = "unchecked: record"
    COMPUTED_AGAIN = "input: a kept result"
    NO_CAUSE = "unchecked: cause"
    DIFFERS = "difference: value"
    OTHER_BRANCH = "difference: branch"
    ONE_CRASH = "difference: crash"
    NO_RESULT_REACHED = "difference: on the way"
    SLIGHT = "difference: text or a small number on the way"
    VARIES = "noise: the clock"
    CHATTER = "noise: a library's messages"
    UNSEEDED = "unseeded: generator"
    RACING = "unseeded: a race"
    UNSTEADY = "unsteady: through a condition"
    MACHINE_DEPENDENT = "machine-dependent: through a condition"
    MISCOMPUTED = "miscomputed: also alone"
    WRONG_ONCE = "unchecked: an operation that was wrong once"
    NOTHING_AUDITED = "unchecked: audit"
    LAST_BITS = "noise: last bits"
    OTHER_FORM = "representation: form"
    LESS_PRECISE = "representation: precision"
    CHANGE = "change: intended"
    OTHER_VERSIONS = "divergent: versions"
    OTHER_ANSWERS = "divergent: answers"
    OTHER_BITS = "divergent: last bits"
    UNREACHABLE = "unreachable: node"
    GPU = "gpu: diagnosed"
    GPU_REQUIRED = "gpu: required"
    FELL_BACK = "gpu: another device"
    OLD_DRIVER = "gpu: driver"

    @property
    def code(self) -> str:
        return self.value.partition(":")[0]


class Move(Struct, frozen=True):
    """Where a package should go, and what keeps it from there."""

    name: str
    specifier: str
    newest: bool = False  # The newest release that the project allows is in the range.
    blocked_by: tuple[
        Requirement, ...
    ] = ()  # Lines of the project, or needs of installed packages, which have no file.


class Reason(Struct, frozen=True):
    """One thing to report. `facts` has the names, versions and paths that its sentences need."""

    why: Why
    package: str | None = None
    facts: Mapping[str, str] = {}
    expected: str | None = None
    found: str | None = None
    file: str | None = None
    line: int | None = None
    command: str | None = None  # One that mends it.
    move: Move | None = None
    fault: Fault | None = None
    cause: Cause | None = None
    is_aside: bool = False  # It is in code that the project can do without, or that the lock has set aside.
    parts: tuple["Reason", ...] = ()
    subject: str | None = None  # The call or name at that line, in one standard spelling.
    digests: tuple[str, ...] = ()  # See `Use.digests`.
    chain: tuple[str, ...] = ()  # The calls that were seen to lead to a fault.
    severity: Severity = "note"
    accepted: Acceptance | None = None

    @property
    def code(self) -> str:
        return self.why.code


class Verdict(Struct, frozen=True):
    """What the judge makes of one environment."""

    reasons: tuple[Reason, ...] = ()
    remarks: tuple[Finding, ...] = ()  # What the readers of the files have said of their lines.
    requirements: tuple[RequirementResult, ...] = ()
    probes: tuple[ProbeResult, ...] = ()
    gpus: tuple[str, ...] = ()  # The devices on which a probe completed.
    gpu_obstacle: str | None = None
    unanswered: bool = False  # A probe that matters could not tell, and no error explains that.

    @property
    def errors(self) -> list[Reason]:
        return [reason for reason in self.reasons if reason.severity == "error"]
