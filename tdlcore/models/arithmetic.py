"""The one definition of when a threshold test fires.

A test (w, theta) fires on x when ``w[0]*x[0] + w[1]*x[1] + ... >= theta``, where every
product and every partial sum is rounded to float64, from left to right. Weights that are
given as integers make one exception: on a row of integers or fractions the sum is exact.
A sum beyond float64's range is an error.

A matrix product is much faster, but it adds in an order that depends on the batch. So we
use it only to decide the rows that no rounding could move across a plane, and we evaluate
the others by the definition.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import EXACT_BELOW, as_floats, as_points

_BLOCK_CELLS = 1 << 15  # rows times tests in one block: small enough to stay in the cache
_FLOAT = np.finfo(np.float64)


def ordered_sums(weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return the (s, m) float64 sums <w_i, x>, added from left to right.

    >>> ordered_sums(np.array([[1e16, 1.0, -1e16]]), np.ones((1, 3)))
    array([[0.]])
    """
    weights = np.asarray(weights, np.float64)
    X = np.asarray(X, np.float64)
    sums = np.zeros((len(weights), len(X)))
    with np.errstate(over="ignore", invalid="ignore"):
        for j in np.flatnonzero(weights.any(axis=0)):
            sums += weights[:, j, None] * X[:, j]
    if not np.isfinite(sums).all():
        raise ValueError("a weighted sum overflows float64: rescale the features")
    return sums


def defined_sums(weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return the (s, m) sums of the definition: as Python numbers if floats would not do."""
    floats, largest = as_floats(X)
    sums = ordered_sums(weights, floats)
    if weights.dtype.kind == "f":
        return sums
    reach = largest * np.abs(weights).sum(axis=1, dtype=np.float64).max(initial=0)
    if X.dtype != object and reach < EXACT_BELOW:
        return sums
    sums = sums.astype(object)
    integer_weights = weights.astype(object)
    for i, row in enumerate(X.tolist()):
        if all(isinstance(v, Fraction) or v == int(v) for v in row):
            exact = [v if isinstance(v, Fraction) else int(v) for v in row]
            sums[:, i] = integer_weights @ np.array(exact, dtype=object)
    return sums


def firing_blocks(
    weights: np.ndarray, thresholds: np.ndarray, X: ArrayLike
) -> Iterator[np.ndarray]:
    """Yield which test fires on which row, for one block of rows after another."""
    s, n = weights.shape
    X = as_points(X, n)
    W = weights.astype(np.float64)
    theta = thresholds.astype(np.float64)[:, None]
    with np.errstate(over="ignore"):
        norms = np.abs(W).sum(axis=1, keepdims=True)
    # In any order of addition, a sum is within about n * eps/2 * sum|w_j x_j| of the exact
    # one. The tolerance is over twice that, and allows for underflow and for rounded inputs.
    # The slack is its last factor, since its product with tiny weights alone may underflow.
    slack = (n + 4) * _FLOAT.eps
    largest_norm = float(norms.max(initial=0))
    floor = 2 * _FLOAT.eps * np.abs(theta) + _FLOAT.tiny
    largest_theta = float(np.abs(theta).max(initial=0))
    step = max(16, _BLOCK_CELLS // max(s, n // 4, 1))
    for start in range(0, len(X) or 1, step):
        block, largest = as_floats(X[start : start + step], start)
        if largest * largest_norm + largest_theta < _FLOAT.max / 2:
            tolerance = norms * (largest + _FLOAT.tiny) * slack + floor
            sums = W @ block.T
            fired = sums >= theta + tolerance
            doubtful = (sums >= theta - tolerance) ^ fired
        else:
            fired, doubtful = np.ones((2, s, len(block)), dtype=bool)
        if doubtful.any():
            near = np.flatnonzero(doubtful.any(axis=0))
            fired[:, near] = defined_sums(weights, X[start + near]) >= thresholds[:, None]
        yield fired


def threshold_between(low: float, high: float) -> float:
    """Return a threshold that ``high`` reaches and ``low`` does not: midway if possible."""
    if isinstance(low, int) and isinstance(high, int) and max(-low, high) >= EXACT_BELOW:
        return (low + high + 1) // 2
    middle = float(low / 2 + high / 2)
    return middle if low < middle <= high else high
