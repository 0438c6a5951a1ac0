"""Split a log into its errors, in the layouts of Python, IPython and pytest."""

import re
from functools import cached_property

from msgspec import Struct

from envcheck.check.tracebacks.frames import PATH, Frame, frames_in

_ERROR = re.compile(
    r"^[ \t]*(?:[\w.]+\.)?(\w*(?:Error|Exception|Warning))\b(?::[ \t]*|$)(?!.*Traceback \(most)", re.MULTILINE
)
_PYTHON = re.compile(r"[/\\][Pp]ython(\d)\.?(\d+)[/\\]")
# Later Pythons name the module, and put a name in quotes.
_WORDS_OF_PYTHON_2 = re.compile(r"'module' object has no attribute|^(cannot import name|No module named) \w")
_LONGEST_MESSAGE = 2000
_LONGEST_TRACE = 60_000
_MOST_ERRORS = 30


class LoggedError(Struct, frozen=True, dict=True):
    """One exception: its type, its message on one line, and the text that led up to it."""

    type: str
    message: str
    trace: str

    @cached_property
    def frames(self) -> list[Frame]:
        """The innermost comes last."""
        return frames_in(self.trace)

    @cached_property
    def installed_frames(self) -> list[Frame]:
        """The frames in the Python files of installed packages."""
        return [frame for frame in self.frames if frame.path.endswith(".py")]

    @cached_property
    def own_frames(self) -> list[Frame]:
        """The frames that show a line of the project."""
        return [frame for frame in self.frames if frame.is_own and frame.line]

    @cached_property
    def modules(self) -> list[str]:
        """The top-level modules of the installed packages in the trace, the innermost first."""
        return list(dict.fromkeys(frame.root for frame in reversed(self.frames) if frame.root))

    @cached_property
    def is_in_own_code(self) -> bool:
        """Whether the innermost frame is neither an installed package's nor Python's."""
        return not self.frames or self.frames[-1].is_own

    @cached_property
    def absent_module(self) -> str | None:
        """The dotted name of the module that could not be imported."""
        return next(iter(absent_modules(self.message)), None)

    @cached_property
    def python(self) -> str | None:
        """The series of Python that the paths show."""
        match = _PYTHON.search(self.trace + self.message)
        if not match and _WORDS_OF_PYTHON_2.search(self.message):
            return "2.7"
        if not match:
            return None
        return f"{match[1]}.{match[2]}"

    @cached_property
    def code(self) -> str:
        """The lines of source in the trace."""
        return "\n".join(row for row in self.trace.split("\n") if not re.search(PATH, row))


def absent_modules(text: str) -> list[str]:
    """Return the dotted names of the modules that a text says are absent, in its order."""
    return re.findall(r"""No module named ['"`]?(\w(?:[\w.]*\w)?)""", text)


def error_line(traceback: str) -> str:
    """Return the line with which a traceback's last error begins. Its message may go on for several more."""
    after_frames = traceback.strip().rpartition('  File "')[2].split("\n")[1:]
    heads = [row for row in after_frames if row[:1].strip()]
    return traceback.strip().rpartition("\n")[2] if not heads else heads[0]


def failures_in(log: str) -> list[LoggedError]:
    """Return the errors in a log, the last first. Where there is none, the whole text is one message."""
    log = re.sub("[\u2018\u2019]", "'", log.replace("\r", ""))
    starts = list(_ERROR.finditer(log))[-_MOST_ERRORS:]
    failures, previous = [], 0
    for match, following in zip(starts, [*starts[1:], None], strict=False):
        rest = log[match.end() : following.start() if following else None][:_LONGEST_MESSAGE]
        message = " ".join(re.split(r"Traceback \(most|During handling|The above exception", rest)[0].split())
        failures.append(
            LoggedError(match[1], message, log[max(previous, match.start() - _LONGEST_TRACE) : match.start()])
        )
        previous = match.end()
    return failures[::-1] or [LoggedError("", " ".join(log[-_LONGEST_MESSAGE:].split()), "")]
