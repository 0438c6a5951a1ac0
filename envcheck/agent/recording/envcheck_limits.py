"""Say how much may still be recorded: of a statement, of a function and of the whole process."""

import envcheck_session as session
from envcheck_pytest import Running

MYPY = False
if MYPY:
    from envcheck_statements import Statement

_DETAIL = session.JOB["trace"]
_MOST_RUNS = 100 * _DETAIL
_MOST_CALLS = 200 * _DETAIL
_MOST_WORK = 1000000 * _DETAIL
_MOST_WORK_AT_A_LOOPS_END = 100 * _MOST_WORK
_MOST_WORK_IF_WHOLE = 500 * 10**6
_MOST_BYTES = min(12 * _DETAIL, 32) * 2**20
# A suite's later tests have no other results than their outcomes. So they get a few runs of each statement, for longer.
_ROOMY_BYTES, _FEW_RUNS, _MOST_BYTES_OF_TESTS = _MOST_BYTES // 2, 5 * _DETAIL, 32 * 2**20
_WHOLE = {(file, line) for file, line in session.JOB.get("whole", ())}


class Used(object):
    """What this process has used so far."""

    written = 0  # Bytes of steps.
    has_slept = False


def is_spent(statement):
    # type: (Statement) -> bool
    most_runs = _FEW_RUNS if Running.name and Used.written >= _ROOMY_BYTES else _MOST_RUNS
    return statement.runs >= most_runs or statement.work > _MOST_WORK or _is_out_of_room()


def are_too_many(calls):
    # type: (int) -> bool
    return calls > _MOST_CALLS or _is_out_of_room()


def is_seen_at_a_loops_end(statement):
    # type: (Statement) -> bool
    return statement.is_recorded and statement.work < _MOST_WORK_AT_A_LOOPS_END


def is_kept_whole(statement, place):
    # type: (Statement, tuple[str | None, int]) -> bool
    return place in _WHOLE and statement.work < _MOST_WORK_IF_WHOLE


def note_sleep():
    # type: () -> None
    """Tell envcheck, once, that something has gone unrecorded."""
    if not Used.has_slept:
        Used.has_slept = True
        session.emit("slept")


def _is_out_of_room():
    # type: () -> bool
    return Used.written >= (_MOST_BYTES_OF_TESTS if Running.name else _MOST_BYTES)
