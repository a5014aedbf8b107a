"""A stored model, applied to the rows of a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tdlcore._errors import Option, OptionError, ask, joined, listed
from tdlcore._publishing import check_place, publish
from tdlcore.learn.risk_score import rarest
from tdlcore.models.text import counted
from tdlcore.report import stored
from tdlcore.report.source import text_in
from tdlcore.report.words import quoted
from tdlcore.tables import Layout, doubts
from tdlcore.tables.cells import fold
from tdlcore.tables.layout import Grid
from tdlcore.tables.reading import as_trained, open_grid, telling_columns
from tdlcore.tables.writing import as_csv

_LONGEST_HEADING = 10_000  # bytes


class Outcome(NamedTuple):
    """What a command has to say, and its exit status."""

    lines: list[str]
    warnings: Sequence[str] = ()
    status: int = 0


def write_predictions(
    model_file: Path,
    data: Path,
    out: Path,
    id_column: str,
    layout: Layout,
    accept: Sequence[str],
) -> Outcome:
    """Apply a stored model to a file, and write a CSV file."""
    check_place(out.parent, [Path(out.name)], [model_file, data])
    if out.suffix.lower() == ".xlsx":
        raise OptionError(
            Option("out"), f" must name a CSV file, such as {out.with_suffix('.csv')}"
        )
    if out.exists() and not _holds_predictions(out):
        raise OptionError(
            f"{out} exists, and holds no predictions: choose another ", Option("out")
        )
    model, promise = stored.load(model_file)
    grid = open_rows(data, model, layout, id_column)
    lines = on_reading(data, grid)
    rows = as_trained(grid, model, whole=False)
    _check_columns(
        model,
        rows,
        [name for name in model.used_columns_ if fold(name) not in map(fold, accept)],
    )
    warnings = list(rows.attrs["warnings"])
    if not id_column and promise and promise.id:
        id_column = promise.id if grid.match(promise.id) else ""
        if not id_column:
            warnings.append(f"The report's id {promise.id!r} is not in this file.")
    table = predictions(model, rows, grid, id_column, promise and promise.positive)
    if blank := rows.index[table.iloc[:, 0].isna()].tolist():
        warnings.append(f"Column {id_column!r} is empty on line {listed(blank)}.")
    counts = [f"{k:,} {quoted(name)}" for name, k in table["prediction"].value_counts().items()]
    lines.append(f"The rules give {joined(counts)}.")
    if kept := publish(
        {Path(out.name): as_csv(table)}, out.parent, out.parent / "earlier" / out.stem
    ):
        lines.append(f"Moved the earlier results to {kept}")
    return Outcome(lines, warnings)


def open_rows(path: Path, model: Any, layout: Layout, also: str) -> Grid:
    """Return the table that has the columns which the rules use, and perhaps one more."""
    return open_grid(path, [*telling_columns(model), *filter(None, [also])], layout)


def on_reading(data: Path, grid: Grid) -> list[str]:
    """Say what was read, and what was left out."""
    sheet = f"the sheet {grid.source['sheet']!r} of " if "sheet" in grid.source else ""
    return [f"Read {counted(len(grid.lines), 'row', ',')} from {sheet}{data}.", *grid.notes]


def predictions(
    model: Any, rows: pd.DataFrame, grid: Grid, id_column: str, positive: Any
) -> pd.DataFrame:
    """Give each row its id or line, its class, that class's probability, and its rule.

    Of two classes, it also gets the risk of the positive one, which by default is the rarer.
    """
    taken = model.apply(rows)
    said = model.rule_classes_[taken]
    table = pd.DataFrame(
        {"prediction": said, "probability": model.confidences_[taken], "rule": taken + 1}
    )
    if len(classes := model.classes_.tolist()) == 2:
        positive = getattr(model, "positive_", positive)
        label = (
            classes.index(positive)
            if positive in classes
            else rarest(model.counts_[:, 0] @ model.probabilities_)
        )
        table["risk"] = model.probabilities_[taken, label]
    ids = text_in(grid, id_column, "id") if id_column else rows.index.to_series()
    name = f"input {ids.name}" if str(ids.name).lower() in table else ids.name
    table.insert(0, name, np.asarray(ids))
    return table.round({"probability": 12, "risk": 12})  # so that 1 - 0.7 is 0.3


def _check_columns(model: Any, rows: pd.DataFrame, names: list[str]) -> None:
    """Refuse columns that have changed as a whole: the rules would misjudge every row."""
    columns = (column for column in model.encoder_.columns if column.name in names)
    ask(
        OptionError(
            f"column {c.name!r} {', and '.join(doubts.changes(c, rows[c.name]))}. "
            "The rules use it: correct it or, if it is right, name it in the option ",
            Option("accept"),
        )
        for c in columns
        if doubts.is_unlike(c, rows[c.name])
    )


def _holds_predictions(path: Path) -> bool:
    """Say whether a file is empty, or has the heading of a table of predictions."""
    with path.open("rb") as file:
        heading = file.readline(_LONGEST_HEADING)
    return not heading or b"prediction,probability,rule" in heading
