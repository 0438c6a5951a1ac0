"""What `envcheck lock` says."""

from collections.abc import Iterator, Sequence

from envcheck.base.names import family, pypi_name
from envcheck.base.report import Finding, Report, Section, lines
from envcheck.base.text import count, some
from envcheck.base.values import replace
from envcheck.check.builds import cuda_of
from envcheck.check.cuda import needs_in_words
from envcheck.check.drift.wording import change_data, change_sections
from envcheck.check.verdict.wording import finding_for
from envcheck.commands.lock.platform import Locked
from envcheck.commands.lock.result import LockResult
from envcheck.commands.lock.solving import Solved
from envcheck.search.steering import Unavoidable
from envcheck.solve.fitting import builds_in
from envcheck.solve.locks.job import Job
from envcheck.solve.solution import Held

_UPDATE = {"uv": "uv lock --upgrade-package", "pixi": "pixi update", "poetry": "poetry update"}


def summarised(report: Report, locks: Sequence[tuple[Job, Solved]]) -> Report:
    """Return the report with what was relaxed, held back and changed in each lock. The JSON describes the first."""
    job, solved = locks[0]
    results = solved.results
    outcome = LockResult(
        lock=solved.lock.file if not job.managed else None,
        platforms=list(results),
        proof={platform: result.proof.record for platform, result in results.items()},
        held_back=[held_by_fault(item) for result in results.values() for item in result.held],
        relaxed=[change for result in results.values() for change in result.changes],
        changes={platform: change_data(solved.changes.get(platform, [])) for platform in results},
        locks=[item.lock.file for _, item in locks if not job.managed],
        builds=[
            {"name": built.name, "build": str(built.build), "lock": item.lock.file, "platform": platform}
            for _, item in locks
            for platform, result in item.results.items()
            for built in builds_in(result.solution.packages, platform).values()
        ],
    )
    return replace(report, sections=tuple(section for pair in locks for section in _sections(*pair)), result=outcome)


def _builds_in_words(result: Locked, platform: str) -> Iterator[str]:
    builds = builds_in(result.solution.packages, platform).values()
    by_build: dict[str, list[str]] = {}
    for item in builds:
        by_build.setdefault(item.build.words, []).append(str(item))
    yield from (f"    built for {words}: {some(names, 6)}" for words, names in by_build.items())
    newest = cuda_of(builds)
    if newest and (needs := needs_in_words(newest.build.cuda or "")):
        yield f"    {needs}"


def _sections(job: Job, solved: Solved) -> list[Section]:
    results, managed = solved.results, job.managed
    sections, summary = list[Section](), [f"Wrote {solved.lock.file}"]
    if managed:
        summary = [f"{managed.format} manages this project, so no second lock was written; `-o FILE` writes one"]
    for platform, result in results.items():
        suffix = f" on {platform}" if len(results) > 1 else ""
        suffix += f" in {solved.lock.file}" if job.locks else ""
        relaxed = (str(item) for item in result.changes)
        sections += [lines(f"relaxed{suffix}", *relaxed), lines(f"held back{suffix}", *map(held_by_fault, result.held))]
        # Another tool's lock also has the groups that were not solved here.
        changes = [item for item in solved.changes.get(platform, []) if not managed or item.kind.endswith("graded")]
        sections += change_sections(changes, suffix)
        managers = [item.manager for item in result.solution.packages]
        sizes = " and ".join(count(managers.count(name), f"{name} package") for name in sorted(set(managers)))
        summary.append(f"  {platform}: {sizes or 'no package'}, {result.proof.record['status']}")
        summary += _builds_in_words(result, platform)
        if managed and changes:
            pins = [
                f"{item.name}=={item.after.version}" if managed.format == "uv" and item.after else item.name
                for item in changes
            ]
            summary.append(f"  to move these pins, run `{_update(pins, managed.format)}`")
    if job.as_of:
        sections.append(
            lines(f"as of {job.as_of.date()} is approximate for", *dict.fromkeys(_approximate(job, solved)))
        )
    return [*sections, lines(None, *summary)]


def refusal(error: Unavoidable, job: Job) -> Finding:
    """Return the fault that stands in the way, and the user's choices."""
    finding = finding_for(error.obstacle.reason)
    names = {
        item: item.key if item.manager == "pip" else pypi_name(item.name) or item.key for item in error.requirements
    }
    pins = [
        item
        for item, name in names.items()
        if (item.version or item.source) and family(name) in error.obstacle.versions
    ]
    choices = []
    if error.kept:
        choices = [f"run `{_update(error.kept, job.managed.format if job.managed else None)}`"]
    choices += [f"change the pin {item.spec} at {item.file}:{item.line}" for item in pins]
    choices.append(f"pass --ignore {finding.probe}" if finding.code == "fault" else "pass --no-prove")
    if error.kept:
        why = "the lock has that pin"
    elif pins:
        why = "no solution within the pins avoids it"
    else:
        why = "no release back to the previous minor series avoids it"
        if error.obstacle.everyone:
            why = "no solution avoids it"
    hint = "; ".join(filter(None, [finding.hint, ", or ".join(choices)]))
    return replace(finding, message=f"{finding.message}, and on {error.platform} {why}; nothing was written", hint=hint)


def _update(names: Sequence[str], tool: str | None) -> str:
    command = _UPDATE[tool] if tool else "envcheck lock --update"
    separator = f" {command.split()[-1]} " if "--" in command else " "
    return f"{command} {separator.join(names)}"


def held_by_fault(held: Held) -> str:
    finding = finding_for(held.reason)
    choice = f"{held.name} {held.version or 'left out'}"
    if held.version and held.instead_of not in (None, held.version):
        choice += f", not {held.instead_of}"
    place = f", used at {finding.file}:{finding.line}" if finding.file else ""
    return f"{choice}: {finding.message} ({finding.id}{place})"


def _approximate(job: Job, solved: Solved) -> Iterator[str]:
    """Yield what a date cannot pin down."""
    for platform, result in solved.results.items():
        conda = [item for item in result.solution.packages if item.manager == "conda"]
        pip = [item for item in result.solution.packages if item.manager == "pip"]
        if job.solver and (undated := sum(item.files[0].file_name in job.solver.undated for item in conda)):
            yield f"{count(undated, 'conda record')} on {platform} with no date, which may be later ones"
        yield from (
            f"{item.name}, whose git ref is taken as it is today" for item in pip if item.source and item.source.ref
        )
        if any(item.key == "setuptools" for item in pip):
            yield "setuptools, which builds need at a current release"
    if job.solver:
        yield "conda's dependency records, which channels correct after the fact"
