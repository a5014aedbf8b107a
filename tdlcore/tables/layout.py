"""Where the table is among a file's rows: the header, and what stands around it."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import zip_longest
from typing import Any, Self

import numpy as np
import pandas as pd

from tdlcore._errors import Option, OptionError, listed
from tdlcore.tables import Layout
from tdlcore.tables.cells import (
    BREAK,
    END,
    TYPED,
    Cells,
    Sheet,
    fold,
    is_gap,
    tidy,
    untyped,
)

HEADER_WITHIN = 100  # rows from the top, and a footer is within as many from the bottom
#: The cell of a formula whose value was never stored.
NOT_COMPUTED = f"formula{TYPED}="

#: Some rows, by the number of the line or of the sheet's row.
Rows = dict[int, list[str]]

_TOTAL = re.compile(
    r"(grand |sub-?)?(totals?|sum|summe|gesamt|totale|totaal)( \(\d+\))?:?", re.I
)
_VALUE = re.compile(r"[^\w{]{0,3}\d[\d\W]*([eET][\d\W]+Z?)?")  # a number or a date, roughly
_SURVEY_HEADER = re.compile(rf'\{{"ImportId"|^{END}(.*{END})?(Open-Ended )?Response({END}|$)')
_NO_NAME = re.compile(r"(Unnamed: 0(\.\d)*)?")  # as pandas saves an index
_LEADING_ZERO = re.compile(rf"0(?<=[{END}\n ]0)(?=\d+ *[{END}\n])")
_BLANK = f"{END}{BREAK} \t\r\xa0\u200b\x1a"


@dataclass(frozen=True)
class Grid:
    """The rows under a header, with what was said of the file and what was found."""

    rows: pd.Series  # by line
    header: list[str]
    layout: Layout
    source: dict[str, str]
    notes: list[str]
    dropped: list[int]  # the lines under the header that were left out
    headers: dict[str, str]  # how the file wrote each name that was not tidy
    hidden: list[str]  # the columns that a workbook does not show

    @property
    def separator(self) -> str:
        """The character between cells. The text in a workbook is read as if between commas."""
        return self.source.get("separator", ",")

    @property
    def lines(self) -> pd.Index:
        """The line of each row."""
        return self.rows.index

    @cached_property
    def names(self) -> pd.Index:
        """The columns that have a name."""
        return pd.Index([name for name in self.header if not _NO_NAME.fullmatch(name)]).unique()

    def only(self, lines: pd.Index) -> Self:
        """Return the table of some of these rows."""
        return replace(self, rows=self.rows.loc[lines], notes=list(self.notes))

    def match(self, name: str) -> str:
        """Return the one column of this name, in another case if need be, or else nothing."""
        if tidy(name) in self.names:
            return tidy(name)
        same = [n for n in self.names if fold(n) == fold(name)]
        return same[0] if len(same) == 1 else ""

    def find(self, name: str, asker: str) -> str:
        """Return the match for a name, or say who asked for it in vain."""
        if found := self.match(name):
            return found
        place = f"sheet {self.source['sheet']!r}" if "sheet" in self.source else "file"
        message = f" names {name!r}, but the {place} has no such column"
        message = message if name else " needs the name of a column"
        for close in get_close_matches(str(name), self.names, 1):
            message += f" (is it {close!r}?)"
        message += " ".join([f". The columns are {listed(self.names, 40)}.", *self.notes[:1]])
        other = " The option ", Option("sheet"), " chooses another sheet"
        raise OptionError(asker, message, *(other if "sheet" in self.source else ()))

    def find_all(self, names: Iterable[str], asker: str) -> list[str]:
        """Return the matches for several names, each once."""
        return list(dict.fromkeys(self.find(name, asker) for name in names))

    def parsed(self, places: Collection[int], **options: Any) -> pd.DataFrame:
        """Return the columns at some places, as pandas reads them with these options."""
        if not places:
            return pd.DataFrame(index=self.lines)
        text = "\n".join([END.join(map(str, range(len(self.header)))), *self.rows.tolist(), ""])
        if "dtype" not in options:  # an invisible mark keeps 007 from becoming a number
            text = _LEADING_ZERO.sub("\x030", text)
        table = pd.read_csv(
            io.BytesIO(text.encode(errors="replace")),
            sep=END,
            lineterminator="\n",
            quoting=csv.QUOTE_NONE,
            index_col=False,
            usecols=places,
            keep_default_na=False,
            skip_blank_lines=False,
            **options,
        )
        table.index, table.columns = self.lines, [self.header[j] for j in sorted(places)]
        return table

    def texts(self, names: Iterable[str]) -> pd.DataFrame:
        """Return some columns as they are written, in one pass."""
        return self.parsed([*map(self.header.index, names)], dtype=object, na_filter=False)

    def column(self, name: str, texts: pd.DataFrame | None = None) -> Cells:
        """Return a column that is needed. One that is not may have any fault."""
        if self.header.count(name) > 1:
            raise OptionError(
                f"two columns are named {name!r} in the header: rename one, or name it in the "
                "option ",
                Option("ignore"),
            )
        cells = Cells(name, (self.texts([name]) if texts is None else texts)[name])
        if (stale := cells.texts == NOT_COMPUTED).any():
            raise ValueError(
                f"column {name!r} has a formula with no stored value in row "
                f"{cells.spread(stale, bool).idxmax()}: open the workbook in a spreadsheet, "
                "recalculate it and save it"
            )
        return cells

    def nameless(self) -> Iterator[int]:
        """Yield each column, counted from 1, that has values but no name, and is no index."""
        for j in (j for j, name in enumerate(self.header) if not name):
            texts = Cells("", self.parsed([j], dtype=object)[""]).texts
            is_index = len(texts) == len(self.rows) or "".join(texts).isdecimal()
            if any(texts) and (any(self.header[:j]) or not is_index):
                yield j + 1


def lay_out(sheet: Sheet, wanted: Sequence[str], layout: Layout) -> Grid:
    """Return the table in a sheet. Titles, totals and footnotes are left out."""
    rows, source, notes, like_r, hidden_rows, hidden_columns = sheet
    ragged = "sheet" in source  # a sheet does not store the empty cells at the end of a row
    filled = rows[[bool(row.strip(_BLANK)) for row in rows.tolist()]]
    if filled.empty:
        raise ValueError(f"the {'sheet' if ragged else 'file'} is empty")
    head = _split(filled[:HEADER_WITHIN])
    top = _header_line(head, wanted, strict=False)
    header, last = _header(head, top, wanted, like_r)
    width = len(header)
    body = (rows[rows != ""] if width == 1 else filled).loc[last + 1 :]  # "" is an empty cell
    beside, again = END * width, rows[top]  # a remark beside the table, or its header again
    body = body[[row != again and not row.startswith(beside) for row in body.tolist()]]
    body = body.drop([*_footer(_split(body[-HEADER_WITHIN:]), width, ragged)])
    if body.empty:
        raise ValueError(f"there are no rows under the header on line {top}")
    for line, row in body[[row.count(END) != width - 1 for row in body.tolist()]].items():
        size = row.count(END) + 1
        if row.rstrip(_BLANK).count(END) >= width or (size < width and not ragged):
            raise ValueError(
                f"line {line} has {size} cells, but the header on line {top} names {width} "
                "columns: look for a missing cell, or a stray separator or quote"
            )
    aside = _split(filled[~filled.index.isin(body.index)].drop(top))
    notes += [
        f"Left out as a title, total or footnote: line {line}, {listed(filter(None, row), 2)}."
        for line, row in aside.items()
    ]
    if _NO_NAME.fullmatch(header[0]) and not body.iloc[0].startswith(END):
        notes.append("Left out as an index with no name: column 1.")
    if unseen := body.index.isin(hidden_rows).sum():
        notes.append(f"Hidden in the sheet, and read like the others: {unseen:,} of the rows.")
    written = untyped(rows[top]).replace(BREAK, "\n").split(END)
    headers = {tidy(name): name for name in written if name != tidy(name)}
    header = [name or "Unnamed: 0" * (j in hidden_columns) for j, name in enumerate(header, 1)]
    hidden = [name for j, name in enumerate(header, 1) if j in hidden_columns]
    dropped = [line for line in aside if line > top]
    return Grid(body, header, layout, source, notes, dropped, headers, hidden)


def _split(rows: pd.Series) -> Rows:
    return {line: list(map(tidy, untyped(row).split(END))) for line, row in rows.items()}


def has_columns(rows: pd.Series, wanted: Sequence[str]) -> bool:
    """Say whether some rows have a header with all the wanted names, and a row under it."""
    if not (head := _split(rows)):
        return False
    top = _header_line(head, wanted, strict=True)
    return top < max(head) and set(map(fold, wanted)) <= set(map(fold, head[top]))


def _header_line(rows: Rows, wanted: Sequence[str], strict: bool) -> int:
    """Return the first wide row with a wanted name, or else the first wide row.

    A name under a row that is as wide may be a mere value. It then counts only if no other row
    has it, and not at all if the search is ``strict``.
    """
    filled = {line: sum(map(bool, row)) for line, row in rows.items()}
    wide = [line for line, size in filled.items() if 2 * size > max(filled.values())]
    names = set(map(fold, wanted)) - {""}
    named = [line for line in wide if names & set(map(fold, rows[line]))]
    for line in named:
        # Merged cells repeat a name, so only different ones count above.
        widest = all(len(set(rows[k]) - {""}) < filled[line] for k in wide if k < line)
        if widest or (len(named) == 1 and not strict):
            return line
    return wide[0] if wide else min(rows)


def _header(rows: Rows, top: int, wanted: Sequence[str], like_r: bool) -> tuple[list[str], int]:
    """Return the names of the columns, and the last line of the header."""
    names = rows[top]
    under = {line: row for line, row in rows.items() if line > top and row != names}
    columns = list(zip_longest(*under.values(), fillvalue=""))
    if like_r and {*map(len, under.values())} == {len(names) + 1} and any(columns[-1]):
        names = [""] * (len(set(columns[0])) == len(under)) + names
    _check_names(names, columns, top, wanted)
    first = list(under)[:2]
    more = [line for line in first if _SURVEY_HEADER.search(END.join(under[line]))]
    repeated = sum(name == cells[0] != "" for name, cells in zip(names, columns))  # if merged
    more += first[: repeated > 1 or _is_heading(columns)]
    if more:  # a name may span several columns, which the next row tells apart
        parts = next(iter(under.values()))
        names = names + [""] * (len(parts) - len(names))
        spans = [next(filter(None, names[j::-1]), "") for j in range(len(names))]
        for j, part in enumerate(parts):
            if part and (spans.count(spans[j]) > 1 or not names[j]):
                names[j] = tidy(f"{spans[j]} {part}")
    return END.join(names).rstrip(END).split(END), max([top, *more])


def _holds_values(cells: Sequence[str]) -> bool:
    given = [cell for cell in cells if not is_gap(cell)]
    return 2 * sum(bool(_VALUE.fullmatch(cell)) for cell in given) > len(given)


def _check_names(
    names: list[str], columns: list[tuple[str, ...]], top: int, wanted: Sequence[str]
) -> None:
    """Refuse a header with a number above each column of numbers, unless they count up."""
    above = [name for name, cells in zip(names, columns) if name and _holds_values(cells)]
    words = {fold(n) for n, cells in zip(names, columns) if n not in (*above, *cells)}
    counts_up = (
        above[1:] and "".join(above).isdecimal() and (np.diff([*map(int, above)]) > 0).all()
    )
    if (
        above
        and all(map(_VALUE.fullmatch, above))
        and not counts_up
        and words.isdisjoint(map(fold, wanted))
    ):
        raise ValueError(
            f"the file seems to have no header: line {top} holds values such as "
            f"{listed(names, 3)}. Add a first line with a name for each column"
        )


def _is_heading(columns: list[tuple[str, ...]]) -> bool:
    """Say whether the first row under a header holds questions, units or parts of names.

    It then has words above nothing but numbers, and no cell that its column has again.
    """
    odd = above_numbers = 0
    for cell, *rest in (cells for cells in columns if not is_gap(cells[0])):
        if cell in rest or (_VALUE.fullmatch(cell) and _holds_values(rest)):
            return False
        numbers = _holds_values(rest) and all(is_gap(v) or _VALUE.fullmatch(v) for v in rest)
        above_numbers += numbers
        odd += numbers or 2 * len(set(rest)) <= len(rest)
    return above_numbers > 0 and odd > 1


def _footer(rows: Rows, width: int, ragged: bool) -> Iterator[int]:
    """Yield the last lines, for as long as each is a total or a lone remark."""
    firsts = [next(filter(None, row), "") for row in rows.values()]
    for line, first in reversed(list(zip(rows, firsts))):
        row = rows[line]
        is_total = _TOTAL.fullmatch(first) and firsts.count(first) == 1
        alone = width > 1 and not any(row[1:]) and not _VALUE.fullmatch(first)
        short = len(row) < width and not ragged
        if not (is_total or (alone and " " in first) or (short and (alone or ": " in first))):
            return
        yield line
