"""What `pack` takes for a secret in the files that it would publish."""

import zipfile

import pytest

from envcheck.base.errors import EnvcheckError
from envcheck.base.secret_filter import SecretFilter
from envcheck.commands.pack.secrets import refuse_secrets

KNOWN = "a-value-from-a-variable"


def check(folder, name, row, ending="\n"):
    wheel = folder / "own-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(name, ending.join(["# The first line has ann's hunter2 in plain words.", row, ""]))
    refuse_secrets(wheel, SecretFilter(values={KNOWN}))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "name, row",
    [
        ("own.py", "token = 'hunter2hunter2'"),
        ("own.py", "token = f'hunter2hunter2{suffix}'"),
        ("own.py", "password = u'hunter2hunter2'"),
        ("own.py", "DB_PWD = rb'hunter2hunter2'"),
        ("own.py", "# token = hunter2hunter2"),
        ("own.py", "os.system('API_TOKEN=hunter2hunter2 make')"),
        ("own.py", f"aws_key = '{'aB3x' * 10}'"),
        ("own.py", "connect('postgres://ann:hunter2@example.org/data')"),
        ("own.py", "(token = hunter2hunter2"),
        ("own.yml", "token: hunter2hunter2"),
        ("own.py", f"name = '{KNOWN}'  # pragma: allowlist secret"),
    ],
)
def test_a_secret_is_refused_at_its_line_and_is_not_shown(tmp_path, name, row, ending):
    with pytest.raises(EnvcheckError, match="secret") as caught:
        check(tmp_path, name, row, ending)
    assert (caught.value.file, caught.value.line) == (name, 2)
    assert "hunter2" not in caught.value.message and KNOWN not in caught.value.message


@pytest.mark.parametrize(
    "row",
    [
        "input_tokens = all_tokens_s1[:, start:end]",
        "token = uuid.uuid4().hex",
        "private_key = ed25519.Ed25519PrivateKey.generate()",
        "EXAMPLE = 'https://ann:hunter2@example.org'  # pragma: allowlist secret",
    ],
)
def test_code_and_an_allowed_line_pass_where_a_plain_text_would_not(tmp_path, row):
    check(tmp_path, "own.py", row)
    with pytest.raises(EnvcheckError, match="looks like a secret"):
        check(tmp_path, "own.txt", row.partition("#")[0])
