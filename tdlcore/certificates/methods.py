"""The door to the certificates: check the arguments, run a method, and add the cautions."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from tdlcore._checks import check_count
from tdlcore._errors import ask
from tdlcore.certificates import cautions
from tdlcore.certificates.arguments import (
    check_alignment,
    check_groups,
    check_seed,
    check_share,
)
from tdlcore.certificates.examination import examine, undeclared
from tdlcore.certificates.holdout import holdout_certificate
from tdlcore.certificates.occam.certificate import occam_certificate
from tdlcore.certificates.recall import Order
from tdlcore.certificates.result import Certificate
from tdlcore.certificates.task import Split, Task
from tdlcore.certificates.vc import vc_certificate
from tdlcore.learn import DecisionListClassifier, RiskScoreClassifier
from tdlcore.learn.base import TableClassifier
from tdlcore.learn.inputs import Table, check_directions, check_labels, check_table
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
          search looks at 20,000 rows and 200 features at most, but all errors are counted.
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
    rng = check_seed(random_state)
    table = check_table(DecisionListClassifier(), X, reset=True)
    labels, classes = check_labels(y, len(table))
    check_alignment(X, y, "y")
    accepted = as_names(accept)
    found = examine(table, labels, check_groups(groups, X, len(table)), accepted)
    doubted = {} if method == "holdout" else undeclared(table)
    ask(q for name, q in (doubted | found.questions).items() if name not in accepted)
    split = Split.draw(len(table), found.groups, holdout, rng)
    settings = max_terms, max_features, estimator, min_recall
    result = certify_split(table, classes[labels], split, method, delta, *settings)
    return replace(result, notes=(*found.notes, *result.notes))


def certify_split(
    table: pd.DataFrame,
    y: ArrayLike,
    split: Split,
    method: str,
    delta: float,
    max_terms: int = _USUAL_TERMS,
    max_features: int | None = None,
    estimator: Any = None,
    min_recall: dict[Any, float] | None = None,
) -> Certificate:
    """Do what ``certify`` does once a table has been examined and split."""
    if method not in (*_METHODS, "best"):
        raise ValueError(f"method must be holdout, occam, vc or best, not {method!r}")
    check_share(delta, "delta")
    check_count(max_terms, "max_terms")
    check_count(max_features, "max_features", optional=True)
    labels, classes = check_labels(y, len(table))
    order = None if min_recall is None else Order.of(min_recall, classes.tolist())
    if method != "holdout":
        needs = f"needs method='holdout', not {method!r}"
        if order is not None:
            raise ValueError(f"min_recall {needs}")
        if estimator is not None:
            raise ValueError(f"estimator {needs}")
        if len(classes) > 2:
            raise ValueError(f"a target of {len(classes)} classes {needs}")
    estimator = _checked_estimator(estimator, order, classes.tolist())
    if estimator is not None and (max_terms, max_features) != (_USUAL_TERMS, None):
        raise ValueError(
            "max_terms and max_features are for the default list: set the estimator's"
        )
    encoder = Encoder.fit(table)
    task = Task(
        table, labels, classes, encoder, split, max_terms, max_features, estimator, order
    )
    notes = []
    if method == "best":
        third = math.nextafter(float(delta) / 3, 0)
        result = min((_run(name, task, third) for name in _METHODS), key=lambda r: r.bound)
        notes.append("This is the least of three bounds, each with a third of delta.")
    else:
        result = _run(method, task, float(delta))
    notes += cautions.on_worth(result)
    if method in ("holdout", "best"):
        notes.append(
            "Trying several seeds or settings and keeping the best result voids this guarantee."
        )
    return replace(result, delta=float(delta), notes=tuple(notes))


def _checked_estimator(estimator: Any, order: Order | None, classes: list[Any]) -> Any:
    """Return the estimator to fit, or None for the default list."""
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
    if order is None:
        return estimator
    score = RiskScoreClassifier() if estimator is None else estimator
    if not isinstance(score, RiskScoreClassifier):
        raise ValueError(
            "min_recall moves a cut-off, so estimator must be a RiskScoreClassifier"
        )
    if score.positive not in (None, order.name):
        raise ValueError(f"min_recall names {order.name!r}, but positive is {score.positive!r}")
    constraints = score.monotonic_cst
    if constraints is not None and score.positive is None and order.name != classes[-1]:
        constraints = _opposite(check_directions(constraints))  # they spoke of the other class
    return clone(score).set_params(positive=order.name, monotonic_cst=constraints)


def _opposite(directions: dict[str, int] | list[int]) -> dict[str, int] | list[int]:
    if isinstance(directions, dict):
        return {name: -direction for name, direction in directions.items()}
    return [-direction for direction in directions]


def _run(method: str, task: Task, delta: float) -> Certificate:
    """Run one method. A codeword pays for every statement on its rules, and not just one."""
    if method == "holdout":
        return holdout_certificate(task, delta)
    single = task.with_independent_rows()
    result = (vc_certificate if method == "vc" else occam_certificate)(single, delta)
    if result.bits is not None:
        more = single.evidence(slice(None), result.bits).certificate(
            result.classifier, method, delta
        )
        result = replace(result, recall=more.recall, precision=more.precision, risks=more.risks)
    return result if task.split.groups is None else replace(result, groups=result.rows)
