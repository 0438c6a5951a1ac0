"""Change a copy of a frozen value.

Most values are msgspec's structs, since a dataclass takes half a millisecond to define, at every start.
Dataclasses remain for objects with state, and for values whose fields need metadata or stay out of comparisons.
"""

import dataclasses
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:  # By this name mypy checks the changes, for both kinds.
    from dataclasses import replace
else:

    def replace(value: Any, /, **changes: Any) -> Any:
        """Return a struct or a dataclass with other values in some fields, as `copy.replace` does from Python 3.13."""
        if isinstance(value, msgspec.Struct):
            return msgspec.structs.replace(value, **changes)
        return dataclasses.replace(value, **changes)


__all__ = ["replace"]
