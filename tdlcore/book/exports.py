"""The files that a chapter leaves when ``tdlcore run`` or ``tdlcore sweep`` executes it."""

import json
import math
import os
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tdlcore.book.markdown import as_text
from tdlcore.tables.writing import as_csv, map_text

#: The variables by which a run tells its kernel where files go, and that no page will be made.
OUTPUT_VARIABLE = "TDLCORE_OUTPUT_FOLDER"
NO_PAGE_VARIABLE = "TDLCORE_NO_PAGE"
HEADLINES = "headlines.json"
FOLDERS = ("tables", "figures")
_LONGEST_NAME = 40
_TRUETYPE = 42  # journals refuse Type 3, which is matplotlib's default


def in_run() -> bool:
    """Say whether a run is collecting this notebook's files."""
    return OUTPUT_VARIABLE in os.environ


def output_folder() -> Path:
    """Return where a chapter saves files: beside a run's page, or else a temporary folder."""
    return Path(os.environ.get(OUTPUT_VARIABLE) or tempfile.mkdtemp(prefix="tdlcore-"))


def headline(**numbers: Any) -> None:
    """Name the main results of a run. Each becomes a column of ``results.csv``.

    A result is a number, a truth value, a word, or None where this run has none. NaN is None
    too, and infinity is the word "inf", since JSON has neither.
    """
    values = {k: v.item() if isinstance(v, np.generic) else v for k, v in numbers.items()}
    for name, value in values.items():
        if not isinstance(value, int | float | str | None):
            raise TypeError(f"the headline {name} must be one number or word, not {value!r}")
        if isinstance(value, float) and not math.isfinite(value):
            values[name] = None if math.isnan(value) else str(value)
    if in_run():
        with open(output_folder() / HEADLINES, "a", encoding="utf-8") as file:
            print(json.dumps(values), file=file)


def save_table(frame: pd.DataFrame, name: str) -> None:
    """Write a table of Markdown cells as CSV."""
    _next_path("tables", name, ".csv").write_bytes(as_csv(map_text(frame, as_text)))


def save_figure(figure: Any, name: str) -> None:
    """Write a matplotlib figure as a PDF with its fonts, the same bytes on every day."""
    import matplotlib  # the command line starts without it

    with matplotlib.rc_context({"pdf.fonttype": _TRUETYPE}):
        figure.savefig(_next_path("figures", name, ".pdf"), metadata={"CreationDate": None})


def slug(words: str) -> str:
    """Return the first words of a text, fit for the name of a file.

    >>> slug(r"The bound for $\\delta = 0.05$")
    'the-bound-for-delta-0.05'
    """
    name = "-".join(re.findall(r"[a-z0-9]+(?:\.\d+)?", words.lower()))
    if len(name) <= _LONGEST_NAME:
        return name
    return name[: _LONGEST_NAME + 1].rsplit("-", 1)[0]


def _next_path(kind: str, name: str, suffix: str) -> Path:
    folder = output_folder() / kind
    folder.mkdir(exist_ok=True)
    number = 1 + len(list(folder.iterdir()))
    return folder / f"{number:02d}-{slug(name) or kind[:-1]}{suffix}"
