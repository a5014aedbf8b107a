from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import Delaunay

from tdlcore import datasets
from tdlcore.learn import chop, chop_trace, largest_chop

pytestmark = pytest.mark.filterwarnings("error")

ULP = 2.0**-52
AWKWARD = {
    "tiny": lambda Z, rng: Z * 1e-9,
    "offset": lambda Z, rng: Z + 1.7e9,
    "huge": lambda Z, rng: Z * 1e150,
    "largest floats": lambda Z, rng: np.tanh(Z) * 1.79e308,
    "smallest floats": lambda Z, rng: np.round(3 * Z) * 5e-324,
    "mixed columns": lambda Z, rng: Z * 10.0 ** rng.integers(-300, 300, Z.shape[1]),
    "mixed cells": lambda Z, rng: Z * 10.0 ** rng.integers(-300, 300, Z.shape),
    "outliers": lambda Z, rng: np.r_[Z[:2] * 1e200, Z[2:]],
    "neighbouring floats": lambda Z, rng: 1.5 + np.round(Z) * ULP,
    "twins": lambda Z, rng: np.r_[Z[:6], np.nextafter(Z[:6], 9)],
    "constant columns": lambda Z, rng: np.c_[Z, np.zeros(len(Z)), np.full(len(Z), 1e300)],
    "collinear": lambda Z, rng: Z[:, :1] * Z[0],
}


def shuffled_parity(n, seed):
    X = np.random.default_rng(seed).permutation(list(product([0, 1], repeat=n)))
    return X, X.sum(axis=1) % 2


def distinct_rows(name):
    X, y = datasets.encode(*datasets.load(name))
    first = np.sort(np.unique(X, axis=0, return_index=True)[1])
    return X[first], y[first]


def length(X, y, **options):
    """Return the number of terms of a list that is checked to have no sample error."""
    f = chop(X, y, **{"random_state": 0} | options)
    assert (f.predict(X) == y).all()
    return len(f)


@pytest.mark.parametrize("n", range(1, 10))
def test_parity_takes_n_terms_which_is_the_least_possible(n):
    assert length(*shuffled_parity(n, n), random_state=n) == n


@pytest.mark.parametrize("seed", [0, 5, 7])  # axes can mislead a search in the last two
def test_a_linear_map_and_a_shift_cost_parity_no_term(seed):
    X, y = shuffled_parity(9, seed)
    rng = np.random.default_rng(seed)
    assert (
        length(X @ rng.normal(size=(9, 9)) + 5 * rng.normal(size=9), y, random_state=seed) == 9
    )


def test_real_sets_take_no_more_terms_than_when_released():
    released = {"breast_w": 5, "ionosphere": 3, "tic_tac_toe": 4, "credit_german": 7}
    assert sum(length(*distinct_rows(name)) for name in released) <= sum(released.values()) + 2


@pytest.mark.parametrize("n", range(1, 6))
def test_positive_only_parity_takes_a_term_for_each_positive(n):
    X, y = shuffled_parity(n, n)
    f = chop(X, y, positive_only=True, random_state=n)
    assert f.labels.tolist() == [1] * 2 ** (n - 1)
    assert (f.predict(X) == y).all()


@pytest.mark.parametrize("name", ["wdbc", "sonar", "mushroom"])
def test_a_separable_set_takes_one_term(name):
    table, classes = datasets.load(name)
    f = chop(table, classes)
    X, y = datasets.encode(table, classes)
    assert len(f) == 1
    assert (f.predict(X) == y).all()


def test_every_labelling_of_a_grid_is_extended():
    X = np.array(list(product(range(3), range(2))))
    assert all(length(X, y) <= len(X) for y in product([0, 1], repeat=len(X)))


@pytest.mark.parametrize("n", [1, 3])
@pytest.mark.parametrize("kind", AWKWARD)
def test_no_sample_error_on_awkward_features(kind, n):
    rng = np.random.default_rng(n)
    X = np.unique(AWKWARD[kind](rng.normal(size=(12, n)), rng), axis=0)
    assert length(X, rng.permutation(len(X)) % 2) <= len(X)


def test_the_trace_is_the_list_and_each_cut_takes_what_its_term_takes():
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(30, 2)), (2, 1)), np.tile(rng.integers(0, 2, 30), 2)
    f, cuts = chop(X, y, random_state=1), list(chop_trace(X, y, random_state=1))
    assert f.terms == tuple((cut.test, cut.label) for cut in cuts)
    for i, cut in enumerate(cuts):
        assert np.flatnonzero(f.apply(X) == i).tolist() == cut.rows.tolist()
        assert set(y[cut.rows]) == {cut.label}


def test_the_first_cut_is_nearly_the_largest():
    found, largest = np.zeros((2, 8))
    for seed in range(8):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(24, 3)), rng.permutation(24) % 2
        found[seed] = len(next(chop_trace(X, y, random_state=0)).rows)
        largest[seed] = max(len(largest_chop(X, y, label).rows) for label in (0, 1))
    assert (found <= largest).all()
    assert found.sum() >= 0.9 * largest.sum()


@pytest.mark.parametrize("seed", range(12))
def test_positive_only_refuses_exactly_the_positives_in_the_hull(seed):
    X, y = np.random.default_rng(seed).normal(size=(14, 2)), np.arange(14) >= 6
    enclosed = y & (Delaunay(X[~y]).find_simplex(X) >= 0)
    if enclosed.any():
        rows = ", ".join(map(str, np.flatnonzero(enclosed)))
        with pytest.raises(ValueError, match=f"rows? {rows}: positive, but in the convex hull"):
            chop(X, y, positive_only=True, random_state=seed)
    assert length(X[~enclosed], y[~enclosed], positive_only=True) <= (y & ~enclosed).sum()


def test_positive_only_at_the_edge_of_the_hull():
    others, y = [[0, 0], [1, 1], [1, 0], [3, 0]], [0, 0, 0, 1, 1]
    assert length([*others, [0.5, 0.5 + 1e-14]], y, positive_only=True) == 2
    with pytest.raises(ValueError, match="row 4: positive"):
        chop([*others, [0.5, 0.5]], y, positive_only=True)


@pytest.mark.parametrize("positive_only", [False, True])
def test_conflicting_rows_are_named(positive_only):
    with pytest.raises(ValueError, match="rows 1 and 3 are the same point"):
        chop([[5], [0.0], [5], [-0.0]], [0, 0, 0, 1], positive_only)


def test_rows_that_floats_cannot_tell_apart_are_named():
    with pytest.raises(ValueError, match=r"rows 1, 2 .* too close to separate"):
        chop([[0], [2**60], [2**60 + 1]], [0, 0, 1])


@pytest.mark.parametrize("y", [[0, 0], [1, 1], [True, True], [1.0, 1.0]])
def test_one_class_keeps_its_label(y):
    assert length([[0], [1]], y) == y[0]


def test_a_table_with_text_gaps_and_an_index():
    table = pd.DataFrame({"a": [1, None, 3, 1], "b": list("uuvv")}, index=[7, 3, 9, 1])
    classes = pd.Series(["yes", "no", "yes", "no"], index=table.index)
    assert chop(table, classes).predict(datasets.encode(table, classes)[0]).tolist() == [
        1,
        0,
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0], [np.nan]], [0, 1], "NaN or infinity in row 1"),
        ([0, 1], [0, 1], "one row for each point"),
        ([[0], [1]], [0, 1, 1], "y must have shape"),
        ([[0], [1], [2]], [0, 1, 2], "3 classes"),
        (np.zeros((0, 2)), [], "at least one row"),
    ],
)
def test_bad_input_is_refused(X, y, message):
    with pytest.raises(ValueError, match=message):
        chop(X, y)


def test_the_trace_refuses_bad_input_before_a_cut_is_asked_for():
    with pytest.raises(ValueError, match="conflicting labels"):
        chop_trace([[0], [0]], [0, 1])
