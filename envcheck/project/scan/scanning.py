"""Scan a project's files. What was found in each is cached until the file changes."""

import ast
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from envcheck.base.cache import Cache, digest
from envcheck.base.faults import Api
from envcheck.base.files import Stamp, shown, stamps
from envcheck.base.machine import usable_cores
from envcheck.base.text import short_digest
from envcheck.base.usage import FileUsage, Usage, Use, ignore_comments
from envcheck.base.values import replace
from envcheck.project.project import Project
from envcheck.project.scan.files import source_files
from envcheck.project.scan.matching import Matcher
from envcheck.project.scan.parsing import parse, without_strings
from envcheck.project.scan.references import references
from envcheck.project.scan.sources import Unscannable, has_merge_conflict, read_source

_LONGEST_CODE = 200
_BYTES_FOR_A_PROCESS = 2**20  # Less than this is scanned before another process has started.
_MOST_PROCESSES = 4
_ONLY_PYTHON_3 = re.compile(
    r"""[ (=]f["'][^"'\n]*\{|\) *-> *[\w"'][^\n]{0,200}:\n|\n *(async def|nonlocal) |\w := \w"""
)


def scan_project(project: Project, apis: Iterable[Api], cache: Cache) -> Usage:
    """Return where the project's code uses any of the APIs."""
    wanted = tuple(dict.fromkeys(apis))
    key = ("scan", str(project.root), digest(wanted))
    before: dict[str, tuple[Stamp, FileUsage]] = cache.get(*key) or {}
    sources = source_files(project.root, project.exclude)
    current = stamps(os.path.join(project.root, name) for name in sources)
    cache.code |= current
    edited = {
        path: (mark or (0, 0))[1] for path, mark in current.items() if path not in before or before[path][0] != mark
    }
    scanned = scan_files(edited, wanted)
    now = {path: (mark, scanned[path]) if path in scanned else before[path] for path, mark in current.items()}
    if now != before:
        cache.put(*key, value=now)
    beside: dict[str, set[str]] = defaultdict(set)  # Each folder's modules and packages.
    for name in sources:
        while name:
            name, last = os.path.split(name)
            beside[name].add(last.partition(".")[0])
    is_package = {folder: "__init__" in names for folder, names in beside.items()}
    at_top = {name for top in ("", "src") for name in beside[top] if is_package.get(os.path.join(top, name), True)}
    files = {}
    for name, (path, (_, found)) in zip(sources, now.items(), strict=True):
        folder = os.path.dirname(name)
        # A script sees what is beside it. In a package, only Python 2 does.
        own = at_top | beside[folder] if found.python_2 or not is_package[folder] else at_top
        files[shown(path)] = _without(found, own)
    return Usage(files, frozenset(name for names in beside.values() for name in names), wanted)


def scan_files(sizes: Mapping[str, int], apis: Sequence[Api]) -> dict[str, FileUsage]:
    """Scan some files. Much code is shared out among processes, and what one of those fails at is scanned here."""
    paths = sorted(sizes, key=sizes.__getitem__)
    helpers = min(usable_cores(), _MOST_PROCESSES, 1 + sum(sizes.values()) // _BYTES_FOR_A_PROCESS) - 1
    matcher = Matcher(apis)
    if not helpers:
        return {path: scan_file(path, matcher) for path in paths}
    from envcheck.project.scan.helper import scanned_elsewhere

    with scanned_elsewhere([paths[start :: helpers + 1] for start in range(1, helpers + 1)], apis) as collect:
        found = {path: scan_file(path, matcher) for path in paths[:: helpers + 1]} | collect()
    return {path: found.get(path) or scan_file(path, matcher) for path in paths}


def scan_file(path: str, matcher: Matcher) -> FileUsage:
    """Return the uses in one file, with their outline."""
    try:
        code, places = read_source(path)
    except Unscannable as error:
        return FileUsage(unscanned=str(error), outline=str(error))
    found = scan_source(code, matcher, places)
    if places is None and has_merge_conflict(code) and not _compiles(code):
        found = FileUsage(unscanned="it has a merge conflict")
    has_script_block = "# /// script" in code  # It may decide which file lists the requirements.
    uses = sorted(f"{api} {use.chance} {use.is_import} {use.ignored}" for api, use in found.uses)
    names = sorted(found.names), sorted(found.keywords), found.imports, found.assigned
    return replace(
        found, outline=digest(uses, names, found.unscanned, found.python_2, found.python_3, has_script_block)
    )


def _compiles(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _without(found: FileUsage, own: set[str]) -> FileUsage:
    """Return a file's usage without the names of the project's own modules."""
    if not any(name.partition(".")[0] in own for name in found.imports):
        return found
    names, keywords = (
        {name: lines for name, lines in table.items() if name.partition(".")[0] not in own}
        for table in (found.names, found.keywords)
    )
    return replace(
        found,
        names=names,
        keywords=keywords,
        imports=tuple(name for name in found.imports if name.partition(".")[0] not in own),
    )


def scan_source(code: str, matcher: Matcher, places: Sequence[int] | None = None) -> FileUsage:
    """Return the uses in one file's code. For a notebook, `places` has the file's line for each line of code."""
    try:
        parsed = parse(code)
        if parsed is None:
            return FileUsage(unscanned="too little of it is Python")
        found = references(parsed.tree, matcher.methods)
    except (RecursionError, MemoryError):
        return FileUsage(unscanned="it is nested too deeply, or too large for the memory")
    comments = ignore_comments(code)
    uses = []
    names: dict[str, dict[int, None]] = defaultdict(dict)
    keywords: dict[str, dict[int, None]] = defaultdict(dict)
    for reference in found:
        line = _line_of_name(reference.node)
        if places:
            line = places[line - 1]
        if not (reference.guarded or reference.name.startswith(".") or reference.role == "assignment"):
            names[reference.name][line] = None
            for keyword in reference.call.keywords.keys() - {"**"} if reference.call else ():
                keywords[f"{reference.name}({keyword})"][line] = None
        for api, chance in matcher.matches(reference):
            node = reference.node
            span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            call = ast.unparse(node)
            use = Use(
                file="",
                line=line,
                chance=chance,
                code=without_strings(call)[:_LONGEST_CODE],
                digests=(short_digest(call), short_digest(call[:_LONGEST_CODE])),
                is_import=reference.role == "import",
                ignored=tuple(name for number in span for name in comments.get(number, ())),
                span=(places[span[0] - 1], places[span[-1] - 1]) if places else (span[0], span[-1]),
            )
            uses.append((api, use))
    return FileUsage(
        uses=tuple(dict.fromkeys(uses)),
        names={name: tuple(lines) for name, lines in names.items()},
        keywords={name: tuple(lines) for name, lines in sorted(keywords.items())},
        imports=tuple(sorted({item.name for item in found if item.role == "import"})),
        assigned=tuple(sorted({item.name for item in found if item.role == "assignment"})),
        comments={places[line - 1] if places else line: ids for line, ids in comments.items()},
        python_2=parsed.python_2,
        python_3=not parsed.python_2 and _ONLY_PYTHON_3.search(code) is not None,
    )


def _line_of_name(node: ast.expr | ast.stmt) -> int:
    """In a chain of calls over several lines, return the line that has the method's own name."""
    named = node.func if isinstance(node, ast.Call) else node
    return (named.end_lineno if isinstance(named, ast.Attribute) else None) or node.lineno
