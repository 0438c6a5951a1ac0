"""Read what a file's local projects need, as far as their own files spell it out."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from envcheck.base.names import canonical
from envcheck.base.values import replace
from envcheck.project.formats.documents import read_document
from envcheck.project.requirements import Manifest, Requirement


def local_needs(requirements: Iterable[Requirement]) -> Iterator[Requirement]:
    """Yield the index packages that the local projects among the requirements depend on, with the extras asked for."""
    for local in requirements:
        if local.source is None or local.source.kind != "path" or local.constraint or local.optional:
            continue
        project = local_project(local)
        if project is None:
            continue
        chosen = project.choosing([f"extra:{canonical(name)}" for name in local.extras])
        for need in chosen.requirements:
            if not (need.source or need.optional or need.constraint or need.key == "python"):
                marker = " and ".join(f"({item})" for item in (local.marker, need.marker) if item)
                yield replace(need, marker=marker or None, selector=local.selector)


def local_project(requirement: Requirement) -> Manifest | None:
    """Return what the pyproject.toml of a requirement on a folder says, if there is one."""
    if requirement.source is None or requirement.source.kind != "path":
        return None
    path = Path(requirement.source.url, "pyproject.toml")
    if not path.is_file():
        return None
    project = read_document(path)
    if not isinstance(project, Manifest):
        return None
    return project.without_pixi or project
