"""Bisect the commits of a package that was installed from git. git picks the commits, so merges are handled."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from envcheck.bisecting.bench import Bench, Boundary, Trial, check_ends
from envcheck.engines.git import clone, commit_in, git
from envcheck.model.errors import EnvcheckError, InstallFailed
from envcheck.model.locks import LockedPackage
from envcheck.model.requirements import Source


@dataclass
class Commits:
    """The commits of `package`, tried among the packages of `base`."""

    bench: Bench
    base: Sequence[LockedPackage]
    package: LockedPackage
    source: Source
    folder: Path  # For the clone.
    _tried: dict[str, Trial] = field(default_factory=dict)

    def bisect(self, good_ref: str, bad_ref: str) -> Boundary:
        """Return the boundary between two refs, whichever is the later."""
        with self.bench.installer.progress.step(f"Cloning {self.package.name}"):
            clone(self.source, self.folder)
        good, bad = commit_in(self.folder, good_ref), commit_in(self.folder, bad_ref)
        if good == bad:
            raise EnvcheckError("--good and --bad are the same commit", hint="give one that works and one that fails")
        is_fix = git(["merge-base", good, bad], self.folder, ok=(0, 1)) == bad
        check_ends(self.trial(good, None), self.trial(bad, None))
        old, new = (bad, good) if is_fix else (good, bad)
        said = git(["bisect", "start", "--no-checkout", new, old], self.folder)
        while not re.search(r"is the first|only 'skip'ped commits", said):
            if "The merge base" in said and " is " in said:
                raise EnvcheckError(
                    "the two ends are on different branches, and the commit where they part is bad",
                    hint="give an older --good",
                )
            steps = re.search(r"roughly (\d+) step", said)
            verdict = self.trial(
                git(["rev-parse", "BISECT_HEAD"], self.folder), int(steps[1]) + 1 if steps else None
            ).verdict
            mark = "skip" if verdict == "skip" else "bad" if (verdict == "bad") != is_fix else "good"
            said = git(["bisect", mark], self.folder, ok=(0, 1, 2, 3))
        first = git(["rev-parse", "refs/bisect/bad"], self.folder)
        hidden = (
            [commit for commit in re.findall(r"^[0-9a-f]{40}$", said, re.MULTILINE) if commit != first]
            if "'skip'ped" in said
            else []
        )
        ancestors = git(["rev-list", "--topo-order", first], self.folder).split()[1:]
        before = next((commit for commit in ancestors if commit not in hidden), old)
        # git needs no trial of a commit below one that it has a verdict for.
        earlier = self._tried.get(before) or replace(self._tried[old], label=before, ran=False)
        sides = (self._tried[first], earlier) if is_fix else (earlier, self._tried[first])
        return Boundary(
            self.package.key, *sides, self._tried[bad], is_fix, hidden, self.source.url.removeprefix("git+")
        )

    def trial(self, commit: str, left: int | None) -> Trial:
        """Install one commit, and run the command or the probe."""
        with self.bench.installer.progress.step(
            f"Trying {self.package.name} at {commit[:8]}" + (f" (steps left: about {left})" if left else "")
        ):
            obstacle = self.install(commit)
            self._tried[commit] = self.bench.skip(commit, obstacle) if obstacle else self.bench.run(commit)
        return self._tried[commit]

    def install(self, commit: str) -> str | None:
        """Bring the scratch environment to one commit. Returns what prevents that, if anything does."""
        source = Source("vcs", f"git+{self.folder.as_uri()}", None, commit, self.source.subdirectory)
        others = [item for item in self.base if (item.manager, item.key) != ("pip", self.package.key)]
        try:
            self.bench.install([*others, replace(self.package, source=source)])
        except InstallFailed as error:
            return "it cannot be installed: " + " ".join((error.detail or error.message).split())[-300:]
        return None
