"""What a lock is made from, where it goes, and what is there already."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from envcheck.formats.documents import merge, read_document, read_lock
from envcheck.host.files import shown
from envcheck.model.errors import EnvcheckError
from envcheck.model.locks import TOOLS, Lock
from envcheck.model.options import LockOptions
from envcheck.model.requirements import Manifest
from envcheck.project.declared import lock_beside, lock_places, sources_of


def read_sources(paths: Sequence[Path]) -> Manifest:
    """The files as one manifest."""
    documents = [read_document(path) for path in paths]
    for document in documents:
        if isinstance(document, Lock):
            raise EnvcheckError(
                "this is a lock, not a file of requirements",
                file=document.file,
                hint="name the file that it was made from",
            )
    return merge([document for document in documents if isinstance(document, Manifest)])


def lock_inputs(paths: Sequence[Path], options: LockOptions) -> tuple[Sequence[Path], Manifest, Path, Lock | None]:
    """Return the sources, their manifest, where the lock goes, and the lock that is there."""
    output = Path(options.output) if options.output else None
    manifest = read_sources(paths)
    if output and os.path.realpath(output) in map(os.path.realpath, (*manifest.files, *manifest.included)):
        raise EnvcheckError(
            "the lock would overwrite its own source",
            file=shown(output),
            hint="name another file with -o, or keep the requirements in requirements.in",
        )
    earlier = existing_lock(output) if output else lock_beside(paths, manifest)
    if output and earlier is None:
        earlier = next((lock for lock in [lock_beside(paths, manifest)] if lock and lock.format in TOOLS), None)
    # Another tool's pins are taken over, and its file is left to it.
    if earlier is None and output is None and paths[0].suffix == ".in":
        with contextlib.suppress(EnvcheckError):
            earlier, output = read_lock(paths[0].with_suffix(".txt")), lock_places(paths[0], manifest)[0]
    if earlier and earlier.format in TOOLS and output is None:
        output = lock_places(paths[0], manifest)[0]
    recorded = sources_of(earlier) if earlier and not options.files else []
    if len(recorded) > 1 and all(map(os.path.isfile, recorded)):
        paths, manifest = recorded, read_sources(recorded)
    usual, second = lock_places(paths[0], manifest)[:2]
    return paths, manifest, output or (Path(earlier.file) if earlier else second if usual.exists() else usual), earlier


def existing_lock(path: Path) -> Lock | None:
    """The lock that is about to be replaced. Any other file there is the user's, and stops the run."""
    if not path.exists() or (path.is_file() and not path.read_bytes().strip()):
        return None
    try:
        return read_lock(path)
    except EnvcheckError as error:
        raise EnvcheckError(
            f"will not overwrite a file that is not a lock: {error.message}",
            file=error.file,
            line=error.line,
            hint="move it away, or name another file with -o",
        ) from error
