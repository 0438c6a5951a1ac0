"""What two releases of a package say of a name: its new home, its deprecation, its signature and its defaults."""

import ast
import contextlib
from collections.abc import Iterator, Mapping
from functools import partial

from msgspec import Struct

from envcheck.base.errors import EnvcheckError
from envcheck.base.usage import prefixes
from envcheck.solve.downloads import Unreadable
from envcheck.solve.releases.of_package import PackageReleases
from envcheck.solve.releases.outline import Class, Function
from envcheck.solve.releases.questions import Callee, has_name, signature_of
from envcheck.solve.releases.release import Release
from envcheck.solve.releases.searching import Searcher

_PLACEHOLDERS = ("warn", "deprecated")  # Stand for a default that is about to change.
_MOST_SERIES_BACK = 3
_UNREADABLE = (EnvcheckError, Unreadable, KeyError, RecursionError)


class Signatures(Struct, frozen=True):
    """A function as it was, and as it is. The parameters are without `self`."""

    old: Function
    new: Function

    def parameters(self, function: Function) -> list[str]:
        return [name for name in function.positional if name not in ("self", "cls")]


class ReleaseReader(Struct, frozen=True):
    """`before` and `after` have each package's version in the two stacks. What cannot be read gives no answer."""

    searcher: Searcher
    before: Mapping[str, str]
    after: Mapping[str, str]

    def new_homes(self, name: str) -> Iterator[str]:
        """Yield the public name under which the new release has a function or a class."""
        root, last = name.partition(".")[0], name.rpartition(".")[2]
        with contextlib.suppress(*_UNREADABLE):
            release = self._releases(root)[1]
            found = Callee(root, last).find(release)
            homes = [f"{module}.{last}" for module in prefixes(found.module) if found.definition and "._" not in module]
            yield from [home for home in homes if home != name and release.find(home).presence == "present"][:1]

    def package_that_loses(self, name: str) -> str | None:
        """Return the package whose old release has a name, if its new one does not."""
        root = name.partition(".")[0]
        with contextlib.suppress(*_UNREADABLE):
            if "(" not in name and [item.find(name).presence for item in self._releases(root)] == ["present", "absent"]:
                return self._shelf(root).name
        return None

    def last_words(self, name: str) -> str:
        """Return the source of a function in the last release that has it, with the decorators."""
        root = name.partition(".")[0]
        with contextlib.suppress(*_UNREADABLE):
            releases = self._shelf(root)
            change = releases.find_change(partial(has_name, name), self.after[releases.name])
            if change and change.is_removal:
                release = releases.open(change.before)
                found = release.find(name)
                if found.definition:
                    first, last = found.definition.lines
                    rows = release.archive.text(release.files[found.module]).split("\n")
                    return "\n".join(row for row in rows[max(0, first - 6) : last] if ">>>" not in row)
        return ""

    def signatures(self, root: str, name: str) -> Signatures | None:
        """Return a function's two signatures. The name is a full one, or `Class.method`."""
        with contextlib.suppress(*_UNREADABLE):
            old, new = (_signature(root, name, release) for release in self._releases(root))
            if old and new:
                return Signatures(old, new)
        return None

    def old_defaults(self, root: str, name: str, signatures: Signatures) -> Iterator[str]:
        """Yield `keyword=value` for each default that is another now."""
        for keyword, value in signatures.old.defaults.items():
            if signatures.new.defaults.get(keyword, value) == value or keyword not in signatures.new.keywords:
                continue
            with contextlib.suppress(*_UNREADABLE):
                values = filter(_is_plain_value, self._defaults_back(root, name, keyword))
                yield from (f"{keyword}={found}" for found in [next(values, None)] if found)

    def _defaults_back(self, root: str, name: str, keyword: str) -> Iterator[str]:
        releases = self._shelf(root)
        earlier = releases.versions[: releases.versions.index(self._releases(root)[0].version)]
        series = [version for version in releases.last_of_series() if version in earlier][::-1]
        for version in (self.before[releases.name], *series[:_MOST_SERIES_BACK]):
            if function := _signature(root, name, releases.open(version)):
                yield function.defaults.get(keyword, "")

    def _shelf(self, root: str) -> PackageReleases:
        package = self.searcher.providers.get(root) or self.searcher.histories.distribution_of(root) or ""
        if self.before[package] == self.after[package]:
            raise KeyError(package)
        return self.searcher.releases_of(package)

    def _releases(self, root: str) -> tuple[Release, Release]:
        releases = self._shelf(root)
        versions = (self.before[releases.name], self.after[releases.name])
        if not set(versions) <= set(releases.versions):
            raise KeyError(releases.name)
        return releases.open(versions[0]), releases.open(versions[1])


def _signature(root: str, name: str, release: Release) -> Function | None:
    if not name.startswith(root + "."):
        return signature_of(Callee(root, name), release)
    found = release.find(name)
    if not isinstance(found.definition, Function | Class):
        return None
    function = release.function_of(found)[0].definition
    return None if not isinstance(function, Function) else function


def _is_plain_value(text: str) -> bool:
    try:
        return ast.literal_eval(text) not in _PLACEHOLDERS
    except (ValueError, SyntaxError):
        return False
