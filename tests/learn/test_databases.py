"""The SQL gives the classes of ``predict`` in each database that the manual names."""

import csv
import glob
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import date
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest

from tdlcore import (
    DecisionList,
    DecisionListClassifier,
    RiskScoreClassifier,
    TreeClassifier,
    certify,
)
from tdlcore.datasets import Encoder, read_rows, read_table


def table_script(X, name, **own_types):
    """Return the statements that make a table of these rows."""

    def cell(value):
        if pd.isna(value):
            return "NULL"
        text = value.date().isoformat() if isinstance(value, pd.Timestamp) else str(value)
        return (
            "'"
            + text.replace("'", "''").replace("\r", """' || (JSON('["\\r"]')->>0) || '""")
            + "'"
        )

    types = {"b": "BOOLEAN", "i": "BIGINT", "f": "DOUBLE PRECISION", "M": "DATE"}
    kinds = {c: types.get(dtype.kind, "TEXT") for c, dtype in X.dtypes.items()} | own_types
    columns = ", ".join('"' + c.replace('"', '""') + f'" {kind}' for c, kind in kinds.items())
    rows = ", ".join(f"({', '.join(map(cell, row))})" for row in X.astype(object).to_numpy())
    return f"CREATE TABLE {name} ({columns}); INSERT INTO {name} VALUES {rows};"


def in_sqlite(script, query):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(script)
        return [value for (value,) in database.execute(query)]


def in_duckdb(script, query):
    with pytest.importorskip("duckdb").connect() as database:
        database.execute(script)
        return [value for (value,) in database.execute(query).fetchall()]


@pytest.fixture(scope="module")
def in_postgresql():
    """A database in a temporary folder, run in single-user mode, which opens no socket."""
    folders = os.pathsep.join([os.environ["PATH"], *glob.glob("/usr/lib/postgresql/*/bin")])
    initdb, postgres = (shutil.which(name, path=folders) for name in ("initdb", "postgres"))
    if not postgres:
        assert not os.environ.get("CI"), "PostgreSQL is missing"
        pytest.skip("PostgreSQL is not installed")
    with TemporaryDirectory() as folder:
        user = "nobody" if os.geteuid() == 0 else None  # it will not run as root
        shutil.chown(folder, user or os.geteuid())
        options = {"user": user, "cwd": folder, "capture_output": True, "text": True}
        subprocess.run(
            [initdb, "-N", "-E", "UTF8", "--no-locale", "data"], check=True, **options
        )

        def run(script, query):
            text = f"DROP TABLE IF EXISTS t; {script} COPY ({query}) TO '{folder}/out' CSV;\n\n"
            command = [postgres, "--single", "-j", "-D", "data", "postgres"]
            assert "ERROR" not in (
                log := subprocess.run(command, input=text, **options).stderr
            ), log
            with open(f"{folder}/out", encoding="utf-8", newline="") as file:
                return [value for (value,) in csv.reader(file)]

        yield run


@pytest.fixture(params=["sqlite", "duckdb", "postgresql"])
def database(request):
    if request.param == "postgresql":
        return request.getfixturevalue("in_postgresql")
    return {"sqlite": in_sqlite, "duckdb": in_duckdb}[request.param]


def by_hand(X, weights, thresholds, labels):
    f = DecisionList(weights, thresholds, labels)
    return DecisionListClassifier().adopt(
        Encoder.fit(X), f, X, np.resize(["no", "it's"], len(X))
    )


def agree(database, model, X, table=None):
    script = table_script((X if table is None else table).assign(row=range(len(X))), "t")
    query = f'SELECT {model.export_sql()} FROM t ORDER BY "row"'
    assert database(script, query) == model.predict(X).tolist()


def test_random_lists_on_every_kind_of_column(database):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            'a "b" `c`': rng.integers(0, 9, 300) / 10,
            "*/ /* --": rng.choice(["x", "O'Neil", "é"], 300),
            "order": rng.integers(2, size=300).astype(bool),
            "Day": pd.Timestamp("2020-02-20") + pd.to_timedelta(rng.integers(0, 20, 300), "D"),
        }
    ).astype({"order": "boolean"})
    X = X.mask(rng.random(X.shape) < 0.1)
    encoded = Encoder.fit(X).transform(X)
    for _ in range(4):
        weights = rng.integers(-3, 4, (3, encoded.shape[1])) / 10
        on_a_row = [
            np.sort(DecisionList([w], [0], [1]).weights @ encoded.T)[0, 150] for w in weights
        ]
        agree(database, by_hand(X, weights, on_a_row, [1, 0, 1]), X)


def test_points_risks_and_several_classes(database, customers):
    X, new = customers(1500), customers(300, seed=1).replace({"job": {"nurse": "unseen"}})
    new = new.astype({"owns home": "boolean"}).mask(
        np.random.default_rng(0).random(new.shape) < 0.1
    )
    total = sum(
        holds.astype(int)
        for holds in [
            X.age < 45,
            ~X.job.isin(["retired", "student"]),
            X.income.isna(),
            X.joined >= "2021-03-01",
            X["owns home"],
        ]
    )
    y = np.array(["low", "it's", "high"])[np.digitize(total, [2, 4])]
    for tests in ("linear", "points"):
        agree(database, DecisionListClassifier(max_weights=10, tests=tests).fit(X, y), new)
    score = RiskScoreClassifier().fit(X, np.where(total >= 3, "yes", "no"))
    assert len(score.used_columns_) == 5
    agree(database, score, new)
    script = table_script(new.assign(row=range(len(new))), "t")
    for value, wanted in (
        ("risk", score.predict_proba(new)[:, 1]),
        ("points", score.points(new)),
    ):
        found = database(script, f'SELECT {score.export_sql(value)} FROM t ORDER BY "row"')
        assert list(map(float, found)) == wanted.tolist()


def test_decimals_are_added_as_floats_and_truth_may_be_stored_as_digits(database):
    X = pd.DataFrame({"a": [True, True, False], "b": [True, False, True]})
    model = by_hand(X, [[0, 0.7, 0, 0.1]], [0.8], [1])  # 0.7 + 0.1 < 0.8 in floating point
    assert len(set(model.predict(X))) == 1
    agree(database, model, X)
    agree(database, by_hand(X, [[0, 1, 1, 0]], [2], [1]), X, X.astype(int))


def test_days_are_counted_as_python_counts_them(database):
    days = [
        date(y, m, d) for y in (1900, 1969, 2000, 2024) for m, d in [(2, 28), (3, 1), (12, 31)]
    ]
    X = pd.DataFrame({"day": days, "minus": [(date(1970, 1, 1) - day).days for day in days]})
    model = by_hand(X, [[1, 1], [1, 1]], [0.5, -0.5], [1, 0])
    for f in (model, by_hand(X, [[-1, -1], [1, 1]], [0.5, 0.5], [1, 1])):
        agree(database, f, X, X.astype({"day": "datetime64[s]"}))
    assert (
        model.apply(X).tolist() == [1] * len(X) and "days(day) + minus" in model.export_text()
    )


@pytest.mark.parametrize(
    "w, threshold, words",
    [(1, 18686.5, "joined >= 2021-03-01"), (-0.5, -9343.5, "joined <= 2021-03-01")],
)
def test_a_test_on_one_date_is_printed_as_a_date(database, w, threshold, words):
    X = pd.DataFrame({"joined": pd.date_range("2021-02-27 23:00", periods=5)})
    model = by_hand(X, [[w]], [threshold], [1])
    assert f"if {words} then" in model.export_text()
    assert "counts as: joined = 2021-03-01" in model.export_text()
    fires = X.assign(joined=X.joined.dt.floor("D")).eval(
        words.replace("2021-03-01", "'2021-03-01'")
    )
    assert (model.apply(X) == 0).tolist() == fires.tolist()
    agree(database, model, X)


def test_every_learner_finds_a_date():
    X = pd.DataFrame({"joined": pd.date_range("2021-01-01", periods=120, tz="Asia/Tokyo")})
    y = X.joined >= "2021-03-01"
    fits = [c(random_state=0).fit(X, y) for c in (DecisionListClassifier, TreeClassifier)]
    fits += [certify(X, y, method, random_state=0).classifier for method in ("occam", "vc")]
    for model in fits:
        assert "if joined >= 2021-03-01 then True" in model.export_text()


@pytest.mark.parametrize("cells", [[1, 2], ["a", "b"], [True, False], [date.min, date.max]])
def test_sqlite_names_a_missing_column(cells):
    X = pd.DataFrame({"age": cells})
    model = by_hand(X, [np.eye(len(Encoder.fit(X).features))[0]], [0.5], [1])
    with pytest.raises(sqlite3.OperationalError, match="no such column: age"):
        in_sqlite("CREATE TABLE t (other)", f"SELECT {model.export_sql()} FROM t")


def test_a_raw_file_in_sqlite_gives_the_same_classes_or_an_error(tmp_path):
    raw = pd.DataFrame({"paid": ["yes", "Yes ", "yes", "no", "", "n/a"], "y": [0, 1] * 3})
    raw["dose"] = ["1.5", "", "3", "", "9", " 2"]
    raw["rate"] = ["12%"] * 6
    raw.to_csv(path := tmp_path / "raw.csv", index=False)
    X, _ = read_table(path, "y")
    script = table_script(raw, "t")
    for weights in np.eye(6)[:5]:
        model = by_hand(X, [weights], [2.5 if weights[3] else 0.5], [1])
        found = in_sqlite(script, f"SELECT {model.export_sql()} FROM t")
        assert found == model.predict(read_rows(path, model)).tolist() and len(set(found)) == 2
    query = f"SELECT {by_hand(X, np.eye(6)[5:], [1], [1]).export_sql()} FROM t"
    for cell in ("12%", "1 200", "-", "1.2.3"):
        with pytest.raises(sqlite3.OperationalError, match=f"no plain number in rate: {cell}"):
            in_sqlite(script.replace("12%", cell), query)


def raw_file_agrees(database, raw, path, types=None, **reading):
    """Fit on a file with a column y, and run the SQL on a table of its own cells."""
    raw.to_csv(path, index=False, quoting=csv.QUOTE_ALL)
    X, y = read_table(path, "y", **reading)
    script = table_script(raw.assign(row=range(len(raw))), "t", **types or {})
    for model in (DecisionListClassifier(max_weights=6, tests=t) for t in ("points", "linear")):
        said = model.fit(X, y).predict(read_rows(path, model)).tolist()
        stored = DecisionListClassifier.from_json(model.to_json())
        assert said == y.tolist()
        assert database(script, f'SELECT {stored.export_sql()} FROM t ORDER BY "row"') == said


@pytest.mark.parametrize("exact", [(), "plan"])
def test_a_category_is_known_however_its_file_spaced_it(database, exact, tmp_path):
    gold = [
        "Gold plan",
        "Gold\xa0plan",
        "Gold\t\u2007\u200bplan",
        "Gold   plan",
        "Gold\r\nplan\u200b",
    ]
    others = ["Caf\xe9", "Cafe\u0301", "\xa0Caf\xe9\n", "Goldplan", "Basic", "Basic", "Other"]
    raw = pd.DataFrame({"plan": [*gold, *others] * 10, "y": (["yes"] * 8 + ["no"] * 4) * 10})
    raw_file_agrees(database, raw, tmp_path / "t.csv", categories=exact)
    raw = raw.assign(plan=raw.plan.where(raw.y == "yes", list("abcdefghijkl") * 10))
    raw_file_agrees(database, raw, tmp_path / "t.csv", categories=exact)


@pytest.mark.parametrize(
    "header", ["age ", " age", "age\xa0now", "age\n/* years", "a */ b\n--"]
)
def test_a_column_goes_by_the_header_that_its_file_has(database, header, tmp_path):
    raw = pd.DataFrame({header: range(40), "y": ["no"] * 20 + ["yes"] * 20})
    raw_file_agrees(database, raw, path := tmp_path / "t.csv")
    query = f"SELECT {DecisionListClassifier().fit(*read_table(path, 'y')).export_sql()} FROM t"
    for wrong in (raw.rename(columns={header: "other"}), raw.assign(**{header: "old"})):
        with pytest.raises(Exception, match="(?i)column|JSON|number|convert|syntax"):
            database(table_script(wrong, "t"), query)


@pytest.mark.parametrize("exact", [(), "zip"])
def test_a_code_may_be_stored_as_a_number(database, exact, tmp_path):
    raw = pd.DataFrame({"zip": ["02134", "10001", "60601"] * 20, "y": ["yes", "no", "no"] * 20})
    raw_file_agrees(
        database, raw, tmp_path / "t.csv", types={"zip": "INTEGER"}, categories=exact
    )
    raw_file_agrees(database, twins := raw.replace("10001", "2134"), tmp_path / "t.csv")
    with pytest.raises(Exception, match="(?i)trim|no plain category"):
        raw_file_agrees(database, twins, tmp_path / "t.csv", types={"zip": "INTEGER"})


def test_yes_and_no_may_be_stored_as_truth_values(database, tmp_path):
    raw = pd.DataFrame({"paid": ["yes", "no"] * 20, "y": ["a", "b"] * 20})
    raw_file_agrees(database, raw, tmp_path / "t.csv", types={"paid": "BOOLEAN"})


def test_a_number_of_single_precision_is_the_decimal_that_was_stored(database):
    X = pd.DataFrame({"dose": [0.6, 0.7, 0.8], "row": range(3)})
    query = f'SELECT {by_hand(X, [[1, 0]], [0.7], [1]).export_sql()} FROM t ORDER BY "row"'
    assert database(table_script(X, "t", dose="REAL"), query) == ["it's", "no", "no"]


def test_a_date_in_another_order_is_an_error(database):
    X = pd.DataFrame({"day": pd.date_range("2021-02-27", periods=5)})
    query = f"SELECT {by_hand(X, [[1]], [18687], [1]).export_sql()} FROM t"
    with pytest.raises(Exception, match="no plain date in day: 27/02/2021"):
        database(table_script(X.assign(day=X.day.dt.strftime("%d/%m/%Y")), "t"), query)


def test_so_is_a_date_that_postgresql_prints_in_another_order(in_postgresql):
    X = pd.DataFrame({"day": pd.date_range("2021-02-27", periods=5)})
    query = f"SELECT {by_hand(X, [[1]], [18687], [1]).export_sql()} FROM t"
    with pytest.raises(AssertionError, match="no plain date in day: 27/02/2021"):
        in_postgresql("SET DateStyle = 'SQL, DMY';" + table_script(X, "t"), query)


def test_text_with_a_thousands_point_is_an_error(database, tmp_path):
    raw = pd.DataFrame({"pay": ["900", "1.200"], "y": ["a", "b"]})
    raw.to_csv(path := tmp_path / "t.csv", index=False, sep=";")
    X, _ = read_table(path, "y", decimal=",")
    agree(database, model := by_hand(X, [[1]], [1000], [1]), X)
    with pytest.raises(Exception, match=r"no plain number|\+"):
        database(table_script(raw, "t"), f"SELECT {model.export_sql()} FROM t")
