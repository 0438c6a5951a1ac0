"""Read one fault's folder."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from packaging.requirements import Requirement

from envcheck.catalog.evidence import is_confirmed
from envcheck.catalog.patterns import parse_api
from envcheck.catalog.ranges import first_affected
from envcheck.host.files import shown
from envcheck.host.reading import line_of, parse_toml, read_text
from envcheck.model.errors import EnvcheckError
from envcheck.model.faults import Fault, History, Range
from envcheck.model.names import family, module_name
from envcheck.model.text import suggestion

T = TypeVar("T")

ID = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_TEXTS = ("title", "package", "kind", "reach", "url", "description", "remedy", "fix", "fix_python", "remove")
_KEYS: dict[str, dict[str, Any]] = {
    "": dict.fromkeys(_TEXTS, str)
    | dict.fromkeys(("needs", "apis", "affected", "errors"), list)
    | {"other_causes": bool, "git": dict, "probe": dict, "evidence": dict, "calls": dict},
    "calls": {"setup": str, "blocking": list, "warning": list, "harmless": list},
    "git": {"repository": str, "first_bad": str, "last_good": str, "tags": dict},
    "probe": {"isolated": bool, "cache": bool, "timeout": (int, float), "device": str, "env": dict},
    "evidence": {"bad": list, "good": list, "by_cpu": list},
}
_TYPE_NAMES = {str: "a string", list: "a list of strings", bool: "true or false", dict: "a table"}
_CHOICES = {
    "kind": ("wrong-result", "exception", "crash", "hang", "import", "process-state", "health", "removal"),
    "reach": ("everyone", "api", "advisory"),
    "device": ("cpu", "gpu"),
}


def read_entry(folder: Path, *, own: bool = False) -> Fault:
    """The entry in a folder, checked."""
    file = shown(folder / "fault.toml")
    text = read_text(folder / "fault.toml")
    data = parse_toml(text, file)

    def problem(message: str, near: str, hint: str | None = None) -> EnvcheckError:
        return EnvcheckError(message, file=file, line=line_of(text, near), hint=hint or "see docs/writing-probes.md")

    def each(key: str, parse: Callable[[str], T]) -> tuple[T, ...]:
        parsed = []
        for item in data.get(key, ()):
            try:
                parsed.append(parse(item))
            except ValueError as error:
                raise problem(f"cannot read `{item}` in `{key}`: {str(error).splitlines()[0]}", item) from error
        return tuple(parsed)

    _check_keys(data, problem)
    if not ID.fullmatch(folder.name):
        raise problem(
            f"`{folder.name}` cannot be an id", "\0", "name the folder with small letters, digits and hyphens"
        )
    probe, git, stacks = data.get("probe", {}), data.get("git"), data.get("evidence", {})
    script = None if data["kind"] == "removal" else folder / "probe.py"
    env = probe.get("env", {})
    digest = probe_digest(read_text(script), env) if script else ""
    texts: dict[str, Any] = {key: data[key] for key in _TEXTS if key in data} | {"package": family(data["package"])}
    affected = each("affected", parse_range)
    modules = tuple(module_name(name) for name in (texts["package"], *each("needs", family)))
    calls = dict(data.get("calls", {}))
    setup = calls.pop("setup", "")
    return Fault(
        id=folder.name,
        **texts,
        needs=each("needs", family),
        apis=each("apis", lambda item: parse_api(item, modules)),
        calls=tuple((group, f"{setup}\n{code}") for group, codes in calls.items() for code in codes),
        affected=affected,
        first_affected=first_affected(texts["package"], affected),
        errors=each("errors", str),
        other_causes=data.get("other_causes", False),
        git=git
        and History(git.get("repository", ""), git.get("first_bad", ""), git.get("last_good", ""), git.get("tags", {})),
        isolated=probe.get("isolated", False),
        cache=probe.get("cache", True),
        timeout=probe.get("timeout", 60),
        device=probe.get("device", "cpu"),
        env=env,
        bad=tuple(stacks.get("bad", ())),
        good=tuple(stacks.get("good", ())),
        by_cpu=tuple(stacks.get("by_cpu", ())),
        folder=str(folder),
        script=str(script) if script else None,
        digest=digest,
        confirmed=is_confirmed(folder, digest),
        own=own,
    )


def probe_digest(source: str, env: dict[str, str]) -> str:
    """Identifies a probe: its code and the variables that it runs with."""
    return hashlib.sha256((source + repr(sorted(env.items()))).encode()).hexdigest()


def _check_keys(data: dict[str, Any], problem: Callable[[str, str, str | None], EnvcheckError]) -> None:
    for table, types in _KEYS.items():
        for key, value in (data.get(table, {}) if table else data).items():
            if key not in types:
                raise problem(f"unknown key `{key}`", key, suggestion(key, types))
            items = (
                value
                if isinstance(value, list)
                else value.values()
                if key in ("env", "tags") and isinstance(value, dict)
                else ()
            )
            if not isinstance(value, types[key]) or not all(isinstance(item, str) for item in items):
                raise problem(f"`{key}` must be {_TYPE_NAMES.get(types[key], 'a number')}", key, None)
            if key in _CHOICES and value not in _CHOICES[key]:
                raise problem(f"`{key}` cannot be `{value}`", key, f"use one of {', '.join(_CHOICES[key])}")
    if not re.fullmatch(r"\d+\.\d+", data.get("fix_python", "3.0")):
        raise problem("`fix_python` is not a series of Python", "fix_python", 'write it as in fix_python = "3.10"')
    for key in ("title", "package", "kind", "reach", "description"):
        if key not in data:
            raise problem(f"the key `{key}` is missing", "\0", None)


def parse_range(text: str) -> Range:
    """An item of `affected`."""
    terms, source, cpu = [], None, []
    for term in map(str.strip, text.split("&")):
        if term in ("source:wheel", "source:conda"):
            source = term.removeprefix("source:")
        elif term.startswith("cpu:"):
            cpu.append(term.removeprefix("cpu:"))
        else:
            requirement = Requirement(term)
            terms.append((family(requirement.name), term[len(requirement.name) :].strip()))
    if not terms:
        raise ValueError("it names no package")
    return Range(tuple(terms), source, tuple(cpu))
