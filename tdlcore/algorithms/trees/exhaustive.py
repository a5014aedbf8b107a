"""The best axis-parallel tree of a given depth, by exhaustive search on tiny samples."""

import math
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_labels, as_matrix, check_count
from tdlcore._progress import progress
from tdlcore.algorithms.trees import Split, assemble
from tdlcore.algorithms.trees.questions import midpoint
from tdlcore.models.tree import DecisionTree

#: The most rows, and the most trials of a question on a set of rows, in one search.
MAX_ROWS = 1024
MAX_TRIALS = 10_000_000


def best_tree(X: ArrayLike, y: ArrayLike, max_depth: int) -> DecisionTree:
    """Return an axis-parallel tree of at most this depth with the fewest errors.

    Of all such trees it has the fewest leaves. The labels must be 0 and 1.

    With q different questions, the search tries each on at most ``(2q)^k`` sets of rows at
    depth k, and on no more sets than the sample has boxes or subsets. It refuses at once if
    that could come to over 10 million trials, or if there are over 1,024 rows. Depth 3 allows
    about 130 questions.

    Examples
    --------
    >>> X, y = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 1, 1]], [0, 1, 1, 0]
    >>> best_tree(X, y, max_depth=2).predict(X)
    array([0, 1, 1, 0])
    """
    points = as_matrix(X)
    (m, n) = points.shape
    ones = _as_bits(as_labels(y, "y", len(points)))
    check_count(max_depth, "max_depth", 0, optional=True)
    if not 1 <= m <= MAX_ROWS:
        raise ValueError(f"the exhaustive search takes 1 to {MAX_ROWS:,} rows, not {m:,}")
    values = [np.unique(column).tolist() for column in points.T]
    q = sum(len(v) - 1 for v in values)
    depth = min(q, m - 1, m if max_depth is None else int(max_depth))
    sets = min(2**m, math.prod(math.comb(len(v) + 1, 2) for v in values))
    if sum(q * min((2 * q) ** k, sets) for k in range(depth)) > MAX_TRIALS:
        raise ValueError(
            f"depth {max_depth} with {q:,} questions may take over {MAX_TRIALS:,} trials: "
            "use a lower depth or fewer rows, or grow the tree greedily"
        )
    cuts = [(j, midpoint(*gap)) for j, v in enumerate(values) for gap in pairwise(v)]
    questions = {_as_bits(points[:, j] >= theta): (j, theta) for j, theta in reversed(cuts)}
    questions = dict(sorted(questions.items(), key=lambda item: item[1]))

    def majority(rows: int) -> int:
        return int(2 * (rows & ones).bit_count() > rows.bit_count())

    @cache
    def best(rows: int, levels: int) -> tuple[int, int, int]:
        """Return the errors, leaves and first question (0 if none) of the best subtree."""
        found = (min((rows & ones).bit_count(), (rows & ~ones).bit_count()), 1, 0)
        if levels and found[0]:
            for yes in progress(questions, "trying roots") if levels == depth else questions:
                if rows & yes and rows & ~yes:
                    a = best(rows & yes, levels - 1)
                    b = best(rows & ~yes, levels - 1)
                    if (a[0] + b[0], a[1] + b[1]) < found[:2]:
                        found = (a[0] + b[0], a[1] + b[1], yes)
        return found

    nodes = [(2**m - 1, depth)]
    splits = []
    for node, (rows, levels) in enumerate(nodes):  # the list grows as it is read
        if yes := best(rows, levels)[2]:
            j, theta = questions[yes]
            labels = majority(rows & ~yes), majority(rows & yes)
            splits.append(Split(node, np.eye(1, n, j)[0], theta, labels))
            nodes += [(rows & ~yes, levels - 1), (rows & yes, levels - 1)]
    return assemble(n, majority(2**m - 1), splits)


def _as_bits(chosen: np.ndarray) -> int:
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")
