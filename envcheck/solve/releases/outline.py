"""What a module's source defines, without running it."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from msgspec import Struct

from envcheck.project.scan import parsing

# With these, a module makes names that its source does not spell out.
_MAKES_NAMES = re.compile(
    r"globals\(\)\s*(\[|\.update|\.setdefault)|locals\(\)\s*(\[|\.update)|\bvars\(\)|\bexec\s*\(|(?<!self\.)__dict__\s*(\[|\.update)|setattr\(\s*(sys\.modules|\w*mod)|\(\s*globals\(\)|,\s*globals\(\)\s*[,)]"
)
# These look like that, but spell out the one name that they make.
_SETS_A_NAME = re.compile(r"""setattr\(\s*\w*mod\w*,\s*["'](\w+)["']\s*,""")
_LOADS_A_NAME = re.compile(r"LazyLoader\([^()]*globals\(\)")
_IS_LAZY = re.compile(r"^\s*(def __getattr__|__getattr__\b.*=)|sys\.modules\[__name__\]\s*=", re.MULTILINE)


class Function(Struct, frozen=True):
    """A function or a method. Its parameters include `self`."""

    positional: tuple[str, ...]
    keywords: tuple[str, ...]  # All that can be given by name.
    defaults: Mapping[str, str]  # As source text.
    takes_more_positional: bool
    takes_more_keywords: bool
    strings: frozenset[str]  # Those in its decorators. One that renames a keyword has the old name.
    is_decorated: bool
    lines: tuple[int, int]


class Class(Struct, frozen=True):
    """A class, with what its own body defines."""

    bases: tuple[str, ...]  # As dotted names in its module. An empty one is computed.
    members: Mapping[str, "Definition"]
    is_decorated: bool
    lines: tuple[int, int]


class Alias(Struct, frozen=True):
    """Another name for something. A dotted name that is not absolute is one in the same module."""

    target: str
    is_absolute: bool = True


Definition = Function | Class | Alias | None  # None is any other value.


@dataclass
class Outline:
    """The names at the top of one module."""

    names: dict[str, Definition] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)  # The modules that it imports everything from.
    exported: set[str] | None = None  # Its `__all__`, where that is spelled out.
    has_computed_exports: bool = False
    tables: dict[str, str] = field(default_factory=dict)  # For a lazy module: the names in its tables, and whence.
    is_lazy: bool = False  # It has a `__getattr__`.
    makes_names: bool = False
    imported: set[str] = field(default_factory=set)  # The modules that its import statements name.


@lru_cache(maxsize=3000)  # Most files are the same in neighbouring releases.
def outline_of(source: str, module: str, *, is_package: bool) -> Outline | None:
    """Return a module's outline, or None if its source cannot be parsed."""
    try:
        parsed = parsing.parse(source)
        if parsed is None:
            return None
        reader = _Reader(module if is_package else module.rpartition(".")[0])
        reader.outline.is_lazy = bool(_IS_LAZY.search(source)) and _has_own_getattr(parsed.tree, source)
        reader.outline.makes_names = bool(_MAKES_NAMES.search(_LOADS_A_NAME.sub("", _SETS_A_NAME.sub("", source))))
        reader.outline.names |= dict.fromkeys(_SETS_A_NAME.findall(source))
        reader.read(parsed.tree.body, reader.outline.names)
        if reader.outline.is_lazy:
            reader.read_tables(parsed.tree)
    except (RecursionError, MemoryError):
        return None
    return reader.outline


def _has_own_getattr(tree: ast.Module, source: str) -> bool:
    is_defined = any(
        isinstance(node, ast.FunctionDef) and node.name == "__getattr__" for node in _statements(tree.body)
    )
    return is_defined or bool(re.search(r"^\s*__getattr__\b.*=|sys\.modules\[__name__\]\s*=", source, re.MULTILINE))


def _statements(block: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield a block's statements, and those in its branches, but not those in its functions and classes."""
    for node in block:
        yield node
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield from _statements(_inner(node))


def _inner(node: ast.stmt) -> list[ast.stmt]:
    handlers = [item for handler in getattr(node, "handlers", ()) for item in handler.body]
    return [*handlers, *getattr(node, "orelse", ()), *getattr(node, "body", ()), *getattr(node, "finalbody", ())]


def _strings(node: ast.AST) -> list[str]:
    return [item.value for item in ast.walk(node) if isinstance(item, ast.Constant) and isinstance(item.value, str)]


def dotted(node: ast.AST) -> str:
    """Return `a.b.c`, or nothing for any other expression."""
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value)
        return owner and f"{owner}.{node.attr}"
    return getattr(node, "id", "")


class _Reader:
    def __init__(self, package: str) -> None:
        self.package = package
        self.outline = Outline()

    def read(self, block: Sequence[ast.stmt], names: dict[str, Definition]) -> None:
        for node in block:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                names[node.name] = _function(node)
            elif isinstance(node, ast.ClassDef):
                names[node.name] = self._class(node)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                self._import(node, names)
            elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
                self._assignment(node, names)
            elif isinstance(node, ast.Delete):
                for target in node.targets:
                    names.pop(dotted(target), None)
            elif isinstance(node, ast.Expr) and dotted(getattr(node.value, "func", node)).startswith("__all__."):
                self.outline.exported, self.outline.has_computed_exports = None, True
            elif isinstance(node, ast.If) and dotted(node.test).endswith("TYPE_CHECKING") and not self.outline.is_lazy:
                self.read(node.orelse, names)
            elif not (isinstance(node, ast.If) and "__main__" in _strings(node.test)):
                self.read(_inner(node), names)

    def read_tables(self, tree: ast.Module) -> None:
        """Note the names in a lazy module's tables, but not those that are listed only to explain their removal."""
        refusing: set[str] = set()
        forwards_all = False
        for node in _statements(tree.body):
            if isinstance(node, ast.FunctionDef) and node.name == "__getattr__":
                tests = [item for item in ast.walk(node) if isinstance(item, ast.If)]
                refusals = [
                    item.test
                    for item in tests
                    if isinstance(item.body[-1], ast.Raise) and "not " not in ast.unparse(item.test)
                ]
                refusing |= {dotted(part) for test in refusals for part in ast.walk(test)}
                for item in tests:
                    self.outline.tables |= dict.fromkeys(_strings(item.test) if item.test not in refusals else (), "")
                forwards = any(
                    dotted(getattr(item, "func", item)) in ("getattr", "import_module", "importlib.import_module")
                    for item in ast.walk(node)
                )
                forwards_all = forwards and not tests
        for node in _statements(tree.body):
            targets = [dotted(item) for item in getattr(node, "targets", [getattr(node, "target", node)])]
            if (
                isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr)
                and node.value
                and not refusing.intersection(filter(None, targets))
            ):
                self._table(node.value)
        # A module with long tables stores what it loads from them, and makes no other name.
        self.outline.makes_names = forwards_all or (self.outline.makes_names and len(self.outline.tables) < 50)

    def _table(self, value: ast.expr) -> None:
        removed = set()
        for table in (item for item in ast.walk(value) if isinstance(item, ast.Dict)):
            for key, entry in zip(table.keys, table.values, strict=True):
                name = getattr(key, "value", None)
                last = entry.elts[-1] if isinstance(entry, ast.Tuple) and entry.elts else None
                if isinstance(last, ast.Constant) and last.value is None:  # A message, and nothing to give.
                    removed.add(name)
                elif isinstance(name, str) and isinstance(entry, ast.List):
                    self.outline.tables |= dict.fromkeys(_strings(entry), f"{self.package}.{name}")
        for name in _strings(value):
            if name.isidentifier() and name not in removed:
                self.outline.tables.setdefault(name, "")

    def _class(self, node: ast.ClassDef) -> Class:
        members: dict[str, Definition] = {}
        self.read(node.body, members)
        for method in (item for item in node.body if isinstance(item, ast.FunctionDef)):
            for statement in _statements(method.body):
                for target in getattr(statement, "targets", [getattr(statement, "target", statement)]):
                    if re.fullmatch(r"self\.\w+", dotted(target)):
                        members.setdefault(target.attr, None)
        bases = [dotted(base.value if isinstance(base, ast.Subscript) else base) for base in node.bases]
        return Class(
            tuple(bases), members, bool(node.decorator_list or node.keywords), (node.lineno, node.end_lineno or 0)
        )

    def _import(self, node: ast.Import | ast.ImportFrom, names: dict[str, Definition]) -> None:
        if isinstance(node, ast.Import):
            for item in node.names:
                first = item.name.partition(".")[0]
                names[item.asname or first] = Alias(item.name if item.asname else first)
                self.outline.imported.add(item.name)
            return
        start = self.package.split(".")[: len(self.package.split(".")) - node.level + 1] if node.level else []
        module = ".".join(filter(None, [*start, node.module]))
        self.outline.imported.add(module)
        for item in node.names:
            if item.name == "*":
                self.outline.stars.append(module)
            else:
                names[item.asname or item.name] = Alias(f"{module}.{item.name}")

    def _assignment(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign, names: dict[str, Definition]) -> None:
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if dotted(target) == "__all__" and node.value:
                is_spelled = isinstance(node.value, ast.List | ast.Tuple) and all(
                    isinstance(item, ast.Constant) for item in node.value.elts
                )
                earlier = self.outline.exported if isinstance(node, ast.AugAssign) else set()
                self.outline.exported, self.outline.has_computed_exports = None, True
                if is_spelled and earlier is not None:
                    self.outline.exported = earlier | set(_strings(node.value))
            elif (
                isinstance(target, ast.Name)
                and node.value
                and dotted(node.value).partition(".")[0] not in ("", target.id)
            ):
                names[target.id] = Alias(dotted(node.value), is_absolute=False)
            else:
                stored = (
                    item.id
                    for item in ast.walk(target)
                    if isinstance(item, ast.Name) and isinstance(item.ctx, ast.Store)
                )
                names |= {name: None for name in stored if not isinstance(names.get(name), Function | Class)}


def _function(node: ast.FunctionDef | ast.AsyncFunctionDef) -> Function:
    given = node.args
    positional = [item.arg for item in (*given.posonlyargs, *given.args)]
    defaults = dict(zip(positional[::-1], given.defaults[::-1], strict=False))
    defaults |= {item.arg: value for item, value in zip(given.kwonlyargs, given.kw_defaults, strict=True) if value}
    named = [keyword.arg or "" for item in node.decorator_list for keyword in getattr(item, "keywords", ())]
    return Function(
        tuple(positional),
        tuple(item.arg for item in (*given.args, *given.kwonlyargs)),
        {name: ast.unparse(value) for name, value in defaults.items()},
        given.vararg is not None,
        given.kwarg is not None,
        frozenset([*named, *(text for item in node.decorator_list for text in _strings(item))]),
        bool(node.decorator_list),
        (node.lineno, node.end_lineno or 0),
    )
