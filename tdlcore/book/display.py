"""A chapter's outputs, in forms that suit the HTML, the PDF, JupyterLab and nbval alike."""

import base64
import io
import json
import logging
import os
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from tdlcore.book import exports
from tdlcore.book.markdown import markdown_table

PLOTLY_MIME = "application/vnd.plotly.v1+json"
PLAYGROUND_MIME = "application/vnd.tdlcore.playground+json"
_DPI = 170
_NOISE = 1e-12  # a relative excess this small does not lift a bound to the next digit

# Its remarks on its own caches, such as on first use, are no output of a chapter.
logging.getLogger("matplotlib").setLevel(logging.ERROR)


def say(markdown: str) -> None:
    """Show Markdown, so that prose can hold the numbers of this run."""
    _display({"text/markdown": markdown})


def table(
    frame: pd.DataFrame,
    digits: int = 3,
    *,
    up: Collection[str] = (),
    formats: Mapping[str, str] | None = None,
    name: str = "",
) -> None:
    """Show a DataFrame, without its index, as a Markdown table. Its text is Markdown.

    The columns in ``up`` hold upper bounds, and are shown rounded upwards. ``formats`` gives
    a column a format of its own, such as ``",.0f"`` or ``".1e"``. A run also saves the
    unrounded table as CSV, under ``name`` or else under its headings.
    """
    if exports.in_run():
        exports.save_table(frame, name or " ".join(map(str, frame.columns)))
    shown = frame.assign(**{column: _rounded_up(frame[column], digits) for column in up})
    say(markdown_table(shown, digits, formats))


def show(
    figure: Any, caption: str, alt: str, interactive: Any = None, *, name: str = ""
) -> None:
    """Show a matplotlib figure with its caption and its alternative text.

    A plotly figure given as ``interactive`` takes its place wherever scripts can run, and a
    playground does so in the web page. A run also saves the figure as PDF, under ``name`` or
    else under the first words of ``alt``.
    """
    if exports.in_run():
        exports.save_figure(figure, name or alt)
    if exports.NO_PAGE_VARIABLE in os.environ:
        return
    has_sliders = hasattr(interactive, "to_json")
    # Beside a PNG, JupyterLab would show that picture in place of the sliders.
    kind, options = ("jpeg", {"quality": 95}) if has_sliders else ("png", {})
    still = io.BytesIO()
    figure.savefig(still, format=kind, dpi=_DPI, pil_kwargs=options)
    data = {f"image/{kind}": base64.b64encode(still.getvalue()).decode(), "text/plain": alt}
    if has_sliders:
        config = {"displayModeBar": False, "responsive": True}
        data[PLOTLY_MIME] = json.loads(interactive.to_json()) | {"config": config}
    elif interactive is not None:
        data |= interactive
    width = round(100 * figure.get_figwidth())
    _display(data, {f"image/{kind}": {"width": width}, "alt": alt})
    _display({"text/markdown": caption}, {"caption": True})


def _rounded_up(bounds: pd.Series, digits: int) -> pd.Series:
    scale = 10**digits
    return np.ceil(scale * bounds.astype(float) * (1 - _NOISE)) / scale


def _display(data: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    from IPython.display import display  # the command line starts without it

    display(data, metadata=metadata, raw=True)
