"""Columns of dates. A time of day is read as it is written, and its zone is not used."""

import re
from collections import Counter
from datetime import datetime

import pandas as pd

from tdlcore._errors import Option, OptionError
from tdlcore.tables.cells import (
    Cell,
    Reading,
    Spelling,
    StrayCell,
    emptied,
    is_gap,
    translated,
    where,
)

DATE_ORDERS = ("dmy", "mdy", "ymd")

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:k]: i for i, name in enumerate(_NAMES.split(), 1) for k in (3, 4, 9)}
_MONTH = "|".join(_MONTHS)
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(\d{4}|\d\d)"
_GAP = r"[-/., ]+"
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? )?"
_TIME = (
    r"(?:[t, ]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|[a-z]{2,3}t|[-+]\d\d(?::?\d\d)?)?)?"
)
# Each way to write a date, with the order of its first three groups if that is certain.
_FORMS = [
    (re.compile(_WEEKDAY + date + _TIME), order)
    for date, order in [
        (r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", "ymd"),
        (r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:\.0)?", "ymd"),
        (rf"{_DAY}{_GAP}({_MONTH}){_GAP}{_YEAR}", "dmy"),
        (rf"(\d\d)({_MONTH})(\d{{4}})", "dmy"),
        (rf"({_MONTH}){_GAP}{_DAY}{_GAP}{_YEAR}", "mdy"),
        (rf"(\d\d?)[-/.](\d\d?)[-/.]{_YEAR}", ""),
    ]
]
_LAST_SHORT_YEAR = 68  # as in POSIX, 68 is 2068 and 69 is 1969


def _match(cell: Cell) -> tuple[re.Match[str], str] | None:
    text = str(cell).lower()
    return next(
        ((found, order) for form, order in _FORMS if (found := form.fullmatch(text))), None
    )


def parse(cell: Cell, order: str) -> datetime | None:
    """Return the date that a cell is, taking digits in this order where that is open.

    >>> print(parse("3/2/2021 1:05 PM", "dmy"), parse("Feb 3, 2021", "dmy"), sep=", ")
    2021-02-03 13:05:00, 2021-02-03 00:00:00
    """
    if isinstance(cell, datetime):
        return cell
    if not (matched := _match(cell)):
        return None
    found, certain = matched
    parts = dict(zip(certain or order, found.groups()))
    year = int(parts["y"])
    if len(parts["y"]) <= 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "pm")
    month = _MONTHS.get(parts["m"]) or int(parts["m"])
    try:
        return datetime(year, month, int(parts["d"]), hour, minute, second)
    except ValueError:
        return None


def holds_dates(cells: pd.Series) -> bool:
    """Say whether most cells are written as dates. Eight digits are one only if all are."""
    counts = Counter(cell for cell in cells.tolist() if not is_gap(cell))
    if counts and all(map(_is_digits, counts)):
        return all(parse(cell, "ymd") for cell in counts)
    others = 0
    total = counts.total()
    for cell, k in counts.items():
        others += k * (_is_digits(cell) or not _match(cell))
        if 2 * others >= total:
            return False
    return bool(counts)


def _is_digits(cell: Cell) -> bool:
    return str(cell).removesuffix(".0").isdigit()


def as_dates(cells: pd.Series, given: str = "", known: str = "") -> Reading:
    """Read dates, in the ``given`` order or else in the one order that suits every cell.

    That of the training file, ``known``, must suit if there is one.
    """
    distinct = dict.fromkeys(cells.tolist())
    written = [cell for cell in distinct if not is_gap(cell)]
    orders = [given] if given else _possible_orders(written, known)
    readings = {order: {cell: parse(cell, order) for cell in written} for order in orders}
    faults = {order: [c for c in written if not readings[order][c]] for order in orders}
    suited = [order for order in orders if not faults[order]]
    if not suited:
        raise StrayCell.among(cells, "dates", min(faults.values(), key=len)[0])
    if known in orders and known not in suited:
        raise OptionError(
            f"in column {cells.name!r}, {where(cells, faults[known][0])} is not in the order "
            f"of training, {known!r}: correct it, or set the option ",
            Option("date_order"),
            f" to {suited[0]!r}",
        )
    order, *others = [known] if known in suited else suited
    dates = readings[order]
    for other in others:
        if cell := next((c for c in written if dates[c] != readings[other][c]), None):
            raise OptionError(
                f"in column {cells.name!r}, {where(cells, cell)} may be {dates[cell]:%Y-%m-%d} "
                f"or {readings[other][cell]:%Y-%m-%d}: set the option ",
                Option("date_order"),
                f" to {order!r} or {other!r}",
            )
    remarks = emptied(filter(is_gap, distinct))
    if odd := next((c for c in written if not str(c).startswith(f"{dates[c]:%Y-%m-%d}")), None):
        remarks.append(f"{str(odd)!r} read as {dates[odd]:%Y-%m-%d}")
    if any(f"{dates[cell]:%Y}" not in str(cell) for cell in written):
        remarks.append("years of two digits are taken to run from 1969 to 2068")
    if any(date and date.time() != datetime.min.time() for date in dates.values()):
        remarks.append("rules use the day, and not the time")
    shown = order if not others and (given or len(orders) > 1) else ""
    return Reading(
        translated(cells, dates, "datetime64[s]"), remarks, Spelling(date_order=shown)
    )


def _possible_orders(cells: list[Cell], known: str) -> list[str]:
    """Return the orders to try. A short year comes first only with hyphens, as in 21-02-03."""
    open_texts = [str(cell) for cell in cells if (found := _match(cell)) and not found[1]]
    if not open_texts:
        return ["ymd"]
    short = known == "ymd" or all(re.match(r"\d\d-\d\d-\d\d\b", text) for text in open_texts)
    return list(DATE_ORDERS if short else DATE_ORDERS[:2])
