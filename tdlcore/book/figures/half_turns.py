"""Figures of the chapter on parallel lines in the plane."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from tdlcore.book.figures.style import BLACK, CLASS_COLOURS, GREY, panels
from tdlcore.plot.plane import box_around, draw_model, draw_points, frame

WIDTH = 5.6  # inches: narrow, so that the lettering is still large on a phone
AXIS_OFFSET = 5.5  # from the middle of the points to the line of their scores
AXIS_REACH = 6.5  # half the length of that line
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "size": 12}


def two_directions(X: np.ndarray, y: np.ndarray, degrees: Sequence[float]) -> Figure:
    """Draw named points and, for each angle, their projections on that direction."""
    figure, axes = panels(len(degrees), height=3.2, width=WIDTH, sharey=True)
    middle = X.mean(axis=0)
    for ax, angle in zip(axes, np.radians(degrees)):
        w = np.array([np.cos(angle), np.sin(angle)])
        origin = middle + AXIS_OFFSET * np.array([w[1], -w[0]])
        feet = origin + np.outer((X - origin) @ w, w)
        tip = origin + AXIS_REACH * w
        arrow = {"arrowstyle": "-|>", "color": BLACK}
        ax.annotate("", tuple(tip), tuple(origin - AXIS_REACH * w), arrowprops=arrow)
        ax.annotate("$w$", tuple(tip), (1, 1), textcoords="offset points", size=12)
        for name, point, foot in zip(ascii_uppercase, X, feet):
            ax.plot(*np.transpose([point, foot]), ":", color=GREY, linewidth=1)
            beyond = tuple(11 * np.array([-w[1], w[0]]))  # in line with the dots
            ax.annotate(name, point, beyond, textcoords="offset points", **_CENTRED)
        draw_points(ax, feet, y, size=30)
        draw_points(ax, X, y, size=70)
        frame(ax, (-3, 14.5, -5, 10))
        ax.set_title(" ".join(ascii_uppercase[i] for i in np.argsort(X @ w)))
        ax.locator_params(steps=[5, 10])
        ax.label_outer()
    handles, names = ax.get_legend_handles_labels()
    figure.legend(handles[-2:], names[-2:], loc="outside lower center", ncols=2)
    return figure


def wires(
    orders: Sequence[Sequence[int]], y: np.ndarray, changes: Sequence[int], s: int
) -> Figure:
    """Draw each point's place in each order, shading the orders with at most s changes."""
    figure, ax = panels(height=3.0, width=WIDTH)
    times = np.arange(len(orders))
    for name, label, places in zip(ascii_uppercase, y, 1 + np.argsort(orders, axis=1).T):
        ax.plot(times, places, color=CLASS_COLOURS[label], linewidth=1.4)
        draw_points(ax, np.c_[times, places], [label] * len(times), size=45)
        for time, place in [(-0.5, places[0]), (times[-1] + 0.5, places[-1])]:
            ax.annotate(name, (time, place), **_CENTRED)
    for time in times[np.array(changes) <= s]:
        ax.axvspan(time - 0.3, time + 0.3, color=GREY, alpha=0.2, linewidth=0)
    ax.set(xlim=(-1, len(orders)), xticks=times, yticks=range(1, len(y) + 1))
    ax.set(xlabel="swaps so far", ylabel="place in the order", ylim=(0.6, len(y) + 0.4))
    top = ax.secondary_xaxis("top")
    top.set_xticks(times, map(str, changes))
    top.set_xlabel("changes of label")
    return figure


def labelled_copies(
    X: ArrayLike, labellings: Sequence[ArrayLike], fits: Sequence[object | None]
) -> Figure:
    """Draw the same points under each labelling, with its classifier if it has one."""
    figure, axes = panels(len(fits), height=2.7, width=WIDTH, sharey=True)
    figure.set_layout_engine("compressed")  # or the equal scales push a label off the edge
    box = box_around(X)
    for ax, y, f in zip(axes, labellings, fits):
        frame(ax, box)
        if f is not None:
            draw_model(ax, f, box)
        draw_points(ax, X, y, size=55)
        ax.locator_params(integer=True)
        ax.label_outer()
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure
