"""Choose the files of a local project that may go into an archive, which is made to be published."""

import os
import re
from pathlib import Path

from envcheck.base.files import repository_root
from envcheck.project.secrets import is_dotenv
from envcheck.solve.containment.project_copy import copy_file, copy_repository
from envcheck.solve.containment.states import entries_under
from envcheck.solve.containment.view import is_not_the_projects
from envcheck.solve.git import git

_FOR_A_BUILD = re.compile(
    r"(?i)\.(pyi?|pyx|pxd|pxi|c|cc|cpp|cu|h|hpp|f|f90|rs|toml|cfg|in|typed|build|cmake)$"
    r"|^(readme|licen[cs]e|copying|notice|version|cmakelists|requirements)"
)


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
