"""Figures of the chapter on the Vapnik-Chervonenkis bounds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tdlcore.book.figures.style import BLACK, BLUE, GREEN, GREY, ORANGE, PALETTE, RED, panels
from tdlcore.models import DecisionList
from tdlcore.plot.plane import draw_model


def whole_class(
    thresholds: np.ndarray, true: np.ndarray, seen: Mapping[int, np.ndarray]
) -> Figure:
    """Draw the true and sample errors of all thresholds, with a panel for each sample size."""
    figure, axes = panels(len(seen), height=2.8, sharey=True)
    for ax, (m, errors) in zip(axes, seen.items()):
        ax.plot(thresholds, true, color=BLACK, linewidth=1.2, label="true error")
        ax.plot(thresholds, errors, color=BLUE, linewidth=1.2, label="sample error")
        ax.fill_between(thresholds, true, errors, color=BLUE, alpha=0.2, linewidth=0)
        ax.set(title=f"$m = {m}$", xlabel=r"threshold $\theta$")
    axes[0].set(ylabel="error", ylim=(0, None))
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def swaps(losses: np.ndarray, swapped: np.ndarray) -> Figure:
    """Draw a (2, m) array of losses, and the same after the marked columns are swapped."""
    figure, axes = panels(1, 2, height=3.0, sharex=True)
    after = np.where(swapped, losses[::-1], losses)
    for ax, rows, title in zip(axes, (losses, after), ("As drawn", "After the swaps")):
        for i in np.flatnonzero(swapped):
            ax.axvspan(i + 0.6, i + 1.4, color=GREY, alpha=0.18, linewidth=0)
        for loss, name, marker, colour in [(0, "right", "o", BLUE), (1, "wrong", "X", RED)]:
            row, column = np.nonzero(rows == loss)
            ax.scatter(column + 1, row, s=90, marker=marker, color=colour, label=name, zorder=2)
        names = [f"{name}: {k} wrong" for name, k in zip(("sample", "ghost"), rows.sum(axis=1))]
        ax.set_yticks([0, 1], names)
        ax.set(title=title, ylim=(1.6, -0.6), xticks=range(1, len(swapped) + 1))
    ax.set(xlabel="column $i$")
    figure.legend(*ax.get_legend_handles_labels(), loc="outside right center")
    return figure


def proof_steps(frame: pd.DataFrame) -> Figure:
    """Draw the columns of a frame, which bound one probability, against its index epsilon."""
    figure, ax = panels(height=3.2)
    for (name, column), colour in zip(frame.items(), (BLACK, BLUE, ORANGE)):
        ax.plot(column.clip(upper=1), color=colour, label=name)
    ax.set(xlabel=r"gap $\varepsilon$", ylabel="probability", xlim=(0, None))
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def against_truth(bounds: pd.DataFrame, truth: Mapping[str, pd.Series]) -> Figure:
    """Draw the band of the bounds over simulated values, and each bound against the least."""
    figure, (ax, ratios) = panels(2, height=3.7, width=6.4, sharex=True)
    least = bounds.min(axis=1)
    ax.fill_between(bounds.index, least, bounds.max(axis=1), color=GREY, label="all the bounds")
    for name, values in truth.items():
        ax.plot(values, "o-", color=BLACK, linewidth=1, markersize=4, label=name)
    ax.axhline(1, color=GREY, linewidth=0.8, linestyle=":")
    ax.set(xscale="log", yscale="log", xlabel="examples $m$", ylabel="gap")
    for (name, column), colour, style in zip(bounds.items(), PALETTE, ["-", "--"] * 4):
        ratios.plot(column / least, style, color=colour, label=name)
    ratios.set(xlabel="examples $m$", ylabel="bound / least bound")
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def prefixes(frame: pd.DataFrame, chosen: DecisionList, radius: float) -> Figure:
    """Draw the errors and guarantees of lists by length, and the chosen list on its disc."""
    figure, (ax, plane) = panels(2, height=3.7, width_ratios=(5, 4))
    ax.plot(frame["guarantee"], "o-", color=RED, markersize=4, label="guarantee")
    ax.plot(frame["epsilon"], "--", color=ORANGE, label=r"$\varepsilon_3$")
    ax.plot(frame["true"], color=BLACK, linewidth=1.2, label="true error")
    ax.plot(frame["sample"], "s", color=BLUE, markersize=4, label="sample error")
    ax.axvline(len(chosen), color=GREY, linewidth=0.8, linestyle=":")
    ax.set(xlabel="terms $s$", ylabel="error", ylim=(0, None), xticks=frame.index[::2])
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    draw_model(plane, chosen, (-1, 1, -1, 1), tags=False)
    angles = np.linspace(0, 2 * np.pi, 200)
    plane.plot(radius * np.cos(angles), radius * np.sin(angles), "--", color=GREEN)
    plane.set(
        title=f"The chosen list, $s = {len(chosen)}$", xticks=[-1, 0, 1], yticks=[-1, 0, 1]
    )
    return figure
