"""Growing a decision tree greedily, one split at a time."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_labels, as_matrix, check_choice, check_count, row_weights
from tdlcore._progress import progress
from tdlcore.algorithms.trees.oblique import best_plane
from tdlcore.algorithms.trees.questions import (
    CRITERIA,
    Question,
    best_cut,
    total_impurity,
)
from tdlcore.models.arithmetic import ordered_sums
from tdlcore.models.tree import DecisionTree

_GAIN_DIGITS = 12  # gains that agree to this many places tie, and the older leaf goes first


class Split(NamedTuple):
    """A leaf becomes a question. The root is node 0; split k makes 2k + 1 and 2k + 2."""

    node: int
    weights: np.ndarray
    threshold: float
    labels: tuple[int, int]  # of the new leaves, for "no" and for "yes"


def assemble(n: int, root_label: int, splits: Sequence[Split]) -> DecisionTree:
    """Return the tree on n features that these splits make of a single leaf."""
    asked = [split.node for split in splits]
    s = len(splits)
    leaves = sorted(set(range(2 * s + 1)) - set(asked))
    labels = np.array([root_label, *(c for split in splits for c in split.labels)])
    # A tree numbers its questions first, and then its leaves. Nodes 1 to 2s are the children.
    renumbered = np.argsort(asked + leaves)
    return DecisionTree(
        np.reshape([split.weights for split in splits], (s, n)),
        np.array([split.threshold for split in splits]),
        renumbered[1:].reshape(s, 2),
        labels[leaves],
    )


def grow_tree(
    X: ArrayLike,
    y: ArrayLike,
    *,
    criterion: str = "entropy",
    splits: str = "axis",
    max_depth: int | None = None,
    max_leaves: int | None = None,
    sample_weight: ArrayLike | None = None,
    random_state: Any = None,
) -> DecisionTree:
    """Grow a tree by splitting, again and again, the leaf whose question gains most.

    A leaf's question minimises ``(m0 I(p0) + m1 I(p1)) / m``, the mean impurity of its two
    parts. A split that gains nothing is still made, since the next may gain. So without
    limits the tree errs only where equal rows have different labels. A leaf takes the label
    of greatest weight, and the lowest in a tie. Questions are numbered in the order of growth,
    and with one seed the tree for ``max_leaves=k`` is the tree for k - 1 with one more split.

    Parameters
    ----------
    X : array of shape (m, n)
    y : array of shape (m,)
        For K classes, each is one of 0, ..., K - 1. There may be up to 100.
    criterion : "entropy", "gini" or "error"
        The impurity I of the labels' shares p: their entropy, ``(1 - sum(p^2)) / 2`` or
        ``1 - max(p)``. For two classes the last two are p(1 - p) and min(p, 1 - p).
    splits : "axis" or "oblique"
        The best axis-parallel question, found exactly, or a hyperplane from a local
        search, which is taken only if it is better.
    max_depth, max_leaves : int, optional
        Limits on the questions along a path, and on the number of leaves.
    sample_weight : array of shape (m,), optional
        A row of weight k counts as k rows.
    random_state : int or numpy.random.Generator, optional
        Seeds the search for hyperplanes. Axis-parallel growth uses no randomness.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [5]], [0, 0, 0, 1, 1, 0]
    >>> grow_tree(X, y, max_leaves=2)
    if x1 >= 2.5 then 1
    else 0
    >>> grow_tree(X, y)
    if x1 < 2.5 then 0
    else if x1 >= 4.5 then 0
    else 1
    """
    check_choice(criterion, "criterion", CRITERIA)
    check_choice(splits, "splits", ("axis", "oblique"))
    check_count(max_depth, "max_depth", 0, optional=True)
    check_count(max_leaves, "max_leaves", optional=True)
    points = as_matrix(X)
    labels = as_labels(y, "y", len(points), several=True)
    classes = np.arange(labels.max(initial=1) + 1)
    mass = (labels == classes[:, None]) * row_weights(sample_weight, len(labels))
    rng = np.random.default_rng(random_state) if splits == "oblique" else None
    steps = _Grower(points, mass, criterion, max_depth, rng).splits()
    limit = None if max_leaves is None else max_leaves - 1
    made = list(progress(islice(steps, limit), "splitting leaves", limit))
    return assemble(points.shape[1], int(mass.sum(axis=1).argmax()), made)


class _Leaf(NamedTuple):
    """A leaf and its rows. ``order[j]`` lists them sorted by feature j."""

    node: int
    depth: int
    order: np.ndarray


class _Grower:
    """The sample of one tree. Each feature is sorted once, and splits keep the order.

    ``mass[c, i]`` is the weight of row i if its label is c, and 0 if not. With a generator
    the questions may be oblique.
    """

    def __init__(
        self,
        X: np.ndarray,
        mass: np.ndarray,
        criterion: str,
        max_depth: int | None,
        rng: np.random.Generator | None,
    ) -> None:
        counted = mass.any(axis=0)
        self.columns = np.ascontiguousarray(X[counted].T)
        self.mass = np.ascontiguousarray(mass[:, counted])
        self.total = self.mass.sum()
        self.criterion = criterion
        self.max_depth = max_depth
        self.rng = rng

    def splits(self) -> Iterator[Split]:
        """Yield the splits in order of growth: always that of the leaf which gains most."""
        if not len(self.columns):
            return
        new_leaves = [_Leaf(0, 0, np.argsort(self.columns, axis=1))]
        waiting: list[tuple[float, _Leaf, Question]] = []  # a heap, with the largest gain first
        while True:
            for leaf in new_leaves:
                if question := self.best_question(leaf):
                    heapq.heappush(waiting, (-self.gain(leaf, question), leaf, question))
            if not waiting:
                return
            _, leaf, question = heapq.heappop(waiting)
            no, yes = self.divide(leaf, question, first_node=new_leaves[-1].node + 1)
            labels = (self.majority(no), self.majority(yes))
            yield Split(leaf.node, question.weights, question.threshold, labels)
            new_leaves = [no, yes]

    def label_weights(self, leaf: _Leaf) -> np.ndarray:
        return self.mass.take(leaf.order[0], axis=1).sum(axis=1)

    def majority(self, leaf: _Leaf) -> int:
        return int(self.label_weights(leaf).argmax())

    def best_question(self, leaf: _Leaf) -> Question | None:
        """Return None if the leaf is too deep, or pure, or its rows all coincide."""
        if leaf.depth == self.max_depth or np.count_nonzero(self.label_weights(leaf)) < 2:
            return None
        axis = best_cut(self.columns, leaf.order, self.mass, self.criterion)
        if axis is None or self.rng is None:
            return axis
        rows = np.sort(leaf.order[0])
        X = self.columns[:, rows].T
        return best_plane(X, self.mass[:, rows], axis, self.criterion, self.rng)

    def gain(self, leaf: _Leaf, question: Question) -> float:
        """Return how far the question lowers the mean impurity of the whole tree."""
        mass = self.label_weights(leaf)
        before = total_impurity(mass, self.criterion)
        after = mass.sum() * question.impurity
        return round((before - after) / self.total, _GAIN_DIGITS)

    def divide(self, leaf: _Leaf, question: Question, first_node: int) -> tuple[_Leaf, _Leaf]:
        """Return the leaves of the rows that answer no, and of those that answer yes."""
        rows = leaf.order[0]
        used = np.flatnonzero(question.weights)
        sums = ordered_sums(question.weights[None, used], self.columns[used[:, None], rows].T)
        answers = np.empty(self.mass.shape[1], dtype=bool)
        answers[rows] = sums[0] >= question.threshold
        yes = answers.take(leaf.order).ravel()
        n = len(self.columns)
        return (
            _Leaf(first_node, leaf.depth + 1, leaf.order.compress(~yes).reshape(n, -1)),
            _Leaf(first_node + 1, leaf.depth + 1, leaf.order.compress(yes).reshape(n, -1)),
        )
