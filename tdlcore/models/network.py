"""Threshold networks with one hidden layer, and the output weights that imitate a list."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tdlcore.models.arithmetic import firing_blocks
from tdlcore.models.text import format_number, format_sum
from tdlcore.models.threshold import PlanesModel


@dataclass(frozen=True, eq=False, repr=False)
class ThresholdNetwork(PlanesModel):
    """k threshold units h_i, and an output that is 1 where ``sum(beta_i h_i) >= phi``.

    The output unit adds exactly, so its weights may be integers of any size. To print or
    store one of over 4,300 digits, as a list of 14,000 terms can give, first raise Python's
    own limit with ``sys.set_int_max_str_digits``.

    Parameters
    ----------
    weights : array of shape (k, n)
    thresholds : array of shape (k,)
    output_weights : k numbers, beta
        Integers are kept. Any other number, a fraction too, is first rounded to float64.
    output_threshold : number, phi

    Examples
    --------
    >>> xor = ThresholdNetwork([[1, 1], [1, 1]], [2, 1], [-2, 1], 1)
    >>> xor.predict([[0, 0], [0, 1], [1, 1]])
    array([0, 1, 0])
    >>> xor.state
    (1, 1, 2, 1, 1, 1, -2, 1, 1)
    """

    output_weights: tuple[float, ...]
    output_threshold: float

    def __init__(
        self,
        weights: ArrayLike,
        thresholds: ArrayLike,
        output_weights: Sequence[float] | np.ndarray,
        output_threshold: float,
    ) -> None:
        self._set_planes(weights, thresholds)
        if np.shape(output_weights) != (len(self),):
            raise ValueError(
                f"output_weights must hold one number for each hidden unit, so {len(self)}"
            )
        self._set(
            output_weights=tuple(map(_output_number, output_weights)),
            output_threshold=_output_number(output_threshold),
        )

    @property
    def state(self) -> tuple[float, ...]:
        """The nk + 2k + 1 numbers (w_1, theta_1, ..., w_k, theta_k, beta, phi)."""
        units = zip(self.weights.tolist(), self.thresholds.tolist())
        hidden = [value for w, theta in units for value in (*w, theta)]
        return (*hidden, *self.output_weights, self.output_threshold)

    @classmethod
    def from_state(cls, state: Sequence[float], n: int) -> Self:
        """Return the network on n inputs that has this state vector."""
        k, remainder = divmod(len(state) - 1, n + 2)
        if remainder:
            raise ValueError(f"a state has nk + 2k + 1 numbers: not {len(state)} for n = {n}")
        hidden = np.array(state[: k * (n + 1)], dtype=object).reshape(k, n + 1)
        return cls(hidden[:, :n], hidden[:, n], state[k * (n + 1) : -1], state[-1])

    def predict(self, X: ArrayLike) -> np.ndarray:
        exact = [Fraction(value) for value in (*self.output_weights, self.output_threshold)]
        scale = math.lcm(*(value.denominator for value in exact))
        *beta, phi = integers = [int(value * scale) for value in exact]
        dtype = np.int64 if sum(map(abs, integers)) < 2**63 else object
        output_weights = np.array(beta, dtype=dtype)
        blocks = firing_blocks(self.weights, self.thresholds, X)
        return np.concatenate(
            [output_weights @ fired >= phi for fired in blocks], dtype=np.int64
        )

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"output_weights": list(self.output_weights)}

    def to_text(self, names: Sequence[str] | None = None, digits: int | None = None) -> str:
        units = [f"h{i + 1}" for i in range(len(self))]
        lines = [f"{h} = [{test.to_text(names, digits)}]" for h, test in zip(units, self.tests)]
        total = format_sum(self.output_weights, units, digits)
        output = f"output = [{total} >= {format_number(self.output_threshold, digits)}]"
        return "\n".join([*lines, output])


def _output_number(value: float) -> float:
    if isinstance(value, Integral):
        return int(value)
    if not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"the output unit needs finite numbers, not {value!r}")
    return float(value)


def power_weights(labels: Sequence[int]) -> list[int]:
    """Return beta_i = 2^(k-i) (2 c_i - 1): each term outweighs all later ones together.

    >>> power_weights([1, 0, 0, 1])
    [8, -4, -2, 1]
    """
    return [(2 * label - 1) << (len(labels) - i) for i, label in enumerate(labels, 1)]


def small_weights(labels: Sequence[int]) -> list[int]:
    """Return weights by which a term just outweighs the later terms of the other label.

    >>> small_weights([1, 0, 1, 0, 1, 0, 1])
    [13, -8, 5, -3, 2, -1, 1]
    """
    weights: list[int] = []
    totals = [0, 0]  # the sizes of the later weights, by their label
    for label in map(int, reversed(labels)):
        size = totals[1 - label] + label
        totals[label] += size
        weights.append(size if label else -size)
    return weights[::-1]
