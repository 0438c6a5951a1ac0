"""Read one pip requirement: a name, a URL, a repository or a local project."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from packaging.markers import InvalidMarker, Marker
from packaging.requirements import InvalidRequirement
from packaging.requirements import Requirement as Pep508

from envcheck.base.values import replace
from envcheck.project.formats.notes import Line, quoted
from envcheck.project.requirements import Requirement, Source

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
MAX_REQUIREMENT_LENGTH = 20_000

_URL = re.compile(r"(?:(?:git|hg|svn|bzr)\+\S|(?:git|https?|ftp)://|file:)", re.IGNORECASE)
_NAMED_URL = re.compile(r"([A-Za-z0-9][\w.-]*)\s*(\[[^\]]*\])?\s*@\s*(\S.*)")
_ARCHIVE = re.compile(r"\.(whl|zip|tar\.gz|tgz|tar\.bz2|tar\.xz|tar)$")


def read_pip_spec(text: str, line: Line, folder: Path, *, editable: bool = False) -> Requirement:
    """Return one requirement, without its options. Relative paths start from `folder`."""
    if len(text) > MAX_REQUIREMENT_LENGTH or text.count("(") > 100:
        raise line.error(
            f"this is not a requirement: it is over the limit of {MAX_REQUIREMENT_LENGTH} characters or 100 brackets",
            "shorten it",
        )
    blank = Requirement("", "pip", f"-e {text}" if editable else text, line.file, line.number)
    named = _NAMED_URL.fullmatch(text) if not _URL.match(text) else None
    location, *condition = re.split(r"\s+;|;\s+", named[3] if named else text, maxsplit=1)
    if not (named or editable or _URL.match(location) or _is_path(location.partition(";")[0])):
        return _from_index(text, blank, line)
    if not _URL.match(location) and ";" in location:
        location, *condition = location.split(";", 1)
    try:
        found = _from_location(location.strip().strip("\"'"), blank, folder, editable)
        marker = str(Marker(condition[0])) if condition else None
    except (ValueError, InvalidMarker) as error:
        raise line.error(
            f"cannot read {quoted(text)}: {str(error).splitlines()[0]}", "check the address and the marker"
        ) from error
    if named:
        found = replace(found, name=named[1], named=True, extras=_extras(named[2]) or found.extras)
    return replace(found, marker=marker)


def source_at(address: str, folder: Path, *, editable: bool = False) -> Source:
    """Return where an address in a lock points."""
    source = _from_location(address, Requirement("", "pip", "", "", None), folder, editable).source
    assert source is not None
    return source


def source_in_table(entry: dict[str, Any], folder: Path) -> Source | None:
    """Return the source that a table of uv, pixi or Poetry gives with `git`, `url` or `path`."""
    if "git" in entry:
        source = source_at("git+" + entry["git"].removeprefix("git+"), folder)
        ref = entry.get("rev") or entry.get("tag") or entry.get("branch") or source.ref
        return replace(source, ref=ref, subdirectory=entry.get("subdirectory") or source.subdirectory)
    address = entry.get("url") or entry.get("path") or entry.get("file")
    if not address:
        return None
    if entry.get("subdirectory"):
        address += f"#subdirectory={entry['subdirectory']}"
    return source_at(address, folder, editable=bool(entry.get("editable") or entry.get("develop")))


def _from_index(text: str, blank: Requirement, line: Line) -> Requirement:
    mended = re.sub(r"([<>]=?\s*[\d.]*\d)\.\*", r"\1", text)
    try:
        parsed = Pep508(mended)
    except InvalidRequirement as error:
        if re.match(r"[\w.\[\],-]+\s*=\s*[^=<>]", text):
            name, version = re.split(r"\s*=\s*", text)[:2]
            raise line.error(
                f"{quoted(text)} is not a pip requirement", f"pip needs `==`: write {quoted(f'{name}=={version}')}"
            ) from error
        hint = "write one requirement to a line, as in `six==1.16.0` or `six>=1.10`"
        if "=>" in text:
            hint = "write `>=`"
        raise line.error(f"{quoted(text)} is not a pip requirement: {str(error).splitlines()[0]}", hint) from error
    if mended != text:
        line.warn(f"{quoted(text)} is read as {quoted(mended)}", "pip takes `.*` only after `==` and `!=`", parsed.name)
    marker = str(parsed.marker) if parsed.marker else None
    return replace(
        blank, name=parsed.name, version=str(parsed.specifier), extras=tuple(sorted(parsed.extras)), marker=marker
    )


def _is_path(text: str) -> bool:
    return (
        text.startswith((".", "~"))
        or "/" in text
        or "\\" in text
        or _ARCHIVE.search(text.split("[")[0].strip()) is not None
    )


def _extras(text: str | None) -> tuple[str, ...]:
    return tuple(sorted(re.findall(r"[\w.-]+", text or "")))


def _from_location(location: str, blank: Requirement, folder: Path, editable: bool) -> Requirement:
    address, _, fragment = location.partition("#")
    fields = {key: values[0] for key, values in parse_qs(fragment).items()}
    egg = re.match(r"([A-Za-z0-9][\w.-]*)(\[[^\]]*\])?", fields.get("egg", ""))
    trailing = re.search(r"\[[\w.,\s-]*\]$", address)
    if trailing:
        address = address[: trailing.start()]
    blank = replace(blank, extras=_extras(trailing[0] if trailing else egg and egg[2]), named=False)
    if re.match(r"(?i)(git|hg|svn|bzr)\+|git://", address):
        found = _repository(address, fields.get("subdirectory"), blank, editable)
    elif re.match(r"(?i)(https?|ftp)://", address):
        found = _archive(address, fields, blank)
    else:
        found = _local(address, fields, blank, folder, editable)
    return replace(found, name=egg[1], named=True) if egg else found


def _repository(address: str, subdirectory: str | None, blank: Requirement, editable: bool) -> Requirement:
    address = re.sub(
        r"^git\+(\w+@[\w.-]+):(?!//)", r"git+ssh://\1/", f"git+{address}" if address.startswith("git://") else address
    )
    path = urlsplit(address).path
    ref = path.rpartition("@")[2] if "@" in path else None
    url = address.removesuffix(f"@{ref}") if ref is not None else address
    if ref and ref.startswith("-"):
        raise ValueError("a ref cannot start with `-`")
    name = (subdirectory or url).rstrip("/").rsplit("/", 1)[-1].removesuffix(".git")
    return replace(
        blank, name=name, source=Source("vcs", url, ref or None, subdirectory=subdirectory, editable=editable)
    )


def _archive(url: str, fields: dict[str, str], blank: Requirement) -> Requirement:
    path = unquote(urlsplit(url).path)
    file = path.rsplit("/", 1)[-1]
    source = Source("url", url, subdirectory=fields.get("subdirectory"), sha256=fields.get("sha256"))
    if file.endswith(".whl"):
        return replace(blank, name=file.split("-")[0], named=True, source=source)
    snapshot = re.search(r"/([^/]+)/(?:-/)?(?:archive|tarball|zipball)/", path)
    name = snapshot[1] if snapshot else re.split(r"-v?\d", _ARCHIVE.sub("", file))[0]
    return replace(blank, name=name, source=source)


def _local(address: str, fields: dict[str, str], blank: Requirement, folder: Path, editable: bool) -> Requirement:
    if address.lower().startswith("file:"):
        address = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(re.sub(r"(?i)^file:(//(localhost)?)?", "", address)))
    path = Path(os.path.abspath(folder / os.path.expanduser(address) / fields.get("subdirectory", "")))
    if _ARCHIVE.search(path.name):
        return _archive(path.as_uri(), fields, blank)
    is_project = any(os.path.isfile(path / name) for name in PROJECT_FILES[:2])
    name = _project_name(path) if is_project else None
    unknowable = None if is_project else "its folder holds no project"
    return replace(
        blank,
        name=name or address,
        source=Source("path", str(path), editable=editable),
        unknowable=unknowable,
    )


def _project_name(folder: Path) -> str | None:
    """The name that a project's files spell out. Nothing is run to find it."""
    patterns = (
        r"""(?ms)^\[(?:project|tool\.poetry)\].*?^name\s*=\s*["']([\w.-]+)""",
        r"""\bname\s*=\s*["']([\w.-]+)["']""",
        r"(?m)^name\s*=\s*([\w.-]+)",
    )
    for file, pattern in zip(PROJECT_FILES, patterns, strict=True):
        try:
            if match := re.search(pattern, (folder / file).read_text("utf-8", "replace")):
                return match[1]
        except OSError:
            continue
    return None
