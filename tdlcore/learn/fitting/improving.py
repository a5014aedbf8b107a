"""Step 3, search: escape a poor local minimum by replacing a weak term."""

import numpy as np

from tdlcore.learn.fitting.descent import Objective
from tdlcore.learn.fitting.soft_lists import Lists, belief, join, signed_scores
from tdlcore.learn.fitting.training_rows import TrainingRows

_RIVALS = 6  # new lists that are tried in one round
_HEAT = 0.7  # of their descent, since all their terms but one are already fitted
_EFFORT = 0.75  # and for that reason it is shorter too
_WEAKEST_CHANCE = 0.4  # that a rival replaces the weakest term; or else the next, and so on
_ROWS_PER_ROUND_SQUARED = 400  # k rounds are made on 400 k^2 rows: more would only fit noise,
_FEWEST_ROUNDS = 2  # but there are at least so many,
_MOST_ROUNDS = 5  # and at most so many
_FURTHEST = 2  # a new plane aims at most this many spreads out, to take more than one outlier
_SHORTFALL = 0.3  # and it stops this far short of its aim, so that the row is well beyond it


def replace_weak_terms(best: Lists, objective: Objective) -> Lists:
    """Put new terms in place of weak ones, descend, and keep the cheapest list."""
    rows = objective.descent.rows
    rng = objective.descent.rng
    rounds = np.clip(
        (len(rows.y) / _ROWS_PER_ROUND_SQUARED) ** 0.5, _FEWEST_ROUNDS, _MOST_ROUNDS
    )
    for _ in range(int(rounds)):
        if best.length == 1 or (signed_scores(best, rows) > 0).all():
            break
        shorter = best.without_each_term()
        weakest_first = objective.cost(shorter).argsort()
        ranks = (rng.geometric(_WEAKEST_CHANCE, _RIVALS) - 1) % best.length
        rivals = [_with_new_term(shorter.pick([i]), rows, rng) for i in weakest_first[ranks]]
        fitted = objective.descend(join(best, *rivals), heat=_HEAT, effort=_EFFORT)
        best = objective.cheapest(best, fitted)
    return best


def _with_new_term(one: Lists, rows: TrainingRows, rng: np.random.Generator) -> Lists:
    """Return the list with a new term, which takes a random row that it fits badly."""
    planes, outcomes = one.planes[0], one.outcomes[0]
    badness = belief(-signed_scores(one, rows)[0]) ** 2 * rows.weight
    row = rng.choice(len(badness), p=badness / badness.sum())
    point = rows.points[row]
    # To be heard among the old terms, the new one is half as steep as they are.
    steepness = max(1, np.linalg.norm(one.weights[0], axis=1).mean() / 2)
    taken_by = np.append(planes @ point >= 0, True).argmax()
    position = rng.integers(taken_by + 1)  # anywhere before the term that takes the row now
    planes = np.insert(planes, position, steepness * _plane_facing(point[:-1]), axis=0)
    outcomes = np.insert(outcomes, position, rows.y[row])
    return Lists(planes[None], outcomes[None])


def _plane_facing(x: np.ndarray) -> np.ndarray:
    """Return a plane at right angles to the point x, whose test fires on x."""
    distance = float(np.linalg.norm(x))
    threshold = min(distance, _FURTHEST) - _SHORTFALL
    return np.append(x / (distance or 1), -threshold)
