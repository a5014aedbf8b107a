"""Lists of a few weights: their cost, and Newton's method on just those weights.

    cost = sum of the rows' losses  +  ridge * |w|_2^2 / 2

The score is the soft one of ``soft_lists``, at softness 1. With so few weights the curvature
is a small matrix. It says how far to step, and also what a weight is worth: see ``moves``.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv

from tdlcore.learn.fitting.soft_lists import share_out, sides, soft_maxima

_DAMPING = 0.01  # added to the curvature, for thresholds and for terms that take no rows
_LEAST_CURVING_BELIEF = 0.1  # since the true curvature is negative for a row that is far wrong
_SETTLED = 0.01  # a step that promises less than this fall in the cost is not taken
_STEP_SHARES = (1, 0.3, 0.08)  # of Newton's step, which are tried in turn
_FAR = 30  # a larger excess changes no belief, and its shares would be slow subnormal floats


class Problem:
    """Standardised rows, and how their loss and the weights are charged.

    A row of belief p has the loss ``(1 - p^power) / power``, or ``-ln p`` for the power 0.
    """

    def __init__(
        self, Z: np.ndarray, y: np.ndarray, weight: np.ndarray, power: float, ridge: float
    ) -> None:
        order = np.argsort(y, kind="stable")  # masks like long runs
        #: One row for each feature, and a last row of ones for the threshold.
        self.features = np.vstack([Z[order].T, np.ones(len(y))], dtype=np.float32).copy("C")
        self.y = y[order]
        self.weight = weight[order].astype(np.float32)
        self.power = power
        self.ridge = ridge

    @cached_property
    def squares(self) -> np.ndarray:
        return self.features**2


class Sketch(NamedTuple):
    """One list. A plane is a test's weights, most of them 0, and then minus its threshold."""

    planes: np.ndarray  # (s, n + 1)
    outcomes: np.ndarray  # (s + 1,)

    @property
    def used(self) -> np.ndarray:
        """The (s, n) marks of the weights that are not 0."""
        return self.planes[:, :-1] != 0


class Support:
    """The places of a list's weights and thresholds, and all that depends only on those."""

    def __init__(self, problem: Problem, f: Sketch) -> None:
        s = len(f.planes)
        self.problem = problem
        self.outcomes = f.outcomes
        has_value = f.planes != 0
        has_value[:, -1] = True  # a threshold is fitted even if it is 0
        self.term, self.feature = np.divmod(np.flatnonzero(has_value), f.planes.shape[1])
        self.is_weight = self.feature < f.planes.shape[1] - 1
        self.ridges = problem.ridge * self.is_weight
        self.of_ridge = np.diag(self.ridges + _DAMPING)  # its part of the curvature
        self.inputs = problem.features[self.feature]
        self.member = self.term == np.arange(s)[:, None]
        self.sign, self.turns = sides(f.outcomes, problem.y)


class Fit:
    """A list with given values at the places of its support, and its cost there."""

    def __init__(self, support: Support, values: np.ndarray) -> None:
        problem = support.problem
        self.support = support
        self.values = values
        excess = (support.member * values).astype(np.float32) @ support.inputs
        self.excess = excess.clip(-_FAR, _FAR, out=excess)
        odds, self._shares = soft_maxima(self.excess.copy(), support.turns)
        self.belief = np.where(support.sign > 0, odds, 1) / (1 + odds)
        self._powers = self.belief**problem.power
        losses = (1 - self._powers) / problem.power if problem.power else -np.log(self.belief)
        self.cost = float(losses @ problem.weight + support.ridges @ values**2 / 2)

    @classmethod
    def of(cls, problem: Problem, f: Sketch) -> "Fit":
        support = Support(problem, f)
        return cls(support, f.planes[support.term, support.feature])

    def sketch(self, values: np.ndarray | None = None) -> Sketch:
        """Return the list, or the one that has other values at the same places."""
        support = self.support
        planes = np.zeros((len(self.excess), len(support.problem.features)))
        planes[support.term, support.feature] = self.values if values is None else values
        return Sketch(planes, support.outcomes)

    @cached_property
    def pull(self) -> np.ndarray:
        """For each row, how fast the cost falls as its signed score rises."""
        return (1 - self.belief) * self._powers * self.support.problem.weight

    @cached_property
    def stiffness(self) -> np.ndarray:
        """For each row, a positive stand-in for the second derivative by its signed score."""
        return self.pull * np.maximum(self.belief, _LEAST_CURVING_BELIEF)

    @cached_property
    def by_excess(self) -> np.ndarray:
        """The (s, m) derivatives of the signed scores by the excesses."""
        return share_out(self.support.sign.copy(), self._shares, self.support.turns)

    @cached_property
    def by_value(self) -> np.ndarray:
        """The derivatives of the signed scores by the values, with a row for each value."""
        return self.by_excess[self.support.term] * self.support.inputs

    @cached_property
    def curvature(self) -> np.ndarray:
        """The Gauss-Newton stand-in for the second derivatives of the cost by the values."""
        return (self.by_value * self.stiffness) @ self.by_value.T + self.support.of_ridge

    def improved(self, steps: int) -> "Fit":
        """Return the list after at most so many steps of Newton's method."""
        fit = self
        for _ in range(steps):
            downhill = fit.by_value @ fit.pull - fit.support.ridges * fit.values
            step = dposv(fit.curvature, downhill)[1]
            if step @ downhill / 2 < _SETTLED:
                break
            tried = (Fit(fit.support, fit.values + share * step) for share in _STEP_SHARES)
            better = next((other for other in tried if other.cost < fit.cost), None)
            if better is None:
                break
            fit = better
        return fit
