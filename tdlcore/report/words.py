"""Rules for someone who knows the file: in words, and in its own units."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import pandas as pd
from markupsafe import Markup

from tdlcore.learn import text
from tdlcore.learn.rules import Test
from tdlcore.tables.columns import Column, Feature, date_of
from tdlcore.tables.conditions import Condition

_MOST_ZEROS = 15  # a number that needs more is written with an exponent
_SHOWN = 5  # the most categories, and the most remarks, that a column's line lists
_LONG_WORD = 11  # letters: three such words fit side by side on a phone


def quoted(value: Any) -> str:
    """Return a class or a category."""
    return f"“{value}”"


def joined(parts: Sequence[str], last: str = "and") -> str:
    """Return a list in words.

    >>> joined(["a", "b", "c"], "or")
    'a, b or c'
    """
    return f"{', '.join(parts[:-1])} {last} {parts[-1]}" if parts[1:] else parts[0]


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


def contents(column: Column, cells: pd.Series, remarks: list[str]) -> str:
    """Return the range or the commonest categories of a column, and how it was read."""
    given = cells.dropna()
    parts = []
    if column.numeric and len(given):
        numbers = column.numbers(given)
        parts = [f"{amount(column, numbers.min())} to {amount(column, numbers.max())}"]
    elif len(given):
        seen = list(map(quoted, given.value_counts().index))
        more = f" and {len(seen) - _SHOWN:,} more" if len(seen) > _SHOWN else ""
        parts = [", ".join(seen[:_SHOWN]) + more]
    if empty := len(cells) - len(given):
        parts.append(f"{empty:,} empty")
    return "; ".join([*parts, *remarks[:_SHOWN], *(["and more"] if remarks[_SHOWN:] else [])])


def has_long_word(cell: object) -> bool:
    """Say whether a cell must be broken within a word, if its table is to fit a phone."""
    words = cell.striptags() if isinstance(cell, Markup) else str(cell)
    return any(len(word) > _LONG_WORD for word in words.split())


def condition(said: Condition) -> Markup:
    """Return a yes/no condition."""
    column, kind, cut, categories, negated = said
    if kind == "from":
        above, below = (
            ("on or after", "before") if column.kind == "date" else ("at least", "under")
        )
        return _about(column, f"{below if negated else above} {amount(column, cut)}")
    what = "empty" if kind == "empty" else joined(list(map(quoted, categories)), "or")
    return _about(column, f"not {what}" if negated else what)


def test(found: Test) -> str:
    """Return a test. Counted conditions get a line each, and a weighted sum stays a formula."""
    if not found.adds_points:
        return _one_column(found) or " ".join(text.conditions([found])[0])
    addends = sorted(found.addends, key=lambda addend: -addend[0])
    parts = [condition(said) for _, said in addends]
    needed = int(found.threshold)
    opening = f"at least {needed} of these hold:"
    if any(points != 1 for points, _ in addends):
        opening = f"these points add up to {needed} or more:"
        parts = [f"{int(points)} if " + part for (points, _), part in zip(addends, parts)]
    elif needed in (1, len(parts)):
        return Markup(", or " if needed == 1 else ", and ").join(parts)
    return opening + Markup("<br>\n") + Markup(";<br>\n").join(parts)


def notes(tests: Sequence[Test]) -> list[str]:
    """Return the sentences without which the tests would not be the whole model."""
    used = [feature for found in tests for _, feature in found.addends]
    in_sums = [
        feature.column
        for found in tests
        if not (found.adds_points or _one_column(found))
        for _, feature in found.addends
    ]
    sentences = [" ".join(pieces) for pieces in text.notes_on_sums(tests)]
    if any(column.spelling and column.spelling.unit == "%" for column in in_sums):
        sentences.append("In a formula, 12% counts as 0.12.")
    return sentences + notes_on_cells(used)


def notes_on_cells(used: Sequence[Feature | Condition]) -> list[str]:
    """Return the sentences on the empty cells and new categories of these features."""
    sentences = []
    if any(feature.kind in ("is", "in") for feature in used):
        sentences.append("An empty cell or a new category is none of those that are named.")
    if numbers := dict.fromkeys(u.column for u in used if u.kind in ("value", "from")):
        fills = [f"{amount(c, c.fill)} for {c.name}" for c in numbers]
        sentences.append(f"An empty cell counts as {joined(fills)}.")
    return sentences


def _one_column(found: Test) -> str:
    """Return a linear test in words if it only compares one number, and otherwise nothing."""
    if len(found.addends) != 1:
        return ""
    w, (column, kind, _) = found.addends[0]
    if kind != "value" or column.kind == "date" or abs(w) != 1:
        return ""
    limit = amount(column, w * found.threshold)
    return _about(column, f"{'at least' if w > 0 else 'at most'} {limit}")


def _about(column: Column, what: str) -> Markup:
    return Markup("<strong>{}</strong> is {}").format(column.name, what)
