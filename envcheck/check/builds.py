"""Tell what each package is built for, the CPU or a version of CUDA, and which builds do not fit together."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from packaging.requirements import InvalidRequirement
from packaging.requirements import Requirement as Pep508

from envcheck.base.names import canonical, family, needed_name, pypi_name
from envcheck.base.versions import pip_allows
from envcheck.check.cuda import major_of, numbers_of
from envcheck.project.requirements import Requirement
from envcheck.project.target.installed import Inventory

WITH_TORCH = ("torchvision", "torchaudio")  # They load torch's code, and PyPI has them only as it has torch.
_FRAMEWORKS = ("torch", *WITH_TORCH, "jaxlib", "tensorflow", "cupy")
_CUDA_MARK = re.compile(r"(?:cuda|(?<![a-z])cu)(?:(\d+)\.(\d)|(1\d|[89])(\d)?(?!\d))?")
_RUNTIME = re.compile(r"nvidia-cuda-runtime(-cu\d+)?|cuda-toolkit|cudatoolkit|cuda-version|pytorch-cuda")
_OWN_LIBRARIES = re.compile(
    r"jax-cuda\d+-plugin|cupy-cuda\d+x"
)  # An extra of these lists the libraries that they need.
_ASKS_FOR_CUDA = re.compile(r"cuda|cuda-version|cuda-?toolkit|pytorch-cuda|(pytorch|tensorflow)-gpu")


class Build(Struct, frozen=True):
    """`cuda` is None for the CPU, and empty for CUDA in a version that is not known."""

    cuda: str | None

    def __str__(self) -> str:
        return "cpu" if self.cuda is None else f"cuda {self.cuda}".strip()

    @property
    def words(self) -> str:
        return "the CPU" if self.cuda is None else f"CUDA {self.cuda}".strip()

    def serves(self, wish: "Build") -> bool:
        """Return whether it is of the kind that is wished for, and needs no newer driver."""
        if self.cuda is None or wish.cuda is None:
            return self.cuda == wish.cuda
        return not wish.cuda or major_of(self.cuda) <= major_of(wish.cuda)

    def fits(self, other: "Build") -> bool:
        """Return whether two packages with these builds can load each other's code, as far as that is known."""
        if self.cuda is None or other.cuda is None:
            return self.cuda == other.cuda
        return all(ours == theirs for ours, theirs in zip(numbers_of(self.cuda), numbers_of(other.cuda), strict=False))


CPU, CUDA = Build(None), Build("")


class Built(Struct, frozen=True):
    """A package and its build."""

    name: str  # As the catalogue has it.
    version: str
    build: Build
    conda: str | None = None  # Its conda package, if it is from one.
    is_stated: bool = True  # Otherwise the build follows only from what PyPI has for the platform.
    loads_torch: bool = False

    def __str__(self) -> str:
        return f"{self.conda or self.name} {self.version}"


class Misfit(Struct, frozen=True):
    """A package whose build does not go with another's."""

    package: Built
    other: Built

    def __str__(self) -> str:
        return f"{self.package} is built for {self.package.build.words}, and {self.other} for {self.other.build.words}"

    @property
    def is_certain(self) -> bool:
        """Whether it cannot load. A CPU build beside one for CUDA loads, and so does another minor version of most."""
        ours, theirs = self.package.build.cuda, self.other.build.cuda
        if ours is None or self.package.conda or not self.package.is_stated:
            return False
        return theirs is None or major_of(ours) != major_of(theirs) or self.package.name == "torchaudio"


class Lacking(Struct, frozen=True):
    """A CUDA library in another release than a package needs."""

    package: str  # With its version.
    need: str
    library: str
    found: str


def build_in(label: str) -> Build | None:
    """Return the build that a local version or a conda build string states."""
    if "rocm" in label:
        return None
    if mark := _CUDA_MARK.search(re.sub(r"cudnn[\d.]*", "", label)):
        return Build(".".join(part for part in mark.groups() if part))
    if "gpu" in label:
        return CUDA
    return CPU if "cpu" in label else None


def local_build(version: str) -> Build | None:
    return build_in(version.partition("+")[2].lower())


def cuda_in(key: str, version: str, manager: str) -> str | None:
    """Return the version of CUDA that a package shows by its name or its version alone."""
    if _RUNTIME.fullmatch(key):
        return ".".join(map(str, numbers_of(version)))
    build = local_build(version) or build_in("".join(re.findall(r"-(?:cu|cuda)1\d+", key)))
    return build.cuda if build and manager == "pip" else None


def builds_of(inventory: Inventory) -> dict[str, Built]:
    """Return the frameworks, and whatever else is built for one device, by name."""
    found = {item.name: item for item in _of_conda(inventory)}
    return found | {item.name: item for item in _of_pip(inventory)}


def _of_conda(inventory: Inventory) -> Iterator[Built]:
    for package in sorted(inventory.conda, key=lambda item: item.name in ("pytorch", "cupy", "tensorflow-base")):
        name = family(pypi_name(package.name) or "")
        loads_torch = name != "torch" and "pytorch" in map(needed_name, package.depends)
        build = build_in(package.build)
        if build in (None, CUDA) and (runtime := _runtime_in(package.depends)) is not None:
            build = Build(runtime)
        if build and name and (name in _FRAMEWORKS or loads_torch):
            yield Built(name, package.version, build, package.name, loads_torch=loads_torch)


def _of_pip(inventory: Inventory) -> Iterator[Built]:
    plugins = [re.fullmatch(r"jax-cuda(\d+)-plugin", key) for key in inventory.python]
    for key, item in inventory.python.items():
        name, build = family(key), local_build(item.version)
        loads_torch = name in WITH_TORCH or "+pt" in item.version or "torch" in map(needed_name, item.requires)
        if item.owner:
            continue
        if named := re.fullmatch(r"cupy-cuda(1\d|[89])(\d|x)", key):
            build = Build(f"{named[1]}.{named[2]}".removesuffix(".x"))
        elif key == "jaxlib" and build is None:
            build = next((Build(plugin[1]) for plugin in plugins if plugin), CPU)
        if build:
            yield Built(name, item.version, build, loads_torch=loads_torch)
        elif key in ("torch", *WITH_TORCH) and "+" not in item.version and item.source is None:
            build = _as_on_pypi(key, item.requires, inventory)
            yield Built(name, item.version, build, is_stated=False, loads_torch=loads_torch)


def _as_on_pypi(key: str, requires: Iterable[str], inventory: Inventory) -> Build:
    """PyPI has one build of torch for each platform. A lock lacks its requirements, and has what they have brought."""
    brought = [f"{name} =={item.version}" for name, item in inventory.python.items() if not item.owner]
    runtime = _runtime_in(requires or brought)
    if inventory.platform == "linux-64":
        return Build(runtime or "") if key == "torch" else CUDA
    return CUDA if inventory.platform.startswith("linux") and _runtime_in(brought) else CPU


def _runtime_in(needs: Iterable[str]) -> str | None:
    """Return the version of CUDA that some requirements ask for."""
    for need in needs:
        if _RUNTIME.fullmatch(canonical(needed_name(need))) and "extra" not in need:
            version = re.search(r"(?<![\w-])\d+(\.\d+)?", need.partition(";")[0].rpartition("]")[2])
            return version[0] if version else ""
    return None


def cuda_of(builds: Iterable[Built]) -> Built | None:
    """Return the package that needs the newest CUDA."""
    known = [item for item in builds if item.build.cuda]
    return max(known, key=lambda item: numbers_of(item.build.cuda or ""), default=None)


def misfits(builds: dict[str, Built]) -> list[Misfit]:
    """Return the packages that load torch's code, and are built for another device than torch is."""
    torch = builds.get("torch")
    if torch is None:
        return []
    loading = [item for item in builds.values() if item.loads_torch and item is not torch]
    return [Misfit(item, torch) for item in loading if not _goes_with(item, torch)]


def _goes_with(package: Built, torch: Built) -> bool:
    if package.conda and torch.conda:  # The solver has held their versions of CUDA together.
        return (package.build == CPU) == (torch.build == CPU)
    return package.build.fits(torch.build) or not (package.is_stated or torch.is_stated)


def names_its_libraries(key: str) -> bool:
    return bool(_OWN_LIBRARIES.fullmatch(key))


def lacking_libraries(inventory: Inventory) -> Iterator[Lacking]:
    """Yield the CUDA libraries that are there in a release which JAX's plugin or CuPy does not take.

    Neither requires them, since they may be the system's, so no resolver sees this. Their extras tell what they need.
    """
    present = {key: item.version for key, item in inventory.python.items()}
    for key, item in inventory.python.items():
        for need in _optional_needs(item.requires) if names_its_libraries(key) else ():
            name = canonical(need.name)
            conda = inventory.conda_by_name.get(
                {"cuda-toolkit": "cuda-version"}.get(name, re.sub(r"^nvidia-|-cu\d+$", "", name))
            )
            found = present.get(name) or (conda.version if conda else None)
            if name.startswith(("nvidia-", "cuda-")) and found and pip_allows(str(need.specifier), found) is False:
                library = name if name in present or conda is None else conda.name
                yield Lacking(f"{key} {item.version}", f"{name}{need.specifier}", library, found)


def _optional_needs(requires: Iterable[str]) -> Iterator[Pep508]:
    seen = set()
    for text in requires:
        try:
            need = Pep508(text)
        except InvalidRequirement:
            continue
        if "extra" in str(need.marker) and need.name not in seen:
            seen.add(need.name)
            yield need


def line_asking_for_cuda(requirements: Iterable[Requirement]) -> Requirement | None:
    """Return the first line by which a file asks for builds for CUDA."""
    for item in requirements:
        is_named = item.manager == "conda" and bool(_ASKS_FOR_CUDA.fullmatch(item.key))
        is_named = is_named or (item.key == "jax" and any(extra.startswith("cuda") for extra in item.extras))
        if not item.optional and (is_named or build_asked_by(item) not in (None, CPU)):
            return item
    return None


def build_asked_by(line: Requirement) -> Build | None:
    """Return the build that a line names for its own package."""
    if line.manager == "pip":
        return local_build(line.version)
    if line.key == "cpuonly" or re.fullmatch(r"(pytorch|tensorflow)-cpu", line.key):
        return CPU
    return build_in(line.build or "")
