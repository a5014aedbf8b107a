"""Risk scores: whole points for a few conditions, and a risk for each band of their total."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.special import expit, log_expit

from tdlcore.algorithms.logistic import newton_path
from tdlcore.learn.fitting.budget import price_level, search_score
from tdlcore.learn.fitting.calibration import dispersion, gain_by_chance, shrunk
from tdlcore.learn.fitting.points import distinct_cases, roundings, without_condition
from tdlcore.models import MultilevelFunction

_POINT_PRICE = 0.25  # in nats, for each point on the card: enough to prefer a plainer one
_RIDGE = 0.05  # slight, but it keeps the curve finite if the totals separate the classes
_NEWTON_STEPS = 8
_CURVE_ROWS = 10  # a band's risk leans on the logistic curve as if that were so many more rows
# The curve is fitted to the same rows, so it is as sure as they are. Each band therefore also
# gets half a row of each class, as in Jeffreys' prior.
_PRIOR_ROWS = 0.5
_NAME_SHARE = 0.5  # one of N conditions must save this share of the ln N nats that name it
_CARD_PRICE = 1.5  # in nats, beyond those that name its conditions: noise seldom saves so much


class Bands(NamedTuple):
    """The least total of each band but the lowest, and the risk of each, both increasing."""

    thresholds: np.ndarray
    risks: np.ndarray


def real_weights(
    C: np.ndarray, y: np.ndarray, weight: np.ndarray, most: int, signs: np.ndarray
) -> np.ndarray:
    """Return a logistic regression on at most so many of the 0/1 columns of C."""
    if not C.shape[1] or y.min() == y.max():
        return np.zeros(C.shape[1])
    return search_score(2 * (C - np.average(C, 0, weight)), y, weight, most, signs)


def beyond_chance(C: np.ndarray, y: np.ndarray, weight: np.ndarray, offered: int) -> np.ndarray:
    """Mark the columns of C that tell more about y than the best of so many would by chance.

    The least useful are dropped in turn, and the cheapest of these sets is kept, at a price
    for each column. None is kept unless some set, of k columns, saves more logistic loss than
    the ``ln (offered choose k)`` nats that it takes to name them. A tiny sample pays less.

    >>> C = np.c_[np.arange(400) < 200, np.arange(400) % 2]
    >>> y = (np.arange(400) % 200 < np.repeat([60, 30], 200)).astype(int)
    >>> [beyond_chance(C, y, np.ones(400), offered).tolist() for offered in (10, 1000)]
    [[True, False], [False, False]]
    """
    marked = np.zeros(C.shape[1], dtype=bool)
    if not len(marked):
        return marked
    level = price_level(len(y))
    # Unequal weights let chance save more loss, by this factor.
    spread = weight * (y - np.average(y, weights=weight)) ** 2
    C, y, weight = _merged(C, y, weight / np.average(weight, weights=spread))

    def loss(used: list[int]) -> float:
        A = np.c_[C[:, used], np.ones(len(y))]
        v = newton_path(A, y, weight, _RIDGE, _NEWTON_STEPS)[-1]
        return -weight @ log_expit((2 * y - 1) * (A @ v))

    sets = [list(range(len(marked)))]
    while last := sets[0]:
        sets.insert(0, min(([j for j in last if j != dropped] for dropped in last), key=loss))
    savings = loss([]) - np.array(list(map(loss, sets)))
    sizes = np.arange(len(sets))
    names = np.array([math.log(math.comb(offered, k)) for k in range(len(sets))])
    if (savings > level * (names + _CARD_PRICE)).any():
        price = level * _NAME_SHARE * math.log(offered)
        marked[sets[np.argmax(savings - price * sizes)]] = True
    return marked


def _merged(
    C: np.ndarray, y: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the distinct labelled rows, and the total weight of each."""
    totals = pd.Series(weight).groupby([*C.T, y]).sum()
    cases = totals.index.to_frame().to_numpy(dtype=np.int64)
    return cases[:, :-1], cases[:, -1], totals.to_numpy()


def whole_points(
    w: np.ndarray, C: np.ndarray, y: np.ndarray, weight: np.ndarray, max_points: int
) -> np.ndarray:
    """Return the rounding of w whose total tells most about y, improved a point at a time."""
    card = np.zeros(len(w), dtype=np.int64)
    used = np.flatnonzero(w)
    if not len(used):
        return card
    C, y, weight = _merged(C[:, used], y, weight)

    def cost(points: np.ndarray) -> float:
        loss = -weight @ log_likelihoods(points, C, y, weight)(C)
        return loss + _POINT_PRICE * np.abs(points).sum()

    points = min(roundings(w[used], max_points), key=cost)
    while True:
        steps = np.diag(np.sign(points))
        near = [
            p for p in (*(points + steps), *(points - steps)) if 0 < abs(p).max() <= max_points
        ]
        best = min([points, *near], key=cost)
        if best is points:
            card[used] = points // np.gcd.reduce(points)
            return card
        points = best


def log_likelihoods(
    points: np.ndarray, C: np.ndarray, y: np.ndarray, weight: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """Fit a curve to the totals. Return how well it explains y if the conditions are others."""
    curve = _curve(C @ points, y, weight)
    return lambda others: log_expit((2 * y - 1) * curve(others @ points))


def _curve(
    totals: np.ndarray, y: np.ndarray, weight: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """Return the log-odds as a function of the total, by logistic regression."""
    centre = np.average(totals, weights=weight)
    reach = np.abs(totals - centre).max() or 1
    A = np.c_[(totals - centre) / reach, np.ones(len(y))]
    slope, offset = newton_path(A, y, weight, _RIDGE, _NEWTON_STEPS)[-1]
    return lambda total: slope * (total - centre) / reach + offset


def bands(
    totals: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray,
    least: int,
    size: int = 0,
    offered: int = 0,
) -> Bands:
    """Return bands of at least so many rows, and rounded risks that rise from each to the next.

    If these rows chose ``size`` conditions of those ``offered``, the risks allow for that.

    >>> totals = np.repeat([0, 1, 2, 3], 1000)
    >>> y = np.arange(4000) % 1000 < np.repeat([100, 400, 300, 900], 1000)
    >>> bands(totals, y.astype(int), np.ones(4000), least=10)
    Bands(thresholds=array([1, 3]), risks=array([0.1 , 0.35, 0.9 ]))
    """
    values, place, rows = np.unique(totals, return_inverse=True, return_counts=True)
    mass = np.bincount(place, weight)
    cases = np.bincount(place, weight * y)
    expected = mass * expit(_curve(values, cases / mass, mass)(values))
    starts = _starts_of_bands(rows, least)
    mass, cases, expected = (np.add.reduceat(a, starts) for a in (mass, cases, expected))
    leaning = min(_CURVE_ROWS, least)
    imagined_cases = leaning * expected / mass + _PRIOR_ROWS
    shares = (cases + imagined_cases) / (mass + leaning + 2 * _PRIOR_ROWS)
    pooled = isotonic_regression(shares, weights=mass)
    blocks = pooled.blocks[:-1]
    starts, shares = starts[blocks], pooled.x[blocks]
    tallies = np.add.reduceat(np.c_[np.maximum(mass - cases, 0), cases], blocks)
    by_chance = gain_by_chance([size], len(blocks) - 1, offered, whole=True) * dispersion(
        weight
    )
    shares = shrunk(np.c_[1 - shares, shares], tallies, by_chance if size else 0)[:, 1]
    risks = np.array(list(map(rounded, shares)))
    rises = np.flatnonzero(np.diff(risks)) + 1
    return Bands(values[starts[rises]], risks[np.append(0, rises)])


def _starts_of_bands(rows: np.ndarray, least: int) -> np.ndarray:
    """Join the smallest band to its smaller neighbour, until all have enough rows."""
    starts = np.arange(len(rows))
    while len(starts) > 1 and (sizes := np.add.reduceat(rows, starts)).min() < least:
        i = sizes.argmin()
        below, _, above = np.r_[np.inf, sizes, np.inf][i : i + 3]
        starts = np.delete(starts, i if below <= above else i + 1)
    return starts


def rounded(risk: float) -> float:
    """Keep two digits of the distance from 0 or 1: whole per cents, or finer near the ends."""
    distance = float(f"{np.clip(min(risk, 1 - risk), 1e-6, None):.2g}")
    return distance if risk <= 0.5 else round(1 - distance, 7)


def without_idle_conditions(f: MultilevelFunction, C: np.ndarray) -> MultilevelFunction:
    """Drop conditions, as if they never held or always did, while no row changes its band."""
    cases = distinct_cases(C)
    wanted = f.apply(cases)
    for j in np.argsort(np.abs(f.weights)):
        options = (
            MultilevelFunction(points, f.thresholds - fall, f.labels)
            for points, fall in without_condition(f.weights, j)
        )
        f = next((g for g in options if (g.apply(cases) == wanted).all()), f)
    return f
