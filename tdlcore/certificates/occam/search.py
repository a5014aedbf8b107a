"""A local search for the list whose errors and bits give the least Occam bound.

No guarantee rests on the search: the bound holds for every codeword, however it was found.
Lists are compared by their bounds. To choose one test, it is quicker to turn bits into
errors at a fixed *price*, and to minimise ``errors + price * bits``.
"""

import math
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pandas as pd

from tdlcore._progress import progress
from tdlcore.algorithms.scaling import moderate_cells
from tdlcore.bounds import binomial_tail_inverse
from tdlcore.certificates.occam import fields
from tdlcore.certificates.occam.code import encode_rules, totals_of
from tdlcore.certificates.occam.one_test import Slot
from tdlcore.certificates.occam.starts import powers_of_two, starting_totals, starting_weights
from tdlcore.learn.fitting.budget import Limits
from tdlcore.learn.fitting.decimals import short_decimal
from tdlcore.learn.fitting.lists import fit_list
from tdlcore.learn.fitting.tidying import without_idle_weights
from tdlcore.models.arithmetic import ordered_sums
from tdlcore.models.lists import list_of, spoken_form
from tdlcore.tables.encoding import Encoder

_MOST_ROWS = 20_000  # the search looks at no more rows than this,
_MOST_FEATURES = 200  # and at no more features: those that are most correlated with y
_MANY_ROWS = 1000  # fewer rows cannot pay for the bits of a long, dense list,
_BUDGETS_OF_FEW = (6,)  # so there the learner is asked for so many weights,
_BUDGETS_OF_MANY = (24, None)  # and elsewhere for these, where None is no limit
_FIRST_PRICE = 0.5  # errors for a bit, until a bound gives the rate: it is usually near this
_SCALES = 2 ** (np.arange(8) / 8)  # multiples of a test are equal, but they round differently
_WORTHWHILE = 0.998  # a round must bring the bound below this share, or it is the last
_DEAREST_BIT = 20  # in errors: the rate has no limit as the bound nears the sample error

_by_bound = attrgetter("bound")


class Term(NamedTuple):
    """If ``<w, x> >= threshold`` then ``label``. The weights are on the search's pool."""

    w: np.ndarray
    threshold: float
    label: int


class RatedList(NamedTuple):
    """A list, its bound, and the errors that would raise the bound as much as one bit does."""

    terms: list[Term]
    default: int
    bound: float
    price: float


def search_code(
    table: pd.DataFrame,
    y: np.ndarray,
    *,
    delta: float,
    max_terms: int,
    max_features: int | None,
    seed: int,
) -> str:
    """Return the codeword with the least bound that the search finds."""
    search = Search(table, y, delta, max_features, seed)
    best = _best_list(search, y, max_terms)
    if search.has_idle_total(best):  # a bit or two is not worth a column that decides nothing
        search.totals = np.full_like(search.totals, -1)
        best = _best_list(search, y, max_terms)
    return search.codeword(best.terms, best.default)


def _best_list(search: "Search", y: np.ndarray, max_terms: int) -> RatedList:
    """Start from one test for each default, and from the list learner's fits, rounded.

    Shrink and grow the best of these, exchange its terms, and keep it if it beats a constant.
    """
    constant = search.rate([], default=int(2 * y.sum() > len(y)))
    if not len(search.pool) or y.min() == y.max():
        return constant
    starts = [search.grow(search.rate([], default), max_terms=1) for default in (0, 1)]
    for budget in _BUDGETS_OF_MANY if len(y) >= _MANY_ROWS else _BUDGETS_OF_FEW:
        starts.append(search.polish(search.rounded_fit(max_terms, budget)))
    grown = search.grow(search.shrink(min(starts, key=_by_bound)), max_terms)
    return min(constant, search.exchange(grown, max_terms), key=_by_bound)


class Search:
    """The moves between lists, on a sample (X, y) of the rows and a pool of the features."""

    def __init__(
        self,
        table: pd.DataFrame,
        y: np.ndarray,
        delta: float,
        max_features: int | None,
        seed: int,
    ) -> None:
        self.m = len(y)
        self.delta = delta
        self.rng = np.random.default_rng(seed)
        self.encoder = _with_short_fills(Encoder.fit(table), table)
        rows = self.rng.permutation(self.m)[:_MOST_ROWS]
        X = moderate_cells(self.encoder.transform(table.iloc[rows]))
        self.y = y[rows]
        totals = totals_of(self.encoder)
        self.pool = _promising_features(X, self.y, in_total=totals >= 0)
        self.X = np.asfortranarray(X[:, self.pool])
        self.max_features = max_features or len(self.pool)
        left_out = np.delete(totals, self.pool)
        #: The number of each feature's total, or -1 unless all that total is in the pool.
        self.totals = np.where(np.isin(totals, left_out), -1, totals)[self.pool]
        features = self.encoder.features
        spelling = [len(fields.text(str(u.category))) if u.undeclared else 0 for u in features]
        #: The bits that spell out each feature's category, paid the first time that it is used.
        self.spelling = np.array(spelling)[self.pool]
        #: About how many features the codeword chooses among: all that need no spelling, and
        #: those others that the list uses.
        self.choices = max(len(self.pool), sum(not u.undeclared for u in features))

    def grow(self, f: RatedList, max_terms: int) -> RatedList:
        """Add a term at the front or the back and polish, while that is worthwhile."""
        for _ in progress(range(max_terms - len(f.terms)), "Shortening the rules"):
            places = {(0, 0), (0, 1), (len(f.terms), 1 - f.default)}  # (position, label)
            longer = [
                self.with_new_term(f, position, label) for position, label in sorted(places)
            ]
            before = f.bound
            f = min(f, self.polish(min(longer, key=_by_bound)), key=_by_bound)
            if f.bound > _WORTHWHILE * before:
                break
        return f

    def shrink(self, f: RatedList) -> RatedList:
        """Drop the weakest term, while the others make up for it."""
        while len(f.terms) > 1:
            shorter = self.without_weakest(f)
            if shorter.bound >= f.bound:
                break
            f = shorter
        return f

    def exchange(self, f: RatedList, max_terms: int) -> RatedList:
        """Let a full list drop its weakest term and grow again, while that is worthwhile."""
        while len(f.terms) == max_terms:
            before = f.bound
            f = min(f, self.grow(self.without_weakest(f), max_terms), key=_by_bound)
            if f.bound > _WORTHWHILE * before:
                break
        return f

    def without_weakest(self, f: RatedList) -> RatedList:
        """Drop the term that is missed least, and polish."""
        rests = (f.terms[:i] + f.terms[i + 1 :] for i in range(len(f.terms)))
        return self.polish(min((self.rate(r, f.default) for r in rests), key=_by_bound))

    def with_new_term(self, f: RatedList, position: int, label: int) -> RatedList:
        """Return f with the best term of this label at this position, even if f was better."""
        earlier = f.terms[:position]
        later = f.terms[position:]
        slot = self.slot(earlier, label, later, f.default, f.price)
        if slot is None:
            return f
        starts = starting_weights(slot.X, slot.wanted, self.max_features)
        starts += starting_totals(slot.X, slot.wanted, self.max_features, self.totals)
        test = slot.best_test(starts)
        return self.rate([*earlier, Term(test.w, test.threshold, label), *later], f.default)

    def polish(self, f: RatedList) -> RatedList:
        """Improve or drop each term in turn, from the last, while that is worthwhile."""
        while True:
            before = f.bound
            for i in reversed(range(len(f.terms))):
                if i < len(f.terms):  # dropping one term can make others needless
                    f = self.with_term_mended(f, i)
            if f.bound > _WORTHWHILE * before:
                return f

    def with_term_mended(self, f: RatedList, i: int) -> RatedList:
        """Return the best of f, f without term i, and f with that term's test improved."""
        earlier = f.terms[:i]
        term = f.terms[i]
        later = f.terms[i + 1 :]
        options = [f, self.rate(earlier + later, f.default)]
        if slot := self.slot(earlier, term.label, later, f.default, f.price):
            test = slot.best_test([term.w])
            improved = Term(test.w, test.threshold, term.label)
            options.append(self.rate([*earlier, improved, *later], f.default))
        return min(options, key=_by_bound)

    def rounded_fit(self, max_terms: int, budget: int | None) -> RatedList:
        """Fit a list with free weights, and round one test after another to powers of two."""
        limits = Limits(max_terms, self.max_features, budget)
        f = fit_list(self.X, self.y, np.ones(len(self.y)), limits, self.rng)
        f = spoken_form(f)
        fitted = [Term(*term) for term in zip(f.weights, f.thresholds, f.labels.tolist())]
        rounded: list[Term] = []
        for i, term in enumerate(fitted):
            slot = self.slot(rounded, term.label, fitted[i + 1 :], f.default, _FIRST_PRICE)
            if slot and term.w.any():
                roundings = (slot.costed(powers_of_two(scale * term.w)) for scale in _SCALES)
                test = min(roundings, key=attrgetter("cost"))
                rounded.append(Term(test.w, test.threshold, term.label))
        return self.rate(rounded, f.default)

    def slot(
        self, earlier: list[Term], label: int, later: list[Term], default: int, price: float
    ) -> Slot | None:
        """Return the choice of a test between these terms, or None if none could be right.

        A row matters if no earlier term takes it, and the later ones give the other label.
        """
        matters = self.labels(later, default) != label
        spelling = self.spelling.copy()
        for term in earlier:
            matters &= ~self.fires(term)
        for term in earlier + later:
            spelling[term.w != 0] = 0
        wanted = self.y[matters] == label
        if not wanted.any():
            return None
        X = np.asfortranarray(self.X[matters])
        return Slot(X, wanted, price, spelling, self.choices, self.totals, self.max_features)

    def rate(self, terms: list[Term], default: int) -> RatedList:
        """Return the list with its bound, without last terms that only repeat the default."""
        while terms and terms[-1].label == default:
            terms = terms[:-1]
        errors_seen = int((self.labels(terms, default) != self.y).sum())
        errors = errors_seen * self.m // len(self.y)
        bits = len(self.codeword(terms, default))
        bound = binomial_tail_inverse(errors, self.m, self.delta, bits=bits)
        price = _errors_per_bit(errors, self.m, bound) * len(self.y) / self.m
        return RatedList(terms, default, bound, price)

    def has_idle_total(self, f: RatedList) -> bool:
        """Say whether the list uses a whole total, one of whose features changes no label."""
        rules = list_of(f.terms, f.default, len(self.pool))
        used = rules.weights != 0
        idle = used & (without_idle_weights(rules, self.X).weights == 0)
        totals = self.totals
        return any(
            totals[j] >= 0 and used[i, totals == totals[j]].all() for i, j in np.argwhere(idle)
        )

    def fires(self, term: Term) -> np.ndarray:
        return ordered_sums(term.w[None], self.X)[0] >= term.threshold

    def labels(self, terms: list[Term], default: int) -> np.ndarray:
        labels = np.full(len(self.y), default)
        for term in reversed(terms):  # earlier terms overrule
            labels[self.fires(term)] = term.label
        return labels

    def codeword(self, terms: list[Term], default: int) -> str:
        n = len(self.encoder.features)
        on_all_features = [term._replace(w=np.bincount(self.pool, term.w, n)) for term in terms]
        return encode_rules(self.encoder, list_of(on_all_features, default, n), totals=True)


def _errors_per_bit(errors: int, m: int, bound: float) -> float:
    """Return how many more errors would raise the bound as much as one more bit does.

    For a sample error q, the bound p nearly solves ``m kl(q, p) = bits + log2(1 / delta)``.
    Differentiate in q: one error is worth the log2 of the odds of p over the odds of q.
    """
    q = (errors + 0.5) / (m + 1)  # the halves keep q and p away from 0 and 1
    p = min(bound, (m + 0.5) / (m + 1))
    bits_per_error = math.log2(p / (1 - p)) - math.log2(q / (1 - q))
    return 1 / max(bits_per_error, 1 / _DEAREST_BIT)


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


def _promising_features(X: np.ndarray, y: np.ndarray, in_total: np.ndarray) -> np.ndarray:
    """Return those that vary or are in a total: if too many, the most correlated with y."""
    varies = (X != X[0]).any(axis=0)
    correlation = np.zeros(X.shape[1])
    correlation[varies] = np.abs((y - y.mean()) @ X[:, varies]) / X[:, varies].std(axis=0)
    useful = np.flatnonzero(varies | in_total)
    return np.sort(useful[np.argsort(-correlation[useful], kind="stable")[:_MOST_FEATURES]])
