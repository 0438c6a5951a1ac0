"""List what a syntax tree refers to outside its file: imported names, and methods of imported packages' objects."""

import ast
import builtins
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from envcheck.base.values import replace
from envcheck.project.scan.guards import guards_what_follows, is_guard
from envcheck.project.scan.scopes import UNKNOWN, Meaning, Scope, Slots, Value, either, made_by, only

Role = Literal["import", "use", "type", "assignment"]
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

_BUILTINS = frozenset(dir(builtins))
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(slots=True)
class Arguments:
    """The arguments of one call. `unpacks` says that `*` or `**` may pass more."""

    positional: list[Value]
    keywords: dict[str, Value]
    unpacks: bool


@dataclass(slots=True)
class NameUse:
    """One mention of an imported name, or of a method, whose name then starts with a dot."""

    name: str
    node: ast.expr | ast.stmt
    role: Role
    guarded: bool  # It is under `try`, a version test or the like.
    call: Arguments | None = None
    receiver: Value = UNKNOWN  # For a method: the object that it is taken from.


def references(tree: ast.Module, methods: Collection[str] = ()) -> list[NameUse]:
    """Return every reference. Of methods, only those named in `methods` are listed."""
    walker = _Walker(methods)
    walker.block(tree.body)
    for function, scope, guarded in walker.postponed:
        walker.function_body(function, scope, guarded)
    for item in walker.found:
        if item.receiver:
            item.receiver = frozenset(Meaning("object", name) for name in walker.slots.modules(item.receiver))
    return walker.found


@lru_cache(maxsize=4096)
def _literal(text: str) -> Value:
    return only(Meaning("literal", text))


class _Walker:
    """Follows the statements in order. A function's body waits until the names around it are all bound."""

    def __init__(self, methods: Collection[str]) -> None:
        self.methods = methods
        self.found: list[NameUse] = []
        self.postponed: list[tuple[Function, Scope, bool]] = []
        self.slots = Slots()
        self.scope = Scope()
        self.starred: list[str] = []
        self.guarded = False
        self.role: Role = "use"
        self.function = ""

    @contextmanager
    def within(self, *, guarded: bool = False, scope: Scope | None = None, role: Role | None = None) -> Iterator[None]:
        before = self.guarded, self.scope, self.role
        self.guarded, self.scope, self.role = self.guarded or guarded, scope or self.scope, role or self.role
        yield
        self.guarded, self.scope, self.role = before

    def block(self, statements: Sequence[ast.stmt]) -> None:
        before = self.guarded
        for statement in statements:
            self.statement(statement)
            self.guarded = self.guarded or guards_what_follows(statement)
        self.guarded = before

    def branches(self, blocks: Sequence[Sequence[ast.stmt]], guarded: bool) -> None:
        scopes = [Scope(self.scope, is_class=self.scope.is_class) for _ in blocks]
        for block, scope in zip(blocks, scopes, strict=True):
            with self.within(guarded=guarded, scope=scope):
                self.block(block)
        self.scope.join(scopes)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr():
                self.value(node.value)
            case ast.Assign():
                value = self.value(node.value)
                for target in node.targets:
                    self.bind(target, value)
            case ast.AnnAssign():
                self.bind(node.target, self.value(node.value) | self.annotated(node.annotation))
            case ast.Return():
                self.slots.fill(f"{self.function}()", self.value(node.value))
            case ast.If():
                guarded = is_guard(node.test)
                with self.within(guarded=guarded):
                    self.value(node.test)
                self.branches([node.body, node.orelse], guarded)
            case ast.Import() | ast.ImportFrom():
                self.imports(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self.definition(node)
                self.scope.names[node.name] = only(Meaning("function", node.name))
            case ast.ClassDef():
                guarded = any(map(is_guard, node.decorator_list))
                for item in (*node.decorator_list, *node.bases):
                    self.value(item)
                with self.within(guarded=guarded, scope=Scope(self.scope, is_class=True)):
                    self.block(node.body)
                self.scope.names[node.name] = UNKNOWN
            case ast.For() | ast.AsyncFor():
                self.bind(node.target, made_by(self.value(node.iter)))
                self.branches([node.body, node.orelse], guarded=False)
            case ast.With() | ast.AsyncWith():
                for entered in node.items:
                    self.bind(entered.optional_vars, made_by(self.value(entered.context_expr)))
                with self.within(guarded=any(is_guard(entered.context_expr) for entered in node.items)):
                    self.block(node.body)
            case ast.Try() | ast.TryStar():
                for handler in node.handlers:
                    self.value(handler.type)
                    if handler.name:
                        self.scope.names |= {handler.name: UNKNOWN}
                blocks = [node.body + node.orelse, *(handler.body for handler in node.handlers)]
                self.branches(blocks, guarded=bool(node.handlers))
                self.block(node.finalbody)
            case _:
                self.children(node)

    def children(self, node: ast.AST) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                self.statement(child)
            elif isinstance(child, ast.expr):
                self.value(child)
            else:
                self.children(child)

    def imports(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                imported = alias.name
                bound = alias.asname or alias.name.partition(".")[0]
                meant = imported if alias.asname else bound
            elif node.level or not node.module:  # The project's own.
                self.scope.names[alias.asname or alias.name] = UNKNOWN
                continue
            elif alias.name == "*":
                self.starred.append(node.module)
                self.found.append(NameUse(node.module, node, "import", self.guarded))
                continue
            else:
                imported = meant = f"{node.module}.{alias.name}"
                bound = alias.asname or alias.name
            self.found.append(NameUse(imported, node, "import", self.guarded))
            self.scope.names[bound] = only(Meaning("name", meant, self.guarded))

    def definition(self, node: Function) -> None:
        decorators = node.decorator_list if not isinstance(node, ast.Lambda) else []
        for item in (*decorators, *node.args.defaults, *node.args.kw_defaults):
            self.value(item)
        scope = self.scope
        while scope.is_class and scope.parent:  # A method does not see its class's names.
            scope = scope.parent
        self.postponed.append((node, scope, self.guarded or any(map(is_guard, decorators))))

    def function_body(self, node: Function, parent: Scope, guarded: bool) -> None:
        self.scope, self.guarded, self.function = Scope(parent), guarded, getattr(node, "name", "")
        named = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        names = {item.arg: UNKNOWN for item in (node.args.vararg, node.args.kwarg) if item}
        for position, item in enumerate(named):
            passed = {Meaning("slot", f"{self.function}({key})") for key in (position, item.arg)}
            names[item.arg] = self.annotated(item.annotation) | passed
        if isinstance(node, ast.Lambda):
            self.scope.names = names
            self.value(node.body)
        else:
            self.slots.fill(f"{self.function}()", self.annotated(node.returns))
            self.scope.names = names
            self.block(node.body)

    def annotated(self, annotation: ast.expr | None) -> Value:
        """Return the value of an object with this annotation, which Python may never evaluate."""
        if annotation is None:
            return UNKNOWN
        with self.within(guarded=True, role="type"):
            return made_by(self.value(annotation))

    def bind(self, target: ast.expr | None, value: Value) -> None:
        match target:
            case ast.Name():
                self.scope.names[target.id] = value
            case ast.Tuple() | ast.List():
                for item in target.elts:
                    self.bind(item, made_by(value))
            case ast.Starred():
                self.bind(target.value, UNKNOWN)
            case ast.Attribute():
                self.slots.fill(f"self.{target.attr}", value)
                with self.within(role="assignment"):
                    self.value(target)
            case _:
                self.value(target)

    def value(self, node: ast.expr | None) -> Value:
        """Note the references in an expression, and return what it may be."""
        match node:
            case ast.Constant():
                return _literal(repr(node.value))
            case ast.Name() | ast.Attribute():
                return self.dotted(node, node, None)
            case None:
                return UNKNOWN
            case ast.Call():
                return self.called(node)
            case ast.Subscript():
                self.value(node.slice)
                return made_by(self.value(node.value))
            case ast.BinOp():
                return made_by(self.value(node.left) | self.value(node.right))
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=number)):
                return only(Meaning("literal", f"-{number!r}"))
            case ast.IfExp():
                with self.within(guarded=is_guard(node.test)):
                    self.value(node.test)
                    return either([self.value(node.body), self.value(node.orelse)])
            case ast.BoolOp():
                with self.within(guarded=is_guard(node.values[0])):
                    return either([self.value(item) for item in node.values])
            case ast.NamedExpr():
                self.bind(node.target, value := self.value(node.value))
                return value
            case ast.Lambda():
                self.definition(node)
            case ast.List() | ast.Tuple() | ast.Dict() | ast.Set():
                for item in (*node.keys, *node.values) if isinstance(node, ast.Dict) else node.elts:
                    if not isinstance(item, ast.Constant):
                        self.value(item)
                return _literal("[...]")
            case _ if isinstance(node, _COMPREHENSIONS):
                with self.within(scope=Scope(self.scope)):
                    for loop in node.generators:
                        self.bind(loop.target, made_by(self.value(loop.iter)))
                        for condition in loop.ifs:
                            self.value(condition)
                    for item in (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,):
                        self.value(item)
            case _:
                self.children(node)
        return UNKNOWN

    def called(self, node: ast.Call) -> Value:
        if isinstance(node.func, ast.Name) and node.func.id in ("isinstance", "issubclass") and len(node.args) == 2:
            self.value(node.args[0])
            with self.within(role="type"):
                self.value(node.args[1])
            return UNKNOWN
        call = Arguments([], {}, unpacks=False)
        for argument in node.args:
            value = self.value(argument)
            call.unpacks = call.unpacks or isinstance(argument, ast.Starred)
            if not call.unpacks:
                call.positional.append(value)
        for keyword in node.keywords:
            call.keywords[keyword.arg or "**"] = self.value(keyword.value)
        call.unpacks = call.unpacks or "**" in call.keywords
        callee = self.dotted(node.func, node, call)
        own = next((item.text for item in callee if item.kind == "function"), None)
        if own is None:
            return made_by(callee)
        for key, value in (*enumerate(call.positional), *call.keywords.items()):
            self.slots.fill(f"{own}({key})", value)
        return only(Meaning("slot", f"{own}()"))

    def dotted(self, node: ast.expr, whole: ast.expr, call: Arguments | None) -> Value:
        """Follow a name and the attributes after it. `whole` includes the call, if there is one."""
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if isinstance(node, ast.Name) and node.id == "self" and attributes:
            own = attributes.pop(0)
            start = only(Meaning("slot", f"self.{own}" if attributes or not call else f"{own}()"))
        else:
            start = self.named(node.id) if isinstance(node, ast.Name) else self.value(node)
        if not start:
            return UNKNOWN
        suffix = ".".join(["", *attributes])
        result = set()
        for item in start:
            if item.kind == "name":
                result.add(item._replace(text=item.text + suffix))
                self.found.append(NameUse(item.text + suffix, whole, self.role, self.guarded or item.guarded, call))
            elif item.kind in ("object", "slot") or not attributes:
                result.add(item)
        receiver = frozenset(item for item in start if item.kind in ("object", "slot"))
        for index, name in enumerate(attributes if receiver else ()):
            if name in self.methods:
                method = NameUse("." + ".".join(attributes[: index + 1]), whole, self.role, self.guarded)
                self.found.append(replace(method, call=call if name == attributes[-1] else None, receiver=receiver))
        return frozenset(result)

    def named(self, name: str) -> Value:
        value = self.scope.find(name)
        if value is not None:
            return value
        if name in _BUILTINS:
            return only(Meaning("literal", name))
        return frozenset(Meaning("name", f"{module}.{name}", guarded=True) for module in self.starred)
