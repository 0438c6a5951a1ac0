"""The page of `compare --html`: one file, with no script and nothing to fetch."""

import math
import re
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from envcheck.comparing.sides import Side
from envcheck.host.reading import read_text
from envcheck.model.records import AGREEMENTS, Comparison, Gap
from envcheck.model.report import Report
from envcheck.model.text import printable
from envcheck.report.compare import size_of

_MARK = '<meta name="generator" content="envcheck">'
_WORDS = {"same": "same", "noise": "last bits", "form": "other form", "precision": "precision", "differs": "differs"}
_WIDTH, _HEIGHT, _LEFT, _TOP = 880, 220, 56, 12
_LOWEST = -17  # The power of ten at which equal values are drawn.
_MOST_POINTS = 1500
_STYLE = """
:root { color-scheme: light dark; --same: #1a7f37; --near: #9a6700; --differs: #cf222e; --dim: #6e7781 }
@media (prefers-color-scheme: dark) { :root { --same: #57c26a; --near: #d4a72c; --differs: #ff7b72; --dim: #9198a1 } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem } h2 { font-size: 1.1rem; margin-top: 2rem } p, dd, h1 { overflow-wrap: anywhere }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem } dt { color: var(--dim) } dd { margin: 0 }
.code { overflow-x: auto } table { border-collapse: collapse; width: 100%; font: 13px/1.5 ui-monospace, monospace }
td { padding: 0 .6rem; white-space: pre; vertical-align: top } td:first-child { text-align: right; color: var(--dim) }
td:last-child { width: 100% } .detail td:last-child { white-space: pre-wrap; color: var(--differs) }
.same { --mark: var(--same) } .noise, .form, .precision { --mark: var(--near) } .differs { --mark: var(--differs) }
td:nth-child(2) { color: var(--mark); border-right: 3px solid var(--mark, transparent) }
tr.differs { background: color-mix(in srgb, var(--differs) 9%, transparent) }
#first { outline: 2px solid var(--differs) }
svg { width: 100%; height: auto } svg text { fill: var(--dim); font-size: 12px } circle { fill: var(--mark) }
svg line { stroke: var(--dim); opacity: .3 } polyline { fill: none; stroke: var(--dim); opacity: .5 }
"""


def is_page(path: Path) -> bool:
    """Return whether envcheck wrote a page."""
    return _MARK in read_text(path)[:400]


def page(report: Report, comparison: Comparison, sides: Sequence[Side]) -> str:
    """Return the whole page."""
    first = comparison.first or comparison.random
    place = f" at {first.file}:{first.line}" if first and first.file else ""
    title = (
        f"The results differ{place}" if first else "The results agree" if report.ok else "The comparison is not whole"
    )
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8">{_MARK}',
        '<meta name="viewport" content="width=device-width">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<title>{_text(title)}</title><style>{_STYLE}</style><h1>{_text(title)}</h1>",
        f"<p><code>{_text(' '.join(sides[0].records[0].command))}</code></p>",
    ]
    for section in (*report.closing, *report.sections):
        parts += [f"<h2>{_text(section.title)}</h2>"] if section.title else []
        parts.append(_facts([("", *row)[-2:] for row in section.rows]))
    for finding in report.findings:
        at = finding.file and f"{finding.file}:{finding.line or 1}"
        parts.append(f"<p><b>{finding.severity}:</b> {_prose(finding.message)}</p>")
        parts.append(_facts([("at", at), ("A", finding.expected), ("B", finding.found), ("hint", finding.hint)]))
    if comparison.gaps:
        parts += ["<h2>How the difference grows</h2>", *_chart(comparison.gaps)]
    for file, rows in (sides[1].records[0].sources | sides[0].records[0].sources).items():
        gaps = [gap for gap in comparison.gaps if gap.file == file]
        table = "\n".join(_code(rows, gaps, first.line if first and first.file == file else None))
        parts.append(f'<h2>{_text(file)}</h2><div class="code"><table>{table}</table></div>')
    return "\n".join([*parts, "</html>\n"])


def _text(text: str) -> str:
    return escape(printable(text))


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", _text(text))


def _facts(rows: Sequence[Sequence[str | None]]) -> str:
    return (
        "<dl>"
        + "".join(f"<dt>{_text(name or '')}</dt><dd>{_prose(text)}</dd>" for name, text in rows if text)
        + "</dl>"
    )


def _code(rows: Sequence[str], gaps: Sequence[Gap], first: int | None) -> Iterator[str]:
    widest: dict[int | None, Gap] = {}
    for gap in sorted(gaps, key=lambda gap: -AGREEMENTS.index(gap.agreement)):
        widest.setdefault(gap.line, gap)
    for number, row in enumerate(rows, 1):
        if not row.strip() and (number == 1 or not rows[number - 2].strip()):
            continue
        found = widest.get(number)
        state, mark = found.agreement if found else "", ' id="first"' if number == first else ""
        yield f'<tr class="{state}"{mark}><td>{number}</td><td>{_WORDS.get(state, "")}</td><td>{_text(row)}</td></tr>'
        if found and state == "differs":
            said = f"{found.name}: {found.a} → {found.b}{size_of(found)}"
            yield f'<tr class="differs detail"><td></td><td></td><td>{_text(said)}</td></tr>'


def _chart(gaps: Sequence[Gap]) -> Iterator[str]:
    """Yield a plot of each step's relative difference. One that has no size, such as another branch, counts as 1."""
    chosen = list(enumerate(gaps))[:: 1 + len(gaps) // _MOST_POINTS]

    def height(power: float) -> float:
        return _TOP + _HEIGHT * min(0, max(_LOWEST, power)) / _LOWEST

    def point(index: int, gap: Gap) -> tuple[float, float]:
        size = gap.relative or float(gap.agreement == "differs")
        across = _LEFT + 8 + (_WIDTH - _LEFT - 16) * index / max(1, len(gaps) - 1)
        return round(across, 1), round(height(math.log10(size) if size else _LOWEST), 1)

    yield f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT + 50}" role="img" aria-label="The relative difference at each step">'
    for power, label in (
        (0, "1"),
        (-3, "1e-3"),
        (-6, "1e-6"),
        (-9, "1e-9"),
        (-12, "1e-12"),
        (-15, "1e-15"),
        (_LOWEST, "equal"),
    ):
        y = round(height(power), 1)
        yield f'<line x1="{_LEFT}" x2="{_WIDTH}" y1="{y}" y2="{y}"/>'
        yield f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{label}</text>'
    yield '<polyline points="{}"/>'.format(" ".join("{},{}".format(*point(*item)) for item in chosen))
    for index, gap in chosen:
        (x, y), label = point(index, gap), _text(f"{gap.file}:{gap.line} {gap.name}{size_of(gap)}")
        yield f'<circle class="{gap.agreement}" cx="{x}" cy="{y}" r="3"><title>{label}</title></circle>'
    caption = f"The relative difference at each of {len(gaps)} steps, in the order in which they ran"
    yield f'<text x="{_WIDTH // 2}" y="{_HEIGHT + 40}" text-anchor="middle">{caption}</text></svg>'
