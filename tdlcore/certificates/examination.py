"""The look at a table, before any fit, for what would make its guarantee false."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tdlcore._errors import Option, OptionError, listed
from tdlcore.certificates.groups import (
    MOST_ROWS,
    as_groups,
    copies,
    first_rows,
    grouping_columns,
)
from tdlcore.tables.doubts import names_a_unit

_FEWEST = 10  # rows outside the largest class: with fewer, any column may well fit
_CHANGES_PER_VALUE = 5  # with fewer, the ends of the categories alone could explain them
_RESTATES = 0.03  # of the disagreements between random rows, what is left to such a column
_OFTEN = 0.25  # of the rows of a class, for which such a column is filled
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
    questions: dict[str, ValueError] = {}
    for name, cells in X.iloc[rows].rename(columns=str).items():
        if _marks_some_classes(cells, labels):
            how = "sets some classes apart by itself"
        elif _tells_the_class(cells, labels):
            how = "all but tells the class by itself"
        else:
            continue
        questions[name] = OptionError(
            f"column {name!r} {how}. Is it known before the outcome is? If not, name it in the "
            "option ",
            Option("ignore"),
            ", and if so in ",
            Option("accept"),
        )
        if names_a_unit(name) and 2 * cells.nunique() <= len(cells):
            questions[name] = _on_groups([name])
    return questions


def _marks_some_classes(cells: pd.Series, labels: np.ndarray) -> bool:
    """Say whether a column is filled for some classes only, or has one value for just those."""
    sizes = np.bincount(labels)
    views = [(cells.notna(), _OFTEN)]
    if cells.nunique(dropna=False) == 2:
        views.append((cells.isin(cells[:1]), 1 - _STRAY))
    for marked, least in views:
        counts = np.bincount(labels[marked], minlength=len(sizes))
        own = counts >= least * sizes
        evidence = min(counts[own].sum(), sizes[~own].sum())
        if evidence >= 2 * _FEWEST and counts[~own].sum() <= _STRAY * evidence:
            return True
    return False


def _tells_the_class(cells: pd.Series, labels: np.ndarray) -> bool:
    """Sort rows in random order by a column, and count how often the class changes."""
    sizes = np.bincount(labels)
    ranks, values = pd.factorize(cells, sort=True, use_na_sentinel=False)
    changes = np.count_nonzero(np.diff(labels[np.argsort(ranks, kind="stable")]))
    by_chance = len(labels) - sizes @ sizes / len(labels)
    # Even a perfect column has changes: between the classes, or between a few categories.
    few_categories = (
        cells.dtype.kind not in "ifM" and len(values) * _CHANGES_PER_VALUE <= by_chance
    )
    unavoidable = max(len(sizes), len(values) * few_categories) - 1
    return len(values) >= len(sizes) and changes - unavoidable <= _RESTATES * by_chance
