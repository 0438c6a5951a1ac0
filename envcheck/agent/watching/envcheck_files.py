"""Tell which files a program writes, reads and looks for, and stop a write that would reach the user's own files.

What is in the files is envcheck's own business.
"""

import errno
import io
import os
import stat
import sys

import envcheck_choosers as choosers
import envcheck_session as session
from envcheck_wrapping import wrap

MYPY = False
if MYPY:
    from typing import Any

_MOST_READS = 20000
_CODE = (".py", ".pyc", ".so", ".pyd", ".pyi", ".pth")
_OURS = tuple(session.native(folder) for folder in (session.FOLDER, session.JOB.get("blobs")) if folder)
_WRITABLE = [session.native(folder) for folder in session.JOB.get("writable", ())]
_OF_THE_SYSTEM = ("/dev/", "/proc/", "/sys/", "\\\\.\\")
_IS_RECORDING = bool(session.JOB["trace"])
# For each function of `os` that changes a file: what becomes of each path, and which argument has its open folder.
_CHANGING = {
    "rename": (("remove", 2), ("replace", 3)),
    "remove": (("remove", 1),),
    "rmdir": (("remove", 1),),
    "mkdir": (("folder", 2),),
    "link": (None, ("replace", 3)),
    "symlink": (None, ("replace", 2)),
    "truncate": (("write", None),),
    "chmod": (("write", 2),),
    "chown": (("write", 3),),
    "utime": (("write", 3),),
}  # type: dict[str, Any]
_OTHER_NAMES = {"replace": "rename", "unlink": "remove"}
_TOLD = set()  # type: set[tuple[Any, ...]]
_BUSY = set()  # type: set[int]
_stat = os.stat

try:
    from _thread import get_ident
except ImportError:
    from thread import get_ident  # type: ignore[no-redef]


class Stopped(Exception):
    """A write would reach a file that no copy protects."""


def tell(path, mode, place, event="opened"):
    # type: (str, str, tuple[str | None, int], str) -> None
    """Tell of a file that a line reads, or may have written through a compiled library."""
    if _is_news(os.path.abspath(path), mode, place, most=_MOST_READS):
        _emit(event, os.path.realpath(path), place, mode=mode)


def written():
    # type: () -> set[str]
    """Return the files that this process may have written."""
    return {key[0] for key in _TOLD if key[1] in ("touch", ("write", False), ("replace", False))}


def _is_news(path, mode, place, most=None):
    # type: (str, Any, Any, int | None) -> bool
    key = (path, mode, place)
    if key in _TOLD or (most is not None and len(_TOLD) >= most):
        return False
    _TOLD.add(key)
    return True


def _emit(event, path, place, **facts):
    # type: (str, str, tuple[str | None, int], **Any) -> None
    session.emit(event, text=session.text_of(path), file=place[0], line=place[1], **facts)


def _as_path(value, folder=None):
    # type: (Any, Any) -> str
    """Return an argument as an absolute path. It is empty for what is no path, and for what is not the user's."""
    if hasattr(value, "__fspath__"):
        value = value.__fspath__()
    if isinstance(value, bytes) and not isinstance(value, str):
        value = os.fsdecode(value)
    if not isinstance(value, (str, type(u""))) or value in ("", ":memory:", os.devnull):  # fmt: skip
        return ""
    path = session.native(value)
    if isinstance(folder, int) and folder >= 0:
        if not os.path.isdir("/proc/self/fd"):
            return ""
        path = os.path.join(os.readlink("/proc/self/fd/%d" % folder), path)
    path = os.path.join(os.getcwd(), path)
    is_of_the_system = path.startswith(_OF_THE_SYSTEM) and not path.startswith("/dev/shm/")
    if is_of_the_system or path.startswith(_OURS) or "__pycache__" in path:
        return ""
    return path


def _changing(path, mode):
    # type: (str, str) -> None
    """Note a change that is about to be made, or raise `Stopped`."""
    real = os.path.realpath(path)
    if mode in ("remove", "replace"):  # These change a link itself.
        real = os.path.normpath(os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path)))
    if mode in ("folder", "create") and os.path.lexists(real):
        _meeting(path)
        return
    if mode == "create":
        mode = "write"
    size = os.path.getsize(real) if mode == "append" and os.path.isfile(real) else 0
    caller = choosers.Caller()
    by_library = caller.has_library_chosen(path)
    is_outside = bool(_WRITABLE) and not any(session.is_inside(real, folder) for folder in _WRITABLE)
    is_no_result = by_library or caller.is_a_test_tool
    if _is_news(real, (mode, bool(size)), caller.place):
        folders = [session.text_of(choosers.library_folder(path))] if by_library else []
        _emit("opened", real, caller.place, mode=mode, by_library=is_no_result, files=folders, size=size)
    if mode in ("update", "connect") and _IS_RECORDING and not is_no_result and os.path.isfile(real):
        _ask(path, "try", caller)
    is_left_to_the_system = mode == "connect" and session.JOB.get("is_restricted")  # It may only be read.
    if is_outside and not (by_library or is_left_to_the_system):
        raise Stopped(real)


def _meeting(path):
    # type: (str) -> None
    """Note that the program cannot make a file or a folder, since it is there. It may then skip some work."""
    caller = choosers.Caller()
    if _IS_RECORDING and not caller.libraries and caller.is_in_a_try():
        _ask(path, "test", caller)


def _reading(path):
    # type: (str) -> None
    if path.endswith(_CODE) or choosers.is_of_python(path):
        return
    caller = choosers.Caller()
    if caller.own is not None and not caller.has_library_chosen(path):
        tell(path, "read", caller.place)
        if caller.can_do_without(path):
            _ask(path, "try", caller)
    elif session.is_inside(path, session.native(session.JOB["root"])):
        tell(path, "read", caller.place)


def _looking_for(path, mode):
    # type: (str, str) -> None
    """Note that the program asks whether a file is there, or what a folder holds."""
    if path.endswith(_CODE) or choosers.is_of_python(path) or session.JOB.get("is_remaking"):
        return
    try:
        kind = _stat(path).st_mode
    except EnvironmentError:
        return
    caller = choosers.Caller()
    is_of_a_folder = stat.S_ISDIR(kind) and mode == "test"
    if not (caller.is_in_passing or (is_of_a_folder and caller.libraries) or caller.has_library_chosen(path)):
        _ask(path, mode, caller)


def _ask(path, mode, caller):
    # type: (str, str, choosers.Caller) -> None
    if _is_news(path, mode, caller.chain):
        by_library = bool(caller.libraries)
        _emit("asked", os.path.realpath(path), caller.place, mode=mode, asker=caller.chain, by_library=by_library)


def _note(event, arguments):
    # type: (str, Any) -> None
    if event == "open":
        path, flags = _as_path(arguments[0]), arguments[2]
        if not path or os.path.isdir(path):
            return
        if flags & os.O_EXCL and flags & os.O_CREAT:
            _changing(path, "create")
        elif flags & os.O_APPEND:
            _changing(path, "append")
        elif flags & os.O_RDWR and not flags & os.O_TRUNC:
            _changing(path, "update")
        elif flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
            _changing(path, "write")
        elif _IS_RECORDING:
            _reading(path)
    elif event == "sqlite3.connect":
        _connecting(arguments[0])
    elif event in ("os.listdir", "os.scandir", "test"):
        path = _as_path("." if arguments[0] is None else arguments[0])
        if path and _IS_RECORDING:
            _looking_for(path, "test" if event == "test" else "list")
    else:
        for value, change in zip(arguments, _CHANGING[event[3:]] if event[:3] == "os." else [("write", None)]):
            folder = change and change[1] and arguments[change[1] : change[1] + 1]
            path = change and _as_path(value, folder[0] if folder else None)
            if path:
                _changing(path, change[0])


def _connecting(database):
    # type: (Any) -> None
    """A database is opened for reading and writing alike, unless its address says otherwise."""
    path = _as_path(database)
    if path and not str(database).startswith("file:"):
        _changing(path, "connect")


_LOOKS = {"os.listdir", "os.scandir", "test"}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_TRUNC
_OF_PYTHON = (os.path.join(sys.prefix, "lib", "python"), os.path.dirname(os.__file__) + os.sep)
_EVENTS = {"open", "sqlite3.connect", "os.listdir", "os.scandir", "test", "shutil.rmtree"}
_EVENTS.update("os." + name for name in _CHANGING)


def _audit(event, arguments):
    # type: (str, Any) -> None
    if event not in _EVENTS or get_ident() in _BUSY:
        return
    is_a_look = event in _LOOKS or (event == "open" and not arguments[2] & _WRITING)
    if is_a_look and type(arguments[0]) is str and arguments[0].startswith(_OF_PYTHON):  # Imports make thousands.
        return
    _BUSY.add(get_ident())
    try:
        _note(event, arguments)
    except Stopped as stopped:
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), stopped.args[0])
    except Exception:
        pass
    finally:
        _BUSY.discard(get_ident())


def _telling(event):
    # type: (str) -> Any
    """Return a stand-in's body that tells of a call as an audit hook would."""

    def call(function, *arguments, **keywords):
        # type: (Any, *Any, **Any) -> Any
        if arguments and not any("dir_fd" in name and keywords[name] is not None for name in keywords):
            _audit(event, arguments[:2])
        return function(*arguments, **keywords)

    return call


def _open(function, *arguments, **keywords):
    # type: (Any, *Any, **Any) -> Any
    mode = str(arguments[1] if len(arguments) > 1 else keywords.get("mode", "r"))
    flags = os.O_RDWR if "+" in mode else os.O_RDONLY
    if "a" in mode:
        flags = os.O_WRONLY | os.O_APPEND
    elif "x" in mode:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    elif "w" in mode:
        flags = os.O_WRONLY
    _audit("open", (arguments[0] if arguments else keywords.get("file"), mode, flags))
    return function(*arguments, **keywords)


def _open_descriptor(function, *arguments, **keywords):
    # type: (Any, *Any, **Any) -> Any
    if len(arguments) > 1 and keywords.get("dir_fd") is None:
        _audit("open", (arguments[0], None, arguments[1]))
    return function(*arguments, **keywords)


def start():
    # type: () -> None
    choosers.start()
    if _IS_RECORDING:  # No audit hook tells of these.
        for name in ("stat", "access"):
            wrap(os, name, _telling("test"))
        if os.name == "nt":
            for name in ("exists", "isfile", "isdir"):
                wrap(os.path, name, _telling("test"))
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(_audit)
        return
    for module in (sys.modules.get("builtins") or sys.modules["__builtin__"], io):
        wrap(module, "open", _open)
    wrap(os, "open", _open_descriptor)
    for name in list(_CHANGING) + list(_OTHER_NAMES) + ["listdir", "scandir"]:
        wrap(os, name, _telling("os." + _OTHER_NAMES.get(name, name)))
