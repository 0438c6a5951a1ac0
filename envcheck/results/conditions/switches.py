"""The table of conditions: how each is switched, and how it is held. `agent/recording/envcheck_conditions.py` reads it.

A condition has parts, mostly one for each library, and a switch asks for a value for some of them. Whether it has taken
effect is known only from what the next run reads.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec import Struct

from envcheck.base.values import replace
from envcheck.base.variables import Variables
from envcheck.results.conditions.levels import AVX, COMMON, LEVELS, OLDEST, WIDEST, rank_of
from envcheck.results.records import Conditions

Parts = Mapping[str, str]
_WITHOUT_FMA = "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX2_Usable,-FMA_Usable,-FMA4_Usable"  # Before 2.33 too.
_THREAD_VARIABLES = {
    "OpenBLAS": ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"),  # A build with OpenMP follows the second.
    "MKL": ("MKL_NUM_THREADS",),
    "BLIS": ("BLIS_NUM_THREADS",),
    "OpenMP": ("OMP_NUM_THREADS",),
    "torch": ("OMP_NUM_THREADS", "MKL_NUM_THREADS"),
    "numba": ("NUMBA_NUM_THREADS",),
    "XLA": ("PJRT_NPROC",),
}
_KERNEL_VARIABLES = {"OpenBLAS": "OPENBLAS_CORETYPE", "MKL": "MKL_CBWR", "BLIS": "BLIS_ARCH_TYPE"}


class Switch(Struct, frozen=True):
    """The variables that ask for other values of one condition."""

    condition: str
    wanted: tuple[tuple[str, str], ...]
    variables: Variables

    def unmoved(self, before: Conditions, after: Conditions) -> list[str]:
        """Return the parts on which it has had no effect, or that the second run has not told of."""
        old, new = before.get(self.condition, {}), after.get(self.condition, {})
        return [part for part, _ in self.wanted if new.get(part, old.get(part)) == old.get(part)]


class Condition(Struct, frozen=True):
    """One row of the table. Its functions are given its own parts as they are here, and the processor's generation."""

    name: str
    variables: Callable[[str, str, Parts], Parts]  # Those that give a part a value. None do, if it cannot be set.
    others: Callable[[Parts, int], Iterable[Parts]]  # What other machines have, the least like this one first.
    common: Callable[[Parts, int], Parts]  # What common machines can all be held at.
    absence: str = "it could not be read"  # Why a run may have none of its parts.
    is_rounding: bool = False  # By itself, it moves no more than last bits and ties.


def _of_instructions(part: str, value: str, here: Parts) -> Parts:
    rank = rank_of(value)
    if rank is None:
        return {}
    if part == "numpy":
        above = [name for name in here["_numpy"].split() if (rank_of(name) or 0) > rank or _follows(name, value, here)]
        return {"NPY_DISABLE_CPU_FEATURES": " ".join(above)}
    name = LEVELS[min(rank, WIDEST)].values[part]
    return {
        "torch": {"ATEN_CPU_CAPABILITY": name.lower()},
        "oneDNN": {"ONEDNN_MAX_CPU_ISA": name},
        "XLA": {"XLA_FLAGS": f"--xla_cpu_max_isa={name}"},
        "numba": {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": ""},
    }[part]


def _follows(name: str, value: str, here: Parts) -> bool:
    """Return whether numpy lists one of its choices after another."""
    return name in here["_numpy"].partition(f"{value} ")[2].split() and value in here["_numpy"].split()


def _at_level(here: Parts, rank: int) -> Parts:
    values = {**LEVELS[rank].values, "MKL": "COMPATIBLE"}  # MKL obeys no other name on a processor of AMD's.
    return {part: values[part] for part in here if part in values}


def _other_levels(here: Parts, processor: int) -> Iterator[Parts]:
    known = [rank for part, value in shown_parts(here).items() if (rank := rank_of(value)) is not None]
    present = min(max(known, default=processor), WIDEST)
    ranks = [rank for rank in (OLDEST, COMMON, WIDEST, AVX) if rank <= processor and rank != present]
    for rank in ranks[:2]:
        yield _at_level(here, rank)


def _common_level(here: Parts, processor: int) -> Parts:
    return _at_level(here, min(processor, COMMON)) if processor >= OLDEST else {}


def _other_threads(here: Parts, _processor: int) -> Iterator[Parts]:
    most = max(int(value) if value.isdecimal() else 1 for value in here.values())
    for number in (1, 2):
        if number != most:
            yield dict.fromkeys(here, str(number))


def _of_libm(part: str, value: str, _here: Parts) -> Parts:
    if part != "functions":
        return {}
    return {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=" if value == "with FMA" else _WITHOUT_FMA}


def _other_libm(here: Parts, processor: int) -> Iterator[Parts]:
    if processor >= COMMON:
        yield {"functions": "with FMA" if here.get("functions") == "without FMA" else "without FMA"}


def _of_locale(part: str, value: str, _here: Parts) -> Parts:
    if part == "language":
        return {"LC_ALL": "C.UTF-8" if value == "C" else value}
    if value == "utf-8":
        return {"PYTHONUTF8": "1"}
    if value == "ascii":  # What is printed stays readable, as it does on a Windows console.
        return {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "utf-8"}
    return {}


def _other_locales(here: Parts, _processor: int) -> Iterator[Parts]:
    yield {"encoding": "utf-8" if here.get("encoding") == "ascii" else "ascii"}
    yield {"language": "C" if here.get("language", "").startswith("de_") else "de_DE.UTF-8"}


def _of_tf32(part: str, value: str, _here: Parts) -> Parts:
    if part == "JAX":
        return {"JAX_DEFAULT_MATMUL_PRECISION": "highest" if value == "off" else "default"}
    if part == "CuPy":
        return {"CUPY_TF32": "0" if value == "off" else "1"}
    if value == "off":
        return {"NVIDIA_TF32_OVERRIDE": "0"}
    return {"NVIDIA_TF32_OVERRIDE": "1", "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE": str(int("products" in value))}


def _of_gpu_order(part: str, value: str, _here: Parts) -> Parts:
    if value == "free":
        return {}
    if part == "JAX":
        return {"XLA_FLAGS": "--xla_gpu_exclude_nondeterministic_ops"}
    return {"ENVCHECK_GPU_ORDER": value, "CUBLAS_WORKSPACE_CONFIG": ":4096:8"}


def _of_device(part: str, value: str, _here: Parts) -> Parts:
    if value != "cpu":
        return {}
    return {"JAX_PLATFORMS": "cpu"} if part == "JAX" else {"CUDA_VISIBLE_DEVICES": ""}


def _one_variable(condition: str, part: str, variable: str, others: tuple[str, ...], *, can_hold: bool) -> Condition:
    """Return a condition that has one part, whose value is that of a variable."""
    return Condition(
        condition,
        lambda _part, value, _here: {} if " " in value else {variable: value},
        lambda here, _: [{part: value} for value in others if value != here[part]][:2],
        lambda here, _: here if can_hold else {},
    )


_NO_GPU = "the program has used no GPU"
CONDITIONS = {
    item.name: item
    for item in (
        Condition(
            "cpu-features",
            _of_instructions,
            _other_levels,
            _common_level,
            "the program has loaded no library that chooses its instructions",
            is_rounding=True,
        ),
        Condition(
            "blas-kernel",
            lambda part, value, _: {_KERNEL_VARIABLES[part]: value},
            _other_levels,
            _common_level,
            "the program has loaded no BLAS whose kernel can be chosen",
            is_rounding=True,
        ),
        Condition(
            "threads",
            lambda part, value, _: dict.fromkeys(_THREAD_VARIABLES[part], value),
            _other_threads,
            lambda here, _: dict.fromkeys(here, "1"),
            "the program has loaded no library with a pool of threads",
            is_rounding=True,
        ),
        Condition(
            "libm",
            _of_libm,
            _other_libm,
            lambda _here, _: {"functions": "without FMA"},
            "the C library is not glibc",
            is_rounding=True,
        ),
        replace(
            _one_variable("hash-seed", "seed", "PYTHONHASHSEED", ("1", "2", "3"), can_hold=True),
            absence="Python 2 orders a set alike on every run",
        ),
        _one_variable("file-order", "order", "ENVCHECK_FILE_ORDER", ("reversed", "sorted"), can_hold=False),
        _one_variable("timezone", "zone", "TZ", ("Pacific/Auckland", "America/Los_Angeles", "UTC"), can_hold=True),
        Condition("locale", _of_locale, _other_locales, lambda _here, _: {"encoding": "utf-8", "language": "C"}),
        Condition(
            "tf32",
            _of_tf32,
            lambda here, _: [{part: "products" if value == "off" else "off" for part, value in here.items()}],
            lambda here, _: dict.fromkeys(here, "off"),
            _NO_GPU,
        ),
        # It has no other value to take: it varies by itself.
        Condition(
            "gpu-order",
            _of_gpu_order,
            lambda _here, _: (),
            lambda here, _: dict.fromkeys(here, "fixed"),
            _NO_GPU,
            is_rounding=True,
        ),
        Condition(
            "device",
            _of_device,
            lambda here, _: [{part: "cpu" for part in here if part != "driver"}],
            lambda _here, _: {},
            _NO_GPU,
        ),
    )
}


def shown_parts(parts: Parts) -> dict[str, str]:
    """Return the parts that are conditions, without those that tell what the machine could take."""
    return {part: value for part, value in parts.items() if not part.startswith("_")}


def in_words(parts: Parts) -> str:
    """Return a condition's value, as in `AVX2 (numpy, torch)`."""
    by_value: dict[str, list[str]] = {}
    for part, value in shown_parts(parts).items():
        by_value.setdefault(value, []).append(part)
    if parts.keys() <= {"library", "functions", "seed", "order", "zone", "encoding", "language"}:
        return ", ".join(by_value)
    return ", ".join(f"{value} ({', '.join(names)})" for value, names in by_value.items())


def uses_a_gpu(conditions: Conditions) -> bool:
    return any(value != "cpu" for value in conditions.get("device", {}).values())


def differing(first: Conditions, second: Conditions) -> dict[str, tuple[Parts, Parts]]:
    """Return each condition that two runs have otherwise, with the parts that differ, as each has them."""
    found = {}
    for name in CONDITIONS:
        ours, theirs = shown_parts(first.get(name, {})), second.get(name, {})
        parts = [part for part in ours if part in theirs and not _are_alike(name, ours[part], theirs[part])]
        if parts:
            found[name] = ({part: ours[part] for part in parts}, {part: theirs[part] for part in parts})
    return dict(found)


def _are_alike(condition: str, first: str, second: str) -> bool:
    """Releases of a library have different names for the same instructions."""
    if condition == "cpu-features" and rank_of(first) in (OLDEST, AVX, COMMON, WIDEST):
        return rank_of(first) == rank_of(second)
    return first == second


def switch_to(name: str, wanted: Parts, here: Conditions) -> Switch | None:
    """Return the switch for those of some values that this machine can be asked for, or None if there are none."""
    parts, processor = here.get(name, {}), _processor_of(here)
    taken = {}
    variables: dict[str, str] = {}
    for part, value in wanted.items():
        needs_a_processor = name in ("cpu-features", "blas-kernel")
        if part not in parts or (needs_a_processor and min(rank_of(value) or OLDEST, WIDEST) > processor):
            continue
        if found := CONDITIONS[name].variables(part, value, parts):
            taken[part] = value
            variables.update(found)
    return Switch(name, tuple(taken.items()), tuple(variables.items())) if taken else None


def other_switches(name: str, here: Conditions) -> list[Switch]:
    """Return the switches to what other machines have, as far as this one can take it."""
    parts = here.get(name, {})
    if not shown_parts(parts):
        return []
    switches = []
    for values in CONDITIONS[name].others(parts, _processor_of(here)):
        wanted = {part: value for part, value in values.items() if not _are_alike(name, value, parts.get(part, value))}
        switches.append(switch_to(name, wanted, here))
    return [switch for switch in switches if switch]


def hold_of(name: str, here: Conditions) -> Switch | None:
    """Return the switch that makes a condition the same on common machines, if there is one."""
    return switch_to(name, CONDITIONS[name].common(here.get(name, {}), _processor_of(here)), here)


def variables_of(switches: Iterable[Switch]) -> Variables:
    return tuple(pair for switch in switches for pair in switch.variables)


def _processor_of(here: Conditions) -> int:
    """Return the processor's generation. One that is not x86 is below them all."""
    rank = rank_of(here.get("cpu-features", {}).get("_processor", ""))
    return -1 if rank is None else rank
