"""How a lock records the way envcheck made it: named JSON values, which fit into every format."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

from msgspec import to_builtins

from envcheck.base.errors import EnvcheckError
from envcheck.project.locks import Change, Provenance

FORMAT = 1
PREFIX = "envcheck."
_TEXTS = ("as_of", "cuda", "build", "python", "origin", "glibc", "macos")


def encode(provenance: Provenance | None, **more: object) -> dict[str, str]:
    """Return the fields that are set."""
    values = {"format": FORMAT, **to_builtins(provenance), **more} if provenance else {}
    return {PREFIX + key: json.dumps(value, sort_keys=True) for key, value in values.items() if value}


def as_comments(fields: Mapping[str, str]) -> list[str]:
    """Return the fields as lines for a format that has only comments."""
    return [f"# {key}: {value}" for key, value in fields.items()]


def from_comments(text: str) -> dict[str, str]:
    """Return the fields that `as_comments` wrote."""
    return dict(re.findall(r"^# (envcheck\.\w+): (.*?)\s*$", text, re.MULTILINE))


def field(fields: Mapping[str, str], key: str) -> tuple[str, ...]:
    """Return a list that `encode` was given beside the provenance."""
    return tuple(map(str, json.loads(fields.get(PREFIX + key, "[]"))))


def decode(fields: Mapping[str, str], file: str) -> Provenance | None:
    """None for a lock that another tool wrote. A damaged field raises ValueError or TypeError."""
    values: dict[str, Any] = {
        key.removeprefix(PREFIX): json.loads(text) for key, text in fields.items() if key.startswith(PREFIX)
    }
    if not values:
        return None
    if values.get("format") != FORMAT:
        raise EnvcheckError(
            f"a newer envcheck wrote this lock (format {values.get('format')})", file=file, hint="upgrade envcheck"
        )
    return Provenance(
        inputs=dict(values.get("inputs", {})),
        proof={platform: dict(proof) for platform, proof in values.get("proof", {}).items()},
        relaxed=tuple(Change(**change) for change in values.get("relaxed", ())),
        refs=dict(values.get("refs", {})),
        provides={platform: dict(versions) for platform, versions in values.get("provides", {}).items()},
        editable=tuple(values.get("editable", ())),
        indexes=tuple((str(option), str(value)) for option, value in values.get("indexes", ())),
        extra_channels=tuple(map(str, values.get("extra_channels", ()))),
        groups=tuple(map(str, values.get("groups", ()))),
        without_isolation=bool(values.get("without_isolation")),
        entries=int(values.get("entries", 0)),
        override_channels=bool(values.get("override_channels")),
        locks={str(build): os.path.basename(name) for build, name in dict(values.get("locks", {})).items()},
        **{key: str(values[key]) for key in _TEXTS if key in values},
    )
