"""Bounds in which the ratio of radius to margin takes the place of the dimension.

They assume that every weight vector has norm at most 1, and that the whole distribution,
not only the sample, lies within ``radius`` of the origin. The last one, from PAC-Bayes,
takes points of norm 1 instead, and charges for the norms of the weights.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from tdlcore._checks import check_choice
from tdlcore.bounds._arguments import (
    Value,
    confidence,
    counts,
    plain,
    reals,
    require,
    sample_sizes,
)
from tdlcore.bounds.tails import kl_tail_inverse
from tdlcore.bounds.uniform import LN2, deviation


def _finite_ratio(radius: np.ndarray, gamma: np.ndarray) -> np.ndarray:
    """Return R / gamma, if it is so small that its square is far from overflow."""
    require(radius / 1e100 <= gamma, "radius / margin <= 1e100", radius=radius, margin=gamma)
    return radius / gamma


def _ratio(radius: ArrayLike, gamma: np.ndarray, free: bool) -> np.ndarray:
    """Return R / gamma. A free margin is rounded down to a power of 2, so at worst halved."""
    radius = reals(radius, "radius")
    require(radius >= 1, "radius >= 1 (rescale the points)", radius=radius)
    require((gamma > 0) & (gamma <= 1), "0 < margin <= 1", margin=gamma)
    return _finite_ratio(radius, gamma) * (2 if free else 1)


def _log_cover(m: np.ndarray, r: np.ndarray, cover: str) -> np.ndarray:
    """Bound ln of the size of a cover of the unit weights on 2m points, at half the margin."""
    check_choice(cover, "cover", ("zhang", "greedy"))
    if cover == "greedy":
        return 4 * r**2 * np.log1p(4 * m)
    return 144 * r**2 * np.log1p((32 * r + 12) * m)


def _printed(bits: np.ndarray, zero_error: bool) -> np.ndarray:
    """Return a count of bits in nats. The published square roots omit the factor ln 2."""
    return bits * LN2 if zero_error else bits


def list_margin_bound(
    m: ArrayLike,
    radius: ArrayLike,
    margins: ArrayLike,
    delta: ArrayLike,
    *,
    s: ArrayLike | None = None,
    zero_error: bool = False,
    free: bool = False,
    sharp: bool = False,
    cover: str = "zhang",
) -> Value:
    r"""Bound the true error less the margin error, for all lists with unit-norm weights.

    With probability 1 - delta over m examples, that difference is below

    .. math::
        \sqrt{\frac8m \Big(576 \sum_i \frac{R^2}{\gamma_i^2} \log_2(8m)
        + \ln\frac2\delta\Big)}.

    Unless ``free`` is set, s and the margins must be chosen before the sample is seen.
    Every form also holds for the smaller ``margin_error(..., safe=True)``.

    Parameters
    ----------
    m : int or array
    radius : float or array, at least 1
        No point of the distribution is further than this from the origin.
    margins : array of shape (..., s), each in (0, 1]
        One margin for each test. The other axes broadcast.
    delta : float or array, strictly between 0 and 1
    s : int or array, optional
        The number of tests, if they share one margin: a number, or an array (..., 1).
    zero_error : bool
        For lists with no margin error: 2/m times the bracket, with logarithms to base 2.
    free : bool
        s and the margins may depend on the data. Each margin is halved, and
        :math:`\ln(2s^2) + \sum_i \ln(4/\gamma_i)` joins the bracket.
    sharp : bool
        Charge each test :math:`144r^2\ln((32r+12)m+1)` plus :math:`\ln(8m+2)`, where
        :math:`r = R/\gamma_i`, as Zhang's covering bound gives directly.
    cover : {"zhang", "greedy"}
        ``"greedy"`` gives the sharp form with :math:`4r^2\ln(4m+1)` for its first term, by
        the cover that the chapter on margins constructs. That term is 36 times smaller
        than Zhang's, or better.

    Examples
    --------
    >>> round(list_margin_bound(m=10**7, radius=1, margins=[0.5, 0.25], delta=0.05), 4)
    0.4919
    >>> round(list_margin_bound(m=10**7, radius=1, margins=0.5, s=3, delta=0.05, sharp=True), 4)
    0.1683
    """
    m = sample_sizes(m)
    gamma = reals(margins, "margins")
    if s is None and not gamma.ndim:
        raise ValueError("margins must hold one margin for each test; a single number needs s")
    gamma = np.atleast_1d(gamma)
    given = gamma.shape[-1]
    s = counts(given if s is None else s, "s")
    require((s == given) | (given == 1), "one margin, or one for each test", s=s, margins=given)
    r = _ratio(np.asarray(radius)[..., None], gamma, free)
    sizes = m[..., None]
    if sharp or cover != "zhang":
        per_test = _log_cover(sizes, r, cover) + np.log(8 * sizes + 2)
    else:
        per_test = _printed(576 * r**2 * np.log2(8 * sizes), zero_error)
    cost = s * per_test.mean(axis=-1) + LN2
    if free:
        cost = cost + s * np.log(4 / gamma).mean(axis=-1) + np.log(2 * s**2)
    return deviation(m, cost, delta, zero_error)


def list_rademacher_bound(
    m: ArrayLike, radius: ArrayLike, margin: ArrayLike, s: ArrayLike, delta: ArrayLike
) -> Value:
    r"""Bound the true error less the margin error, for all lists, by Rademacher averages.

    With probability 1 - delta over m examples, for every list of at most s terms with
    unit-norm weights, that difference is at most

    .. math::
        \frac{4sR}{\gamma\sqrt m} + \sqrt{\frac1{2m} \ln\frac{2^{s-1}}\delta}.

    This holds for ``margin_error(..., safe=True)``, and so for the plain margin error too.
    Both s and the margin must be chosen before the sample is seen.

    Parameters
    ----------
    m : int or array
    radius : float or array, positive
        No point of the distribution is further than this from the origin.
    margin : float or array, in (0, radius]
        The margin that all tests share. An array gives one bound for each entry. If the
        s tests have different margins, each at most the radius, pass their harmonic mean.
    s : int or array
        The number of terms.
    delta : float or array, strictly between 0 and 1

    Examples
    --------
    >>> round(list_rademacher_bound(m=10**6, radius=1, margin=0.2, s=3, delta=0.05), 4)
    0.0615
    """
    m = sample_sizes(m)
    radius = reals(radius, "radius")
    gamma = reals(margin, "margin")
    s = counts(s, "s")
    require(radius > 0, "radius > 0", radius=radius)
    require(
        (gamma > 0) & (gamma <= radius), "0 < margin <= radius", margin=gamma, radius=radius
    )
    average = 2 * s * _finite_ratio(radius, gamma) / np.sqrt(m)
    nats = (s - 1) * LN2 - np.log(confidence(delta))
    return plain(2 * average + np.sqrt(nats / (2 * m)))


def multilevel_margin_bound(
    m: ArrayLike,
    radius: ArrayLike,
    margin: ArrayLike,
    s: ArrayLike,
    delta: ArrayLike,
    *,
    zero_error: bool = False,
    free: bool = False,
    sharp: bool = False,
    cover: str = "zhang",
) -> Value:
    r"""Bound the true error less the margin error, for s-level functions with a unit weight.

    With probability 1 - delta over m examples, that difference is below

    .. math::
        & \sqrt{\frac8m \Big(A + s\ln\frac{10R}{\gamma} + \ln\frac2\delta\Big)}, \\
        & A = 1152 \frac{R^2}{\gamma^2} \log_2(9m).

    Unless ``free`` is set, s and the margin must be chosen before the sample is seen.

    Parameters
    ----------
    m : int or array
    radius : float or array, at least 1
        No point of the distribution is further than this from the origin.
    margin : float or array, in (0, 1]
    s : int or array
        The number of planes.
    delta : float or array, strictly between 0 and 1
    zero_error : bool
        For functions with no margin error: 2/m times the bracket, with logarithms to base 2.
    free : bool
        s and the margin may depend on the data. The margin is halved, and
        :math:`\ln(2s^2) + \ln(4/\gamma)` joins the bracket.
    sharp : bool
        Replace the first two terms by :math:`144r^2\ln((32r+12)m+1)` plus
        :math:`s\ln(4m+1) + \ln 2`, where :math:`r = R/\gamma`. This is smaller unless s is
        far above :math:`r^2`.
    cover : {"zhang", "greedy"}
        ``"greedy"`` gives the sharp form with :math:`4r^2\ln(4m+1)` for its first term, by
        the cover that the chapter on margins constructs. That term is 36 times smaller
        than Zhang's, or better.

    Examples
    --------
    >>> round(multilevel_margin_bound(m=10**8, radius=1, margin=0.5, s=3, delta=0.05), 4)
    0.1047
    """
    m = sample_sizes(m)
    gamma = reals(margin, "margin")
    s = counts(s, "s")
    r = _ratio(radius, gamma, free)
    if sharp or cover != "zhang":
        cost = _log_cover(m, r, cover) + s * np.log(4 * m + 1) + LN2
    else:
        cost = _printed(1152 * r**2 * np.log2(9 * m), zero_error) + s * np.log(10 * r)
    if free:
        cost = cost + np.log(4 / gamma) + np.log(2 * s**2)
    return deviation(m, cost + LN2, delta, zero_error)


def margin_tail_inverse(
    loss: ArrayLike,
    m: ArrayLike,
    delta: ArrayLike,
    *,
    norm: ArrayLike,
    s: ArrayLike,
    kappa: ArrayLike,
) -> Value:
    r"""Bound the true error of a list by its loss under Gaussian noise, by PAC-Bayes.

    Let every point z have norm 1, and let test i be :math:`\langle a_i, z\rangle \ge 0`.
    With probability 1 - delta over m examples, whatever the vectors :math:`a_i`, the list
    itself has a true error of at most

    .. math::
        & \mathrm{kl}^{-1}(L, K/m) \,/\, \Phi(\kappa)^s, \\
        & K = \frac12 \sum_i \|a_i\|^2 + \ln\frac{2\sqrt m}\delta.

    The labels, the default, s and kappa must be chosen before the sample is seen, or share
    delta among their choices. ``learn.large_margin_list`` does that, and minimises the bound.

    Parameters
    ----------
    loss : float or array, from 0 to 1
        L. Add a standard normal number to each :math:`\langle a_i, z\rangle`. L is the mean,
        over the sample, of the probability that the list is then wrong, or that moving these
        numbers by less than kappa would make it so.
    m : int or array
        The book states the theorem for m >= 8. For smaller m, the one step that needs this
        has been checked directly.
    delta : float or array, strictly between 0 and 1
    norm : float or array
        The root of :math:`\sum_i \|a_i\|^2`.
    s : int or array
        The number of terms.
    kappa : float or array, at least 0

    Examples
    --------
    >>> round(margin_tail_inverse(0.05, m=1000, delta=0.05, norm=10, s=2, kappa=2), 4)
    0.1655
    """
    kappa = reals(kappa, "kappa", 0)
    nats = reals(norm, "norm") ** 2 / 2 + np.log(2 * np.sqrt(counts(m, "m")))
    noisy = kl_tail_inverse(loss, m, delta, bits=nats / LN2)
    return plain(noisy / ndtr(kappa) ** counts(s, "s"))
