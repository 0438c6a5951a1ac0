"""Keep track of the arrays that began as whatever the memory held, as those of `numpy.empty` do.

Such an array differs from run to run until all of it is filled. So only what a statement puts into it is looked at.
"""

import envcheck_torch
from envcheck_statements import WHOLE
from envcheck_values import LEFT_OUT_OF_THEIR_OWNERS, names_of

MYPY = False
if MYPY:
    from typing import Any

    from envcheck_looking import Variables
    from envcheck_statements import Statement

_MEMORIES = set()  # type: set[int | None]


def is_unfilled(name, statement, variables):
    # type: (str, Statement, Variables) -> bool
    """Note what a statement has done to one of its variables, and return whether that may hold unfilled memory."""
    found, value = variables.nearest(name)
    is_made = name in statement.assigns
    is_given_a_buffer = name in statement.changes and "torch.Module" in names_of(type(value))
    is_new = (is_made or is_given_a_buffer) and _makes_one(statement, variables)
    is_new = is_new or (is_made and _is_part_of_an_unfilled_model(value, statement, variables))
    memory = _memory_of(value) if _MEMORIES or is_new else None
    if memory is None:
        return False
    if is_new:
        _MEMORIES.add(memory)  # A parameter is found as the model that holds it.
        owner, _, attribute = found.rpartition(".")
        if owner:
            LEFT_OUT_OF_THEIR_OWNERS.add((type(variables.value(owner)), attribute))
    elif is_made and found == name and memory in _MEMORIES and not _was_read(memory, statement, variables):
        _MEMORIES.discard(memory)  # It has been given to another array.
    return memory in _MEMORIES


def filled_part(name, statement, variables):
    # type: (str, Statement, Variables) -> Any
    """Return what a statement has put into an array, or None if that cannot be read back."""
    found, array = variables.nearest(name)
    if found != name or name not in statement.parts or "torch.Module" in names_of(type(array)):
        return None
    return eval(statement.parts[name], variables.globals, dict(variables.locals, **{WHOLE: array}))


def _makes_one(statement, variables):
    # type: (Statement, Variables) -> bool
    """Return whether a statement makes such an array. `torch.Tensor` does, if it is given sizes."""
    if statement.sizes is None:
        return statement.is_unfilled
    return all(isinstance(variables.value(name), int) for name in statement.sizes)


def _is_part_of_an_unfilled_model(value, statement, variables):
    # type: (Any, Statement, Variables) -> bool
    """Return whether a statement takes a weight or a layer out of such a model, as a loop that fills them does."""
    if not (_MEMORIES and names_of(type(value)) & {"torch.Parameter", "torch.Module"}):
        return False
    owners = [variables.nearest(name)[1] for name in statement.reads]
    return any(id(owner) in _MEMORIES and "torch.Module" in names_of(type(owner)) for owner in owners)


def _memory_of(value):
    # type: (Any) -> int | None
    """Return a number that an array shares with its views, or None for a value that cannot be unfilled."""
    names = names_of(type(value))
    if "torch.Tensor" in names:
        return envcheck_torch.memory_of(value)
    if names & {"numpy.ndarray", "cupy.ndarray"}:
        return id(value if value.base is None else value.base)
    return id(value) if "torch.Module" in names else None


def _was_read(memory, statement, variables):
    # type: (int, Statement, Variables) -> bool
    return any(_memory_of(variables.value(name)) == memory for name in statement.reads)
