"""What a package is built for, which builds fit, and which lock suits a machine, on made-up packages."""

import pytest
from packaging.version import Version
from support.cases import inventory, judged, pip

from envcheck.base.errors import NoSolution
from envcheck.base.values import replace
from envcheck.check.builds import CPU, CUDA, Build, build_in, builds_of, lacking_libraries
from envcheck.check.cuda import needs_in_words
from envcheck.check.lock_sets import lock_names, suiting
from envcheck.commands.lock.sets import common_caps
from envcheck.project.target.installed import CondaPackage
from envcheck.solve.fitting import wrong_versions

RUNTIME = 'nvidia-cuda-runtime-cu12==12.6.77; platform_system == "Linux"'


def wheel(name, version, *requires):
    return replace(pip(name, version), requires=requires)


def with_conda(*rows):
    packages = [CondaPackage(name, "1.0", build, 0, "", "", "", None, None, needs) for name, build, needs in rows]
    return replace(inventory(), conda=tuple(packages))


@pytest.mark.parametrize(
    ("label", "build"),
    [
        ("cu126", "cuda 12.6"),
        ("cu92", "cuda 9.2"),
        ("pt21cu118", "cuda 11.8"),
        ("cuda12.cudnn89", "cuda 12"),
        ("cpu.cxx11.abi", "cpu"),
        ("rocm6.2", "None"),
        ("cuda129_mkl_py313_h623d66f_303", "cuda 12.9"),
        ("cuda112py38habe9d5a_1", "cuda 11.2"),
        ("py3.11_cuda12.4_cudnn9.1.0_0", "cuda 12.4"),
        ("py39_cu113", "cuda 11.3"),
        ("gpu_py39h8236f22_0", "cuda"),
        ("cpu_mkl_py311_h0_100", "cpu"),
        ("py39hde0f152_0", "None"),
    ],
)
def test_a_label_states_its_build(label, build):
    assert str(build_in(label)) == build


@pytest.mark.parametrize(
    ("held", "builds"),
    [
        (inventory(wheel("torch", "2.7.1", RUNTIME)), {"torch": "cuda 12.6"}),
        (inventory(wheel("torch", "2.11.0", "cuda-toolkit[cublas,cudart]==13.0.2")), {"torch": "cuda 13.0"}),
        (replace(inventory(wheel("torch", "2.7.1")), platform="win-64"), {"torch": "cpu"}),
        (inventory(wheel("torch", "2.1.0a0+git1234")), {}),
        (inventory(wheel("jaxlib", "0.6.1")), {"jaxlib": "cpu"}),
        (inventory(wheel("jaxlib", "0.6.1"), wheel("jax-cuda12-plugin", "0.6.1")), {"jaxlib": "cuda 12"}),
        (inventory(wheel("cupy-cuda12x", "13.6.0"), wheel("six", "1.0")), {"cupy": "cuda 12"}),
        (with_conda(("cupy-core", "py312h52bd98b_0", ("cuda-version >=13,<14.0a0",))), {"cupy": "cuda 13"}),
        (with_conda(("libarrow", "h1_0_cpu", ()), ("pyarrow-core", "py312_0_cpu", ())), {}),
    ],
)
def test_the_build_follows_from_the_version_the_name_or_the_requirements(held, builds):
    assert {name: str(item.build) for name, item in builds_of(held).items()} == builds


@pytest.mark.parametrize(
    ("torch", "other", "said"),
    [
        ("2.6.0+cpu", ("torchvision", "0.21.0+cu126"), ("error", "torchvision==0.21.0+cpu")),
        ("2.6.0+cu118", ("torchvision", "0.21.0+cu126"), ("error", "torchvision==0.21.0+cu118")),
        ("2.6.0+cu124", ("torchaudio", "2.6.0+cu126"), ("error", "torchaudio==2.6.0+cu124")),
        ("2.6.0+cu118", ("torch-scatter", "2.1.2+pt26cu124"), ("error", "torch-scatter==2.1.2+pt26cu118")),
        ("2.6.0+cu126", ("torchvision", "0.21.0+cpu"), ("warning", "torchvision==0.21.0+cu126")),
        ("2.6.0+cpu", ("torchvision", "0.21.0"), ("warning", "torchvision==0.21.0+cpu")),
        ("2.6.0", ("torchvision", "0.21.0+cu118"), ("error", "torchvision===0.21.0")),
        ("2.6.0+cu126", ("torchvision", "0.21.0+cu126"), None),
        ("2.6.0+cu126", ("torchvision", "0.21.0"), None),
        ("2.6.0", ("torchvision", "0.21.0"), None),
    ],
)
def test_verify_names_builds_that_do_not_fit(torch, other, said):
    held = inventory(wheel("torch", torch, RUNTIME), wheel(*other))
    found = [item for item in judged(held).findings if item.code == "build"]
    assert [(item.severity, said[1] in item.hint) for item in found] == ([(said[0], True)] if said else [])


@pytest.mark.parametrize(("cudnn", "lacks"), [("9.5.1.17", 1), ("9.8.0", 0)])
def test_a_plugin_is_held_to_the_libraries_that_its_extra_names(cudnn, lacks):
    plugin = wheel("jax-cuda12-plugin", "0.6.1", 'nvidia-cudnn-cu12<10.0,>=9.8; extra == "with-cuda"')
    assert len(list(lacking_libraries(inventory(plugin, wheel("nvidia-cudnn-cu12", cudnn))))) == lacks


@pytest.mark.parametrize(
    ("wish", "left"),
    [
        (CPU, ["1.0", "1.0+cpu"]),
        (Build("12.6"), ["1.0", "1.0+cu118", "1.0+cu126", "2.0", "2.0+cu128", "3.0"]),
        (Build("11.8"), ["1.0", "1.0+cu118", "2.0", "3.0"]),
    ],
)
def test_only_the_wished_builds_are_left_to_the_resolver(wish, left):
    listed = ["1.0", "1.0+cpu", "1.0+cu118", "1.0+cu126", "1.0+cu128", "2.0", "2.0+cu128", "2.0+cu130", "3.0"]
    wrong = wrong_versions(list(map(Version, listed)), wish, CUDA, is_exact=False)
    assert [version for version in listed if Version(version) not in wrong] == left


@pytest.mark.parametrize(
    ("driver", "card", "build"),
    [
        (None, None, "none"),
        ("13.0", None, "none"),
        ("13.0", (9, 0), "13"),
        ("13.0", (7, 0), "12.6"),
        ("12.2", (8, 0), "12.6"),
        ("11.8", (8, 0), "none"),
        ("12.8", (12, 0), "none"),
    ],
)
def test_the_lock_suits_both_the_driver_and_the_card(driver, card, build):
    built_for = {"13": "13.0", "none": "none", "12.6": "12.6"}
    assert suiting(built_for, driver, [("Card", card)] if card else [])[0] == build


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("pylock.toml", "pylock.cuda12-6.toml"),
        ("pylock.dev.toml", "pylock.dev-cuda12-6.toml"),
        ("conda-lock.yml", "cuda12-6.conda-lock.yml"),
        ("requirements.txt", "requirements.cuda12-6.txt"),
    ],
)
def test_each_lock_has_a_name_that_other_tools_take(usual, other):
    assert lock_names(usual, ["12.6", "none"]) == {"none": usual, "12.6": other}


def test_the_report_gives_the_oldest_driver_and_the_cards():
    assert needs_in_words("13.0") == "CUDA 13.0 needs driver 580 or later, and a card of compute capability 7.5 or more"


def newest_of(**releases):
    def solve(caps):
        limits = {limit.name: Version(limit.clause[2:]) for limit in caps}
        allowed = {
            name: [item for item in listed if Version(item) <= limits.get(name, Version(item))]
            for name, listed in releases.items()
        }
        if not all(allowed.values()):
            raise NoSolution("none")
        return {("linux-64", name): listed[-1] for name, listed in allowed.items()}

    return solve


def test_locks_meet_at_the_newest_common_release_and_stay_new_where_there_is_none():
    solvers = [
        newest_of(torch=["2.8", "2.9", "2.13"], odd=["1", "3"]),
        newest_of(torch=["2.8", "2.10"], odd=["2", "4"]),
    ]
    found = [solve(caps) for solve, caps in zip(solvers, common_caps(solvers), strict=True)]
    assert [list(item.values()) for item in found] == [["2.8", "3"], ["2.8", "4"]]
