"""The lock that is to be installed or packed, and what its sources add to it."""

import contextlib
import os
from pathlib import Path

from msgspec import Struct

from envcheck.base.cache import Cache
from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown
from envcheck.base.machine import this_platform
from envcheck.base.text import some, without_secrets
from envcheck.base.values import replace
from envcheck.check.builds import builds_of, cuda_of
from envcheck.check.declared import sources_of
from envcheck.check.drift.staleness import as_inventory
from envcheck.check.lock_sets import NO_CUDA, set_of, suiting
from envcheck.check.probing.gpu_facts import cards_here, driver_cuda
from envcheck.project.file_names import LOCK_FILES
from envcheck.project.formats.documents import read_lock
from envcheck.project.locks import Lock
from envcheck.project.project import Project
from envcheck.project.requirements import UV_SETTING, Manifest, index_ties
from envcheck.solve.installer import Installer
from envcheck.solve.locks.inputs import read_sources
from envcheck.solve.pypi.pip_settings import NO_ISOLATION


class Chosen(Struct, frozen=True):
    """A lock, and where it is one of several, the sentence that says why it was taken."""

    lock: Lock
    why: tuple[str, ...] = ()


def lock_to_install(name: str | os.PathLike[str] | None, project: Project, cache: Cache) -> Chosen:
    """Return the lock of a name, or with none the project's that suits this machine."""
    path = Path(name) if name else project.find(LOCK_FILES, ["requirements.txt"])
    if path is None:
        hint = "write one with `envcheck lock`, or name it"
        raise EnvcheckError("there is no conda-lock.yml or pylock.toml here", hint=hint)
    lock = read_lock(path)
    return Chosen(lock) if name else for_this_machine(lock, project, cache)


def for_this_machine(lock: Lock, project: Project, cache: Cache) -> Chosen:
    """Return, of the locks for several builds, the one that suits the driver and the card."""
    locks = {}
    for build, path in set_of(lock).items():
        if not path.is_file():
            message = f"the lock for --cuda {build} is missing"
            raise EnvcheckError(message, file=shown(path), hint="run `envcheck lock`, or name one that is there")
        locks[build] = read_lock(path)
    if not locks:
        return Chosen(lock)
    driver = driver_cuda(cache) if project.device != "cpu" else None
    built_for = {build: _built_for(item) or build for build, item in locks.items()}
    build, why = suiting(built_for, driver, cards_here() if driver else [])
    if project.device == "cpu":
        why = "the settings ask for the CPU"
    others = some(item.file for item in locks.values() if item is not locks[build])
    device = "the CPU" if build == NO_CUDA else f"CUDA {build}"
    return Chosen(locks[build], (f"Took {locks[build].file}, for {device}: {why}. To take {others}, name it.",))


def _built_for(lock: Lock) -> str | None:
    packages = [item for item in lock.packages if item.platform in (None, this_platform())]
    newest = cuda_of(builds_of(as_inventory(packages, this_platform(), "3")).values())
    return newest.build.cuda if newest else None


def sources_at_hand(lock: Lock) -> Manifest | None:
    """Return what the lock was made from, if all of it is at hand."""
    try:
        return None if not lock.sources else read_sources(sources_of(lock))
    except EnvcheckError:
        return None


def lend_credentials(lock: Lock, sources: Manifest | None, installer: Installer) -> Lock:
    """A lock holds no secrets. Its sources may, so their spelling of each address is used."""
    options = [*sources.pip_options, *index_ties(sources.requirements)] if sources else []
    installer.options = [*installer.options, *(item for item in options if item[0] == UV_SETTING)]
    if lock.provenance and lock.provenance.without_isolation:
        installer.options = [*installer.options, NO_ISOLATION]
    addresses = [value for _, value in options]
    addresses += [item.source.url for item in (sources.requirements if sources else ()) if item.source]
    secret = {without_secrets(address): address for address in addresses}
    for option, value in lock.provenance.indexes if lock.provenance else ():
        if value.startswith("."):
            located = os.path.abspath(Path(lock.file).parent / value)
        else:
            located = secret.get(value, value)
        installer.options = [*installer.options, (option, located)]
    for channel in sources.channels if sources else ():
        with contextlib.suppress(EnvcheckError):
            installer.channels.addresses(channel)
    packages = (
        replace(item, source=item.source and replace(item.source, url=secret.get(item.source.url, item.source.url)))
        for item in lock.packages
    )
    return replace(lock, packages=tuple(packages))
