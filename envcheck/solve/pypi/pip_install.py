"""Install and remove locked PyPI packages: with uv, or with an old pip where the Python is too old for uv."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

from envcheck.base.errors import InstallFailed, NoSolution
from envcheck.base.files import scratch
from envcheck.base.machine import this_platform
from envcheck.base.values import replace
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Requirement, Source
from envcheck.solve.pypi import old_pip
from envcheck.solve.pypi.build_needs import OLD_CYTHON, learn_needs, numpy_bound, torch_bound, with_needs
from envcheck.solve.pypi.pip_request import requirement_line
from envcheck.solve.pypi.pip_settings import Options, for_install
from envcheck.solve.pypi.uv import compiling_flags, uv
from envcheck.solve.pypi.wheels import best_first


def uninstall(names: Sequence[str], python: Path, version: str, options: Options) -> None:
    """Remove packages."""
    if names and old_pip.is_old(version):
        with old_pip.with_tools(python, old_pip.PIP, for_install(options)) as run:
            run([old_pip.SCRIPT, "uninstall", "--yes", "--", *names], "remove packages")
    elif names:
        uv(["pip", "uninstall", f"--python={python}", "--", *names], what="remove packages")


def install(
    packages: Sequence[LockedPackage],
    python: Path,
    version: str,
    options: Options,
    again: Collection[str],
    *,
    compile_bytecode: bool = True,
) -> None:
    """Install exactly these packages, checking their hashes. Wheels go first, since a build may import them.

    `again` names those to install even if they seem to be there. uv then asks the index about each anew.
    """
    options = for_install(options)
    flags = [f"--reinstall-package={name}" for name in again]
    if compile_bytecode:
        flags += compiling_flags(version)
    packages = [replace(item, files=best_first(item.files, version, this_platform(), here=True)) for item in packages]
    wheels = [item for item in packages if item.files and item.files[0].file_name.endswith(".whl")]
    archives = [item for item in packages if item not in wheels and (item.source is None or item.source.kind == "url")]
    projects = [item for item in packages if item not in wheels and item not in archives]
    for group in filter(None, (wheels, archives, projects)):
        put_in = partial(_install, python, version, options, flags, builds=group is not wheels)
        try:
            put_in([_line(item, by_address=False) for item in group])
        except NoSolution as error:  # The lock's own addresses may know an index that the settings do not.
            if not any(item.files and "://" in item.files[0].url for item in group):
                raise _not_found(error) from error
            try:
                put_in([_line(item, by_address=True) for item in group])
            except NoSolution:
                raise _not_found(error) from error


def install_named(specs: Sequence[str], python: Path, version: str, what: str, target: Path | None = None) -> None:
    """Install tools or a listed stack, with what they need: into a Python's environment, or into a folder."""
    flags = [f"--target={target}"] if target else []
    if old_pip.is_old(version):
        with old_pip.with_tools(python, old_pip.BUILD_TOOLS, local=target is None) as run:
            run([old_pip.SCRIPT, "install", *flags, *specs], what)
        return
    if target:
        flags += compiling_flags(version)
    command = ["pip", "install", f"--python={python}", *flags, *specs]
    try:
        uv(command, what=what)
    except NoSolution:  # A fault may need a pair that the packages' own requirements forbid.
        with scratch() as folder:
            (folder / "pins.txt").write_text("\n".join(specs))
            uv([*command, "--overrides=pins.txt"], what=what, cwd=folder)


def _not_found(error: NoSolution) -> InstallFailed:
    return InstallFailed(
        "a locked package is not on the index",
        detail=error.detail,
        hint="check the index in your pip settings, or lock again",
    )


def _line(package: LockedPackage, *, by_address: bool) -> str:
    source = package.source
    if by_address and source is None and package.files and "://" in package.files[0].url:
        source = Source("url", package.files[0].url, sha256=package.files[0].sha256)
    # Old pip cannot read `name @ git+file://...`.
    named = source is None or (package.version != "" and not source.url.startswith("git+file:"))
    requirement = Requirement(
        package.name,
        "pip",
        "",
        "",
        None,
        f"=={package.version}",
        source=source and replace(source, sha256=None),
        named=named,
    )
    hashes = [source.sha256] if source else [file.sha256 for file in package.files]
    return " ".join([requirement_line(requirement), *(f"--hash=sha256:{value}" for value in hashes if value)])


def _install(
    python: Path, version: str, options: Options, uv_flags: Sequence[str], lines: list[str], *, builds: bool
) -> None:
    with scratch() as folder:
        listed = folder / "requirements.txt"
        if not old_pip.is_old(version):
            listed.write_text("\n".join(lines), "utf-8")
            arguments = ["--no-deps", "--no-sources", f"--python={python}", f"--requirements={listed}", *uv_flags]
            try:
                if builds:
                    uv_with_build_needs(["pip", "install", *arguments], options, python, "install the pip packages")
                else:
                    uv(["pip", "install", *arguments], options, what="install the pip packages")
                return
            except InstallFailed as error:
                if not old_pip.may_build(error, version):
                    raise
        with old_pip.with_tools(python, old_pip.BUILD_TOOLS, options) as run:
            for hashed in (True, False):  # pip wants a hash on every line of a file, or on none.
                if chosen := [line for line in lines if (" --hash=" in line) == hashed]:
                    listed.write_text("\n".join(chosen), "utf-8")
                    run(
                        [old_pip.SCRIPT, "install", "--no-deps", "--ignore-installed", "-r", str(listed)],
                        "install the pip packages",
                    )


def uv_with_build_needs(
    arguments: Sequence[str], options: Options, python: Path, what: str, variables: Mapping[str, str] | None = None
) -> None:
    """Run uv for a build. One that misses a package gets the release that the environment has."""
    frozen = uv(["pip", "list", "--format=freeze", f"--python={python}"], what=what).stdout.split()
    pins = {"cython": OLD_CYTHON} | {line.partition("==")[0]: line for line in frozen if "==" in line}
    bound = [*numpy_bound(pins), *torch_bound([pins["torch"]] if "torch" in pins else [])]
    variables = old_pip.linker_for(python) | dict(variables or {})
    while True:
        try:
            uv(arguments, [*bound, *with_needs(options, pins)], what=what, variables=variables)
            return
        except NoSolution:
            if not bound:
                raise
            bound = []  # The release itself asks for another numpy or torch to build with.
        except InstallFailed as error:
            if not learn_needs(error.output):
                raise
