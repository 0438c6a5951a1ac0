"""Mistakes that a reading of the code found."""

import pytest
from support.cases import fault

import envcheck
from envcheck.engines.pip_settings import read_pip_settings
from envcheck.locking import steering
from envcheck.locking.solution import Solution
from envcheck.model.errors import GaveUp
from envcheck.model.locks import LockedPackage
from envcheck.model.secrets import Secrets
from envcheck.verdict.severity import Policy


def test_a_proof_in_which_no_probe_completed_proves_nothing(user, alpha):
    user.write("requirements.in", "alpha\n")
    user.own_probe("own", "raise OSError")
    assert user("lock").json["proof"]["linux-64"]["status"] == "not proved: no probe completed"


def test_giving_up_is_not_the_lack_of_a_solution():
    def solve(limits):
        return Solution((LockedPackage("alpha", f"1.{len(limits)}", "pip"),), "3.12")

    faults = [fault(f"bad-{minor}", f"alpha==1.{minor}", reach="everyone") for minor in range(99)]
    with pytest.raises(GaveUp) as raised:
        steering.Steering(solve, faults, Policy(), None, {}).run()
    assert (raised.value.code, raised.value.exit_code) == ("gave-up", 2)


def test_equal_means_equal_also_for_large_integers(user, alpha):
    user.own_probe("own", "expect_equal(float(2**53 + 1), 2**53 + 1)")
    assert user("probe").probe("own")["status"] == "reproduced"


def test_the_api_checks_its_arguments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(envcheck.EnvcheckError, match="`cuda` is not a device"):
        envcheck.probe(device="cuda")
    with pytest.raises(envcheck.EnvcheckError) as raised:
        envcheck.verify("absent.txt")
    assert raised.value.file == "absent.txt"


def test_settings_beside_pyproject_keep_the_projects_name(user, alpha):
    user.write("pyproject.toml", '[project]\nname = "alpha"\n')
    user.write("envcheck.toml", 'files = ["requirements.txt"]\n')
    user.write("requirements.txt", "alpha\n")
    user.write("alpha/__init__.py", "")
    assert user("verify").errors == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        *(
            (["lock", "--from-env", *more], "cannot be used together")
            for more in (["-p", "win-64"], ["--relax"], ["--cuda", "12"])
        ),
        (["evidence", "numpy-kernel-fft", "--bad", "python"], "keeps no evidence"),
    ],
)
def test_what_cannot_be_done_is_refused(user, arguments, words):
    result = user(*arguments)
    assert result.code == 2 and words in result.err


def test_a_secret_is_hidden_in_addresses_only():
    secrets = Secrets.named_in(["https://example.org/${TEAM}/simple"], {"TEAM": "numpy", "OTHER": "example"})
    assert (
        secrets.hide("no numpy at https://example.org/numpy/simple") == "no numpy at https://example.org/${TEAM}/simple"
    )


def test_pip_config_file_replaces_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".pip").mkdir()
    (tmp_path / ".pip" / "pip.conf").write_text("[global]\nproxy = http://127.0.0.1:9\n")
    (tmp_path / "other.conf").write_text("[global]\ntimeout = 7\n")
    assert "proxy" in read_pip_settings({})
    assert "proxy" not in read_pip_settings({"PIP_CONFIG_FILE": str(tmp_path / "other.conf")})
