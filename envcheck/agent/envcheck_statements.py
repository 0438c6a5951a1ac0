"""Read from a source file what each statement may assign or change."""

import ast
import re

MYPY = False
if MYPY:
    from typing import Any, Iterator

# What differs from run to run, or from stack to stack, without being a result.
_VOLATILE = re.compile(
    r"(^|\.)(perf_counter|process_time|monotonic|default_timer|time_ns|now|utcnow|today|ctime|asctime|getpid|uuid[14]"
    r"|gethostname|getrusage|timeit|python_version|__version__)(_ns)?$"
    r"|^(time\.)?(time|clock|strftime|localtime|gmtime)$|^(timeit|platform|psutil|tracemalloc)\.|^id$"
    r"|^sys\.(version|version_info|executable|path|getsizeof)$|metadata\.version$"
)
_UNFILLED = re.compile(r"(^|\.)(empty|empty_like|ndarray)$")
_VIEW = re.compile(r"\b(to_numpy|reshape|ravel|view|squeeze|transpose)$")
_UNORDERED = re.compile(r"(imap_unordered|as_completed)$")
_SIMPLE_INDEX = ("Name", "Num", "Constant", "Tuple", "Slice", "Index", "ExtSlice", "BinOp", "UnaryOp", "Ellipsis")
_OF_INDEX = ("Load", "Add", "Sub", "Mult", "USub")
_RECORDED = ("Assign", "AugAssign", "AnnAssign", "Expr", "Return", "Raise", "Print", "For", "If", "While", "Assert")


class Statement(object):
    """A simple statement, or the head of a compound one."""

    def __init__(self, line, loop):
        # type: (int, int) -> None
        self.line = line
        self.loop = loop  # The line of the outermost loop around it in its function, or 0.
        self.assigns = []  # type: list[str]
        self.changes = []  # type: list[str]
        self.passes = []  # type: list[str]
        self.reads = []  # type: list[str]
        self.parts = {}  # type: dict[str, Any]
        self.body = None  # type: tuple[int, int] | None
        self.is_recorded = self.returns = self.is_volatile = self.is_unfilled = False
        self.view_of = ""  # The name whose data the assigned value may share.
        self.runs = 0
        self.next_run = 1  # The next one to record.
        self.work = 0  # How many numbers have been looked at for it.

    def add(self, node, heads):
        # type: (Any, list[Any]) -> None
        """Take in a statement, of which `heads` are the expressions. Several may share a line."""
        kind = type(node).__name__
        inner = [item for head in heads for item in ast.walk(head)]
        is_constant = kind in ("If", "While", "Expr") and all(_is_constant(item) for item in heads)
        self.is_recorded = self.is_recorded or (kind in _RECORDED and not is_constant)
        self.returns = self.returns or kind == "Return" or any(isinstance(item, ast.Yield) for item in inner)
        if kind == "Assign":
            is_view = isinstance(node.value, ast.Call) and _VIEW.search(
                _dotted(node.value.func) or getattr(node.value.func, "attr", "")
            )
            self.view_of = _holder(getattr(node.value.func, "value", None) if is_view else node.value)
        own = {id(part) for item in inner if isinstance(item, ast.comprehension) for part in ast.walk(item.target)}
        for item in inner:
            is_stored = isinstance(getattr(item, "ctx", None), ast.Store)
            if is_stored and isinstance(item, ast.Subscript):
                _note(self.changes, _holder(item))
                self._note_part(item)
            elif is_stored and id(item) not in own:
                _note(self.assigns if _dotted(item) else self.changes, _holder(item))
            elif isinstance(item, ast.Call):
                self._note_call(item, kind == "Expr")
            elif isinstance(item, (ast.Name, ast.Attribute)):
                _note(self.reads, _dotted(item))
                if _dotted(item).endswith("__version__") or _dotted(item).startswith("sys."):
                    self.is_volatile = self.is_volatile or bool(_VOLATILE.search(_dotted(item)))
        if kind == "AugAssign":
            _note(self.reads, _holder(node.target))

    def _note_call(self, call, is_alone):
        # type: (Any, bool) -> None
        name = _dotted(call.func)
        self.is_volatile = self.is_volatile or bool(_VOLATILE.search(name))
        self.is_unfilled = self.is_unfilled or bool(_UNFILLED.search(name))
        if isinstance(call.func, ast.Attribute):
            _note(self.changes if is_alone else self.passes, _holder(call.func.value))
        for item in call.args if name != "print" else ():
            _note(self.changes if is_alone else self.passes, _dotted(item))
        for keyword in call.keywords:
            _note(self.changes if keyword.arg == "out" else self.passes, _dotted(keyword.value))

    def _note_part(self, target):
        # type: (Any) -> None
        """Keep the code that reads `a[i]` back, where reading it can have no effect."""
        kinds = {type(item).__name__ for item in ast.walk(target.slice)}
        if isinstance(target.value, ast.Name) and kinds <= set(_SIMPLE_INDEX + _OF_INDEX):
            reading = ast.copy_location(ast.Subscript(target.value, target.slice, ast.Load()), target)
            self.parts[target.value.id] = compile(ast.Expression(reading), "<part>", "eval")


def statements_in(source):
    # type: (bytes) -> dict[int, Statement]
    """Return the statement that each line belongs to."""
    table = {}  # type: dict[int, Statement]
    _read(ast.parse(source).body, 0, table)
    return table


def _read(block, loop, table):
    # type: (list[Any], int, dict[int, Statement]) -> None
    for node in block:
        kind = type(node).__name__
        inside = 0 if "Def" in kind else loop or (node.lineno if kind in ("For", "While") else 0)
        children = list(ast.iter_child_nodes(node))
        heads = [item for item in children if not _is_block(item)]
        statement = table.get(node.lineno) or Statement(node.lineno, inside)
        if "Def" not in kind:
            statement.add(node, heads)
        for line in range(node.lineno, max([node.lineno] + [_last_line(item) for item in heads]) + 1):
            table.setdefault(line, statement)
        if kind in ("If", "While", "For") and node.body[0].lineno not in table:
            statement.body = node.body[0].lineno, _last_line(node.body[-1])
        _read(list(_inner_statements(children)), inside, table)
        if kind == "For" and any(map(_UNORDERED.search, statement.reads)):
            # Results arrive in any order, so only what the loop leaves in its containers can be compared.
            for inner in {table[line] for line in range(node.lineno, _last_line(node) + 1) if line in table}:
                inner.assigns, inner.passes, inner.next_run = [], [], 2**62
        if not any(map(_is_block, children)):
            for line in range(node.lineno, _last_line(node) + 1):
                table.setdefault(line, statement)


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
    return max(getattr(item, "end_lineno", None) or getattr(item, "lineno", 0) for item in ast.walk(node))


def _is_constant(node):
    # type: (Any) -> bool
    return type(node).__name__ in ("Constant", "Str", "Num", "NameConstant") or _dotted(node) in ("True", "False")


def _dotted(node):
    # type: (Any) -> str
    """Return `a.b.c`, or nothing for any other expression."""
    if isinstance(node, ast.Attribute):
        owner = _dotted(node.value)
        return owner and owner + "." + node.attr
    return node.id if isinstance(node, ast.Name) else ""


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
