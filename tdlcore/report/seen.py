"""Telling the rows of a report's table among new ones, without keeping them.

A *key* is a few columns. For each key, the table leaves the sum of its rows' hashes, which no
order changes. If the key tells most rows apart, each row also leaves a *mark*: the first bits
of its hash. Up to one in 32 of all possible rows has a mark too, so no cell of a column with
many values can be found by guessing. Columns with few values are the last to join a key, and
those that no rule uses come after the others of their kind.
"""

import base64
import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binom

from tdlcore.tables.words import as_code

_SPARE_BITS = 5
_FALSE_MARKS = 2**-_SPARE_BITS
# Shares of the rows that have a twin: another row with the same key.
_NO_TWINS = 0.005  # with so few, a key needs no further column
_FEW_TWINS = 0.05  # so many new rows may be lost for looking like old ones
_MOST_TWINS = 0.4  # with more, the marks would give the rows away
_BEYOND_CHANCE = 1e-4


def remember(
    table: pd.DataFrame, target: str, used: list[str], id_column: str, groups: np.ndarray | None
) -> list[dict[str, Any]]:
    """Return what is stored of a table of features, labels and perhaps ids.

    The first key is the shortest that tells the rows apart. The others need no column but the
    id and those in the rules, since a later file may have no more.
    """
    texts = {name: _texts(cells) for name, cells in table.items() if cells.notna().any()}
    units = pd.Series(np.arange(len(table)) if groups is None else groups)

    def twins(key: list[str]) -> float:
        rows = units.groupby([texts[name] for name in key])
        return float((rows.transform("nunique") > 1).mean())

    def stored(key: list[str], twin_share: float) -> dict[str, Any]:
        hashes = _hashes([texts[name] for name in key])
        marks = (
            np.sort(_marks(hashes, len(hashes))) if twin_share <= _MOST_TWINS else hashes[:0]
        )
        found = {"columns": key, "rows": len(hashes), "sum": f"{hashes.sum():x}"}
        return found | {
            "twins": twin_share,
            "marks": base64.b64encode(marks.tobytes()).decode(),
        }

    features = [name for name in texts if name not in (target, id_column)]
    chances = {name: _chance_of_equal([texts[name]]) for name in features}
    guessable = {name: chances[name] > _FALSE_MARKS for name in features}
    order = [*sorted(features, key=lambda c: (guessable[c], c not in used, chances[c])), target]
    size = next((k for k in range(1, len(order)) if twins(order[:k]) <= _NO_TWINS), len(order))
    keys = [stored(order[:size], twins(order[:size]))]
    # Next month's ids may be this month's again, so the id alone tells nothing.
    used = [name for name in used if name in texts]
    same_cells = _chance_of_equal([texts[name] for name in used]) if used else 1
    if id_column in texts and same_cells <= _FALSE_MARKS:
        keys.append(stored([id_column, *used], same_cells))
    return [*keys, stored([*used, target], 1.0)]


def old_rows(keys: Sequence[dict[str, Any]], table: pd.DataFrame) -> np.ndarray:
    """Mark the rows that were remembered, by the key that finds the most."""
    present = set(table.columns[table.notna().any()])
    found = [_old_by(key, table) for key in keys if present.issuperset(key["columns"])]
    return max(found, key=np.sum, default=np.zeros(len(table), dtype=bool))


def _old_by(key: dict[str, Any], table: pd.DataFrame) -> np.ndarray:
    hashes = _hashes([_texts(table[name]) for name in key["columns"]])
    places = np.arange(len(hashes))
    for end in (places < key["rows"], places >= len(hashes) - key["rows"]):
        if f"{hashes[end].sum():x}" == key["sum"]:
            old = end
            break
    else:
        old = _by_marks(key, hashes)
    return np.isin(hashes, hashes[old]) if key["twins"] <= _NO_TWINS else old


def _by_marks(key: dict[str, Any], hashes: np.ndarray) -> np.ndarray:
    """Find the rows that have the old marks, unless chance explains so many."""
    m, twins = key["rows"], key["twins"]
    known = pd.Series(np.frombuffer(base64.b64decode(key["marks"]), "<u4")).value_counts()
    marks = pd.Series(_marks(hashes, m))
    old = (marks.groupby(marks).cumcount() < marks.map(known)).to_numpy()
    standard_error = (twins / m) ** 0.5
    chance = min(1, twins + 3 * standard_error + _FALSE_MARKS)
    distinct = marks[~pd.Series(hashes).duplicated()]
    if binom.sf(distinct.isin(known.index).sum() - 1, len(distinct), chance) > _BEYOND_CHANCE:
        return np.zeros_like(old)
    if twins > _FEW_TWINS and old.sum() < m and not old.all():
        raise ValueError(
            "some of these rows made the model, and equal rows are too common to tell which: "
            "give a file of the new rows alone"
        )
    return old


def _chance_of_equal(columns: list[np.ndarray]) -> float:
    """Return the chance that two random rows agree in these columns."""
    shares = pd.DataFrame(np.column_stack(columns)).value_counts(normalize=True)
    return float((shares**2).sum())


def _texts(cells: pd.Series) -> np.ndarray:
    """Write what each cell means, so that no format of a file changes it."""
    codes, values = pd.factorize(cells.dt.strftime("%F") if cells.dtype.kind == "M" else cells)
    spelt = (f"{v + 0.0:.12g}" if cells.dtype.kind in "if" else as_code(v) for v in values)
    return np.array([*spelt, ""], dtype=object)[codes]


def _hashes(columns: list[np.ndarray]) -> np.ndarray:
    rows = ("\t".join(row).encode(errors="replace") for row in zip(*columns))
    digests = (hashlib.blake2b(row, digest_size=8).digest() for row in rows)
    return np.frombuffer(b"".join(digests), "<u8")


def _marks(hashes: np.ndarray, m: int) -> np.ndarray:
    return (hashes >> np.uint64(64 - min(32, m.bit_length() + _SPARE_BITS))).astype("<u4")
