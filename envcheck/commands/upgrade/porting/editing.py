"""The kinds of edit. ast-grep finds the places, and only the text of those changes."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from ast_grep_py import Edit, SgNode, SgRoot
from msgspec import Struct


class CallSite(Struct, frozen=True):
    """A call in the code. `name` is the full dotted name, or `.method` where the owner is not known."""

    name: str
    node: SgNode

    @property
    def row(self) -> int:
        return self.node.range().start.line

    @property
    def arguments(self) -> list[SgNode]:
        listed = self.node.field("arguments")
        if listed is None or listed.kind() != "argument_list":
            return []
        return [item for item in listed.children() if item.is_named() and item.kind() != "comment"]

    @property
    def keywords(self) -> dict[str, SgNode]:
        return {_text(item, "name"): item for item in self.arguments if item.kind() == "keyword_argument"}

    @property
    def positional(self) -> list[SgNode]:
        return [item for item in self.arguments if item.kind() not in ("keyword_argument", "dictionary_splat")]


class Code(Struct, frozen=True, dict=True):
    """Some code, of which only the given rows may be edited. Rows count from 0. Each edit returns the new text."""

    text: str
    rows: Collection[int]

    @cached_property
    def _root(self) -> SgNode:
        return SgRoot(self.text, "python").root()

    @cached_property
    def _imports(self) -> list[tuple[str, str, SgNode]]:
        """For each name that an import statement lists: what the code calls it, its full name, and its node."""
        found = []
        for statement in self._root.find_all(any=[{"kind": "import_statement"}, {"kind": "import_from_statement"}]):
            module = _text(statement, "module_name")
            for item in statement.field_children("name"):
                listed = _text(item, "name") or item.text()
                found.append((_text(item, "alias") or listed, f"{module}.{listed}".lstrip("."), item))
        return found

    @cached_property
    def _bound(self) -> dict[str, str]:
        roots = {local.partition(".")[0]: local.partition(".")[0] for local, _, _ in self._imports if "." in local}
        return roots | {local: full for local, full, _ in self._imports if "." not in local}

    def names(self) -> list[str]:
        """Return the full names that the rows import or use."""
        imported = [full for _, full, node in self._imports if self._is_open(node)]
        used = (self._full_name(node) for node in self._find("attribute"))
        called = (call.name for call in self.calls() if not call.name.startswith("."))
        return list(dict.fromkeys(filter(None, [*imported, *used, *called])))

    def calls(self) -> list[CallSite]:
        """Return the calls of imported names and of methods."""
        found = []
        for node in self._find("call"):
            function = node.field("function")
            assert function is not None
            found.append(CallSite(self._full_name(function) or "." + _text(function, "attribute"), node))
        return [call for call in found if call.name != "."]

    def renamed(self, old: str, new: str) -> str:
        """Use another name or module. What the code imports under a name of its own keeps that name."""
        edits = [
            _reimported(node, local, full, old, new)
            for local, full, node in self._imports
            if self._is_open(node) and (full + ".").startswith(old + ".")
        ]
        edits = list({edit.start_pos: edit for edit in edits}.values())  # A module's new name serves all its names.
        spelled, missing = self._spelled(new)
        uses = [node for node in self._find("attribute") if self._full_name(node) == old]
        for node in uses:
            owner, _, last = new.rpartition(".")
            if owner == old.rpartition(".")[0]:
                spelled, missing = f"{_text(node, 'object')}.{last}", []
            edits.append(node.replace(spelled))
        is_imported = any(local == full and (full + ".").startswith(old + ".") for local, full, _ in self._imports)
        return self._applied(edits, missing if uses and not is_imported else [])

    def rewritten(self, before: str, after: str) -> str:
        """Replace the first expression that fits a pattern. A full name in braces is spelled as the code would."""
        node = next(filter(self._is_open, self._root.find_all(pattern=before)), None)
        if node is None:
            return self.text
        missing = []

        def filled(match: re.Match[str]) -> str:
            if match["name"]:
                spelled, needed = self._spelled(match["name"])
                missing.extend(needed)
                return spelled
            if match["many"]:
                items = [item.text() for item in node.get_multiple_matches(match["many"]) if item.is_named()]
                return (match["comma"] or "") * bool(items) + ", ".join(items)
            return node[match["one"]].text()

        text = re.sub(r"\{(?P<name>[\w.]+)\}|(?P<comma>, )?\$\$\$(?P<many>[A-Z]+)|\$(?P<one>[A-Z]+)", filled, after)
        return self._applied([node.replace(text)], missing)

    def with_argument(self, calls: Sequence[CallSite], before: str, after: str) -> str:
        """Replace a keyword argument, given as `name=$V` or `name=value`. With nothing in its place it is dropped."""
        name, _, value = before.partition("=")
        edits = []
        for call in calls:
            node = call.keywords.get(name)
            if node and value.replace('"', "'") in ("$V", _text(node, "value").replace('"', "'")):
                new_name, _, new_value = after.partition("=")
                sign = node.text().removeprefix(name).removesuffix(_text(node, "value"))
                text = new_name + sign + new_value.replace("$V", _text(node, "value"))
                edits.append(node.replace(text) if after else _removal(node, call.arguments))
        return self._applied(edits)

    def with_added(self, calls: Sequence[CallSite], argument: str) -> str:
        """Add a keyword argument to the calls that lack it."""
        edits = []
        for call in calls:
            listed = call.node.field("arguments")
            if listed is None or listed.kind() != "argument_list" or argument.partition("=")[0] in call.keywords:
                continue
            if call.arguments:
                edits.append(call.arguments[-1].replace(f"{call.arguments[-1].text()}, {argument}"))
            else:
                edits.append(listed.replace(f"({argument})"))
        return self._applied(edits)

    def with_names(self, calls: Sequence[CallSite], parameters: Sequence[str], kept: int) -> str:
        """Give by name all the arguments after the first few."""
        pairs = (pair for call in calls for pair in list(zip(call.positional, parameters, strict=False))[kept:])
        return self._applied([node.replace(f"{name}={node.text()}") for node, name in pairs])

    def _find(self, kind: str) -> Iterator[SgNode]:
        return filter(self._is_open, self._root.find_all(kind=kind))

    def _is_open(self, node: SgNode) -> bool:
        return node.range().start.line in self.rows

    def _full_name(self, node: SgNode) -> str | None:
        head, dot, rest = node.text().partition(".")
        if head not in self._bound or not re.fullmatch(r"[\w.]*", rest):
            return None
        return self._bound[head] + dot + rest

    def _spelled(self, name: str) -> tuple[str, list[str]]:
        """Return how the code can write a full name, and the module that it must then import."""
        module, _, last = name.rpartition(".")
        local = {full: local for local, full, _ in self._imports}
        if name in local or not module:
            return local.get(name, name), []
        if module in local:
            return f"{local[module]}.{last}", []
        return name, [module]

    def _applied(self, edits: Sequence[Edit], modules: Sequence[str] = ()) -> str:
        text = self.text
        for edit in sorted(edits, key=lambda edit: -edit.start_pos):
            text = text[: edit.start_pos] + edit.inserted_text + text[edit.end_pos :]
        if not modules:
            return text
        rows = text.split("\n")
        first = next((number for number, row in enumerate(rows) if re.match(r"import |from (?!__future__)", row)), 0)
        return "\n".join([*rows[:first], *(f"import {name}" for name in dict.fromkeys(modules)), *rows[first:]])


def _text(node: SgNode, field: str) -> str:
    child = node.field(field)
    return "" if not child else child.text()


def _removal(node: SgNode, siblings: Sequence[SgNode]) -> Edit:
    """Return the edit that takes an item out of a list, with one comma."""
    edit = node.replace("")
    starts = [item.range().start.index for item in siblings]
    position = starts.index(edit.start_pos)
    if position + 1 < len(siblings):
        edit.end_pos = starts[position + 1]
    elif position:
        edit.start_pos = siblings[position - 1].range().end.index
    return edit


def _reimported(node: SgNode, local: str, full: str, old: str, new: str) -> Edit:
    """Return the edit by which an import statement takes one of its names from elsewhere."""
    statement = node.parent()
    assert statement is not None
    source = statement.field("module_name")
    if source and full != old:
        return source.replace(new + source.text().removeprefix(old))
    new += full.removeprefix(old)
    module, _, last = new.rpartition(".")
    if statement.kind() == "import_statement":
        return node.replace(new if local == full and "." in full else _aliased(new, local))
    if module == _text(statement, "module_name"):
        return node.replace(_aliased(last, local))
    own = f"from {module} import {_aliased(last, local)}".removeprefix("from  ")
    listed = statement.field_children("name")
    if len(listed) == 1:
        return statement.replace(own)
    gone, start, text = _removal(node, listed), statement.range().start, statement.text()
    rest = text[: gone.start_pos - start.index] + text[gone.end_pos - start.index :]
    return statement.replace(f"{own}\n{' ' * start.column}{rest}")


def _aliased(name: str, local: str) -> str:
    return name if name == local else f"{name} as {local}"
