"""What becomes of a conda line whose package the channels do not have, as in an export from Anaconda's."""

import re
from collections.abc import Collection

from envcheck.catalog.history import distribution_of, is_known_distribution
from envcheck.drift.remedies import as_pep440
from envcheck.formats.relaxed import TO_PIP
from envcheck.locking.mending import Mended
from envcheck.model.names import canonical, pypi_name
from envcheck.model.requirements import Requirement
from envcheck.model.usage import Usage

_EQUIVALENTS = {
    "pytorch-cuda": "cuda-version",
    "pytorch-cpu": "pytorch",
    "tensorflow-gpu": "tensorflow",
    "keras-gpu": "keras",
    "py-lief": "lief",
    "py-boost": "libboost-python",
    "opencv3": "opencv",
    "sklearn": "scikit-learn",
    "torch": "pytorch",
}
# Parts of other packages, mutexes, and Anaconda's own tools. The solver brings in what the rest still needs.
_SUPPORT = re.compile(
    r"_.*|.*-(base|mutex|ng|devel|dev)|anaconda.*|navigator-updater|conda-(env|verify|content-trust|repo-cli|token)"
    r"|mkl[_-]\w+|icc_rt|intel-\w+(-\w+)*|blas|nomkl|cpuonly|cuda\d+|cuda-\w+(-\w+)*|libcu\w+|libn[pv]\w+|tbb4py"
)


def of_absent_package(item: Requirement, available: Collection[str], usage: Usage, *, is_export: bool) -> Mended | None:
    """Return the change for such a line. None if the package may be needed, and nothing can stand in for it."""
    name = pypi_name(item.name)
    imported = {
        canonical(distribution_of(module) or module) for module in {name.partition(".")[0] for name in usage.imports}
    }
    if (equivalent := _EQUIVALENTS.get(item.key)) in available and not _SUPPORT.fullmatch(item.key):
        return equivalent, "that is its name in these channels"
    if _SUPPORT.fullmatch(item.key) and canonical(item.name) not in imported:
        return None, "it only supports packages of another channel"
    if name and is_known_distribution(name):
        return TO_PIP + name + as_pep440(item.version), "the channels lack it, and PyPI has it"
    if is_export and not (name and {name, name.removeprefix("py").removeprefix("thon-")} & imported):
        return None, "the channels lack it, and the code does not import it"
    return None


def equivalents(names: Collection[str]) -> set[str]:
    """Return the packages that could stand in for any of these."""
    return {_EQUIVALENTS[name] for name in names if name in _EQUIVALENTS}
