"""Say which flag adds an extra or a group that the code needs, and that a lock has left out."""

from collections.abc import Sequence

from envcheck.base.names import canonical
from envcheck.base.report import Finding
from envcheck.base.values import replace
from envcheck.check.history import Histories
from envcheck.project.requirements import Manifest


def hint_for(modules: Sequence[str], manifest: Manifest, histories: Histories) -> str | None:
    """Return the way to add the first of some modules or programs that only an extra or a group has."""
    required = {item.key for item in manifest.requirements if not item.optional}
    for module in (name.partition(".")[0] for name in modules):
        keys = {canonical(module), histories.distribution_of(module)} - required
        for item in manifest.requirements:
            kind, _, name = next(iter(item.groups), "").partition(":")
            if item.key in keys and kind in ("extra", "group"):
                return f"{item.name} is in the {kind} `{name}`, which was left out: add `--{kind} {name}`"
    return None


def with_hint(finding: Finding, manifest: Manifest, histories: Histories) -> Finding:
    """Return a finding of a module that is not installed with the flag that adds it, if one does."""
    if finding.code != "unavailable" or not finding.subject:
        return finding
    return replace(finding, hint=hint_for([finding.subject], manifest, histories) or finding.hint)
