"""Paying in rows: the binomial tail, inverted on rows that the fit never sees."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tdlcore._errors import Option, OptionError
from tdlcore.certificates.result import Certificate
from tdlcore.certificates.task import Task
from tdlcore.models.text import counted


def holdout_certificate(task: Task, delta: float) -> Certificate:
    """Fit on the rows that are not held out, and rest every statement on those that are."""
    held_out, train = map(np.flatnonzero, (task.split.held_out, ~task.split.held_out))
    _check_rest(task, train)
    evidence = task.evidence(held_out)
    if task.order:
        task.order.check_cases(evidence, delta, len(held_out) / len(task.labels))
    model = task.estimator().fit(_with_kinds(task, train), task.y[train])
    if task.order:
        result = task.order.certificate(model, evidence, delta)
    else:
        result = evidence.certificate(model, "holdout", delta)
    return replace(result, held_out=tuple(held_out.tolist()))


def _check_rest(task: Task, train: np.ndarray) -> None:
    """Refuse if no row is left to fit on, or none of a class that the estimator names."""
    if not len(train):
        held = counted(len(task.labels), "row")
        if (groups := task.split.groups) is not None:
            held = f"{counted(groups.max() + 1, 'whole group')}, all the groups that there are,"
        raise ValueError(f"holding out {held} leaves none to fit on")
    settings = task.estimator().get_params()
    named = [settings.get("positive")]
    left = np.unique(task.labels[train])
    if isinstance(settings.get("class_weight"), dict) and len(left) > 1:
        named += settings["class_weight"]
    for name in np.delete(task.classes, left).tolist():
        if name in named:
            raise OptionError(
                f"all the rows of the class {name!r} were held out, so none is left to fit on: "
                "bring more of them, or lower ",
                Option("holdout"),
            )


def _with_kinds(task: Task, rows: np.ndarray) -> pd.DataFrame:
    """Return these rows, typed so that a column keeps its kind even if they leave it empty."""
    X = task.table.iloc[rows].copy()
    for j, column in enumerate(task.encoder.columns):
        if column.kind == "category" and X.dtypes.iloc[j] == np.dtype(object):
            X.isetitem(j, X.iloc[:, j].astype("boolean" if column.declared else "string").array)
    return X
