"""The last step of every fit: leave no rule that is tiny or useless, and no idle weight."""

from dataclasses import replace

import numpy as np

from tdlcore.learn.fitting.decimals import place_threshold
from tdlcore.learn.fitting.soft_lists import with_last_test_reversed
from tdlcore.models import DecisionList
from tdlcore.models.arithmetic import ordered_sums
from tdlcore.models.lists import first_fired

_LEAST_ROWS = 10  # that a rule must take, unless the user says otherwise,
_LEAST_SHARE = 1 / 20  # or this share of a smaller table


def least_rows(y: np.ndarray, given: int | None) -> np.ndarray:
    """Return for each class the fewest rows that a rule which names it may take.

    By default a rule need never take more than half as many rows as its class has.

    >>> least_rows(np.repeat([0, 1], [500, 9]), None)
    array([10,  4])
    """
    sizes = np.bincount(y)
    if given is not None:
        return np.full(len(sizes), given)
    return np.clip(sizes // 2, 1, max(1, min(_LEAST_ROWS, int(_LEAST_SHARE * len(y)))))


def without_weak_rules(
    f: DecisionList, X: np.ndarray, y: np.ndarray, weight: np.ndarray, least: np.ndarray
) -> DecisionList:
    """Drop the rules that take too few rows or mend no errors. The default is a rule too.

    Each rule that is left names the heaviest class among its rows.
    """
    # Rows with the same class, on which the same tests fire, can be counted together.
    fired = f.fires(X)
    cases = np.c_[np.packbits(fired, axis=1), y.astype(np.uint8)].copy("C")
    as_one = cases.view(f"V{cases.shape[1]}").ravel()
    _, rows, case, count = np.unique(
        as_one, return_index=True, return_inverse=True, return_counts=True
    )
    fired, y, weight = fired[rows].T, y[rows], np.bincount(case, weight)

    def judged(terms: list[int]) -> tuple[float, np.ndarray, np.ndarray]:
        """Return the errors, the best outcomes, and how many rows each rule has to spare."""
        taken = first_fired(fired[terms])
        mass = np.zeros((len(terms) + 1, len(least)))
        np.add.at(mass, (taken, y), weight)
        outcomes = mass.argmax(axis=1)
        spare = np.bincount(taken, count, len(mass)) - least[outcomes]
        return weight @ (outcomes[taken] != y), outcomes, spare

    kept = list(range(len(f)))
    while kept:
        errors, _, spare = judged(kept)
        if spare.min() < 0:
            del kept[min(int(spare.argmin()), len(kept) - 1)]
            continue
        shorter = ([i for i in kept if i != dropped] for dropped in reversed(kept))
        best = min(shorter, key=lambda terms: judged(terms)[0])
        if judged(best)[0] > errors:
            break
        kept = best
    *labels, default = judged(kept)[1]
    return DecisionList(f.weights[kept], f.thresholds[kept], labels, default)


def without_idle_weights(f: DecisionList, X: np.ndarray, shared: bool = False) -> DecisionList:
    """Set weights to 0, the slightest first, where that changes the label of no row of X.

    If the tests have a ``shared`` sum, a feature leaves all of them or none.
    """
    weights = f.weights.copy()
    sums = ordered_sums(weights, X)
    limits = f.thresholds[:, None]
    wanted = f.outcomes[first_fired(sums >= limits)]
    places = np.argwhere(weights[:1] if shared else weights).tolist()
    reach = {j: np.abs(X[:, j]).mean() for j in {j for _, j in places}}
    for i, j in sorted(places, key=lambda p: abs(weights[p[0], p[1]]) * reach[p[1]]):
        tests = slice(None) if shared else slice(i, i + 1)
        fired = sums[tests] - weights[tests, j, None] * X[:, j] >= limits[tests]
        moved = np.flatnonzero((fired != (sums[tests] >= limits[tests])).any(axis=0))
        all_fired = sums[:, moved] >= limits
        all_fired[tests] = fired[:, moved]
        if (f.outcomes[first_fired(all_fired)] == wanted[moved]).all():
            weights[tests, j] = 0
            sums[tests] = ordered_sums(weights[tests], X)
    return replace(f, weights=weights)


def tidy(
    f: DecisionList, X: np.ndarray, y: np.ndarray, weight: np.ndarray, least: np.ndarray
) -> DecisionList:
    """Return a list of decimal tests with nothing weak or idle, and no row on a plane.

    If it has only the labels 0 and 1, and any term, its default is 0.
    """
    while True:
        f = without_weak_rules(f, X, y, weight, least)
        only_0_and_1 = f.outcomes.max() <= 1
        if len(f) and only_0_and_1 and f.default == 1:
            just_beyond = np.nextafter(-f.thresholds[-1], np.inf)
            f = ending_the_other_way(f, place_threshold(-f.weights[-1], X, just_beyond))
        lighter = without_idle_weights(f, X)
        if lighter == f:
            return f
        thresholds = [
            theta if (w == old).all() or not w.any() else place_threshold(w, X, theta)
            for w, old, theta in zip(lighter.weights, f.weights, f.thresholds)
        ]
        f = replace(lighter, thresholds=np.array(thresholds))


def ending_the_other_way(f: DecisionList, threshold: float) -> DecisionList:
    """Return f with its last test reversed, given the threshold of the opposite test."""
    weights, outcomes = with_last_test_reversed(f.weights, f.outcomes)
    thresholds = np.append(f.thresholds[:-1], threshold)
    return DecisionList(weights, thresholds, outcomes[:-1], outcomes[-1])
