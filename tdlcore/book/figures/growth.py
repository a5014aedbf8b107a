"""Figures of the chapter on the growth function."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from tdlcore.book.figures.style import BLACK, BLUE, GREY, PALETTE, RED, panels
from tdlcore.models import DecisionList, MultilevelFunction
from tdlcore.plot.plane import box_around, draw_model, draw_points, frame


def gallery(X: ArrayLike, labellings: ArrayLike, fits: Sequence[object | None]) -> Figure:
    """Draw each labelling with its classifier, eight to a row; None marks that it has none."""
    rows = -(-len(fits) // 8)
    figure, axes = panels(8, rows, height=0.9 * rows + 0.5)
    box = box_around(X, 0.2)
    for ax, y, f in zip(axes.flat, np.asarray(labellings), fits):
        frame(ax, box)
        if f is not None:
            draw_model(ax, f, box)
        draw_points(ax, X, y, size=26)
        ax.set(xticks=[], yticks=[], xlabel="", ylabel="", aspect="auto")
        edge = (RED, 2.2) if f is None else (GREY, 0.5)
        ax.spines[:].set(visible=True, color=edge[0], linewidth=edge[1])
    figure.supxlabel("$x_1$", size=10)
    figure.supylabel("$x_2$", size=10)
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def point_sets(sets: Sequence[ArrayLike], counts: Sequence[int]) -> Figure:
    """Draw small sets in the square [0, 3]^2, each under its number of labellings."""
    figure, axes = panels(len(sets), height=2.4, sharey=True)
    for ax, X, count in zip(axes, sets, counts):
        ax.scatter(*np.transpose(X), color=BLACK)
        frame(ax, (-0.5, 3.5, -0.5, 3.5))
        ax.set(title=f"{count} labellings", xticks=range(4), yticks=range(4))
        ax.label_outer()
    return figure


def one_more_plane() -> Figure:
    """Draw where three planes through the origin, and then a fourth, meet a sphere."""
    normals = np.array([[1, 0.25, 0.35], [-0.6, 1, 0.45], [-0.65, -1, 0.4], [0.1, 1, -0.22]])
    figure, axes = panels(2, height=3.1)
    angles = np.linspace(0, 2 * np.pi, 721)
    for ax, count, title in zip(axes, (3, 4), ("3 planes, 8 cells", "4 planes, 8 + 6 cells")):
        ax.fill(np.cos(angles), np.sin(angles), color=GREY, alpha=0.1, linewidth=0)
        for normal, colour in zip(normals[:count], (BLUE, BLUE, BLUE, RED)):
            basis = np.linalg.svd(normal[None])[2][1:]
            x, y, z = basis.T @ [np.cos(angles), np.sin(angles)]
            ax.plot(np.where(z >= 0, x, np.nan), y, color=colour)
            ax.plot(np.where(z < 0, x, np.nan), y, "--", color=colour, linewidth=0.7)
        ax.set(title=title, aspect="equal")
        ax.set_axis_off()
    for crossing in np.cross(normals[:3], normals[3]):
        x, y, _ = crossing * np.sign(crossing[2]) / np.linalg.norm(crossing)
        ax.scatter([x, -x], [y, -y], facecolor=[RED, "white"], edgecolor=RED, zorder=3)
    return figure


def breaking_ties(
    X: np.ndarray, before: MultilevelFunction, after: MultilevelFunction
) -> Figure:
    """Draw two multilevel functions, each above the scores that it gives to the points."""
    figure, axes = panels(2, 2, height=4.2, height_ratios=(3, 1), gridspec_kw={"wspace": 0.12})
    for (plane, line), f, title in zip(axes.T, (before, after), ("With ties", "Without")):
        draw_model(plane, f, box_around(X, 0.25))
        draw_points(plane, X, f.predict(X), size=55)
        plane.set(title=title, xticks=range(3), yticks=range(3))
        scores = X @ f.weights.astype(float)
        heights = [np.sum(scores[:i] == score) for i, score in enumerate(scores)]
        draw_points(line, np.c_[scores, heights], f.predict(X), size=45)
        line.vlines(f.thresholds.astype(float), -1, 3, color=BLACK, linewidth=1.2)
        line.set(xlabel=r"score $\langle w, x\rangle$", yticks=[], ylim=(-1, 3))
        line.spines["left"].set_visible(False)
    return figure


def counts_under_bounds(frames: Mapping[str, pd.DataFrame]) -> Figure:
    """Draw, for each class, its column "exact count" as points and its bounds as lines."""
    figure, axes = panels(len(frames), height=3.5, width=6.0, sharey=True)
    for ax, (title, values) in zip(axes, frames.items()):
        values = values.astype(float)
        ax.plot(values.index, 2.0**values.index, color=GREY, linewidth=0.8, label="$2^m$")
        lines = values.drop(columns="exact count").items()
        for (name, column), colour, style in zip(lines, PALETTE, ["-", "--", "-.", ":"]):
            ax.plot(column, style, color=colour, label=name)
        ax.plot(values["exact count"], "o", color=BLACK, markersize=3.5, label="exact count")
        ax.set(title=title, yscale="log", xlabel="points $m$")
        ax.locator_params(axis="x", integer=True)
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=2)
    axes[0].set(ylabel="labellings")
    return figure


def peeling_the_curve() -> Figure:
    """Draw a list of two terms whose labels change four times along a parabola."""
    figure, ax = panels(height=3.2, width=5.6)
    t = np.linspace(-4.6, 4.6, 200)
    X = np.array([[u, u * u] for u in range(-4, 5)])
    # The test -(t - a)(t - b) >= 0 fires between a and b.
    a, b = np.array([[-3.5, -0.5], [1.5, 3.5]]).T
    f = DecisionList(np.c_[a + b, [-1, -1]], a * b, [1, 1])
    draw_model(ax, f, (-4.6, 4.6, -4, 18), tags=False)
    ax.plot(t, t * t, color=GREY, linewidth=0.8)
    draw_points(ax, X, f.predict(X), size=50)
    ax.set(aspect="auto", xlabel="$x_1 = t$", ylabel="$x_2 = t^2$")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def sliding_cluster(X: np.ndarray, functions: Sequence[MultilevelFunction]) -> Figure:
    """Draw functions that label the first axis alike and cut the second at different places."""
    figure, axes = panels(len(functions), height=3.8, sharey=True)
    for ax, f in zip(axes, functions):
        draw_model(ax, f, box_around(X, 0.1))
        draw_points(ax, X, f.predict(X), size=22)
        ax.set(aspect="auto", xticks=range(int(X[:, 0].max()) + 1))
        ax.label_outer()
    return figure
