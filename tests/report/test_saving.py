"""A report leaks nothing, and its files reach their folder whatever else is going on."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from tdlcore import DecisionListClassifier

pytestmark = pytest.mark.slow

REPORT = ["report", "t.csv", "--target", "Churned", "--id", "Customer ID"]


def command(prelude, *words):
    code = f"import os, signal, sys; {prelude}; from tdlcore.cli import main; sys.exit(main())"
    return subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True)


@pytest.mark.parametrize("rules", ["points", "score", "linear"])
def test_nothing_of_an_unused_column_and_no_path_is_kept(rules, tdlcore, tmp_path):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.integers(100, size=900)})
    X["contact"] = [f"user{i}@example.org" for i in rng.integers(262, size=900)]
    X["salary"] = np.r_[987_654, np.full(899, 31_415)]
    X.loc[0, "contact"] = X["contact"][1].upper()
    y = (X.a > 60) ^ (rng.random(900) < 0.05)
    X.assign(y=y).to_csv("t.csv", index=False)
    assert tdlcore("report", tmp_path / "t.csv", "--target", "y", "--rules", rules)[0] == 0
    texts = [path.read_text("utf-8").lower() for path in Path("t-report").iterdir()]
    for text in [*texts, DecisionListClassifier(max_weights=1).fit(X, y).to_json()]:
        assert not [w for w in ("example.org", "987654", "31415", str(tmp_path)) if w in text]
    stored = json.loads(Path("t-report/model.json").read_text())["encoder"]["columns"]
    assert [(c["name"], c["kind"]) for c in stored[1:]] == [
        ("contact", "category"),
        ("salary", "number"),
    ]


def test_a_hidden_column_is_left_out_unless_it_is_named(churn, tdlcore):
    churn.workbook(churn.draw(900, 0), "t.xlsx")
    book = load_workbook("t.xlsx")
    book["Customers"].column_dimensions.group("C", "D", hidden=True)
    book["Customers"].row_dimensions.group(5, 11, hidden=True)
    book.save("t.xlsx")
    report = ["report", "t.xlsx", *REPORT[2:]]
    text = tdlcore(*report)[1]
    assert "hidden: 'Plan', 'Monthly fee'" in text and "7 of the rows" in text
    assert "Basic" not in Path("t-report/report.html").read_text("utf-8")
    assert "Monthly fee" not in Path("t-report/model.sql").read_text("utf-8")
    assert "hidden: 'Plan'." in tdlcore(*report, "--accept", "monthly fee")[1]
    assert "Monthly fee" in Path("t-report/model.sql").read_text("utf-8")


def test_many_categories_take_little_memory(tdlcore):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(900, size=(4000, 6))).astype(str).radd("c").add_prefix("x")
    X.assign(y=rng.random(4000) < 0.5).to_csv("t.csv", index=False)
    tracemalloc.start()
    status = tdlcore("report", "t.csv", "--target", "y")[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert status == 0 and peak < 4000 * 6 * 900 * 8  # one dense matrix


def test_a_folder_that_cannot_be_written_is_refused_before_the_file_is_read(
    tdlcore, monkeypatch
):
    Path("t.csv").write_text("no table")
    Path("locked").mkdir(0o555)
    if os.geteuid() == 0:  # who may write anywhere

        def refuse(*_, **__):
            raise PermissionError(13, "Permission denied")

        monkeypatch.setattr(tempfile._os, "open", refuse)
    status, _, errors = tdlcore(*REPORT, "--out", "locked/r")
    assert status == 1 and "locked (Permission denied)" in errors and "--out" in errors


def test_ctrl_c_while_the_libraries_load_is_quiet(tdlcore):
    at_numpy = (
        "lambda event, a: event == 'import' and a[0] == 'numpy' and signal.raise_signal(2)"
    )
    done = command(f"sys.addaudithook({at_numpy})", *REPORT)
    assert (done.returncode, done.stderr) == (130, "tdlcore: stopped\n")


def test_sigterm_while_saving_leaves_one_whole_report(churn, tdlcore):
    churn.csv(churn.draw(300, 0), "t.csv")
    assert tdlcore(*REPORT)[0] == 0
    saving = "event == 'os.rename' and 't-report' in str(a)"
    at_rename = f"lambda event, a: {saving} and os.kill(os.getpid(), {signal.SIGTERM:d})"
    done = command(f"sys.addaudithook({at_rename})", *REPORT, "--seed", "1")
    assert (done.returncode, done.stderr) == (130, "tdlcore: stopped\n")
    files = {"report.html", "model.json", "model.sql", "predictions.csv"}
    assert set(os.listdir("t-report")) == files | {"earlier"}
    assert set(os.listdir("t-report/earlier/report-1")) == files
