"""Step 5, round: from planes on standardised features to short decimals in the data's units."""

from collections.abc import Iterator

import numpy as np

from tdlcore.learn.fitting.decimals import place_threshold, round_weights
from tdlcore.learn.fitting.soft_lists import loss, scores
from tdlcore.learn.fitting.thresholds import better_thresholds, stakes
from tdlcore.learn.fitting.training_rows import TrainingRows
from tdlcore.models.arithmetic import ordered_sums
from tdlcore.models.lists import DecisionList

_TOLERANCES = (0.25, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.0005, 0.0001)  # coarse to fine
_RISE = 0.003  # rounding all the tests may raise the loss by this share,
_SLACK = 0.03  # and rounding each one by this much more (a row on a plane has a loss of 0.64)
_STEEPER = 2  # scores are multiplied by this, which brings the loss nearer to counting errors


def round_list(
    planes: np.ndarray, outcomes: np.ndarray, rows: TrainingRows, X: np.ndarray
) -> DecisionList:
    """Round one test after another, and put each threshold in a gap between the sums of X.

    X is the whole sample, of which ``rows`` may hold only a part.
    """
    s = len(planes)
    points = rows.scaling.apply(rows.X[:, rows.columns])  # outliers are no longer pulled in
    excess = planes[:, :-1] @ points.T + planes[:, -1:]
    fired = excess >= 0

    def total_loss() -> float:
        return rows.weight @ loss(_STEEPER * scores(excess, outcomes, rows.y))

    weights = np.zeros((s, X.shape[1]))
    thresholds = np.zeros(s)
    for i, plane in enumerate(planes):
        allowed = total_loss() * (1 + _RISE / s) + _SLACK
        for short, threshold, rounded_plane in _roundings(plane, rows):
            weights[i, rows.columns] = short
            thresholds[i] = threshold
            excess[i] = points @ rounded_plane[:-1] + rounded_plane[-1]
            if total_loss() <= allowed:  # if none is good enough, the finest stands
                break
        sums = ordered_sums(weights[i, None], rows.X)[0]
        at_stake = stakes(i, fired, outcomes, rows.y) * rows.weight
        better = better_thresholds(sums, at_stake, thresholds[i])
        target = better[1] if better else thresholds[i]
        thresholds[i] = place_threshold(weights[i], X, target)
        fired[i] = sums >= thresholds[i]
    return DecisionList(weights, thresholds, outcomes[:-1], outcomes[-1])


def _roundings(
    plane: np.ndarray, rows: TrainingRows
) -> Iterator[tuple[np.ndarray, float, np.ndarray]]:
    """Yield ever finer roundings: weights and threshold in X's units, and the same plane."""
    exact = plane[:-1]
    offset = plane[-1]
    spreads = rows.scaling.relative_spreads(exact, rows.columns)
    unit = rows.scaling.spread[np.abs(exact).argmax()]  # what those spreads are relative to
    for tolerance in _TOLERANCES:
        short = round_weights(exact / spreads, spreads, tolerance)
        direction = short * spreads  # on the standardised features again
        steepness = direction @ exact / (direction @ direction) if exact.any() else 1.0
        threshold = short @ rows.scaling.centre - offset / steepness * unit
        yield short, threshold, np.append(steepness * direction, offset)
