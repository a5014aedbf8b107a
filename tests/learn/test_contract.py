"""What every estimator promises, on the inputs that similar libraries have got wrong."""

import math
import pickle
import re

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from tdlcore import RiskScoreClassifier, bounds
from tdlcore.learn import chop
from tdlcore.learn.estimators import DecisionListClassifier, MultilevelClassifier
from tdlcore.learn.tree_classifier import TreeClassifier
from tdlcore.models import DecisionList, MultilevelFunction, ThresholdFunction

B, Y = np.arange(4.0)[:, None], np.array([0, 0, 1, 1])
SIZE = {
    DecisionListClassifier: "max_terms",
    MultilevelClassifier: "max_levels",
    RiskScoreClassifier: "max_conditions",
    TreeClassifier: "max_depth",
}
RULES = [
    DecisionListClassifier(),
    DecisionListClassifier(max_weights=6),
    DecisionListClassifier(max_weights=6, tests="points"),
    MultilevelClassifier(),
    RiskScoreClassifier(),
]
MODELS = [*RULES, TreeClassifier()]


@pytest.fixture(params=MODELS, ids=repr)
def model(request):
    return clone(request.param).set_params(random_state=0)


@pytest.fixture(params=RULES, ids=repr)
def rules(request):
    """The estimators that also export SQL and JSON."""
    return clone(request.param).set_params(random_state=0)


def expected_failures(estimator):
    reason = "Before 1.7 it takes its two classes from the first row, which weights reorder."
    old = sklearn.__version__.startswith("1.6")
    return {"check_sample_weight_equivalence_on_dense_data": reason} if old else {}


@parametrize_with_checks(MODELS, expected_failed_checks=expected_failures)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_pipeline_and_grid_search(model):
    x = np.random.default_rng(0).uniform(0, 3, (120, 1))
    limit = "max_weights" if getattr(model, "max_weights", None) else SIZE[type(model)]
    size = f"{type(model).__name__.lower()}__{limit}"
    search = GridSearchCV(make_pipeline(StandardScaler(), model), {size: [1, 3]}, cv=2)
    search.fit(x, x[:, 0].astype(int) == 1)
    assert search.best_params_ == {size: 3} and search.best_score_ > 0.9


def test_one_against_the_rest(model):
    X, y = pd.DataFrame({"x": np.arange(60.0)}), np.repeat(["a", "b", "c"], 20)
    assert OneVsRestClassifier(model).fit(X, y).score(X, y) == 1


LABELS = [
    np.array(["no", "yes"]),
    np.array([-1, 1]),
    np.array([False, True]),
    np.array([0.0, 1.0]),
    np.array([3, 7], dtype=np.uint8),
    np.array(["0", "1"], dtype=object),
]


@pytest.mark.parametrize("classes", LABELS, ids=str)
def test_label_types(model, classes):
    predicted = model.fit(B, classes[Y]).predict(B)
    assert predicted.dtype == classes.dtype and predicted.tolist() == classes[Y].tolist()


def test_only_a_default(model):
    model.fit(np.ones((4, 1)), [True, True, True, False])
    assert model.predict(B).tolist() == [True] * 4
    assert "True" in model.export_text() and not re.search("then False|>=", model.export_text())


def test_flipped_test(model):
    assert model.fit(B, 1 - Y).score(B, 1 - Y) == 1


def test_truncated_list_shows_its_else_line(model):
    model.set_params(**{SIZE[type(model)]: 1})
    text = model.fit(np.arange(6)[:, None], [0, 0, 1, 1, 0, 0]).export_text()
    assert model.counts_[:, 0].sum() == 6
    if not isinstance(model, RiskScoreClassifier):
        assert re.search(r"^(else|always) [01]", text, re.MULTILINE)
        assert sum(map(int, re.findall(r"(\d+) rows?\b", text))) == 6


def test_pandas_index_is_ignored(model):
    index = [7, 3, 9, 1]
    text = model.fit(B, Y).export_text()
    model.fit(pd.DataFrame(B, index, ["x1"]), pd.Series(Y, index), pd.Series(1, index))
    assert model.export_text() == text


def test_column_order(model):
    X = pd.DataFrame({"a": B[:, 0], "b": [5, 1, 4, 2]})
    with pytest.raises(ValueError, match="same order"):
        model.fit(X, Y).predict(X[["b", "a"]])


def test_printed_threshold_is_the_boundary(model):
    text = model.fit(B * 1e-6, Y).export_text()
    theta = float(re.search(r"if x1 >= (\S+)", text)[1])
    assert 1e-6 < theta <= 2e-6
    assert model.predict([[math.nextafter(theta, 0)], [theta]]).tolist() == [0, 1]


def test_a_test_fires_on_its_boundary():
    points = [[math.nextafter(0.1, 0)], [0.1]]
    assert DecisionList([[1]], [0.1], [1]).predict(points).tolist() == [0, 1]


@pytest.mark.parametrize("X", [B * 1e-9, B + 1.7e9, B * 1e150, B * 1e-150, -B - 1e15])
def test_scale(model, X):
    assert model.fit(X, Y).score(X, Y) == 1


def test_one_class(model):
    model.fit(B, ["a"] * 4)
    assert model.predict(B).tolist() == ["a"] * 4
    assert model.predict_proba(B).tolist() == [[1.0]] * 4


@pytest.mark.parametrize(("weights", "label"), [([5, 1, 1], 0), ([1, 5, 1], 1)])
def test_weights(model, weights, label):
    assert model.fit([[0], [0], [1]], [0, 1, 1], weights).predict([[0]]) == label


def test_three_classes(model):
    y = ["b", "b", "c", "a"]
    if isinstance(model, MultilevelClassifier | RiskScoreClassifier):
        with pytest.raises(ValueError, match="'a', 'b', 'c'"):
            model.fit(B, y)
    else:
        assert model.fit(B, y).predict(B).tolist() == y
        assert model.classes_[model.predict_proba(B).argmax(axis=1)].tolist() == y


def test_no_useful_split(model):
    X, y = [[0], [0], [1], [1]], [0, 1, 0, 1]
    assert model.fit(X, y).score(X, y) == 0.5


def test_chop_names_the_conflicting_rows():
    with pytest.raises(ValueError, match="rows (0 and 1|2 and 3)"):
        chop([[0], [0], [1], [1]], [0, 1, 0, 1])


@pytest.mark.parametrize(
    "f",
    [
        ThresholdFunction([1], 0),
        DecisionList([[1]], [0], [1]),
        MultilevelFunction([1], [0], [0, 1]),
    ],
)
def test_a_bare_model_refuses_nan(f):
    with pytest.raises(ValueError, match="NaN"):
        f.predict([[np.nan]])


@pytest.mark.parametrize("name", ["paid=True", "class", "a b"])
def test_odd_names(model, name):
    X = pd.DataFrame({name: B[:, 0]})
    assert model.fit(X, Y).score(X, Y) == 1 and name in model.export_text()


@pytest.mark.parametrize("y", [Y, 1 - Y, [0, 0, 0, 0]])
def test_pickle(model, y):
    copy = pickle.loads(pickle.dumps(model.fit(B, y)))
    assert copy.export_text() == model.export_text()
    assert copy.predict(B).tolist() == list(y)


@pytest.mark.parametrize("classes", LABELS, ids=str)
@pytest.mark.parametrize("y", [Y, [0, 0, 0, 0]])
def test_json(rules, classes, y):
    copy = type(rules).from_json(rules.fit(B, classes[y]).to_json())
    assert copy.export_text() == rules.export_text() and copy.list_ == rules.list_
    assert copy.predict(B).dtype == classes.dtype
    assert copy.predict(B).tolist() == classes[y].tolist()
    assert (copy.predict_proba(B) == rules.predict_proba(B)).all()


def test_outside_a_theorem():
    with pytest.raises(ValueError, match=r"\bm\b.*\bn\b"):
        bounds.list_bound(m=3, n=3, s=1, delta=0.05)
    with pytest.raises(ValueError, match="delta"):
        bounds.list_bound(m=100, n=3, s=1, delta=0)
    with pytest.raises(ValueError, match="margin"):
        bounds.list_margin_bound(m=100, radius=1, margins=[0], delta=0.05)


def test_no_overflow():
    assert 0 < bounds.list_bound(m=10**6, n=30, s=10, delta=0.05) < 1


def test_extreme_counts():
    assert bounds.binomial_tail_inverse(0, 18, 0.05) == pytest.approx(0.153318, abs=1e-6)
    assert bounds.binomial_tail_inverse(18, 18, 0.05) == 1


def noisy(m=200, n=6):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, n))
    return X, (X.sum(axis=1) + 2 * rng.normal(size=m) > 1.5).astype(int)


def test_probabilities_agree_with_predictions(model):
    X, y = noisy()
    p = model.fit(X, y).predict_proba(X)
    assert np.allclose(p.sum(axis=1), 1) and (p.argmax(axis=1) == model.predict(X)).all()
    right = pd.Series(model.predict(X) == y).groupby(model.apply(X))
    assert abs(p[:, 1].mean() - y.mean()) < 0.02
    assert 0.7 < p.max(axis=1).mean() <= right.transform("mean").mean()


def test_a_seed_repeats_the_fit(model):
    assert model.fit(*noisy()).export_text() == model.fit(*noisy()).export_text()


@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("rules", RULES[:-1], ids=repr)
def test_size_limits(rules, k):
    rules = clone(rules).set_params(max_features=k, **{SIZE[type(rules)]: 2}).fit(*noisy())
    assert 1 <= np.count_nonzero(rules.list_.weights, axis=1).max() <= k
    assert len(rules.export_table()) <= 3


def test_rows_of_weight_zero_leave_no_trace(rules):
    X = pd.DataFrame({"x": [0, 1, 2, 3, None, 9], "c": list("aaaazz")})
    stored = rules.fit(X[:4], Y).to_json()
    assert rules.fit(X, [*Y, 0, 0], [1, 1, 1, 1, 0, 0]).to_json() == stored


def test_class_weights_multiply_sample_weights(rules):
    X, y = noisy()
    weighted = rules.fit(X, y, 0.5 + 1.5 * y).list_
    assert rules.set_params(class_weight={1: 2}).fit(X, y, 0.5 + y / 2).list_ == weighted


@pytest.mark.parametrize(("class_weight", "expected"), [(None, [0, 0]), ("balanced", [1, 0])])
def test_balanced_weights_let_a_rare_class_win(rules, class_weight, expected):
    X, y = [[0]] * 90 + [[1]] * 200, [1] * 30 + [0] * 260
    rules.set_params(class_weight=class_weight).fit(X, y)
    assert rules.predict([[0], [1]]).tolist() == expected


@pytest.mark.parametrize(
    ("params", "arguments", "cause"),
    [
        ({"min_rows": 0}, (B, Y), "min_rows"),
        ({"class_weight": "even"}, (B, Y), "class_weight"),
        ({"class_weight": {"yes": 2}}, (B, Y), "the classes are"),
        ({"class_weight": {0: -1}}, (B, Y), "negative"),
        ({}, (B, Y, [1, 1, -1, 1]), "negative"),
        ({}, (B, Y, [1, 1, np.nan, 1]), "finite"),
        ({}, (B, Y[:3]), "4 rows but y has 3"),
        ({}, (B, [0, 1, np.nan, 1]), "no label in row 2"),
        ({}, (B, [0, 0, "a", "a"]), "mixes"),
        ({}, (B, pd.to_datetime(Y)), "text, numbers or Booleans"),
        ({}, (B + np.inf, Y), "infinity"),
        ({}, (pd.DataFrame({"day": pd.to_timedelta(Y)}), Y), "'day'"),
    ],
)
def test_bad_input_is_named_and_leaves_no_old_rules(rules, params, arguments, cause):
    rules.fit(B, Y).set_params(**params)
    with pytest.raises(ValueError, match=cause):
        rules.fit(*arguments)
    with pytest.raises(NotFittedError):
        rules.predict(B)


@pytest.mark.parametrize("value", [0, -1, 0.5, True, "many", [2]])
def test_a_bad_setting_is_named(rules, value):
    for name in rules.get_params():
        if name.startswith(("max_", "min_", "tests")):
            with pytest.raises(ValueError, match=name):
                clone(rules).set_params(**{name: value}).fit(B, Y)


def test_tables_as_they_come(rules):
    mixed = pd.DataFrame({0: B[:, 0], "text": list("abab"), "blank": None})
    for X in (
        mixed,
        mixed.set_axis([2, 1, 0], axis=1),
        mixed.to_numpy(),
        mixed.to_numpy().tolist(),
    ):
        assert rules.fit(X, Y).score(X, Y) == 1


def test_numbered_columns_must_keep_their_order(rules):
    X = pd.DataFrame(np.c_[B, -B])
    with pytest.raises(ValueError, match="in this order"):
        rules.fit(X, Y).predict(X[[1, 0]])
