"""Read the dependencies in pyproject.toml: the standard tables, and those of setuptools, hatch, uv and Poetry."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from envcheck.formats.pip_spec import read_pip_spec, source_in_table
from envcheck.formats.poetry import poetry_requirements
from envcheck.formats.requirements_txt import PipReader
from envcheck.formats.toml_file import TomlFile
from envcheck.model.names import canonical
from envcheck.model.requirements import Manifest, Requirement

MAIN = ""
Groups = dict[str, list[Requirement]]  # By `extra:NAME`, `group:NAME` or MAIN.


def read_pyproject(file: TomlFile) -> Manifest:
    """Return the project's requirements. Those of extras and dependency groups are optional."""
    project, uv = file.table("project"), file.table("tool", "uv")
    name = project.get("name") or file.table("tool", "poetry").get("name")
    reader = PipReader(file.path.parent, file.warnings)
    groups = _standard_groups(file)
    for group, requirement in poetry_requirements(file):
        groups.setdefault(group, []).append(requirement)
    if "dependencies" in project.get("dynamic", ()) and not groups[MAIN]:
        groups[MAIN] += _dynamic(file, reader)
    if python := project.get("requires-python"):
        groups[MAIN].insert(0, read_pip_spec(f"python{python}", file.line_of_key("requires-python"), file.path.parent))
    requirements = flattened(groups, name)
    requirements = [with_source for item in requirements for with_source in _with_uv_sources(item, file)]
    constraints = file.requirements(uv.get("constraint-dependencies", []), "constraint-dependencies")
    listed = [item for item in uv.get("override-dependencies", []) if isinstance(item, str)]
    overrides = file.requirements(listed, "override-dependencies")
    overridden = tuple(item.key for item in overrides)
    requirements = [replace(item, version="") if item.key in overridden else item for item in requirements]
    requirements += [replace(item, constraint=True) for item in (*constraints, *overrides)]
    return Manifest(
        (file.name,),
        conda=False,
        requirements=tuple(requirements),
        pip_options=(*reader.options, *_indexes(file)),
        requires_python=next((item.version for item in requirements if item.key == "python"), None),
        project=name,
        overrides=overridden,
        included=tuple(reader.included),
        findings=tuple(file.warnings),
    )


def flattened(groups: Groups, own_name: str | None) -> list[Requirement]:
    """Return every requirement with the groups that ask for it. `demo[dev]` in demo stands for that extra's list."""

    def reached(start: str) -> list[str]:
        found = [start]
        for group in found:
            for item in groups.get(group, ()):
                if item.key == canonical(own_name or ""):
                    named = [f"extra:{canonical(extra)}" for extra in item.extras] + list(item.groups)
                    found += [name for name in named if name not in found]
        return found

    reach = {group: reached(group) for group in groups}
    requirements = []
    for group, items in groups.items():
        askers = () if group in reach.get(MAIN, ()) else tuple(name for name in groups if group in reach[name])
        for item in items:
            if item.key != canonical(own_name or ""):
                requirements.append(replace(item, optional=bool(askers), groups=askers))
    return requirements


def _standard_groups(file: TomlFile) -> Groups:
    project = file.table("project")
    groups = {MAIN: file.requirements(project.get("dependencies", []), "dependencies", "project")}
    for name, items in file.table("project", "optional-dependencies").items():
        groups[f"extra:{canonical(name)}"] = file.requirements(items, name, "project.optional-dependencies")
    for name, items in file.table("dependency-groups").items():
        listed = file.requirements([item for item in items if not isinstance(item, dict)], name, "dependency-groups")
        included = tuple(f"group:{canonical(item['include-group'])}" for item in items if isinstance(item, dict))
        # An included group is followed in the same way as a reference to the project's own extra.
        itself = Requirement(project.get("name", ""), "pip", "", file.name, None, groups=included)
        groups[f"group:{canonical(name)}"] = [*listed, itself]
    if older := file.table("tool", "uv").get("dev-dependencies"):
        groups.setdefault("group:dev", []).extend(file.requirements(older, "dev-dependencies", "tool.uv"))
    return groups


def _dynamic(file: TomlFile, reader: PipReader) -> list[Requirement]:
    """Read the files that the build backend takes the dependencies from."""
    hatch = file.table("tool", "hatch", "metadata", "hooks", "requirements_txt")
    setuptools = file.table("tool", "setuptools", "dynamic", "dependencies")
    names = setuptools.get("file") or hatch.get("files") or hatch.get("filename") or []
    line = file.line_of_key("dynamic", "project")
    for name in [names] if isinstance(names, str) else names:
        reader.read([(line.number or 1, f'-r "{name}"')], file.path)
    if not names:
        line.unchecked(
            "the dependencies are dynamic: only building the project would tell them", "name a requirements file"
        )
    return reader.requirements


def _with_uv_sources(requirement: Requirement, file: TomlFile) -> Iterator[Requirement]:
    """Yield the requirement once for each source that `tool.uv.sources` gives it, and for where none applies."""
    listed = {canonical(name): value for name, value in file.table("tool", "uv", "sources").items()}
    entries: Any = listed.get(requirement.key, [])
    elsewhere = [requirement.marker] if requirement.marker else []
    for entry in [entries] if isinstance(entries, dict) else entries:
        source = source_in_table(entry, file.path.parent)
        if source is None or "extra" in entry or "group" in entry:
            continue  # An index or a workspace member: any installed copy of a fitting version meets it.
        markers = filter(None, [requirement.marker, entry.get("marker")])
        yield replace(requirement, source=source, marker=" and ".join(f"({text})" for text in markers) or None)
        if "marker" not in entry:
            return
        elsewhere.append(_negated(entry["marker"]))
    yield (
        replace(requirement, marker=" and ".join(f"({text})" for text in elsewhere) or None) if entries else requirement
    )


def _negated(marker: str) -> str:
    """Return the opposite of a marker, by De Morgan's laws. Markers have no `not` of their own."""
    opposite = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">", "not in": "in", "in": "not in"}
    opposite |= {"and": "or", "or": ") and (", "(": "((", ")": "))"}
    tokens = r"""'[^']*'|"[^"]*"|[<>=!]=|[<>()]|\b(?:not in|in|and|or)\b"""
    return "(" + re.sub(tokens, lambda match: opposite.get(match[0], match[0]), marker) + ")"


def _indexes(file: TomlFile) -> Iterator[tuple[str, str]]:
    """Yield the indexes that uv or Poetry would search for any package, as pip options."""
    for index in file.table("tool", "uv").get("index", ()):
        if "://" in index.get("url", "") and not index.get("explicit") and index.get("format") != "flat":
            yield "--index-url" if index.get("default") else "--extra-index-url", index["url"]
    for source in file.table("tool", "poetry").get("source", ()):
        if "url" in source and source.get("priority") != "explicit":
            yield "--extra-index-url", source["url"]
