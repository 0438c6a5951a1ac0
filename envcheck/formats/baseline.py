"""Read and extend `envcheck-baseline.toml`: the findings that a project has accepted."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import tomli_w

from envcheck.formats.schema import Table, checked
from envcheck.host.files import shown, write_text
from envcheck.host.reading import parse_toml, read_text
from envcheck.model.errors import EnvcheckError
from envcheck.model.project import Accepted

FORMAT = 1
_START = f"""# The findings that this project accepts. Each is a note wherever it moves in its file.
# A new one still fails. Delete an entry once it is mended.
format = {FORMAT}
"""


class _Entry(Table):
    id: str
    file: str = ""
    subject: str = ""
    count: int = 1


class _Baseline(Table):
    format: int
    accepted: tuple[_Entry, ...] = ()


def read_baseline(path: Path) -> tuple[Accepted, ...]:
    """Return the entries, with their files named as reports name them. There are none if the file is absent."""
    if not path.exists():
        return ()
    text, file = read_text(path), shown(path)
    data = parse_toml(text, file)
    if isinstance(data.get("format"), int) and data["format"] != FORMAT:
        raise EnvcheckError(
            f"a newer envcheck wrote this baseline (format {data['format']})", file=file, hint="upgrade envcheck"
        )
    entries = checked(data, _Baseline, text, file).accepted
    return tuple(
        Accepted(item.id, item.file and shown(path.parent / item.file), item.subject, item.count) for item in entries
    )


def add_to_baseline(path: Path, keys: Iterable[tuple[str, str, str]]) -> None:
    """Add an entry for each id, file and subject. What is in the file stays as it is."""
    parts = [read_text(path).rstrip("\n") + "\n" if path.exists() else _START]
    for (name, file, subject), number in sorted(Counter(keys).items()):
        relative = file and Path(os.path.relpath(file, path.parent)).as_posix()
        entry = {"id": name, "file": relative, "subject": subject, "count": number if number > 1 else None}
        parts.append("[[accepted]]\n" + tomli_w.dumps({key: value for key, value in entry.items() if value}))
    write_text(path, "\n".join(parts))
