"""The look at a table, before any fit, for what would make its guarantee false."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tdlcore._errors import Option, OptionError
from tdlcore.certificates.groups import (
    MOST_ROWS,
    as_groups,
    copies,
    first_rows,
    grouping_columns,
)
from tdlcore.tables.cells import listed

_FEWEST = 10  # rows outside the largest class: with fewer, any column may well fit
_CHANGES_PER_VALUE = 5  # with fewer, the ends of the categories alone could explain them
_RESTATES = 0.03  # of the disagreements between random rows, what is left to such a column
_STRAY = 0.01  # of the cells of a column that is meant for one class


class Examination(NamedTuple):
    """The groups, the number of rows that are copies, and the questions, each by its column."""

    groups: np.ndarray | None
    copies: int
    questions: dict[str, ValueError]

    @property
    def notes(self) -> list[str]:
        """What a user should be told of the copies."""
        if not self.copies:
            return []
        return [
            f"{self.copies:,} rows are copies that chance does not explain. Each is in one "
            "group with the row that it repeats."
        ]


def examine(
    X: pd.DataFrame,
    y: np.ndarray,
    groups: ArrayLike | None = None,
    accept: Collection[str] = (),
    ids: ArrayLike | None = None,
    unused: pd.DataFrame | None = None,
) -> Examination:
    """Find the rows that belong together, unless ``groups`` says so.

    Copies are grouped, and so are rows with the same id. A column that seems to name groups
    raises a question, even if it is ``unused``: leaving it out does not part its rows.
    """
    if groups is not None:
        return Examination(as_groups(groups), 0, {})
    copied = copies(X, y)
    found = as_groups(copied, *([] if ids is None else [ids]))
    rows = first_rows(found, len(y))
    table = X if unused is None else pd.concat([X, unused], axis=1)
    names = [n for n in grouping_columns(table.iloc[rows], y[rows]) if n not in accept]
    questions: dict[str, ValueError] = {}
    if names:
        questions[names[0]] = _on_groups(names)
    return Examination(found, int(pd.Series(copied).dropna().duplicated().sum()), questions)


def _on_groups(names: list[str]) -> OptionError:
    first, *others = names
    also = f" (and so do those with the same {listed(others, len(others))})" if others else ""
    return OptionError(
        f"rows with the same {first!r} tend to have the same class{also}, like the rows of one "
        "customer, so they are not independent. Give that column as the option ",
        Option("groups"),
        ". If new rows will have these same values, name such columns in ",
        Option("accept"),
    )


def undeclared(X: pd.DataFrame) -> dict[str, ValueError]:
    """Return a question on each categorical column that seems to be read off its own rows."""
    counts = {name: cells.value_counts() for name, cells in X.select_dtypes("category").items()}
    return {
        str(name): OptionError(
            f"column {name!r} has categories that occur only once. If they were read off these "
            "rows, give the column as text. If they were fixed in advance, name it in ",
            Option("accept"),
        )
        for name, rows in counts.items()
        if rows.min() == 1 and (rows == 1).sum() > 1
    }


def leaks(X: pd.DataFrame, y: np.ndarray, groups: np.ndarray | None) -> dict[str, ValueError]:
    """Return a question on each column that gives the class away."""
    rows = np.random.default_rng(0).permutation(first_rows(groups, len(y)))[:MOST_ROWS]
    labels = pd.factorize(y)[0][rows]
    if len(labels) - np.bincount(labels).max() < _FEWEST:
        return {}
    found = {name: _how_it_tells(cells.iloc[rows], labels) for name, cells in X.items()}
    return {
        str(name): OptionError(
            f"column {name!r} {how}. Is it known before the outcome is? If not, name it in the "
            "option ",
            Option("ignore"),
            ", and if so in ",
            Option("accept"),
        )
        for name, how in found.items()
        if how
    }


def _how_it_tells(cells: pd.Series, labels: np.ndarray) -> str:
    """Say how a column gives away the labels of rows in random order, if it does."""
    sizes = np.bincount(labels)
    filled = np.bincount(labels[cells.notna()], minlength=len(sizes))
    own = filled.argmax()
    rival_rows = len(labels) - sizes[own]
    stray = filled.sum() - filled[own]
    evidence = min(filled[own], rival_rows)
    if evidence >= _FEWEST and 2 * filled[own] >= sizes[own] and stray <= _STRAY * evidence:
        return "is filled for one class only"
    # Sort the rows by the column, and count how often the class changes.
    ranks, values = pd.factorize(cells, sort=True, use_na_sentinel=False)
    changes = np.count_nonzero(np.diff(labels[np.argsort(ranks, kind="stable")]))
    by_chance = len(labels) - sizes @ sizes / len(labels)
    ordered = cells.dtype.kind in "ifM" or len(values) * _CHANGES_PER_VALUE > by_chance
    needed = (len(sizes) if ordered else max(len(values), len(sizes))) - 1
    tells = len(values) >= len(sizes) and changes - needed <= _RESTATES * by_chance
    return "all but tells the class by itself" if tells else ""
