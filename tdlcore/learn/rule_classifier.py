"""The estimators whose model is a decision list: predicting, and writing out the rules."""

import html
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from tdlcore._checks import check_count
from tdlcore.learn import sql, stored, text
from tdlcore.learn.base import Sample, TableClassifier, all_and_right, tally
from tdlcore.learn.fitting.calibration import gain_of_list_by_chance, led_by, shrunk
from tdlcore.learn.fitting.tidying import least_rows
from tdlcore.learn.inputs import Table, check_labels, check_table
from tdlcore.learn.rules import Rules
from tdlcore.models import DecisionList, MultilevelFunction, storage
from tdlcore.models.lists import list_of, spoken_form, standard_form
from tdlcore.models.text import counted
from tdlcore.tables.encoding import Encoder


class RuleClassifier(TableClassifier):
    """A classifier of tables that is an encoder followed by a decision list."""

    # The pickles of earlier releases lack these.
    min_rows: int | None = None
    _weighted = False
    adopted_ = False

    @abstractmethod
    def _check_settings(self) -> None:
        """Refuse a bad argument of the constructor, by its name."""

    @abstractmethod
    def _fit_rules(self, encoder: Encoder, sample: Sample) -> Encoder:
        """Find a list, hand it to ``_set_list``, and return the encoder that feeds it."""

    def _fit_model(self, encoder: Encoder, sample: Sample) -> Encoder:
        self._check_settings()
        check_count(self.min_rows, "min_rows", optional=True)
        self.adopted_ = False
        # The learners read a weight as a number of examples, so give them m examples in all.
        weights = sample.weights
        weights = weights / weights.mean() if np.ptp(weights) else np.ones(len(weights))
        return self._fit_rules(encoder, sample._replace(weights=weights))

    def _fit_linear(
        self,
        fit: Callable[[np.ndarray, np.ndarray, np.ndarray], DecisionList],
        encoder: Encoder,
        sample: Sample,
        selects: bool,
    ) -> Encoder:
        """Call ``fit(X, y, weights)`` if there is anything to learn. Pool rare categories.

        A fit that ``selects`` picks a few of the features for each test.
        """
        table, y, weights, _ = sample
        X = encoder.transform(table)
        least = least_rows(y, self.min_rows).min()
        for j, feature in enumerate(encoder.features):
            if feature.kind != "value" and X[:, j].sum() < least:
                X[:, j] = 0  # its rows now look like those of an unseen category
        if y.min() < y.max() and X.shape[1]:
            f = fit(X, y, weights)
        else:
            f = list_of([], int(np.bincount(y, weights).argmax()), X.shape[1])
        f = f if len(self.classes_) > 2 else standard_form(f)
        self._set_list(f, X, sample, offered=X.shape[1] if selects else 0)
        return encoder

    def _set_list(
        self, f: DecisionList, X: np.ndarray, sample: Sample, offered: int | None
    ) -> None:
        """Make f the model, and count what each of its rules does on the encoded sample X.

        ``offered`` is as for ``gain_by_chance``, or None if the sample did not choose f.
        """
        terms = spoken_form(f)
        taken = terms.apply(X)
        shape = len(terms) + 1, len(self.classes_)
        rows, mass = (tally(taken, sample.y, shape, w) for w in (sample.counts, sample.weights))
        self.list_ = f
        self.counts_ = all_and_right(rows, terms.outcomes).round().astype(np.int64)
        self._weighted = sample.weighted
        whole, right = all_and_right(mass, terms.outcomes).T
        self._right_by_weight = right / np.where(whole > 0, whole, 1)
        smoothed = mass + 2 / len(self.classes_)
        p = smoothed / smoothed.sum(axis=1, keepdims=True)
        if offered is not None:
            p = shrunk(p, mass, gain_of_list_by_chance(terms, offered, sample.weights))
            p = np.array(list(map(led_by, terms.outcomes, p)))
        self._set_probabilities(p)

    def _set_probabilities(self, probabilities: np.ndarray) -> None:
        outcomes = spoken_form(self.list_).outcomes
        self.probabilities_ = probabilities
        self.confidences_ = probabilities[np.arange(len(outcomes)), outcomes]

    @cached_property
    def _right_by_weight(self) -> np.ndarray:
        """For a model of format 2, which printed its confidences. A fit sets its own."""
        return self.confidences_

    @cached_property
    def probabilities_(self) -> np.ndarray:
        """For a model of release 0.1.0, which has only its confidences. A fit sets its own."""
        p = np.where(self._rules().labels, self.confidences_, 1 - self.confidences_)
        return np.c_[1 - p, p] if len(self.classes_) == 2 else np.ones((len(p), 1))

    def adopt(self, encoder: Encoder, f: DecisionList, X: Table, y: ArrayLike) -> Self:
        """Take the rules ``f(encoder.transform(x))`` as they are, in place of a fit.

        The labels number the sorted classes of y. X and y give only the counts and the
        probabilities. Use it to print, store or export rules that were written by hand.
        Each rule keeps its class, even if few of its rows have it. To get guarantees for such
        rules, use :func:`certificates.audit <tdlcore.certificates.audit>`.

        >>> from tdlcore import DecisionListClassifier
        >>> X, y = pd.DataFrame({"age": [23, 38, 52, 60]}), ["low", "low", "low", "raised"]
        >>> rules = Encoder.fit(X), DecisionList([[1]], [50], [1])
        >>> DecisionListClassifier().adopt(*rules, X, y).counts_.tolist()
        [[2, 1], [2, 2]]
        """
        self._take(encoder, f, X, y, offered=None).adopted_ = True
        return self

    def _take(
        self, encoder: Encoder, f: DecisionList, X: Table, y: ArrayLike, offered: int | None
    ) -> Self:
        """Take rules from outside. ``offered`` is as for ``_set_list``."""
        self.__dict__.pop("encoder_", None)
        table = check_table(self, X, reset=True)
        matrix = encoder.transform(table)
        labels, self.classes_ = check_labels(y, len(matrix))
        if (top := f.outcomes.max()) >= len(self.classes_):
            have = counted(len(self.classes_), "distinct label")
            raise ValueError(f"the rules use the label {top}, but y has only {have}")
        ones = np.ones(len(labels))
        self._set_list(f, matrix, Sample(table, labels, ones, ones), offered)
        self.encoder_ = encoder
        return self

    def _rules(self) -> Rules:
        check_is_fitted(self)
        return Rules.of(self.list_, self.encoder_.features)

    @property
    def _model(self) -> DecisionList:
        return self.list_

    @property
    def rule_classes_(self) -> np.ndarray:
        labels = self._rules().labels
        return self.classes_[labels]

    def predict_proba(self, X: Table) -> np.ndarray:
        """Return the probability of each of ``classes_`` for each row.

        Of K classes, one that has r of a rule's k (weighted) training rows starts from
        (r + 2/K) / (k + 2). A fit then shrinks these towards their mean, by as much as its
        search could have gained on noise. A near tie goes to the rule's own class, by a
        millionth. If that class is clearly not the likeliest, the rule owes its place to luck.
        """
        taken = self.apply(X)
        return self.probabilities_[taken]

    @property
    def n_weights_(self) -> int:
        """The number of weights, or conditions, that are printed."""
        tests = self._rules().tests
        return sum(len(test.addends) for test in tests)

    def export_text(self) -> str:
        """Return the rules, each with the training rows that it takes and gets right.

        Nothing is rounded or left out: the text is the model. A name or value that is not
        one plain word stands in double quotes, with the escapes of JSON.

        The sums are taken in float64, from left to right. So for a new row within rounding
        of a plane, exact arithmetic on paper may give another class than ``predict``.
        """
        rules = self._rules()
        chances = self._right_by_weight if self._weighted else None
        return text.list_text(
            rules, self.encoder_.features, self.classes_.tolist(), self.counts_, chances
        )

    def export_sql(self) -> str:
        """Return one CASE expression whose value is the predicted class.

        It runs in SQLite, PostgreSQL and DuckDB, and stops with an error if a column is
        missing or holds text that is no number. NULL is an empty cell, and Boolean classes come
        out as 1 and 0. Sums are added in the order that ``predict`` uses, except that one of
        over 900 parts is bracketed in runs of 900, to stay within SQLite's limit on depth.

        >>> import sqlite3
        >>> from tdlcore import DecisionListClassifier
        >>> X = pd.DataFrame({"age": [23, 31, 38, 52, 60, 67]})
        >>> rules = DecisionListClassifier(random_state=0).fit(X, X["age"] > 40).export_sql()
        >>> query = f"SELECT {rules} FROM (SELECT 50 AS age)"
        >>> sqlite3.connect(":memory:").execute(query).fetchall()
        [(1,)]
        """
        return sql.case_expression(self._rules(), self.classes_.tolist())

    def export_table(self) -> pd.DataFrame:
        """Return the rules as a table, indexed as ``apply`` numbers them.

        Its columns are ``test``, ``class``, ``rows`` and ``right``, and after a fit with
        weights also ``right by weight``. The sentences on empty cells and brackets that belong
        with it are in ``attrs["notes"]``.
        """
        rules = self._rules()
        tests = [" ".join(pieces) for pieces in text.conditions(rules.tests)]
        table = {
            "test": [*tests, "otherwise" if tests else "always"],
            "class": self.classes_[rules.labels],
            "rows": self.counts_[:, 0],
            "right": self.counts_[:, 1],
        }
        if self._weighted:
            table["right by weight"] = self._right_by_weight
        frame = pd.DataFrame(table).rename_axis("rule")
        notes = [text.shared_sum(rules.tests), *text.notes(rules.tests, self.encoder_.features)]
        frame.attrs["notes"] = [" ".join(pieces) for pieces in notes if pieces]
        return frame

    def _tables(self) -> list[pd.DataFrame]:
        """Return what a notebook shows, with the notes in the last table's ``attrs``."""
        table = numbered(self.export_table())
        table.attrs["notes"].insert(0, "The first rule whose test holds gives the class.")
        return [table]

    def _repr_html_(self) -> str:
        if not self.__sklearn_is_fitted__():
            return f"<pre>{html.escape(repr(self))}</pre>"
        tables = self._tables()
        body = "".join(table.to_html(index=False, escape=True) for table in tables)
        notes = tables[-1].attrs["notes"]
        body += "".join(f"<p>{html.escape(note)}</p>" for note in notes)
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, str]:
        if not self.__sklearn_is_fitted__():
            return super()._repr_mimebundle_(**kwargs)
        return {"text/plain": self.export_text(), "text/html": self._repr_html_()}

    def to_json(self) -> str:
        """Return the whole fitted classifier as versioned JSON text.

        Of a column that no rule uses, only the name and the kind are stored.
        A ``random_state`` that is a generator, and not a seed, is stored as None.
        """
        check_is_fitted(self)
        return storage.dumps(type(self).__name__, stored.describe(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Restore a fitted classifier from the result of ``to_json``. No code is run."""
        return storage.loads(text, cls.__name__, partial(stored.restore, cls))


class SlabClassifier(RuleClassifier):
    """A classifier of two classes whose tests share one sum. It takes the slabs top down."""

    @property
    def function_(self) -> MultilevelFunction:
        """The fitted model as a multilevel function of the encoded features."""
        labels = self._rules().labels
        f = self.list_
        w = f.weights[0] if len(f) else np.zeros(f.n_features)
        return MultilevelFunction(w, f.thresholds[: len(labels) - 1][::-1], labels[::-1])

    @property
    def n_weights_(self) -> int:
        """The number of weights, or conditions, in the shared sum."""
        return int(np.count_nonzero(self.function_.weights))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def numbered(rules: pd.DataFrame) -> pd.DataFrame:
    """Return a table of rules with their numbers. Wherever shown, they count from 1."""
    return rules.set_axis(rules.index + 1).reset_index()
