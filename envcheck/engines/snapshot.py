"""An installed environment as locked packages."""

from envcheck.model.inventory import Inventory
from envcheck.model.locks import Artifact, LockedPackage


def snapshot(inventory: Inventory) -> list[LockedPackage]:
    """Return the environment's own packages, without the user site or PYTHONPATH. pip's have no files yet."""
    platform = inventory.platform
    packages = [
        LockedPackage(
            item.name,
            item.version,
            "conda",
            platform,
            files=(Artifact(item.url, item.sha256, item.md5),),
            depends=item.depends,
        )
        for item in inventory.conda
    ]
    own = {
        item.key: item for item in reversed(inventory.distributions) if item.place == "environment" and not item.owner
    }
    # Debian's virtualenv adds `pkg_resources 0.0.0`, which is on no index.
    return packages + [
        LockedPackage(key, item.version, "pip", platform, source=item.source)
        for key, item in sorted(own.items())
        if key != "pkg-resources"
    ]
