"""What was seen of one environment, and the request for it."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from envcheck.base.faults import Fault
from envcheck.base.report import ProbeResult
from envcheck.project.target.files import ChangedFile
from envcheck.project.target.installed import Inventory
from envcheck.project.target.repair import Repair


class Request(Struct, frozen=True):
    """What to find out, besides the inventory."""

    probes: Sequence[Fault] = ()
    names: Sequence[str] = ()  # Modules to import, and dotted names to look up.
    device: str = "auto"
    check_files: bool = False
    driver: bool = False  # Whether to ask which CUDA version the driver supports.


class Hardware(Struct, frozen=True):
    """The machine, as far as it can be known without loading a driver."""

    cpu: str = ""
    flags: tuple[str, ...] = ()
    has_nvidia_card: bool = False
    visible_devices: str | None = None  # CUDA_VISIBLE_DEVICES.
    in_slurm_job: bool = False
    has_amd_card: bool = False


class Lack(Struct, frozen=True):
    """A module or name that is absent, or whose import failed. `unknown` means that the look-up was cut short.

    With `other-release`, the module loads, but is not the release that its metadata names. `error` is its version.
    """

    state: Literal["absent", "failed", "unknown", "other-release"]
    error: str = ""
    trace: str = ""


class Sighting(Struct, frozen=True):
    """What a fault's trigger said of the calls that one line of the project led to."""

    fault: str
    file: str | None
    line: int
    answer: Literal["hurt", "harmless", "unknown"]
    chain: tuple[str, ...] = ()


class Watch(Struct, frozen=True):
    """What was seen while a program ran."""

    faults: frozenset[str] = frozenset()  # Those whose every call was shown to a trigger.
    sightings: tuple[Sighting, ...] = ()
    files: frozenset[str] | None = None  # The project's files that it loaded, where that is known.


class Observation(Struct, frozen=True):
    """Everything that a verdict needs to know of an environment."""

    inventory: Inventory
    tools: Repair  # The installers that work on it.
    hardware: Hardware = Hardware()
    probes: tuple[ProbeResult, ...] = ()  # Of those that ran.
    broken: dict[str, str] = {}  # Package to why it cannot be imported.
    lacks: dict[str, Lack] = {}  # By the shortest part of a name that is not there.
    libraries: tuple[str, ...] = ()  # The BLAS and OpenMP libraries that were loaded.
    gpu: dict[str, dict[str, Any]] = {}  # What the driver and each GPU library said.
    driver_cuda: str | None = None
    changed_files: tuple[ChangedFile, ...] = ()
    watch: Watch | None = None  # Under `envcheck run`.
