"""Run a notebook's cells through IPython, as Jupyter's kernel does. Usage: python envcheck_notebook.py JOB

What a cell shows is printed. A mark between the cells lets envcheck tell their outputs apart.
"""

import base64
import contextlib
import json
import os
import re
import sys

import envcheck_session as session

MYPY = False
if MYPY:
    from typing import Any, Iterator

_RICH_TEXTS = ("text/markdown", "text/latex", "text/html", "image/svg+xml")
_STARTS_A_LOOP = r"asyncio\.run\(|run_until_complete|run_forever"
# The kernel adds these magics, which only speak to the browser.
_OF_THE_FRONT_END = ("autosave", "clear", "cls", "connect_info", "edit", "less", "man", "more", "qtconsole", "subshell")
_PICTURES = ("image/png", "image/jpeg")
_DATA_PACKAGES = ("builtins", "__builtin__", "__main__", "collections", "datetime", "decimal", "fractions", "IPython")
_DATA_PACKAGES += ("numpy", "pandas", "polars", "torch", "sympy")  # type: ignore[assignment]


class Runner(object):
    """Runs the cells of one notebook."""

    def __init__(self, job):
        # type: (dict[str, Any]) -> None
        self.name, self.cells = job["name"], job["cells"]
        self.cell = self.cells[0]
        self.is_recording = bool(session.JOB.get("trace"))
        self.shown_value = None  # type: Any
        self.shell = _shell()
        self.loop = _loop_for(self.shell)
        self._parse, self.shell.compile.ast_parse = self.shell.compile.ast_parse, self._parsed
        self._format, self.shell.display_formatter.format = self.shell.display_formatter.format, self._formatted
        self.shell.displayhook.write_output_prompt = lambda: None
        self.shell.displayhook.write_format_data = self._show
        self.shell.display_pub.publish = self._show
        self.shell.display_pub.clear_output = lambda wait=False: None

    def run(self):
        # type: () -> int
        for self.cell in self.cells:  # noqa: B020
            self._mark_cell()
            result = self._run_cell(self.cell["source"])
            self._close_figures()
            error = result.error_before_exec or result.error_in_exec
            if isinstance(error, KeyboardInterrupt):
                return 130
            if error is not None and not self.cell["may_raise"]:
                sys.last_type, sys.last_value = type(error), error
                sys.last_traceback = getattr(error, "__traceback__", None)
                session.emit("stopped", line=self.cell["lines"][0], file=self.name)
                return 1
            if error is not None:
                self._print("own", type(error).__name__)
        return 0

    def _run_cell(self, source):
        # type: (str) -> Any
        """Run a cell while an event loop runs, as the kernel has done since 2018. Some older cells start their own."""
        if self.loop is None or re.search(_STARTS_A_LOOP, source) or self._awaits(source):
            return self.shell.run_cell(source, store_history=True)
        done = self.loop.create_future()
        with _keeping_the_context() as context:
            self.loop.call_soon(lambda: done.set_result(self.shell.run_cell(source, store_history=True)), **context)
            return self.loop.run_until_complete(done)

    def _awaits(self, source):
        # type: (str) -> bool
        if not re.search(r"\b(await|async)\b", source):
            return False
        try:
            code = self.shell.transform_cell(source)
        except Exception:  # The shell reports it when it runs the cell.
            return False
        return bool(sys.modules["IPython.core.async_helpers"]._should_be_async(code))

    def _parsed(self, source, filename="<timed exec>", *more, **keywords):
        # type: (str, str, *Any, **Any) -> Any
        """Note the code that IPython has made of the cell, or of the body of `%%time`."""
        rows = self.cell["source"].rstrip().split("\n")
        lines = self.cell["lines"][: len(rows)]
        # IPython drops blank lines and a cell magic from the start, and keeps the other lines in their places.
        skipped = max(0, len(rows) - len(source.rstrip().split("\n")))
        matching = [index for index, row in enumerate(rows) if source.strip() and source.strip() in row]
        start = matching[0] if matching else skipped
        for name in [filename, "<timed eval>"] if filename == "<timed exec>" else [filename]:
            session.add_cell(name, source, self.name, lines[start:] or lines)
        return self._parse(source, filename, *more, **keywords)

    def _formatted(self, value, *more, **keywords):
        # type: (Any, *Any, **Any) -> Any
        """Note what is about to be shown. A figure is taken by its data, and is not drawn."""
        self.shown_value = value
        if type(value).__name__ == "Figure" and _package(value) == "matplotlib":
            if self.is_recording:
                session.load("envcheck_figures").take(value)
            return {"text/plain": "<Figure>"}, {}
        return self._format(value, *more, **keywords)

    def _show(self, data, metadata=None, *more, **keywords):
        # type: (dict[str, Any], Any, *Any, **Any) -> None
        value, self.shown_value = self.shown_value, None
        text = data.get("text/plain", "")
        if _package(value) == "IPython" or not text or re.match(r"<[\w.]+ (object )?at 0x\w+>$", text):
            rich = [data[kind] for kind in _RICH_TEXTS if kind in data and value is not None]
            if rich:
                text = re.sub(r"(?s)<(style|script).*?</\1>|<[^<>]*>", " ", rich[0])
        self._print(_origin(value), text)
        for kind, content in _media_in(data) if self.is_recording else ():
            blob = session.load("envcheck_numbers").store([content])
            session.emit("shown", mode=kind, text=blob, file=self.name, line=self._line())

    def _line(self):
        # type: () -> int
        return int(session.place_of(session.own_frame())[1] or self.cell["lines"][-1])

    def _print(self, origin, text):
        # type: (str, Any) -> None
        forced = session.load("envcheck_streams").forced if self.is_recording else []
        forced.append((origin, self.name, self._line()))
        try:
            sys.stdout.write(session.native(text) + "\n")
        finally:
            forced.pop()

    def _mark_cell(self):
        # type: () -> None
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        if self.is_recording:
            mark = session.load("envcheck_streams").mark("cell", self.name, self.cell["number"])
            os.write(1, mark.encode("ascii"))

    def _close_figures(self):
        # type: () -> None
        """Jupyter shows the open figures when a cell ends, and closes them."""
        if "matplotlib.pyplot" in sys.modules:
            sys.modules["matplotlib.pyplot"].close("all")


def _media_in(data):
    # type: (dict[str, Any]) -> Iterator[tuple[str, bytes]]
    """Yield the bytes of each picture and each sound that a cell shows."""
    for kind in _PICTURES:
        if kind in data:
            yield "picture", data[kind] if isinstance(data[kind], bytes) else base64.b64decode(data[kind])
    for sound in re.findall(r"data:audio/[\w-]+;base64,([\w+/=]+)", data.get("text/html", "")):
        yield "sound", base64.b64decode(sound)


def _package(value):
    # type: (Any) -> str
    return str(type(value).__module__).partition(".")[0]


def _origin(value):
    # type: (Any) -> str
    """Return whose text it is: data is the notebook's own, and an object describes itself in its library's words."""
    items = [value]
    for item in items:
        if len(items) < 60 and type(item) in (list, tuple):
            items += item[:10]
        elif len(items) < 60 and type(item) is dict:
            items += list(item.values())[:10]
        elif type(item).__name__ == "ndarray" and item.dtype.kind == "O":
            items += list(item.flat[:1])
    packages = set(map(_package, items))
    if value is None or packages & {"matplotlib", "mpl_toolkits", "seaborn", "ipywidgets", "tqdm"}:
        return "chatter"
    if packages <= set(_DATA_PACKAGES):
        return "own"
    return "library"


class _Kernel(object):
    """Libraries take a shell that has a kernel for a notebook's.

    Their widgets register with it, to hear from a browser.
    """

    def __init__(self):
        # type: () -> None
        self.comm_manager = self

    def register_target(self, name, listener):
        # type: (str, Any) -> None
        pass


def _loop_for(shell):
    # type: (Any) -> Any
    """Return the one event loop of all cells, or None where IPython is too old to have one."""
    if not hasattr(shell, "loop_runner"):
        return None
    import asyncio

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)

    def run_cell_that_awaits(cell):
        # type: (Any) -> Any
        with _keeping_the_context() as context:
            return loop.run_until_complete(_InContext(cell, context["context"]) if context else cell)

    shell.loop_runner = run_cell_that_awaits
    return loop


class _InContext(object):
    """A coroutine that runs another one in a given context. A task can be given one only from Python 3.11 on."""

    def __init__(self, coroutine, context):
        # type: (Any, Any) -> None
        self.coroutine, self.context = coroutine, context

    def send(self, value):
        # type: (Any) -> Any
        return self.context.run(self.coroutine.send, value)

    def throw(self, *error):
        # type: (*Any) -> Any
        return self.context.run(self.coroutine.throw, *error)

    def close(self):
        # type: () -> None
        self.coroutine.close()

    def __await__(self):
        # type: () -> Any
        """asyncio knows a coroutine by this method, but never calls it."""
        return self.coroutine.__await__()


@contextlib.contextmanager
def _keeping_the_context():
    # type: () -> Iterator[dict[str, Any]]
    """Yield the keywords by which a loop runs a cell in a known context, and then keep what the cell has set there.

    NumPy's print options and decimal's precision are such variables. A loop would drop them when the cell ends.
    """
    if "contextvars" not in sys.modules:  # asyncio imports it from Python 3.7 on.
        yield {}
        return
    context = sys.modules["contextvars"].copy_context()
    yield {"context": context}
    for variable, value in context.items():
        variable.set(value)


def _shell():
    # type: () -> Any
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Shell(InteractiveShell):  # type: ignore[misc]
        def enable_gui(self, gui=None):
            # type: (Any) -> None
            pass

        def enable_matplotlib(self, gui=None):
            # type: (Any) -> tuple[None, str]
            return None, "agg"

        def _showtraceback(self, kind, error, rows):
            # type: (Any, Any, list[str]) -> None
            streams = sys.modules.get("envcheck_streams")
            forced = streams.forced if streams else []
            forced.append(("chatter", None, 0))
            sys.stderr.write(session.native("\n".join(rows)) + "\n")
            forced.pop()

        @contextlib.contextmanager
        def _tee(self, channel):
            # type: (str) -> Iterator[None]
            """IPython 9 passes each write through a history of its own, which would hide who has written it."""
            yield

        def ask_exit(self):
            # type: () -> None
            pass

        def init_virtualenv(self):
            # type: () -> None
            pass

    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Plain"
    config.InteractiveShell.colors = "nocolor"
    if sys.modules["IPython"].version_info[0] < 9:
        config.InteractiveShell.colors = "NoColor"
    shell = Shell.instance(config=config, ipython_dir=os.path.join(session.FOLDER, "ipython"))
    shell.kernel = _Kernel()
    for name in _OF_THE_FRONT_END:
        shell.register_magic_function(lambda line: None, magic_name=name)
    shell.display_formatter.active_types = shell.display_formatter.format_types
    shell.set_hook("show_in_pager", lambda *arguments, **keywords: None, 0)  # Jupyter keeps help out of the outputs.
    return shell


def main():
    # type: () -> int
    with open(sys.argv[1]) as stream:
        job = json.load(stream)
    sys.path[0], sys.argv[:] = "", [""]
    if job["ipython"]:  # The environment's own packages come first.
        sys.path.append(job["ipython"])
    return Runner(job).run()


if __name__ == "__main__":
    _KEPT_ALIVE = sys.modules[__name__]  # IPython puts another module in this one's place.
    sys.exit(main())
