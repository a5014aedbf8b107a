"""Threshold functions: one alone, and the stack of them inside a list or a network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_coefficients
from tdlcore.models.arithmetic import firing_blocks
from tdlcore.models.base import Model
from tdlcore.models.text import format_number, format_sum


@dataclass(frozen=True, eq=False, repr=False)
class ThresholdFunction(Model):
    """The function that is 1 where ``<w, x> >= theta``, and 0 elsewhere.

    Parameters
    ----------
    weights : array of shape (n,)
    threshold : number

    Examples
    --------
    >>> t = ThresholdFunction([2, -1], 0.5)
    >>> t
    2*x1 - x2 >= 0.5
    >>> t.predict([[1, 1], [0, 0]])
    array([1, 0])
    """

    weights: np.ndarray
    threshold: float

    def __init__(self, weights: ArrayLike, threshold: float) -> None:
        self._set(
            weights=as_coefficients(weights, "weights", ndim=1),
            threshold=as_coefficients(threshold, "threshold", ndim=0).item(),
        )

    @property
    def n_features(self) -> int:
        """The dimension n of the points."""
        return len(self.weights)

    def predict(self, X: ArrayLike) -> np.ndarray:
        thresholds = as_coefficients([self.threshold], "threshold", ndim=1)
        return np.hstack([*firing_blocks(self.weights[None], thresholds, X)], dtype=np.int64)[0]

    def to_text(self, names: Sequence[str] | None = None, digits: int | None = None) -> str:
        total = format_sum(self.weights, names, digits)
        return f"{total} >= {format_number(self.threshold, digits)}"


@dataclass(frozen=True, eq=False, repr=False)
class PlanesModel(Model):
    """A model on s threshold tests: ``weights`` has shape (s, n), ``thresholds`` (s,)."""

    weights: np.ndarray
    thresholds: np.ndarray

    def _set_planes(self, weights: ArrayLike, thresholds: ArrayLike) -> None:
        self._set(
            weights=as_coefficients(weights, "weights", ndim=2),
            thresholds=as_coefficients(thresholds, "thresholds", ndim=1),
        )
        if len(self.thresholds) != len(self.weights):
            raise ValueError(
                f"there are {len(self.weights)} rows of weights "
                f"but {len(self.thresholds)} thresholds"
            )

    @property
    def n_features(self) -> int:
        """The dimension n of the points."""
        return self.weights.shape[1]

    @cached_property
    def tests(self) -> tuple[ThresholdFunction, ...]:
        """The threshold tests, in order."""
        return tuple(map(ThresholdFunction, self.weights, self.thresholds.tolist()))

    def fires(self, X: ArrayLike) -> np.ndarray:
        """Return the (m, s) Boolean matrix of which test fires on which row."""
        return np.hstack([*firing_blocks(self.weights, self.thresholds, X)]).T

    def __len__(self) -> int:
        return len(self.weights)

    def to_dict(self) -> dict[str, Any]:
        return {"n_features": self.n_features} | super().to_dict()

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> Self:
        arguments = dict(content)
        n = arguments.pop("n_features")
        if arguments["weights"] == []:
            arguments["weights"] = np.zeros((0, n))
        model = cls(**arguments)
        if model.n_features != n:
            raise ValueError(f"n_features is {n!r}, but the weights have {model.n_features}")
        return model
