"""The hypotheses of the theorems, checked by name, and the passage from numbers to arrays."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Value = Any  # a Python number for single arguments, an array for arrays
Growth = Callable[[int], float]


class SampleTooSmall(ValueError):
    """A hypothesis fails that a larger m would meet."""


def require(
    holds: ArrayLike, condition: str, error: type[ValueError] = ValueError, **given: Any
) -> None:
    """Raise an error that names the condition and the first values that break it."""
    if holds is True or np.all(holds):
        return
    first = np.argmin(holds)
    values = (np.broadcast_to(v, np.shape(holds)).item(first) for v in given.values())
    found = ", ".join(f"{name} = {v!r}".removesuffix(".0") for name, v in zip(given, values))
    raise error(f"this needs {condition}, but {found}")


def reals(
    value: ArrayLike, name: str, low: float = -math.inf, high: float = math.inf
) -> np.ndarray:
    """Return the argument as an array of finite floats, from ``low`` to ``high``."""
    array = np.asarray(value)
    if array.dtype.kind not in "iuf" and not all(
        isinstance(v, Real) and not isinstance(v, bool) for v in array.flat
    ):
        raise ValueError(f"{name} must be a number or an array of numbers, not {value!r}")
    array = array.astype(np.float64)
    given: dict[str, Any] = {name: array}
    require(np.isfinite(array), f"a finite {name}", **given)
    condition = f"{low} <= {name} <= {high}" if high < math.inf else f"{name} >= {low}"
    require((low <= array) & (array <= high), condition, **given)
    return array


def counts(value: ArrayLike, name: str) -> np.ndarray:
    """Return the argument as an array of floats that are whole and at least 1."""
    array = reals(value, name)
    given: dict[str, Any] = {name: array}
    require((array >= 1) & (array % 1 == 0), f"a whole number {name} >= 1", **given)
    return array


def count(value: Any, name: str, least: int = 1) -> int:
    """Return one whole number as a Python integer, without rounding a large one."""
    whole = isinstance(value, Integral) or isinstance(value, float) and value.is_integer()
    if not whole or isinstance(value, bool) or value < least:
        raise ValueError(f"this needs a whole number {name} >= {least}, but {name} = {value!r}")
    return int(value)


def sample_sizes(m: ArrayLike) -> np.ndarray:
    """Return m as floats. An array need not be whole, so that a curve can use any grid."""
    return reals(m, "m", 1) if np.ndim(m) else counts(m, "m")


def confidence(delta: ArrayLike) -> np.ndarray:
    """Return delta as floats strictly between 0 and 1."""
    delta = reals(delta, "delta")
    require((delta > 0) & (delta < 1), "0 < delta < 1", delta=delta)
    return delta


def logarithm_of(growth: Growth | None, log_growth: Growth | None) -> Growth:
    """Return ln Pi as a function, from whichever of Pi and ln Pi the caller supplied."""
    supplied = growth if log_growth is None else log_growth
    if not callable(supplied) or (growth is not None and log_growth is not None):
        raise ValueError("give exactly one of growth and log_growth, as a function of m")

    def checked(m: int) -> float:
        value = supplied(m)
        least = int(log_growth is None)
        name = "growth" if least else "log_growth"
        require(least <= value < math.inf, f"a finite {name}(m) >= {least}", m=m, it=value)
        return math.log(value) if least else float(value)

    return checked


def plain(values: ArrayLike) -> Value:
    """Return a single value as a Python number, and an array as it is."""
    return values if np.ndim(values) else np.asarray(values).item()


def each(function: Callable[..., Any], *arguments: Any, dtype: type = float) -> Value:
    """Apply a function of Python numbers to every element of the broadcast arguments."""
    if all(type(a) in (int, float) for a in arguments):
        return function(*arguments)
    arrays = (np.asarray(a, dtype=object) for a in arguments)
    return plain(np.vectorize(function, otypes=[dtype])(*arrays))
