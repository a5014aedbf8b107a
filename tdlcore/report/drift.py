"""Whether rules do worse on the latest rows of a table than on the earlier ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

from tdlcore.certificates.evidence import Evidence
from tdlcore.certificates.groups import first_rows

_LATEST = (1 / 2, 1 / 4, 1 / 8, 1 / 16)  # the shares of the rows that are set against the rest
_CLEARLY_WORSE = 0.02  # the chance that any of those looks worse though nothing has changed


class Drift(NamedTuple):
    """How the rules did on the ``rows`` whose date in a column is from ``since`` on.

    They were wrong on the share ``bad`` of one ``kind`` of those: rows, cases or others.
    """

    column: str
    since: pd.Timestamp
    rows: int
    kind: str
    bad: float
    bound: float


def clearest_drift(
    trials: Sequence[tuple[pd.Series, str, np.ndarray]],
    rows: Evidence,
    wrong: np.ndarray,
    delta: float,
) -> Drift | None:
    """Try each column of dates on the kind of rows that is marked beside it.

    The bound shares delta among all that are tried, since the worst is picked.
    """
    tries = len(_LATEST) * len(trials)
    shuffled = np.random.default_rng(0).permutation(len(wrong))
    found = []
    for days, kind, among in trials:
        for since in days.quantile([1 - share for share in _LATEST], interpolation="lower"):
            latest = (days >= since).to_numpy()
            tested = shuffled[among[shuffled]]
            if rows.groups is not None:  # a group speaks once on each side
                tested = tested[first_rows((2 * rows.groups + latest)[tested], len(tested))]
            counts = np.bincount((2 * latest + wrong)[tested], minlength=4).reshape(2, 2)
            if (
                p := fisher_exact(counts, alternative="greater").pvalue
            ) < _CLEARLY_WORSE / tries:
                bad = rows.share(wrong, among & latest)
                bound = rows.at_most(wrong, among & latest, delta / tries)
                found.append(
                    (p, Drift(str(days.name), since, int(latest.sum()), kind, bad, bound))
                )
    return min(found)[1] if found else None
