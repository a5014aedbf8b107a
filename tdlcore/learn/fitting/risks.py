"""Risk scores: whole points for a few conditions, and a risk for each band of their total."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit, log_expit

from tdlcore.algorithms.logistic import newton_path
from tdlcore.learn.fitting.budget import Limits, Search, price_level
from tdlcore.learn.fitting.calibration import dispersion, gain_by_chance, shrunk
from tdlcore.learn.fitting.conditions import Offer, roundings, with_positive_points
from tdlcore.learn.fitting.newton import Fit, Problem
from tdlcore.learn.fitting.rows import merged
from tdlcore.learn.fitting.tidying import without_idle_weights
from tdlcore.learn.inputs import Sample
from tdlcore.models import DecisionList, MultilevelFunction
from tdlcore.tables.conditions import ConditionEncoder
from tdlcore.tables.encoding import Encoder

#: The conditions are chosen on no more distinct rows than this, half from each class.
MOST_ROWS = 12_000

# A risk score is fitted by the logistic loss. But people use it to put rows in order, so it
# is judged mostly by the pairs that it misplaces.
_LOSS_SHARE = 0.3
_PAIR_PRICE = 4  # at this price a condition saves about as much in pairs as it does in loss
_SEARCH_RIDGE = 25  # on 5,000 rows or more, and on fewer it is less in proportion
_POINT_PRICE = 0.25  # in nats, for each point on the card: enough to prefer a plainer one
_RIDGE = 0.05  # slight, but it keeps the curve finite if the totals separate the classes
_NEWTON_STEPS = 8
_CURVE_ROWS = 10  # a band's risk leans on the logistic curve as if that were so many more rows
_CARD_PRICE = 1.5  # in nats, beyond those that name its conditions: noise seldom saves so much


def fit_card(
    encoder: Encoder,
    sample: Sample,
    most_conditions: int,
    most_points: int,
    directions: Mapping[str, int],
    least: int,
) -> tuple[Encoder, DecisionList, np.ndarray]:
    """Return conditions, the bands of their total from the top down, and each one's risk.

    The risk is that of label 1, and may move with a column only in its given direction.
    """
    table, y, weights, _ = sample
    offer = Offer.of(encoder, sample, y, least, MOST_ROWS)
    offered = len(offer.conditions)
    found = _regression(offer, most_conditions, directions)
    offer = offer.only(found != 0)
    truths = ConditionEncoder(encoder.columns, tuple(offer.conditions)).transform(table)
    w = beyond_chance(truths, y, weights, offered)
    kept = w * found[found != 0] > 0  # a weight that has changed its sign may defy a direction
    offer = offer.only(kept)
    points = _whole_points(w[kept], offer.C, offer.y, offer.weight, most_points)
    curve = _curve(offer.C @ points, offer.y, offer.weight)
    chosen = offer.with_better_cuts(
        encoder, lambda C: log_expit((2 * offer.y - 1) * curve(C @ points))
    )
    C = chosen.transform(table)
    thresholds, risks = bands((C @ points).astype(int), y, weights, least, len(points), offered)
    f = without_idle_weights(MultilevelFunction(points, thresholds, np.zeros(len(risks))), C)
    return *with_positive_points(chosen, f.to_list(), table, least), risks[::-1]


def _regression(offer: Offer, most: int, directions: Mapping[str, int]) -> np.ndarray:
    """Return a logistic regression on at most so many of the conditions."""
    # False comes before True, and an empty cell has no place in the order.
    signs = [
        directions.get(column.name, 0)
        * (kind == "from" or (True in categories) - (False in categories))
        for column, kind, _, categories, _ in offer.conditions
    ]
    m = offer.weight.sum()
    problem = Problem(offer.Z, offer.y, offer.weight, 0, _SEARCH_RIDGE * min(1, m / 5000))

    def loss_and_pairs(fit: Fit) -> float:
        """A pair is misplaced if the row of label 0 scores higher. A tie counts as a half."""
        place = np.unique(fit.excess[0], return_inverse=True)[1]
        zeros, ones = (np.bincount(place, problem.weight * (problem.y == c)) for c in (0, 1))
        return _LOSS_SHARE * fit.cost + _PAIR_PRICE * zeros @ (ones.cumsum() - ones / 2) / m

    search = Search(problem, loss_and_pairs, Limits(1, most), np.array(signs))
    return search.run().weights.sum(axis=0)  # there is one test, or none


def beyond_chance(C: np.ndarray, y: np.ndarray, weight: np.ndarray, offered: int) -> np.ndarray:
    """Return a logistic regression on the columns of C that beat chance.

    The least useful are dropped in turn, and the cheapest of these sets is kept, at a price
    for each column. None is kept unless some set, of k columns, saves more logistic loss than
    the ``ln (offered choose k)`` nats that it takes to name them. A tiny sample pays less.
    The other columns get the weight 0.

    >>> C = np.c_[np.arange(400) < 200, np.arange(400) % 2]
    >>> y = (np.arange(400) % 200 < np.repeat([60, 30], 200)).astype(int)
    >>> [beyond_chance(C, y, np.ones(400), offered).round(1).tolist() for offered in (10, 1000)]
    [[0.9, 0.0], [0.0, 0.0]]
    """
    w = np.zeros(C.shape[1])
    if not C.size:
        return w
    level = price_level(len(y))
    # Unequal weights let chance save more loss, by their mean under this spread.
    spread = weight * (y - np.average(y, weights=weight)) ** 2
    C, y, weight = _totalled(C, y, weight / np.average(weight, weights=spread))

    def fit(used: list[int]) -> tuple[float, list[int], np.ndarray]:
        A = np.c_[C[:, used], np.ones(len(y))]
        v = newton_path(A, y, weight, _RIDGE, _NEWTON_STEPS)[-1]
        return -weight @ log_expit((2 * y - 1) * (A @ v)), used, v[:-1]

    fits = [fit(list(range(len(w))))]
    while last := fits[0][1]:
        fits.insert(0, min(fit([j for j in last if j != dropped]) for dropped in last))
    savings = np.array([fits[0][0] - loss for loss, *_ in fits]) / level
    if any(s > math.log(math.comb(offered, k)) + _CARD_PRICE for k, s in enumerate(savings)):
        _, used, v = fits[np.argmax(savings - math.log(offered) / 2 * np.arange(len(fits)))]
        w[used] = v
    return w


def _totalled(C: np.ndarray, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the distinct labelled rows, and the total weight of each."""
    rows, example = merged(C, y)
    return C[rows], y[rows], np.bincount(example, weight)


def _whole_points(
    w: np.ndarray, C: np.ndarray, y: np.ndarray, weight: np.ndarray, most: int
) -> np.ndarray:
    """Return the rounding of w whose total tells most about y."""
    if not len(w):
        return np.zeros(0, int)
    C, y, weight = _totalled(C, y, weight)

    def cost(points: np.ndarray) -> float:
        log_odds = _curve(C @ points, y, weight)(C @ points)
        return _POINT_PRICE * np.abs(points).sum() - weight @ log_expit((2 * y - 1) * log_odds)

    points = min(roundings(w, most), key=cost)
    return points // np.gcd.reduce(points)


def bands(
    totals: np.ndarray, y: np.ndarray, weight: np.ndarray, least: int, size: int, offered: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the least total of each band but the lowest, and the risks, which rise.

    A band has at least so many rows. The risks allow for these rows having chosen ``size``
    conditions of those ``offered``.

    >>> totals = np.repeat([0, 1, 2, 3], 1000)
    >>> y = np.arange(4000) % 1000 < np.repeat([100, 400, 300, 900], 1000)
    >>> bands(totals, y.astype(int), np.ones(4000), least=10, size=2, offered=2)
    (array([1, 3]), array([0.1 , 0.35, 0.9 ]))
    """
    values, place, rows = np.unique(totals, return_inverse=True, return_counts=True)
    mass = np.bincount(place, weight)
    cases = np.bincount(place, weight * y)
    expected = mass * expit(_curve(values, cases / mass, mass)(values))
    starts = _starts_of_bands(rows, least)
    mass, cases, expected = np.add.reduceat([mass, cases, expected], starts, axis=1)
    # The curve is fitted to the same rows, so it is as sure as they are. Each band therefore
    # also gets half a row of each class, as in Jeffreys' prior.
    leaning = min(_CURVE_ROWS, least)
    shares = (cases + leaning * expected / mass + 0.5) / (mass + leaning + 1)
    pooled = isotonic_regression(shares, weights=mass)
    blocks = pooled.blocks[:-1]
    tallies = np.add.reduceat(np.c_[np.maximum(mass - cases, 0), cases], blocks)
    luck = gain_by_chance([size], len(blocks) - 1, offered, whole=True) * dispersion(weight)
    shares = shrunk(np.c_[1 - pooled.x, pooled.x][blocks], tallies, luck)[:, 1]
    risks, first = np.unique(list(map(rounded, shares)), return_index=True)
    return values[starts[blocks][first[1:]]], risks


def _curve(
    totals: np.ndarray, y: np.ndarray, weight: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """Return the log-odds as a function of the total, by logistic regression."""
    centre = np.average(totals, weights=weight)
    reach = np.abs(totals - centre).max() or 1
    A = np.c_[(totals - centre) / reach, np.ones(len(y))]
    slope, offset = newton_path(A, y, weight, _RIDGE, _NEWTON_STEPS)[-1]
    return lambda total: slope * (total - centre) / reach + offset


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
