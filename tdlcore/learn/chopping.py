"""Chopping, for tables and class names as well as for points and 0/1 labels."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_floats, as_labels, as_points, is_frame
from tdlcore._labels import as_model_labels
from tdlcore.algorithms.chopping import greedy
from tdlcore.algorithms.chopping.greedy import Cut
from tdlcore.algorithms.chopping.largest import MAX_ROWS, largest_cut
from tdlcore.models import DecisionList


def chop(
    X: ArrayLike,
    y: ArrayLike,
    positive_only: bool = False,
    random_state: int | np.random.Generator | None = None,
) -> DecisionList:
    """Return a threshold decision list that makes no error on the sample.

    Each term cuts off as many of the remaining points of one class as a heuristic can
    find. The list is usually short, but need not be the shortest, and it fits noise too.

    Parameters
    ----------
    X : array of shape (m, n), or DataFrame
        Features of any scale. For a DataFrame the list reads the columns of the matrix
        that ``datasets.encode`` gives.
    y : array of shape (m,)
        Labels 0 and 1, or two class names, of which the later in sorted order is 1.
    positive_only : bool
        Cut off positive points only, as Jeroslow does. The list is then a disjunction.
    random_state : int, Generator or None
        The seed of the heuristic's starting planes.

    Raises
    ------
    ValueError
        Naming the rows, by position from 0, that are equal but differ in label; or are
        too close to separate in float64; or, with ``positive_only``, are positive and lie
        in the convex hull of the negative rows.

    Examples
    --------
    >>> square, xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> chop(square, xor, random_state=0).predict(square)
    array([0, 1, 1, 0])
    """
    points, labels = _as_sample(X, y)
    cuts = chop_trace(points, labels, positive_only, random_state)
    return DecisionList.from_terms(((cut.test, cut.label) for cut in cuts), points.shape[1])


def chop_trace(
    X: ArrayLike,
    y: ArrayLike,
    positive_only: bool = False,
    random_state: int | np.random.Generator | None = None,
) -> Iterator[Cut]:
    """Yield the cuts of ``chop`` as they are made. Rows in no cut get the default, 0.

    >>> for cut in chop_trace([[0], [1], [2], [3], [4]], [0, 0, 0, 1, 0], random_state=0):
    ...     print(cut.test, cut.label, cut.rows)
    -x1 >= -2.5 0 [0 1 2]
    -x1 >= -3.5 1 [3]
    """
    points, labels = _as_sample(X, y)
    greedy.refuse_conflicts(points, labels)
    rng = np.random.default_rng(random_state)
    return greedy.cuts(as_floats(points)[0], labels, positive_only, rng)


def largest_chop(X: ArrayLike, y: ArrayLike, label: int) -> Cut:
    """Return a cut that removes as many rows with this label as any plane can.

    It solves an integer programme that needs no bound on the weights and no least margin.
    The points are read in float64. If no row with this label can be cut off, the cut has
    no rows. The problem is NP-hard, and more than 40 rows are refused.

    >>> largest_chop([[0], [1], [2], [3], [4]], [1, 0, 1, 1, 1], label=1).rows
    array([2, 3, 4])
    """
    points, labels = _as_sample(X, y)
    if label not in (0, 1):
        raise ValueError(f"label must be 0 or 1, not {label!r}")
    if len(points) > MAX_ROWS:
        raise ValueError(f"the largest chop is limited to {MAX_ROWS} rows, not {len(points)}")
    return largest_cut(points.astype(np.float64), labels, label)


def _as_sample(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return finite points and 0/1 labels, encoding a table or class names if need be."""
    if is_frame(X):
        from tdlcore.tables.encoding import Encoder  # points alone need no pandas

        X = Encoder.fit(X).transform(X)
    points = as_points(X)
    as_floats(points)
    if not points.size:
        raise ValueError(
            f"X must have at least one row and one feature, not shape {points.shape}"
        )
    return points, as_labels(as_model_labels(y), "y", len(points))
