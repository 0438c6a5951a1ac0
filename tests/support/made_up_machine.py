"""A machine that never runs anything. A program on it is a function of the conditions that its variables lead to."""

from dataclasses import dataclass, field
from functools import partial

from envcheck.base.values import replace
from envcheck.results.comparison import Tolerance
from envcheck.results.records import Look
from envcheck.search.comparer import Comparer
from envcheck.search.session import Session
from envcheck.search.trials import Outcome
from envcheck.solve.candidates import Candidate
from support.made_up import stack_of
from support.made_up_runs import CONTROL_CLOCK, Line, run_of

OLD, NEW = (Candidate(version, stack_of({"alpha": version})) for version in ("1.0", "2.0"))


@dataclass(eq=False)
class Machine:
    """`program` is given the value of each condition, the `release` of its package, and the number of the `run`."""

    program: object
    processor: str = "AVX2"
    kernel: str = "Haswell"
    has_gpu: bool = False
    ignored: tuple = ()  # Variables that have no effect here.
    runs: list = field(default_factory=list)

    def comparer(self, **more):
        return Comparer(Session(self, **more), partial(_Recording, self), Tolerance())

    def prepare(self, candidate, supply, seconds=None):
        return candidate

    def record(self, candidate=OLD, look=None):
        look = look or Look()
        given = {name: value for name, value in candidate.variables if name not in self.ignored}
        on_gpu = self.has_gpu and "CUDA_VISIBLE_DEVICES" not in given
        conditions = {
            "cpu-features": {"_processor": self.processor},
            "blas-kernel": {"OpenBLAS": given.get("OPENBLAS_CORETYPE", self.kernel)},
            "threads": {"OpenMP": given.get("OMP_NUM_THREADS", "4")},
            "hash-seed": {"seed": given.get("PYTHONHASHSEED", str(candidate.hash_seed))},
            "file-order": {"order": given.get("ENVCHECK_FILE_ORDER", "as on the disk")},
            "timezone": {"zone": given.get("TZ", "UTC")},
            "gpu-order": {"torch": given.get("ENVCHECK_GPU_ORDER", "free")},
            "device": {"torch": "H200" if on_gpu else "cpu"},
        }
        values = {name: next(iter(parts.values())) for name, parts in conditions.items()}
        self.runs.append(values)
        lines = self.program(values | {"release": candidate.stack.versions["alpha"], "run": len(self.runs)})
        if lines is None:
            return run_of(exit_code=1, error="RuntimeError: it cannot", conditions=conditions)
        run = run_of(*lines, conditions=conditions, **(CONTROL_CLOCK if look.stretch else {}))
        return replace(run, varying=(("index_add_", "main.py", 1),) * look.repeats)


@dataclass(frozen=True)
class _Recording:
    machine: Machine
    look: Look

    def judge(self, candidate):
        return Outcome("good", evidence=self.machine.record(candidate, self.look))


def computing(*functions):
    """A program whose n-th line computes a value by the n-th function, and whose last lines print them."""

    def program(values):
        found = [function(values) for function in functions]
        made = [Line(f"x{index} = f{index}()", {f"x{index}": value}) for index, value in enumerate(found)]
        return made + [Line(f"print(x{index})", prints=f"x{index} is {value}") for index, value in enumerate(found)]

    return program


def by(*names):
    """A value that depends on some conditions."""
    return lambda values: 1000 + sum(ord(letter) for name in names for letter in str(values[name]))


def racing(values):
    """A sum whose late digits vary, unless its order is held."""
    return 1.5 if values["gpu-order"] != "free" else 1.5 + values["run"] * 1e-5
