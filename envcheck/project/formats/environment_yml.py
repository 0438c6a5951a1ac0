"""Read environment.yml."""

import re
from pathlib import Path

from envcheck.base import platforms
from envcheck.base.files import shown
from envcheck.base.report import Finding
from envcheck.base.text import suggestion
from envcheck.base.values import replace
from envcheck.project.formats.conda_spec import read_conda_spec
from envcheck.project.formats.notes import Line, quoted
from envcheck.project.formats.requirements_txt import PipReader
from envcheck.project.formats.selectors import selects
from envcheck.project.formats.yaml_tree import YamlNode
from envcheck.project.requirements import Manifest, Requirement

KEYS = ("name", "channels", "dependencies", "prefix", "variables", "platforms", "category", "pip-repositories")

_SELECTOR = re.compile(r"\s#(?:.*#)?\s*\[([^\[\]]+)\]")


def read_environment(document: YamlNode, text: str, path: Path) -> Manifest:
    """Return the manifest in a YAML mapping."""
    return _Reader(text, path).read(document)


def from_pypi_build(requirement: Requirement) -> Requirement:
    """conda lists a package that pip installed with the build `pypi_0`. Read it as what it is."""
    if requirement.build != "pypi_0":
        return requirement
    return replace(requirement, manager="pip", build=None, match="")


class _Reader:
    def __init__(self, text: str, path: Path) -> None:
        self.lines = text.split("\n")
        self.path = path
        self.file = shown(path)
        self.warnings: list[Finding] = []
        self.pip = PipReader(path.parent, self.warnings)
        self.requirements: list[Requirement] = []
        self.pip_sections = 0

    def at(self, node: YamlNode) -> Line:
        return Line(self.file, node.line, self.warnings)

    def read(self, document: YamlNode) -> Manifest:
        self._check_keys(document)
        for key, value in document.pairs or ():
            if key.text == "dependencies":
                for item in self._items(key, value):
                    self._dependency(item, None)
        category = document.string("category") or "main"
        indexes = [("--extra-index-url", node.text or "") for node in self._scalars(document, "pip-repositories")]
        return Manifest(
            files=(self.file,),
            conda=True,
            requirements=tuple(replace(requirement, category=category) for requirement in self.requirements),
            name=document.string("name"),
            channels=tuple(
                node.text for node in self._scalars(document, "channels") if node.text and node.text != "nodefaults"
            ),
            platforms=tuple(
                platforms.checked(node.text or "", self.file, node.line)
                for node in self._scalars(document, "platforms")
                if node.text != "noarch"
            ),
            only_own_channels="nodefaults" in document.strings("channels"),
            variables=document.mapping("variables"),
            pip_options=(*indexes, *self.pip.options),
            included=tuple(self.pip.included),
            findings=tuple(self.warnings),
        )

    def _check_keys(self, document: YamlNode) -> None:
        seen = set()
        for key, value in document.pairs or ():
            name, line = key.text or "", self.at(key)
            hint = suggestion(name.lower(), KEYS)
            if name not in KEYS and hint and "dependencies" in hint and document.get("dependencies") is None:
                raise line.error(f"the file has {quoted(name)} but no `dependencies`", hint)
            if name == "pip":
                line.warn(
                    "conda ignores a `pip` section at the top level, and so does envcheck",
                    "make it `- pip:` under `dependencies`",
                )
            elif name not in KEYS:
                line.warn(f"conda ignores the section {quoted(name)}, and so does envcheck", hint)
            elif name in seen:
                what = "envcheck reads both" if name == "dependencies" else "so does envcheck"
                line.warn(f"`{name}` is here twice: conda keeps the last, and {what}", "merge them")
            elif name == "variables" and value.pairs is None and not value.empty:
                raise line.error("`variables` must be a mapping", "write `NAME: value` on each line")
            seen.add(name)

    def _items(self, key: YamlNode, value: YamlNode) -> list[YamlNode]:
        if value.items is None and not value.empty:
            raise self.at(key).error(
                f"`{key.text}` must be a list", "start each entry on its own line with `- `, the space included"
            )
        return value.items or []

    def _scalars(self, document: YamlNode, name: str) -> list[YamlNode]:
        found = [self._items(key, value) for key, value in document.pairs or () if key.text == name]
        for item in (items := found[-1] if found else []):
            if item.text is None:
                raise self.at(item).error(
                    f"an entry of `{name}` must be plain text", "remove the colon, or quote the entry"
                )
        return [item for item in items if not item.empty]

    def _dependency(self, node: YamlNode, selector: str | None) -> None:
        line = self.at(node)
        for item in node.items or ():
            self._dependency(item, selector)
        for key, value in node.pairs or ():
            name = key.text or ""
            if name.lower() == "pip":
                self._pip_section(key, value, _both(selector, self._selector(key)))
            elif inner := re.fullmatch(r"sel\((.*)\)", name):
                self._dependency(value, _both(selector, self._checked(inner[1], line)))
            elif value.items is not None:
                line.warn(
                    f"envcheck does not read the {quoted(name)} section",
                    suggestion(name, ["pip"]) or "only `pip` has one",
                )
            else:
                hint = (
                    f"remove the colon, as in `{name}={value.text}`"
                    if key.text and value.text
                    else "write one package to a line, as in `numpy=1.26`"
                )
                raise line.error(f"{quoted(self.lines[node.line - 1].strip())} is not a conda spec", hint)
        if node.text is not None and not node.empty:
            self._check_folded(node)
            if node.text.startswith("pip:") and not node.text.startswith("pip::"):
                raise line.error(
                    f"{quoted(node.text)} is not a pip section", "write `- pip:`, and list its packages under it"
                )
            requirement = read_conda_spec(node.text, line)
            if requirement.build == "pypi_0":
                line.warn(
                    f"{quoted(node.text)} was installed by pip, and is read as a pip requirement",
                    "move it under `- pip:`",
                )
            selector = _both(selector, _both(requirement.selector, self._selector(node)))
            self.requirements.append(replace(from_pypi_build(requirement), selector=selector))

    def _check_folded(self, node: YamlNode) -> None:
        """YAML joins lines that are indented under a plain entry into one value."""
        if node.last_line > node.line and " - " in (node.text or ""):
            if re.match(r"pip\b", node.text or ""):
                raise self.at(node).error("`- pip` has lines under it but no colon", "add the colon: `- pip:`")
            raise self.at(node).error(
                "the next line is indented further than this one, which joins them", "line up the dashes"
            )

    def _pip_section(self, key: YamlNode, value: YamlNode, selector: str | None) -> None:
        self.pip_sections += selector is None
        if self.pip_sections > 1 and selector is None:
            self.at(key).warn(
                "a second pip section: conda installs only the last, and envcheck reads both", "merge them"
            )
        numbered: list[tuple[int, str]] = []
        selectors = {}
        for item in self._items(key, value):
            text, inner = item.text, None
            if (
                item.pairs
                and len(item.pairs) == 1
                and (match := re.fullmatch(r"sel\((.*)\)", item.pairs[0][0].text or ""))
            ):
                text, inner = item.pairs[0][1].text, self._checked(match[1], self.at(item))
            if text is None:
                raise self.at(item).error(
                    "a pip requirement must be plain text", "write `name==version`, or quote the line"
                )
            self._check_folded(item)
            selectors[item.line] = _both(selector, _both(inner, self._selector(item)))
            if item.empty:
                numbered += []
            else:
                numbered += [(item.line, part) for part in text.split("\n")]
        # A line and its continuations are read together, so that what it includes takes its selector.
        group: list[tuple[int, str]] = []
        for entry in [*numbered, (0, "")]:
            group.append(entry)
            if not entry[1].rstrip().endswith("\\"):
                start = len(self.pip.requirements)
                self.pip.read(group, self.path)
                self.requirements += [
                    replace(found, selector=selectors[group[0][0]]) for found in self.pip.requirements[start:]
                ]
                group = []

    def _selector(self, node: YamlNode) -> str | None:
        comment = _SELECTOR.search(self.lines[node.line - 1][:2000]) if node.line <= len(self.lines) else None
        return None if not comment else self._checked(comment[1], self.at(node))

    def _checked(self, selector: str, line: Line) -> str | None:
        try:
            selects(selector, "linux-64")
        except ValueError as error:
            line.warn(
                f"{quoted(selector)} is not applied as a selector, since {error}",
                "selectors name platforms: linux, osx, win, unix, arm64",
            )
            return None
        return selector.strip()


def _both(first: str | None, second: str | None) -> str | None:
    if first and second:
        return f"({first}) and ({second})"
    return first or second
