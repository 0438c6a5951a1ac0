"""Parse source of any age into a Python 3 syntax tree that keeps its line numbers.

Python 2 is first rewritten token by token, and type parameters are dropped. A statement that still does not parse, such
as Cython or syntax that is newer than the Python running envcheck, is left out, so that the rest of its file is seen.
"""

import ast
import re
import warnings

from msgspec import Struct

MAX_STATEMENTS_LEFT_OUT = 100
_MOST_PARSED_AGAIN = 8 * 2**20  # Each statement that is left out costs another parse of the whole file.

_STRING_OR_COMMENT = re.compile(
    r"""#[^\n]*|'''[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*'''|\"\"\"[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*\"\"\""""
    r"""|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*\"""",
    re.DOTALL,
)
_STATEMENT_START = r"(?m)((?:^|[;:])[ \t]*)"
# Python 2's own syntax, and Python 3 that mentions the same names.
_PYTHON_2 = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (_STATEMENT_START + r"print[ \t]*>>", r"\1_ ="),
        (_STATEMENT_START + r"""(?:print|exec)(?=[ \t]+[\w"'\[{`\\-]|["'])""", r"\1_ = "),
        (r"(?m)^([ \t]*except[ \t]+(?:[\w.]+|\([^()]*\)))[ \t]*,[ \t]*(\w+[ \t]*:)", r"\1 as \2"),
        (_STATEMENT_START + r"raise(?=[ \t]+[\w.]+[ \t]*,)", r"\1_ ="),
        (r"`([^`\n]+)`", r"(\1)"),
        (r"<>", "!="),
        (r"(?<![\w.])(\d+|0[xX][\da-fA-F]+)[lL]\b", r"\1"),
        (r"(?<![\w.+-])0+([1-7]\d*)(?![\w.])", r"\1"),
        (r"""(?i)\bur(?=["'])""", ""),
        (r"\blambda[ \t]*\(([\w, ]*)\)", r"lambda \1"),
    )
)
_BEFORE_TYPE_PARAMETERS = re.compile(r" *(?:async +def|def|class|type) +\w+(?= *\[)")
_TYPE_STATEMENT = re.compile(r"^( *)type +(?=\w+[ \\\n]*=)")
_CYTHON = re.compile(r"[ \t]*(cdef|cpdef|ctypedef|cimport|from [\w.]+ cimport)\b")


class Parsed(Struct, frozen=True):
    """A file's syntax tree, and whether its syntax is Python 2's."""

    tree: ast.Module
    python_2: bool = False


def parse(source: str) -> Parsed | None:
    """Return the tree of some source, or None if too little of it is Python."""
    tree = _tree_or_line(source)
    if isinstance(tree, ast.Module):
        return Parsed(tree)
    simplified = _STRING_OR_COMMENT.sub(_simplified, source.expandtabs(8))
    code = original = "".join(map(_without_type_parameters, _statements(simplified)))
    tree = _tree_or_line(code)
    if isinstance(tree, ast.Module):
        return Parsed(tree)
    for pattern, replacement in _PYTHON_2:
        code = pattern.sub(replacement, code)
    statements = [_left_out(text) if _CYTHON.match(text) else text for text in _statements(code)]
    for _ in range(min(MAX_STATEMENTS_LEFT_OUT, _MOST_PARSED_AGAIN // (len(code) + 1))):
        tree = _tree_or_line("".join(statements))
        if isinstance(tree, ast.Module):
            return Parsed(tree, python_2=code != original)
        index = _statement_at(statements, tree)
        if statements[index] == _left_out(statements[index]):
            break
        statements[index] = _left_out(statements[index])
    return None


def without_strings(code: str) -> str:
    """Return code with three dots in place of each string."""
    return _STRING_OR_COMMENT.sub("...", code)


def _tree_or_line(source: str) -> ast.Module | int:
    """Return the tree, or the number of the line that prevents one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except SyntaxError as error:
        return error.lineno or 1
    except (ValueError, RecursionError):
        return 1


def _simplified(match: re.Match[str]) -> str:
    """Drop a comment, and empty any string that a rewrite could mistake for code."""
    text = match[0]
    if text.startswith("#"):
        return ""
    if re.fullmatch(r"""(["'])[\w .=|/-]*\1""", text):
        return text
    return '"' + "\\\n" * text.count("\n") + '" '  # The space keeps two of these from opening a triple quote.


def _statements(code: str) -> list[str]:
    """Split code into logical lines: one goes on while a bracket is open, or after a backslash."""
    statements: list[list[str]] = []
    depth, continued = 0, False
    for line in code.split("\n"):
        if not (depth > 0 or continued):
            statements.append([])
        statements[-1].append(line + "\n")
        depth = max(0, depth + sum(map(line.count, "([{")) - sum(map(line.count, ")]}")))
        continued = line.endswith("\\")
    return ["".join(lines) for lines in statements]


def _without_type_parameters(statement: str) -> str:
    """Return `def f[T](x):` as `def f(x):`, and `type A[T] = B` as `A = B`, on as many lines."""
    if head := _BEFORE_TYPE_PARAMETERS.match(statement):
        depth = 0
        for bracket in re.finditer(r"[][]", statement):
            depth += 1 if bracket[0] == "[" else -1
            if depth == 0:
                line_breaks = " \\\n" * statement.count("\n", 0, bracket.end())
                statement = head[0] + line_breaks + statement[bracket.end() :]
                break
    return _TYPE_STATEMENT.sub(r"\1", statement)


def _statement_at(statements: list[str], line: int) -> int:
    for index, text in enumerate(statements):
        line -= text.count("\n")
        if line <= 0:
            return index
    return len(statements) - 1


def _left_out(statement: str) -> str:
    """Return a statement that does nothing, on as many lines, and opens a block if this one does."""
    indent = statement[: len(statement) - len(statement.lstrip(" "))]
    stand_in = "if True:" if statement.rstrip().endswith(":") else "pass"
    return indent + stand_in + "\n" * statement.count("\n")
