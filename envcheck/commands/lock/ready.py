"""Make a lock of packages that are chosen already, by looking up their files."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from envcheck.base.errors import EnvcheckError, NoSolution
from envcheck.base.files import listing
from envcheck.base.platforms import series
from envcheck.base.reading import read_text
from envcheck.base.text import suggestion, without_secrets
from envcheck.base.values import replace
from envcheck.base.versions import marker_holds
from envcheck.check.catalog.loading import shipped_folder
from envcheck.project.formats.documents import read_lock
from envcheck.project.locks import Lock, LockedPackage, Provenance, lock_python
from envcheck.project.requirements import LOCATIONS, Manifest, index_ties
from envcheck.project.target.installed import Inventory
from envcheck.solve.conda.channels import Channels
from envcheck.solve.locks.output import assemble, output_format
from envcheck.solve.pypi.index_files import find_files, portable
from envcheck.solve.pypi.pip_settings import Options
from envcheck.solve.snapshot import snapshot


def environment_lock(
    inventory: Inventory, manifest: Manifest | None, sources: Sequence[Path], path: Path, proof: dict[str, Any]
) -> Lock:
    """Return the lock of an environment as it stands."""
    conda, platform, version = inventory.target.kind == "conda", inventory.platform, inventory.target.version
    options: Options = ()
    if manifest:
        applying = [item for item in manifest.requirements if marker_holds(item.marker, inventory.markers)]
        options = (*manifest.pip_options, *index_ties(applying))
    packages = snapshot(inventory)
    for item in packages:
        if item.manager == "conda" and not (item.files[0].url and item.files[0].md5):
            raise EnvcheckError(
                f"conda's record of {item.name} has no address or no hash",
                hint=f"install {item.name} again from a channel",
            )
    packages = _with_files(packages, version, platform, options, Path(inventory.target.python))
    indexes = tuple((option, without_secrets(value)) for option, value in options if option in LOCATIONS)
    python = series(version) if not conda else None
    provenance = Provenance(proof={platform: proof}, indexes=indexes, python=python, origin="environment")
    channels = sorted({item.channel for item in packages if item.channel})
    form = output_format(path, conda=conda, platforms=[platform])
    return assemble(path, form, {platform: packages}, provenance, channels, sources)


def _with_files(
    packages: Sequence[LockedPackage], python: str, platform: str, options: Options, interpreter: Path | None = None
) -> list[LockedPackage]:
    try:
        pip = find_files([item for item in packages if item.manager == "pip"], python, platform, options, interpreter)
    except NoSolution as error:
        raise NoSolution(
            "a pip package is on no index that envcheck knows",
            detail=error.detail,
            hint="add its index to the file or to your pip settings",
        ) from error
    return [
        *(item for item in packages if item.manager == "conda"),
        *portable(pip, python, platform, options),
    ]


def stack_names() -> list[str]:
    """Return the stacks that ship with envcheck."""
    folder = shipped_folder("lockfiles")
    return [name for name in listing(str(folder)) if (folder / name / "stack.yml").is_file()]


def read_stack(name: str) -> Lock:
    """Return a shipped stack."""
    if name not in stack_names():
        hint = suggestion(name, stack_names()) or "`envcheck lock --list-stacks` shows them"
        raise EnvcheckError(f"there is no stack called {name}", hint=hint)
    return read_lock(shipped_folder("lockfiles") / name / "stack.yml")


def stack_description(name: str) -> str:
    """Return the first comment in a stack's source."""
    return read_text(shipped_folder("lockfiles") / name / "environment.yml").split("\n")[0].removeprefix("# ")


def faults_of(lock: Lock, catalog: Collection[str]) -> list[str]:
    """Return the ids of the faults that a lock's proof reproduced."""
    proofs = lock.provenance.proof.values() if lock.provenance else ()
    return sorted({name for proof in proofs for name in proof.get("reproduced", ()) if name in catalog})


def stack_lock(name: str, path: Path) -> Lock:
    """Return a shipped stack with the addresses of the user's own mirrors."""
    shipped, channels = read_stack(name), Channels()
    form = output_format(path, conda=True, platforms=shipped.platforms)
    packages = {}
    for platform in shipped.platforms:
        own = [item for item in shipped.packages if item.platform == platform]
        found = _with_files(own, lock_python(shipped, platform) or "3", platform, ())
        on_index = {item.key: item for item in found if item.manager == "pip"}
        packages[platform] = [_addressed(item, on_index.get(item.key), channels) for item in own]
    provenance = replace(shipped.provenance or Provenance(), inputs={}, origin=f"stack {name}")
    return assemble(path, form, packages, provenance, shipped.channels, ())


def _addressed(package: LockedPackage, on_index: LockedPackage | None, channels: Channels) -> LockedPackage:
    if package.manager == "conda":
        return replace(
            package, files=(replace(package.files[0], url=channels.stored(channels.public(package.files[0].url))),)
        )
    if package.source:
        return package
    files = tuple(file for file in (on_index.files if on_index else ()) if file.sha256 == package.files[0].sha256)
    if not files:
        raise EnvcheckError(
            f"the index does not have {package.files[0].file_name} with the hash that the stack was proved with",
            hint="check the mirror in your pip settings",
        )
    return replace(package, files=files)
