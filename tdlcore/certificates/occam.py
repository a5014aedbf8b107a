"""Occam's bound: a short codeword for a list, and the binomial tail at ``delta / 2^bits``.

No codeword of ``code`` begins another, so the shares ``2^-bits`` sum to at most 1 (Kraft). By
the union bound, for independent rows and with probability ``1 - delta``, the true error of
every codeword is then at most ``binomial_tail_inverse(errors, m, delta, bits)``.

So the search may do as it likes, and even look at only some rows. It runs the list learner
under several budgets, rounds each fit to powers of two or to signs, and improves the best one
weight at a time. The certified classifier is decoded from its bits, and its errors are counted
afresh.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from itertools import product
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pandas as pd

from tdlcore._progress import progress
from tdlcore.algorithms.scaling import moderate_cells
from tdlcore.bounds import binomial_tail_inverse
from tdlcore.certificates import fields
from tdlcore.certificates.code import declared_columns, decode_rules, encode_rules, weights_on
from tdlcore.learn.fitting import fit_list
from tdlcore.learn.fitting.budget import Limits
from tdlcore.learn.fitting.rounding import short_decimal, stakes
from tdlcore.models import DecisionList
from tdlcore.models.arithmetic import ordered_sums
from tdlcore.tables.encoding import Encoder

_MOST_ROWS = 20_000  # the search looks at no more rows than this
_BUDGETS = (1, 2, 3, 5, 8, 16)  # of weights, tried until two in a row do no better
_PRICES = (0.2, 0.7)  # of a bit of a threshold, in errors: the bound's rate is between these
_WORTHWHILE = 0.998  # a round must bring the bound below this share, or it is the last
_ROUNDERS = [
    Context(digits, way) for digits in range(1, 13) for way in (ROUND_FLOOR, ROUND_CEILING)
]

_by_bound = attrgetter("bound")


class _Rated(NamedTuple):
    f: DecisionList
    code: str
    bound: float


def occam_list(
    table: pd.DataFrame, y: np.ndarray, limits: Limits, delta: float, seed: int
) -> tuple[Encoder, DecisionList, str]:
    """Return the codeword of least bound that the search finds, after what it decodes to.

    The encoder has all the categories seen, the unused at weight 0, and the columns' spellings.
    A reader of new files needs them: a model that knew only "aa" would take "AA" for it.
    """
    seen = Encoder.fit(table)
    rng = np.random.default_rng(seed)
    rows = rng.permutation(len(y))[:_MOST_ROWS]
    encoder = _with_short_fills(seen, table)
    X = np.asfortranarray(moderate_cells(encoder.transform(table.iloc[rows])))
    code = _Search(encoder, X, y[rows], len(y), delta).run(limits, rng)
    decoded, f, _ = decode_rules(code, declared_columns(table))
    pairs = zip(seen.columns, decoded.columns)
    wide = Encoder(tuple(replace(c, fill=d.fill, flags_empty=d.flags_empty) for c, d in pairs))
    return wide, replace(f, weights=weights_on(wide, f, decoded)), code


class _Search(NamedTuple):
    """A sample (X, y) of a table's m rows, and the moves between lists that have a codeword."""

    encoder: Encoder
    X: np.ndarray
    y: np.ndarray
    m: int
    delta: float

    def run(self, limits: Limits, rng: np.random.Generator) -> str:
        """Return the best codeword among a constant and the learner's fits."""
        X, y = self.X, self.y
        constant = self.rated(DecisionList.from_terms([], X.shape[1], 2 * y.sum() > len(y)))
        if not X.size or y.min() == y.max():
            return constant.code

        def fitted(limits: Limits, X: np.ndarray) -> _Rated:
            f = fit_list(X, y, np.ones(len(y)), limits, rng)
            return min(self.rounded(f, _powers_of_two), self.rounded(f, np.sign), key=_by_bound)

        found = [fitted(limits, X), fitted(limits._replace(terms=1), X)]
        # The learner does not know that a category costs its spelling, so also try without.
        spelt = [feature.undeclared for feature in self.encoder.features]
        for features in [X, np.where(spelt, 0, X)] if any(spelt) else [X]:
            ladder: list[_Rated] = []
            for budget in progress(_BUDGETS, "Shortening the rules"):
                ladder.append(fitted(limits._replace(weights=budget), features))
                if min(ladder, key=_by_bound) not in ladder[-2:]:
                    break
            found += ladder
        best = map(self.improved, sorted(found, key=_by_bound)[:2])
        return min(constant, *best, key=_by_bound).code

    def rated(self, f: DecisionList) -> _Rated:
        """Return a list with its bound, without last terms that only repeat the default."""
        while len(f) and f.labels[-1] == f.default:
            f = f[:-1]
        code = encode_rules(self.encoder, f, totals=True)
        errors = int((f.predict(self.X) != self.y).sum()) * self.m // len(self.y)
        return _Rated(
            f, code, binomial_tail_inverse(errors, self.m, self.delta, bits=len(code))
        )

    def rounded(self, f: DecisionList, rounding: Callable[[np.ndarray], np.ndarray]) -> _Rated:
        """Round one test after another."""
        for i, w in enumerate(f.weights):
            f = next(self.with_tests(f, i, [rounding(w)]))
        return self.rated(f)

    def improved(self, best: _Rated) -> _Rated:
        """Drop a term, or drop, halve or double a weight, for as long as the bound falls."""
        before = np.inf
        while best.bound < _WORTHWHILE * before:
            before = best.bound
            for i in reversed(range(len(best.f))):
                best = min(best, *map(self.rated, self.near(best.f, i)), key=_by_bound)
        return best

    def near(self, f: DecisionList, i: int) -> Iterator[DecisionList]:
        """Yield f without term i, and with one weight of that term changed."""
        terms = f.terms
        yield DecisionList.from_terms(terms[:i] + terms[i + 1 :], f.n_features, f.default)
        for w in f.weights[i : i + 1]:
            changes = product(np.flatnonzero(w), (0, 0.5, 2))
            changed = (np.where(np.arange(len(w)) == j, factor * w, w) for j, factor in changes)
            yield from self.with_tests(f, i, map(_powers_of_two, filter(np.any, changed)))

    def with_tests(
        self, f: DecisionList, i: int, options: Iterable[np.ndarray]
    ) -> Iterator[DecisionList]:
        """Yield f with each of these weights in test i, and a short threshold near the best.

        A row's stake is 1 if that test makes it right by firing, and -1 if it makes it wrong.
        """
        at_stake = stakes(i, f.fires(self.X).T, f.outcomes, self.y)
        X, at_stake = np.asfortranarray(self.X[at_stake != 0]), at_stake[at_stake != 0]
        for w in options:
            sums = ordered_sums(w[None], X)[0]
            order = sums.argsort()
            sums, forgone = sums[order], np.append(0, at_stake[order].cumsum())
            best = sums[forgone[sums.searchsorted(sums)].argmin()] if len(sums) else 0.0
            near = [0.0, *(float(r.create_decimal_from_float(best)) for r in _ROUNDERS)]
            bits = np.array([len(fields.number(theta)) for theta in near])
            costs = forgone[sums.searchsorted(near)] + np.outer(_PRICES, bits)
            weights, thresholds = f.weights.copy(), f.thresholds.copy()
            for cheapest in np.unique(costs.argmin(axis=1)):
                weights[i], thresholds[i] = w, near[cheapest]
                yield replace(f, weights=weights, thresholds=thresholds)


def _powers_of_two(w: np.ndarray) -> np.ndarray:
    """Round a multiple of w to signed powers of two, of which the smallest is 1 or -1.

    >>> _powers_of_two(np.array([0.3, 0, -1.1, 2.4]))
    array([ 1.,  0., -4.,  8.])
    """
    exponents = np.round(np.log2(np.abs(w[w != 0])))
    rounded = np.sign(w)
    rounded[w != 0] *= 2 ** (exponents - exponents.min())
    return rounded


def _with_short_fills(encoder: Encoder, table: pd.DataFrame) -> Encoder:
    """Make each fill value cheap: a short decimal between the quartiles, or 0 if unneeded."""
    columns = []
    for column, (_, cells) in zip(encoder.columns, table.items()):
        fill = 0.0
        if column.numeric and column.flags_empty and cells.count():
            low, high = np.quantile(
                column.numbers(cells.dropna()), [0.25, 0.75], method="lower"
            )
            fill = short_decimal(low, high) if low < high else float(low)
            if column.kind == "date":
                fill = float(round(fill))
        columns.append(replace(column, fill=fill))
    return Encoder(tuple(columns))
