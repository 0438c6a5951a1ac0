"""Open a program's checkpoints as it ends. Another process would take seconds to import torch."""

import atexit
import hashlib
import os
import sys

import envcheck_files
import envcheck_session as session
from envcheck_imports import after_import
from envcheck_values import Fingerprint
from envcheck_wrapping import wrap

MYPY = False
if MYPY:
    from typing import Any

_LARGEST = 2**28  # The program's own memory is still in use.


def _note_saving(open_writer, *arguments, **keywords):
    # type: (Any, *Any, **Any) -> Any
    """Tell of the path that `torch.save` writes to. It opens the file in C++, where no audit hook sees it."""
    if arguments and (isinstance(arguments[0], str) or hasattr(arguments[0], "__fspath__")):
        envcheck_files.tell(os.path.abspath(arguments[0]), "touch", session.place_of(session.own_frame()))
    return open_writer(*arguments, **keywords)


def _watch_saving():
    # type: () -> None
    wrap(sys.modules["torch.serialization"], "_open_zipfile_writer", _note_saving)


def _open(path):
    # type: (str) -> None
    with open(path, "rb") as stream:
        if b"/data.pkl" not in stream.read(300):
            return
        stream.seek(0)
        digest = hashlib.sha256(stream.read()).hexdigest()
    fingerprint = Fingerprint(True, True)
    fingerprint.add("", sys.modules["torch"].load(path, map_location="cpu", weights_only=True))  # That runs no code.
    session.emit("content", text=digest, values=list(fingerprint.leaves.items()))


def _open_all():
    # type: () -> None
    for path in envcheck_files.written() if "torch" in sys.modules else ():
        try:
            with session.Quiet():
                if os.path.isfile(path) and os.path.getsize(path) <= _LARGEST:
                    _open(path)
        except Exception:  # Then envcheck opens it afterwards.
            pass


def start():
    # type: () -> None
    after_import("torch.serialization", _watch_saving)
    atexit.register(_open_all)
