"""A cell of a file, and what all the readers of a column share.

A column is a named Series of cells, indexed by line. An empty cell is the text ``""``.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, Self

import pandas as pd


class Number(NamedTuple):
    """A number with its unit, if it has one. ``12%`` has the value 0.12."""

    value: float
    unit: str = ""

    def __str__(self) -> str:
        return repr(self.value).removesuffix(".0")


#: A workbook's numbers and dates keep their types. All else is text.
Cell = str | Number | datetime
#: The rows of a file that are not empty, by the number of the line or of the sheet's row.
Rows = dict[int, list[Cell]]


class Sheet(NamedTuple):
    """A file's rows, what was found out about the file, and what it hides, counted from 1."""

    rows: Rows
    source: dict[str, str]
    notes: list[str]
    hidden_rows: Set[int] = frozenset()
    hidden_columns: Set[int] = frozenset()


@dataclass(frozen=True)
class Spelling:
    """How a file wrote a column. A field is empty where the file did not show it."""

    decimal: str = ""
    unit: str = ""
    date_order: str = ""
    exact: bool = False  # categories were taken just as they were written
    header: str = ""  # the name as the file has it, if that is not tidy


class Reading(NamedTuple):
    """What a column means, with the remarks that a user needs to check it."""

    values: pd.Series
    remarks: list[str]
    spelling: Spelling = Spelling()


#: Marks of an empty cell in any column, and in one of numbers or dates, in lower case.
MISSING = {"", "na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", "?", ".", "#n/a", "#div/0!"}
MISSING |= {"#value!", "#ref!", "#num!", "#name?", "#null!"}
NO_VALUE = MISSING | {"none", "missing", "unknown", "-", "--", "\u2013", "\u2014", ".."}
NO_VALUE |= {"nat", "0000-00-00", "#nv", "#wert!", "k.a.", "k. a.", "n.v.", "n/d"}
#: The ways to write a truth value, in lower case.
TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True)
TRUTHS |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0"], False)

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


def tidy(text: object) -> str:
    """Return text with its accents composed, single spaces, and nothing invisible."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", str(text))).split())


class Tidied(str):
    """Tidy text that remembers how it was ``written``."""

    written: str


def tidied(text: str) -> str:
    """Return a file's cell as tidy text, which is ``Tidied`` if that has changed it."""
    if (clean := tidy(text)) == text:
        return text
    cell = Tidied(clean)
    cell.written = text
    return cell


def fold(text: object) -> str:
    """Return the form in which two spellings of a name are compared."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def is_gap(cell: Cell) -> bool:
    """Say whether a cell among numbers or dates stands for no value."""
    return isinstance(cell, str) and cell.lower() in NO_VALUE


def translated(cells: pd.Series, meanings: Mapping[Any, Any], dtype: Any = object) -> pd.Series:
    """Return the meaning of each cell, and a missing value for those that have none."""
    return pd.Series(
        [meanings.get(cell, math.nan) for cell in cells.tolist()],
        cells.index,
        dtype,
        cells.name,
    )


def listed(values: Iterable[object], most: int = 5) -> str:
    """Return the first few values, for a message."""
    shown = [repr(str(v)[:60] if isinstance(v, Cell) else v) for v in values]
    first = ", ".join(shown[:most])
    return f"{first} and {len(shown) - most:,} more" if len(shown) > most else first


def where(cells: pd.Series, cell: Cell) -> str:
    """Return a cell and its first line, for a message."""
    return f"{listed([cell])} on line {cells.index[cells.tolist().index(cell)]}"


def emptied(cells: Iterable[Cell]) -> list[str]:
    """Return the remark on the marks that were taken for empty cells, if there are any."""
    marks = [cell for cell in cells if cell]
    return [f"{listed(marks)} taken as empty"] if marks else []


class StrayCell(ValueError):
    """A cell is not of its column's kind."""

    @classmethod
    def among(cls, cells: pd.Series, kind: str, cell: Cell) -> Self:
        return cls(
            f"column {cells.name!r} holds {kind}, but also {where(cells, cell)}: correct or "
            "empty such cells"
        )
