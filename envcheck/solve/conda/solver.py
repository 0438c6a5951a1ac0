"""Solve conda specs with rattler."""

import asyncio
import contextlib
import datetime
import time
from collections.abc import Coroutine, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby
from typing import Any, Protocol, TypeVar

import rattler
from rattler import RepoDataRecord, exceptions

from envcheck.base.cache import Cache
from envcheck.base.errors import CouldNotTell, EnvcheckError, GaveUp, NoSolution
from envcheck.project.locks import LockedPackage
from envcheck.solve.conda.channels import Channels
from envcheck.solve.conda.records import locked_from, record_from
from envcheck.solve.system import MACOS, System

T = TypeVar("T")

SOLVE_LIMIT = datetime.timedelta(seconds=60)
_PRIORITIES = {"strict": rattler.ChannelPriority.Strict, "disabled": rattler.ChannelPriority.Disabled}


def wait(work: Coroutine[Any, Any, T]) -> T:
    """Run one of rattler's coroutines, also where an event loop is already running, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()


class CondaSolver:
    """Solves against one list of channels. Their records are fetched once.

    With a `cache`, records that were fetched within conda's time to live are used as they are, until they fail.
    """

    def __init__(
        self,
        names: Sequence[str],
        channels: Channels,
        *,
        system: System | None = None,
        as_of: datetime.datetime | None = None,
        cache: Cache | None = None,
    ) -> None:
        self.names = tuple(names)
        self.channels = channels
        self.system = system or System()
        self.as_of = as_of
        self.undated: set[str] = set()  # File names of solved records that have no timestamp.
        channels.refuse_denied(self._addresses(windows=False))
        self._cache = cache or Cache(enabled=False)
        self._solved: dict[object, list[LockedPackage]] = {}
        self._opened = time.time()
        self._offline_for: str | None = None  # The platform whose records are fresh enough.
        self._gateway = rattler.Gateway(client=channels.client())
        self._early: Future[object] | None = None

    def _addresses(self, *, windows: bool) -> list[str]:
        return list(
            dict.fromkeys(address for name in self.names for address in self.channels.addresses(name, windows=windows))
        )

    def _sources(self, platforms: Sequence[str]) -> list[rattler.Channel]:
        return list(map(rattler.Channel, self._addresses(windows=all(name.startswith("win") for name in platforms))))

    def start_fetching(self, specs: Sequence[str], platform: str, *, refresh: bool = False) -> None:
        """Read the records that some specs may need, in the background. A failure is raised by the next request."""
        age = time.time() - (self._cache.get("fetched", self._addresses(windows=False), platform) or 0)
        if 0 <= age < self.channels.settings.repodata_ttl and not refresh:
            self._offline_for = platform
            config = rattler.SourceConfig(cache_action="force-cache-only")
            self._gateway = rattler.Gateway(default_config=config, client=self.channels.client())
        pool = ThreadPoolExecutor(1)
        self._early = pool.submit(asyncio.run, self._query(specs or ["python"], [platform], with_needs=True))
        pool.shutdown(wait=False)

    def solve(
        self,
        specs: Sequence[str],
        platform: str,
        *,
        constraints: Sequence[str] = (),
        keep: Sequence[LockedPackage] = (),
    ) -> list[LockedPackage]:
        """Return the packages that meet the specs, keeping those in `keep` where that is possible."""
        key = (tuple(specs), platform, tuple(constraints), tuple(keep))
        if key not in self._solved and self._offline_for == platform:
            with contextlib.suppress(EnvcheckError, CouldNotTell):  # The cached index may be too old.
                self._solved[key] = self._solve(specs, platform, constraints, keep)
        if key not in self._solved:
            self._go_online()
            self._solved[key] = self._solve(specs, platform, constraints, keep)
            self._cache.put("fetched", self._addresses(windows=False), platform, value=self._opened)
        return list(self._solved[key])

    def _go_online(self) -> None:
        if self._offline_for:
            self._offline_for, self._gateway = None, rattler.Gateway(client=self.channels.client())
            self._early = None

    def _solve(
        self, specs: Sequence[str], platform: str, constraints: Sequence[str], keep: Sequence[LockedPackage]
    ) -> list[LockedPackage]:
        work = rattler.solve(
            self._sources([platform]),
            [rattler.MatchSpec(spec) for spec in specs],
            gateway=self._gateway,
            platforms=_subdirs([platform]),
            locked_packages=self._records_of(keep, platform),
            virtual_packages=_virtual_packages(platform, self.system),
            timeout=SOLVE_LIMIT,
            channel_priority=_PRIORITIES.get(self.channels.settings.priority, rattler.ChannelPriority.Flexible),
            exclude_newer=self.as_of,
            constraints=[rattler.MatchSpec(spec) for spec in constraints],
            channel_relations="disabled",  # A channel must not bring in others that the user did not name.
            add_pip_as_python_dependency=True,
            timestamp_policy="allow-missing",
        )
        try:
            records = self._fetching(work)
        except exceptions.SolverError as error:
            if "cancelled" in str(error).lower():
                message = f"the conda solver found no answer for {platform} in {SOLVE_LIMIT.seconds} s"
                raise GaveUp(message, hint="pin Python, which narrows the search") from error
            rows = str(error).removeprefix("Cannot solve the request because of: ").strip().splitlines()
            detail = "\n".join([row for row, _ in groupby(rows)][:25])  # A constraint is named for each build.
            raise NoSolution(f"the conda packages have no solution on {platform}", detail=detail) from error
        self.undated |= {record.file_name for record in records if record.timestamp is None}
        return sorted((locked_from(record, platform, self.channels) for record in records), key=lambda item: item.name)

    def available(self, names: Iterable[str], platforms: Sequence[str]) -> dict[str, list[rattler.RepoDataRecord]]:
        """Return every record of each name."""
        found: dict[str, list[rattler.RepoDataRecord]] = {name: [] for name in names}
        self._go_online()
        for records in self._fetching(self._query(list(found), platforms)):
            for record in records:
                found.setdefault(record.name.normalized, []).append(record)
        return found

    def _records_of(self, packages: Sequence[LockedPackage], platform: str) -> list[rattler.RepoDataRecord]:
        """The channels' own records of locked packages; the lock's word for one that has since been withdrawn."""
        if not packages:
            return []
        specs = [
            f"{package.name} =={package.version}" for package in packages
        ]  # rattler refuses a dot in a build here.
        work = self._query(specs, [platform])
        listed = {record.url: record for records in self._fetching(work) for record in records}
        by_build = {
            (record.name.normalized, str(record.version), str(record.build)): record
            for record in reversed(listed.values())
        }
        bases = tuple(str(source.base_url) for source in self._sources([platform]))
        kept = []
        for package in packages:
            own = record_from(package, self.channels)
            record = by_build.get((package.name, package.version, package.build))
            if record and record.file_name != own.file_name and own.url.startswith(bases):
                record = None  # The same build in the other archive format.
            if record := listed.get(own.url) or record or (own if own.url.startswith(bases) else None):
                if package.name == "python" and "pip" not in record.depends:
                    record.depends = [*record.depends, "pip"]  # rattler adds it only to records that it fetches itself.
                kept.append(record)
        return kept

    def _query(
        self, specs: Sequence[str], platforms: Sequence[str], *, with_needs: bool = False
    ) -> Coroutine[Any, Any, Iterable[list[rattler.RepoDataRecord]]]:
        subdirs = _subdirs(platforms)
        return self._gateway.query(
            self._sources(platforms), subdirs, specs, recursive=with_needs, channel_relations="disabled"
        )

    def _fetching(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            with contextlib.closing(work):
                if self._early:
                    self._early.result()
                return wait(work)
        except (exceptions.GatewayError, exceptions.FetchRepoDataError) as error:
            raise CouldNotTell(
                f"cannot read the channels ({', '.join(self.names)})",
                detail=str(error),
                hint="check the network, the channels' names and conda's remote_read_timeout_secs; "
                "`-c CHANNEL --override-channels` uses another",
            ) from error


def _subdirs(platforms: Sequence[str]) -> list[rattler.Subdir]:
    return [rattler.Subdir(name) for name in (*platforms, "noarch")]


def _virtual_packages(platform: str, floor: System) -> list[rattler.GenericVirtualPackage]:
    """A fixed, modest system, so that a lock does not depend on the machine that wrote it."""
    system, _, machine = platform.partition("-")
    versions = {
        "linux": {"__unix": "0", "__linux": "4.18", "__glibc": floor.glibc_on(platform)},
        "osx": {"__unix": "0", "__osx": floor.macos or MACOS},
        "win": {"__win": "10"},
    }[system] | ({"__cuda": floor.virtual_cuda} if floor.virtual_cuda and system != "osx" else {})
    rows = [(name, version, "0") for name, version in versions.items()]
    rows.append(("__archspec", "1", {"64": "x86_64", "32": "x86"}.get(machine, machine)))
    return [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString(build))
        for name, version, build in rows
    ]


class CondaEngine(Protocol):
    """Solves conda specs against a list of channels. `CondaSolver` is one."""

    names: tuple[str, ...]
    channels: Channels

    def solve(
        self,
        specs: Sequence[str],
        platform: str,
        *,
        constraints: Sequence[str] = (),
        keep: Sequence[LockedPackage] = (),
    ) -> list[LockedPackage]: ...

    def available(self, names: Iterable[str], platforms: Sequence[str]) -> dict[str, list[RepoDataRecord]]: ...
