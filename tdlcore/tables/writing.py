"""Writing a table so that a spreadsheet runs none of its text."""

import re
from collections.abc import Callable

import pandas as pd

_FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def as_csv(frame: pd.DataFrame) -> bytes:
    """Return the file of a frame, without its index, at full precision.

    Text that a spreadsheet would take for a formula gets a leading apostrophe. Text beyond
    ASCII gets the mark by which a spreadsheet knows UTF-8.
    """
    text = map_text(frame, _guarded).to_csv(index=False, lineterminator="\r\n")
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def map_text(frame: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    """Change the text in a frame's cells and headings. Every other cell keeps its type."""

    def changed(cell: object) -> object:
        return change(cell) if isinstance(cell, str) else cell

    # DataFrame.map would infer the types anew, and make 7 into 7.0 beside a gap.
    cells = frame.astype(object).apply(lambda c: pd.Series(map(changed, c), c.index, object))
    return cells.rename(columns=changed)


def _guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
