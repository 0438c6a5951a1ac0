"""Read pip's requirements syntax, in a file of its own or in the pip section of environment.yml."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from envcheck.base.files import shown
from envcheck.base.reading import read_text
from envcheck.base.report import Finding
from envcheck.base.text import suggestion
from envcheck.base.values import replace
from envcheck.project.formats.notes import Line, quoted
from envcheck.project.formats.pip_spec import PROJECT_FILES, read_pip_spec
from envcheck.project.requirements import Manifest, Requirement

MAX_INCLUDE_DEPTH = 20

_SHORT = {
    "-r": "--requirement",
    "-c": "--constraint",
    "-e": "--editable",
    "-i": "--index-url",
    "-f": "--find-links",
    "-C": "--config-settings",
    "-U": "--upgrade",
    "-Z": "--always-unzip",
}
_WITH_VALUE = (
    *(
        "--requirement",
        "--constraint",
        "--editable",
        "--index-url",
        "--extra-index-url",
        "--find-links",
        "--trusted-host",
    ),
    *(
        "--no-binary",
        "--only-binary",
        "--use-feature",
        "--hash",
        "--global-option",
        "--install-option",
        "--config-settings",
    ),
    *("--allow-external", "--allow-unverified"),
)
_FLAGS = (
    *("--no-index", "--pre", "--prefer-binary", "--require-hashes", "--always-unzip", "--allow-all-external"),
    *(
        "--no-deps",
        "--upgrade",
        "--no-build-isolation",
        "--process-dependency-links",
        "--no-use-wheel",
        "--no-cache-dir",
    ),
)
_KEPT = (
    "--index-url",
    "--extra-index-url",
    "--find-links",
    "--trusted-host",
    "--no-index",
    "--pre",
    "--no-binary",
    "--only-binary",
    "--no-build-isolation",
)
_HARMLESS = ("--prefer-binary", "--require-hashes")


@dataclass
class PipReader:
    """Collects the requirements and options of some lines, and of the files that they include."""

    folder: Path  # Where pip would run: paths of projects start here.
    warnings: list[Finding]
    requirements: list[Requirement] = field(default_factory=list)
    options: list[tuple[str, str]] = field(default_factory=list)
    included: list[str] = field(default_factory=list)
    _read: set[tuple[str, bool]] = field(default_factory=set)

    def read(
        self, numbered: Iterable[tuple[int, str]], path: Path, *, within: tuple[str, ...] = (), constraint: bool = False
    ) -> None:
        """Read the lines of one file, each with its number."""
        file = shown(path)
        for number, text in _logical_lines(numbered):
            line = Line(file, number, self.warnings)
            start = re.search(r"(?:^|\s)(?=--?[A-Za-z])", text)
            spec = text[: start.start()].strip() if start else text
            found = [read_pip_spec(spec, line, self.folder)] if spec else []
            hashes = []
            for option, value in _options(text[start.end() :], line) if start else ():
                if option in ("--requirement", "--constraint"):
                    self._include(
                        value, path, line, (*within, os.path.realpath(path)), constraint or option == "--constraint"
                    )
                elif option == "--editable":
                    found.append(read_pip_spec(value, line, self.folder, editable=True))
                elif option == "--hash":
                    hashes.append(value)
                elif option == "--find-links" and "://" not in value and "$" not in value:
                    self.options.append((option, os.path.abspath(path.parent / value)))
                elif option in _KEPT:
                    self.options.append((option, value))
                elif option not in _HARMLESS:
                    line.warn(
                        f"the pip option {option} has no effect on what envcheck checks or locks",
                        "remove it if it is not needed",
                    )
            if hashes and not found:
                raise line.error("this --hash belongs to no requirement", "end the line before with a backslash")
            for requirement in found:
                self.requirements.append(replace(requirement, hashes=tuple(hashes), constraint=constraint))
                if requirement.source and requirement.source.kind == "path":
                    self.included += [os.path.join(requirement.source.url, name) for name in PROJECT_FILES]

    def _include(self, name: str, parent: Path, line: Line, within: tuple[str, ...], constraint: bool) -> None:
        if re.match(r"https?://", name):
            raise line.error(
                f"the included file {quoted(name)} is on the network, and envcheck reads only local ones",
                "save it beside this file",
            )
        path = parent.parent / re.sub(r"^file:(//)?", "", name)
        if not os.path.isfile(path):
            raise line.error(
                f"the included file {quoted(name)} does not exist", f"paths start from {shown(parent.parent)}"
            )
        real = os.path.realpath(path)
        if real in within:
            raise line.error(f"{quoted(name)} includes itself, through this line", "remove one of the includes")
        if len(within) > MAX_INCLUDE_DEPTH:
            raise line.error(
                f"includes are nested more than {MAX_INCLUDE_DEPTH} deep, which is the limit", "flatten them"
            )
        if (real, constraint) not in self._read:
            self._read.add((real, constraint))
            self.included.append(os.path.abspath(path))
            self.read(enumerate(read_text(path).split("\n"), 1), path, within=within, constraint=constraint)


def read_requirements(text: str, path: Path) -> Manifest:
    """Read a requirements.txt or requirements.in."""
    reader = PipReader(path.parent, [])
    reader.read(enumerate(text.split("\n"), 1), path)
    return Manifest(
        (shown(path),),
        conda=False,
        requirements=tuple(reader.requirements),
        pip_options=tuple(reader.options),
        included=tuple(reader.included),
        findings=tuple(reader.warnings),
    )


def _logical_lines(numbered: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    first, parts = 0, []
    for number, text in [*numbered, (0, "")]:
        text = re.split(r"(?:^|\s)#", text.replace("\xa0", " "), maxsplit=1)[0].rstrip()
        first = first or number
        parts.append(text.removesuffix("\\"))
        if not text.endswith("\\"):
            if joined := "".join(parts).strip():
                yield first, joined
            first, parts = 0, []


def _options(text: str, line: Line) -> Iterator[tuple[str, str]]:
    """Each option under its long name. Like pip, this takes any unambiguous abbreviation."""
    if editable := re.match(r"(?:-e|--editable)[\s=]*(.+?)(\s+--?[A-Za-z].*)?$", text):
        yield "--editable", editable[1]
        text = editable[2] or ""
    try:
        words = iter(shlex.split(text.replace("\\", "\\\\")) if re.search("[\"']", text) else text.split())
    except ValueError as error:
        raise line.error(f"cannot read the options in {quoted(text)}: {error}", "close the quotation") from error
    for word in words:
        if word.startswith("--"):
            name, _, value = word.partition("=")
        else:
            name, _, value = (word[:2], "", word[2:].removeprefix("="))
        known = _WITH_VALUE + _FLAGS
        if name in _SHORT:
            fits = [_SHORT[name]]
        else:
            if name in known:
                fits = [name]
            else:
                fits = [option for option in known if len(name) > 2 and option.startswith(name)]
        if len(fits) != 1:
            hint = suggestion(name, known) if name.startswith("--") else "put each requirement on a line of its own"
            raise line.error(f"{quoted(word)} is not an option of requirements files", hint or "remove it")
        if fits[0] in _WITH_VALUE and not (value := value or next(words, "")):
            raise line.error(f"{fits[0]} needs a value", "put it on the same line")
        yield fits[0], value
