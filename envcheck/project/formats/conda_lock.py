"""Read and write conda-lock.yml, version 1."""

import re
from pathlib import Path
from typing import Any

import yaml

from envcheck.base.files import shown
from envcheck.base.text import without_secrets
from envcheck.base.values import replace
from envcheck.project.formats import provenance as recorded
from envcheck.project.formats.lock_parts import HEADER, conda_package, locked_source, stored_address
from envcheck.project.formats.notes import Line
from envcheck.project.formats.yaml_tree import YamlNode
from envcheck.project.locks import Artifact, Lock, LockedPackage, Provenance

_NO_VERSION = "0"  # Every entry must have a version, and that of a folder is not known.
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def read_conda_lock(document: YamlNode, path: Path) -> Lock:
    """Return the lock in a YAML mapping."""
    file = shown(path)
    metadata, listed = document.get("metadata") or YamlNode(1), document.get("package")
    if (document.string("version") or "1") != "1":
        raise Line(file, 1, []).error(
            f"conda-lock's format {document.string('version')} is not known", "envcheck reads version 1"
        )
    if listed is None or listed.items is None:
        raise Line(file, metadata.line, []).error(
            "the lock has no list of packages", "it may have been cut short: restore it, or delete it and lock again"
        )
    provenance = recorded.decode(metadata.mapping("custom_metadata"), file)
    hashes = metadata.mapping("content_hash")
    if provenance and any(hashes.get(platform) != digest for platform, digest in provenance.inputs.items()):
        provenance = None  # conda-lock has since written the file, and carried the custom metadata over.
    merged: dict[tuple[object, ...], LockedPackage] = {}
    for node in listed.items:
        package = _package(node, Line(file, node.line, []), path.parent, provenance)
        earlier = merged.get(key := (package.manager, package.key, package.platform, package.version))
        merged[key] = package
        if earlier:
            merged[key] = replace(earlier, categories=earlier.categories + package.categories)
    return Lock(
        file=file,
        format="conda-lock",
        packages=tuple(merged.values()),
        platforms=metadata.strings("platforms") or tuple(sorted({item.platform or "" for item in merged.values()})),
        channels=tuple(node.string("url") or node.text or "" for node in metadata.children("channels")),
        sources=metadata.strings("sources"),
        provenance=provenance,
    )


def _package(node: YamlNode, line: Line, folder: Path, provenance: Provenance | None) -> LockedPackage:
    name, version, manager, platform, url = (
        node.string(key) or "" for key in ("name", "version", "manager", "platform", "url")
    )
    if not (name and version and platform and url and manager in ("conda", "pip")):
        raise line.error(
            "a locked package needs a name, version, manager, platform and url",
            "restore the lock from version control, or delete it and lock again",
        )
    hashes = node.mapping("hash")
    if manager == "conda":
        package = conda_package(url, line, platform, hashes.get("sha256") or None, hashes.get("md5") or None)
        if (package.name.lower(), package.version) != (name.lower(), version) and package.version.replace(
            "_", "-"
        ) != version:
            raise line.error(
                f"the entry says {name} {version}, but its url is of {package.name} {package.version}",
                "locks are not for editing: run `envcheck lock --update NAME` on the unedited one",
            )
    else:
        direct = None
        if node.get("source") or not re.match(r"https?://|file:.*\.(whl|gz|zip|bz2)$", url):
            direct = (node.get("source") or node).string("url")
        source = None
        if direct and re.match(r"[\w+]+:|\.", direct):
            source = locked_source(direct, name, folder, provenance)
        if source and source.kind == "url":
            source = replace(source, sha256=hashes.get("sha256") or source.sha256)
        if source and source.kind == "path" and version == _NO_VERSION:
            version = ""
        files = () if source else (Artifact(url, hashes.get("sha256") or None, hashes.get("md5") or None),)
        package = LockedPackage(name, version, "pip", platform, files=files, source=source, line=line.number)
    depends = tuple(
        f"{key} {'' if value == '*' else value}".strip() for key, value in node.mapping("dependencies").items()
    )
    return replace(
        package, depends=depends, categories=node.strings("categories") or (node.string("category") or "main",)
    )


def write_conda_lock(lock: Lock, folder: Path) -> str:
    """Return the file's text. `folder` is where it will be."""
    inputs = lock.provenance.inputs if lock.provenance else {}
    channels = [without_secrets(channel) for channel in lock.channels]
    ordered = sorted(lock.packages, key=lambda package: (package.manager, package.key, package.platform))
    document = {
        "version": 1,
        "metadata": {
            "content_hash": {platform: inputs.get(platform, "0" * 64) for platform in lock.platforms},
            "channels": [
                {"url": url, "used_env_vars": sorted(set(re.findall(r"\$\{?(\w+)", url)))} for url in channels
            ],
            "platforms": list(lock.platforms),
            "sources": list(lock.sources),
            "custom_metadata": recorded.encode(lock.provenance),
        },
        "package": [_entry(package, category, folder) for package in ordered for category in package.categories],
    }
    return f"{HEADER}\n{yaml.dump(document, Dumper=_DUMPER, sort_keys=False, width=1_000_000)}"


def _entry(package: LockedPackage, category: str, folder: Path) -> dict[str, Any]:
    if source := package.source:
        url = stored_address(source, folder)
        hashes = {"sha256": source.commit or source.sha256}  # conda-lock keeps a commit there too.
    else:
        url, hashes = (
            without_secrets(package.files[0].url),
            {"md5": package.files[0].md5, "sha256": package.files[0].sha256},
        )
    dependencies: dict[str, str] = {}
    for item in package.depends:
        name, rest = re.split(r"(?=[\s<>=!~\[])|$", item, maxsplit=1)
        earlier, rest = dependencies.get(name, ""), rest.strip()
        plain = earlier and rest and not re.search(r"[\s|\[]", earlier + rest)
        if plain:
            dependencies[name] = f"{earlier},{rest}"
        else:
            dependencies[name] = max(earlier, rest, key=len)
    return {
        "name": package.name,
        "version": package.version or _NO_VERSION,
        "manager": package.manager,
        "platform": package.platform,
        "dependencies": dict(sorted(dependencies.items())),
        "url": url,
        "hash": {key: value for key, value in hashes.items() if value},
        **({"source": {"type": "url", "url": url}} if source else {}),
        "category": category,
        "optional": category != "main",
    }
