"""The stored form of a run: plain JSON, so that a stranger's file can run no code."""

import bisect
import itertools
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import msgspec

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown, write_text
from envcheck.base.reading import MAX_FILE_BYTES, decode, read_text
from envcheck.base.secret_filter import SecretFilter
from envcheck.base.values import replace
from envcheck.results.records import Blob, Record, Run, Span, few_of
from envcheck.results.storing.contents import FolderContents
from envcheck.results.storing.privacy import Privacy
from envcheck.results.storing.record_1 import from_format_1

FORMAT = 3
_KEY = "envcheck_record"
MOST_KEPT = 8 * 2**20  # Of one result, before it is compressed.
_MOST_UNPACKED = 256 * 2**20
_MOST_FOR_GIT = 64 * 2**10  # Of all the contents in a record of results only.
_DAY = 86400
_MOST_STEP_BYTES = 12 * 2**20


class _Contents(msgspec.Struct):
    contents: dict[Blob, bytes] = {}  # Compressed with zlib.
    texts: dict[Blob, tuple[str, ...]] = {}  # As rows, in a record of results only.


def is_record(path: Path) -> bool:
    """Return whether a file says that it is a record."""
    if not path.is_file():
        return False
    with open(path, "rb") as stream:
        return _KEY in decode(stream.read(400))


def write_record(
    path: Path, record: Record, contents: FolderContents, environ: Mapping[str, str], secrets: SecretFilter
) -> None:
    """Write a record with as many of its contents as fit, the smallest first."""
    privacy = Privacy(contents, secrets, environ)
    record = _with_steps_that_fit(record)
    data = {_KEY: FORMAT, **msgspec.to_builtins(privacy.record(record))}
    room = MAX_FILE_BYTES - len(msgspec.json.encode(data)) - 2**16
    kept = {}
    unpacked = 0
    for blob, content in sorted(_blobs(record, contents, privacy), key=lambda pair: len(pair[1])):
        packed = zlib.compress(content, zlib.Z_BEST_SPEED)
        if (cost := len(packed) * 4 // 3 + 100) < room and unpacked + len(content) < _MOST_UNPACKED:
            kept[blob] = packed
            room, unpacked = room - cost, unpacked + len(content)
    write_text(path, msgspec.json.encode({**data, "contents": kept}).decode() + "\n")


def write_results(
    path: Path, record: Record, contents: FolderContents, environ: Mapping[str, str], secrets: SecretFilter
) -> None:
    """Write a record of the results alone, for git: small, in rows that a diff can show, and with no process ids."""
    privacy = Privacy(contents, secrets, environ)
    private = privacy.record(record)
    results = [
        replace(
            item,
            writers=(),
            drawn_by=(),
            picture="",
            leaves=item.leaves and few_of(item.leaves),
            spans=_without_statements(item.spans),
        )
        for item in private.results
    ]
    bare = replace(private, results=tuple(results), statements=(), steps=(), sources={}, processes=(), read=(), pids=())
    bare = replace(bare, has_only_results=True, has_slept=False, chatter=0, started=int(record.started // _DAY * _DAY))
    texts, packed, room = {}, {}, _MOST_FOR_GIT
    needed = {item.digest for item in results} | {leaf.blob for item in results for _, leaf in item.leaves or ()}
    for blob, content in sorted(_blobs(record, contents, privacy), key=lambda pair: (len(pair[1]), pair[0])):
        if blob not in needed or len(content) > room:
            continue
        room -= len(content)
        try:
            texts[blob] = content.decode().split("\n")
        except UnicodeDecodeError:
            packed[blob] = zlib.compress(content)
    order = [result.digest for result in record.results]
    texts = {blob: texts[blob] for blob in dict.fromkeys([*order, *texts]) if blob in texts}
    data = {_KEY: FORMAT, **msgspec.to_builtins(bare), "texts": texts, "contents": packed}
    write_text(path, _in_rows(data, 0) + "\n")


def _in_rows(value: object, depth: int) -> str:
    """Return JSON with a row for each result's field, each leaf and each row of a text."""
    if not value or depth > 3 or not isinstance(value, dict | list | tuple):
        return msgspec.json.encode(value).decode()
    if isinstance(value, dict):
        rows = [f"{_in_rows(key, depth)}: {_in_rows(item, depth + 1)}" for key, item in value.items()]
    else:
        rows = [_in_rows(item, depth + 1) for item in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    inner = ",\n".join(" " * (depth + 1) + row for row in rows)
    return f"{opening}\n{inner}\n{' ' * depth}{closing}"


def _without_statements(spans: Sequence[Span]) -> tuple[Span, ...]:
    """Return only where a stream turns from the program's own words to a library's, and back."""
    groups = itertools.groupby(spans, lambda span: span.is_library)
    return tuple(Span(next(group).row, None, is_library) for is_library, group in groups)


def _blobs(record: Record, contents: FolderContents, privacy: Privacy) -> Iterator[tuple[str, bytes]]:
    """Yield what the results refer to. What was sent to another machine may hold a login, and is not kept."""
    cleaners: dict[str, Callable[[bytes], bytes | None]] = {}
    for result in record.results:
        leaves = contents.opened.get(result.digest, result.leaves)
        cleaners |= {leaf.blob: partial(privacy.leaf_content, leaf=leaf) for _, leaf in leaves or ()}
        if result.kind != "sent" and leaves is None:
            cleaners.setdefault(result.digest, partial(privacy.content, result=result))
        cleaners.setdefault(result.picture, lambda content: None if privacy.secrets.is_in(content) else content)
    room = _MOST_UNPACKED
    for name, cleaned in cleaners.items():
        content = contents.content(name, min(MOST_KEPT, room))
        if content is not None and (content := cleaned(content)) is not None:
            room -= len(content)
            yield name, content


def _with_steps_that_fit(record: Record) -> Record:
    """Leave out the latest runs of the statements that have most. What one test has of a statement stays together."""
    sizes = [len(msgspec.json.encode(step)) for step in record.steps]
    if sum(sizes) <= _MOST_STEP_BYTES:
        return record
    counts: Counter[int] = Counter()
    ranks: dict[tuple[int, object], int] = {}
    ranked = []
    for index, step in enumerate(record.steps):
        rank = ranks.setdefault((step.statement, step.given or index), counts[step.statement])
        counts[step.statement] += 1
        ranked.append((rank, index))
    order = [index for _, index in sorted(ranked)]
    fitting = bisect.bisect_right(list(itertools.accumulate(sizes[index] for index in order)), _MOST_STEP_BYTES)
    return replace(record, steps=tuple(record.steps[index] for index in sorted(order[:fitting])), has_slept=True)


def read_record(path: Path, folder: Path) -> Run:
    """Return the run in a file, with its contents unpacked into a folder. Every value is checked against its type."""
    text, file = read_text(path), shown(path)
    try:
        stated = msgspec.json.decode(text, type=dict[str, msgspec.Raw]).get(_KEY)
        version = stated and msgspec.json.decode(stated, type=int)
        if version == 1:
            record, blobs = from_format_1(text)
        elif version in (2, FORMAT):  # Format 3 has only added keys.
            record = msgspec.json.decode(text, type=Record)
            stored = msgspec.json.decode(text, type=_Contents)
            blobs = _unpacked(stored.contents) | {name: "\n".join(rows).encode() for name, rows in stored.texts.items()}
        else:
            message = "this record is in a format that this envcheck does not know"
            raise EnvcheckError(message, file=file, hint="upgrade envcheck")
        _check_indexes(record)
    except (msgspec.DecodeError, RecursionError, ValueError, zlib.error) as error:
        hint = "make it again with `envcheck run --record`"
        raise EnvcheckError(f"the record is damaged: {error}", file=file, hint=hint) from error
    folder.mkdir(parents=True, exist_ok=True)
    for blob, content in blobs.items():
        if blob:
            (folder / blob).write_bytes(content)
    return Run(record, FolderContents(folder, room=_MOST_UNPACKED))


def _unpacked(contents: Mapping[str, bytes]) -> dict[str, bytes]:
    blobs, room = {}, _MOST_UNPACKED
    for blob, packed in contents.items():
        unpacker = zlib.decompressobj()
        blobs[blob] = unpacker.decompress(packed, room + 1)
        room -= len(blobs[blob])
        if room < 0 or not unpacker.eof:
            raise ValueError(f"its contents are cut short, or are over the limit of {_MOST_UNPACKED >> 20} MB")
    return blobs


def _check_indexes(record: Record) -> None:
    indexes: list[int | None] = [item.statement for item in record.steps]
    indexes += [item.statement for item in record.read]
    for result in record.results:
        indexes += [*result.writers, *result.drawn_by, *(span.statement for span in result.spans)]
    if any(index is not None and index >= len(record.statements) for index in indexes):
        raise ValueError("it refers to a statement that it does not have")
