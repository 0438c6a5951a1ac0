"""What the user leaves a bisection with."""

from collections.abc import Sequence

from envcheck.bisecting import saving
from envcheck.bisecting.bench import Bench, Boundary
from envcheck.model.report import Finding, Report, Section, lines
from envcheck.model.results import BisectResult
from envcheck.model.text import command_line, count, some


def bisect_report(
    boundaries: Sequence[Boundary],
    changes: Sequence[str],
    link: str | None,
    bench: Bench,
    saved: str | None,
    confirmed: bool,
) -> Report:
    """Return the boundaries, the constraint to add, and a text for a bug report."""
    sections = [lines("the smallest set of changes that fails", *changes)]
    findings = []
    for boundary in boundaries:
        labels = ("last bad", "first good") if boundary.is_fix else ("last good", "first bad")
        sides = (boundary.bad, boundary.good) if boundary.is_fix else (boundary.good, boundary.bad)
        rows = [
            *zip(labels, (side.label for side in sides), strict=True),
            ("failure", boundary.bad.failure),
        ]
        rows += [("upstream", link)] if link and boundary is boundaries[0] else []
        sections.append(Section(boundary.name, (*rows, ("constraint", saving.constraint(boundary)))))
        if boundary.hidden:
            message = (
                f"the answer is a range: {some(boundary.hidden, 8)} could not be tried, "
                f"so the change may be in any of them or in {sides[1].label}"
            )
            findings.append(Finding("unchecked", "warning", message, boundary.name))
        if boundary.bad.how != boundary.bad_end.how:
            message = (
                f"{boundary.name} {boundary.bad.label} fails in another way than the bad end, "
                f"{boundary.bad_end.label}, so this may be another fault"
            )
            hint = "make the command exit 125 on that other failure, and bisect again"
            findings.append(
                Finding(
                    "input",
                    "warning",
                    message,
                    boundary.name,
                    expected=boundary.bad_end.how,
                    found=boundary.bad.how,
                    hint=hint,
                )
            )
    first = boundaries[0] if boundaries else None
    text = _bug_report(first, bench) if first else None
    ran = [trial for trial in bench.trials if trial.ran]
    sections += [
        lines("for a bug report", *(text or "").splitlines()),
        lines(None, f"{count(len(ran), 'trial')}, {len(bench.trials) - len(ran)} skipped"),
    ]
    forward, backward = (first if first and first.is_fix == is_fix else None for is_fix in (False, True))
    if saved and first:
        state = "" if confirmed else ", unconfirmed"
        sections.append(
            lines(None, f"Saved {saved}{state}: `envcheck verify` runs it, and `envcheck lock` steers by it.")
        )
    elif saved:
        findings.append(Finding("unchecked", "warning", "nothing was saved: no release or commit could be named"))
    result = BisectResult(
        package=first.name if first else None,
        last_good=forward.good.label if forward else None,
        first_bad=forward.bad.label if forward else None,
        last_bad=backward.bad.label if backward else None,
        first_good=backward.good.label if backward else None,
        skipped=list(first.hidden) if first else [],
        packages=[{"name": item.name, "good": item.good.label, "bad": item.bad.label} for item in boundaries],
        changes=list(changes),
        trials=[
            {"candidate": trial.label, "verdict": trial.verdict, "ran": trial.ran, "output": trial.said}
            for trial in bench.trials
        ],
        upstream=link,
        constraint=saving.constraint(first) if first else None,
        bug_report=text,
        saved=saved if first else None,
    )
    return Report("bisect", findings=tuple(findings), sections=tuple(sections), result=result)


def _bug_report(boundary: Boundary, bench: Bench) -> str:
    what = f"The envcheck probe {bench.probe.id}" if bench.probe else f"`{command_line(bench.command)}`"
    inventory = bench.inventory()
    return "\n".join(
        [
            f"{what} passes with {boundary.name} {boundary.good.label} and fails with "
            f"{boundary.bad.label}, with the other Python packages unchanged.",
            f"Failure: {boundary.bad.failure}",
            f"Python {inventory.target.version} on {inventory.platform}.",
        ]
    )
