"""Chopping, one cut at a time, and how well it does."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.spatial import ConvexHull

from tdlcore.book.figures.sliders import Slider, with_sliders
from tdlcore.book.figures.style import (
    BLACK,
    BLUE,
    CLASS_COLOURS,
    CLASS_TINTS,
    GREEN,
    GREY,
    RED,
    check_drawable,
    panels,
)
from tdlcore.models import DecisionList
from tdlcore.plot.plane import (
    box_around,
    draw_cut,
    draw_model,
    draw_points,
    frame,
    region,
    visible_part,
)


def sample_figure(X: np.ndarray, y: np.ndarray, hull: bool = False) -> Figure:
    """Return a sample, perhaps with the convex hull of its negative points."""
    figure, ax = panels(height=3.6, width=5.2)
    draw_points(ax, X, y)
    if hull:
        corners = X[y == 0][ConvexHull(X[y == 0]).vertices]
        ax.fill(*corners.T, facecolor=CLASS_TINTS[0], edgecolor=BLUE, label="hull of label 0")
    frame(ax, box_around(X))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def steps_figure(
    f: DecisionList, X: np.ndarray, y: np.ndarray, equal_scales: bool = True
) -> Figure:
    """Return the first cuts, at most five, in a panel each, and then the whole list."""
    check_drawable(f.outcomes)
    shown = min(len(f), 5)
    box = box_around(X)
    columns = 2 if shown in (1, 3) else 3
    rows = shown // columns + 1
    figure, grid = panels(columns, rows, height=2.6 * rows, sharex=True, sharey=True)
    axes = grid.ravel()
    for i, ax in enumerate(axes[:shown]):
        draw_cut(ax, f, i, X, y)
    draw_model(axes[shown], f, box, tags=False)
    draw_points(axes[shown], X, y, 20)
    axes[shown].set_title("The whole list")
    for ax in axes:
        ax.label_outer()
        if not equal_scales:
            ax.set_aspect("auto")
    for ax in axes[shown + 1 :]:
        ax.set_visible(False)
    return figure


def steps_slider(f: DecisionList, X: np.ndarray, y: np.ndarray) -> go.Figure:
    """Return the sample under a slider that makes one cut after another."""
    check_drawable(f.outcomes)
    figure = go.Figure()
    box = box_around(X)
    taken = f.apply(X)
    s = len(f)
    for i in range(s + 1):  # two traces for each term, and two for the default
        tint = CLASS_TINTS[f.outcomes[i]]
        edge = visible_part(f.weights[i], f.thresholds[i], box, f[:i]) if i < s else X[:0]
        looks: list[dict[str, Any]] = [
            {"fill": "toself", "fillcolor": tint, "line_width": 0},
            {"line_color": BLACK},
        ]
        for path, look in zip((region(f, i, box), edge), looks):
            u, v = path.T.round(4).tolist()
            figure.add_scatter(x=u, y=v, mode="lines", showlegend=False, visible=i == 0, **look)

    def opacities(k: int) -> list[list[float]]:
        return [np.where(taken[y == c] < k - 1, 0.25, 1.0).tolist() for c in (0, 1)]

    for c, symbol in enumerate(("circle", "triangle-up")):
        marker = {"color": CLASS_COLOURS[c], "symbol": symbol, "size": 9}
        u, v = X[y == c].T.round(4).tolist()
        figure.add_scatter(x=u, y=v, mode="markers", marker=marker, name=f"label {c}")

    changes = []
    for k in range(s + 2):
        regions = range(2 * s + 2)
        change: dict[str, Any] = {
            "visible": [j // 2 < k for j in regions] + [True, True],
            "marker.opacity": [1] * len(regions) + opacities(k if k <= s else 0),
        }
        changes.append([change])
    axis = {"showgrid": False, "zeroline": False, "showline": True, "constrain": "domain"}
    return with_sliders(
        figure,
        [Slider("cut: ", [*range(s + 1), "end"], changes, start=1)],
        height=400,
        xaxis=axis | {"range": box[:2], "title": "x<sub>1</sub>"},
        yaxis=axis | {"range": box[2:], "title": "x<sub>2</sub>", "scaleanchor": "x"},
        hovermode=False,
    )


def lists_figure(lists: Mapping[str, DecisionList], X: np.ndarray, y: np.ndarray) -> Figure:
    """Return several lists for one sample. Each point bears the number of its term."""
    figure, axes = panels(len(lists), height=3.7, sharey=True)
    for ax, (title, f) in zip(axes, lists.items()):
        draw_model(ax, f, box_around(X, 0.2), tags=False)
        for point, i in zip(X, f.apply(X)):
            number = str(i + 1) if i < len(f) else ""
            ax.annotate(number, point, (6, -2), textcoords="offset points", va="center")
        draw_points(ax, X, y, 45)
        ax.set_title(title)
        ax.label_outer()
    return figure


def sizes_figure(largest: Sequence[int], found: Sequence[int]) -> Figure:
    """Return the size of the heuristic's chop against the largest, for each trial."""
    figure, ax = panels(height=2.9)
    trials = np.arange(1, len(largest) + 1)
    ax.bar(trials, largest, color=CLASS_TINTS[0], edgecolor=BLUE, label="largest chop")
    ax.plot(trials, found, "D", color=BLACK, markersize=5, label="heuristic")
    ax.set(xlabel="sample", ylabel="points cut off", xlim=(0.3, len(trials) + 0.7))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def errors_figure(sizes: np.ndarray, errors: np.ndarray, baseline: float) -> Figure:
    """Return the size of each cut, and the (sample, test) errors after 0, 1, ... cuts."""
    figure, (left, right) = panels(2, height=3.3)
    left.bar(np.arange(1, len(sizes) + 1), sizes, color=GREY)
    left.set(xlabel="cut", ylabel="rows removed")
    right.plot(errors[:, 0], ".-", color=GREEN, label="sample error", clip_on=False)
    right.plot(errors[:, 1], "x-", color=RED, label="test error", markersize=4, clip_on=False)
    right.axhline(baseline, color=BLACK, linestyle=":", label="logistic regression, test error")
    right.set(xlabel="cuts made", ylabel="error", ylim=(0, None))
    for ax in (left, right):
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    figure.legend(loc="outside upper center", ncols=3)
    return figure
