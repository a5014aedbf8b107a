"""Lists whose tests add small whole points for yes/no conditions.

The conditions are the 0/1 columns of a matrix C. A negative weight stands for points on the
opposite condition.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from tdlcore.learn.fitting.budget import Limits, search_list
from tdlcore.learn.fitting.thresholds import stakes
from tdlcore.learn.fitting.tidying import ending_the_other_way, without_weak_rules
from tdlcore.models import DecisionList

#: The most points for one condition in a list.
MAX_POINTS = 5

_POINT_PRICE = 0.3  # in errors, for each further point of a test's heaviest condition


def search_points(
    C: np.ndarray, y: np.ndarray, weight: np.ndarray, limits: Limits
) -> DecisionList:
    """Search with real weights, and then give one test after another whole ones."""
    Z = 2 * (C - np.average(C, 0, weight))
    planes, outcomes = search_list(Z, y, weight, limits)
    fired = planes[:, :-1] @ Z.T + planes[:, -1:] >= 0
    points = np.zeros((len(planes), C.shape[1]), dtype=np.int64)
    thresholds = np.zeros(len(planes), dtype=np.int64)
    for i, w in enumerate(planes[:, :-1]):
        at_stake = stakes(i, fired, outcomes, y) * weight
        used = np.flatnonzero(w)
        points[i, used], thresholds[i] = _best_points(w[used], C[:, used], at_stake)
        fired[i] = C[:, used] @ points[i, used] >= thresholds[i]
    return DecisionList(points, thresholds, outcomes[:-1], outcomes[-1])


def roundings(w: np.ndarray, most: int) -> Iterator[np.ndarray]:
    """Yield whole multiples of w, nearly, from 1 point for the heaviest weight up to ``most``.

    No weight becomes 0.

    >>> [points.tolist() for points in roundings(np.array([0.9, -0.5, 0.1]), 2)]
    [[1, -1, 1], [2, -1, 1]]
    """
    tops = np.arange(1, most + 0.5, 0.2)
    sizes = np.rint(np.outer(tops, np.abs(w) / np.abs(w).max())).clip(1, most)
    yield from (np.unique(sizes, axis=0) * np.sign(w)).astype(np.int64)


def _best_points(w: np.ndarray, C: np.ndarray, at_stake: np.ndarray) -> tuple[np.ndarray, int]:
    """Return the rounding of w, and the threshold, that win most of what is at stake."""
    best = -np.inf
    for points in roundings(w, MAX_POINTS):
        totals = C @ points
        lowest = totals.min()
        won = np.bincount(totals - lowest, at_stake)[::-1].cumsum()[::-1]
        if (gain := won.max() - _POINT_PRICE * np.abs(points).max()) > best:
            best = gain
            found = points, lowest + won.argmax()
    return found


def tidy_points(
    f: DecisionList, C: np.ndarray, y: np.ndarray, weight: np.ndarray, least: np.ndarray
) -> DecisionList:
    """Return the list with nothing weak or idle. Its last term takes less than the default."""
    cases = distinct_cases(C)
    while True:
        f = without_weak_rules(f, C, y, weight, least)
        wanted = f.predict(cases)
        plainer = next((g for g in _plainer(f) if (g.predict(cases) == wanted).all()), None)
        if plainer is None:
            break
        f = plainer
    taken = np.bincount(f.apply(C), minlength=len(f) + 1)
    if not len(f) or taken[-2] <= taken[-1]:
        return f
    return ending_the_other_way(f, 1 - f.thresholds[-1])


def distinct_cases(C: np.ndarray) -> np.ndarray:
    """Return the distinct rows of C."""
    return C[~pd.DataFrame(C).duplicated().to_numpy()] if C.shape[1] else C[:1]


def without_condition(w: np.ndarray, j: int) -> Iterator[tuple[np.ndarray, int]]:
    """Yield the points without condition j, and how far a threshold falls, in two ways."""
    points = np.where(np.arange(len(w)) == j, 0, w)
    yield points, 0  # as if the condition never held
    yield points, w[j]  # or always did


def _plainer(f: DecisionList) -> Iterator[DecisionList]:
    """Yield f with one condition fewer in a test, or with smaller points in one."""
    for i, (w, theta) in enumerate(zip(f.weights, f.thresholds)):
        for points, threshold in _plainer_tests(w, theta):
            weights = f.weights.copy()
            thresholds = f.thresholds.copy()
            weights[i] = points
            thresholds[i] = threshold
            yield replace(f, weights=weights, thresholds=thresholds)


def _plainer_tests(w: np.ndarray, theta: int) -> Iterator[tuple[np.ndarray, int]]:
    for j in np.flatnonzero(w).tolist():
        yield from ((points, theta - fall) for points, fall in without_condition(w, j))
    size = np.abs(w).sum()
    for points in roundings(w, np.abs(w).max() - 1) if size else ():
        # Keep the threshold at about the same share of the way up from the lowest total.
        way_up = (theta - 0.5 - w[w < 0].sum()) / size * np.abs(points).sum()
        nearest = points[points < 0].sum() + int(np.ceil(way_up))
        yield from ((points, nearest + shift) for shift in (0, -1, 1))
