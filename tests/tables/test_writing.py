import csv

import pandas as pd

from tdlcore.tables.writing import as_csv


def test_text_stays_text_and_numbers_keep_every_digit(tmp_path):
    words = ["=1+1", "+a", "-ve", "@x", " =1", "\t1", "-1", "a\rb", "\u75c5"]
    numbers = [-1 / 3, 10**20, None, 1e-300, -2, 0.1 + 0.2, True, 0, 0]
    frame = pd.DataFrame({"=name": words, "x": pd.Series(numbers, dtype=object)})
    (tmp_path / "t.csv").write_bytes(as_csv(frame))
    with open(tmp_path / "t.csv", encoding="utf-8", newline="") as file:
        first, second = zip(*csv.reader(file))
    assert first == ("\ufeff'=name", *(f"'{word}" for word in words[:6]), *words[6:])
    assert second[1:] == tuple("" if x is None else repr(x) for x in numbers)
