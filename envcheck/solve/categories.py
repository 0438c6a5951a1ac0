"""Tell which of conda-lock's categories need each solved package."""

from collections.abc import Sequence

from envcheck.base.names import conda_name, needed_name
from envcheck.base.values import replace
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Requirement


def categorised(packages: Sequence[LockedPackage], requirements: Sequence[Requirement]) -> list[LockedPackage]:
    """Give each conda package the categories that need it. `main` covers the others."""
    if {item.category for item in requirements} <= {"main"}:
        return list(packages)
    needs = {package.name: [needed_name(item) for item in package.depends] for package in packages}
    categories: dict[str, set[str]] = {name: set() for name in needs}
    queue = [(item.key if item.manager == "conda" else conda_name(item.key), item.category) for item in requirements]
    for name, category in queue:
        if name in needs and category not in categories[name]:
            categories[name].add(category)
            queue += [(need, category) for need in needs[name]]
    return [
        replace(
            item, categories=("main",) if "main" in (own := categories[item.name]) or not own else tuple(sorted(own))
        )
        for item in packages
    ]
