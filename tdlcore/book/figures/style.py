"""One look for all figures, in the colour-blind-safe palette of Okabe and Ito."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from numpy.typing import ArrayLike

from tdlcore.plot.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    MARKERS,
    ORANGE,
    PALETTE,
    PURPLE,
    RED,
    SKY,
    TINTS,
)

__all__ = ["BLACK", "BLUE", "GREEN", "GREY", "ORANGE", "PALETTE", "PURPLE", "RED", "SKY"]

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
