"""What every method is given, and how those that hold nothing out count their errors."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from tdlcore import bounds
from tdlcore.certificates.evidence import Evidence, counted_errors
from tdlcore.certificates.groups import first_rows
from tdlcore.certificates.recall import Order
from tdlcore.certificates.result import Certificate
from tdlcore.learn import DecisionListClassifier
from tdlcore.tables.encoding import Encoder


class Split(NamedTuple):
    """All that is drawn at random: the rows that are held out, and the seed of the fit."""

    held_out: np.ndarray
    groups: np.ndarray | None
    seed: int

    @classmethod
    def draw(
        cls, m: int, groups: np.ndarray | None, share: float, rng: np.random.Generator
    ) -> Self:
        """Mark a random share of m rows, or the rows of that share of their numbered groups."""
        units = np.arange(m) if groups is None else groups
        drawn = rng.permutation(units.max() + 1)
        held_out = np.isin(units, drawn[: max(1, round(share * len(drawn)))])
        return cls(held_out, groups, int(rng.integers(2**31)))


class Task(NamedTuple):
    """The checked arguments of ``certify``.

    The encoder has seen every row, so no prediction may depend on it unless it is paid for.
    """

    table: pd.DataFrame
    labels: np.ndarray
    classes: np.ndarray
    encoder: Encoder
    split: Split
    max_terms: int
    max_features: int | None
    given: Any = None  # the user's estimator
    order: Order | None = None

    @property
    def y(self) -> np.ndarray:
        """The class name of each row."""
        return self.classes[self.labels]

    def estimator(self) -> Any:
        """Return a new, unfitted classifier with the user's settings."""
        model = DecisionListClassifier(self.max_terms, self.max_features)
        model = model if self.given is None else clone(self.given)
        return (
            model
            if model.random_state is not None
            else model.set_params(random_state=self.split.seed)
        )

    def evidence(self, rows: np.ndarray | slice, bits: int = 0) -> Evidence:
        """Return these rows as evidence."""
        groups = None if self.split.groups is None else self.split.groups[rows]
        return Evidence(self.table.iloc[rows], self.y[rows], groups, bits)

    def with_independent_rows(self) -> Self:
        """Return the task on one random row of each group.

        If a class is lost, the other becomes label 0. That costs nothing, since every method
        charges the same for both constants.
        """
        held_out, groups, seed = self.split
        if groups is None:
            return self
        shuffled = np.random.default_rng(seed).permutation(len(groups))
        rows = np.sort(shuffled[first_rows(groups[shuffled], len(groups))])
        table = self.table.iloc[rows]
        present, labels = np.unique(self.labels[rows], return_inverse=True)
        return self._replace(
            table=table,
            labels=labels,
            classes=self.classes[present],
            encoder=Encoder.fit(table),
            split=Split(held_out[rows], None, seed),
        )

    def count_errors(self, model: Any, method: str, delta: float) -> Certificate:
        """Count the errors on all the rows by name, as a user would. The bound is still 1."""
        result = counted_errors(
            model, method, delta, model.predict(self.table) != self.y, self.y
        )
        m = len(self.labels)
        n = len(self.encoder.features)
        if not m > n > 0:
            return result
        gap = bounds.list_bound(m, n, max(1, len(model.list_)), delta, free=True)
        return replace(result, slides_bound=result.errors / m + gap)
