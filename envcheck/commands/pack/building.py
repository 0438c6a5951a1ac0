"""Build a wheel for each source release, git commit and local project, and keep the source beside it."""

import base64
import gzip
import hashlib
import json
import os
import shutil
import tarfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

from envcheck.base.cache import digest
from envcheck.base.errors import InstallFailed
from envcheck.base.files import replacing
from envcheck.base.machine import this_platform
from envcheck.base.secret_filter import SecretFilter
from envcheck.commands.pack.addresses import without_places
from envcheck.commands.pack.downloads import Got
from envcheck.commands.pack.published_files import copy_to_build
from envcheck.commands.pack.secrets import refuse_secrets
from envcheck.project.locks import Artifact, LockedPackage
from envcheck.project.requirements import Source
from envcheck.project.target.layout import python_in
from envcheck.solve.downloads import cache_folder
from envcheck.solve.git import clone, git
from envcheck.solve.installer import Installer
from envcheck.solve.pypi import old_pip
from envcheck.solve.pypi.pip_install import uv_with_build_needs

_FIRST_ZIP_TIME = "315532800"


class Built(Struct, frozen=True):
    """A wheel and its source, each under the name that it is to have."""

    wheel: Path
    source: Path


@dataclass
class WheelBuilder:
    """Builds with the packages that are ready installed around it, as `sync` would."""

    installer: Installer  # Of a scratch prefix.
    ready: Sequence[LockedPackage]
    python: str
    folder: Path
    secrets: SecretFilter
    untracked: list[str] = field(default_factory=list)  # The modules of local projects that were left out.

    def build(self, package: LockedPackage, archive: tuple[Artifact, Got] | None) -> Built:
        """Return what was built. That of a release or a commit is kept, so that it gives the same bytes again."""
        source = package.source
        identity = archive[1].sha256 if archive else source and source.commit
        beside = sorted((item.key, item.release) for item in self.ready if item.source is None)
        kept = cache_folder() / digest(package.key, identity, source, self.python, this_platform(), beside)[:32]
        if not (identity and kept.is_dir()):
            work = self.folder / package.key
            with self.installer.progress.step(f"Building {package.name}"):
                self._make(package, archive, work)
            if not identity:
                return _built_in(work / "out")
            staged = shutil.move(work / "out", f"{kept}.{os.getpid()}")
            if not kept.exists():
                os.rename(staged, kept)
        return _built_in(kept)

    def _make(self, package: LockedPackage, archive: tuple[Artifact, Got] | None, work: Path) -> None:
        source, out = package.source, work / "out"
        (out / "source").mkdir(parents=True)
        if archive:
            code = Path(shutil.copyfile(archive[1].path, out / "source" / unquote(archive[0].file_name)))
            if source and source.subdirectory:
                shutil.unpack_archive(code, work / "code", filter="data")
                code = next((work / "code").iterdir()) / source.subdirectory
        elif source and source.kind == "vcs":
            code = _checked_out(source, work, out / "source" / f"{package.key}-{source.commit}.tar.gz")
        else:
            assert source is not None
            code, untracked = copy_to_build(Path(source.url), work / "copy" / Path(source.url).name)
            self.untracked += untracked
            self._run("sdist", code, work / "sdist")
            made = next((work / "sdist").glob("*.tar.gz"))
            _write_plainly(made, out / "source" / made.name)
        self._run("wheel", code, out)
        if source and source.kind != "path":
            _note_origin(next(out.glob("*.whl")), source)
        elif source:
            for built in (*out.glob("*.whl"), *(out / "source").iterdir()):
                refuse_secrets(built, self.secrets)

    @cached_property
    def _interpreter(self) -> Path:
        self.installer.apply(self.ready, prune=True)
        python = python_in(self.installer.prefix)
        assert python is not None
        return python

    def _run(self, kind: str, code: Path, out: Path) -> None:
        python, options, what = self._interpreter, self.installer.options, f"build {code.name}"
        # A compiler would write the folders of this machine into what it makes.
        hiding = "".join(
            f" -ffile-prefix-map={folder}=." for folder in (Path.home(), self.folder, code) if " " not in str(folder)
        )
        variables = {"CPPFLAGS": f"{os.environ.get('CPPFLAGS', '')} -g0{hiding}"}
        variables["SOURCE_DATE_EPOCH"] = _FIRST_ZIP_TIME
        if not old_pip.is_old(self.python):
            try:
                arguments = ["build", f"--{kind}", f"--python={python}", f"--out-dir={out}", "--no-sources", str(code)]
                uv_with_build_needs(arguments, options, python, what, variables)
                return
            except InstallFailed as error:
                if not old_pip.may_build(error, self.python):
                    raise
        with old_pip.with_tools(python, old_pip.BUILD_TOOLS, options, variables=variables) as run:
            if kind == "wheel":
                run([old_pip.SCRIPT, "wheel", "--no-deps", "--no-cache-dir", f"--wheel-dir={out}", str(code)], what)
            else:
                start = "import os, sys, setuptools; os.chdir(sys.argv.pop(1)); __file__ = sys.argv[0] = 'setup.py'"
                script = f"{start}; sys.path.insert(0, '.'); exec(open('setup.py', 'rb').read())"
                run(["-c", script, str(code), "sdist", f"--dist-dir={out}"], what)


def _built_in(folder: Path) -> Built:
    return Built(next(folder.glob("*.whl")), next((folder / "source").iterdir()))


def _checked_out(source: Source, work: Path, archive: Path) -> Path:
    """Check a commit out with its history, from which a build may take its version. Its files go into an archive."""
    clone(source, work / "code" / ".git")
    git(["config", "core.bare", "false"], work / "code")
    git(["checkout", "--quiet", "--force", "--detach", source.commit or source.ref or "HEAD", "--"], work / "code")
    git(["submodule", "update", "--quiet", "--init", "--recursive"], work / "code")
    with tarfile.open(work / "files.tar", "w") as files:
        for name in filter(None, git(["ls-files", "-z", "--recurse-submodules"], work / "code").split("\0")):
            files.add(work / "code" / name, f"{archive.name.removesuffix('.tar.gz')}/{name}", recursive=False)
    _write_plainly(work / "files.tar", archive)
    return work / "code" / (source.subdirectory or "")


def _write_plainly(source: Path, target: Path) -> None:
    """Copy a tar into a compressed one that has no owners and no times."""
    with (
        tarfile.open(source) as old,
        open(target, "wb") as stream,
        gzip.GzipFile("", "wb", 6, stream, 0) as packed,
        tarfile.open(fileobj=packed, mode="w") as new,
    ):
        for member in sorted(old, key=lambda item: item.name):
            plain = member.replace(uid=0, gid=0, uname="", gname="", mtime=int(_FIRST_ZIP_TIME))
            plain.pax_headers = {}
            new.addfile(plain, old.extractfile(member) if member.isreg() else None)


def _note_origin(wheel: Path, source: Source) -> None:
    """Add what an installer writes of a package from an address, so that `verify` knows where it is from."""
    origin: dict[str, object] = {"url": without_places(source.url.removeprefix("git+"))}
    if source.kind == "vcs":
        origin["vcs_info"] = {"vcs": "git", "commit_id": source.commit}
    else:
        origin["archive_info"] = {}
        if source.sha256:
            origin["archive_info"] = {"hashes": {"sha256": source.sha256}}
    content = json.dumps(origin).encode()
    hashed = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    with replacing(wheel) as stream, zipfile.ZipFile(wheel) as old, zipfile.ZipFile(stream, "w") as new:
        for member in old.infolist():
            data = old.read(member)
            if member.filename.endswith(".dist-info/RECORD") and member.filename.count("/") == 1:
                name = member.filename.removesuffix("RECORD") + "direct_url.json"
                added = zipfile.ZipInfo(name)
                added.external_attr = member.external_attr
                new.writestr(added, content)
                data = f"{name},sha256={hashed},{len(content)}\n".encode() + data
            new.writestr(member, data)
