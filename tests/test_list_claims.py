"""What the book proves about lists, multilevel functions and networks."""

from itertools import groupby, product

import numpy as np
import pytest

from tdlcore.boolean import cube
from tdlcore.models import (
    DecisionList,
    GeneralDecisionList,
    MultilevelFunction,
    ThresholdFunction,
    ThresholdNetwork,
    is_extension,
    sample_error,
)
from tdlcore.models.network import small_weights

GRID = np.array(list(product(range(-4, 5), repeat=2)))  # many of its points lie on the planes


def random_list(rng, s, n=2):
    return DecisionList(
        rng.integers(-3, 4, (s, n)), rng.integers(-4, 5, s), rng.integers(0, 2, s)
    )


def first_label(fired, labels):
    return next((label for fires, label in zip(fired, labels) if fires), 0)


def evaluate_state(state, x):
    """Evaluate the talk's formula on a state vector, in Python numbers."""
    n = len(x)
    k = (len(state) - 1) // (n + 2)
    units = [state[i * (n + 1) : (i + 1) * (n + 1)] for i in range(k)]
    hidden = [sum(w * v for w, v in zip(unit, x)) - unit[n] >= 0 for unit in units]
    return int(sum(b * h for b, h in zip(state[k * (n + 1) :], hidden)) - state[-1] >= 0)


def list_on_free_tests(labels):
    """Return the list whose test i reads bit i, so that every firing pattern occurs."""
    return DecisionList(np.eye(len(labels), dtype=int), [1] * len(labels), labels)


def functions_on_a_line(s, directions, cuts, points):
    """Return the labellings of the points by all lists of s tests d * t >= d * cut."""
    tests = [[d * t >= d * cut for t in points] for d in directions for cut in cuts]
    return {
        tuple(first_label(fired, labels) for fired in zip(*chosen))
        for chosen in product(tests, repeat=s)
        for labels in product([0, 1], repeat=s)
    }


def test_list_follows_the_definition():
    rng = np.random.default_rng(0)
    for s in rng.integers(0, 6, 60):
        f = random_list(rng, s)
        expected = [first_label(f.weights @ x >= f.thresholds, f.labels) for x in GRID]
        assert f.predict(GRID).tolist() == expected
        assert GeneralDecisionList(f.terms).predict(GRID).tolist() == expected


def test_extension_and_sample_error_follow_the_definition():
    t, X = ThresholdFunction([1], 2), [[0], [1], [2], [3]]
    assert is_extension(t, X, [0, 0, 1, 1])  # the point on the plane gets label 1
    y = [0, 1, 1, 1]
    assert sample_error(t, X, y) == 1 / 4
    assert [is_extension(t, X, y, p) for p in (0.75, 0.76, 1)] == [True, False, False]


def test_each_term_needs_its_own_plane():
    """With one (w, theta) for all terms, as printed, only the first term ever acts."""
    for labels in product([0, 1], repeat=4):
        f = DecisionList([[1, -2]] * 4, [1] * 4, labels)
        assert (f.predict(GRID) == f[:1].predict(GRID)).all()


@pytest.mark.parametrize("s", [1, 2, 3])
def test_parallel_lists_and_step_functions_agree_on_finite_sets(s):
    points = range(5)
    by_lists = functions_on_a_line(s, [1, -1], np.arange(6) - 0.5, points)
    by_pieces = {y for y in product([0, 1], repeat=5) if len(list(groupby(y))) <= s + 1}
    assert by_lists == by_pieces
    X = np.array(points)[:, None]
    for y in by_pieces:
        f = MultilevelFunction.along([1], X, y).to_list(X)
        assert len(f) <= s and is_extension(f, X, y)
        assert is_extension(MultilevelFunction.from_list(f), X, y)


def test_one_orientation_costs_a_term():
    cuts = np.arange(4) - 0.5
    assert (1, 0, 1) in functions_on_a_line(2, [1, -1], cuts, range(3))
    assert (1, 0, 1) not in functions_on_a_line(2, [1], cuts, range(3))
    assert (1, 0, 1) in functions_on_a_line(3, [1], cuts, range(3))


def test_step_functions_that_are_lists_on_the_whole_line():
    """F may step at 1 and 3. The points 0, 2 and 4 stand for the open intervals around."""
    by_length = [functions_on_a_line(s, [1, -1], [-1, 1, 3], range(5)) for s in range(1, 5)]
    for F in product([0, 1], repeat=5):
        if len(set(F)) == 1:
            continue
        pieces = [list(piece) for _, piece in groupby(range(5), key=F.__getitem__)]
        shortest = next((s for s, found in enumerate(by_length, 1) if F in found), None)
        if any(p[0] % 2 and p[-1] % 2 for p in pieces):  # a closed, bounded piece
            assert shortest is None
        else:
            (open_piece,) = (p for p in pieces if not p[0] % 2 and not p[-1] % 2)
            assert shortest == len(pieces) - 1 + F[open_piece[0]]


def test_network_is_the_formula_of_its_state():
    rng = np.random.default_rng(1)
    for n, k in product(range(1, 5), range(6)):
        state = tuple(rng.integers(-3, 4, n * k + 2 * k + 1).tolist())
        network = ThresholdNetwork.from_state(state, n)
        assert len(network) == k and network.state == state
        expected = [evaluate_state(state, x) for x in cube(n).tolist()]
        assert network.predict(cube(n)).tolist() == expected


@pytest.mark.parametrize("weights", ["powers", "small"])
def test_list_to_network_for_all_labels_and_firing_patterns(weights):
    for k in range(1, 9):
        X = cube(k)
        for labels in X.tolist():
            network = list_on_free_tests(labels).to_network(weights)
            expected = X.any(axis=1) * np.array(labels)[X.argmax(axis=1)]
            assert (network.predict(X) == expected).all()
            assert ((X @ network.output_weights >= 1) == expected).all()


def test_power_weights_are_the_talks():
    network = list_on_free_tests([1, 0, 0, 1, 0]).to_network()
    assert network.state[-6:] == (16, -8, -4, 2, -1, 1)


def test_small_weights_do_not_overflow_on_an_array_of_labels():
    labels = [1, 0] * 60
    assert small_weights(np.array(labels)) == small_weights(labels)


def test_small_weights_are_the_least_integers_that_work():
    X, candidates = cube(4), np.array(list(product(range(-5, 6), repeat=4)))
    outputs = candidates @ X.T >= 1
    for labels in X.tolist():
        f = list_on_free_tests(labels)
        working = candidates[(outputs == f.predict(X)).all(axis=1)]
        least = np.abs(f.to_network("small").output_weights)
        assert (np.abs(working).min(axis=0) == least).all()


def test_power_weights_fail_in_float64_from_55_terms():
    def float_output(beta):
        return int(np.cumsum(np.array(beta, dtype=float))[-1] >= 1)

    rng = np.random.default_rng(2)
    for first in (0, 1):
        beta = list_on_free_tests([first] + [1 - first] * 53).to_network().output_weights
        orders = [beta, beta[::-1], *(rng.permutation(beta) for _ in range(100))]
        assert {float_output(order) for order in orders} == {first}
    network = list_on_free_tests([1] + [0] * 54).to_network()
    assert float_output(network.output_weights[::-1]) == 0
    assert network.predict([[1] * 55]).tolist() == [1]


@pytest.mark.parametrize("weights", ["powers", "small"])
def test_long_list_agrees_with_its_network_and_its_state(weights):
    rng = np.random.default_rng(3)
    X = np.triu(rng.integers(0, 2, (201, 200)), 1) + np.eye(201, 200, dtype=int)
    X = np.vstack([X[::5], np.ones(200, dtype=int)])  # from no test firing to all of them
    for labels in (rng.integers(0, 2, 200), [1] + [0] * 199, [0, 1] * 100):
        f = list_on_free_tests(labels)
        network = f.to_network(weights)
        state = network.state
        assert all(type(value) is int for value in state)
        expected = [evaluate_state(state, x) for x in X.tolist()]
        assert f.predict(X).tolist() == network.predict(X).tolist() == expected
