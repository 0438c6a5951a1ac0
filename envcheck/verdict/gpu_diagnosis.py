"""Say why a GPU stack cannot work, and what to install. No I/O."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from envcheck.model.inventory import Inventory
from envcheck.model.repair import Repair, run

Facts = Mapping[str, Any]

_MINIMUM_DRIVER = {11: "450.80.02", 12: "525", 13: "580"}
_LOWEST_CAPABILITY = {11: (3, 5), 12: (5, 0), 13: (7, 5)}
_BUSY = re.compile(
    r"out of memory|OutOfMemory|RESOURCE_EXHAUSTED|MemoryAllocation|busy or unavailable|DevicesUnavailable",
    re.IGNORECASE,
)
_TOOLKIT = re.compile(
    r"nvrtc|cuda headers|\.h\b|CUDA_PATH|CUDA root|libcu\w+\.so|cannot open shared object|DynamicLibNotFound",
    re.IGNORECASE,
)
_STATUSES = {
    34: (
        "the driver library is a stub",
        "take the toolkit's `stubs` folder off LD_LIBRARY_PATH, and install the NVIDIA driver",
    ),
    100: ("the driver finds no device", "check `nvidia-smi`; a container needs `--gpus all`"),
    803: (
        "the driver's library and its kernel module differ in version",
        "reboot, or reinstall the NVIDIA driver package",
    ),
    804: (
        "this card does not support CUDA forward compatibility",
        "remove the cuda-compat package, or upgrade the NVIDIA driver",
    ),
}


@dataclass(frozen=True)
class Problem:
    """Why a library cannot use the GPU."""

    reason: str
    hint: str
    no_gpu: bool = False  # It is also what a machine without a GPU shows.
    unsure: bool = False  # It says nothing about the stack.


def of_driver(driver: Facts, visible: str | None) -> Problem | None:
    """What keeps every library from the GPU. `visible` is CUDA_VISIBLE_DEVICES."""
    if "died" in driver:
        return Problem(
            f"the driver failed when it was asked for its devices: {driver['died']}",
            "check `nvidia-smi`, and reboot or reinstall the NVIDIA driver",
        )
    status = driver.get("status")
    if status != 34 and not driver.get("driver"):
        return Problem("no driver", "install the NVIDIA driver; a container needs `--gpus all`", no_gpu=True)
    if visible is not None and visible.strip() in ("", "-1"):
        return Problem(
            "CUDA_VISIBLE_DEVICES hides every device",
            run("unset CUDA_VISIBLE_DEVICES") + ", or pass --device cpu",
            no_gpu=True,
        )
    if status == 0 and not driver.get("cards") and "error" not in driver:
        status = 100
    if status in _STATUSES:
        reason, hint = _STATUSES[status]
        return Problem(f"{reason} (CUDA status {status})", hint, no_gpu=status in (34, 100))
    return None


def of_metadata(library: str, inventory: Inventory, repair: Repair) -> Problem | None:
    """What the installed versions alone show."""
    jaxlib = inventory.python.get("jaxlib")
    for name, plugin in inventory.python.items():
        if (
            library == "jax"
            and jaxlib
            and (cuda := re.fullmatch(r"jax-(cuda\d+)-(plugin|pjrt)", name))
            and plugin.version != jaxlib.version
        ):
            wanted = [f"jax-{cuda[1]}-{part}=={jaxlib.version}" for part in ("plugin", "pjrt")]
            return Problem(
                f"{name} {plugin.version} does not match jaxlib {jaxlib.version}, so JAX falls back to the CPU",
                run(repair.pip_install(*wanted)),
            )
    return None


def of_library(library: str, facts: Facts, driver: Facts, inventory: Inventory, repair: Repair) -> Problem | None:
    """What keeps one library from a GPU that the driver shows."""
    have, built = driver["driver"] // 1000, facts.get("runtime", 0) // 1000
    error = facts.get("error", "")

    def install(major: int, toolkit: bool = False) -> str:
        return _install(library, major, toolkit, inventory, repair)

    if "died" in facts:
        return Problem(
            f"{library} failed when it first used the driver: {facts['died']}",
            f"check `nvidia-smi`, then {install(have)}",
        )
    if facts.get("cpu_only"):
        return Problem(f"this {library} is built for the CPU only", f"{install(have)}, or pass --device cpu")
    if built > have or 35 in (facts.get("status"), driver.get("status")):
        upgrade = (
            f"upgrade the NVIDIA driver to {_MINIMUM_DRIVER[built]} or later"
            if built in _MINIMUM_DRIVER
            else "upgrade the NVIDIA driver"
        )
        reason = (
            f"the driver, for CUDA {have}.{driver['driver'] % 1000 // 10}, is too old for {library}"
            + f", built for CUDA {built}" * bool(built)
        )
        return Problem(
            f"{reason} (CUDA status 35)", f"{upgrade}, or {install(have)}" if built > have >= 11 else upgrade
        )
    if facts.get("status") in _STATUSES:
        return of_driver({**driver, "status": facts["status"]}, None)
    if _BUSY.search(error):
        return Problem("the GPU is busy or full", "run this again when it is free", unsure=True)
    for name, *capability in driver.get("cards", ()):
        if tuple(capability) < _LOWEST_CAPABILITY.get(built, (0, 0)) or re.search(
            r"no kernel image|NO_BINARY_FOR_GPU", error
        ):
            fitting = max(
                (
                    major
                    for major, lowest in _LOWEST_CAPABILITY.items()
                    if lowest <= tuple(capability) and major <= have and major != built
                ),
                default=have,
            )
            return Problem(
                f"this {library} has no code for the {name}, of compute capability {capability[0]}.{capability[1]}",
                install(fitting),
            )
    if _TOOLKIT.search(error):
        return Problem(
            f"{library} lacks NVRTC, the CUDA headers or a CUDA library: {error[:200]}",
            install(built or have, toolkit=True),
        )
    if error:
        return Problem(f"{library} cannot use the GPU: {error[:300]}", install(have))
    if not facts.get("devices"):
        return Problem(
            f"{library} falls back to the CPU, though the machine has a GPU", f"{install(have)}, or pass --device cpu"
        )
    return None


def of_kernel_error(library: str, reason: str, driver: Facts, inventory: Inventory, repair: Repair) -> Problem | None:
    """A CUDA library that turned out to be missing when a kernel called it."""
    if not _TOOLKIT.search(reason):
        return None
    wheel = re.search(r"cuda(\d\d)", inventory.by_family[library].key) if library in inventory.by_family else None
    major = int(wheel[1]) if wheel else driver["driver"] // 1000
    return Problem(f"{library} lacks a CUDA library: {reason[:200]}", _install(library, major, True, inventory, repair))


def _install(library: str, major: int, toolkit: bool, inventory: Inventory, repair: Repair) -> str:
    installed = inventory.by_family.get(library)
    if installed and installed.owner:
        package = {"cupy": "cupy", "torch": "pytorch-gpu", "jax": "jaxlib=*=cuda*"}[library]
        return (
            f"add {package} and cuda-version={major} to the conda packages, "
            f"and {run(f'envcheck lock --cuda {major}', repair.sync_only())}"
        )
    if library == "torch":
        return f"install the torch build for CUDA {major} (its version ends in +cu{major}N) from PyTorch's own index"
    if library == "jax":
        return run(repair.pip_install(f"jax[cuda{major}]"))
    wheel = f"cupy-cuda{major}x"
    first = [repair.pip_uninstall(installed.name)] if installed and installed.key != wheel else []
    return run(*first, repair.pip_install(wheel + "[ctk]" * toolkit))
