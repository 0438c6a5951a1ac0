"""Take the inventory of another machine, from a copy of its metadata that the usual readers can read."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from envcheck.base.errors import Unreachable
from envcheck.base.files import scratch
from envcheck.base.values import replace
from envcheck.project.target.installed import Inventory
from envcheck.project.target.inventory import read_inventory
from envcheck.project.target.query import Facts

MAX_FILES = 50_000


def mirrored_inventory(facts: Facts, files: Mapping[str, str], pythonpath: Sequence[str], chosen_by: str) -> Inventory:
    """Return the inventory, with the far side's own paths in it."""
    if len(files) > MAX_FILES:
        raise Unreachable(f"it has more than the limit of {MAX_FILES} files of metadata")
    with scratch() as folder:
        root = folder.resolve()

        def here(path: str) -> str:
            """No path of the far side leads out of the copy."""
            return str(root.joinpath(*(part for part in re.split(r"[/\\:]", path) if part.strip(". "))))

        try:
            for path, text in files.items():
                Path(here(path)).parent.mkdir(parents=True, exist_ok=True)
                Path(here(path)).write_text(text, "utf-8", "replace")
            moved = Facts(
                here(facts.executable),
                here(facts.prefix),
                here(facts.base_prefix),
                list(map(here, facts.path)),
                here(facts.site_packages),
                facts.user_site and here(facts.user_site),
                facts.markers,
                [],
            )
            inventory = read_inventory(moved, {"PYTHONPATH": os.pathsep.join(map(here, pythonpath))})
        except (OSError, ValueError, KeyError) as error:
            raise Unreachable(f"its metadata cannot be read: {error}") from error
    moved_back = msgspec.json.encode(inventory).replace(msgspec.json.encode(str(root))[1:-1], b"")
    target = replace(inventory.target, python=facts.executable, prefix=facts.prefix, chosen_by=chosen_by)
    return replace(msgspec.json.decode(moved_back, type=Inventory), target=target, fingerprint="")
