"""Choose the files of a local project that may go into an archive, which is made to be published."""

import io
import os
import re
import tarfile
import tokenize
import zipfile
from collections.abc import Iterator
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import repository_root
from envcheck.base.secret_filter import SecretFilter
from envcheck.project.secrets import is_dotenv
from envcheck.solve.containment.project_copy import copy_file, copy_repository
from envcheck.solve.containment.states import entries_under
from envcheck.solve.containment.view import is_not_the_projects
from envcheck.solve.git import git

_FOR_A_BUILD = re.compile(
    r"(?i)\.(pyi?|pyx|pxd|pxi|c|cc|cpp|cu|h|hpp|f|f90|rs|toml|cfg|in|typed|build|cmake)$"
    r"|^(readme|licen[cs]e|copying|notice|version|cmakelists|requirements)"
)
_LARGEST_READ = 2**20
_ALLOWED = "pragma: allowlist secret"  # As detect-secrets spells it.


def copy_to_build(project: Path, folder: Path) -> tuple[Path, list[str]]:
    """Copy a project without what git does not track. Returns the copy, and the files of packages that it lacks.

    A link counts as the file that it leads to.
    Outside a repository, only code and the usual files of a build are taken.
    """
    root = Path(os.path.realpath(repository_root(project)))
    inside = Path(os.path.realpath(project)).relative_to(root)
    tracked = []
    if (root / ".git").exists():
        tracked = list(filter(None, git(["ls-files", "-z", "--recurse-submodules"], root).split("\0")))
    entries = entries_under(
        root / inside, lambda path: os.path.basename(path).startswith(".") or is_not_the_projects(path)
    )
    present = [Path(entry.path).relative_to(root).as_posix() for entry in entries if entry.is_file()]
    wanted = [name for name in tracked if Path(name).is_relative_to(inside)]
    if wanted:
        wanted = tracked  # A build may read files above it, and may ask git whether any are missing.
    else:
        wanted = [name for name in present if _FOR_A_BUILD.search(os.path.basename(name))]
    public = {root / name for name in wanted if not is_dotenv(os.path.basename(name))}
    leading_out = []
    for name in wanted:
        if root / name not in public or not (root / name).is_file():
            continue
        if (root / name).resolve() in public:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            copy_file(root / name, folder / name)
        else:
            leading_out.append(name)
    if tracked:  # A build may take its version from the history.
        copy_repository(root, folder / ".git")
    modules = (name for name in set(present).difference(wanted) if name.endswith(".py"))
    lacking = (name for name in (*modules, *leading_out) if (root / name).with_name("__init__.py").exists())
    return folder / inside, sorted(lacking)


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
