"""The best thresholds along one direction, by dynamic programming."""

from typing import NamedTuple

import numpy as np

from tdlcore.models.arithmetic import threshold_between

_ROUNDING = 1e-10  # a gain below this share of the total weight is no gain


class Levels(NamedTuple):
    """Increasing thresholds, the label below them all, and the weight of the errors."""

    thresholds: np.ndarray
    lowest: int
    error: float


def best_levels(t: np.ndarray, y: np.ndarray, weights: np.ndarray, s: int) -> list[Levels]:
    """Return, for k = 0, ..., s, the least-error labelling of the line with <= k thresholds.

    Let C[c, i] be the cost of giving label c to the i lowest values of t, and E[k, c, i]
    their least cost with k changes of label, ending in c. The last change is at some j, so

        E[k, c, i] = C[c, i] + min over j <= i of (E[k - 1, 1 - c, j] - C[c, j]).

    That is a running minimum, and so the work is O(s m) after sorting.

    >>> best_levels(np.arange(6.0), np.array([0, 0, 1, 1, 0, 0]), np.ones(6), 2)[2]
    Levels(thresholds=array([1.5, 3.5]), lowest=0, error=0.0)
    """
    values, group = np.unique(t, return_inverse=True)
    C = np.array([np.r_[0, np.bincount(group, weights * (y != c)).cumsum()] for c in (0, 1)])
    E = C
    brackets = []  # for k = 1, 2, ...: the values of E[k - 1, 1 - c, j] - C[c, j]
    found = [_trace_back(E, [], values)]
    for _ in range(s):
        brackets.append(E[::-1] - C)
        E = C + np.minimum.accumulate(brackets[-1], axis=1)
        gains = E[:, -1].min() < found[-1].error - _ROUNDING * weights.sum()
        found.append(_trace_back(E, brackets, values) if gains else found[-1])
    return found


def _trace_back(E: np.ndarray, brackets: list[np.ndarray], values: np.ndarray) -> Levels:
    """Follow the minimising j down from the highest value, one change of label at a time."""
    label = int(E[:, -1].argmin())
    j = len(values)
    thresholds = []
    for bracket in reversed(brackets):
        j = int(bracket[label, : j + 1].argmin())
        thresholds.append(threshold_between(values[j - 1], values[j]))
        label = 1 - label
    return Levels(np.array(thresholds[::-1]), label, max(float(E[:, -1].min()), 0.0))
