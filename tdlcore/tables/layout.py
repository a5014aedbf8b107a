"""Where the table is among a file's rows: the header, and what stands around it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice

import pandas as pd

from tdlcore._errors import Option, OptionError
from tdlcore.tables import numbers
from tdlcore.tables.cells import Cell, Rows, Sheet, Tidied, fold, listed, tidy

HEADER_WITHIN = 100  # rows from the top
#: The cell of a formula whose value was never stored. No tidy text equals it.
NOT_COMPUTED = "\0formula"

_TOTAL = re.compile(
    r"(grand |sub-?)?(totals?|sum|summe|gesamt|totale|totaal)( \(\d+\))?:?", re.I
)


@dataclass
class Grid:
    """The cells under a header, indexed by line, with the source and the notes so far."""

    cells: pd.DataFrame
    source: dict[str, str]
    notes: list[str]
    dropped: list[int]  # the lines under the header that were left out
    nameless: list[int]  # the columns, counted from 1, that were left out for having no name
    headers: dict[str, str]  # how the file wrote each name that was not tidy
    hidden: list[str]  # the columns that a workbook does not show

    @property
    def separator(self) -> str:
        """The character between cells. The text in a workbook is read as if between commas."""
        return self.source.get("separator", ",")

    def _matches(self, name: str) -> list[str]:
        """Return the names of the columns that have this name, in another case if need be."""
        if (exact := tidy(name)) in self.cells.columns:
            return [exact]
        folded = fold(name)
        return [n for n in self.cells.columns.unique() if fold(n) == folded]

    def has(self, name: str) -> bool:
        """Say whether there is a column of this name, in any case."""
        return bool(name and self._matches(name))

    def find(self, name: str, asker: str) -> str:
        """Return the one match for a name, or say who asked for it in vain."""
        if len(same := self._matches(name)) == 1:
            return same[0]
        names = list(self.cells.columns)
        place = f"sheet {self.source['sheet']!r}" if "sheet" in self.source else "file"
        if name:
            message = f" names {name!r}, but the {place} has no such column"
        else:
            message = " needs the name of a column"
        if close := get_close_matches(str(name), names, 1):
            message += f" (is it {close[0]!r}?)"
        message += f". The columns are {listed(names, 40)}"
        other = ". The option ", Option("sheet"), " chooses another sheet"
        raise OptionError(asker, message, *(other if "sheet" in self.source else ()))

    def find_all(self, names: Iterable[str], asker: str) -> list[str]:
        """Return the matches for several names, each once."""
        return list(dict.fromkeys(self.find(name, asker) for name in names))

    def column(self, name: str) -> pd.Series:
        """Return a column that is needed. One that is not may have any fault."""
        cells = self.cells[name]
        if isinstance(cells, pd.DataFrame):
            raise OptionError(
                f"two columns are named {name!r}: rename one, or name it in the option ",
                Option("ignore"),
            )
        if "sheet" in self.source and NOT_COMPUTED in (found := cells.tolist()):
            raise ValueError(
                f"column {name!r} has a formula with no stored value in row "
                f"{cells.index[found.index(NOT_COMPUTED)]}: open the workbook in a "
                "spreadsheet, recalculate it and save it"
            )
        return cells


def lay_out(sheet: Sheet, wanted: Sequence[str]) -> Grid:
    """Return the table in a sheet. Titles, totals, footnotes and an index are left out."""
    rows, source, notes, hidden_rows, hidden_columns = sheet
    if not rows:
        raise ValueError("the file is empty" if "sheet" not in source else "the sheet is empty")
    rows = dict(sorted(rows.items()))
    top = _header_line(rows, wanted, strict=False)
    headers = {str(name): name.written for name in rows[top] if isinstance(name, Tidied)}
    header = [str(name) for name in rows.pop(top)]
    width = max(j for j, name in enumerate(header) if name) + 1
    if "sheet" in source:  # a sheet does not store the empty cells at the end of a row
        for row in rows.values():
            row += [""] * (width - len(row))
    aside = {
        line for line, row in rows.items() if line < top or (any(row) and not any(row[:width]))
    }
    aside.update(_footer({line: row for line, row in rows.items() if line not in aside}, width))
    for line in sorted(aside):
        shown = listed(filter(None, rows.pop(line)), 2)
        notes.append(f"Left out as a title, total or footnote: line {line}, {shown}.")
    if not rows:
        raise ValueError(f"there are no rows under the header on line {top}")
    for line, row in rows.items():
        if len(row) < width or any(row[width:]):
            raise ValueError(
                f"line {line} has {len(row)} cells, but the header on line {top} names "
                f"{width} columns: look for a missing cell, or a stray separator or quote"
            )
        del row[width:]
    cells = pd.DataFrame(list(rows.values()), list(rows), dtype=object)
    nameless = []
    for j, name in enumerate(header[:width]):
        if re.fullmatch(r"(Unnamed: 0(\.\d)*)?", name) and any(column := cells.pop(j)):
            if name or (column.is_unique and not any(header[:j])):
                notes.append(f"Left out as an index with no name: column {j + 1}.")
            else:
                nameless.append(j + 1)
    dropped = sorted(line for line in aside if line > top)
    if unseen := len(hidden_rows & rows.keys()):
        notes.append(f"Hidden in the sheet, and read like the others: {unseen:,} of the rows.")
    hidden = [header[j] for j in cells.columns if j + 1 in hidden_columns]
    nameless = [column for column in nameless if column not in hidden_columns]
    cells = cells.rename(columns=dict(enumerate(header)))
    return Grid(cells, source, notes, dropped, nameless, headers, hidden)


def has_columns(rows: Rows, wanted: Sequence[str]) -> bool:
    """Say whether some rows have a header with all the wanted names, and a row under it."""
    if not rows:
        return False
    top = _header_line(rows, wanted, strict=True)
    header = set(map(fold, rows[top]))
    return top < max(rows) and set(map(fold, wanted)) <= header


def _header_line(rows: Rows, wanted: Sequence[str], strict: bool) -> int:
    """Return the first wide row with a wanted name, or else the first wide row.

    A name under a row that is as wide may be a mere value. It then counts only if no other row
    has it, and not at all if the search is ``strict``.
    """
    filled = {line: sum(map(bool, rows[line])) for line in islice(rows, HEADER_WITHIN)}
    wide = [line for line, size in filled.items() if 2 * size > max(filled.values())]
    names = set(map(fold, wanted)) - {""}
    named = [line for line in wide if names & set(map(fold, rows[line]))]
    for line in named:
        # Merged cells repeat a name, so only different ones count above.
        widest = all(len(set(rows[k]) - {""}) < filled[line] for k in wide if k < line)
        if widest or (len(named) == 1 and not strict):
            return line
    return wide[0] if wide else min(rows)


def _footer(rows: Rows, width: int) -> list[int]:
    """Return the last lines, for as long as each is a total or a lone remark."""
    firsts = {line: next(filter(None, row), "") for line, row in rows.items()}
    lines = []
    for line, first in reversed(firsts.items()):
        total = _TOTAL.fullmatch(str(first)) and list(firsts.values()).count(first) == 1
        if not total and not _is_remark(rows[line], width):
            break
        lines.append(line)
    return lines


def _is_remark(row: list[Cell], width: int) -> bool:
    first = row[0]
    if not isinstance(first, str) or any(row[1:]):
        return False
    number = numbers.parse(first, ".") or numbers.parse(first, ",")
    if number and not numbers.is_word(number.unit):
        return False
    return len(row) < width or (width > 1 and " " in first)
