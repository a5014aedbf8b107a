"""A report's page in a browser: on a desktop, on a phone and on paper."""

import csv
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.xdist_group("browser")

NAMES = ["<img src=x onerror=f()> | *a* \\| {0}", "=cmd|' /C calc'!A0 \"so\"", "long_" * 14]
VALUES = ["<script>f()</script>", "[link](x.html) O'Neil -- &amp;", "``` <http://a.b>"]
CLASSES = ["=1+1 <i>ill</i> '", "@well </td> __健__", "-" + "W" * 40]
TARGET = "</title><u>now</u>"
A4_TEXT = 673  # pixels between the margins
# Whatever reaches past the window, or is clipped by its own box.
CUT_OFF = """[...document.querySelectorAll("main *:not(svg, svg *)")].filter(e =>
    e.getBoundingClientRect().right > innerWidth
    || (e.clientWidth && e.scrollWidth > e.clientWidth + 1)).map(e => e.tagName)"""


@pytest.fixture
def odd(tdlcore):
    """The table, and the folder of its report, for names and values that are full of markup."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        dict(zip(NAMES, [rng.integers(0, 40, 400), rng.choice(VALUES, 400), rng.random(400)]))
    )
    rules = [X[NAMES[1]] == VALUES[1], (X[NAMES[0]] > 9) & (X[NAMES[2]] > 0.3)]
    y = np.select(rules, CLASSES[:2], CLASSES[2])
    X.assign(**{"+id": [f"=A{i}" for i in X.index], TARGET: y}).to_csv("<b>.csv", index=False)
    assert tdlcore("report", "<b>.csv", "--target", TARGET, "--id", "+id", "--out", "r")[0] == 0
    return X.assign(y=y), Path("r").resolve()


def test_the_first_screen_answers_a_manager(made, visit):
    page, faults = visit(made / "report.html")
    page.set_viewport_size({"width": 1280, "height": 720})
    shown = page.evaluate(
        """[...document.querySelectorAll("h1, p, tr")]
        .filter(e => e.getBoundingClientRect().bottom <= innerHeight).map(e => e.innerText)"""
    )
    facts = ["churn.xlsx", "Churned", str(date.today().year), "find at least", "false alarm"]
    for words in [*facts, "Guessing", "is at least $90", "is under 12%", "on or after 2023-"]:
        assert words in " ".join(shown)
    assert faults == [] and (made / "report.html").stat().st_size < 1_000_000
    assert page.locator("script, link, img, iframe, [src]").count() == 0


def test_markup_and_formulas_stay_text(odd, visit):
    frame, out = odd
    page, faults = visit(out / "report.html")
    text = page.inner_text("main")
    assert [w for w in [*NAMES, *VALUES, *CLASSES, TARGET, "<b>.csv"] if w not in text] == []
    assert TARGET in page.title() and faults == []
    assert page.locator("script, img, b, i, u, em").count() == 0
    assert page.locator("a").count() == 1
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("cases", database)
        query = f"SELECT {(out / 'model.sql').read_text('utf-8')} FROM cases"
        found = [value for (value,) in database.execute(query)]
    assert np.mean(found == frame["y"]) > 0.95
    header, *rows = csv.reader((out / "predictions.csv").read_text("utf-8-sig").splitlines())
    assert header[0] == "'+id"
    assert [row[:2] for row in rows] == [[f"'=A{i}", f"'{c}"] for i, c in enumerate(found)]


@pytest.mark.parametrize("media, width", [("screen", 390), ("print", A4_TEXT)])
def test_nothing_is_cut_off_and_paper_is_light(media, width, made, odd, visit):
    for folder in (made, odd[1]):
        page, _ = visit(folder / "report.html")
        page.emulate_media(media=media, color_scheme="dark")
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CUT_OFF) == []
        ink = page.evaluate("getComputedStyle(document.querySelector('td')).color")
        assert (int(ink[4:].split(",")[0]) < 100) == (media == "print")


def test_no_table_row_is_sliced_between_sheets_of_paper(tdlcore, visit):
    """A browser can break only a table that is a block between its rows."""
    assert tdlcore("report", "wdbc")[0] == 0
    page, _ = visit(Path("wdbc-report/report.html").resolve())
    page.emulate_media(media="print")
    style = "tag => [...document.querySelectorAll(tag)].map(e => getComputedStyle(e))"
    assert set(page.evaluate(f"({style})('table').map(s => s.display)")) == {"table"}
    assert set(page.evaluate(f"({style})('tr').map(s => s.breakInside)")) == {"avoid"}
