"""Keep each operation that an audit has found wrong as a probe of the project."""

import hashlib
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from envcheck.base.faults import Fault
from envcheck.base.files import scratch, shown
from envcheck.check.catalog.entry import read_entry, write_entry
from envcheck.check.observation import Request
from envcheck.check.probing.observing import observe
from envcheck.commands.context import Context
from envcheck.commands.new_probe.command import probes_folder
from envcheck.project.target.installed import Inventory
from envcheck.results.recording.audits import Audit, Miscomputed, ProbeParts

_PROBE = '''"""{description}

`python probe.py` shows it without envcheck.
"""

import numpy as np
from numpy import inf, nan
{head}


def wrong_items():
    """Return the wrong items, and what each should be."""
{lines}
    is_right = {test}
    return found[~is_right], expected[~is_right]


def probe():
    from envcheck_probe import expect_equal

    found, expected = wrong_items()
    expect_equal(found[:4], expected[:4])


if __name__ == "__main__":
    print("found %s where %s is right" % wrong_items())
'''


def save_probes(audit: Audit, context: Context, inventory: Inventory) -> Iterator[str]:
    """Write a probe for each wrong operation, once it has been seen to reproduce. Yields what became of each."""
    for item in audit.miscomputed:
        if not item.repeats:
            continue
        if item.probe is None:
            yield f"No probe was written for {item.name}: {item.no_probe}"
            continue
        if item.package not in inventory.by_family:
            yield f"No probe was written for {item.name}: its {item.package} is not the target's own"
            continue
        fault_id = _id_for(item, item.probe)
        folder = probes_folder(context) / fault_id
        entry, source = _entry_for(item, item.probe, inventory)
        if folder.exists():
            yield f"{shown(folder)} is there already"
        elif not _reproduces(fault_id, entry, source, context, inventory):
            yield f"No probe was written for {item.name}: it does not show in a process of its own"
        else:
            write_entry(folder, entry, source)
            inputs = (
                "made-up inputs" if item.probe.is_made_up else "the program's own inputs, since no made-up ones show it"
            )
            yield f"Wrote {shown(folder)}, with {inputs}"


def _id_for(item: Miscomputed, parts: ProbeParts) -> str:
    words = [
        word for word in re.findall(r"[a-z0-9]+", item.name.lower()) if word not in ("aten", "default", "the", "of")
    ]
    digest = hashlib.sha256("".join([*parts.head, *parts.lines]).encode()).hexdigest()[:6]
    return "-".join([*dict.fromkeys([item.package, *words]), digest])


def _entry_for(item: Miscomputed, parts: ProbeParts, inventory: Inventory) -> tuple[dict[str, Any], str]:
    """Only this release is known to be affected. `bisect` finds the others."""
    version = inventory.by_family[item.package].version.partition("+")[0]
    is_on_a_gpu = not item.device.startswith("cpu")
    description = f"{item.package} {version} miscomputes {item.name} on {'a GPU' if is_on_a_gpu else 'the CPU'}."
    entry: dict[str, Any] = {
        "title": f"miscomputes {item.name}",
        "package": item.package,
        "kind": "wrong-result",
        "reach": "everyone",
        "description": description,
        "remedy": item.way_round or f"use another release of {item.package}",
        "fix": f"{item.package}!={version}",
        "affected": [f"{item.package}=={version}"],
        "probe": {"isolated": True, "timeout": 300, "device": "gpu" if is_on_a_gpu else "cpu"},
    }
    return entry, _source_for(parts, description)


def _source_for(parts: ProbeParts, description: str) -> str:
    """Return the text of a probe."""
    lines = textwrap.indent("\n".join(parts.lines), "    ")
    test = "found == expected"
    if parts.within:
        test = f"np.isclose(found, expected, rtol=0, atol={parts.within!r}, equal_nan=True)"
    return _PROBE.format(description=description, head="\n".join(parts.head), lines=lines, test=test)


def _reproduces(fault_id: str, entry: dict[str, Any], source: str, context: Context, inventory: Inventory) -> bool:
    with scratch() as parent:
        folder = Path(parent, fault_id)
        write_entry(folder, entry, source)
        fault: Fault = read_entry(folder, own=True)
        observation = observe(context.runner(inventory), Request([fault]))
    return any(result.status == "reproduced" for result in observation.probes)
