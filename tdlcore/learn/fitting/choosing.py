"""Step 2, choose: the length, the labels and the penalty, by cross-validation."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from tdlcore.learn.fitting.descent import Descent, Penalty
from tdlcore.learn.fitting.soft_lists import Lists, belief, signed_scores

_FOLDS = 5
_ENOUGH_ROWS = 4000  # only ceil(4000 / m) of the folds are run: a large sample needs just one
_TOO_FEW = 20  # a smaller sample cannot spare rows, and is judged on those that it fits
_EFFORT = 0.7  # a rough fit is enough to compare trials: this share of the usual steps,
_BATCH_ROWS = 128  # on small batches
_FIRST_NORM = 0.5  # of a test's random weights: its plane is still blurred over the sample
_NEGLIGIBLE = 0.1  # a shortest list with this total error leaves nothing to gain
_DOUBLING_GAIN = 0.01  # twice the length must lower the error by this share, and by _NEGLIGIBLE
_DOUBT = 0.8  # a trial within this many standard errors of the best may be as good
# The final fit has more rows than a trial has, and then loses its idle weights, which wears its
# margins down. A firmer ridge leaves fewer weights idle.
_FINAL_RIDGE = 2  # times that of the chosen trial

# The first penalties are tried on every pattern of labels, and the others on the best pattern
# only. Each lasso is in units of the root of the sample's size, which is the order of the slope
# that noise alone gives to an idle weight.
_FIRST_PENALTIES = [Penalty(ridge=0.6, lasso=0), Penalty(ridge=0.01, lasso=0.03)]
_OTHER_PENALTIES = [
    Penalty(ridge=2.5, lasso=0),
    Penalty(ridge=0.1, lasso=0),
    Penalty(ridge=0.01, lasso=0.002),
    Penalty(ridge=0.01, lasso=0.12),
]
# One test on a small, noisy table can need far more restraint than any longer list does.
_HEAVY_PENALTIES = [Penalty(ridge=6, lasso=0), Penalty(ridge=15, lasso=0)]
# A tiny sample could not outweigh those.
_FIRST_IF_TINY = [Penalty(ridge=0.005, lasso=0)]
_OTHER_IF_TINY = [Penalty(ridge=0.02, lasso=0)]

_by_error = attrgetter("error")


class Trial(NamedTuple):
    """One pattern of labels with one penalty: its list for each fold, and how they did.

    A row's error is ``(1 - p)^2``, for the belief p of a list that was fitted without it.
    """

    lists: Lists
    penalty: Penalty
    row_errors: np.ndarray

    @property
    def error(self) -> float:
        return self.row_errors.sum()


def choose(descent: Descent, max_terms: int) -> Trial:
    """Try the shortest lists, then the longest, then lists of half the length, and so on."""
    first, others = _penalties(descent.rows.size)
    heavy = _HEAVY_PENALTIES if descent.rows.size >= _TOO_FEW else []
    classes = descent.rows.classes[-max_terms - 1 :]  # a list can name no more
    shortest = classes if len(classes) > 2 else np.sort(classes)[::-1]
    trials = _cross_validate(descent, [shortest], first + others + heavy)
    if max_terms >= len(classes) and min(trials, key=_by_error).error > _NEGLIGIBLE:
        longest = _cross_validate(descent, _patterns(classes, max_terms), first)
        outcomes = min(longest, key=_by_error).lists.outcomes[0]
        longest += _cross_validate(descent, [outcomes], others)
        trials += longest
        ranked = dict.fromkeys(trial.penalty for trial in sorted(longest, key=_by_error))
        two_best_penalties = list(ranked)[:2]
        while len(outcomes := _halved(outcomes)) > len(classes):
            trials += _cross_validate(descent, [outcomes], two_best_penalties)
    chosen = _simplest_of_the_best(trials, descent.rows.weight)
    ridge, lasso = chosen.penalty
    return chosen._replace(penalty=Penalty(_FINAL_RIDGE * ridge, lasso))


def _penalties(size: float) -> tuple[list[Penalty], list[Penalty]]:
    """Return the first and the other penalties for a sample of this size."""
    if size < _TOO_FEW:
        return _FIRST_IF_TINY, _OTHER_IF_TINY
    first, others = (
        [Penalty(ridge, lasso * size**0.5) for ridge, lasso in group]
        for group in (_FIRST_PENALTIES, _OTHER_PENALTIES)
    )
    return first, others


def _patterns(classes: np.ndarray, s: int) -> np.ndarray:
    """Return the outcomes to try for s terms. Others can come later, as terms are replaced.

    Two classes get one run of labels, or a change half way. More classes take turns.

    >>> ["".join(map(str, pattern)) for pattern in _patterns(np.array([0, 1]), 3)]
    ['0001', '0010', '0110', '1001', '1101', '1110']
    >>> ["".join(map(str, pattern)) for pattern in _patterns(np.array([0, 1, 2]), 4)]
    ['01201', '21021']
    """
    if len(classes) > 2:
        return np.array([np.resize(order, s + 1) for order in (classes, classes[::-1])])
    runs = np.array([np.arange(s) >= change for change in (0, s // 2, s - s // 2)])
    labels = np.unique(np.vstack([runs, ~runs]), axis=0)
    return np.sort(classes)[np.c_[labels, ~labels[:, -1]].astype(int)]


def _halved(outcomes: np.ndarray) -> np.ndarray:
    """Return a pattern of the same kind with half as many terms."""
    if len(set(outcomes)) > 2:
        return outcomes[: 1 + len(outcomes) // 2]
    labels = outcomes[:-1:2]
    return np.append(labels, outcomes[outcomes != labels[-1]][0])


def _cross_validate(
    descent: Descent, patterns: Iterable[np.ndarray], penalties: Sequence[Penalty]
) -> list[Trial]:
    """Try every pattern with every penalty on every fold, all in one descent."""
    rows = descent.rows
    folds = rows.held_out(_FOLDS)[: math.ceil(_ENOUGH_ROWS / len(rows.y))]
    options = list(product(patterns, penalties))
    # The batch has a list for each option and fold. These give each list its own part.
    outcomes = np.repeat([pattern for pattern, _ in options], len(folds), axis=0)
    penalty = np.repeat([penalty for _, penalty in options], len(folds), axis=0)
    tested = np.tile(folds, (len(options), 1))
    fitted = rows.weight - tested if rows.size >= _TOO_FEW else rows.weight
    start = random_lists(outcomes, len(rows.columns), descent.rng)
    lists = descent.run(
        start, penalty, row_weight=fitted, effort=_EFFORT, batch_rows=_BATCH_ROWS
    )
    errors = (1 - belief(signed_scores(lists, rows))) ** 2 * tested
    places = np.arange(len(outcomes)).reshape(len(options), len(folds))
    return [
        Trial(lists.pick(own), penalty, errors[own].sum(axis=0))
        for (_, penalty), own in zip(options, places)
    ]


def random_lists(outcomes: np.ndarray, n: int, rng: np.random.Generator) -> Lists:
    """Return lists with these outcomes and small weights, whose terms share the rows evenly."""
    s = outcomes.shape[1] - 1
    planes = rng.normal(0, _FIRST_NORM / (n + 1) ** 0.5, (len(outcomes), s, n + 1))
    # Odds of 1 to k give a term its part of the rows, if k terms (with the default) follow.
    planes[..., -1] = -np.log(np.arange(s, 0, -1))
    return Lists(planes.astype(np.float32), outcomes)


def _simplest_of_the_best(trials: list[Trial], weight: np.ndarray) -> Trial:
    """Of the trials within noise of the best, return the shortest with the largest ridge."""
    price = _NEGLIGIBLE + _DOUBLING_GAIN * min(trials, key=_by_error).error
    best = min(trials, key=lambda t: t.error + price * np.log2(t.lists.length))

    def may_be_as_good(trial: Trial) -> bool:
        standard_error = np.sum((trial.row_errors - best.row_errors) ** 2 / weight) ** 0.5
        return trial.error <= best.error + _DOUBT * standard_error

    close = filter(may_be_as_good, trials)
    return min(close, key=lambda t: (t.lists.length, -t.penalty.ridge, t.error))
