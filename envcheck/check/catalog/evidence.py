"""What a probe did on real stacks: `evidence.json` for its own, and `cross-checks.json.xz` for those of others."""

import json
import lzma
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import replace_file, shown, write_text
from envcheck.base.reading import MAX_FILE_BYTES, read_text

FORMAT = 1
# Cross-checks far outnumber an entry's own runs, and each new stack adds some. Packed, they stay out of diffs.
_CROSS_CHECKS = "cross-checks.json.xz"


class ProbeRun(Struct, frozen=True):
    """One probe on one stack."""

    status: str
    packages: dict[str, str | None]  # Those that the entry mentions; None for one that was absent.
    python: str
    platform: str
    stack: str | None = None  # As the entry lists it. A ready interpreter or another entry's stack has none.
    expected: str | None = None  # `bad` or `good`, for a ready interpreter.
    from_conda: list[str] = field(default_factory=list)
    cpu: dict[str, bool] = {}
    commit: str | None = None
    device: str | None = None
    found: str | None = None
    trigger: str | None = None  # The digest of the trigger that was proved here.

    @property
    def is_cross_check(self) -> bool:
        return not (self.stack or self.expected)


def read_runs(folder: Path, digest: str, *, cross_checks: bool = True) -> list[ProbeRun] | None:
    """Return the runs of the probe with this digest. None if the evidence is of another probe."""
    runs = _read(folder / "evidence.json", digest)
    if runs and cross_checks:
        return runs + (_read(folder / _CROSS_CHECKS, digest) or [])
    return runs


def _read(path: Path, digest: str) -> list[ProbeRun] | None:
    if not path.exists():
        return []
    try:
        is_packed = path.suffix == ".xz"
        data = json.loads(
            lzma.LZMADecompressor().decompress(path.read_bytes(), MAX_FILE_BYTES) if is_packed else read_text(path)
        )
        if data["format"] != FORMAT:
            raise ValueError(f"format {data['format']} is not known to this envcheck")
        if data["probe_sha256"] != digest:
            return None
        return msgspec.convert(data["runs"], list[ProbeRun])
    except (ValueError, KeyError, TypeError, RecursionError, lzma.LZMAError, msgspec.ValidationError) as error:
        raise EnvcheckError(
            f"cannot read the evidence: {error}",
            file=shown(path),
            line=getattr(error, "lineno", None),
            hint=f"delete the file and run `envcheck evidence {path.parent.name}`",
        ) from error


def write_runs(folder: Path, digest: str, runs: Sequence[ProbeRun]) -> None:
    """Replace the evidence."""
    write_text(folder / "evidence.json", _as_text(digest, [run for run in runs if not run.is_cross_check]))
    others = [run for run in runs if run.is_cross_check]
    if others or (folder / _CROSS_CHECKS).exists():
        replace_file(folder / _CROSS_CHECKS, lzma.compress(_as_text(digest, others).encode()))


def _as_text(digest: str, runs: Sequence[ProbeRun]) -> str:
    rows = ",\n".join("    " + json.dumps({key: value for key, value in asdict(run).items() if value}) for run in runs)
    return f'{{\n  "format": {FORMAT},\n  "probe_sha256": "{digest}",\n  "runs": [\n{rows}\n  ]\n}}\n'


def is_confirmed(folder: Path, digest: str) -> bool:
    """Return whether the present probe has both failed and passed on a real stack."""
    return {"reproduced", "passed"} <= {run.status for run in read_runs(folder, digest, cross_checks=False) or ()}
