"""A list with large margins, found by minimising the PAC-Bayes bound on its true error.

Each point is lifted to a unit vector z, on which a test reads ``<a, z> >= 0``. A longer a
resists noise better, and costs more in ``bounds.margin_tail_inverse``. That bound is smooth in
the vectors, so a list grows by one term at a time, and L-BFGS does the rest.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import logit, ndtr

from tdlcore._checks import as_matrix, check_count, check_share
from tdlcore._progress import progress
from tdlcore.algorithms.chopping import as_sample, chop_trace
from tdlcore.algorithms.logistic import newton_path
from tdlcore.algorithms.scaling import Scaling, standardise
from tdlcore.bounds.margin import margin_tail_inverse
from tdlcore.models import DecisionList

_KAPPAS = np.arange(0, 4, 0.25)
_HEIGHTS = (0.25, 0.5)  # the choices of c, over the median norm of the rows set aside
_MOST_TERMS = 20
_CHOPPED_ROWS = 100  # chopping only suggests planes, so a few rows are enough
_TINY = 1e-12  # keeps the gradient finite where a loss or a bound rounds to 0 or 1


class Lifting(NamedTuple):
    """The map from x to the unit vector along (u, c), where u is x on a common scale."""

    scaling: Scaling
    c: float

    def __call__(self, X: ArrayLike) -> np.ndarray:
        U = self.scaling.apply(np.asarray(X, dtype=float))
        Z = np.column_stack([U, np.full(len(U), self.c)])
        return Z / np.linalg.norm(Z, axis=1, keepdims=True)

    def lower(self, f: DecisionList) -> DecisionList:
        """Return the list on x that equals a list on z whose thresholds are 0."""
        centre, spread = self.scaling
        with_c = Scaling(np.append(centre, 0), np.append(spread, 1))
        A = np.array([with_c.direction(a) for a in f.weights])
        W = A[:, :-1]
        return DecisionList(W, W @ centre - A[:, -1] * self.c, f.labels, f.default)


class MarginList(NamedTuple):
    """What ``large_margin_list`` found, and all that is needed to recompute its bound.

    Attributes
    ----------
    list : DecisionList
        It takes the points as they were given.
    bound : float
        The bound on its true error. One of 1 or more says nothing.
    lifting : callable
        It maps points to the unit vectors z.
    lifted : DecisionList
        The same list on z. Its weights are the vectors a, and its thresholds are 0.
    rows : array
        The positions of the rows that the bound counts. The others fixed the lifting.
    loss : float
        L, as ``bounds.margin_tail_inverse`` takes it.
    kappa : float
        The margin at which the noisy list is judged.
    delta : float
        This list's own share of delta.
    """

    list: DecisionList
    bound: float
    lifting: Lifting
    lifted: DecisionList
    rows: np.ndarray
    loss: float
    kappa: float
    delta: float

    def __repr__(self) -> str:
        return f"{self.list!r}\nbound on the true error: {np.ceil(self.bound * 1e4) / 1e4:g}"


def large_margin_list(
    X: ArrayLike,
    y: ArrayLike,
    max_terms: int = 4,
    delta: float = 0.05,
    random_state: int | np.random.Generator | None = None,
) -> MarginList:
    """Return a list with large margins, and a bound on its true error.

    If the rows are independent draws from one distribution, the bound holds with probability
    at least 1 - delta. A random 2% of the rows (at least 30, and at most half) fix the scale
    of the features, and the bound does not count them. Delta is shared among all the other
    choices: the number of terms, their labels, kappa and one of four liftings. To try
    k seeds and keep the best, pass ``delta / k``.

    The search is local. Where margins cannot be had, the least bound may belong to a plane
    that misses all the rows. ``certify`` usually gives a smaller bound.

    Parameters
    ----------
    X : array of shape (m, n)
        Numbers, in any units. The bound takes the features as given: if they were chosen or
        encoded by looking at these rows, that is not paid for.
    y : array of shape (m,)
        Labels 0 and 1, or two class names, of which the later in sorted order is 1.
    max_terms : int, from 1 to 20
    delta : float, strictly between 0 and 1
    random_state : int, Generator or None
        The seed that picks the rows which are set aside.

    Examples
    --------
    >>> y = np.tile([1, 0, 1], 300)
    >>> X = np.tile([10, 20, 30], 300) + np.random.default_rng(0).normal(size=900)
    >>> found = large_margin_list(X[:, None], y, random_state=0)
    >>> len(found.list), found.list.predict([[10], [20], [30]]), round(found.bound, 2)
    (2, array([1, 0, 1]), 0.18)
    """
    check_count(max_terms, "max_terms", most=_MOST_TERMS)
    check_share(delta, "delta")
    X, y = as_sample(np.asanyarray(X), y)  # a table's encoding would look at every row
    X = as_matrix(X)
    if len(X) < 2:
        raise ValueError("this needs at least 2 rows: one fixes the scale")
    rng = np.random.default_rng(random_state)
    aside, rows = np.split(rng.permutation(len(X)), [min(max(30, len(X) // 50), len(X) // 2)])
    liftings = list(_liftings(X[aside], y[aside]))

    found = []
    for lifting in progress(liftings, "margins"):
        sample = _Sample(lifting(X[rows]), y[rows], delta / len(liftings) / len(_KAPPAS))
        found += [(*fit, lifting) for fit in sample.grow(max_terms, rng)]
    bound, lifted, loss, kappa, share, lifting = min(found, key=lambda fit: fit[0])

    f = lifting.lower(lifted)
    if (f.predict(X) != lifted.predict(lifting(X))).any():
        raise ValueError("float64 cannot hold the list in these units: centre the features")
    return MarginList(f, bound, lifting, lifted, np.sort(rows), loss, kappa, share)


def _liftings(X: np.ndarray, y: np.ndarray) -> Iterator[Lifting]:
    """Yield liftings in which the features count alike, or by how well they part the classes.

    A feature that says nothing of the class only lengthens the points, and so narrows every
    margin. The Kolmogorov-Smirnov distance sees a class in the middle as well as at one end.
    """
    from scipy.stats import ks_2samp  # slow to load

    (centre, spread), U = standardise(X)
    choices = [np.ones(X.shape[1])]
    if 0 < y.mean() < 1:
        distances = ks_2samp(U[y == 0], U[y == 1], method="asymp").statistic
        choices.append(distances + 0.25 / len(y) ** 0.5)  # a few rows rule out no feature
    for relevance in choices:
        radius = float(np.median(np.linalg.norm(U * relevance, axis=1))) or 1.0
        for height in _HEIGHTS:
            yield Lifting(Scaling(centre, spread / relevance), height * radius)


class _Fit(NamedTuple):
    bound: float
    f: DecisionList
    loss: float
    kappa: float
    delta: float


class _Sample(NamedTuple):
    """The lifted rows, their labels, and the share of delta for one lifting and one kappa."""

    Z: np.ndarray
    y: np.ndarray
    delta: float

    def grow(self, max_terms: int, rng: np.random.Generator) -> Iterator[_Fit]:
        """Yield the best list that is found of each length."""
        f = _homogeneous(np.zeros((0, self.Z.shape[1])), [], round(self.y.mean()))
        chopped = self.chopped(rng)
        for _ in range(max_terms):
            starts = [*self.extensions(f), *islice(chopped, 1)]  # the next one, if there is any
            best = min(map(self.descend, starts), key=lambda fit: fit.bound)
            yield best
            f = best.f

    def extensions(self, f: DecisionList) -> Iterator[DecisionList]:
        """Yield f behind a new first term, aimed at the rows of one class that f gets wrong."""
        predicted = f.predict(self.Z)
        for label in (0, 1) if len(f) else (1 - f.default,):
            own = self.y == label
            matters = ~own | (predicted != label)
            balance = np.where(own, (~own).sum() / max(1, (own & matters).sum()), 1)
            a = newton_path(self.Z, own, matters * balance, ridge=1, steps=4)[-1]
            yield _homogeneous(np.vstack([a, f.weights]), [label, *f.labels], f.default)

    def chopped(self, rng: np.random.Generator) -> Iterator[DecisionList]:
        """Yield the first 1, 2, ... terms that chopping finds on a few distinct rows."""
        Z = self.Z[:_CHOPPED_ROWS]
        X = (Z[:, :-1] / Z[:, -1:]).clip(-100, 100).round(3)
        X, first = np.unique(X, axis=0, return_index=True)
        A, labels = [], []
        norm = (len(self.y) / 9) ** 0.5  # the best norms grow as the root of m
        for test, label, _ in chop_trace(X, self.y[first], random_state=rng):
            a = np.append(test.weights, -test.threshold)
            A.append(a / (np.linalg.norm(a) or 1) * norm)
            labels.append(label)
            yield _homogeneous(A, labels, 1 - label)

    def descend(self, start: DecisionList) -> _Fit:
        """Minimise the bound over the vectors and kappa, and round kappa to its grid."""
        s, m = len(start), len(self.y)
        agrees = start.outcomes[:, None] == self.y
        # Length s gets 2^-s, for 2^s patterns of labels: the default opposes the last term.
        delta = self.delta / 4**s

        def bound(A: np.ndarray, loss: float, kappa: float) -> float:
            return margin_tail_inverse(loss, m, delta, norm=np.linalg.norm(A), s=s, kappa=kappa)

        def log_bound(v: np.ndarray) -> tuple[float, np.ndarray]:
            A, kappa = v[:-1].reshape(s, -1), v[-1]
            loss, by_g, by_kappa = _loss(A @ self.Z.T, agrees, kappa)
            value = bound(A, loss, kappa)
            by_loss, by_level = _kl_derivatives(loss, value * ndtr(kappa) ** s)
            by_A = by_loss * by_g @ self.Z + by_level * A / m
            by_kappa = by_loss * by_kappa - s * _density(kappa) / ndtr(kappa)
            return np.log(value), np.append(by_A, by_kappa)

        v = np.append(start.weights, 1.0)
        limits = [(None, None)] * start.weights.size + [(0, _KAPPAS[-1])]
        v = minimize(log_bound, v, jac=True, bounds=limits, tol=1e-4).x
        A, kappa = v[:-1].reshape(s, -1), float(_KAPPAS[np.abs(_KAPPAS - v[-1]).argmin()])
        loss = _loss(A @ self.Z.T, agrees, kappa)[0]
        f = _homogeneous(A, start.labels, start.default)
        return _Fit(bound(A, loss, kappa), f, loss, kappa, delta)


def _loss(g: np.ndarray, agrees: np.ndarray, kappa: float) -> tuple[float, np.ndarray, float]:
    """Return the loss L of the noisy list, and its derivatives by g and by kappa.

    ``g[i, j]`` is <a_i, z_j>, and ``agrees[i, j]`` says whether term i, or at the end the
    default, has the label of row j. A term that agrees may settle the row by firing with
    margin kappa. One that does not must stay silent with margin kappa.
    """
    signs = np.where(agrees[:-1], 1, -1)
    excess = signs * g - kappa
    helps = ndtr(excess)
    passes = np.where(agrees[:-1], 1 - helps, helps)
    p = agrees.astype(float)  # p[i] is the chance that the list from term i on succeeds
    for i in reversed(range(len(g))):
        p[i] = agrees[i] * helps[i] + passes[i] * p[i + 1]
    reached = np.vstack([np.ones(g.shape[1]), passes[:-1]]).cumprod(axis=0)
    # A term matters to a row as far as it is reached, and the rest would not do the same.
    gain = reached * np.abs(agrees[:-1] - p[1:]) * _density(excess) / g.shape[1]
    return float(1 - p[0].mean()), -signs * gain, gain.sum()


def _kl_derivatives(q: float, p: float) -> tuple[float, float]:
    """Return the derivatives of ln p by q and by t, where kl(q || p) = t."""
    q, p = np.clip([q, p], _TINY, 1 - _TINY)
    by_level = (1 - p) / max(p - q, _TINY)
    return by_level * (logit(p) - logit(q)), by_level


def _density(x: np.ndarray) -> np.ndarray:
    return np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)


def _homogeneous(A: ArrayLike, labels: ArrayLike, default: int) -> DecisionList:
    return DecisionList(A, np.zeros(np.shape(labels)), labels, default)
