"""What `--relax` needs to know of the channels and the index."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from envcheck.project.formats.relaxed import changed_to
from envcheck.project.requirements import Requirement
from envcheck.search.relaxing.mending import is_from_a_build, of_build_folder, of_pin_without_wheel
from envcheck.search.relaxing.misnamed import Mended
from envcheck.search.relaxing.relaxer import Records
from envcheck.solve.pypi import old_pip
from envcheck.solve.pypi.pip_request import PipRequest
from envcheck.solve.resolver import Resolver

_THREADS = 8


class IndexLookups(Struct, frozen=True):
    """Asks with the settings of one resolver."""

    resolver: Resolver

    @property
    def channel_names(self) -> Sequence[str]:
        assert self.resolver.conda is not None
        return self.resolver.conda.names

    def conda_records(self, names: Iterable[str], platforms: Sequence[str]) -> Records:
        """Return every build of some conda packages."""
        assert self.resolver.conda is not None
        return self.resolver.conda.available(list(names), platforms)

    def mended_pip_lines(self, lines: Sequence[Requirement], python: str) -> list[Mended | None]:
        """Return for each line the change that it needs by itself, if it needs one."""
        resolver = self.resolver
        request = PipRequest([], python, resolver.platform, resolver.options, system=resolver.system)

        def mend(line: Requirement) -> Mended | None:
            mended = None
            if is_from_a_build(line):
                mended = of_build_folder(line, request)
                line = changed_to(line, mended[0])
            if old_pip.is_old(python):
                return mended
            return of_pin_without_wheel(line, request) or mended

        with resolver.progress.step("Looking for wheels of the pins"), ThreadPoolExecutor(_THREADS) as pool:
            return list(pool.map(mend, lines))
