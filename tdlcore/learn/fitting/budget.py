"""The search for a list of a few weights: add them one at a time, and then exchange some.

It serves every limit on the number of weights, tests of points, and risk scores. It draws no
random numbers, so the same rows always give the same list.
"""

from collections.abc import Callable, Iterable
from itertools import islice, zip_longest
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from tdlcore._progress import progress
from tdlcore.learn.fitting import moves
from tdlcore.learn.fitting.newton import Fit, Problem, Sketch
from tdlcore.learn.fitting.soft_lists import belief, scores, with_last_test_reversed
from tdlcore.learn.fitting.training_rows import classes_by_weight

#: The search looks at no more distinct rows than this, shared evenly among the classes,
MOST_ROWS = 5000
#: and at no more features: those that go most with the label, each taken alone.
MOST_FEATURES = 500

_BEAM = 3  # lists are kept at each step,
_NARROW_FROM = 16  # but only one from this many weights on, where each choice matters less
_TRIAL_STEPS = 3  # of Newton's method for each candidate,
_FURTHER_STEPS = 4  # and for those that are kept
_PATIENCE = 3  # weights are added in vain before the growth stops
_EXCHANGES = 3  # the most rounds of adding and dropping,
_EXCHANGED = 2  # of this many weights each
# A row's count as an error is its doubt, after its hard score is multiplied by this.
_STEEPER = 3

# A list is judged by its errors. Its loss lies half way between the logistic loss and their
# count, and its ridge gives way as the rows grow, so that its planes can be sharp.
_POWER = 0.5
_RIDGE_ROWS = 60
_WEIGHT_PRICE = 1.5  # a weight must save about one error,
_TERM_PRICE = 1.0
_PRICED_ROWS = 50  # but less on a sample of fewer rows than this, which could pay for nothing
# A risk score is fitted by the logistic loss. But people use it to put rows in order, so it
# is judged mostly by the pairs that it misplaces.
_LOSS_SHARE = 0.3
_PAIR_PRICE = 4  # at this price a condition saves about as much in pairs as it does in loss
_RISK_RIDGE = 25
_RISK_RIDGE_ROWS = 5000  # on fewer rows than this it is less in proportion


class Limits(NamedTuple):
    """The most terms, the most weights in one test, and the most in the whole list."""

    terms: int
    features: int | None = None
    weights: int | None = None


class _Rated(NamedTuple):
    """A list, and what it is charged for its loss, its errors and its size."""

    f: Sketch
    charge: float


_by_charge = attrgetter("charge")


def search_list(Z: np.ndarray, y: np.ndarray, weight: np.ndarray, limits: Limits) -> Sketch:
    """Return a list within the limits that makes few errors on the standardised rows Z.

    >>> Z = np.array([[a, b, c] for a in (-1, 1) for b in (-1, 1) for c in (-1, 1)] * 20)
    >>> y = (Z[:, 0] > 0) & (Z[:, 2] > 0)
    >>> search_list(Z, y.astype(int), np.ones(160), Limits(terms=4, weights=3)).used
    array([[ True, False,  True]])
    """
    if not Z.shape[1] or y.min() == y.max():
        return _constant(y, weight, Z.shape[1])
    ridge = min(_RIDGE_ROWS / weight.sum(), weight.sum() / _RIDGE_ROWS)
    problem = Problem(Z, y, weight, _POWER, ridge)
    return _Search(problem, _misfit_of_list, limits, np.zeros(Z.shape[1])).run()


def search_score(
    Z: np.ndarray, y: np.ndarray, weight: np.ndarray, most: int, signs: np.ndarray
) -> np.ndarray:
    """Return at most so many weights for the log-odds of label 1, none against ``signs``."""
    ridge = _RISK_RIDGE * min(1, weight.sum() / _RISK_RIDGE_ROWS)
    problem = Problem(Z, y, weight, power=0, ridge=ridge)
    f = _Search(problem, _misfit_of_score, Limits(1, most, most), signs).run()
    return f.planes[:, :-1].sum(axis=0)  # there is one test, or none


def price_level(rows: float) -> float:
    """Return the share of every price that a sample of so many rows must pay."""
    return min(1, rows / _PRICED_ROWS)


class _Search:
    """A beam search. Its lists are sorted by charge, and each is fitted only once."""

    def __init__(
        self,
        problem: Problem,
        misfit: Callable[[Fit], float],
        limits: Limits,
        signs: np.ndarray,
    ) -> None:
        self.problem = problem
        self.misfit = misfit
        self.max_terms = limits.terms
        self.max_features = min(limits.features or len(signs), len(signs))
        most = self.max_terms * self.max_features
        self.max_weights = min(limits.weights or most, most)
        self.signs = signs
        self.cuts = moves.Cuts.of(problem)
        self.prices = price_level(problem.weight.sum())
        self.tried: dict[bytes, _Rated] = {}

    def run(self) -> Sketch:
        """Grow the lists while that pays, and then improve the best by exchanges."""
        best = beam = self.first_lists() or self.first_corners()
        start = beam[0].f.used.sum() if beam else 1
        for size in progress(range(start + 1, self.max_weights + 1), "Choosing the weights"):
            if not beam or size > best[0].f.used.sum() + _PATIENCE:
                break
            beam = self.longer(beam)
            if beam and beam[0].charge < best[0].charge:
                best = beam
        if not best:
            return _constant(self.problem.y, self.problem.weight, len(self.signs))
        return self.exchanged(best[0]).f

    def first_lists(self) -> list[_Rated]:
        """Return lists of one weight, whose default is one of the two heaviest classes."""
        problem = self.problem
        shares = (np.bincount(problem.y, problem.weight) / problem.weight.sum())[problem.y]
        no_planes = np.zeros((0, len(problem.features)))
        no_excess = np.zeros((0, len(shares)))
        defaults = classes_by_weight(problem.y, problem.weight)[-2:, None]
        if self.signs.any():  # a new term could go against them, so start from a constant test
            flat = Fit.of(
                problem, Sketch(np.zeros((1, len(problem.features))), np.array([1, 0]))
            )
            start = flat.improved(_TRIAL_STEPS + _FURTHER_STEPS)
            return self.kept(moves.with_new_weight(start, 1, self.signs))
        return self.kept(
            f
            for default in defaults
            for f in moves.with_new_term(
                problem, self.cuts, Sketch(no_planes, default), shares, no_excess
            )
        )

    def first_corners(self) -> list[_Rated]:
        """Return a list of a few weights, for when no single one promises anything."""
        most = min(self.max_features, self.max_weights)
        return self.kept(islice(moves.corners(self.problem, self.cuts, most), 1))

    def exchanged(self, best: _Rated) -> _Rated:
        """Go beyond the size of a list and come back, for as long as that finds a better."""
        for _ in range(_EXCHANGES):
            beam = [best]
            added = 0
            while added < _EXCHANGED and (longer := self.longer(beam, spare=_EXCHANGED)):
                beam = longer
                added += 1
            for _ in range(added):
                beam = self.shorter(beam)
            within = (r for r in beam if r.f.used.sum(axis=1).max() <= self.max_features)
            rival = next(within, best)
            if rival.charge > best.charge - self.prices / 10:
                break
            best = rival
        return best

    def longer(self, beam: list[_Rated], spare: int = 0) -> list[_Rated]:
        """Return the best lists with one more weight. A test may have ``spare`` too many."""
        candidates: list[Sketch] = []
        for f, _ in beam:
            fit = Fit.of(self.problem, f)
            candidates += moves.with_new_weight(fit, self.max_features + spare, self.signs)
            if len(f.planes) < self.max_terms:
                candidates += moves.with_new_term(
                    self.problem, self.cuts, f, fit.belief, fit.excess
                )
        return self.kept(candidates)

    def shorter(self, beam: list[_Rated]) -> list[_Rated]:
        """Return the best lists with one weight fewer."""
        fits = (Fit.of(self.problem, f) for f, _ in beam)
        return self.kept(f for fit in fits for f in moves.without_a_weight(fit))

    def kept(self, candidates: Iterable[Sketch]) -> list[_Rated]:
        """Fit the candidates, and keep a few: first the best for each pattern of labels.

        A new term gains little until it has several weights, so it needs that shelter.
        """
        rated = {}
        for f in map(_upright, candidates):
            key = f.outcomes.tobytes() + np.flatnonzero(f.used).tobytes()
            if key not in self.tried:
                self.tried[key] = self.rate(f, _TRIAL_STEPS)
            rated[key] = self.tried[key]
        by_pattern: dict[bytes, list[_Rated]] = {}
        for r in sorted(rated.values(), key=_by_charge):
            by_pattern.setdefault(r.f.outcomes.tobytes(), []).append(r)
        in_turn = [r.f for rank in zip_longest(*by_pattern.values()) for r in rank if r]
        width = _BEAM if in_turn and in_turn[0].used.sum() <= _NARROW_FROM else 1
        refitted = (self.rate(f, _FURTHER_STEPS) for f in in_turn[:width])
        return sorted((r for r in refitted if r.charge < np.inf), key=_by_charge)

    def rate(self, f: Sketch, steps: int) -> _Rated:
        """Refit a list and charge it. A weight against the signs makes the charge infinite."""
        fit = Fit.of(self.problem, f).improved(steps)
        f = fit.sketch()
        if (f.planes[:, :-1] * self.signs < 0).any():
            return _Rated(f, np.inf)
        size = _WEIGHT_PRICE * f.used.sum() + _TERM_PRICE * len(f.planes)
        return _Rated(f, float(self.misfit(fit) + self.prices * size))


def _misfit_of_list(fit: Fit) -> float:
    """Return the cost, plus a smooth count of the errors."""
    problem = fit.support.problem
    hard_scores = scores(fit.excess, fit.support.outcomes, problem.y)
    return fit.cost + belief(-_STEEPER * hard_scores) @ problem.weight


def _misfit_of_score(fit: Fit) -> float:
    """Return a share of the cost, plus the price of the pairs that are out of order."""
    problem = fit.support.problem
    pairs = _misplaced(fit.excess[0], problem.y, problem.weight)
    return _LOSS_SHARE * fit.cost + _PAIR_PRICE * pairs


def _misplaced(score: np.ndarray, y: np.ndarray, weight: np.ndarray) -> float:
    """Return the number of pairs of rows that are out of order, over the number of rows.

    A pair of rows is out of order if that of label 0 scores higher. A tie counts as a half.
    """
    place = np.unique(score, return_inverse=True)[1]
    ones, zeros = (np.bincount(place, weight * (y == label)) for label in (1, 0))
    return zeros @ (ones.cumsum() - ones / 2) / weight.sum()


def _constant(y: np.ndarray, weight: np.ndarray, n: int) -> Sketch:
    return Sketch(np.zeros((0, n + 1)), classes_by_weight(y, weight)[-1:])


def _upright(f: Sketch) -> Sketch:
    """Of two equal lists, whose last tests are opposite, return that with the lower default."""
    *_, last_label, default = f.outcomes
    return f if default < last_label else Sketch(*with_last_test_reversed(f.planes, f.outcomes))
