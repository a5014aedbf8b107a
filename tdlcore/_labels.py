"""From class names to the labels 0, 1, ..."""

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import MAX_CLASSES
from tdlcore._errors import listed


def encode_labels(y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return the labels 0, 1, ..., and the sorted class names that they stand for.

    >>> encode_labels(["yes", "no", "yes"])
    (array([1, 0, 1]), array(['no', 'yes'], dtype='<U3'))
    """
    values = as_cells(y)
    if values.ndim != 1:
        raise ValueError(f"y must hold one label for each row, not shape {values.shape}")
    gaps = list(map(_is_missing, values)) if values.dtype.kind in "OT" else values != values
    if np.any(gaps):
        raise ValueError(f"y has no label in row {np.argmax(gaps)}")
    try:
        classes, labels = np.unique(values, return_inverse=True)
    except TypeError:
        raise ValueError("y mixes text and numbers") from None
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(classes):,} classes: {listed(classes.tolist(), 10)}. "
            f"The most is {MAX_CLASSES}"
        )
    return labels, classes


def check_two_classes(classes: np.ndarray) -> None:
    """Refuse more than two classes, in the words that scikit-learn expects."""
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} classes: "
            f"{listed(classes.tolist(), 10)}"
        )


def as_model_labels(y: ArrayLike, several: bool = False) -> np.ndarray:
    """Return the labels of ``encode_labels``, except that a lone class 1 or True stays 1."""
    labels, classes = encode_labels(y)
    if not several:
        check_two_classes(classes)
    return labels + 1 if classes.tolist() == [1] else labels


def as_cells(values: ArrayLike) -> np.ndarray:
    """Return an array in which numbers and NaN that stand beside text are not made text."""
    array = np.asarray(values)
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        cells = np.asarray(values, dtype=object)
        return array if all(isinstance(cell, str) for cell in cells.flat) else cells
    return array


def _is_missing(value: object) -> bool:
    """Say whether a value is None, NaN, or the NA of pandas, which does not equal itself."""
    same = value == value
    return value is None or not isinstance(same, bool | np.bool_) or not same
