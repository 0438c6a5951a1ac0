"""The GPU path without a GPU: real CuPy, with no driver or with a stand-in."""

import os

import pytest
from support.cases import fault, inventory, judged, pip

from envcheck.base.files import agent_script
from envcheck.base.machine import has_nvidia_card
from envcheck.base.report import Target
from envcheck.base.values import replace
from envcheck.check.observation import Hardware
from envcheck.check.verdict import gpu_diagnosis
from envcheck.project.target.installed import Distribution, Inventory
from envcheck.project.target.repair import Repair

pytestmark = pytest.mark.skipif(has_nvidia_card(), reason="these are about a machine without a GPU")
CUPY = "python=3.12 cupy-cuda12x==13.6.0 numpy==2.2.6 nvidia-cuda-nvrtc-cu12==12.9.86"


def on_gpu(result):
    return {
        (item["status"], item["reason"])
        for item in result.json["probes"]
        if item["device"] == "gpu" and item["package"] == "cupy"
    }


def test_no_driver_is_skipped_and_never_passed(user, stack):
    result = user("probe", "--python", stack(CUPY))
    assert (result.code, on_gpu(result), result.json["gpu"]) == (
        0,
        {("skipped", "no driver")},
        "GPU not checked: no driver",
    )
    assert [item["severity"] for item in result.findings("gpu")] == ["note"]
    assert result.probe("cupy-sign-nan")["confirmed"] is False
    assert [item["code"] for item in user("probe", "--python", stack(CUPY), "--device", "gpu").errors] == ["gpu"]
    assert [item["code"] for item in user("probe", "--python", stack("python=3.12"), "--device", "gpu").errors] == [
        "gpu"
    ]


@pytest.mark.parametrize(
    ("status", "words", "code"),
    [
        (34, "stub", 0),
        (35, "too old", 1),
        (100, "no device", 0),
        (222, "newer CUDA toolkit", 1),
        (802, "fabric manager", 1),
        (999, "bad state", 1),
        (803, "kernel module", 1),
        (804, "forward compatibility", 1),
    ],
)
def test_each_status_has_its_own_diagnosis(user, stack, driver, status, words, code):
    env = driver | ({"DRIVER_VERSION": "11080"} if status == 35 else {"DRIVER_STATUS": str(status)})
    raised = user.run(
        stack(CUPY),
        "-c",
        "import cupy\ntry: cupy.cuda.runtime.getDeviceCount()\nexcept Exception as error: print(error.status)",
        env=env,
    )
    assert raised.out.strip() == str(status)
    result = user("probe", "cupy", "--python", stack(CUPY), env=env)
    (finding,) = result.findings("gpu")
    assert words in finding["message"] and str(status) in finding["message"] and result.code == code
    assert {state for state, _ in on_gpu(result)} == {"skipped"}
    assert status != 35 or "cupy-cuda11x" in finding["hint"]


@pytest.mark.parametrize(("status", "words"), [("hang", "no answer within 2 s"), ("abort", "SIGABRT")])
def test_a_driver_that_dies_does_not_take_envcheck_with_it(user, stack, driver, status, words):
    env = driver | {"DRIVER_STATUS": status, "ENVCHECK_GPU_TIMEOUT": "2"}
    result = user("probe", "--python", stack(CUPY), env=env)
    assert words in result.errors[0]["message"] and result.probe("numpy-kernel-fft")["status"] == "passed"
    untouched = user("probe", "--python", stack(CUPY), "--device", "cpu", env=env)
    assert (untouched.code, untouched.findings("gpu")) == (0, [])


def test_hidden_devices(user, stack, driver):
    result = user(
        "probe", "cupy", "--python", stack(CUPY), "--device", "gpu", env=driver | {"CUDA_VISIBLE_DEVICES": ""}
    )
    assert "CUDA_VISIBLE_DEVICES" in result.errors[0]["message"]


@pytest.mark.slow
def test_two_cupy_wheels_are_an_error_that_the_hint_repairs(user, venv):
    python = venv("cupy-cuda12x==13.6.0", "cupy-cuda13x==13.6.0", "numpy==2.2.6")
    user.write("requirements.txt", "cupy-cuda12x\n")
    assert [item["code"] for item in user("probe", "cupy").errors] == ["duplicate"]
    (finding,) = user("verify").errors
    user.follow(finding["hint"])
    assert user("verify", "--files").code == 0
    user.run(python, "-c", "import cupy", check=True)


def test_the_cuda_source_compiles(user, stack):
    code = (
        "import ctypes, glob, nvidia, envcheck_cuda\n"
        "nvrtc = ctypes.CDLL(glob.glob(nvidia.__path__[0] + '/cuda_nvrtc/lib/libnvrtc.so.*')[0])\n"
        "for source in (envcheck_cuda.SOURCE, envcheck_cuda.SOURCE.replace('atomicAdd', 'atomicAd')):\n"
        "    program = ctypes.c_void_p()\n"
        "    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b'total.cu', 0, None, None)\n"
        "    print(nvrtc.nvrtcCompileProgram(program, 0, None))\n"
    )
    assert user.run(stack(CUPY), "-c", code, env={"PYTHONPATH": agent_script("probing")}).out.split() == [
        "0",
        "6",
    ]


@pytest.mark.slow
def test_lock_records_the_drivers_cuda_and_verify_holds_it_to_the_machine(user, driver):
    user.write("environment.yml", "channels: [conda-forge]\ndependencies: [python=3.12, cuda-version]\n")
    user("lock", "--no-prove", env=driver | {"DRIVER_VERSION": "12040"}, check=True)
    assert "envcheck.cuda: '\"12.4\"'" in user.read("conda-lock.yml")
    user("lock", "--no-prove", "--cuda", "13.0", "--update-all", check=True)
    user("sync", "--prefix", ".venv", check=True)
    assert user("verify", "--no-probes").code == 0
    assert "CUDA 13" in user("verify", "--no-probes", env=driver).errors[0]["message"]


def test_an_unconfirmed_range_steers_only_when_strict(user, stack):
    user.write("requirements.in", "cupy-cuda12x==13.0.0\n")
    user.write("model.py", "import cupy\ncupy.min(x)\n")
    options = ("lock", "--no-prove", "--python", stack("python=3.12"))
    result = user(*options)
    assert result.code == 0 and any("unconfirmed" in item["message"] for item in result.findings("fault"))
    assert user(*options, "--strict").code == 1


def inventory_with(**versions):
    distributions = tuple(Distribution(name, version, "", "environment") for name, version in versions.items())
    return Inventory(Target("python", "3.12.0", "", "venv", ""), "linux-64", {}, distributions=distributions)


@pytest.mark.parametrize(
    ("library", "facts", "capability", "reason", "hint"),
    [
        ("torch", {"cpu_only": True}, [8, 0], "CPU only", "CUDA 13"),
        ("cupy", {"runtime": 13000, "devices": 1}, [6, 1], "compute capability 6.1", "cupy-cuda12x"),
        ("torch", {"runtime": 11080, "error": "no kernel image is available"}, [12, 0], "no code for", "CUDA 13"),
        (
            "cupy",
            {"runtime": 13000, "error": "OSError: libnvrtc.so.13: cannot open"},
            [8, 0],
            "NVRTC",
            "cupy-cuda13x[ctk]",
        ),
        ("jax", {"devices": 0}, [8, 0], "CPU only", "jax[cuda13]"),
        ("jax", {"devices": 0}, [7, 0], "CPU only", "jax[cuda12]"),
        ("torch", {"cpu_only": True}, [7, 0], "CPU only", "+cu126"),
        ("torch", {"runtime": 12040, "error": "no kernel image is available"}, [10, 0], "no code for", "CUDA 13"),
        (
            "torch",
            {"runtime": 12040, "error": "PTX was compiled with an unsupported toolchain"},
            [8, 0],
            "222",
            "NVRTC",
        ),
        (
            "cupy",
            {"runtime": 13000, "error": "cudaErrorMemoryAllocation: out of memory"},
            [8, 0],
            "busy or full",
            "again",
        ),
    ],
)
def test_diagnoses_that_need_a_card_from_made_up_facts(library, facts, capability, reason, hint):
    driver = {"driver": 13000, "status": 0, "cards": [["Card", *capability]]}
    problem = gpu_diagnosis.of_library(
        library, facts, driver, inventory_with(cupy_cuda13x="14.0"), Repair("env", ("pip",))
    )
    assert reason in problem.reason and hint in problem.hint and problem.unsure == (hint == "again")


def test_a_jax_plugin_that_does_not_match_jaxlib():
    problem = gpu_diagnosis.of_metadata(
        "jax", inventory_with(jaxlib="0.5.1", jax_cuda12_plugin="0.5.0"), Repair("env", ("pip",))
    )
    assert "jax-cuda12-plugin==0.5.1" in problem.hint
    versions = inventory_with(jaxlib="0.5.1.dev20250101", jax_cuda12_plugin="0.5.1+local", jax_cuda12_pjrt="0.5.0")
    assert gpu_diagnosis.of_metadata("jax", versions, Repair("env", ("pip",))) is None


def test_a_new_card_on_a_driver_for_cuda_12_needs_12_8():
    driver = {"driver": 12080, "status": 0, "cards": [["RTX 5090", 12, 0]]}
    facts = {"runtime": 12040, "error": "no kernel image is available"}
    assert "+cu128" in gpu_diagnosis.of_library("torch", facts, driver, inventory_with(), Repair("env", ("pip",))).hint


WORKING = {"driver": 12080, "status": 0, "cards": [["Card", 9, 0]]}


@pytest.mark.parametrize(
    ("hardware", "facts", "words"),
    [
        ({"in_slurm_job": True}, {"driver": {"driver": 12080, "status": 100}}, "Slurm job has no GPU"),
        ({"visible_devices": ""}, {"driver": WORKING}, "hides every device"),
        ({}, {"driver": WORKING, "torch": {"cpu_only": True}}, "CPU only"),
        ({"has_nvidia_card": False, "has_amd_card": True}, {}, "no probe for ROCm"),
    ],
)
def test_a_healthy_machine_fails_only_where_a_gpu_is_asked_for(hardware, facts, words):
    seen = {"hardware": Hardware(**{"has_nvidia_card": True} | hardware), "gpu": facts}
    faults = [fault(package="torch", affected="torch<0", device="gpu")]
    for device, severity in (("auto", "note"), ("gpu", "error")):
        (finding,) = judged(inventory(pip("torch")), faults=faults, device=device, **seen).findings
        assert finding.severity == severity and words in finding.message and "NVIDIA" not in finding.hint


def test_a_mac_gets_no_advice_on_nvidia():
    held, faults = replace(inventory(pip("torch")), platform="osx-arm64"), [fault(package="torch", device="gpu")]
    (finding,) = judged(held, faults=faults).findings
    assert "Mac" in finding.message and "NVIDIA" not in finding.hint


def test_cuda_reaches_the_pip_part(user, stack, wheels):
    for major, runtime in ((12, "nvidia-cuda-runtime-cu12"), (13, "nvidia-cuda-runtime")):
        wheels(runtime, f"{major}.99")
        wheels("torch", f"1.0.{major}", requires=[f"{runtime}=={major}.99"])
    user.write("requirements.in", f"--no-index\n--find-links {user.env['PIP_FIND_LINKS']}\ntorch\n")
    options = ("lock", "--no-prove", "--update-all", "--python", stack("python=3.12"))
    unset = {"PIP_CONSTRAINT": "", "PIP_CONFIG_FILE": os.devnull}
    assert "--cuda" in user(*options, env=unset).findings("input")[0]["hint"] and "1.0.13" in user.read("pylock.toml")
    assert "--cuda" not in str(user(*options, "--cuda", "12.4", env=unset).findings("input"))
    assert "1.0.12" in user.read("pylock.toml")


@pytest.mark.parametrize("status", [3, 101, 304, 805, 123])
def test_a_driver_that_fails_to_start_is_no_reason_to_install_a_library(status):
    problem = gpu_diagnosis.of_driver({"driver": 12080, "status": status}, Hardware())
    assert (f"status {status}" in problem.reason, "torch" in problem.hint) == (True, False)


@pytest.mark.parametrize(
    ("library", "installed", "facts", "hint"),
    [
        ("jax", {"jax": "0.10.0"}, {"kept_off_by": "JAX_PLATFORMS"}, "unset JAX_PLATFORMS"),
        ("jax", {"jax": "0.4.20"}, {"devices": 0}, "'jax[cuda12]>=0.4.26'"),
        ("cupy", {"cupy_cuda12x": "13.6.0"}, {"runtime": 12000, "error": "libnvrtc"}, "'cupy-cuda12x[ctk]>=14'"),
    ],
)
def test_a_hint_changes_something(library, installed, facts, hint):
    problem = gpu_diagnosis.of_library(library, facts, WORKING, inventory_with(**installed), Repair("env", ("pip",)))
    assert hint in problem.hint
