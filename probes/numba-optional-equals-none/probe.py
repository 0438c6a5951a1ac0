"""Compare a variable that may be None with None, in compiled code."""

import numba
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    def is_missing(found):
        value = None
        if found:
            value = 0
        return value == None  # noqa: E711

    try:
        answer = numba.njit(is_missing)(False)
    except numba.TypingError:
        skip("this version cannot compare with None")
    expect_equal(answer, True)
