"""Values for someone who knows the file: in words, and in its own units."""

from decimal import Decimal
from typing import Any

from tdlcore.tables.columns import Column, date_of

_MOST_ZEROS = 15  # a number that needs more is written with an exponent


def quoted(value: Any) -> str:
    """Return a class or a category."""
    return f"“{value}”"


def amount(column: Column, value: float) -> str:
    """Return a value of a column exactly, with the unit that its file had.

    >>> from tdlcore.tables.cells import Spelling
    >>> for unit, value in [("%", 0.07), ("$", -1200.5), ("kg", 72), ("", 2021)]:
    ...     print(amount(Column("x", "number", spelling=Spelling(unit=unit)), value))
    7%
    -$1,200.50
    72 kg
    2021
    """
    if column.kind == "date":
        return date_of(value)
    unit = column.spelling.unit if column.spelling else ""
    number = (Decimal(repr(float(value))) * (100 if unit == "%" else 1)).normalize()
    sign, size = "-" if number < 0 else "", abs(number)
    if abs(size.adjusted()) > _MOST_ZEROS:
        digits = f"{size:e}"
    else:
        digits = f"{size:,f}" if unit else f"{size:f}"  # a bare number may be a year
    if unit.endswith(("$", "€", "£", "¥", "₹")):
        has_one_decimal = size.as_tuple().exponent == -1
        return f"{sign}{unit}{digits}{'0' if has_one_decimal else ''}"
    return f"{sign}{digits}{unit if unit in ('', '%') else f' {unit}'}"
