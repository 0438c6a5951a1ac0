"""What to change in the code, so that a result no longer depends on a condition."""

import math
import re
from collections.abc import Sequence

from msgspec import Struct

from envcheck.base.text import assignments
from envcheck.results.comparison import Comparison, Difference
from envcheck.results.conditions.switches import CONDITIONS, Switch

_LARGEST_TOLERANCE = 1e-3
_ROUNDING = tuple(name for name, condition in CONDITIONS.items() if condition.is_rounding)


class Cure(Struct, frozen=True):
    """`pattern` is looked for in the statement where the difference begins. `example` is one that it must fit."""

    conditions: tuple[str, ...]
    pattern: str
    example: str
    advice: str


CURES = (
    Cure(
        ("cpu-features",),
        r"^(?!.*stable).*\b(arg(sort|partition)|sort_(values|index)|value_counts|topk|n(larg|small)est|torch\.sort)\(",
        "top = np.argsort(-votes)[:10]",
        'ties come out in an order that depends on the processor: use a stable sort, as in `kind="stable"`, '
        "or `stable=True` in torch",
    ),
    Cure(
        _ROUNDING,
        r"\b(eig(h|s|sh|_banded|h_tridiagonal)?|svds?|qr|null_space|orth|schur|lobpcg|PCA|TruncatedSVD)\(",
        "values, vectors = np.linalg.eigh(laplacian)",
        "an eigenvector has no fixed sign, and those of equal eigenvalues have no fixed basis: make the largest item "
        "of each positive, and for equal eigenvalues choose a basis, or use the projection `V @ V.T`",
    ),
    Cure(
        _ROUNDING,
        r"\bmultivariate_normal\(",
        "sample = rng.multivariate_normal(mean, covariance)",
        'it draws through eigenvectors, which have no fixed sign or basis: pass `method="cholesky"` to a `Generator`',
    ),
    Cure(
        ("device",),
        r"\b(rand(n|int|perm)?(_like)?|normal_?|uniform_?|bernoulli_?|multinomial)\(",
        'noise = torch.randn(100, device="cuda")',
        "a GPU has random numbers of its own: draw on the CPU, and move the result with `.to(device)`",
    ),
    Cure(("hash-seed",), "", "list(set(names))", "a set of texts has another order on each run: put `sorted` round it"),
    Cure(
        ("file-order",), "", 'glob("*.csv")', "each disk lists a folder in its own order: put `sorted` round the list"
    ),
    Cure(
        ("timezone",),
        "",
        "datetime.fromtimestamp(seconds)",
        "it uses this machine's local time: name the zone, as in `fromtimestamp(seconds, timezone.utc)`",
    ),
    Cure(
        ("locale",),
        "",
        'open("names.txt").read()',
        'it uses this machine\'s encoding or language: name it, as in `open(path, encoding="utf-8")`',
    ),
    Cure(("tf32",), "", "y = conv(x)", "newer cards shorten float32 products to about three digits: turn TF32 off"),
)


def cure_for(condition: str, statement: str) -> str:
    """Return the advice that fits a statement, or nothing."""
    fitting = (cure for cure in CURES if condition in cure.conditions and re.search(cure.pattern, statement, re.DOTALL))
    return next((cure.advice for cure in fitting), "")


def advice_for(conditions: Sequence[str], difference: Difference, comparison: Comparison) -> str:
    """Return the cure for a difference. Where it comes of rounding and has none, say whether a tolerance would do."""
    cures = dict.fromkeys(cure_for(name, difference.gap.code) for name in conditions)
    if advice := "; ".join(filter(None, cures)):
        return advice
    if not all(name in _ROUNDING for name in conditions):
        return ""
    sizes = [state.measure.relative for state in comparison.results if state.name in difference.results]
    largest = max((math.inf if size is None else size for size in sizes), default=math.inf)
    if largest < _LARGEST_TOLERANCE:
        rtol = 10.0 ** math.ceil(math.log10(largest or 1e-9) + 1)
        return f"only late digits move: if they do not matter, set `rtol = {rtol:g}` in the program's `tolerances`"
    return (
        "the program amplifies last bits until its results change in earnest, so no tolerance would be honest: "
        "hold the conditions, or report the spread over several seeds"
    )


def setting_for(hold: Switch) -> str:
    """Return how plain runs can hold a condition that varies from run to run."""
    steps = []
    if "torch" in dict(hold.wanted):
        steps.append("call `torch.use_deterministic_algorithms(True)`, and leave `torch.backends.cudnn.benchmark` off")
    if variables := {name: value for name, value in hold.variables if not name.startswith("ENVCHECK_")}:
        steps.append(f"run it with `{assignments(variables)}`")
    return ("or " if hold.condition == "hash-seed" else "") + "; ".join(steps)
