"""Seeded properties of the readers and writers."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.running import ROOT

from envcheck.base.errors import EnvcheckError
from envcheck.base.reading import decode
from envcheck.base.values import replace
from envcheck.project.formats.conda_lock import write_conda_lock
from envcheck.project.formats.documents import parse_document
from envcheck.project.formats.pinned_txt import write_pins
from envcheck.project.formats.pylock import read_pylock, write_pylock
from envcheck.project.locks import Artifact, Change, Lock, LockedPackage, Provenance
from envcheck.project.requirements import Manifest, Source

SAMPLES = [path.read_bytes() for path in sorted((ROOT / "tests" / "fixtures" / "format-1").iterdir())]
SAMPLES += [
    b"channels: [a]\ndependencies:\n  - a::b>=1 c*  # [win]\n  - pip:\n"
    b"    - -e git+https://example.org/a@b#egg=c\n    - d[e]>1; os_name=='nt'\n"
]
SAMPLES += [b'[project]\nname = "a"\ndependencies = ["b>1"]\n', b"a=1=0\n"]


@st.composite
def damaged(draw):
    content = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        junk = draw(st.binary(max_size=3) | st.text("[]{}:-#=\"'\n *&@;\\", max_size=4).map(str.encode))
        content = content[:start] + junk + content[start + draw(st.integers(0, 30)) :]
    return content


@given(st.binary(max_size=200) | damaged())
def test_any_bytes_give_a_result_or_a_clean_error(content):
    try:
        assert isinstance(parse_document(decode(content), Path("environment.yml")), Manifest | Lock)
    except EnvcheckError as error:
        assert error.file and error.message and error.hint


names = st.from_regex(r"[a-z][a-z0-9]{0,5}(-[a-z]{1,3})?", fullmatch=True) | st.sampled_from(["yes", "no", "true"])
versions = st.lists(st.integers(0, 20).map(str), min_size=1, max_size=3).map(".".join)
hexes = lambda size: st.text("0123456789abcdef", min_size=size, max_size=size)  # noqa: E731


@st.composite
def locks(draw, conda):
    packages, platform = [], "linux-64" if conda else None
    for name in sorted(draw(st.sets(names, min_size=1, max_size=4))):
        version, kind = draw(versions), draw(st.sampled_from(["wheel", "git", *["conda"] * conda]))
        if kind == "conda":
            file = Artifact(
                f"https://example.org/c/linux-64/{name}-{version}-h0_1.conda", draw(hexes(64)), draw(hexes(32))
            )
            packages.append(
                LockedPackage(name, version, "conda", platform, files=(file,), depends=("a >=1,<2 b*", "z"))
            )
        elif kind == "git":
            source = Source("vcs", f"git+https://example.org/{name}.git", "v1", draw(hexes(40)))
            packages.append(LockedPackage(name, version, "pip", platform, source=source))
        else:
            file = Artifact(f"https://example.org/{name.replace('-', '_')}-{version}-py3-none-any.whl", draw(hexes(64)))
            packages.append(LockedPackage(name, version, "pip", platform, files=(file,)))
    change = Change("linux-64", "conda", draw(st.text(max_size=9)), None, "why")
    provenance = Provenance(
        {"linux-64": draw(hexes(64))},
        {"linux-64": {"status": "proved"}},
        (change,),
        {item.name: "v1" for item in packages if item.source},
        entries=len(packages),
    )
    ordered = tuple(sorted(packages, key=lambda item: (item.manager, item.name)))
    return Lock(
        "lock",
        "conda-lock" if conda else "pylock",
        ordered,
        ("linux-64",),
        ("c",) * conda,
        ("environment.yml",),
        provenance=provenance,
    )


@pytest.mark.parametrize(("conda", "write"), [(True, write_conda_lock), (False, write_pylock)])
@given(data=st.data())
def test_a_lock_survives_the_round_trip(conda, write, data):
    lock = data.draw(locks(conda))
    again = parse_document(write(lock, Path.cwd()), Path("lock"))
    assert replace(again, findings=()) == lock


@given(locks(False))
def test_pins_are_written_the_same_after_being_read(lock):
    text = write_pins(lock, Path.cwd())
    assert write_pins(parse_document(text, Path("requirements.txt")), Path.cwd()) == text


@pytest.mark.parametrize("name", ["alpha-1.0.tar.bz2", "other-1.0.tar.gz", "alpha-1.0-src.zip"])
def test_a_source_release_with_an_old_name_gives_a_valid_pylock(tmp_path, name):
    source = Artifact(f"https://example.org/{name}", "a" * 64)
    wheel = Artifact("https://example.org/alpha-1.0-py3-none-any.whl", "b" * 64)

    def written_and_read(*files):
        text = write_pylock(
            Lock("pylock.toml", "pylock", (LockedPackage("alpha", "1.0", "pip", files=files),)), tmp_path
        )
        return read_pylock(tomllib.loads(text), text, tmp_path / "pylock.toml").packages[0]

    assert written_and_read(wheel, source).files == (wheel,)
    assert written_and_read(source).source.url == source.url
