"""Move the planes of a list away from the sample, without changing the label of any row."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_matrix, as_points
from tdlcore._progress import progress
from tdlcore.algorithms.chopping.separation import least_distance
from tdlcore.models.arithmetic import ordered_sums, threshold_between
from tdlcore.models.lists import DecisionList
from tdlcore.models.sample import plane_distances
from tdlcore.models.threshold import ThresholdFunction

_TOLERANCE = 1e-9  # a smaller relative gain does not count as one
_ROUNDS = 200  # the most steps that one search for a direction takes
_TURNS = 10  # the most times that one plane is turned and slid in alternation


def widen_margins(f: DecisionList, X: ArrayLike) -> DecisionList:
    """Return a list with the same labels on X as f, whose planes are further from the rows.

    The margin of a test is the distance from its plane to the nearest row, whichever term
    takes that row. No margin shrinks. Each plane is turned to the widest position for its
    split of the rows, as in a support vector machine, and slides past rows whose label does
    not depend on it. A test that can be constant becomes so, and then has no plane.

    The search is local: another list may have wider margins. Distances are Euclidean, so
    put the features on comparable scales first. A margin below about 1e-7 of the extent of
    the data may not be widened in full.

    Examples
    --------
    >>> X, f = [[0, 0], [0, 2], [4, 0], [4, 2]], DecisionList([[1, 1]], [3.9], [1])
    >>> plane_distances(f, X).min(axis=0).round(2)
    array([0.07])
    >>> plane_distances(widen_margins(f, X), X).min(axis=0).round(2)
    array([2.])
    """
    if not isinstance(f, DecisionList):
        raise ValueError(f"f must be a DecisionList, not {type(f).__name__}")
    points = as_points(X, f.n_features)
    if not len(points):
        raise ValueError("the sample has no rows")
    taken = f.apply(points)
    terms = list(f.terms)
    later = np.full(len(points), f.default)  # the labels that the later terms give
    for i in progress(range(len(f))[::-1], "widening"):
        test, label = terms[i]
        test = _widest(test, points, pinned=(taken >= i) & (later != label))
        terms[i] = (test, label)
        later = np.where(test.predict(points), label, later)
    return DecisionList.from_terms(terms, f.n_features, f.default)


def _widest(test: ThresholdFunction, X: np.ndarray, pinned: np.ndarray) -> ThresholdFunction:
    """Return the widest test found that agrees with this one on the pinned rows."""
    fires = test.predict(X) == 1
    points = as_matrix(X)
    above = pinned & fires
    below = pinned & ~fires
    if not above.any() or not below.any():
        return ThresholdFunction(np.zeros(X.shape[1]), -1.0 if above.any() else 1.0)
    own = test.weights.astype(np.float64)
    own /= np.abs(own).max()
    starts = (
        own / np.linalg.norm(own),
        _widest_direction(points[fires], points[~fires]),
        _widest_direction(points[above], points[below]),
    )
    rivals = [test, *(t for w in starts for t in _climb(points, w, above, below))]
    faithful = (t for t in rivals if np.array_equal(t.predict(X[pinned]), fires[pinned]))
    return max(faithful, key=lambda t: plane_distances(t, points).min())


def _climb(
    X: np.ndarray, w: np.ndarray, above: np.ndarray, below: np.ndarray
) -> Iterator[ThresholdFunction]:
    """Slide a plane to the widest gap allowed, turn it to suit that split, and repeat."""
    record = 0.0
    for _ in range(_TURNS):
        sums = ordered_sums(w[None], X)[0]
        between = np.sort(sums[(sums[below].max() <= sums) & (sums <= sums[above].min())])
        gaps = np.diff(between / 2)  # halves cannot overflow
        if gaps.max(initial=0) <= record * (1 + _TOLERANCE):
            return
        record = gaps.max()
        j = gaps.argmax()
        yield ThresholdFunction(w, threshold_between(between[j], between[j + 1]))
        w = _widest_direction(X[sums > between[j]], X[sums <= between[j]])


def _widest_direction(upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    """Return the unit vector along the shortest segment between the two convex hulls.

    That segment is the point nearest to the origin in the hull of all differences of an
    upper and a lower row. Few differences matter, so they are brought in as they are needed.
    """
    n = upper.shape[1]
    origin = upper[0] / 2
    upper = upper / 2 - origin
    lower = lower / 2 - origin
    extent = max(np.abs(upper).max(), np.abs(lower).max()) or 1.0
    upper = upper / extent
    lower = lower / extent
    pairs = upper[:1] - lower[:1]
    w = np.zeros(n)
    record = np.inf
    for _ in range(_ROUNDS):
        nearest, shares = least_distance(pairs)
        nearest /= shares.sum() or 1
        distance = float(np.linalg.norm(nearest))
        if not 0 < distance < record:
            break
        w = nearest / distance
        record = distance
        lowest = upper[np.argsort(upper @ w)[:n]]
        highest = lower[np.argsort(lower @ -w)[:n]]
        if (lowest[0] - highest[0]) @ w >= distance * (1 - _TOLERANCE):
            break
        pairs = np.vstack([pairs[shares > 0], lowest - highest[0], lowest[0] - highest[1:]])
    return w
