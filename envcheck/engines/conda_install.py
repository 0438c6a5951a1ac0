"""Install locked conda packages into a prefix with rattler."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

import platformdirs
import rattler

from envcheck.engines.channels import Channels
from envcheck.engines.conda_records import record_from
from envcheck.engines.conda_solver import wait
from envcheck.host.files import shown
from envcheck.model.errors import EnvcheckError
from envcheck.model.locks import LockedPackage
from envcheck.model.progress import Advance, Progress


class _Reporter(rattler.InstallerReporter):
    def __init__(self, advance: Advance, packages: int) -> None:
        self._advance = advance
        self._packages = packages

    def on_transaction_start(self, total_operations: int) -> None:
        self._advance(max(0, self._packages - total_operations))

    def on_transaction_operation_complete(self, operation: int) -> None:
        self._advance(1)


def _checked_cache() -> rattler.PackageCache:
    """rattler's usual package cache, with every file's hash checked before it is used."""
    usual = platformdirs.user_cache_path("rattler", appauthor=False, opinion=False) / "cache"
    root = os.environ.get("RATTLER_CACHE_DIR") or usual
    return rattler.PackageCache.new_layered([Path(root, "pkgs")], False, rattler.ValidationMode.full())


def install_conda(
    packages: Sequence[LockedPackage],
    prefix: Path,
    channels: Channels,
    progress: Progress,
    *,
    leave: Collection[str] = (),
    reinstall: Collection[str] = (),
) -> None:
    """Make the prefix hold these packages. Any other is removed, unless it is named in `leave`."""
    records = [record_from(package, channels) for package in packages]
    with progress.step("Installing conda packages", len(records)) as advance:
        work = rattler.install(
            records,
            prefix,
            ignored_packages=set(leave) or None,
            reinstall_packages=set(reinstall) or None,
            execute_link_scripts=True,
            show_progress=False,
            # A file that was edited in the prefix is a hard link into the package cache, so that copy is bad too.
            package_cache=_checked_cache() if reinstall else None,
            client=channels.client(),
            reporter=_Reporter(advance, len(records)),  # type: ignore[abstract]  # Its other methods are empty by design.
        )
        try:
            wait(work)
        except Exception as error:  # rattler's errors share no base class.
            mismatch = "hash" in str(error).lower() or "checksum" in str(error).lower()
            raise EnvcheckError(
                "a download does not match the hash in the lock"
                if mismatch
                else f"cannot install into {shown(prefix)}",
                detail=str(error),
                hint="restore the lock from version control, or check the mirror"
                if mismatch
                else "check the network and the free space; running it again completes the work",
            ) from error
