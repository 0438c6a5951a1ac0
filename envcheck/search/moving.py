"""Move some packages of a stack, and solve the others around them, so that the result is a stack that could exist."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from envcheck.base.errors import InstallFailed, NoSolution
from envcheck.base.names import needed_name
from envcheck.base.platforms import series
from envcheck.base.values import replace
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Requirement
from envcheck.search.session import Session
from envcheck.solve.solution import Limit, Solution, SolveRequest

Key = tuple[str, str]  # Manager and name.
Changes = Mapping[Key, LockedPackage | None]  # None removes a package.
PYTHON: Key = ("pip", "python")  # Stands for the interpreter of a stack of PyPI packages only.


def packages_by_key(stack: Solution) -> dict[Key, LockedPackage]:
    """Return a stack's packages, with its Python among them."""
    packages = {(str(item.manager), item.key): item for item in stack.packages}
    if not stack.is_conda:
        packages[PYTHON] = LockedPackage("python", series(stack.python), "pip")
    return packages


def changed_keys(first: Solution, second: Solution) -> list[Key]:
    """Return the packages that are not the same in two stacks. Python comes last."""
    before, after = ({key: item.release for key, item in packages_by_key(side).items()} for side in (first, second))
    keys = (key for key in before.keys() | after.keys() if before.get(key) != after.get(key))
    return sorted(keys, key=lambda key: (key[1] == "python", key))


@dataclass
class StackMover:
    """Makes stacks that are as near to `base` as a change allows."""

    session: Session
    base: Solution
    other_pythons: Sequence[str] = ()  # For a stack of PyPI packages: those to turn to where its own will not do.
    borrowed: tuple[tuple[str, str], ...] = ()  # The names and versions that a system Python lends.

    def moved(self, changes: Changes, limits: Sequence[Limit] = (), may_build: Collection[str] = ()) -> Solution:
        """Return the stack with the changes, or raise the solver's error.

        What has a wheel in the base keeps to wheels, unless it is in `may_build`: building an old scientific package
        takes long and mostly fails.
        """
        packages = {key: item for key, item in (packages_by_key(self.base) | dict(changes)).items() if item}
        python = packages[PYTHON].version if PYTHON in packages and PYTHON in changes else self.base.python
        packages.pop(PYTHON, None)
        swapped = Solution(tuple(packages.values()), python)
        if not limits and self._needs_no_solve(changes):
            return swapped

        pythons = [python] if PYTHON in changes else [python, *self.other_pythons]
        requests = (
            request for version in pythons for request in self._requests(replace(swapped, python=version), changes)
        )
        wheels_only = {item.key for item in swapped.packages if _is_from_index(item) and item.manager == "pip"}
        wheels_only -= {*self.built_from_source, *may_build}
        errors = []
        for request in requests:
            try:
                found = self.session.solve(
                    replace(request, limits=tuple(limits), wheels_only=tuple(sorted(wheels_only)))
                )
            except (NoSolution, InstallFailed) as error:
                errors.append(error)
                continue
            return _with_own_sources(found, swapped)
        raise errors[0]

    @cached_property
    def built_from_source(self) -> set[str]:
        """The packages of the base that have no wheel."""
        packages = self._solved_base.packages if self._solved_base else ()
        pip = (item for item in packages if item.manager == "pip" and item.files)
        return {item.key for item in pip if not item.files[0].file_name.endswith(".whl")}

    @cached_property
    def _solved_base(self) -> Solution | None:
        return self.session.solution(next(self._requests(self.base, {})))

    def _needs_no_solve(self, changes: Changes) -> bool:
        """A commit's needs show only when it is built, and a base that no solver accepts cannot be solved around."""
        arriving = [item for item in changes.values() if item]
        if arriving and all(_is_built_here(item) for item in arriving):
            return True
        return self._solved_base is None and all(item.manager == "pip" or item.files for item in arriving)

    def _requests(self, stack: Solution, changes: Changes) -> Iterator[SolveRequest]:
        """Yield ever looser requests: the others stay, rise as little as they can, fall so, or move freely."""
        solvable = [item for item in stack.packages if not _is_built_here(item)]
        present = tuple((item.key, item.version or "0") for item in stack.packages if _is_built_here(item))
        needed = {needed_name(need) for item in solvable for need in item.depends}
        keep = tuple(item for item in solvable if item.files or item.manager == "pip")

        def request(operator: str) -> SolveRequest:
            lines = []
            for item in solvable:
                if (item.manager, item.key) in changes:
                    lines.append(line_for(item, "==", exact_build=True))
                elif item.manager == "pip" or item.name not in needed or item.name == "python":
                    lines.append(line_for(item, operator))
                elif operator == "==" and "python" in map(needed_name, item.depends):
                    lines.append(replace(line_for(item, operator), constraint=True))
            python = stack.python if not stack.is_conda else None
            return SolveRequest(tuple(lines), python=python, keep=keep, present=present)

        exact = request("==")
        own = {item.key for item in stack.packages}
        yield replace(exact, present=present + tuple(item for item in self.borrowed if item[0] not in own))
        if not stack.is_conda:
            yield replace(request(">="), lowest=True, keep=())
            yield replace(request("<="), keep=())
        yield request("")


def _is_from_index(package: LockedPackage) -> bool:
    return package.source is None


def _is_built_here(package: LockedPackage) -> bool:
    return package.source is not None and package.source.kind != "url"


def line_for(package: LockedPackage, operator: str, *, exact_build: bool = False) -> Requirement:
    """Return the line that holds a package to its version by an operator. With none, any version will do."""
    line = Requirement(package.name, package.manager, package.name, "", None, source=package.source)
    if package.source:
        return line
    version = ""
    if operator:
        version = operator + (package.version if operator == "==" else package.version.partition("+")[0])
    if package.manager == "pip":
        return replace(line, version=version)
    if package.name == "python" and not exact_build:
        version = version or f"{series(package.version)}.*"
    fields = [f'version="{version}"'] if version else []
    if exact_build and package.build:
        fields.append(f'build="{package.build}"')
    return replace(line, version=version, match=f"{package.name}[{','.join(fields)}]".removesuffix("[]"))


def _with_own_sources(solved: Solution, wanted: Solution) -> Solution:
    """Put back the packages that come from an address, a repository or a folder, just as they were."""
    own = {item.key: item for item in wanted.packages if item.source}
    others = (item for item in solved.packages if item.manager == "conda" or item.key not in own)
    return replace(solved, packages=(*others, *own.values()))
