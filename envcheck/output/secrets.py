"""Send a report or an error through the filter for secrets."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import msgspec

from envcheck.base.errors import Problem
from envcheck.base.report import Report
from envcheck.base.secret_filter import SecretFilter
from envcheck.base.values import replace

# Scripts open what these name, and go by these words, so they stay as they are.
_KEPT = {"file", "files", "lock", "prefix", "html", "record", "archive", "written", "target", "watched", "data"}
_KEPT |= {"code", "severity", "status", "kind", "command", "id", "probe", "package", "manager"}


def filtered_report(report: Report, secrets: SecretFilter) -> Report:
    filtered: Report = _filtered(report, secrets)
    return filtered


def filter_error(error: Problem, secrets: SecretFilter) -> None:
    error.message = secrets.text(error.message)
    error.hint = error.hint and secrets.text(error.hint)
    error.detail = error.detail and secrets.text(error.detail)
    error.args = (error.message,)


def _filtered(value: Any, secrets: SecretFilter) -> Any:
    if isinstance(value, str):
        return secrets.text(value)
    if isinstance(value, list | tuple):
        return type(value)(_filtered(item, secrets) for item in value)
    if isinstance(value, Mapping):
        return {key: item if key in _KEPT else _filtered(item, secrets) for key, item in value.items()}
    if isinstance(value, msgspec.Struct):
        return msgspec.structs.replace(value, **_filtered(msgspec.structs.asdict(value), secrets))
    if is_dataclass(value) and not isinstance(value, type):
        attributes = {item.name: getattr(value, item.name) for item in fields(value)}
        return replace(value, **_filtered(attributes, secrets))
    return value
