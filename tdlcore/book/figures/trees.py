"""Decision trees, drawn as diagrams and in the plane."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator

from tdlcore.algorithms.trees.questions import impurity, question_impurity
from tdlcore.book.figures.style import (
    BLACK,
    GREEN,
    GREY,
    PALETTE,
    RED,
    check_drawable,
    panels,
)
from tdlcore.models.tree import DecisionTree
from tdlcore.plot import diagrams as diagram
from tdlcore.plot.plane import (
    Box,
    draw_model,
    draw_points,
    walls_of,
)

SQUARE: Box = (-1, 1, -1, 1)
_MOST_WORDED = 9  # a diagram with more leaves than this has no room for words


def draw_diagram(ax: Axes, f: DecisionTree, worded: bool = True) -> None:
    """Draw a tree with its numbers to two digits, if there is room for words."""
    check_drawable(f.labels)
    names = [f"$x_{{{j + 1}}}$" for j in range(f.n_features)]
    tests = None
    if worded and f.n_leaves <= _MOST_WORDED:
        tests = [
            diagram.worded(w, t, names, "{:.2g}".format)
            for w, t in zip(f.weights, f.thresholds)
        ]
    diagram.draw_tree(ax, f, tests, "01")


def draw_cells(ax: Axes, f: DecisionTree, box: Box, stress_last: bool = False) -> None:
    """Draw a tree's cells, and perhaps its last question in red."""
    draw_model(ax, f, box)
    if stress_last and len(f):
        ax.plot(*walls_of(f, box)[-1].T, color=RED, linewidth=2.6, zorder=2)


def tree_and_cells(f: DecisionTree, X: np.ndarray, y: np.ndarray) -> Figure:
    """Return a tree as a diagram, beside the cells into which it cuts the square."""
    figure, (left, right) = panels(2, height=3.6)
    draw_diagram(left, f)
    draw_cells(right, f, SQUARE)
    draw_points(right, X, y, size=20)
    right.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    right.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    return figure


def diagrams(
    trees: Mapping[str, DecisionTree], height: float = 2.6, worded: bool = True
) -> Figure:
    """Return titled diagrams of trees, side by side."""
    figure, axes = panels(len(trees), height=height, squeeze=False)
    for ax, (title, f) in zip(axes.flat, trees.items()):
        draw_diagram(ax, f, worded)
        ax.set_title(title)
    return figure


def partitions(
    trees: Mapping[str, DecisionTree], X: np.ndarray, y: np.ndarray, box: Box
) -> Figure:
    """Return the cells of several trees on one sample, side by side."""
    figure, axes = panels(len(trees), height=3.5, squeeze=False)
    for ax, (title, f) in zip(axes.flat, trees.items()):
        draw_cells(ax, f, box)
        draw_points(ax, X, y, size=45)
        ax.set_title(title)
    return figure


def stages(
    trees: Sequence[DecisionTree], X: np.ndarray, y: np.ndarray, radius: float
) -> Figure:
    """Return six stages of growth. The last is the full tree, with the true boundary."""
    figure, axes = panels(3, 2, height=5.0, sharex=True, sharey=True)
    for k, (ax, f) in enumerate(zip(axes.flat, trees), 1):
        draw_cells(ax, f, SQUARE, stress_last=k < len(trees))
        draw_points(ax, X, y, size=11, linewidth=0)
        ax.set(title=f"{f.n_leaves} leaves", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        ax.label_outer()
    ax.add_patch(Circle((0, 0), radius, fill=False, color=GREEN, ls="--", lw=1.8, zorder=4))
    return figure


def impurities(p0: float, p1: float, share: float) -> Figure:
    """Return the three impurities, and the gain of a split that sends a share to "yes"."""
    figure, (left, right) = panels(2, height=3.1)
    p = np.linspace(0, 1, 401)
    curves = {"entropy": "entropy", "error": r"$\min(p, 1-p)$", "gini": "$p(1-p)$"}
    for (criterion, label), dashes in zip(curves.items(), ("-", "--", "-.")):
        left.plot(p, impurity(p, criterion), dashes, label=label)
    left.legend(loc="upper center", bbox_to_anchor=(0.5, 0.73))
    middle = (1 - share) * p0 + share * p1
    ends = impurity([p0, p1])
    before = float(impurity(middle))
    after = (1 - share) * ends[0] + share * ends[1]
    right.plot(p, impurity(p))
    right.plot([p0, p1], ends, "o-", color=BLACK, linewidth=1)
    right.plot([middle, middle], [before, after], "o-", color=RED)
    for text, place, offset in [
        ("$S_0$", (p0, ends[0]), (8, -11)),
        ("$S_1$", (p1, ends[1]), (12, 2)),
        ("$I(p(S))$", (middle, before), (0, 7)),
        ("$I(q, S)$", (middle, after), (4, -16)),
        ("gain", (middle, (before + after) / 2), (15, 0)),
    ]:
        right.annotate(text, place, offset, textcoords="offset points", ha="center")
    for ax, label in ((left, "impurity $I(p)$"), (right, "entropy")):
        ax.set(xlabel="share $p$ of label 1", ylabel=label, xlim=(0, 1), ylim=(0, 1.12))
    return figure


def threshold_scan(X: np.ndarray, y: np.ndarray, criterion: str) -> Figure:
    """Return the impurity of every axis-parallel question on a sample in the square."""
    figure, ax = panels(height=3.0)
    before = float(impurity(y.mean(), criterion))
    lowest = []
    for j, (column, dashes) in enumerate(zip(X.T, ("-", "--"))):
        values = np.r_[-1, np.unique(column), 1]
        scores = [question_impurity(column >= theta, y, criterion) for theta in values]
        ax.step(values, scores, dashes, color=PALETTE[2 * j], lw=1.4, label=f"$x_{j + 1}$")
        k = max(1, int(np.argmin(scores)))
        lowest.append((scores[k], values[k - 1 : k + 1].mean()))
    ax.axhline(before, color=GREY, linestyle=":", linewidth=1.2, label="no question")
    ax.plot(*min(lowest)[::-1], "o", color=RED, label="the best question")
    ax.set(xlabel=r"threshold $\theta$", ylabel="impurity $I(q, S)$", xlim=(-1, 1))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4)
    return figure


def errors_by_size(results: pd.DataFrame) -> Figure:
    """Return held-out and sample error against the number of questions, on two data sets."""
    figure, axes = panels(2, height=3.3, width=6.2, sharex=True)
    looks = {"axis tree": "o-", "oblique tree": "s--", "list": "*"}
    for ax, (name, rows) in zip(axes, results.groupby("data", sort=False)):
        for (model, look), colour in zip(looks.items(), PALETTE):
            ours = rows[rows["model"] == model]
            marks = {"ms": 15, "mfc": "none"} if model == "list" else {"ms": 4}
            ax.plot(ours["questions"], ours["error"], look, color=colour, label=model, **marks)
            ax.plot(ours["questions"], ours["sample"], ":", color=colour, clip_on=False)
        ax.set(title=name, xlabel="questions", ylabel="error")
        ax.set_ylim(0, 1.15 * rows["error"].max())
        ax.margins(x=0.08)
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure
