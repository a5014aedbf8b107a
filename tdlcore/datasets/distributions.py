"""Distributions of labelled examples on which a classifier's true error is known.

Each has ``sample(m, random_state)``, ``eta(X)``, ``error(f)`` and ``bayes_error``, and its
own ``predict`` is its Bayes classifier.
"""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_labels, as_matrix, as_points, check_count
from tdlcore.models import DecisionList, MultilevelFunction, ThresholdFunction
from tdlcore.models.lists import standard_form
from tdlcore.models.regions import Polygon, area, regions
from tdlcore.models.sample import Classifier

Seed = int | np.random.Generator | None

_SQUARE: Polygon = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
_FAILURE = 0.001  # the chance that an estimated error misses its stated precision
_FINEST = 0.001  # this precision already takes up to 3.8 million predictions


class Distribution(ABC):
    """A distribution P of examples (x, y). ``bayes_error`` is the least error possible."""

    bayes_error: float

    @abstractmethod
    def eta(self, X: ArrayLike) -> np.ndarray:
        """Return P(y = 1 | x) for each row x."""

    @abstractmethod
    def error(self, f: Classifier, precision: float | None = None) -> float:
        """Return er(f) = P(f(x) != y): exactly if possible, or else to this precision."""

    @abstractmethod
    def _draw_points(self, m: int, rng: np.random.Generator) -> np.ndarray: ...

    def sample(self, m: int, random_state: Seed = None) -> tuple[np.ndarray, np.ndarray]:
        """Return m independent examples, as points X and 0/1 labels y."""
        check_count(m, "m")
        rng = np.random.default_rng(random_state)
        X = self._draw_points(m, rng)
        return X, (rng.random(m) < self.eta(X)).astype(np.int64)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the labels of the Bayes classifier: 1 where ``eta(x) >= 1/2``."""
        return (self.eta(X) >= 0.5).astype(np.int64)


class FiniteDistribution(Distribution):
    """A distribution on finitely many points, where every true error is a finite sum.

    Parameters
    ----------
    points : array of shape (N, n), distinct rows
    eta : array of shape (N,)
        The probability of the label 1 at each point.
    probabilities : array of shape (N,), optional
        The probability of each point. By default they are equally likely.

    Examples
    --------
    >>> P = FiniteDistribution([[0], [1]], eta=[0.25, 1])
    >>> P.bayes_error, P.error(ThresholdFunction([1], 0))
    (0.125, 0.375)
    """

    def __init__(
        self, points: ArrayLike, eta: ArrayLike, probabilities: ArrayLike | None = None
    ) -> None:
        self.points = as_matrix(points).copy()
        N = len(self.points)
        self._index = {tuple(x): i for i, x in enumerate(self.points.tolist())}
        if not N or len(self._index) < N:
            raise ValueError("points must hold at least one row, and no row twice")
        self._eta = _probabilities(eta, "eta", N)
        given = np.full(N, 1 / N) if probabilities is None else probabilities
        self.probabilities = _probabilities(given, "probabilities", N)
        if not math.isclose(self.probabilities.sum(), 1):
            raise ValueError(f"probabilities must sum to 1, not {self.probabilities.sum()}")
        self.bayes_error = self.error(self)

    def eta(self, X: ArrayLike) -> np.ndarray:
        rows = as_points(X, self.points.shape[1]).tolist()
        try:
            return self._eta[[self._index[tuple(x)] for x in rows]]
        except KeyError as error:
            raise ValueError(f"{error} is not a point of the distribution") from None

    def error(self, f: Classifier, precision: float | None = None) -> float:
        """Return er(f), exact but for rounding. No ``precision`` is needed."""
        return math.fsum(self.probabilities * _risks(f, self.points, self._eta))

    def _draw_points(self, m: int, rng: np.random.Generator) -> np.ndarray:
        return rng.choice(self.points, m, p=self.probabilities)


class PlanarDistribution(Distribution):
    """x is uniform on [-1, 1]^2, and y is the Bayes label, flipped with chance ``noise``."""

    def __init__(self, noise: float) -> None:
        if not 0 <= noise < 0.5:
            raise ValueError(f"noise must be at least 0 and below 1/2, not {noise}")
        self.noise = self.bayes_error = float(noise)

    @abstractmethod
    def _is_positive(self, X: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _positive_area(self, polygon: Polygon) -> float: ...

    def eta(self, X: ArrayLike) -> np.ndarray:
        positive = self._is_positive(as_matrix(X, 2))
        return np.where(positive, 1 - self.noise, self.noise)

    def error(self, f: Classifier, precision: float | None = None) -> float:
        """Return er(f) = noise + (1 - 2 noise) P(f differs from the Bayes classifier).

        For a threshold function, a list or a multilevel function this is a sum of areas,
        exact but for rounding. Anything else with ``predict`` needs a ``precision``, from
        0.001 to 1. It is then tried at one random point in each cell of a grid, so fine
        that by Hoeffding's inequality the result is within ``precision`` of er(f) with
        probability 0.999. The points have a fixed seed, so the result is repeatable.
        """
        if isinstance(f, ThresholdFunction | MultilevelFunction | DecisionList):
            wrong = 0.0
            for polygon, label in regions(_planar_list(f), _SQUARE):
                positive = self._positive_area(polygon)
                wrong += area(polygon) - positive if label else positive
            return self.noise + (1 - 2 * self.noise) * min(max(wrong / 4, 0.0), 1.0)
        if precision is None or not _FINEST <= precision <= 1:
            raise ValueError(
                f"the error of a {type(f).__name__} is estimated, and needs a precision "
                f"from {_FINEST} to 1, not {precision}"
            )
        spread = 1 - 2 * self.noise
        side = math.ceil(spread / precision * math.sqrt(math.log(2 / _FAILURE) / 2))
        cells = np.indices((side, side)).reshape(2, -1).T
        # A stream of its own, so that no sample drawn with a small seed shares these points.
        rng = np.random.default_rng(np.random.SeedSequence(side, spawn_key=(0, 0, 0)))
        X = 2 * (cells + rng.random(cells.shape)) / side - 1
        blocks = np.array_split(X, math.ceil(len(X) / 4096))
        return math.fsum(_risks(f, block, self.eta(block)).sum() for block in blocks) / len(X)

    def _draw_points(self, m: int, rng: np.random.Generator) -> np.ndarray:
        return rng.uniform(-1, 1, (m, 2))


class NoisyList(PlanarDistribution):
    """Uniform points of [-1, 1]^2, labelled by ``target`` and flipped with chance ``noise``.

    The target is a threshold function, a list or a multilevel function of two features.

    >>> P = NoisyList(ThresholdFunction([1, 0], 0), noise=0.25)
    >>> P.bayes_error, P.error(ThresholdFunction([1, 1], 0))
    (0.25, 0.375)
    """

    def __init__(
        self, target: ThresholdFunction | MultilevelFunction | DecisionList, noise: float = 0.1
    ) -> None:
        super().__init__(noise)
        self.target = _planar_list(target)

    def _is_positive(self, X: np.ndarray) -> np.ndarray:
        return self.target.predict(X) == 1

    def _positive_area(self, polygon: Polygon) -> float:
        return sum(area(part) for part, label in regions(self.target, polygon) if label)


class NoisyDisc(PlanarDistribution):
    """Uniform points of [-1, 1]^2, labelled 1 in a central disc, with flipped labels.

    No threshold list is its Bayes classifier, but long lists come close.

    >>> round(NoisyDisc(radius=1, noise=0).error(ThresholdFunction([0, 0], 1)), 6)  # pi / 4
    0.785398
    """

    def __init__(self, radius: float = 0.8, noise: float = 0.1) -> None:
        super().__init__(noise)
        if not 0 < radius <= 1:
            raise ValueError(f"radius must be above 0 and at most 1, not {radius}")
        self.radius = float(radius)

    def _is_positive(self, X: np.ndarray) -> np.ndarray:
        return np.hypot(X[:, 0], X[:, 1]) <= self.radius

    def _positive_area(self, polygon: Polygon) -> float:
        # Seen from the centre, an edge ab sweeps a sector, a triangle pq and another sector.
        corners = [complex(*corner) for corner in polygon]
        r2 = self.radius**2
        twice = 0.0
        for a, b in zip(corners, corners[1:] + corners[:1]):
            if a != b:
                length = abs(b - a)
                direction = (b - a) / abs(b - a)
                start = (a / direction).real
                height = -(a / direction).imag
                half_chord = math.sqrt(max(r2 - height**2, 0))
                p, q = (min(max(t, start), start + length) for t in (-half_chord, half_chord))
                angles = [math.atan2(t, abs(height)) for t in (start, p, q, start + length)]
                sectors = angles[1] - angles[0] + angles[3] - angles[2]
                twice += height * (q - p) + math.copysign(r2, height) * sectors
        return twice / 2


def _probabilities(values: ArrayLike, name: str, length: int) -> np.ndarray:
    array = np.array(values, dtype=np.float64)
    if array.shape != (length,) or not ((array >= 0) & (array <= 1)).all():
        raise ValueError(f"{name} must be {length} numbers between 0 and 1")
    return array


def _risks(f: Classifier, X: np.ndarray, eta: np.ndarray) -> np.ndarray:
    """Return the chance that f errs at each row."""
    return np.where(as_labels(f.predict(X), "the predictions", len(X)), 1 - eta, eta)


def _planar_list(f: ThresholdFunction | MultilevelFunction | DecisionList) -> DecisionList:
    if isinstance(f, ThresholdFunction):
        f = DecisionList.from_terms([(f, 1)])
    elif isinstance(f, MultilevelFunction):
        f = f.to_list()
    if not isinstance(f, DecisionList) or f.n_features != 2:
        raise ValueError("expected a threshold function, list or multilevel function on R^2")
    return standard_form(f)
