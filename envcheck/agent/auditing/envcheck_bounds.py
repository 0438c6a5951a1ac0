"""Say whether an answer is further from its reference than rounding can have taken it.

A first bound follows from the type and the length of the sums. Where an answer exceeds it, the reference is computed
again with rounding errors put in, which shows how far these very inputs let a right answer move.
"""

import numpy

MYPY = False
if MYPY:
    from typing import Any, Iterable, Iterator

BITS = {"float64": 53, "complex128": 53, "float32": 24, "complex64": 24, "float16": 11, "bfloat16": 8}
TF32 = 11
_ROUNDINGS = {53: 4096, 24: 256, 11: 3, 8: 3}  # How many a kernel may cost an item, by the bits of its type.
_LARGEST = {"float16": 65504.0, "float64": 1.79e308, "complex128": 1.79e308}
_UNDERFLOW = {"float16": 2.0**-22, "float64": 1e-154, "complex128": 1e-154}
_MARGIN = 4  # How many times as far as the reference has moved a right answer may be.
_SAMPLE = 4096


class Terms(object):
    """What is known of an operation's arithmetic."""

    def __init__(self, inputs, bits=53, length=1):
        # type: (list[Any], int, float) -> None
        self.inputs = [item for item in inputs if is_inexact(item) and item.size]
        self.bits = bits  # Of the narrowest type that it computes in.
        self.length = length  # Of its longest sum.
        self.has_narrow_sums = False  # Otherwise the sums of 16-bit floats are taken in float32.
        self.is_lenient = False  # Where the reference is not finite, any answer will do.


def terms_of_steps(inputs, length, may_have_overflowed):
    # type: (list[Any], float, bool) -> Terms
    """Return the terms of a compiled function. Its narrow types show when its steps are rounded."""
    terms = Terms(inputs, length=min(length, 2**16))
    # A compiler may keep more bits on the way, and so avoid an overflow. It must hand on a NaN that it is given.
    terms.is_lenient = may_have_overflowed and all(numpy.isfinite(item).all() for item in terms.inputs)
    return terms


class Miss(object):
    """The items of one output that are wrong. `worst` has their flat positions, the worst first."""

    def __init__(self, output, found, expected, bound, is_wrong):
        # type: (int, Any, Any, Any, Any) -> None
        self.output, self.found, self.expected, self.bound = output, found, expected, bound
        positions = numpy.flatnonzero(is_wrong)
        errors = abs(widened(found.flat[positions]) - widened(expected.flat[positions]))
        self.count = len(positions)
        self.worst = positions[numpy.argsort(-numpy.nan_to_num(errors, nan=numpy.inf), kind="stable")[:12]]


def is_inexact(array):
    # type: (Any) -> bool
    return array.dtype.kind in "fc"


def widened(array):
    # type: (Any) -> Any
    return numpy.asarray(array, "complex128" if array.dtype.kind == "c" else "float64")


def length_of_sums(input_shapes, output_shapes):
    # type: (list[Any], list[Any]) -> float
    """Estimate how many items are added into one. For a product of matrices it is their inner size, or more."""
    sizes = sorted(float(numpy.prod(shape, dtype="float64")) for shape in input_shapes)[::-1] + [0.0, 0.0]
    made = [float(numpy.prod(shape, dtype="float64")) for shape in output_shapes]
    smallest = min([size for size in made if size] or [1.0])
    sides = [side for shape in input_shapes for side in shape]
    return float(max([1, sizes[0] / smallest, (sizes[0] * sizes[1] / smallest) ** 0.5] + sides))


def miss_in(found, forms, expected, terms, alternatives):
    # type: (list[Any], list[str], list[Any], Terms, Iterable[list[Any]]) -> Miss | None
    """Return the first output that is wrong. `alternatives` are only drawn as long as one seems to be."""
    outputs = [
        _Output(number, mine, form, right, terms)
        for number, (mine, form, right) in enumerate(zip(found, forms, expected))
        if mine is not None and right is not None and not numpy.array_equal(mine, right)
    ]
    outputs = [output for output in outputs if output.is_wrong().any()]
    for alternative in alternatives if outputs else ():
        for output in outputs:
            output.take(alternative[output.number])
        outputs = [output for output in outputs if output.is_wrong().any()]
        if not outputs:
            break
    for output in outputs:
        if not output.is_one_more_jump():
            return Miss(output.number, output.found, output.expected, output.bound(), output.is_wrong())
    return None


class _Output(object):
    """One output beside its reference, and how far each item of that has been seen to move."""

    def __init__(self, number, found, form, expected, terms):
        # type: (int, Any, str, Any, Terms) -> None
        self.number, self.found, self.expected = number, found, expected
        self.is_exact = not is_inexact(found)
        self.spread = numpy.zeros(found.shape)
        self.surprises = []  # type: list[int]
        self.error = distance(found, expected)
        self.least = 0.0 if self.is_exact else _first_bound(form, expected, terms)
        if not self.is_exact:
            overflows = numpy.isinf(found) & (abs(expected) + self.least >= _LARGEST.get(form, 3.38e38))
            self.error = numpy.where(overflows, 0.0, self.error)
        if terms.is_lenient and is_inexact(expected):
            self.error = numpy.where(numpy.isfinite(expected), self.error, 0.0)

    def bound(self):
        # type: () -> Any
        if self.is_exact:
            return numpy.where(self.spread > 0, numpy.inf, 0.0)
        # A stable algorithm may hand the error of one item on to its neighbours.
        return self.least + _MARGIN * numpy.maximum(self.spread, _usual(self.spread, 0.5))

    def is_wrong(self):
        # type: () -> Any
        return self.error > self.bound()

    def take(self, alternative):
        # type: (Any) -> None
        if alternative is None or alternative.shape != self.expected.shape:
            moved = numpy.full(self.expected.shape, numpy.inf)
        else:
            moved = distance(alternative, self.expected)
        self.surprises.append(int((moved > self.bound()).sum()))
        self.spread = numpy.maximum(self.spread, moved)

    def is_one_more_jump(self):
        # type: () -> bool
        """Where items jump at a threshold, each alternative finds some new ones. So may a right answer."""
        is_wrong = self.is_wrong()
        is_within_reach = self.is_exact or self.error[is_wrong].max() <= _MARGIN * self.spread.max()
        return bool(is_within_reach and is_wrong.sum() <= sum(self.surprises[4:]))


def distance(found, expected):
    # type: (Any, Any) -> Any
    """Return how far apart the items are. Two that are not finite agree, unless they are opposite infinities."""
    gaps = abs(widened(found) - widened(expected))
    if not is_inexact(found) and not is_inexact(expected):
        return numpy.where(found == expected, 0.0, numpy.maximum(gaps, 1.0))
    if numpy.isfinite(gaps).all():
        return gaps
    are_alike = ~numpy.isfinite(found) & ~numpy.isfinite(expected) & (found != -widened(expected))
    return numpy.where(are_alike, 0.0, numpy.nan_to_num(gaps, nan=numpy.inf, posinf=numpy.inf))


def _first_bound(form, expected, terms):
    # type: (str, Any, Terms) -> Any
    bits = min(BITS[form], terms.bits)
    inner = 2.0 ** -max(bits, 24)
    size = numpy.nan_to_num(abs(widened(expected)), nan=0.0, posinf=0.0)
    of_each = _ROUNDINGS[bits] * 2.0**-bits + 8 * inner * terms.length**0.5
    # Equal terms round the same way each time, so that the error grows with their number.
    of_a_sum = min(terms.length / 4 * inner, 0.01)
    if terms.has_narrow_sums and bits < 24:
        of_a_sum = min(terms.length / 4 * 2.0**-bits, 1.0)
    # A small result, such as gelu's far to the left, may be what is left of numbers as large as the inputs.
    of_inputs = 16 * inner * min([1.0] + [_usual(item) or 1.0 for item in terms.inputs])
    return of_each * (size + _usual(size)) + of_a_sum * size + of_inputs + _UNDERFLOW.get(form, 1e-19)


def _usual(array, share=0.25):
    # type: (Any, float) -> float
    """Return the size that this share of the items lie below, of those that are finite and not zero."""
    sample = abs(array.flat[:: array.size // _SAMPLE | 1])
    sample = numpy.sort(sample[numpy.isfinite(sample) & (sample > 0)])
    return float(sample[int(share * (len(sample) - 1))]) if len(sample) else 0.0


def is_out_of_range(terms):
    # type: (Terms) -> bool
    """Return whether an input is so large or so small that its square is lost, which excuses any kernel."""
    for array in terms.inputs:
        limits = numpy.finfo(numpy.promote_types(array.dtype, "float32"))
        sizes = abs(widened(array[numpy.isfinite(array) & (array != 0)]))
        if sizes.size and not float(limits.tiny) ** 0.5 < sizes.max() < float(limits.max) ** 0.5:
            return True
    return False


def shaken(arrays, terms):
    # type: (list[Any], Terms) -> Iterator[list[Any]]
    """Yield the inputs with errors of rounding. Each error also comes the other way, so that it crosses a threshold."""
    size = 2.0**-terms.bits
    if terms.bits >= 24 or terms.has_narrow_sums:
        size = min(size * 8 * terms.length**0.5, 0.05)
    for seed in range(3):
        random = numpy.random.RandomState(seed)
        errors = [random.uniform(1, 1.5, item.shape) * random.choice([-size, size], item.shape) for item in arrays]
        smaller = [-abs(error) * random.randint(2, size=error.shape) for error in map(numpy.asarray, errors)]
        for changes in (errors, [-error for error in errors], smaller):  # The last keeps a probability below 1.
            yield [
                numpy.asarray(widened(item) * (1 + change)) if is_inexact(item) else item
                for item, change in zip(arrays, changes)
            ]


WAYS_TO_ROUND = range(12)


def coarsened(array, bits, way):
    # type: (Any, int, int) -> Any
    """Round to a few bits less: down, up, or each value its own way. Equal values stay equal, and whole ones whole."""
    if array.dtype.kind == "c":
        rounded = numpy.array(array)
        rounded.real, rounded.imag = coarsened(array.real, bits, way), coarsened(array.imag, bits, way)
        return rounded
    kept = bits - (6 if bits >= 24 else 1)
    fraction, exponent = numpy.frexp(widened(array))
    steps = numpy.ldexp(fraction, kept)
    lower = numpy.floor(steps)
    goes_up = way == 1 if way < 2 else numpy.sin(lower * way + exponent) > 0
    rounded = numpy.ldexp(numpy.where(goes_up, numpy.ceil(steps), lower), exponent - kept)
    rounded = rounded.astype(array.dtype)
    return numpy.where(numpy.isfinite(rounded), rounded, array)
