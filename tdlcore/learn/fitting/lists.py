"""Fit a short, accurate decision list to noisy data."""

import numpy as np
from tqdm import tqdm

from tdlcore._progress import progress
from tdlcore.algorithms.scaling import check_room_to_add
from tdlcore.learn.fitting import budget
from tdlcore.learn.fitting.budget import Limits
from tdlcore.learn.fitting.choosing import choose
from tdlcore.learn.fitting.descent import Descent, Objective
from tdlcore.learn.fitting.heavy_rows import fit_despite_heavy_rows
from tdlcore.learn.fitting.improving import replace_weak_terms
from tdlcore.learn.fitting.newton import Sketch
from tdlcore.learn.fitting.pruning import drop_terms, drop_weights
from tdlcore.learn.fitting.rounding import round_list
from tdlcore.learn.fitting.tidying import least_rows, tidy
from tdlcore.learn.fitting.training_rows import TrainingRows
from tdlcore.models import DecisionList
from tdlcore.models.lists import list_of

#: The descent looks at no more distinct rows than this, shared evenly among the classes.
MOST_ROWS = 200_000


def fit_list(
    X: np.ndarray,
    y: np.ndarray,
    row_weight: np.ndarray,
    limits: Limits,
    rng: np.random.Generator,
    min_rows: int | None = None,
) -> DecisionList:
    """Return a list with short decimal coefficients that predicts y from X.

    X is a finite float64 matrix in any units, y holds at least two labels, and the weights
    are positive: a row of weight k counts as k equal rows, except towards ``min_rows``.

    >>> X, y = np.arange(6.0)[:, None], np.array([0, 0, 1, 1, 0, 0])
    >>> f = fit_list(X, y, np.ones(6), Limits(terms=8), np.random.default_rng(0))
    >>> len(f), f.predict([[1.4], [1.6], [3.4], [3.6]])
    (2, array([0, 1, 1, 0]))
    """
    check_room_to_add(X)
    n = X.shape[1]
    few_weights = limits.weights is not None or (limits.features or n) < n
    most_per_class = (budget.MOST_ROWS if few_weights else MOST_ROWS) // len(np.unique(y))

    def fit(row_weight: np.ndarray) -> DecisionList:
        # 1. Prepare the rows.
        rows = TrainingRows.of(X, y, row_weight, most_per_class)
        stages.update()
        if not len(rows.columns):
            return list_of([], rows.classes[-1], n)
        # 2 to 4. Find the planes.
        if few_weights:
            rows = rows.telling(budget.MOST_FEATURES)
            found = budget.search_list(rows.points[:, :-1], rows.y, rows.weight, limits)
        else:
            found = _by_descent(Descent(rows, rng), min(limits.terms, len(rows.y)), stages)
        stages.update()
        # 5. Round, in the data's own units, and tidy.
        f = round_list(found.planes, found.outcomes, rows, X)
        stages.update()
        return tidy(f, X, y, row_weight, least_rows(y, min_rows))

    with progress(None, "Fitting, stages done") as stages:
        return fit_despite_heavy_rows(fit, X, y, row_weight)


def _by_descent(descent: Descent, max_terms: int, stages: tqdm) -> Sketch:
    """Return a list whose tests may use every feature."""
    # 2. Choose the length, the labels and the penalty, by the error on held-out rows.
    chosen = choose(descent, max_terms)
    stages.update()
    objective = Objective(descent, chosen.penalty)
    # Each fold's list goes on to all the rows. From here, ``best`` is a batch of one list.
    best = objective.cheapest(objective.descend(chosen.lists))
    stages.update()
    # 3. Search for better terms.
    best = replace_weak_terms(best, objective)
    stages.update()
    # 4. Prune.
    best = drop_terms(best, objective)
    best = drop_weights(best, objective)
    return Sketch(best.planes[0], best.outcomes[0])
