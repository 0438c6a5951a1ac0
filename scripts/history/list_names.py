"""List what some modules offer. Usage: python list_names.py JOB OUTPUT

This runs inside each measured release, so it keeps to Python 2.7 syntax. The job has `modules`, the top-level names
to walk, and `known`, the names of earlier releases: a deprecated name often works without showing in `dir()`.
"""

import importlib
import inspect
import json
import os
import pkgutil
import re
import sys
import types
import warnings

NEVER_IMPORTED = re.compile(
    r"(^|\.)(tests?|__main__|setup|setupscons|conftest|examples?|benchmarks?|demos?|_vendor|vendor|f2py\.\w+|_pyinstaller"
    r"|antigravity|this|idlelib|turtledemo|pydoc_data|encodings\.\w+|lib2to3\.\w+|plat-\w+|_?test_\w+|\w+_test|_build_utils"
    r"|rubi|validators\.\w+|graph_objs\.\w+|backends\.\w+|sandbox\.\w+|misc\.check_\w+|misc\.\w+_test\w*)(\.|$)"
)
ANY_KEYWORD = "**"


def submodules(name, paths):
    """Yield the modules below a package, from its files."""
    for _, child, is_package in pkgutil.iter_modules(paths):
        full = name + "." + child
        if re.match(r"\w+$", child) and not re.match(r"tests?$|__main__$", child):
            yield full
            if is_package and not NEVER_IMPORTED.search(full):
                for below in submodules(full, [os.path.join(path, child) for path in paths]):
                    yield below


def attribute(owner, name):
    """Return a list that holds the attribute, or an empty one."""
    try:
        return [getattr(owner, name)]
    except BaseException:
        return []


def parameters(function):
    """Return the keywords that a callable takes, or None if it has no signature."""
    try:
        if hasattr(inspect, "signature"):
            listed = inspect.signature(function).parameters.values()
            named = [item.name for item in listed if item.kind in (item.POSITIONAL_OR_KEYWORD, item.KEYWORD_ONLY)]
            takes_any = any(item.kind == item.VAR_KEYWORD for item in listed)
        else:
            spec = inspect.getargspec(function.__init__ if inspect.isclass(function) else function)
            named, takes_any = [item for item in spec.args if isinstance(item, str)], spec.keywords
    except BaseException:
        return None
    return set(named) - {"self", "cls"} | ({ANY_KEYWORD} if takes_any else set())


def words_in_decorators(function):
    """Return the strings that a function's decorators hold. One that renames a keyword holds the old name."""
    words = set()
    function = function.__init__ if inspect.isclass(function) else function
    while isinstance(function, types.FunctionType) and hasattr(function, "__wrapped__"):
        for cell in function.__closure__ or ():
            for value in attribute(cell, "cell_contents"):
                listed = value if isinstance(value, (list, tuple, set, dict)) else [value]
                words.update(item for item in listed if isinstance(item, str))
        function = function.__wrapped__
    return words


class Listing(object):
    """The names found so far. `unknown` has the modules and callables that could not be looked into."""

    def __init__(self, known, roots):
        self.known, self.roots = known, roots
        self.names, self.unknown, self.signatures = set(), set(), {}

    def add_module(self, name, module):
        is_public = "._" not in "." + name
        for child in set(dir(module)) | set(self.known.get(name, ())):
            if re.match(r"(?!__)\w+$", child):
                for value in attribute(module, child):
                    self.names.add(name + "." + child)
                    if is_public and child[0] != "_" and self.is_at_home(value, name):
                        self.add_callable(name + "." + child, value)
                        if inspect.isclass(value):
                            self.add_members(name + "." + child, value)

    def is_at_home(self, value, module):
        """Return whether a callable belongs to this module or one below it, rather than being merely imported."""
        home = "".join(item for item in attribute(value, "__module__") if isinstance(item, str)) or module
        public_home = home.split("._")[0].lstrip("_")
        is_top = module in self.roots and home.split(".")[0] == module
        return callable(value) and (is_top or public_home.startswith(module) or module.endswith(".api"))

    def add_members(self, name, owner):
        for child in dir(owner):
            if child[0] != "_":
                self.names.add(name + "." + child)
                for value in attribute(owner, child):
                    if inspect.isroutine(value):
                        self.add_callable(name + "." + child, value)

    def add_callable(self, name, value):
        function = (attribute(value, "__func__") or [value])[0]
        if id(function) not in self.signatures:
            self.signatures[id(function)] = function, parameters(value)
        keywords = self.signatures[id(function)][1]
        if keywords is None:
            self.unknown.add(name + "(")
            return
        former = set(self.known.get(name + "(", ())) - keywords
        renamed = former & words_in_decorators(function) if former else set()
        self.names.update("%s(%s)" % (name, keyword) for keyword in keywords | renamed)


def main():
    with open(sys.argv[1]) as stream:
        job = json.load(stream)
    output, sys.argv = sys.argv[2], sys.argv[:1]
    warnings.simplefilter("ignore")
    roots = [str(name) for name in job["modules"]]
    if not roots:  # The standard library.
        folders = [path for path in sys.path[1:] if "site-packages" not in path]
        roots = sorted(set(sys.builtin_module_names) | {item[1] for item in pkgutil.iter_modules(folders)})
        roots = [name for name in roots if re.match(r"(?!_|xx)\w+$|__builtin__|__future__|_thread$", name)]
    listing, modules = Listing(job["known"], roots), {}
    queue = list(roots)
    for name in queue:
        try:
            if NEVER_IMPORTED.search(name):
                raise ImportError(name)
            modules[name] = importlib.import_module(name)
        except BaseException:
            if name == roots[0] and job["modules"]:
                raise
            if name not in job["modules"]:
                listing.unknown.add(name + ".")
                listing.names.add(name)
            continue
        listing.names.add(name)
        if name in roots:
            queue += submodules(name, list(getattr(modules[name], "__path__", [])))
    for name, module in sorted(modules.items()):
        warnings.simplefilter("ignore")
        listing.add_module(name, module)
    with open(output, "w") as stream:
        json.dump({"names": sorted(listing.names), "unknown": sorted(listing.unknown)}, stream)
    os._exit(0)


if __name__ == "__main__":
    main()
