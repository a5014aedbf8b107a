"""Columns that may not be what they seem, and new rows that are unlike the old."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from tdlcore._errors import Option, OptionError, listed
from tdlcore.tables.cells import Reading, where
from tdlcore.tables.columns import Column, date_of
from tdlcore.tables.dates import DATED
from tdlcore.tables.numbers import is_word

_THINGS = "cust(omer)?|client|user|patient|account|order|member|emp(loyee)?|record|row|case"
_THINGS += "|subject|person|loan|passenger|student|product|transaction|invoice|policy|u|p"
_ENDING = "(id|no|nr|num|number|key)"
_IDENTIFIER = re.compile(
    rf"(?i:((^|[\W_])(id|no|nr|number|key)\.?|^({_THINGS}){_ENDING}|^index|^row|^#)$)"
    r"|[a-z](I[dD]|No|Nr|Number|Key)$"
)
_PEOPLE = "cust(omer)?|client|user|patient|account|member|employee|subject|person|student"
_PEOPLE += "|household|family|participant|respondent|e-?mail"
_UNIT = re.compile(
    rf"(?i:(^|[\W_])id$|^({_THINGS}).?{_ENDING}\.?$|^({_PEOPLE})(.?({_ENDING}|name|code|ref|e-?mail|#))?$)"
    r"|[a-z]I[dD]$"
)
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?")
_NO_ANSWER = re.compile(r"-[789]|-?(9+[6-9]|88+|77+)(\.9+)?")  # the usual codes for one
_FEWEST_IDENTIFIERS = 10  # so many different values are not yet odd
_MOST_CATEGORIES = 1000
_MORE_BLANK = 0.3  # a rise in the share of empty cells that is worth a warning
_LEEWAY = 3  # new values may be this many times the old, and still be on their scale
_FEWEST_FOR_A_SHIFT = 5  # fewer values may well lie outside the usual range by chance
_NEARLY_ALL = 0.9
_OTHER_SCALE = 2  # the factor between two medians from which another unit is likely


class Repeated(OptionError):
    """A column names customers or the like, and some of them have several rows."""


def names_a_unit(name: str) -> bool:
    """Say whether a column's name is that of an identifier, or of a customer or the like.

    >>> [names_a_unit(name) for name in ("Customer", "shopId", "patient name", "week no")]
    [True, True, True, False]
    """
    return bool(_UNIT.search(name))


def is_useless(values: pd.Series) -> bool:
    """Say whether a column holds identifiers, names, free text or times of day.

    Refuse one with too many categories, or one that says whose rows belong together.
    """
    name = str(values.name)
    if values.dtype != object:
        return bool(
            values.dtype.kind in "if"
            and _IDENTIFIER.search(name)
            and values.nunique() == values.count() >= _FEWEST_IDENTIFIERS
            and not (values % 1).any()
        )
    words = [word for word in pd.unique(values.to_numpy()) if isinstance(word, str)]
    if 2 * sum(bool(_CLOCK.fullmatch(word)) for word in words) > len(words):
        return True
    if len(words) <= _FEWEST_IDENTIFIERS or len(words) <= min(
        values.count() / 2, _MOST_CATEGORIES
    ):
        return False
    if names_a_unit(name) and len(words) < values.count():
        raise Repeated(
            f"column {name!r} seems to say whose row each is, and some have several: give it "
            "to certify as groups, and name it here in the option ",
            Option("ignore"),
        )
    if len(words) <= values.count() / 2:
        raise OptionError(
            f"column {name!r} has {len(words):,} different values: name it in the option ",
            Option("ignore"),
            ", or in ",
            Option("categories"),
            " if each value is a category",
        )
    return True


def check_numbers(numbers: pd.Series) -> list[str]:
    """Return a remark if numbers may be no measurements. Ask about codes such as -999 or 99.

    Those lie far from the other numbers, or are the only negative ones.
    """
    name = str(numbers.name)
    values = np.unique(numbers.dropna())
    ends = [v for v in (*values[:3], *values[-3:]) if _NO_ANSWER.fullmatch(f"{v:.15g}")]
    others = values[~np.isin(values, ends)]
    low, high = others[[0, -1]] if len(others) > 1 else (-np.inf, np.inf)
    if codes := sorted(
        {c for c in ends if c < 0 <= low or not 2 * low - high <= c <= 2 * high - low}
    ):
        answer = ",".join(f"{name}={code:.15g}" for code in codes)
        raise OptionError(
            f"in column {name!r}, {where(numbers, codes[0].item())} may stand for no value, as "
            f"the others run from {low:g} to {high:g}. If so, set the option ",
            Option("missing"),
            f" to {answer!r}, and if not, name the column in ",
            Option("accept"),
        )
    counts_rows = len(numbers) >= _FEWEST_IDENTIFIERS and (np.diff(numbers) == 1).all()
    numbered = len(values) == len(numbers) and re.search(f"{_ENDING}$", name, re.I)
    doubtful = counts_rows or numbered or _IDENTIFIER.search(name) or DATED.search(name)
    return (
        ["may be an identifier, a code or a date, but is used as a quantity"]
        if doubtful
        else []
    )


def check_unit(column: Column, reading: Reading) -> None:
    """Refuse new numbers in another unit than that of training.

    A unit may be left off. But a bare 12 is not 12%, which is 0.12: where just one side has
    the sign, the other must look like fractions.
    """
    old = column.spelling.unit if column.spelling else ""
    new = reading.spelling.unit
    old_size = max(map(abs, column.extent), default=0)
    new_size = reading.values.abs().max()
    if old and new:
        differs = old.lower() != new.lower()
    elif is_word(new):
        differs = True
    elif old == "%":
        differs = new_size > _LEEWAY * old_size > 0
    else:
        differs = new == "%" and old_size > max(1, _LEEWAY * new_size)
    if differs:
        was, now = (f"in {unit}" if unit else "without a unit" for unit in (old, new))
        raise ValueError(
            f"column {column.name!r} is {now}, but was {was} in training: convert it"
        )


def changes(column: Column, values: pd.Series) -> Iterator[str]:
    """Yield each way in which a column of new rows is unlike that of the training rows."""
    given = values.dropna()
    blank = 1 - len(given) / len(values)
    if blank > column.empty_share + _MORE_BLANK or blank == 1 > column.empty_share:
        yield f"is {blank:.0%} empty, against {column.empty_share:.0%} in training"
    if not column.numeric:
        if len(unseen := given[~given.isin(column.categories)]):
            yield (
                f"has {listed(unseen.unique())}, not seen in training, in {len(unseen):,} of "
                f"{len(values):,} rows"
            )
    elif _turned_to_zero(column, given) or _out_of_range(column, column.numbers(given)):
        low, *_, high = (
            date_of(v) if column.kind == "date" else f"{v:g}" for v in column.extent
        )
        yield f"has values unlike those in training, which ran from {low} to {high}"


def is_unlike(column: Column, values: pd.Series) -> bool:
    """Say whether a column of new rows has changed as a whole, and not just in a few rows."""
    given = values.dropna()
    if len(values) < _FEWEST_FOR_A_SHIFT:
        return False
    if len(given) <= (1 - _NEARLY_ALL) * (1 - column.empty_share) * len(values):
        return column.empty_share ** (len(values) - len(given)) < 1 - _NEARLY_ALL
    if len(given) < _FEWEST_FOR_A_SHIFT or column.kind == "date":  # new dates are later ones
        return False
    if not column.numeric:
        return bool(given.isin(column.categories).mean() <= 1 - _NEARLY_ALL)
    if _turned_to_zero(column, given):
        return True
    numbers = column.numbers(given[given != 0])
    if not _mostly_unusual(column, numbers):
        return False
    _, low, high, _ = column.extent
    ratio = np.median(numbers) / (column.fill or (low + high) / 2 or high)
    return not 1 / _OTHER_SCALE < ratio < _OTHER_SCALE


def _turned_to_zero(column: Column, given: pd.Series) -> bool:
    """Say whether nearly all numbers are 0, as an export writes for none, though few were."""
    seldom_zero = (
        column.kind == "number" and column.fill and column.extent and not column.holds_bits
    )
    return bool(
        seldom_zero and len(given) >= _FEWEST_FOR_A_SHIFT and (given == 0).mean() >= _NEARLY_ALL
    )


def _mostly_unusual(column: Column, numbers: np.ndarray) -> bool:
    if not column.extent or len(numbers) < _FEWEST_FOR_A_SHIFT:
        return False
    _, low, high, _ = column.extent
    return bool(np.mean((numbers < low) | (numbers > high)) > 0.5)


def _out_of_range(column: Column, numbers: np.ndarray) -> bool:
    """Say whether most numbers are unusual, or one is far beyond all that training saw."""
    if not column.extent:
        return False
    least, *_, most = column.extent
    numbers = numbers[numbers != 0]  # zero is the same in any unit
    width = most - least or abs(most)
    far = (numbers < least - width) | (numbers > most + width)
    return bool(far.any() or _mostly_unusual(column, numbers))
