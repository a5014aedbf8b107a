"""Telling the rows of a report's table among new ones, without keeping them.

A table leaves the sum of its rows' hashes, which no order changes. Unless its rows are easily
guessed, each also leaves the first bits of its hash. They are too few to confirm a guess: up
to one in 32 of all other rows has such bits too.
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
_FEW_TWINS = 0.05  # the share of new rows that may be lost for looking like old ones
_MOST_TWINS = (
    0.4,
    0.005,
)  # beyond this, rows could be guessed: of all columns, and of those used
_BEYOND_CHANCE = 1e-4


def remember(
    X: pd.DataFrame, y: np.ndarray, used: list[str], groups: np.ndarray | None
) -> list[dict[str, Any]]:
    """Return what is stored of labelled rows, by all their columns and by those used."""
    units = pd.Series(np.arange(len(y)) if groups is None else groups)
    stored = []
    for columns, most in zip((X.columns[X.notna().any()].tolist(), used), _MOST_TWINS):
        hashes = _hashes(X[columns], y)
        twins = float((units.groupby(hashes).transform("nunique") > 1).mean())
        marks = np.sort(_marks(hashes, len(y))).tobytes() if twins <= most else b""
        found = {"columns": columns, "rows": len(y), "sum": f"{hashes.sum():x}", "twins": twins}
        stored.append(found | {"marks": base64.b64encode(marks).decode()})
    return stored


def old_rows(stored: Sequence[dict[str, Any]], X: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Mark the labelled rows that were remembered."""
    places = np.arange(len(y))
    for table in stored:
        if X[table["columns"]].isna().all().any():  # the new file lacks one of them
            continue
        hashes, m = _hashes(X[table["columns"]], y), table["rows"]
        ends = (
            end
            for end in (places < m, places >= len(y) - m)
            if f"{hashes[end].sum():x}" == table["sum"]
        )
        old = next(ends, None)
        old = _by_marks(table, hashes) if old is None else old
        if old.any():
            return np.isin(hashes, hashes[old]) if table["twins"] <= _MOST_TWINS[1] else old
    return np.zeros(len(y), dtype=bool)


def _by_marks(table: dict[str, Any], hashes: np.ndarray) -> np.ndarray:
    """Find the rows that have the old marks, unless chance explains so many."""
    m, twins = table["rows"], table["twins"]
    known = pd.Series(np.frombuffer(base64.b64decode(table["marks"]), "<u4")).value_counts()
    marks = pd.Series(_marks(hashes, m))
    old = (marks.groupby(marks).cumcount() < marks.map(known)).to_numpy()
    chance = min(1, twins + 3 * (twins / m) ** 0.5 + 2**-_SPARE_BITS)
    alike = np.count_nonzero(
        marks.isin(known.index).to_numpy()[np.unique(hashes, return_index=True)[1]]
    )
    if binom.sf(alike - 1, len(np.unique(hashes)), chance) > _BEYOND_CHANCE:
        return np.zeros_like(old)
    if twins > _FEW_TWINS and old.sum() < m and not old.all():
        raise ValueError(
            "some of these rows made the model, and equal rows are too common to tell which: "
            "give a file of the new rows alone"
        )
    return old


def _hashes(X: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Hash what each row means, so that no format of a file changes it."""
    columns = [_texts(cells) for _, cells in X.items()]
    texts = ("\t".join(row).encode(errors="replace") for row in zip(*columns, map(str, y)))
    return np.frombuffer(
        b"".join(hashlib.blake2b(t, digest_size=8).digest() for t in texts), "<u8"
    )


def _texts(cells: pd.Series) -> np.ndarray:
    codes, values = pd.factorize(cells.dt.strftime("%F") if cells.dtype.kind == "M" else cells)
    spelt = (f"{v + 0.0:.12g}" if cells.dtype.kind in "if" else as_code(v) for v in values)
    return np.array([*spelt, ""], dtype=object)[codes]


def _marks(hashes: np.ndarray, m: int) -> np.ndarray:
    return (hashes >> np.uint64(64 - min(32, m.bit_length() + _SPARE_BITS))).astype("<u4")
