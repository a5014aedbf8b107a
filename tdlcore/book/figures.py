"""What the figures of several chapters share: one look, legends, and sliders.

Each chapter draws its own figures, in folded cells, on top of this and of ``tdlcore.plot``.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib
import numpy as np
import plotly.graph_objects as go
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.rcsetup import cycler
from numpy.typing import ArrayLike

from tdlcore.book.display import PLAYGROUND_MIME
from tdlcore.models import DecisionList
from tdlcore.plot.plane import Box
from tdlcore.plot.style import BLACK, GREY, MARKERS, PALETTE, TINTS

#: For labels 0 and 1. The classes differ in shape as well as in colour.
CLASS_COLOURS = PALETTE[:2]
CLASS_TINTS = TINTS[:2]
CLASS_MARKERS = MARKERS[:2]

_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "font.size": 10,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "lines.linewidth": 1.8,
}

SQUARE: Box = (0, 10, 0, 10)
DISC_BOX: Box = (-1.05, 1.05, -1.05, 1.05)
WIDTH = 5.4  # inches: narrow, so that the lettering is still legible on a phone
_SLIDER_HEIGHT = 85  # pixels, as plotly draws one


def panels(
    columns: int = 1, rows: int = 1, height: float = 3.4, width: float = 7.0, **options: Any
) -> tuple[Figure, Any]:
    """Return a figure of this size in inches, and its axes as ``Figure.subplots`` does."""
    matplotlib.rcParams.update(_STYLE)
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def check_drawable(labels: ArrayLike) -> None:
    """Refuse a label that has no colour in the book's own figures."""
    if (largest := np.max(labels, initial=0)) > 1:
        raise ValueError(f"the figures draw only the labels 0 and 1, not {largest}")


def point_legend(figure: Figure, ax: Axes) -> None:
    """Explain the markers of these axes, above the figure."""
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)


def tint_legend(figure: Figure) -> None:
    """Explain the two tints, above the figure."""
    patches = [Patch(fc=CLASS_TINTS[c], ec=GREY, label=f"label {c}") for c in (0, 1)]
    figure.legend(handles=patches, loc="outside upper center", ncols=2)


def playground(f: DecisionList, X: np.ndarray, y: np.ndarray) -> dict[str, Any]:
    """Return a playground that starts from this list and sample, as ``show`` takes it."""
    return {PLAYGROUND_MIME: {"f": f.to_dict(), "X": X.tolist(), "y": y.tolist()}}


def plotly_layout(height: int = 460, **changes: Any) -> dict[str, Any]:
    """Return the layout that gives a plotly figure the same look, at any width."""
    return {
        "template": "none",
        "height": height,
        "colorway": PALETTE,
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "font": {"color": BLACK, "size": 12},
        "margin": {"l": 50, "r": 15, "t": 30, "b": 40},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "dragmode": False,
    } | changes


class Slider(NamedTuple):
    """A slider. For each of its labels it has the arguments of a call of ``Plotly.update``.

    On a page, the slider with the name "turn" also follows a drag across the drawing.
    """

    prefix: str
    labels: Sequence[Any]
    changes: Sequence[list[Any]]
    start: int
    name: str = ""


def with_sliders(
    figure: go.Figure, sliders: Sequence[Slider], height: int, **layout: Any
) -> go.Figure:
    """Return the figure in the book's look, over sliders. The drawing has this height.

    A plotly slider cannot read the position of another. But each can set a different property
    of the traces. So everything is drawn once for each value of a shared parameter, whose
    slider chooses the visible traces, and any other slider sets the points of all those copies.
    """
    return figure.update_layout(
        plotly_layout(height + _SLIDER_HEIGHT * len(sliders), **layout),
        meta={"drawing_height": height},
        sliders=[_for_plotly(slider, row) for row, slider in enumerate(sliders)],
    )


def short(values: ArrayLike) -> list[float]:
    """Return numbers with four digits, which is all that a screen can show."""
    return [float(f"{value:.4g}") for value in np.asarray(values, dtype=float)]


def _for_plotly(slider: Slider, row: int) -> dict[str, Any]:
    return {
        "name": slider.name,
        "active": slider.start,
        "currentvalue": {"prefix": slider.prefix},
        "pad": {"t": 45 + _SLIDER_HEIGHT * row},
        "steps": [
            {"label": str(label), "method": "update", "args": arguments}
            for label, arguments in zip(slider.labels, slider.changes)
        ],
    }
