"""Figures of the chapter on generalization."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tdlcore.book.figures.style import BLACK, BLUE, GREEN, GREY, PALETTE, RED, panels
from tdlcore.models import DecisionList
from tdlcore.plot.plane import draw_line, draw_points, draw_regions

SQUARE = (-1.0, 1.0, -1.0, 1.0)
_MARKERS = "os^Dv"
_WIDTH = 5.2  # inches; a narrow figure keeps its text legible on a phone


def classifiers(
    fitted: Mapping[str, Any], X: np.ndarray, y: np.ndarray, bayes: DecisionList
) -> Figure:
    """Draw classifiers two in a row, under their sample and the Bayes boundary."""
    rows = len(fitted) // 2
    figure, axes = panels(2, rows, height=3.1 * rows + 0.3, width=6.4, sharex=True, sharey=True)
    for ax, (title, f) in zip(axes.flat, fitted.items()):
        draw_regions(ax, f, SQUARE, resolution=220)
        for i, test in enumerate(bayes.tests):
            others = DecisionList.from_terms(bayes.terms[:i] + bayes.terms[i + 1 :], 2)
            draw_line(ax, test.weights, test.threshold, SQUARE, others, linestyle="--")
        draw_points(ax, X, y, size=min(26, 260 / np.sqrt(len(y))))
        ax.set(title=title, xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        ax.label_outer()
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def minimiser_curve(runs: pd.DataFrame, best: float, bayes: float) -> Figure:
    """Draw the two errors of the empirical minimiser, closing in on the best in the class."""
    figure, ax = panels(height=3.6, width=_WIDTH)
    for column, label, colour in [
        ("true_error", r"true error of $\hat f$", RED),
        ("sample_error", r"sample error of $\hat f$", BLUE),
    ]:
        by_size = runs.groupby("m")[column]
        low = by_size.quantile(0.1)
        high = by_size.quantile(0.9)
        ax.fill_between(low.index, low, high, color=colour, alpha=0.15, linewidth=0)
        ax.plot(by_size.mean(), "o-", color=colour, label=label, markersize=4)
    ax.axhline(best, color=BLACK, linewidth=1, label="best in the class, $f^*$")
    ax.axhline(bayes, color=BLACK, linewidth=1, linestyle="--", label="Bayes classifier, $f_B$")
    _finish(ax)
    return figure


def learning_curves(curves: Mapping[str, pd.DataFrame], levels: Mapping[str, float]) -> Figure:
    """Draw each learner's mean true error, and its mean sample error in a fainter line."""
    figure, ax = panels(height=3.6, width=_WIDTH)
    for (name, runs), colour, marker in zip(curves.items(), PALETTE, _MARKERS):
        mean = runs.groupby("m").mean()
        ax.plot(mean["true_error"], marker=marker, color=colour, label=name, markersize=4)
        ax.plot(mean["sample_error"], ":", color=colour, clip_on=False)
    ax.plot([], [], ":", color=GREY, label="their sample errors")
    for (name, level), style in zip(levels.items(), ["--", "-."]):
        ax.axhline(level, color=BLACK, linewidth=1, linestyle=style, label=name)
    _finish(ax)
    ax.set_ylim(bottom=-0.01)
    ax.set_xticks(mean.index, map(str, mean.index))
    ax.minorticks_off()
    return figure


def tails(frame: pd.DataFrame) -> Figure:
    """Draw the columns of a frame, which are probabilities, against its index epsilon."""
    figure, ax = panels(height=3.6, width=_WIDTH)
    for (name, column), colour in zip(frame.items(), (BLACK, BLUE, GREEN)):
        ax.plot(column.where(column > 0), color=colour, label=name)
    ax.set(xlabel=r"deviation $\varepsilon$ of the 0/1 error", ylabel="probability")
    ax.set(yscale="log", ylim=(1e-6, 3))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    return figure


def _finish(ax: Axes) -> None:
    ax.set(xscale="log", xlabel="examples $m$", ylabel="error")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
