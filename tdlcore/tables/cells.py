"""The cells of one column, and what all its readers share.

Every cell is text. A column is read quickly because each different text is looked at once,
and because a pattern is matched only once for all the texts of one shape.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from tdlcore._errors import listed

#: A row is one text with this between its cells. No file's own text has it, or the next two.
END = "\1"
#: What follows a workbook's number or date, before its unit.
TYPED = "\2"
#: A line break within a cell.
BREAK = "\x1e"

#: Marks of an empty cell in any column, and in one of numbers or dates, in lower case.
MISSING = {"", "na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", "?", ".", "#n/a", "#div/0!"}
MISSING |= {"#value!", "#ref!", "#num!", "#name?", "#null!"}
NO_VALUE = MISSING | {"none", "missing", "unknown", "-", "--", "\u2013", "\u2014", ".."}
NO_VALUE |= {"nat", "0000-00-00", "#nv", "#wert!", "k.a.", "k. a.", "n.v.", "n/d"}
NO_VALUE |= {f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"}  # of Stata and SAS
#: The ways to write a truth value, in lower case.
TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True)
TRUTHS |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0"], False)

_INVISIBLE = re.compile("[\x03-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_LEADING_ZERO = re.compile(r"0(?<![\d.,]0)")
_AS_SHAPE = str.maketrans("0123456789\3", "11111111110")
_TELLING_SHAPES = 200  # free text has far more, and these are enough to show what it is


class Sheet(NamedTuple):
    """A file's rows by their lines, what was found out, and what it hides, counted from 1."""

    rows: pd.Series
    source: dict[str, str]
    notes: list[str]
    like_r: bool = False  # R writes a name before each row, and none above those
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
    missing: tuple[float, ...] = ()  # numbers that stand for an empty cell

    @classmethod
    def of(cls, content: dict[str, Any]) -> Self:
        """Restore a spelling from its plain values."""
        return replace(cls(**content), missing=tuple(map(float, content.get("missing", ()))))


class Reading(NamedTuple):
    """What a column means, with the remarks that a user needs to check it."""

    values: pd.Series
    remarks: list[str]
    spelling: Spelling = Spelling()


class Cells:
    """A column's different ``texts``, and the place of each line's cell among them."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.name, self.lines = name, cells.index
        self.places, written = pd.factorize(cells.to_numpy())
        texts = tidy(END.join(written)).replace(f" {END}", END).replace(f"{END} ", END)
        self.texts = np.array(texts.split(END), object)
        self.counts = np.bincount(self.places)

    @cached_property
    def words(self) -> list[str]:
        """The texts as a user would type them."""
        return untyped(END.join(self.texts)).split(END)

    @cached_property
    def shapes(self) -> dict[str, np.ndarray]:
        """The texts of each shape, but for the marks of an empty cell.

        In a shape, every digit but a leading zero is 1. So 2.50 and 7.25 are both 1.11.
        """
        shapes = _LEADING_ZERO.sub("\3", END.join(self.texts)).translate(_AS_SHAPE).split(END)
        groups = pd.Series(self.counts).groupby(np.array(shapes, object), sort=False).indices
        return {shape: at for shape, at in groups.items() if not is_gap(self.texts[at[0]])}

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The number of cells of each of the first shapes. They decide the column's kind."""
        first = islice(self.shapes.items(), _TELLING_SHAPES)
        return {shape: self.counts[at].sum() for shape, at in first}

    @cached_property
    def given(self) -> np.ndarray:
        """Whether each text stands for a value, among numbers or dates."""
        return self.having(self.shapes)

    def having(self, shapes: Iterable[str]) -> np.ndarray:
        """Return whether each text has one of these shapes."""
        found = np.zeros(len(self.texts), bool)
        for shape in shapes:
            found[self.shapes[shape]] = True
        return found

    def tally(self, form: Callable[[str], str]) -> Counter[str]:
        """Return the number of cells that have each form of a word."""
        found = Counter[str]()
        for word, count in zip(self.words, self.counts):
            found[form(word)] += count
        return found

    def spread(self, values: Any, dtype: Any = object) -> pd.Series:
        """Return the column in which each text has this value."""
        return pd.Series(
            np.array(values, dtype)[self.places], self.lines, dtype, self.name, copy=False
        )

    def where(self, marked: np.ndarray) -> str:
        """Return the first of some texts, and its first line, for a message."""
        return where(self.spread(self.words), self.words[marked.argmax()])

    def check(self, read: np.ndarray, kind: str) -> None:
        """Refuse the column if a text that stands for a value has not been read."""
        if (stray := self.given & ~read).any():
            raise StrayCell(
                f"column {self.name!r} holds {kind}, but also {self.where(stray)}: correct or "
                "empty such cells"
            )


class StrayCell(ValueError):
    """A cell is not of its column's kind."""


def own_text(text: str) -> str:
    """Return a file's text without NUL, and the characters that have a meaning here."""
    return text.replace("\0", "").replace(END, "").replace(TYPED, "").replace(BREAK, "")


def untyped(text: str) -> str:
    """Return cells without what marks a workbook's numbers and dates."""
    return re.sub(f"{TYPED}[^{END}]*", "", text)


def tidy(text: object) -> str:
    """Return text with its accents composed, single spaces, and nothing invisible."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", str(text))).split())


def fold(text: object) -> str:
    """Return the form in which two spellings of a name are compared."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def is_gap(cell: object) -> bool:
    """Say whether a cell among numbers or dates stands for no value."""
    return isinstance(cell, str) and cell.lower() in NO_VALUE


def where(cells: pd.Series, cell: object) -> str:
    """Return a cell and its first line, for a message."""
    return f"{listed([cell])} on line {(cells == cell).idxmax()}"


def emptied(cells: Iterable[object]) -> list[str]:
    """Return the remark on the marks that were taken for empty cells, if there are any."""
    marks = [cell for cell in cells if cell != ""]
    return [f"{listed(marks)} taken as empty"] if marks else []
