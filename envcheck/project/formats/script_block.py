"""Read the requirements that a script carries in its `# /// script` comment (PEP 723)."""

from pathlib import Path

from envcheck.base.files import shown
from envcheck.base.reading import parse_toml
from envcheck.base.values import replace
from envcheck.project.formats.notes import Line
from envcheck.project.formats.pyproject import read_pyproject
from envcheck.project.formats.toml_file import TomlFile
from envcheck.project.requirements import Manifest

OPENING = "# /// script"


def read_script_block(text: str, path: Path) -> Manifest:
    """Return the block's requirements, at the script's own line numbers."""
    rows = [row.rstrip() for row in text.split("\n")]
    if OPENING not in rows:
        raise Line(shown(path), 1, []).error(f"the script has no `{OPENING}` block", "add one, or name another file")
    start = end = rows.index(OPENING) + 1
    closing = None
    while end < len(rows) and (rows[end] == "#" or rows[end].startswith("# ")):
        if rows[end] == "# ///":
            closing = end
        end += 1
    if closing is None:
        raise Line(shown(path), start, []).error("the script's block is not closed", "end it with the line `# ///`")
    toml = "\n" * start + "\n".join(row[2:] for row in rows[start:closing])
    block = parse_toml(toml, shown(path))
    manifest = read_pyproject(TomlFile({"project": block, "tool": block.get("tool", {})}, toml, path))
    return replace(manifest, project=None)
