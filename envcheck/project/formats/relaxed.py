"""Apply to a manifest the changes that `--relax` recorded in a lock."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from envcheck.base.text import without_secrets
from envcheck.base.values import replace
from envcheck.project.formats.conda_spec import read_conda_spec
from envcheck.project.formats.notes import Line
from envcheck.project.formats.pip_spec import read_pip_spec
from envcheck.project.locks import Change
from envcheck.project.requirements import Manifest, Requirement

TO_PIP = "pip: "  # Starts the new form of a conda line that is taken from PyPI instead.
TO_CONDA = "conda: "  # The same for a pip line that is taken from conda.


def with_changes(
    requirements: Sequence[Requirement], changes: Iterable[Change], platform: str
) -> tuple[Requirement, ...]:
    """Return the requirements as changed. A line that has been edited since is left as it is now."""
    by_spec = {
        (change.manager, without_secrets(change.before)): change for change in changes if change.platform == platform
    }
    changed = []
    for item in requirements:
        change = by_spec.get((item.manager, item.identity))
        changed.append(item if change is None else changed_to(item, change.after))
    return tuple(changed)


def in_conda(manifest: Manifest) -> Manifest:
    """Return a project of PyPI packages as one for a conda environment, as `revive` takes it for ready builds."""
    return replace(manifest, conda=True, channels=("conda-forge",), only_own_channels=True)


def added_lines(changes: Iterable[Change], platform: str, folder: Path) -> list[Requirement]:
    """Return what `revive` has found a project to need, though none of its files says so."""
    specs = [change.after for change in changes if change.platform == platform and change.after and not change.before]
    line = Line("the lock", None, [])
    return [
        read_conda_spec(spec.removeprefix(TO_CONDA), line)
        if spec.startswith(TO_CONDA)
        else read_pip_spec(spec.removeprefix("-e "), line, folder, editable=spec.startswith("-e "))
        for spec in specs
    ]


def changed_to(requirement: Requirement, spec: str | None) -> Requirement:
    """Return the requirement with another spec, at the same place. With none, it applies nowhere."""
    if spec is None:
        return replace(requirement, selector="win and unix")
    line = Line(requirement.file, requirement.line, [])
    if spec.startswith(TO_CONDA) or (requirement.manager == "conda" and not spec.startswith(TO_PIP)):
        new = read_conda_spec(spec.removeprefix(TO_CONDA), line)
    else:
        new = read_pip_spec(spec.removeprefix(TO_PIP), line, Path())
    return replace(
        new,
        selector=requirement.selector,
        marker=requirement.marker,
        category=requirement.category,
        constraint=requirement.constraint,
        index=requirement.index,
    )
