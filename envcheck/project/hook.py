"""Add envcheck's hook to `.pre-commit-config.yaml`, leaving every other line as it is."""

import json
import re
import shlex
import shutil
import sys
from importlib import metadata
from pathlib import Path

from envcheck.formats import yaml_tree
from envcheck.host.files import shown, write_text
from envcheck.host.reading import read_text
from envcheck.model.errors import EnvcheckError
from envcheck.model.text import without_secrets

CONFIG = ".pre-commit-config.yaml"


def add_hook(path: Path) -> bool:
    """Add the hook, unless one of envcheck's is there. Returns whether the file was written."""
    text = read_text(path) if path.exists() else ""
    document = yaml_tree.load(text, shown(path))
    hooks = [hook for repo in document.children("repos") for hook in repo.children("hooks")]
    if any((hook.string("id") or "").startswith("envcheck") for hook in hooks):
        return False
    rows = text.rstrip().split("\n") if text.strip() else []
    key = next((key for key, _ in document.pairs or () if key.text == "repos"), None)
    if key is None and (document.pairs or document.empty):
        rows += ["repos:", *(f"  {row}" for row in _entry())]
    elif key and re.fullmatch(r"repos:\s*(\[\s*\])?\s*(#.*)?", rows[key.line - 1]):
        following = (re.match(r"( *)- ", row) for row in rows[key.line :] if document.children("repos"))
        indent = next((match[1] for match in following if match), "  ")
        rows[key.line - 1 : key.line] = [
            re.sub(r"\s*\[\s*\]", "", rows[key.line - 1]),
            *(indent + row for row in _entry()),
        ]
    else:
        hint = "write `repos:` on a line of its own, with a list under it"
        raise EnvcheckError(
            "the hook cannot be added to this form of the file",
            file=shown(path),
            line=key.line if key else 1,
            hint=hint,
        )
    ending = "\r\n" if path.exists() and b"\r\n" in path.read_bytes() else "\n"
    write_text(path, ending.join([*rows, ""]))
    return True


def _entry() -> list[str]:
    """Name the commit that this envcheck was installed from. Without one, the hook runs the installed command."""
    origin = json.loads(metadata.distribution("sci-envcheck").read_text("direct_url.json") or "{}")
    if commit := origin.get("vcs_info", {}).get("commit_id"):
        return [
            f"- repo: {without_secrets(origin['url'])}",
            f"  rev: {commit}",
            "  hooks:",
            "    - id: envcheck-verify",
        ]
    program = (
        "envcheck" if shutil.which("envcheck") else shlex.join([Path(sys.executable).as_posix(), "-m", "envcheck"])
    )
    settings = (
        "name: envcheck verify",
        f"entry: {program} verify" if program[0] != "'" else f"entry: {json.dumps(program + ' verify')}",
        "language: system",
        "pass_filenames: false",
        "always_run: true",
    )
    return ["- repo: local", "  hooks:", "    - id: envcheck-verify", *(f"      {row}" for row in settings)]
