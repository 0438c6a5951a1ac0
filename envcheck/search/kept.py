"""Find by experiment which files are results of an earlier run, by which a program skips its work.

Some files are hidden, and the program runs again. Kept results are those that it then makes, and those
without which it comes to the same results.
"""

import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.check.tracebacks.frames import Frame
from envcheck.check.tracebacks.other_causes import is_network_failure
from envcheck.check.tracebacks.tracebacks import failures_in
from envcheck.results.comparing.kept import tests_that_skipped_work
from envcheck.results.records import Run, Statement, Suspects

MOST_EXPERIMENTS = 30
_FEW = 20
# With these, a program says that it needs a file that it has looked for.
_ERRORS_OF_A_LACK = ("AssertionError", "NameError", "UnboundLocalError", "SystemExit")
_BY_A_SIGNAL = range(129, 193)  # A higher status is the program's own, as DVC's 255 is.
_DO_NO_WORK = ("Raise", "Import", "ImportFrom")


class Kept(Struct, frozen=True):
    """The files to hide, so that the program does all of its work, and the doubts that are left."""

    files: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


def find_kept(run_without: Callable[[tuple[str, ...]], Run], known: Sequence[str] = ()) -> Kept:
    """Return the kept results, with those that are known already. `run_without` runs the program with files hidden."""
    kept = tuple(known)
    run = run_without(kept)
    waiting = deque(run.suspects)
    seen = {name for group in waiting for name in group.files}
    tried: set[tuple[str, ...]] = set()
    doubts = []
    while waiting:
        group = _only(waiting.popleft(), seen.difference(kept))
        if not group.files or group.files in tried or (group.is_rewritten and not _may_have_skipped(run)):
            continue
        if len(tried) >= MOST_EXPERIMENTS:
            left = [name for item in (group, *waiting) for name in item.files]
            doubts.append(f"{some(left, 3)}: after {len(tried)} experiments, these may still be kept results")
            break
        tried.add(group.files)
        again = run_without((*kept, *group.files))
        remade = _only(group, _made_again(group, run, again))
        is_alike = again.record.exit_code == run.record.exit_code and again.was_stopped == run.was_stopped
        revealed = [item for item in again.suspects if not seen.issuperset(item.files)]
        if remade.files and remade != group:
            waiting.extendleft([_only(group, set(group.files).difference(remade.files)), remade])
        elif is_alike and group.is_rewritten and _statements_of(again) == _statements_of(run) != set():
            tried.discard(group.files)  # It makes them anew either way. Another line may still look for them.
        elif is_alike and (remade.files or _is_done_without(group, run, again)):
            kept, run = (*kept, *group.files), again
            waiting.extend(revealed)
        elif is_alike:
            # It may take any one of several files, or may have had nothing left to work on.
            waiting.extendleft(replace(item, files=(*group.files, *item.files)) for item in revealed)
            waiting.extendleft(_newest_of(group))
        elif parts := _parts_after_failure(group, again):
            waiting.extendleft(parts)
        elif _may_hide_work(group, run, again):
            error = again.record.error or f"exit status {again.record.exit_code}"
            doubts.append(f"{some(group.files, 3)}: it may be a kept result, and without it the program fails: {error}")
        seen.update(name for item in revealed for name in item.files)
    return Kept(kept, tuple(doubts))


def _may_have_skipped(run: Run) -> bool:
    """Return whether an `if` has left some work out, or the run was not followed closely enough to tell."""
    return not run.record.steps or bool(tests_that_skipped_work(run.record))


def _statements_of(run: Run) -> set[Statement]:
    return {run.record.statements[step.statement] for step in run.record.steps}


def _is_done_without(group: Suspects, run: Run, again: Run) -> bool:
    """Return whether a program loads some files where they exist, and else gets the same results by itself."""
    return group.is_by_name and group.is_read and bool(digests_of(run)) and digests_of(run) == digests_of(again)


def digests_of(run: Run) -> set[tuple[str, str]]:
    """Return the name and the digest of each result."""
    return {(result.name, result.digest) for result in run.record.results}


def _may_hide_work(group: Suspects, run: Run, again: Run) -> bool:
    """Return whether some files, without which a program fails, may yet hold its earlier results."""
    empty = {result.name for result in again.record.results if not result.size}  # As a database is when it is opened.
    if _made_again(group, run, again) - empty:
        return True
    if group.is_rewritten:
        return bool(run.record.steps)
    return group.is_by_name and not _says_it_is_needed(group, again) and _fails_in_skipped_code(run, again)


def _fails_in_skipped_code(run: Run, again: Run) -> bool:
    """Return whether a failure has come through a line that the first run never reached, or that cannot be told."""
    frames = failures_in(again.traceback or again.said)[0].own_frames
    ran = _statements_of(run)
    if any(result.kind == "test" for result in again.record.results):  # pytest leaves no traceback, but the steps tell.
        raised = {again.record.statements[step.statement] for step in again.record.steps if step.raised}
        return not raised or any(item.kind not in _DO_NO_WORK for item in raised - ran)

    def has_run(frame: Frame) -> bool:
        in_file = (item for item in ran if frame.file.replace("\\", "/").endswith(item.file))
        return any(item.line <= (frame.line or 0) <= max(item.line, item.end) for item in in_file)

    return not (frames and all(map(has_run, frames)))


def _only(group: Suspects, names: set[str]) -> Suspects:
    return replace(group, files=tuple(name for name in group.files if name in names))


def _made_again(group: Suspects, run: Run, again: Run) -> set[str]:
    """Return the hidden files that a run has made: by the same name, or by a new one beside it, as with a date."""
    folders = {folder for name in again.written for folder in folders_above(name)}
    new = again.written - run.written - set(group.files)
    kinds = {(posixpath.dirname(name), _outline(name)) for name in new}
    return {
        name
        for name in group.files
        if name in again.written or name in folders or (posixpath.dirname(name), _outline(name)) in kinds
    }


def folders_above(name: str) -> Iterator[str]:
    while (name := posixpath.dirname(name)).strip("/"):
        yield name


def _outline(name: str) -> str:
    return re.sub(r"[0-9a-f]{8,}|\d+", "0", posixpath.basename(name))


def _by_kind(group: Suspects) -> list[list[str]]:
    """Return a group's files by their top folder and their ending, the kind with the newest file first."""
    kinds = defaultdict(list)
    for name in group.files:
        kinds[tuple(posixpath.dirname(name).split("/")[:2]), posixpath.splitext(name)[1]].append(name)
    if len(kinds) > _FEW:  # A folder for each class of pictures, or the like.
        kinds.clear()
        for name in group.files:
            kinds[(name.partition("/")[0] if "/" in name else "",), posixpath.splitext(name)[1]].append(name)
    return list(kinds.values())


def _newest_of(group: Suspects) -> list[Suspects]:
    """Return the newest part of a group that may hold both inputs and outputs. An output is newer than its input."""
    kinds = _by_kind(group)
    if len(group.files) == 1 or group.is_read or group.is_by_name:
        return []
    newest = kinds[0] if len(kinds) > 1 else group.files[:1]
    return [replace(group, files=tuple(newest), is_read=True)]


def _parts_after_failure(group: Suspects, again: Run) -> list[Suspects]:
    """Return the parts of a group to try, now that the program is seen to need some of it."""
    words = set(re.findall(r"[^\s'\"`/\\:,]+", again.said))
    named = {name for name in group.files if posixpath.basename(name) in words}
    kinds = _by_kind(group)
    if named and len(group.files) <= _FEW and not (group.is_read and len(kinds) == 1 and len(group.files) > 3):
        parts = [[name for name in group.files if name not in named]]
    elif len(kinds) == 1:
        return _newest_of(group)
    elif named:
        parts = [[name for kind in kinds if named.isdisjoint(kind) for name in kind]]
        parts += [kind[:1] for kind in kinds if not named.isdisjoint(kind) and not group.is_read]
    else:
        halves = kinds[len(kinds) // 2 :], kinds[: len(kinds) // 2]
        parts = [[name for kind in half for name in kind] for half in halves]
    return [_only(group, set(part)) for part in parts if part]


def _says_it_is_needed(group: Suspects, again: Run) -> bool:
    """Return whether a run has failed for want of the hidden files, and not while it tried to make them."""
    log = again.traceback or again.said
    error = failures_in(log)[0]
    if again.was_stopped or again.record.exit_code in _BY_A_SIGNAL:
        return False
    if not error.type or error.type in _ERRORS_OF_A_LACK or is_network_failure(log):
        return True
    is_deliberate = error.is_in_own_code and re.search(r"(?m)^\s+raise\b", error.trace) is not None
    return is_deliberate or any(posixpath.basename(name) in error.message for name in group.files)
