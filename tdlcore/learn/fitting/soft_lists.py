"""The score of a list, its loss, and the gradient of that loss, for many lists at once.

Term i has the excess ``z_i = <w_i, x> - theta_i``. A row's *signed score* is positive if the
list gives the row its own label. Work back from the default, a term s + 1 that always fires.
Call a term *right* if it has the row's label. The score in favour of term i's side is

    a_(s+1) = infinity,      a_i = max(z_i, +-a_(i+1)),

with + if terms i and i + 1 are both right or both wrong, and - if the list *turns* there.
The signed score is ``a_1`` if the first term is right, and ``-a_1`` if not. Descent needs a
soft maximum, ``t ln(e^(a/t) + e^(b/t))``, whose softness is t.
"""

from typing import Any, NamedTuple

import numpy as np

from tdlcore.learn.fitting.training_rows import TrainingRows

_BLOCK_ROWS = 2048  # that are scored together: few enough to stay in the cache
_LARGEST_EXPONENT = 80  # in float32, exp overflows from 88 on
_CERTAIN = 40  # a signed score of this size gives a belief of 0 or 1, for all purposes


class Lists(NamedTuple):
    """A batch of lists of s terms. A plane is a test's weights, then minus its threshold."""

    planes: np.ndarray  # (lists, s, n + 1)
    outcomes: np.ndarray  # (lists, s + 1): the labels of the terms, and then the default

    @property
    def length(self) -> int:
        """The number s of terms."""
        return self.planes.shape[1]

    @property
    def weights(self) -> np.ndarray:
        """The (lists, s, n) weights, as a view of the planes."""
        return self.planes[..., :-1]

    @property
    def weight_counts(self) -> np.ndarray:
        """The number of non-zero weights in each list."""
        return np.count_nonzero(self.weights, axis=(1, 2))

    def pick(self, which: np.ndarray | list[Any]) -> "Lists":
        """Return copies of the lists with these indices."""
        return Lists(self.planes[which], self.outcomes[which])

    def without_each_term(self) -> "Lists":
        """Return the first list without its first term, without its second, and so on."""
        shorter = (
            without_term(self.planes[0], self.outcomes[0], i) for i in range(self.length)
        )
        return Lists(*map(np.array, zip(*shorter)))


def without_term(
    planes: np.ndarray, outcomes: np.ndarray, i: int
) -> tuple[np.ndarray, np.ndarray]:
    """Delete term i. If the last term then only repeats the default, that takes i's label."""
    left = np.delete(outcomes, i)
    if len(left) > 1 and left[-1] == left[-2]:
        left[-1] = outcomes[i]
    return np.delete(planes, i, axis=0), left


def join(*batches: Lists) -> Lists:
    """Return all these lists, which have one length, as one batch."""
    return Lists(*map(np.concatenate, zip(*batches)))


def scores(excess: np.ndarray, outcomes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the (..., m) signed scores, from (..., s, m) excesses and (..., s + 1) outcomes.

    >>> excess = np.array([[2.0, -1.0, -3.0], [5.0, 4.0, -2.0]])
    >>> scores(excess, np.array([0, 1, 0]), y=np.array([1, 1, 0]))
    array([-2.,  1.,  2.])
    """
    signs = np.where(outcomes[..., None] == y, *np.array([1, -1], excess.dtype))
    score = signs[..., -1, :] * np.inf
    for i in reversed(range(excess.shape[-2])):
        score = signs[..., i, :] * np.maximum(excess[..., i, :], signs[..., i, :] * score)
    return score


def signed_scores(lists: Lists, rows: TrainingRows) -> np.ndarray:
    """Return the (lists, m) scores in favour of each row's own label."""
    blocks = (slice(i, i + _BLOCK_ROWS) for i in range(0, len(rows.y), _BLOCK_ROWS))
    return np.hstack(
        [scores(lists.planes @ rows.points[b].T, lists.outcomes, rows.y[b]) for b in blocks]
    )


def belief(signed_score: np.ndarray) -> np.ndarray:
    """Return the logistic function p of the signed score: the probability of the true label."""
    return 1 / (1 + np.exp(-signed_score.clip(-_CERTAIN, _CERTAIN)))


def loss(signed_score: np.ndarray) -> np.ndarray:
    """Return ``4 (1 - p^(1/4))`` for the belief p: like ``-ln p`` near 1, but at most 4.

    A row on a plane, which is only just an error, has a loss of 0.64.
    """
    return 4 * (1 - np.sqrt(np.sqrt(belief(signed_score))))


class Batch(NamedTuple):
    """Some rows, made ready for the gradient of lists with given outcomes."""

    points: np.ndarray  # (rows, n + 1)
    sign: np.ndarray  # (lists, rows), as ``sides`` gives it
    turns: np.ndarray
    signed_weight: np.ndarray  # each row's weight, times that sign

    @classmethod
    def of(
        cls, outcomes: np.ndarray, points: np.ndarray, y: np.ndarray, row_weight: np.ndarray
    ) -> "Batch":
        sign, turns = sides(outcomes, y)
        return cls(points, sign, turns, sign * row_weight.astype(points.dtype))


def gradient(planes: np.ndarray, batch: Batch, softness: float) -> np.ndarray:
    """Return the gradient of the weighted loss of the soft score, in the shape of the planes.

    It is the chain rule: from the loss to the score ``a_1``, from there to each excess, and
    from an excess to its plane. Arrays inside have the axes (term, list, row).
    """
    count, s, width = planes.shape
    by_term = (planes / softness).transpose(1, 0, 2).reshape(s * count, width)
    odds, shares = soft_maxima((by_term @ batch.points.T).reshape(s, count, -1), batch.turns)
    p = 1 / (1 + np.exp(np.log(odds) * (batch.sign * -softness)))
    by_score = (p - 1) * np.sqrt(np.sqrt(p)) * batch.signed_weight  # the loss's derivative
    by_excess = share_out(by_score, shares, batch.turns)
    by_plane = by_excess.reshape(s * count, -1) @ batch.points
    return by_plane.reshape(s, count, width).transpose(1, 0, 2)


def sides(outcomes: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sign that makes ``a_1`` each row's signed score, and where the lists turn.

    The turns have the terms on their first axis. With two labels they are the same for all
    rows, which is much quicker.
    """
    sign = np.where(outcomes[..., :1] == y, np.float32(1), np.float32(-1))
    right = outcomes.T[..., None] == (y if max(y.max(), outcomes.max()) > 1 else 0)
    return sign, right[1:] != right[:-1]


def soft_maxima(excess: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return ``e^(a_1)`` at softness 1, and each term's share ``d a_i / d z_i`` of its maximum.

    In terms of the odds ``e^a``, a soft maximum is a sum, and a change of sign is a
    reciprocal. To save memory, the shares are written over the excesses.
    """
    shares = np.exp(excess.clip(-_LARGEST_EXPONENT, _LARGEST_EXPONENT, out=excess), out=excess)
    odds = np.full_like(shares[0], np.exp(_LARGEST_EXPONENT))  # of the default
    for i in reversed(range(len(turns))):
        np.reciprocal(odds, out=odds, where=turns[i])
        odds += shares[i]
        shares[i] /= odds
    return odds, shares


def share_out(slope: np.ndarray, shares: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """Return the derivative by each excess, given ``slope``, the derivative by ``a_1``.

    Each term takes its share, and passes on the rest, with the sign changed at a turn. The
    result is written over the shares.
    """
    for i, turn in enumerate(turns[:-1]):
        shares[i] *= slope
        slope -= shares[i]
        np.negative(slope, out=slope, where=turn)
    shares[-1] *= slope
    return shares


def with_last_test_reversed(
    planes: np.ndarray, outcomes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Write "if t then a, else b" as "if not t then b, else a"."""
    *earlier, last_label, default = outcomes
    opposite = 0 - planes[-1]  # a plain minus sign would give weights of -0.0
    return np.vstack([planes[:-1], opposite]), np.array([*earlier, default, last_label])
