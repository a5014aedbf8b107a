"""Short decimal tests, which give the same answers on paper as in floating point."""

import math
from fractions import Fraction

import numpy as np

from tdlcore.models.arithmetic import ordered_sums

_FINEST_GRID = 1e-6  # sums on a finer grid than this share of their range count as continuous
_GRID_ROWS = 50  # that are read to see how many decimal places the cells have
_WILD = 1e9  # a row this many times larger than usual is no guide to the gaps between sums


def round_weights(
    weights: np.ndarray, spreads: np.ndarray, tolerance: float = 0.02
) -> np.ndarray:
    """Return short decimal weights that point in nearly the same direction.

    The influence of a feature is ``|weight| * spread``, where ``spreads`` are the columns'
    standard deviations or the like. The most influential feature gets the weight 1 or -1.
    Each other weight is rounded to the coarsest power of ten on which rounding can move its
    influence by at most ``tolerance`` times the largest. Slight weights thus become 0.

    >>> round_weights(np.array([-3.0, 0.00741, 0.01]), np.array([1.0, 200.0, 1.0])).tolist()
    [-1.0, 0.0025, 0.0]
    """
    influence = np.abs(weights) * spreads
    rounded = np.zeros(len(weights))
    top = influence.argmax()
    for j in np.flatnonzero(influence):
        step = 2 * tolerance * (spreads[top] / spreads[j])
        places = 0 if j == top else -math.floor(math.log10(step) + 1e-9)
        rounded[j] = round(float(weights[j] / abs(weights[top])), places)
    return rounded + 0.0  # no negative zeros


def short_decimal(low: float, high: float) -> float:
    """Return the shortest decimal in the middle half of the gap from low to high.

    The result is above ``low`` and at most ``high``, even if they are neighbouring floats.

    >>> short_decimal(0.2391, 0.2617), short_decimal(44, 45), short_decimal(-3, 5)
    (0.25, 44.5, 0.0)
    """
    if not low < high:
        raise ValueError(f"there is no gap between {low} and {high}")
    middle = (Fraction(float(low)) + Fraction(float(high))) / 2
    reach = (middle - Fraction(float(low))) / 2
    places = -math.ceil(math.log10(max(abs(low), abs(high)))) - 1
    while abs(round(middle, places) - middle) > reach:
        places += 1
    return max(float(round(middle, places)), math.nextafter(low, math.inf))


def place_threshold(weights: np.ndarray, X: np.ndarray, target: float) -> float:
    """Return a short decimal that splits the rows of X as ``<weights, x> >= target`` does.

    It lies well inside a gap between the rows' sums. Sums that differ by rounding alone
    stay on one side together. If the cells are short decimals, so that all sums lie on a
    grid, the threshold is off that grid if there is room, and new rows then miss it too.

    >>> X = np.array([[1.0, 0.0], [0.0, 1.0], [2.0, 3.0]])
    >>> place_threshold(np.array([1.0, 0.2]), X, 1.3)
    2.05
    """
    used = np.flatnonzero(weights)
    w = weights[used]
    X = _tame_rows(weights, X, target)[:, used]
    sums = np.unique(ordered_sums(w[None], X))
    noise = _rounding_noise(w, X)
    low, high = _nearest_gap(sums, target, noise)
    threshold = short_decimal(low, high)
    if not noise:
        return threshold
    grid = _grid_of_sums(w, X)
    is_coarse = grid > max(_FINEST_GRID * (sums[-1] - sums[0]), noise)
    if is_coarse and Fraction(repr(threshold)) % grid == 0:
        off_grid = float(Fraction(repr(threshold)) + grid / 2)
        return off_grid if off_grid + noise < high else threshold
    return threshold


def sums_with_ties(weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return the rows' sums, made equal where they differ by rounding alone.

    >>> sums_with_ties(np.ones(2), np.array([[0.1, 0.2], [0.3, 0.0]])).tolist()
    [0.3, 0.3]
    """
    values, group = np.unique(ordered_sums(weights[None], X)[0], return_inverse=True)
    apart = np.r_[True, np.diff(values) > _rounding_noise(weights, _tame_rows(weights, X))]
    return values[apart][apart.cumsum() - 1][group]


def _nearest_gap(sums: np.ndarray, target: float, noise: float) -> tuple[float, float]:
    """Return the gap wider than the noise that has the fewest sums between it and the target.

    The sums are sorted, and there is a gap beyond each end of them too.
    """
    beyond = max(sums[-1] - sums[0], 2 * noise, abs(sums[0]) / _WILD) or 1.0
    ends = np.concatenate([[sums[0] - beyond], sums, [sums[-1] + beyond]])
    gaps = np.flatnonzero(np.diff(ends) > noise)
    i = gaps[np.abs(gaps - np.searchsorted(sums, target)).argmin()]
    return ends[i], ends[i + 1]


def _rounding_noise(weights: np.ndarray, X: np.ndarray) -> float:
    """Return a width that a gap between sums must pass to be more than rounding error."""
    used = np.flatnonzero(weights)
    w = np.abs(weights[used])
    if w.tolist() in ([], [1]):  # a lone cell is compared without arithmetic
        return 0.0
    sizes = [np.abs(X[:, j]).max() for j in used]
    # One rounding for each addition, and a few for the products and the decimals themselves.
    error_of_a_sum = (len(w) + 4) * np.finfo(float).eps * (w @ sizes)
    return float(4 * error_of_a_sum)  # a threshold may be a quarter of its gap from a sum


def _tame_rows(w: np.ndarray, X: np.ndarray, target: float = 0.0) -> np.ndarray:
    """Leave out wild rows, whose rounding errors would hide the gaps between the others."""
    if np.count_nonzero(w) < 2:
        return X
    sizes = ordered_sums(np.abs(w[None]), np.abs(X))[0]
    tame = sizes / _WILD <= max(np.median(sizes[sizes > 0]), abs(target))
    return X if tame.all() else X[tame]


def _grid_of_sums(w: np.ndarray, X: np.ndarray) -> Fraction:
    """Return a power of ten of which, on paper, every row's sum seems to be a multiple."""
    cells = X[:: 1 + len(X) // _GRID_ROWS]
    places = max(_places([v]) + _places(np.unique(column)) for v, column in zip(w, cells.T))
    return Fraction(10) ** -places


def _places(values: np.ndarray | list[float]) -> int:
    """Return how many decimal places the longest of these numbers has."""
    parts = (np.format_float_positional(v).partition(".") for v in values)
    return max(len(decimals) for _, _, decimals in parts)
