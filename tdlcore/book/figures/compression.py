"""Figures of the chapter on sample compression."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tdlcore.book.figures.style import BLACK, BLUE, GREY, RED, panels
from tdlcore.models import DecisionList
from tdlcore.plot.plane import draw_line, draw_model, draw_points

_TEXT = 13  # points, so that a figure can be read at the width of a phone
_SQUARE = (-1.05, 1.05, -1.05, 1.05)


def kept_rows(f: DecisionList, X: np.ndarray, y: np.ndarray, kept: np.ndarray) -> Figure:
    """Draw a list beside the whole sample, and beside the rows from which it is rebuilt."""
    figure, axes = panels(2, height=3.5, width=5.8, sharey=True)
    views = {f"All {len(y)} rows": np.arange(len(y)), f"The {len(kept)} that are kept": kept}
    for ax, (title, rows) in zip(axes, views.items()):
        draw_model(ax, f, _SQUARE, tags=False)
        for test in f.tests:
            draw_line(ax, test.weights, test.threshold, _SQUARE, linestyle=":", color=GREY)
        draw_points(ax, X[rows], y[rows], size=24)
        ax.scatter(*X[kept].T, 130, facecolor="none", edgecolor=BLACK, zorder=4, clip_on=False)
        ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        ax.set_title(title, size=_TEXT)
        ax.xaxis.label.set_size(_TEXT)
        ax.yaxis.label.set_size(_TEXT)
        ax.label_outer()
    return figure


def by_length(results: pd.DataFrame) -> Figure:
    """Draw the columns error, compression and growth against the index s."""
    figure, ax = panels(height=3.2, width=5.4)
    ax.plot(results["growth"], "s--", color=RED, label="by the growth function")
    ax.plot(results["compression"], "o-", color=BLUE, label="by compression")
    ax.plot(results["error"], "^:", color=BLACK, label="sample error")
    ax.set_xlabel("tests $s$", size=_TEXT)
    ax.set_ylabel("error, or bound on it", size=_TEXT)
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.tick_params(labelsize=11)
    figure.legend(loc="outside upper center", ncols=2, fontsize=12)
    return figure
