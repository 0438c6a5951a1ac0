"""`envcheck cache`: show or clear what envcheck has cached."""

import os
import re
import shutil

from envcheck.host.cache import cache_dir
from envcheck.host.files import listing
from envcheck.model.options import CacheOptions
from envcheck.model.report import Report, lines
from envcheck.model.results import CacheResult
from envcheck.project.context import Context
from envcheck.workflows.command import command

# Only these are envcheck's: the folder may be one that the user keeps other things in.
_OWN = {"results": r"\.?[0-9a-f]{40}\.entry.*", "stacks": r"[0-9a-f]{12}(\.lock)?", "scratch": r"envcheck-\w{8}"}


@command(CacheOptions)
def cache(options: CacheOptions, _context: Context) -> Report:
    """Say where the cache is, or empty it. rattler's and uv's package caches are theirs, and stay."""
    root, clear = cache_dir(), options.clear
    paths = [
        root / part / name
        for part, pattern in _OWN.items()
        for name in listing(str(root / part))
        if re.fullmatch(pattern, name)
    ]
    for path in paths if clear else ():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            os.unlink(path)
    text = f"Cleared {root}" if clear else str(root)
    return Report("cache", sections=(lines(None, text),), result=CacheResult(str(root), 0 if clear else len(paths)))
