"""Read pixi.lock, versions 4 to 7. Each of its environments becomes a category; `default` is `main`."""

import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from envcheck.base.files import shown
from envcheck.base.report import Finding
from envcheck.base.values import replace
from envcheck.project.formats.lock_parts import conda_package
from envcheck.project.formats.notes import Line, quoted
from envcheck.project.formats.pip_spec import source_at
from envcheck.project.formats.yaml_tree import YamlNode
from envcheck.project.locks import Artifact, Lock, LockedPackage
from envcheck.project.requirements import Source


def read_pixi_lock(document: YamlNode, path: Path) -> Lock:
    """Return the lock in a YAML mapping."""
    file = shown(path)
    warnings: list[Finding] = []
    details = {
        next(filter(None, map(node.string, ("conda", "pypi", "url", "path"))), None): node
        for node in document.children("packages")
    }
    rows = {node.string("name"): node for node in document.children("platforms")}
    most_rows = 1
    environments = (document.get("environments") or YamlNode(1)).pairs or []
    names = [name.text for name, _ in environments]
    main = "default" if "default" in names or not names else names[0]
    packages = []
    platforms: dict[str, None] = {}
    for name, environment in environments:
        category = "main" if name.text == main else name.text or ""
        for platform, lists in _by_platform(environment, rows).items():
            platforms[platform] = None
            most_rows = max(most_rows, len(lists))
            for number, entries in enumerate(lists):
                marker = _row_marker(number, len(lists))
                for entry in entries.items or ():
                    line = Line(file, entry.line, warnings if category == "main" else [])
                    if package := _package(entry, details, line, platform, path.parent):
                        packages.append(replace(package, categories=(category,), marker=marker))
    channels = [
        node.string("url") or ""
        for name, item in environments
        if name.text == main
        for node in item.children("channels")
    ]
    variants = tuple((f"row-{number}",) for number in range(most_rows))
    return Lock(
        file, "pixi", tuple(packages), tuple(platforms), tuple(channels), variants=variants, findings=tuple(warnings)
    )


def _by_platform(environment: YamlNode, rows: dict[str | None, YamlNode]) -> dict[str, list[YamlNode]]:
    """Return an environment's lists of packages for each platform. The row that asks least of a machine is first."""

    def row(key: YamlNode) -> YamlNode:
        return rows.get(key.text) or YamlNode(1)

    lists = defaultdict(list)
    pairs = (environment.get("packages") or YamlNode(1)).pairs or ()
    for key, entries in sorted(pairs, key=lambda pair: len(row(pair[0]).strings("virtual-packages"))):
        lists[row(key).string("subdir") or key.text or ""].append(entries)
    return lists


def _row_marker(number: int, total: int) -> str | None:
    """Return the marker for the variants of the lock that install a row. The last row serves all later variants."""
    if number < total - 1:
        return f"extra == 'row-{number}'"
    return " and ".join(f"extra != 'row-{earlier}'" for earlier in range(number)) or None


def _package(
    entry: YamlNode, details: dict[str | None, YamlNode], line: Line, platform: str, folder: Path
) -> LockedPackage | None:
    address = entry.string("conda") or entry.string("pypi")
    detail = details.get(address)
    if entry.get("conda_source") or (entry.get("conda") and address and not address.endswith((".conda", ".tar.bz2"))):
        line.warn(
            f"{quoted(address or entry.string('conda_source') or '')} is built from source by pixi, and is not checked"
        )
        return None
    if address is None or detail is None:
        raise line.error(
            "this entry is not among the lock's `packages`", "the file may have been cut short: run `pixi lock`"
        )
    hashes = detail.mapping("hash")
    sha256, md5 = detail.string("sha256") or hashes.get("sha256"), detail.string("md5") or hashes.get("md5")
    if entry.get("conda"):
        return replace(conda_package(address, line, platform, sha256, md5), depends=detail.strings("depends"))
    source = None
    if not re.match(r"https?://", address):
        source = _source(address, folder, detail.string("editable") == "true")
    files = () if source else (Artifact(address, sha256, md5),)
    return LockedPackage(
        detail.string("name") or "",
        detail.string("version") or "",
        "pip",
        platform,
        files=files,
        source=source,
        line=line.number,
    )


def _source(address: str, folder: Path, editable: bool) -> Source:
    if address.startswith("git+"):
        return git_source(address)
    return source_at(address.removeprefix("direct+"), folder, editable=editable)


def git_source(address: str) -> Source:
    """Return a repository as uv and pixi spell it: `URL?tag=REF#COMMIT`."""
    parts = urlsplit(address)
    query = {key: values[0] for key, values in parse_qs(parts.query).items()}
    path, _, revision = parts.path.partition("@")
    url = "git+" + parts._replace(path=path, query="", fragment="").geturl().removeprefix("git+")
    ref = query.get("rev") or query.get("tag") or query.get("branch") or revision or None
    return Source(
        "vcs", re.sub(r"^git\+file:/(?!/)", "git+file:///", url), ref, parts.fragment or None, query.get("subdirectory")
    )
