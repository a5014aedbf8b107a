"""The promising lists with one weight more, or one fewer. None of them is refitted here."""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple, Self

import numpy as np

from tdlcore.learn.fitting.newton import Fit, Problem, Sketch
from tdlcore.learn.fitting.soft_lists import without_term
from tdlcore.learn.fitting.training_rows import classes_by_weight

_NEW_WEIGHTS = 4  # the candidates of each kind that a list offers
_NEW_TERMS = 3
_DROPS = 3
_SEED = 1e-4  # a new weight, which Newton's method then moves
_CUT_SHARES = np.array([0, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97])  # of the rows
_STEEPNESS = 2.5  # of a new test, on its standardised feature
_SHYNESS = 1  # a new test begins this far beyond its cut, so as not to upset the old ones
_CORNER_CUTS = 12  # a corner is sought among this many of the first cuts,
_CORNER_SIZE = 4  # and takes at most this many
_LEAST_VOTING_BELIEF = 0.05  # so that no single row decides where a new term goes


class Cuts(NamedTuple):
    """A few places on each feature at which a new test may begin, and the rows above each."""

    feature: np.ndarray
    place: np.ndarray
    above: np.ndarray  # (cuts, m)

    @classmethod
    def of(cls, problem: Problem) -> Self:
        features = []
        places = []
        for j, values in enumerate(np.sort(problem.features[:-1])):
            below = np.unique(values[(_CUT_SHARES * len(values)).astype(int)])
            below = below[below < values[-1]]
            features += [j] * len(below)
            places += list((below + values[values.searchsorted(below, "right")]) / 2)
        above = problem.features[features] > np.array(places)[:, None]
        return cls(np.array(features), np.array(places), above.astype(np.float32))


def with_new_weight(fit: Fit, max_features: int, signs: np.ndarray) -> Iterator[Sketch]:
    """Yield the list with each of the few new weights that promise most.

    A weight of slope g and curvature h promises ``g^2 / 2h``. The part of h that the test's
    old weights could make up for does not count. A new weight may not go against ``signs``.
    """
    problem = fit.support.problem
    f = fit.sketch()
    pulls = fit.by_excess * fit.pull
    crossed = fit.by_value * fit.by_excess[fit.support.term] * fit.stiffness
    sums = _sums(np.vstack([pulls, crossed]), problem.features[:-1])
    slope, mixed = sums[: len(pulls)], sums[len(pulls) :]
    curvature = _sums(fit.by_excess**2 * fit.stiffness, problem.squares[:-1]) + problem.ridge
    for i, own in enumerate(fit.support.member):
        made_up = np.linalg.solve(fit.curvature[np.ix_(own, own)], mixed[own])
        curvature[i] -= (mixed[own] * made_up).sum(axis=0)
    promise = slope**2 / np.maximum(curvature, problem.ridge)
    promise[f.used | (slope * signs < 0)] = 0
    promise[f.used.sum(axis=1) >= max_features] = 0
    for place in islice(_best_first(promise), _NEW_WEIGHTS):
        planes = f.planes.copy()
        planes[place] = np.copysign(_SEED, slope[place])
        yield Sketch(planes, f.outcomes)


def with_new_term(
    problem: Problem, cuts: Cuts, f: Sketch, belief: np.ndarray, excess: np.ndarray
) -> Iterator[Sketch]:
    """Yield the list with a new term on one feature, for the few terms that promise most.

    If a new term took a row now and then, that row's loss would fall or rise at some rate.
    A term promises the sum of those rates on its side of a cut, in standard errors.
    """
    # Neighbours with one label can change places, so a term goes only at the head of a run.
    # An option is a position in the list, and a label.
    labels = np.unique(problem.y)
    position, label = np.transpose(
        [
            (i, c)
            for i in range(len(f.outcomes))
            for c in labels
            if (i == 0 or c != f.outcomes[i - 1]) and (i < len(f.planes) or c != f.outcomes[i])
        ]
    )
    reaches = np.vstack([np.ones_like(belief), np.cumprod(1 / (1 + np.exp(excess)), axis=0)])
    rate = reaches[position] * ((problem.y == label[:, None]) - belief)
    rate *= np.maximum(belief, _LEAST_VOTING_BELIEF) ** (problem.power - 1)
    moments = np.stack([rate, rate**2]) * problem.weight  # (2 moments, options, m)
    above = _sums(moments, cuts.above)  # (2 moments, options, cuts)
    below = moments.sum(axis=-1, keepdims=True) - above
    total, squares = np.stack([above, below], axis=-1)  # each (options, cuts, 2 sides)
    promise = total / np.sqrt(np.abs(squares) + 1)
    found = set()
    for option, cut, is_below in _best_first(promise):
        feature = cuts.feature[cut]
        if (label[option], feature) in found:
            continue
        found.add((label[option], feature))
        plane = np.zeros(len(problem.features))
        plane[feature] = -_STEEPNESS if is_below else _STEEPNESS
        plane[-1] = -plane[feature] * cuts.place[cut] - (_SHYNESS if len(f.planes) else 0)
        planes = np.insert(f.planes, position[option], plane, axis=0)
        yield Sketch(planes, np.insert(f.outcomes, position[option], label[option]))
        if len(found) == _NEW_TERMS:
            return


def corners(problem: Problem, cuts: Cuts, most: int) -> Iterator[Sketch]:
    """Yield lists whose one test is an AND of at most so many cuts, the smallest first.

    They are for a table such as that of parity, where no cut alone says anything about the
    label. The heaviest class is the default, and the next has more than its share of a corner.
    """
    label, default = classes_by_weight(problem.y, problem.weight)[-2:]
    member = problem.y == label
    surplus = (member - np.average(member, weights=problem.weight)) * problem.weight
    first = range(min(len(cuts.feature), _CORNER_CUTS))
    for size in range(2, min(most, _CORNER_SIZE) + 1):
        bits = 2 ** np.arange(size)
        for chosen in map(list, combinations(first, size)):
            by_corner = np.bincount((bits @ cuts.above[chosen]).astype(int), surplus)
            if by_corner.max() < 0.5 or len(set(cuts.feature[chosen])) < size:
                continue
            w = np.where(by_corner.argmax() & bits, _STEEPNESS, -_STEEPNESS)
            plane = np.zeros(len(problem.features))
            plane[cuts.feature[chosen]] = w
            plane[-1] = -w @ cuts.place[chosen] - _STEEPNESS * (size - 1)
            yield Sketch(plane[None], np.array([label, default]))


def without_a_weight(fit: Fit) -> Iterator[Sketch]:
    """Yield the list without each of the few weights that it would miss least.

    With H the curvature, dropping the value v_j and refitting costs ``v_j^2 / 2 H^-1_jj``.
    """
    support = fit.support
    inverse = np.linalg.inv(fit.curvature)
    missed = fit.values**2 / inverse.diagonal()
    weights = np.flatnonzero(support.is_weight)
    for j in weights[missed[weights].argsort()[:_DROPS]]:
        if np.sum(support.term[weights] == support.term[j]) > 1:
            values = fit.values - inverse[j] * fit.values[j] / inverse[j, j]
            values[j] = 0
            yield fit.sketch(values)
        elif len(weights) > 1:
            yield Sketch(*without_term(*fit.sketch(), support.term[j]))


def _sums(few: np.ndarray, many: np.ndarray) -> np.ndarray:
    """Return ``few @ many.T`` with one pass over the large matrix, which is what takes time."""
    rows = few.reshape(-1, few.shape[-1])
    return (many @ rows.T).T.reshape(*few.shape[:-1], len(many))


def _best_first(promise: np.ndarray) -> Iterator[tuple[np.intp, ...]]:
    """Yield the places of the positive entries, from the largest down. They are set to 0."""
    while promise.flat[best := promise.argmax()] > 0:
        promise.flat[best] = 0
        yield np.unravel_index(best, promise.shape)
