"""What every command starts from: the project, the catalogue, the cache, and the options that they share."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from envcheck.catalog.loading import Catalog, load_catalog
from envcheck.formats.baseline import read_baseline
from envcheck.host.cache import Cache
from envcheck.host.files import shown
from envcheck.model.inventory import Inventory
from envcheck.model.project import Project
from envcheck.model.report import Finding, Report
from envcheck.model.text import suggestion, without_secrets
from envcheck.project.files import ENVIRONMENT_FILES, find_file, open_project, search_path
from envcheck.target.discovery import Choice, default_target, named_target
from envcheck.target.inventory import take_inventory
from envcheck.usage.scanning import scan_project
from envcheck.verdict.severity import Exposure

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Setting:
    """One run's shared options."""

    python: PathLike | None = None
    prefix: PathLike | None = None
    name: str | None = None
    strict_option: bool = False
    ignore: Sequence[str] = ()
    use_cache: bool = True

    @cached_property
    def project(self) -> Project:
        return open_project()

    @cached_property
    def cache(self) -> Cache:
        return Cache(enabled=self.use_cache)

    @cached_property
    def catalog(self) -> Catalog:
        return load_catalog(self.cache, self.project.probes)

    @property
    def strict(self) -> bool:
        return self.strict_option or self.project.strict

    @cached_property
    def ignored(self) -> dict[str, str]:
        """Each ignored id, with its reason."""
        return dict.fromkeys(self.ignore, "--ignore") | self.project.ignore

    def exposure(self, named: Sequence[str] = ()) -> Exposure:
        """The project's exposure, with the faults that the command line names."""
        apis = (api for fault in self.catalog.values() for api in fault.apis)
        return Exposure(
            scan_project(self.project, apis, self.cache), self.ignored, named, read_baseline(self.project.baseline_file)
        )

    @property
    def named_target(self) -> Choice | None:
        python = None if self.python is None else os.fspath(self.python)
        return named_target(python, None if self.prefix is None else Path(self.prefix), self.name)

    def inventory(self, files: Sequence[Path] = ()) -> Inventory:
        """The target's inventory. The first of the files may name it."""
        python, why = self.named_target or default_target(self.project, search_path(), lambda: self._name_in(files))
        return take_inventory(python, why, self.cache)

    def _name_in(self, files: Sequence[Path]) -> str | None:
        from envcheck.formats.documents import read_document

        path = next(iter(files or self.project.files), None) or find_file(ENVIRONMENT_FILES)
        return getattr(read_document(path), "name", None) if path else None

    def idle_ignores(self, report: Report | None = None) -> list[Finding]:
        """Ignores that match nothing: an unknown id, or a probe that passed in the report."""
        passed = {probe.id for probe in report.probes if probe.status == "passed"} if report else set()
        findings = []
        for name in self.ignored:
            file = (
                shown(self.project.settings_file)
                if self.project.settings_file and name in self.project.ignore
                else None
            )
            if name not in self.catalog:
                findings.append(
                    Finding(
                        "input",
                        "warning",
                        f"the ignore of {name} matches nothing: no fault has that id",
                        file=file,
                        hint=suggestion(name, self.catalog) or "remove it",
                    )
                )
            elif name in passed:
                findings.append(
                    Finding(
                        "input",
                        "warning",
                        f"the ignore of {name} matches nothing: its probe passes",
                        file=file,
                        hint="remove it",
                    )
                )
        return findings

    def finished(self, report: Report) -> Report:
        """The report as it leaves: strict if that was asked for, and with no secret in it."""
        return replace(report, findings=scrubbed(report.findings)).strictly(self.strict)


def scrubbed(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """The findings, without passwords and tokens."""

    def clean(text: str | None) -> str | None:
        return without_secrets(text) if text and "://" in text else text

    return tuple(
        replace(
            item,
            message=clean(item.message) or "",
            expected=clean(item.expected),
            found=clean(item.found),
            hint=clean(item.hint),
        )
        for item in findings
    )
