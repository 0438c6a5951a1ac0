"""The generations of x86 processors, and what each library calls them."""

import re

from msgspec import Struct


class Level(Struct, frozen=True):
    """One generation. `words` matches every name that needs it, and `values` has the one to ask each library for."""

    words: str
    values: dict[str, str]


def _level(words: str, *values: str) -> Level:
    return Level(words, dict(zip(_LIBRARIES, values, strict=True)))


_LIBRARIES = ("numpy", "torch", "oneDNN", "XLA", "numba", "OpenBLAS", "BLIS")
LEVELS = (
    _level(
        r"S?SSE.*|POPCNT|X86_V2|DEFAULT|NO AVX|Nehalem|penryn",
        *("SSE42", "DEFAULT", "SSE41", "SSE4_2", "nehalem", "Nehalem", "penryn"),
    ),
    _level(
        r"AVX|F16C|Sandybridge|ivybridge",
        *("AVX", "DEFAULT", "AVX", "AVX", "sandybridge", "Sandybridge", "sandybridge"),
    ),
    _level(
        r"AVX2.*|FMA3|X86_V3|Haswell|broadwell|skylake|Zen[23]?|znver[123]",
        *("AVX2", "AVX2", "AVX2", "AVX2", "haswell", "Haswell", "haswell"),
    ),
    _level(
        r"AVX512(F|CD|_KN.|_SKX|_CORE|_E1)?|X86_V4|SkylakeX|skylake-avx512|skx|cascadelake",
        *("AVX512_SKX", "AVX512", "AVX512_CORE", "AVX512", "skylake-avx512", "SkylakeX", "skx"),
    ),
)
OLDEST, AVX, COMMON, WIDEST = range(len(LEVELS))  # Nearly every x86 machine since 2013 has the common one, AVX2.
_ABOVE_THE_WIDEST = r"AVX512.*|Cooperlake|SapphireRapids|(icelake|tigerlake|graniterapids).*|znver[4-9]"


def rank_of(name: str) -> int | None:
    """Return the generation that a library's name stands for, or None for one that is not known."""
    for rank, words in enumerate([*(level.words for level in LEVELS), _ABOVE_THE_WIDEST]):
        if re.fullmatch(words, name, re.IGNORECASE):
            return rank
    return None
