"""The scikit-learn classifiers whose printed rules are the model."""

import warnings
from typing import Any

import numpy as np

from tdlcore._checks import check_choice
from tdlcore.learn.fitting import fit_list
from tdlcore.learn.fitting.budget import Limits
from tdlcore.learn.fitting.multilevel import fit_multilevel
from tdlcore.learn.fitting.points import fit_points
from tdlcore.learn.fitting.tidying import least_rows
from tdlcore.learn.inputs import Sample
from tdlcore.learn.rule_classifier import RuleClassifier, SlabClassifier
from tdlcore.tables.encoding import Encoder

_USUAL_CONDITIONS = 16  # the limit of a list of points, if none is given


class DecisionListClassifier(RuleClassifier):
    """A short threshold decision list, learned from a table with two or more classes.

    The columns may hold numbers, dates, categories or Booleans, with empty cells, and need
    no scaling. The coefficients are short decimals in the data's own units.

    Parameters
    ----------
    max_terms : int
        The most terms that the list may have. Its length is chosen from the data. To name K
        classes it needs K - 1, and 2K - 1 is a good limit.
    max_features : int or None
        The most non-zero weights in one test. Each category counts as one.
    class_weight : dict, "balanced" or None
        A weight for each class, or weights that give the classes equal totals.
    random_state : int or None
        A seed, which makes the fit repeatable. With ``max_weights``, ``max_features`` or
        points the search draws no random numbers, and needs none.
    max_weights : int or None
        The most non-zero weights in all the tests together. This is the setting for rules
        that people are to read. With points, None stands for 16.
    tests : "linear" or "points"
        A test is a weighted sum of features, or adds 1 to 5 points for each of some yes/no
        conditions, such as ``age >= 45`` or ``job in {retired, student}``. A condition counts
        as one weight.
    min_rows : int or None
        The fewest training rows that a rule may take, the last ``else`` included, and that a
        category must have to be named. Rarer categories are pooled with the unseen ones. By
        default it is 10, but at most a twentieth of the rows, and half of the rule's class.

    Attributes
    ----------
    list_ : DecisionList
        The model on the encoded features. Its labels are indices into ``classes_``.
    encoder_ : Encoder
        How a table becomes those features.
    classes_ : array
        The class names, sorted.
    counts_ : array of shape (rules, 2)
        The training rows that each printed rule takes, and those that it gets right.
    probabilities_ : array of shape (rules, classes)
        The probability that each rule gives to each class.
    confidences_ : array of shape (rules,)
        The probability that each rule gives to its own class.
    n_weights_ : int
        The number of weights, or conditions, that are printed. Dropping any one of them would
        change the class of a training row.

    Notes
    -----
    The search is a heuristic, and it has these limits.

    - It looks at no more than 200,000 distinct rows, shared evenly among the classes. With a
      limit on the weights it looks at 5,000, and at the 500 features or 1,500 conditions that
      go most with the label. The counts and probabilities are from all the rows.
    - Below 20 rows nothing is held out for validation, so the list may fit noise. On small
      or very wide tables a test can keep irrelevant weights. The probabilities allow for both.
    - The descent is in float32. Another processor or linear algebra library may give other
      rules from the same seed. To keep a list, store it.
    - Cells must be below 1e305 in size, and the features of one test within a factor of
      1e300 in scale. Centre any column whose values agree in their first dozen digits,
      since a sum with other columns would lose the rest.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": [23, 31, 38, 52, 60, 67]})
    >>> y = ["low", "low", "low", "raised", "raised", "raised"]
    >>> model = DecisionListClassifier(random_state=0).fit(X, y)
    >>> print(model.export_text())
    if age >= 45 then raised  (3 rows, 3 right)
    else low  (3 rows, 3 right)
    <BLANKLINE>
    An empty cell counts as: age = 38
    >>> DecisionListClassifier.from_json(model.to_json()).score(X, y)
    1.0
    """

    def __init__(
        self,
        max_terms: int = 8,
        max_features: int | None = None,
        class_weight: dict[Any, float] | str | None = None,
        random_state: int | None = None,
        *,
        max_weights: int | None = None,
        tests: str = "linear",
        min_rows: int | None = None,
    ) -> None:
        self.max_terms = max_terms
        self.max_features = max_features
        self.class_weight = class_weight
        self.random_state = random_state
        self.max_weights = max_weights
        self.tests = tests
        self.min_rows = min_rows

    def _fit_rules(self, encoder: Encoder, sample: Sample) -> Encoder:
        check_choice(self.tests, "tests", ("linear", "points"))
        for name, limit in ("max_terms", self.max_terms), ("max_weights", self.max_weights):
            if (limit or np.inf) < (classes := len(self.classes_)) - 1:
                warnings.warn(
                    f"{name}={limit} cannot name all {classes} classes, so some will never be "
                    "predicted",
                    stacklevel=4,
                )
        limits = Limits(self.max_terms, self.max_features, self.max_weights)
        if self.tests == "linear":
            return self._fit_linear(fit_list, limits, encoder, sample, selects=any(limits[1:]))
        limits = limits._replace(weights=self.max_weights or _USUAL_CONDITIONS)
        chosen, f, offered = fit_points(
            encoder, sample, limits, least_rows(sample.y, self.min_rows)
        )
        self._set_list(f, chosen.transform(sample.table), sample, offered)
        return chosen


class MultilevelClassifier(SlabClassifier):
    """One weighted sum, cut into slabs of alternating class by a few thresholds.

    It takes the same tables, with two classes, and has the same methods and attributes, as
    :class:`DecisionListClassifier`. Its ``list_`` takes the slabs from the top down.

    Parameters
    ----------
    max_levels : int
        The most thresholds (parallel planes). Their number is chosen from the data.
    max_features : int or None
        The most non-zero weights in the sum. Each category counts as one.
    class_weight : dict, "balanced" or None
        A weight for each class, or weights that give the classes equal totals.
    random_state : int or None
        A seed, which makes the fit repeatable.
    min_rows : int or None
        The fewest training rows in a slab, or in a category that the sum names.

    Notes
    -----
    The direction is sought on at most 5,000 distinct rows of each class, and among the 300
    features that go most with the label, each taken alone. The thresholds are then fitted
    on all the rows. The features of the sum must be within a factor of 1e300 in scale.

    Examples
    --------
    >>> X = [[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)] * 10
    >>> y = ["yes" if sum(row) == 1 else "no" for row in X]
    >>> print(MultilevelClassifier(random_state=0).fit(X, y).export_text())
    weighted sum = x1 + x2 + x3
    if weighted sum >= 1.5 then no  (40 rows, 40 right)
    else if weighted sum >= 0.5 then yes  (30 rows, 30 right)
    else no  (10 rows, 10 right)
    <BLANKLINE>
    An empty cell counts as: x1 = 0, x2 = 0, x3 = 0
    """

    def __init__(
        self,
        max_levels: int = 4,
        max_features: int | None = None,
        class_weight: dict[Any, float] | str | None = None,
        random_state: int | None = None,
        *,
        min_rows: int | None = None,
    ) -> None:
        self.max_levels = max_levels
        self.max_features = max_features
        self.class_weight = class_weight
        self.random_state = random_state
        self.min_rows = min_rows

    def _fit_rules(self, encoder: Encoder, sample: Sample) -> Encoder:
        limits = Limits(self.max_levels, self.max_features)
        return self._fit_linear(fit_multilevel, limits, encoder, sample, selects=True)
