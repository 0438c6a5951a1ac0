"""Gather the files of an archive: a channel of conda packages, a folder of wheels, and the texts beside them."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from urllib.parse import unquote

from packaging.utils import parse_wheel_filename
from rattler import PackageRecord, RepoDataRecord

from envcheck.base.cache import Cache
from envcheck.base.errors import EnvcheckError
from envcheck.base.files import file_digest
from envcheck.base.machine import this_platform
from envcheck.base.platforms import series
from envcheck.base.secret_filter import SecretFilter
from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.commands.pack import tools
from envcheck.commands.pack.building import WheelBuilder
from envcheck.commands.pack.downloads import Downloader, Got
from envcheck.project.locks import Artifact, LockedPackage
from envcheck.solve.archive import FORMAT, ArchiveContents, Entry, Packed
from envcheck.solve.conda.records import record_from
from envcheck.solve.installer import Installer
from envcheck.solve.pypi.index_files import find_files
from envcheck.solve.pypi.wheels import wheel_for
from envcheck.solve.pythons import Pythons


@dataclass
class Gatherer:
    """`installer` is of a scratch prefix, and has the channels and the indexes."""

    platform: str
    python: str
    installer: Installer
    cache: Cache
    secrets: SecretFilter
    untracked: list[str] = field(default_factory=list)  # The modules of local projects that were left out.
    files: dict[str, Path | bytes] = field(default_factory=dict)
    packed: list[Packed] = field(default_factory=list)
    _hashes: dict[str, str] = field(default_factory=dict)

    def add_packages(self, packages: Sequence[LockedPackage], *, with_python: bool) -> None:
        """Add the lock's packages, with a wheel for each that has none, and the tools that install them."""
        channels = self.installer.channels
        conda = [item for item in packages if item.manager == "conda"]
        pip = self._with_files([item for item in packages if item.manager == "pip"])
        wheels = {item: wheel for item in pip if (wheel := self._wheel_of(item, is_per_platform=bool(conda)))}
        unbuilt = [item for item in pip if item not in wheels]
        if unbuilt and self.platform != this_platform():
            raise EnvcheckError(
                f"{some((item.name for item in unbuilt), 20)} would have to be built on {self.platform}",
                hint="run `envcheck pack` there, or lock releases that have wheels",
            )
        interpreter = []
        if with_python and not conda:
            specs = [f"python={series(self.python)}", "pip"]
            interpreter = tools.from_conda_forge(specs, self.platform, channels, self.cache)
        installers = []
        if (conda or interpreter) and not self.platform.startswith("win"):
            solved = tools.from_conda_forge(["micromamba"], self.platform, channels, self.cache)
            installers = [item.files[0] for item in solved if item.name == "micromamba"]
        old_pip = tools.pip_wheels(self.python, self.cache) if pip else []
        sources = {item: archive for item in unbuilt if (archive := _source_archive(item))}
        wanted = [*(item.files[0] for item in (*conda, *interpreter)), *wheels.values(), *sources.values()]
        got = Downloader(channels, self.installer.options, self.installer.progress).get(
            [*wanted, *installers, *old_pip]
        )
        self._add_channels({item: got[item.files[0]] for item in (*conda, *interpreter)}, is_locked=bool(conda))
        for item, file in wheels.items():
            name = self._add("wheels", file, got[file])
            self.packed.append(Packed(item.key, _version_in(name), "pip", name, "lock"))
        for file in installers:
            self.files["tools/micromamba"] = tools.micromamba_in(got[file], file.file_name)
        for file in old_pip:
            self._add("tools", file, got[file])
        if unbuilt:
            self._build(
                unbuilt, {item: (file, got[file]) for item, file in sources.items()}, [*conda, *interpreter, *wheels]
            )

    def finished(self, lock: str, records: Mapping[str, str]) -> ArchiveContents:
        """Add the texts, and return the manifest."""
        has_pip = [name for name in self.files if name.startswith("tools/pip-")]
        facts = {"platform": self.platform, "python": series(self.python), "lock": lock}
        facts["pip"] = "-m pip"
        if has_pip:
            facts["pip"] = f"{has_pip[0]}/pip"
        for name in ("install.sh", "README.txt"):
            template = Template(Path(__file__).with_name(name).read_text("utf-8").replace("$", "$$").replace("@@", "$"))
            self.files[name] = template.substitute(facts).encode()
        self.files["conda.txt"] = "".join(f"{item.file}\n" for item in self.packed if item.manager == "conda").encode()
        pins = (
            f"{item.name}=={item.version} --hash=sha256:{self._entry(item.file).sha256}\n"
            for item in self.packed
            if item.manager == "pip"
        )
        self.files["wheels.txt"] = "".join(pins).encode()
        entries = {name: self._entry(name) for name in sorted(self.files)}
        return ArchiveContents(FORMAT, self.platform, self.python, lock, tuple(self.packed), dict(records), entries)

    def _entry(self, name: str) -> Entry:
        content = self.files[name]
        if isinstance(content, bytes):
            return Entry(hashlib.sha256(content).hexdigest(), len(content))
        return Entry(self._hashes.get(name) or file_digest(content), content.stat().st_size)

    def _add(self, folder: str, file: Artifact, got: Got) -> str:
        name = f"{folder}/{unquote(file.file_name)}"
        self.files[name], self._hashes[name] = got.path, got.sha256
        return name

    def _with_files(self, packages: Sequence[LockedPackage]) -> list[LockedPackage]:
        """A list of pins has no addresses, which the index then gives. Its hashes still hold."""
        bare = [item for item in packages if not item.source and not any(":" in file.url for file in item.files)]
        found = {}
        for old, new in zip(bare, find_files(bare, self.python, self.platform, self.installer.options), strict=True):
            hashes = {file.sha256 for file in old.files if file.sha256}
            found[old] = replace(new, files=tuple(file for file in new.files if not hashes or file.sha256 in hashes))
        return [found.get(item, item) for item in packages]

    def _wheel_of(self, package: LockedPackage, *, is_per_platform: bool) -> Artifact | None:
        files = package.files
        if package.source:
            files = (Artifact(package.source.url, package.source.sha256),) if package.source.kind == "url" else ()
        wheel = wheel_for(files, self.python, self.platform, here=self.platform == this_platform())
        if wheel is None and is_per_platform:  # It may be for a special build of Python.
            return next((file for file in files if file.file_name.endswith(".whl")), None)
        return wheel

    def _add_channels(self, packages: Mapping[LockedPackage, Got], *, is_locked: bool) -> None:
        """Each channel keeps its name, which `verify` compares with the project's files."""
        indexes: dict[str, dict[str, dict[str, object]]] = defaultdict(lambda: {"packages": {}, "packages.conda": {}})
        records = [(record_from(item, self.installer.channels), item) for item in packages]
        in_order = {
            record.name.normalized: index for index, record in enumerate(_sorted([pair[0] for pair in records]))
        }
        for record, item in sorted(records, key=lambda pair: in_order[pair[0].name.normalized]):
            got, file = packages[item], item.files[0]
            channel = "channels/" + re.findall(r"[^/]+(?:/label/[^/]+)?$", record.url.rsplit("/", 2)[0])[0]
            name = self._add(f"{channel}/{record.subdir}", file, got)
            self.packed.append(
                Packed(item.name, item.version, "conda", name, "lock" if is_locked else "python", item.depends)
            )
            row = {"name": item.name, "version": item.version, "build": item.build, "build_number": record.build_number}
            row |= {
                "depends": item.depends,
                "subdir": record.subdir,
                "sha256": got.sha256,
                "size": got.path.stat().st_size,
            }
            optional = {
                "md5": file.md5,
                "noarch": next((kind for kind in ("python", "generic") if getattr(record.noarch, kind)), ""),
            }
            section = "packages.conda" if name.endswith(".conda") else "packages"
            indexes[f"{channel}/{record.subdir}"][section][name.rpartition("/")[2]] = row | {
                key: value for key, value in optional.items() if value
            }
            for subdir in ("noarch", self.platform):  # conda wants both, even if one is empty.
                indexes[f"{channel}/{subdir}"].setdefault("info", {"subdir": subdir})
        self.files |= {
            f"{folder}/repodata.json": json.dumps(index, indent=1, sort_keys=True).encode()
            for folder, index in indexes.items()
        }

    def _build(
        self,
        packages: Sequence[LockedPackage],
        archives: Mapping[LockedPackage, tuple[Artifact, Got]],
        ready: Sequence[LockedPackage],
    ) -> None:
        if not any(item.manager == "conda" for item in ready):
            self.installer.base_python = Pythons(progress=self.installer.progress).find(self.python).python
        builder = WheelBuilder(
            self.installer, ready, self.python, self.installer.prefix.parent, self.secrets, self.untracked
        )
        for item in packages:
            built = builder.build(item, archives.get(item))
            wheel, source = f"wheels/{built.wheel.name}", f"sources/{built.source.name}"
            self.files |= {wheel: built.wheel, source: built.source}
            self.packed.append(Packed(item.key, _version_in(wheel), "pip", wheel, "built", source=source))


def _sorted(records: list[RepoDataRecord]) -> list[PackageRecord]:
    """Return the records with each after those that it needs, as an installer takes a list."""
    return PackageRecord.sort_topologically(list(records))


def _version_in(wheel: str) -> str:
    return str(parse_wheel_filename(wheel.rpartition("/")[2])[1])


def _source_archive(package: LockedPackage) -> Artifact | None:
    source = package.source
    if source:
        if source.kind != "url":
            return None
        return Artifact(source.url, source.sha256)
    archive = next((file for file in package.files if not file.file_name.endswith(".whl")), None)
    if archive is None:
        hint = "run `envcheck lock` for this platform and this Python"
        raise EnvcheckError(f"the lock has no file of {package.name} {package.version} that fits", hint=hint)
    return archive
