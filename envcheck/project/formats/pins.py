"""Tell an exact pin from a bound, and move a pin in the file that has it."""

import codecs
import io
import re
from collections.abc import Mapping

from envcheck.base.errors import EnvcheckError
from envcheck.base.values import replace
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Requirement

_PIN = re.compile(r"(={0,3})(\d[\w.!+-]*?)(\.\*)?")
_MOST_LINES_BELOW = 3  # A TOML table has its version below its name.


def is_pin(line: Requirement) -> bool:
    """Return whether a line names one release. conda's `numpy=1.26` does, and so does any series of Python."""
    match = _PIN.fullmatch(line.version)
    if match is None or line.source:
        return False
    if line.manager == "conda":
        return "*" not in line.spec or line.key == "python"
    return not match[3] and line.key != "python"


def unpinned(line: Requirement) -> Requirement:
    """Return a line without its pin. A bound stays."""
    if not is_pin(line):
        return line
    return replace(line, version="", build=None, match=line.key * (line.manager == "conda"), hashes=())


def repinned(line: Requirement, package: LockedPackage) -> Requirement:
    """Return a pin for another release, with as many parts of the version as it had."""
    match = _PIN.fullmatch(line.version)
    assert match is not None
    version = package.version
    if match[3]:
        version = ".".join(version.split(".")[: max(match[2].count(".") + 1, 3 * bool(line.build))])
    new = match[1] + version + (match[3] or "")
    build = line.build
    if build and "*" not in build:
        build = package.build
    spelled = line.match.replace(f'"{line.version}"', f'"{new}"').replace(f'"{line.build}"', f'"{build}"')
    return replace(line, version=new, build=build, match=spelled)


def with_pins(content: bytes, changes: Mapping[Requirement, Requirement]) -> bytes:
    """Return a file with some pins moved, and every other byte as it was."""
    # Latin-1 takes any bytes there and back. PowerShell saves `pip freeze` as UTF-16.
    encoding = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(content[:2], "latin-1")
    lines = io.StringIO(content.decode(encoding), newline="").readlines()
    for old, new in changes.items():
        first = (old.line or 1) - 1
        text = "".join(lines[first : first + 1 + _MOST_LINES_BELOW])
        lines[first : first + 1 + _MOST_LINES_BELOW] = io.StringIO(_moved(text, old, new), newline="").readlines()
    return "".join(lines).encode(encoding)


def _moved(text: str, old: Requirement, new: Requirement) -> str:
    before, after = (item.version.lstrip("=").removesuffix(".*") for item in (old, new))
    name = "[-_.]+".join(map(re.escape, re.split(r"[-_.]+", old.name)))
    match = re.search(rf"(?is)(?<![\w.-]){name}(?![\w-]).*?(?<![\w.]){re.escape(before)}(?!\w|\.\d)", text)
    if match is None:
        hint = "write the name and its version on one line"
        raise EnvcheckError(
            f"cannot find the version of {old.spec} to move it", file=old.file, line=old.line, hint=hint
        )
    rest = text[match.end() :]
    if old.build and new.build:
        rest = rest.replace(old.build, new.build, 1)
    return text[: match.end() - len(before)] + after + rest
