"""One watched process: its job, the files that are the project's, and the way to tell envcheck what happens."""

import atexit
import json
import os
import sys
import warnings

MYPY = False
if MYPY:
    from typing import Any, Callable

FOLDER = os.path.dirname(os.path.abspath(__file__))
JOB = {}  # type: dict[str, Any]
_NAMES = {}  # type: dict[str, str | None]
_REAL = {}  # type: dict[str, str]
CELLS = {}  # type: dict[str, tuple[str, list[int]]]
# For each copy of a script, how many lines have been put before the original.
COPIES = {}  # type: dict[str, int]
_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_VARIABLES = dict(os.environ)
_IGNORE_ALL = ("ignore", None, Warning, None, 0)


def native(text):
    # type: (Any) -> str
    """Return text as the `str` of this Python."""
    return text if isinstance(text, str) else str(text.encode("utf-8"))


def text_of(value):
    # type: (Any) -> Any
    """Return a string as Unicode, whatever its bytes are."""
    if isinstance(value, (bytes, bytearray)):
        return value.decode("utf-8", "replace")
    return value


def load(name):
    # type: (str) -> Any
    """Import one of envcheck's modules. Their folder is not on the program's path."""
    sys.path.append(FOLDER)
    try:
        return __import__(name)
    finally:
        sys.path.remove(FOLDER)


def emit(event, **facts):
    # type: (str, **Any) -> int
    """Append one line to the events, which all processes share. Returns its length."""
    try:
        facts.update(event=event, pid=os.getpid())
        line = (json.dumps(facts, separators=(",", ":")) + "\n").encode("ascii")
        descriptor = os.open(os.path.join(FOLDER, "events"), os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
        try:
            return os.write(descriptor, line)
        finally:
            os.close(descriptor)
    except (EnvironmentError, ValueError, TypeError):
        try:  # Removing a file works on a full disk too.
            os.remove(os.path.join(FOLDER, "intact"))
        except EnvironmentError:
            pass
        return 0


def listen(module, dotted, listener):
    # type: (str, str, Callable[[dict[str, Any]], None]) -> bool
    """Have a function tell its arguments. Returns whether it will."""
    try:
        with Quiet():
            return bool(load("envcheck_hooks").listen(module, dotted, listener))
    except Exception:
        return False


def add_cell(filename, source, notebook, lines):
    # type: (str, str, str, list[int]) -> None
    """Make a notebook's cell count as the project's code. `lines` has the line in the file for each of its rows."""
    _NAMES[filename] = notebook
    CELLS[filename] = (source, lines)


def _original_of(path):
    # type: (str) -> tuple[str, int]
    """Return the script that Snakemake has copied to a path, and the lines that it has put before. Or the path."""
    if os.sep + ".snakemake" + os.sep not in path:
        return path, 0
    import re

    with open(path, "rb") as stream:
        copy = stream.read()
    named = re.search(b"__real_file__ = __file__; __file__ = '([^']+)'", copy)
    if not (named and os.path.isfile(named.group(1))):
        return path, 0
    with open(named.group(1), "rb") as stream:
        return native(text_of(named.group(1))), len(copy.splitlines()) - len(stream.read().splitlines())


def own_frame():
    # type: () -> Any
    """Return the innermost frame of the project's code in this thread, or None."""
    frame = sys._getframe(1)  # type: Any
    while frame is not None and not own_name(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


def is_own_frame(frame):
    # type: (Any) -> bool
    """Return whether a frame runs the project's code, or the code of the command itself."""
    filename = frame.f_code.co_filename
    is_command = filename in ("<string>", "<stdin>") and frame.f_globals.get("__name__") == "__main__"
    return bool(own_name(filename) or is_command)


def is_standard(frame):
    # type: (Any) -> bool
    """Return whether a frame runs code of the standard library."""
    path = frame.f_code.co_filename
    return bool(path.startswith(_STANDARD_LIBRARY) and "-packages" not in path)


def place_of(frame):
    # type: (Any) -> tuple[str | None, int]
    """Return the file and the line that a frame of the project's code is at."""
    if frame is None:
        return None, 0
    filename = frame.f_code.co_filename
    return own_name(filename), line_in_file(filename, frame.f_lineno or 0)


def line_in_file(filename, line):
    # type: (str, int) -> int
    """Return a line of some code as a line of its file, which differs for a notebook's cell and for a copy."""
    if filename in COPIES:
        return max(1, line - COPIES[filename])
    if filename not in CELLS:
        return line
    lines = CELLS[filename][1]
    return lines[max(1, min(line, len(lines))) - 1]


def _real(path):
    # type: (str) -> str
    """Return the real path of one that is asked for again and again."""
    if path not in _REAL:
        _REAL[path] = os.path.realpath(path)
    return _REAL[path]


def own_name(filename):
    # type: (str) -> str | None
    """Return a file's path within the project, or None if it is a library's. The main script is always the user's."""
    if filename not in _NAMES and "site-packages" in filename and not JOB.get("installed"):
        _NAMES[filename] = None
    if filename not in _NAMES:
        path, root = os.path.realpath(filename), native(JOB["root"])
        parts = path.split(os.sep)
        is_main = path == _real(os.path.abspath((getattr(sys, "argv", None) or [""])[0]))
        prefixes = (_real(sys.prefix), os.path.dirname(_real(os.__file__)))
        is_library = (
            "site-packages" in parts
            or "dist-packages" in parts
            or os.path.dirname(path) == _real(FOLDER)
            or os.path.exists(os.path.join(os.path.dirname(os.path.dirname(path)), "pyvenv.cfg"))
            or any(is_inside(path, item) and not is_inside(root, item) for item in prefixes)
        )
        is_own = not is_library and (is_main or is_inside(path, root)) and os.path.isfile(path)
        original, added = _original_of(path) if is_own and is_main else (path, 0)
        if added:
            path, COPIES[filename] = original, added
        name = os.path.relpath(path, root) if is_inside(path, root) else path
        for installed in map(native, JOB.get("installed", ())):  # The project's own package, in site-packages.
            if (is_inside(path, installed) or path == installed + ".py") and os.path.isfile(path):
                is_own, name = True, os.path.relpath(path, os.path.dirname(installed))
        _NAMES[filename] = None
        if is_own:
            _NAMES[filename] = text_of(name.replace(os.sep, "/"))
    return _NAMES[filename]


def is_inside(path, folder):
    # type: (str, str) -> bool
    """Return whether a path is a folder, or lies in it."""
    return os.path.join(os.path.normcase(path), "").startswith(os.path.join(os.path.normcase(folder), ""))


class Quiet(object):
    """Ignore warnings for a while. `catch_warnings` would make Python forget which ones it has shown already."""

    def __enter__(self):
        # type: () -> None
        self._filters = vars(warnings)["filters"]
        self._filters.insert(0, _IGNORE_ALL)

    def __exit__(self, *details):
        # type: (*Any) -> None
        self._filters[:] = [item for item in self._filters if item is not _IGNORE_ALL]


def _module_files():
    # type: () -> dict[str, str]
    """Return the file of each module that this process has loaded."""
    # `object.__getattribute__` leaves a lazy module asleep. Some objects, such as cffi's, only claim to be modules.
    modules = [(name, item) for name, item in list(sys.modules.items()) if issubclass(type(item), type(sys))]
    paths = {name: object.__getattribute__(item, "__dict__").get("__file__") for name, item in modules}
    return {name: path for name, path in paths.items() if isinstance(name, str) and isinstance(path, str)}


def _is_likely_own(path):
    # type: (str) -> bool
    return "site-packages" not in path and os.path.dirname(os.__file__) not in path and FOLDER not in path


def _loaded_files():
    # type: () -> list[str]
    """Return the project's files that this process has run."""
    likely = [item for item in _module_files().values() if _is_likely_own(item)]
    names = [own_name(path.rstrip("c")) for path in likely + getattr(sys, "argv", [])[:1]]
    return [name for name in names if name]


def _modules_from_elsewhere():
    # type: () -> dict[str, str]
    """Return, for each top-level module that is not from the environment, the folder that it was found in."""
    folders = {}
    for name, path in _module_files().items():
        if "." not in name and not any(is_inside(path, item) for item in (sys.prefix, os.path.dirname(os.__file__))):
            folder = os.path.dirname(os.path.abspath(path))
            is_package = os.path.basename(path).startswith("__init__.")
            folders[name] = text_of(os.path.realpath(os.path.dirname(folder) if is_package else folder))
    return folders


def _possible_secrets():
    # type: () -> dict[str, str]
    """Return the variables that the program has set, and its own global texts. envcheck tells which are secrets."""
    texts = {name: value for name, value in os.environ.items() if _VARIABLES.get(name) != value}
    for module in ["__main__"] + [name for name, path in _module_files().items() if _is_likely_own(path)]:
        for name, value in list(getattr(sys.modules.get(module), "__dict__", {}).items()):
            if isinstance(value, str) and len(value) < 500 and any(letter.isdigit() for letter in value):
                texts[name] = value
    return {text_of(name): text_of(value) for name, value in texts.items()}


def tell_of_this_thread():
    # type: () -> None
    """Tell the ids that Python and the system have for this thread, since a log may show them."""
    module = sys.modules.get("_thread") or sys.modules["thread"]
    get_native_id = getattr(module, "get_native_id", module.get_ident)
    emit("threads", ids=[module.get_ident(), get_native_id()])


def _at_foreign_exit():
    # type: () -> None
    """Tell of a Python that is not the target's, if it ran the project's code."""
    # The path of a file that is outside the project is absolute.
    files = [name for name in _loaded_files() if not os.path.isabs(name)]
    if files:
        emit("foreign", files=files, text=text_of(sys.executable))


def _at_exit():
    # type: () -> None
    modules = sorted({name.partition(".")[0] for name in list(sys.modules) if isinstance(name, str)})
    files = _loaded_files() + [own_name(name) for name in CELLS]
    emit("ended", files=files, modules=modules, pairs=_modules_from_elsewhere())
    of_the_system = os.listdir("/proc/self/task") if os.path.isdir("/proc/self/task") else []
    emit("threads", ids=list(sys._current_frames()) + [int(name) for name in of_the_system])
    emit("variables", pairs=_possible_secrets())
    if hasattr(sys, "last_value"):
        import traceback

        frames = getattr(sys, "last_traceback", None)  # Python 2 sets none for a script that does not compile.
        rows = traceback.format_exception(sys.last_type, sys.last_value, frames)
        emit("died", trace="".join(map(text_of, rows))[-60000:])


def start():
    # type: () -> None
    """Begin to watch. Of a Python that is not the target's, only the files are watched."""
    if JOB:
        return
    with open(os.path.join(FOLDER, "job.json")) as stream:
        JOB.update(json.load(stream))
    is_the_target = _is_at(JOB["prefix"])
    if is_the_target:
        emit("started", text=text_of(sys.version))
        atexit.register(_at_exit)
    elif any(map(_is_at, JOB.get("rivals", ()))):
        emit("foreign", text=text_of(sys.executable))
    else:
        atexit.register(_at_foreign_exit)
    load("envcheck_coverage").start()
    if is_the_target and JOB.get("original"):
        load("envcheck_copy").start()
    if is_the_target and JOB["triggers"]:
        load("envcheck_watch").start()
    if any(os.environ.get(name) for name in ("ENVCHECK_FILE_ORDER", "ENVCHECK_GPU_ORDER")):
        load("envcheck_switches").start()
    if is_the_target and JOB.get("repeats"):
        load("envcheck_repeating").start()
    if is_the_target and JOB.get("audits"):
        load("envcheck_audit").start()
    if "runners" in JOB:
        load("envcheck_trial").start()
    if "runners" in JOB or JOB["trace"]:
        load("envcheck_files").start()
    if is_the_target and JOB["trace"]:
        names = ["conditions", "control", "streams", "figures", "pytest"]
        if JOB["values"]:
            names += ["network", "generators", "trace"]
        if JOB.get("opens"):
            names.insert(0, "checkpoints")
        for name in names:
            load("envcheck_" + name).start()
        emit("recording")


def _is_at(prefix):
    # type: (str) -> bool
    """Return whether this Python is that of an environment."""
    return os.path.normcase(os.path.realpath(sys.prefix)) == os.path.normcase(os.path.realpath(native(prefix)))
