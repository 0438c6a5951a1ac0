"""Read pixi's tables of dependencies, and its options for PyPI."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from envcheck.base.values import replace
from envcheck.project.formats import tool_keys
from envcheck.project.formats.conda_spec import read_conda_spec
from envcheck.project.formats.notes import Line
from envcheck.project.formats.pip_spec import read_pip_spec, source_in_table
from envcheck.project.formats.toml_file import TomlFile
from envcheck.project.formats.uv_settings import binary_options, located, uv_setting
from envcheck.project.requirements import INDEX_STRATEGY, Requirement

_CONDA_TABLES = ("dependencies", "host-dependencies", "build-dependencies", "constraints")


def read_pixi_tables(file: TomlFile, keys: tuple[str, ...], shared: dict[str, Any]) -> Iterator[Requirement]:
    """Yield the requirements of one feature or target. `shared` has the workspace's own table of dependencies."""
    for kind in (*_CONDA_TABLES, "pypi-dependencies"):
        for name, value in file.table(*keys, kind).items():
            line = file.line_of_key(name, ".".join((*keys, kind)))
            entry = _as_table(value)
            if kind == "pypi-dependencies":
                yield _pypi_requirement(name, entry, line, file)
                continue
            if entry.get("workspace"):
                if name not in shared:
                    raise line.error(f"the workspace has no dependency {name}", "add it to [workspace.dependencies]")
                entry = _as_table(shared[name]) | entry
            requirement = _conda_requirement(name, entry, line, file)
            # Only a solver can tell whether a condition holds, so such a package is checked where it is installed.
            yield replace(requirement, constraint=kind == "constraints" or "when" in entry)


def pixi_pip_options(options: dict[str, Any], folder: Path) -> list[tuple[str, str]]:
    """Return `pypi-options` as pip options. As in uv, a package comes from the first index that has its name."""
    found = []
    if "index-url" in options:
        found.append(("--index-url", options["index-url"]))
    found += [("--extra-index-url", address) for address in options.get("extra-index-urls", ())]
    if found:
        found.append((INDEX_STRATEGY, options.get("index-strategy", "first-index")))
    for place in options.get("find-links", ()):
        found.append(("--find-links", place.get("url") or located(place["path"], folder)))
    found += binary_options("--no-binary", options.get("no-binary"))
    found += binary_options("--only-binary", options.get("no-build"))
    if options.get("no-build-isolation"):
        found.append(("--no-build-isolation", ""))
    if "prerelease-mode" in options:
        found.append(uv_setting("prerelease", options["prerelease-mode"]))
    if overrides := options.get("dependency-overrides"):
        lines = [_pypi_text(name, _as_table(value)) for name, value in overrides.items()]
        found.append(uv_setting("override-dependencies", lines))
    return found


def _as_table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"version": value}


def _pypi_text(name: str, entry: dict[str, Any]) -> str:
    text = name
    if entry.get("extras"):
        text += f"[{','.join(entry['extras'])}]"
    version = str(entry.get("version", "*")).strip()
    if version != "*":
        text += version
    if "env-markers" in entry:
        text += f"; {entry['env-markers']}"
    return text


def _pypi_requirement(name: str, entry: dict[str, Any], line: Line, file: TomlFile) -> Requirement:
    tool_keys.PIXI_PYPI_SPEC.check(entry, lambda _key: line, file.unsolved)
    requirement = read_pip_spec(_pypi_text(name, entry), line, file.path.parent)
    return replace(requirement, source=source_in_table(entry, file.path.parent), index=entry.get("index"))


def _conda_requirement(name: str, entry: dict[str, Any], line: Line, file: TomlFile) -> Requirement:
    tool_keys.PIXI_CONDA_SPEC.check(entry, lambda _key: line, file.unsolved)
    if entry.keys() & {"path", "git", "url"}:
        return replace(read_conda_spec(name, line), unknowable="pixi builds or fetches it in a way of its own")
    if "channel" in entry:
        name = f"{entry['channel']}::{name}"
    version = re.sub(r"\s*([,|])\s*|(?<=[<>=])\s+", r"\1", str(entry.get("version", "*")).strip())
    text = f"{name} {version} {entry.get('build', '')}".strip().removesuffix(" *")
    if "build-number" in entry:
        text += f"[build_number='{entry['build-number']}']"
    return read_conda_spec(text, line)
