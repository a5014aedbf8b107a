"""Figures for the chapter on margins."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tdlcore import bounds
from tdlcore.book.figures.sliders import Slider, short, with_sliders
from tdlcore.book.figures.style import BLACK, CLASS_TINTS, GREY, PALETTE, RED, panels
from tdlcore.models import DecisionList
from tdlcore.models.margins import lost_rows
from tdlcore.plot.plane import draw_band, draw_line, draw_model, draw_points

WIDTH = 5.4  # inches: narrow, so that the lettering is still legible on a phone
_BOX = (-1.05, 1.05, -1.05, 1.05)
_SIZES = np.geomspace(10, 1e13, 49)
_HEIGHTS = (0.01, 30)
_Curves = dict[str, Callable[[float, int], np.ndarray]]


def _draw_sample(ax: Axes, X: np.ndarray, y: np.ndarray, lost: np.ndarray) -> None:
    draw_points(ax, X, y, size=18)
    x1, x2 = X[lost].T
    ax.scatter(x1, x2, s=80, facecolor="none", edgecolor=RED, label="in a grey zone")
    ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])


def draw_bands(ax: Axes, f: DecisionList, X: np.ndarray, y: np.ndarray, margin: float) -> None:
    """Draw a list with a band around each plane, and ring the margin errors."""
    draw_model(ax, f, _BOX, tags=False)
    for w, theta in zip(f.weights, f.thresholds):
        draw_band(ax, w, theta, _BOX, margin)
    _draw_sample(ax, X, y, lost_rows(f, X, y, margin))


def bands_figure(
    lists: Mapping[str, DecisionList], X: np.ndarray, y: np.ndarray, margin: float
) -> Figure:
    """Return lists side by side, each plane in a band that reaches as far as the margin."""
    figure, axes = panels(len(lists), height=3.5, width=WIDTH, sharey=True)
    for ax, (name, f) in zip(axes, lists.items()):
        draw_bands(ax, f, X, y, margin)
        ax.set_title(name)
        ax.label_outer()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def safe_figure(f: DecisionList, X: np.ndarray, y: np.ndarray, margin: float) -> Figure:
    """Return the zone that the margin error charges, beside the zone that is not safe."""
    figure, axes = panels(2, height=3.5, width=WIDTH, sharey=True)
    x1, x2 = np.meshgrid(np.linspace(*_BOX[:2], 400), np.linspace(*_BOX[2:], 400))
    grid = np.column_stack([x1.ravel(), x2.ravel()])
    for ax, safe, title in zip(axes, (False, True), ("near a plane", "not safe")):
        draw_model(ax, f, _BOX)
        zone = lost_rows(f, grid, f.predict(grid), margin, safe=safe).reshape(x1.shape)
        ax.contourf(x1, x2, zone, levels=[0.5, 1.5], colors=[GREY], alpha=0.3)
        for w, theta in zip(f.weights, f.thresholds):
            draw_line(ax, w, theta, _BOX, linestyle=":")
        _draw_sample(ax, X, y, lost_rows(f, X, y, margin, safe=safe))
        ax.set_title(title)
        ax.label_outer()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def rounding_figure() -> Figure:
    """Return the zones of a test's value, and where rounding may move three points."""
    figure, ax = panels(height=2.0, width=WIDTH)
    for height, edge, names in (
        (1, 1.0, ("clear", "within the margin", "clear")),
        (0, 0.5, ("silent", "unsure", "fires")),
    ):
        ends = (-2, -edge, edge, 2)
        for i, colour in enumerate((CLASS_TINTS[0], "#DDDDDD", CLASS_TINTS[1])):
            ax.barh(height, ends[i + 1] - ends[i], 0.42, ends[i], color=colour)
            ax.text((ends[i] + ends[i + 1]) / 2, height, names[i], ha="center", va="center")
    for value in (-1, 0, 1):
        ax.fill([value, value - 0.47, value + 0.47], [0.79, 0.21, 0.21], fc="none", ec=BLACK)
        ax.plot(value, 0.79, "o", color=BLACK, markersize=4)
    ticks = [r"$-\gamma$", r"$-\gamma/2$", "0", r"$\gamma/2$", r"$\gamma$"]
    ax.set_xticks([-1, -0.5, 0, 0.5, 1], ticks)
    ax.set_yticks([1, 0], ["true\nweights", "rounded\nweights"])
    ax.set(xlim=(-2, 2), xlabel=r"excess of the test, $\langle w, x\rangle - \theta$")
    return figure


def _curves(delta: float) -> tuple[_Curves, _Curves]:
    """Return the bounds over _SIZES: as functions of (n, s), and of (margin, s)."""

    def without_margin(bound: Callable[..., np.ndarray], n: float, s: int) -> np.ndarray:
        return np.where(_SIZES >= n + s, bound(np.maximum(_SIZES, n + s), n, s, delta), np.nan)

    def with_margin(
        bound: Callable[..., np.ndarray], cover: str, margin: float, s: int
    ) -> np.ndarray:
        return bound(_SIZES, 1, margin, s=s, delta=delta, cover=cover)

    lists = bounds.list_margin_bound
    levels = bounds.multilevel_margin_bound
    return {
        "list, no margin": partial(without_margin, bounds.list_bound),
        "levels, no margin": partial(without_margin, bounds.multilevel_bound),
    }, {
        "list, published": partial(with_margin, lists, "zhang"),
        "levels, published": partial(with_margin, levels, "zhang"),
        "list, greedy": partial(with_margin, lists, "greedy"),
        "levels, greedy": partial(with_margin, levels, "greedy"),
    }


def crossing(heights: np.ndarray) -> float:
    """Return the sample size at which a bound over _SIZES falls below 1, to about 1%."""
    last = np.flatnonzero(~(heights < 1))[-1]
    if last + 1 == len(_SIZES):
        return np.nan
    near = [last + 1, last]
    return float(np.exp(np.interp(0, np.log(heights[near]), np.log(_SIZES[near]))))


def bounds_figure(n: int, s: int, margin: float, delta: float) -> Figure:
    """Return six bounds against the sample size, for the radius 1."""
    figure, ax = panels(height=3.6, width=WIDTH)
    for value, curves in zip((n, margin), _curves(delta)):
        for name, curve in curves.items():
            heights = curve(value, s)
            (line,) = ax.loglog(_SIZES, heights, "--" if "levels" in name else "-", label=name)
            ax.plot(crossing(heights), 1, "o", color=line.get_color(), markersize=5)
    ax.axhline(1, color=GREY, linestyle=":")
    ax.set(xlabel="sample size $m$", ylabel=r"bound $\varepsilon$", ylim=_HEIGHTS)
    ax.set_title(rf"$n = {n}$, $s = {s}$, $\gamma = {margin}$, $R = 1$")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def _points(curves: _Curves, value: float, lengths: list[int]) -> dict[str, list[Any]]:
    """Return two traces for each bound and each s: its curve, and the dot where it is 1."""
    traces = []
    for name, curve in curves.items():
        for s in lengths:
            heights = curve(value, s)
            m = crossing(heights)
            digits, _, power = f"{m:.1e}".partition("e")
            place = f"m ≈ {digits} × 10<sup>{int(power)}</sup>" if power else "off the chart"
            traces.append((short(_SIZES), short(heights), f"{name}: {place}"))
            traces.append((short([m]), [1], name))
    return dict(zip(("x", "y", "name"), map(list, zip(*traces))))


def bounds_sliders(n: int, s: int, margin: float, delta: float) -> go.Figure:
    """Return the same bounds under sliders for n, the margin and s, starting at these."""
    lengths = sorted({s, 1, 2, 3, 10, 100, 1000})
    dimensions = sorted({n, *(10**k for k in range(7))})
    margins = sorted({margin, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1})
    scales: list[tuple[str, list[Any], float]] = [
        ("features n = ", dimensions, n),
        ("margin = ", margins, margin),
    ]
    figure = go.Figure()
    sliders = []
    colours = iter(PALETTE)
    length_of: list[int] = []  # for each trace
    for (prefix, values, start), curves in zip(scales, _curves(delta)):
        looks: list[dict[str, Any]] = []
        for name, colour in zip(curves, colours):
            line = {"color": colour, "dash": "dash" if "levels" in name else "solid"}
            dot = {"color": colour, "size": 9}
            for length in lengths:
                shown = {"visible": length == s}
                looks.append(shown | {"mode": "lines", "line": line})
                looks.append(shown | {"mode": "markers", "marker": dot, "showlegend": False})
                length_of += [length, length]
        points = [_points(curves, value, lengths) for value in values]
        first = points[values.index(start)]
        for look, x, y, name in zip(looks, first["x"], first["y"], first["name"]):
            figure.add_scatter(x=x, y=y, name=name, **look)
        traces = list(range(len(length_of) - len(looks), len(length_of)))
        changes = [[change, {}, traces] for change in points]
        sliders.append(Slider(prefix, values, changes, values.index(start)))
    choices = [[{"visible": [own == length for own in length_of]}] for length in lengths]
    sliders.append(Slider("terms or levels s = ", lengths, choices, lengths.index(s)))
    figure.add_hline(y=1, line={"color": GREY, "dash": "dot", "width": 1})
    sizes = {"type": "log", "exponentformat": "power", "range": np.log10(_SIZES[[0, -1]])}
    return with_sliders(
        figure,
        sliders,
        height=440,
        xaxis=sizes | {"dtick": 2, "title": {"text": "sample size m", "standoff": 2}},
        yaxis={"type": "log", "title": "bound", "range": np.log10(_HEIGHTS), "dtick": 1},
        margin={"l": 50, "r": 15, "t": 30, "b": 45},
        legend={
            "title": "Each bound drops below 1 at its dot:",
            "x": 0,
            "y": 1.02,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
    )
