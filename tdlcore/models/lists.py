"""Decision lists: the first test that fires gives the label, or else the default does."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_floats, as_labels, as_points, check_choice
from tdlcore.models.arithmetic import firing_blocks
from tdlcore.models.network import ThresholdNetwork, power_weights, small_weights
from tdlcore.models.text import format_rules
from tdlcore.models.threshold import PlanesModel, ThresholdFunction


@dataclass(frozen=True, eq=False, repr=False)
class DecisionList(PlanesModel):
    """A threshold decision list of s terms on R^n.

    A point x gets ``labels[i]`` for the first i with ``<weights[i], x> >= thresholds[i]``,
    and ``default`` if there is none. ``len(f)`` is s, and ``f[:k]`` has the first k terms.
    The theorems of the book are about lists with the labels 0 and 1, and the default 0.

    Parameters
    ----------
    weights : array of shape (s, n)
        The empty list has ``np.zeros((0, n))``.
    thresholds : array of shape (s,)
    labels : array of shape (s,)
        For K classes, each is one of 0, ..., K - 1. There may be up to 100.
    default : int
        The label of a point on which no test fires.

    Examples
    --------
    >>> f = DecisionList([[1, 1], [1, 1]], [1.5, 0.5], [0, 1])
    >>> f
    if x1 + x2 >= 1.5 then 0
    else if x1 + x2 >= 0.5 then 1
    else 0
    >>> f.predict([[0, 0], [0, 1], [1, 1]])
    array([0, 1, 0])
    >>> DecisionList.from_json(f.to_json()) == f
    True
    """

    labels: np.ndarray
    default: int

    def __init__(
        self, weights: ArrayLike, thresholds: ArrayLike, labels: ArrayLike, default: int = 0
    ) -> None:
        self._set_planes(weights, thresholds)
        self._set(
            labels=as_labels(labels, "labels", len(self), several=True),
            default=as_labels([default], "default", 1, several=True).item(),
        )

    @classmethod
    def from_terms(
        cls,
        terms: Iterable[tuple[ThresholdFunction, int]],
        n: int | None = None,
        default: int = 0,
    ) -> Self:
        """Return the list of these (test, label) pairs. Only an empty list needs ``n``."""
        terms = list(terms)
        if not terms:
            if n is None:
                raise ValueError("an empty list needs n, the number of features")
            return cls(np.zeros((0, n), int), np.zeros(0, int), [], default)
        tests, labels = zip(*terms)
        if len(sizes := {t.n_features for t in tests} | ({n} if n else set())) > 1:
            raise ValueError(f"the terms must agree on the number of features: {sorted(sizes)}")
        weights = [test.weights.tolist() for test in tests]
        return cls(weights, [test.threshold for test in tests], labels, default)

    @property
    def terms(self) -> tuple[tuple[ThresholdFunction, int], ...]:
        """The (test, label) pairs, in order."""
        return tuple(zip(self.tests, self.labels.tolist()))

    @property
    def outcomes(self) -> np.ndarray:
        """The labels of the s terms and then the default, as ``apply`` numbers them."""
        return np.append(self.labels, self.default)

    def __getitem__(self, terms: slice) -> Self:
        if not isinstance(terms, slice):
            raise TypeError("a list takes slices, as in f[:2]; for one term use f.terms[i]")
        weights = self.weights[terms]
        return type(self)(weights, self.thresholds[terms], self.labels[terms], self.default)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.outcomes.take(self.apply(X))

    def apply(self, X: ArrayLike) -> np.ndarray:
        """Return the index of the term that takes each row, or ``len(self)`` if none does."""
        blocks = firing_blocks(self.weights, self.thresholds, X)
        return np.concatenate([*map(first_fired, blocks)], dtype=np.int64)

    def to_network(self, weights: Literal["powers", "small"] = "powers") -> ThresholdNetwork:
        """Return an equal network that has one hidden unit for each term.

        Its output threshold is 1. The output weights are signed powers of two or, with
        ``weights="small"``, integers that grow only when the label changes. The labels
        must be 0 and 1, and a default of 1 costs one more unit.
        """
        schemes = {"powers": power_weights, "small": small_weights}
        check_choice(weights, "weights", schemes)
        f = standard_form(self)
        return ThresholdNetwork(f.weights, f.thresholds, schemes[weights](f.labels.tolist()), 1)

    def to_text(self, names: Sequence[str] | None = None, digits: int | None = None) -> str:
        terms = ((test.to_text(names, digits), label) for test, label in self.terms)
        return format_rules(terms, self.default)


def first_fired(fired: np.ndarray) -> np.ndarray:
    """Return for each column of (s, m) truth values the first row that is true, or else s."""
    s = len(fired)
    ranks = np.arange(s, 0, -1, dtype=np.min_scalar_type(s))  # in single bytes this is quick
    return s - (fired * ranks[:, None]).max(axis=0, initial=0)


def standard_form(f: DecisionList) -> DecisionList:
    """Return a two-class list with the default 0. A default of 1 becomes a last term.

    >>> standard_form(DecisionList([[2]], [3], [0], default=1))
    if 2*x1 >= 3 then 0
    else if 0 >= 0 then 1
    else 0
    """
    if f.outcomes.max() > 1:
        raise ValueError(f"this needs a list of the labels 0 and 1, not {f.outcomes.max()}")
    if not f.default:
        return f
    always = ThresholdFunction([0] * f.n_features, 0)
    return DecisionList.from_terms([*f.terms, (always, 1)])


def without_constant_terms(f: DecisionList) -> DecisionList:
    """Return an equal list in which no term always fires: the first such is the default.

    >>> without_constant_terms(DecisionList([[2], [0], [1]], [3, 0, 5], [0, 1, 0]))
    if 2*x1 >= 3 then 0
    else 1
    """
    always = np.flatnonzero(~f.weights.any(axis=1) & (f.thresholds <= 0))
    return replace(f[: always[0]], default=f.labels[always[0]]) if len(always) else f


@dataclass(frozen=True, repr=False)
class GeneralDecisionList:
    """A decision list on any tests.

    Parameters
    ----------
    terms : (test, label) pairs
        A test is a model, or a function from an (m, n) array to m truth values. Since
        that can be any code, such a list prints its tests by name and is not stored.
    default : int
        The label of a point on which no test fires.

    Examples
    --------
    >>> def in_disc(X):
    ...     return (X**2).sum(axis=1) <= 1
    >>> f = GeneralDecisionList([(in_disc, 0), (ThresholdFunction([1, 0], 0), 1)])
    >>> f
    if in_disc then 0
    else if x1 >= 0 then 1
    else 0
    >>> f.predict([[0.5, 0], [2, 0]])
    array([0, 1])
    """

    terms: tuple[tuple[Any, int], ...]
    default: int = 0

    def __init__(self, terms: Iterable[tuple[Any, int]], default: int = 0) -> None:
        pairs = tuple(terms)
        as_labels(
            [*(label for _, label in pairs), default], "labels", len(pairs) + 1, several=True
        )
        object.__setattr__(self, "default", int(default))
        object.__setattr__(self, "terms", tuple((test, int(c)) for test, c in pairs))

    def __len__(self) -> int:
        return len(self.terms)

    def apply(self, X: ArrayLike) -> np.ndarray:
        """Return the index of the term that takes each row, or ``len(self)`` if none does."""
        points = as_points(X)
        as_floats(points)
        taken = np.full(len(points), len(self))
        for i, (test, _) in enumerate(self.terms):
            left = np.flatnonzero(taken == len(self))
            if len(left):
                ask: Callable[[np.ndarray], ArrayLike] = getattr(test, "predict", test)
                fired = as_labels(ask(points[left]), f"the answers of test {i}", len(left))
                taken[left[fired == 1]] = i
        return taken

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the label of each row of X."""
        return np.array([label for _, label in self.terms] + [self.default])[self.apply(X)]

    def __repr__(self) -> str:
        terms = ((getattr(t, "__name__", str(t)), c) for t, c in self.terms)
        return format_rules(terms, self.default)
