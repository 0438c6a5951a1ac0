"""What envcheck does with each key of uv, pixi, Poetry and setuptools, so that none is dropped in silence.

A key is read, has no bearing on what gets installed, or changes a solve in a way that `lock` does not follow. A key
that is in no list is one that the tool added later, and every command that reads the file warns of it.
"""

from collections.abc import Callable, Iterable

from msgspec import Struct

from envcheck.base.report import Finding
from envcheck.base.values import replace
from envcheck.project.formats.notes import Line


class Keys(Struct, frozen=True):
    """The keys of one kind of table. Each list is separated by spaces."""

    tool: str
    read: str
    harmless: str = ""
    unsolved: str = ""

    def check(self, table: Iterable[str], line_of: Callable[[str], Line], unsolved: list[Finding]) -> None:
        """Warn of each key of a table that envcheck does not follow. Those that only `lock` misses go to `unsolved`."""
        for key in table:
            if key in self.unsolved.split():
                line = replace(line_of(key), warnings=unsolved)
                line.warn(
                    f"`envcheck lock` does not follow {self.tool}'s `{key}`",
                    f"let {self.tool} make the lock; `envcheck verify` checks against that one",
                )
            elif key not in self.read.split() and key not in self.harmless.split():
                line_of(key).warn(
                    f"this envcheck does not know {self.tool}'s key `{key}`, and passes over it",
                    "check its spelling, or upgrade envcheck",
                )


# The settings that `lock` hands to uv as they are: for solving, and for building too.
UV_SOLVE_SETTINGS = (
    "dependency-metadata exclude-dependencies exclude-newer exclude-newer-package override-dependencies prerelease "
    "prerelease-package resolution"
)
UV_BUILD_SETTINGS = (
    "build-constraint-dependencies config-settings config-settings-package extra-build-dependencies "
    "extra-build-variables keyring-provider no-build-isolation-package"
)

UV = Keys(
    "uv",
    read=f"{UV_SOLVE_SETTINGS} {UV_BUILD_SETTINGS} allow-insecure-host conflicts constraint-dependencies "
    "dev-dependencies extra-index-url find-links index index-strategy index-url no-binary no-binary-package no-build "
    "no-build-isolation no-build-package no-index no-sources no-sources-package package sources "
    "torch-backend workspace",
    # An extra or a group asks for nothing until it is chosen, and a lock of envcheck's is for named platforms.
    harmless="add-bounds audit build-backend cache-dir cache-keys check-url compile-bytecode concurrent-builds "
    "concurrent-downloads concurrent-installs default-groups dependency-groups environments fork-strategy http-proxy "
    "https-proxy link-mode managed native-tls no-cache no-proxy offline preview preview-features publish-url "
    "pypy-install-mirror python-downloads python-downloads-json-url python-install-mirror python-preference reinstall "
    "reinstall-package required-environments required-version system-certs trusted-publishing",
    unsolved="pip upgrade upgrade-package",
)
UV_INDEX = Keys(
    "uv",
    read="default explicit format ignore-error-codes name url",
    harmless="authenticate cache-control hash-algorithm publish-url",
    unsolved="exclude-newer",
)
UV_SOURCE = Keys(
    "uv",
    read="branch editable extra git group index marker package path rev subdirectory tag url workspace",
    unsolved="lfs",
)

_PIXI_TARGET = "build-dependencies constraints dependencies host-dependencies pypi-dependencies"
_PIXI_FEATURE = f"{_PIXI_TARGET} channel-priority channels platforms pypi-options target"
_PIXI_UNSOLVED = "dev solve-strategy system-requirements"
PIXI = Keys(
    "pixi",
    read=f"{_PIXI_TARGET} environments feature project pypi-options target workspace",
    harmless="$schema activation package tasks tool",
    unsolved=f"{_PIXI_UNSOLVED} exclude-newer pypi-exclude-newer",
)
PIXI_WORKSPACE = Keys(
    "pixi",
    read="channel-priority channels dependencies platforms pypi-options",
    # envcheck looks into conda packages for their PyPI names, and needs no map of them.
    harmless="authors build-variants build-variants-files conda-pypi-map description documentation homepage license "
    "license-file name preview readme repository requires-pixi target version",
    unsolved="exclude-newer s3-options solve-strategy",
)
PIXI_PLATFORM = Keys("pixi", read="name platform", unsolved="archspec cuda glibc linux macos osx windows")
PIXI_CHANNEL = Keys("pixi", read="channel priority", unsolved="exclude-newer")
PIXI_FEATURE = Keys("pixi", read=_PIXI_FEATURE, harmless="activation tasks", unsolved=_PIXI_UNSOLVED)
PIXI_ENVIRONMENT = Keys(
    "pixi",
    read=f"{_PIXI_FEATURE} features no-default-feature",
    harmless="activation tasks",
    unsolved=f"{_PIXI_UNSOLVED} solve-group",
)
PIXI_TARGET = Keys("pixi", read=_PIXI_TARGET, harmless="activation tasks", unsolved="dev")
PIXI_CONDA_SPEC = Keys(
    "pixi",
    read="branch build build-number channel git lfs package path rev subdirectory tag url version workspace",
    unsolved="extras file-name flags license license-family md5 sha256 subdir track-features when",
)
PIXI_PYPI_SPEC = Keys(
    "pixi", read="branch editable env-markers extras git index path rev subdirectory tag url version", unsolved="lfs"
)
PIXI_PYPI_OPTIONS = Keys(
    "pixi",
    read="dependency-overrides extra-index-urls find-links index-strategy index-url no-binary no-build "
    "no-build-isolation prerelease-mode",
    harmless="skip-wheel-filename-check",
)

POETRY = Keys(
    "Poetry",
    read="dependencies dev-dependencies extras group name source",
    harmless="authors build classifiers description documentation exclude homepage include keywords license "
    "maintainers package-mode packages plugins readme repository requires-poetry scripts urls version",
    unsolved="build-constraints requires-plugins",
)
POETRY_GROUP = Keys("Poetry", read="dependencies include-groups", harmless="optional")
POETRY_SOURCE = Keys("Poetry", read="default name priority secondary url", harmless="indexed", unsolved="links")
POETRY_DEPENDENCY = Keys(
    "Poetry",
    read="branch develop extras file git markers optional path platform python rev source subdirectory tag url version",
    unsolved="allow-prereleases allows-prereleases",
)

SETUPTOOLS = Keys(
    "setuptools",
    read="extras_require install_requires python_requires",
    harmless="cmdclass data_files eager_resources entry_points exclude_package_data include_package_data "
    "namespace_packages package_data package_dir packages py_modules scripts setup_requires test_suite tests_require "
    "use_2to3 use_scm_version zip_safe",
    unsolved="dependency_links",
)
