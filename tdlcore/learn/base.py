"""What all the estimators share: from a table and class names to a matrix and labels."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from tdlcore._labels import check_two_classes
from tdlcore.learn.inputs import Table, as_counts, check_labels, check_table, check_weights
from tdlcore.models import DecisionList, DecisionTree
from tdlcore.tables.encoding import Encoder

_BATCH_CELLS = 5_000_000  # encoded at a time, since a column may have thousands of categories
_MOST_REPEATED = 2_000_000  # cells. Beyond, the copies of a row share its count among them


class Sample(NamedTuple):
    """Labelled rows with positive weights, and how many of the user's rows each stands for."""

    table: pd.DataFrame
    y: np.ndarray
    weights: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(
        cls, table: pd.DataFrame, y: np.ndarray, weights: np.ndarray, counts: np.ndarray
    ) -> Self:
        """Repeat each row as often as it is counted. A row of weight 0 is left out."""
        counts = counts * (weights > 0)
        most = max(len(y), _MOST_REPEATED // (table.shape[1] + 10))
        copies = np.ceil(counts * min(1, most / counts.sum())).astype(np.intp)
        if (copies == 1).all():
            return cls(table, y, weights, counts)
        rows = np.repeat(np.arange(len(y)), copies)
        return cls(
            table.iloc[rows], y[rows], weights[rows] / copies[rows], counts[rows] / copies[rows]
        )

    @property
    def weighted(self) -> bool:
        """Whether some of the user's rows weigh more than others."""
        each = self.weights / self.counts
        return not np.allclose(each, each[0], rtol=1e-12, atol=0)


class TableClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A classifier of tables that is an encoder followed by a model."""

    @abstractmethod
    def _fit_model(self, encoder: Encoder, sample: Sample) -> Encoder:
        """Fit the model, and return its encoder."""

    @property
    @abstractmethod
    def _model(self) -> DecisionList | DecisionTree:
        """The fitted model, on the encoded features."""

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from a table or array X, and the class y of each row.

        Weights that are all whole numbers are counts: a row of weight k acts as k equal rows.
        Of other weights only the ratios matter, and m rows are m examples. A row of weight 0
        is left out. X and y are matched by position, whatever their pandas indexes say.
        """
        # A fit that fails must not leave the old rules in force.
        self.__dict__.pop("encoder_", None)
        table = check_table(self, X, reset=True)
        labels, self.classes_ = check_labels(y, len(table))
        if not self.__sklearn_tags__().classifier_tags.multi_class:
            check_two_classes(self.classes_)
        class_weight = getattr(self, "class_weight", None)  # a tree has none
        weights = check_weights(sample_weight, class_weight, labels, self.classes_.tolist())
        sample = Sample.of(table, labels, weights, as_counts(sample_weight, len(labels)))
        self.encoder_ = self._fit_model(Encoder.fit(sample.table), sample)
        return self

    def apply(self, X: Table) -> np.ndarray:
        """Return the rule or leaf that takes each row, counting from 0 in the printed order."""
        check_is_fitted(self)
        return self._in_batches(X, self._model.apply)

    def _in_batches(self, X: Table, work: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Return what ``work`` makes of the encoded rows."""
        table = check_table(self, X)
        size = max(1, _BATCH_CELLS // max(1, len(self.encoder_.features)))
        batches = (table.iloc[i : i + size] for i in range(0, len(table), size))
        return np.concatenate([work(self.encoder_.transform(batch)) for batch in batches])

    @property
    @abstractmethod
    def rule_classes_(self) -> np.ndarray:
        """The class that each rule or leaf gives, as ``apply`` numbers them."""

    def predict(self, X: Table) -> np.ndarray:
        """Return the class that the printed rules give to each row."""
        taken = self.apply(X)
        return self.rule_classes_[taken]

    @property
    def used_columns_(self) -> list[str]:
        """The names of the columns on which a prediction depends, in the table's order."""
        check_is_fitted(self)
        used = self.encoder_.used_by(self._model.weights)
        return list(dict.fromkeys(feature.column.name for feature in used))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "encoder_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def tally(
    taken: np.ndarray, y: np.ndarray, shape: tuple[int, int], weights: np.ndarray | None = None
) -> np.ndarray:
    """Return the (rules, classes) number, or weight, of each label among each rule's rows."""
    rules, classes = shape
    return np.bincount(classes * taken + y, weights, rules * classes).reshape(shape)


def all_and_right(tallies: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Return for each rule its total tally, and the part that has the rule's own label."""
    return np.c_[tallies.sum(axis=1), tallies[np.arange(len(outcomes)), outcomes]]
