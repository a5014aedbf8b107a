"""Figures of the chapter on the VC dimension."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tdlcore.book.figures.style import BLACK, BLUE, CLASS_TINTS, GREEN, GREY, RED, panels
from tdlcore.plot.plane import draw_points


def reading_digits(words: Sequence[str]) -> Figure:
    """Draw how alternating slabs read the binary digits of a weight from its doublings."""
    b = len(words[0])
    figure, ax = panels(height=2.7)
    for k in range(2**b):
        ax.axvspan(k, k + 1, color=CLASS_TINTS[k % 2], linewidth=0)
    for row, word in enumerate(words):
        scores = int(word, 2) / 2 ** (b - 1) * 2 ** np.arange(b)
        draw_points(ax, np.c_[scores, [row] * b], np.floor(scores) % 2, size=70)
        for i, score in enumerate(scores):
            name = f"${2**i if i else ''}w$"
            ax.annotate(name, (score, row - 0.2), ha="center", size=9)
    ax.set_yticks(range(len(words)), [f"$w = {word[0]}.{word[1:]}_2$" for word in words])
    ax.set(xlim=(0, 2**b), ylim=(len(words) - 0.5, -0.7), xticks=range(2**b + 1))
    ax.set(xlabel="score", ylabel="weight")
    handles, names = ax.get_legend_handles_labels()
    figure.legend(handles[:2], names[:2], loc="outside upper center", ncols=2)
    return figure


def bounds_against_levels(curves: pd.DataFrame) -> Figure:
    """Draw the columns upper, digits and parameters against the index s."""
    figure, ax = panels(height=3.6)
    lower = curves[["digits", "parameters"]].max(axis=1)
    ax.fill_between(curves.index, lower, curves["upper"], color=GREY, alpha=0.15, linewidth=0)
    ax.plot(curves["upper"], color=RED, label="upper bound")
    ax.plot(curves["order"], ":", color=BLACK, label=r"$s + n \log_2(s + 1)$")
    ax.plot(curves["digits"], color=BLUE, label="$nb + 1$")
    ax.plot(curves["parameters"], "--", color=GREEN, label="$n + s$")
    ax.set(xscale="log", yscale="log", xlabel="levels $s$", ylabel="VC dimension")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
