"""Find a plane between two sets of points, on features of any scale.

The solvers work on rescaled copies of the points and only propose directions. Whether a
direction separates is decided on the points themselves, by the models' own arithmetic.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog, nnls

from tdlcore._checks import as_labels, as_matrix
from tdlcore.algorithms.scaling import Scaling, standardise, summable, whitening
from tdlcore.models.arithmetic import ordered_sums, threshold_between
from tdlcore.models.threshold import ThresholdFunction

#: A solver maps A to a vector v, with A v > 0 if it can, and a multiplier for each row.
Solver = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]

_ZOOMS = 3  # each one magnifies the thin directions of a problem up to 1e5 times
_ROUNDINGS = 1 + np.arange(17) / 17  # multiples of a direction, each rounded differently


class Frame(NamedTuple):
    """The coordinates ``z = scaling.apply(x) @ axes``."""

    scaling: Scaling
    axes: np.ndarray

    @classmethod
    def around(
        cls, X: np.ndarray, centre: np.ndarray | None = None, share: float = 0.5
    ) -> Self:
        """Return a frame on X's own axes, with a share of each feature's cells within 1."""
        return cls(
            Scaling.by_quantiles(X, share, centre=centre),
            np.diag((X != X[0]).any(axis=0) * 1.0),
        )

    @classmethod
    def whitened(cls, X: np.ndarray) -> Self:
        """Return a frame in which the points have mean 0, and spread 1 in every direction.

        An invertible affine map of X only rotates or reflects these coordinates.
        """
        scaling, Z = standardise(X)
        return cls(scaling, whitening(Z))

    def coordinates(self, X: np.ndarray) -> np.ndarray:
        """Return the coordinates z of the points."""
        return self.scaling.apply(X) @ self.axes

    def rows(self, X: np.ndarray) -> np.ndarray:
        """Return the points as unit vectors along (z, 1). A plane is a vector of this size.

        A positive factor keeps a row on its side of every plane, and tames the outliers.
        """
        Z = np.column_stack([self.coordinates(X), np.ones(len(X))])
        return Z / np.linalg.norm(Z, axis=1, keepdims=True)

    def weights(self, plane: np.ndarray) -> np.ndarray:
        """Return the direction of a plane in the original units."""
        along = self.axes @ plane[:-1]
        return self.scaling.direction(along / (np.abs(along).max(initial=0) or 1))


def linear_programme(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Maximise the least entry of A v over the cube -1 <= v <= 1."""
    m, n = A.shape
    cost = np.r_[np.zeros(n), -1]
    box = [(-1, 1)] * n + [(None, None)]
    found = linprog(cost, A_ub=np.c_[-A, np.ones(m)], b_ub=np.zeros(m), bounds=box)
    if not found.success:
        return least_distance(A)
    return found.x[:-1], -found.ineqlin.marginals


def least_distance(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Maximise it over a ball instead: much quicker, but blind to gaps below about 1e-7.

    The best direction is that of the point of the rows' hull which is nearest to 0.
    """
    m, n = A.shape
    try:
        multipliers = nnls(np.vstack([A.T, np.ones(m)]), np.append(np.zeros(n), 1))[0]
    except RuntimeError:  # out of iterations
        multipliers = np.zeros(m)
    return multipliers @ A, multipliers


def solve_inequalities(
    A: np.ndarray, working: np.ndarray, solver: Solver, among: np.ndarray | bool = True
) -> tuple[np.ndarray | None, np.ndarray]:
    """Return v with A v > 0, or None; and the rows that hold v in place, or rule it out.

    Few rows matter, so the solver gets the ``working`` rows, then the worst violated too.
    Rows outside the mask ``among`` are ignored.
    """
    while True:
        v, multipliers = solver(A[working])
        slack = A @ v
        support = working[multipliers > 0]
        if slack[working].min() <= 0:
            return None, support
        violated = np.flatnonzero((slack <= 0) & among)
        if not len(violated):
            return v, support
        worst = violated[np.argsort(slack[violated])[: 2 * A.shape[1]]]
        working = np.append(working, worst)


def directions(X: np.ndarray, inside: np.ndarray) -> Iterator[np.ndarray]:
    """Yield weights that, but for rounding, put the rows ``inside`` above all the others."""
    first = np.array([inside.argmax(), inside.argmin()])
    signs = np.where(inside, 1, -1)[:, None]
    frame = Frame.around(X)
    A = frame.rows(X) * signs
    v, support = solve_inequalities(A, first, least_distance)
    if v is not None:
        yield frame.weights(v)
    elif _surround_origin(A[support]):
        return
    # The detail that matters may be at another place, or on a much finer or coarser scale.
    centre = X[np.r_[support[inside[support]], first][0]]
    for share in (0.5, 0.0, 1.0):  # the typical scale, the finest and the coarsest
        frame = Frame.around(X, centre, share)
        A = frame.rows(X) * signs
        lens = np.eye(A.shape[1])
        for _ in range(_ZOOMS):
            B = A @ lens
            B /= np.linalg.norm(B, axis=1, keepdims=True)
            v, support = solve_inequalities(B, np.union1d(support, first), linear_programme)
            if v is not None:
                yield frame.weights(lens @ v)
            # The gap may be finer than the solver's tolerance: stretch it, and look again.
            _, sizes, axes = np.linalg.svd(B[support])
            sizes = np.pad(sizes, (0, len(axes) - len(sizes)))
            lens = lens @ axes.T / np.maximum(sizes, 1e-5)


def _surround_origin(A: np.ndarray) -> bool:
    """Say whether the rows span a simplex with 0 well inside it, which rules out A v > 0."""
    if len(A) != A.shape[1] + 1:
        return False
    mixtures, sizes, _ = np.linalg.svd(A)
    mixture = mixtures[:, -1] * np.sign(mixtures[0, -1])
    return bool(mixture.min() * sizes.min() > 1e-10)


def separate(X: ArrayLike, y: ArrayLike) -> ThresholdFunction | None:
    """Return a test that fires on exactly the rows with label 1, or None if none is found.

    A test that is returned is right in the models' arithmetic. None is not a proof: it
    means that the convex hulls of the classes meet, or come within rounding of each other.

    >>> square = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> separate(square, [0, 0, 0, 1]).predict(square)
    array([0, 0, 0, 1])
    >>> separate(square, [0, 1, 1, 0]) is None
    True
    """
    points = as_matrix(X)
    inside = as_labels(y, "y", len(points)) == 1
    n = points.shape[1]
    reach = np.abs(points).max(axis=0, initial=0)
    if inside.all() or not inside.any():
        return ThresholdFunction(np.zeros(n), 0.0 if inside.any() else 1.0)

    def candidates() -> Iterator[np.ndarray]:
        for w in directions(points, inside):
            yield np.array([summable(factor * w, reach) for factor in _ROUNDINGS])
        yield np.r_[np.eye(n), -np.eye(n)]

    for weights in candidates():
        sums = ordered_sums(weights, points)
        for w, low, high in zip(weights, sums[:, ~inside].max(1), sums[:, inside].min(1)):
            if low < high:
                return ThresholdFunction(w, threshold_between(low, high))
    return None
