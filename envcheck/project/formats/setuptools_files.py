"""Read setup.cfg and setup.py. The script is parsed, never run: only literals and constants can be known."""

import ast
import configparser
import re
import warnings
from pathlib import Path
from typing import Any

from msgspec import Struct

from envcheck.base.files import shown
from envcheck.base.names import canonical
from envcheck.base.reading import line_of
from envcheck.base.report import Finding
from envcheck.base.values import replace
from envcheck.project.formats import tool_keys
from envcheck.project.formats.notes import Line, quoted
from envcheck.project.formats.pip_spec import read_pip_spec
from envcheck.project.formats.pyproject import MAIN, Groups, flattened
from envcheck.project.formats.requirements_txt import PipReader
from envcheck.project.formats.uv_settings import all_of
from envcheck.project.requirements import Manifest, Requirement

_MUTATORS = ("append", "extend", "insert", "remove", "pop", "update")
_HINT = "write it as a plain list, or name a requirements file"
_MOST_STEPS = 100_000


class _Interpolation(configparser.BasicInterpolation):
    """Fills in `%(NAME)s`, as setuptools does. A value that has a percent sign for another reason stays as it is."""

    def before_get(self, parser: Any, section: str, option: str, value: str, defaults: Any) -> str:
        try:
            return super().before_get(parser, section, option, value, defaults)
        except configparser.InterpolationError:
            return value


def read_setup_cfg(text: str, path: Path) -> Manifest:
    """Return the requirements in `[options]` and `[options.extras_require]`."""
    file, notes = shown(path), list[Finding]()
    parser = configparser.ConfigParser(strict=False, interpolation=_Interpolation())
    try:
        parser.read_string(text)
    except configparser.Error as error:
        number = getattr(error, "lineno", None) or next(iter(getattr(error, "errors", ())), [None])[0]
        raise Line(file, number, []).error(
            "this line is no section and no setting", "indent the items of a list"
        ) from error
    options = {}
    if "options" in parser:
        options = {key.replace("-", "_"): value for key, value in parser.items("options")}
    lists = {MAIN: options.get("install_requires", "")}
    if "options.extras_require" in parser:
        lists |= {f"extra:{canonical(name)}": value for name, value in parser.items("options.extras_require")}
    unsolved: list[Finding] = []
    tool_keys.SETUPTOOLS.check(options, lambda key: Line(file, line_of(text, key), notes), unsolved)
    groups: Groups = {}
    included: list[str] = []
    for group, value in lists.items():
        reader = PipReader(path.parent, notes)
        if value.strip().startswith("file:"):
            rows = [f'-r "{name.strip()}"' for name in value.strip()[5:].split(",")]
        else:  # On one line, a semicolon separates requirements, unless a marker follows it.
            rows = value.split("\n") if "\n" in value else re.split(r";(?![^;]*[\"'])", value)
        start = max(0, text.find("extras_require]" if group else "[options]"))
        offset = text.count("\n", 0, start)
        numbered = [(offset + (line_of(text[start:], row) or 1), row) for row in rows if row and "%(" not in row]
        reader.read(numbered, path)
        groups[group] = reader.requirements
        included += reader.included
    if python := options.get("python_requires"):
        line = Line(file, line_of(text, "python_requires"), notes)
        groups[MAIN].insert(0, read_pip_spec(f"python{python.split('#')[0]}".strip(), line, path.parent))
    name = parser.get("metadata", "name", fallback=None)
    return replace(_manifest(file, name, groups, notes), included=tuple(included), unsolved=tuple(unsolved))


def _manifest(file: str, name: str | None, groups: Groups, notes: list[Finding]) -> Manifest:
    requirements = tuple(flattened(groups, name))
    python = next((item.version for item in requirements if item.key == "python"), None)
    return Manifest((file,), False, requirements, requires_python=python, project=name, findings=tuple(notes))


class _Unknown(Exception):
    """Only running the script would tell the value of an expression."""

    def __init__(self, node: ast.expr | ast.stmt) -> None:
        self.node = node


class _Text(Struct, frozen=True):
    """A string in the script, with its line."""

    value: str
    line: int


class _Script:
    """The names that a script binds exactly once, and what changes them afterwards."""

    def __init__(self, tree: ast.Module) -> None:
        self.values: dict[str, list[ast.expr]] = {}
        self.changes: dict[str, list[ast.stmt]] = {}
        self.used: list[str] = []
        self.steps = 0
        for node in ast.walk(tree):
            match node:
                case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)) if node.value:
                    self.values.setdefault(name, []).append(node.value)
                case ast.AugAssign(target=ast.Name(id=name), op=ast.Add()) if node in tree.body and name in self.values:
                    self.values[name][-1] = ast.copy_location(
                        ast.BinOp(self.values[name][-1], node.op, node.value), node
                    )
                case (
                    ast.AugAssign(target=ast.Name(id=name))
                    | ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))])
                ):
                    self.changes.setdefault(name, []).append(node)
                case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method))) if (
                    method in _MUTATORS
                ):
                    self.changes.setdefault(name, []).append(node)

    def table(self, node: ast.expr) -> dict[str, ast.expr]:
        """Return the entries of a dictionary, or the keywords of a call, without evaluating them."""
        pairs: list[tuple[Any, ast.expr]]
        match node := self.resolved(node):
            case ast.Dict():
                pairs = [
                    (key and self.value(key).value, value) for key, value in zip(node.keys, node.values, strict=True)
                ]
            case ast.Call() if _called(node) in ("dict", "setup") and not node.args:
                pairs = [(keyword.arg, keyword.value) for keyword in node.keywords]
            case _:
                raise _Unknown(node)
        entries: dict[str, ast.expr] = {}
        for key, value in pairs:
            if key is not None:
                entries |= {key: value}
            else:
                entries |= self.table(value)
        return entries

    def resolved(self, node: ast.expr) -> ast.expr:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise _Unknown(node)
        if isinstance(node, ast.Name) and len(self.values.get(node.id, ())) == 1:
            self.used.append(node.id)
            return self.resolved(self.values[node.id][0])
        return node

    def value(self, node: ast.expr) -> Any:
        """Return a `_Text`, or a list of them."""
        match node := self.resolved(node):
            case ast.Constant(value=str(text)):
                return _Text(text, node.lineno)
            case ast.List() | ast.Tuple() | ast.Set():
                return [
                    text
                    for item in node.elts
                    for text in self.texts(getattr(item, "value", None) if isinstance(item, ast.Starred) else item)
                ]
            case ast.BinOp(op=ast.Add()):
                left, right = self.value(node.left), self.value(node.right)
                if isinstance(left, _Text) and isinstance(right, _Text):
                    return _Text(left.value + right.value, left.line)
                return self.texts(node.left) + self.texts(node.right)
            case ast.Subscript(slice=ast.Constant(value=str(key))) if key in self.table(node.value):
                return self.value(self.table(node.value)[key])
        raise _Unknown(node)

    def texts(self, node: Any) -> list[_Text]:
        value = self.value(node)
        return value if isinstance(value, list) else [value]


def read_setup_py(text: str, path: Path) -> Manifest:
    """Return the requirements that the call of `setup` spells out, and a finding for each part that it computes."""
    file, notes = shown(path), list[Finding]()
    groups: Groups = {MAIN: []}
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(re.sub(r"(?m)^(\s*)print\b(?!\s*\()[ >]*", r"\1_ = ", text))
    except (SyntaxError, MemoryError) as error:
        Line(file, getattr(error, "lineno", 1), notes).unchecked("this line of the script cannot be parsed", _HINT)
        return _manifest(file, None, groups, notes)
    script = _Script(tree)
    call = next((node for node in ast.walk(tree) if isinstance(node, ast.Call) and _called(node) == "setup"), None)

    def cannot_read(what: str, error: _Unknown | RecursionError) -> None:
        node = getattr(error, "node", None) or call
        code = quoted(ast.unparse(node)) if node else "it"
        Line(file, getattr(node, "lineno", None), notes).unchecked(
            f"{what} could not be read without running {code}", _HINT
        )

    def requirements(node: ast.expr, marker: str = "") -> list[Requirement]:
        rows = [
            (item.line, row.split(" #")[0].strip()) for item in script.texts(node) for row in item.value.split("\n")
        ]
        found = [
            read_pip_spec(row, Line(file, number, notes), path.parent) for number, row in rows if row[:1].isalnum()
        ]
        return [replace(item, marker=all_of(item.marker, marker)) for item in found]

    options: dict[str, ast.expr] = {}
    for keyword in call.keywords if call else ():
        try:
            if keyword.arg:
                options |= {keyword.arg: keyword.value}
            else:
                options |= script.table(keyword.value)
        except (_Unknown, RecursionError) as error:
            cannot_read("some arguments of `setup`", error)
    name = None
    for key in ("install_requires", "python_requires", "name", "extras_require"):
        try:
            if key == "install_requires" and key in options:
                script.used.clear()
                groups[MAIN] += requirements(options[key])
                for change in (node for used in dict.fromkeys(script.used) for node in script.changes.get(used, ())):
                    cannot_read("part of `install_requires`", _Unknown(change))
            elif key == "python_requires" and key in options:
                (python,) = script.texts(options[key])
                groups[MAIN].insert(
                    0, read_pip_spec(f"python{python.value}", Line(file, python.line, notes), path.parent)
                )
            elif key == "name" and key in options:
                name = script.texts(options[key])[0].value
            elif key in options:
                for label, node in script.table(options[key]).items():
                    extra, _, marker = label.partition(":")
                    groups.setdefault(f"extra:{canonical(extra)}" if extra else MAIN, []).extend(
                        requirements(node, marker)
                    )
        except (_Unknown, RecursionError) as error:
            if key == "install_requires":  # The others ask for no package.
                cannot_read("`install_requires`", error)
    unsolved: list[Finding] = []
    links = options.keys() & {"dependency_links"}
    tool_keys.SETUPTOOLS.check(links, lambda key: Line(file, options[key].lineno, notes), unsolved)
    return replace(_manifest(file, name, groups, notes), unsolved=tuple(unsolved))


def _called(call: ast.Call) -> str | None:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)
