"""The public names, as a newcomer meets them: their page, and input that is easy to misread."""

import json
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tdlcore
from tdlcore import DecisionList, DecisionListClassifier, TreeClassifier, chop, datasets, exact
from tdlcore.models import ThresholdFunction, ThresholdNetwork, sample_error

CHAPTERS = Path(__file__).parents[1] / "chapters"
MODULES = [
    "models",
    "bounds",
    "datasets",
    "boolean",
    "exact",
    "learn",
    "certificates",
    "experiments",
    "plot",
]
LINE = [[0], [1], [2], [3]]
TABLE = pd.DataFrame({"dose": [0, 1, 2, 3], "ward": list("abab")})


@pytest.mark.parametrize("name", MODULES)
def test_the_page_shows_just_the_public_names(name):
    page = (CHAPTERS / "reference" / f"api_{name}.md").read_text(encoding="utf-8")
    public = import_module(f"tdlcore.{name}").__all__
    whole = f".. automodule:: tdlcore.{name}\n   :members:\n" in page
    listed = re.findall(rf"auto(?:class|function):: tdlcore\.{name}\.(\w+)$", page, re.M)
    assert sorted(listed) == ([] if whole else sorted(public))


@pytest.mark.parametrize("name", MODULES)
def test_no_public_name_hides_a_module(name):
    folder = Path(tdlcore.__file__).parent / name
    public = import_module(f"tdlcore.{name}").__all__
    assert not {path.stem for path in folder.glob("*.py")} & set(public)


@pytest.mark.parametrize("solve", [chop, exact.shortest_list, exact.fewest_levels])
@pytest.mark.parametrize("classes", [(0, 1), (False, True), (-1, 1), ("no", "yes"), (1, 2)])
def test_the_later_class_is_label_1(solve, classes):
    labels = [1, 0, 0, 1]
    assert solve(LINE, [classes[c] for c in labels]).predict(LINE).tolist() == labels


@pytest.mark.parametrize("lone, label", [(1, 1), (True, 1), (1.0, 1), (0, 0), (-1, 0)])
def test_a_lone_class_keeps_its_meaning(lone, label):
    assert datasets.encode(LINE, [lone] * 4)[1].tolist() == [label] * 4
    for solve in (chop, exact.shortest_list):
        assert solve(LINE, [lone] * 4).predict(LINE).tolist() == [label] * 4


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: chop(TABLE, [0, 0, 1, 1]).predict(TABLE), "datasets.encode"),
        (lambda: DecisionList([[1]], [1], [pd.NA]), "from 0 to 99, not <NA>"),
        (lambda: ThresholdFunction([1], 0).predict(np.ma.masked_equal(LINE, 2)), "masked"),
        (lambda: ThresholdNetwork([[1]], [1], 3, 1), "one number for each hidden unit"),
        (lambda: DecisionList.from_terms([(ThresholdFunction([1], 0), 1)], 2), "agree"),
        (lambda: TreeClassifier(np.array(["gini"])).fit(LINE, [0, 0, 1, 1]), "criterion must"),
        (
            lambda: tdlcore.RiskScoreClassifier(positive=["n"]).fit(LINE, list("nnyy")),
            r"positive must be 'n' or 'y', not \['n'\]",
        ),
        (lambda: exact.count_dichotomies(LINE, True), "s must be an integer"),
        (
            lambda: sample_error(TreeClassifier().fit(LINE, list("nnyy")), LINE, [0, 0, 1, 1]),
            "the predictions must hold only 0 and 1",
        ),
    ],
)
def test_what_would_be_misread_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.fixture(scope="module")
def stored():
    return DecisionListClassifier(random_state=0).fit(TABLE, list("nnyy")).to_json()


@pytest.mark.parametrize(
    "top, column",
    [
        ({"classes": ["a", "b", "c"]}, {}),
        ({"classes": ["a", "a"]}, {}),
        ({"classes": ["no", "yes"], "class_type": "<U1"}, {}),
        ({"confidences": [7, 8]}, {}),
        ({"counts": [["a", "b"], ["c", "d"]]}, {}),
        ({}, {"fill": None}),
        ({}, {"fill": float("nan")}),
        ({}, {"name": 3}),
    ],
)
def test_a_damaged_classifier_is_refused_when_it_is_opened(stored, top, column):
    content = json.loads(stored)
    assert DecisionListClassifier.from_json(stored).predict(TABLE).tolist() == list("nnyy")
    content["encoder"]["columns"][0] |= column
    with pytest.raises(ValueError, match="damaged"):
        DecisionListClassifier.from_json(json.dumps(content | top))
