"""A second fit, for samples in which a few rows hold nearly all the weight."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from tdlcore.models.sample import Classifier

Fitted = TypeVar("Fitted", bound=Classifier)

# Weights are capped at this multiple of a class's median weight, whichever median is lowest.
_CAP = 5
# The second fit is made only if capping leaves no more than this share of the total weight.
# With class_weight="balanced" it leaves over a half.
_LEFT_IF_SWAMPED = 1 / 3


def fit_despite_heavy_rows(
    fit: Callable[[np.ndarray], Fitted], X: np.ndarray, y: np.ndarray, row_weight: np.ndarray
) -> Fitted:
    """Return ``fit(row_weight)``, unless a fit with the weights capped makes half its errors.

    Beside very heavy rows, all the others may not pay for a single plane. The errors are
    always counted with the true weights.
    """
    f = fit(row_weight)
    light = min(np.quantile(row_weight[y == c], 0.5, method="lower") for c in np.unique(y))
    capped = np.minimum(row_weight, _CAP * light)
    if capped.sum() > _LEFT_IF_SWAMPED * row_weight.sum():
        return f
    second = fit(capped / capped.mean())
    before, after = (row_weight @ (g.predict(X) != y) for g in (f, second))
    return second if after < before / 2 else f
