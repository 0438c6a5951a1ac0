"""Secrets are planted in each place, and none is found in any output, for every command and format."""

import base64
import gzip
import io
import json
import tarfile
import zipfile
import zlib

import pytest

from envcheck.cli.app import app_for

MAIN = ("--", "python", "main.py")
IN_VARIABLES = {"API_TOKEN": "planted1variable7f3a", "DATABASE": "postgres://me:planted2password@example.org/db"}
PLANTED = [
    "planted1variable7f3a",
    "planted2password",
    "planted3dotenv91",
    "planted4literal55",
    "ghp_" + "planted5" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4",
    "planted6comment",
    "planted7unrun",
    "planted8config21",
    "planted9patient",
]
SCRIPT = f"""import gzip, json, os, pickle, zipfile, labcalc
# The old password was {PLANTED[5]}
API_KEY = "{PLANTED[3]}"
client = dict(login="{PLANTED[4]}")
access_token = json.load(open("../config.json"))["value"]
loaded = open(".env").read().strip().partition("=")[2]
secrets = [os.environ["API_TOKEN"], os.environ["DATABASE"], API_KEY, client["login"], access_token, loaded]
top = labcalc.top(250)
query = "x" * 70 + "&".join(secrets) + str(top)
print(secrets, top)
print(query)
json.dump({{"all": secrets, "top": top}}, open("run.json", "w"))
pickle.dump({{"all": secrets, secrets[0]: top}}, open("model.pkl", "wb"))
open("run.log.gz", "wb").write(gzip.compress(query.encode(), mtime=0))
with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as packed:
    packed.writestr(zipfile.ZipInfo("inner.txt"), query, zipfile.ZIP_DEFLATED)
if os.environ.get("FAIL") or top < 0:
    raise ValueError("refused: " + " ".join(secrets))


def never():
    return "{PLANTED[6]}"
"""


def unpacked(content):
    """Yield some bytes, and all that is packed in them."""
    yield content
    inner = []
    if content.startswith(b"\x1f\x8b"):
        inner = [zlib.decompressobj(31).decompress(content)]
    elif content.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            inner = list(map(archive.read, archive.namelist()))
    elif content[257:262] == b"ustar":
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            inner = [archive.extractfile(item).read() for item in archive if item.isfile()]
    elif content.startswith(b'{"envcheck_record"'):
        inner = [zlib.decompress(base64.b64decode(item)) for item in json.loads(content)["contents"].values()]
    for item in inner:
        yield from unpacked(item)


def leaks(*outputs):
    everything = b"\n".join(part for output in outputs for part in unpacked(output)).replace(b"\\", b"")
    return [secret for secret in PLANTED if secret[:12].encode() in everything]


@pytest.fixture
def project(user, index):
    user.env |= IN_VARIABLES
    user.write(".env", f"LAB_ACCESS={PLANTED[2]}\n")
    user.write("../config.json", json.dumps({"value": PLANTED[7]}))
    user.write("requirements.txt", "labcalc==1.0\n")
    user.write("main.py", SCRIPT)


def test_the_search_for_leaks_sees_into_packed_files():
    assert leaks(gzip.compress(PLANTED[0].encode())) == PLANTED[:1]


def printed(user, *words, forms=("text", "json", "markdown"), **options):
    results = [user.text(words[0], f"--format={form}", *words[1:], **options) for form in forms]
    assert all(result.out or result.err for result in results) and "Invalid value" not in results[-1].err
    return [(result.out + result.err).encode() for result in results]


def test_compare_and_its_record_and_page(user, project, sides):
    forms = ("text", "json", "markdown", "sarif", "junit", "github")
    outputs = printed(user, "compare", *sides, "--html", "page.html", *MAIN, forms=forms)
    outputs += printed(user, "compare", *sides, *MAIN, forms=["text"], env={"FAIL": "1"})
    user.text("run", "--python", sides[0], "--record", "a.json", *MAIN, check=True)
    outputs += [(user.folder / name).read_bytes() for name in ("page.html", "a.json")]
    assert leaks(*outputs) == [] and b"270" in outputs[0]
    results = [user("compare", "a.json", side, *MAIN) for side in sides]
    assert [result.code for result in results] == [0, 1], results[0].json["findings"]


def test_the_searches(user, project, sides, base_python):
    failing = {"FAIL": "1"}
    outputs = printed(user, "upgrade", "--dry-run", "--python", base_python, *MAIN)
    outputs += printed(user, "revive", "--as-of", "2024-01-01", *MAIN, forms=["markdown"], env=failing)
    outputs += printed(user, "lock", "--prove-with", "python main.py", forms=["json"], env=failing)
    bisecting = ("bisect", "labcalc", "--python", sides[0], "--good", "1.0", "--bad", "2.0")
    user.write("main.py", SCRIPT.replace("top < 0", "top < 99"))
    outputs += printed(user, *bisecting, *MAIN, forms=["text", "json"])
    log = user.run(sides[1], "main.py").err.replace(PLANTED[7], "")  # Only a run can know that one.
    outputs += printed(user, "explain", "-", forms=["json"], stdin=log)
    assert leaks(*outputs, *(path.read_bytes() for path in user.folder.glob("pylock*"))) == []


@pytest.mark.slow
@pytest.mark.parametrize("form", ["text", "json", "markdown", "sarif", "junit", "github"])
def test_every_command_in_every_format(user, project, sides, index, base_python, form):
    user.own_probe("loud", "expect_equal(os.environ['API_TOKEN'], 'another')", package="labcalc")
    user.write("main.py", SCRIPT.replace("top < 0", "top < 99"))
    log = user.run(sides[1], "main.py").err.replace(PLANTED[7], "")  # Only a run can know that one.
    user.env["PIP_INDEX_URL"] = user.env["PIP_INDEX_URL"].replace("//", f"//me:{PLANTED[1]}@")
    silently = ("--", "sh", "-c", "python main.py >/dev/null 2>&1")  # `run` passes the program's own output on.
    outputs, tried = [], set()

    def try_each(*commands, **options):
        for words in commands:
            tried.add(words[0])
            outputs.extend(printed(user, *words, forms=[form], **options))

    try_each(("explain", "-"), stdin=log)
    try_each(
        ("verify", "--python", sides[0]),
        ("probe", "--python", sides[0]),
        ("evidence", "loud", "--bad", sides[0], "--good", sides[1]),
        ("run", "--python", sides[0], "--record", "../a.json", *silently),
        ("run", "--python", sides[1], "--audit", *silently),
        ("compare", *sides, *MAIN),
        ("vary", "--python", sides[0], "--only", "hash-seed", *MAIN),
        ("diff", *sides),
        ("upgrade", "--dry-run", "--python", base_python, *MAIN),
        ("bisect", "labcalc", "--python", sides[0], "--good", "1.0", "--bad", "2.0", *MAIN),
        ("init", "--baseline", "--python", sides[0]),
        ("new-probe", "quiet", "--package", "labcalc"),
        ("cache", "dir"),
    )
    try_each(("revive", "--as-of", "2024-01-01", *MAIN), ("lock", "--prove-with", "python main.py"), env={"FAIL": "1"})
    user("lock", "--no-prove", "--python", base_python, check=True)
    installing = ("sync", "--prefix", "../C", "--python", base_python), ("pack", "--no-python", "-o", "../a.tar")
    try_each(*installing)
    index.down.append("labcalc")
    fresh = {name: str(user.folder.parent / name) for name in ("ENVCHECK_CACHE_DIR", "UV_CACHE_DIR")}
    try_each(("sync", "--prefix", "../D", "--python", base_python), installing[1], ("lock", "--refresh"), env=fresh)
    written = [*user.folder.glob("pylock*"), *user.folder.glob("*envcheck*.*"), *user.folder.parent.glob("a.*")]
    assert tried == {command.name for command in app_for(None).registered_commands}
    assert {"pylock.toml", "a.json", "a.tar"} < {path.name for path in written}
    assert leaks(*outputs, *(path.read_bytes() for path in written)) == []


def test_verify_and_probe(user, project, sides):
    user.own_probe("loud", "expect_equal(os.environ['API_TOKEN'], 'another')", package="labcalc")
    forms = ("text", "json", "sarif", "junit", "github")
    outputs = printed(user, "verify", "--python", sides[0], forms=forms)
    outputs += printed(user, "probe", "--python", sides[0], forms=["json"])
    assert leaks(*outputs) == [] and b"***" in outputs[0]


def test_an_archive_has_only_what_git_tracks(user, base_python):
    pyproject = "[project]\nname = 'study'\nversion = '1'\ndependencies = ['iniconfig']\n"
    user.write(
        "pyproject.toml", pyproject + "[build-system]\nrequires = ['hatchling']\nbuild-backend = 'hatchling.build'\n"
    )
    user.write("study/__init__.py", "")
    user.write(".env", f"LAB_ACCESS={PLANTED[2]}\n")
    user.write("data/patients.csv", PLANTED[8])
    user("lock", "--no-prove", "--python", base_python, check=True)
    packing = ("pack", "--no-python", "-o", "../a.tar")
    user(*packing, check=True)
    assert leaks((user.folder.parent / "a.tar").read_bytes()) == []
    for words in (["init", "-q"], ["add", "pyproject.toml", "study", ".env"]):
        user.git(*words)
    (user.folder / "study" / "rows.csv").symlink_to("../data/patients.csv")
    user.git("add", "study/rows.csv")
    user.write("study/new.py", "")
    assert "study/new.py" in user(*packing, check=True).findings("input")[0]["message"]
    assert leaks((user.folder.parent / "a.tar").read_bytes()) == []
    user.write("study/__init__.py", f"LOGIN = '{PLANTED[4]}'\n")
    refusal = user(*packing).errors[0]
    assert "secret" in refusal["message"] and (refusal["file"], refusal["line"]) == ("study/__init__.py", 1)


def test_secrets_in_flags_headers_and_settings(user, sides):
    user.write("db.ini", "[db]\npassword = planted1ini7f3a\n")
    script = "import configparser, labcalc, os, sys\nsettings = configparser.ConfigParser()\nsettings.read('db.ini')\n"
    script += "headers = {'Authorization': 'Bearer planted2header7'}\n"
    script += "print(sys.argv, settings['db']['password'], os.environ['SMTP_PW'], os.environ['CHAT_WEBHOOK_URL'],"
    user.write("main.py", script + " *headers.values(), labcalc.top(250))\n")
    variables = {"SMTP_PW": "planted3pw7f3a", "CHAT_WEBHOOK_URL": "https://example.org/planted4hook"}
    user.text("run", "--python", sides[0], "--record", "a.json", *MAIN, env=variables, check=True)
    result = user.text("compare", *sides, "--html", "page.html", *MAIN, "--api-key", "planted5flag7", env=variables)
    assert result.code == 1 and "planted" not in result.out + user.read("page.html") + user.read("a.json")
