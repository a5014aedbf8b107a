"""Predictions and audits on later files, which are seldom as clean as the first."""

import base64
import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from tdlcore import RiskScoreClassifier
from tdlcore.report import seen


def bad_month(table):
    return table.assign(Churned=table["Churned"].to_numpy()[::-1])


@pytest.mark.parametrize("dropped", [[], ["Customer ID"]])
@pytest.mark.parametrize("share", [1, 0.3])
def test_an_audit_refuses_the_training_rows_in_any_order_and_format(
    share, dropped, made, churn, tdlcore
):
    old = churn.draw(3000, 0).sample(frac=share, random_state=0).drop(columns=dropped)
    churn.csv(pd.concat([old, old[:50]])[old.columns[::-1]], "old.csv")
    status, _, errors = tdlcore("audit", made, "old.csv")
    assert status == 1 and "an audit needs new rows" in errors


@pytest.mark.parametrize("shuffled", [False, True])
def test_an_audit_judges_the_new_rows_alone(shuffled, made, churn, tdlcore):
    both = pd.concat([churn.draw(3000, 0), bad_month(churn.draw(400, 1))])
    churn.csv(both.sample(frac=1, random_state=0) if shuffled else both, "both.csv")
    status, text, _ = tdlcore("audit", made, "both.csv")
    assert status == 3 and "Only the other 400 are judged" in text and "on 400 held-out" in text
    assert re.search("BROKEN: +promised to find at least .*% of the rows that are “yes”", text)


def test_fresh_rows_are_all_judged(made, churn, tdlcore):
    for seed in range(1, 6):
        churn.csv(churn.draw(600, seed), "new.csv")
        status, text, _ = tdlcore("audit", made, "new.csv")
        assert status == 0 and "on 600 held-out rows" in text


@pytest.mark.parametrize("values", [2, 12])
def test_equal_rows_are_not_taken_for_old_ones(values, tdlcore):
    def draw(m, seed):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.integers(values, size=(m, 3)), columns=list("abc"))
        return X.assign(y=(2 * X.a >= values) ^ (rng.random(m) < 0.15))

    def audited(*parts):
        pd.concat(parts).to_csv("new.csv", index=False)
        return "".join(tdlcore("audit", "old-report", "new.csv")[1:])

    (old := draw(600, 0)).to_csv("old.csv", index=False)
    assert tdlcore("report", "old.csv", "--target", "y")[0] == 0
    assert "on 2,000 held-out rows" in audited(draw(2000, 1))
    assert "on 200 held-out rows" in audited(old.sort_values("b"), draw(200, 1))
    assert "an audit needs new rows" in audited(old.sort_values("a"))


def test_old_rows_are_known_by_their_id_if_other_columns_have_gone(tdlcore):
    def draw(seed):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(
            {"id": range(1500), "age": rng.integers(18, 80, 1500), "x": rng.random(1500)}
        )
        return X.assign(y=(X.age > 50) ^ (rng.random(1500) < 0.1))

    draw(0).to_csv("old.csv", index=False)
    assert (
        tdlcore("report", "old.csv", "--target", "y", "--id", "id", "--conditions", 1)[0] == 0
    )
    draw(0)[100:].drop(columns="x").to_csv("new.csv", index=False)
    assert "an audit needs new rows" in tdlcore("audit", "old-report", "new.csv")[2]
    draw(1).drop(columns="x").to_csv("new.csv", index=False)  # the ids begin again
    assert "on 1,500 held-out rows" in tdlcore("audit", "old-report", "new.csv")[1]


def test_what_is_stored_of_the_rows_reveals_no_cell(made, churn):
    keys = json.loads((made / "model.json").read_text("utf-8"))["promise"]["seen"]
    key = keys[0]
    assert key["columns"] == ["Monthly fee", "Joined"]  # no column of few values, nor the label
    others = churn.draw(20_000, 1)
    hashes = seen._hashes([seen._texts(others[name]) for name in key["columns"]])
    known = np.frombuffer(base64.b64decode(key["marks"]), "<u4")
    assert (
        len(known) == 3000
        and 1 / 70 < np.isin(seen._marks(hashes, 3000), known).mean() < 1 / 30
    )
    assert not [key for key in keys if "Churned" in key["columns"] and key["marks"]]


def test_a_model_of_format_2_is_applied_and_audited(tdlcore, patients):
    model = Path(__file__).parents[1] / "released" / "263983b" / "report_model.json"
    for name, (start, stop) in {"old.csv": (0, 600), "new.csv": (600, 900)}.items():
        X, y = patients(start, stop)
        X.assign(y=y).to_csv(name, index=False)
    assert tdlcore("predict", model, "new.csv", "--out", "p.csv")[0] == 0
    found = pd.read_csv("p.csv")
    assert (found.prediction == y).mean() > 0.85 and (
        found.risk[found.prediction == "ill"] > 0.5
    ).all()
    assert "No promise is broken" in tdlcore("audit", model, "new.csv")[1]
    assert "an audit needs new rows" in tdlcore("audit", model, "old.csv")[2]


CHANGES = {
    "Discount": lambda t: None,
    "Monthly fee": lambda t: 100 * t["Monthly fee"],
    "Support calls": lambda t: 0,
    "Plan": lambda t: "Plan " + t["Plan"],
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_column_that_has_changed_as_a_whole_raises_a_question(name, made, churn, tdlcore):
    new = churn.draw(50, 1)
    (changed := new.assign(**{name: CHANGES[name]})).to_csv("new.csv", index=False)
    predict = "predict", made, "new.csv", "--out", "p.csv"
    status, _, errors = tdlcore(*predict)
    assert status == 1 and repr(name) in errors and "--accept" in errors
    assert not Path("p.csv").exists()
    status, _, errors = tdlcore(*predict, "--accept", name.lower())
    assert status == 0 and f"warning: Column {name!r}" in errors
    pd.concat([new, changed[:3]]).to_csv("new.csv", index=False)
    assert tdlcore(*predict)[0] == 0


def test_later_dates_raise_no_question(made, churn, tdlcore):
    churn.csv(
        churn.draw(50, 1).assign(Joined=pd.date_range("2026-01-01", periods=50)), "new.csv"
    )
    assert tdlcore("predict", made, "new.csv", "--out", "p.csv")[0] == 0


def test_predictions_can_be_sorted_by_risk(made, churn, tdlcore):
    churn.csv(new := churn.draw(300, 1), "new.csv")
    tdlcore("predict", made, "new.csv", "--out", "p.csv")
    model = RiskScoreClassifier.from_json((made / "model.json").read_text("utf-8"))
    risk = model.predict_proba(new.drop(columns=["Customer ID", "Churned"]))[:, 1]
    assert pd.read_csv("p.csv")["risk"].tolist() == pytest.approx(risk)


def test_an_earlier_reports_command_runs_its_own_model(churn, tdlcore, monkeypatch):
    churn.csv(churn.draw(600, 0), "t.csv")
    report = "report", "t.csv", "--target", "Churned", "--id", "Customer ID", "--out", "r"
    for seed in (0, 1):
        assert tdlcore(*report, "--seed", seed)[0] == 0
    later, first = Path("r").resolve(), Path("r/earlier/report-1").resolve()
    page = BeautifulSoup((first / "report.html").read_text("utf-8"), "html.parser")
    own = (first / "predictions.csv").read_bytes()
    assert own != (later / "predictions.csv").read_bytes()
    for folder in (first, later):
        shutil.copy(later.parent / "t.csv", folder)
        monkeypatch.chdir(folder)
        assert tdlcore(*(words := shlex.split(page.pre.get_text())[1:]))[0] == 0
        assert Path(words[-1]).read_bytes() == own
