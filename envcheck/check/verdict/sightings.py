"""Let what a trigger has seen in a running program overrule what a scan of its source suspects."""

from envcheck.base.faults import Fault
from envcheck.base.usage import Usage, Use
from envcheck.base.values import replace
from envcheck.check.observation import Watch


def uses_in_run(fault: Fault, usage: Usage, watch: Watch) -> list[Use]:
    """Return the uses that were hurt in a run, and those that nothing has cleared."""
    scanned = {(use.file, use.line): use for use in usage.of(fault) if watch.files is None or use.file in watch.files}
    uses = dict(scanned) if fault.id not in watch.faults else {}
    for sighting in sorted(watch.sightings, key=lambda item: item.answer == "hurt"):
        file = sighting.file or ""
        if sighting.fault != fault.id or sighting.answer == "harmless":
            continue
        # A running frame may give any line of a call, where the scan gives the line that has its name.
        near = [use for use in scanned.values() if use.file == file and use.span[0] <= sighting.line <= use.span[1]]
        if sighting.answer == "hurt":
            comments = usage.files[file].comments if file in usage.files else {}
            if near:
                use = near[0]
            else:
                use = Use(file, sighting.line, "likely", fault.watch[0], ignored=comments.get(sighting.line, ()))
            uses[use.file, use.line] = replace(use, chance="likely", chain=sighting.chain or ("...",))
        else:
            uses |= {(use.file, use.line): use for use in near}
    return list(uses.values())
