"""Figures of the chapter on PAC learning."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tdlcore.book.figures.style import BLACK, BLUE, CLASS_TINTS, GREY, RED, panels
from tdlcore.plot.plane import draw_line, draw_points

_TEXT = 13  # points, so that a figure can be read at the width of a phone
_TRIANGLE = np.array([[-1, 0], [0, np.sqrt(3)], [1, 0]])  # where 2e_1, 2e_2 and 2e_3 are drawn


def peeling(
    X: np.ndarray, y: np.ndarray, terms: Sequence[tuple[Sequence[int], int]], taken: np.ndarray
) -> Figure:
    """Draw a table of bits, its rows grouped by the term that takes them.

    A term is its signed literals and its label. The bits that it reads are boxed.
    """
    m, n = X.shape
    order = np.argsort(taken, kind="stable")
    figure, ax = panels(height=3.5, width=5.2)
    for row, i in enumerate(order):
        literals = terms[taken[i]][0] if taken[i] < len(terms) else ()
        ax.axhspan(row - 0.5, row + 0.5, color=CLASS_TINTS[y[i]], linewidth=0)
        for j, bit in enumerate([*X[i], y[i]], 1):
            box = None
            if j in np.abs(literals):
                box = {"boxstyle": "square,pad=0.12", "facecolor": "white"}
            ax.text(j, row, str(bit), ha="center", va="center", size=_TEXT, bbox=box)
    for step in np.unique(taken):
        rows = np.flatnonzero(taken[order] == step)
        ax.axhline(rows[-1] + 0.5, color=BLACK, linewidth=1)
        ax.text(n + 1.8, rows.mean(), _rule(terms, step), va="center", size=_TEXT)
    ax.axvline(n + 0.5, color=GREY, linewidth=1)
    ax.set_xticks(range(1, n + 2), [*(f"$x_{j}$" for j in range(1, n + 1)), "$y$"], size=_TEXT)
    ax.set(xlim=(0.5, n + 5.6), ylim=(m - 0.5, -0.5), yticks=[])
    ax.set_xlabel("bits and label", size=_TEXT, loc="left")
    ax.set_ylabel("examples", size=_TEXT)
    return figure


def _rule(terms: Sequence[tuple[Sequence[int], int]], step: int) -> str:
    if step == len(terms):
        return "else 0"
    literals, label = terms[step]
    test = r" \wedge ".join(f"x_{j}" if j > 0 else rf"\bar x_{-j}" for j in literals)
    opening = "else if" if step else "if"
    return f"{opening} ${test}$ then {label}" if literals else f"else {label}"


def sample_sizes(curves: dict[str, pd.DataFrame]) -> Figure:
    """Draw, for each setting, the columns enough and too few against the index epsilon."""
    figure, axes = panels(len(curves), height=3.2, width=5.6, sharey=True)
    for ax, (setting, curve) in zip(axes, curves.items()):
        ax.fill_between(curve.index, curve["too few"], curve["enough"], color=GREY, alpha=0.15)
        ax.plot(curve["enough"], color=BLUE, label="enough")
        ax.plot(curve["too few"], "--", color=RED, label="too few")
        ax.set(xscale="log", yscale="log")
        ax.set_title(setting, size=_TEXT)
        ax.set_xlabel(r"accuracy $\varepsilon$", size=_TEXT)
        ax.tick_params(labelsize=11)
    axes[0].set_ylabel("examples $m$", size=_TEXT)
    axes[0].legend(loc="upper right", fontsize=12)
    return figure


def colourings(graphs: dict[str, tuple[np.ndarray, np.ndarray, list[list[int]]]]) -> Figure:
    """Draw samples of graphs on three vertices, with a line for each class of a colouring."""
    figure, axes = panels(len(graphs), height=2.9, width=5.6)
    box = (-1.45, 1.45, -0.5, 2.2)
    for ax, (name, (X, y, classes)) in zip(axes, graphs.items()):
        for midpoint in X[y == 0]:
            ax.plot(*_TRIANGLE[midpoint == 1].T, color=GREY, linewidth=1)
        draw_points(ax, X @ _TRIANGLE / 2, y, size=110)
        for members in classes:
            scores = 2.0 * np.isin(range(3), members)
            *w, offset = np.linalg.solve(np.c_[_TRIANGLE, np.ones(3)], scores)
            draw_line(ax, w, 1.5 - offset, box, linestyle="--")
        for j, (u, v) in enumerate(_TRIANGLE, 1):
            place = (1.15 * u, v + 0.25 if v else -0.3)
            ax.text(*place, f"$2e_{j}$", ha="center", va="center", size=_TEXT)
        ax.set(xlim=box[:2], ylim=box[2:], aspect="equal", xticks=[], yticks=[])
        ax.set_xlabel("$x_3 - x_1$", size=_TEXT)
        ax.set_ylabel("$x_2$", size=_TEXT)
        ax.set_title(name, size=_TEXT)
    return figure
