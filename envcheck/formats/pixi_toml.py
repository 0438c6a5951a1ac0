"""Read pixi.toml, or `[tool.pixi]` in pyproject.toml. Each requirement names the environments that have it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from envcheck.formats.conda_spec import read_conda_spec
from envcheck.formats.pip_spec import read_pip_spec, source_in_table
from envcheck.formats.toml_file import TomlFile
from envcheck.model import platforms
from envcheck.model.names import canonical
from envcheck.model.requirements import Manifest, Requirement

Keys = tuple[str, ...]
_DEFAULT = "default"


def read_pixi(file: TomlFile, top: Keys, project: Manifest) -> Manifest:
    """Return the workspace whose tables are under `top`, with what the rest of a pyproject.toml asks for."""
    workspace = file.table(*top, "workspace") or file.table(*top, "project")
    environments = _environments(file, top)
    requirements = []
    for feature in (_DEFAULT, *file.table(*top, "feature")):
        keys = top if feature == _DEFAULT else (*top, "feature", feature)
        groups = tuple(f"environment:{name}" for name, features in environments.items() if feature in features)
        for item in _of_feature(file, keys):
            requirements.append(replace(item, groups=groups or ("environment:",)))
    # pixi takes each extra and dependency group as a feature, and prefers its own lines to the project's.
    own = {item.key for item in requirements if f"environment:{_DEFAULT}" in item.groups}
    for item in project.requirements:
        asked_by = {group.partition(":")[2] for group in item.groups} or {_DEFAULT}
        names = [name for name, features in environments.items() if asked_by & set(map(canonical, features))]
        if names and (item.key not in own or item.key == "python"):
            requirements.append(replace(item, groups=tuple(f"environment:{name}" for name in names)))
    channels = [item if isinstance(item, str) else item["channel"] for item in workspace.get("channels", ())]
    listed = [item if isinstance(item, str) else item.get("platform", "") for item in workspace.get("platforms", ())]
    options = file.table(*top, "pypi-options") or workspace.get("pypi-options", {})
    indexes = [("--index-url", options["index-url"])] if "index-url" in options else []
    indexes += [("--extra-index-url", address) for address in options.get("extra-index-urls", ())]
    manifest = replace(
        project,
        conda=True,
        without_pixi=project if top else None,
        requirements=tuple(requirements),
        channels=tuple(channels),
        only_own_channels=True,
        platforms=tuple(name for name in dict.fromkeys(listed) if name in platforms.ALL),
        pip_options=(*project.pip_options, *indexes),
        overrides=(*project.overrides, *map(canonical, options.get("dependency-overrides", ()))),
        findings=tuple(file.warnings),
    )
    return manifest.choosing([f"environment:{_DEFAULT}"])


def _environments(file: TomlFile, top: Keys) -> dict[str, list[str]]:
    """Return the features of each environment."""
    environments = {_DEFAULT: [_DEFAULT]}
    for name, entry in file.table(*top, "environments").items():
        table = entry if isinstance(entry, dict) else {"features": entry}
        environments[name] = [*table.get("features", ()), *([] if table.get("no-default-feature") else [_DEFAULT])]
    return environments


def _of_feature(file: TomlFile, keys: Keys) -> Iterator[Requirement]:
    """Yield a feature's requirements. One for a platform replaces the general one there."""
    special: list[Requirement] = []
    for target in file.table(*keys, "target"):
        system, _, machine = target.partition("-")
        if target in (*platforms.ALL, "linux", "osx", "win", "unix"):
            selector = system + machine if machine.isdecimal() else f"{system} and {machine}" if machine else system
            special += [replace(item, selector=selector) for item in _of_tables(file, (*keys, "target", target))]
    yield from special
    for item in _of_tables(file, keys):
        replaced = [f"not ({other.selector})" for other in special if other.key == item.key]
        yield replace(item, selector=" and ".join(replaced) or None)


def _of_tables(file: TomlFile, keys: Keys) -> Iterator[Requirement]:
    for kind in ("dependencies", "host-dependencies", "build-dependencies", "pypi-dependencies"):
        for name, value in file.table(*keys, kind).items():
            entry: dict[str, Any] = value if isinstance(value, dict) else {"version": value}
            line = file.line_of_key(name, ".".join((*keys, kind)))
            version = str(entry.get("version", "*")).strip()
            if kind == "pypi-dependencies":
                extras = f"[{','.join(entry['extras'])}]" if entry.get("extras") else ""
                marker = f"; {entry['env-markers']}" if "env-markers" in entry else ""
                item = read_pip_spec(
                    name + extras + ("" if version == "*" else version) + marker, line, file.path.parent
                )
                yield replace(item, source=source_in_table(entry, file.path.parent))
            elif entry.keys() & {"path", "git", "url", "workspace"}:
                yield replace(read_conda_spec(name, line), unknowable="pixi builds or fetches it in a way of its own")
            else:
                channel = f"{entry['channel']}::" if "channel" in entry else ""
                words = [
                    channel + name,
                    version.replace(" ", "") if "," in version else version,
                    entry.get("build", ""),
                ]
                yield read_conda_spec(" ".join(words).strip().removesuffix(" *"), line)
