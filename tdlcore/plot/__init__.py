"""Pictures of models, fitted classifiers and samples.

Each function draws on the axes ``ax``, or else on a new figure of pyplot's, and returns them.
None changes a global style. Classes differ in shape or hatching as well as in colour, and there
may be eight. A DataFrame names the axes, and a classifier's classes name the legend.
"""

import textwrap
from itertools import combinations, islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerTuple
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from tdlcore import boolean
from tdlcore._checks import as_matrix, as_points
from tdlcore._labels import as_model_labels
from tdlcore.algorithms.chopping import chop_trace
from tdlcore.models import DecisionList, DecisionTree, MultilevelFunction, ThresholdNetwork
from tdlcore.models.arithmetic import ordered_sums
from tdlcore.plot import diagrams, plane
from tdlcore.plot.style import BLACK, GREY, HATCHES, MARKERS, PALETTE, TINTS, literal
from tdlcore.plot.subject import Subject

__all__ = ["chops", "cube", "diagram", "levels", "regions"]

_MOST_CUTS = 23
_MOST_TAGS = 12
_MOST_BITS = 5
_MOST_TERMS = 12
_MOST_WORDED_LEAVES = 9
_MOST_UNITS = 10
_RESOLUTION = 1e-12  # of a box's side, relative to its distance from the origin


def regions(
    f: Any,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    margin: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the regions of a model or fitted classifier of two numeric features, and a sample.

    The lines of a list are numbered, and an arrow shows where each test fires.

    Parameters
    ----------
    f : model or fitted classifier
    X : array or DataFrame of shape (m, 2), optional
        The points. The picture is a little larger than they are. Without them it covers a
        classifier's training range, or the places where a model's lines meet.
    y : array of shape (m,), optional
        Their classes. By default each point has the one that f gives it.
    margin : float, optional
        Shade all that is within this distance of a line. f must be made of linear tests.
    ax : Axes, optional

    Examples
    --------
    >>> from tdlcore import DecisionList, plot
    >>> f = DecisionList([[1, 1], [1, 1]], [1.5, 0.5], [0, 1])
    >>> ax = plot.regions(f, [[0, 0], [0, 1], [1, 0], [1, 1]], margin=0.1)
    """
    subject = Subject.of(f, X, y)
    _check_plane(subject, X)
    planes = subject.planes
    if margin is not None and not (planes is not None and 0 <= margin < np.inf):
        raise ValueError(
            f"margin must be at least 0, for a model of linear tests, not {margin!r}"
        )
    points, labels = (np.empty((0, 2)), np.empty(0)) if X is None else subject.sample(X, y)
    box = _checked_box(points if len(points) else _landmarks(subject))
    ax = _axes(ax)
    plane.draw_regions(ax, subject, box, hatched=True, outlined=planes is None)
    if planes is not None:
        lines = plane.planes_of(planes)
        plane.draw_planes(ax, planes, box, tags=len(lines) <= _MOST_TAGS)
        for w, theta in lines if margin is not None else ():
            plane.draw_band(ax, w, theta, box, margin or 0)
    plane.draw_points(ax, points, labels, _marker_size(len(points)), subject.legend)
    plane.frame(ax, box, _names(subject, 2))
    _legend(ax, subject, marked=X is not None)
    return ax


def chops(X: ArrayLike, y: ArrayLike) -> Figure:
    """Chop a sample of two features, and draw each cut in a panel, and then the whole list.

    The list is that of ``chop(X, y, random_state=0)``. One of over 23 cuts is refused.

    >>> from tdlcore import plot
    >>> figure = plot.chops([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    >>> figure.axes[0].get_title()
    'Cut 1 takes 1'
    """
    from matplotlib import pyplot

    points, labels = as_matrix(X), as_model_labels(y)
    if points.shape != (len(labels), 2):
        raise ValueError(f"X must have the shape ({len(labels)}, 2), not {points.shape}")
    box = _checked_box(points)
    cuts = islice(chop_trace(points, labels, random_state=0), _MOST_CUTS + 1)
    if len(f := DecisionList.from_terms((cut[:2] for cut in cuts), 2)) > _MOST_CUTS:
        raise ValueError(
            f"this sample takes over {_MOST_CUTS} cuts: draw the list with regions"
        )
    subject = Subject.of(f, X, y)
    columns = min(len(f) + 1, 2 if len(f) == 3 else 3 if len(f) < 9 else 4)
    rows = len(f) // columns + 1
    figure = pyplot.figure(
        figsize=(2.6 * columns + 0.5, 2.6 * rows + 0.5), layout="constrained"
    )
    for i in range(len(f) + 1):
        ax = figure.add_subplot(rows, columns, i + 1)
        if i < len(f):
            plane.draw_cut(ax, f, i, points, labels, subject.legend)
        else:
            plane.draw_regions(ax, f, box, hatched=True)
            plane.draw_planes(ax, f, box, tags=False)
            plane.draw_points(ax, points, labels, 20, subject.legend)
            ax.set_title("The whole list")
        plane.frame(ax, box, _names(subject, 2))
        if i % columns:
            ax.set_ylabel("")
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def cube(truth_table_or_model: Any, ax: Axes | None = None) -> Axes:
    """Draw a Boolean function of up to 5 bits on its cube, in layers by the number of ones.

    A corner is named by its bits, from the first feature on. A truth table is in the order of
    ``boolean.cube``.

    >>> from tdlcore import boolean, plot
    >>> ax = plot.cube(boolean.parity(3))
    """
    f = truth_table_or_model
    subject = Subject.of(f) if hasattr(f, "predict") else None
    n = (subject.n_features or 0) if subject else max(0, np.size(f).bit_length() - 1)
    if not 1 <= n <= _MOST_BITS or not (subject or np.shape(f) == (2**n,)):
        what = f"a model of {n} features" if subject else f"a table of shape {np.shape(f)}"
        raise ValueError(
            f"a cube has 1 to {_MOST_BITS} bits, so 2, 4, 8, ... labels, not {what}"
        )
    if subject:
        labels = subject.predict(boolean.cube(n))
    else:
        subject = Subject.of(DecisionList(np.zeros((0, n)), [], []), y=f)
        labels = subject.labels(f, 2**n)
    ax = _axes(ax)
    places = diagrams.layers(n)
    diagrams.draw_edges(ax, places)
    diagrams.draw_corners(
        ax, places, labels, (0, 7), subject.legend, ha="center", size=10 - 2 * (n == 5)
    )
    ax.set(xticks=[], yticks=range(n + 1), ylabel="number of ones", ylim=(-0.3, n + 0.4))
    ax.margins(x=0.08)
    ax.spines[["top", "right", "bottom"]].set_visible(False)
    ax.legend(loc="upper left", frameon=False)
    return ax


def levels(
    f: Any, X: ArrayLike | None = None, y: ArrayLike | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a multilevel function as a step function of its weighted sum, with a sample.

    f may also be a fitted ``MultilevelClassifier`` or ``RiskScoreClassifier``. X and y are as
    for :func:`regions`, with any number of features. If points would hide each other, all are
    spread a little up and down.

    >>> from tdlcore import boolean, plot
    >>> from tdlcore.models import MultilevelFunction
    >>> ax = plot.levels(MultilevelFunction([1, 1], [0.5, 1.5], [0, 1, 0]), boolean.cube(2))
    """
    subject = Subject.of(f, X, y)
    g = getattr(f, "function_", f)
    if not isinstance(g, MultilevelFunction):
        raise ValueError(
            f"f must be a multilevel function or a classifier with one, not {type(f).__name__}"
        )
    sums = labels = np.empty(0)
    if X is not None:
        points = f.encoder_.transform(X) if hasattr(f, "encoder_") else subject.sample(X, y)[0]
        sums = ordered_sums(g.weights[None].astype(float), points)[0]
        labels = g.predict(points) if y is None else subject.labels(y, len(points))
    thresholds = g.thresholds.astype(float)
    along = np.r_[sums, thresholds] if len(sums) + len(g) else np.zeros(1)
    left, right, *_ = _checked_box(np.c_[along, along])
    ax = _axes(ax)
    ax.stairs(g.labels, [left, *thresholds, right], baseline=None, color=BLACK)
    ax.vlines(thresholds, -0.4, 1.4, color=GREY, linestyles=":", linewidth=1)
    shared = np.unique(np.c_[sums, labels], axis=0).size < 2 * len(sums)
    heights = labels + shared * np.random.default_rng(0).uniform(-0.15, 0.15, len(sums))
    plane.draw_points(ax, np.c_[sums, heights], labels, _marker_size(len(sums)), subject.legend)
    ax.set(xlim=(left, right), ylim=(-0.4, 1.4), xlabel=r"weighted sum $\langle w, x\rangle$")
    ax.set_yticks(range(len(subject.legend)), subject.legend)
    return ax


def diagram(f: Any, ax: Axes | None = None) -> Axes:
    """Draw a list, a tree or a network, or a fitted classifier of this package, as a diagram.

    A list may have 12 terms, and a network 10 inputs and 10 hidden units. A tree of over 9
    leaves is drawn without words. A number is rounded only if it has over 13 characters.

    >>> from tdlcore import boolean, plot
    >>> ax = plot.diagram(boolean.parity_list(2).to_network())
    """
    subject = Subject.of(f)
    g = subject.model
    if not isinstance(g, DecisionList | DecisionTree | ThresholdNetwork):
        raise ValueError(f"f must be a list, a tree or a network, not {type(f).__name__}")
    encoded = f.encoder_.feature_names if hasattr(f, "encoder_") else ()
    names = list(map(literal, encoded)) or _names(subject, g.n_features)
    classes = list(map(literal, subject.classes))
    if isinstance(g, ThresholdNetwork):
        if max(len(g), g.n_features) > _MOST_UNITS:
            raise ValueError(
                f"a diagram has room for {_MOST_UNITS} inputs and hidden units, "
                f"not {g.n_features} and {len(g)}"
            )
        diagrams.draw_network(ax := _axes(ax), g, names)
        return ax
    if isinstance(g, DecisionList) and len(g) > _MOST_TERMS:
        raise ValueError(
            f"a diagram has room for {_MOST_TERMS} terms, not {len(g)}: draw f[:{_MOST_TERMS}]"
        )
    tests = [diagrams.worded(w, theta, names) for w, theta in zip(g.weights, g.thresholds)]
    if isinstance(g, DecisionList):
        diagrams.draw_list(ax := _axes(ax, height=1 + 0.8 * len(g)), tests, g.outcomes, classes)
    elif g.n_leaves <= _MOST_WORDED_LEAVES:
        wrapped = [textwrap.fill(test, 20, break_long_words=False) for test in tests]
        diagrams.draw_tree(
            ax := _axes(ax, width=max(6.4, 1.2 * g.n_leaves)), g, wrapped, classes
        )
    else:
        diagrams.draw_tree(ax := _axes(ax), g, None, subject.legend)
        ax.legend(frameon=False)
    return ax


def _axes(ax: Axes | None, width: float = 6.4, height: float = 4.2) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout="constrained").add_subplot()


def _names(subject: Subject, n: int) -> list[str]:
    return list(map(literal, subject.names)) or [f"$x_{{{j + 1}}}$" for j in range(n)]


def _marker_size(m: int) -> float:
    return min(40, 4000 / max(m, 1) + 8)


def _check_plane(subject: Subject, X: ArrayLike | None) -> None:
    n = subject.n_features or (None if X is None else as_points(X).shape[1])
    if n not in (2, None):
        raise ValueError(f"regions are drawn for two features, and f has {n}")
    for column in subject.f.encoder_.columns if hasattr(subject.f, "encoder_") else ():
        if column.kind != "number":
            raise ValueError(
                f"regions are drawn for numbers, and {column.name!r} is a {column.kind}"
            )


def _landmarks(subject: Subject) -> np.ndarray:
    """Return points that a picture without a sample should hold."""
    columns = subject.f.encoder_.columns if hasattr(subject.f, "encoder_") else ()
    if columns and all(column.extent for column in columns):
        return np.array([column.extent for column in columns]).T
    if subject.planes is None:
        raise ValueError("give X, to say which part of the plane is to be drawn")
    lines = [
        (np.asarray(w, float) / np.hypot(*w), theta / np.hypot(*w))
        for w, theta in plane.planes_of(subject.planes)[:_MOST_TAGS]
        if np.any(w)
    ]
    crossings = [
        np.linalg.solve([v, w], [s, t])
        for (v, s), (w, t) in combinations(lines, 2)
        if abs(np.linalg.det([v, w])) > 0.05
    ]
    points = np.array(
        crossings if crossings[1:] else crossings + [w * t for w, t in lines] or [[0, 0]]
    )
    reach = np.ptp(points, axis=0).max() or np.abs(points).max() or 1
    return np.r_[points - reach / 2, points + reach / 2]


def _checked_box(points: np.ndarray) -> plane.Box:
    box = plane.box_around(points)
    for low, high in (box[:2], box[2:]):
        if not _RESOLUTION * max(abs(low), abs(high)) < high - low < np.inf:
            raise ValueError(
                f"values from {low!r} to {high!r} cannot be told apart on an axis: "
                "subtract their mean"
            )
    return box


def _legend(ax: Axes, subject: Subject, marked: bool) -> None:
    """Explain each class's region and marker, above the axes."""
    handles = []
    for c in range(len(subject.classes)):
        patch = Patch(facecolor=TINTS[c], edgecolor=GREY, hatch=HATCHES[c], linewidth=0.5)
        marker = Line2D([], [], color=PALETTE[c], marker=MARKERS[c], linestyle="")
        handles.append((patch, marker) if marked else (patch,))
    ax.legend(
        handles,
        subject.legend,
        handler_map={tuple: HandlerTuple(None)},
        handlelength=3,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        frameon=False,
        ncols=4,
    )
