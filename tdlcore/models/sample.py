"""How well a classifier explains a labelled sample, without and with a margin.

A margin is always a distance: each weight vector is first scaled to norm 1.
"""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_labels, as_matrix
from tdlcore.models.arithmetic import ordered_sums
from tdlcore.models.lists import DecisionList, first_fired
from tdlcore.models.multilevel import MultilevelFunction
from tdlcore.models.threshold import ThresholdFunction

MarginModel = DecisionList | MultilevelFunction | ThresholdFunction


class Classifier(Protocol):
    """Anything that gives each row a label."""

    def predict(self, X: ArrayLike) -> np.ndarray: ...


def sample_error(f: Classifier, X: ArrayLike, y: ArrayLike) -> float:
    """Return the fraction of the rows on which f differs from the labels y.

    >>> from tdlcore.models import ThresholdFunction
    >>> sample_error(ThresholdFunction([1], 2), [[0], [1], [2], [3]], [0, 1, 1, 1])
    0.25
    """
    return float(np.mean(~_agreement(f, X, y)))


def is_extension(f: Classifier, X: ArrayLike, y: ArrayLike, proportion: float = 1.0) -> bool:
    """Say whether f agrees with y on every row or, as a partial extension, on this share.

    >>> from tdlcore.models import ThresholdFunction
    >>> f, X, y = ThresholdFunction([1], 2), [[0], [1], [2], [3]], [0, 1, 1, 1]
    >>> is_extension(f, X, y), is_extension(f, X, y, proportion=0.75)
    (False, True)
    """
    if not 0 <= proportion <= 1:
        raise ValueError(f"proportion must lie between 0 and 1, not {proportion}")
    return bool(np.mean(_agreement(f, X, y)) >= proportion)


def has_several_labels(f: Classifier) -> bool:
    """Say whether f is a model with a label above 1. Otherwise a 2 in y is a mistake."""
    return np.max(getattr(f, "outcomes", 0)) > 1


def _agreement(f: Classifier, X: ArrayLike, y: ArrayLike) -> np.ndarray:
    predicted = f.predict(X)
    if not len(predicted):
        raise ValueError("the sample has no rows")
    m = len(predicted)
    several = has_several_labels(f)
    return as_labels(predicted, "the predictions", m, several) == as_labels(y, "y", m, several)


def plane_distances(f: MarginModel, X: ArrayLike) -> np.ndarray:
    r"""Return the (m, s) distances :math:`|\langle w_i, x\rangle - \theta_i| / \|w_i\|`.

    A test whose weights are all 0 has no plane, and every row is infinitely far from it.
    Distances are computed in float64, even for integer weights and points.

    >>> plane_distances(ThresholdFunction([3, 4], 5), [[0, 0], [3, 4]])
    array([[1.],
           [4.]])
    """
    if not isinstance(f, MarginModel):
        raise ValueError(
            "margins are defined for threshold functions, threshold decision lists and "
            f"multilevel functions, not for {type(f).__name__}"
        )
    points = as_matrix(X, f.n_features)
    weights = np.atleast_2d(f.weights).astype(np.float64)
    thresholds = np.asarray(f.threshold if isinstance(f, ThresholdFunction) else f.thresholds)
    # Scaling by a power of two is exact, and keeps the squares in the norm within range.
    shift = -np.frexp(np.abs(weights).max(axis=1, initial=0))[1]
    weights = np.ldexp(weights, shift[:, None])
    norms = np.linalg.norm(weights, axis=1)
    sums = ordered_sums(weights, points).T
    with np.errstate(over="ignore"):
        gaps = np.abs(sums - np.ldexp(thresholds.astype(np.float64), shift))
        return np.divide(gaps, norms, out=np.full(gaps.shape, np.inf), where=norms > 0)


def lost_rows(
    f: MarginModel, X: ArrayLike, y: ArrayLike, margin: ArrayLike, *, safe: bool = False
) -> np.ndarray:
    """Return, for each row, whether ``margin_error`` counts it."""
    distances = plane_distances(f, X)
    margins = np.asarray(margin)
    m, s = distances.shape
    if margins.shape not in ((), (s,)):
        raise ValueError(f"margin must be one number, or one for each of the {s} planes")
    if margins.dtype.kind not in "iuf" or not (margins >= 0).all():
        raise ValueError(f"a margin must be a number that is at least 0, not {margin!r}")
    if not m:
        raise ValueError("the sample has no rows")
    if safe and isinstance(f, MultilevelFunction):
        raise ValueError("safe=True is for lists; a multilevel function has to_list()")
    labels = as_labels(y, "y", m, several=has_several_labels(f))
    near = distances < margins
    if safe and isinstance(f, DecisionList):
        # Each test that is near a row answers against that row.
        fired = np.where(near, f.labels != labels[:, None], f.fires(X))
        return f.outcomes[first_fired(fired.T)] != labels
    return (f.predict(X) != labels) | near.any(axis=1)


def margin_error(
    f: MarginModel, X: ArrayLike, y: ArrayLike, margin: ArrayLike, *, safe: bool = False
) -> float:
    """Return the fraction of the rows that f gets wrong or that lie too near one of its planes.

    By default every plane must clear a row, even one that an earlier term has taken.
    Rescaling a test changes nothing, and at margin 0 this is the sample error.

    Parameters
    ----------
    f : DecisionList, MultilevelFunction or ThresholdFunction
    X : array of shape (m, n)
    y : array of shape (m,), of labels
    margin : number, or array with one for each plane
        The least distance that counts as clear.
    safe : bool
        Forgive the *safe* rows: those that a list gets right however each plane is shifted
        by less than its margin. The result is never larger, and every margin bound for
        lists holds for it. It is not defined for a multilevel function.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    >>> [margin_error(ThresholdFunction([10], 15), X, y, margin) for margin in (0.5, 1)]
    [0.0, 0.5]
    >>> # The second plane passes through a row that the first term has taken.
    >>> f = DecisionList([[1], [1]], [1.5, 3], [1, 0])
    >>> margin_error(f, X, y, 0.5), margin_error(f, X, y, 0.5, safe=True)
    (0.25, 0.0)
    """
    return float(lost_rows(f, X, y, margin, safe=safe).mean())
