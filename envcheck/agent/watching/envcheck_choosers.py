"""Say who has chosen a file: the program, or a library for its own needs.

By itself, a library can only come up with a place in the home folder, a temporary folder, its own environment, or a
folder that a variable names. A file there is the library's if its code opens it, and the program has not named it.
"""

import ast
import os
import re
import sys

import envcheck_session as session

MYPY = False
if MYPY:
    from typing import Any, Iterator

_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_TEXT = (str, type(u""))  # fmt: skip
_MOST_ITEMS = 200
# These functions of the standard library look at a file on their way, and decide nothing by it.
_IN_PASSING = {"resolve", "makedirs", "mkdir", "which", "samefile", "getsize", "rmtree", "copyfile", "checkcache"}
_GO_BETWEENS = ("envcheck_choosers", "envcheck_files", "envcheck_wrapping")  # They pass on the program's own calls.
_TEST_TOOLS = re.compile(r"coverage\.|_pytest\.(?!_py\.)")  # `_pytest._py` has the paths that tests write to.
_GENERAL = []  # type: list[str]
_NAMED_BY_VARIABLES = []  # type: list[str]
_OF_PYTHON = []  # type: list[str]
_TRIED = {}  # type: dict[str, list[tuple[int, int]]]
_CHOSEN = {}  # type: dict[Any, bool]


def start():
    # type: () -> None
    home = os.path.expanduser("~")
    folders = [home, "/tmp", "/var/tmp", "/dev/shm"] + [os.environ.get(name, "") for name in ("TMPDIR", "TEMP")]
    folders += [os.path.join(home, name) for name in (".cache", ".config", ".local/share")]
    prefixes = _spellings([sys.prefix, getattr(sys, "base_prefix", sys.prefix), _STANDARD_LIBRARY, session.FOLDER])
    _OF_PYTHON[:] = [item for item in prefixes if not session.is_inside(session.native(session.JOB["root"]), item)]
    _OF_PYTHON.append(os.path.join(sys.prefix, "lib"))
    _GENERAL[:] = _spellings(folders + [sys.prefix, _STANDARD_LIBRARY])
    values = [value for value in os.environ.values() if value.count(os.sep) > 1 and os.pathsep not in value[2:]]
    _NAMED_BY_VARIABLES[:] = [folder for folder in _spellings(values) if not session.is_inside(os.getcwd(), folder)]


def _spellings(folders):
    # type: (list[str]) -> list[str]
    absolute = [os.path.normpath(folder) for folder in folders if os.path.isabs(folder)]
    return list(set(absolute + [os.path.realpath(folder) for folder in absolute]))


def is_of_python(path):
    # type: (str) -> bool
    """Return whether a file belongs to the interpreter or to its packages."""
    return any(session.is_inside(path, folder) for folder in _OF_PYTHON)


def _base_of(path):
    # type: (str) -> str
    """Return the nearest folder above a file that a library knows by itself. It is empty if there is none."""
    bases = [folder for folder in _GENERAL + _NAMED_BY_VARIABLES if session.is_inside(path, folder)]
    return max(bases + [""], key=len)


def library_folder(path):
    # type: (str) -> str
    """Return the folder that a library has taken for itself, by a file that it has chosen there."""
    path = os.path.normpath(path)
    base = _base_of(path)
    return os.path.realpath(os.path.join(base, path[len(base) + 1 :].split(os.sep)[0]))


class Caller(object):
    """The frames that have led to a call: the libraries', and then those of the project."""

    def __init__(self):
        # type: () -> None
        self.libraries = []  # type: list[Any]
        self.project = []  # type: list[Any]
        self.is_in_passing = self.is_importing = False
        self.is_a_test_tool = False  # Its data and its reports are no results, wherever they go.
        frame = sys._getframe(1)  # type: Any
        while frame is not None:
            self._take(frame)
            frame = frame.f_back
        self.own = self.project[0] if self.project else None
        self.place = session.place_of(self.own)
        self.chain = " ".join("%s:%d" % session.place_of(item) for item in self.project[:4])

    def _take(self, frame):
        # type: (Any) -> None
        filename, name = frame.f_code.co_filename, frame.f_code.co_name
        if session.is_own_frame(frame):
            self.project.append(frame)
        elif self.project:
            return
        elif filename.startswith(session.FOLDER):
            is_the_recorders = not self.libraries and not os.path.basename(filename).startswith(_GO_BETWEENS)
            self.is_in_passing = self.is_in_passing or is_the_recorders
        elif "importlib._bootstrap" in filename:
            self.is_importing = self.is_in_passing = True
        elif filename.startswith(("<frozen", _STANDARD_LIBRARY)) and "-packages" not in filename:
            self.is_in_passing = self.is_in_passing or name in _IN_PASSING
        else:
            if not self.libraries and _TEST_TOOLS.match(str(frame.f_globals.get("__name__"))):
                self.is_a_test_tool = self.is_in_passing = True
            self.libraries.append(frame)
            is_module = name == "<module>" and frame.f_globals.get("__name__") != "__main__"
            self.is_importing = self.is_importing or is_module

    def has_library_chosen(self, path):
        # type: (str) -> bool
        if self.own is not None and not self.libraries:
            return False
        path = os.path.normpath(path)
        base, root = _base_of(path), session.native(session.JOB["root"])
        if not base or (session.is_inside(os.path.realpath(path), root) and not session.is_inside(base, root)):
            return False
        if self.is_importing:
            return True
        if any(_is_that_file(text, path) for text in self._handed()):
            return False
        key = (os.path.dirname(path), self.chain)
        if key not in _CHOSEN or key[0] == base:
            _CHOSEN[key] = not any(_leads_to(text, path, base) for text in self._texts())
        return _CHOSEN[key]

    def can_do_without(self, path):
        # type: (str) -> bool
        """Return whether the program might go on if a file that it reads were absent."""
        if self.is_in_passing:
            return False
        if self.libraries and not any(_is_that_file(text, os.path.normpath(path)) for text in self._handed()):
            return True
        return self.is_in_a_try()

    def is_in_a_try(self):
        # type: () -> bool
        """Return whether the project's code catches an error of the call."""
        return any(first <= frame.f_lineno <= last for frame in self.project for first, last in _tried_in(frame))

    def _handed(self):
        # type: () -> Iterator[str]
        """Yield the texts in the arguments that the project has given a library."""
        for frame in self.libraries[-1:]:
            code, variables = frame.f_code, frame.f_locals
            count = code.co_argcount + getattr(code, "co_kwonlyargcount", 0)
            count += bool(code.co_flags & 4) + bool(code.co_flags & 8)  # `*arguments` and `**keywords`.
            for name in code.co_varnames[:count]:
                for text in _texts_in(variables.get(name), 3):
                    yield text

    def _texts(self):
        # type: () -> Iterator[str]
        """Yield the texts that the program holds: its arguments, its literals and its global variables."""
        held = [list(self._handed()), [word.split("=")[-1] for word in getattr(sys, "argv", [])[1:]]]  # type: list[Any]
        for frame in self.project or _main_frames():
            held.append(frame.f_code.co_consts)
            held.append([value for name, value in list(frame.f_globals.items()) if not name.startswith("__")])
        return (text for value in held for text in _texts_in(value, 3))


def _main_frames():
    # type: () -> list[Any]
    """Return the project's frames in all threads. A library's thread may save what the main one has asked for."""
    found = []
    for frame in sys._current_frames().values():
        while frame is not None:
            if session.is_own_frame(frame):
                found.append(frame)
            frame = frame.f_back  # type: ignore[assignment]
    return found


def _texts_in(value, depth):
    # type: (Any, int) -> Iterator[str]
    """Yield the texts and the paths in a value. None of its code is run, but for that of the standard paths."""
    kind = type(value)
    items = ()  # type: Any
    if issubclass(kind, _TEXT):
        if 0 < len(value) < 1000 and "\0" not in value:
            yield session.native(value)
    elif str(getattr(kind, "__module__", "")).startswith("pathlib"):
        yield str(value)
    elif kind in (list, tuple):
        items = value
    elif issubclass(kind, dict):
        items = list(dict.values(value)) if len(value) < _MOST_ITEMS else ()
    elif not issubclass(kind, (type, type(sys))):
        try:
            items = list(object.__getattribute__(value, "__dict__").values())
        except Exception:
            pass
    for item in items[:_MOST_ITEMS] if depth else ():
        for text in _texts_in(item, depth - 1):
            yield text


def _is_that_file(text, path):
    # type: (str, str) -> bool
    """A library may add an ending to the name that it is given."""
    named = os.path.abspath(os.path.expanduser(text))
    return named == path or path.startswith(named + ".")


def _leads_to(text, path, base):
    # type: (str, str, str) -> bool
    """Return whether a text names a file or a folder above it, which no library would take by itself."""
    for named in (os.path.abspath(os.path.expanduser(text)), os.path.normpath(os.path.join(base, text))):
        is_specific = session.is_inside(named, base) and named not in _GENERAL
        if is_specific and (session.is_inside(path, named) or _is_that_file(named, path)):
            return True
    return False


def _tried_in(frame):
    # type: (Any) -> list[tuple[int, int]]
    """Return the first and the last line of each block in a frame's file whose errors are caught."""
    filename = frame.f_code.co_filename
    cell = session.CELLS.get(filename)
    key = cell[0] if cell else filename
    if key not in _TRIED:
        _TRIED[key] = []
        with open(os.devnull if cell else filename, "rb") as stream, session.Quiet():
            tree = ast.parse(cell[0] if cell else stream.read())
        for node in ast.walk(tree):
            heads = [item.context_expr for item in getattr(node, "items", ()) if hasattr(item, "context_expr")]
            if getattr(node, "handlers", None) or any("suppress" in ast.dump(head) for head in heads):
                body = [item for statement in node.body for item in ast.walk(statement)]  # type: ignore[attr-defined]
                lines = [getattr(item, "lineno") for item in body if hasattr(item, "lineno")]  # noqa: B009
                _TRIED[key].append((min(lines), max(lines)))
    return _TRIED[key]
