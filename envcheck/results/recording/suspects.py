"""Find the files that were there before a run, and for whose sake it may have skipped some work."""

import os
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pathspec import GitIgnoreSpec

from envcheck.base.values import replace
from envcheck.project.project import Program
from envcheck.results.recording.agent import Event
from envcheck.results.recording.files import FileNames
from envcheck.results.records import Suspects
from envcheck.solve.containment.runners import table
from envcheck.solve.containment.states import entries_in, entries_under, is_folder, is_inside
from envcheck.solve.containment.view import is_not_the_projects

# No run makes these: code, and the files of tools.
_SOURCES = re.compile(
    r"(?x)\.(py[cixw]?|sh|bash|bat|R|Rmd|jl|m|c|cc|cpp|cu|h|f90|so|smk|nf|toml|cfg|ini|lock)$"
    r"|^(\.git.*|\.hg|[A-Z]\w*file|LICEN[CS]E.*|README.*|requirements.*|environment\.ya?ml|conda-lock\.yml)$"
)
_PROSE = (".md", ".rst", ".ipynb")  # Like a folder with code in it, this is a suspect only if it is asked for by name.
_OF_THE_SYSTEM = ("/usr", "/etc", "/bin", "/lib", "/lib64", "/sbin", "/var/lib", "/run")
_MOST_LISTED = 5000  # A larger folder is taken as one thing.
_LARGEST_SCRIPT = 2**16


@dataclass
class SuspectFinder:
    """Takes the agent's events of one run."""

    names: FileNames
    program: Program
    cwd: Path
    _asked: dict[str, list[Event]] = field(default_factory=lambda: defaultdict(list))  # By the lines that ask.
    _read: set[str] = field(default_factory=set)  # Before the run had written them.
    _written: set[str] = field(default_factory=set)
    _children: list[Sequence[str]] = field(default_factory=list)

    def note(self, event: Event) -> None:
        path = self.names.view.real(event.text)
        if event.event == "child":
            self._children.append(event.files)
        elif path in self._written:
            return
        elif event.event == "asked":
            self._asked[event.asker].append(event)
            if event.mode == "try":
                self._read.add(path)
        elif event.mode == "read":
            self._read.add(path)
        elif event.mode not in ("touch", "connect", "update"):
            self._written.add(path)

    def suspects(self, changed: Iterable[str], as_before: Iterable[str]) -> tuple[Suspects, ...]:
        """Return a group for each place in the code that looks for files, and one for what other programs may.

        `as_before` has those of the changed files whose content is what it was.
        """
        made = set(changed)
        for folder in {os.path.dirname(path) for path in made}:
            made.update(map(str, Path(folder, "x").parents))
        groups = []
        unexplained = list(self._for_other_programs())
        for chain, events in self._asked.items():
            paths = [path for event in events for path in self._paths_of(event)]
            if not chain:  # A tool has asked, and no line of the project.
                unexplained += [path for path in paths if path not in self._read]
                continue
            is_by_name = all(event.mode != "list" and not event.by_library for event in events)
            groups.append(self._group(paths, made, is_by_name=is_by_name))
        grouped = {name for group in groups for name in group.files}
        unexplained = [path for path in unexplained if self.names.of(path) not in grouped]
        groups.append(self._group(unexplained, made, is_by_name=False))
        updated = [path for path in as_before if path in self._read or path not in self._written]
        groups.insert(0, replace(self._group(updated, set(), is_by_name=False), is_read=True, is_rewritten=True))
        return tuple(group for group in dict.fromkeys(groups) if group.files)

    def _paths_of(self, event: Event) -> list[str]:
        path = self.names.view.real(event.text)
        if event.mode != "list":
            return [path]
        root = self.names.view.real_root
        if path != root and (is_inside(root, path) or path == os.path.expanduser("~")):
            return []
        entries = entries_in(path)
        if len(entries) > _MOST_LISTED and path != root:
            return [path]
        return [entry.path for entry in entries]

    def _group(self, paths: Iterable[str], made: set[str], *, is_by_name: bool) -> Suspects:
        """A file that the run has made anew, without reading it first, has saved it no work."""
        old = {path for path in paths if path in self._read or path not in made}
        chosen = {path for path in old if self._may_be_kept(path) and (is_by_name or not _looks_written(path))}
        tops = [path for path in chosen if os.path.dirname(path) not in chosen]
        tops.sort(key=lambda path: (-os.lstat(path).st_mtime_ns, path))
        return Suspects(tuple(map(self.names.of, tops)), all(path in self._read for path in tops), is_by_name)

    def _may_be_kept(self, path: str) -> bool:
        name = self.names.of(path)
        if _SOURCES.search(os.path.basename(path)) or name.startswith("<") or self._inputs.match_file(name):
            return False
        if any(is_inside(folder, path) for folder in (self.names.view.real_root, self._cwd, os.path.expanduser("~"))):
            return False
        is_of_the_system = os.path.isabs(name) and any(is_inside(path, folder) for folder in _OF_THE_SYSTEM)
        if is_of_the_system or not os.access(os.path.dirname(path), os.W_OK):
            return False
        if is_folder(path):
            is_a_package = os.path.exists(os.path.join(path, "__init__.py"))
            return not (is_a_package or is_not_the_projects(path) or self._inputs.match_file(name + "/"))
        return os.path.isfile(path) and not _is_a_program(path)

    @cached_property
    def _cwd(self) -> str:
        return self.names.view.real(os.path.realpath(self.cwd))

    @cached_property
    def _inputs(self) -> GitIgnoreSpec:
        books = table().all_books
        return GitIgnoreSpec.from_lines([".git", "__pycache__", "*.egg-info", *books, *self.program.inputs])

    def _for_other_programs(self) -> Iterator[str]:
        """Yield the files that a shell or another program may have looked for, where no agent can see that."""
        commands = [words for words in (self.program.words, *self._children) if not _starts_only_python(words)]
        if not commands:
            return
        named = list(self._named_in(" ".join(word for words in dict.fromkeys(map(tuple, commands)) for word in words)))
        for script in [path for path in named if path.endswith((".sh", ".bash", ".R"))]:
            with open(script, "rb") as stream:
                named += self._named_in(os.fsdecode(stream.read(_LARGEST_SCRIPT)))
        in_project = [entry.path for entry in entries_under(self.names.view.real_root, self._is_closed)]
        in_project = [os.path.realpath(path) if os.path.islink(path) else path for path in in_project]
        mentions = Counter(named)  # A file that a script tests for and makes is named twice, whoever reads it then.
        for path in (*mentions, *in_project):
            if os.path.isfile(path) and (path not in self._read or mentions[path] > 1):
                yield path
            elif is_folder(path) and not is_inside(path, self.names.view.real_root) and self._may_hold_results(path):
                yield from (entry.path for entry in entries_in(path)[:_MOST_LISTED] if entry.path not in self._read)

    def _may_hold_results(self, folder: str) -> bool:
        return self._may_be_kept(folder) and not _looks_written(folder)

    def _is_closed(self, folder: str) -> bool:
        return is_not_the_projects(folder) or self._inputs.match_file(self.names.of(folder) + "/")

    def _named_in(self, text: str) -> Iterator[str]:
        for word in re.findall(r"""[^\s'"<>|&;=()\0]+""", os.path.expandvars(text)):
            path = os.path.join(self._cwd, os.path.expanduser(word))
            if os.path.exists(path) and word.strip("./"):
                yield os.path.realpath(path)


def _looks_written(path: str) -> bool:
    """Return whether a file or a folder looks as if a person has written it."""
    if is_folder(path):
        return any(entry.name.endswith(".py") for entry in entries_in(path))
    return path.endswith(_PROSE)


def _is_a_program(path: str) -> bool:
    """Some file systems call every file executable, so its start is looked at too."""
    if not os.access(path, os.X_OK | os.R_OK):
        return False
    with open(path, "rb") as stream:
        return stream.read(4).startswith((b"#!", b"\x7fELF", b"MZ"))


def _starts_only_python(words: Sequence[str]) -> bool:
    """Return whether a command, or each one in a line for the shell, is a Python program, which the agent watches."""
    is_shell = len(words) > 2 and words[-2].lower() in ("-c", "/c") and "python" not in os.path.basename(words[0])
    if len(words) > 1 and not is_shell:
        return _is_python(words[0])
    lexer = shlex.shlex(words[-1] if words else "", posix=os.name != "nt", punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        tokens = [token for token in lexer if not re.match(r"\w+=", token)]
    except ValueError:
        return False
    firsts = [token for before, token in zip([";", *tokens], tokens, strict=False) if before in (";", "&&", "|", "||")]
    return all(map(_is_python, firsts))


def _is_python(program: str) -> bool:
    name = os.path.basename(program).lower()
    runners = [runner.name for runner in table().runners if not runner.variable]
    return name.startswith(("python", "pypy")) or name.endswith((".py", ".ipynb")) or name in ("pytest", *runners)
