"""The stored form of a `Record`: plain JSON, so that a stranger's file can run no code."""

from pathlib import Path

import msgspec

from envcheck.host.files import shown, write_text
from envcheck.host.reading import read_text
from envcheck.model.errors import EnvcheckError
from envcheck.model.records import Record

FORMAT = 1
_KEY = "envcheck_record"


def is_record(path: Path) -> bool:
    """Return whether a file says that it is a record."""
    return path.is_file() and _KEY in read_text(path)[:200]


def write_record(path: Path, record: Record) -> None:
    write_text(path, msgspec.json.encode({_KEY: FORMAT, **msgspec.structs.asdict(record)}).decode() + "\n")


def read_record(path: Path) -> Record:
    """Return the record in a file. Every value is checked against its type."""
    text, file = read_text(path), shown(path)
    try:
        version = msgspec.json.decode(text, type=dict[str, msgspec.Raw]).get(_KEY)
        if version is None or msgspec.json.decode(version, type=int) != FORMAT:
            raise EnvcheckError(
                "this record is in a format that this envcheck does not know", file=file, hint="upgrade envcheck"
            )
        return msgspec.json.decode(text, type=Record)
    except (msgspec.DecodeError, RecursionError) as error:
        raise EnvcheckError(
            f"the record is damaged: {error}", file=file, hint="make it again with `envcheck run --record`"
        ) from error
