"""`envcheck init`: set a project up."""

import os
from pathlib import Path

import tomli_w

from envcheck.formats.baseline import add_to_baseline
from envcheck.host.files import shown, write_text
from envcheck.model.progress import SILENT, Progress
from envcheck.model.report import Report, lines
from envcheck.model.text import count
from envcheck.project.choosing import declares_anything
from envcheck.project.hook import CONFIG, add_hook
from envcheck.verdict.severity import baseline_key
from envcheck.workflows.probe import probe
from envcheck.workflows.setting import PathLike, Setting
from envcheck.workflows.verify import verify

_SETTINGS = """# Settings for envcheck.
# Without `prefix`, `name` or `python`, it checks the active environment, else the project's own.
{target}
# Code that is not scanned, in the patterns of .gitignore:
# exclude = ["vendor/"]

# Faults that cannot hurt this project, each with the reason:
# [ignore]
# numpy-loadtxt-drops-rows = "our files have under 50,000 lines"
"""


def init(
    *,
    baseline: bool = False,
    python: PathLike | None = None,
    prefix: PathLike | None = None,
    name: str | None = None,
    progress: Progress = SILENT,
) -> Report:
    """Write the settings and the commit hook, where they are absent. `baseline` also accepts today's findings."""
    setting = Setting(python, prefix, name)
    project, target = setting.project, _target_setting(setting)
    check = verify if declares_anything() or project.files else probe
    found = check(python=python, prefix=prefix, name=name, progress=progress).findings if baseline else ()
    written, steps = [], []
    if add_hook(project.root / CONFIG):
        written.append(project.root / CONFIG)
        steps.append("Run `pre-commit install` to turn the hook on.")
    if project.settings_file is None:
        written.insert(0, project.root / "envcheck.toml")
        write_text(written[0], _SETTINGS.format(target=tomli_w.dumps(target)))
    new = [item for item in found if item.severity != "note"]
    if new or (baseline and not project.baseline_file.exists()):
        faults = (setting.catalog.get(item.id) for item in new)
        add_to_baseline(project.baseline_file, map(baseline_key, new, faults))
        written.append(project.baseline_file)
        steps.append(f"The baseline now accepts {count(len(new), 'more finding')}. Review it, and commit it.")
    said = [f"Wrote {shown(path)}" for path in written] or ["The project is already set up."]
    return Report("init", sections=(lines(None, *said, *steps),), data={"written": list(map(shown, written))})


def _target_setting(setting: Setting) -> dict[str, str]:
    """Return the setting for the target that the options name."""
    if setting.named_target is None:
        return {}
    if setting.name:
        return {"name": setting.name}
    key, value = ("prefix", setting.prefix) if setting.prefix else ("python", setting.python)
    path = Path(os.path.abspath(value or ""))
    if not path.exists():  # A program on PATH.
        return {key: os.fspath(value or "")}
    is_inside = path.is_relative_to(setting.project.root)
    return {key: "./" + path.relative_to(setting.project.root).as_posix() if is_inside else str(path)}
