import dataclasses
import math
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta, binom, hypergeom

from tdlcore import DecisionList, bounds, datasets
from tdlcore.certificates import certify, declared_columns, decode_rules
from tdlcore.certificates.vc import vc_bound
from tdlcore.learn.estimators import DecisionListClassifier
from tdlcore.tables.encoding import Encoder

METHODS = ["holdout", "occam", "vc"]


def patients(m=300):
    rng = np.random.default_rng(0)
    age, ward = rng.integers(20, 90, m).astype(float), rng.choice(["a", "b", "c"], m)
    ill = ((age > 40) & (ward != "b")) ^ (rng.random(m) < 0.03)
    age[rng.random(m) < 0.15] = np.nan
    X = pd.DataFrame(
        {"age": age, "ward": ward, "noise": rng.random(m)}, index=np.arange(m) // 2
    )
    return X, np.where(ill, "ill", "well")


@pytest.fixture(scope="module")
def results():
    return {method: certify(*patients(), method, random_state=0) for method in METHODS}


@pytest.mark.parametrize("method", METHODS)
def test_the_errors_are_those_of_the_classifier_that_is_returned(results, method):
    (X, y), result = patients(), results[method]
    rows = list(result.held_out or range(300))
    model = DecisionListClassifier.from_json(result.classifier.to_json())
    assert result.errors == (model.predict(X.iloc[rows]) != y[rows]).sum()
    assert result.rows == len(rows) == (90 if method == "holdout" else 300)
    assert result.majority_error == min((y[rows] == c).mean() for c in ("ill", "well"))
    assert (result.slides_bound is None) == ("voids" in str(result)) == (method == "holdout")
    assert result.errors / result.rows < result.bound < (result.slides_bound or 1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.bound = 0


def test_the_holdout_bound_is_clopper_and_pearsons(results):
    r = results["holdout"]
    assert r.bound == pytest.approx(beta.isf(0.05, r.errors + 1, r.rows - r.errors))
    assert r.classifier.counts_[:, 0].sum() == 210


def test_nothing_in_the_held_out_rows_reaches_the_classifier(results):
    (X, y), first = patients(), results["holdout"]
    rows = list(first.held_out)
    X.iloc[rows, 0], X.iloc[rows, 1], X.iloc[rows, 2], y[rows] = 1e6, "new", np.nan, "ill"
    second = certify(X, y, random_state=0, groups=range(len(y)))
    assert second.held_out == first.held_out
    assert second.classifier.to_json() == first.classifier.to_json()


@pytest.mark.parametrize("cell", ["word", True])
def test_a_class_and_a_column_that_only_the_held_out_rows_show(cell):
    X, y = pd.DataFrame({"a": range(20), "b": [None] * 20}), np.array(["z"] * 20)
    rows = list(certify(X, y, random_state=3).held_out)
    X.iloc[rows, 1], y[rows] = cell, "a"
    result = certify(X, y, random_state=3)
    assert (result.errors, result.rows, result.bound) == (6, 6, 1)


def test_the_occam_classifier_is_what_its_bits_say_and_pays_for_them(results):
    (X, y), r = patients(), results["occam"]
    encoder, f, rest = decode_rules(r.code, declared_columns(X.iloc[:3]))
    model = r.classifier
    assert (
        not rest
        and DecisionListClassifier().adopt(encoder, f, X, y).export_sql() == model.export_sql()
    )
    new = X.assign(ward=np.resize(["a", "b", "c", "B", None], 300))
    assert (model.classes_[f.predict(encoder.transform(new))] == model.predict(new)).all()
    assert encoder.columns[0].fill > 0 and encoder.columns[1].categories == ("b",)
    assert binom.logcdf(r.errors, 300, r.bound) == pytest.approx(math.log(0.05 / 2**r.bits))


def test_a_category_costs_its_spelling_unless_it_is_declared():
    X = pd.DataFrame({"colour": ["green", "amber", "brown"] * 100})
    spelt, declared = (
        certify(table, X["colour"] == "green", "occam", random_state=0)
        for table in (X, X.astype("category"))
    )
    assert spelt.errors == declared.errors == 0 and spelt.bits > declared.bits + 40


def test_occam_says_when_no_rule_is_best():
    rng = np.random.default_rng(0)
    result = certify(rng.random((200, 5)), rng.random(200) < 0.7, "occam", random_state=0)
    assert result.bits == 2 and "No rule at all is best" in str(result)
    assert result.classifier.predict(np.zeros((1, 5))).tolist() == [True]


@pytest.mark.parametrize(("name", "one_test"), [("breast_w", 0.109), ("tic_tac_toe", 0.164)])
def test_occam_beats_one_sparse_test_and_keeps_to_its_limits(name, one_test):
    X, y = datasets.load(name)
    assert certify(X, y, "occam", random_state=0).bound < one_test
    small = certify(X, y, "occam", random_state=0, max_terms=2, max_features=2).classifier
    assert len(small.counts_) <= 3 and (small.list_.weights != 0).sum(axis=1).max() <= 2


def adopted(X, y, weights, thresholds, labels):
    f = DecisionList(weights, thresholds, labels)
    return DecisionListClassifier().adopt(Encoder.fit(X), f, X, y)


def vc(model, X, y):
    return vc_bound(model.list_, model.encoder_, model.encoder_.transform(X), y, 0.05)


def test_vc_counts_a_row_that_rounding_could_move_as_an_error():
    X = pd.DataFrame({"a": [0.1, 0.0] * 200, "b": [0.2, 0.0] * 200})
    y = np.array([1, 0] * 200)
    clear, tight = (adopted(X, y, [[1.0, 1.0]], [theta], [1]) for theta in (0.15, 0.1 + 0.2))
    assert clear.score(X, y) == tight.score(X, y) == 1
    assert vc(clear, X, y) < 0.2 < 0.5 < vc(tight, X, y)


def test_the_two_facts_behind_the_hypergeometric_bound():
    for ghost in range(2, 200):  # the worst p are just above a multiple of 1 / ghost
        j = np.arange(1, ghost)
        assert binom.sf(j, ghost, j / ghost).min() >= 0.25 - 1e-12
    k, j = np.ogrid[:10, :41]
    tails = hypergeom.cdf(k, 50, k + j, 10)
    assert np.diff(tails, axis=0).min() > -1e-12 and np.diff(tails, axis=1).max() < 1e-12


def test_best_gives_each_method_a_third_of_delta():
    X, y = patients(120)
    best = certify(X, y, "best", 0.3, 1)
    thirds = {m: certify(X, y, m, 0.1, 1).bound for m in METHODS}
    assert best.method == min(thirds, key=thirds.get) and best.delta == 0.3
    assert best.bound == pytest.approx(thirds[best.method]) and "voids" in str(best)
    assert best.bound > certify(X, y, best.method, 0.11, 1).bound


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        (np.eye(4, 9), [0, 1, 0, 1]),
        ([[1], [2], [3]], ["only"] * 3),
        (np.ones((6, 2)), [0, 1] * 3),
        (pd.DataFrame({"a": [np.nan] * 6, 7: ["x", None] * 3}), [1, 0] * 3),
        (np.arange(40.0)[:, None] * [1e-90, 1e90, 1e-150], np.arange(40) > 20),
    ],
)
def test_awkward_tables(X, y, method):
    result = certify(X, y, method, random_state=0)
    assert len(result.classifier.predict(X)) == len(y)
    assert result.bound >= bounds.binomial_tail_inverse(result.errors, result.rows, 0.05)


@pytest.mark.parametrize("bound", [0.1, 0.10001, 0.29, 1e-9, 0.99999, 1.0])
def test_a_printed_bound_is_never_rounded_down(results, bound):
    text = str(dataclasses.replace(results["vc"], bound=bound, delta=0.0004))
    printed = Fraction(re.search(r"at most ([\d.]+)%", text)[1]) / 100
    assert bound <= float(printed) <= bound + 0.0011 and "confidence 99.96%" in text


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"method": "bayes"}, "method"),
        ({"delta": 1}, "delta"),
        ({"delta": math.nan}, "delta"),
        ({"holdout": 30}, "holdout"),
        ({"holdout": 0.99}, "none to fit"),
        ({"max_terms": 0, "method": "occam"}, "max_terms"),
        ({"max_features": 1.5, "method": "occam"}, "max_features"),
        ({"y": [0, 1, 2, 0], "method": "occam"}, "3 classes"),
        ({"y": [0, 1]}, "4 rows"),
        ({"y": pd.Series([0, 0, 1, 1], [3, 2, 1, 0])}, "different orders"),
    ],
)
def test_bad_input_is_named(changes, cause):
    with pytest.raises(ValueError, match=cause):
        certify(**{"X": pd.DataFrame({"a": range(4)}), "y": [0, 0, 1, 1]} | changes)
