"""Explain an error about a module, a name, a method or a keyword by the history of its package."""

import builtins
import re
from collections.abc import Iterator, Mapping
from functools import reduce

from envcheck.base.platforms import is_before
from envcheck.check.history import Cause, Histories, History, Mask
from envcheck.check.tracebacks.frames import is_own_path
from envcheck.check.tracebacks.tracebacks import LoggedError

USUAL_ALIASES = {
    "np": "numpy",
    "pd": "pandas",
    "plt": "matplotlib.pyplot",
    "mpl": "matplotlib",
    "sns": "seaborn",
    "nx": "networkx",
    "sp": "scipy",
    "sm": "statsmodels.api",
    "xr": "xarray",
    "T": "theano.tensor",
    "Image": "PIL.Image",
    "ax": "matplotlib",
    "df": "pandas",
    "stats": "scipy.stats",
    "tf": "tensorflow",
    "pl": "pytorch_lightning",
    "jnp": "jax.numpy",
    "gpd": "geopandas",
    "xgb": "xgboost",
    "lgb": "lightgbm",
    "pm": "pymc",
    "sc": "scanpy",
    "st": "streamlit",
    "gr": "gradio",
}
_COMMON_VERBS = ("load", "save", "read", "write", "open", "run", "get", "plot", "fit", "train", "show", "main", "parse")
_Q = "['\"`]?"
_Found = tuple[str, History, str, Mask]  # The kind of name, its history, the name, and the series that have it.


def name_cause(failure: LoggedError, histories: Histories, versions: Mapping[str, str]) -> Cause | None:
    """Return the cause, if some releases have what the error misses and others do not."""
    if "partially initialized" in failure.message or "consider renaming" in failure.message:
        return None
    for kind, history, name, mask in _candidates(failure, histories):
        version = failure.python if history.package == "python" and failure.python else versions.get(history.package)
        # The environment at hand may not be the log's own, so its version only settles a doubt.
        found = history.boundary(mask, version) if version else None
        if found is None and not (history.package == "python" and failure.python):
            found = history.boundary(mask | _not_installable(history, failure, mask))
        if found and not _is_too_new_for(failure, history, mask):
            user = None
            if not failure.is_in_own_code:
                user = next((item for item in failure.modules if histories.of_name(item) is not history), None)
            return Cause(f"{'removed' if found[1] == 'older' else 'new'}-{kind}", history.package, name, *found, user)
    return None


def _is_too_new_for(failure: LoggedError, history: History, mask: Mask) -> bool:
    """Return whether every series that lacks a name needs a later Python than the log's."""
    lacking = history.among(history.every & ~mask)
    if not failure.python or history.package == "python":
        return False
    return all(item.pythons and all(is_before(failure.python, name) for name in item.pythons) for item in lacking)


def _not_installable(history: History, failure: LoggedError, mask: Mask) -> Mask:
    """Return the newest series that the log's Python cannot have, where leaving them out still leaves a boundary."""
    possible = history.where(lambda item: not item.pythons or failure.python in item.pythons)
    later = history.every & ~((1 << possible.bit_length()) - 1)
    if failure.python and possible & ~mask and (mask & -mask) <= possible:
        return later
    return 0


def _candidates(failure: LoggedError, histories: Histories) -> Iterator[_Found]:
    message = failure.message
    for kind, name in dotted_names(failure):
        if re.search(r"-packages[/\\]+" + r"[/\\]+".join(map(re.escape, name.split("."))) + r"[/\\.]", failure.trace):
            continue  # The traceback passes through that very module, so the release has it.
        if (history := histories.of_name(name)) and (kind == "module" or name in history.masks):
            yield kind, history, name, history.having(name)
    if match := re.search(rf"{_Q}([\w.]+){_Q} (?:object )?has no attribute {_Q}(\w+)", message):
        yield from _methods(match[1].rpartition(".")[2].replace("AxesSubplot", "Axes"), match[2], failure, histories)
    # A function may take the name of another as a value, as with a metric, and then refuse one that is gone.
    frames = failure.installed_frames
    if frames and failure.type == "ValueError" and (match := re.search(r"(?i)unknown.*?(\w+)\W*$", message)):
        name = f"{frames[-1].module}.{match[1]}"
        if (history := histories.of_name(name)) and name in history.masks:
            yield "name", history, name, history.having(name)
    if match := re.search(r"`(\w+)` was removed from the (\w+) class", message):
        yield from _methods(match[2], match[1], failure, histories)
    for pattern in (
        r"(?P<callable>[\w.]+)\(\) got an unexpected keyword argument '(?P<keyword>\w+)'",
        r"'(?P<keyword>\w+)' is an invalid keyword argument for (?P<callable>\w*)",
        r"(?P<callable>)(?:has no property|Unknown property) '?(?P<keyword>\w+)",
    ):
        if match := re.search(pattern, message):
            yield from _keywords(match["callable"], match["keyword"], failure, histories)


def dotted_names(failure: LoggedError) -> Iterator[tuple[str, str]]:
    """Yield the full names that an error may be about. Old Pythons give only the last part, and the code the rest."""
    message, imports = failure.message, re.findall(r"(?:from|import) ([\w.]+)", failure.code)
    if absent := failure.absent_module:
        yield from (("module", name) for name in imports[-1:] if name.endswith("." + absent))
        yield "module", absent
    if match := re.search(rf"cannot import name {_Q}(\w+){_Q}(?: from '([\w.]+)'(?: \((.*?)\))?)?", message):
        if not (match[3] and match[3].endswith(".py") and is_own_path(match[3])):
            # The import that failed has the name, or a `*`, or goes on in the next line.
            importing = re.findall(rf"(?m)from ([\w.]+) import.*(?:\b{match[1]}\b|[(\\,*] *$)", failure.code)
            modules = [match[2] or "", *importing[-1:]]
            yield from (("name", f"{_absolute(module, failure)}.{match[1]}") for module in modules)
    elif (match := re.search(rf"(?i)module {_Q}([\w.]+){_Q} has no attribute {_Q}(\w+)", message)) or (
        match := re.search(r"^No ([\w.]+) attribute (\w+)", message)
    ):
        yield "name", f"{match[1]}.{match[2]}"
    elif match := re.search(r"Can't get attribute '(\w+)' on <module '([\w.]+)'", message):
        yield "name", f"{match[2]}.{match[1]}"
    elif match := re.search(r"'module' object has no attribute '(\w+)'|`(?:np|numpy)\.(\w+)` was removed", message):
        for first, rest in (
            re.findall(rf"(\w+)((?:\.\w+)*\.{match[1]})\b", failure.code) if match[1] else [("np", "." + match[2])]
        ):
            yield "name", USUAL_ALIASES.get(first, first) + rest
    elif match := re.search(r"name '(xrange|unicode|basestring|raw_input|unichr|execfile)' is not defined", message):
        yield "name", f"builtins.{match[1]}"


def _absolute(module: str, failure: LoggedError) -> str:
    """Return the full name of a module that the innermost frame imports, which may be relative to its file."""
    dots = len(module) - len(module.lstrip("."))
    if not dots or not failure.installed_frames or failure.is_in_own_code:
        return module
    package = failure.installed_frames[-1].path.split("/")[:-dots]
    return ".".join([*package, module[dots:]]).rstrip(".")


def _methods(owner: str, method: str, failure: LoggedError, histories: Histories) -> Iterator[_Found]:
    ending = f".{owner}.{method}"
    found = [
        (history, name)
        for history in histories.mentioning(ending + '"')
        for name in history.masks
        if name.endswith(ending)
    ]
    # Among so many packages, a class with a plain name such as `Model` may well be the user's own.
    is_distinct = len(re.findall(r"[A-Z][a-z]", owner)) > 1 or method.count("_") > 1
    found = [item for item in found if not item[0].is_read or is_distinct or _is_named(item[1], failure)]
    found.sort(key=lambda item: (not _is_named(item[1], failure), item[0].is_read, item[1].count(".")))
    if not found and method.strip("_").count("_") > 2 and not hasattr(builtins, owner) and owner != "NoneType":
        yield from _inherited(method, histories)
    # A longer name is the same class by another route, and may have lost only that route.
    for history, name in (
        item for item in found if item[1].count(".") == min(other.count(".") for its, other in found if its is item[0])
    ):
        with_class = history.masks.get(name.rpartition(".")[0], 0)
        # A built-in value where a package expected its own is no matter of Python's version.
        if history.masks[name] != with_class and (
            history.package != "python" or failure.is_in_own_code or "builtins" not in name
        ):
            yield "method", history, name, _within(history, history.masks[name], with_class)


def _inherited(method: str, histories: Histories) -> Iterator[_Found]:
    """The class may be the user's own. A method with so long a name is then from a base, if one package had it."""
    having = histories.mentioning(f'.{method}"')
    for history in having if len(having) == 1 else ():
        names = [name for name in history.masks if re.search(rf"\.[A-Z]\w*\.{method}$", name)]
        if names:
            yield (
                "method",
                history,
                max(names, key=history.masks.__getitem__),
                reduce(int.__or__, map(history.masks.__getitem__, names)),
            )


def _keywords(named: str, keyword: str, failure: LoggedError, histories: Histories) -> Iterator[_Found]:
    """The error may name a helper that the keyword was handed on to, so the calls in the trace count too."""
    called = [part for part in named.split(".") if part not in ("", "__init__", "__new__", "<locals>")][-1:]
    called += re.findall(r"(\w+)\(", failure.code)
    found = []
    for history in histories.mentioning(f'({keyword})"'):
        for name in history.masks:
            if name.endswith(f"({keyword})") and (last := name.partition("(")[0].rpartition(".")[2]) in called:
                is_distinct = "_" in last or last != last.lower() or named.partition(".")[0] in name.split(".")[1:-1]
                # The error names a function with no class before it, and that very function once took the keyword.
                is_exact = named == last and last not in _COMMON_VERBS and name.partition("(")[0].islower()
                if history.is_read:
                    is_distinct, is_exact = len(re.findall(r"[A-Z][a-z]|_", last)) > 1, False
                if is_distinct or is_exact or _is_named(name, failure):
                    rank = (
                        called.index(last),
                        not name.partition("(")[0].endswith("." + named),
                        not _is_named(name, failure),
                    )
                    found.append((*rank, name.count("."), name, history))
    for *_, name, history in sorted(found, key=lambda item: item[:-1]):
        # A function may have had several homes, and keeps its keyword as it moves from one to the next.
        ending = name.partition("(")[0].rpartition(".")[2] + f"({keyword})"
        is_function = not name.partition("(")[0].rpartition(".")[0].rpartition(".")[2][:1].isupper()
        homes = [item[-2] for item in found if is_function and item[-1] is history and item[-2].endswith("." + ending)]
        homes = [home for home in homes if "_" in ending.partition("(")[0] or ending[0].isupper()] or [name]
        mask = reduce(int.__or__, (history.masks[home] for home in homes))
        with_callable = reduce(int.__or__, (history.masks.get(home.partition("(")[0], 0) for home in homes))
        if mask != with_callable:
            yield "keyword", history, max(homes, key=history.masks.__getitem__), _within(history, mask, with_callable)


def _within(history: History, mask: Mask, owner: Mask) -> Mask:
    """The error shows that the owner exists, so the series after its end say nothing. They follow its last one."""
    last = 1 << owner.bit_length() >> 1
    return mask | (history.every & -last if mask & last else 0)


def _is_named(name: str, failure: LoggedError) -> bool:
    """Return whether the log shows a name's package, by its module or by a usual alias."""
    root = name.partition(".")[0]
    aliases = [alias for alias, module in USUAL_ALIASES.items() if module.partition(".")[0] == root]
    return root in failure.modules or any(
        re.search(rf"\b{word}\.", failure.code + failure.message) for word in (root, *aliases)
    )
