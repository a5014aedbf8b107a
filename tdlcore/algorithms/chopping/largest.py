"""The largest single chop, by integer programming."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, LinearConstraint, milp

from tdlcore._checks import check_choice
from tdlcore._progress import progress
from tdlcore.algorithms.chopping import Cut, as_sample
from tdlcore.algorithms.chopping.separation import (
    Frame,
    least_distance,
    separate,
    solve_inequalities,
)

#: The most rows that ``largest_chop`` accepts.
MAX_ROWS = 40


def largest_chop(X: ArrayLike, y: ArrayLike, label: int) -> Cut:
    """Return a cut that removes as many rows with this label as any plane can.

    It solves an integer programme that needs no bound on the weights and no least margin.
    The points are read in float64. If no row with this label can be cut off, the cut has
    no rows. The problem is NP-hard, and more than 40 rows are refused.

    >>> largest_chop([[0], [1], [2], [3], [4]], [1, 0, 1, 1, 1], label=1).rows
    array([2, 3, 4])
    """
    points, labels = as_sample(X, y)
    check_choice(label, "label", (0, 1))
    if len(points) > MAX_ROWS:
        raise ValueError(f"the largest chop is limited to {MAX_ROWS} rows, not {len(points)}")
    points = points.astype(np.float64)
    # Call a set of such rows a clash if no plane cuts them all off from the other class. The
    # programme has a 0/1 variable for each row, and maximises their sum while leaving out a
    # row of every known clash. If its choice cannot be cut off, that reveals further clashes.
    own = labels == label
    clashes = np.eye(len(points), dtype=bool)[~own]  # a row of the other class is one by itself
    with progress(None, "largest chop") as bar:
        while True:
            chosen = _most_without(clashes)
            test = separate(points[chosen | ~own], own[chosen | ~own])
            if test is not None:
                return Cut(test, label, np.flatnonzero(chosen))
            clashes = np.vstack([clashes, *_clashes_among(chosen, points, own)])
            bar.update()


def _most_without(clashes: np.ndarray) -> np.ndarray:
    """Return the mask of a largest set of rows that contains none of the clashes."""
    ones = np.ones(clashes.shape[1])
    rule = LinearConstraint(clashes.astype(float), ub=clashes.sum(axis=1) - 1)
    found = milp(-ones, constraints=rule, integrality=ones, bounds=Bounds(0, 1))
    if not found.success:
        raise RuntimeError(f"the integer programme failed: {found.message}")
    return found.x > 0.5


def _clashes_among(chosen: np.ndarray, X: np.ndarray, own: np.ndarray) -> list[np.ndarray]:
    """Return some small clashes within a clash, or that clash itself."""
    A = Frame.around(X).rows(X) * np.where(own, 1, -1)[:, None]
    found = []
    rest = chosen.copy()
    while rest.any():
        v, support = solve_inequalities(A, np.flatnonzero(rest | ~own), least_distance, False)
        clash = rest & np.isin(np.arange(len(X)), support)
        if v is not None or separate(X[clash | ~own], own[clash | ~own]) is not None:
            break
        found.append(clash)
        rest[clash.argmax()] = False
    return found or [chosen]
