"""Mend the lines that never named an installable release: wrong names, and paths from another machine."""

import contextlib
import datetime
import re
from collections.abc import Sequence

from envcheck.base.errors import EnvcheckError, InstallFailed, NoSolution
from envcheck.base.names import PLACEHOLDERS
from envcheck.base.platforms import series
from envcheck.base.python_series import MODERN_PYTHONS
from envcheck.base.values import replace
from envcheck.project.locks import Change, LockedPackage
from envcheck.project.requirements import Requirement
from envcheck.search.relaxing.misnamed import Mended, of_name
from envcheck.search.session import Session
from envcheck.solve.pypi import uv_solver
from envcheck.solve.pypi.pip_request import PipRequest
from envcheck.solve.resolver import Resolver
from envcheck.solve.solution import Solution, SolveRequest

MENDED_NEEDS = "a need of another package"
_BUILD_FOLDER = re.compile(r"[_-](\d{10})(?:\d{3})?[/\\]work")


def is_from_a_build(item: Requirement) -> bool:
    """Return whether `pip freeze` has written down the folder in which conda built a package."""
    return bool(item.source and item.named and item.source.kind != "vcs" and _BUILD_FOLDER.search(item.source.url))


def of_build_folder(item: Requirement, request: PipRequest) -> Mended:
    """Return the release that was the newest when that folder was made. Its name holds the time."""
    assert item.source is not None
    if wheel := re.search(r"-([\d.]+)-[^/]*\.whl$", item.source.url):
        return f"{item.name}=={wheel[1]}", "the version of the wheel in that path"
    time = datetime.datetime.fromtimestamp(int(_BUILD_FOLDER.findall(item.source.url)[0]), datetime.UTC)
    with contextlib.suppress(NoSolution, InstallFailed):
        flags = ["--universal", "--fork-strategy=fewest", f"--exclude-newer={time.isoformat()}"]
        version = uv_solver.one_release(item.name, request.python, request.options, flags).version
        return f"{item.name}=={version}", f"its newest release on {time.date()}, the time in that path"
    return item.name, "that path is on another machine"


def of_pin_without_wheel(item: Requirement, request: PipRequest) -> Mended | None:
    """Return the nearest release that has a wheel, if a pin has none and its package needs a compiler."""
    pin = re.fullmatch(r"==([\d.]+)", item.version)

    def release(clause: str, python: str = request.python) -> LockedPackage | None:
        flags = ["--only-binary=:all:", *(["--resolution=lowest"] if clause.startswith(">") else [])]
        try:
            return uv_solver.one_release(item.name + clause, python, request.options, flags, request)
        except (NoSolution, InstallFailed):
            return None

    if pin is None or item.source or item.index or release(item.version):
        return None
    nearest = release(f">{pin[1]}") or release(f"<{pin[1]}")
    if nearest is None or nearest.files[0].file_name.endswith("-any.whl"):
        return None
    keeps = next((python for python in reversed(MODERN_PYTHONS) if release(item.version, python)), None)
    why = f"the nearest release with a wheel for Python {series(request.python)}"
    return replace(item, version=f"=={nearest.version}").pip_words()[
        0
    ], f"{why}; Python {keeps} would keep the pin" if keeps else why


def mended_needs(
    session: Session, resolver: Resolver, wanted: Sequence[Requirement], solution: Solution
) -> list[Change]:
    """Return a change if the solution holds only because another package's need for a placeholder was mended."""
    meant = [name for name in PLACEHOLDERS.values() if name in solution.by_family]
    as_written = SolveRequest(tuple(wanted), keep=solution.packages, takes_names_as_written=True)
    if not (resolver.mend_names and meant) or session.solution(as_written):
        return []
    names = [name for name, real in PLACEHOLDERS.items() if real in meant]
    return [
        Change(
            resolver.platform,
            "pip",
            MENDED_NEEDS,
            ", ".join(meant),
            f"it asks for {' or '.join(names)}, which no longer installs",
        )
    ]


def name_the_line(error: EnvcheckError, wanted: Sequence[Requirement]) -> None:
    """Give a failed solve the line that is likeliest to be at fault, and the way out."""
    said = f"{error.message}\n{error.detail or ''}\n{error.output[:500]}"
    places = {
        item: match.start()
        for item in wanted
        if (match := re.search(rf"(?i)(?<![\w-]){re.escape(item.name)}(?![\w-])", said))
    }
    item = min(places, key=lambda item: (not of_name(item), item.key == "python", places[item]), default=None)
    if item and error.file is None:
        error.file, error.line = item.file, item.line
    relax = "`envcheck lock --relax`"
    if item and (mended := of_name(item)):
        error.hint = (
            f"{f'write {mended[0]}' if mended[0] else 'remove the line'}: {mended[1]}; {relax} does that for you"
        )
    elif placeholder := next((name for name in PLACEHOLDERS if f"`{name}==" in said), None):
        error.hint = (
            f"a package asks for {placeholder}, which no longer installs; {relax} gives it {PLACEHOLDERS[placeholder]}"
        )
    elif (
        item and item.version and isinstance(error, InstallFailed) and "--no-build-isolation" not in (error.hint or "")
    ):
        error.hint = f"{item.spec} has no wheel for this Python, and does not build; {relax} takes the nearest that has"
