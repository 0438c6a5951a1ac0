"""Read Poetry's tables in pyproject.toml, and poetry.lock. Poetry's own library reads its version syntax."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from envcheck.formats.pip_spec import read_pip_spec, source_in_table
from envcheck.formats.toml_file import TomlFile
from envcheck.model.locks import Artifact, Lock, LockedPackage
from envcheck.model.names import canonical
from envcheck.model.requirements import Requirement, Source


def poetry_requirements(file: TomlFile) -> Iterator[tuple[str, Requirement]]:
    """Yield each requirement with its group: empty for the main one, else `extra:NAME` or `group:NAME`."""
    tables = {"dependencies": "", "dev-dependencies": "group:dev"}
    tables |= {
        f"group.{name}.dependencies": f"group:{canonical(name)}" for name in file.table("tool", "poetry", "group")
    }
    extras = file.table("tool", "poetry", "extras")
    # Beside the standard list, Poetry's main table only adds detail to the packages of that list.
    has_standard_list = "dependencies" in file.table("project")
    for table, group in tables.items():
        for name, entries in file.table("tool", "poetry", *table.split(".")).items():
            for entry in entries if isinstance(entries, list) else [entries]:
                entry = entry if isinstance(entry, dict) else {"version": entry}
                requirement = _requirement(name, entry, file, f"tool.poetry.{table}")
                if entry.get("optional") and not group:
                    owners = [extra for extra, names in extras.items() if requirement.key in map(canonical, names)]
                    yield from ((f"extra:{canonical(extra)}", requirement) for extra in owners or ["unlisted"])
                else:
                    is_detail = has_standard_list and not group and name != "python"
                    yield group, replace(requirement, constraint=is_detail)


def _requirement(name: str, entry: dict[str, Any], file: TomlFile, table: str) -> Requirement:
    from poetry.core.factory import Factory  # It takes longer to load than a whole `verify` of other projects.

    line = file.line_of_key(name, table)
    conditions: dict[str, Any] = {key: entry[key] for key in ("python", "platform", "markers") if key in entry}
    try:
        dependency = Factory.create_dependency(name, {"version": entry.get("version", "*"), **conditions})
    except (ValueError, TypeError) as error:
        raise line.error(f"cannot read the requirement of {name}: {error}", 'write it as in numpy = "^2.1"') from error
    version = str(dependency.constraint)
    if "||" in version:  # PEP 440 has no alternatives, so this keeps their outer bounds.
        choices = version.split(" || ")
        ends = re.findall(r">=?[^,]+|^\d[^,]*", choices[0]), re.findall(r"<=?[^,]+|^\d[^,]*", choices[-1])
        bounds = [
            f"{sign}{end[0]}" if end[0][0].isdigit() else end[0]
            for sign, end in zip((">=", "<="), ends, strict=True)
            if end
        ]
        version = ",".join(bounds)
    version = "" if version == "*" else f"=={version}" if version[:1].isdigit() else version
    extras = f"[{','.join(entry['extras'])}]" if entry.get("extras") else ""
    marker = "" if dependency.marker.is_any() else f"; {dependency.marker}"
    requirement = read_pip_spec(f"{name}{extras}{version}{marker}", line, file.path.parent)
    return replace(requirement, source=source_in_table(entry, file.path.parent))


def read_poetry_lock(file: TomlFile) -> Lock:
    """Return the lock. Before format 2.1 it does not say where a package applies, so each is then optional."""
    numbers = [number + 1 for number, line in enumerate(file.text.split("\n"), 1) if line.strip() == "[[package]]"]
    entries = file.document.get("package", [])
    packages = []
    for entry, number in zip(entries, numbers if len(numbers) == len(entries) else [None] * len(entries), strict=True):
        groups, markers = entry.get("groups", ()), entry.get("markers")
        marker = markers.get("main") if isinstance(markers, dict) else markers
        for_extra = entry.get("optional") or "extra" in (marker or "")
        categories = tuple("main" if group == "main" else f"group:{canonical(group)}" for group in groups)
        extras = tuple(f"extra:{canonical(name)}" for name in re.findall(r'extra == "([^"]+)"', marker or ""))
        files = entry.get("files") or file.table("metadata", "files").get(entry["name"], ())
        package = LockedPackage(
            name=entry["name"],
            version=entry["version"],
            manager="pip",
            marker=None if for_extra else marker,
            files=tuple(Artifact(item["file"], item["hash"].partition("sha256:")[2] or None) for item in files),
            source=_locked_source(entry, file),
            categories=categories if categories and not for_extra else ("optional", *extras),
            line=number,
        )
        packages.append(package)
    return Lock(file.name, "poetry", tuple(packages))


def _locked_source(entry: dict[str, Any], file: TomlFile) -> Source | None:
    source = entry.get("source", {})
    key = {"git": "git", "url": "url", "directory": "path", "file": "path"}.get(source.get("type"))
    found = source_in_table({**entry, key: source["url"]}, file.path.parent) if key else None
    if found and key == "git":
        ref = None if source.get("reference") == "HEAD" else source.get("reference")
        return replace(found, ref=ref, commit=source.get("resolved_reference"), subdirectory=source.get("subdirectory"))
    return found
