"""Read the frames of a traceback, in the layouts of Python, IPython and pytest."""

import re

from msgspec import Struct

PATH = r"[^\s\"'(]*[/\\][^\s\"':()]*\.(?:pyx?|so|pyd)\b"
_FRAME = re.compile(
    r'File "(?P<quoted>[^"<\n][^"\n]*)"(?:, line (?P<line>\d+)(?:, in (?P<function>\S+))?(?=\n(?P<code>[^\n]*))?)?'
    rf"|(?P<bare>{PATH})(?::(?P<number>\d+),?)?"
    # IPython shows some lines around the one that ran, and marks that with an arrow.
    r"(?=(?: in (?P<called>[\w.<>]+)[^\n]*)?\n(?:[ ]*(?:\d|\(\.\.\.\))[^\n]*\n)*-*> *\d+(?P<marked>[^\n]*)|)"
)
_INSTALLED = re.compile(r".*(?:site|dist)-packages[/\\]+(?:[^/\\]+\.egg[/\\]+)?(?=\w)")
_STANDARD = re.compile(r"(?i)[/\\]lib(64)?[/\\]+(python\d|(?!site-packages)[a-z_]+(\.py|[/\\]))")
_OF_THE_AGENT = re.compile(r"[/\\]envcheck_\w+\.py$")


class Frame(Struct, frozen=True):
    """A file that a traceback passes through, with as much of the place as it shows."""

    file: str
    line: int | None = None
    function: str = ""
    code: str = ""

    @property
    def is_own(self) -> bool:
        return is_own_path(self.file)

    @property
    def path(self) -> str:
        """The file's path from the import root. It is empty unless the file is an installed package's."""
        root = _INSTALLED.match(self.file)
        return re.sub(r"[/\\]+", "/", self.file[root.end() :]) if root else ""

    @property
    def root(self) -> str:
        """The top-level module of the installed package."""
        return re.split(r"\W", self.path)[0]

    @property
    def module(self) -> str:
        return self.path.removesuffix(".py").replace("/", ".").removesuffix(".__init__")


def frames_in(text: str) -> list[Frame]:
    """Return the frames, the innermost last."""
    frames = []
    for match in _FRAME.finditer(text):
        line = match["line"] or match["number"]
        function = (match["function"] or match["called"] or "").rpartition(".")[2]
        code = (match["code"] or match["marked"] or "").strip()
        if code.startswith("File "):  # The next frame: this one shows no source.
            code = ""
        frames.append(Frame(match["quoted"] or match["bare"], int(line) if line else None, function, code))
    return frames


def is_own_path(path: str) -> bool:
    """Return whether a file is neither an installed package's nor Python's."""
    return not (_INSTALLED.match(path) or _STANDARD.search(path) or _OF_THE_AGENT.search(path))
