"""Pictures of how a list is fitted, and of how it compares with other learners."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tdlcore.book.figures.style import BLACK, BLUE, GREEN, GREY, ORANGE, RED, panels
from tdlcore.models import DecisionList, MultilevelFunction
from tdlcore.plot.plane import draw_line, draw_model, draw_points, frame

_BOX = (-1.0, 1.0, -1.0, 1.0)
# Where a name may stand, in points from its mark. The first free place is taken.
_SHIFTS = [(7, 0), (0, 10), (0, -11), (-7, 0), (4, 9), (-4, 9), (4, -10), (-4, -10)]


def lists_figure(lists: dict[str, DecisionList], X: np.ndarray, y: np.ndarray) -> Figure:
    """Draw each list on the same sample, under its title."""
    figure, axes = panels(len(lists), height=1.3 + 5.8 / len(lists), sharey=True)
    for ax, (title, f) in zip(axes, lists.items()):
        draw_model(ax, f, _BOX, tags=False)
        draw_points(ax, X, y, size=48 / len(lists))
        ax.set(title=title, xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        ax.label_outer()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def softness_figure(f: DecisionList, score: Any, softnesses: list[float]) -> Figure:
    """Draw the level lines of ``score(f, points, softness)``, over the list's own lines."""
    figure, axes = panels(len(softnesses), height=2.5, sharey=True)
    u, v = np.meshgrid(*[np.linspace(-1, 1, 200)] * 2)
    for ax, softness in zip(axes, softnesses):
        values = score(f, np.column_stack([u.ravel(), v.ravel()]), softness).reshape(u.shape)
        levels = np.arange(-4, 5)
        bands = ax.contourf(u, v, values, levels, cmap="PuOr_r", extend="both", alpha=0.75)
        for i, test in enumerate(f.tests):
            draw_line(ax, test.weights, test.threshold, _BOX, f[:i], linestyle=":")
        ax.contour(u, v, values, [0], colors=BLACK, linewidths=1.2)
        frame(ax, _BOX)
        ax.set(title=rf"$\tau = {softness:g}$", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        ax.label_outer()
    figure.colorbar(bands, ax=axes, label="score", shrink=0.8)
    return figure


def length_figure(results: pd.DataFrame, noise: float) -> Figure:
    """Draw the chosen length and the errors against the most terms allowed."""
    figure, (left, right) = panels(2, height=2.9)
    allowed = results["allowed"]
    left.plot(allowed, allowed, ":", color=GREY, label="the limit")
    left.plot(allowed, results["terms"], "o-", label="chosen")
    left.set(ylabel="terms", yticks=range(allowed.max() + 1))
    right.plot(allowed, results["fresh"], "o-", color=RED, label="fresh points")
    right.plot(allowed, results["sample"], "s--", color=GREEN, label="sample")
    right.axhline(noise, linestyle=":", color=GREY, label="noise rate")
    right.set(ylabel="error", ylim=(0, None))
    for ax in (left, right):
        ax.set(xlabel="most terms allowed", xticks=allowed)
        ax.legend()
    return figure


def size_figure(summary: pd.DataFrame) -> Figure:
    """Draw each learner's accuracy against its tests, and against its non-zero weights."""
    figure, axes = panels(1, 2, height=6.8)
    for ax, size in zip(axes, ("tests", "weights")):
        for name, row in summary.iterrows():
            ours = str(name).startswith("List")
            place = (row[size], row["accuracy"])
            ax.plot(*place, "D" if ours else "o", color=RED if ours else BLUE)
        ax.set(
            xscale="log", xlim=(0.6 if size == "tests" else 3, None), ylabel="mean accuracy, %"
        )
        ax.grid(axis="y", alpha=0.25)
    axes[0].set(xlabel="tests, median over the data sets")
    axes[1].set(xlabel="non-zero weights, median over the data sets")
    figure.draw_without_rendering()
    for ax in axes:
        _name_marks(ax, summary.index)
    return figure


def _name_marks(ax: Axes, names: Iterable[str]) -> None:
    """Write a name beside each mark, clear of the other marks, the names and the frame."""
    taken = [mark.get_window_extent() for mark in ax.lines]
    for name, mark in zip(names, ax.lines):
        place = tuple(np.ravel(mark.get_xydata()))
        text = ax.annotate(
            name, place, _SHIFTS[0], textcoords="offset points", size=9, va="center"
        )
        for shift in _SHIFTS:
            text.set(position=shift, ha=("right", "center", "left")[np.sign(shift[0]) + 1])
            box = text.get_window_extent()
            if not box.count_overlaps(taken) and ax.bbox.x0 < box.x0 < box.x1 < ax.bbox.x1:
                break
        taken.append(box.expanded(1.15, 1))


def budget_figure(curves: pd.DataFrame, ceiling: float) -> Figure:
    """Draw each learner's accuracy against its limit on the weights, under that of boosting."""
    figure, ax = panels(height=3.9, width=5.0)
    colours = RED, ORANGE, BLUE, GREEN, GREY
    for (name, curve), look, colour in zip(
        curves.items(), ["D-", "s-", "o--", "^--", "v:"], colours
    ):
        ax.plot(curve, look, color=colour, label=name)
    ax.axhline(ceiling, color=BLACK, linewidth=1)
    ax.annotate("Boosting", (curves.index[0], ceiling), (0, -12), textcoords="offset points")
    ax.set(xscale="log", xlabel="most weights in the whole model", ylabel="mean accuracy, %")
    ax.set_xticks(curves.index, map(str, curves.index))
    ax.minorticks_off()
    ax.grid(axis="y", alpha=0.25)
    ax.legend(loc="lower right")
    return figure


def gaps_figure(gaps: pd.DataFrame) -> Figure:
    """Draw, for each data set, how far each of a few peers is ahead of the list."""
    figure, ax = panels(height=4.8)
    rows = np.arange(len(gaps))
    looks = [("o", BLUE, 0.22), ("s", GREEN, 0), ("^", ORANGE, -0.22)]  # so ties stay apart
    for (name, gap), (marker, colour, lift) in zip(gaps.items(), looks):
        ax.plot(gap, rows + lift, marker, color=colour, label=name, markersize=5)
    ax.set_yticks(rows, gaps.index)
    ax.axvline(0, color=BLACK, linewidth=1)
    ax.set(xlabel="accuracy of the peer minus that of the list, in points", ylabel="data set")
    ax.grid(axis="y", alpha=0.25)
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def slabs_figure(
    f: MultilevelFunction, X: np.ndarray, y: np.ndarray, accuracy: float
) -> Figure:
    """Draw a sample along two of its axes, and along the direction that was found."""
    figure, (left, right) = panels(2, height=3.5, sharey=True)
    norm = np.linalg.norm(f.weights)
    other = int(np.abs(f.weights).argmin())
    first = int(other == 0)
    draw_points(left, X[:, [first, other]], y, size=12)
    draw_points(right, np.column_stack([X @ f.weights / norm, X[:, other]]), y, size=12)
    for theta in f.thresholds:
        right.axvline(theta / norm, color=BLACK, linewidth=1.2)
    left.set(xlabel=f"$x_{{{first + 1}}}$", ylabel=f"$x_{{{other + 1}}}$", title="Two features")
    right.set(
        xlabel=r"$\langle w, x\rangle / \|w\|$",
        title=f"The direction found: {accuracy:.1%} right",
    )
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
