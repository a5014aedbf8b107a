"""A stored model on newly labelled rows, beside what was promised when it was made."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tdlcore._checks import check_share
from tdlcore._errors import Option, ask, listed
from tdlcore.certificates import Certificate, audit
from tdlcore.certificates.evidence import Evidence
from tdlcore.certificates.result import at_least, at_most, confidence
from tdlcore.report import seen, source, stored
from tdlcore.report.predicting import Outcome, on_reading, open_rows
from tdlcore.report.stored import Promise
from tdlcore.report.words import quoted
from tdlcore.tables import Layout
from tdlcore.tables.cells import NO_VALUE, TYPED, fold, tidy, where
from tdlcore.tables.layout import Grid
from tdlcore.tables.reading import as_trained
from tdlcore.tables.words import as_known

#: The exit status if a promise is broken.
BROKEN = 3

_VERDICTS = {
    "confirmed": "The new rows alone guarantee as much as was promised.",
    "in line": "The new rows neither prove the promise nor speak against it.",
    "BROKEN": "The new rows are worse than promised, by more than chance explains.",
}


class _Statement(NamedTuple):
    """A share that should be high: of the rows ``among``, those that are right."""

    words: str
    among: np.ndarray
    promised: float
    guaranteed: float


def audit_file(
    model_file: Path,
    data: Path,
    target: str,
    groups: str,
    layout: Layout,
    accept: Sequence[str],
    delta: float,
) -> Outcome:
    """Certify a stored model on those labelled rows of a file that are new to it."""
    check_share(delta, "delta")
    model, promise = stored.load(model_file)
    target = target or (promise.target if promise else "")
    everything = open_rows(data, model, layout, target)
    lines = on_reading(data, everything)
    y = _labels(everything, target, model)
    grid = everything.only(y.index)
    X = as_trained(grid, model)
    warnings = list(X.attrs["warnings"])
    if unlabelled := everything.lines.difference(y.index).tolist():
        warnings.append(f"Left out for having no label: line {listed(unlabelled)}.")
    id_column = ""
    if promise:
        table = X.assign(**{promise.target: y})
        if grid.match(promise.id):
            table[promise.id] = ids = source.text_in(grid, promise.id, "id")
            id_column = str(ids.name)
        new = ~seen.old_rows(promise.seen, table)
        if not new.any() or (promise.sha256 and promise.sha256 == _sha256(everything)):
            raise ValueError(
                f"{lines[0]} The model was made from them: an audit needs new rows"
            )
        if not new.all():
            lines.append(
                f"{(~new).sum():,} of them made the model. "
                f"Only the other {new.sum():,} are judged."
            )
        grid, X, y = grid.only(grid.lines[new]), X[new], y[new]
        by_id = id_column and fold(promise.groups) == fold(promise.id)  # ids group themselves
        if promise.groups and not (groups or by_id):
            groups = grid.find(promise.groups, "the report, for its groups,")
        accept = [*accept, *promise.accept]

    X, labels = X.reset_index(drop=True), np.array(y.tolist())
    unused = source.other_columns(grid, [*X, y.name])
    accepted = [name for name in [*X, *unused] if fold(name) in map(fold, accept)]
    found, grouped_by = source.examined(grid, X, labels, unused, id_column, groups, accepted)
    ask(found.questions.values())
    if grouped_by and promise and not promise.groups:
        warnings.append(
            f"The promise counted each row once, and these shares count each group of "
            f"{grouped_by!r} once. The two may well differ."
        )
    text, broken = _judged(model, Evidence(X, labels, found.groups), promise, delta)
    return Outcome([*lines, *found.notes, "", text], warnings, BROKEN if broken else 0)


def _labels(grid: Grid, target: str, model: Any) -> pd.Series:
    """Return the labels, as the model spells them, of the rows that have one."""
    classes = model.classes_.tolist()
    y = as_known(grid.column(grid.find(target, Option("target"))), classes, exact=False).values
    y = y[[c in classes or not (pd.isna(c) or c.lower() in NO_VALUE) for c in y]]
    if unknown := [c for c in y.unique().tolist() if c not in classes]:
        raise ValueError(
            f"the model's classes are {listed(classes)}, but column {y.name!r} holds "
            f"{where(y, unknown[0])}: correct or empty such cells"
        )
    if y.empty:
        raise ValueError(f"column {y.name!r} holds no label")
    return y


def _sha256(grid: Grid) -> str:
    """Return what format 2 knows a table by. There a workbook's date has its midnight."""
    cells = grid.texts(grid.names).map(tidy).astype(object)
    text = cells.replace(f"{TYPED}( 00:00:00)?.*", r"\1", regex=True).to_csv(index=False)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _judged(
    model: Any, evidence: Evidence, promise: Promise | None, delta: float
) -> tuple[str, int]:
    """Return what the new rows guarantee, and the number of promises that they break."""
    groups = np.arange(len(evidence.y)) if evidence.groups is None else evidence.groups
    result = audit(model, evidence.X, evidence.y, delta, groups)
    if promise is None:
        return f"{result}\n\nThis model was stored without a promise to compare with.", 0
    said = model.predict(evidence.X)
    right = said == evidence.y
    statements = list(_statements(result, promise, evidence.y, said))
    verdicts, lines = [], []
    for words, among, promised, guaranteed in statements:
        verdict = "confirmed" if guaranteed >= promised else "in line"
        # The statements share delta, so that chance alone seldom breaks any.
        if evidence.at_most(right, among, delta / len(statements)) < promised:
            verdict = "BROKEN"
        now = "There are no such rows."
        if among.any():
            now = (
                f"Now {evidence.share(right, among):.1%}, and at least {at_least(guaranteed)}."
            )
        verdicts.append(verdict)
        lines.append(f"{verdict + ':':<11}promised to {words}. {now}")
    opening = "No promise is broken."
    if broken := verdicts.count("BROKEN"):
        opening = f"The new rows break {broken} of the {len(statements)} promises."
    made = (
        f"The model was made on {promise.day} from {promise.file}. Each promise had confidence "
        f"{confidence(promise.delta)}, and each new guarantee has {confidence(delta)}."
    )
    assumed = (
        f"So the error was to be at most {at_most(promise.bound)}, and is now at most "
        f"{at_most(result.bound)}. The new guarantees assume:"
    )
    parts = [
        [opening, made],
        lines,
        [f"{name}: {meaning}" for name, meaning in _VERDICTS.items() if name in verdicts],
        [assumed, *(f"- {condition}" for condition in result.conditions)],
        [result.evidence, *result.notes],
    ]
    return "\n\n".join(map("\n".join, parts)), broken


def _statements(
    now: Certificate, old: Promise, y: np.ndarray, said: np.ndarray
) -> Iterator[_Statement]:
    """Yield the overall share that is right, and each recall and precision above 0."""
    everyone = np.ones(len(y), dtype=bool)
    yield _Statement(
        f"be right on at least {at_least(1 - old.bound)} of all rows",
        everyone,
        1 - old.bound,
        1 - now.bound,
    )
    recalls, precisions = now.recall or {}, now.precision or {}
    for c, recall, precision in zip(
        now.classifier.classes_.tolist(), old.recall, old.precision
    ):
        if recall:
            words = f"find at least {at_least(recall)} of the rows that are {quoted(c)}"
            yield _Statement(words, y == c, recall, recalls[c])
        if precision:
            words = f"be right on at least {at_least(precision)} of the rows called {quoted(c)}"
            yield _Statement(words, said == c, precision, precisions[c])
