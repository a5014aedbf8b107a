import copy
import pickle

import numpy as np
import pytest

from tdlcore.models import DecisionList, MultilevelFunction, ThresholdFunction, ThresholdNetwork

HEAD = '{"format": "tdlcore", "version": 1, '

# Text in format version 1. It must open in every release, so never rewrite it.
VERSION_1 = [
    (
        HEAD + '"kind": "ThresholdFunction", "weights": [0.1, -2.0], "threshold": 1e-07}',
        ThresholdFunction([0.1, -2], 1e-7),
    ),
    (
        HEAD + '"kind": "DecisionList", "n_features": 2, '
        '"weights": [[1, 100000000000000000001]], "thresholds": [0.5], "labels": [1]}',
        DecisionList([[1, 10**20 + 1]], [0.5], [1]),
    ),
    (
        HEAD + '"kind": "DecisionList", "n_features": 2, '
        '"weights": [], "thresholds": [], "labels": []}',
        DecisionList(np.zeros((0, 2)), [], []),
    ),
    (
        HEAD + '"kind": "MultilevelFunction", '
        '"weights": [1, 2], "thresholds": [0.5, 2.5], "labels": [1, 0, 1]}',
        MultilevelFunction([1, 2], [0.5, 2.5], [1, 0, 1]),
    ),
    (
        HEAD + '"kind": "ThresholdNetwork", "n_features": 2, "weights": [[1, 1], [1, 1]], '
        '"thresholds": [2, 1], "output_weights": [-2, 1], "output_threshold": 0.5}',
        ThresholdNetwork([[1, 1], [1, 1]], [2, 1], [-2, 1], 0.5),
    ),
]


@pytest.mark.parametrize("text, model", VERSION_1)
def test_models_come_back_whole(text, model):
    X = np.random.default_rng(0).integers(-2, 3, (50, 2))
    for restored in (
        type(model).from_json(text),
        type(model).from_json(model.to_json()),
        pickle.loads(pickle.dumps(model)),
        copy.deepcopy(model),
    ):
        assert restored == model and hash(restored) == hash(model)
        assert str(restored) == str(model)
        assert restored.predict(X).tolist() == model.predict(X).tolist()
        assert not restored.weights.flags.writeable


def test_a_model_is_a_value():
    weights = np.ones((1, 2))
    f = DecisionList(weights, [1], [1])
    weights[0, 0] = 5
    assert f == DecisionList(np.ones((1, 2)), [1], [1]) != DecisionList(weights, [1], [1])
    with pytest.raises(AttributeError):
        f.labels = [0]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("rules.json", "JSON text"),
        ("[1]", "not a model"),
        (VERSION_1[0][0], "holds a ThresholdFunction"),
        (VERSION_1[1][0].replace('"version": 1', '"version": 4'), "format version 4"),
        (None, "JSON text"),
        pytest.param("[" * 100_000, "JSON text", id="nested"),
        (HEAD + '"kind": "DecisionList"}', "incomplete.*lacks 'n_features'"),
        (VERSION_1[1][0].replace('"n_features": 2', '"n_features": 3'), "damaged: n_features"),
        (VERSION_1[2][0].replace('"weights": []', '"weights": null'), "damaged: weights"),
        (VERSION_1[1][0].replace("[0.5]", "[NaN]"), "damaged: thresholds"),
    ],
)
def test_other_text_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        DecisionList.from_json(text)
