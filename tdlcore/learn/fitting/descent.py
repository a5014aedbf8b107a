"""The cost of a list, and gradient descent on many lists at once.

    cost = sum of the rows' losses  +  ridge * |w|_2^2 / 2  +  lasso * |w|_1

The descent is Adam's method on batches of rows. As it goes, the maxima harden and the steps
shrink. The lasso, and any limit on the number of weights, pull weights towards zero.
"""

import math
from typing import NamedTuple

import numpy as np

from tdlcore.learn.fitting.soft_lists import (
    Batch,
    Lists,
    gradient,
    join,
    loss,
    signed_scores,
)
from tdlcore.learn.fitting.training_rows import TrainingRows

_STEPS_PER_ROOT_ROW = 6  # a descent on m rows takes this many steps times sqrt(m),
_FEWEST_STEPS = 120  # but at least so many,
_MOST_STEPS = 500  # and at most so many
_BATCH_ROWS = 256
_LAST_SOFTNESS = 0.25  # it falls to this from 1
_PACE = 0.4  # about how far one step moves a weight, at first
_WIDE = 20  # with more features than this, the pace is lowered so that a plane moves no more
_SLOWING = 2 / 3  # the last share of the steps, over which the pace falls to zero
_MOMENTUM = 0.9  # how much of its mean slope Adam keeps from step to step,
_MEMORY = 0.97  # and of its mean square
_LIMIT_PULL = 2  # times the pace and the square of the share of the steps that are done
_RANKING_PERIOD = 4  # steps between two rankings of the weights, since sorting is slow
_ZEROED_FROM = 0.6  # after this share of the steps, a surplus weight is exactly zero
_FROZEN_FROM = 0.7  # and after this share, the same weights stay surplus


class Penalty(NamedTuple):
    """The prices of the weights' squares, and of their sizes."""

    ridge: float
    lasso: float


class Descent(NamedTuple):
    """What all the descents of one fit share."""

    rows: TrainingRows
    rng: np.random.Generator

    def run(
        self,
        lists: Lists,
        penalty: Penalty | np.ndarray,
        *,
        row_weight: np.ndarray | None = None,
        max_weights: np.ndarray | None = None,
        heat: float = 1.0,
        effort: float = 1.0,
        batch_rows: int = _BATCH_ROWS,
    ) -> Lists:
        """Return the lists, each moved downhill from where it is.

        Each list may have its own row of ``penalty``, its own ``row_weight`` for each example,
        and its own limit ``max_weights`` on all its tests together. A ``heat`` below 1 gives
        smaller steps and harder maxima, for lists that are nearly right. An ``effort`` below 1
        gives that share of the usual number of steps.
        """
        planes = lists.planes.astype(np.float32, order="C")  # the steps change it in place
        usual_steps = _STEPS_PER_ROOT_ROW * len(self.rows.y) ** 0.5
        steps = int(effort * np.clip(usual_steps, _FEWEST_STEPS, _MOST_STEPS))
        row_weight = self.rows.weight if row_weight is None else row_weight
        batches = self._batches(lists.outcomes, row_weight, batch_rows, steps)
        # A batch's loss is a mean over the examples, so the penalty is divided in the same way.
        prices = np.zeros((2, *planes.shape), np.float32)  # of a threshold, 0
        prices[..., :-1] = np.transpose(penalty).reshape(2, -1, 1, 1) / self.rows.size
        ridge, lasso = prices
        pulled = max_weights is not None or lasso.any()
        adam = _Adam(planes)
        first_pace = _PACE * heat * min(1, (_WIDE / lists.weights.shape[-1]) ** 0.5)
        for step in range(steps):
            done = step / steps
            softness = _LAST_SOFTNESS + (1 - _LAST_SOFTNESS) * heat * (1 - done)
            pace = first_pace * min(1, (1 - done) / _SLOWING)
            slope = gradient(planes, batches[step % len(batches)], softness)
            pull = lasso * adam.step(ridge * planes + slope, pace)
            if max_weights is not None:
                if step % _RANKING_PERIOD == 0 and done < _FROZEN_FROM:
                    surplus = _surplus(planes, max_weights)
                # ``surplus`` is the latest ranking. At first its pull is gentle, so that a
                # weight can fight its way back in.
                if done < _ZEROED_FROM:
                    pull += surplus * np.float32(_LIMIT_PULL * pace * done**2)
                else:
                    pull[surplus] = np.inf
            if pulled:
                planes -= np.minimum(np.maximum(planes, -pull), pull)  # never past zero
        return Lists(planes, lists.outcomes)

    def _batches(
        self, outcomes: np.ndarray, row_weight: np.ndarray, size: int, most: int
    ) -> list[Batch]:
        """Deal the rows into batches, for lists with these outcomes.

        A batch's weighted loss estimates the mean loss. To steady that estimate, heavy rows
        and those of a rare class are split into lighter copies, which reach more batches.
        """
        rows = self.rows
        copies = np.ones(len(rows.y), dtype=np.int64)
        if len(copies) > size:
            class_sizes = np.bincount(rows.y)
            rarity = np.sqrt(class_sizes.max() / class_sizes[rows.y])
            heaviness = rows.weight / rows.weight.mean()
            # A row gets one more copy if it is twice as heavy as usual, or its class is four
            # times rarer than the commonest, and more beyond that.
            copies += (rarity // 2 + heaviness // 2).astype(np.int64)
        deck = self.rng.permutation(np.repeat(np.arange(len(copies)), copies))
        count = math.ceil(len(deck) / size)
        factor = count / rows.size / copies
        hands = (deck[i::count] for i in range(min(count, most)))
        by_class = (i[rows.y[i].argsort(kind="stable")] for i in hands)  # masks like long runs
        return [
            Batch.of(outcomes, rows.points[i], rows.y[i], row_weight[..., i] * factor[i])
            for i in by_class
        ]


class Objective(NamedTuple):
    """The cost of lists under one penalty, and the descent that lowers it."""

    descent: Descent
    penalty: Penalty

    def cost(self, lists: Lists) -> np.ndarray:
        """Return the cost of each list, from its hard score."""
        rows = self.descent.rows
        sizes = np.abs(lists.weights)
        penalties = self.penalty.ridge * sizes**2 / 2 + self.penalty.lasso * sizes
        return loss(signed_scores(lists, rows)) @ rows.weight + penalties.sum(axis=(1, 2))

    def descend(
        self,
        lists: Lists,
        max_weights: np.ndarray | None = None,
        heat: float = 1.0,
        effort: float = 1.0,
    ) -> Lists:
        """Return the lists, each moved downhill."""
        return self.descent.run(
            lists, self.penalty, max_weights=max_weights, heat=heat, effort=effort
        )

    def cheapest(self, *batches: Lists) -> Lists:
        """Return the list of least cost, as a batch of one."""
        lists = join(*batches)
        return lists.pick([self.cost(lists).argmin()])


class _Adam:
    """Steps along the running mean of the slope, over the root of its running mean square."""

    def __init__(self, values: np.ndarray) -> None:
        self.values = values
        self.mean = np.zeros_like(values)
        self.square = np.zeros_like(values)
        self.steps = 0

    def step(self, slope: np.ndarray, pace: float) -> np.ndarray:
        """Move the values, and return their stride: the movement for one unit of slope."""
        self.steps += 1
        self.mean += (1 - _MOMENTUM) * (slope - self.mean)
        self.square += max(1 - _MEMORY, 1 / self.steps) * (slope * slope - self.square)
        stride = pace / (np.sqrt(self.square) + 1e-9)  # a slope can be exactly zero
        self.values -= stride * self.mean
        return stride


def _surplus(planes: np.ndarray, max_weights: np.ndarray) -> np.ndarray:
    """Mark the weights that are not among the largest of their list."""
    sizes = np.abs(planes[..., :-1])
    ranked = np.sort(sizes.reshape(len(sizes), -1))
    least_kept = ranked[np.arange(len(sizes)), -max_weights]
    surplus = np.zeros(planes.shape, dtype=bool)
    surplus[..., :-1] = (sizes < least_kept[:, None, None]) | (sizes == 0)
    return surplus
