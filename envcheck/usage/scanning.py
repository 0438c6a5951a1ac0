"""Scan a project's files. What was found in each is cached until the file changes."""

import ast
import os
from collections.abc import Iterable, Sequence

from envcheck.host.cache import Cache, digest
from envcheck.host.files import Stamp, shown
from envcheck.model.faults import Api
from envcheck.model.project import Project
from envcheck.model.usage import FileUsage, Usage, Use, ignore_comments
from envcheck.usage.files import read_source, source_files
from envcheck.usage.matching import Matcher
from envcheck.usage.parsing import parse
from envcheck.usage.references import references

_LONGEST_CODE = 200


def scan_project(project: Project, apis: Iterable[Api], cache: Cache) -> Usage:
    """Return where the project's code uses any of the APIs."""
    wanted = sorted(set(apis), key=repr)
    key = ("scan", str(project.root), digest(wanted))
    before: dict[str, tuple[Stamp, FileUsage]] = cache.get(*key) or {}
    matcher = Matcher(wanted)
    now = {}
    for name in source_files(project.root, project.exclude):
        path = os.path.join(project.root, name)
        current = cache.watch([path])[path]
        if path in before and before[path][0] == current:
            now[path] = before[path]
        else:
            code, places = read_source(path)
            now[path] = current, scan_source(code, matcher, places)
    if now != before:
        cache.put(*key, value=now)
    return Usage({shown(path): found for path, (_, found) in now.items() if found != FileUsage()})


def scan_source(code: str, matcher: Matcher, places: Sequence[int] | None = None) -> FileUsage:
    """Return the uses in one file's code. For a notebook, `places` has the file's line for each line of code."""
    parsed = parse(code)
    try:
        found = references(parsed.tree, matcher.methods) if parsed else None
    except RecursionError:
        found = None
    if found is None:
        return FileUsage(unreadable=True)
    comments = ignore_comments(code)
    uses = []
    for reference in found:
        for api, chance in matcher.matches(reference):
            node = reference.node
            span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            line = _line_of_name(node)
            use = Use(
                file="",
                line=places[line - 1] if places else line,
                chance=chance,
                code=ast.unparse(node)[:_LONGEST_CODE],
                is_import=reference.role == "import",
                ignored=tuple(name for number in span for name in comments.get(number, ())),
            )
            uses.append((api, use))
    return FileUsage(tuple(dict.fromkeys(uses)))


def _line_of_name(node: ast.expr | ast.stmt) -> int:
    """In a chain of calls over several lines, return the line that has the method's own name."""
    named = node.func if isinstance(node, ast.Call) else node
    return (named.end_lineno if isinstance(named, ast.Attribute) else None) or node.lineno
