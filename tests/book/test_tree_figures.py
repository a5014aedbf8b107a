import io

import numpy as np
import pytest

from tdlcore.models import DecisionList
from tdlcore.models.tree import DecisionTree
from tdlcore.plot.diagrams import node_positions


@pytest.fixture(scope="module")
def figures(defined_in):
    return defined_in("trees")


def test_each_question_is_drawn_only_within_its_own_cell(figures):
    f = DecisionTree([[1, 0], [0, 1]], [0.25, 0.5], [[2, 1], [3, 4]], [0, 1, 0])
    X, y = np.zeros((1, 2)), np.zeros(1)
    cells = figures.tree_and_cells(f, X, y).axes[1]
    lines = next(c for c in cells.collections if hasattr(c, "get_segments")).get_segments()
    assert [sorted(line.tolist()) for line in lines] == [
        [[0.25, -1], [0.25, 1]],
        [[0.25, 0.5], [1, 0.5]],
    ]


def test_a_tree_thousands_deep_is_drawn(figures):
    s = 2000
    chain = DecisionList(np.tile([1.0, 0], (s, 1)), np.linspace(-1, 1, s)[::-1], np.ones(s))
    f = DecisionTree.from_list(chain)
    figure = figures.diagrams({"deep": f})
    figure.savefig(io.BytesIO(), format="png")
    assert len(figure.axes[0].collections[0].get_segments()) == 2 * s
    assert sorted(node_positions(f)[s:, 0]) == list(range(s + 1))


def test_a_label_with_no_colour_is_refused(figures):
    f = DecisionTree([[1, 0]], [0.25], [[1, 2]], [0, 2])
    X, y = np.zeros((1, 2)), np.zeros(1)
    with pytest.raises(ValueError, match="0 and 1, not 2"):
        figures.diagrams({"three": f})
    with pytest.raises(ValueError, match="below 2 have a name, and not 2"):
        figures.tree_and_cells(DecisionTree([[1, 0]], [0.25], [[1, 2]], [0, 1]), X, y + 2)
