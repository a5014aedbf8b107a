"""People's own tables, as spreadsheets save them."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeVar

import pandas as pd

from tdlcore._errors import Option, OptionError, ask
from tdlcore._progress import progress
from tdlcore.tables import dates, doubts, numbers, words
from tdlcore.tables.cells import Reading, Spelling, StrayCell, listed
from tdlcore.tables.encoding import SPELLINGS
from tdlcore.tables.files import read_cells
from tdlcore.tables.layout import Grid, lay_out

_KINDS = {"M": "date", "i": "number", "f": "number"}

T = TypeVar("T")


def read_table(
    path: str | PathLike[str],
    target: str,
    *,
    ignore: str | Iterable[str] = (),
    categories: str | Iterable[str] = (),
    accept: str | Iterable[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    date_order: str | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Return the features and the labels in a CSV, TSV or xlsx file of up to 100 MB.

    Each column is read as numbers, dates or categories. Titles, totals, footnotes, an unnamed
    index and rows with no label are left out. What cannot be read with confidence raises a
    ValueError that names every cause: so do identifiers and free text. Text columns are not
    pandas categoricals, as nobody declared their categories.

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
        Hidden columns of a workbook to read. Any other that is not named is left out.
    sheet : str, optional
        The sheet of a workbook. By default it is the visible one that has the target.
    decimal : "." or ",", optional
        The decimal mark, for a file that leaves open what ``1,234`` means.
    separator : str, optional
        The character between cells, if a comma, semicolon, tab or bar is not recognised.
    encoding : str, optional
        A code page, such as ``"cp1251"``. Only UTF-8, marked UTF-16 and UTF-32, and cp1252
        are read unaided. A file in another may be taken for cp1252, with wrong letters, so the
        notes say whenever the encoding was a guess.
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
    given = given_spelling(decimal, date_order)
    grid = open_grid(path, [target], sheet, separator, encoding)
    X, y, questions = as_labelled(grid, target, given, ignore, categories, accept)
    ask(questions.values())
    return X, y


class Labelled(NamedTuple):
    """A table as far as it could be read, and what must be asked about each other column."""

    X: pd.DataFrame
    y: pd.Series
    questions: dict[str, ValueError]


def as_labelled(
    grid: Grid,
    target: str,
    given: Spelling,
    ignore: str | Iterable[str] = (),
    categories: str | Iterable[str] = (),
    accept: str | Iterable[str] = (),
) -> Labelled:
    """Return the features and the labels in a grid, which loses its unlabelled rows."""
    target = grid.find(target, Option("target"))
    ignored = grid.find_all(as_names(ignore), Option("ignore"))
    exact = grid.find_all(as_names(categories), Option("categories"))
    named = [target, *ignored, *exact, *grid.find_all(as_names(accept), Option("accept"))]
    questions: dict[str, ValueError] = {}
    if grid.nameless:
        questions[""] = ValueError(
            f"column {grid.nameless[0]} has no name in the header: add one"
        )
    try:
        y = _take_labels(grid, target, declared=target in exact)
    except ValueError as error:
        y, questions[target] = pd.Series(name=target), error
    if ignored:
        grid.notes.append(f"Left out on request: {listed(ignored, len(ignored))}.")
    if hidden := [name for name in grid.hidden if name not in named]:
        grid.notes.append(f"Left out for being hidden: {listed(hidden, len(hidden))}.")
    wanted = grid.cells.columns.drop([target, *ignored, *hidden]).unique()
    if wanted.empty:
        ask(
            [
                *questions.values(),
                ValueError(f"no column is left from which to predict {target!r}"),
            ]
        )
    readings = read_columns(grid, wanted, exact, given, questions)
    for name in (name for name in readings if name not in exact):
        if what := doubts.unusable(name, readings[name].values):
            questions[name] = doubts.Unusable.of(name, what)
    return Labelled(as_frame(readings, grid), y, questions)


def read_columns(
    grid: Grid,
    names: Iterable[str],
    exact: list[str],
    given: Spelling,
    questions: dict[str, ValueError],
) -> dict[str, Reading]:
    """Find each column's kind, and read it. Add those that cannot be read to the questions."""
    columns = _each(names, grid.column, questions)
    free = {name: cells for name, cells in columns.items() if name not in exact}
    dated = [name for name, cells in free.items() if dates.holds_dates(cells)]
    marks = {
        n: numbers.marks_of(free[n]) for n in progress(free, "finding kinds") if n not in dated
    }
    codes = [name for name in marks if marks[name] and numbers.holds_codes(columns[name])]
    numeric = [name for name in marks if marks[name] and name not in codes]
    file = numbers.Convention.of(((columns[n], marks[n]) for n in numeric), grid.separator)

    def read(name: str) -> Reading:
        cells = columns[name]
        if name in exact:
            return words.as_written(cells)
        if name in dated:
            return dates.as_dates(cells, given.date_order)
        if name in numeric:
            found = numbers.as_numbers(cells, marks[name], file, given.decimal)
            found.remarks.extend(doubts.no_measurement(name, found.values))
            return found
        found = words.as_categories(cells)
        if name in codes:
            found.remarks.append("codes, because of leading zeros or over 15 digits")
        else:
            found.remarks.extend(words.lost_quantities(found.values))
        return found

    return _each(progress(columns, "reading columns"), read, questions)


def _each(
    names: Iterable[str], work: Callable[[str], T], questions: dict[str, ValueError]
) -> dict[str, T]:
    """Return the result for each column that has one. Add the others to the questions."""
    found = {}
    for name in names:
        try:
            found[name] = work(name)
        except StrayCell as error:
            other_ways = Option("categories"), " or ", Option("ignore")
            questions[name] = OptionError(
                f"{error}, or name the column in the option ", *other_ways
            )
        except ValueError as error:
            questions[name] = error
    return found


def kind_of(values: pd.Series) -> str:
    """Return the kind of a column that has been read: number, date or category."""
    return _KINDS.get(values.dtype.kind, "category")


def as_names(names: str | Iterable[str] | None) -> list[str]:
    """Return the value of an option that names one column, several, or none."""
    if names is None:
        return []
    return [names] if isinstance(names, str) else list(names)


def given_spelling(decimal: str | None, date_order: str | None) -> Spelling:
    """Return what the user has said about the spelling."""
    if decimal not in (None, ".", ","):
        raise OptionError(Option("decimal"), f" must be '.' or ',', not {decimal!r}")
    if date_order not in (None, *dates.DATE_ORDERS):
        raise OptionError(Option("date_order"), f" must be dmy, mdy or ymd, not {date_order!r}")
    return Spelling(decimal=decimal or "", date_order=date_order or "")


def open_grid(
    path: str | PathLike[str],
    wanted: Sequence[str],
    sheet: str | None,
    separator: str | None,
    encoding: str | None,
) -> Grid:
    """Return the table in a file. The ``wanted`` columns show where it is."""
    return lay_out(
        read_cells(Path(path).expanduser(), wanted, sheet, separator, encoding), wanted
    )


def _take_labels(grid: Grid, target: str, declared: bool) -> pd.Series:
    """Return the labels, and drop from the grid the rows that have none."""
    y, remarks, _ = words.as_labels(grid.column(target), declared)
    grid.notes += [f"In the target, {remark}." for remark in remarks]
    if unlabelled := grid.cells.index.difference(y.index).tolist():
        grid.notes.append(
            f"Left out for having no label: line {listed(unlabelled)}. That is "
            f"{len(unlabelled):,} of the {len(grid.cells):,} rows."
        )
        grid.cells = grid.cells.loc[y.index]
    return pd.Series(y.tolist(), name=target)


def as_frame(readings: Mapping[str, Reading], grid: Grid) -> pd.DataFrame:
    """Return the table, with the account of its reading."""
    X = pd.DataFrame({name: r.values for name, r in readings.items()}).reset_index(drop=True)
    lines = [
        "; ".join([f"{name}: {kind_of(r.values)}", *r.remarks]) for name, r in readings.items()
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
