"""Take a target's inventory: ask its interpreter where it imports from, then read the metadata there."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from envcheck.base.cache import Cache, digest
from envcheck.base.files import Stamp, listing, stamps
from envcheck.base.platforms import platform_of
from envcheck.base.report import Target
from envcheck.base.values import replace
from envcheck.project.target import conda_meta, distributions, layout, overlaps
from envcheck.project.target.activation import activation_files, with_activation_scripts
from envcheck.project.target.guard import GUARD
from envcheck.project.target.installed import CondaPackage, Distribution, Inventory, Place
from envcheck.project.target.query import Facts, query

_PATH_VARIABLES = (
    "PYTHONPATH",
    "PYTHONHOME",
    "PYTHONNOUSERSITE",
    "PYTHONUSERBASE",
    "PYTHONPLATLIBDIR",
    "HOME",
    "APPDATA",
    GUARD,
)


def take_inventory(
    python: Path,
    chosen_by: str,
    cache: Cache,
    environ: dict[str, str] | None = None,
) -> Inventory:
    """Return the inventory of an interpreter, as it would run with these variables."""
    if environ is None:
        environ = dict(os.environ)
    variables = [environ.get(name) for name in _PATH_VARIABLES]
    key = ("inventory", str(python), variables, os.getcwd() if environ.get("PYTHONPATH") else None)
    inventory: Inventory | None = cache.get(*key)
    if inventory is None:
        inventory, watched, is_launcher = _read(python, environ)
        if is_launcher:  # A pyenv shim may start another interpreter next time.
            cache.can_replay = False
        else:
            cache.put(*key, value=inventory, watch=watched)
    return replace(inventory, target=replace(inventory.target, chosen_by=chosen_by))


def _read(python: Path, environ: dict[str, str]) -> tuple[Inventory, dict[str, Stamp], bool]:
    unreadable: list[tuple[str, str]] = []
    likely = str(python.parent if layout.is_conda(python.parent) else python.parent.parent)
    with ThreadPoolExecutor(1) as pool:
        # The records are read while the activation scripts and the interpreter run.
        reading = pool.submit(_conda_packages, likely, unreadable)
        environ = with_activation_scripts(Path(likely), environ)
        facts = query(python, environ)
        watched, conda = reading.result()
    if not layout.same_folder(likely, facts.prefix):
        unreadable.clear()
        watched, conda = _conda_packages(facts.prefix, unreadable)
    watched |= stamps([str(python), *activation_files(Path(likely))])
    inventory = _from_files(facts, environ, conda, watched, unreadable)
    return inventory, watched, not layout.same_folder(python, facts.executable)


def read_inventory(facts: Facts, environ: dict[str, str]) -> Inventory:
    """Return the inventory of an interpreter that has been asked already."""
    unreadable: list[tuple[str, str]] = []
    watched, conda = _conda_packages(facts.prefix, unreadable)
    return _from_files(facts, environ, conda, watched, unreadable)


def _from_files(
    facts: Facts,
    environ: dict[str, str],
    conda: list[CondaPackage],
    watched: dict[str, Stamp],
    unreadable: list[tuple[str, str]],
) -> Inventory:
    """Read the metadata on the import path. Each file that bears on the result is added to `watched`."""
    places = _places(facts, environ)
    watched |= stamps([facts.executable, os.path.join(facts.prefix, "pyvenv.cfg"), *places])
    watched |= stamps(filter(None, [facts.user_site, facts.site_packages]))
    watched |= stamps({path.removesuffix("c") for path in facts.started_with if path})
    found: list[Distribution] = []
    owners = {
        os.path.normcase(os.path.join(os.path.realpath(facts.prefix), path)): item
        for item in conda
        for path in item.metadata
    }
    for folder, place in places.items():
        watched |= stamps(_path_files(folder))
        found += _distributions(folder, place, owners, watched, unreadable)
    outside = [(folder, place) for folder, place in places.items() if place in ("pythonpath", "user-site")]
    loose = [module for folder, place in outside for module in overlaps.loose_modules(folder, place)]
    watched |= stamps(
        os.path.join(folder, name) for folder, _ in outside for name in listing(folder) if "." not in name
    )
    in_venv = not layout.same_folder(facts.prefix, facts.base_prefix)
    return Inventory(
        target=Target(
            python=facts.executable,
            version=facts.markers["python_full_version"],
            prefix=facts.prefix,
            kind="venv" if in_venv else _kind_of_base(Path(facts.prefix)),
            chosen_by="",
        ),
        platform=next((item.subdir for item in conda if item.name == "python" and item.subdir), None)
        or platform_of(facts.markers["sys_platform"], facts.markers["platform_machine"]),
        markers=facts.markers,
        conda=tuple(conda),
        distributions=tuple(found),
        loose=tuple(loose),
        clashes=tuple(overlaps.clashes(found)),
        unreadable=tuple(unreadable),
        displaced=tuple(_displaced(facts.prefix, conda, found)),
        variables=conda_meta.activation_variables(facts.prefix),
        site_packages=facts.site_packages,
        fingerprint=digest(facts, watched),
    )


def _path_files(folder: str) -> Iterator[str]:
    """Yield a folder's .pth files, and the folders that they name: an absent one joins the path when it appears."""
    for path in (os.path.join(folder, name) for name in listing(folder) if name.endswith(".pth")):
        yield path
        with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as stream:
            yield from (os.path.join(folder, line.strip()) for line in stream if not line.startswith(("#", "import")))


def _conda_packages(prefix: str, unreadable: list[tuple[str, str]]) -> tuple[dict[str, Stamp], list[CondaPackage]]:
    paths = conda_meta.record_paths(prefix)
    watched = stamps([os.path.join(prefix, "conda-meta"), os.path.join(prefix, "conda-meta", "state"), *paths])
    packages = []
    for path in paths:
        try:
            packages.append(conda_meta.read_package(path))
        except (OSError, ValueError, RecursionError) as error:
            unreadable.append((path, str(error)))
    return watched, packages


def _places(facts: Facts, environ: dict[str, str]) -> dict[str, Place]:
    """Each distinct entry of the import path, and how it got there."""
    if environ.get("PYTHONPATH"):
        pythonpath = {os.path.realpath(entry) for entry in environ["PYTHONPATH"].split(os.pathsep)}
    else:
        pythonpath = set()
    prefix, base = (os.path.join(os.path.realpath(path), "") for path in (facts.prefix, facts.base_prefix))
    places: dict[str, Place] = {}
    for folder in map(os.path.realpath, facts.path):
        if facts.user_site and folder == os.path.realpath(facts.user_site):
            places[folder] = "user-site"
        elif folder.startswith(prefix) and (folder not in pythonpath or _is_site(folder)):
            places[folder] = "environment"
        elif folder in pythonpath:
            places[folder] = "pythonpath"
        else:
            if folder.startswith(base):
                places[folder] = "inherited"
            else:
                places[folder] = "environment"
    return places


def _is_site(folder: str) -> bool:
    return os.path.basename(folder) in ("site-packages", "dist-packages")


def _distributions(
    folder: str,
    place: Place,
    owners: dict[str, CondaPackage],
    watched: dict[str, Stamp],
    unreadable: list[tuple[str, str]],
) -> list[Distribution]:
    """The distributions in one folder. Of two with one name, the one installed last comes first."""
    found = []
    for path in distributions.metadata_in(folder):
        if os.path.basename(path) in ("wsgiref.egg-info",) or os.path.basename(folder) == "lib-dynload":
            continue  # Python 2.7's own.
        watched |= stamps([path, distributions.header_file(path), os.path.join(path, "direct_url.json")])
        owner = owners.get(os.path.normcase(path))
        if watched[distributions.header_file(path)] is None and (owner or owners):
            continue  # What pip leaves of a conda package's metadata when it removes it.
        name = owner.name if owner and not _reinstalled(path, owner) else None
        try:
            found.append(distributions.read_distribution(path, place, name, in_site=_is_site(folder)))
        except (OSError, ValueError, RecursionError) as error:
            unreadable.append((path, getattr(error, "strerror", None) or str(error)))
    return sorted(found, key=lambda item: (item.key, -(watched[item.path] or (0,))[0]))


def _displaced(prefix: str, conda: list[CondaPackage], found: list[Distribution]) -> Iterator[tuple[str, str]]:
    """Conda packages whose metadata pip has removed or rewritten."""
    by_pip = {item.path for item in found if not item.owner}
    for package in conda:
        for relative, name in zip(package.metadata, package.provides, strict=True):
            path = os.path.join(os.path.realpath(prefix), os.path.normpath(relative))
            if path in by_pip or not os.path.exists(distributions.header_file(path)):
                yield package.name, name


def _reinstalled(path: str, owner: CondaPackage) -> bool:
    """Return whether pip put the same version over conda's.

    Some conda packages name pip as their installer from birth.
    """
    if distributions.installer(path) in ("conda", ""):
        return False
    try:
        _, entries = conda_meta.read_paths(owner.record)
        for name in ("INSTALLER", "RECORD"):
            ending = f"/{os.path.basename(path)}/{name}"
            entry = next((entry for entry in entries if entry.get("_path", "").endswith(ending)), None)
            if entry and entry.get("sha256") and not entry.get("prefix_placeholder"):
                actual = hashlib.sha256(Path(path, name).read_bytes()).hexdigest()
                if actual not in (entry["sha256"], entry.get("sha256_in_prefix")):
                    return True
    except (OSError, ValueError):
        pass
    return False


def _kind_of_base(prefix: Path) -> Literal["conda", "system"]:
    return "conda" if layout.is_conda(prefix) else "system"
