"""Which distributions a conda package holds."""

import pytest
from support.packages import make_channel

from envcheck.base.cache import Cache
from envcheck.base.errors import CouldNotTell
from envcheck.project.locks import Artifact, LockedPackage
from envcheck.solve.conda.channels import Channels
from envcheck.solve.conda.provided import provided_by
from envcheck.solve.solution import Provided


def provided_in(tmp_path):
    file = Artifact((tmp_path / "channel/noarch/py-sums-2.0-0.tar.bz2").as_uri())
    package = LockedPackage("py-sums", "2.0", "conda", files=(file,), depends=("python",))
    return provided_by([package], Channels(), Cache(enabled=False))


def test_a_package_without_a_list_of_paths_is_unpacked(tmp_path):
    make_channel(tmp_path / "channel", ("py-sums", "2.0", {"site-packages/sums-2.0.1.dist-info/METADATA": ""}))
    assert provided_in(tmp_path) == {"sums": Provided("2.0.1", "py-sums")}


def test_a_package_that_cannot_be_read_is_no_answer(tmp_path):
    with pytest.raises(CouldNotTell, match="cannot look into py-sums"):
        provided_in(tmp_path)
