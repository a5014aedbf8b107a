"""Shortest lists and smallest networks for labelled corners of a cube of up to 8 bits.

A lower bound is a refutation of ``clauses``. An upper bound is a model with integer weights,
which is checked in integers. So no answer depends on a tolerance.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog

from tdlcore._checks import as_labels, as_points, check_no_conflict
from tdlcore._labels import as_model_labels
from tdlcore._progress import progress
from tdlcore.algorithms.chopping import chop
from tdlcore.boolean import cube
from tdlcore.exact.clauses import Effort, ListFormula, NetworkFormula, apart
from tdlcore.models import DecisionList, ThresholdFunction, ThresholdNetwork
from tdlcore.models.lists import first_fired

MAX_BITS = 8  # on more, a completely monotonic function may have no weights

_WORK = 14_000_000  # over the number of corners, this is the conflicts of an effort of 1
_MOST_PAIRS = 2**21  # of corners, over all the terms of a formula: 32 terms on 8 bits
_TRY = 500  # conflicts for one attempt to shorten a list,
_MOST_FREE = 8  # which changes at most so many terms


class LengthBounds(NamedTuple):
    """No list of under ``lower`` terms fits, and the ``witness``, of ``upper`` terms, does."""

    lower: int
    upper: int
    witness: DecisionList


class Corners(NamedTuple):
    """A sample as a truth table, with -1 where it has no row. Its points may be ``signed``."""

    table: np.ndarray
    signed: bool

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike) -> Self:
        if not on_a_cube(X):
            raise ValueError(
                f"X must have 1 to {MAX_BITS} columns, and hold only 0 and 1, or only -1 and 1"
            )
        points = as_points(X)
        rows = (points > 0) @ 2 ** np.arange(points.shape[1])
        labels = as_labels(as_model_labels(y), "y", len(rows))
        check_no_conflict(points, labels)
        table = np.full(2 ** points.shape[1], -1)
        table[rows] = labels
        return cls(table, bool((points < 0).any()))

    @property
    def n(self) -> int:
        return len(self.table).bit_length() - 1

    @property
    def points(self) -> np.ndarray:
        """All the corners, as the sample writes them."""
        return 2 * cube(self.n) - 1 if self.signed else cube(self.n)

    def as_list(self, truths: np.ndarray) -> DecisionList:
        """Return the list whose tests take the corners that these truth tables take."""
        left = self.table >= 0
        terms = []
        for fires in truths:
            if (taken := left & fires).any() and (self.table[left] == 1).any():
                label = self.table[taken][0]
                others = left & (self.table != label)
                terms.append((_test(self.points[taken], self.points[others]), label))
                left &= ~fires
        return self.checked(DecisionList.from_terms(terms, self.n))

    def as_network(self, truths: np.ndarray) -> ThresholdNetwork:
        """Return the network whose hidden units have these truth tables."""
        given = self.table >= 0
        units = [_test(self.points[given & h], self.points[given & ~h]) for h in truths]
        output = _test(*(truths.T[self.table == c].astype(int) for c in (1, 0)))
        hidden = np.array([h.weights for h in units]), [h.threshold for h in units]
        return self.checked(ThresholdNetwork(*hidden, output.weights, output.threshold))

    def checked(self, f: Any) -> Any:
        """Return a model, once it is seen to fit."""
        if (f.predict(self.points) != self.table)[self.table >= 0].any():
            raise AssertionError("the witness does not fit the sample")
        return f


def on_a_cube(X: ArrayLike) -> bool:
    """Say whether some points are corners of a cube that the solver can take."""
    points = as_points(X)
    binary = any(((points == low) | (points == 1)).all() for low in (0, -1))
    return binary and 1 <= points.shape[1] <= MAX_BITS


def length_bounds(
    X: ArrayLike, y: ArrayLike, positive_only: bool = False, effort: float = 1
) -> LengthBounds:
    """Return the best lower bound on the length that is proved, and the shortest list found.

    Lengths are refuted from 1 upwards. If one withstands a third of the effort, the rest
    goes into shortening the list that ``chop`` finds. Ctrl-C stops the search.

    Parameters
    ----------
    X : array of shape (m, n)
        Any corners of a cube of up to 8 bits, written with 0 and 1, or with -1 and 1.
    y, positive_only
        As for :func:`shortest_list`.
    effort : float
        A multiple of the usual work, which takes at most about half a minute. It is counted
        in the solver's conflicts and not in time, so a run repeats.

    Returns
    -------
    lower, upper : int
    witness : DecisionList
        It has ``upper`` terms, and small integer weights.

    Examples
    --------
    >>> from tdlcore import boolean
    >>> r = length_bounds(boolean.cube(6), boolean.inner_product(3))
    >>> r.lower, r.upper, len(r.witness)
    (5, 5, 5)
    """
    corners = Corners.of(X, y)
    table = corners.table
    with _effort(effort, table) as work:
        lower, truths = refuted(table, positive_only, work, work.left / 3)
        if truths is None:
            truths = shortened(
                table, positive_only, _chopped(table, positive_only), lower, work
            )
    f = corners.as_list(truths)
    return LengthBounds(lower, len(f), f)


@contextmanager
def _effort(effort: float, table: np.ndarray) -> Iterator[Effort]:
    if not 0 < effort < np.inf:
        raise ValueError(f"effort must be a positive number, not {effort!r}")
    conflicts = int(effort * _WORK / len(table))  # each costs more on more bits
    with progress(None, "conflicts", conflicts) as bar:
        yield Effort(conflicts, bar)


def _longest(table: np.ndarray) -> int:
    return _MOST_PAIRS // len(table) ** 2


def refuted(
    table: np.ndarray, positive_only: bool, effort: Effort, most: float
) -> tuple[int, np.ndarray | None]:
    """Return the first length that is not refuted, and the tests of such a list, if found."""
    if not (table == 1).any():
        return 0, np.zeros(0)
    separate = apart(table) if positive_only else []
    length = max(1, len(separate))
    formula = ListFormula(table, positive_only, separate)
    last = effort.left - most
    while length <= _longest(table):
        assumed = formula.ending_after(length), formula.canonical
        if (found := formula.solve(assumed, effort, effort.left - last)) is not False:
            return length, formula.truths() if found else None
        length += 1
    return length, None


def shortened(
    table: np.ndarray, positive_only: bool, truths: np.ndarray, lower: int, effort: Effort
) -> np.ndarray:
    """Keep replacing a few random terms by one fewer. The others keep their corners."""
    rng = np.random.default_rng(0)
    formula = ListFormula(table, positive_only, [])
    while lower < (s := len(truths)) <= _longest(table) and effort.left >= 1:
        free = rng.choice(s, rng.integers(2, min(s, _MOST_FREE) + 1), replace=False)
        taken = np.where(table >= 0, first_fired(truths), s)
        assumed = [formula.ending_after(s - 1)]
        for i in np.setdiff1d(range(s), free):
            assumed += list(formula.tests[i - (i > free[0])].fires[taken == i])
        if formula.solve(assumed, effort, _TRY):
            truths = formula.truths()
            formula = ListFormula(table, positive_only, [])
            effort.spend(_TRY)  # to write the clauses again
    return truths


def _chopped(table: np.ndarray, positive_only: bool) -> np.ndarray:
    """Return the truth tables of the tests that ``chop`` finds."""
    X = cube(len(table).bit_length() - 1)
    f = chop(X[table >= 0], table[table >= 0], positive_only=positive_only, random_state=0)
    return f.fires(X).T


def smallest_network(X: ArrayLike, y: ArrayLike, effort: float = 1) -> ThresholdNetwork:
    """Return a network with no error on (X, y), having ruled out fewer hidden units.

    It has one hidden layer, no connection from an input to the output, and integer weights.
    The arguments are those of :func:`length_bounds`. If the effort is spent, or 8 units are
    too few, a ``ValueError`` says how many are proved necessary.

    >>> from tdlcore import boolean
    >>> len(smallest_network(boolean.cube(6), boolean.inner_product(3)))
    4
    """
    corners = Corners.of(X, y)
    k = 1
    with _effort(effort, corners.table) as work:
        if not {0, 1} <= set(corners.table):
            return ThresholdNetwork(
                np.zeros((0, corners.n)), [], [], int(1 not in corners.table)
            )
        while k <= MAX_BITS:
            formula = NetworkFormula(corners.table, k)
            if found := formula.solve([formula.canonical], work):
                return corners.as_network(formula.truths())
            if found is None:
                break
            k += 1
    raise ValueError(
        f"the search gave up, having proved that at least {k} hidden units are needed. A "
        f"greater effort can try up to {MAX_BITS}, and any list has a method to_network"
    )


def _test(inside: np.ndarray, outside: np.ndarray) -> ThresholdFunction:
    """Return a test of small integers that fires on some integer points and not on others.

    A linear program finds the weights of least 1-norm, and a multiple of them is rounded.
    """
    n = inside.shape[1]
    if not (len(inside) and len(outside)):
        return ThresholdFunction([0] * n, int(not len(inside)))
    A = np.r_[-inside, outside]
    sides = np.repeat([1, -1], [len(inside), len(outside)])
    bounds = [(0, None)] * 2 * n + [(None, None)]
    v = linprog([1] * 2 * n + [0], np.c_[A, -A, sides], np.minimum(sides, 0), bounds=bounds).x
    multiples = (np.rint(k * (v[:n] - v[n:-1])).astype(int) for k in range(1, 4 * n + 1))
    w = next(w for w in multiples if (inside @ w).min() > (outside @ w).max())
    return ThresholdFunction(w, (inside @ w).min())
