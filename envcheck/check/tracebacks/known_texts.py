"""Find the error texts of faults in a log."""

import re
from collections.abc import Iterable

from msgspec import Struct

from envcheck.base.faults import Fault
from envcheck.base.names import module_name

_CONTEXT = 6000
_LONG_GAP = 100_000  # A dump of a graph or an array may stand between two parts of a message.
_GAPS = {"...": 200, "[...]": _LONG_GAP}
_DROPPED = b" \t\r\n\x0b\x0c'\"`\\"
_TYPOGRAPHY = re.compile("[\u2018\u2019\u201c\u201d\xa0\u2502\u200b]")


class Match(Struct, frozen=True):
    """A fault whose text is in the log."""

    fault: Fault
    text: str
    names_package: bool  # Whether the package appears near the text.

    @property
    def rank(self) -> tuple[bool, bool, int]:
        return not self.names_package, self.fault.other_causes, -len(self.text)


def find_in_log(blocks: Iterable[str], faults: Iterable[Fault]) -> list[Match]:
    """Return the faults that the log shows, best first."""
    texts = [(fault, text, *_pattern(text)) for fault in faults for text in fault.errors]
    best: dict[str, Match] = {}
    window = b""
    for block in blocks:
        window = window[-_LONG_GAP:] + _squeezed(block)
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
