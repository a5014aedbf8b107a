"""Probabilities, against the distributions from which the rows were drawn."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import clone

from tdlcore import (
    DecisionList,
    DecisionListClassifier,
    MultilevelClassifier,
    RiskScoreClassifier,
    certify,
)
from tdlcore.datasets import Encoder

RULES = [
    DecisionListClassifier(random_state=0),
    DecisionListClassifier(max_weights=6),
    DecisionListClassifier(max_weights=8, tests="points"),
    MultilevelClassifier(random_state=0),
    RiskScoreClassifier(),
]


def fits(model, m, n, odds, runs):
    """Yield the risks that fits give to new rows, and the true risks of those rows."""
    for rng in map(np.random.default_rng, range(runs)):
        X = rng.normal(size=(m + 3000, n))
        true = expit(odds(X))
        y = rng.random(m) < true[:m]
        yield clone(model).fit(X[:m], y).predict_proba(X[m:])[:, 1], true[m:]


def test_a_small_card_is_wrong_about_as_often_as_it_says():
    wrong = expected = 0
    for risk, true in fits(RiskScoreClassifier(), 120, 25, lambda X: 2 * X[:, :3].sum(1), 20):
        sure = abs(risk - 0.5) >= 0.4
        wrong += np.where(risk < 0.5, true, 1 - true)[sure].sum()
        expected += np.minimum(risk, 1 - risk)[sure].sum()
    assert 0 < wrong <= 1.5 * expected


@pytest.mark.parametrize("m", [210, 700])
def test_the_top_risk_of_a_rare_class_holds(m):
    found = fits(RiskScoreClassifier(6), m, 10, lambda X: 0.6 * X[:, :3].sum(1) - 2.5, 20)
    said, true = np.mean([(p.max(), true[p == p.max()].mean()) for p, true in found], axis=0)
    assert 0.75 < said / true < 1.25


@pytest.mark.parametrize("model", RULES, ids=repr)
def test_noise_gets_probabilities_near_a_half(model):
    risks = np.array([risk for risk, _ in fits(model, 200, 10, lambda X: 0 * X[:, 0], 5)])
    assert abs(risks - 0.5).mean() < 0.07 and np.quantile(abs(risks - 0.5), 0.95) < 0.12


@pytest.mark.parametrize("model", RULES, ids=repr)
@pytest.mark.parametrize("scale", [1, 10**6])
def test_whole_weights_are_repeated_rows(model, scale):
    X, y = np.array([[0], [0], [1], [1]]), np.array([0, 1, 0, 1])
    counts = np.array([990, 10, 200, 800])
    fitted = clone(model).fit(X, y, scale * counts)
    assert fitted.predict_proba([[0], [1]])[:, 1] == pytest.approx([0.01, 0.8], abs=0.003)
    assert (
        fitted.counts_[:, 0].tolist() == [1000 * scale] * 2
        and "weight" not in fitted.export_text()
    )
    if scale == 1:
        assert (
            fitted.to_json()
            == clone(model).fit(X.repeat(counts, 0), y.repeat(counts)).to_json()
        )


def test_a_share_by_weight_is_that_share():
    model = DecisionListClassifier().fit(
        [[0], [0], [1], [1]], [0, 1, 0, 1], [0.9, 0.1, 0.1, 0.9]
    )
    for rules in (model, DecisionListClassifier.from_json(model.to_json())):
        assert re.findall(r"\d+% by weight", rules.export_text()) == ["90% by weight"] * 2
        assert rules.export_table()["right by weight"].tolist() == pytest.approx([0.9, 0.9])


@pytest.fixture
def screening():
    """A sign whose rows are ill in 22% of the cases, and the others in 2%."""
    X = pd.DataFrame({"sign": np.repeat([1, 0], 1000)})
    return X, np.where(np.arange(2000) % 1000 < np.repeat([220, 20], 1000), "ill", "well")


def test_an_adopted_rule_keeps_its_class_and_its_true_share(screening):
    X, y = screening
    rule = DecisionList([[1]], [1], [0], default=1)
    adopted = DecisionListClassifier().adopt(Encoder.fit(X), rule, X, y)
    for model in (adopted, DecisionListClassifier.from_json(adopted.to_json())):
        assert model.predict(X[:1]).tolist() == ["ill"]
        assert model.predict_proba(X[:1])[0, 0] == pytest.approx(0.22, abs=0.001)
        with pytest.raises(ValueError, match="adopted.*audit"):
            certify(X, y, estimator=model)
    assert certify(X, y, estimator=adopted.fit(X, y)).bound < 0.2


@pytest.mark.parametrize("cutoff, said", [(None, "ill"), (0.2, "ill"), (0.3, "well")])
def test_an_adopted_card_prints_its_risks_and_obeys_its_cutoff(cutoff, said, screening):
    X, y = screening
    found = RiskScoreClassifier(positive="ill", cutoff=0.1).fit(X, y)
    card = RiskScoreClassifier(positive="ill", cutoff=cutoff).adopt(
        found.encoder_, found.list_, X, y
    )
    assert " 22% " in card.export_text() and card.predict(X[999:1001]).tolist() == [
        said,
        "well",
    ]
