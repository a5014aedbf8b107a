"""Guarantees for a model that already exists, from newly labelled rows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from tdlcore._errors import ask
from tdlcore.certificates import cautions
from tdlcore.certificates.arguments import check_alignment, check_groups, check_share
from tdlcore.certificates.evidence import Evidence
from tdlcore.certificates.examination import examine
from tdlcore.certificates.result import Certificate
from tdlcore.learn.inputs import check_labels
from tdlcore.learn.text import quote
from tdlcore.tables.reading import as_names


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
    check_alignment(X_new, y_new, "y")
    labels, classes = check_labels(y_new, len(y_new))
    known = np.asarray(fitted.classes_).tolist()
    unknown = [name for name in classes.tolist() if name not in known]
    if len(unknown) == len(classes):
        raise ValueError(f"y has none of the model's classes {known}, but {unknown[:10]}")
    y = classes[labels]
    given = check_groups(groups, X_new, len(y))
    found = examine(_as_rows(X_new), labels, given, as_names(accept))
    ask(found.questions.values())
    result = Evidence(X_new, y, found.groups).certificate(fitted, "audit", float(delta))
    notes = [*found.notes, *cautions.on_worth(result)]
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
