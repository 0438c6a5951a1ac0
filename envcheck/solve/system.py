"""The oldest system that a lock is to serve."""

import platform as host
import re

from msgspec import Struct
from packaging.version import Version

from envcheck.base.machine import this_platform
from envcheck.check.builds import Build
from envcheck.project.requirements import Requirement

GLIBC = "2.28"
MACOS = "13.0"


class System(Struct, frozen=True):
    """What the user has chosen. The defaults are fixed, so that a lock does not depend on its machine."""

    glibc: str | None = None
    macos: str | None = None
    cuda: str | None = None  # The newest that the driver serves.
    wish: Build | None = None  # The builds that a flag or the file has asked for.
    asked_by: Requirement | None = None  # The line of the file, if it was no flag.

    def wish_on(self, platform: str) -> Build | None:
        """A Mac has no CUDA."""
        return None if platform.startswith("osx") else self.wish

    @property
    def virtual_cuda(self) -> str | None:
        """conda's `__cuda`. A line that names a version of CUDA has set the limit itself."""
        if not self.cuda and self.asked_by and re.search(r"\d", self.asked_by.version + (self.asked_by.build or "")):
            return "99"
        return f"{self.cuda}.99" if self.cuda and self.cuda.isdecimal() else self.cuda

    def glibc_on(self, platform: str) -> str:
        """Return the glibc to solve for. A machine below the default must be able to install its own lock."""
        own = host.libc_ver()[1] if platform == this_platform() and not self.glibc else ""
        return self.glibc or (own if own and Version(own) < Version(GLIBC) else GLIBC)


NEWEST = System("2.40", "26.0")  # For finding out what a floor costs.

# What a wheel that is built for a CUDA version depends on. From CUDA 13, most of these have it as their own version.
_WITH_CUDA_IN_NAME = (
    "nvidia-cuda-runtime-cu{}",
    "nvidia-cublas-cu{}",
    "nvidia-cudnn-cu{}",
    "nvidia-nccl-cu{}",
    "cupy-cuda{}x",
    "jax-cuda{}-plugin",
)
_WITH_CUDA_AS_VERSION = ("cuda-toolkit", "nvidia-cuda-runtime", "nvidia-cublas")


def cuda_limits(cuda: str | None) -> dict[str, str]:
    """Return limits on PyPI packages that keep out what needs a newer driver than one for this CUDA."""
    if not cuda:
        return {}
    following = int(cuda.partition(".")[0]) + 1
    named = {name.format(major): "<0" for name in _WITH_CUDA_IN_NAME for major in range(following, 16)}
    return named | dict.fromkeys(_WITH_CUDA_AS_VERSION, f"<{following}")
