"""The conditions that a search is offered, and the few that its result keeps."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from tdlcore._progress import progress
from tdlcore.learn.fitting.thresholds import better_thresholds
from tdlcore.learn.fitting.training_rows import (
    distinct_columns,
    distinct_sample,
    most_telling,
)
from tdlcore.tables.conditions import (
    Condition,
    ConditionEncoder,
    cut_between,
    rare_categories,
    worth_trying,
)
from tdlcore.tables.encoding import Encoder

#: A search is offered no more conditions than this: those that go most with the label.
MOST_CONDITIONS = 1500

_SHARE_OF_GAIN = 0.75  # that a moved cut must keep. The rest may go for a rounder number


class Offer(NamedTuple):
    """Conditions, and the distinct rows on which a search may try them. C has their truths."""

    encoder: ConditionEncoder
    table: pd.DataFrame
    C: np.ndarray
    y: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(
        cls,
        encoder: Encoder,
        table: pd.DataFrame,
        y: np.ndarray,
        weight: np.ndarray,
        least: int,
        most_rows: int,
    ) -> Self:
        """Take a sample of the rows. A category of fewer than ``least`` rows is never named."""
        columns = progress(encoder.columns, "Finding conditions")
        rows, weight = distinct_sample(table, y, weight, most_rows // len(np.unique(y)))
        y = y[rows]
        kept: list[Condition] = []
        C = np.zeros((len(rows), 0), dtype=bool)
        for column, (_, cells) in zip(columns, table.items()):
            offered = tuple(worth_trying(column, cells, least, (rows, y, weight)))
            sample = cells.iloc[rows].to_frame(column.name)
            truths = ConditionEncoder((column,), offered).truths(sample)
            distinct = distinct_columns(truths)
            kept += [offered[j] for j in distinct]
            C = np.hstack([C, truths[:, distinct]])
            if len(kept) > 2 * MOST_CONDITIONS:  # thin them as they come, to bound the memory
                kept, C = _most_telling(kept, C, y, weight)
        kept, C = _most_telling(kept, C, y, weight)
        return cls(
            ConditionEncoder(encoder.columns, tuple(kept)), table.iloc[rows], C, y, weight
        )

    def only(self, used: np.ndarray) -> Self:
        """Return the offer of just the conditions that are marked."""
        conditions = tuple(self.encoder.conditions[j] for j in np.flatnonzero(used))
        encoder = ConditionEncoder(self.encoder.columns, conditions)
        return self._replace(encoder=encoder, C=self.C[:, used])

    def with_better_cuts(self, merits: Callable[[np.ndarray], np.ndarray]) -> ConditionEncoder:
        """Move each cut to a round number that does clearly better, if there is one.

        ``merits`` says how well each row is served, given the truths of the conditions.
        """
        conditions = list(self.encoder.conditions)
        C = self.C.astype(np.int64)
        for j, (column, kind, cut, *_) in enumerate(self.encoder.conditions):
            if kind != "from":
                continue
            values = column.values(self.table.iloc[:, self.encoder.columns.index(column)])
            this = np.arange(len(conditions)) == j
            stakes = self.weight * merits(C | this) - self.weight * merits(C & ~this)
            if better := better_thresholds(values, stakes, cut, _SHARE_OF_GAIN):
                conditions[j] = cut_between(column, *better)
                C[:, j] = values >= conditions[j].cut
        return ConditionEncoder(self.encoder.columns, tuple(conditions))


def _most_telling(
    conditions: list[Condition], C: np.ndarray, y: np.ndarray, weight: np.ndarray
) -> tuple[list[Condition], np.ndarray]:
    if len(conditions) <= MOST_CONDITIONS:
        return conditions, C
    best = most_telling(C - C.mean(axis=0, dtype=np.float32), y, weight, MOST_CONDITIONS)
    return [conditions[j] for j in best], C[:, best]


def with_positive_points(
    encoder: ConditionEncoder, points: np.ndarray, table: pd.DataFrame, least: int
) -> tuple[ConditionEncoder, np.ndarray, np.ndarray]:
    """Turn conditions round where their (s, n) points are negative, and drop the unused.

    Return the new encoder, the points on it, and how much each of the s totals has risen.
    No category is named that has fewer than ``least`` rows of the table.
    """
    both = (
        np.stack([points, -points], axis=-1).clip(0).reshape(len(points), 2 * points.shape[1])
    )
    conditions = []
    for condition in encoder.conditions:
        cells = table.iloc[:, encoder.columns.index(condition.column)]
        rare = rare_categories(condition.column, cells, least)
        conditions += [condition, condition.opposite(rare)]
    used = np.flatnonzero(both.any(axis=0))
    turned = ConditionEncoder(encoder.columns, tuple(conditions[j] for j in used))
    return turned, both[:, used], (-points).clip(0).sum(axis=1)
