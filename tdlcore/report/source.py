"""The rows of a user's file, read and examined before anything is fitted."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from tdlcore import datasets
from tdlcore._errors import Option, OptionError, ask, listed
from tdlcore.certificates.examination import Examination, examine, leaks
from tdlcore.datasets import path_of
from tdlcore.report import Request
from tdlcore.tables.cells import is_gap
from tdlcore.tables.doubts import Repeated
from tdlcore.tables.layout import Grid
from tdlcore.tables.reading import as_labelled, open_grid
from tdlcore.tables.schema import Reader
from tdlcore.tables.words import as_written

FEWEST_ROWS = 10


class Source(NamedTuple):
    """A file's labelled rows, and their ``lines`` in the ``grid`` of all its rows.

    The ``unused`` columns are no features, but they may show groups or the passing of time.
    ``grouped_by`` names the column of the groups, if there is one.
    """

    path: Path
    grid: Grid
    lines: pd.Index
    X: pd.DataFrame
    y: pd.Series
    unused: pd.DataFrame
    groups: np.ndarray | None
    grouped_by: str
    notes: list[str]


def read(request: Request) -> Source:
    """Read and examine the table, or raise all the questions that it leaves open."""
    shipped = path_of(request.data)
    path = shipped or Path(request.data).expanduser()
    if not path.is_file():
        names = datasets.names() + datasets.names(more=True)
        raise ValueError(
            f"there is no file {request.data!r} in {Path.cwd()}: give the path of a CSV, TSV "
            f"or xlsx file, or one of {', '.join(names)}"
        )
    target = request.target or ("target" if shipped else "")
    grid = open_grid(path, [target], request.layout)
    id_column, group_column = (
        name and grid.find(name, Option(option))
        for option, name in [("id", request.id), ("groups", request.groups)]
    )
    if grid.find(target, Option("target")) in (id_column, group_column):
        raise ValueError(f"{target!r} is the target, so it cannot be the id or the groups")
    ignore = [*filter(None, [id_column, group_column]), *request.ignore]
    X, y, questions, labelled, useless = as_labelled(
        grid, target, ignore, request.categories, request.accept
    )
    if len(y) < FEWEST_ROWS or X.empty:
        few = ValueError(f"a report needs at least {FEWEST_ROWS} labelled rows, not {len(y)}")
        ask(questions.values() or [few])
    if twins := X.columns[X.columns.str.lower().duplicated(keep=False)].tolist():
        questions[twins[0]] = ValueError(
            f"SQL cannot tell the columns {listed(twins)} apart: rename one"
        )
    for name, question in questions.items():
        if isinstance(question, Repeated):  # leaving out a customer's name is no answer
            finding = str(question).rpartition(": ")[0]
            questions[name] = OptionError(
                f"{finding}: give it as ", Option("groups"), " or ", Option("id")
            )

    accepted = grid.find_all(request.accept, Option("accept"))
    unused = other_columns(labelled, [*X, y.name])
    found, grouped_by = examined(
        labelled, X, y.to_numpy(), unused, id_column, group_column, accepted
    )
    if not grouped_by and (shared := next((n for n in found.questions if n in useless), "")):
        # Nobody has asked for this column, such as a family's ticket, so take the safe answer.
        found, grouped_by = examined(labelled, X, y.to_numpy(), unused, shared, "", accepted)
        labelled.notes.append(
            f"Rows with the same {shared!r} are alike, and count as one group."
        )
    doubted = leaks(X.drop(columns=accepted, errors="ignore"), y.to_numpy(), found.groups)
    ask((questions | doubted | found.questions).values())

    # A text column keeps its kind even if it is empty in all the training rows.
    # The categories of a shipped set are known in advance.
    text = X.select_dtypes(object).columns
    X = X.astype(dict.fromkeys(text, "category" if shipped else "string"))
    notes = [*labelled.notes, *found.notes]
    return Source(path, grid, labelled.lines, X, y, unused, found.groups, grouped_by, notes)


def text_in(grid: Grid, name: str, option: str) -> pd.Series:
    """Return the column that an option names, as it is written."""
    return as_written(grid.column(grid.find(name, Option(option)))).values


def other_columns(grid: Grid, known: Sequence[str]) -> pd.DataFrame:
    """Return those of a grid's further columns that can be read."""
    readings, _ = Reader(grid).read(grid.names.difference(known, sort=False))
    values = {name: reading.values for name, reading in readings.items()}
    return pd.DataFrame(values, grid.lines).reset_index(drop=True)


def examined(
    grid: Grid,
    X: pd.DataFrame,
    y: np.ndarray,
    unused: pd.DataFrame,
    id_column: str,
    group_column: str,
    accept: Sequence[str],
) -> tuple[Examination, str]:
    """Examine labelled rows. Return what was found, and the column that groups them, if any."""
    if group_column:
        return examine(X, y, _names(grid, group_column, "groups")), group_column
    ids = _names(grid, id_column, "id") if id_column else None
    repeated = ids is not None and not ids.dropna().is_unique
    return examine(X, y, None, accept, ids, unused), id_column if repeated else ""


def _names(grid: Grid, column: str, option: str) -> pd.Series:
    """Return the names in a column of ids or groups. A mark such as n/a is no name."""
    names = text_in(grid, column, option)
    return names.mask(names.map(is_gap))
