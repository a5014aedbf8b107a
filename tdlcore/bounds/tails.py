"""Tails of the number of errors, and the largest true error that a count leaves plausible.

The inversions work in logarithms and round towards the larger error, so that a guarantee
can rest on them at levels far below the smallest float.
"""

import math
import sys
from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincc, rel_entr

from tdlcore.bounds._arguments import (
    Growth,
    SampleTooSmall,
    Value,
    confidence,
    count,
    each,
    logarithm_of,
    plain,
    reals,
    require,
    sample_sizes,
)

_ROUNDING = 16 * sys.float_info.epsilon  # well above the relative error of any one term

_ROUND_UP = 1 + 64 * sys.float_info.epsilon  # well above the error of a sum of logarithms

_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188)  # of 1/k, 1/k^3, ...
_SMALL = 20  # from here on, the first term left out of Stirling's series is below 1e-17


def hoeffding_tail(m: ArrayLike, epsilon: ArrayLike, width: ArrayLike = 1.0) -> Value:
    r"""Return Hoeffding's bound :math:`2\exp(-2m\varepsilon^2/\text{width}^2)`.

    It bounds the probability that the mean of m independent values, each in an interval of
    this width, is at least epsilon from its expectation.

    >>> round(hoeffding_tail(m=100, epsilon=0.1), 4)
    0.2707
    """
    m = sample_sizes(m)
    epsilon = reals(epsilon, "epsilon", 0)
    width = reals(width, "width")
    require(width > 0, "width > 0", width=width)
    return plain(2 * np.exp(-2 * m * (epsilon / width) ** 2))


def binomial_deviation(m: ArrayLike, p: ArrayLike, epsilon: ArrayLike) -> Value:
    r"""Return :math:`P(|K/m - p| > \varepsilon)`, where K is Binomial(m, p).

    To decide which counts lie beyond epsilon, p and epsilon are read as the decimals (or
    fractions) that they print as, so that rounding does not settle a tie.

    >>> round(binomial_deviation(m=100, p=0.5, epsilon=0.1), 4)
    0.0352
    """
    reals(p, "p", 0, 1)
    reals(epsilon, "epsilon", 0)

    def one(m: int, p: float, epsilon: float) -> float:
        m = count(m, "m")
        mean = Fraction(str(p))
        reach = Fraction(str(epsilon))
        low = math.ceil(m * (mean - reach))
        high = math.floor(m * (mean + reach))
        below = betaincc(float(low), float(m - low + 1), float(p)) if low > 0 else 0
        above = betainc(float(high + 1), float(m - high), float(p)) if high < m else 0
        return min(float(below + above), 1.0)

    return each(one, m, p, epsilon)


def _errors_among(errors: int, m: int) -> tuple[int, int]:
    errors = count(errors, "errors", 0)
    m = count(m, "m")
    require(errors <= m, "errors <= m", SampleTooSmall, errors=errors, m=m)
    return errors, m


def binomial_tail_inverse(
    errors: ArrayLike, m: ArrayLike, delta: ArrayLike, *, bits: ArrayLike = 0
) -> Value:
    r"""Return the largest p with P(Binomial(m, p) <= errors) >= delta / 2^bits, rounded up.

    With probability 1 - delta, a classifier that was fixed before the m examples has a true
    error of at most this. With ``bits``, the same holds at once for all classifiers, each
    with its own length in a prefix code that was fixed before the examples.

    >>> round(binomial_tail_inverse(errors=0, m=18, delta=0.05), 6)
    0.153318
    >>> round(binomial_tail_inverse(errors=20_000, m=10**6, delta=0.05, bits=5000), 6)
    0.033942
    """
    if not (type(delta) is float and 0 < delta < 1):  # single numbers skip NumPy, for speed
        delta = confidence(delta)
    if not (type(bits) in (int, float) and 0 <= bits < math.inf):  # type: ignore[operator]
        bits = reals(bits, "bits", 0)
    return each(_invert_binomial, errors, m, delta, bits)


def _invert_binomial(errors: int, m: int, delta: float, bits: float) -> float:
    """Run Newton's method on the log of the tail, as a function of t = -ln(1 - p).

    That function is concave and decreasing, so from a start above the root every step
    stays above it: each iterate is a valid bound.
    """
    k, m = _errors_among(errors, m)
    if k == m:
        return 1.0
    nats = bits * math.log(2) - math.log(delta)
    ways = log_binomial(m, k)
    i = window(k)
    ratios = i / (float(m + 1) - i)
    t = (ways + nats) / (m - k)  # the tail is at most C(m, k) (1 - p)^(m - k)
    chernoff = (k + math.sqrt(2 * k * nats) + 2 * nats) / m
    if chernoff < 1:
        t = min(t, -math.log1p(-chernoff))
    for _ in range(100 if k else 0):
        p = -math.expm1(-t)
        total = relative_sum(ratios * (math.exp(-t) / p))
        parts = (nats, ways, k * math.log(p), -(m - k) * t, math.log(total))
        doubt = _ROUNDING * (sum(map(abs, parts)) + k + len(i))
        excess = sum(parts) + doubt
        if excess > -doubt:
            break
        t += (excess + doubt / 2) * total / (m - k)
    return min(-math.expm1(-t) * (1 + _ROUNDING), 1.0)


def kl_tail_inverse(
    mean: ArrayLike, m: ArrayLike, delta: ArrayLike, *, bits: ArrayLike = 0
) -> Value:
    r"""Return the largest p with :math:`m\,\mathrm{kl}(\text{mean}\,\|\,p) \le \ln(1/\delta)`.

    If m independent values in [0, 1] have this mean, then with probability 1 - delta their
    expectation is at most the result, which is rounded up. They may be the error rates of m
    groups of rows. Here kl is the relative entropy between two coins. With ``bits``, delta is
    divided by 2^bits.

    >>> round(kl_tail_inverse(mean=0.1, m=100, delta=0.05), 4)
    0.1888
    """
    means = reals(mean, "mean", 0, 1)
    bits = reals(bits, "bits", 0)

    def one(mean: float, m: int, delta: float, bits: float) -> float:
        nats = bits * math.log(2) - math.log(delta)
        allowed = nats / count(m, "m") * (1 + _ROUNDING) + _ROUNDING
        low, high = float(mean), 1.0
        while low < (p := (low + high) / 2) < high:
            too_far = rel_entr(mean, p) + rel_entr(1 - mean, 1 - p) > allowed
            low, high = (low, p) if too_far else (p, high)
        return high

    return each(one, means, m, confidence(delta), bits)


def hypergeometric_tail_inverse(
    errors: ArrayLike,
    m: ArrayLike,
    delta: ArrayLike,
    *,
    growth: Growth | None = None,
    log_growth: Growth | None = None,
    ghost: ArrayLike | None = None,
) -> Value:
    r"""Bound the true error of every classifier in a class by its number of sample errors.

    This is Theorem 5 of Leboeuf, LeBlanc and Marchand. Let M = m + ghost, and let K be the
    least number of errors among M points for which a draw of m shows at most ``errors``
    with probability at most :math:`\delta / 4\Pi(M)`. With probability 1 - delta, the true
    error is at most max(1, K - 1 - errors) / ghost, which is the result.

    Parameters
    ----------
    errors, m : int or array
    delta : float or array, strictly between 0 and 1
    growth, log_growth : function of one integer
        Give one: a bound on the growth function of the class, or its natural logarithm.
    ghost : int or array, optional
        The size of the ghost sample, 4m by default. It must not depend on the data.

    Examples
    --------
    >>> def sauer(m, d=10):
    ...     return d * math.log(math.e * m / d)
    >>> round(hypergeometric_tail_inverse(50, m=1000, delta=0.05, log_growth=sauer), 4)
    0.193
    """
    log_count = logarithm_of(growth, log_growth)

    def one(errors: int, m: int, delta: float, ghost: int | None) -> float:
        k, m = _errors_among(errors, m)
        ghost = 4 * m if ghost is None else count(ghost, "ghost")
        nats = log_count(m + ghost) + math.log(4) - math.log(delta)
        return 1.0 if k == m else _invert_hypergeometric(k, m, ghost, nats)

    return each(one, errors, m, confidence(delta), ghost)


def _invert_hypergeometric(k: int, m: int, ghost: int, nats: float) -> float:
    i = window(k)
    draws = log_binomial(m + ghost, m)

    def is_unlikely(hidden: int) -> bool:
        """Say if the tail is surely below the level, when the ghost holds so many errors."""
        wrong = k + hidden
        right = m - k + ghost - hidden
        ratios = i * np.maximum(right - m + i, 0) / ((wrong + 1 - i) * (m + 1 - i))
        if k and ratios[0] > 1:  # past the mode the tail is at least 1/2, above any level
            return False
        ways = log_binomial(wrong, k) + log_binomial(right, m - k)
        parts = (nats, ways, -draws, math.log(relative_sum(ratios)))
        return sum(parts) + _ROUNDING * (sum(map(abs, parts)) + len(i)) <= 0

    plausible = max(1, bisect_left(range(ghost + 1), True, key=is_unlikely) - 1)
    bound = plausible / ghost
    return bound if bound >= Fraction(plausible, ghost) else math.nextafter(bound, 1)


def compression_tail_inverse(
    errors: ArrayLike,
    m: ArrayLike,
    delta: ArrayLike,
    *,
    sizes: Iterable[int],
    kept: ArrayLike,
    bits: ArrayLike = 0,
) -> Value:
    r"""Bound the true error of a classifier that is rebuilt from some rows and a message.

    A description names s sets of rows, of sizes :math:`k_1, \dots, k_s`, and adds a message.
    A rule that was fixed before the sample turns it into a classifier, and reads no other
    row. With probability 1 - delta, every description has a true error of at most
    ``binomial_tail_inverse(errors, m - kept, delta / N)``, or 1 if all rows are kept, where

    .. math::
        N = {} & 2^{\text{bits}} (s+1)(s+2) \\
        & \times \prod_{i=1}^s (k_i+1)(k_i+2) \binom m{k_i}.

    Parameters
    ----------
    errors : int or array
        The errors of the rebuilt classifier on the rows that are in none of the sets.
    m : int or array
        The number of all rows, those in the sets included.
    delta : float or array, strictly between 0 and 1
    sizes : sequence of int
        The size of each set. The sets may overlap, and the data may choose their number.
    kept : int or array
        The number of rows in the union of the sets.
    bits : float or array
        The length of the message, in a prefix code that may depend on the sizes. It pays
        for all else that the data chose. For a list with one set to a term, a side for each
        row and a label for each term take ``sum(sizes) + len(sizes)`` bits.

    Examples
    --------
    Two terms, each from three rows, with 10 errors on the other 994:

    >>> bound = compression_tail_inverse(10, m=1000, delta=0.05, sizes=[3, 3], kept=6, bits=8)
    >>> round(bound, 4)
    0.0816
    """
    if isinstance(sizes, str) or not isinstance(sizes, Iterable):
        raise ValueError(f"sizes must hold one whole number for each set, not {sizes!r}")
    sets = [count(size, f"sizes[{i}]", 0) for i, size in enumerate(sizes)]
    largest = max(sets, default=0)
    bits = reals(bits, "bits", 0)

    def one(errors: int, m: int, delta: float, kept: int, bits: float) -> float:
        errors = count(errors, "errors", 0)
        m = count(m, "m")
        kept = count(kept, "kept", 0)
        is_union = largest <= kept <= sum(sets)
        require(is_union, f"max(sizes) <= kept <= sum(sizes) for sizes = {sets}", kept=kept)
        require(kept <= m, "kept <= m", SampleTooSmall, kept=kept, m=m)
        rest = m - kept
        require(
            errors <= rest, "errors <= m - kept", SampleTooSmall, errors=errors, m=m, kept=kept
        )
        if rest == 0:
            return 1.0
        price = (bits + _bits_of_sets(sets, m)) * _ROUND_UP
        return binomial_tail_inverse(errors, rest, delta, bits=price)

    return each(one, errors, m, confidence(delta), kept, bits)


def _bits_of_sets(sizes: list[int], m: int) -> float:
    """Return the price of naming the number of sets, the size of each, and its rows."""
    numbers = [math.log((a + 1) * (a + 2)) for a in (len(sizes), *sizes)]
    rows = [log_binomial(m, size) for size in sizes]
    return math.fsum(numbers + rows) / math.log(2)


def log_binomial(total: int, k: int) -> float:
    """Return ln C(total, k) to a few units in the last place.

    A difference of three log-gammas would lose every digit when k is small beside the total.
    """
    k = min(k, total - k)
    if k < _SMALL:
        return math.log(math.comb(total, k))
    rest = total - k
    entropy = k * math.log(total / k) - rest * math.log1p(-k / total)
    spread = math.log(2 * math.pi * k * (rest / total)) / 2
    return entropy - spread + _stirling(total) - _stirling(k) - _stirling(rest)


def _stirling(k: int) -> float:
    """Return ln k! less Stirling's approximation to it."""
    return sum(c * (1 / k) ** (2 * i + 1) for i, c in enumerate(_STIRLING))


def window(k: int) -> np.ndarray:
    """Return k, k - 1, ...: the indices i that matter in a sum t_k + t_(k-1) + ... + t_0.

    It is meant for terms whose ratio t_(i-1) / t_i is i times a factor that grows with i.
    Then j steps below the largest term they have shrunk by about exp(-j^2 / 2k), so the rest
    is lost in rounding, even if the largest lies ten standard deviations below k.
    """
    require(k <= 10**12, "a sum of at most 10^12 terms", terms=k)
    return np.arange(k, max(k - 20 * math.isqrt(k) - 50, 0), -1, dtype=np.float64)


def relative_sum(ratios: np.ndarray) -> float:
    """Return (t_k + t_(k-1) + ...) / t_k from the ratios t_(i-1) / t_i on the window."""
    return 1 + float(ratios.cumprod().sum())


def log_binomial_sum(total: int, d: int) -> float:
    """Return ln of C(total, 0) + ... + C(total, d)."""
    everything = total * math.log(2)
    if d >= total:
        return everything
    if 2 * d > total:
        missing = log_binomial_sum(total, total - d - 1)
        return everything + math.log1p(-math.exp(missing - everything))
    i = window(d)
    return log_binomial(total, d) + math.log(relative_sum(i / (float(total + 1) - i)))


def exact_binomial_sum(total: int, d: int) -> int:
    """Return C(total, 0) + ... + C(total, d)."""
    if d >= total:
        return 1 << total
    term = result = 1
    for i in range(d):
        term = term * (total - i) // (i + 1)
        result += term
    return result
