"""The limits on a stack that the text of a failure points to. A trial must still show that one helps."""

import re
from collections.abc import Collection, Iterable, Iterator

from envcheck.base.platforms import series
from envcheck.base.python_series import BACKPORTS
from envcheck.check.history import Cause, Histories
from envcheck.check.reasons import Why
from envcheck.check.tracebacks.causes import causes_in
from envcheck.check.tracebacks.tracebacks import absent_modules
from envcheck.search.trials import Failure
from envcheck.solve.solution import Limit, Solution

_NAMED_AS_AN_OPTION = re.compile(r"(?:Missing optional dependency '|ImportError: Install |`Import )(\w+)")
_ABSENT_LIBRARY = re.compile(r"\blib([\w+-]+)\.so\.(\d+)[\d.]*: cannot open shared object")


def missing_packages(
    failure: Failure, solution: Solution, histories: Histories, own_modules: Collection[str], *, is_dated: bool
) -> Iterator[Limit]:
    """Yield the packages that a failure shows to be needed, though nothing declares them."""
    versions, absent = solution.versions, absent_modules(failure.log)
    roots = [name.partition(".")[0] for name in absent]
    if "pkg_resources" in roots and "setuptools" not in versions and is_dated:
        yield Limit("setuptools", "<80", is_needed=True)
    if series(solution.python) == "2.7":
        yield from (Limit(BACKPORTS[name], "", is_needed=True) for name in roots[-1:] if name in BACKPORTS)

    # A package may offer a name only where another one is installed, as scipy.misc does with Pillow.
    packages = [cause.package for cause in causes_in(failure.log, histories)[:1]]
    if failure.reason.why is Why.NO_SUCH_NAME:
        packages = [failure.reason.package or ""]
    for history in filter(None, map(histories.of_package, packages)):
        yield from (Limit(name, "", is_needed=True) for name in history.beside if name not in versions)

    # An installed package may import another one without declaring it, or name it as an option.
    if failure.suspects or is_dated:
        top_level = [name for name in absent if "." not in name]
        for module in (*top_level[-2:], *_NAMED_AS_AN_OPTION.findall(failure.log)[-1:]):
            name = histories.distribution_of(module)
            if name and name not in versions and module not in own_modules:
                yield Limit(name, "", is_needed=True)


def limits_for_causes(causes: Iterable[Cause], solution: Solution) -> Iterator[Limit]:
    """Yield a limit for each change in a package that explains a failure."""
    versions = solution.versions
    for cause in causes:
        if cause.package in (*versions, "setuptools") and cause.clause:
            yield Limit(cause.package, cause.clause, is_needed=cause.package not in versions)
        if cause.subject.startswith("distutils"):
            yield Limit("setuptools", "", is_needed=True)


def limits_for_libraries(failure: Failure, solution: Solution) -> Iterator[Limit]:
    """An old conda build may need an old shared library, and not say so."""
    for name, number in _ABSENT_LIBRARY.findall(failure.log)[:1]:
        for package in solution.packages:
            if package.manager == "conda" and package.name in (name, f"lib{name}"):
                yield Limit(package.name, f"=={number}.*")
