"""The rows of an xlsx workbook. Numbers and dates are marked, and so keep their values."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import Any
from zipfile import ZipFile

import openpyxl
import pandas as pd
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from tdlcore._errors import Option, OptionError, listed
from tdlcore._progress import progress
from tdlcore.tables.cells import BREAK, END, TYPED, Sheet, fold, own_text
from tdlcore.tables.layout import HEADER_WITHIN, NOT_COMPUTED, Rows, has_columns
from tdlcore.tables.numbers import CURRENCY, unit_named

#: The most cells of a sheet, counting the empty ones to the left of others.
MAX_CELLS = 10_000_000
_LAST_COLUMN = 16_384

# openpyxl's streaming reader tells none of these, and its other one expands every range.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col)\b([^<>]* (?:hidden="(?:1|true)"|width="0")[^<>]*)>')
_FORMULA_CELL = re.compile(
    rb'<c r="(?P<place>\w+)"(?P<type>[^<>]*)><f(?: [^<>]*)?(?:/>|>[^<]*</f>)'
    rb"(?:<v>(?P<value>[^<]*))?"
)


def read_workbook(content: bytes, wanted: Sequence[str], name: str, most_bytes: int) -> Sheet:
    """Return the rows of the named sheet, or else of the one with the wanted columns."""
    with _damage_named():
        archive = ZipFile(io.BytesIO(content))
        size = sum(
            part.file_size for part in archive.infolist() if "/media/" not in part.filename
        )
        if size > most_bytes:
            raise _Refusal(
                f"the workbook unpacks to {size:,} bytes, over the limit of {most_bytes:,}: "
                "save the sheet as CSV, or use a sample"
            )
        book = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True, keep_links=False
        )
        sheet = _choose_sheet(book.worksheets, wanted, name)
        rows = _rows(sheet)
        xml = archive.read(sheet._worksheet_path)
        # A program that cannot compute formulas stores nothing, or 0 and asks for a recount.
        stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        _mark_formulas(rows, xml, stale)
        _fill_merged(rows, xml)
    return Sheet(_joined(rows), {"sheet": sheet.title}, [], False, *_hidden(xml))


def _joined(rows: Rows) -> pd.Series:
    return pd.Series(map(END.join, rows.values()), rows, object).sort_index()


class _Refusal(OptionError):
    """A workbook is sound, but cannot be taken."""


class NoSuchSheet(_Refusal):
    """A workbook has no sheet of the name that was asked for."""


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            yield
    except _Refusal:
        raise
    except Exception as error:  # a damaged archive can fail anywhere in zip or XML code
        raise ValueError(
            f"cannot read the workbook ({error}): save the file again as xlsx or CSV"
        ) from None


def _choose_sheet(sheets: list[Any], wanted: Sequence[str], name: str) -> Any:
    if name:
        if named := [sheet for sheet in sheets if fold(sheet.title) == fold(name)]:
            return named[0]
        titles = listed((sheet.title for sheet in sheets), 40)
        raise NoSuchSheet(f"sheet {name!r} not found: the sheets are {titles}")
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    tops = {sheet: _joined(_rows(sheet, HEADER_WITHIN)) for sheet in visible}
    fitting = [sheet for sheet in visible if has_columns(tops[sheet], wanted)]
    if len(fitting) > 1:
        titles = listed(sheet.title for sheet in fitting)
        raise _Refusal(
            f"the sheets {titles} all have {listed(wanted)}: set the option ", Option("sheet")
        )
    return max(fitting or visible, key=lambda sheet: len(tops[sheet]))  # for a useful message


def _rows(sheet: Any, last: int | None = None) -> Rows:
    promised = sheet.max_row
    sheet.reset_dimensions()  # the stated size may be wrong, or due to one far cell
    rows = {}
    count = 0
    lines = progress(sheet.iter_rows(max_row=last), "reading rows", last or promised)
    for line, row in enumerate(lines, 1):
        count += len(row) or 1
        if count > MAX_CELLS:
            raise _Refusal(
                f"sheet {sheet.title!r} spans over the limit of {MAX_CELLS:,} cells by row "
                f"{line:,}: delete the cells that lie far to the right or below"
            )
        if any(cells := ["" if cell.value is None else _typed(cell) for cell in row]):
            rows[line] = cells
    return rows


def _typed(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        text = value.isoformat(" ", "seconds")
        return text.replace(" 00:00:00", f"{TYPED} 00:00:00")  # as a word, it is just the day
    if isinstance(value, bool) or not isinstance(value, int | float):
        return own_text(unescape(str(value))).replace("\n", BREAK)
    digits, unit = _shown_as(cell.number_format)
    if digits and isinstance(value, int) and value >= 0:
        return f"{value:0{digits}d}"  # a code, such as 02134
    return repr(value).removesuffix(".0") + TYPED + unit


@cache
def _shown_as(number_format: str) -> tuple[int, str]:
    """Return the digits to which a format pads a code, or 0, and the unit that it shows."""
    if code := re.match(r"(?:\[<[^]]*\])?(0[-0\\ ]+0)(?:;|$)", number_format):
        return code[1].count("0"), ""
    if "%" in re.sub(r'"[^"]*"|[\\_].', "", number_format):  # in quotes it would not scale
        return 0, "%"
    currency = re.search(CURRENCY, number_format.replace("[$", ""))
    return 0, unit_named(currency[0]) if currency else ""


def _hidden(xml: bytes) -> tuple[set[int], set[int]]:
    """Return the numbers of the rows, and of the columns, that a sheet does not show."""
    rows: set[int] = set()
    columns: set[int] = set()
    for kind, attributes in _HIDDEN.findall(xml):
        found = {name: int(v) for name, v in re.findall(rb' (\w+)="(\d{1,7})"', attributes)}
        if kind == b"row":
            rows.add(found.get(b"r", 0))
        else:
            columns.update(range(found[b"min"], min(found[b"max"], _LAST_COLUMN) + 1))
    return rows, columns


def _put(rows: Rows, line: int, column: int, cell: str) -> None:
    row = rows.setdefault(line, [])
    row += [""] * (column - len(row))
    row[column - 1] = cell


def _mark_formulas(rows: Rows, xml: bytes, stale: bool) -> None:
    for found in _FORMULA_CELL.finditer(xml):
        absent = not found["value"] and b't="str"' not in found["type"]
        if absent or (stale and found["value"] == b"0"):
            column, line, *_ = range_boundaries(found["place"].decode())
            _put(rows, line, column, NOT_COMPUTED)


def _fill_merged(rows: Rows, xml: bytes) -> None:
    """Give each cell of a merged range its value. A title, alone in its row, is left."""
    last = max(rows, default=0)
    count = 0
    for merged in _MERGED.findall(xml):
        left, top, right, bottom = range_boundaries(merged.decode())
        first = rows.get(top, [])
        if len(first) < left or (left < right and sum(map(bool, first)) < 2):
            continue
        lines = range(top, min(bottom, last) + 1)
        count += len(lines) * right
        if count > MAX_CELLS:
            raise _Refusal(f"merged cells, such as {merged.decode()}, span over {MAX_CELLS:,}")
        for line in filter(rows.__contains__, lines):
            rows[line] += [""] * (right - len(rows[line]))
            rows[line][left - 1 : right] = [first[left - 1]] * (right - left + 1)
