"""Read what uv adds to a project: its settings, indexes, sources and workspace."""

import glob
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from envcheck.base.names import canonical
from envcheck.base.values import replace
from envcheck.project.formats import tool_keys
from envcheck.project.formats.pip_spec import source_in_table
from envcheck.project.formats.toml_file import TomlFile
from envcheck.project.requirements import INDEX_STRATEGY, UV_SETTING, Requirement, Source

Option = tuple[str, str]
_FIRST_INDEX = "first-index"  # uv's default: a package comes from the first index that has its name.


@dataclass
class UvSettings:
    """uv's view of one pyproject.toml or script. A member of a workspace takes most settings from the root."""

    file: TomlFile
    looked_at: list[str] = field(default_factory=list)  # The other files that bear on it, whether they exist or not.

    @cached_property
    def root(self) -> TomlFile:
        """The workspace's root, which is the file itself outside a workspace."""
        if self.file.path.name != "pyproject.toml" or "workspace" in self.file.table("tool", "uv"):
            return self.file
        folder = Path(os.path.abspath(self.file.path.parent))
        for parent in folder.parents:
            if candidate := self._read(parent / "pyproject.toml"):
                if folder in _member_folders(candidate):
                    return candidate
                break  # uv looks no further either.
        return self.file

    @cached_property
    def table(self) -> dict[str, Any]:
        """The settings in force. A uv.toml wins over the table in pyproject.toml."""
        own_file = self._read(self.root.path.with_name("uv.toml"))
        if own_file is None:
            return self.root.table("tool", "uv")
        tool_keys.UV.check(_followed(own_file.document), own_file.line_of_key, self.file.unsolved)
        self.file.warnings += own_file.warnings
        return self.root.table("tool", "uv") | own_file.document

    @cached_property
    def members(self) -> dict[str, TomlFile]:
        """The projects of the workspace, by name."""
        files = (self._read(folder / "pyproject.toml") for folder in _member_folders(self.root))
        return {canonical(file.table("project").get("name", "")): file for file in (self.root, *files) if file}

    def check_keys(self) -> None:
        """Warn of the keys in the file's own tables that envcheck does not follow."""
        own = self.file.table("tool", "uv")
        line_of = partial(self.file.line_of_key, table="tool.uv")
        tool_keys.UV.check(_followed(own), line_of, self.file.unsolved)
        for index in own.get("index", ()):
            tool_keys.UV_INDEX.check(index, line_of, self.file.unsolved)
        for entries in self.file.table("tool", "uv", "sources").values():
            for entry in _as_list(entries):
                tool_keys.UV_SOURCE.check(entry, line_of, self.file.unsolved)

    def options(self) -> list[Option]:
        """Return the indexes in uv's order of priority, and the other settings of a solve."""
        options = [*self._index_options()]
        options += [("--find-links", self._located(place)) for place in self.table.get("find-links", ())]
        options += [("--trusted-host", host) for host in self.table.get("allow-insecure-host", ())]
        options += [(f"--{key}", "") for key in ("no-index", "no-build-isolation") if self.table.get(key)]
        for key, option in (("no-binary", "--no-binary"), ("no-build", "--only-binary")):
            options += binary_options(option, self.table.get(key) or self.table.get(f"{key}-package"))
        for key in f"{tool_keys.UV_SOLVE_SETTINGS} {tool_keys.UV_BUILD_SETTINGS}".split():
            if key in self.table:
                options.append(uv_setting(key, self.table[key]))
        return options

    def with_sources(self, requirement: Requirement, group: str) -> Iterator[Requirement]:
        """Yield a requirement of a group once for each source that uv gives it, and for where none applies."""
        owner, entries = self._sources_of(requirement.key)
        remaining = requirement.marker
        for entry in entries:
            limited_to = [f"{kind}:{canonical(entry[kind])}" for kind in ("extra", "group") if kind in entry]
            if limited_to and group not in limited_to:
                continue
            marker = all_of(requirement.marker, entry.get("marker"))
            yield self._from_source(replace(requirement, marker=marker), entry, owner)
            if "marker" not in entry:
                return
            remaining = all_of(remaining, _negated(entry["marker"]))
        yield replace(requirement, marker=remaining)

    def _sources_of(self, name: str) -> tuple[TomlFile, list[dict[str, Any]]]:
        """Return the file that gives a package its sources, and those sources."""
        is_turned_off = self.table.get("no-sources") or name in map(canonical, self.table.get("no-sources-package", ()))
        for owner in (self.file, self.root):
            listed = {canonical(key): value for key, value in owner.table("tool", "uv", "sources").items()}
            if name in listed and not is_turned_off:
                return owner, _as_list(listed[name])
        return self.file, []

    def _from_source(self, requirement: Requirement, entry: dict[str, Any], owner: TomlFile) -> Requirement:
        line = self.file.line_of_key(requirement.name, "tool.uv.sources")
        if "index" in entry:
            named = [index for index in self._indexes() if index.get("name") == entry["index"]]
            if not named:
                raise line.error(f"there is no index called `{entry['index']}`", "add it under [[tool.uv.index]]")
            return replace(requirement, index=self._located(named[0]["url"]))
        if entry.get("workspace"):
            member = self.members.get(requirement.key)
            if member is None:
                return replace(requirement, unknowable="no member of the workspace has that name")
            folder = os.path.abspath(member.path.parent)
            is_installed = member.table("tool", "uv").get("package", True)
            source = Source("path", folder, editable=entry.get("editable", True))
            return replace(requirement, source=source, constraint=not is_installed)
        is_installed = entry.get("package", True)
        return replace(requirement, source=source_in_table(entry, owner.path.parent), constraint=not is_installed)

    def _indexes(self) -> list[dict[str, Any]]:
        """Return the indexes in the order in which uv searches them."""
        listed = [*self.table.get("index", ()), *self.root.table("tool", "uv").get("index", ())]
        if self.root is not self.file:
            listed += [index | {"explicit": True} for index in self.file.table("tool", "uv").get("index", ())]
        listed += [{"url": address} for address in self.table.get("extra-index-url", ())]
        if "index-url" in self.table:
            listed.append({"url": self.table["index-url"], "default": True})
        return listed

    def _index_options(self) -> list[Option]:
        extra, default = [], []
        for index in self._indexes():
            address = self._located(index["url"])
            if index.get("explicit"):
                continue
            if index.get("format") == "flat":
                extra.append(("--find-links", address))
            elif index.get("default"):
                default.append(("--index-url", address))
            else:
                extra.append(("--extra-index-url", address))
        options = [*dict.fromkeys(extra), *default[:1]]
        if options:
            options.append((INDEX_STRATEGY, self.table.get("index-strategy", _FIRST_INDEX)))
        lenient = [index for index in self._indexes() if index.get("ignore-error-codes")]
        if lenient:  # uv goes by the address, whichever list the index is in.
            rows = [{"url": item["url"], "ignore-error-codes": item["ignore-error-codes"]} for item in lenient]
            options.append(uv_setting("index", [row | {"explicit": True} for row in rows]))
        return options

    def _located(self, place: str) -> str:
        return located(place, self.root.path.parent)

    def _read(self, path: Path) -> TomlFile | None:
        self.looked_at.append(os.path.abspath(path))
        return None if not os.path.isfile(path) else TomlFile.read(path)


def uv_setting(key: str, value: object) -> Option:
    """Return the option that hands one setting to uv."""
    return UV_SETTING, json.dumps({key: value}, sort_keys=True, default=str)


def binary_options(option: str, packages: bool | Sequence[str] | None) -> list[Option]:
    """Return `--no-binary` or `--only-binary` for a setting that is true for all packages, or that lists some."""
    if packages is True:
        return [(option, ":all:")]
    return [(option, name) for name in packages or ()]


def located(place: str, folder: Path) -> str:
    """Return an address as it is, and a path as an absolute one."""
    if "://" in place or place.startswith("$"):
        return place
    return os.path.abspath(folder / place)


def all_of(*markers: str | None) -> str | None:
    """Return the marker that holds where all the given ones do."""
    given = [marker for marker in markers if marker]
    if len(given) == 1:
        return given[0]
    return " and ".join(f"({marker})" for marker in given) or None


def _followed(table: dict[str, Any]) -> list[str]:
    """Return a table's keys, without a `pip` table that only chooses the torch backend, since `lock` follows that."""
    return [key for key, value in table.items() if key != "pip" or list(value) != ["torch-backend"]]


def _as_list(entries: Any) -> list[dict[str, Any]]:
    return [entries] if isinstance(entries, dict) else list(entries)


def _member_folders(root: TomlFile) -> list[Path]:
    workspace = root.table("tool", "uv", "workspace")

    def matching(key: str) -> set[Path]:
        patterns = (
            os.path.join(glob.escape(os.path.abspath(root.path.parent)), item) for item in workspace.get(key, ())
        )
        return {Path(os.path.abspath(path)) for pattern in patterns for path in glob.glob(pattern, recursive=True)}

    return sorted(matching("members") - matching("exclude"))


def _negated(marker: str) -> str:
    """Return the opposite of a marker, by De Morgan's laws. Markers have no `not` of their own."""
    opposite = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">", "not in": "in", "in": "not in"}
    opposite |= {"and": "or", "or": ") and (", "(": "((", ")": "))"}
    tokens = r"""'[^']*'|"[^"]*"|[<>=!]=|[<>()]|\b(?:not in|in|and|or)\b"""
    return "(" + re.sub(tokens, lambda match: opposite.get(match[0], match[0]), marker) + ")"
