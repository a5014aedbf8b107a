"""Figures for the chapter on Rademacher averages."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from tdlcore.book.figures.margins import WIDTH
from tdlcore.book.figures.style import BLACK, BLUE, GREY, ORANGE, RED, panels
from tdlcore.models import DecisionList
from tdlcore.plot.plane import draw_line, frame

_BOX = (-1.1, 1.1, -1.1, 1.1)
_TAGS = ((-0.68, 0.8), (0.1, -0.7))  # a place in each tinted region, clear of the planes
_STYLES = ("-", "--", "-.", ":")


def walk_figure(X: np.ndarray, signs: np.ndarray) -> Figure:
    """Return points with random signs, and the signed points laid end to end."""
    figure, (left, right) = panels(2, height=2.9, width=WIDTH)
    walk = np.vstack([[0, 0], np.cumsum(signs[:, None] * X, axis=0)])
    end = walk[-1]
    arrow = {"arrowstyle": "-|>", "color": RED, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    for sign, marker, colour in ((1, "+", ORANGE), (-1, "_", BLUE)):
        left.scatter(*X[signs == sign].T, s=60, marker=marker, color=colour, linewidth=2)
    left.annotate("", tuple(end / np.linalg.norm(end)), (0, 0), arrowprops=arrow)
    frame(left, _BOX)
    left.set(title="random signs", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    typical = np.sqrt(len(X))
    reach = 1.1 * max(typical, np.abs(walk).max())
    right.plot(*walk.T, color=BLACK, linewidth=0.9)
    right.add_patch(Circle((0, 0), typical, fill=False, color=GREY, linestyle="--"))
    right.annotate("", tuple(end), (0, 0), arrowprops=arrow)
    frame(right, (-reach, reach, -reach, reach))
    right.set_title("their signed sum")
    return figure


def score_figure(f: DecisionList, score: Callable[[np.ndarray], np.ndarray]) -> Figure:
    """Return the score of a list over the plane, and the ramp between the two 0/1 losses."""
    figure, (left, right) = panels(2, height=2.9, width=WIDTH)
    x1, x2 = np.meshgrid(np.linspace(*_BOX[:2], 200), np.linspace(*_BOX[2:], 200))
    u = score(np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)
    left.contourf(x1, x2, u, levels=[-np.inf, -1], colors=[BLUE], alpha=0.25)
    left.contourf(x1, x2, u, levels=[1, np.inf], colors=[ORANGE], alpha=0.3)
    left.contour(x1, x2, u, levels=[-1, 0, 1], colors=BLACK, linewidths=[0.7, 1.6, 0.7])
    for place in _TAGS:
        name = r"$u \geq 1$" if score(np.array([place]))[0] > 0 else r"$u \leq -1$"
        left.text(*place, name, ha="center", va="center")
    for w, theta in zip(f.weights, f.thresholds):
        draw_line(left, w, theta, _BOX, linestyle=":", color=GREY)
    frame(left, _BOX)
    left.set(title="the score $u$", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    right.plot([-1, 1, 1, 2], [1, 1, 0, 0], "--", color=GREY, label="not safe")
    right.plot([-1, 0, 1, 2], [1, 1, 0, 0], color=RED, label="ramp")
    right.plot([-1, 0, 0, 2], [1, 1, 0, 0], ":", color=BLACK, label="wrong")
    right.set(title="three losses", xlabel="signed score $(2y-1)u$", ylabel="loss")
    right.set(xticks=[-1, 0, 1, 2], yticks=[0, 1], ylim=(-0.05, 1.7))
    right.legend(loc="upper right", labelspacing=0.2)
    return figure


def comparison_figure(values: pd.DataFrame, sizes: pd.DataFrame) -> Figure:
    """Return bounds against m, and the m that each needs against s. A column is a bound."""
    figure, (left, right) = panels(2, height=3.4, width=WIDTH)
    for name, style in zip(values, _STYLES):
        left.loglog(values.index, values[name], style, label=name)
        right.loglog(sizes.index, sizes[name], style)
    left.axhline(1, color=GREY, linewidth=0.8)
    left.set(xlabel="sample size $m$", ylabel=r"bound $\varepsilon$", ylim=(0.01, 30))
    right.set(xlabel="terms $s$", ylabel=r"least $m$ with $\varepsilon < 1$")
    figure.legend(loc="outside lower center", ncols=2)
    return figure
