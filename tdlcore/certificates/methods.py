"""The door to the certificates: check the arguments, examine the rows, and run a method."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from tdlcore import bounds
from tdlcore._checks import check_choice, check_count, check_share
from tdlcore._errors import ask
from tdlcore.certificates.evidence import Evidence
from tdlcore.certificates.examination import examine, undeclared
from tdlcore.certificates.groups import first_rows
from tdlcore.certificates.holdout import Split, holdout_certificate
from tdlcore.certificates.occam import occam_list
from tdlcore.certificates.result import Certificate, cautions
from tdlcore.certificates.vc import vc_list
from tdlcore.learn import DecisionListClassifier, RiskScoreClassifier
from tdlcore.learn.base import TableClassifier
from tdlcore.learn.fitting.budget import Limits
from tdlcore.learn.inputs import Table, check_directions, check_labels, check_table
from tdlcore.learn.text import quote
from tdlcore.tables.encoding import Encoder
from tdlcore.tables.reading import as_names

_METHODS = ("holdout", "occam", "vc")
_USUAL_TERMS = 8


def certify(
    X: Table,
    y: ArrayLike,
    method: str = "holdout",
    delta: float = 0.05,
    random_state: int | np.random.Generator | None = None,
    *,
    holdout: float = 0.3,
    max_terms: int = _USUAL_TERMS,
    max_features: int | None = None,
    estimator: Any = None,
    min_recall: dict[Any, float] | None = None,
    groups: ArrayLike | None = None,
    accept: str | Iterable[str] = (),
) -> Certificate:
    """Fit a model, and return it with bounds on its error, and on each class and rule.

    If the rows are independent draws from one distribution, the chance of getting a bound
    below the true error is at most delta. The classes, the columns and their kinds are
    taken as fixed in advance, and so are the categories of a pandas categorical: give text
    columns as text if their categories were read off these rows. ``read_table`` infers
    kinds and spellings from all rows, and a certificate takes that reading as given.

    Parameters
    ----------
    X : DataFrame or array of shape (m, columns)
    y : array of shape (m,)
        It is matched with X by position. More than two classes need ``"holdout"``.
    method : {"holdout", "occam", "vc", "best"}
        * ``"holdout"``: invert the binomial tail on random rows that the fit never sees.
          Keeping the best of several seeds or settings voids this guarantee.
        * ``"occam"``: fit on all rows, and pay for the length of the rules in bits. The
          search looks at 20,000 rows at most, but all errors are counted.
        * ``"vc"``: fit on all rows, and pay for the growth function of lists that use
          as many features. It bounds only the overall error.
        * ``"best"``: the least of the three bounds, each with a third of delta.
    delta : float, strictly between 0 and 1
    random_state : int, generator or None
    holdout : float, strictly between 0 and 1
        The share of the rows, or of the groups, that is held out.
    max_terms, max_features : int
        The most terms, and the most non-zero weights in one test, if no estimator is given.
    estimator : classifier of this package or None
        A copy of it is fitted, so give adopted rules to :func:`audit` instead. It needs
        ``"holdout"``, since the other methods search for rules of their own. By default it is
        a list or, with ``min_recall``, a risk score.
    min_recall : dict or None
        One class and the share of its rows that must be found, as in ``{"yes": 0.9}``. The
        held-out rows then choose the highest cut-off of a risk score that guarantees this, and
        the result's ``false_alarms`` says what that costs. It needs ``"holdout"``, and at least
        ``ln(delta) / ln(share)`` held-out rows of the class. That cut-off replaces the
        estimator's own ``cutoff``. The card gives the risk of this class, but ``monotonic_cst``
        keeps the meaning that it has for the estimator as it was given.
    groups : array of shape (m,) or None
        The patient or customer of each row. Only the groups need then be independent. They are
        held out whole, and each counts once. ``"occam"`` and ``"vc"`` take one random row of
        each. Leave the column of names out of X. A row with an empty name stands alone.
        Without ``groups``, copies that chance cannot explain are grouped, and a column that
        seems to name groups is refused. ``range(len(X))`` says that all rows are independent.
    accept : str or list of str
        Columns to use as they are, although they seem to name groups or, for a method that
        holds nothing out, to have categories that were read off these rows.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 80)})
    >>> result = certify(X, X["age"] >= 50, "occam", random_state=0)
    >>> print(result.classifier.export_text().splitlines()[0])
    if age >= 50 then True  (30 rows, 30 right)
    >>> result.errors, result.bits, round(result.bound, 3)
    (0, 17, 0.218)
    """
    check_share(holdout, "holdout")
    if not isinstance(random_state, np.random.Generator):
        check_count(random_state, "random_state", least=0, optional=True)
    table = check_table(DecisionListClassifier(), X, reset=True)
    labels, classes = check_labels(y, len(table))
    if estimator is not None or min_recall is not None:
        if method != "holdout":
            given = "estimator" if min_recall is None else "min_recall"
            raise ValueError(f"{given} needs method='holdout', not {method!r}")
        if (max_terms, max_features) != (_USUAL_TERMS, None):
            raise ValueError(
                "max_terms and max_features are for the default list: set the estimator's"
            )
    _check_estimator(estimator)
    recall = None
    if min_recall is not None:
        estimator, recall = _for_recall(estimator, min_recall, classes.tolist())
    found = examine(table, labels, _checked_groups(X, y, groups), accepted := as_names(accept))
    doubted = {} if method == "holdout" else undeclared(table)
    ask(q for name, q in (doubted | found.questions).items() if name not in accepted)
    split = Split.draw(len(table), found.groups, holdout, np.random.default_rng(random_state))
    estimator = estimator or DecisionListClassifier(max_terms, max_features)
    result = certify_split(table, classes[labels], split, method, delta, estimator, recall)
    return replace(result, notes=(*found.notes, *result.notes))


def certify_split(
    table: pd.DataFrame,
    y: np.ndarray,
    split: Split,
    method: str,
    delta: float,
    estimator: Any,
    recall: float | None = None,
) -> Certificate:
    """Do what ``certify`` does once a table has been examined and split."""
    check_choice(method, "method", (*_METHODS, "best"))
    check_share(delta, "delta")
    if method != "holdout" and (classes := len(set(y))) > 2:
        raise ValueError(
            f"a target of {classes} classes needs method='holdout', not {method!r}"
        )
    rows = Evidence(table, y, split.groups)
    estimator = clone(estimator)
    if estimator.random_state is None:
        estimator.random_state = split.seed

    def run(method: str, delta: float) -> Certificate:
        if method == "holdout":
            return holdout_certificate(rows, split.held_out, clone(estimator), delta, recall)
        return _on_all_rows(rows, method, clone(estimator), delta)

    notes = []
    if method == "best":
        third = math.nextafter(float(delta) / 3, 0)
        result = min((run(name, third) for name in _METHODS), key=lambda r: r.bound)
        notes.append("This is the least of three bounds, each with a third of delta.")
    else:
        result = run(method, float(delta))
    notes += cautions(result)
    if method in ("holdout", "best"):
        notes.append(
            "Trying several seeds or settings and keeping the best result voids this guarantee."
        )
    return replace(result, delta=float(delta), notes=tuple(notes))


def _on_all_rows(rows: Evidence, method: str, estimator: Any, delta: float) -> Certificate:
    """Certify by a method that holds nothing out, on one random row of each group.

    If a class is lost, the other becomes label 0. That costs nothing, since both methods charge
    the same for both constants.
    """
    check_count(estimator.max_terms, "max_terms")
    check_count(estimator.max_features, "max_features", optional=True)
    seed = estimator.random_state
    X, y, groups, _ = rows
    if groups is not None:
        shuffled = np.random.default_rng(seed).permutation(len(y))
        X, y, *_ = rows.take(np.sort(shuffled[first_rows(groups[shuffled], len(y))]))
    labels = np.unique(y, return_inverse=True)[1]
    fields: dict[str, Any]
    if method == "occam":  # a codeword pays for every statement on its rules, and not just one
        limits = Limits(estimator.max_terms, estimator.max_features)
        encoder, f, code = occam_list(X, labels, limits, delta, seed)
        fields = {"code": code}
    else:
        encoder, f, bound = vc_list(X, labels, estimator, delta)
        fields = {"bound": bound, "recall": None, "precision": None, "risks": None}
    model = estimator._take(encoder, f, X, y, len(encoder.features))
    result = Evidence(X, y, bits=len(fields.get("code", ""))).certificate(model, method, delta)
    if (m := len(y)) > (n := len(Encoder.fit(X).features)) > 0:
        gap = bounds.list_bound(m, n, max(1, len(f)), delta, free=True)
        fields["slides_bound"] = result.errors / m + gap
    return replace(result, groups=None if groups is None else m, **fields)


def _check_estimator(estimator: Any) -> None:
    if not isinstance(estimator, TableClassifier | None):
        raise ValueError(
            f"estimator must be a classifier of this package, not {estimator!r}. Fit any other "
            "yourself, and give it with new rows to certificates.audit"
        )
    if getattr(estimator, "adopted_", False):
        raise ValueError(
            "estimator has adopted rules, and certify would fit others: give it with new rows "
            "to certificates.audit"
        )


def _for_recall(estimator: Any, min_recall: Any, classes: list[Any]) -> tuple[Any, float]:
    """Return the risk score of the class that ``min_recall`` names, and that recall."""
    if not isinstance(min_recall, Mapping) or len(min_recall) != 1:
        raise ValueError(
            f"min_recall must name one class, as in {{{classes[-1]!r}: 0.9}}, "
            f"not {min_recall!r}"
        )
    ((name, recall),) = min_recall.items()
    if name not in classes:
        raise ValueError(f"min_recall names {name!r}, but the classes are {classes}")
    if len(classes) != 2:
        raise ValueError(f"min_recall needs two classes, and y has {len(classes)}")
    check_share(recall, "min_recall")
    score = estimator or RiskScoreClassifier()
    if not isinstance(score, RiskScoreClassifier):
        raise ValueError(
            "min_recall moves a cut-off, so estimator must be a RiskScoreClassifier"
        )
    if score.positive not in (None, name):
        raise ValueError(f"min_recall names {name!r}, but positive is {score.positive!r}")
    signs = score.monotonic_cst
    if signs is not None and score.positive is None and name != classes[-1]:
        signs = check_directions(signs, factor=-1)  # they spoke of the other class
    return clone(score).set_params(positive=name, monotonic_cst=signs), float(recall)


def _checked_groups(X: Any, y: Any, groups: Any) -> np.ndarray | None:
    """Return the name of each row's group. Refuse indexes that say not to go by position."""
    indexed = pd.Series | pd.DataFrame
    for name, column in ("y", y), ("groups", groups):
        both = isinstance(X, indexed) and isinstance(column, indexed)
        if both and not X.index.equals(column.index) and set(X.index) == set(column.index):
            raise ValueError(
                f"X and {name} list their rows in different orders: align their indexes"
            )
    if groups is None:
        return None
    if (names := np.asarray(groups, dtype=object)).shape != (len(y),):
        raise ValueError(
            f"groups must name a group for each of the {len(y)} rows, as a column does"
        )
    return names


def audit(
    fitted: Any,
    X_new: Any,
    y_new: ArrayLike,
    delta: float = 0.05,
    groups: ArrayLike | None = None,
    *,
    accept: str | Iterable[str] = (),
) -> Certificate:
    """Certify any fitted scikit-learn classifier, on rows that played no part in making it.

    Nothing is fitted, and all the rows count as held out. Auditing several models on the same
    rows and keeping the best voids the guarantee, unless delta is divided among them.

    Parameters
    ----------
    fitted : classifier
        It needs ``predict`` and ``classes_``. Only this package's classifiers get ``risks``,
        and only if they are given alone, and not inside a pipeline or a search.
    X_new : whatever ``fitted.predict`` takes
    y_new : array of shape (m,)
        The true classes, matched with the rows by position.
    delta : float, strictly between 0 and 1
    groups : array of shape (m,) or None
        As for :func:`certify`. The groups must be new too.
    accept : str or list of str
        Columns to use as they are, although they seem to name groups.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> fitted = LogisticRegression().fit([[0], [1], [4], [5]], ["low", "low", "high", "high"])
    >>> X = np.linspace(0, 5, 200)[:, None]
    >>> result = audit(fitted, X, np.where(X[:, 0] > 2.6, "high", "low"))
    >>> result.errors, round(result.bound, 3), round(result.recall["high"], 3)
    (4, 0.045, 0.969)
    """
    check_share(delta, "delta")
    _check_classifier(fitted)
    if isinstance(y_new, str) or not np.iterable(y_new):
        raise ValueError(f"y_new must give the true class of each row, not {y_new!r}")
    check_consistent_length(X_new, y_new)
    labels, classes = check_labels(y_new, len(y_new))
    known = np.asarray(fitted.classes_).tolist()
    unknown = [name for name in classes.tolist() if name not in known]
    if len(unknown) == len(classes):
        raise ValueError(f"y has none of the model's classes {known}, but {unknown[:10]}")
    y = classes[labels]
    given = _checked_groups(X_new, y_new, groups)
    found = examine(_as_rows(X_new), labels, given, as_names(accept))
    ask(found.questions.values())
    result = Evidence(X_new, y, found.groups).certificate(fitted, "audit", float(delta))
    notes = [*found.notes, *cautions(result)]
    if unknown:
        named = ", ".join(map(quote, unknown))
        notes.append(f"The model does not know {named}, so those rows count as errors.")
    return replace(result, held_out=tuple(range(len(y))), notes=tuple(notes))


def _check_classifier(fitted: Any) -> None:
    if isinstance(fitted, BaseEstimator) and not hasattr(fitted, "classes_"):
        check_is_fitted(fitted)
    classes = getattr(fitted, "classes_", [])
    if not (hasattr(fitted, "predict") and len(classes)) or np.ndim(classes[0]):
        raise ValueError(
            "fitted must be a classifier of one target, with predict and classes_, "
            f"not {fitted!r}"
        )


def _as_rows(X: Any) -> pd.DataFrame:
    """Return a table in which two rows are equal if they are so in X."""
    if isinstance(X, pd.DataFrame):
        return X
    if sparse.issparse(X):
        by_row = X.tolil()
        return pd.DataFrame({"places": by_row.rows, "values": by_row.data})
    if hasattr(X, "__array__"):
        return pd.DataFrame(np.asarray(X).reshape(len(X), -1))
    return pd.Series(list(X), dtype=object).to_frame()
