"""Slabs in the plane, and step functions of one score."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from tdlcore.book.figures.definitions import SQUARE, point_legend
from tdlcore.book.figures.style import BLACK, CLASS_COLOURS, GREY, panels
from tdlcore.boolean import cube
from tdlcore.models import MultilevelFunction
from tdlcore.plot.plane import draw_line, draw_model, draw_points, draw_regions

_SCORE = r"score $\langle w, x\rangle$"


def slabs_and_profile(f: MultilevelFunction, X: np.ndarray, y: np.ndarray) -> Figure:
    """Return the slabs of f with a sample, and the step function with the sample's scores."""
    figure, (left, right) = panels(2, height=3.5)
    draw_model(left, f, SQUARE)
    draw_points(left, X, y)
    scores = X @ f.weights
    ends = [min(scores.min(), 0), *f.thresholds, max(scores.max(), f.thresholds[-1]) + 2]
    right.stairs(f.labels, ends, baseline=None, color=GREY)
    draw_points(right, np.column_stack([scores, y]), y)
    right.set(xlabel=_SCORE, ylabel="label", yticks=[0, 1], ylim=(-0.4, 1.4))
    right.set_xticks(f.thresholds)
    point_legend(figure, left)
    return figure


def three_boundaries() -> Figure:
    """Return the functions that are 1 on [1, 3), on (1, 3) and on [1, 3]."""
    figure, axes = panels(3, height=2.0, sharey=True)
    cases = {"$[1, 3)$: two terms": (1, 0), "$(1, 3)$: three terms": (0, 0)}
    cases["$[1, 3]$: no list"] = (1, 1)
    for ax, (title, at_jumps) in zip(axes, cases.items()):
        for low, high, c in ((-0.5, 1, 0), (1, 3, 1), (3, 4.5, 0)):
            ax.plot([low, high], [c, c], color=CLASS_COLOURS[c])
        for jump, value in zip((1, 3), at_jumps):
            for c, colour in enumerate(CLASS_COLOURS):
                ax.plot(jump, c, "o", color=colour, mfc=colour if c == value else "white")
        ax.set(title=title, xlabel="score $u$", xticks=[1, 3], yticks=[0, 1], ylim=(-0.3, 1.3))
    axes[0].set_ylabel("$F(u)$")
    return figure


def two_projections(table: np.ndarray) -> Figure:
    """Return a symmetric function's cube along the binary weights and along equal ones."""
    n = len(table).bit_length() - 1
    figure, axes = panels(1, 2, height=3.9, height_ratios=[1, 3])
    for ax, w in zip(axes, (2 ** np.arange(n), np.ones(n, dtype=int))):
        f = MultilevelFunction.along(w, cube(n), table)
        scores = cube(n) @ w
        heights = [np.sum(scores[: i + 1] == score) for i, score in enumerate(scores)]
        draw_points(ax, np.column_stack([scores, heights]), table, size=60)
        for theta in f.thresholds:
            ax.axvline(theta, color=BLACK, linewidth=1)
        ax.set(xlabel=_SCORE, xticks=np.unique(scores), ylim=(0.3, max(heights) + 0.7))
        ax.set(ylabel="points", yticks=np.unique(heights))
        ax.set_title(f"$w = {tuple(w.tolist())}$: {len(f)} levels")
    point_legend(figure, axes[0])
    return figure


def levels_by_direction(
    angles: np.ndarray, fits: Sequence[MultilevelFunction], X: np.ndarray, y: np.ndarray
) -> Figure:
    """Return the levels needed at each angle, and the fit that needs the most."""
    figure, (left, right) = panels(2, height=3.5)
    left.plot(np.degrees(angles), [len(f) for f in fits], color=BLACK, linewidth=1)
    left.set(xlabel="angle of $w$, in degrees", ylabel="levels", xticks=range(0, 181, 45))
    left.set_ylim(bottom=0)
    worst = max(fits, key=len)
    draw_regions(right, worst, SQUARE)
    for theta in worst.thresholds:
        draw_line(right, worst.weights, theta, SQUARE, color=GREY, linewidth=0.4)
    draw_points(right, X, y, size=22)
    point_legend(figure, right)
    return figure
