"""The report for code scanning, in SARIF 2.1.0."""

import json
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from envcheck.model.report import Finding, Report
from envcheck.model.text import printable
from envcheck.model.version import VERSION
from envcheck.report.machine import in_full


def as_sarif(report: Report) -> str:
    """Return one run, with a rule for each id and a result for each finding."""
    rules = list(dict.fromkeys(finding.id for finding in report.findings))
    # Code scanning shows only a result that has a file, so one about the environment goes to the first file read.
    usual = next(iter(report.files), "envcheck.toml")
    run = {
        "tool": {"driver": {"name": "envcheck", "version": VERSION, "rules": [{"id": rule} for rule in rules]}},
        "invocations": [{"executionSuccessful": report.exit_floor != 2, "exitCode": report.exit_code}],
        "results": [_result(finding, rules.index(finding.id), usual) for finding in report.findings],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2)


def _result(finding: Finding, rule: int, usual: str) -> dict[str, Any]:
    path = PurePath(finding.file or usual)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line or 1}}
    # To a viewer, square brackets make a link and braces a placeholder.
    text = printable(in_full(finding)).translate({ord("["): "\\[", ord("]"): "\\]", ord("{"): "{{", ord("}"): "}}"})
    result = {
        "ruleId": finding.id,
        "ruleIndex": rule,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }
    if finding.accepted:
        return result | {"suppressions": [{"kind": "inSource" if finding.accepted == "comment" else "external"}]}
    return result
