"""`envcheck bisect`: find the release or commit that broke a command."""

import os
from dataclasses import replace
from pathlib import Path

from envcheck.bisecting import saving
from envcheck.bisecting.bench import Bench
from envcheck.bisecting.start import in_locks, in_target
from envcheck.bisecting.upstream import upstream_link
from envcheck.catalog.loading import unknown_id
from envcheck.engines.installer import Installer
from envcheck.engines.workspace import workspace
from envcheck.formats.documents import read_lock
from envcheck.host.files import shown
from envcheck.model.errors import EnvcheckError
from envcheck.model.options import BisectOptions
from envcheck.model.report import Report
from envcheck.model.secrets import Secrets
from envcheck.project.context import Context
from envcheck.report.bisect import bisect_report
from envcheck.workflows.command import command
from envcheck.workflows.new_probe import folder_for


@command(BisectOptions)
def bisect(options: BisectOptions, context: Context) -> Report:
    """Bisect a package's releases or commits in a copy of the target; with no package, `good` and `bad` are locks."""
    package, good, bad, probe = options.package, options.good, options.bad, options.probe
    if bool(options.command) == bool(probe) or " " in (package or ""):
        raise EnvcheckError(
            "bisect needs either a command after `--`, or --probe",
            hint="as in `envcheck bisect numpy --good 2.2.0 --bad 2.3.0 -- python check.py`",
        )
    if probe and not (probe in context.catalog and context.catalog[probe].script):
        raise unknown_id(probe, context.catalog, "a probe")
    if package is None and not all(map(os.path.isfile, (good, bad))):
        raise EnvcheckError(
            "with no package named, --good and --bad must be lock files",
            hint="name the package first, as in `envcheck bisect numpy`",
        )
    save_to = folder_for(options.save, context) if options.save else None
    locks = [] if package else [read_lock(Path(good)), read_lock(Path(bad))]
    with workspace() as folder, Secrets.named_in(locks, context.environ).hidden_in_errors():
        installer = Installer(folder / "env", options.progress, disposable=True)
        bench = Bench(
            installer, list(options.command), context.catalog.get(probe or ""), options.repeat, options.timeout
        )
        inventory = context.inventory() if package else None
        changes: list[str] = []
        if package and inventory:
            found = [in_target(package, good, bad, inventory, bench, folder)]
        else:
            found, changes = in_locks(locks, bench, folder, context)
        searched, boundaries = replace(bench, trials=list(bench.trials)), [boundary for boundary, _ in found]
        link = (
            upstream_link(boundaries[0], bench.inventory().by_family.get(saving.catalog_name(boundaries[0].name)))
            if found
            else None
        )
        confirmed = (
            saving.save(save_to, boundaries[0], boundaries[1:], found[0][1], bench, link)
            if save_to and found
            else False
        )
        report = bisect_report(boundaries, changes, link, searched, shown(save_to) if save_to else None, confirmed)
    return replace(report, target=inventory.target if inventory else None)
