"""A finite set of rational points, held as distinct rows of integers."""

import math
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_labels, as_points, check_no_conflict

MAX_POINTS = 64  # a subset is the bits of one machine word
MAX_DIMENSION = 18  # points that span more have over a million threshold dichotomies

Vector = tuple[int, ...]


@dataclass(frozen=True)
class PointSet:
    """Row i of ``given`` is exactly ``integers[index[i]] / scale``."""

    given: np.ndarray
    integers: np.ndarray
    scale: int
    index: np.ndarray
    spanning: list[int]  # columns of which all the others are affine functions

    def __len__(self) -> int:
        return len(self.integers)

    @property
    def reduced(self) -> tuple[Vector, ...]:
        """The distinct points, in as many coordinates as the dimension that they span."""
        return tuple(map(tuple, self.integers[:, self.spanning].tolist()))

    def labels(self, y: ArrayLike) -> np.ndarray:
        """Return the label of each distinct point, given that of each row."""
        labels = as_labels(y, "y", len(self.index))
        check_no_conflict(self.given, labels)
        return labels[np.unique(self.index, return_index=True)[1]]


def point_set(X: ArrayLike) -> PointSet:
    """Read the rows of X without rounding any of them."""
    # NumPy would round a list that mixes large integers with other numbers.
    given = as_points(X if isinstance(X, np.ndarray) else np.array(X, dtype=object))
    rows: dict[tuple[Any, ...], int] = {}
    index = np.empty(len(given), dtype=np.int64)
    for i, row in enumerate(given):
        index[i] = rows.setdefault(tuple(row.tolist()), len(rows))
        if len(rows) > MAX_POINTS:
            raise ValueError(f"exact work has a limit of {MAX_POINTS} distinct points")
    exact = [rational(v) for row in rows for v in row]
    scale = math.lcm(*(v.denominator for v in exact))
    integers = np.array([int(v * scale) for v in exact], dtype=object)
    integers = integers.reshape(len(rows), given.shape[1])
    return PointSet(given, integers, scale, index, _spanning_columns(integers))


def rational(value: Any) -> Fraction:
    """Return the rational number that a coordinate is."""
    if isinstance(value, Integral | np.bool_):
        return Fraction(int(value))
    try:
        return Fraction(*value.as_integer_ratio())
    except (AttributeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"coordinates must be real numbers, without NaN or infinity, not {value!r}"
        ) from error


def members(subsets: ArrayLike, m: int) -> np.ndarray:
    """Return the lowest m bits of each subset, along a new last axis."""
    words = np.asarray(subsets, dtype="<u8")[..., None]
    return np.unpackbits(words.view(np.uint8), axis=-1, count=m, bitorder="little").view(bool)


def _spanning_columns(integers: np.ndarray) -> list[int]:
    """Return a basis of the columns, modulo constants, by Gaussian elimination."""
    basis: dict[int, tuple[int, np.ndarray]] = {}
    for j, column in enumerate((integers - integers[:1]).T):
        for pivot, other in basis.values():
            column = column * other[pivot] - other * column[pivot]
            column //= math.gcd(*column) or 1
        if column.any():
            basis[j] = int(np.flatnonzero(column)[0]), column
        if len(basis) > MAX_DIMENSION:
            raise ValueError(
                f"the points span more than the limit of {MAX_DIMENSION} dimensions"
            )
    return list(basis)
