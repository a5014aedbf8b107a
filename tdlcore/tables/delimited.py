"""The rows of a CSV or TSV file."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from bs4 import UnicodeDammit

from tdlcore._errors import Option, OptionError
from tdlcore._progress import progress
from tdlcore.tables.cells import Cell, Rows, Sheet, fold, listed, tidied

_SEPARATORS = ",;\t|"
_MOST_NULS = 0.1  # of the characters: more are a sign of UTF-16 without its mark, or of no text
_SAMPLE = 100_000  # characters, from which the separator is chosen


def read_delimited(
    content: bytes, wanted: Sequence[str], separator: str | None, encoding: str | None
) -> Sheet:
    """Return the rows that are not empty, the encoding and the separator, and notes."""
    text, used = _decode(content, encoding)
    text = re.sub(r"\r\n?", "\n", text)
    if not text.strip():
        raise ValueError("the file is empty")
    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's own first line
        separator = separator or declared[1]
        text = text[declared.end() - 1 :]
    separator = "\t" if separator in ("tab", r"\t") else separator
    separator = separator or _choose_separator(text[:_SAMPLE], wanted)
    if len(separator) != 1 or separator in '"\n':
        raise OptionError(
            Option("separator"), f" must be one character or 'tab': {separator!r}"
        )
    lines = dict(progress(_split(text, separator), "reading lines", text.count("\n")))
    notes = _check_spanning(lines, separator)
    one_column = all(len(row) <= 1 for row in lines.values())  # so "" is an empty cell
    rows: Rows = {}
    for line in progress(list(lines), "tidying lines"):
        cells: list[Cell] = list(map(tidied, lines.pop(line)))
        if any(cells) or (one_column and cells):
            rows[line] = cells
    if not encoding and not used.startswith("utf"):
        notes.append("The encoding is a guess. If letters look wrong, set the option encoding.")
    return Sheet(rows, {"encoding": used, "separator": separator}, notes)


def _decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    text = None
    used = encoding
    if encoding:
        with suppress(UnicodeError, LookupError):
            text = content.decode(encoding).removeprefix("\ufeff")
    else:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        used = decoded.original_encoding or "utf-8"
        if (
            used.startswith(("utf", "windows-1252"))
            and not decoded.contains_replacement_characters
        ):
            text = decoded.unicode_markup  # and not one of the library's own wilder guesses
    if text is None or text.count("\0") > _MOST_NULS * len(text):
        raise OptionError(
            f"the file is not text in {encoding or 'Unicode or cp1252'}: save it as CSV UTF-8, "
            "or set the option ",
            Option("encoding"),
            ", such as cp1250, cp1251, cp932, gbk or utf-16-le",
        )
    return text, codecs.lookup(used or "utf-8").name


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with its first line. Quotes that do not enclose a whole cell are text."""
    end = re.escape(separator) + r"\n"
    opened = rf'(?<![^{end}]) *+(?:("(?:[^"]++|"")*+") *?(?![^{end}])|("[^{end}]*))'
    text = re.sub(opened, lambda cell: cell[1] or '"' + cell[2].replace('"', '""') + '"', text)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    line = 1
    for row in reader:
        yield line, row
        line = reader.line_num + 1


def _choose_separator(sample: str, wanted: Sequence[str]) -> str:
    """Return the one that brings out the most wanted names, and then the most regular cells."""
    names = set(map(fold, wanted)) - {""}

    def fitness(separator: str) -> tuple[int, float]:
        rows = [row for _, row in _split(sample, separator) if row]
        widths = Counter(map(len, rows))
        found, width = max(
            ((len(names & set(map(fold, r))), len(r)) for r in rows), default=(0, 0)
        )
        if not found:
            width = max(widths, key=widths.__getitem__, default=0)
        return found, width * widths[width] / max(1, len(rows))

    scores = {separator: fitness(separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if scores[best] <= (0, 1):
        raise OptionError(
            "no comma, semicolon, tab or bar divides the lines into equally many cells: "
            "mend the lines that are too long or short, or set the option ",
            Option("separator"),
        )
    return best


def _check_spanning(lines: dict[int, list[str]], separator: str) -> list[str]:
    """Return a note on cells of several lines. Refuse one that two stray quotes have made.

    Its first line is then a whole row, and so is its last: each has enough cells, and the
    cell at its far end looks like the others in that column.
    """
    spanning = [line for line, row in lines.items() if "\n" in "".join(row)]
    if not spanning:
        return []
    ends = [{_shape(row[j]) for row in lines.values() if row} for j in (0, -1)]
    for line in spanning:
        row = lines[line]
        text = separator.join(cell if "\n" in cell else "" for cell in row)
        first, *_, last = (part.split(separator) for part in text.split("\n"))
        ends_well = "\n" not in row[-1] and _shape(first[-1]) in ends[-1]
        starts_well = "\n" not in row[0] and _shape(last[0]) in ends[0]
        if min(len(first), len(last)) >= len(row) and (ends_well or starts_well):
            raise ValueError(
                f"a quote opens on line {line} and closes on a later one, and both look like "
                "whole rows: remove the stray quotes, or save the file as xlsx"
            )
    return [f"Cells of several lines, each read as one, begin on line {listed(spanning)}."]


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell.strip())
