"""Columns of words: categories and class labels. A number or a date there is a word too."""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd

from tdlcore._checks import MAX_CLASSES
from tdlcore._errors import Option, OptionError, listed
from tdlcore.tables.cells import (
    MISSING,
    NO_VALUE,
    TRUTHS,
    Cells,
    Reading,
    Spelling,
    emptied,
    fold,
    where,
)
from tdlcore.tables.columns import Category

# Digits with a few letters around them, such as <5, Rs. 500 or 2 kg, or with a year.
_AMOUNT = re.compile(r"(\W{1,3}|\w{1,3}\.? )?\d[\d.,]*\D{0,12}|.*\b(19|20)\d\d\b.*")
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*")
_GENOTYPE = re.compile(r"((.)\2+)+")  # such as aa or aabb, where each capital has a meaning
_KEPT = "{!r} kept as a category"
_COMMON_VARIANT = 0.1  # of the rows of the usual spelling: a rarer one is a typo
_FEWEST_IN_A_CLASS = 3  # of several classes, one with fewer rows is more likely a typo,
_RARE_CLASS = 0.01  # and so is one with less than this share of the commonest's rows
_ANSWERS = {"none", "unknown", "missing", "-", "--", "\u2013", "\u2014"}  # or no label
_MOST_NUMBERED_CLASSES = 20  # more whole numbers are more likely ages or counts


def as_written(cells: Cells) -> Reading:
    """Read categories just as they are written."""
    return Reading(cells.spread([v or np.nan for v in cells.words]), [], Spelling(exact=True))


def as_categories(cells: Cells, gaps: Collection[str] = MISSING) -> Reading:
    """Read words. Spellings that differ only in case become the commonest of them."""
    counts = cells.tally(str)
    seen = [word for word, _ in counts.most_common()]
    empty = [v for v in seen if v.lower() in gaps]
    words = [v for v in seen if v.lower() not in gaps]
    if "NA" in empty and _all_codes(words):
        words.append(empty.pop(empty.index("NA")))  # a code like the others, as in EU, NA
    usual = {fold(v): v for v in reversed(words)}
    meant = {v: usual[fold(v)] for v in words}
    variants = [v for v in words if v != meant[v]]
    remarks = [f"{v!r} taken as {meant[v]!r}" for v in variants]
    common = [v for v in variants if counts[v] >= _COMMON_VARIANT * counts[meant[v]]]
    if variants and (len(usual) == 1 or any(_GENOTYPE.fullmatch(fold(v)) for v in common)):
        remarks = [f"{variants[0]!r} kept apart from {meant[variants[0]]!r}"]
        meant = dict(zip(words, words))
    remarks += [_KEPT.format(v) for v in words if v.lower() in NO_VALUE]
    values = cells.spread([meant.get(v, np.nan) for v in cells.words])
    return Reading(values, emptied(empty) + remarks)


def _all_codes(words: list[str]) -> bool:
    """Say whether words are codes such as EU and APAC, beside which NA is one more."""
    truths = all(v.lower() in TRUTHS or v == "NA" for v in words)
    return not truths and all(re.fullmatch("[A-Z]{2,5}", v) for v in words)


def lost_quantities(cells: Cells) -> list[str]:
    """Return a remark if categories look like amounts, such as <5 and 12, or 2 kg and 3 lb."""
    words = [word for word in cells.words if word.lower() not in MISSING]
    amounts = [word for word in words if _AMOUNT.fullmatch(word)]
    if len(amounts) < 2 or 2 * len(amounts) < len(words):
        return []
    return [f"{listed(amounts, 3)} are taken as categories, and not as numbers or dates"]


def as_known(cells: Cells, categories: Sequence[Category], exact: bool) -> Reading:
    """Read words as the categories that a model knows. Any other word stays as it is."""
    known = {str(c): c for c in categories}
    key = loosest_key(categories, exact)
    loose = {key(c): c for c in categories}
    words = [v for v in dict.fromkeys(cells.words) if v]
    meant = {v: known.get(v, loose.get(key(v))) for v in words}
    unknown = [v for v in words if meant[v] is None]
    unseen = [v for v in unknown if exact or v.lower() not in MISSING]
    remarks = emptied(v for v in unknown if not exact and v.lower() in MISSING)
    remarks += [
        f"{v!r} taken as {c!r}" for v, c in meant.items() if isinstance(c, str) and c != v
    ]
    if unseen:
        remarks.append(f"{listed(unseen)} not seen in training")
    meant |= dict(zip(unseen, unseen))
    return Reading(cells.spread(list(map(meant.get, cells.words))), remarks)


def loosest_key(categories: Sequence[Category], exact: bool) -> Callable[[object], object]:
    """Return the form in which words are compared: the loosest that tells these apart."""
    truths = all(fold(c) in TRUTHS for c in categories)
    keys = [] if exact else [_truth, as_code, fold] if truths else [as_code, fold]
    return next((key for key in keys if len(set(map(key, categories))) == len(categories)), str)


def _truth(word: object) -> object:
    return TRUTHS.get(fold(word), word)


def as_code(word: object) -> str:
    """A spreadsheet drops the zeros from 02134, and pandas adds one to 7.0."""
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", fold(word))


def as_labels(cells: Cells, declared: bool, codes: Collection[float]) -> Reading:
    """Read classes. A mark such as NA is a class only if there is just one other.

    More than two must look like classes, unless the user has ``declared`` that they are.
    """
    marks = NO_VALUE - _marks_that_are_classes(cells)
    for gaps in (marks, MISSING, {""}):
        labels, remarks, _ = as_categories(cells, gaps)
        if labels.nunique() > 1:
            break
    given = labels.dropna()
    found_marks = [v for v in given.unique() if v.lower() in marks]
    for mark in sorted(found_marks, key=lambda v: v != "NA"):  # NA is the first to go
        is_code = mark == "NA" and found_marks == ["NA"] and _all_codes(given.unique().tolist())
        if given.nunique() > 2 and not is_code:
            given = given[given != mark]
            remarks = [r for r in remarks if r != _KEPT.format(mark)] + emptied([mark])
    if all(re.fullmatch(r"[-+]?(0|[1-9]\d{0,14})([.,]0{1,2})?", v) for v in given.unique()):
        given = given.map(lambda v: int(re.split("[.,]", v)[0]))
        given = given[~given.isin(codes)]
    classes = given.value_counts().index.tolist()
    found = f"{len(classes):,}: {listed(classes)}" if classes else "0"
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise ValueError(
            f"the target {cells.name!r} must have from 2 to {MAX_CLASSES} classes, but has "
            f"{found}. Correct or merge the labels, or choose another target"
        )
    if len(classes) > 2 and not declared and (doubt := _doubt(given)):
        raise OptionError(
            f"the target {cells.name!r} may not hold classes. It has {found}. {doubt}. Correct "
            "or merge the labels, choose another target, or name it in the option ",
            Option("categories"),
            " if each value is a class",
        )
    return Reading(given, remarks)


def _marks_that_are_classes(cells: Cells) -> set[str]:
    """Return the marks that are answers, as in none, mild, severe, or in -, +, ++.

    Beside yes and no there is no third answer, and a mark in a row or two is a stray one.
    """
    counts = cells.tally(str.lower)
    if all(word in TRUTHS or word in NO_VALUE for word in counts):
        return set()
    return {mark for mark in _ANSWERS if counts[mark] >= _FEWEST_IN_A_CLASS}


def _doubt(labels: pd.Series) -> str:
    """Return the reason, if there is one, why several labels may not be classes."""
    counts = labels.value_counts()
    words = list(map(str, counts.index))
    many_or_fine = len(words) > _MOST_NUMBERED_CLASSES or re.search("[.,]", "".join(words))
    if many_or_fine and all(map(_NUMBER.fullmatch, words)):
        return "They look like a quantity or an identifier"
    if any(re.fullmatch("-9+|99+", word) for word in words):
        return "One looks like a code for no label, which belongs in the option missing"
    if all(fold(word) in TRUTHS for word in words):
        return "They look like several spellings of yes and no"
    if counts.iloc[-1] < max(_FEWEST_IN_A_CLASS, _RARE_CLASS * counts.iloc[0]):
        return (
            f"The rarest, {where(labels, counts.index.tolist()[-1])}, is in only "
            f"{counts.iloc[-1]:,} of {len(labels):,} rows, and may be a typo"
        )
    return ""
