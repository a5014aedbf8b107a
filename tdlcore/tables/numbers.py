"""Columns of numbers: decimal marks, thousands, signs and units."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

import pandas as pd

from tdlcore._errors import Option, OptionError
from tdlcore.tables.cells import (
    Cell,
    Number,
    Reading,
    Spelling,
    StrayCell,
    emptied,
    is_gap,
    translated,
    where,
)

#: The marks of a column that reads as numbers with a decimal point and with a decimal comma.
EITHER_MARK = ".,"
CURRENCY = r"(?:US|[ACR])?\$|[€£¥₹]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL"

_SYMBOLS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
# Most letters that touch their digits make a code, as in 2A, 1b, 4th or 1990s.
_WORD = (
    r"(?:(?<= )[^\W\d_]|(?!(?:st|nd|rd|th|am|pm|[^glm])\Z)[a-zµμ°])(?:[^\W\d_]|[/²³.]){0,11}"
)
_NUMBER = {
    mark: re.compile(
        rf"(?P<signs>[-+(]?(?:(?P<before>{CURRENCY}) ?)?[-(]?)(?=[{mark}]?\d)"
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?:[{group} '\u2019]\d{{3}})+{lakhs})"
        rf"(?:[{mark}](?P<part>\d*))?(?:[eE](?P<power>[-+]?\d{{1,3}}))?"
        rf"(?P<closing>(?:(?<=[{mark}]\d\d)-|\))? ?(?P<after>%|{CURRENCY}|{_WORD})?\)?)"
    )
    for mark, group, lakhs in [(".", ",", r"|[1-9]\d?(?:,\d\d)+,\d{3}"), (",", ".", "")]
}
_NO_MONEY = re.compile(rf"({CURRENCY}) ?-|- ?({CURRENCY})")  # an accountant's zero
_LIST = re.compile(r"(?!0,)\d\d?(,\d\d?)?")  # 1,2 may be two teeth, or two answers
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")
_PLAIN = {mark: re.compile(rf"-?\d{{1,99}}(?:[{mark}]\d+)?") for mark in EITHER_MARK}
_CODE = re.compile(r"0\d+|\d{16,}")  # as a number, it would lose zeros or digits


def parse(cell: Cell, mark: str) -> Number | None:
    """Return the number that a cell is under this decimal mark.

    >>> parse("1.234,5 EUR", ","), parse("(12.5%)", "."), parse("1,23", ".")
    (Number(value=1234.5, unit='€'), Number(value=-0.125, unit='%'), None)
    """
    if not isinstance(cell, str):
        return cell if isinstance(cell, Number) else None
    if _PLAIN[mark].fullmatch(cell):  # most cells, and much quicker
        return Number(float(cell.replace(mark, ".")))
    cell = cell.translate(_MINUS_SIGNS)
    if not (found := _NUMBER[mark].fullmatch(cell)):
        return Number(0.0) if _NO_MONEY.fullmatch(cell) else None
    signs = re.sub(r"[^-+()]", "", found["signs"] + found["closing"])
    if signs not in ("", "+", "-", "()") or (found["before"] and found["after"]):
        return None
    unit = found["before"] or found["after"] or ""
    whole = re.sub(r"\D", "", found["whole"])
    power = int(found["power"] or 0) - 2 * (unit == "%")
    value = float(f"0{whole}.{found['part'] or 0}e{power}")
    if not math.isfinite(value):
        return None
    return Number(-value if signs in ("-", "()") else value, unit_named(unit))


def unit_named(word: str) -> str:
    """Return one name for each unit: a symbol for USD, and year for years."""
    return _SYMBOLS.get(word) or re.sub(r"(?<=[a-z]{2})s\.?$|\.$", "", word)


def marks_of(cells: pd.Series) -> str:
    """Return the decimal marks under which the most cells are numbers, if over half are.

    A word after the digits is a unit only if every cell has the same: "1 month" and "1 year"
    are categories.
    """
    counts = Counter(cells.tolist())
    fits = dict.fromkeys(EITHER_MARK, 0)
    units = Counter[str]()
    words = 0
    zeros = 0  # which suit any unit
    for cell, k in counts.items():
        numbers = {mark: number for mark in fits if (number := parse(cell, mark))}
        for mark in numbers:
            fits[mark] += k
        if not numbers:
            words += k * (not is_gap(cell))
        elif (number := next(iter(numbers.values()))) == Number(0):
            zeros += k
        else:
            units[number.unit] += k
    given = words + zeros + units.total()
    if words or len(units) > 1:
        words += sum(k for unit, k in units.items() if is_word(unit))
    if given <= 2 * words and (words or len(counts) > 1):
        return ""
    return "".join(mark for mark in fits if fits[mark] == max(fits.values()))


def is_word(unit: str) -> bool:
    """Say whether a unit is a word, such as kg, and not money, a percentage or none."""
    return not re.fullmatch(f"%?|{CURRENCY}", unit)


def holds_codes(cells: pd.Series) -> bool:
    """Say whether a column of digits has leading zeros, or more digits than a float keeps."""
    return any(_CODE.fullmatch(str(cell)) for cell in set(cells.tolist()))


class Convention(NamedTuple):
    """What a file shows about its decimal mark, for a column that fits both, as 1.200 does."""

    separator: str
    shown: set[str]  # the marks that its columns need
    has_lists: bool  # some column's commas were taken for no evidence

    @classmethod
    def of(cls, columns: Iterable[tuple[pd.Series, str]], separator: str) -> Self:
        """Gather the evidence of columns, each with its ``marks_of``."""
        shown = set()
        has_lists = False
        for cells, marks in columns:
            if marks == "," and separator != ";" and all(map(_LIST.fullmatch, _texts(cells))):
                has_lists = True
            elif len(marks) == 1:
                shown.add(marks)
        return cls(separator, shown, has_lists)

    def settle(self, cells: pd.Series, known: str = "") -> str:
        """Return the mark of such a column, or both. ``known`` is that of the training file.

        No column changes another's numbers by itself. It can only confirm what the separator
        suggests, which is a decimal comma between semicolons, and otherwise a point.
        """
        usual = "," if self.separator == ";" else "."
        if known:
            suspect = self.shown - {known} or (not self.shown and known + usual == ".,")
            return EITHER_MARK if suspect else known
        if self.shown == {usual}:
            return usual
        texts = _texts(cells)
        if "," not in self.shown:
            plain = not any("," in text for text in texts)
            dollars = any(re.search(r"[$£¥₹]|USD|GBP", text) for text in texts)
            if (plain and (self.shown or self.separator == ",")) or (dollars and usual == "."):
                return "."
        return EITHER_MARK


def _texts(cells: pd.Series) -> list[str]:
    return [cell for cell in set(cells.tolist()) if isinstance(cell, str) and not is_gap(cell)]


def as_numbers(
    cells: pd.Series, own: str, file: Convention, given: str, known: str = ""
) -> Reading:
    """Read numbers with the ``given`` mark, or the column's ``own``, or else that of its file.

    If that leaves both marks, they must give the same values.
    """
    marks = given or (own if len(own) == 1 else file.settle(cells, known))
    distinct = dict.fromkeys(cells.tolist())
    numbers = {}
    for cell in (cell for cell in distinct if not is_gap(cell)):
        if (number := parse(cell, marks[0])) is None:
            raise StrayCell.among(cells, "numbers", cell)
        if marks[1:] and (other := parse(cell, marks[1])) and other != number:
            raise OptionError(
                f"in column {cells.name!r}, {where(cells, cell)} may be {number.value:g} or "
                f"{other.value:g}: set the option ",
                Option("decimal"),
                " to '.' or ','",
            )
        numbers[cell] = number
    unit = _shared_unit(cells, numbers)
    values = translated(cells, {cell: number.value for cell, number in numbers.items()}, float)
    remarks = emptied(filter(is_gap, distinct))
    texts = [cell for cell in numbers if isinstance(cell, str)]
    unusual = re.compile(r"[^-+\deE]" if marks == "," else r"[^-+.\deE]")
    if odd := next(filter(unusual.search, texts), None):
        remarks.append(f"{odd!r} read as {numbers[odd].value:.15g}")
    elif (
        file.has_lists and marks != own and (odd := next((t for t in texts if "." in t), None))
    ):
        remarks.append(f"{odd!r} read with a decimal point, though another column has commas")
    shows_mark = marks == "," or (marks == "." and any(re.search("[.,]", t) for t in texts))
    if ((values % 1 == 0) & (values.abs() < 2**53)).all():
        values = values.astype("int64")
    return Reading(values, remarks, Spelling(marks if shows_mark else "", unit))


def _shared_unit(cells: pd.Series, numbers: Mapping[Cell, Number]) -> str:
    """Return the column's one unit. A zero needs none, nor does a workbook's number."""
    examples = {n.unit: cell for cell, n in numbers.items() if n.unit or n.value}
    if not any(n.unit and isinstance(cell, str) for cell, n in numbers.items()):
        examples.pop("", None)
    if len(examples) > 1:
        both = " and ".join(where(cells, cell) for cell in list(examples.values())[:2])
        raise ValueError(f"column {cells.name!r} mixes units, as in {both}: use one")
    return next(iter(examples), "")
