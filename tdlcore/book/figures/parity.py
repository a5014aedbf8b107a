"""The cube peeled by a list, the lengths of lists for parity, and the growing balls."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tdlcore.book.figures.sliders import Slider, with_sliders
from tdlcore.book.figures.style import (
    BLACK,
    CLASS_COLOURS,
    CLASS_MARKERS,
    GREEN,
    GREY,
    RED,
    check_drawable,
    panels,
)
from tdlcore.boolean import cube
from tdlcore.models import DecisionList

_CORNERS = cube(3)
_NAMES = np.array(["".join(map(str, x)) for x in _CORNERS])
_EDGES = np.array([(i, i | bit) for i in range(8) for bit in (1, 2, 4) if not i & bit])
_TURNS = range(0, 360, 10)  # degrees
_SYMBOLS = ("circle", "triangle-up")
_FAINT = "#CCCCCC"
_BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}  # for a name on an edge
_LETTERS = {"size": 14, "shadow": ", ".join(["0 0 3px white"] * 4)}
_BALL = "#BFE6DA"
_TEXT = 13  # points: still legible when a phone halves the figure

Ball = tuple[np.ndarray, int]  # a centre and a radius


def _project(points: np.ndarray, degrees: float = 0) -> np.ndarray:
    """Look at the cube from a little above, as it stands on the origin and turns."""
    turn = 0.13 + np.radians(degrees)
    tilt = 0.17
    u = np.array([1, -1, 0]) / 2**0.5
    v = np.array([1, 1, -2]) / 6**0.5
    right = np.cos(turn) * u + np.sin(turn) * v
    depth = np.cos(turn) * v - np.sin(turn) * u
    up = np.cos(tilt) * np.ones(3) / 3**0.5 + np.sin(tilt) * depth
    return points @ np.column_stack([right, up])


def _name_places(degrees: float = 0) -> np.ndarray:
    """Return a place for each corner's name, on the side that faces away from the axis."""
    places = _project(_CORNERS, degrees)
    sides = np.where(places[:, 0] < -1e-9, -1, 1)
    return places + np.outer(sides, [0.21, 0])


class _Stage(NamedTuple):
    title: str
    left: np.ndarray  # which corners no cut has taken yet
    section: np.ndarray  # the polygon in which the latest plane meets the cube


def _stage(f: DecisionList, cuts: int) -> _Stage:
    left = f.apply(_CORNERS) >= cuts
    if not cuts:
        return _Stage("no cut yet", left, np.empty((0, 3)))
    test, label = f.terms[cuts - 1]
    a, b = (_CORNERS @ test.weights - test.threshold)[_EDGES].T
    cut = a * b < 0
    start, end = _CORNERS[_EDGES[cut].T]
    points = start + (a[cut] / (a - b)[cut])[:, None] * (end - start)
    order = np.argsort(np.arctan2(*_project(points - points.mean(axis=0)).T))
    return _Stage(f"if {test} then {label}", left, points[[*order, order[0]]])


def _path(edges: np.ndarray) -> np.ndarray:
    """Return the edges as one line, with a gap after each."""
    gaps = np.full((len(edges), 1, 3), np.nan)
    return np.concatenate([_CORNERS[edges], gaps], axis=1).reshape(-1, 3)


def peeling_still(f: DecisionList) -> Figure:
    """Return the cube after each cut of a list on three bits."""
    check_drawable(f.outcomes)
    figure, axes = panels(len(f), height=2.7)
    labels = f.predict(_CORNERS)
    places = _project(_CORNERS)
    for cuts, ax in enumerate(axes, 1):
        title, left, section = _stage(f, cuts)
        whole = _EDGES[left[_EDGES].all(axis=1)]
        ax.plot(*_project(_path(_EDGES)).T, color=_FAINT, linewidth=1)
        ax.plot(*_project(_path(whole)).T, color=BLACK, linewidth=1.2)
        ax.fill(*_project(section).T, color=GREEN, alpha=0.3, zorder=2)
        for c, colour in enumerate(CLASS_COLOURS):
            look = {"s": 60, "marker": CLASS_MARKERS[c], "edgecolor": colour, "zorder": 3}
            ax.scatter(*places[left & (labels == c)].T, c=colour, label=f"label {c}", **look)
            ax.scatter(*places[~left & (labels == c)].T, c="white", **look)
        for (x, y), name in zip(_name_places(), _NAMES):
            ax.text(x, y, name, ha="center", va="center", size=8, bbox=_BACKING)
        ax.set(xlim=(-1.15, 1.15), ylim=(-0.15, 1.85), aspect="equal")
        ax.set_title(title, size=9)
        ax.set_axis_off()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _traces(stage: _Stage, labels: np.ndarray) -> list[tuple[np.ndarray, dict[str, Any]]]:
    """Return the lines and corners of a stage, each as points in space and their look."""
    _, left, section = stage
    traces: list[tuple[np.ndarray, dict[str, Any]]] = [
        (_path(_EDGES), {"mode": "lines", "line": {"color": _FAINT, "width": 1}}),
        (_path(_EDGES[left[_EDGES].all(axis=1)]), {"mode": "lines", "line_color": BLACK}),
        (section, {"mode": "lines", "fill": "toself", "line_color": GREEN, "opacity": 0.6}),
    ]
    for c, (colour, symbol) in enumerate(zip(CLASS_COLOURS, _SYMBOLS)):
        marker = {"size": 14, "symbol": symbol, "line": {"color": colour, "width": 2}}
        marker["color"] = np.where(left, colour, "white")[labels == c].tolist()
        traces.append((_CORNERS[labels == c], {"mode": "markers", "marker": marker}))
    return traces


def peeling_slider(f: DecisionList) -> go.Figure:
    """Return the cube with sliders that cut it and turn it, drawn without WebGL."""
    check_drawable(f.outcomes)
    stages = [_stage(f, cuts) for cuts in range(len(f) + 1)]
    traces = [trace for stage in stages for trace in _traces(stage, f.predict(_CORNERS))]
    stage_of = np.repeat(range(len(stages)), len(traces) // len(stages))

    def view(degrees: float) -> dict[str, list[Any]]:
        places = [_project(points, degrees) for points, _ in traces] + [_name_places(degrees)]
        x, y = zip(*(points.round(3).T.tolist() for points in places))
        return {"x": list(x), "y": list(y)}

    figure = go.Figure()
    looks = [look | {"visible": bool(i == 1)} for (_, look), i in zip(traces, stage_of)]
    looks.append({"mode": "text", "text": _NAMES.tolist(), "textfont": _LETTERS})
    for look, x, y in zip(looks, view(0)["x"], view(0)["y"]):
        figure.add_scatter(x=x, y=y, showlegend=False, **look)
    for c, (colour, symbol) in enumerate(zip(CLASS_COLOURS, _SYMBOLS)):
        key = {"size": 12, "symbol": symbol, "color": colour}
        figure.add_scatter(x=[None], y=[None], mode="markers", name=f"label {c}", marker=key)
    cuts = [
        [
            {"visible": (stage_of == i).tolist()},
            {"title.text": stage.title},
            [*range(len(traces))],
        ]
        for i, stage in enumerate(stages)
    ]
    turns = [[view(degrees), {}, [*range(len(looks))]] for degrees in _TURNS]
    hidden = {"visible": False, "fixedrange": True}
    key_to_names = {
        "text": "corners:<br>x<sub>1</sub>x<sub>2</sub>x<sub>3</sub>",
        "showarrow": False,
    }
    return with_sliders(
        figure,
        [
            Slider("cuts made: ", range(len(stages)), cuts, start=1),
            Slider("turned by ", [f"{degrees}°" for degrees in _TURNS], turns, 0, name="turn"),
        ],
        height=380,
        title={"text": stages[1].title, "font": {"size": 14}},
        xaxis=hidden | {"range": [-1.15, 1.15]},
        yaxis=hidden | {"range": [-0.12, 1.82], "scaleanchor": "x"},
        margin={"l": 10, "r": 10, "t": 40, "b": 10},
        legend={"x": 0, "y": 1, "itemclick": False, "itemdoubleclick": False},
        annotations=[key_to_names | {"xref": "paper", "yref": "paper", "x": 1, "y": 1}],
        hovermode=False,
    )


def lengths(found: Sequence[tuple[int, int, int | None]]) -> Figure:
    """Return rows of (bits, terms, terms with positives only) against n and 2^(n-1)."""
    figure, ax = panels(height=3.0, width=4.8)
    bits, either, positives = np.array(found, dtype=float).T
    ax.plot(bits, 2 ** (bits - 1), color=RED, linewidth=1, label="$2^{n-1}$")
    ax.plot(bits, positives, "^", color=RED, label="chop, positives only")
    ax.plot(bits, bits, "--", color=GREY, linewidth=1, label="$n$")
    ax.plot(bits, either, "o", color=GREEN, mfc="none", ms=10, label="chop, either label")
    ax.set_yscale("log", base=2)
    ax.yaxis.set_major_formatter("{x:g}")
    ax.set(xlabel="number of bits, $n$", ylabel="number of terms", xticks=bits)
    ax.legend(loc="upper left")
    return figure


def one_step() -> Figure:
    """Return two balls on a flat grid, before and after a test joins them."""
    figure, (before, after) = panels(2, height=3.0, width=6.4)
    near = [(np.array([3, 5]), 1), (np.array([8, 5]), 2)]
    far = (np.array([1, 9]), 0)
    merged = (np.array([6, 5]), sum(r + 1 for _, r in near))
    path = np.array([[3, 6], [4, 6], [4, 5], [5, 5], [6, 5], [6, 4], [7, 4]])
    old = np.any([abs(path - u).sum(axis=1) <= r for u, r in near], axis=0)
    for ax, balls in ((before, [*near, far]), (after, [merged, far])):
        for ball in balls:
            _diamond(ax, ball, facecolor=_BALL, edgecolor=GREEN)
        ax.scatter(*np.mgrid[0:12, 0:11], s=4, color=GREY)
        ax.plot(*path.T, color=BLACK)
        ax.scatter(*path[old].T, s=35, color="white", edgecolor=BLACK, zorder=3)
        new = {"color": CLASS_COLOURS[1], "marker": CLASS_MARKERS[1], "edgecolor": BLACK}
        ax.scatter(*path[~old].T, s=75, zorder=3, **new)
        ax.set_title(_cost(balls), size=_TEXT)
        ax.set(aspect="equal", xlim=(-0.6, 11.6), ylim=(-0.6, 10.6))
        ax.set_axis_off()
    for u, r in near:
        _diamond(after, (u, r + 1), fill=False, edgecolor=BLACK, linestyle="--")
    return figure


def growing_balls(f: DecisionList, stages: Sequence[Sequence[Ball]]) -> Figure:
    """Return the 4-cube in layers, with the balls after each of the first four terms of f."""
    figure, axes = panels(2, 2, height=5.6, width=5.6)
    points = cube(4)
    layer = points.sum(axis=1)
    rank = np.array([(layer[:i] == ones).sum() for i, ones in enumerate(layer)])
    places = np.column_stack([rank - (np.bincount(layer)[layer] - 1) / 2, layer])
    distance = (points[:, None] != points).sum(axis=2)
    edges = np.argwhere(np.triu(distance == 1))
    labels = f.predict(points)
    for k, (ax, balls) in enumerate(zip(axes.flat, stages), 1):
        for centre, radius in balls:
            steps = (points != centre).sum(axis=1)
            within = edges[(steps[edges] <= radius).all(axis=1)]
            ax.plot(*places[within].T, color=_BALL, linewidth=13, zorder=0)
            ax.scatter(*places[steps <= radius].T, s=620, color=_BALL, zorder=0)
            ax.scatter(*places[steps == 0].T, s=330, color="none", edgecolor=BLACK, zorder=2)
        ax.plot(*places[edges].T, color=GREY, linewidth=0.5, zorder=1)
        left = f.apply(points) >= k
        for c, colour in enumerate(CLASS_COLOURS):
            look = {"s": 75, "marker": CLASS_MARKERS[c], "edgecolor": colour, "zorder": 3}
            ax.scatter(*places[left & (labels == c)].T, c=colour, label=f"label {c}", **look)
            ax.scatter(*places[~left & (labels == c)].T, c="white", **look)
        ax.set_title(f"term {k}: {_cost(balls)}", size=_TEXT)
        ax.set(xlim=(-3, 3), ylim=(-0.5, 4.5))
        ax.set_axis_off()
    keys = axes[0, 0].get_legend_handles_labels()
    figure.legend(*keys, loc="outside lower center", ncols=2, fontsize=_TEXT)
    return figure


def _cost(balls: Sequence[Ball]) -> str:
    return "cost " + " + ".join(str(radius + 1) for _, radius in balls)


def _diamond(ax: Axes, ball: Ball, **look: Any) -> None:
    """Draw a ball of the grid, a little too large so that its points lie inside."""
    centre, radius = ball
    corners = centre + (radius + 0.4) * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
    ax.fill(*corners.T, **look)
