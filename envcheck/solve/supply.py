"""Where the packages and the Python of a stack come from."""

from msgspec import Struct, field

from envcheck.solve.conda.channels import Channels
from envcheck.solve.pypi.pip_settings import Options
from envcheck.solve.pythons import Pythons


class Supply(Struct, frozen=True):
    """What it takes to install a solution, besides the solution itself."""

    channels: Channels | None = None  # None stands for those of the user's conda settings.
    options: Options = ()  # For pip packages.
    pythons: Pythons = field(default_factory=Pythons)
    system_site: bool = False  # Whether a venv borrows the packages of its base.
