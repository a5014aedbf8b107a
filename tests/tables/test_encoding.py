import json

import numpy as np
import pandas as pd
import pytest

from tdlcore.datasets import Encoder, encode, encode_labels
from tdlcore.tables.encoding import MAX_CATEGORIES

TABLE = pd.DataFrame(
    {
        "n": pd.array([4, None, 1, 9, 2], dtype="Int64"),
        "text": ["b", "a", None, "b", "b"],
        "flag": [True, False, True, True, False],
        "grade": pd.Categorical([3, 1, 1, 3, 3], categories=[3, 2, 1]),
    }
)


def test_features_match_those_of_pandas():
    dummies = [
        TABLE["n"].fillna(2),
        TABLE["n"].isna(),
        pd.get_dummies(TABLE["text"], dummy_na=True),
        pd.get_dummies(TABLE["flag"]),
        pd.get_dummies(TABLE["grade"]),
    ]
    expected = pd.concat(dummies, axis=1).to_numpy(float)
    assert Encoder.fit(TABLE).transform(TABLE).tolist() == expected.tolist()


def test_only_categories_that_come_with_the_type_are_declared():
    assert [c.declared for c in Encoder.fit(TABLE).columns[1:]] == [False, True, True]


def test_new_empty_cells_and_unseen_categories():
    encoder = Encoder.fit(pd.DataFrame({"n": [1.5, 7, 3], "c": ["a", "b", "a"]}))
    fresh = pd.DataFrame({"n": [None, pd.NA], "c": ["z", None]})
    assert encoder.transform(fresh).tolist() == [[3, 0, 0]] * 2


@pytest.mark.parametrize(
    ("old", "new"), [(["1", "x"], [1]), (["1", "x"], [1.0]), (["a", "b"], [5]), ([1, 2], ["1"])]
)
def test_a_known_category_in_another_type_is_not_taken_as_unseen(old, new):
    with pytest.raises(ValueError, match="the type that it had"):
        Encoder.fit(pd.DataFrame({"c": pd.Categorical(old)})).transform(
            pd.DataFrame({"c": new})
        )


def test_arrays_and_lists_of_rows():
    X = np.random.default_rng(0).normal(size=(5, 3))
    assert (Encoder.fit(X).transform(X) == X).all()
    assert Encoder.fit([[1, "a"], [2, "b"]]).feature_names == ["x1", "[x2 = a]", "[x2 = b]"]


def test_an_encoder_survives_json():
    encoder = Encoder.fit(TABLE)
    assert Encoder.from_dict(json.loads(json.dumps(encoder.to_dict()))) == encoder


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([1, 2], "rows and columns"),
        (pd.DataFrame([[1, 2]], columns=[1, "1"]), "two columns are named '1'"),
        (pd.DataFrame({"a": [1, "x"]}), "'a' mixes text"),
        (pd.DataFrame({"a": [1, np.inf]}), "'a' holds infinity"),
        (pd.DataFrame({"a": pd.to_timedelta([0])}), "'a' holds timedelta"),
        (pd.DataFrame({"a": [[1], [2]]}), "'a' holds"),
        (pd.DataFrame({"id": map(str, range(MAX_CATEGORIES + 1))}), "column 'id'"),
    ],
)
def test_bad_tables(X, cause):
    with pytest.raises(ValueError, match=cause):
        Encoder.fit(X)


def test_new_tables_must_match():
    with pytest.raises(ValueError, match="in this order"):
        Encoder.fit(TABLE).transform(TABLE.iloc[:, ::-1])
    with pytest.raises(ValueError, match="'n' must hold numbers"):
        Encoder.fit(TABLE).transform(TABLE.assign(n="many"))
    with pytest.raises(ValueError, match="5 rows but y has 2"):
        encode(TABLE, [0, 1])


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        ([[0], [1]], "one label for each row"),
        (["a", None], "no label in row 1"),
        (["a", np.nan], "no label in row 1"),
        (["a", 1], "mixes"),
        (range(101), r"101 classes: 0, .*9 and 91 more"),
    ],
)
def test_bad_labels(y, cause):
    with pytest.raises(ValueError, match=cause):
        encode_labels(y)
