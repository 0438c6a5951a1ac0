"""conda's plain lists: `conda list --export`, and the `@EXPLICIT` list of addresses."""

import re
from collections import Counter
from pathlib import Path

from envcheck.base.files import shown
from envcheck.base.names import needed_name
from envcheck.base.report import Finding
from envcheck.base.text import without_secrets
from envcheck.base.values import replace
from envcheck.project.formats import provenance as recorded
from envcheck.project.formats.conda_spec import read_conda_spec
from envcheck.project.formats.environment_yml import from_pypi_build
from envcheck.project.formats.lock_parts import HEADER, conda_package
from envcheck.project.formats.notes import Line, quoted
from envcheck.project.locks import Lock
from envcheck.project.requirements import Manifest


def content_lines(text: str) -> list[tuple[int, str]]:
    """Return the numbered lines that are neither blank nor comments."""
    stripped = (
        (number, re.split(r"\s#", line, maxsplit=1)[0].strip()) for number, line in enumerate(text.split("\n"), 1)
    )
    return [(number, line) for number, line in stripped if line and not line.startswith("#")]


def read_export(text: str, path: Path) -> Manifest:
    """Read the output of `conda list --export`."""
    file = shown(path)
    warnings: list[Finding] = []
    found = [
        from_pypi_build(read_conda_spec(line, Line(file, number, warnings))) for number, line in content_lines(text)
    ]
    return Manifest((file,), True, tuple(found), findings=tuple(warnings))


def read_explicit(text: str, path: Path) -> Lock:
    """Read an `@EXPLICIT` list of package addresses."""
    file = shown(path)
    packages = []
    for number, entry in content_lines(text):
        if entry.upper() != "@EXPLICIT":
            line = Line(file, number, [])
            url, _, checksum = entry.partition("#")
            checksum = checksum.lower().removeprefix("sha256:").removeprefix("md5:")
            if checksum and not re.fullmatch(r"[0-9a-f]{32}|[0-9a-f]{64}", checksum):
                raise line.error(
                    f"{quoted(checksum)} is not an MD5 or SHA-256 hash", "restore the line, or export the list again"
                )
            if len(checksum) == 64:
                sha256, md5 = (checksum, None)
            else:
                sha256, md5 = (None, checksum or None)
            packages.append(conda_package(url, line, None, sha256, md5))
    subdirs = Counter(package.files[0].url.rsplit("/", 2)[1] for package in packages)
    declared = re.findall(r"^#\s*platform:\s*(\S+)", text, re.MULTILINE)
    platforms = tuple(
        declared or [name for name, _ in subdirs.most_common() if re.fullmatch(r"(linux|osx|win)-\w+", name)]
    )[:1]
    fields = recorded.from_comments(text)
    return Lock(
        file=file,
        format="explicit",
        packages=tuple(replace(package, platform=platforms[0] if platforms else None) for package in packages),
        platforms=platforms,
        sources=recorded.field(fields, "sources"),
        provenance=recorded.decode(fields, file),
    )


def write_explicit(lock: Lock, _folder: Path) -> str:
    """Return the conda packages of a lock for one platform.

    conda installs them in this order, so dependencies come first.
    """
    packages = {package.name: package for package in lock.packages if package.manager == "conda"}
    ordered: dict[str, None] = {}

    def visit(name: str, above: frozenset[str]) -> None:
        if name in packages and name not in ordered and name not in above:
            for dependency in sorted(needed_name(item) for item in packages[name].depends):
                if (name, dependency) != ("python", "pip"):
                    visit(dependency, above | {name})
            ordered[name] = None

    for name in ["python", *sorted(packages)]:
        visit(name, frozenset())
    files = [packages[name].files[0] for name in ordered]
    return "\n".join(
        [
            HEADER,
            f"# platform: {lock.platforms[0]}",
            *recorded.as_comments(recorded.encode(lock.provenance, sources=lock.sources)),
            *(
                f"# left out, since pip installs it: {item.name} {item.version}"
                for item in lock.packages
                if item.manager == "pip"
            ),
            "@EXPLICIT",
            *(
                without_secrets(file.url) + (f"#{file.md5 or file.sha256}" if file.md5 or file.sha256 else "")
                for file in files
            ),
            "",
        ]
    )
