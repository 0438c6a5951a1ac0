"""Give the search for edits the project's files, the lines that ran, and the warnings that they gave."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import repository_root, shown
from envcheck.base.names import module_name
from envcheck.base.values import replace
from envcheck.base.versions import is_newer
from envcheck.commands.upgrade.findings import Judgement, Proposal
from envcheck.commands.upgrade.porting.from_releases import ReleaseReader
from envcheck.commands.upgrade.porting.messages import warnings_in
from envcheck.commands.upgrade.porting.proposals import Proposer
from envcheck.commands.upgrade.porting.source import SourceFile, lines_not_run
from envcheck.results.records import Record, Run, Statement
from envcheck.solve.candidates import Tree
from envcheck.solve.git import git
from envcheck.solve.releases.searching import Searcher
from envcheck.solve.solution import Solution


@dataclass
class ProjectCode:
    """The files that the reference has run."""

    root: Path
    runs: Sequence[Run]
    good_versions: dict[str, str]  # The newest release of each package that has given the same results.
    said: list[str] = field(default_factory=list)  # The stderr of runs that went well.

    def note_good(self, found: Judgement) -> None:
        """Keep what a good trial knows: how its releases behave, and their warnings of what will change."""
        assert isinstance(found.candidate.stack, Solution)
        for name, version in found.candidate.stack.versions.items():
            if is_newer(version, self.good_versions.get(name, "0"), "pip"):
                self.good_versions[name] = version
        self.said.append(found.said)

    @cached_property
    def ran(self) -> dict[str, set[int]]:
        """The lines that have run, by file."""
        lines: dict[str, set[int]] = defaultdict(set)
        for record in (run.record for run in self.runs):
            for statement in _statements_run(record):
                lines[statement.file] |= set(range(statement.line, max(statement.line, statement.end) + 1))
        return {name: found for name, found in lines.items() if self._is_own(name)}

    @cached_property
    def originals(self) -> dict[str, SourceFile]:
        return {name: SourceFile(name, (self.root / name).read_bytes()) for name in self.ran}

    def refuse_uncommitted(self) -> None:
        """Raise an error if git could not undo an edit of one of the files."""
        if not (repository_root(self.root) / ".git").exists() or not self.ran:
            return
        for row in git(["--literal-pathspecs", "status", "--porcelain", "-z", "--", *self.ran], self.root).split("\0")[
            :-1
        ]:
            path = shown(repository_root(self.root) / row[3:])
            hint = "commit it, look first with --dry-run, or pass --force"
            raise EnvcheckError("--fix will not edit a file with uncommitted changes", file=path, hint=hint)

    def proposals(self, searcher: Searcher, found: Judgement) -> Iterator[Proposal]:
        assert isinstance(found.candidate.stack, Solution)
        edits, failure = dict(found.candidate.tree.edits), found.failures[0]
        files = {name: replace(file, content=edits.get(name, file.content)) for name, file in self.originals.items()}
        open_lines = {
            name: set(file.places) - lines_not_run(self.originals[name], self.ran[name], file)
            for name, file in files.items()
        }
        messages = " ".join([failure.found, *self.warnings_at(found)])
        reader = ReleaseReader(searcher, self.good_versions, found.candidate.stack.versions)
        suspects = [module_name(name) for name in found.suspects]
        return Proposer(files, open_lines, failure, messages, reader, suspects).proposals()

    def warnings_at(self, found: Judgement) -> list[str]:
        """Return the warnings that a failure's statement has given."""
        failure = found.failures[0]
        lines = range(failure.reason.line or 0, (failure.last_line or 0) + 1)
        warnings = [item for said in (*self.said, found.said) for item in warnings_in(said)]
        own = [text for file, line, text in warnings if line in lines and file.endswith(failure.reason.file or "?")]
        return list(dict.fromkeys(own))

    def diff(self, name: str, tree: Tree) -> list[str]:
        """Return the edits of a file as the rows of a unified diff."""
        before, after = self.originals[name], SourceFile(name, dict(tree.edits)[name])
        old, new = ([line.rstrip("\r\n") for line in file.lines] for file in (before, after))
        return list(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", n=0, lineterm=""))

    def _is_own(self, name: str) -> bool:
        path = (self.root / name).resolve()
        return path.is_file() and path.is_relative_to(self.root.resolve())


def _statements_run(record: Record) -> set[Statement]:
    """An import or the head of a function leaves no step. It has run if the block that it is in has."""
    ran = {record.statements[step.statement] for step in record.steps}
    scopes = {(item.file, item.scope) for item in ran}
    idle_blocks = [
        block
        for block in record.statements
        if block.kind == "If"
        and not any(item.file == block.file and block.line < item.line <= block.last for item in ran)
    ]
    for item in record.statements:
        is_in_idle_block = any(
            item.file == block.file and block.line < item.line <= block.last for block in idle_blocks
        )
        is_silent = item.kind in ("Import", "ImportFrom", "Def", "Decorated")
        if is_silent and not is_in_idle_block and (not item.scope or (item.file, item.scope) in scopes):
            ran.add(item)
    return ran
