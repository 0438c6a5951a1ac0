"""Write `history/PACKAGE.json.xz` from real releases. Usage: python build.py [PACKAGE]..."""

import json
import lzma
import re
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

from measure import listing, releases

HERE = Path(__file__).resolve().parent
FORMAT = 1


def split(name: str) -> tuple[str, str]:
    """Return a name's owner and its last part. The owner of a keyword ends in `(`."""
    owner, _, last = name.rstrip(")").rpartition("(" if name.endswith(")") else ".")
    return owner + "(" if name.endswith(")") else owner, last


def build(package: str, wishes: dict) -> None:
    modules = wishes.get("modules", [package])
    measured, masks, known = [], defaultdict(int), defaultdict(list)
    for release in releases(package, wishes.get("first", "0"), wishes.get("parts", 2)):
        found = listing(package, modules, wishes.get("needs", []), release, known)
        if found is None:
            continue
        bit, names, unknown = 1 << len(measured), set(found["names"]), set(found["unknown"])
        for name, mask in masks.items():  # What could not be looked into is taken to be as it was.
            owners = (name[: match.end()] for match in re.finditer(r"[.(]", name))
            if mask & bit >> 1 and name not in names and any(owner in unknown for owner in owners):
                names.add(name)
        for name in names:
            if not masks[name]:
                owner, last = split(name)
                known[owner].append(last)
            masks[name] |= bit
        measured.append(release)
    by_mask = defaultdict(list)
    for name, mask in sorted(masks.items()):
        owner = split(name)[0].rstrip("(")
        # What lives exactly as long as its owner cannot explain a failure. Of those, the most used are kept.
        is_minor = "._" in name or name.count(".") + name.count("(") > 3
        if not (is_minor and masks.get(owner) == mask) or name.endswith("(**)"):
            by_mask[f"{mask:x}"].append(name)
    document = {"format": FORMAT, "series": [vars(release) for release in measured], "names": by_mask}
    document["beside"] = wishes.get("needs", [])
    path = HERE.parent.parent / "history" / f"{package}.json.xz"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(lzma.compress(json.dumps(document, separators=(",", ":")).encode()))
    print(f"{package}: {len(measured)} series, {len(masks)} names, {path.stat().st_size >> 10} kB", flush=True)


if __name__ == "__main__":
    for package, wishes in tomllib.loads((HERE / "packages.toml").read_text()).items():
        if package in sys.argv[1:] or not sys.argv[1:]:
            build(package, wishes)
