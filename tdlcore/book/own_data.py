"""A reader's own truth table or points, as two chapters take them.

Both have the parameters ``truth_table``, ``points`` and ``target``, and refusals name those.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tdlcore._errors import Option, listed
from tdlcore.book import display
from tdlcore.book.display import plain, say
from tdlcore.boolean import cube
from tdlcore.datasets import Encoder, encode_labels, read_table
from tdlcore.exact.cubes import MAX_BITS
from tdlcore.exact.points import MAX_POINTS
from tdlcore.models import DecisionList
from tdlcore.models.text import counted

#: The most bits of a truth table, and the most distinct points of a file.
SEARCH_LIMITS = {"most_bits": MAX_BITS, "most_points": MAX_POINTS}
#: With random labels, chopping this many takes about a minute.
CHOPPING_LIMITS = {"most_bits": 12, "most_points": 4096}
_SHOWN_TERMS = 15


@dataclass(frozen=True)
class Sample:
    """Distinct points, each with the label of the first row that holds it.

    ``description`` is Markdown, and ``names`` are the features' names as they were given.
    ``conflicts`` pairs each first row with the later ones of the other class, counting from 1.
    """

    X: np.ndarray
    y: np.ndarray
    names: list[str]
    description: str
    conflicts: tuple[tuple[int, int], ...] = ()


def read(
    truth_table: str, points: str, target: str, *, most_bits: int, most_points: int
) -> Sample | None:
    """Return the sample that a chapter's parameters give, if they give one.

    >>> sample = read("0010", "", "", **SEARCH_LIMITS)
    >>> sample.X[sample.y == 1].tolist()
    [[0, 1]]
    """
    if truth_table and points:
        raise ValueError("give truth_table or points, not both")
    if target and not points:
        raise ValueError("target names a column of the file in points, but points is empty")
    if points:
        return _from_file(points, target, most_points)
    return _from_truth_table(truth_table, most_bits) if truth_table else None


def present(sample: Sample, f: DecisionList) -> None:
    """Show what was read and the list. A run also saves the whole list, as text and JSON."""
    say(sample.description)
    text = f.to_text(sample.names)
    lines = text.splitlines()
    if len(f) > _SHOWN_TERMS:
        lines[_SHOWN_TERMS:] = [f"... and {counted(len(f) - _SHOWN_TERMS, 'more term')}"]
    print("\n".join(lines))
    if display.in_run():
        folder = display.output_folder()
        (folder / "own_list.txt").write_text(f"{text}\n", encoding="utf-8")
        (folder / "own_list.json").write_text(f.to_json(), encoding="utf-8")
        say("The run saves the whole list as `own_list.txt` and `own_list.json`.")


def _from_truth_table(text: str, most_bits: int) -> Sample:
    digits = "".join(text.split())
    if stray := re.search("[^01]", digits):
        raise ValueError(f"truth_table must hold only 0 and 1, not {stray[0]!r}")
    if len(digits) < 2 or len(digits).bit_count() != 1:
        raise ValueError(
            "truth_table needs one digit for each corner of a cube, so 2, 4, 8, 16, ... "
            f"digits, not {len(digits):,}"
        )
    bits = len(digits).bit_length() - 1
    if bits > most_bits:
        raise ValueError(
            f"truth_table has {bits} bits, past this chapter's limit of {most_bits} bits "
            f"({2**most_bits:,} digits)"
        )
    return Sample(
        cube(bits),
        np.array([int(digit) for digit in digits]),
        [f"x{j + 1}" for j in range(bits)],
        f"Your function of {counted(bits, 'bit')} has label 1 at {digits.count('1'):,} of the "
        f"{len(digits):,} corners of the cube.",
    )


def _from_file(path: str, target: str, most_points: int) -> Sample:
    features, classes = _read_table(path, target)
    point = features.groupby(list(features), sort=False, dropna=False).ngroup().to_numpy()
    first = np.unique(point, return_index=True)[1]
    if len(first) > most_points:
        raise ValueError(
            f"points: the file has {len(first):,} distinct points, past this chapter's limit "
            f"of {most_points:,}"
        )
    labels, names = encode_labels(classes)
    overruled = np.flatnonzero(labels != labels[first][point])
    encoder = Encoder.fit(features)
    sentences = [
        f"The file {plain(Path(path).name)} has {counted(len(features), 'row', ',')}, which "
        f"make {counted(len(first), 'distinct point', ',')} with "
        f"{counted(len(encoder.features), 'feature', ',')}.",
        f"In the column {plain(classes.name)}, label 1 is “{plain(names[1])}” and label 0 is "
        f"“{plain(names[0])}”.",
        *_remarks(features, encoder),
    ]
    if len(overruled):
        sentences.append(
            "Among rows with equal features we keep only the first, so the list is wrong on "
            f"{counted(len(overruled), 'later row', ',')} of the other class."
        )
    return Sample(
        encoder.transform(features.iloc[first]),
        labels[first],
        encoder.feature_names,
        " ".join(sentences),
        tuple((int(first[point[row]]) + 1, int(row) + 1) for row in overruled),
    )


def _read_table(path: str, target: str) -> tuple[pd.DataFrame, pd.Series]:
    try:
        X, y = read_table(path, target)
    except ValueError as error:
        message = f"points: {error}"
        if {part for part in error.args if isinstance(part, Option)} - {"target"}:
            message += ". This chapter has no such option, so change the file itself"
        raise ValueError(message) from None
    if y.nunique() > 2:
        raise ValueError(
            f"points: this chapter needs two classes, but the target {y.name!r} has "
            f"{y.nunique()}: {listed(y.unique().tolist())}. Merge some of them"
        )
    return X, y


def _remarks(features: pd.DataFrame, encoder: Encoder) -> list[str]:
    """Return, as Markdown, what was not obvious in turning the cells into coordinates."""
    remarks = [plain(note) for note in features.attrs["notes"]]
    remarks += [
        plain(f"In {name}: {'; '.join(found)}.")
        for name, found in features.attrs["remarks"].items()
    ]
    if any(column.kind == "category" for column in encoder.columns):
        remarks.append("A column of text gives a 0/1 feature for each of its words.")
    if any(column.flags_empty for column in encoder.columns):
        remarks.append(
            "A further 0/1 feature marks the empty cells of a column, and an empty number "
            "counts as the column's median."
        )
    return remarks
