"""List a package's files on the indexes that uv would search with the user's settings."""

import io
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx2
from msgspec import Struct
from packaging.utils import InvalidSdistFilename, InvalidWheelFilename, parse_sdist_filename, parse_wheel_filename
from packaging.version import Version
from unearth import Link
from unearth.collector import (
    LinkCollectError,
    collect_links_from_location,
    fetch_page,
    parse_html_page,
    parse_json_response,
)

from envcheck.base.errors import CouldNotTell
from envcheck.base.names import canonical
from envcheck.project.locks import Artifact
from envcheck.solve.downloads import Address, RemoteFile, Unreadable, cache_folder
from envcheck.solve.pypi.index_client import client_for, places_for
from envcheck.solve.pypi.pip_settings import Options, is_flat

_LARGEST_SOURCE = 2**21  # For a look at its metadata.
_LARGEST_WHEEL = 2**25  # The same, from a server that has no ranges.


class _Forbidden(CouldNotTell):
    """An index has answered 403."""


class ReleaseFile(Struct, frozen=True):
    """A wheel or a source archive of one release."""

    version: Version
    link: Link


class PackageIndex:
    """The indexes and the folders of files, in their order of priority."""

    def __init__(self, options: Options = ()) -> None:
        self._places = places_for(options)
        self.client = client_for(options, self._places)

    def files(self, name: str) -> list[ReleaseFile]:
        """Return a package's files that are not yanked."""
        name = canonical(name)
        indexes, folders = self._places.indexes, self._places.folders
        if name in self._places.ties:
            indexes, folders = [self._places.ties[name]], []
        links = [link for place in folders for link in collect_links_from_location(self.client, _link(place), True)]
        refusals = []
        for index in indexes:
            try:
                found = self._page(index, name)
            except _Forbidden as refusal:  # An index in a bucket says this of a package that it lacks.
                refusals.append(refusal)
                continue
            links += found
            if found and self._places.takes_first:
                break
        if refusals and not links and len(refusals) == len(indexes):
            raise refusals[0]
        versions = ((link, _version_of(link.filename, name)) for link in links if not link.is_yanked)
        return [ReleaseFile(version, link) for link, version in versions if version]

    def metadata(self, name: str) -> list[str]:
        """Return the METADATA of each release that has a wheel, as far as the index serves it."""
        wheels = {file.version: file.link for file in self.files(name) if file.link.is_wheel}

        with ThreadPoolExecutor(8) as pool:
            return list(filter(None, pool.map(self._beside, (link.url_without_fragment for link in wheels.values()))))

    def metadata_of(self, file: Artifact) -> str | None:
        """Return one file's metadata: what the index keeps beside it, else its own. None means that neither was had."""
        is_wheel = file.file_name.endswith(".whl")
        if text := self._beside(file.url):
            return text
        address = Address(file.url, file.file_name, file.sha256, {}, _LARGEST_WHEEL if is_wheel else _LARGEST_SOURCE)
        try:
            remote = RemoteFile(self.client, address, cache_folder())
            if is_wheel:
                wheel = zipfile.ZipFile(remote)
                content = wheel.read(next(name for name in wheel.namelist() if name.endswith(".dist-info/METADATA")))
            else:
                with tarfile.open(fileobj=io.BytesIO(remote.read(_LARGEST_SOURCE))) as archive:
                    member = archive.extractfile(next(item for item in archive if item.name.endswith("/PKG-INFO")))
                    content = member.read() if member else b""
        except (Unreadable, CouldNotTell, OSError, EOFError, StopIteration, zipfile.BadZipFile, tarfile.TarError):
            return None
        return content.decode("utf-8", "replace")

    def _beside(self, url: str) -> str | None:
        try:
            return str(self.client.get(url + ".metadata").raise_for_status().text)
        except httpx2.HTTPError:
            return None

    def _page(self, index: str, name: str) -> list[Link]:
        location = _link(index)
        if location.is_file:
            folder = location.file_path if is_flat(str(location.file_path)) else location.file_path / name
            if not folder.is_dir():
                return []
            return list(collect_links_from_location(self.client, Link.from_path(folder), expand=True))
        try:
            page = fetch_page(self.client, Link(f"{index.rstrip('/')}/{name}/"))
        except (LinkCollectError, httpx2.HTTPError) as error:
            if "(404)" in str(error):
                return []
            hint = "check the network, and the index in your pip settings"
            kind = _Forbidden if "(403)" in str(error) else CouldNotTell
            raise kind(f"cannot list the releases of {name}", detail=str(error), hint=hint) from error
        if "json" in page.content_type:
            return list(parse_json_response(page))
        return list(parse_html_page(page))


def _link(place: str) -> Link:
    return Link(place) if "://" in place else Link.from_path(place)


def _version_of(file_name: str, name: str) -> Version | None:
    """Return the release that a file is of, or None if it is no wheel or source archive of this package."""
    try:
        if file_name.endswith(".whl"):
            found, version = parse_wheel_filename(file_name)[:2]
        else:
            found, version = parse_sdist_filename(file_name)
    except (InvalidWheelFilename, InvalidSdistFilename):
        return None
    return None if found != name else version
