"""Find the error texts of faults in a log as people paste it."""

import codecs
import html
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from envcheck.model.faults import Fault
from envcheck.model.names import module_name

_BLOCK = 1 << 20
_CONTEXT = 6000
_LONG_GAP = 100_000  # A dump of a graph or an array may stand between two parts of a message.
_GAPS = {"...": 200, "[...]": _LONG_GAP}
_ESCAPE = re.compile(r"(?:\x1b|\\u001b|\\x1b|\\033|\^\[|␛)\[[0-9;?]*[A-Za-z]")
_TAG = re.compile(r"</?(?:a|b|i|p|br|em|pre|code|span|div|td|tr|li|strong|font|wbr)\b[^<>]{0,500}>", re.IGNORECASE)
# What a CI service, a logger, a container or an e-mail puts before each line, a wrapped one included.
_LINE_START = re.compile(
    r"\n[ \t]*(?:(?:\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d[\d.,:+Z-]*\]?"
    r"|[\w.-]{1,40}[ \t]+\||[>|│]|E[ \t]|\[rank\d+\]:"
    r"|\[?(?:ERROR|WARNING|INFO|DEBUG|stderr)\b\]?:?)[ \t]*)+"
)
_DROPPED = b" \t\r\n\x0b\x0c'\"`\\"
_TYPOGRAPHY = re.compile("[\u2018\u2019\u201c\u201d\xa0\u2502\u200b]")


@dataclass(frozen=True)
class Match:
    """A fault whose text is in the log."""

    fault: Fault
    text: str
    names_package: bool  # Whether the package appears near the text.

    @property
    def rank(self) -> tuple[bool, bool, int]:
        return not self.names_package, self.fault.other_causes, -len(self.text)


def find_in_log(stream: BinaryIO, faults: Iterable[Fault]) -> list[Match]:
    """The faults that the log shows, best first. Memory use does not grow with the log."""
    texts = [(fault, text, *_pattern(text)) for fault in faults for text in fault.errors]
    best: dict[str, Match] = {}
    for window in _windows(stream):
        for fault, text, longest, pattern in texts:
            if fault.id in best and best[fault.id].names_package:
                continue
            if longest in window and (hit := re.search(pattern, window, re.DOTALL)):
                near = window[max(0, hit.start() - _CONTEXT) : hit.end() + _CONTEXT].lower()
                best[fault.id] = Match(fault, text, module_name(fault.package).encode() in near)
    return sorted(best.values(), key=lambda match: (match.rank, match.fault.id))


def _pattern(text: str) -> tuple[bytes, bytes]:
    """Return the longest fixed part of an error text, and a regular expression for all of it."""
    parts = re.split(r"(\[\.\.\.\]|\.\.\.)", text)
    # An atomic group never tries a later place for a part, which keeps the search linear.
    pattern = re.escape(_squeezed(parts[0]))
    for gap, part in zip(parts[1::2], parts[2::2], strict=True):
        pattern += b"(?>.{0,%d}?%s)" % (_GAPS[gap], re.escape(_squeezed(part)))
    return max(map(_squeezed, parts[::2]), key=len), pattern


def _squeezed(text: str) -> bytes:
    """Without white space and quotes, so that wrapping and quoting make no difference."""
    return (text if text.isascii() else _TYPOGRAPHY.sub("", text)).encode("utf-8", "replace").translate(None, _DROPPED)


def _windows(stream: BinaryIO) -> Iterator[bytes]:
    block = stream.read(_BLOCK)
    decoder = codecs.getincrementaldecoder(json.detect_encoding(block))("replace")
    carried, rest = b"", "\n"
    while block or rest:
        text = rest + decoder.decode(block)
        block = stream.read(_BLOCK)
        cut = text.rfind("\n") if block else -1
        text, rest = (text[:cut], text[cut:]) if cut > 0 else (text, "")
        text = (
            _ESCAPE.sub("", text)
            if any(mark in text for mark in ("\x1b", "\\u001b", "\\x1b", "\\033", "^[", "␛"))
            else text
        )
        text = _TAG.sub("", text) if "<" in text else text
        text = html.unescape(text) if "&" in text else text
        window = carried + _squeezed(_LINE_START.sub("\n", text.replace("\\n", "\n")))
        yield window
        carried = window[-_LONG_GAP:]
