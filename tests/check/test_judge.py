"""The judge, on made-up observations."""

import pytest
from support.cases import CHANNEL, conda, fault, inventory, judged, pip, said

from envcheck.base.errors import EnvcheckError
from envcheck.base.report import result_of
from envcheck.base.values import replace
from envcheck.check.observation import Hardware, Lack, Observation
from envcheck.check.probing.observation_json import decode_observation, encode_observation
from envcheck.project.project import Accepted
from envcheck.project.requirements import Source
from envcheck.project.target.files import ChangedFile
from envcheck.project.target.installed import Clash, LooseModule
from envcheck.project.target.repair import Repair

CALL = "import alpha\nalpha.run(1)\n"

ALPHA = inventory(pip("alpha", "1.5.2"))

FROM_GIT = Source("vcs", "git+https://example.org/alpha", "v1", "a" * 40)

OWNED = (conda("alpha", metadata=("site/alpha-1.0.dist-info",), modules=("alpha",)), pip("alpha", owner="alpha"))


def conda_file(*lines):
    return {"environment.yml": "dependencies:\n" + "".join(f"  - {line}\n" for line in lines)}


def pip_file(*lines):
    return {"requirements.txt": "\n".join(lines)}


def explicit(*names, digest="a" * 32):
    return {"explicit.txt": "@EXPLICIT\n" + "".join(f"{CHANNEL}/{name}.conda#{digest}\n" for name in names)}


@pytest.mark.parametrize(
    ("held", "files", "code", "words"),
    [
        (ALPHA, pip_file("alpha", "beta>1"), "missing", "pip install 'beta>1'"),
        (ALPHA, pip_file("alpha<1", "alpha>0.1"), "version", "'alpha<1,>0.1'"),
        (ALPHA, pip_file("alpha", "python<3"), "version", "NEW_FOLDER"),
        (ALPHA, conda_file("alpha=2"), "version", "'alpha==2.*'"),
        (ALPHA, conda_file("alpha", "hdf5"), "unchecked", "only a conda environment"),
        (ALPHA, conda_file("alpha=1.5.2=py_0"), "unchecked", "builds and channels"),
        (ALPHA, conda_file("alpha", "__cuda"), "unchecked", "virtual"),
        (ALPHA, pip_file("alpha", "-e ./absent"), "unchecked", "holds no project"),
        (ALPHA, pip_file("alpha @ git+https://example.org/alpha@v1"), "unchecked", "nothing records"),
        (ALPHA, {"environment.yml": "dependencies: [alpha]\nvariables: {A: b}\n"}, "unchecked", "A is not set"),
        (ALPHA, conda_file("alpha") | explicit("win-64/alpha-1.0-0"), "unchecked", "-p win-64 -p linux-64"),
        (inventory(), pip_file("# none"), "unchecked", "lists no package"),
        (inventory(pip("alpha", "odd")), pip_file("alpha>1"), "unchecked", "cannot be compared"),
        (inventory(pip("alpha", source=FROM_GIT)), pip_file(f"alpha @ {FROM_GIT.url}@{'b' * 40}"), "source", "commit"),
        (inventory(pip("alpha", source=FROM_GIT)), pip_file(f"{FROM_GIT.url}@v2"), "source", "--force-reinstall"),
        (inventory(pip("alpha"), pip("beta")), pip_file("alpha"), "extra", "uninstall -y beta"),
        (inventory(*OWNED, conda("beta")), conda_file("alpha"), "extra", "conda remove"),
        (inventory(*OWNED), conda_file("alpha=1.0=py"), "build", "conda install"),
        (inventory(*OWNED), conda_file("other::alpha"), "source", "another channel"),
        (inventory(*OWNED), explicit("linux-64/alpha-1.0-0", digest="b" * 32), "source", "another hash"),
        (inventory(*OWNED), pip_file("alpha>1"), "version", "conda install"),
        (inventory(*OWNED, pip("beta")), conda_file("alpha", "beta"), "missing", "uninstall -y beta && conda"),
        (inventory(*OWNED), conda_file("alpha<2") | explicit("linux-64/alpha-2-0"), "stale-lock", "has alpha 2"),
        (inventory(pip("alpha", "2"), *OWNED), conda_file("alpha"), "overwritten", "replaced conda's alpha 1.0 with 2"),
        (inventory(pip("alpha", "2"), *OWNED), conda_file("alpha=1", "pip: [alpha==2]"), "overwritten", "keep one"),
        (inventory(OWNED[0], displaced=(("alpha", "alpha"),)), conda_file("alpha"), "overwritten", "removed"),
        (inventory(pip("alpha", "2"), pip("alpha")), pip_file("alpha"), "duplicate", "rm -r /env/site/alpha-1.0"),
        (inventory(conda("a"), conda("a", "2")), conda_file("a"), "duplicate", "2 records"),
        (inventory(pip("a"), pip("b"), clashes=(Clash("m", ("a", "b")),)), pip_file("b"), "duplicate", "b==1.0"),
        (replace(ALPHA, loose=(LooseModule("alpha", "/x", "pythonpath"),)), pip_file("alpha"), "shadowed", "unset"),
        (inventory(unreadable=(("/env/a-1.dist-info", "cut"),)), pip_file("a"), "unchecked", "damaged (cut)"),
        (inventory(pip("a", requires=("b>1",)), pip("b")), pip_file("a", "b<3"), "broken-dependency", "'b<3,>1'"),
        (inventory(pip("a", requires=("b>1",)), pip("b")), pip_file("a", "b<=1"), "broken-dependency", "txt:2 asks"),
        (inventory(conda("a", depends=("b 2.*",)), conda("b")), conda_file("a"), "broken-dependency", "1.0 0 is"),
        (inventory(conda("a", depends=("b",))), conda_file("a"), "broken-dependency", "is not installed"),
    ],
)
def test_each_kind_of_drift_is_one_finding(held, files, code, words):
    (finding,) = judged(held, files).findings
    assert finding.code == code and words in f"{finding.message} {finding.hint}"
    assert finding.severity == ("warning" if code in ("extra", "unchecked") else "error")


def test_changed_files_and_an_old_driver():
    changed = (ChangedFile("pip", "alpha", "alpha.py", "gone"),)
    assert said(judged(ALPHA, pip_file("alpha"), changed_files=changed)) == [("modified", "error")]
    held, lock = inventory(conda("cuda-version", "13.0")), explicit("linux-64/cuda-version-13.0-0")
    assert [said(judged(held, lock, driver_cuda=have)) for have in ("12.4", "13.0")] == [[("gpu", "error")], []]


@pytest.mark.parametrize(
    ("entry", "code", "policy", "severity", "line"),
    [
        (fault(), "", {}, "warning", None),
        (fault(), "", {"strict": True}, "error", None),
        (fault(), "", {"named": ["bad"]}, "error", None),
        (fault(reach="everyone"), "", {}, "error", None),
        (fault(), CALL, {}, "error", 2),
        (fault(api="?alpha.run"), CALL, {}, "warning", 2),
        (fault(api="??alpha.run"), CALL, {}, "warning", None),
        (fault(reach="advisory"), CALL, {"strict": True}, "note", 2),
        (fault(), CALL, {"ignored": {"bad": "why"}}, "note", 2),
        (fault(), CALL[:-1] + "  # envcheck: ignore[bad]", {}, "note", 2),
        (fault(), CALL, {"baseline": (Accepted("bad", "main.py", "alpha.run(1)"),)}, "note", 2),
        (fault(), CALL, {"baseline": (Accepted("bad", "main.py", "alpha.run(2)"),)}, "error", 2),
    ],
)
def test_how_loud_a_fault_is(entry, code, policy, severity, line):
    (finding,) = judged(ALPHA, faults=[entry], code=code, policy=policy).findings
    assert (finding.severity, finding.line) == (severity, line)


def test_a_baseline_accepts_one_version_of_a_package_and_not_the_next():
    policy = {"baseline": (Accepted("version", "requirements.txt", "alpha 1.5.2"),)}
    assert [judged(held, pip_file("alpha>3"), policy=policy).ok for held in (ALPHA, inventory(pip("alpha")))] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("entry", "other", "bound", "ending"),
    [
        ({}, None, "alpha", "pip install 'alpha>=2'`"),
        ({}, None, "alpha<3", "'alpha>=2,<3'`"),
        ({}, "alpha>=2,<2.1.3", "alpha", "'alpha>=2.1.3'`"),
        ({}, "alpha>=2.4", "alpha", "'alpha>=2,<2.4'`"),
        ({}, "alpha>=2", "alpha", "has a fault in what this code uses"),
        ({}, None, "alpha==1.5.2", "at requirements.txt:1 to allow alpha>=2"),
        ({"affected": "alpha>=1.5,<2"}, None, "alpha<2", "'alpha<1.5'`"),
        (
            {"affected": "alpha>=1.5.1,<2", "fix_python": "3.13"},
            None,
            "alpha",
            "not 3.12); run `pip install 'alpha<1.5.1'`",
        ),
        ({"fix_python": "3.13"}, None, "alpha", "or later, not 3.12)"),
        ({"fix": None, "remove": "alpha"}, None, "alpha", "uninstall -y alpha`"),
    ],
)
def test_a_hint_leads_out_of_the_fault_and_into_no_other(entry, other, bound, ending):
    faults = [fault(**{"fix": "alpha>=2", **entry}), *([fault("next", other, "??alpha.run")] if other else [])]
    (finding,) = judged(ALPHA, pip_file(bound), faults=faults, results={"next": "passed"}, code=CALL).findings
    assert finding.hint.endswith(ending)


@pytest.mark.parametrize(
    ("tool", "command"),
    [
        ("uv", "uv sync --inexact --upgrade-package 'alpha>=2'"),
        ("poetry", "poetry update alpha"),
        ("pixi", "pixi update alpha"),
    ],
)
def test_a_hint_is_in_the_projects_own_tool(tool, command):
    report = judged(
        ALPHA, pip_file("alpha", "beta"), faults=[fault(fix="alpha>=2")], code=CALL, declared={"tool": tool}
    )
    assert report.findings[0].hint.startswith(f"run `{tool} ") and command in report.findings[1].hint


def test_another_packages_bound_and_drift_come_before_a_faults_own_fix():
    held, faults = inventory(pip("alpha", "1.5"), pip("beta", requires=("alpha<2",))), [fault(fix="alpha>=2")]
    assert "beta needs alpha<2" in judged(held, faults=faults).findings[0].hint
    assert "go back to what the project declares" in judged(ALPHA, pip_file("alpha<1"), faults=faults).findings[1].hint


def test_what_did_not_run_is_never_a_pass():
    entry = fault()
    failed = {"bad": result_of(entry, "error", reason="odd")}
    assert (judged(ALPHA, faults=[entry], results=failed).exit_code, said(judged(inventory(), faults=[entry]))) == (
        2,
        [("unchecked", "warning")],
    )
    assert "did not run" in judged(inventory(), faults=[entry], policy={"named": ["bad"]}).findings[0].message
    assert said(judged(ALPHA, faults=[entry], results=failed, broken={"alpha": "odd"})) == [("import", "error")]
    idle = judged(ALPHA, faults=[entry], results={"bad": "passed"}, policy={"ignored": {"bad": "", "badd": ""}})
    assert [item.hint for item in idle.findings] == ["remove it", "did you mean `bad`?"]


def test_one_crash_is_blamed_once():
    faults = [fault("blas", reach="everyone", kind="crash"), fault("other", kind="crash")]
    results = {item.id: result_of(item, "reproduced", "died", found="killed by SIGILL") for item in faults}
    assert said(judged(ALPHA, faults=faults, results=results)) == [("blas", "error"), ("unchecked", "warning")]


WORKING = {
    "driver": {"driver": 13000, "status": 0, "cards": [["Card", 8, 0]]},
    "cupy": {"runtime": 13000, "devices": 1},
}


@pytest.mark.parametrize(
    ("seen", "expected", "summary"),
    [
        ({}, [("gpu", "note")], "not checked: no driver"),
        ({"device": "gpu"}, [("gpu", "error")], "not checked: no driver"),
        ({"hardware": Hardware(has_nvidia_card=True)}, [("gpu", "error")], "not checked: no driver"),
        ({"device": "cpu"}, [], "not checked: --device cpu"),
        ({"gpu": WORKING}, [], "GPU checked"),
        ({"gpu": WORKING | {"cupy": {"runtime": 14000}}}, [("gpu", "error")], "too old"),
    ],
)
def test_the_gpu(seen, expected, summary):
    report = judged(
        inventory(pip("cupy")), faults=[fault(package="cupy", device="gpu")], results={"bad": "passed"}, **seen
    )
    assert said(report) == expected and summary in report.gpu


def test_an_observation_survives_its_json_form():
    held = inventory(*OWNED, pip("beta", source=FROM_GIT), unreadable=(("a", "b"),))
    observation = Observation(held, Repair("env", ("pip",)), probes=(result_of(fault(), "error", "died"),), gpu=WORKING)
    content = encode_observation(observation)
    assert decode_observation(content) == observation
    for damaged in (content[:-5], content.replace(b'"format":1', b'"format":2'), content.replace(b'"died"', b"7")):
        with pytest.raises(EnvcheckError):
            decode_observation(damaged)


@pytest.mark.parametrize(
    ("name", "lack", "expected"),
    [
        ("numpy.float_", Lack("absent"), ("unavailable", "error", "numpy<2.0")),
        ("numpy.flaot", Lack("absent"), ("unavailable", "warning", "spelling")),
        ("absent", Lack("absent"), ("unavailable", "warning", "declare")),
        (
            "alpha",
            Lack("failed", "AttributeError: module 'numpy' has no attribute 'float_'"),
            ("import", "error", "numpy<2.0"),
        ),
        ("alpha", Lack("failed", "OSError: broken"), ("import", "error", "--force-reinstall")),
        ("alpha", Lack("unknown", "killed"), ("unchecked", "warning", "again")),
    ],
)
def test_what_the_target_lacks(name, lack, expected):
    code = "import numpy, alpha, absent\nnumpy.float_\nnumpy.flaot\n"
    report = judged(
        inventory(pip("numpy", "2.2.4"), pip("alpha")),
        {"requirements.txt": "numpy\nalpha"},
        code=code,
        lacks={name: lack},
    )
    (finding,) = report.findings
    assert (finding.code, finding.severity) == expected[:2] and expected[2] in finding.hint
