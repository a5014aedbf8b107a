"""Figures for the chapter on shortest lists."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tdlcore.book.figures.style import BLACK, BLUE, GREEN, GREY, PURPLE, RED, panels
from tdlcore.boolean import cube
from tdlcore.models import DecisionList, MultilevelFunction
from tdlcore.plot.diagrams import draw_corners, draw_edges, layers
from tdlcore.plot.plane import box_around, draw_model, draw_points

MEASURES = {"terms": "list", "threshold_number": "disjunction", "levels": "levels"}


def list_and_levels(
    X: np.ndarray, y: np.ndarray, f: DecisionList, g: MultilevelFunction
) -> Figure:
    """Draw two models with integer sums, their lines moved half a unit off the points."""
    figure, (left, right) = panels(2, height=3.5)
    box = box_around(X)
    moved = DecisionList(f.weights, f.thresholds - 0.5, f.labels, f.default)
    draw_model(left, moved, box, tags=False)
    draw_model(right, MultilevelFunction(g.weights, g.thresholds - 0.5, g.labels), box)
    for ax, title in ((left, f"{len(f)} terms"), (right, f"{len(g)} levels")):
        draw_points(ax, X, y, size=45)
        ax.set_title(title)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def weight_space(points: list[int]) -> Figure:
    """Draw the cells of the (w, theta) plane for some points of the real line."""
    figure, ax = panels(height=3.7)
    ends = np.array([-2, 2])
    for x, colour in zip(points, (BLUE, GREEN, RED)):
        ax.plot(ends, x * ends, color=colour, label=rf"through $x = {x}$")
    walls = np.sort(np.concatenate([np.arctan(points), np.arctan(points) + np.pi]))
    for angle in (walls + np.append(walls[1:], walls[0] + 2 * np.pi)) / 2:
        w = 1.4 * np.cos(angle)
        theta = 1.4 * np.sin(angle)
        labels = "".join(str(int(w * x >= theta)) for x in points)
        ax.text(w, theta, labels, ha="center", va="center", size=12)
    ax.set(xlim=ends, ylim=ends, xlabel="weight $w$", ylabel=r"threshold $\theta$")
    ax.set(aspect="equal", xticks=range(-2, 3), yticks=range(-2, 3))
    ax.legend(title="tests that pass", loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def census_bars(sizes: pd.DataFrame) -> Figure:
    """Draw how many functions have each size, by each of the three measures."""
    figure, ax = panels()
    for shift, (column, name), colour, hatch in zip(
        (-0.27, 0, 0.27), MEASURES.items(), (BLUE, PURPLE, GREEN), ("", "//", "..")
    ):
        counts = np.bincount(sizes[column])
        look = {"color": colour, "hatch": hatch, "edgecolor": "white", "label": name}
        ax.bar(np.arange(len(counts)) + shift, counts, 0.27, **look)
    ax.set(yscale="log", ylim=(0.5, None), xticks=range(sizes.to_numpy().max() + 1))
    ax.set(xlabel="least number of planes", ylabel="Boolean functions")
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def cube_and_scores(y: np.ndarray, g: MultilevelFunction) -> Figure:
    """Draw a function of three bits on the cube, and along the weights of g."""
    figure, (left, right) = panels(
        2, height=2.9, width_ratios=(2, 3), gridspec_kw={"wspace": 0.12}
    )
    X = cube(3)
    _draw_cube(left, X @ np.array([[1, 0], [0.45, 0.35], [0, 1]]), y, (5, -13))
    left.set_aspect("equal")
    scores = X @ g.weights
    stacked = [(scores[:i] == score).sum() for i, score in enumerate(scores)]
    draw_corners(right, np.column_stack([scores, stacked]), y, (0, 8), ha="center")
    for theta in g.thresholds:
        right.axvline(theta - 0.5, color=BLACK, linewidth=1.2)
    right.set(ylim=(-0.7, 2), yticks=[], xlabel=r"score $\langle w, x\rangle$")
    right.spines["left"].set_visible(False)
    figure.legend(*left.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def exchange(y: np.ndarray) -> Figure:
    """Draw a function of four bits layer by layer."""
    figure, ax = panels(height=3.8)
    _draw_cube(ax, layers(4), y, (8, -3))
    ax.axhspan(1.7, 2.35, color=GREY, alpha=0.13, linewidth=0)
    ax.set_axis_on()
    ax.set(xticks=[], yticks=range(5), ylabel="number of ones", ylim=(-0.3, 4.4))
    ax.spines["bottom"].set_visible(False)
    ax.legend(loc="upper left")
    return figure


def _draw_cube(ax: Axes, places: np.ndarray, y: np.ndarray, offset: tuple[int, int]) -> None:
    draw_edges(ax, places)
    draw_corners(ax, places, y, offset)
    ax.margins(0.12)
    ax.set_axis_off()
