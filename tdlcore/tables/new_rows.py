"""New rows for a fitted model, read to mean what its training rows meant."""

import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import pandas as pd

from tdlcore._errors import ask
from tdlcore._progress import progress
from tdlcore.tables import dates, doubts, numbers, words
from tdlcore.tables.cells import Reading, Spelling, fold, listed
from tdlcore.tables.columns import Column
from tdlcore.tables.layout import Grid
from tdlcore.tables.reading import as_frame, as_names, given_spelling, open_grid


def read_rows(
    path: str | PathLike[str],
    model: Any,
    *,
    categories: str | Iterable[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    date_order: str | None = None,
) -> pd.DataFrame:
    """Return a file's rows with the columns, order and kinds that a fitted classifier expects.

    The cells mean what those of the training file meant, or are refused. Only the columns
    that the rules use must be there: any other that is missing or unreadable comes back empty.
    The index is each row's line in the file.

    There is a warning for a line that is left out, and for a column that the rules use if it
    is emptier than in training, or has unseen categories or unusual values. The warnings are
    also in ``attrs["warnings"]``. The rest of ``attrs`` and the keywords are those of
    ``read_table``. A model remembers ``categories``, unless it was stored in format 1 or not
    fitted on the result of ``read_table``.

    >>> import pathlib, tempfile
    >>> from tdlcore import TreeClassifier
    >>> model = TreeClassifier().fit(pd.DataFrame({"dose": [1, 3]}), ["no", "yes"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "new.csv")
    ...     _ = path.write_text("name,Dose\\nAda,2.5\\nBo,0.5\\n")
    ...     rows = read_rows(path, model)
    >>> rows.index.tolist(), model.predict(rows).tolist()
    ([2, 3], ['yes', 'no'])
    """
    if not hasattr(model, "encoder_"):
        raise ValueError("model must be a fitted classifier of this package")
    given = given_spelling(decimal, date_order)
    grid = open_grid(path, telling_columns(model), sheet, separator, encoding)
    X = as_trained(grid, model, given, categories)
    for warning in X.attrs["warnings"]:
        warnings.warn(warning, stacklevel=2)
    return X


def telling_columns(model: Any) -> list[str]:
    """Return the names by which a model's table is found: those in its rules, or else all."""
    return model.used_columns_ or [column.name for column in model.encoder_.columns]


def as_trained(
    grid: Grid, model: Any, given: Spelling, categories: str | Iterable[str] = ()
) -> pd.DataFrame:
    """Return the rows of a grid as the model's columns, with the warnings in ``attrs``."""
    wanted = {column.name: column for column in model.encoder_.columns}
    used = model.used_columns_
    places = [grid.find(name, "the model") for name in used]
    if len(set(places)) < len(places):
        raise ValueError(f"the file needs a separate column for each of {listed(used, 40)}")
    exact = _exact_columns(categories, wanted)
    everything = progress(grid.cells.items(), "finding kinds", grid.cells.shape[1])
    marked = {name: (cells, numbers.marks_of(cells)) for name, cells in everything}
    file = numbers.Convention.of(marked.values(), grid.separator)

    def read(column: Column, cells: pd.Series) -> Reading:
        known = column.spelling or Spelling()
        if column.kind == "category":
            return words.as_known(cells, column.categories, known.exact or column.name in exact)
        if column.kind == "date":
            return dates.as_dates(cells, given.date_order, known.date_order)
        if column.holds_bits:
            cells = words.truths_as_digits(cells)
        own = marked[cells.name][1] if cells.name in marked else ""
        found = numbers.as_numbers(cells, own, file, given.decimal, known.decimal)
        doubts.check_unit(column, found)
        return found

    readings = {}
    questions = []
    for name, column in progress(wanted.items(), "reading columns"):
        try:
            readings[name] = read(column, grid.column(grid.find(name, "the model")))
        except ValueError as error:
            if name in used:
                questions.append(error)
            readings[name] = read(column, pd.Series("", grid.cells.index, object))
            grid.notes.append(f"Missing or unreadable, but no rule uses it: {name!r}.")
    ask(questions)
    X = as_frame(readings, grid).set_axis(grid.cells.index.rename("line"))
    X.attrs["warnings"] = [
        f"Column {name!r} {change}."
        for name in used
        for change in doubts.changes(wanted[name], readings[name].values)
    ]
    if grid.dropped:
        X.attrs["warnings"].append(
            f"Left out as a total or footnote: line {listed(grid.dropped)}."
        )
    return X


def _exact_columns(categories: str | Iterable[str], wanted: Mapping[str, Column]) -> list[str]:
    """Return the columns of a model that the option ``categories`` names."""
    exact = []
    for asked in as_names(categories):
        if not (same := [name for name in wanted if fold(name) == fold(asked)]):
            raise ValueError(f"categories names {asked!r}, but the model has no such column")
        name = asked if asked in wanted else same[0]
        if wanted[name].numeric:
            raise ValueError(f"categories names {name!r}, which the model takes as numbers")
        exact.append(name)
    return exact
