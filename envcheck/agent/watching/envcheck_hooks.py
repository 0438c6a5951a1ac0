"""See the arguments of a library's function each time it is called, without changing what the program sees.

A function that is written in Python is not wrapped. It is compiled again with one more statement at its start, so it
keeps its identity, its signature, its place in tracebacks and the depth from which it warns.
"""

import __future__

import ast
import inspect
import linecache
import sys
import types

MYPY = False
if MYPY:
    from typing import Any, Callable

    Listener = Callable[[dict[str, Any]], None]

_LISTENERS = []  # type: list[list[Listener]]
_HOOKED = {}  # type: dict[int, tuple[Any, list[Listener]]]
_FUTURE_FLAGS = sum(
    {getattr(__future__, name).compiler_flag for name in __future__.all_feature_names if name != "nested_scopes"}
)


def called(number, arguments):
    # type: (int, dict[str, Any]) -> None
    """Tell the listeners of one function. This is what the added statement calls."""
    for listener in _LISTENERS[number]:
        listener(arguments)


def listen(module, dotted, listener):
    # type: (str, str, Listener) -> bool
    """Have a function of an imported module, or a method or property of its class, tell its arguments by name.

    Returns False if that cannot be done unnoticed, as for a ufunc or a method of a type that is written in C.
    """
    owner, name = sys.modules[module], dotted.rpartition(".")[2]  # type: tuple[Any, str]
    for part in dotted.split(".")[:-1]:
        owner = getattr(owner, part)
    holder = None
    if inspect.isclass(owner):
        holder = next((item for item in inspect.getmro(owner) if name in vars(item)), None)
    value = vars(holder)[name] if holder else getattr(owner, name)
    function = _python_function(value)
    if id(function or value) not in _HOOKED:
        number = len(_LISTENERS)
        _LISTENERS.append([])
        if function is not None:
            function.__code__ = _with_statement(function, number, holder.__name__ if holder else "Owner")
        elif callable(value) and not inspect.isclass(value) and not type(value).__module__.startswith("numpy"):
            value = _Compiled(value, number, owner, name)
            setattr(owner, name, value)
        else:
            return False
        _HOOKED[id(function or value)] = (function or value, _LISTENERS[number])
    _HOOKED[id(function or value)][1].append(lambda arguments: listener(_by_name(function, arguments)))
    return True


def _python_function(value):
    # type: (Any) -> Any
    """Return the outermost Python function behind a method, a property or one of numpy's dispatchers."""
    for _ in range(6):
        # A generated wrapper has no source, and one of networkx's replaces its own code at its first call.
        is_plain = isinstance(value, types.FunctionType) and not hasattr(value, "__argmap__")
        if is_plain and not value.__code__.co_filename.startswith("<"):
            return value
        if isinstance(value, _Compiled):
            break
        inner = [getattr(value, key, None) for key in ("__func__", "fget", "__wrapped__", "fn", "func")]
        value = next((item for item in inner if item is not None), None)
    return None


def _with_statement(function, number, owner):
    # type: (Any, int, str) -> Any
    """Return a function's code with a call of `called` before its first statement. `owner` is its class."""
    code = function.__code__
    first = code.co_firstlineno  # `inspect.getsource` would first look through every module that is loaded.
    source = "".join(inspect.getblock(linecache.getlines(code.co_filename, function.__globals__)[first - 1 :]))
    is_indented = source[0] in " \t"
    tree = ast.parse("if 1:\n" + source if is_indented else source)  # type: Any
    ast.increment_lineno(tree, first - 1 - is_indented)
    definition = tree.body[0].body[0] if is_indented else tree.body[0]

    flags = [flag for flag in (inspect.CO_VARARGS, inspect.CO_VARKEYWORDS) if code.co_flags & flag]
    names = code.co_varnames[: code.co_argcount + getattr(code, "co_kwonlyargcount", 0) + len(flags)]
    items = ", ".join("%r: %s" % (name, name) for name in names)
    statement = ast.parse("__import__('envcheck_hooks', {}).called(%d, {%s})" % (number, items)).body[0]
    ast.increment_lineno(statement, definition.lineno - 1)
    definition.body.insert(ast.get_docstring(definition, False) is not None, statement)

    # The function's closure and private names must compile as they did in its own class or function.
    around = ast.parse("def outer(%s):\n global %s\n class %s: pass" % (", ".join(code.co_freevars), owner, owner))  # type: Any
    around.body[0].body[1].body = [definition]
    made = compile(around, code.co_filename, "exec", code.co_flags & _FUTURE_FLAGS, True)
    for name in ("outer", owner, code.co_name):
        made = [item for item in made.co_consts if isinstance(item, types.CodeType) and item.co_name == name][-1]
    is_alike = (made.co_freevars, made.co_varnames[: len(names)]) == (code.co_freevars, names)
    if not is_alike or not set(code.co_names) <= set(made.co_names):
        raise ValueError("the source is not that of the loaded code")
    if hasattr(code, "co_qualname"):
        return made.replace(co_qualname=code.co_qualname)
    return made


def _by_name(function, arguments):
    # type: (Any, dict[str, Any]) -> dict[str, Any]
    """Return the arguments under the names that the caller knows. Those of `**keywords` stand beside the rest."""
    if function is None:
        return arguments
    code, named = function.__code__, dict(arguments)
    rest = list(code.co_varnames[code.co_argcount + getattr(code, "co_kwonlyargcount", 0) :])
    extra = rest.pop(0) if code.co_flags & inspect.CO_VARARGS else None
    if code.co_flags & inspect.CO_VARKEYWORDS:
        named.update(named.pop(rest[0]))
    if extra is None or not hasattr(function, "__wrapped__"):
        return named
    # It is a decorator's wrapper, which takes anything.
    positional = [named.pop(name) for name in code.co_varnames[: code.co_argcount]] + list(named.pop(extra))
    try:
        bound = inspect.signature(function).bind(*positional, **named)
    except (TypeError, ValueError):
        return dict(named, args=tuple(positional))
    bound.apply_defaults()
    return dict(named, **bound.arguments)


class _Compiled(object):
    """Stands in for a compiled function. Its arguments by position are told as `args`."""

    def __init__(self, function, number, owner, name):
        # type: (Any, int, Any, str) -> None
        self._function, self._number = function, number
        self._path = ".".join(([owner.__module__] if inspect.isclass(owner) else []) + [owner.__name__, name])
        self.__doc__, self.__module__ = function.__doc__, getattr(function, "__module__", "")

    def __call__(*args, **keywords):
        # type: (*Any, **Any) -> Any
        called(args[0]._number, dict(keywords, args=args[1:]))
        return args[0]._function(*args[1:], **keywords)

    def __get__(self, instance, owner=None):
        # type: (Any, Any) -> Any
        is_method = instance is not None and hasattr(self._function, "__get__")
        return types.MethodType(self, instance) if is_method else self

    def __getattr__(self, name):
        # type: (str) -> Any
        return getattr(self._function, name)

    def __repr__(self):
        # type: () -> str
        return repr(self._function)

    def __reduce__(self):
        # type: () -> Any
        import pydoc

        return pydoc.locate, (self._path,)

    @property  # type: ignore[misc]
    def __class__(self):
        # type: () -> Any
        return self._function.__class__
