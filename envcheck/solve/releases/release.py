"""Look a name up in one release: through re-exports, lazy tables, stubs and base classes."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from envcheck.base.values import replace
from envcheck.solve.releases.archives import Archive
from envcheck.solve.releases.outline import Alias, Class, Definition, Function, Outline, outline_of

Presence = Literal["present", "absent", "unknown"]  # Where reading cannot tell, that is never absence.
_DEEPEST = 25
_PLAIN_BASES = ("object", "ABC", "Generic", "Protocol")
_NO_CODE = re.compile(r"(^|/)(tests?|examples?|docs?|benchmarks?|_vendor|vendored)/")


class Found(Struct, frozen=True):
    """The answer for a name. A module has no definition, and neither has a value of an unknown kind."""

    presence: Presence
    module: str = ""  # The module that it is, or that defines it.
    definition: Function | Class | None = None
    is_module: bool = False


ABSENT, UNKNOWN, PRESENT = Found("absent"), Found("unknown"), Found("present")


class Release:
    """The modules of one release."""

    def __init__(self, version: str, archive: Archive) -> None:
        self.version, self.archive = version, archive
        self._outlines: dict[str, Outline | None] = {}
        self._attributes: dict[tuple[str, str], Found] = {}
        self.files: dict[str, str] = {}  # By module: its source, else its stub, else the compiled file.
        self.packages: set[str] = set()
        for path in sorted(archive.paths, key=lambda path: (path.endswith(".py"), path.endswith(".pyi"))):
            parts = path.partition(".")[0].split("/")
            self.files[".".join(parts).removesuffix(".__init__")] = path
            self.packages.update(itertools.accumulate(parts[:-1], "{}.{}".format))

    def has_module(self, name: str) -> bool:
        return name in self.files or name in self.packages

    def outline(self, module: str) -> Outline | None:
        """Return a module's outline, or None if it has no source that can be read."""
        if module not in self._outlines:
            self._outlines[module] = self._read(module)
        return self._outlines[module]

    def find_module(self, name: str) -> Found:
        """Return whether `import NAME` finds a module."""
        if self.has_module(name):
            return Found("present", name, is_module=True)
        parent = name.rpartition(".")[0]
        if not parent:
            return ABSENT
        if not self.has_module(parent):
            return UNKNOWN if self.find(parent).presence != "absent" else ABSENT
        # A package can put a module where the import system finds it, with no file of that name.
        path = self.files.get(parent, "")
        source = self.archive.text(path) if path.endswith(".py") else ""
        is_made = re.search(r"sys\.(modules|meta_path)|__path__", source) and re.search(
            rf"\b{name.rpartition('.')[2]}\b", source
        )
        if is_made or (path and not source and parent not in self.packages):
            return UNKNOWN
        return ABSENT

    def find(self, name: str, depth: int = 0) -> Found:
        """Return what a dotted name is."""
        first, *rest = name.split(".")
        if depth > _DEEPEST or not self.has_module(first):
            return UNKNOWN
        found = Found("present", first, is_module=True)
        for part in rest:
            inner = f"{found.module}.{part}"
            if found.is_module and part != rest[-1] and self.has_module(inner):
                found = Found("present", inner, is_module=True)
            else:
                found = self.member(found, part, depth)
            if found.presence != "present":
                break
        return found

    def member(self, owner: Found, name: str, depth: int = 0, *, imports: bool = True) -> Found:
        """Return an attribute of a module or a class.

        With `imports`, a submodule counts though nothing has loaded it.
        """
        if isinstance(owner.definition, Class):
            return self._of_class(owner, name, depth)
        if not owner.is_module:
            return UNKNOWN
        key = (owner.module, name)
        if key not in self._attributes:
            self._attributes[key] = ABSENT  # Two modules may import from each other.
            self._attributes[key] = self._of_module(owner.module, name, depth)
        found, outline, inner = self._attributes[key], self.outline(owner.module), f"{owner.module}.{name}"
        is_loaded = imports or outline is None or not outline.is_lazy or inner in outline.imported
        if (
            not found.definition
            and not found.is_module
            and self.has_module(inner)
            and (is_loaded or found is not ABSENT)
        ):
            return Found("present", inner, is_module=True)
        return found

    def function_of(self, found: Found) -> tuple[Found, bool]:
        """Return the function that a call of something runs, and whether its first parameter is taken by `self`."""
        if not isinstance(found.definition, Class):
            return found, False
        for name in ("__init__", "__new__"):
            if (method := self._of_class(found, name, 0)).presence != "absent":
                return method, True
        return UNKNOWN, True

    def bases_of(self, found: Found, depth: int = 0) -> list[Found]:
        """Return the bases of a class, but for those that add nothing."""
        assert isinstance(found.definition, Class)
        names = [name for name in found.definition.bases if name.rpartition(".")[2] not in _PLAIN_BASES]
        return [self._followed(Alias(name, is_absolute=False), found.module, depth + 1) for name in names]

    def source_of(self, found: Found) -> str:
        """Return the text of a function or a class."""
        if found.definition is None:
            return ""
        first, last = found.definition.lines
        return "\n".join(self.archive.text(self.files[found.module]).split("\n")[first - 1 : last])

    def files_with(self, text: str, root: str, likely: Sequence[str] = ()) -> Iterator[str]:
        """Yield the source files of a package that hold a text, the likely ones first."""
        likely = [path for path in likely if path in self.archive]
        yield from (path for path in likely if text in self.archive.text(path))
        paths = [path for path in self.archive.paths if path.endswith(".py") and path not in likely]
        paths = [path for path in paths if path.startswith((root + "/", root + ".")) and not _NO_CODE.search(path)]
        self.archive.prefetch(paths)
        yield from (path for path in sorted(paths, key=lambda path: path.count("/")) if text in self.archive.text(path))

    def _read(self, module: str) -> Outline | None:
        path = self.files.get(module)
        if path is None:
            return Outline()
        if not path.endswith((".py", ".pyi")):
            return None
        is_package = module in self.packages
        outline = outline_of(self.archive.text(path), module, is_package=is_package)
        if outline and path.endswith(".pyi"):  # A stub need not list all that its compiled module has.
            outline = replace(outline, makes_names=True)
        if outline and outline.is_lazy and path + "i" in self.archive:
            stub = outline_of(self.archive.text(path + "i"), module, is_package=is_package) or Outline()
            if "attach_stub" in self.archive.text(path):
                outline = replace(outline, names=stub.names | outline.names)
        return outline

    def _of_module(self, module: str, name: str, depth: int) -> Found:
        outline = self.outline(module)
        if outline is None or depth > _DEEPEST:
            return UNKNOWN
        if name in outline.names:
            return self._defined(outline.names[name], module, depth, itself=f"{module}.{name}")
        is_sure = not outline.makes_names
        for star in reversed(outline.stars):
            found = self._through_star(self._absolute(star, module), name, depth)
            if found.presence == "present":
                return found
            is_sure = is_sure and found.presence == "absent"
        if name in outline.tables:
            found = self.find(f"{outline.tables[name]}.{name}", depth + 1) if outline.tables[name] else UNKNOWN
            return found if found.presence == "present" else PRESENT
        if name in (outline.exported or ()):
            return PRESENT
        if is_sure:
            return ABSENT
        return UNKNOWN

    def _through_star(self, module: str, name: str, depth: int) -> Found:
        outline = self.outline(module) if self.has_module(module) else None
        if outline is None:
            return UNKNOWN
        is_exported = not name.startswith("_") if outline.exported is None else name in outline.exported
        if not is_exported:
            return ABSENT
        found = self.member(Found("present", module, is_module=True), name, depth + 1, imports=False)
        is_computed = outline.exported is None and outline.has_computed_exports
        if is_computed and found.presence == "present" and not self._is_own(found, module):
            return UNKNOWN
        return found

    def _is_own(self, found: Found, module: str) -> bool:
        return found.definition is not None and found.module.startswith(module)

    def _defined(self, definition: Definition, module: str, depth: int, itself: str = "") -> Found:
        if not isinstance(definition, Alias):
            return Found("present", module, definition)
        if definition.target == itself:  # As with `from . import NAME`.
            if self.has_module(itself):
                return Found("present", itself, is_module=True)
            return PRESENT
        found = self._followed(definition, module, depth + 1)
        return found if found.presence == "present" else PRESENT

    def _followed(self, alias: Alias, module: str, depth: int) -> Found:
        if not alias.target:
            return UNKNOWN
        if alias.is_absolute:
            owner, _, name = self._absolute(alias.target, module).rpartition(".")
            if self.has_module(owner):
                return self.member(Found("present", owner, is_module=True), name, depth)
            return self.find(alias.target, depth)
        found = Found("present", module, is_module=True)
        for part in alias.target.split("."):
            found = self.member(found, part, depth)
        return found if found.presence == "present" else UNKNOWN

    def _absolute(self, name: str, module: str) -> str:
        """Python 2 looks for an import beside the module first."""
        package = module if module in self.packages else module.rpartition(".")[0]
        first = name.partition(".")[0]
        if not self.has_module(first) and self.has_module(f"{package}.{first}"):
            return f"{package}.{name}"
        return name

    def _of_class(self, owner: Found, name: str, depth: int) -> Found:
        assert isinstance(owner.definition, Class)
        members = owner.definition.members
        if name in members:
            member = members[name]
            if isinstance(member, Alias) and member.target in members:
                member = members[member.target]
            return self._defined(member, owner.module, depth)
        if depth > _DEEPEST:
            return UNKNOWN
        is_sure = not owner.definition.is_decorated
        for base in self.bases_of(owner, depth):
            found = self._of_class(base, name, depth + 1) if isinstance(base.definition, Class) else UNKNOWN
            if found.presence == "present":
                return found
            is_sure = is_sure and found.presence == "absent"
        if is_sure and not name.startswith("__"):  # Its module may add members after the class's body.
            source = self.archive.text(self.files[owner.module])
            is_sure = not re.search(rf"\.{name}\s*=[^=]|setattr\(\s*(cls|[A-Z])|['\"]{name}['\"]", source)
        return ABSENT if is_sure else UNKNOWN
