"""The scikit-learn estimator of risk scores."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logit

from tdlcore._checks import check_choice, check_count
from tdlcore.learn import sql, text
from tdlcore.learn.fitting import risks
from tdlcore.learn.fitting.tidying import least_rows
from tdlcore.learn.inputs import Sample, Table, check_directions
from tdlcore.learn.rule_classifier import SlabClassifier, numbered
from tdlcore.models import DecisionList
from tdlcore.models.text import aligned, counted
from tdlcore.tables.columns import Column
from tdlcore.tables.conditions import Condition
from tdlcore.tables.encoding import Encoder

_MOST_POINTS = 100
_WEIGHTED = "A risk is a share of the rows' weights, so it differs from the share of the rows."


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

    def _set_reading(self, positive: Any, cutoff: Any) -> None:
        """Check and record whose risk the card gives, and from which risk on it flags."""
        is_number = isinstance(cutoff, Real) and not isinstance(cutoff, bool)
        if not (cutoff is None or is_number and 0 <= cutoff <= 1):
            raise ValueError(f"cutoff must be a risk from 0 to 1, or None, not {cutoff!r}")
        classes = self.classes_.tolist()
        if positive is not None:
            check_choice(positive, "positive", classes)
        self.positive_ = classes[-1 if positive is None else classes.index(positive)]
        self.cutoff_ = None if cutoff is None else float(cutoff)

    def _set_usual_reading(self, sizes: np.ndarray) -> None:
        """Take the reading from the settings, if the classes have so many rows."""
        given = self.positive is not None or self.monotonic_cst is not None
        self._set_reading(self.positive if given else self.classes_[rarest(sizes)], self.cutoff)

    @property
    def _positive_label(self) -> int:
        return self.classes_.tolist().index(self.positive_)

    def _fit_rules(self, encoder: Encoder, sample: Sample) -> Encoder:
        check_count(self.max_points, "max_points", most=_MOST_POINTS)
        self._set_usual_reading(np.bincount(sample.y, sample.counts))
        chosen, f, band_risks = risks.fit_card(
            encoder,
            sample._replace(y=(sample.y == self._positive_label).astype(np.int64)),
            self.max_conditions,
            self.max_points,
            _directions(self.monotonic_cst, encoder.columns),
            least_rows(sample.y, self.min_rows).min(),
        )
        self._set_list(f, chosen.transform(sample.table), sample, offered=None)
        self._set_risks(band_risks)._relabel()
        return chosen

    def _set_risks(self, risk: ArrayLike) -> Self:
        risk = np.c_[risk]
        by_class = np.where(self.classes_ == self.positive_, risk, 1 - risk)
        self.probabilities_ = by_class if len(self.classes_) > 1 else np.ones_like(risk)
        return self

    def _relabel(self) -> Self:
        """Give each band the likelier class, or else the one that the cutoff asks for."""
        own = self._positive_label
        labels = self.probabilities_.argmax(axis=1)
        if self.cutoff_ is not None and len(self.classes_) > 1:
            labels = np.where(self.probabilities_[:, own] >= self.cutoff_, own, 1 - own)
        rows, right = self.counts_.T
        self.counts_ = np.c_[rows, np.where(labels == self.list_.outcomes, right, rows - right)]
        self.list_ = replace(self.list_, labels=labels[:-1], default=labels[-1])
        return self

    def adopt(self, encoder: Encoder, f: DecisionList, X: Table, y: ArrayLike) -> Self:
        """Take the slabs of f, from the top down, as the bands, in place of a fit.

        Each band keeps its class, unless there is a ``cutoff``.
        """
        super().adopt(encoder, f, X, y)._set_usual_reading(np.unique(y, return_counts=True)[1])
        self._set_risks(list(map(risks.rounded, self.probabilities_[:, self._positive_label])))
        return self if self.cutoff is None else self._relabel()

    @property
    def n_conditions_(self) -> int:
        return self.n_weights_

    def with_cutoff(self, cutoff: float | None) -> Self:
        """Return a copy that has the same card and risks, but another cutoff."""
        moved = copy(self).set_params(cutoff=cutoff)
        moved._set_reading(self.positive_, cutoff)
        return moved._relabel()

    def points(self, X: Table) -> np.ndarray:
        """Return each row's total of points."""
        weights = self.function_.weights
        return self._in_batches(X, lambda C: (C @ weights).astype(np.int64))

    def decision_function(self, X: Table) -> np.ndarray:
        """Return the log-odds of ``classes_[1]`` for each row.

        They ignore ``cutoff``, so with one their sign need not agree with ``predict``.
        """
        return logit(self.predict_proba(X)[:, -1])

    def _lines(self) -> list[tuple[int, Condition]]:
        """Return the card's points and conditions, from the most points down."""
        lines = zip(self.function_.weights.tolist(), self.encoder_.features)
        return sorted(lines, key=lambda line: -line[0])

    def _notes(self) -> list[text.Pieces]:
        notes = text.notes_on_cells([condition for _, condition in self._lines()])
        return [[_WEIGHTED]] * self._weighted + notes

    def export_text(self) -> str:
        """Return the card and the bands, with the training rows of each. It is the model."""
        lines = [f"{counted(k, 'point')} if {text.in_words(c)}" for k, c in self._lines()]
        bands, name = self.export_table(), text.quote(self.positive_)
        columns = [
            ["total", *bands["total"]],
            [f"{'weighted ' * self._weighted}risk of {name}", *map(percent, bands["risk"])],
            ["class", *map(text.quote, bands["class"])],
            ["rows", *map(str, bands["rows"])],
            [f"of them {name}", *map(str, bands["cases"])],
        ]
        parts = lines or ["No condition earns points."], aligned(columns)
        return "\n\n".join(map("\n".join, [*parts, map(text.wrap, self._notes())])).rstrip()

    def export_card(self) -> pd.DataFrame:
        """Return the card as a table, with the columns ``condition`` and ``points``."""
        lines = [(text.in_words(condition), points) for points, condition in self._lines()]
        return pd.DataFrame(lines, columns=["condition", "points"])

    def export_table(self) -> pd.DataFrame:
        """Return the bands as a table, indexed as ``apply`` numbers them.

        Its columns are ``total``, ``risk``, ``class``, ``rows`` and ``cases``, the rows that
        are ``positive``. The sentences that belong with it are in ``attrs["notes"]``.
        """
        ends = [self.function_.weights.sum() + 1, *self.list_.thresholds.tolist(), 0]
        rows, right = self.counts_.T
        columns = {
            "total": [f"{b} to {a - 1}" if b < a - 1 else str(b) for a, b in pairwise(ends)],
            "risk": self.probabilities_[:, self._positive_label],
            "class": self.rule_classes_.tolist(),
            "rows": rows,
            "cases": np.where(self.rule_classes_ == self.positive_, right, rows - right),
        }
        table = pd.DataFrame(columns).rename_axis("band")
        table.attrs["notes"] = list(map(" ".join, self._notes()))
        return table

    def export_sql(self, value: str = "class") -> str:
        """Return one SQL expression for the ``"class"``, the ``"risk"`` or the ``"points"``.

        It runs where the SQL of :class:`DecisionListClassifier` does.
        """
        check_choice(value, "value", ("class", "risk", "points"))
        totals = np.arange(self.function_.weights.sum() + 1)
        bands = (totals[:, None] < self.list_.thresholds).sum(axis=1)
        values = totals if value == "points" else self.export_table()[value][bands]
        return sql.by_total(self._lines(), values.tolist())

    def _tables(self) -> list[pd.DataFrame]:
        return [self.export_card(), numbered(self.export_table())]


def rarest(sizes: np.ndarray) -> int:
    """Return the label of the class with the fewest rows, or in a tie the later one."""
    return len(sizes) - 1 - int(np.argmin(sizes[::-1]))


def percent(risk: float) -> str:
    """Write a rounded risk exactly.

    >>> percent(0.57), percent(0.0042), percent(1.0)
    ('57%', '0.42%', '100%')
    """
    return f"{(Decimal(repr(round(risk, 12))) * 100).normalize():f}%"


def _directions(constraints: Any, columns: tuple[Column, ...]) -> dict[str, int]:
    """Return, by name, the direction in which the risk may move with some columns."""
    named = {column.name: column for column in columns}
    given = check_directions({} if constraints is None else constraints)
    if isinstance(given, list):
        if len(given) != len(named):
            raise ValueError(f"monotonic_cst must be a dict, or have {len(named)} entries")
        given = dict(zip(named, given))
    for name, direction in given.items():
        if name not in named:
            raise ValueError(f"monotonic_cst names {name!r}, which is no column of X")
        if direction and not named[name].numeric and named[name].categories != (False, True):
            raise ValueError(f"monotonic_cst is set for {name!r}, which has categories")
    return given
