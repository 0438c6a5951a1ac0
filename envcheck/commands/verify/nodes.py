"""The report for a cluster: the findings of each group with their nodes, and how the groups differ."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec import Struct

from envcheck.base.report import Finding, Report, Rows, Section
from envcheck.base.text import count, node_list
from envcheck.base.values import replace
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.nodes import Census, Group, divergences
from envcheck.check.verdict.severity import Policy
from envcheck.check.verdict.wording import finding_for

T = TypeVar("T")
_WORST_FIRST = ("reproduced", "drifted", "error", "unchecked", "passed", "ok", "skipped", "not-applicable")


class NodesResult(Struct, frozen=True):
    """What the command adds to its report. The fields are its JSON keys."""

    nodes: Rows


def cluster_report(command: str, census: Census, judged: Callable[[Group], Report], policy: Policy) -> Report:
    """Judge each group. The largest is the usual one, and of two as large, the one with fewer errors."""
    groups = [(group, judged(group)) for group in census.groups]
    groups.sort(
        key=lambda pair: (-len(pair[0].nodes), _errors(pair[1].findings), len(pair[1].findings), min(pair[0].nodes))
    )
    merged: dict[Finding, list[str]] = {}
    rows, table = [], []
    for number, (group, report) in enumerate(groups, 1):
        usual = groups[0][0].nodes
        name = node_list(usual) if len(usual) < 4 else f"the other {len(usual)} nodes"
        differences = [_about(group.nodes, reason, policy, usual=name) for reason in divergences(groups[0][0], group)]
        for finding in (*differences, *report.findings):
            merged.setdefault(finding, []).extend(group.nodes)
        status = "failed" if _errors([*differences, *report.findings]) or report.exit_floor else "ok"
        rows += [{"name": node, "group": number, "status": status} for node in group.nodes]
        agree = "1 node" if len(group.nodes) == 1 else f"{len(group.nodes)} nodes agree"
        table.append((str(number), status, f"{agree}: {node_list(group.nodes)}"))
    by_reason: dict[str, list[str]] = {}
    for node, detail in census.unreachable.items():
        by_reason.setdefault(detail, []).append(node)
        rows.append({"name": node, "group": None, "status": "unreachable"})
    merged |= {
        _about(nodes, Reason(Why.UNREACHABLE), policy, detail=detail): nodes for detail, nodes in by_reason.items()
    }
    if census.unreachable:
        table.append(("", "unreachable", f"{count(len(census.unreachable), 'node')}: {node_list(census.unreachable)}"))
    reports = [report for _, report in groups] or [Report(command)]
    return replace(
        reports[0],
        findings=tuple(replace(finding, nodes=tuple(sorted(set(nodes)))) for finding, nodes in merged.items()),
        requirements=_worst(
            [(item.spec + item.file, item.status, item) for report in reports for item in report.requirements]
        ),
        probes=_worst([(item.id, item.status, item) for report in reports for item in report.probes]),
        closing=(Section(None, tuple(table), ("group", "status", "nodes")),),
        exit_floor=max(int(bool(census.unreachable)), *(report.exit_floor for report in reports)),
        result=NodesResult(sorted(rows, key=lambda row: str(row["name"]))),
    )


def _about(nodes: Sequence[str], reason: Reason, policy: Policy, **facts: str) -> Finding:
    verbs = {"have": "has", "differ": "differs"} if len(nodes) == 1 else {"have": "have", "differ": "differ"}
    return finding_for(
        policy.rated([replace(reason, facts={**reason.facts, **facts, **verbs, "nodes": node_list(nodes)})])[0]
    )


def _errors(findings: Sequence[Finding]) -> int:
    return sum(finding.severity == "error" for finding in findings)


def _worst(results: Sequence[tuple[str, str, T]]) -> tuple[T, ...]:
    """Return for each key the result with the worst status on any node."""
    worst: dict[str, tuple[int, T]] = {}
    for key, status, result in results:
        if key not in worst or _WORST_FIRST.index(status) < worst[key][0]:
            worst[key] = _WORST_FIRST.index(status), result
    return tuple(result for _, result in worst.values())
