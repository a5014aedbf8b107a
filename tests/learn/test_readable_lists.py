"""Lists within a budget, tests in words, several classes, and nothing idle or tiny."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tdlcore import DecisionListClassifier, MultilevelClassifier, TreeClassifier, datasets
from tdlcore.boolean import cube
from tdlcore.learn import column_stability

pytestmark = pytest.mark.filterwarnings("error")

KINDS = pytest.mark.parametrize("tests", ["linear", "points"])
SETS = ["credit_german", "ionosphere", "spambase", "tic_tac_toe", "penguins", "segment"]


def part_of(name, m=600):
    X, y = datasets.load(name)
    X = X.sample(min(m, len(X)), random_state=0)
    return X, y[X.index]


def in_words(X, y, **options):
    model = DecisionListClassifier(tests="points", **options).fit(X, y)
    return model, model.export_table()["test"].tolist()


@pytest.mark.parametrize(
    "rule",
    [
        "age >= 45",
        "age >= 47",
        "job in {retired, student}",
        "income is empty",
        "joined >= 2021-03-01",
        "age < 30 or income is empty",
        'age >= 45 and job not in {retired, student} and "owns home" = False',
        "at least 2 of (age >= 70, income is empty, job = nurse)",
        "at least 3 points from (2 for age >= 60, 1 for income is empty, "
        '1 for joined >= 2022-01-01, 1 for "owns home" = True)',
    ],
)
def test_a_planted_rule_is_said_as_it_was_planted(rule, customers, follow_words):
    X = customers(3000)
    fills = "An empty cell counts as: age = 0, joined = 2000-01-01"
    y = follow_words(
        f"if {rule} then a (0 rows, 0 right) else b (0 rows, 0 right)\n\n{fills}", X
    )[0]
    if y.count("a") > len(y) / 2:  # the last term is to take the fewer rows
        X = X.drop(X.index[np.equal(y, "a")][500:])
        y = np.array(y)[X.index]
    assert in_words(X, y, max_weights=6)[1] == [rule, "otherwise"]


def test_a_cut_is_round_even_where_the_labels_are_noisy(customers):
    X = customers(4000).dropna()
    y = (X.income >= 31_000) ^ (np.random.default_rng(1).random(len(X)) < 0.05)
    assert in_words(X, y, max_weights=1)[1][0] == "income >= 31000"


@KINDS
@pytest.mark.parametrize("name", SETS)
def test_the_budget_holds_and_every_export_is_the_model(
    name, tests, follow_text, follow_words, run_sql
):
    X, y = part_of(name)
    every = datasets.load(name)[0]
    model = DecisionListClassifier(6, 4, max_weights=9, tests=tests).fit(X, y)
    sizes = np.count_nonzero(model.list_.weights, axis=1)
    assert len(sizes) <= 6 and sizes.max() <= 4 and sizes.sum() == model.n_weights_ <= 9
    follow = follow_words if tests == "points" else follow_text
    predicted = model.predict(every).tolist()
    assert follow(model.export_text(), every)[0] == predicted
    assert follow(model.export_text(), X)[1] == model.counts_.tolist()
    assert run_sql(model.export_sql(), every) == predicted
    copy = DecisionListClassifier.from_json(model.to_json())
    assert copy.export_text() == model.export_text() and copy.get_params() == model.get_params()
    assert (copy.predict_proba(every) == model.predict_proba(every)).all()


@KINDS
def test_the_weights_go_where_they_help(tests):
    X = np.random.default_rng(0).integers(2, size=(3000, 30))
    y = X[:, 0] & X[:, 1] & X[:, 2] | X[:, 3] & X[:, 4]
    model = DecisionListClassifier(max_weights=5, tests=tests).fit(X, y)
    assert model.score(X, y) == 1
    assert DecisionListClassifier(max_weights=20, tests=tests).fit(X, y).n_weights_ == 5


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize(
    "options", [{}, {"max_weights": 16}, {"max_features": 3}, {"tests": "points"}], ids=str
)
def test_no_weight_is_idle_and_no_rule_is_tiny(name, options):
    X, y = part_of(name, 400)
    model = DecisionListClassifier(random_state=0, **options).fit(X, y)
    f, matrix = model.list_, model.encoder_.transform(X)
    assert model.counts_[:, 0].min() >= 10
    for i, j in np.argwhere(f.weights):
        weights = f.weights.copy()
        weights[i, j] = 0
        g = replace(f, weights=weights)
        assert (g.predict(matrix) != f.predict(matrix)).any()
        if options.get("tests"):  # an "and" also survives the loss of a condition in this way
            g = replace(g, thresholds=f.thresholds - f.weights[i, j] * np.eye(len(f))[i])
            assert (g.predict(matrix) != f.predict(matrix)).any()


@pytest.mark.parametrize("name", ["breast_w", "ionosphere", "sonar"])
def test_parallel_planes_have_no_idle_weight_or_tiny_slab(name):
    X, y = datasets.load(name)
    model = MultilevelClassifier(random_state=0, min_rows=40).fit(X, y)
    f = model.function_
    assert model.counts_[:, 0].min() >= 40
    for j in np.flatnonzero(f.weights):
        g = replace(f, weights=np.where(np.arange(f.n_features) == j, 0, f.weights))
        assert (g.predict(X) != f.predict(X)).any()


@KINDS
def test_a_small_group_gets_a_rule_only_if_min_rows_allows(tests):
    X = np.r_[np.arange(394) % 20, [30] * 6][:, None]
    y = (X[:, 0] < 10) | (X[:, 0] == 30)
    model = DecisionListClassifier(max_features=1, max_weights=4, tests=tests)
    assert sorted(model.fit(X, y).counts_[:, 0]) == [200, 200]
    assert model.set_params(min_rows=5).fit(X, y).score(X, y) == 1


@KINDS
def test_rare_categories_are_never_named(tests):
    rng = np.random.default_rng(0)
    town = np.r_[rng.choice(["a", "b"], 400), np.repeat([f"rare{i}" for i in range(20)], 5)]
    y = np.where(np.char.startswith(town, "rare"), np.arange(500) // 5 % 2, town == "a")
    for max_weights in (None, 30):
        model = DecisionListClassifier(max_weights=max_weights, tests=tests, random_state=0)
        assert "rare" not in model.fit(pd.DataFrame({"town": town}), y).export_text()


@KINDS
def test_weighted_rules_say_why_they_are_right_on_under_half_their_rows(tests):
    X, y = datasets.load("bank")
    model = DecisionListClassifier(class_weight="balanced", max_weights=4, tests=tests).fit(
        X, y
    )
    rows, right = model.counts_.T
    assert (2 * right < rows).any() and "most weight" in model.export_text()
    weight = 1 / y.map(y.value_counts())
    shares = (weight * (model.predict(X) == y)).groupby(model.apply(X)).sum()
    shares /= weight.groupby(model.apply(X)).sum()
    printed = re.findall(r"(\d+)% by weight", model.export_text())
    assert list(map(int, printed)) == pytest.approx(100 * shares.to_numpy(), abs=1.5)
    assert (
        DecisionListClassifier.from_json(model.to_json()).export_text() == model.export_text()
    )


@pytest.mark.parametrize("options", [{}, {"max_weights": 8}, {"tests": "points"}], ids=str)
def test_a_planted_list_of_four_classes_is_found(options):
    X = np.random.default_rng(0).uniform(0, 10, (6000, 5))
    y = np.select([X[:, 0] >= 8, X[:, 1] >= 6, X[:, 2] >= 5], ["c", "a", "d"], "b")
    model = DecisionListClassifier(random_state=0, **options).fit(X[:1500], y[:1500])
    assert model.score(X[1500:], y[1500:]) > 0.97
    p = model.predict_proba(X)
    assert (
        np.allclose(p.sum(axis=1), 1)
        and (model.classes_[p.argmax(1)] == model.predict(X)).all()
    )


def test_probabilities_of_several_classes_are_near_the_smoothed_shares():
    X, y = datasets.load("contraceptive")
    model = DecisionListClassifier(max_weights=6).fit(X, y)
    counts = pd.crosstab(model.apply(X), y).to_numpy() + 2 / 3
    assert model.probabilities_ == pytest.approx(
        counts / counts.sum(1, keepdims=True), abs=0.03
    )


@pytest.mark.parametrize("limit", ["max_terms", "max_weights"])
def test_a_list_that_cannot_name_every_class_warns(limit):
    X, y = part_of("segment", 200)
    with pytest.warns(UserWarning, match=f"{limit}=2 cannot name all 7 classes"):
        model = DecisionListClassifier(random_state=0, **{limit: 2}).fit(X, y)
    assert len(set(model.predict(X))) == 3


@KINDS
def test_neither_the_seed_nor_the_order_of_the_rows_changes_a_budgeted_list(tests):
    X, y = datasets.load("ionosphere")
    first = DecisionListClassifier(max_weights=8, tests=tests, random_state=0).fit(X, y)
    second = DecisionListClassifier(max_weights=8, tests=tests, random_state=1)
    assert second.fit(X[::-1], y[::-1]).export_text() == first.export_text()


@pytest.mark.parametrize(
    "model", [DecisionListClassifier(max_weights=2), TreeClassifier(max_leaves=3)]
)
def test_stability_tells_a_needed_column_from_twins_and_from_noise(model):
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, 600))
    twins = b + 0.2 * rng.normal(size=(2, 600))
    X = pd.DataFrame({"noise": noise, "twin": twins[0], "a": a, "other twin": twins[1]})
    shares = column_stability(model, X, (a > 0) & (b > -0.3), random_state=0)
    assert (shares.index[0], shares["a"], shares["noise"]) == ("a", 1, 0)
    assert shares["twin"] + shares["other twin"] == pytest.approx(1) and shares["twin"] % 1
    assert not hasattr(model, "classes_")


@pytest.mark.parametrize(
    "change", [{"kind": "in"}, {"column": "nowhere"}, {"categories": ["x"]}, {"negated": 3}]
)
def test_a_damaged_condition_is_refused(change, customers):
    X = customers(300)
    stored = json.loads(in_words(X, X.age >= 45)[0].to_json())
    stored["encoder"]["conditions"][0] |= change
    with pytest.raises(ValueError, match="damaged"):
        DecisionListClassifier.from_json(json.dumps(stored))


@pytest.mark.parametrize("tests", ["linear", "points"])
@pytest.mark.parametrize("bits, idle", [(2, 0), (2, 3), (3, 0)])
def test_parity_is_learned_though_no_bit_alone_says_anything(tests, bits, idle):
    X = np.tile(cube(idle + bits), (50, 1))
    y = X[:, idle:].sum(axis=1) % 2
    assert DecisionListClassifier(max_weights=12, tests=tests).fit(X, y).score(X, y) == 1
