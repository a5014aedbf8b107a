"""From a file to its rows of text. What the cells mean is decided elsewhere."""

import codecs
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from tdlcore._errors import Option, OptionError, listed
from tdlcore.tables import Layout
from tdlcore.tables.cells import BREAK, END, Sheet, fold, own_text

#: The largest file that is read, in bytes. A workbook counts as what it unpacks to.
MAX_BYTES = 100_000_000

# Formats that are not read: their suffixes, their first bytes, and what to do about them.
_SAVE = "save it as xlsx or CSV"
_OTHER_FORMATS = [
    ("gz bz2 xz zst 7z tar", rb"\x1f\x8b|\xfd7zXZ", "a gzip or other archive: unpack it"),
    (
        "parquet feather arrow sav dta sas7bdat",
        rb"PAR1\x15|ARROW1\0|SQLite format 3\0",
        "a Parquet, Feather, SPSS, Stata, SAS or SQLite file: save it as CSV with pandas",
    ),
    ("pdf", b"%PDF-", "a PDF: export the table itself as CSV"),
    (
        "ods xlsb numbers xls",
        rb"\xd0\xcf\x11\xe0",
        f"an xls, xlsb, ods or Numbers workbook, or one with a password: {_SAVE}",
    ),
    ("zip xlsx xlsm", rb"PK\x03\x04", "a zip archive, or a damaged workbook: save it anew"),
]
_SAMPLE = 100  # lines, from which the separator is chosen


def read_sheet(path: Path, wanted: Sequence[str], layout: Layout) -> Sheet:
    """Return a file's rows. The ``wanted`` names show which sheet or separator is right."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"cannot read {str(path)!r}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise ValueError(f"the file is over the limit of {MAX_BYTES:,} bytes: use a sample")
    if not content:
        raise ValueError("the file is empty")
    if content.startswith(b"PK") and b"xl/workbook.xml" in content:
        from tdlcore.tables.workbooks import read_workbook  # openpyxl is slow to load

        return read_workbook(content, wanted, layout.sheet, MAX_BYTES)
    for suffixes, start, what in _OTHER_FORMATS:
        if path.suffix[1:].lower() in suffixes.split() or re.match(start, content):
            raise ValueError(f"{path.name} is not CSV, TSV or xlsx, but {what}")
    return _delimited(*_decoded(content, layout.encoding), wanted, layout)


def _decoded(content: bytes, encoding: str) -> tuple[str, str]:
    """Return the text, and the name of its encoding."""
    if not encoding:
        found = UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"])
        return found.unicode_markup or "", found.original_encoding or "utf-8"
    try:
        return content.decode(encoding), encoding
    except (UnicodeError, LookupError) as error:
        raise OptionError(Option("encoding"), f" does not suit the file: {error}") from None


def _delimited(text: str, encoding: str, wanted: Sequence[str], layout: Layout) -> Sheet:
    text = re.sub("\r\n?", "\n", own_text(text).replace("\ufeff", ""))
    separator = "\t" if layout.separator in ("tab", r"\t") else layout.separator
    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's own first line
        separator = separator or declared[1]
        text = text[declared.end() - 1 :]
    separator = separator or _choose_separator(text, wanted)
    if len(separator) != 1 or separator in '"\n':
        raise OptionError(
            Option("separator"), f" must be one character or 'tab': {separator!r}"
        )
    rows = _split(text, separator)
    breaks = np.array([BREAK in row and row.count(BREAK) for row in rows])
    lines = pd.Series(rows, (breaks + 1).cumsum() - breaks, object)
    notes = _check_quotes(lines[breaks > 0], rows[:_SAMPLE], separator)
    if not (encoding := codecs.lookup(encoding).name).startswith("utf") and not layout.encoding:
        notes.append(
            f"The text is not Unicode, and {encoding} is a guess. If letters look wrong, set "
            "the option encoding, such as cp1250, cp1251, cp932 or gbk."
        )
    like_r = separator in " \t" or bool(re.match('.*\n"', text))
    return Sheet(lines, {"encoding": encoding, "separator": separator}, notes, like_r)


def _split(text: str, separator: str) -> list[str]:
    """Return the rows. Quotes that do not enclose a whole cell are text.

    Within a cell a quote is doubled. R, which also quotes the header, puts a backslash before
    it instead. Such a file is read in that way if fewer quotes are then left outside the cells.
    """
    end = re.escape(separator) + r"\n"
    opening = rf'[ "](?<![^{end}].)(?:(?<=")|(?<![{end}]) *+")'

    def around(inner: str) -> list[str]:
        return re.split(rf'{opening}([^"]*+(?:{inner})*+)" *?(?![^{end}])', text)

    parts, quote = around('""[^"]*+') if '"' in text else [text], '""'
    if text.startswith('"') and '\\"' in text:
        as_r = around(r'(?<=\\)"[^"\n]*+')  # not past the line's end, so that no row is lost
        if "".join(as_r[::2]).count('"') < "".join(parts[::2]).count('"'):
            parts, quote = as_r, '\\"'
    parts[::2] = [between.replace(separator, END) for between in parts[::2]]
    parts[1::2] = [cell.replace(quote, '"').replace("\n", BREAK) or " " for cell in parts[1::2]]
    return "".join(parts).split("\n")


def _choose_separator(text: str, wanted: Sequence[str]) -> str:
    """Return the one that brings out the most wanted names, and then the most regular cells.

    A space, which R writes by default, counts only if it alone brings out the names.
    """
    sample = "\n".join(text.split("\n", _SAMPLE)[:_SAMPLE])
    if not sample.strip():
        raise ValueError("the file is empty")
    names = set(map(fold, wanted)) - {""}

    def fitness(separator: str) -> tuple[int, float]:
        rows = [row.split(END) for row in _split(sample, separator) if row]
        widths = Counter(map(len, rows))
        found, width = max((len(names & set(map(fold, row))), len(row)) for row in rows)
        width = width if found else widths.most_common()[0][0]
        return found, (separator != " ") * width * widths[width] / len(rows)

    best = max(",;\t| ", key=fitness)
    if fitness(best) <= (0, 1):
        raise OptionError(
            "no comma, semicolon, tab or bar divides the lines into equally many cells. If "
            "this is a table, mend the lines that are too long or short, or set the option ",
            Option("separator"),
        )
    return best


def _check_quotes(spanning: pd.Series, others: list[str], separator: str) -> list[str]:
    """Return a note on cells of several lines. Refuse one that two stray quotes have made.

    Its first line is then a whole row, and so is its last: each has enough cells, and the
    cell at its far end looks like the others in that column.
    """
    usual = re.sub(r"\d+", "0", "\n".join(["", *others, ""]))
    for line, row in spanning.items():
        cells = re.sub(r"\d+", "0", row).split(END)
        text = separator.join(cell if BREAK in cell else "" for cell in cells)
        first, *_, last = (part.split(separator) for part in text.split(BREAK))
        ends_well = BREAK not in cells[-1] and f"{END}{first[-1]}\n" in usual
        starts_well = BREAK not in cells[0] and f"\n{last[0]}{END}" in usual
        if min(len(first), len(last)) >= len(cells) and (ends_well or starts_well):
            raise ValueError(
                f"a quote opens on line {line} and closes on a later one, and both look like "
                "whole rows: remove the stray quotes, or save the file as xlsx"
            )
    note = f"Cells of several lines, each read as one, begin on line {listed(spanning.index)}."
    return [note] if len(spanning) else []
