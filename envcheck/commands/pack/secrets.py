"""Refuse to publish a build of the user's own files that holds a secret."""

import io
import tarfile
import tokenize
import zipfile
from collections.abc import Iterator
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.secret_filter import SecretFilter

_LARGEST_READ = 2**20
_ALLOWED = "pragma: allowlist secret"  # As detect-secrets spells it.


def refuse_secrets(archive: Path, secrets: SecretFilter) -> None:
    """Raise an error if a wheel or a source release that was built from the user's own files holds a secret."""
    for name, content in _members(archive):
        text = content.decode("utf-8", "replace") if b"\0" not in content else ""
        rows = text.split("\n")
        hint = "read the secret from a variable, or take the file out of git"
        if secrets.is_in(content):
            line = next((number for number, row in enumerate(rows, 1) if secrets.is_in(row.encode())), None)
            message = f"this holds a secret, and would be published in {archive.name}"
            raise EnvcheckError(message, file=name, line=line, hint=hint)
        if any(secrets.found_in(text)) and (line := _suspect_line(name, rows, secrets)):
            message = f"this holds what looks like a secret, and would be published in {archive.name}"
            hint += f"; if it is no secret, add the comment `{_ALLOWED}` to the line"
            raise EnvcheckError(message, file=name, line=line, hint=hint)


def _suspect_line(name: str, rows: list[str], secrets: SecretFilter) -> int | None:
    """Return the first line of a file that has a secret written out. In `token = uuid4().hex` there is only code."""
    literal_rows = _without_names(rows) if name.endswith((".py", ".pyi")) else rows
    for number, (row, literal_row) in enumerate(zip(rows, literal_rows, strict=True), 1):
        for suspect in secrets.found_in(row) if _ALLOWED not in row else ():
            has_a_quote = "'" in suspect or '"' in suspect  # A service's pattern may take in the name before its key.
            if has_a_quote or suspect in literal_row:
                return number
    return None


def _without_names(rows: list[str]) -> list[str]:
    """Return Python code with spaces in the place of its names, or as it is if it cannot be read."""
    blanked = list(rows)
    try:
        for token in tokenize.generate_tokens(io.StringIO("\n".join(rows)).readline):
            if token.type == tokenize.NAME:
                (number, start), (_, end) = token.start, token.end
                row = blanked[number - 1]
                blanked[number - 1] = row[:start] + " " * (end - start) + row[end:]
    except (SyntaxError, tokenize.TokenError):
        return rows
    return blanked


def _members(archive: Path) -> Iterator[tuple[str, bytes]]:
    if archive.suffix == ".whl":
        with zipfile.ZipFile(archive) as wheel:
            for name in wheel.namelist():
                with wheel.open(name) as stream:
                    yield name, stream.read(_LARGEST_READ)
        return
    with tarfile.open(archive) as source:
        for member in source:
            if member.isfile() and (content := source.extractfile(member)):
                yield member.name.partition("/")[2], content.read(_LARGEST_READ)
