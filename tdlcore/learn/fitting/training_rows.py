"""Step 1, prepare: merge equal rows, clip extreme values, and standardise."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from tdlcore.algorithms.scaling import Scaling, standardise

# New rows often equal old ones if the columns' values allow at most this many combinations
# for each row of the sample.
_COMBINATIONS_PER_ROW = 100
_BLOCK = 500  # columns are scored at a time, since each product makes a copy


@dataclass(frozen=True)
class TrainingRows:
    """Distinct labelled rows in a scrambled order, with their standardised features.

    Attributes
    ----------
    X, y
        The rows in their own units, and their labels.
    weight
        How many examples each row counts as.
    columns
        The columns of X that are worth a weight.
    scaling
        How those columns were standardised.
    points
        The standardised columns, and then a column of ones for the threshold, in float32.
    repeats
        Whether new rows will often equal old ones. If so, each copy of a row is evidence of
        its own. If not, copies still weigh more than a single row, but they share a fold, and
        the weights are scaled so that ``size`` counts distinct rows only.
    """

    X: np.ndarray
    y: np.ndarray
    weight: np.ndarray
    columns: np.ndarray
    scaling: Scaling
    points: np.ndarray
    repeats: bool

    @classmethod
    def of(cls, X: np.ndarray, y: np.ndarray, weight: np.ndarray, most_per_class: int) -> Self:
        """Prepare a sample. The result does not depend on the order of its rows."""
        rows, weight = distinct_sample(X, y, weight, most_per_class)
        X = X[rows]
        scaling, Z = standardise(X, weight)
        columns = distinct_columns(Z)
        log_combinations = sum(np.log(len(np.unique(X[:, j]))) for j in columns)
        repeats = bool(log_combinations <= np.log(_COMBINATIONS_PER_ROW * weight.sum()))
        if not repeats:
            weight = weight / weight.mean()
        points = np.column_stack([Z.astype(np.float32), np.ones(len(Z), np.float32)])
        everything = cls(X, y[rows], weight, np.arange(X.shape[1]), scaling, points, repeats)
        return everything.keeping(columns)

    @property
    def size(self) -> float:
        """The number of examples that the rows count as."""
        return float(self.weight.sum())

    @property
    def classes(self) -> np.ndarray:
        """The labels that occur, from the lightest to the heaviest."""
        return classes_by_weight(self.y, self.weight)

    def keeping(self, features: np.ndarray) -> Self:
        """Return the same rows with only these of their standardised features."""
        return replace(
            self,
            columns=self.columns[features],
            scaling=Scaling(self.scaling.centre[features], self.scaling.spread[features]),
            points=self.points.take(np.append(features, -1), axis=1),
        )

    def telling(self, most: int) -> Self:
        """Return the same rows with at most so many features: those that go most with y."""
        return self.keeping(most_telling(self.points[:, :-1], self.y, self.weight, most))

    def held_out(self, folds: int) -> np.ndarray:
        """Return the (folds, m) weight that each fold holds out of each row.

        The examples are lined up class by class, and dealt to the folds like cards. If rows
        repeat, each copy is a card, so that one row can be shared among several folds.
        """
        order = np.argsort(self.y, kind="stable")
        cards = (
            np.maximum(1, self.weight[order].round()) if self.repeats else np.ones(len(order))
        )
        dealt = np.append(0, np.cumsum(cards))
        received = (dealt + np.arange(folds)[:, None]) // folds  # by each fold, so far
        shares = np.empty((folds, len(order)))
        shares[:, order] = np.diff(received) / cards
        return shares * self.weight


def classes_by_weight(y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Return the labels that occur, from the lightest to the heaviest. A tie favours 0."""
    totals = np.bincount(y, weight)
    return np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)][::-1]


def distinct_sample(
    X: np.ndarray | pd.DataFrame, y: np.ndarray, weight: np.ndarray, most_per_class: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return one index for each distinct example, in order of a hash, and its total weight.

    Only the first rows of each class are kept, reweighted to keep the classes' shares.
    """
    hashes = pd.util.hash_pandas_object(pd.DataFrame(X, copy=False).set_index(y), index=True)
    _, rows, copy_of = np.unique(hashes.to_numpy(), return_index=True, return_inverse=True)
    weight = np.bincount(copy_of, weight)
    labels = y[rows]
    kept = pd.Series(labels).groupby(labels).cumcount().to_numpy() < most_per_class
    if not kept.all():
        before = np.bincount(labels, weight) / weight.sum()
        rows, labels, weight = rows[kept], labels[kept], weight[kept]
        after = np.bincount(labels, weight) / weight.sum()
        weight = weight * before[labels] / after[labels]
    return rows, weight / min(1, weight.mean())  # a distinct row is at least one example


def most_telling(Z: np.ndarray, y: np.ndarray, weight: np.ndarray, most: int) -> np.ndarray:
    """Return the columns whose values, or distances from the mean, go most with some label.

    Z must be centred.
    """
    if Z.shape[1] <= most:
        return np.arange(Z.shape[1])
    member = np.unique(y)[:, None] == y
    pull = weight * (member - np.average(member, 1, weight, keepdims=True))
    telling = [
        np.maximum(np.abs(pull @ B), np.abs(pull @ np.abs(B))).max(axis=0) / B.std(axis=0)
        for B in np.array_split(Z, 1 + Z.shape[1] // _BLOCK, axis=1)
    ]
    return np.sort(np.argsort(-np.concatenate(telling))[:most])


def distinct_columns(Z: np.ndarray) -> np.ndarray:
    """Return the columns that are neither constant nor the same as another."""
    found: dict[bytes, int] = {}
    for j, column in enumerate(Z.T):
        differs = column != column[0]
        if not differs.any():
            continue
        if (column[differs] == column[differs][0]).all():
            # Of two columns that split the rows alike, such as "no" and "yes", keep the later.
            found[differs.tobytes()] = j
        else:
            found.setdefault(column.astype(np.float32).tobytes(), j)
    return np.array(sorted(found.values()), dtype=np.intp)
