"""Read pixi.toml, or `[tool.pixi]` in pyproject.toml. Each requirement names the environments that have it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import Any

from msgspec import Struct

from envcheck.base import platforms
from envcheck.base.names import canonical
from envcheck.base.values import replace
from envcheck.project.formats import tool_keys
from envcheck.project.formats.pixi_specs import pixi_pip_options, read_pixi_tables
from envcheck.project.formats.toml_file import TomlFile
from envcheck.project.requirements import Manifest, Requirement

Keys = tuple[str, ...]  # The path to a table.
_DEFAULT = "default"


class _Row(Struct, frozen=True):
    """One entry of the workspace's platforms. Several may be for one platform, such as with and without CUDA."""

    name: str
    platform: str

    def matches(self, target: str) -> bool:
        """Return whether a `[target.NAME]` table applies to this row."""
        system = self.platform.partition("-")[0]
        if target == "unix":
            return system != "win"
        return target in (self.platform, system, system.replace("osx", "macos")) or fnmatchcase(self.name, target)


@dataclass
class _Workspace:
    """The tables under `top` in a file. `project` has what the rest of a pyproject.toml asks for."""

    file: TomlFile
    top: Keys
    project: Manifest
    _tables: dict[Keys, list[Requirement]] = field(default_factory=dict)

    @cached_property
    def settings(self) -> dict[str, Any]:
        return self.file.table(*self.top, "workspace") or self.file.table(*self.top, "project")

    @cached_property
    def environments(self) -> dict[str, list[Keys]]:
        """The tables of each environment's features, the most specific first."""
        found = {_DEFAULT: [self.top]}
        for name, entry in self.file.table(*self.top, "environments").items():
            features = []
            if isinstance(entry, dict):
                features.append((*self.top, "environments", name))  # It may list dependencies itself.
            else:
                entry = {"features": entry}
            features += [(*self.top, "feature", feature) for feature in entry.get("features", ())]
            if not entry.get("no-default-feature"):
                features.append(self.top)
            found[name] = features
        return found

    @cached_property
    def listed_rows(self) -> list[_Row]:
        """The workspace's platforms. Of the rows for one platform, the one that asks least of a machine is first."""
        rows = []
        for entry in sorted(self.settings.get("platforms", ()), key=_demands):
            if isinstance(entry, str):
                entry = {"name": entry}
            platform = entry.get("platform") or entry["name"]
            rows.append(_Row(entry.get("name") or platform, platform))
        return [row for row in rows if row.platform in platforms.ALL]

    def rows_of(self, features: Sequence[Keys]) -> list[_Row]:
        """Return the rows that all the features allow. A platform that the workspace does not list has a plain one."""
        listed = {row.platform for row in self.listed_rows}
        rows = [*self.listed_rows, *(_Row(name, name) for name in platforms.ALL if name not in listed)]
        for keys in features:
            allowed = self.file.table(*keys).get("platforms")
            if allowed is not None:
                rows = [row for row in rows if row.name in allowed or row.platform in allowed]
        return rows

    def requirements(self) -> list[Requirement]:
        """Return each requirement with the platforms and the environments that have it."""
        groups: dict[tuple[Requirement, str | None], list[str]] = defaultdict(list)
        for name, features in self.environments.items():
            for number, rows in enumerate(_variants(self.rows_of(features))):
                where: dict[Requirement, list[str]] = defaultdict(list)
                for row in rows:
                    for item in self._of_environment(features, row):
                        where[item].append(row.platform)
                for item, listed in where.items():
                    groups[item, _selector(listed)].append(environment_group(name, number))
        return [replace(item, selector=selector, groups=tuple(names)) for (item, selector), names in groups.items()]

    def _of_environment(self, features: Sequence[Keys], row: _Row) -> list[Requirement]:
        own = [item for keys in reversed(features) for item in self._of_feature(keys, row)]
        # pixi takes each extra and dependency group as a feature, and prefers its own lines to the project's.
        taken = {item.key for item in own if not item.constraint} - {"python"}
        names = {canonical(keys[-1]) for keys in features if keys != self.top}
        for item in self.project.requirements:
            if item.groups:
                is_asked = any(group.partition(":")[2] in names for group in item.groups)
            else:
                is_asked = self.top in features
            if is_asked and item.key not in taken:
                own.append(item)
        return list(dict.fromkeys(own))

    def _of_feature(self, keys: Keys, row: _Row) -> list[Requirement]:
        """Return a feature's requirements on a row. Each target that matches replaces what came before it."""
        tables = [keys, *((*keys, "target", name) for name in self.file.table(*keys, "target") if row.matches(name))]
        chosen: dict[tuple[str, str, bool], list[Requirement]] = {}
        for table in tables:
            if table not in self._tables:
                self._tables[table] = list(read_pixi_tables(self.file, table, self.settings.get("dependencies", {})))
            own: dict[tuple[str, str, bool], list[Requirement]] = defaultdict(list)
            for item in self._tables[table]:
                own[item.manager, item.key, item.constraint].append(item)
            chosen |= own
        return [item for items in chosen.values() for item in items]

    def channels(self) -> list[str]:
        """Return the default environment's channels. Its features' come first, unless a priority says otherwise."""
        entries = [entry for table in self._default_tables() for entry in table.get("channels", ())]
        tables = [{"channel": entry} if isinstance(entry, str) else entry for entry in entries]
        tables.sort(key=lambda table: -int(table.get("priority", 0)))
        return list(dict.fromkeys(table["channel"] for table in tables))

    def channel_priority(self) -> str:
        chosen = (table["channel-priority"] for table in self._default_tables() if "channel-priority" in table)
        return str(next(chosen, "strict"))

    def pypi_options(self) -> dict[str, Any]:
        """Return the default environment's options. Lists are joined, and for the rest a feature wins."""
        merged: dict[str, Any] = {}
        for table in reversed(self._default_tables()):
            for key, value in table.get("pypi-options", {}).items():
                earlier = merged.get(key)
                if isinstance(value, list) and isinstance(earlier, list):
                    value = earlier + value
                elif isinstance(value, dict) and isinstance(earlier, dict):
                    value = earlier | value
                merged[key] = value
        return merged

    def _default_tables(self) -> list[dict[str, Any]]:
        return [*(self.file.table(*keys) for keys in self.environments[_DEFAULT]), self.settings]

    def check_keys(self) -> None:
        """Warn of the keys that envcheck does not follow. Only the default environment is ever solved."""
        file = self.file
        tool_keys.PIXI_WORKSPACE.check(self.settings, file.line_of_key, file.unsolved)
        for key, known in (("platforms", tool_keys.PIXI_PLATFORM), ("channels", tool_keys.PIXI_CHANNEL)):
            for entry in self.settings.get(key, ()):
                if isinstance(entry, dict):
                    known.check((name for name in entry if name[:2] != "__"), file.line_of_key, file.unsolved)
        for table in self._default_tables():
            tool_keys.PIXI_PYPI_OPTIONS.check(table.get("pypi-options", {}), file.line_of_key, file.unsolved)
        kinds = {"feature": tool_keys.PIXI_FEATURE, "environments": tool_keys.PIXI_ENVIRONMENT}
        for keys in dict.fromkeys(keys for features in self.environments.values() for keys in features):
            unsolved = file.unsolved if keys in self.environments[_DEFAULT] else []
            known = tool_keys.PIXI if keys == self.top else kinds[keys[-2]]
            line_of = partial(file.line_of_key, table=".".join(keys))
            known.check(file.table(*keys), line_of, unsolved)
            for target in file.table(*keys, "target").values():
                tool_keys.PIXI_TARGET.check(target, line_of, unsolved)


def read_pixi(file: TomlFile, top: Keys, project: Manifest) -> Manifest:
    """Return the workspace whose tables are under `top`, with what the rest of a pyproject.toml asks for."""
    workspace = _Workspace(file, top, project)
    workspace.check_keys()
    requirements = workspace.requirements()
    rows = workspace.rows_of(workspace.environments[_DEFAULT])
    options = workspace.pypi_options()
    without_pixi = project if top else None
    manifest = replace(
        project,
        conda=True,
        without_pixi=without_pixi,
        requirements=tuple(requirements),
        channels=tuple(workspace.channels()),
        only_own_channels=True,
        channel_priority=workspace.channel_priority(),
        platforms=tuple(dict.fromkeys(row.platform for row in workspace.listed_rows if row in rows)),
        pip_options=(*project.pip_options, *pixi_pip_options(options, file.path.parent)),
        overrides=(*project.overrides, *map(canonical, options.get("dependency-overrides", ()))),
        findings=tuple(dict.fromkeys(file.warnings)),
        unsolved=tuple(dict.fromkeys(file.unsolved)),
    )
    return manifest.choosing([environment_group(_DEFAULT)])


def environment_group(name: str, variant: int = 0) -> str:
    """Return the group of an environment's requirements. A variant is for the later rows of a platform."""
    if variant:
        return f"environment:{name}#{variant}"
    return f"environment:{name}"


def _demands(entry: str | dict[str, Any]) -> int:
    """Return how many virtual packages an entry of the platforms sets."""
    if isinstance(entry, str):
        return 0
    return len(entry.keys() - {"name", "platform"})


def _variants(rows: Sequence[_Row]) -> Iterator[list[_Row]]:
    """Yield the first row of each platform, then the second, and so on. A platform's last row stands for later ones."""
    by_platform = defaultdict(list)
    for row in rows:
        by_platform[row.platform].append(row)
    for number in range(max(map(len, by_platform.values()), default=0)):
        yield [own[min(number, len(own) - 1)] for own in by_platform.values()]


def _selector(listed: Sequence[str]) -> str | None:
    """Return the selector that holds on exactly these platforms."""
    if len(listed) == len(platforms.ALL):
        return None
    return " or ".join(re.sub(r"-(?=\d)", "", name).replace("-", " and ") for name in listed)
