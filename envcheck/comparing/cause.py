"""Find the package and the two releases that make a difference: the search of `bisect`, with records as its test."""

from dataclasses import dataclass
from pathlib import Path

from envcheck.bisecting.bench import Bench, Trial
from envcheck.bisecting.start import between
from envcheck.comparing.sides import Side
from envcheck.comparing.steps import compare_records
from envcheck.drift.versions import is_newer
from envcheck.engines.index_files import find_files
from envcheck.engines.installer import Installer
from envcheck.engines.snapshot import snapshot
from envcheck.model.errors import EnvcheckError, InstallFailed, NoSolution
from envcheck.model.inventory import Inventory
from envcheck.model.locks import LockedPackage
from envcheck.model.platforms import series
from envcheck.model.progress import Progress
from envcheck.model.records import Gap, Tolerance
from envcheck.observe.program import Program


@dataclass(frozen=True)
class Culprit:
    """The fields are the JSON keys of `cause`."""

    package: str
    last_same: str | None
    first_different: str | None
    pin: str | None
    untried: tuple[str, ...] = ()  # Releases between the two that could not be installed or run.
    changes: tuple[str, ...] = ()  # The smallest set of changes that makes the difference, in words.


@dataclass
class CauseSearch:
    """Two environments that differ at `gap`."""

    a: Side
    b: Side
    gap: Gap
    program: Program
    tolerance: Tolerance
    folder: Path
    progress: Progress

    def find(self) -> Culprit:
        """Return the cause. Raises `EnvcheckError` if the packages do not account for the difference."""
        old, new = self.a.inventory, self.b.inventory
        assert old is not None and new is not None
        base = old
        if not (old.conda and new.conda) and series(old.target.version) != series(new.target.version):
            # A venv cannot change its Python, so one side's packages are first tried on the other side's.
            crossed = self._crossed(old, new)
            if crossed == "bad" or (crossed == "skip" and self._crossed(new, old) == "good"):
                return Culprit(
                    "python", old.target.version, new.target.version, f"python=={series(old.target.version)}.*"
                )
            base = new if crossed == "good" else old
        bench = self._bench(base, "trial", conda=bool(old.conda and new.conda))
        sides = [self._packages(side, base, conda=bool(old.conda and new.conda)) for side in (old, new)]
        if {(item.key, item.version, item.files[:1]) for item in sides[0]} == {
            (item.key, item.version, item.files[:1]) for item in sides[1]
        }:
            raise EnvcheckError("the two sides have the same packages")
        found, changes = between(sides[0], sides[1], base.target.version, bench, self.folder)
        if not found:
            name = changes[0].split()[0]
            before, after = (side.stack.versions.get(name) for side in (old, new))
            return Culprit(name, before, after, before and f"{name}=={before}", changes=tuple(changes))
        boundary = found[0][0]
        same, different = boundary.good.label, boundary.bad.label
        is_forward = not boundary.repository and is_newer(different, same, "pip")
        pin = (
            None
            if boundary.repository
            else boundary.name
            + (f">={same}" if not is_forward else f"<={same}" if boundary.hidden else f"<{different}")
        )
        return Culprit(boundary.name, same, different, pin, tuple(boundary.hidden), tuple(changes))

    def _bench(self, base: Inventory, name: str, *, conda: bool = False) -> Bench:
        installer = Installer(
            self.folder / name, self.progress, base_python=None if conda else base.target.python, disposable=True
        )
        return Bench(installer, self.program.words, None, 1, 0, test=self._test)

    def _packages(self, side: Inventory, base: Inventory, *, conda: bool = False) -> list[LockedPackage]:
        """Return a side's packages. Beside a venv, those of a conda environment are taken from PyPI."""
        packages = snapshot(side)
        if not conda:
            owned = (LockedPackage(key, item.version, "pip") for key, item in side.python.items() if item.owner)
            packages = [*(item for item in packages if item.manager == "pip"), *owned]
        pip = [item for item in packages if item.manager == "pip"]
        python = side.target if conda else base.target
        found = find_files(pip, python.version, base.platform, (), Path(python.python))
        return [*(item for item in packages if item.manager == "conda"), *found]

    def _crossed(self, packages: Inventory, python: Inventory) -> str:
        bench = self._bench(python, f"python-{python.target.version}")
        try:
            with self.progress.step(
                f"Trying the packages of Python {packages.target.version} on {python.target.version}"
            ):
                wanted = self._packages(packages, python)
                if any(
                    item.files and not item.files[0].file_name.endswith(".whl")
                    for item in wanted
                    if item.key in ("numpy", "scipy", "pandas")
                ):
                    return "skip"
                bench.install(wanted)
                return bench.run("python").verdict
        except (NoSolution, InstallFailed):
            return "skip"

    def _test(self, label: str, inventory: Inventory) -> Trial:
        """A candidate is bad if it differs where side B does. One that breaks before that line says nothing."""
        record = Side(label, inventory).run(self.program)
        comparison = compare_records(self.a.records[0], record, self.tolerance)
        here = [
            gap
            for gap in (*comparison.gaps, comparison.first)
            if gap and (gap.file, gap.line) == (self.gap.file, self.gap.line)
        ]
        unlike = [gap for gap in here if gap.agreement == "differs"]
        if any((gap.kind == "crash") == (self.gap.kind == "crash") for gap in unlike):
            return Trial(label, "bad", said=f"{unlike[0].name} is {unlike[0].b}")
        is_reached = bool(here) or record.exit_code == self.a.records[0].exit_code
        return Trial(label, "good") if is_reached and not unlike else Trial(label, "skip", said=record.error)
