"""What `envcheck lock` says of a lock that it has written."""

import datetime
from dataclasses import replace

from envcheck.drift.difference import Difference
from envcheck.model.locks import Lock
from envcheck.model.report import Report, lines
from envcheck.model.text import count
from envcheck.solve import old_pip
from envcheck.solve.conda_solver import CondaSolver
from envcheck.workflows.diff import change_data, change_sections
from envcheck.workflows.lock_platform import Locked


def summarised(
    report: Report,
    lock: Lock,
    results: dict[str, Locked],
    changes: dict[str, list[Difference]],
    solver: CondaSolver | None,
    as_of: datetime.datetime | None,
) -> Report:
    """The report, with what was relaxed, held back and changed on each platform."""
    sections, summary, approximate = [], [f"Wrote {lock.file}"], []
    for platform, result in results.items():
        assert result.solution is not None
        suffix = f" on {platform}" * (len(results) > 1)
        sections.append(
            lines(
                f"relaxed{suffix}",
                *(f"{item.before} → {item.after or 'left out'}: {item.why}" for item in result.changes),
            )
        )
        sections.append(lines(f"held back{suffix}", *result.held))
        sections += change_sections(changes.get(platform, []), suffix)
        packages = result.solution.packages
        conda = sum(item.manager == "conda" for item in packages)
        sizes = [
            count(size, f"{name} package") for name, size in (("conda", conda), ("pip", len(packages) - conda)) if size
        ]
        summary.append(f"  {platform}: {' and '.join(sizes) or 'no package'}, {result.proof['status']}")
        undated = [
            item.name
            for item in packages
            if solver and item.manager == "conda" and item.files[0].file_name in solver.undated
        ]
        approximate += [
            f"{count(len(undated), 'conda record')} on {platform} with no date, which may be later ones"
        ] * bool(undated)
        approximate += [
            f"{item.name}, whose git ref is taken as it is today"
            for item in packages
            if item.source and item.source.ref
        ]
        approximate += [
            "setuptools, which builds need at a current release"
            for item in packages
            if (item.manager, item.key) == ("pip", "setuptools")
        ]
        if conda < len(packages) and old_pip.is_old(result.solution.python):
            approximate.append(f"the pip packages: the resolver for Python {result.solution.python} knows no dates")
    if as_of:
        approximate += ["conda's dependency records, which channels correct after the fact"] * bool(solver)
        sections.append(lines(f"as of {as_of.date()} is approximate for", *dict.fromkeys(approximate)))
    data = {
        "lock": lock.file,
        "platforms": list(results),
        "proof": {platform: result.proof for platform, result in results.items()},
        "held_back": [line for result in results.values() for line in result.held],
        "relaxed": [change for result in results.values() for change in result.changes],
        "changes": {platform: change_data(changes.get(platform, [])) for platform in results},
    }
    return replace(report, sections=(*sections, lines(None, *summary)), data=data)


_UPDATE = {"uv": "uv lock --upgrade-package", "pixi": "pixi update", "poetry": "poetry update"}


def with_tool_hints(report: Report, tool: str) -> Report:
    """Return the report with the managing tool's own command for moving a pin."""
    findings = (
        replace(
            item,
            hint=item.hint
            and item.hint.replace("envcheck lock --update", _UPDATE[tool]).replace(
                " --update ", " -P " if tool == "uv" else " "
            ),
        )
        for item in report.findings
    )
    return replace(report, findings=tuple(findings))


def managed_summary(report: Report, lock: Lock, changes: dict[str, list[Difference]]) -> Report:
    """Return the report for a project whose lock is another tool's to write."""
    moved = {item.name: item.after for found in changes.values() for item in found if item.kind.endswith("graded")}
    sections = [
        section
        for found in changes.values()
        for section in change_sections([item for item in found if item.name in moved])
    ]
    summary = [f"{lock.format} manages this project, so no second lock was written; `-o FILE` writes one"]
    if moved:
        pins = [f"{name}=={held.version}" if held and lock.format == "uv" else name for name, held in moved.items()]
        summary.append(
            f"to move its pins, run `{_UPDATE[lock.format]} {(' -P ' if lock.format == 'uv' else ' ').join(pins)}`"
        )
    else:
        summary.append(f"the pins in {lock.file} need not move")
    data = {"lock": None, "changes": {platform: change_data(found) for platform, found in changes.items()}}
    return replace(report, sections=(*sections, lines(None, *summary)), data=data)
