"""The public pictures, read back from their pixels and artists."""

import io

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from sklearn.neighbors import KNeighborsClassifier

from tdlcore import (
    DecisionList,
    DecisionListClassifier,
    MultilevelClassifier,
    RiskScoreClassifier,
    TreeClassifier,
    boolean,
    chop,
    plot,
)
from tdlcore.models import DecisionTree, MultilevelFunction, ThresholdFunction
from tdlcore.plot.style import TINTS

pytestmark = pytest.mark.filterwarnings("error")

F = DecisionList([[1, 2], [2.5, -1], [-1, 0]], [1.9, 1.2, -0.3], [0, 1, 1])
SQUARE = np.array([[0.0, 0], [1, 1]])


def pixels(ax, points):
    """Return the colours round some points, as an array of (points, pixels, 3)."""
    ax.figure.canvas.draw()
    image = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    places = ax.transData.transform(points).astype(int)
    return np.array([image[v - 6 : v + 6, u - 6 : u + 6].reshape(-1, 3) for u, v in places])


def tints(ax, points):
    seen = np.median(pixels(ax, points), axis=1)
    return abs(seen[:, None] - [*map(to_rgb, TINTS)]).sum(axis=2).argmin(axis=1)


def texts(ax):
    ax.figure.savefig(io.BytesIO(), format="png")
    return [text.get_text().replace("\xa0", " ") for text in ax.texts]


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"pay $ or $\\oops": 1e5 * rng.random(200), "age": 60 * rng.random(200)})
    return X, np.where(X.iloc[:, 0] / 1e5 + X.age / 60 > 1.1, "_high $", "low $")


@pytest.mark.parametrize(
    "scale, offset", [(1, 0), (1e-100, 0), (1e100, 0), ((1, 1e-9), (1.7e9, 0))]
)
@pytest.mark.parametrize("form", [lambda f: f, DecisionTree.from_list, DecisionList.to_network])
def test_regions_and_lines_are_the_models_at_any_scale_and_offset(scale, offset, form):
    w = F.weights / scale
    f = DecisionList(w, F.thresholds + w @ np.broadcast_to(offset, 2), F.labels)
    ax = plot.regions(form(f), SQUARE * scale + offset)
    clear = np.array([[0.1, 0.15], [0.45, 0.3], [0.85, 0.15], [0.7, 0.9]])
    assert (
        tints(ax, clear * scale + offset).tolist() == F.predict(clear).tolist() == [1, 0, 1, 0]
    )
    drawn = [line.get_xydata() for line in ax.lines] or ax.collections[2].get_segments()
    for ends, w, theta in zip(drawn, F.weights, F.thresholds, strict=True):
        assert (ends - offset) / scale @ w == pytest.approx([theta] * 2, abs=1e-5)


@pytest.mark.parametrize(
    "learner",
    [
        DecisionListClassifier(),
        DecisionListClassifier(tests="points"),
        MultilevelClassifier(),
        RiskScoreClassifier(),
        TreeClassifier(max_depth=3),
        KNeighborsClassifier(),
    ],
    ids=repr,
)
def test_a_classifier_is_drawn_with_its_own_names(learner, table):
    X, y = table
    ax = plot.regions(learner.fit(X, y), X, y)
    corners = pd.DataFrame([[-5000, -3], [105_000, 63]], columns=X.columns)
    assert learner.classes_[tints(ax, corners)].tolist() == learner.predict(corners).tolist()
    assert (ax.get_xlabel(), ax.get_ylabel()) == (r"pay \$ or \$\oops", "age")
    assert [t.get_text().strip() for t in ax.get_legend().texts] == [r"_high \$", r"low \$"]
    marked = [c.get_offsets() for c in ax.collections if c.get_zorder() == 3]
    assert [len(points) for points in marked] == [sum(y == c) for c in learner.classes_]


def test_regions_differ_in_grey():
    ax = plot.regions(ThresholdFunction([1, 0], 0.5), SQUARE)
    plain, hatched = (
        pixels(ax, [[u, v] for v in (0.3, 0.45, 0.7)]).mean(axis=2) for u in (0.2, 0.8)
    )
    assert np.ptp(plain) == 0 and np.ptp(hatched) > 0.05


def test_a_band_reaches_as_far_as_the_margin():
    ax = plot.regions(ThresholdFunction([30, 40], 35), SQUARE, margin=0.1)
    distances = (ax.patches[0].get_xy() @ [30, 40] - 35) / 50
    assert (distances.min(), distances.max()) == pytest.approx((-0.1, 0.1))


@pytest.mark.parametrize("shift", [0, 1e6])
def test_without_a_sample_every_region_is_in_view(shift):
    f = DecisionList(F.weights, F.thresholds + shift * F.weights.sum(axis=1), F.labels)
    ax = plot.regions(f)
    grid = np.stack(np.meshgrid(np.linspace(*ax.get_xlim()), np.linspace(*ax.get_ylim())), -1)
    assert set(f.apply(grid.reshape(-1, 2))) == {0, 1, 2, 3}


def test_chops_has_a_panel_for_each_cut_of_chop(table):
    X, y = table[0][:30], np.resize(["a", "b", "b"], 30)
    f = chop(X, y, random_state=0)
    sizes = np.bincount(f.apply(X))[: len(f)]
    titles = [ax.get_title() for ax in plot.chops(X, y).axes]
    assert titles == [*(f"Cut {i} takes {k}" for i, k in enumerate(sizes, 1)), "The whole list"]


@pytest.mark.parametrize("n", [1, 3, 5])
def test_each_corner_of_a_cube_has_its_label(n):
    table = np.random.default_rng(n).integers(2, size=2**n)
    for f in (table, boolean.to_multilevel(table), 2 * table - 1 if np.ptp(table) else table):
        ax = plot.cube(f)
        ones = {tuple(place) for place in ax.collections[1].get_offsets()}
        found = {t.get_text(): tuple(t.xy) in ones for t in ax.texts}
        assert found == {"".join(map(str, x)): c for x, c in zip(boolean.cube(n), table)}


def test_levels_puts_each_point_at_its_sum(table):
    f = MultilevelFunction([1, 2], [1e9 + 0.5, 1e9 + 2.5], [0, 1, 0])
    ax = plot.levels(f, boolean.cube(2) + [1e9, 0])
    zeros, ones = (c.get_offsets().tolist() for c in ax.collections[1:])
    assert (zeros, ones) == ([[1e9, 0], [1e9 + 3, 0]], [[1e9 + 1, 1], [1e9 + 2, 1]])
    card = RiskScoreClassifier().fit(*table)
    sums = np.concatenate(
        [c.get_offsets()[:, 0] for c in plot.levels(card, *table).collections[1:]]
    )
    assert sorted(sums) == sorted(card.points(table[0]))


def test_a_diagram_rounds_no_threshold_away(table):
    f = DecisionList([[1, -2]], [1_700_000_002.5], [1])
    for g in (f, DecisionTree.from_list(f)):
        assert "$x_{1}$ − 2 $x_{2}$ ≥ 1700000002.5" in " ".join(texts(plot.diagram(g))).replace(
            "\n", " "
        )
    assert "$h_{1}$\n$\\geq {1700000002.5}$" in texts(plot.diagram(f.to_network()))
    assert r"_high \$" in texts(plot.diagram(TreeClassifier(max_depth=2).fit(*table)))


def test_given_axes_are_used_and_no_style_changes():
    before = dict(matplotlib.rcParams)
    levels = MultilevelFunction([1], [0], [0, 1])
    for draw, f in [
        (plot.regions, F),
        (plot.cube, F),
        (plot.levels, levels),
        (plot.diagram, F),
    ]:
        assert draw(f, ax=(ax := Figure().add_subplot())) is ax and ax.has_data()
    assert not pyplot.get_fignums() and dict(matplotlib.rcParams) == before


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: plot.regions(boolean.parity_list(3)), "two features, and f has 3"),
        (lambda: plot.regions(TreeClassifier()), "fitted"),
        (lambda: plot.regions(F, [[0, np.nan]]), "NaN"),
        (lambda: plot.regions(F, SQUARE, [0]), "2 rows but y has 1"),
        (lambda: plot.regions(F, np.eye(3)[:, :2], list("abc")), "f has 2 labels"),
        (lambda: plot.regions(F, SQUARE + 1e15), "subtract their mean"),
        (lambda: plot.regions(F, margin=-1), "margin"),
        (lambda: plot.regions(DecisionList([[1, 0]], [0], [8])), "at most 8 classes"),
        (
            lambda: plot.regions(TreeClassifier().fit([[0, "a"], [1, "b"]], [0, 1])),
            "a category",
        ),
        (lambda: plot.chops(np.eye(3), [0, 1, 1]), r"shape \(3, 2\)"),
        (lambda: plot.chops(np.c_[:60, :60], np.arange(60) % 2), "over 23 cuts"),
        (lambda: plot.cube([0, 1, 1]), "1 to 5 bits"),
        (lambda: plot.cube(boolean.parity(6)), "1 to 5 bits"),
        (lambda: plot.levels(F), "multilevel"),
        (lambda: plot.diagram(boolean.parity_list(13)), "room for 12 terms"),
        (lambda: plot.diagram(KNeighborsClassifier(1).fit(SQUARE, [0, 1])), "a list, a tree"),
    ],
)
def test_what_cannot_be_drawn_is_refused_before_a_figure_is_opened(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
    assert not pyplot.get_fignums()
