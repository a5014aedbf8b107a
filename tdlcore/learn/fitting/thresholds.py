"""Moving one threshold, with all else fixed, by a scan of every place that it could have."""

import numpy as np

from tdlcore.models.lists import first_fired

_CLEAR_GAIN = 2  # standard errors, which a threshold must gain to be moved


def stakes(i: int, fired: np.ndarray, outcomes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return 1 for the rows that test i makes right by firing, and -1 where it makes wrong.

    It is 0 if an earlier term takes the row, or the later ones would do no better or worse.
    """
    otherwise = outcomes[i + 1 :][first_fired(fired[i + 1 :])]
    return ~fired[:i].any(axis=0) * ((y == outcomes[i]).astype(int) - (y == otherwise))


def better_thresholds(
    sums: np.ndarray, stakes: np.ndarray, fitted: float, share: float = 1.0
) -> tuple[float, float] | None:
    """Return (low, high] if thresholds there are perfect, or clearly better than the fitted.

    A row that reaches the threshold wins its stake. Unless they are perfect, the thresholds
    in the range win this share of what the best gains. A smooth loss is a poor guide to a
    threshold when one class is rare, and so is a grid when the labels are clean.

    >>> better_thresholds(np.arange(6.0), np.array([-1, -1, 0, 1, 1, 1]), fitted=4.5)
    (1.0, 3.0)
    """
    sums = sums[stakes != 0]
    stakes = stakes[stakes != 0]
    values, group = np.unique(sums, return_inverse=True)
    if len(values) < 2:
        return None
    # Place k is the threshold that the k lowest values do not reach. It forgoes their stakes.
    # A move gains the difference, give or take the root of the weight that changes sides.
    now = np.searchsorted(values, fitted)
    forgone = np.append(0, np.bincount(group, stakes).cumsum())
    passed = np.append(0, np.bincount(group, np.abs(stakes)).cumsum())
    gain = forgone[now] - forgone
    standard_error = np.sqrt(np.abs(passed - passed[now]))
    perfect = sums[stakes < 0].max(initial=-np.inf) < sums[stakes > 0].min(initial=np.inf)
    best = gain.argmax() if perfect else (gain - _CLEAR_GAIN * standard_error).argmax()
    if best == now:
        return None
    first = last = best
    if share < 1 and not perfect:
        worse = np.r_[-1, np.flatnonzero(gain < share * gain[best]), len(gain)]
        first, last = worse[worse < best].max() + 1, worse[worse > best].min() - 1
    ends = np.r_[np.nextafter(values[0], -np.inf), values, np.nextafter(values[-1], np.inf)]
    return float(ends[first]), float(ends[last + 1])
