"""What survey tools, accounting systems and statistics packages write."""

import sqlite3
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from tdlcore import DecisionListClassifier
from tdlcore.datasets import Encoder, read_rows, read_table
from tdlcore.tables import schema

DAY, MONTH = datetime(2024, 1, 15), datetime(2024, 4, 1)
MOMENT = datetime(2024, 1, 15, 15, 4, 5)


@pytest.mark.parametrize(
    "cell, meaning",
    [
        *((cell, MONTH) for cell in ["2024-04", "04/2024", "Apr-24", "April 2024", "APR2024"]),
        *((cell, MONTH) for cell in ["2024m4", "2024q2", "2024-Q2", "Q2 2024", "2 Q 2024"]),
        *((cell, DAY) for cell in ["15jan2024", "15JAN24", "15-JAN-2024", "2024-Jan-15"]),
        *((cell, DAY) for cell in ["15. 1. 2024", "2024. 1. 15.", "2024年1月15日"]),
        *((cell, DAY) for cell in ["15. Januar 2024", "15 janv. 2024", "15 de enero de 2024"]),
        ("01/15/2024 03:04:05 PM", MOMENT),
        ("2024/01/15 3:04:05 PM GMT+1", MOMENT),
        ("January 15, 2024 at 3:04:05 p.m.", MOMENT),
        ("15JAN2024:15:04:05", MOMENT),
        ("2024-01-15 15:04:05 Europe/Berlin", MOMENT),
        ("15/01/2024 3:04:05 p. m.", MOMENT),
        ("15-JAN-24 03.04.05.000000 PM", MOMENT),
        ("15-Jan-2024 15:04:05.00", MOMENT),
        ("Mon Jan 15 15:04:05 +0000 2024", MOMENT),
        ("Mon Jan 15 2024 15:04:05 GMT+0100 (Central European Standard Time)", MOMENT),
    ],
)
def test_other_dates(column, cell, meaning):
    assert column([cell, cell])[0] == [meaning] * 2


@pytest.mark.parametrize(
    "cells",
    [
        ["2009-10", "2010-11"],
        ["2019-20", "2020-21"],
        ["1234-5", "1234-6"],
        ["May", "June"],
        ["10-12", "1-5"],
    ],
)
def test_what_only_looks_like_a_month_is_a_category(column, cells):
    assert column(cells)[0] == cells


@pytest.mark.parametrize(
    "name, cells, years",
    [
        ("born", ["7/21/41", "7/22/75"], [1941, 1975]),
        ("DOB", ["7/21/61", "7/22/66"], [1961, 1966]),
        ("date of birth", ["7/21/61", "7/22/15"], [1961, 2015]),
        ("inactive date", ["7/21/61", "7/22/66"], [2061, 2066]),
        ("built", ["7/21/61", "7/22/75"], [1961, 1975]),
        ("matures", ["7/21/95", "7/22/20", "7/22/41"], [1995, 2020, 2041]),
        ("expires", ["7/21/24", "7/22/60"], [2024, 2060]),
    ],
)
def test_years_of_two_digits(column, name, cells, years):
    assert [day.year for day in column(cells, name)[0]] == years


def test_day_numbers_are_dates_under_the_name_of_one(column):
    cells, days = [45292, 45310], [datetime(2024, 1, 1), datetime(2024, 1, 19)]
    for name in ("Start date", "StartDate", "created_at"):
        assert column(cells, name) == (days, "'45292' read as 2024-01-01")
    assert column([45292, "2024-01-19", "2024-01-19"])[0] == days + days[1:]
    for name in ("salary", "Sales to date", "candidates"):
        assert column(cells, name) == (cells, "")
    assert column(cells, "date", accept="date")[0] == cells
    assert "used as a quantity" in column([23376, 23400], "date")[1]  # as SAS counts


@pytest.mark.parametrize(
    "cells, code",
    [
        ([34, 51, -999, 47, -999], -999),
        ([1, 99, 5, 3], 99),
        ([34000, 51000, 9999999], 9999999),
        ([0, 5000, -9, 70], -9),
        ([1.5, 999.9, 3], 999.9),
    ],
)
def test_a_code_for_no_value_raises_a_question(column, cells, code):
    with pytest.raises(ValueError, match=f"{code} on line .*missing to 'x={code}'.* accept"):
        column(cells)
    for missing in (code, f"X={code}", [f"x={code}", -1]):
        assert column(cells, missing=missing)[0] == [None if c == code else c for c in cells]
    assert column(cells, accept="x")[0] == cells


@pytest.mark.parametrize("cells", [[18, 99, 70], [-9, -3, 20], [0, 9, 1], [-1, 5, 300]])
def test_a_number_among_its_like_is_no_code(column, cells):
    assert column(cells) == (cells, "")


@pytest.mark.parametrize("tests", ["linear", "points"])
def test_a_model_keeps_its_codes_for_files_frames_and_sql(file, tests):
    age = np.resize([*range(20, 80), *[-999] * 20], 320)
    raw = pd.DataFrame({"age": age, "debt": -999, "y": (age > 60) | (age < 0)})
    path = file(raw.to_csv(index=False))
    X, y = read_table(path, "y", missing="age=-999")
    assert X.age.isna().sum() == 80 and set(X.debt) == {-999}
    fitted = DecisionListClassifier(tests=tests, random_state=0).fit(X, y)
    model = DecisionListClassifier.from_json(fitted.to_json())
    database = sqlite3.connect(":memory:")
    raw.to_sql("t", database)
    said = [c for (c,) in database.execute(f"SELECT {model.export_sql()} FROM t")]
    database.close()
    assert said == y.tolist() == model.predict(read_rows(path, model)).tolist()
    assert model.predict(raw[["age", "debt"]]).tolist() == said and raw.age.min() == -999


@pytest.mark.parametrize("between", ",;\t")
def test_ticked_answers_are_not_decimals(column, between):
    cells = ["1", "1,3", "2,4", "3"]
    with pytest.raises(ValueError, match="'1,3' on line 3 may be a number or a list"):
        column(cells, between=between)
    assert column(cells, between=between, categories="x")[0] == cells
    assert column(cells, between=between, accept="x")[0] == [1, 1.3, 2.4, 3]
    assert column([*cells, "1,2,4"], between=between)[0] == [*cells, "1,2,4"]
    assert column([*cells, "0,5"], between=between)[0] == [1, 1.3, 2.4, 3, 0.5]


@pytest.mark.parametrize(
    "cells", [["€7.089", "€950"], ["7.089", "950"], ["7.089 EUR", "1.200 EUR"]]
)
def test_a_point_that_may_mark_thousands_raises_a_question(column, cells):
    with pytest.raises(ValueError, match="may be 7.089 or 7089.*decimal"):
        column(cells, between=",")
    assert column(cells, between=",", decimal=",")[0][0] == 7089


def test_the_numbers_of_accounts_and_statistics(column):
    assert column(["1.234,50-", "1.200-", "12,-", "- 5"])[0] == [-1234.5, -1200, 12, -5]
    assert column(["CHF 1'200.50", "CHF 12.\u2013"])[0] == [1200.5, 12]
    assert column(["\uff14\uff10\uff0e\uff16", "2"])[0] == [40.6, 2]
    assert column(["120-day", "180-day"])[0] == ["120-day", "180-day"]
    assert column([".5", ".a", ".", "2"])[0] == [0.5, None, None, 2]


def test_case_is_kept_where_it_matters(column):
    genes = ["AA", "Aa", "aa", "other"] * 5
    assert column(genes)[0] == genes
    assert set(column(["yes"] * 9 + ["YES", "no"])[0]) == {"yes", "no"}
    assert set(column(["Male", "male", "Female", "female"] * 5)[0]) == {"Male", "Female"}
    assert set(column(["AA"] * 20 + ["aa", "BB"])[0]) == {"AA", "BB"}


QUESTIONS = "a,b,y\nHow old are you?,Where do you live?,Did you stay?\n"
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{i}""}}"' for i in range(3)) + "\n"


@pytest.mark.parametrize(
    "content",
    [
        *(
            'a b y\n"1" 5 "p" "no"\n"2" 7 q yes\n"4" 9 p no\n"9" 9 p no\n'.replace(" ", s)
            for s in " \t,;"
        ),
        "a\tb\ty\nMazda\t5\tp\tno\nFiat\t7\tq\tyes\nAudi\t9\tp\tno\nKia\t9\tp\tno\n",
        *(
            header + "5,p,no\n7,q,yes\n9,p,no\n9,p,no\n"
            for header in (
                QUESTIONS,
                QUESTIONS + IMPORT_IDS,
                "a,b,y\n,Open-Ended Response,Response\n",
            )
        ),
        "a,b,y\n5,p,no\n7,q,yes\na,b,y\n9,p,no\n9,p,no\n",
    ],
)
def test_row_names_and_further_headers_are_left_out(file, content):
    X, y = read_table(file(content), "y")
    assert X.to_dict("list") == {"a": [5, 7, 9, 9], "b": list("pqpp")}
    assert y.tolist() == ["no", "yes", "no", "no"]


@pytest.mark.parametrize(
    "content, target",
    [
        ("31,2.5,1\n44,3.5,0\n", "1"),
        ("Ada,31,no\nBo,44,yes\nCy,5,no\n", "no"),
        ("31,1\n44,0\n", "y"),
    ],
)
def test_a_file_with_no_header_is_called_that(file, content, target):
    with pytest.raises(ValueError, match="no header: line 1"):
        read_table(file(content), target)


@pytest.mark.parametrize(
    "header, target", [("0,1,2", "2"), ("2019,2020,2021", "2021"), ("7.5,3.5,y", "y")]
)
def test_a_header_may_hold_numbers(file, header, target):
    last = ["a", "b"] if target == "y" else [1, 0]
    X, y = read_table(file(f"{header}\n31,2.5,{last[0]}\n44,3.5,{last[1]}\n"), target)
    assert list(X) == header.split(",")[:2] and y.tolist() == last


def test_a_computed_fill_value_is_short():
    ages = [22, 38, 26, 35, 54, 2, *[29.69911764705882] * 3, None]
    for scale, fill in [(1, 29.7), (1e-9, 2.97e-8)]:
        assert Encoder.fit(pd.DataFrame({"age": ages}) * scale).columns[0].fill == fill


@pytest.mark.parametrize(
    "usual, late, read",
    [
        ("10001", "02134", "02134"),
        ("12", "12345678901234567", "12345678901234567"),
        ("12", "none", None),
        ("1.5", " 2.5 ", 2.5),
        ("0.1", "0.30000000000000004", 0.1 + 0.2),
        ("", "20240115", DAY),
        ("12", "1.200", "may be 1.2 or 1200"),
        ("12", "2.000", "may be 2 or 2000"),
        ("12", " 007", "007"),
        ("1.5", "inf", "but also 'inf'"),
        ("1", "True", "but also 'True'"),
        ("1.5", "12%", "mixes units"),
    ],
)
def test_a_cell_outside_the_sample_counts_like_any_other(column, usual, late, read):
    cells = [usual, late] + [usual] * schema.SAMPLE
    if " " in str(read) and read != DAY:
        with pytest.raises(ValueError, match=read):
            column(cells)
    else:
        assert column(cells)[0][1] == read


@pytest.mark.parametrize(
    "content",
    [
        "day,pay,y\n2021-01-01,1,500,a\n2021-01-02,2,750,b\n",
        "id,age,y\n1,34,a,north\n2,51,b,south\n",
    ],
)
def test_a_cell_too_many_in_every_row_is_no_row_name(file, content):
    with pytest.raises(ValueError, match="line 2 has 4 cells"):
        read_table(file(content), "y")


@pytest.mark.parametrize(
    "content",
    [
        "x,z,y\n1,2,a\npending,pending,\n3,4,b\n5,6,a\n",
        "x,ticket,y\n1,A/5 21171,c\n3,113803,b\n5,PC 17599,b\n,373450,\n,373451,\n",
        ",x,y\n0,1,a\n1,3,b\n0,5,a\n",
        "x,z,y\n1,2,a\n3,4,b\n5,6,a\n\nSource: ONS, 2021\n",
        "\ufeffx,y\n1,a\n\ufeffx,y\n3,b\n5,a\n",
    ],
)
def test_no_row_is_lost_or_refused_for_its_neighbours(file, content):
    X, _ = read_table(file(content), "y", categories=["ticket"] * ("ticket" in content))
    assert X.x.tolist() == [1, 3, 5]


def test_a_code_in_the_target_is_no_class(file):
    path = file("x,y\n" + "1,0\n2,1\n3,-999\n" * 3)
    with pytest.raises(ValueError, match="code for no label"):
        read_table(path, "y")
    assert read_table(path, "y", missing={-999})[1].tolist() == [0, 1] * 3


@pytest.mark.parametrize("between", ", \t;")
@pytest.mark.parametrize("quote", ['""', '\\"'], ids=["doubled", "as R writes it"])
@pytest.mark.parametrize("seed", range(5))
def test_quotes_within_cells(file, between, quote, seed):
    rng = np.random.default_rng(seed)
    signs = ["a", '"', between + "b", *["\\"] * (quote == '""')]
    cells = ['5" disk', *("".join(rng.choice(signs, 4)) for _ in range(30))]
    rows = [f'"{c.replace(chr(34), quote)}"{between}{i % 2}' for i, c in enumerate(cells)]
    X, _ = read_table(file("\n".join([f'"x"{between}"y"', *rows])), "y", categories="x")
    assert X["x"].tolist() == [" ".join(cell.split()) for cell in cells]


@pytest.mark.parametrize("header", ["item,y", '"item","y"'])
def test_a_path_and_a_later_inch_mark_swallow_no_rows(file, header):
    rows = [f"{'ab'[i % 2]},{i // 20}" for i in range(40)]
    rows[5], rows[30] = '"C:\\data\\",0', 'disk 5",1'
    X, _ = read_table(file("\n".join([header, *rows])), "y")
    assert (len(X), X["item"][5], X["item"][30]) == (40, "C:\\data\\", 'disk 5"')
