"""All the labellings of a point set that lists, disjunctions or parallel planes give."""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import check_count
from tdlcore._progress import progress
from tdlcore.exact.cells import linear_orders, most_cells, threshold_sets
from tdlcore.exact.points import PointSet, members, point_set

if TYPE_CHECKING:
    import pandas as pd

MAX_CENSUS_POINTS = 16
TABLE_POINTS = 24  # up to here labellings are ticked off in a table; beyond, they are sorted
MAX_TICKED = 2 * 10**9
MAX_SORTED = 5 * 10**7
_QUICK_CELLS = 50_000  # more take seconds to list, so the work after that is judged first
_BLOCK = 1 << 18


def dichotomies(points: ArrayLike, s: int = 1, parallel: bool = False) -> np.ndarray:
    """Return every labelling of the points by a list of at most s terms.

    Parameters
    ----------
    points : array of shape (m, n)
    s : int
        With 1, the labellings are those of the threshold functions. With 0 there is only
        the constant 0, or both constants if ``parallel``.
    parallel : bool
        Use the functions of at most s levels in place of lists.

    Returns
    -------
    array of shape (count, m), of 0 and 1 as ``int8``
        Each labelling once, in increasing order as binary numbers read from the right.

    Examples
    --------
    >>> dichotomies([[0], [1], [2]]).tolist()
    [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1], [1, 1, 1]]
    """
    X = point_set(points)
    return members(_labellings(X, s, parallel), len(X))[:, X.index].view(np.int8)


def count_dichotomies(points: ArrayLike, s: int, parallel: bool = False) -> int:
    """Return the number of labellings by at most s terms, or s levels if ``parallel``.

    The growth function of the class at m is the largest such count on m points.

    Examples
    --------
    >>> grid = [[a, b] for a in range(3) for b in range(3)]
    >>> count_dichotomies(grid, 2), count_dichotomies(grid, 2, parallel=True)
    (320, 248)
    """
    return len(_labellings(point_set(points), s, parallel))


def is_shattered(points: ArrayLike, s: int, parallel: bool = False) -> bool:
    """Say if s terms, or s levels if ``parallel``, give all 2^m labellings of the m rows.

    Examples
    --------
    >>> square = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> is_shattered(square, 1), is_shattered(square, 2)
    (False, True)
    """
    X = point_set(points)
    return len(_labellings(X, s, parallel)) == 2 ** len(X.index)


def orderings(points: ArrayLike) -> np.ndarray:
    """Return every order in which a weighted sum can put the points without a tie.

    Entry (k, i) is the place of row i in order k, from 0. Equal rows share a place.

    Examples
    --------
    >>> orderings([[0, 0], [2, 2], [1, 1]]).tolist()
    [[0, 2, 1], [2, 0, 1]]
    """
    X = point_set(points)
    places = linear_orders(X.reduced).argsort(axis=1)
    return (np.vstack([places, len(X) - 1 - places]) if len(X) > 1 else places)[:, X.index]


def census(points: ArrayLike) -> "pd.DataFrame":
    """Return three sizes for each of the 2^m labellings of at most 16 distinct points.

    Row v is the labelling that gives point i bit i of v. The columns are ``terms``, the
    length of its shortest list; ``threshold_number``, that of its shortest disjunction of
    threshold functions; and ``levels``, its fewest parallel planes.

    Examples
    --------
    >>> census([[0], [1], [2], [3], [4]]).loc[0b01010].to_dict()
    {'terms': 4, 'threshold_number': -1, 'levels': 4}

    The threshold number is -1 where no disjunction exists, as here: a test that takes a
    positive point takes an end point too. On a cube this does not happen.
    """
    X = point_set(points)
    if len(X.index) > MAX_CENSUS_POINTS:
        raise ValueError(f"a census has a limit of {MAX_CENSUS_POINTS} points")
    if len(X) < len(X.index):
        raise ValueError("a census needs distinct points")
    most_cells(X.reduced, ordered=True)  # of the limits, this one is passed first
    classes = {"terms": _lists(X), "threshold_number": _lists(X, True), "levels": _levels(X)}
    sizes = {name: np.full(2 ** len(X), -1) for name in classes}
    for name, rounds in classes.items():
        for s, new in enumerate(rounds):
            sizes[name][new] = s
    import pandas as pd  # the core loads without it

    return pd.DataFrame(sizes)


def _labellings(X: PointSet, s: int, parallel: bool) -> np.ndarray:
    check_count(s, "s", 0)
    if s > 1 and (most := most_cells(X.reduced, bool(parallel))) > _QUICK_CELLS:
        ways = math.comb(len(X) - 1, min(s, len(X) // 2)) if parallel else 2 * most
        _refuse_beyond_limit(most * ways, len(X))
    rounds = _levels(X) if parallel and s != 1 else _lists(X)  # one level is one term
    return np.sort(np.concatenate([new for _, new in zip(range(int(s) + 1), rounds)]))


def _lists(X: PointSet, positive_only: bool = False) -> Iterator[np.ndarray]:
    """Yield the labellings that need exactly 0, 1, 2, ... terms.

    A new first term whose test fires on T turns a labelling g into g | T or g & ~T.
    """

    def extended(known: np.ndarray, tests: np.ndarray) -> Iterator[np.ndarray]:
        step = max(1, _BLOCK // len(tests))
        for start in progress(range(0, len(known), step), "adding a term"):
            yield known[start : start + step, None] | tests
            if not positive_only:
                yield known[start : start + step, None] & ~tests

    seen = new = np.zeros(1, dtype=np.uint64)
    while len(new):
        yield new
        if len(seen) == 2 ** len(X):
            return
        tests = threshold_sets(X.reduced)
        seen, new = _gather(seen, extended(new, tests), 2 * len(new) * len(tests), len(X))


def _levels(X: PointSet) -> Iterator[np.ndarray]:
    """Yield the labellings that need exactly 0, 1, 2, ... parallel planes.

    Along an order, each plane flips the labels of all the points below it.
    """
    m = len(X)
    everything = np.uint64(2 ** len(X) - 1)

    def flipped(orders: np.ndarray, s: int) -> Iterator[np.ndarray]:
        step = max(1, _BLOCK // math.comb(m - 1, s))
        for start in progress(range(0, len(orders), step), "adding a level"):
            below = np.cumsum(np.uint64(1) << orders[start : start + step], axis=1)
            block = np.zeros((len(below), 1), dtype=np.uint64)
            for j in range(s):  # the first C(k, j) columns have their j planes before gap k
                gaps = range(j, m - s + j)
                block = np.hstack([block[:, : math.comb(k, j)] ^ below[:, [k]] for k in gaps])
            yield block
            yield block ^ everything

    seen = np.unique(np.array([0, everything], dtype=np.uint64))
    yield seen
    for s in range(1, m):
        if len(seen) == 2**m:
            return
        orders = linear_orders(X.reduced)
        seen, new = _gather(seen, flipped(orders, s), 2 * len(orders) * math.comb(m - 1, s), m)
        yield new


def _gather(
    seen: np.ndarray, blocks: Iterable[np.ndarray], work: int, m: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return ``seen`` with the ``work`` labellings of the blocks added, and the new ones."""
    _refuse_beyond_limit(work, m)
    if m <= TABLE_POINTS:
        table = np.zeros(2**m, dtype=bool)
        for block in blocks:
            table[block.view(np.int64)] = True
        table[seen] = False
        new = np.flatnonzero(table).astype(np.uint64)
    else:
        found = distinct(np.concatenate([distinct(block) for block in blocks]))
        new = np.setdiff1d(found, seen, assume_unique=True)
    return np.concatenate([seen, new]), new


def _refuse_beyond_limit(work: int, m: int) -> None:
    limit = MAX_TICKED if m <= TABLE_POINTS else MAX_SORTED
    if work > limit:
        raise ValueError(
            f"a term or level on these {m} points may mean {work:.2g} candidate "
            f"labellings, past the limit of {limit:.0e}: use fewer points or a smaller s"
        )


def distinct(words: np.ndarray) -> np.ndarray:
    """Return ``np.unique(words)`` by sorting, which is many times faster than its hashing."""
    ordered = np.sort(words, axis=None)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
