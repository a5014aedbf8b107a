"""Certificates for any estimator, an ordered recall, groups, and a model that exists."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tdlcore import (
    DecisionListClassifier,
    MultilevelClassifier,
    RiskScoreClassifier,
    TreeClassifier,
    bounds,
    certify,
    datasets,
)
from tdlcore.certificates import audit

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def bank():
    return datasets.load("bank")


@pytest.mark.parametrize(
    ("name", "estimator"),
    [
        ("bank", DecisionListClassifier(max_weights=4, class_weight="balanced")),
        ("bank", RiskScoreClassifier(cutoff=0.2)),
        ("wdbc", MultilevelClassifier(max_features=2)),
        ("penguins", DecisionListClassifier(max_weights=4, tests="points")),
        ("penguins", TreeClassifier(max_depth=2)),
        ("wine", None),
    ],
    ids=repr,
)
def test_the_statements_are_about_the_model_that_is_returned(name, estimator):
    X, y = datasets.load(name)
    r = certify(X, y, estimator=estimator, random_state=0)
    X, y = X.iloc[list(r.held_out)], y.iloc[list(r.held_out)]
    counts = confusion_matrix(y, r.classifier.predict(X))
    right = counts.diagonal()
    assert r.errors == counts.sum() - right.sum() and not hasattr(estimator, "classes_")
    for found, axis in (r.recall, 1), (r.precision, 0):
        assert list(found.values()) == pytest.approx(
            beta.ppf(0.05, right, counts.sum(axis) - right + 1)
        )
    taken = r.classifier.apply(X)
    assert r.risks["rows"].tolist() == np.bincount(taken, minlength=len(r.risks)).tolist()
    assert r.risks["cases"].sum() == (r.risks["of"].to_numpy()[taken] == y).sum()
    first, second, *_ = str(r).splitlines()
    assert len(first) < 90 and first.count(". ") == 0 and second.startswith("- ")


def test_occam_bounds_each_class_and_vc_says_that_it_cannot():
    X, y = datasets.load("wdbc")
    r = certify(X, y, "occam", random_state=0, max_terms=1)
    (_, _), (missed, found) = confusion_matrix(y, r.classifier.predict(X))
    assert r.recall["malignant"] == pytest.approx(beta.ppf(0.05 / 2**r.bits, found, missed + 1))
    r = certify(X, y, "vc", random_state=0, max_terms=1)
    assert r.recall is r.precision is r.risks is None and "no bound for a single" in str(r)


@pytest.mark.parametrize("name", ["yes", "no"])
def test_a_card_for_the_bank_with_a_guaranteed_recall(name, bank):
    X, y = bank
    r = certify(X, y, estimator=RiskScoreClassifier(8), min_recall={name: 0.8}, random_state=0)
    score = RiskScoreClassifier.from_json(r.classifier.to_json())
    X, y = X.iloc[list(r.held_out)], y.iloc[list(r.held_out)]
    flagged = score.predict(X) == name
    assert r.recall[name] == 0.8 < flagged[y == name].mean() and score.n_conditions_ <= 8
    assert flagged[y != name].mean() < r.false_alarms < 0.9
    assert f"find at least 80.0% of the new rows that are {name}" in r.sentence
    assert "false alarm on at most" in str(r)


def test_with_too_few_cases_it_says_how_many_are_needed():
    X = np.arange(1000)[:, None]
    with pytest.raises(ValueError, match="at least 29 held-out rows .* about 97 in all"):
        certify(X, X[:, 0] < 60, min_recall={True: 0.9}, random_state=0)


def test_rules_that_find_nobody_are_said_to(bank):
    r = certify(*bank, estimator=RiskScoreClassifier(1), random_state=0)
    assert r.recall["yes"] == 0 and "find any row that is yes" in str(r)


def test_groups_are_held_out_whole_and_each_counts_once():
    rng = np.random.default_rng(0)
    names = pd.Series(
        rng.choice([f"patient {i}" for i in range(100)], 600, p=rng.dirichlet([1] * 100))
    )
    X = rng.normal(size=(600, 2))
    y = X[:, 0] + rng.normal(size=600) > 0
    r = certify(X, y, groups=names, random_state=0)
    held = names.index.isin(r.held_out)
    assert not set(names[held]) & set(names[~held])
    rates = pd.Series(r.classifier.predict(X) != y)[held].groupby(names).mean()
    assert r.groups == len(rates) == round(0.3 * names.nunique())
    assert r.bound == pytest.approx(bounds.kl_tail_inverse(rates.mean(), len(rates), 0.05))
    assert not hasattr(r.classifier, "feature_names_in_") and "All groups" in str(r)
    assert certify(X, y, "vc", groups=names, random_state=0).rows == names.nunique()


def test_a_recall_with_groups_says_that_it_is_a_mean_over_them():
    """Nine groups in ten have one case, which shows. The tenth has ten cases, which do not."""
    groups, place = np.divmod(np.arange(10_000), 10)
    shows = (place == 0) & (groups % 10 > 0)
    y = shows | (groups % 10 == 0)
    r = certify(shows[:, None], y, min_recall={True: 0.8}, groups=groups, random_state=0)
    assert r.classifier.predict(shows[y, None]).mean() == pytest.approx(9 / 19)
    assert "80.0%" in r.sentence and "on average over the groups" in r.sentence
    assert "The share among all may differ" in r.conditions[2]


def test_a_column_that_names_groups_is_refused_until_it_is_settled():
    names = np.arange(60).repeat(10)
    X, y = names[:, None], names % 2
    with pytest.raises(ValueError, match="the same 'x1'.*option groups.*in accept"):
        certify(X, y, estimator=TreeClassifier())
    for settled, groups in [({"groups": names}, 18), ({"accept": "x1"}, None)]:
        assert certify(X, y, estimator=TreeClassifier(), **settled).groups == groups


def test_any_fitted_classifier_can_be_audited():
    X, y = datasets.load("wine")
    fitted = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[::2], y[::2])
    new = y[1::2].where(np.arange(89) > 0, "other")
    r = audit(fitted, X[1::2], new, delta=0.1)
    wrong = int((fitted.predict(X[1::2]) != new).sum())
    assert r.classifier is fitted and r.bound == pytest.approx(
        beta.isf(0.1, wrong + 1, 89 - wrong)
    )
    assert r.risks is None and r.recall["other"] == 0 and "does not know other" in str(r)
    printed = re.search(r"cultivar_2 +([\d.]+)%", str(r))[1]
    assert 0 <= r.recall["cultivar_2"] - float(printed) / 100 < 0.001


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"estimator": LogisticRegression()}, "audit"),
        ({"estimator": RiskScoreClassifier(), "method": "occam"}, "estimator needs"),
        ({"estimator": RiskScoreClassifier(), "max_terms": 2}, "max_terms"),
        ({"min_recall": 0.9}, "min_recall must name"),
        ({"min_recall": {"1": 0.9}}, "the classes are"),
        ({"min_recall": {1: 90}}, "between 0 and 1"),
        ({"min_recall": {1: 0.5}, "method": "vc"}, "min_recall needs"),
        ({"min_recall": {1: 0.5}, "y": [0, 1, 2, 0]}, "two classes"),
        ({"min_recall": {1: 0.5}, "estimator": TreeClassifier()}, "RiskScoreClassifier"),
        ({"min_recall": {1: 0.5}, "estimator": RiskScoreClassifier(positive=0)}, "positive"),
        ({"groups": "a"}, "groups must"),
        ({"groups": pd.Series([1, 2, 3, 4], [3, 2, 1, 0])}, "different orders"),
        ({"groups": [1] * 4}, "none to fit"),
    ],
)
def test_bad_input_is_named(changes, cause):
    with pytest.raises(ValueError, match=cause):
        certify(**{"X": pd.DataFrame({"a": range(4)}), "y": [0, 0, 1, 1]} | changes)


def test_bad_input_to_an_audit_is_named():
    X, y = [[0], [1]], [0, 1]
    with pytest.raises(NotFittedError):
        audit(LogisticRegression(), X, y)
    with pytest.raises(ValueError, match="classifier"):
        audit(LinearRegression().fit(X, y), X, y)
    with pytest.raises(ValueError, match="none of the model's classes"):
        audit(LogisticRegression().fit(X, y), X, ["0", "1"])
    with pytest.raises(ValueError, match="inconsistent"):
        audit(LogisticRegression().fit(X, y), X, [0])
