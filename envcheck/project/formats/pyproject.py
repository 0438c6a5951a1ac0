"""Read the dependencies in pyproject.toml: the standard tables, and those of setuptools, hatch, uv and Poetry."""

import os
from collections.abc import Sequence

from envcheck.base.errors import EnvcheckError
from envcheck.base.names import canonical
from envcheck.base.values import replace
from envcheck.project.formats.notes import Line
from envcheck.project.formats.pip_spec import read_pip_spec
from envcheck.project.formats.poetry import poetry_indexes, poetry_requirements
from envcheck.project.formats.requirements_txt import PipReader
from envcheck.project.formats.toml_file import TomlFile
from envcheck.project.formats.uv_settings import UvSettings, all_of
from envcheck.project.requirements import Manifest, Requirement

MAIN = ""
Groups = dict[str, list[Requirement]]  # By `extra:NAME`, `group:NAME` or MAIN.


def read_pyproject(file: TomlFile) -> Manifest:
    """Return the project's requirements. Those of extras and dependency groups are optional."""
    project = file.table("project")
    name = project.get("name") or file.table("tool", "poetry").get("name")
    reader = PipReader(file.path.parent, file.warnings)
    uv = UvSettings(file)
    uv.check_keys()

    groups = _standard_groups(file, name)
    for group, requirement in poetry_requirements(file, name):
        groups.setdefault(group, []).append(requirement)
    if "dependencies" in project.get("dynamic", ()) and not groups[MAIN]:
        groups[MAIN] += _dynamic(file, reader)
    groups |= _dynamic_extras(file, reader.included)
    if python := project.get("requires-python"):
        groups[MAIN].insert(0, read_pip_spec(f"python{python}", file.line_of_key("requires-python"), file.path.parent))
    for group, items in groups.items():
        groups[group] = [with_source for item in items for with_source in uv.with_sources(item, group)]

    requirements, replaced = _with_uv_rules(flattened(groups, name), uv)
    options = (*reader.options, *uv.options(), *poetry_indexes(file))
    workspace = os.path.abspath(uv.root.path.parent) if uv.root is not file else None
    return Manifest(
        (file.name,),
        conda=False,
        requirements=tuple(requirements),
        pip_options=options,
        requires_python=next((item.version for item in requirements if item.key == "python"), None),
        project=name,
        overrides=replaced,
        included=(*reader.included, *uv.looked_at),
        findings=tuple(file.warnings),
        unsolved=tuple(file.unsolved),
        workspace=workspace,
    )


def _with_uv_rules(requirements: list[Requirement], uv: UvSettings) -> tuple[list[Requirement], tuple[str, ...]]:
    """Apply uv's constraints, overrides and exclusions. Also return the packages that the last two are about."""

    def listed(key: str) -> list[Requirement]:
        texts = [item for item in uv.table.get(key, ()) if isinstance(item, str)]
        return uv.root.requirements(texts, key)

    overrides = listed("override-dependencies")
    excluded = {item.key for item in listed("exclude-dependencies")}
    kept = []
    for item in requirements:
        markers = [override.marker for override in overrides if override.key == item.key]
        if markers and all(markers):  # Where no override applies, uv leaves the package out.
            item = replace(item, marker=all_of(item.marker, " or ".join(f"({marker})" for marker in markers)))
        if markers:
            item = replace(item, version="")
        if item.key not in excluded:
            kept.append(item)
    kept += [replace(item, constraint=True) for item in (*listed("constraint-dependencies"), *overrides)]

    # These rules replace the needs of one package only.
    rules = [*uv.table.get("override-dependencies", ()), *uv.table.get("exclude-dependencies", ())]
    scoped = [text for rule in rules if isinstance(rule, dict) for text in rule["dependencies"]]
    replaced = [item.key for item in (*overrides, *uv.root.requirements(scoped, "dependencies"))]
    return kept, (*replaced, *sorted(excluded))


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


def _standard_groups(file: TomlFile, own_name: str | None) -> Groups:
    project = file.table("project")
    groups = {MAIN: file.requirements(project.get("dependencies", []), "dependencies", "project")}
    for name, items in file.table("project", "optional-dependencies").items():
        groups[f"extra:{canonical(name)}"] = file.requirements(items, name, "project.optional-dependencies")
    for name, items in file.table("dependency-groups").items():
        listed = file.requirements([item for item in items if not isinstance(item, dict)], name, "dependency-groups")
        included = tuple(f"group:{canonical(item['include-group'])}" for item in items if isinstance(item, dict))
        # An included group is followed in the same way as a reference to the project's own extra.
        itself = Requirement(own_name or "", "pip", "", file.name, None, groups=included)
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
    _read_files(names, line, file, reader)
    if not names:
        line.unchecked(
            "the dependencies are dynamic: only building the project would tell them", "name a requirements file"
        )
    return reader.requirements


def _dynamic_extras(file: TomlFile, included: list[str]) -> Groups:
    """Read the files that setuptools takes the extras from. Their paths are added to `included`."""
    groups = {}
    for name, entry in file.table("tool", "setuptools", "dynamic", "optional-dependencies").items():
        reader = PipReader(file.path.parent, file.warnings)
        try:
            _read_files(entry.get("file", ()), file.line_of_key(name), file, reader)
        except EnvcheckError as error:  # Most environments do without any one extra.
            file.line_of_key(name).unchecked(f"the extra `{name}` cannot be read: {error.message}", "mend its file")
        groups[f"extra:{canonical(name)}"] = reader.requirements
        included += reader.included
    return groups


def _read_files(names: str | Sequence[str], line: Line, file: TomlFile, reader: PipReader) -> None:
    if isinstance(names, str):
        names = [names]
    for name in names:
        reader.read([(line.number or 1, f'-r "{name}"')], file.path)
