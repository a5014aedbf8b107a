"""The checks that ``certify`` and ``audit`` share."""

from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tdlcore._errors import Option, OptionError
from tdlcore.learn.inputs import Table

_Indexed = pd.Series | pd.DataFrame


def check_share(share: float, name: str) -> None:
    """Refuse all but a number strictly between 0 and 1."""
    if not (isinstance(share, Real) and 0 < float(share) < 1):
        raise OptionError(Option(name), f" must be strictly between 0 and 1, not {share!r}")


def check_seed(random_state: int | np.random.Generator | None) -> np.random.Generator:
    """Return NumPy's generator for this seed."""
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise ValueError(
            "random_state must be a whole number from 0 up, a generator or None, "
            f"not {random_state!r}"
        ) from None


def check_alignment(X: Table, column: ArrayLike | None, name: str) -> None:
    """Rows are matched by position, so refuse indexes that say they should not be."""
    if not (isinstance(X, _Indexed) and isinstance(column, _Indexed)):
        return
    if not X.index.equals(column.index) and set(X.index) == set(column.index):
        raise ValueError(
            f"X and {name} list their rows in different orders: align their indexes"
        )


def check_groups(groups: ArrayLike | None, X: Table, m: int) -> np.ndarray | None:
    """Return the name of the group of each of m rows."""
    if groups is None:
        return None
    check_alignment(X, groups, "groups")
    names = np.asarray(groups, dtype=object)
    if names.shape != (m,):
        raise ValueError(f"groups must name a group for each of the {m} rows, as a column does")
    return names
