"""Which rows belong together: copies, and rows that share a value such as a customer's name.

Every bound counts independent draws. Rows that belong together make one draw, a *group*.
"""

import sys
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import false_discovery_control, poisson

from tdlcore.tables.doubts import names_a_unit

_SLACK = 4  # equal rows may be this many times as common as our rough estimate of chance
_FALSE_DISCOVERIES = 0.3  # to group a few rows without need costs little
_FEW_COPIES = 0.01  # of the rows: fewer make no difference to a bound
_MANY_COPIES = 1 / 3  # if so many of the repeated rows are copies, then so are the others
_MOST_DIFFERING = 3  # columns

_FEWEST_VALUES = 12  # fewer are categories, all of which the new rows will have too
_STEPS = 4  # a rule on a number can part so many neighbouring values without any grouping
_CLEAR = 4  # standard errors
_HARMLESS = 0.3  # the rise in the variance of a count that a bound's slack absorbs
_ALIKE = 0.3  # correlations within a value: one that needs other evidence,
_SAME = 0.8  # and one that needs none
_SHARED = 0.6  # such evidence, from another column

#: Columns are examined on a sample of so many rows.
MOST_ROWS = 100_000


def as_groups(*namings: ArrayLike) -> np.ndarray | None:
    """Number the groups by first appearance, or return None if every row stands alone.

    Two rows are in one group if any naming gives them the same name. An empty cell is no name.

    >>> as_groups(["a", None, "a", None, "b"], [1, 2, 3, 4, 4])
    array([0, 1, 0, 2, 2])
    """
    links = []
    for names in namings:
        codes = pd.factorize(np.asarray(names, dtype=object))[0]
        rows = np.flatnonzero(codes >= 0)
        links.append((rows, rows[np.unique(codes[rows], return_index=True)[1]][codes[rows]]))
    ends = np.hstack(links)
    graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(len(codes), len(codes)))
    count, groups = connected_components(graph, directed=False)
    return pd.factorize(groups)[0] if count < len(codes) else None


def first_rows(groups: np.ndarray | None, m: int) -> np.ndarray:
    """Return the place of the first row of each group."""
    return np.arange(m) if groups is None else np.unique(groups, return_index=True)[1]


def copies(table: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Give one name to equal rows that chance cannot explain, and NaN to all the others.

    A row that chance would give a twin may have any number of them. A column that tells all
    rows apart, like an id, is passed over. So are a few others, such as a batch or a month, if
    most rows are then copies.

    >>> rng = np.random.default_rng(0)
    >>> answers = pd.DataFrame(rng.integers(2, size=(200, 3)))
    >>> doses = pd.DataFrame(rng.random((10, 3)).repeat(20, axis=0))
    >>> [int(np.isfinite(copies(X, np.zeros(200))).sum()) for X in (answers, doses)]
    [0, 200]
    """
    kept = [cells for _, cells in table.items() if not _is_serial(cells)]
    *columns, labels = (
        pd.util.hash_array(_hashed(cells) + np.uint64(j))
        for j, cells in enumerate([*kept, pd.Series(y)])
    )
    names = _unexplained(columns, labels)
    for _ in range(_MOST_DIFFERING if len(y) <= MOST_ROWS else 0):
        if np.isfinite(names).any() or len(columns) <= 2:
            break
        whole = np.sum(columns, axis=0)
        distinct = [(len(pd.unique(whole - c)), -len(pd.unique(c))) for c in columns]
        del columns[distinct.index(min(distinct))]
        # Rows that merely share a product's cells, say, do not all share their class.
        equal = pd.factorize(np.sum(columns, axis=0))[0]
        if (
            equal.max() < len(y) / 2
            and Likeness.of(equal, pd.factorize(y)[0]).correlation >= _SAME
        ):
            names = _unexplained(columns, labels)
    return names


def _unexplained(columns: list[np.ndarray], labels: np.ndarray) -> np.ndarray:
    """Do the work of ``copies``, for rows that are equal in all these columns of hashes."""
    m = len(labels)
    features = np.sum(columns, axis=0, dtype=np.uint64)
    _, first, kind, count = np.unique(features + labels, True, True, True)
    if not columns or m - len(first) <= _FEW_COPIES * m:
        return np.full(m, np.nan)
    twins = _twins_by_chance([*columns, labels], first, count)
    chance = np.where(twins < 1, poisson.sf(count - 2, _SLACK * twins), 1)
    copied = false_discovery_control(chance) <= _FALSE_DISCOVERIES
    if copied.sum() > _MANY_COPIES * np.count_nonzero(count > 1):
        copied = count > 1
    if (count - 1) @ copied <= _FEW_COPIES * m:
        return np.full(m, np.nan)
    names = pd.factorize(features)[0]
    return np.where(np.isin(names, names[copied[kind]]), names, np.nan)


def _twins_by_chance(
    columns: list[np.ndarray], first: np.ndarray, count: np.ndarray
) -> np.ndarray:
    """Return for each distinct row the greatest of three estimates of its twins.

    All combinations of values may be equally likely, or the columns may be independent, or the
    row may be as likely as those that differ from it in one column.
    """
    m = count.sum()
    whole = np.sum(columns, axis=0)
    uniform = float(m)
    independent = np.full(len(first), uniform)
    near = np.zeros(len(first))
    for column in columns:
        values = len(pd.unique(column))
        rows = _equal_rows(column)[first]
        uniform /= values
        independent *= rows / m
        # The odds of this value against the others turn the row's neighbours into twins.
        odds = np.maximum(rows / np.maximum(1, m - rows), 1 / max(1, values - 1))
        near = np.maximum(near, odds * (_equal_rows(whole - column)[first] - count))
    return np.maximum(uniform, np.maximum(independent, near))


def _equal_rows(hashes: np.ndarray) -> np.ndarray:
    codes = pd.factorize(hashes)[0]
    return np.bincount(codes)[codes]


def _is_serial(cells: pd.Series) -> bool:
    """Say whether all cells differ, and are names, dates or whole numbers."""
    measured = cells.dtype.kind == "f" and (cells % 1).any()
    return not measured and pd.Series(_hashed(cells.dropna())).is_unique and cells.count() > 1


def _hashed(cells: pd.Series) -> np.ndarray:
    """Return a hash of each cell. Lists, dicts and arrays are compared as they are written."""
    try:
        return pd.util.hash_pandas_object(cells, index=False).to_numpy()
    except (TypeError, ValueError):
        with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
            return _hashed(cells.map(repr))


class Likeness(NamedTuple):
    """How much more often rows agree in a label if they share a value than if they nearly do.

    ``correlation`` is 1 if they always agree, and about 0 if sharing the value adds nothing.
    ``excess`` is the share by which that raises the variance of a count.
    """

    correlation: float = 0.0
    excess: float = 0.0

    @classmethod
    def of(cls, values: np.ndarray, labels: np.ndarray) -> Self:
        """Measure it for values 0, 1, ... in their order. It is 0 if chance explains it."""
        within, between = _disagreements(values, labels)
        if len(within) < _FEWEST_VALUES:
            return cls()
        shuffled = np.random.default_rng(0).permutation(labels)
        error = np.subtract(*_disagreements(values, shuffled)).std() * len(within) ** 0.5
        if np.sort(between - within)[:-_STEPS].sum() <= _CLEAR * error + 1e-9:
            return cls()
        correlation = 1 - within.sum() / between.sum()
        sizes = np.bincount(values)
        repeated = sizes[sizes > 1]
        return cls(
            correlation, correlation * (repeated.mean() - 1) * repeated.sum() / len(values)
        )


def _disagreements(values: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each repeated value: how often a row differs from its others, and the next one's."""
    tallies = coo_array((np.ones(len(values)), (values, labels))).tocsr()
    sizes = np.bincount(values)
    following = np.roll(np.arange(len(sizes)), -1)
    pairs = np.maximum(1, sizes * (sizes - 1))
    within = 1 - ((tallies * tallies).sum(axis=1) - sizes) / pairs
    between = 1 - (tallies * tallies[following]).sum(axis=1) / (sizes * sizes[following])
    return within[sizes > 1], between[sizes > 1]


def grouping_columns(table: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Return the columns that seem to name a customer or the like, the likeliest first.

    Rows that share its value agree in their class. That alone could be a category's effect, so
    they must nearly always agree, or be alike in another column too, unless its name tells.
    """
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(y))[:MOST_ROWS]
    codes = {name: ranks_of(cells.iloc[rows]) for name, cells in table.items()}
    labels = pd.factorize(y)[0][rows]
    found = {}
    for name, ranks in codes.items():
        given = ranks >= 0
        if ranks.max() < _FEWEST_VALUES - 1 or ranks.max() + 1 == given.sum():
            continue
        if named := names_a_unit(str(name)):  # the order of names means nothing
            ranks = rng.permutation(ranks.max() + 1)[ranks]
        alike = Likeness.of(ranks[given], labels[given])
        if alike.excess * given.mean() <= _HARMLESS:
            continue
        others = (_coarse(other[given]) for key, other in codes.items() if key != name)
        shares_cells = (
            Likeness.of(ranks[given], other).correlation >= _SHARED for other in others
        )
        if (
            named
            or alike.correlation >= _SAME
            or (alike.correlation >= _ALIKE and any(shares_cells))
        ):
            found[str(name)] = named, not pd.api.types.is_float_dtype(table[name]), alike.excess
    return sorted(found, key=found.__getitem__, reverse=True)


def _coarse(ranks: np.ndarray) -> np.ndarray:
    """Return the third in which each rank lies, since a customer's numbers may wobble."""
    return (ranks + 1) * 3 // (ranks.max() + 2) if ranks.max() >= _FEWEST_VALUES else ranks + 1


def ranks_of(cells: pd.Series) -> np.ndarray:
    """Return the place of each cell among the column's values, or -1 if it is empty."""
    try:
        return pd.factorize(cells, sort=True)[0]
    except TypeError:  # cells such as lists have no order
        return pd.factorize(_hashed(cells))[0]
