"""Chopping: cut off points of one class with a plane, and repeat on those that are left.

Each cut is the next term of the list, so the list fits the sample. A vertex of the convex hull
can always be cut off alone, so the procedure ends after at most one term for each point.

``planes`` looks for a large cut, and ``separation`` decides whether two sets can be parted.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import (
    as_floats,
    as_labels,
    as_matrix,
    as_points,
    check_no_conflict,
    is_frame,
)
from tdlcore._labels import as_model_labels
from tdlcore._progress import progress
from tdlcore.algorithms.chopping.planes import promising_planes
from tdlcore.algorithms.chopping.separation import Frame, directions, separate
from tdlcore.algorithms.scaling import summable
from tdlcore.models import DecisionList
from tdlcore.models.arithmetic import ordered_sums, threshold_between
from tdlcore.models.threshold import ThresholdFunction

_NAMED_ROWS = 10  # the most that an error message lists
_SHOTS = 2000  # random directions to try before giving up
_SHOT_SHARE = 0.8  # of the features that each one uses, in case one feature drowns the others


class Cut(NamedTuple):
    """One step of chopping: a term, ``test`` and ``label``, and the ``rows`` that it removes.

    It is a named tuple, and the rows are given by position.
    """

    test: ThresholdFunction
    label: int
    rows: np.ndarray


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
    points, labels = as_sample(X, y)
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
    points, labels = as_sample(X, y)
    check_no_conflict(points, labels)
    rng = np.random.default_rng(random_state)
    return _cuts(as_matrix(points), labels, positive_only, rng)


def as_sample(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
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


def _cuts(
    points: np.ndarray, labels: np.ndarray, positive_only: bool, rng: np.random.Generator
) -> Iterator[Cut]:
    """Yield one cut after another, until no positive point is left."""
    reach = np.abs(points).max(axis=0, initial=0)
    left = np.arange(len(points))
    removed = points
    with progress(None, "chopping", total=len(points)) as bar:
        while labels[left].any():
            rest = _Rest(points[left], labels[left], left, reach, positive_only)
            cut = rest.next_cut(removed, rng)
            removed = points[cut.rows]
            yield cut
            left = np.setdiff1d(left, cut.rows, assume_unique=True)
            bar.update(len(cut.rows))


class _Rest(NamedTuple):
    """The rows that are left. ``reach`` bounds each feature on the whole sample."""

    X: np.ndarray
    y: np.ndarray
    rows: np.ndarray
    reach: np.ndarray
    positive_only: bool

    def next_cut(self, removed: np.ndarray, rng: np.random.Generator) -> Cut:
        """Return a large cut, given the points that the last one removed."""
        n = self.X.shape[1]
        if self.y.all():
            return Cut(ThresholdFunction(np.zeros(n), 0.0), 1, self.rows)
        last = separate(self.X, self.y)
        if last is not None and (cut := self.best_cut([last.weights])):
            return cut
        if self.positive_only:  # one hopeless row dooms the run, so look out for one early
            self.refuse_enclosed(rng.choice(np.flatnonzero(self.y), 1))
        candidates = [*np.eye(n), *self.promising_directions(removed, rng)]
        return self.best_cut(candidates) or self.last_resort(rng)

    def promising_directions(
        self, removed: np.ndarray, rng: np.random.Generator
    ) -> Iterator[np.ndarray]:
        """Search for large cuts of each class, in a frame that does not depend on X's axes."""
        frame = Frame.whitened(self.X)
        rows = frame.rows(self.X)
        exposed = frame.coordinates(removed).mean(axis=0)
        for label in (1,) if self.positive_only else (1, 0):
            yield from map(frame.weights, promising_planes(rows, self.y == label, exposed, rng))

    def best_cut(self, candidates: Iterable[np.ndarray]) -> Cut | None:
        """Slide a plane in from each end of each direction, and keep the best of the cuts."""
        best = None
        record = (False, 0)
        for direction in candidates:
            w = summable(direction, self.reach)  # scaled so that no sum overflows
            along = ordered_sums(w[None], self.X)[0]  # added up as a prediction adds them
            for weights, sums in ((w, along), (0.0 - w, 0.0 - along)):
                label = int(self.y[sums.argmax()])
                low = sums[self.y != label].max()
                taken = sums > low
                merit = (label == 1 and taken.sum() == self.y.sum(), taken.sum())
                if merit > record and (label or not self.positive_only):
                    test = ThresholdFunction(weights, threshold_between(low, sums[taken].min()))
                    best = Cut(test, label, self.rows[taken])
                    record = merit
        return best

    def against_the_others(self, i: int) -> tuple[np.ndarray, np.ndarray]:
        """Return row i above the rows of the other class, and a mask that marks it."""
        X = np.vstack([self.X[i], self.X[self.y != self.y[i]]])
        return X, np.arange(len(X)) == 0

    def is_enclosed(self, i: int) -> bool:
        """Say whether row i seems to lie in the convex hull of the other class."""
        pair = self.against_the_others(i)
        return next(directions(*pair), None) is None and separate(*pair) is None

    def refuse_enclosed(self, suspects: np.ndarray) -> None:
        """Raise an error if any of these positive rows cannot be cut off."""
        if any(map(self.is_enclosed, suspects)):
            rows = (self.rows[i] for i in np.flatnonzero(self.y) if self.is_enclosed(int(i)))
            raise ValueError(
                f"positive_only cannot cut off {_name(rows)}: positive, but in the convex "
                "hull of the negative rows (or within rounding of it)"
            )

    def last_resort(self, rng: np.random.Generator) -> Cut:
        """Cut off a single vertex of the hull. If floats spoil that, try other directions."""
        frame = Frame.around(self.X)
        Z = frame.rows(self.X)
        ends = np.lexsort(self.X.T)[[0, -1]]
        vertices = np.unique(np.r_[ends, Z.argmax(axis=0), Z.argmin(axis=0)])
        if self.positive_only:
            vertices = np.flatnonzero(self.y)
        for i in vertices:
            test = separate(*self.against_the_others(i))
            if test is not None and (cut := self.best_cut([test.weights])):
                return cut
        shots = rng.normal(size=(_SHOTS, Z.shape[1])) * (
            rng.random((_SHOTS, Z.shape[1])) < _SHOT_SHARE
        )
        if cut := self.best_cut(frame.weights(v) * rng.uniform(1, 2) for v in shots):
            return cut
        i = vertices[0] if self.positive_only else ends[0]
        others = np.flatnonzero(self.y != self.y[i])
        nearest = others[np.abs(self.X[others] / 2 - self.X[i] / 2).max(axis=1).argmin()]
        if self.positive_only:
            self.refuse_enclosed(vertices)
        raise ValueError(
            f"{_name(sorted(self.rows[[i, nearest]]))} differ in label, but no plane was found "
            "that parts them from their neighbours: they are too close to separate in float64. "
            "Subtracting a typical value from each feature may help"
        )


def _name(rows: Iterable[int]) -> str:
    shown = [str(row) for row in islice(rows, _NAMED_ROWS + 1)]
    listed = ", ".join(shown[:_NAMED_ROWS])
    if len(shown) > _NAMED_ROWS:
        listed += ", ..."
    return f"rows {listed}" if len(shown) > 1 else f"row {listed}"
