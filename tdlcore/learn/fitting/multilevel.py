"""Fit parallel planes: a search for the direction, and exact thresholds along it."""

from typing import NamedTuple

import numpy as np
from scipy.special import entr

from tdlcore.learn.fitting.decimals import place_threshold, round_weights, sums_with_ties
from tdlcore.learn.fitting.directions import directions
from tdlcore.learn.fitting.heavy_rows import fit_despite_heavy_rows
from tdlcore.learn.fitting.levels import Levels, best_levels
from tdlcore.learn.fitting.tidying import least_rows, without_idle_weights
from tdlcore.learn.fitting.training_rows import TrainingRows
from tdlcore.models import MultilevelFunction

#: The direction is sought on at most this many rows of each class, and this many features.
MOST_PER_CLASS = 5000
MOST_FEATURES = 300

_TOLERANCES = (0.5, 0.1, 0.03, 0.01, 0.003, 0.001)  # of rounding, from coarse to fine
_ROUNDING_SLACK = 0.25  # rounding may add this share of the noise in the number of errors
_FIRST_PLANE = 0.25  # its charge in nats: only enough to prefer a constant in a tie


class _Candidate(NamedTuple):
    """Short decimal weights in the data's units, and thresholds along them."""

    w: np.ndarray
    levels: Levels


def fit_multilevel(
    X: np.ndarray,
    y: np.ndarray,
    row_weight: np.ndarray,
    *,
    max_levels: int,
    max_features: int | None,
    rng: np.random.Generator,
    min_rows: int | None = None,
) -> MultilevelFunction:
    """Return a multilevel function with short decimal coefficients that predicts y from X.

    The arguments are as for ``fit_list``. The direction is a local optimum, and the
    thresholds have the least weighted error on all the rows for that direction, unless that
    would leave a slab with too few rows.
    """
    least = least_rows(y, min_rows)

    def fit(row_weight: np.ndarray) -> MultilevelFunction:
        rows = TrainingRows.of(X, y, row_weight, MOST_PER_CLASS).telling(MOST_FEATURES)
        n = X.shape[1]
        # The candidates: a constant, each single feature, and the directions of a search.
        candidates = _along(np.zeros(n), rows, 0)
        for j in rows.columns:
            candidates += _along(np.eye(1, n, j)[0], rows, max_levels)
        if len(rows.columns) > 1 and max_features != 1:
            for direction, s in directions(rows, max_levels, max_features, rng):
                if direction.any():
                    # Fewer planes may do. But a direction that was bent to suit several has
                    # fitted more noise than the charge for a single plane allows for.
                    options = _along(_rounded(direction, rows, s), rows, s)
                    candidates += [c for c in options if len(c.levels.thresholds) >= min(s, 2)]
        # The winner describes the labels most briefly. This also chooses the number of planes.
        w, levels = min(
            candidates, key=lambda candidate: _description_length(candidate, rows.size)
        )
        f = _with_final_thresholds(w, len(levels.thresholds), X, y, row_weight, least)
        while len(f):
            lighter = without_idle_weights(f.to_list(), X, shared=True).weights[0]
            if (lighter == f.weights).all():
                break
            f = _with_final_thresholds(lighter, len(f), X, y, row_weight, least)
        return f

    return fit_despite_heavy_rows(fit, X, y, row_weight)


def _along(w: np.ndarray, rows: TrainingRows, s: int) -> list[_Candidate]:
    """Return the best candidates with these weights and at most 0, 1, ..., s planes."""
    sums = sums_with_ties(w, rows.X)
    return [_Candidate(w, levels) for levels in best_levels(sums, rows.y, rows.weight, s)]


def _rounded(direction: np.ndarray, rows: TrainingRows, s: int) -> np.ndarray:
    """Go back to the data's units, and round as coarsely as the errors of s planes allow."""
    direction = direction * np.sign(direction[direction != 0][0])  # a sum begins with a plus
    spreads = rows.scaling.relative_spreads(direction, rows.columns)
    options = []
    for tolerance in _TOLERANCES:
        short = round_weights(direction / spreads, spreads, tolerance)
        options.append(_along(np.bincount(rows.columns, short, rows.X.shape[1]), rows, s)[s])
    least = min(option.levels.error for option in options)
    allowed = least + _ROUNDING_SLACK * np.sqrt(least)
    return next(option.w for option in options if option.levels.error <= allowed)


def _description_length(candidate: _Candidate, m: float) -> float:
    """Return the nats that say which of m rows are wrong, plus a charge for the function."""
    error_rate = min(candidate.levels.error / m, 0.5)
    errors = m * (entr(error_rate) + entr(1 - error_rate))
    s = len(candidate.levels.thresholds)
    if s == 0:
        return errors
    free_weights = np.count_nonzero(candidate.w) - 1  # the largest is always 1 or -1
    each_weight = 1 if s == 1 else 2  # between planes, a weight can fit more of the noise
    further_plane = max(np.log(m), free_weights / 2)  # its place among the rows, or more noise
    return errors + _FIRST_PLANE + each_weight * free_weights + further_plane * (s - 1)


def _with_final_thresholds(
    w: np.ndarray,
    s: int,
    X: np.ndarray,
    y: np.ndarray,
    row_weight: np.ndarray,
    least: np.ndarray,
) -> MultilevelFunction:
    """Return the best function of at most s planes along w, with short decimal thresholds.

    Planes are given up until each slab has the ``least`` rows for its label.
    """
    sums = sums_with_ties(w, X)
    for levels in reversed(best_levels(sums, y, row_weight, s)):
        sizes = np.bincount(levels.thresholds.searchsorted(sums, "right"))
        if (sizes >= least[(levels.lowest + np.arange(len(sizes))) % 2]).all():
            break
    placed = [place_threshold(w, X, sums[sums >= theta].min()) for theta in levels.thresholds]
    thresholds = sorted({p for p in placed if placed.count(p) % 2})  # two in one gap cancel
    labels = (levels.lowest + np.arange(len(thresholds) + 1)) % 2
    return MultilevelFunction(w if thresholds else np.zeros_like(w), thresholds, labels)
