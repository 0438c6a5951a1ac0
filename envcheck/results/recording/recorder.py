"""Run a program once, and make its record."""

import os
import re
import shutil
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from envcheck.base import machine, processes
from envcheck.base.files import file_digest, scratch
from envcheck.base.names import family
from envcheck.base.secret_filter import SecretFilter
from envcheck.base.values import replace
from envcheck.check.tracebacks.tracebacks import error_line
from envcheck.project.project import Program
from envcheck.results.recording.aftermath import check_trial, learn_from_events, refuse_full_disk
from envcheck.results.recording.agent import Event, open_agent
from envcheck.results.recording.files import FileNames, WrittenFiles
from envcheck.results.recording.launching import Launch, Setting, prepared
from envcheck.results.recording.steps import Steps
from envcheck.results.recording.streams import Streams, captured, ending_of, sort_stream
from envcheck.results.recording.suspects import SuspectFinder
from envcheck.results.recording.triggers import traceback_of
from envcheck.results.records import Conditions, Leaves, Look, Record, Result, Run, Suspects
from envcheck.results.storing.contents import FolderContents

Start = Callable[[Launch, Streams], int | None]  # Runs a command to its end. None is a command that was cut off.
_SHIFT = ((401 * 24 + 13) * 60 + 37) * 60 + 21  # Seconds that move every field of a date and a time of day.
_OPENING_SECONDS = 1800
_UNREAD = {"displaced": "all of the values: another tracer, such as a debugger, took the recorder's place"}


@dataclass
class Recorder:
    """Records runs in one setting. What they leave is kept in `store`."""

    setting: Setting
    store: Path
    secrets: SecretFilter  # It is taught those that a run shows.
    passed_to: tuple[int, int] | None = None  # For a run that the user is watching: where its output goes.
    largest: int | None = None  # Of a larger file only the digest is kept.

    def record(self, program: Program, look: Look, start: Start, job: Mapping[str, object] | None = None) -> Run:
        self.store.mkdir(parents=True, exist_ok=True)
        view, started = self.setting.view, time.time()
        with scratch(self.store) as folder, scratch() as temporary, captured(folder, self.passed_to) as streams:
            own_temporary = Path(os.path.realpath(temporary)) if self.setting.is_trial else None
            setting = replace(self.setting, variables=self._variables(own_temporary) | dict(program.variables))
            places = self._places(own_temporary)
            whole_job = {
                "trace": look.detail,
                "values": look.has_values,
                "whole": sorted(look.whole),
                "blobs": str(self.store),
                "streams": streams.identities,
                "places": places,
                "opens": not setting.is_trial,
                "started": started,
                "repeats": look.repeats,
                "clock": look.stretch and {"shift": _SHIFT, "stretch": look.stretch},
                **(job or {}),
            }
            with prepared(program.words, setting, whole_job, [self.store, temporary]) as launch:
                began = time.monotonic()
                status = start(launch, streams)
                seconds = time.monotonic() - began
                streams.finish()
                names = FileNames(view, setting.inventory, own_temporary)
                files = WrittenFiles(names, self.store, program.ignore, self.largest)
                seen = _Seen(files, SuspectFinder(names, program, launch.cwd))
                seen.take(launch)
                self.secrets.learn_command(program.words)
                seen.teach(self.secrets, launch, view.root)
                said = ending_of(streams.files[1], 200)
                if setting.is_trial:
                    self._check(seen, launch, said, has_failed=status != 0)
                record = self._record(program, launch, streams, seen, status)
                traceback = view.original(traceback_of(launch.agent)) if record.exit_code else ""
        suspects = seen.finder.suspects((change.path for change in files.changes), files.as_before)
        record = replace(
            record,
            error=error_line(traceback)[:300],
            started=started + (_SHIFT if look.stretch else 0),
            stretch=look.stretch if look.stretch and seen.events["clock"] else 1,
            passed_over=tuple(name for group in suspects if _is_passed_over(group) for name in group.files[:20]),
        )
        places.append((str(launch.agent.folder), "<agent>"))
        places += [(event.text.partition("\n")[0], "<Python's version>") for event in seen.events["started"][:1]]
        return Run(
            record,
            FolderContents(self.store, places, opened=seen.opened),
            view.original(said),
            traceback,
            seconds,
            tuple((event.text, event.file, event.line) for event in seen.events["varies"]),
            written=frozenset(names.of(change.path) for change in files.changes if change.content),
            suspects=suspects,
        )

    def _check(self, seen: "_Seen", launch: Launch, said: str, *, has_failed: bool) -> None:
        setting = self.setting
        refuse_full_disk(self.store, launch.agent.folder)
        events = [event for group in seen.events.values() for event in group]
        check_trial(setting.view, setting.inventory, events, said, has_failed=has_failed, cwd=launch.cwd)
        setting.view.keep_bytecode(Path(setting.inventory.target.prefix), is_scratch=setting.is_scratch)

    def _packages_of(self, modules: set[str]) -> tuple[str, ...]:
        installed = self.setting.inventory.distributions
        return tuple(sorted({family(item.key) for item in installed if modules.intersection(item.modules)}))

    def open(self, kind: str, path: Path) -> Leaves | str:
        """Open a result file with the environment's own libraries. Returns its leaves, or why that failed."""
        setting = self.setting
        job = {"blobs": str(self.store), "places": self._places(None)}
        with open_agent(setting.inventory, setting.view.location, setting.variables, job) as agent:
            words = [setting.inventory.target.python, str(agent.folder / "envcheck_open.py"), kind, str(path)]
            words = setting.view.enclosed(words, setting.cwd, [agent.folder, self.store])
            finished = processes.run(words, env=agent.variables, cwd=setting.cwd, timeout=_OPENING_SECONDS)
            for event, row in agent.rows():
                if event.event == "content":
                    return Steps().leaves_in(row)[0]
        return f"its own side cannot open it ({finished.tail(1)[:200]})"

    def open_all(self, run: Run) -> None:
        """Open now the results that only this environment can open, for a record that is to outlive it."""
        assert isinstance(run.contents, FolderContents)
        run.contents.opener = self.open
        for result in run.record.results:
            run.contents.of_result(result)

    def _variables(self, temporary: Path | None) -> dict[str, str]:
        variables = {"PYTHONHASHSEED": "0", **self.setting.variables}  # The order of a set would differ otherwise.
        if temporary:
            variables |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
            variables.setdefault("MPLBACKEND", "agg")
        elif os.isatty(1):
            variables.setdefault("PYTHONUNBUFFERED", "1")
        return variables

    def _places(self, temporary: Path | None) -> list[tuple[str, str]]:
        """Return the folders that differ from side to side, each with a word for it, the longest first."""
        inventory = self.setting.inventory
        words = {inventory.site_packages: "<packages>", inventory.target.python: "<python>"}
        words |= self.setting.view.places()
        if inventory.target.kind != "system":
            words[inventory.target.prefix] = "<environment>"
        if temporary:
            words[str(temporary)] = tempfile.gettempdir()
        return sorted(
            ((folder, word) for folder, word in words.items() if len(folder) > 4), key=lambda pair: -len(pair[0])
        )

    def _record(self, program: Program, launch: Launch, streams: Streams, seen: "_Seen", status: int | None) -> Record:
        steps, events, files, inventory = seen.steps, seen.events, seen.files, self.setting.inventory
        results, chatter = [], 0
        for path in streams.files:
            texts, lines = sort_stream(path, self.store, steps.locate)
            results += texts
            chatter += lines
        results += _with_figures(files.results(), seen.figures, files, steps)
        results += _of_tests(events["test"], steps)
        for kind in ("picture", "sound"):
            shown = [event for event in events["shown"] if event.mode == kind]
            for number, event in enumerate(shown, 1):
                results.append(Result(f"{kind} {number}", "file", event.text, writers=_statements([event], steps)))
        if events["sent"]:
            digest = file_digest(launch.agent.folder / "sent")
            shutil.move(launch.agent.folder / "sent", self.store / digest)
            results.append(
                Result("what is sent over the network", "sent", digest, writers=_statements(events["sent"], steps))
            )

        unread = [event.text for event in events["unread"]] + [text for kind, text in _UNREAD.items() if events[kind]]
        # A helper that was still starting when the program ended has run none of it.
        waited_for = {event.pid for event in (*events["started"][:1], *events["ended"])}
        unrecorded = {event.pid for event in events["started"]} - {event.pid for event in events["recording"]}
        if waited_for & unrecorded:
            unread.append("the program's values: the recorder could not start")
        if (
            not launch.agent.is_intact
            or min(shutil.disk_usage(item).free for item in (self.store, launch.agent.folder)) < 2**16
        ):
            unread.append("all of the run: the disk is full")
        pids = {event.pid for event in (*events["started"], *events["ended"])}
        pids.update(number for event in events["threads"] for number in event.ids)
        exit_code = 124 if status is None else status
        return Record(
            command=tuple(program.words),
            exit_code=128 - exit_code if exit_code < 0 else exit_code,
            python=inventory.target.version,
            packages={name: version for name, version in sorted(inventory.stack.versions.items()) if name != "python"},
            cpu=machine.cpu()[0],
            results=tuple(results),
            statements=tuple(steps.statements),
            steps=tuple(steps.steps),
            sources=steps.sources,
            processes=tuple(steps.processes),
            read=tuple(files.read),
            watched="all" if self.setting.view.is_protected else "project",
            unread=tuple(dict.fromkeys(unread)),
            chatter=chatter,
            has_slept=bool(events["slept"]),
            pids=tuple(sorted(pids)),
            conditions=_conditions(events["condition"]),
            imported=self._packages_of({name for event in events["ended"] for name in event.modules}),
        )


@dataclass
class _Seen:
    """The agent's events of one run, sorted."""

    files: WrittenFiles
    finder: SuspectFinder
    steps: Steps = field(default_factory=Steps)
    events: dict[str, list[Event]] = field(default_factory=lambda: defaultdict(list))
    figures: list[tuple[Event, Leaves, tuple[int | None, ...]]] = field(default_factory=list)
    opened: dict[str, Leaves] = field(default_factory=dict)  # Files that the program's own process has opened.

    def take(self, launch: Launch) -> None:
        steps = self.steps
        for moment, (event, row) in enumerate(launch.agent.rows()):
            self.files.note_alive(event.pid, moment)
            if event.event == "step":
                steps.add_step(event, row)
            elif event.event == "source":
                steps.add_source(event, row)
                self.events["source"].append(Event("source", files=(event.file or "",)))
            elif event.event == "content":
                self.opened[event.text] = steps.leaves_in(row)[0]
            elif event.event == "figure":
                self.figures.append((event, *steps.leaves_in(row)))
            else:
                self.events[event.event].append(event)
            if event.event in ("opened", "handed"):
                self.files.note(event, steps.locate(event.file, event.line))
            if event.event in ("opened", "asked", "child"):
                self.finder.note(event)
        if launch.notebook and launch.notebook[0] in steps.sources:
            steps.keep_rows(launch.notebook[0], launch.notebook[1].rows)

    def teach(self, secrets: SecretFilter, launch: Launch, root: Path) -> None:
        """Teach a filter the secrets in the code, and those that the program has loaded."""
        if launch.notebook:
            secrets.learn_code("\n".join(launch.notebook[1].rows))
        learn_from_events(secrets, [event for group in self.events.values() for event in group], root)
        texts = {(path, leaf.items) for step in self.steps.steps for path, leaf in step.values if leaf.kind == "texts"}
        for path, items in texts:
            if len(items) == 1 and re.search(r"\d", str(items[0])):  # A tokenizer's words are no secrets.
                secrets.learn_variables({re.split(r"[.\[]", path.rstrip("]"))[-1]: str(items[0])})


def _is_passed_over(group: Suspects) -> bool:
    """Return whether the project's lines have looked for some files by name, and have then left them alone."""
    return group.is_by_name and not group.is_read and all(PurePath(name).suffix for name in group.files)


def _conditions(events: Iterable[Event]) -> Conditions:
    """Join what each process has read. The one that ends last has started the others, and has the last word."""
    found: Conditions = {}
    for event in events:
        found.setdefault(event.text, {}).update(event.pairs)
    return found


def _statements(events: Iterable[Event], steps: Steps) -> tuple[int, ...]:
    found = dict.fromkeys(steps.locate(event.file, event.line) for event in events)
    return tuple(index for index in found if index is not None)


def _of_tests(events: Iterable[Event], steps: Steps) -> list[Result]:
    """Return a result for each test. A failure stays, whatever its later parts do."""
    by_name: dict[str, Result] = {}
    for event in events:
        if event.text not in by_name or by_name[event.text].outcome not in ("failed", "error"):
            place = _statements([event], steps)
            by_name[event.text] = Result(event.text, "test", writers=place, outcome=event.mode, error=event.trace)
    return [by_name[name] for name in sorted(by_name)]


def _with_figures(
    results: list[Result],
    figures: Sequence[tuple[Event, Leaves, tuple[int | None, ...]]],
    files: WrittenFiles,
    steps: Steps,
) -> Iterator[Result]:
    """Yield the files and the figures. A file that a figure was saved in counts by that figure's data."""
    by_name = {result.name: result for result in results}
    seen = Counter[str]()
    drawn = []
    for event, leaves, drawn_by in figures:
        saved = by_name.get(files.names.of(event.text)) if event.text else None
        name = saved.name if saved else "figure"
        seen[name] += 1
        if not saved or seen[name] > 1:
            name = f"{name} {seen[name]}"
        picture = saved.digest if saved else ""
        drawn.append(
            Result(
                name, "figure", writers=_statements([event], steps), leaves=leaves, drawn_by=drawn_by, picture=picture
            )
        )
    yield from (result for result in results if result.name not in seen)
    yield from drawn
