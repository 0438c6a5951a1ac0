"""Assign a nonlocal variable twice in an inner function. The code is a text, since Python 2.7 cannot parse it."""

import numba
from envcheck_probe import expect, expect_equal, skip

SOURCE = """
def outer():
    level = 0
    def inner():
        nonlocal level
        level = 1
        level = 2
    inner()
    return level
"""


def probe():
    # type: () -> None
    scope = {"__name__": "__main__"}
    try:
        exec(SOURCE, scope)
    except SyntaxError:
        skip("this Python has no nonlocal")
    try:
        value = numba.njit(scope["outer"])()
    except Exception as error:
        if "nonlocal variable" not in str(error):
            raise
        expect(True, "2, or a refusal", "a refusal")
    else:
        expect_equal(value, 2)
