"""Which Python distributions conda packages hold, told from their file lists."""

import asyncio
import contextlib
import re
from collections.abc import Sequence

from packaging.version import InvalidVersion, Version
from rattler.networking import Client
from rattler.package_streaming import PackageArchive, download_and_extract

from envcheck.base.cache import Cache
from envcheck.base.errors import CouldNotTell
from envcheck.base.files import scratch
from envcheck.base.names import needed_name, pypi_name
from envcheck.project.locks import LockedPackage
from envcheck.project.target.distributions import path_of_url
from envcheck.project.target.installed import distribution_in
from envcheck.solve.conda.channels import Channels
from envcheck.solve.conda.solver import wait
from envcheck.solve.solution import Provided

_METADATA = re.compile(r"^(?:lib/python[^/]*/|[Ll]ib/)?site-packages/([^/]+\.(?:dist-info|egg-info|egg))(?:/|$)")


def provided_by(packages: Sequence[LockedPackage], channels: Channels, cache: Cache) -> dict[str, Provided]:
    """Return each PyPI name that the packages provide."""
    pythonic = [item for item in packages if "python" in map(needed_name, item.depends)]
    known: dict[str, list[str]] = cache.get("conda contents") or {}
    if unknown := [item for item in pythonic if _key(item) not in known]:
        urls = [channels.public(item.files[0].url) for item in unknown]
        known |= dict(zip(map(_key, unknown), wait(_list_all(urls, channels.client())), strict=True))
        cache.put("conda contents", value=known)
    provided = {}
    for package in pythonic:
        contents = [distribution_in(name) for name in known[_key(package)] if name]
        if known[_key(package)] == [""] and (name := pypi_name(package.name)):  # Modules, but no metadata.
            contents = [(name, package.version)]
        for name, version in contents:
            usable = [
                normal for text in (version, package.version) if (normal := _normalised(text)) and normal != "0.0.0"
            ]
            provided[name] = Provided(usable[0] if usable else "0", package.name)
    return provided


def _key(package: LockedPackage) -> str:
    return f"{package.files[0].file_name} {package.files[0].sha256 or package.files[0].md5}"


def _normalised(version: str) -> str | None:
    try:
        return str(Version(version))
    except InvalidVersion:
        return None


async def _list_all(urls: Sequence[str], client: Client) -> list[list[str]]:
    slots = asyncio.Semaphore(16)

    async def one(url: str) -> list[str]:
        async with slots:
            paths = await _paths_in(url, client)
        names = sorted({match[1] for path in paths if (match := _METADATA.match(path))})
        if not names and any("site-packages/" in path for path in paths):
            return [""]
        return names

    return await asyncio.gather(*map(one, urls))


async def _paths_in(url: str, client: Client) -> list[str]:
    """Return the paths of a package's files. rattler's errors share no base class."""
    with contextlib.suppress(Exception):
        return await _listed_paths(url, client)
    # A package from before 2017 has no such list, and rattler reads some newer archives only as a whole.
    try:
        return await _unpacked_paths(url, client)
    except Exception as error:
        name = url.rsplit("/", 1)[1]
        raise CouldNotTell(f"cannot look into {name}", detail=str(error), hint="check the network") from error


async def _listed_paths(url: str, client: Client) -> list[str]:
    if url.startswith("file:"):
        archive = await PackageArchive.from_path(path_of_url(url))
    else:
        archive = await PackageArchive.from_url(client, url)
    return [entry.relative_path.as_posix() for entry in (await archive.paths_json()).paths]


async def _unpacked_paths(url: str, client: Client) -> list[str]:
    with scratch() as folder:
        await download_and_extract(client, url, folder)
        return [path.relative_to(folder).as_posix() for path in folder.rglob("*")]
