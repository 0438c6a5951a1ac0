"""Read from a source file what each statement may read, assign or change."""

import ast
import gc
import re

MYPY = False
if MYPY:
    from typing import Any, Iterator

_UNFILLED = re.compile(r"(^|\.)(empty(_\w+)?|new_empty|ndarray)$")  # These give whatever the memory held.
_FILLING = ("fill", "fill_", "zero_", "copy_", "normal_", "uniform_")
WHOLE = "envcheck_whole"  # What the code in a statement's `parts` calls the array.
_GIVES_A_DESCRIPTOR = re.compile(r"(^|\.)(mkstemp|fileno)$|^os\.(open|pipe|dup)$")
_TAKES_SIZES_OR_DATA = re.compile(r"(^|\.)([A-Z][a-z]+)?Tensor$")
_PARTS_OF_A_SIZE = {"Name", "Attribute", "Num", "Constant", "BinOp", "Load", "Add", "Sub", "Mult", "FloorDiv"}
_UNORDERED = re.compile(r"(imap_unordered|as_completed)$")  # These promise no order.
_PARTS_OF_AN_INDEX = {"Name", "Num", "Constant", "Tuple", "Slice", "Index", "ExtSlice", "BinOp", "UnaryOp", "Ellipsis"}
_PARTS_OF_AN_INDEX |= {"Load", "Add", "Sub", "Mult", "USub"}
_RECORDED = {
    "Assign",
    "AugAssign",
    "AnnAssign",
    "Expr",
    "Return",
    "Raise",
    "Print",
    "For",
    "If",
    "While",
    "Assert",
    "With",
}
_MOST_STRINGS = 8


class Loop(object):
    """A `for` or a `while`, with all the statements in it."""

    def __init__(self, first, last, outer):
        # type: (int, int, Loop | None) -> None
        self.first, self.last, self.outer = first, last, outer
        self.depth = outer.depth + 1 if outer else 0  # type: int
        self.statements = []  # type: list[Statement]
        self.entries = 0  # How often it has been started.


class Statement(object):
    """A simple statement, or the head of a compound one."""

    def __init__(self, line, scope, loop):
        # type: (int, str, Loop | None) -> None
        self.line = self.end = line
        self.scope = scope  # The function that it is in, or nothing.
        self.loop = loop  # The innermost one around it in its function.
        self.assigns = []  # type: list[str]
        self.changes = []  # type: list[str]
        self.passes = []  # type: list[str]
        self.reads = []  # type: list[str]
        self.calls = []  # type: list[str]
        self.iterates = []  # type: list[str]
        self.strings = []  # type: list[str]
        self.sizes = None  # type: list[str] | None
        self.parts = {}  # type: dict[str, Any]
        self.body = None  # type: tuple[int, int] | None
        self.kind = ""
        self.is_recorded = self.returns = self.is_unfilled = self.is_unordered = False
        self.subtracts = self.computes_arguments = self.gives_a_descriptor = False
        self.view_of = ""  # The name whose data the assigned value may share.
        self.runs = 0
        self.work = 0  # How many numbers have been looked at for it.

    def add(self, node, heads):
        # type: (Any, list[Any]) -> None
        """Take in a statement, of which `heads` are the expressions. Several may share a line."""
        kind = type(node).__name__
        self.kind = self.kind or kind
        inner = [item for head in heads for item in ast.walk(head)]  # type: list[Any]
        is_constant = kind in ("If", "While", "Expr") and all(_is_constant(item) for item in heads)
        self.is_recorded = self.is_recorded or (kind in _RECORDED and not is_constant)
        self.returns = self.returns or kind == "Return" or any(isinstance(item, ast.Yield) for item in inner)
        self.subtracts = self.subtracts or any(isinstance(item, ast.Sub) for item in inner)
        if kind == "Assign":
            source = getattr(node.value.func, "value", None) if isinstance(node.value, ast.Call) else node.value
            self.view_of = _holder(source)
        for loop in [node] + inner:
            _note(self.iterates, _dotted(getattr(loop, "iter", None)))
        own = {id(part) for item in inner if isinstance(item, ast.comprehension) for part in ast.walk(item.target)}
        owners = {
            id(item.value) for item in inner if (isinstance(item, ast.Attribute) and _dotted(item)) or _keyed(item)
        }
        for item in inner:
            is_stored = isinstance(getattr(item, "ctx", None), ast.Store)
            if is_stored and isinstance(item, ast.Subscript):
                _note(self.changes, _holder(item))
                self._note_part(item)
            elif is_stored and id(item) not in own:
                _note(self.assigns if _dotted(item) else self.changes, _holder(item))
            elif isinstance(item, ast.Call):
                self._note_call(item, kind == "Expr")
            elif _string(item) and len(self.strings) < _MOST_STRINGS:
                _note(self.strings, _string(item)[:300])
            elif id(item) not in owners and not is_stored:
                _note(self.reads, _keyed(item) or _dotted(item))
        if kind == "AugAssign":
            _note(self.reads, _keyed(node.target) or _holder(node.target))

    def _note_call(self, call, is_alone):
        # type: (Any, bool) -> None
        name = _dotted(call.func)
        _note(self.calls, name)
        self.is_unfilled = self.is_unfilled or bool(_UNFILLED.search(name))
        self._note_filling(call)
        self.gives_a_descriptor = self.gives_a_descriptor or bool(_GIVES_A_DESCRIPTOR.search(name))
        if _TAKES_SIZES_OR_DATA.search(name):
            self._note_sizes(call.args)
        if isinstance(call.func, ast.Attribute):
            _note(self.changes if is_alone else self.passes, _holder(call.func.value))
        for item in call.args if name != "print" else ():
            _note(self.changes if is_alone else self.passes, _dotted(item))
        for keyword in call.keywords:
            _note(self.changes if keyword.arg == "out" else self.passes, _dotted(keyword.value))
        arguments = list(call.args) + [keyword.value for keyword in call.keywords]
        if not all(_dotted(item) or _is_constant(item) for item in arguments):
            self.computes_arguments = True

    def _note_sizes(self, arguments):
        # type: (list[Any]) -> None
        """Keep the names that are whole numbers if the arguments are sizes. Data come as one argument."""
        parts = [part for item in arguments for part in ast.walk(item)]
        if len(arguments) > 1:
            self.sizes = []
        elif all(type(part).__name__ in _PARTS_OF_A_SIZE for part in parts):
            owners = [part.value for part in parts if isinstance(part, ast.Attribute)]
            self.sizes = [_dotted(part) for part in parts if _dotted(part) and part not in owners]

    def _note_part(self, target):
        # type: (Any) -> None
        """Keep the code that reads `a[i]` or `a[i][j]` back, where reading it can have no effect."""
        indexes = []  # type: list[Any]
        while isinstance(target, ast.Subscript):
            indexes.insert(0, target.slice)
            target = target.value
        kinds = {type(item).__name__ for index in indexes for item in ast.walk(index)}
        if _dotted(target) and kinds <= _PARTS_OF_AN_INDEX:
            reading = ast.Name(WHOLE, ast.Load())  # type: Any
            for index in indexes:
                reading = ast.Subscript(reading, index, ast.Load())
            self.parts[_dotted(target)] = compile(ast.fix_missing_locations(ast.Expression(reading)), "<part>", "eval")

    def _note_filling(self, call):
        # type: (Any) -> None
        """Note the array that a call fills whole. With `where`, NumPy fills only some of it."""
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        if "out" in keywords and "where" not in keywords:
            self.parts[_dotted(keywords["out"])] = WHOLE
        elif isinstance(call.func, ast.Attribute) and call.func.attr in _FILLING:
            self.parts[_dotted(call.func.value)] = WHOLE


def statements_in(source):
    # type: (Any) -> dict[int, Statement]
    """Return the statement that each line belongs to."""
    table = {}  # type: dict[int, Statement]
    was_collecting = gc.isenabled()
    gc.disable()  # A tree has no cycles, but so many nodes would have Python search all of the program's objects.
    try:
        _read(ast.parse(source).body, "", None, table)
    finally:
        if was_collecting:
            gc.enable()
    return table


def _read(block, scope, outer, table):
    # type: (list[Any], str, Loop | None, dict[int, Statement]) -> None
    for node in block:
        kind = type(node).__name__
        loop = outer
        if kind in ("For", "While") and node.lineno not in table:
            loop = Loop(node.lineno, _last_line(node), outer)
        children = list(ast.iter_child_nodes(node))
        heads = [item for item in children if not _is_block(item)]
        statement = table.get(node.lineno) or _new_statement(node.lineno, scope, loop)
        if "Def" in kind:
            statement.kind = "Def"
            if node.decorator_list:
                statement.kind = "Decorated"
            statement.assigns = [node.name]
        else:
            statement.add(node, heads)
        last = max([node.lineno] + [_last_line(item) for item in heads])
        statement.end = max(statement.end, last if len(heads) < len(children) else _last_line(node))
        for line in range(node.lineno, statement.end + 1):
            table.setdefault(line, statement)
        if kind in ("If", "While", "For", "With") and node.body[0].lineno not in table:
            statement.body = node.body[0].lineno, _last_line(node.body[-1])
        if "Def" in kind:
            _read(node.body, node.name, None, table)
        else:
            _read(list(_inner_statements(children)), scope, loop, table)
        if kind == "For" and loop and any(map(_UNORDERED.search, statement.calls)):
            for inner in loop.statements:
                inner.is_unordered = True


def _new_statement(line, scope, loop):
    # type: (int, str, Loop | None) -> Statement
    statement = Statement(line, scope, loop)
    while loop:
        loop.statements.append(statement)
        loop = loop.outer
    return statement


def _is_block(node):
    # type: (Any) -> bool
    return isinstance(node, (ast.stmt, ast.ExceptHandler)) or type(node).__name__ == "match_case"


def _inner_statements(nodes):
    # type: (list[Any]) -> Iterator[Any]
    for node in filter(_is_block, nodes):
        for statement in [node] if isinstance(node, ast.stmt) else node.body:
            yield statement


def _last_line(node):
    # type: (Any) -> int
    if getattr(node, "end_lineno", None):
        return int(node.end_lineno)
    return max(getattr(item, "end_lineno", None) or getattr(item, "lineno", 0) for item in ast.walk(node))


def _is_constant(node):
    # type: (Any) -> bool
    return type(node).__name__ in ("Constant", "Str", "Num", "NameConstant") or _dotted(node) in ("True", "False")


def _string(node):
    # type: (Any) -> str
    """Return the text of a string literal, or nothing for any other node."""
    value = getattr(node, {"Constant": "value", "Str": "s"}.get(type(node).__name__, "-"), None)
    return "" if not isinstance(value, str) else value


def _dotted(node):
    # type: (Any) -> str
    """Return `a.b.c`, or nothing for any other expression."""
    if isinstance(node, ast.Attribute):
        owner = _dotted(node.value)
        return owner and owner + "." + node.attr
    if not isinstance(node, ast.Name):
        return ""
    return node.id


def _keyed(node):
    # type: (Any) -> str
    """Return `a.b[key]` for `a.b["key"]`, or nothing for any other expression."""
    if not isinstance(node, ast.Subscript) or not _dotted(node.value):
        return ""
    key = _string(node.slice.value if type(node.slice).__name__ == "Index" else node.slice)  # type: ignore[attr-defined]
    return key and "%s[%s]" % (_dotted(node.value), key[:40])


def _holder(node):
    # type: (Any) -> str
    """Return the dotted name that an expression such as `a.b[i].c` starts from."""
    while isinstance(node, (ast.Subscript, ast.Attribute)) and not _dotted(node):
        node = node.value
    return _dotted(node)


def _note(names, name):
    # type: (list[str], str) -> None
    if name and name not in names:
        names.append(name)
