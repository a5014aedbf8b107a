"""Upper bounds on the growth function, and the VC dimension that they imply.

Each function returns an exact Python integer (a float where the formula holds the number e)
or, with ``log=True``, its natural logarithm. Values of more than 250,000 bits, and floats
that would overflow, are given only as logarithms. Phi(N, d) is ``binomial_sum(N, d)``.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import check_choice
from tdlcore.bounds._arguments import SampleTooSmall, Value, count, each, require
from tdlcore.bounds.tails import exact_binomial_sum, log_binomial, log_binomial_sum

MAX_BITS = 250_000


class _Sum(NamedTuple):
    """The factor (times * Phi(total, d)) ** power."""

    times: int
    total: int
    d: int
    power: int = 1


def _product(log: bool, *factors: _Sum) -> float:
    size = sum(p * (math.log(c) + log_binomial_sum(total, d)) for c, total, d, p in factors)
    if log:
        return size
    if size > MAX_BITS * math.log(2):
        raise ValueError(f"the exact value has more than {MAX_BITS:,} bits: use log=True")
    return math.prod((c * exact_binomial_sum(total, d)) ** p for c, total, d, p in factors)


def _real(log: bool, logarithm: float) -> float:
    try:
        return logarithm if log else math.exp(logarithm)
    except OverflowError:
        raise ValueError("the value overflows a float: use log=True") from None


def _closed_form(m: int, n: int) -> float:
    """Return ln of (e (m - 1) / n)^n, which exceeds Phi(m - 1, n)."""
    require(m > n, "m > n", SampleTooSmall, m=m, n=n)
    return n * (1 + math.log((m - 1) / n))


def _baum_haussler(m: int, n: int, s: int, log: bool) -> float:
    weights = n * s + 2 * s + 1
    require(m >= weights, "m >= ns + 2s + 1", SampleTooSmall, m=m, n=n, s=s)
    return _real(log, weights * (1 + math.log(m * (s + 1) / weights)))


def _planes(m: int, n: int, s: int, log: bool) -> float:
    return _product(log, _Sum(2, s * m - 1, n + s - 1))


def _orderings(m: int, n: int, s: int, log: bool) -> float:
    require(m >= 2, "m >= 2", SampleTooSmall, m=m)
    return _product(log, _Sum(2, m - 1, s), _Sum(1, math.comb(m, 2) - 1, n - 1))


def _swaps(m: int, n: int, s: int, log: bool) -> float:
    require(n == 2, "n = 2", n=n)
    require(m >= 3, "m >= 3", SampleTooSmall, m=m)

    def with_gains(start: _Sum, swaps: int) -> float:
        """Add the 2 C(m - 3, s - 1) labellings that each swap gains."""
        value = _product(log, start)
        if s - 1 > m - 3:
            return value
        if log:
            return float(np.logaddexp(value, math.log(2 * swaps) + log_binomial(m - 3, s - 1)))
        return value + 2 * swaps * math.comb(m - 3, s - 1)

    bound = with_gains(_Sum(2, m - 1, s), math.comb(m, 2) - 1)
    if s in (2, 3):
        return min(bound, with_gains(_Sum(2, m, s - 1), math.comb(m, 2)))
    return bound


def _best(m: int, n: int, s: int, log: bool) -> float:
    return min(_planes(m, n, s, log), _orderings(m, n, s, log) if m > 1 else math.inf)


_Methods = dict[str, Callable[[int, int, int, bool], float]]
_THRESHOLD: _Methods = {
    "exact": lambda m, n, s, log: _product(log, _Sum(2, m - 1, n)),
    "published": lambda m, n, s, log: _real(log, math.log(2) + _closed_form(m, n)),
}
_LIST: _Methods = {
    "product": lambda m, n, s, log: _product(log, _Sum(4, m - 1, n, s)),
    "published": lambda m, n, s, log: _real(log, s * (math.log(4) + _closed_form(m, n))),
    "network": lambda m, n, s, log: _product(log, _Sum(2, m - 1, n, s), _Sum(2, m - 1, s)),
    "baum_haussler": _baum_haussler,
}
_MULTILEVEL: _Methods = {
    "best": _best,
    "published": lambda m, n, s, log: _product(log, _Sum(2, s * m, n + s - 1)),
    "planes": _planes,
    "orderings": _orderings,
    "swaps": _swaps,
}


def _evaluate(methods: _Methods, method: str, log: bool, *sizes: ArrayLike) -> Value:
    check_choice(method, "method", methods)

    def one(m: int, n: int, s: int) -> float:
        return methods[method](count(m, "m"), count(n, "n"), count(s, "s"), log)

    return each(one, *sizes, dtype=float if log else object)


def binomial_sum(total: ArrayLike, d: ArrayLike, *, log: bool = False) -> Value:
    r"""Return :math:`\Phi(N, d) = \sum_{i \le d} \binom{N}{i}` for N = total, or its logarithm.

    By Sauer's lemma this bounds the growth function of any class of VC dimension d.

    >>> binomial_sum(10, 2)
    56
    """

    def one(total: int, d: int) -> float:
        return _product(log, _Sum(1, count(total, "total", 0), count(d, "d", 0)))

    return each(one, total, d, dtype=float if log else object)


def threshold_growth(
    m: ArrayLike, n: ArrayLike, *, method: str = "exact", log: bool = False
) -> Value:
    r"""Return the growth function of the threshold functions on R^n.

    Parameters
    ----------
    m, n : whole numbers, at least 1
    method : {"exact", "published"}
        The count :math:`2\Phi(m-1, n)`, or its bound :math:`2(e(m-1)/n)^n` for m > n.
    log : bool
        Return the natural logarithm.

    Examples
    --------
    >>> threshold_growth(4, 2)
    14
    """
    return _evaluate(_THRESHOLD, method, log, m, n, 1)


def list_growth(
    m: ArrayLike, n: ArrayLike, s: ArrayLike, *, method: str = "product", log: bool = False
) -> Value:
    r"""Bound the growth function of the lists of at most s terms on R^n.

    Parameters
    ----------
    m, n, s : whole numbers, at least 1
    method : {"product", "published", "network", "baum_haussler"}
        * ``"product"``, the smallest if m >= s: :math:`(4\Phi(m-1, n))^s`.
        * ``"published"``: :math:`4^s (e(m-1)/n)^{ns}`, for m > n.
        * ``"network"``, unit by unit: :math:`(2\Phi(m-1, n))^s \cdot 2\Phi(m-1, s)`.
        * ``"baum_haussler"``, the closed form for that network:
          :math:`(em(s+1)/W)^W`, for :math:`m \ge W = ns + 2s + 1`.
    log : bool
        Return the natural logarithm.

    Examples
    --------
    >>> list_growth(9, 2, 3)
    3241792
    >>> round(list_growth(10**6, 30, 10, method="published", log=True), 2)
    3438.16
    """
    return _evaluate(_LIST, method, log, m, n, s)


def multilevel_growth(
    m: ArrayLike, n: ArrayLike, s: ArrayLike, *, method: str = "best", log: bool = False
) -> Value:
    r"""Bound the growth function of the s-level functions on R^n.

    Parameters
    ----------
    m, n, s : whole numbers, at least 1
    method : {"best", "published", "planes", "orderings", "swaps"}
        * ``"published"``, Anthony's: :math:`2\Phi(sm, n+s-1)`.
        * ``"planes"``, what its proof gives: :math:`2\Phi(sm-1, n+s-1)`.
        * ``"orderings"``, twice Olafsson and Abu-Mostafa's as the talk quotes it:
          :math:`2\Phi(m-1, s)\,\Phi(\binom{m}{2}-1, n-1)`, for :math:`m \ge 2`.
        * ``"best"``: the smaller of the last two, which hold for every n.
        * ``"swaps"``, a sharper count for n = 2 and :math:`m \ge 3`:
          :math:`2\Phi(m-1, s) + 2(\binom{m}{2}-1)\binom{m-3}{s-1}`. If s is 2 or 3, the
          smaller of that and :math:`2\Phi(m, s-1) + 2\binom{m}{2}\binom{m-3}{s-1}`.
    log : bool
        Return the natural logarithm.

    Examples
    --------
    >>> multilevel_growth(9, 2, 3), multilevel_growth(9, 2, 3, method="published")
    (6696, 41708)
    >>> multilevel_growth(9, 2, 3, method="swaps")
    1172
    """
    return _evaluate(_MULTILEVEL, method, log, m, n, s)


def multilevel_vc_dimension(n: int, s: int) -> tuple[int, int]:
    r"""Return a lower and an upper bound on the VC dimension of s-level functions on R^n.

    The lower is :math:`\max(n + s,\ n\lfloor\log_2(s+1)\rfloor + 1)`. The upper is an m for
    which ``multilevel_growth`` shows that m + 1 points have fewer than 2^(m+1) labellings.
    Both are n + s if n or s is 1. Neither uses the sharper results that the book proves for
    the plane alone: the dimension is 6 for n = s = 2, and 10 or 11 for n = 2 and s = 3.

    >>> multilevel_vc_dimension(n=10, s=3)
    (21, 62)
    """
    n = count(n, "n")
    s = count(s, "s")
    lower = max(n + s, n * ((s + 1).bit_length() - 1) + 1)
    if min(n, s) == 1:
        return lower, lower

    def too_many(m: int) -> bool:
        excess = _best(m, n, s, True) - m * math.log(2)
        if abs(excess) > 1e-12 * m:
            return excess < 0
        # Too close for floats. Integers (under 20m bits) decide, or else "no" is safe.
        return m <= MAX_BITS // 20 and _best(m, n, s, False) < 1 << m

    high = lower + 1
    while not too_many(high):
        high *= 2
    return lower, bisect_left(range(high), True, lo=lower + 1, key=too_many) - 1
