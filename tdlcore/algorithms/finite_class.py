"""Empirical risk minimisation over a class that is small enough to write out."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_labels, as_points
from tdlcore.models import ThresholdFunction, sample_error
from tdlcore.models.arithmetic import firing_blocks
from tdlcore.models.sample import Classifier

Member = TypeVar("Member", bound=Classifier)


def sample_errors(H: Sequence[Classifier], X: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Return the sample error of each classifier of the class H.

    >>> H = [ThresholdFunction([1], theta) for theta in range(3)]
    >>> sample_errors(H, [[0], [1], [2], [3]], [0, 0, 1, 1]).tolist()
    [0.5, 0.25, 0.0]
    """
    points = as_points(X)
    if not len(H) or not len(points):
        raise ValueError("the class needs at least one classifier, and the sample one row")
    planes = [
        f
        for f in H
        if isinstance(f, ThresholdFunction)
        and f.n_features == points.shape[1]
        and f.weights.dtype.kind == "f"
        and isinstance(f.threshold, float)
    ]
    if len(planes) < len(H):
        return np.array([sample_error(f, X, y) for f in H])
    # Threshold functions in floating point can all be evaluated by one matrix product.
    tests = np.array([f.weights for f in planes]), np.array([f.threshold for f in planes])
    labels = as_labels(y, "y", len(points)) == 1
    errors = np.zeros(len(H))
    for fired in firing_blocks(*tests, points):
        own, labels = np.split(labels, [fired.shape[1]])
        errors += (fired != own).sum(axis=1)
    return errors / len(points)


def empirical_minimiser(H: Sequence[Member], X: ArrayLike, y: ArrayLike) -> Member:
    """Return the first classifier of H that has the least sample error.

    >>> H = [ThresholdFunction([1], theta) for theta in range(5)]
    >>> empirical_minimiser(H, [[0], [1], [2], [3]], [0, 0, 1, 1])
    x1 >= 2
    """
    return H[int(sample_errors(H, X, y).argmin())]
