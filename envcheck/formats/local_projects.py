"""Read what a file's local projects need, as far as their own files spell it out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from envcheck.formats.documents import read_document
from envcheck.model.names import canonical
from envcheck.model.requirements import Manifest, Requirement


def local_needs(requirements: Iterable[Requirement]) -> Iterator[Requirement]:
    """Yield the index packages that the local projects among the requirements depend on, with the extras asked for."""
    for local in requirements:
        if local.source is None or local.source.kind != "path" or local.constraint or local.optional:
            continue
        path = Path(local.source.url, "pyproject.toml")
        project = read_document(path) if path.is_file() else None
        if not isinstance(project, Manifest):
            continue
        chosen = (project.without_pixi or project).choosing([f"extra:{canonical(name)}" for name in local.extras])
        for need in chosen.requirements:
            if not (need.source or need.optional or need.constraint or need.key == "python"):
                marker = " and ".join(f"({item})" for item in (local.marker, need.marker) if item)
                yield replace(need, marker=marker or None, selector=local.selector)
