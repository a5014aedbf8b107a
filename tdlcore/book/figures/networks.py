"""A network as a diagram and in the plane, and the size of its output weights."""

import numpy as np
from matplotlib.figure import Figure

from tdlcore import plot
from tdlcore.book.figures.definitions import SQUARE, tint_legend
from tdlcore.book.figures.style import GREY, panels
from tdlcore.models import DecisionList, ThresholdNetwork
from tdlcore.models.network import power_weights, small_weights
from tdlcore.plot.plane import draw_model


def diagram(network: ThresholdNetwork) -> Figure:
    """Return the units of a small network, with every weight and threshold."""
    figure, ax = panels(height=3.4)
    plot.diagram(network, ax)
    return figure


def votes(f: DecisionList) -> Figure:
    """Return a list in the plane, and its network with the vote written in each cell."""
    figure, (left, right) = panels(2, height=3.9)
    network = f.to_network()
    draw_model(left, f, SQUARE)
    draw_model(right, network, SQUARE, tags=False)
    grid = np.mgrid[0:10:101j, 0:10:101j].reshape(2, -1).T
    fired = network.fires(grid)
    for pattern in np.unique(fired, axis=0):
        centre = grid[(fired == pattern).all(axis=1)].mean(axis=0)
        vote = pattern @ np.array(network.output_weights)
        right.text(*centre, f"${vote}$", ha="center", va="center", size=12)
    left.set_title("list")
    right.set_title("network")
    tint_legend(figure)
    return figure


def weight_growth(longest: int = 100) -> Figure:
    """Return the largest output weight of each length, for lists that end in label 1."""
    figure, ax = panels()
    lengths = range(1, longest + 1)
    for name, weights, run, dashes in (
        ("powers of two, any labels", power_weights, 1, "-"),
        ("smallest, alternating labels", small_weights, 1, "--"),
        ("smallest, runs of ten", small_weights, 10, "-."),
    ):
        labels = [1 - i // run % 2 for i in range(longest)][::-1]
        largest = [float(max(map(abs, weights(labels[-k:])))) for k in lengths]
        ax.plot(lengths, largest, dashes, label=name)
    ax.axhline(2.0**53, color=GREY, linestyle=":", linewidth=1)
    ax.text(1, 2.0**54.5, "$2^{53}$: floats begin to skip integers", size=9)
    ax.set_yscale("log", base=2)
    ax.set(xlabel="number of terms, $k$", ylabel="largest output weight")
    ax.set_yticks(2.0 ** np.arange(0, longest + 1, 20))
    ax.legend(loc="upper left")
    return figure
