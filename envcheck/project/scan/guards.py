"""Tell whether code runs only after a check that what it needs is there."""

import ast
import re
from functools import lru_cache

# Words in a test of a version, a platform or an optional package.
_TEST_WORDS = re.compile(
    r"(?i)version|^ver$|_ver$|^(is_?)?py_?(thon)?_?\d|^ispy|pypy|type_checking|^mypy$|hasattr|getattr|find_spec|^dir$"
    r"|^modules$|^(has|have|use|with|no)_|available|installed|import|platform|system|win(dows|32)|darwin|linux|posix"
    r"|^nt$|_(ge|gt|le|lt)_?\w*\d|^[a-z]+_?\d+_\d|skip|xfail|raises|suppress|^requires?(_|$)|^needs_|dependenc"
)
# The name of a platform, or a requirement such as `numpy>=2`.
_TEST_TEXT = re.compile(r"nt|posix|win32|darwin|linux|[\w.-]* ?([<>]=?|[=!~]=) ?\d[\d.*,<>=! ]*")
_EXITS = (ast.Return, ast.Raise, ast.Continue, ast.Break)


def is_guard(test: ast.expr) -> bool:
    """Return whether a condition, a decorator or a `with` item tests for a version, a platform or a package."""
    for node in ast.walk(test):
        if isinstance(node, ast.Name):
            word = node.id
        elif isinstance(node, ast.Attribute):
            word = node.attr
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and _TEST_TEXT.fullmatch(node.value):
            return True
        else:
            continue
        if _is_test_word(word):
            return True
    return isinstance(test, ast.Constant) and not test.value


@lru_cache(maxsize=4096)
def _is_test_word(word: str) -> bool:
    return _TEST_WORDS.search(word) is not None


def guards_what_follows(statement: ast.stmt) -> bool:
    """Return whether the rest of a block runs only if this statement's check lets it."""
    if isinstance(statement, ast.If):
        return (_leaves(statement.body) or _leaves(statement.orelse)) and is_guard(statement.test)
    if isinstance(statement, ast.Expr | ast.Assign) and isinstance(statement.value, ast.Call):
        return _called_name(statement.value) == "importorskip"
    return False


def _leaves(block: list[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.Expr) and isinstance(last.value, ast.Call):
        return _called_name(last.value) in ("exit", "skip", "skipTest")
    return isinstance(last, _EXITS)


def _called_name(call: ast.Call) -> str | None:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", None)
