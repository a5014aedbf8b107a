"""The checks at the package's doors. The functions behind them trust their arguments."""

import math
import sys
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._errors import Option, OptionError, joined

#: Sums of integers below this size suffer no rounding in float64.
EXACT_BELOW = 2.0**52
#: The most classes that a list or a tree may have.
MAX_CLASSES = 100


def check_count(
    value: Any, name: str, least: int = 1, optional: bool = False, most: float = math.inf
) -> None:
    """Refuse all but an integer from ``least`` to ``most`` or, if it is optional, None."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not (whole and least <= value <= most or optional and value is None):
        allowed = f" from {least} to {most}" if most < math.inf else f", at least {least}"
        raise OptionError(Option(name), f" must be an integer{allowed}, not {value!r}")


def check_choice(value: object, name: str, choices: Iterable[object]) -> None:
    """Refuse all but one of the choices, and so an array that holds one too."""
    allowed = list(choices)
    if not isinstance(value, str | int | float | np.generic) or value not in allowed:
        words = joined(list(map(repr, allowed)), "or")
        raise OptionError(Option(name), f" must be {words}, not {value!r}")


def as_coefficients(values: ArrayLike, name: str, ndim: int) -> np.ndarray:
    """Return a read-only copy: integers stay integers of any size, the rest is float64."""
    array = np.array(values, dtype=None if isinstance(values, np.ndarray) else object)
    if array.ndim != ndim:
        raise ValueError(f"{name} must have {ndim} dimension(s), not shape {array.shape}")
    if array.dtype.kind not in "biuf" and not all(isinstance(v, Real) for v in array.flat):
        raise ValueError(f"{name} must be real numbers")
    try:
        floats = array.astype(np.float64)
    except OverflowError as error:
        raise ValueError(f"{name} must lie within float64's range") from error
    if not np.isfinite(floats).all():
        raise ValueError(f"{name} must be finite, without NaN or infinity")
    if array.dtype.kind == "f" or not all(isinstance(v, Integral) for v in array.flat):
        array = floats
    elif np.abs(floats).max(initial=0) < EXACT_BELOW:
        array = array.astype(np.int64)
    else:
        array = np.array([int(v) for v in array.flat], dtype=object).reshape(array.shape)
    array.flags.writeable = False
    return array


def as_labels(values: ArrayLike, name: str, length: int, several: bool = False) -> np.ndarray:
    """Return a read-only copy of ``length`` labels: 0 or 1 or, with ``several``, 2, 3, ..."""
    array = np.asarray(values)
    if array.shape != (length,):
        raise ValueError(f"{name} must have shape ({length},), not {array.shape}")
    most = MAX_CLASSES if several else 2
    comparable = array if array.dtype.kind in "biuf" else array.astype(object)  # "1" is not 1
    try:
        wrong = array[~np.isin(comparable, np.arange(most))][:1].tolist()
    except TypeError:  # pandas' missing value refuses to be compared
        wrong = [v for v in array if not isinstance(v, Real | np.bool_)]
    if wrong:
        allowed = f"whole numbers from 0 to {most - 1}" if several else "0 and 1"
        raise ValueError(f"{name} must hold only {allowed}, not {wrong[0]!r}")
    array = array.astype(np.int64)
    array.flags.writeable = False
    return array


def is_frame(X: object) -> bool:
    """Say whether X is a DataFrame of pandas, without loading pandas."""
    return "pandas" in sys.modules and isinstance(X, sys.modules["pandas"].DataFrame)


def as_points(X: ArrayLike, n: int | None = None) -> np.ndarray:
    """Return X as an (m, n) array, without copying it. Its values are checked when used."""
    if np.ma.is_masked(X):
        raise ValueError("X has masked cells: fill them in, or leave out their rows")
    points = np.asarray(X)
    if isinstance(X, list | tuple) and points.dtype.kind == "f" and (abs(points) > 2**53).any():
        points = np.array(X, dtype=object)  # NumPy may have rounded large integers
    if points.ndim != 2:
        raise ValueError(f"X must have one row for each point, not shape {points.shape}")
    if n is not None and points.shape[1] != n:
        hint = ": a table may need datasets.encode first" if hasattr(X, "columns") else ""
        raise ValueError(f"X has {points.shape[1]} features, but the model has {n}{hint}")
    if points.dtype.kind not in "biufO":
        raise ValueError(f"X must hold real numbers, not {points.dtype}")
    return points


def as_floats(X: np.ndarray, first_row: int = 0) -> tuple[np.ndarray, float]:
    """Return X in float64, and its largest magnitude. Name the first cell that has none."""
    try:
        floats = X.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"X must hold numbers; encode a table first ({error})") from error
    largest = max(floats.max(initial=0.0), -floats.min(initial=0.0))
    if not np.isfinite(largest):
        row, column = np.argwhere(~np.isfinite(floats))[0]
        raise ValueError(f"X has NaN or infinity in row {first_row + row}, column {column}")
    return floats, float(largest)


def as_matrix(X: ArrayLike, n: int | None = None) -> np.ndarray:
    """Return X as an (m, n) array of finite floats."""
    return as_floats(as_points(X, n))[0]


def check_no_conflict(X: np.ndarray, y: np.ndarray) -> None:
    """Name two equal rows with different labels, if there are any: no function fits both."""
    seen: dict[tuple[float, ...], int] = {}
    for i, row in enumerate(X.tolist()):
        if y[first := seen.setdefault(tuple(row), i)] != y[i]:
            raise ValueError(
                f"rows {first} and {i} are the same point but have conflicting labels"
            )


def row_weights(given: ArrayLike | None, m: int, name: str = "sample_weight") -> np.ndarray:
    """Return a weight for each of m rows, all equal if none are given.

    They are scaled by a power of two, which is exact, so that the largest is from 1 to 2.
    """
    if not m:
        raise ValueError("the sample has no rows")
    weights = np.asarray(1 if given is None else given, dtype=np.float64)
    if weights.shape not in ((), (m,)):
        raise ValueError(f"{name} must have shape ({m},), not {weights.shape}")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError(f"{name} must give finite, non-negative weights, not all zero")
    return np.ldexp(np.broadcast_to(weights, m), 1 - np.frexp(weights.max())[1])


def check_share(share: float, name: str) -> None:
    """Refuse all but a number strictly between 0 and 1."""
    if not (isinstance(share, Real) and 0 < float(share) < 1):
        raise OptionError(Option(name), f" must be strictly between 0 and 1, not {share!r}")
