"""People's own tables, as spreadsheets save them: rows to learn from, and new rows."""

import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from tdlcore._checks import check_choice
from tdlcore._errors import Option, OptionError, ask, listed
from tdlcore.tables import Layout, dates, doubts, words
from tdlcore.tables.cells import Reading, StrayCell
from tdlcore.tables.encoding import SPELLINGS
from tdlcore.tables.files import read_sheet
from tdlcore.tables.layout import Grid, lay_out
from tdlcore.tables.schema import CODE, Reader, codes_for

_KINDS = {"M": "date", "i": "number", "f": "number"}
_TYPES = {"date": "M8[s]", "number": float, "category": object}


def read_table(
    path: str | PathLike[str],
    target: str,
    *,
    ignore: str | Iterable[str] = (),
    categories: str | Iterable[str] = (),
    accept: str | Iterable[str] = (),
    missing: str | float | Iterable[str | float] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    date_order: str | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Return the features and the labels in a CSV, TSV or xlsx file of up to 100 MB.

    Each column is read as numbers, dates or categories. Titles, totals, footnotes, identifiers,
    free text and rows with no label are left out. What cannot be read with confidence raises a
    ValueError that names every cause. Text columns are not pandas categoricals, as nobody
    declared their categories.

    Kinds and spellings are inferred from all rows, also those that ``certify`` later holds
    out: a certificate takes this reading as given. A classifier that is fitted on X remembers
    it, for ``read_rows``. The book's page "How a file is read" has the details.

    Parameters
    ----------
    path : str or path
    target : str
        The column that holds the classes, from 2 to 100. Names are matched in any case. More
        than two are refused if they look like a quantity, or one is so rare as to seem a typo.
    ignore : str or list of str
        Columns to leave out.
    categories : str or list of str
        Columns to take as categories just as they are written, even if they hold numbers,
        ``NA``, many values, or values that differ only in case. Naming the target here says
        only that its classes are meant, however rare or like a quantity.
    accept : str or list of str
        Hidden columns of a workbook to read, and columns of numbers to take at face value.
    missing : number, str or list of them
        Numbers that stand for an empty cell: ``-999`` in any column, or ``"age=99"`` in one.
    sheet : str, optional
        The sheet of a workbook. By default it is the visible one that has the target.
    decimal : "." or ",", optional
        The decimal mark, for a file that leaves open what ``1,234`` means.
    separator : str, optional
        The character between cells, if a comma, semicolon, tab or bar is not recognised.
    encoding : str, optional
        A code page, such as ``"cp1251"``. Text that is not Unicode is otherwise taken for
        cp1252, with a note.
    date_order : "dmy", "mdy" or "ymd", optional
        For a file that leaves open what ``01/02/2021`` means.

    Returns
    -------
    X : DataFrame
        ``X.attrs`` reports the reading as plain data. ``"columns"`` is a text with a line
        on each column, ``"remarks"`` maps a column to what was not obvious in it,
        ``"notes"`` lists what was left out, and ``"source"`` has the encoding and the
        separator, or the sheet.
    y : Series

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "trial.csv")
    ...     _ = path.write_text("Trial 7\\ndose;Cured\\n1,5;no\\nn/a;no\\n2,25;yes\\n")
    ...     X, y = read_table(path, target="cured")
    >>> X["dose"].tolist(), y.tolist()
    ([1.5, nan, 2.25], ['no', 'no', 'yes'])
    >>> print(X.attrs["columns"])
    dose: number; 'n/a' taken as empty; '1,5' read as 1.5
    """
    layout = _layout(sheet, decimal, separator, encoding, date_order, missing)
    X, y, questions, *_ = as_labelled(
        open_grid(path, [target], layout), target, ignore, categories, accept
    )
    ask(questions.values())
    return X, y


def read_rows(
    path: str | PathLike[str],
    model: Any,
    *,
    categories: str | Iterable[str] = (),
    missing: str | float | Iterable[str | float] = (),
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
    ``read_table``. A model remembers ``categories`` and ``missing``, unless it was stored in
    format 1 or not fitted on the result of ``read_table``.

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
    layout = _layout(sheet, decimal, separator, encoding, date_order, missing)
    grid = open_grid(path, telling_columns(model), layout)
    X = as_trained(grid, model, categories=categories)
    for warning in X.attrs["warnings"]:
        warnings.warn(warning, stacklevel=2)
    return X


def _layout(*options: Any) -> Layout:
    *spelling, missing = options
    return Layout._make([*(str(o or "") for o in spelling), ",".join(as_names(missing))])


def as_names(names: Any) -> list[str]:
    """Return the value of an option that names one column, several, or none."""
    if names is None:
        return []
    return list(map(str, names if is_list_like(names) else [names]))


def open_grid(path: str | PathLike[str], wanted: Sequence[str], layout: Layout) -> Grid:
    """Return the table in a file. The ``wanted`` columns show where it is."""
    check_choice(layout.decimal or ".", "decimal", ".,")
    check_choice(layout.date_order or "ymd", "date_order", dates.DATE_ORDERS)
    if CODE.sub("", layout.missing):
        raise OptionError(
            Option("missing"),
            f" must hold numbers such as -999 or age=99, not {layout.missing!r}",
        )
    return lay_out(read_sheet(Path(path).expanduser(), wanted, layout), wanted, layout)


class Labelled(NamedTuple):
    """A table as far as it could be read, what must be asked, and the grid of its rows."""

    X: pd.DataFrame
    y: pd.Series
    questions: dict[str, ValueError]
    grid: Grid
    useless: list[str]  # the identifiers and the like, which were left out unasked


def as_labelled(
    grid: Grid,
    target: str,
    ignore: str | Iterable[str] = (),
    categories: str | Iterable[str] = (),
    accept: str | Iterable[str] = (),
) -> Labelled:
    """Return the features and the labels of those rows of a grid that have a label."""
    target = grid.find(target, Option("target"))
    ignored = grid.find_all(as_names(ignore), Option("ignore"))
    exact = grid.find_all(as_names(categories), Option("categories"))
    accepted = grid.find_all(as_names(accept), Option("accept"))
    hidden = [
        n
        for n in grid.names
        if n in grid.hidden and n not in (target, *ignored, *exact, *accepted)
    ]
    questions: dict[str, ValueError] = {}
    if nameless := next(grid.nameless(), 0):
        questions[""] = ValueError(f"column {nameless} has no name in the header: add one")
    try:
        grid, y = _with_labels(grid, target, declared=target in exact)
    except ValueError as error:
        y, questions[target] = pd.Series(name=target), error

    wanted = grid.names.drop([target, *ignored, *hidden])
    readings, faults = Reader(grid, exact=exact, literal=accepted).read(wanted)
    other_ways = (
        ", or name the column in the option ",
        Option("categories"),
        " or ",
        Option("ignore"),
    )
    for name, fault in faults.items():
        questions[name] = (
            OptionError(str(fault), *other_ways) if isinstance(fault, StrayCell) else fault
        )
    useless = []
    for name in (name for name in readings if name not in exact):
        values, remarks, _ = readings[name]
        try:
            if doubts.is_useless(values):
                useless.append(name)
            elif values.dtype.kind in "if" and name not in accepted:
                remarks += doubts.check_numbers(values)
        except ValueError as error:
            questions[name] = error
    left_out = {
        "on request": ignored,
        "for being hidden": hidden,
        "as identifiers, names, free text or times of day": useless,
    }
    notes = [
        f"Left out {why}: {listed(names, len(names))}."
        for why, names in left_out.items()
        if names
    ]
    grid.notes.extend(notes)
    if len(useless) == len(wanted):
        questions[" "] = ValueError(
            " ".join([f"no column is left from which to predict {target!r}.", *notes])
        )
    X = _as_frame({name: r for name, r in readings.items() if name not in useless}, grid)
    return Labelled(X.reset_index(drop=True), y, questions, grid, useless)


def _with_labels(grid: Grid, target: str, declared: bool) -> tuple[Grid, pd.Series]:
    """Return the rows that have a label, and those labels."""
    y, remarks, _ = words.as_labels(grid.column(target), declared, codes_for(grid, target))
    labelled = grid.only(y.index)
    labelled.notes.extend(f"In the target, {remark}." for remark in remarks)
    if unlabelled := grid.lines.difference(y.index).tolist():
        labelled.notes.append(
            f"Left out for having no label: line {listed(unlabelled)}. That is "
            f"{len(unlabelled):,} of the {len(grid.lines):,} rows."
        )
    return labelled, pd.Series(y.tolist(), name=target)


def telling_columns(model: Any) -> list[str]:
    """Return the names by which a model's table is found: those in its rules, or else all."""
    return model.used_columns_ or [column.name for column in model.encoder_.columns]


def as_trained(
    grid: Grid, model: Any, *, categories: str | Iterable[str] = (), whole: bool = True
) -> pd.DataFrame:
    """Return the rows of a grid as the model's columns, with the warnings in ``attrs``.

    Unless the ``whole`` table is needed, a column that no rule uses comes back empty.
    """
    columns = {column.name: column for column in model.encoder_.columns}
    used = model.used_columns_
    if len(grid.find_all(used, "the model")) < len(used):
        raise ValueError(f"the file needs a separate column for each of {listed(used, 40)}")
    known = {grid.match(name): columns[name] for name in [*(columns if whole else ()), *used]}
    known.pop("", None)
    exact = grid.find_all(as_names(categories), Option("categories"))
    if wrong := [name for name in exact if name not in known or known[name].numeric]:
        raise ValueError(
            f"categories names {listed(wrong)}, but the model has no such categories"
        )
    found, faults = Reader(grid, known, exact).read(known)
    ask(fault for name, fault in faults.items() if known[name].name in used)
    readings = {known[name].name: reading for name, reading in found.items()}
    for name in columns.keys() - readings.keys():
        empty = pd.Series(np.nan, grid.lines).astype(_TYPES[columns[name].kind])
        readings[name] = Reading(empty, ["missing or unreadable, but no rule uses it"])
    X = _as_frame({name: readings[name] for name in columns}, grid).rename_axis("line")
    X.attrs["warnings"] = [
        f"Column {name!r} {change}."
        for name in used
        for change in doubts.changes(columns[name], readings[name].values)
    ]
    if grid.dropped:
        X.attrs["warnings"].append(
            f"Left out as a total or footnote: line {listed(grid.dropped)}."
        )
    return X


def _as_frame(readings: Mapping[str, Reading], grid: Grid) -> pd.DataFrame:
    """Return the table, with the account of its reading."""
    X = pd.DataFrame({name: r.values for name, r in readings.items()}, grid.lines)
    lines = [
        "; ".join([f"{name}: {_KINDS.get(r.values.dtype.kind, 'category')}", *r.remarks])
        for name, r in readings.items()
    ]
    spellings = {
        name: asdict(replace(r.spelling, header=grid.headers.get(name, "")))
        for name, r in readings.items()
    }
    X.attrs = {  # pandas copies this at every step, so it holds no object for each column
        "source": grid.source,
        "notes": grid.notes,
        "columns": "\n".join(lines),
        "remarks": {name: r.remarks for name, r in readings.items() if r.remarks},
        SPELLINGS: json.dumps(spellings),
    }
    return X
