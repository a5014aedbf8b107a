"""The scikit-learn estimator of risk scores."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logit

from tdlcore._checks import check_count
from tdlcore.learn import card, sql
from tdlcore.learn.base import Sample
from tdlcore.learn.conditions import Offer, with_positive_points
from tdlcore.learn.fitting import risks
from tdlcore.learn.fitting.tidying import least_rows
from tdlcore.learn.inputs import Table, check_directions, check_labels, check_table, plain_value
from tdlcore.learn.rule_classifier import SlabClassifier, numbered
from tdlcore.models import DecisionList, MultilevelFunction
from tdlcore.tables.columns import Column
from tdlcore.tables.conditions import Condition, ConditionEncoder
from tdlcore.tables.encoding import Encoder

#: The conditions are chosen on no more distinct rows than this, half from each class.
MOST_ROWS = 12_000
_MOST_POINTS = 100


class RiskScoreClassifier(SlabClassifier):
    """A card of points for a few yes/no conditions, and a table from their total to a risk.

    It is a multilevel function of the conditions, with a risk for each slab, or *band*. It
    takes the same tables as :class:`DecisionListClassifier`, with two classes, and has the
    same methods and attributes. Its rules are the bands, from the highest total down.

    Parameters
    ----------
    max_conditions : int
        The most conditions on the card.
    max_points : int
        The most points for one condition, up to 100.
    monotonic_cst : dict, Series, array of shape (columns,) or None
        For each column: 1 if the risk of ``positive`` may only rise with it, -1 if it may only
        fall, and 0 if it is free. A dict or Series goes by name, and may leave columns out. A
        column of categories must be free.
    class_weight : dict, "balanced" or None
        A weight for each class, or weights that give the classes equal totals. The risks are
        then shares of weight and not of rows. To flag more rows, prefer ``cutoff``.
    random_state : int or None
        It has no effect, since the search draws no random numbers.
    positive : class name or None
        The class whose risk the points raise. By default it is the rarer one, as in a report.
        In a tie, or if ``monotonic_cst`` is given, it is the later of ``classes_``.
    cutoff : float or None
        The least risk at which ``predict`` says ``positive``. By default it says the likelier
        class, which for a rare outcome may be the same in every band. With a cutoff, the sign
        of ``decision_function``, which stays the log-odds, need not agree with ``predict``.
    min_rows : int or None
        The fewest training rows in a band, or in a category that the card names. By default
        it is 10, or fewer in a small table.

    Attributes
    ----------
    function_ : MultilevelFunction
        The points, the least total of each band but the lowest, and the label of each band.
    n_conditions_ : int
        The number of conditions on the card.
    positive_ : class name
        The class whose risk is given.
    cutoff_ : float or None
        The cutoff in force. To move it after the fit, use ``with_cutoff``.

    Notes
    -----
    A band's risk is its share of ``positive`` rows, drawn a little towards a logistic curve and
    towards one half if it has few. Bands are joined until the risks rise. The rows that chose
    the conditions flatter them, so the risks are shrunk towards their mean, by as much as the
    search could have gained on noise, and then rounded as printed. The conditions are chosen on
    at most 6,000 distinct rows of each class, and the risks are counted on all rows.

    A condition must pay a price that grows with the number on offer. If the best card does no
    better than chance would, the card is empty and every row gets the same risk. Below 50
    rows the prices are lower, so that a small example can have a card.

    Examples
    --------
    >>> age = np.arange(1200) % 60 + 20
    >>> X = pd.DataFrame({"age": age, "smoker": np.arange(1200) // 60 % 2 == 1})
    >>> ill = np.arange(1200) // 120 < 1 + 4 * (age >= 60) + 2 * X["smoker"]
    >>> print(RiskScoreClassifier().fit(X, ill).export_text())
    2 points if age >= 60
    1 point if smoker = True
    <BLANKLINE>
    total  risk of True  class  rows  of them True
        3           69%   True   200           140
        2           49%  False   200           100
        1           30%  False   400           120
        0           11%  False   400            40
    ...
    """

    def __init__(
        self,
        max_conditions: int = 5,
        max_points: int = 5,
        monotonic_cst: Mapping[str, int] | ArrayLike | None = None,
        class_weight: dict[Any, float] | str | None = None,
        random_state: int | None = None,
        *,
        positive: Any = None,
        cutoff: float | None = None,
        min_rows: int | None = None,
    ) -> None:
        self.max_conditions = max_conditions
        self.max_points = max_points
        self.monotonic_cst = monotonic_cst
        self.class_weight = class_weight
        self.random_state = random_state
        self.positive = positive
        self.cutoff = cutoff
        self.min_rows = min_rows

    def _check_settings(self) -> None:
        check_count(self.max_conditions, "max_conditions")
        check_count(self.max_points, "max_points", most=_MOST_POINTS)

    def _set_reading(self, positive: Any, cutoff: Any) -> None:
        """Check and record whose risk the card gives, and from which risk on it flags."""
        is_number = isinstance(cutoff, Real) and not isinstance(cutoff, bool)
        if not (cutoff is None or is_number and 0 <= cutoff <= 1):
            raise ValueError(f"cutoff must be a risk from 0 to 1, or None, not {cutoff!r}")
        classes = self.classes_.tolist()
        if positive is not None and plain_value(positive) not in classes:
            raise ValueError(f"positive must be one of {classes}, not {positive!r}")
        self.positive_ = classes[-1 if positive is None else classes.index(positive)]
        self.cutoff_ = None if cutoff is None else float(cutoff)

    def _usual_positive(self, sizes: np.ndarray) -> Any:
        """Return the class whose risk is given, if the classes have so many rows."""
        if self.positive is not None or self.monotonic_cst is not None:
            return self.positive
        return self.classes_[rarest(sizes)]

    def _fit_rules(self, encoder: Encoder, sample: Sample) -> Encoder:
        table, y, weights, counts = sample
        self._set_reading(self._usual_positive(np.bincount(y, counts)), self.cutoff)
        least = least_rows(y, self.min_rows).min()
        at_risk = (y == self._positive_label).astype(np.int64)
        chosen, points, offered = self._choose_card(encoder, table, at_risk, weights, least)
        C = chosen.transform(table)
        totals = (C @ points).astype(np.int64)
        bands = risks.bands(totals, at_risk, weights, least, len(points), offered)
        probabilities = self._by_class(bands.risks)
        f = MultilevelFunction(points, bands.thresholds, self._band_labels(probabilities))
        chosen, f = _turned_round(chosen, risks.without_idle_conditions(f, C), table, least)
        self._set_list(f.to_list(), chosen.transform(table), sample, offered=None)
        self._set_probabilities(_other_way_up(probabilities))
        return chosen

    def _choose_card(
        self,
        encoder: Encoder,
        table: pd.DataFrame,
        at_risk: np.ndarray,
        weights: np.ndarray,
        least: int,
    ) -> tuple[ConditionEncoder, np.ndarray, int]:
        """Return the conditions, their points of either sign, and how many were on offer."""
        directions = _directions(self.monotonic_cst, encoder.columns)

        def regression(offer: Offer) -> np.ndarray:
            signs = np.array([_sign(c, directions[c.column]) for c in offer.encoder.conditions])
            return risks.real_weights(
                offer.C, offer.y, offer.weight, self.max_conditions, signs
            )

        offer = Offer.of(encoder, table, at_risk, weights, least, MOST_ROWS)
        w = regression(offer)
        offered = len(w)
        offer, w = offer.only(w != 0), w[w != 0]
        kept = risks.beyond_chance(offer.encoder.truths(table), at_risk, weights, offered)
        if not kept.all():
            offer = offer.only(kept)
            w = regression(offer)
        points = risks.whole_points(w, offer.C, offer.y, offer.weight, self.max_points)
        offer, points = offer.only(points != 0), points[points != 0]
        merits = risks.log_likelihoods(points, offer.C, offer.y, offer.weight)
        return offer.with_better_cuts(merits), points, offered

    def _by_class(self, risk: np.ndarray) -> np.ndarray:
        """Return the (bands, classes) probabilities that go with these risks."""
        if len(self.classes_) == 1:
            return np.ones((len(risk), 1))
        return np.c_[1 - risk, risk] if self._positive_label else np.c_[risk, 1 - risk]

    def _band_labels(self, probabilities: np.ndarray) -> np.ndarray:
        if self.cutoff_ is None or len(self.classes_) == 1:
            return probabilities.argmax(axis=1)
        flagged = probabilities[:, self._positive_label] >= self.cutoff_
        return np.where(flagged, self._positive_label, 1 - self._positive_label)

    @property
    def _positive_label(self) -> int:
        return self.classes_.tolist().index(self.positive_)

    def adopt(self, encoder: Encoder, f: DecisionList, X: Table, y: ArrayLike) -> Self:
        """Take the slabs of f, from the top down, as the bands, in place of a fit.

        Each band keeps its class, unless there is a ``cutoff``.
        """
        sizes = np.bincount(check_labels(y, len(check_table(self, X, reset=True)))[0])
        super().adopt(encoder, f, X, y)._set_reading(self._usual_positive(sizes), self.cutoff)
        shares = self.probabilities_[:, self._positive_label]
        self._set_probabilities(self._by_class(np.array(list(map(risks.rounded, shares)))))
        return self if self.cutoff is None else self._relabel()

    @property
    def n_conditions_(self) -> int:
        return self.n_weights_

    def with_cutoff(self, cutoff: float | None) -> Self:
        """Return a copy that has the same card and risks, but another cutoff."""
        moved = copy(self).set_params(cutoff=cutoff)
        moved._set_reading(self.positive_, cutoff)
        return moved._relabel()

    def _relabel(self) -> Self:
        """Give each band the class that the cutoff asks for."""
        labels = self._band_labels(self.probabilities_)
        rows, right = self.counts_.T
        self.counts_ = np.c_[
            rows, np.where(labels == self._rules().labels, right, rows - right)
        ]
        self.list_ = replace(self.function_, labels=_other_way_up(labels)).to_list()
        self._set_probabilities(self.probabilities_)
        return self

    def points(self, X: Table) -> np.ndarray:
        """Return each row's total of points."""
        weights = self.function_.weights
        return self._in_batches(X, lambda C: (C @ weights).astype(np.int64))

    def decision_function(self, X: Table) -> np.ndarray:
        """Return the log-odds of ``classes_[1]`` for each row.

        They ignore ``cutoff``, so with one their sign need not agree with ``predict``.
        """
        return logit(self.predict_proba(X)[:, -1])

    def _card(self) -> card.Card:
        f = self.function_
        rows, right = self.counts_.T
        labels = self._rules().labels
        return card.Card(
            lines=sorted(
                zip(f.weights.tolist(), self.encoder_.features), key=lambda line: -line[0]
            ),
            least_totals=[*_other_way_up(f.thresholds).tolist(), 0],
            risks=self.probabilities_[:, self._positive_label].tolist(),
            classes=self.classes_[labels].tolist(),
            rows=rows.tolist(),
            cases=np.where(labels == self._positive_label, right, rows - right).tolist(),
            positive=self.positive_,
            weighted=self._weighted,
        )

    def export_text(self) -> str:
        """Return the card and the bands, with the training rows of each. It is the model."""
        return self._card().to_text()

    def export_card(self) -> pd.DataFrame:
        """Return the card as a table, with the columns ``condition`` and ``points``."""
        return self._card().points_table()

    def export_table(self) -> pd.DataFrame:
        """Return the bands as a table, indexed as ``apply`` numbers them.

        Its columns are ``total``, ``risk``, ``class``, ``rows`` and ``cases``, the rows that
        are ``positive``. The sentences that belong with it are in ``attrs["notes"]``.
        """
        return self._card().bands_table()

    def export_sql(self, value: str = "class") -> str:
        """Return one SQL expression for the ``"class"``, the ``"risk"`` or the ``"points"``.

        It runs where the SQL of :class:`DecisionListClassifier` does.
        """
        found = self._card()
        by_band = {"class": found.classes, "risk": found.risks}
        if value not in (*by_band, "points"):
            raise ValueError(f"value must be 'class', 'risk' or 'points', not {value!r}")
        totals = range(sum(points for points, _ in found.lines) + 1)
        values = [by_band[value][found.band(t)] if value in by_band else t for t in totals]
        return sql.by_total(found.lines, values)

    def _tables(self) -> list[pd.DataFrame]:
        return [self.export_card(), numbered(self.export_table())]


def rarest(sizes: np.ndarray) -> int:
    """Return the label of the class with the fewest rows, or in a tie the later one."""
    return len(sizes) - 1 - int(np.argmin(sizes[::-1]))


def _other_way_up(by_band: np.ndarray) -> np.ndarray:
    """Convert the order of the bands: a multilevel function's go up, and rules go down."""
    return by_band[::-1]


def _turned_round(
    encoder: ConditionEncoder, f: MultilevelFunction, table: pd.DataFrame, least: int
) -> tuple[ConditionEncoder, MultilevelFunction]:
    """Return the same card with positive points only."""
    encoder, (points,), (rise,) = with_positive_points(encoder, f.weights[None], table, least)
    return encoder, MultilevelFunction(points, f.thresholds + rise, f.labels)


def _directions(constraints: Any, columns: tuple[Column, ...]) -> dict[Column, int]:
    """Return the direction in which the risk may move with each column."""
    names = [column.name for column in columns]
    given = {} if constraints is None else check_directions(constraints)
    if isinstance(given, dict):
        if unknown := sorted(set(given) - set(names)):
            raise ValueError(f"monotonic_cst names {unknown}, which are no columns of X")
        given = [given.get(name, 0) for name in names]
    if len(given) != len(names):
        raise ValueError(f"monotonic_cst must be a dict, or have {len(names)} entries")
    for column, direction in zip(columns, given):
        if direction and not column.numeric and column.categories != (False, True):
            raise ValueError(f"monotonic_cst is set for {column.name!r}, which has categories")
    return dict(zip(columns, given))


def _sign(condition: Condition, direction: int) -> int:
    """Return the sign that an offered condition's points must have, or 0 if they are free.

    False comes before True, and an empty cell has no place in the order.
    """
    if condition.kind == "from":
        return direction
    return direction * ((True in condition.categories) - (False in condition.categories))
