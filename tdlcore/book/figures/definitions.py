"""Pictures of threshold functions and lists, in the square from 0 to 10."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from tdlcore.book.figures.style import (
    CLASS_COLOURS,
    CLASS_TINTS,
    GREY,
    RED,
    check_drawable,
    panels,
)
from tdlcore.models import DecisionList, ThresholdFunction
from tdlcore.plot.plane import (
    Box,
    draw_line,
    draw_model,
    draw_points,
    frame,
)

SQUARE: Box = (0, 10, 0, 10)


def point_legend(figure: Figure, ax: Axes) -> None:
    """Explain the markers of these axes, above the figure."""
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)


def tint_legend(figure: Figure) -> None:
    """Explain the two tints, above the figure."""
    patches = [Patch(fc=CLASS_TINTS[c], ec=GREY, label=f"label {c}") for c in (0, 1)]
    figure.legend(handles=patches, loc="outside upper center", ncols=2)


def sample_and_list(f: DecisionList, X: np.ndarray, y: np.ndarray) -> Figure:
    """Return a sample alone, and the same under the list that labelled it."""
    figure, (left, right) = panels(2, height=3.8)
    frame(left, SQUARE)
    draw_model(right, f, SQUARE)
    for ax in (left, right):
        draw_points(ax, X, y, size=min(30, 4000 / len(X) + 3))
    point_legend(figure, left)
    return figure


def threshold_and_xor(t: ThresholdFunction, X: ArrayLike) -> Figure:
    """Return one threshold function with some points, and exclusive or."""
    figure, (left, right) = panels(2, height=3.8)
    draw_model(left, t, SQUARE)
    draw_points(left, X, t.predict(X), size=60)
    w = t.weights.astype(float)
    foot = np.array([5, 2]) + w * (t.threshold - w @ [5, 2]) / (w @ w)
    left.annotate("", foot + w, foot, arrowprops={"arrowstyle": "-|>", "color": "black"})
    left.text(*(foot + 1.1 * w), "$w$")
    left.text(5, 8.5, r"$\langle w, x\rangle \geq \theta$", ha="center")
    left.text(3, 1.2, r"$\langle w, x\rangle < \theta$", ha="center")
    frame(right, (-0.25, 1.25, -0.25, 1.25))
    right.set(xticks=[0, 1], yticks=[0, 1])
    for c in (0, 1):
        right.plot([0, 1], [c, 1 - c], "--", color=CLASS_COLOURS[c], linewidth=1.2)
    draw_points(right, [[0, 0], [1, 0], [0, 1], [1, 1]], [0, 1, 1, 0], size=90)
    point_legend(figure, left)
    return figure


def two_lists(first: Any, second: Any) -> Figure:
    """Return the list of two discs in both orders."""
    figure, axes = panels(2, height=3.5, width=6.2)
    for ax, f, title in zip(axes, (first, second), ("small disc first", "large disc first")):
        draw_model(ax, f, SQUARE)
        ax.set_title(title)
    tint_legend(figure)
    return figure


def regions_in_turn(f: DecisionList) -> Figure:
    """Return one panel for each region, with the earlier regions in grey."""
    check_drawable(f.outcomes)
    figure, axes = panels(len(f) + 1, height=2.3, sharey=True)
    u, v = np.meshgrid(*[np.linspace(0, 10, 400)] * 2)
    taken = f.apply(np.column_stack([u.ravel(), v.ravel()])).reshape(u.shape)
    for i, (ax, label) in enumerate(zip(axes, f.outcomes)):
        ax.contourf(u, v, taken < i, levels=[0.5, 1.5], colors=["#D0D0D0"])
        ax.contourf(u, v, taken == i, levels=[0.5, 1.5], colors=[CLASS_COLOURS[label]])
        for j, test in enumerate(f.tests[: i + 1]):
            draw_line(ax, test.weights, test.threshold, SQUARE, f[:j] if j < i else None)
        frame(ax, SQUARE)
        ax.set_title(f"$C_{i + 1}$: " + (f"label {label}" if i < len(f) else "default"))
        ax.label_outer()
    return figure


def all_orders(lists: Sequence[DecisionList], orders: Sequence[Sequence[int]]) -> Figure:
    """Return six lists, each line tagged with the number that its term had at first."""
    figure, axes = panels(3, 2, height=5.2, sharex=True, sharey=True)
    for ax, f, order in zip(axes.flat, lists, orders):
        draw_model(ax, f, SQUARE, tags=False)
        for i, test in enumerate(f.tests):
            draw_line(ax, test.weights, test.threshold, SQUARE, f[:i], str(order[i]))
        ax.set(
            title="order " + ", ".join(map(str, order)), xticks=[0, 5, 10], yticks=[0, 5, 10]
        )
        ax.label_outer()
    tint_legend(figure)
    return figure


def things_to_try(
    f: DecisionList, X: np.ndarray, y: np.ndarray, samples: Mapping[str, tuple[Any, Any]]
) -> Figure:
    """Return a list with a ring round each of its errors, and three samples to chop."""
    figure, axes = panels(2, 2, height=6.2, width=6.0, sharex=True, sharey=True)
    first, *others = axes.flat
    size = min(30, 2000 / len(X) + 3)
    draw_model(first, f, SQUARE)
    draw_points(first, X, y, size=size)
    first.scatter(*X[f.predict(X) != y].T, s=4 * size, facecolor="none", edgecolor=RED)
    first.set_title("A list to repair")
    for ax, (name, sample) in zip(others, samples.items()):
        frame(ax, SQUARE)
        draw_points(ax, *sample, size=40)
        ax.set_title(name)
    for ax in axes.flat:
        ax.spines[:].set_visible(True)
        ax.label_outer()
    point_legend(figure, others[0])
    return figure
