"""Impurity, and the search for the question that leaves least of it."""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_labels, check_choice
from tdlcore.models.arithmetic import threshold_between

_BLOCK_CELLS = 1 << 14  # cuts that are weighed together: few enough to stay in the cache
TIE = 2e-15  # impurities this close differ by rounding alone, and the first one wins
_TINY = np.finfo(np.float64).tiny


def _total(arrays: Iterable[np.ndarray]) -> np.ndarray:
    """Add a few long arrays, in fewer passes than either ``sum`` or NumPy's takes."""
    return reduce(np.add, arrays)


#: Each impurity as a function of the shares ``p[c]`` of the labels. "gini" adds up the products
#: of two different shares, and "error" all the shares but the largest. Neither subtracts from
#: 1, which would lose a tiny share.
CRITERIA: dict[str, Callable[[list[np.ndarray]], np.ndarray]] = {
    "entropy": lambda p: 0.0 - _total(share * np.log2(share + _TINY) for share in p),
    "gini": lambda p: _total(map(np.multiply, p[1:], accumulate(p))),
    "error": lambda p: _total(map(np.minimum, p[1:], accumulate(p, np.maximum))),
}


class Question(NamedTuple):
    """The test ``<weights, x> >= threshold``, and the impurity that it leaves."""

    weights: np.ndarray
    threshold: float
    impurity: float


def impurity(p: ArrayLike, criterion: str = "entropy") -> np.ndarray:
    """Return the impurity I(p) of a set of two classes, of which a share p has the label 1.

    It is ``-p log2(p) - (1 - p) log2(1 - p)`` for "entropy", ``p (1 - p)`` for "gini"
    (half of the usual Gini index), and ``min(p, 1 - p)`` for "error".

    >>> impurity([0, 0.5, 1]), impurity([0, 0.5, 1], "gini")
    (array([0., 1., 0.]), array([0.  , 0.25, 0.  ]))
    """
    check_choice(criterion, "criterion", CRITERIA)
    shares = np.asarray(p, dtype=np.float64)
    if not ((shares >= 0) & (shares <= 1)).all():
        raise ValueError("p must lie between 0 and 1")
    return CRITERIA[criterion]([1 - shares, shares])


def question_impurity(answers: ArrayLike, y: ArrayLike, criterion: str = "entropy") -> float:
    """Return the impurity of a question that gives these 0/1 answers on rows labelled y.

    It is ``(m0 I(p0) + m1 I(p1)) / m``, where m0 rows answer 0 and a share p0 of them
    has the label 1, and likewise for the answer 1. The labels must be 0 and 1.

    >>> question_impurity([0, 0, 1, 1], [0, 0, 0, 1])
    0.5
    """
    check_choice(criterion, "criterion", CRITERIA)
    labels = as_labels(y, "y", np.size(y))
    if not len(labels):
        raise ValueError("the sample has no rows")
    cells = 2 * labels + as_labels(answers, "answers", len(labels))
    counts = np.bincount(cells, minlength=4).reshape(2, 2)
    return float(total_impurity(counts, criterion).sum() / len(labels))


def total_impurity(mass: np.ndarray, criterion: str) -> np.ndarray:
    """Return size times impurity, for sets in which label c has the weight ``mass[c]``."""
    size = _total(mass) + _TINY
    return size * CRITERIA[criterion]([part / size for part in mass])


def midpoint(low: float, high: float) -> float:
    """Return a threshold midway between two values, without the debris of rounding.

    >>> midpoint(0.1, 0.2), (0.1 + 0.2) / 2
    (0.15, 0.15000000000000002)
    """
    middle = threshold_between(low, high)
    return short if low < (short := float(f"{middle:.15g}")) <= high else middle


def best_cut(
    columns: np.ndarray, order: np.ndarray, mass: np.ndarray, criterion: str
) -> Question | None:
    """Return the best axis-parallel question, or None if the points all coincide.

    ``columns[j]`` holds feature j, and ``order[j]`` the points in question, sorted by it.
    ``mass[c, i]`` is the weight of point i if its label is c, and 0 if not. Of equally good
    questions, the one with the first feature and then the lowest threshold is returned.
    """
    n, m = order.shape
    best = None
    step = max(1, _BLOCK_CELLS // m)
    for start in range(0, n, step):
        block = order[start : start + step]
        offsets = columns.shape[1] * np.arange(start, start + len(block))[:, None]
        values = columns.take(block + offsets)
        sums = mass.take(block, axis=1).cumsum(axis=2)
        rises = np.zeros(block.shape, dtype=bool)
        rises[:, :-1] = values[:, :-1] < values[:, 1:]
        cuts = np.flatnonzero(rises)
        for first in range(0, len(cuts), _BLOCK_CELLS):
            some = cuts[first : first + _BLOCK_CELLS]
            below = sums.reshape(len(mass), -1).take(some, axis=1)
            above = sums[:, :, -1].take(some // m, axis=1) - below
            scores = total_impurity(below, criterion) + total_impurity(above, criterion)
            scores /= sums[:, 0, -1].sum()
            k = np.argmax(scores <= scores.min() + TIE)
            if best is None or scores[k] < best.impurity - TIE:
                j, i = divmod(some[k], m)
                threshold = midpoint(*values[j, i : i + 2].tolist())
                best = Question(np.eye(1, n, start + j)[0], threshold, float(scores[k]))
    return best
