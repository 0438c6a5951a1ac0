"""The reports for programs: JSON, GitHub annotations and JUnit XML."""

import json
from collections.abc import Iterator
from dataclasses import fields
from typing import Any
from xml.etree import ElementTree

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import from_repository_root, portable_text
from envcheck.base.report import Finding, Report
from envcheck.base.text import node_list, printable, redact

SCHEMA = 1


def from_error(command: str, error: EnvcheckError) -> Report:
    """Return a failure as a report, so that a script gets the same shape either way."""
    finding = Finding(
        error.code, "error", error.message, found=error.detail, file=error.file, line=error.line, hint=error.hint
    )
    return Report(command, findings=(finding,), exit_floor=error.exit_code)


def as_json(report: Report) -> str:
    """Return the one object that `--format json` prints."""
    document = {
        "schema": SCHEMA,
        "command": report.command,
        "ok": report.ok,
        "target": report.target,
        "requirements": report.requirements,
        "probes": report.probes,
        "findings": report.findings,
        "libraries": report.libraries,
        "gpu": report.gpu,
        "files": report.files,
        "passed_over": report.passed_over,
        **report.data,
    }
    return json.dumps(_plain(document), indent=2)


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value)
    if hasattr(value, "__dataclass_fields__"):
        return {
            item.name: _plain(getattr(value, item.name))
            for item in fields(value)
            if not item.metadata or ("optional" in item.metadata and getattr(value, item.name))
        }
    if hasattr(value, "__struct_fields__"):
        return {name: _plain(getattr(value, name)) for name in value.__struct_fields__}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value


def annotations(report: Report) -> Iterator[str]:
    """Yield a GitHub Actions command for each finding."""

    def data(text: str) -> str:
        return printable(text).replace("%", "%25").replace("\n", "%0A")

    for finding in report.findings:
        title = f"envcheck: {finding.probe or finding.code}"
        properties = {
            "file": finding.file and from_repository_root(finding.file),
            "line": finding.file and finding.line,
            "title": title,
        }
        listed = ",".join(
            f"{key}={data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
            for key, value in properties.items()
            if value
        )
        yield f"::{'notice' if finding.severity == 'note' else finding.severity} {listed}::{data(in_full(finding))}"


def as_junit(report: Report) -> str:
    """Return a test case for each requirement and probe, and for each finding about neither. Only errors fail."""
    suite = ElementTree.Element("testsuite", name=f"envcheck {report.command}")
    unplaced: dict[object, list[Finding]] = {}
    for finding in report.findings:
        unplaced.setdefault(finding.probe or (finding.file, finding.line, finding.package), []).append(finding)

    def case(group: str, name: str, findings: list[Finding], skipped: str | None = None) -> None:
        element = ElementTree.SubElement(suite, "testcase", classname=f"envcheck.{group}", name=printable(name))
        errors = [finding for finding in findings if finding.severity == "error"]
        if errors:
            tag = "error" if report.exit_code == 2 else "failure"
            ElementTree.SubElement(element, tag, message=printable(errors[0].message), type=errors[0].code)
        elif skipped:
            ElementTree.SubElement(element, "skipped", message=printable(skipped))
        if findings:
            holder = element[0] if errors else ElementTree.SubElement(element, "system-out")
            holder.text = printable("\n\n".join(map(in_full, findings)))

    for probe in report.probes:
        case(
            "probes",
            probe.id,
            unplaced.pop(probe.id, []),
            probe.reason if probe.status in ("skipped", "error") else None,
        )
    for item in report.requirements:
        about = unplaced.pop((item.file, item.line, item.name), [])
        case("requirements", f"{item.spec} ({item.file})", about, None if item.status == "ok" else item.status)
    for finding in (finding for group in unplaced.values() for finding in group):
        case("findings", " ".join(filter(None, [finding.code, finding.package])), [finding])
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    document = ElementTree.tostring(root, encoding="us-ascii").decode()
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + portable_text(document)


def in_full(finding: Finding) -> str:
    """Return a finding's message with all its details."""
    details = (
        ("nodes", node_list(finding.nodes)),
        ("expected", finding.expected),
        ("found", finding.found),
        ("hint", finding.hint),
    )
    return portable_text("\n".join([finding.message, *(f"{name}: {value}" for name, value in details if value)]))
