"""A requirements.txt of exact pins, as a lock."""

import re
from pathlib import Path

from envcheck.base.names import canonical
from envcheck.base.text import without_secrets
from envcheck.base.values import replace
from envcheck.project.formats import provenance as recorded
from envcheck.project.formats.lock_parts import HEADER, path_in_project, relative_path
from envcheck.project.formats.notes import Line, quoted
from envcheck.project.locks import Artifact, Lock, LockedPackage, Provenance
from envcheck.project.requirements import TORCH_BACKEND, Manifest, Requirement


def as_lock(manifest: Manifest, text: str = "") -> Lock:
    """Return the lock that a file of pins amounts to. `text` may hold envcheck's record in its comments."""
    file = manifest.files[0]
    if manifest.conda:
        raise Line(file, None, []).error(
            "this file lists requirements, and is not a lock", "make one from it with `envcheck lock`"
        )
    fields = recorded.from_comments(text)
    provenance = recorded.decode(fields, file) or Provenance(origin="pins")
    wanted = [
        item for item in manifest.requirements if not item.constraint and not item.optional and item.key != "python"
    ]
    if not wanted and not fields:
        raise Line(file, 1, []).error(
            "the file lists no package, so it is not a lock", "restore it, or delete it and lock again"
        )
    requires_python = f"=={provenance.python}.*" if provenance.python else None
    return Lock(
        file=file,
        format="requirements",
        packages=tuple(_package(requirement, provenance) for requirement in wanted),
        platforms=recorded.field(fields, "platforms"),
        sources=recorded.field(fields, "sources"),
        requires_python=requires_python,
        provenance=replace(provenance, indexes=(*manifest.pip_options, *provenance.indexes)),
        findings=manifest.findings,
    )


def _package(requirement: Requirement, provenance: Provenance) -> LockedPackage:
    pin = re.fullmatch(r"===?([^,*]+)", requirement.version)
    source = requirement.source
    if pin is None and source is None:
        line = Line(requirement.file, requirement.line, [])
        raise line.error(
            f"{quoted(requirement.spec)} is not an exact pin, so this file is not a lock",
            "make one from it with `envcheck lock`",
        )
    name = requirement.name if re.fullmatch(r"\w[\w.-]*", requirement.name) else "project"
    hashes = [item.removeprefix("sha256:") for item in requirement.hashes if item.startswith("sha256:")]
    if source and source.pinned_commit:
        source = replace(source, commit=source.pinned_commit, ref=provenance.refs.get(canonical(name)))
    elif source and source.kind == "url" and hashes:
        source = replace(source, sha256=hashes[0])
    files = () if source else tuple(Artifact("", sha256) for sha256 in hashes)
    return LockedPackage(
        name, pin[1] if pin else "", "pip", marker=requirement.marker, files=files, source=source, line=requirement.line
    )


def write_pins(lock: Lock, folder: Path) -> str:
    """Return the file's text. pip refuses hashes beside a repository or a folder, so such a lock has none."""
    hashed = all(package.source is None or package.source.kind == "url" for package in lock.packages)
    indexes = lock.provenance.indexes if lock.provenance else ()
    options = [item for item in indexes if item[0] != TORCH_BACKEND]  # pip has no such option.
    provenance = lock.provenance and replace(lock.provenance, indexes=tuple(set(indexes) - set(options)))
    rows = [HEADER, *recorded.as_comments(recorded.encode(provenance, sources=lock.sources, platforms=lock.platforms))]
    rows += [f"{option} {without_secrets(value)}".strip() for option, value in options]
    for package in sorted(lock.packages, key=lambda item: (item.key, item.marker or "")):
        source = package.source
        if source and source.kind == "path":
            row = ("-e " if source.editable else "") + relative_path(source.url, folder)
        elif source:
            row = path_in_project(source.url, folder) or f"{package.key} @ {without_secrets(source.address())}"
        else:
            row = f"{package.key}=={package.version}"
        hashes = [source.sha256] if source else [file.sha256 for file in package.files]
        parts = [f"{row} ; {package.marker}" if package.marker else row]
        rows.append(
            " \\\n    ".join(parts + [f"--hash=sha256:{value}" for value in sorted(filter(None, hashes)) if hashed])
        )
    return "\n".join([*rows, ""])
