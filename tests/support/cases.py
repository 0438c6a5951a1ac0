"""Made-up observations, for judging without an environment."""

from pathlib import Path

from envcheck.base.faults import Fault
from envcheck.base.platforms import markers_for
from envcheck.base.report import Target, result_of
from envcheck.base.usage import Usage
from envcheck.base.values import replace
from envcheck.check.catalog.entry import parse_range
from envcheck.check.catalog.history import ShippedHistories
from envcheck.check.catalog.patterns import parse_api
from envcheck.check.catalog.ranges import first_affected
from envcheck.check.declared import Declared, for_target
from envcheck.check.observation import Observation
from envcheck.check.verdict.judge import Case, judge
from envcheck.check.verdict.severity import Policy
from envcheck.check.verdict.wording import worded
from envcheck.project.formats.documents import merge, parse_document
from envcheck.project.locks import Lock
from envcheck.project.project import Project
from envcheck.project.scan.matching import Matcher
from envcheck.project.scan.scanning import scan_source
from envcheck.project.target.installed import CondaPackage, Distribution, Inventory
from envcheck.project.target.repair import Repair

CHANNEL = "https://example.org/conda-forge"


def pip(name, version="1.0", place="environment", **more):
    return Distribution(name, version, f"/env/site/{name}-{version}.dist-info", place, modules=(name,), **more)


def conda(name, version="1.0", build="0", **more):
    url = f"{CHANNEL}/linux-64/{name}-{version}-{build}.conda"
    return CondaPackage(name, version, build, 0, CHANNEL, "linux-64", url, "a" * 32, None, **{"depends": (), **more})


def inventory(*packages, python="3.12.1", **more):
    from_conda = tuple(item for item in packages if isinstance(item, CondaPackage))
    target = Target("/env/bin/python", python, "/env", "conda" if from_conda else "venv", "--prefix")
    distributions = tuple(item for item in packages if isinstance(item, Distribution))
    return Inventory(target, "linux-64", markers_for("linux-64", python), from_conda, distributions, **more)


def fault(name="bad", affected="alpha>=1.0,<2", api="alpha.run", **more):
    ranges = (parse_range(affected),)
    values = {
        "package": "alpha",
        "kind": "wrong-result",
        "reach": "api",
        "script": "probe.py",
        "confirmed": True,
    } | more
    first = first_affected(values["package"], ranges)
    return Fault(
        name, "misbehaves", description="", apis=(parse_api(api),), affected=ranges, first_affected=first, **values
    )


def judged(held, files=None, *, faults=(), results=None, code="", policy=None, declared=None, device="auto", **seen):
    """The report for an inventory. Each fault is reproduced, unless `results` has another status or result for it."""
    documents = [parse_document(text, Path(name)) for name, text in (files or {}).items()]
    manifests, locks = ([item for item in documents if isinstance(item, Lock) == kind] for kind in (False, True))
    asked = for_target(Declared(merge(manifests) if manifests else None, tuple(locks)), held) if files else None
    asked = asked and replace(asked, **(declared or {}))
    usage = Usage({"main.py": scan_source(code, Matcher(api for item in faults for api in item.apis))})
    case = Case(
        Project(Path("/project")),
        {item.id: item for item in faults},
        Policy(usage, **(policy or {})),
        ShippedHistories(),
        asked,
        faults,
        device,
    )
    outcomes = ((item, (results or {}).get(item.id, "reproduced")) for item in faults)
    probes = tuple(result_of(item, outcome) if isinstance(outcome, str) else outcome for item, outcome in outcomes)
    observation = Observation(held, seen.pop("tools", Repair("./env", ("pip",), conda="conda")), probes=probes, **seen)
    return worded("verify", judge(case, observation), observation, asked)


def said(report):
    return [(item.id, item.severity) for item in report.findings]
