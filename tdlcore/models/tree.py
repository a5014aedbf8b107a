"""Decision trees whose questions are threshold tests. Nothing here recurses."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_labels, as_matrix, as_points
from tdlcore.models.arithmetic import defined_sums
from tdlcore.models.lists import DecisionList, GeneralDecisionList
from tdlcore.models.text import format_number, format_sum
from tdlcore.models.threshold import PlanesModel, ThresholdFunction


@dataclass(frozen=True, eq=False, repr=False)
class DecisionTree(PlanesModel):
    """A binary tree on R^n with s questions and s + 1 leaves. ``len(f)`` is s.

    Nodes 0 to s - 1 are the questions, node s + j is leaf j, and node 0 is the root. From
    question i a point x goes on to ``children[i][1]`` if ``<weights[i], x> >=
    thresholds[i]``, and to ``children[i][0]`` if not. At leaf j it gets ``labels[j]``.

    Parameters
    ----------
    weights : array of shape (s, n)
        A row with a single non-zero weight is an axis-parallel question.
    thresholds : array of shape (s,)
    children : array of shape (s, 2)
        The nodes for "no" and "yes". A child's number is above its parent's.
    labels : array of shape (s + 1,)
        For K classes, each is one of 0, ..., K - 1.

    Examples
    --------
    >>> weights, children = [[1, 0], [0, 1], [0, 1]], [[1, 2], [3, 4], [5, 6]]
    >>> xor = DecisionTree(weights, [0.5, 0.5, 0.5], children, [0, 1, 1, 0])
    >>> xor
    if x1 >= 0.5 then
        if x2 >= 0.5 then 0
        else 1
    else if x2 >= 0.5 then 1
    else 0
    >>> xor.predict([[0, 0], [0, 1], [1, 1]]), xor.depth, xor.n_leaves
    (array([0, 1, 0]), 2, 4)
    """

    children: np.ndarray
    labels: np.ndarray

    def __init__(
        self, weights: ArrayLike, thresholds: ArrayLike, children: ArrayLike, labels: ArrayLike
    ) -> None:
        self._set_planes(weights, thresholds)
        s = len(self)
        links = np.asarray(children) if np.size(children) else np.zeros((0, 2))
        if links.shape != (s, 2):
            raise ValueError(f"children must have shape ({s}, 2), not {links.shape}")
        if set(links.ravel().tolist()) != set(range(1, 2 * s + 1)):
            raise ValueError(f"children must name each of the nodes 1 to {2 * s} once")
        links = links.astype(np.int64)
        if (links <= np.arange(s)[:, None]).any():
            raise ValueError("a child's number must be above its parent's")
        links.flags.writeable = False
        self._set(children=links, labels=as_labels(labels, "labels", s + 1, several=True))

    @classmethod
    def from_list(cls, f: DecisionList) -> Self:
        """Return an equal tree: leaf i is the "yes" of term i, and leaf s is the default."""
        s = len(f)
        children = [(i + 1 if i + 1 < s else 2 * s, s + i) for i in range(s)]
        return cls(f.weights, f.thresholds, children, f.outcomes)

    @classmethod
    def from_sklearn(cls, fitted_tree: Any) -> Self:
        """Return scikit-learn's fitted tree as ours. Label c stands for its ``classes_[c]``.

        The two agree on all finite points. That tree rounds a point to float32 and asks
        ``x > t``, so each threshold here is the least float64 that passes its test.

        >>> from sklearn.tree import DecisionTreeClassifier
        >>> fitted = DecisionTreeClassifier().fit([[0], [1], [2]], ["a", "b", "b"])
        >>> print(DecisionTree.from_sklearn(fitted).to_text(digits=3))
        if x1 >= 0.5 then 1
        else 0
        """
        tree: Any = getattr(fitted_tree, "tree_", None)
        if getattr(tree, "n_outputs", 0) != 1 or not hasattr(fitted_tree, "classes_"):
            raise ValueError("this needs a fitted DecisionTreeClassifier with one output")
        asks = tree.children_left >= 0
        if np.isinf(t := tree.threshold[asks]).any():
            raise ValueError("this tree asks whether a cell is empty, which no plane can")
        low = np.where(
            t.astype("f4") > t, np.nextafter(t.astype("f4"), -np.inf), t.astype("f4")
        )
        middle = (low.astype(float) + np.nextafter(low, np.inf)) / 2
        thresholds = np.where(middle.astype("f4") > t, middle, np.nextafter(middle, np.inf))
        number = np.argsort(np.argsort(~asks, kind="stable"))  # the questions come first
        children = number[np.c_[tree.children_left, tree.children_right][asks]]
        weights = (tree.feature[asks, None] == np.arange(tree.n_features)).astype(float)
        return cls(weights, thresholds, children, tree.value[~asks, 0].argmax(axis=1))

    def to_list(self) -> DecisionList | GeneralDecisionList:
        """Return an equal list of s terms, each of which takes the points of one leaf.

        A term asks for the path to a highest leaf, which then leaves the tree. So it joins at
        most log2(s + 1) questions by "and". If every question has a leaf for a child, one is
        enough, and the result is a threshold decision list. Else it is a general one.

        >>> weights, children = [[1, 0], [0, 1], [0, 1]], [[1, 2], [3, 4], [5, 6]]
        >>> DecisionTree(weights, [0.5, 0.5, 0.5], children, [0, 1, 1, 0]).to_list()
        if x1 >= 0.5 and x2 >= 0.5 then 0
        else if x1 >= 0.5 then 1
        else if x2 >= 0.5 then 1
        else 0
        """
        s = len(self)
        children = [*self.children.tolist(), [0]]  # the last entry holds the root
        terms = []
        for _ in range(s):
            paths: list[tuple[int, Any]] = [(children[-1][0], ((-1, 0),))]
            for node, path in paths:  # it grows as we go, one level after another
                if node >= s:
                    break
                paths += [(children[node][a], (*path, (node, a))) for a in (1, 0)]
            (above, branch), (parent, answer) = path[-2:]
            children[above][branch] = children[parent][1 - answer]
            test = _Conjunction(tuple((self.tests[i], a) for i, a in path[1:]))
            terms.append((test, self.labels[node - s]))
        default = self.labels[children[-1][0] - s]
        if any(len(test.answers) > 1 for test, _ in terms):
            return GeneralDecisionList(terms, default)
        planes = ((_as_test(*test.answers[0]), label) for test, label in terms)
        return DecisionList.from_terms(planes, self.n_features, default)

    @property
    def n_leaves(self) -> int:
        """The number of leaves, s + 1."""
        return len(self.labels)

    @property
    def outcomes(self) -> np.ndarray:
        """The labels of the leaves, as ``apply`` numbers them."""
        return self.labels

    @property
    def node_depths(self) -> np.ndarray:
        """The number of questions above each of the 2s + 1 nodes."""
        depths = [0] * (2 * len(self) + 1)
        for i, (no, yes) in enumerate(self.children.tolist()):
            depths[no] = depths[yes] = depths[i] + 1
        return np.array(depths)

    @property
    def depth(self) -> int:
        """The most questions on a path from the root to a leaf."""
        return int(self.node_depths.max())

    def node_totals(self, leaf_values: ArrayLike) -> np.ndarray:
        """Return for each node the sum of the values of the leaves at or below it."""
        values = np.asarray(leaf_values)
        totals = np.concatenate([np.zeros_like(values[1:]), values])
        for i, (no, yes) in reversed(list(enumerate(self.children.tolist()))):
            totals[i] = totals[no] + totals[yes]
        return totals

    def paths(self, X: ArrayLike) -> Iterator[tuple[int, np.ndarray]]:
        """Yield each node that some rows of X reach, with the indices of those rows."""
        points = as_points(X, self.n_features)
        floats = as_matrix(points)
        waiting = [(0, np.arange(len(points)))] if len(points) else []
        while waiting:
            node, rows = waiting.pop()
            yield node, rows
            if node < len(self):
                w = self.weights[node]
                if w.dtype.kind == "f":  # a zero weight adds nothing, so skip its column
                    used = np.flatnonzero(w)
                    sums = defined_sums(w[None, used], floats[rows[:, None], used])
                else:
                    sums = defined_sums(w[None], points[rows])
                yes = sums[0] >= self.thresholds[node : node + 1]
                parts = zip(self.children[node].tolist(), (rows[~yes], rows[yes]))
                waiting += [(child, part) for child, part in parts if len(part)]

    def apply(self, X: ArrayLike) -> np.ndarray:
        """Return the leaf, from 0 to s, that each row reaches."""
        points = as_points(X, self.n_features)
        leaves = np.empty(len(points), dtype=np.int64)
        for node, rows in self.paths(points):
            if node >= len(self):
                leaves[rows] = node - len(self)
        return leaves

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.labels[self.apply(X)]

    def to_text(self, names: Sequence[str] | None = None, digits: int | None = None) -> str:
        def condition(i: int, answer: bool) -> str:
            total = format_sum(self.weights[i].tolist(), names, digits)
            theta = format_number(self.thresholds[i], digits)
            return f"{total} {'>=' if answer else '<'} {theta}"

        return self.nested_rules(condition, [str(label) for label in self.labels])

    def nested_rules(self, condition: Callable[[int, bool], str], says: Sequence[str]) -> str:
        """Lay out rules, given words for each answer to each question, and for each leaf.

        The smaller branch of a question comes first. So however deep the tree, the rules
        are nested at most log2(s + 1) deep.
        """
        s = len(self)
        sizes = self.node_totals(np.ones(self.n_leaves))
        lines = []
        waiting = [(0, "", "")]
        while waiting:
            node, indent, start = waiting.pop()
            if node >= s:
                lines.append(f"{indent}{start or 'always '}{says[node - s]}")
                continue
            no, yes = self.children[node].tolist()
            first, second = (yes, no) if sizes[yes] <= sizes[no] else (no, yes)
            line = f"{indent}{start}if {condition(node, first == yes)} then"
            lines.append(f"{line} {says[first - s]}" if first >= s else line)
            waiting.append((second, indent, "else "))
            if first < s:
                waiting.append((first, indent + "    ", ""))
        return "\n".join(lines)


@dataclass(frozen=True, repr=False)
class _Conjunction:
    """The test that each of some threshold functions has a given value."""

    answers: tuple[tuple[ThresholdFunction, int], ...]

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return np.all([test.predict(X) == answer for test, answer in self.answers], axis=0)

    def __repr__(self) -> str:
        return " and ".join(str(t) if a else str(t).replace(">=", "<") for t, a in self.answers)


def _as_test(test: ThresholdFunction, answer: int) -> ThresholdFunction:
    """Return the test that another has this value. Among floats, ``t < a`` is ``-t >= b``."""
    if answer:
        return test
    above = math.nextafter(-test.threshold, math.inf)
    return ThresholdFunction(
        -test.weights,
        min(above, 1 - test.threshold) if isinstance(test.threshold, int) else above,
    )
