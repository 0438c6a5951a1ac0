"""Say why a GPU stack cannot work, and what to install. No I/O."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from envcheck.base.versions import is_newer
from envcheck.check.builds import CPU, builds_of
from envcheck.check.cuda import BLACKWELL, NEEDS, capabilities_of, cuda_version, serves
from envcheck.check.observation import Hardware
from envcheck.project.target.installed import Inventory
from envcheck.project.target.repair import Repair, run

Facts = Mapping[str, Any]

# The first release that has the extra which a hint names.
_FIRST_WITH_EXTRA = {"jax[cuda12]": "0.4.26", "jax[cuda13]": "0.7.0", "cupy-cuda12x[ctk]": "14"}
_BUSY = re.compile(
    r"out of memory|OutOfMemory|RESOURCE_EXHAUSTED|MemoryAllocation|busy or unavailable|DevicesUnavailable",
    re.IGNORECASE,
)
_TOOLKIT = re.compile(
    r"nvrtc|cuda headers|\.h\b|CUDA_PATH|CUDA root|libcu\w+\.so|cannot open shared object|DynamicLibNotFound",
    re.IGNORECASE,
)
_STATUSES = {
    3: ("the driver could not start", "check `nvidia-smi`; a process that forks after it has used CUDA gets this too"),
    34: (
        "the driver library is a stub",
        "take the toolkit's `stubs` folder off LD_LIBRARY_PATH, and install the NVIDIA driver",
    ),
    100: ("the driver finds no device", "check `nvidia-smi`; a container needs `--gpus all`"),
    101: ("the driver does not know a device", "check CUDA_VISIBLE_DEVICES against `nvidia-smi -L`"),
    222: (
        "the driver cannot read code that a newer CUDA toolkit compiled",
        "upgrade the NVIDIA driver, or install the NVRTC of the CUDA version that `nvidia-smi` shows",
    ),
    304: (
        "the system refused a call of the driver's",
        "check the rights on /dev/nvidia*, and a container's or a job's limits on devices and memory",
    ),
    802: (
        "the fabric manager is not running",
        "start it with `systemctl start nvidia-fabricmanager`; its version must be the driver's",
    ),
    803: (
        "the driver's library and its kernel module differ in version",
        "reboot, or reinstall the NVIDIA driver package",
    ),
    804: (
        "this card does not support CUDA forward compatibility",
        "remove the cuda-compat package, or upgrade the NVIDIA driver",
    ),
    805: (
        "the driver cannot reach the MPS server",
        "start `nvidia-cuda-mps-control`, or unset CUDA_MPS_PIPE_DIRECTORY",
    ),
    999: (
        "the driver is in a bad state, as it may be after a suspend",
        "reload its module with `rmmod nvidia_uvm && modprobe nvidia_uvm`, or reboot; `dmesg` shows any Xid error",
    ),
}


class GpuProblem(Struct, frozen=True):
    """Why a library cannot use the GPU."""

    reason: str
    hint: str
    no_gpu: bool = False  # It is also what a machine without a GPU shows.
    unsure: bool = False  # It says nothing about the stack.
    by_choice: bool = False  # A healthy machine shows it, where someone has chosen to use no GPU.


def of_machine(inventory: Inventory, hardware: Hardware) -> GpuProblem | None:
    """Return why NVIDIA's driver has no bearing on a machine."""
    names = (f"{key} {item.version}" for key, item in inventory.python.items())
    is_rocm = hardware.has_amd_card or any(re.match(r"(torch|cupy|jax).*rocm", name) for name in names)
    if inventory.platform.startswith("osx") or (is_rocm and not hardware.has_nvidia_card):
        kind = "ROCm" if is_rocm else "a Mac's GPU"
        return GpuProblem(f"envcheck has no probe for {kind}", "the CPU probes still run", no_gpu=True, by_choice=True)
    return None


def of_driver(driver: Facts, hardware: Hardware) -> GpuProblem | None:
    """Return what keeps every library from the GPU."""
    visible = hardware.visible_devices
    if "died" in driver:
        return GpuProblem(
            f"the driver failed when it was asked for its devices: {driver['died']}",
            "check `nvidia-smi`, and reboot or reinstall the NVIDIA driver",
        )
    status = driver.get("status")
    if status != 34 and not driver.get("driver"):
        return GpuProblem("no driver", "install the NVIDIA driver; a container needs `--gpus all`", no_gpu=True)
    if status == 0 and not driver.get("cards") and "error" not in driver:
        status = 100
    is_hidden = visible is not None and visible.strip() in ("", "-1")
    if hardware.in_slurm_job and (status == 100 or is_hidden):
        return GpuProblem("this Slurm job has no GPU", "ask for one, as with `--gpus=1`", no_gpu=True, by_choice=True)
    if is_hidden or (visible and status == 100):
        hint = run("unset CUDA_VISIBLE_DEVICES") + " to use a GPU"
        return GpuProblem("CUDA_VISIBLE_DEVICES hides every device", hint, no_gpu=True, by_choice=True)
    if status in _STATUSES:
        reason, hint = _STATUSES[status]
        return GpuProblem(f"{reason} (CUDA status {status})", hint, no_gpu=status in (34, 100))
    if status not in (None, 0, 35):  # A driver that is too old for a library is told of with that library.
        hint = "check `nvidia-smi` and `dmesg`, and reboot or reinstall the NVIDIA driver"
        return GpuProblem(f"the driver failed to start (CUDA status {status})", hint)
    return None


def of_metadata(library: str, inventory: Inventory, repair: Repair) -> GpuProblem | None:
    """Return a problem that the installed versions show without running anything."""
    jaxlib = inventory.python.get("jaxlib")
    for name, plugin in inventory.python.items():
        if (
            library == "jax"
            and jaxlib
            and (cuda := re.fullmatch(r"jax-(cuda\d+)-plugin", name))
            and _numbers(plugin.version) != _numbers(jaxlib.version)
        ):
            wanted = [f"jax-{cuda[1]}-{part}=={_numbers(jaxlib.version)}" for part in ("plugin", "pjrt")]
            return GpuProblem(
                f"{name} {plugin.version} does not match jaxlib {jaxlib.version}, so JAX will not use its GPU kernels",
                run(repair.pip_install(*wanted)),
            )
    return None


def _numbers(version: str) -> str:
    """jaxlib compares only this much of a version with its plugin's."""
    return re.split(r"\.?[^\d.]", version)[0]


def _has_cuda_jax(inventory: Inventory) -> bool:
    jaxlib = builds_of(inventory).get("jaxlib")
    return jaxlib is not None and jaxlib.build != CPU


def of_library(library: str, facts: Facts, driver: Facts, inventory: Inventory, repair: Repair) -> GpuProblem | None:
    """Return the problem that keeps a library from a GPU that the driver can see."""
    have, built = driver["driver"] // 1000, facts.get("runtime", 0) // 1000
    error = facts.get("error", "")

    cards = [tuple(capability) for _, *capability in driver.get("cards", ())]
    # The newest CUDA that both the driver and every card can run.
    best = max(
        (major for major in NEEDS if 11 <= major <= have and serves(str(major), cards)),
        default=have,
    )

    def install(major: int, toolkit: bool = False) -> str:
        if cards and max(cards) >= BLACKWELL:
            minor = ".8"
        else:
            minor = ".6" if cards and min(cards) < NEEDS[13].lowest else ""
        return _install(library, f"{major}{minor if major == 12 else ''}", toolkit, inventory, repair)

    if "died" in facts:
        return GpuProblem(
            f"{library} failed when it first used the driver: {facts['died']}",
            f"check `nvidia-smi`, then {install(best)}",
        )
    if variable := facts.get("kept_off_by"):
        hint = run(f"unset {variable}") + " to use the GPU"
        return GpuProblem(f"{variable}=cpu keeps {library} off the GPU", hint, by_choice=True)
    if facts.get("cpu_only") or (library == "jax" and not (error or facts.get("devices") or _has_cuda_jax(inventory))):
        return GpuProblem(f"this {library} is for the CPU only", f"to use the GPU, {install(best)}", by_choice=True)
    if built > have or 35 in (facts.get("status"), driver.get("status")):
        upgrade = "upgrade the NVIDIA driver"
        if built in NEEDS:
            upgrade = f"upgrade the NVIDIA driver to {NEEDS[built].driver} or later"
        reason = f"the driver, for CUDA {cuda_version(driver['driver'])}, is too old for {library}"
        if built:
            reason += f", built for CUDA {built}"
        return GpuProblem(
            f"{reason} (CUDA status 35)", f"{upgrade}, or {install(best)}" if built > have >= 11 else upgrade
        )
    status = 222 if re.search("unsupported toolchain|Unsupported_?Ptx", error, re.IGNORECASE) else facts.get("status")
    if status in _STATUSES:
        return of_driver({**driver, "status": status}, Hardware())
    if _BUSY.search(error):
        return GpuProblem("the GPU is busy or full", "run this again when it is free", unsure=True)
    for name, *capability in driver.get("cards", ()):
        if tuple(capability) < capabilities_of(str(built))[0] or re.search(r"no kernel image|NO_BINARY_FOR_GPU", error):
            return GpuProblem(
                f"this {library} has no code for the {name}, of compute capability {capability[0]}.{capability[1]}",
                install(best),
            )
    if _TOOLKIT.search(error):
        return GpuProblem(
            f"{library} lacks NVRTC, the CUDA headers or a CUDA library: {error[:200]}",
            install(built or best, toolkit=True),
        )
    if error:
        return GpuProblem(f"{library} cannot use the GPU: {error[:300]}", install(best))
    if not facts.get("devices"):
        return GpuProblem(
            f"{library} falls back to the CPU, though the machine has a GPU", f"{install(best)}, or pass --device cpu"
        )
    return None


def of_kernel_error(
    library: str, reason: str, driver: Facts, inventory: Inventory, repair: Repair
) -> GpuProblem | None:
    """Return the problem, if a kernel failed because a CUDA library is missing."""
    if not _TOOLKIT.search(reason):
        return None
    wheel = None
    if library in inventory.by_family:
        wheel = re.search(r"cuda(\d\d)", inventory.by_family[library].key)
    major = int(wheel[1]) if wheel else driver["driver"] // 1000
    return GpuProblem(
        f"{library} lacks a CUDA library: {reason[:200]}", _install(library, str(major), True, inventory, repair)
    )


def _install(library: str, cuda: str, toolkit: bool, inventory: Inventory, repair: Repair) -> str:
    """Return how to get a library for a CUDA version, such as `13` or `12.8`."""
    installed, major = inventory.by_family.get(library), cuda.partition(".")[0]
    if installed and installed.owner:
        package = {"cupy": "cupy", "torch": "pytorch-gpu", "jax": "jaxlib=*=cuda*"}[library]
        return (
            f"add {package} and cuda-version={cuda} to the conda packages, "
            f"and {run(f'envcheck lock --cuda {cuda}', repair.sync_only())}"
        )
    if library == "torch":
        ending = cuda.replace(".", "").ljust(3, "N")
        return f"install the torch build for CUDA {cuda} (its version ends in +cu{ending}) from PyTorch's own index"
    # An earlier release for the same CUDA may lack code for a new card.
    upgrade = ["--upgrade"] if cuda == "12.8" else []
    version = installed.version if installed else ""
    if library == "jax":
        wanted = "jax[cuda11_pip]<0.4.26" if major == "11" else _with_its_extra(f"jax[cuda{major}]", version)
        return run(repair.pip_install(*upgrade, wanted))
    wheel = f"cupy-cuda{major}x"
    if toolkit and major == "11":  # No release for it has the extra.
        return "install the CUDA toolkit 11 from NVIDIA or from conda-forge's cudatoolkit, and set CUDA_PATH to it"
    first = [repair.pip_uninstall(installed.name)] if installed and installed.key != wheel else []
    wanted = _with_its_extra(f"{wheel}[ctk]", version) if toolkit or upgrade else wheel
    return run(*first, repair.pip_install(*upgrade, wanted))


def _with_its_extra(requirement: str, installed: str) -> str:
    """An installer would keep a release that lacks the extra, and so install nothing."""
    first = _FIRST_WITH_EXTRA.get(requirement)
    if first and installed and is_newer(first, installed, "pip"):
        return f"{requirement}>={first}"
    return requirement
