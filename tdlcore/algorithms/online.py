"""The perceptron, its mistake bound, and features on which it always succeeds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from tdlcore._checks import as_labels, as_matrix, as_points, check_count
from tdlcore._progress import progress
from tdlcore.models import ThresholdFunction, is_extension

_MOST_CENTRES = 5000  # a lifted sample of this size takes 200 MB


class PerceptronRun(NamedTuple):
    """The last function of a run, its number of updates, and whether it fits the sample."""

    function: ThresholdFunction
    mistakes: int
    separated: bool


def perceptron(X: ArrayLike, y: ArrayLike, max_passes: int = 1000) -> PerceptronRun:
    """Pass through the rows in order until a pass has no mistake, or ``max_passes`` times.

    Write v = (w, theta) and z = (2y - 1)(x, -1). Starting from v = 0, each row with
    ``<v, z> <= 0`` is a mistake, and adds its z to v. The result is a named tuple: the last
    ``function``, the number of ``mistakes``, and whether it has ``separated`` the sample.

    >>> perceptron([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    PerceptronRun(function=3*x1 + 2*x2 >= 4, mistakes=18, separated=True)
    """
    check_count(max_passes, "max_passes")
    Z = _signed_rows(as_points(X), y)
    v = np.zeros(Z.shape[1])
    mistakes = 0
    for _ in progress(range(max_passes), "perceptron"):
        before = mistakes
        for z in Z:
            if v @ z <= 0:
                v += z
                mistakes += 1
        if mistakes == before:
            break
    f = ThresholdFunction(v[:-1], v[-1])
    return PerceptronRun(f, mistakes, is_extension(f, X, y))


def mistake_bound(X: ArrayLike, y: ArrayLike, separator: ThresholdFunction) -> float:
    """Return (R / gamma)^2, which the perceptron's mistakes cannot exceed, in any order.

    R is the largest norm of a row z = (2y - 1)(x, -1), and gamma the least ``<u, z>``,
    where u is the separator's (w, theta) scaled to norm 1.

    >>> mistake_bound([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1],
    ...               ThresholdFunction([2, 2], 3))
    51.0
    """
    Z = _signed_rows(as_points(X, separator.n_features), y)
    u = np.append(separator.weights, separator.threshold).astype(np.float64)
    clearance = Z @ u
    if clearance.min() <= 0:
        raise ValueError(f"row {clearance.argmin()} is not strictly on its side of the plane")
    return float((Z**2).sum(axis=1).max() * (u @ u) / clearance.min() ** 2)


class TentLifting:
    """One feature for each distinct point, which makes every labelling of them separable.

    Feature j is ``max(0, 1 - |x - c_j| / r_j)``, in the maximum norm, where r_j is the
    distance from c_j to the nearest other point (1 if there is none). So the points go to
    the unit vectors, in sorted order. There may be at most 5,000 of them.

    >>> lift = TentLifting([[0], [1], [3]])
    >>> lift([[1], [2]])
    array([[0. , 1. , 0. ],
           [0. , 0. , 0.5]])
    """

    def __init__(self, points: ArrayLike) -> None:
        self.centres = np.unique(as_matrix(points), axis=0)
        if not 1 <= len(self.centres) <= _MOST_CENTRES:
            raise ValueError(
                f"a lifting takes 1 to {_MOST_CENTRES} distinct points, not {len(self.centres)}"
            )
        distances = cdist(self.centres, self.centres, "chebyshev")
        np.fill_diagonal(distances, np.inf)
        self.radii = distances.min(axis=0) if len(distances) > 1 else np.ones(1)

    def __call__(self, X: ArrayLike) -> np.ndarray:
        """Return the features of each row of X."""
        points = as_matrix(X, self.centres.shape[1])
        return 1 - np.minimum(cdist(points, self.centres, "chebyshev"), self.radii) / self.radii


def _signed_rows(points: np.ndarray, y: ArrayLike) -> np.ndarray:
    if not len(points):
        raise ValueError("the sample has no rows")
    signs = 2 * as_labels(y, "y", len(points)) - 1
    return signs[:, None] * np.column_stack([as_matrix(points), -np.ones(len(points))])
