"""The score of a list, its loss, and the gradient of that loss, for many lists at once.

Term i has the excess ``z_i = <w_i, x> - theta_i``. A row's *signed score* is positive if the
list gives the row its own label. Work back from the default, a term s + 1 that always fires.
Call a term *right* if it has the row's label. The score in favour of term i's side is

    a_(s+1) = infinity,      a_i = max(z_i, +-a_(i+1)),

with + if terms i and i + 1 are both right or both wrong, and - if the list *turns* there.
The signed score is ``a_1`` if the first term is right, and ``-a_1`` if not. Descent needs a
soft maximum, ``t ln(e^(a/t) + e^(b/t))``, whose temperature is t.
"""

from typing import Any, NamedTuple

import numpy as np

_LARGEST_EXPONENT = 80  # in float32, exp overflows from 88 on
_CERTAIN = 40  # a signed score of this size gives a probability of 0 or 1, for all purposes


class Lists(NamedTuple):
    """A list of s terms or, along a first axis, a batch of such lists.

    A plane is a test's weights, and then minus its threshold.
    """

    planes: np.ndarray  # (..., s, n + 1)
    outcomes: np.ndarray  # (..., s + 1): the labels of the terms, and then the default

    @classmethod
    def batch(cls, *lists: tuple[np.ndarray, np.ndarray]) -> "Lists":
        """Return single lists of one length as a batch."""
        return cls(*map(np.array, zip(*lists)))

    @property
    def length(self) -> int:
        """The number s of terms."""
        return self.planes.shape[-2]

    @property
    def weights(self) -> np.ndarray:
        """The (..., s, n) weights, as a view of the planes."""
        return self.planes[..., :-1]

    @property
    def size(self) -> Any:
        """The number of weights that are not 0, in each list."""
        return (self.weights != 0).sum(axis=(-2, -1))

    def pick(self, which: Any) -> "Lists":
        """Return the list, or the lists, at this index of a batch."""
        return Lists(self.planes[which], self.outcomes[which])

    def with_term(self, i: Any, plane: np.ndarray, label: int) -> "Lists":
        """Return a single list with a new term at place i."""
        return Lists(np.insert(self.planes, i, plane, 0), np.insert(self.outcomes, i, label))

    def without_term(self, i: int) -> "Lists":
        """Delete term i. If the last term then repeats the default, that takes i's label."""
        left = np.delete(self.outcomes, i)
        if len(left) > 1 and left[-1] == left[-2]:
            left[-1] = self.outcomes[i]
        return Lists(np.delete(self.planes, i, axis=0), left)

    def with_last_test_reversed(self) -> "Lists":
        """Write "if t then a, else b" as "if not t then b, else a"."""
        *earlier, label, default = self.outcomes
        opposite = 0 - self.planes[-1]  # a plain minus sign would give weights of -0.0
        return Lists(np.vstack([self.planes[:-1], opposite]), np.r_[*earlier, default, label])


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


def probability(signed_score: np.ndarray) -> np.ndarray:
    """Return the logistic function p of the signed score: the probability of the true label."""
    return 1 / (1 + np.exp(-signed_score.clip(-_CERTAIN, _CERTAIN)))


def loss(signed_score: np.ndarray) -> np.ndarray:
    """Return ``4 (1 - p^(1/4))`` for the probability p: like ``-ln p`` near 1, but at most 4.

    A row on a plane, which is only just an error, has a loss of 0.64. ``newton`` uses
    other powers of p.
    """
    return 4 * (1 - np.sqrt(np.sqrt(probability(signed_score))))


def gradient(
    planes: np.ndarray,
    temperature: float,
    points: np.ndarray,
    weight: np.ndarray,
    sign: np.ndarray,
    turns: np.ndarray,
) -> np.ndarray:
    """Return the gradient of the weighted loss of the soft score, for a batch of lists.

    It is the chain rule: from the loss to the score ``a_1``, from there to each excess, and
    from an excess to its plane. Arrays inside have the axes (term, list, row).
    """
    count, s, width = planes.shape
    by_term = (planes / temperature).swapaxes(0, 1).reshape(-1, width)
    excess = (by_term @ points.T).reshape(s, count, -1)
    excess.clip(-_LARGEST_EXPONENT, _LARGEST_EXPONENT, out=excess)
    odds, shares = soft_maxima(excess, turns)
    p = 1 / (1 + np.exp(np.log(odds) * (sign * -temperature)))
    by_excess = share_out((p - 1) * np.sqrt(np.sqrt(p)) * sign * weight, shares, turns)
    return (by_excess.reshape(s * count, -1) @ points).reshape(s, count, width).swapaxes(0, 1)


def sides(outcomes: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sign that makes ``a_1`` each row's signed score, and where the lists turn.

    The turns have the terms on their first axis. With two labels they are the same for all
    rows, which is much quicker.
    """
    sign = np.where(outcomes[..., :1] == y, np.float32(1), np.float32(-1))
    right = outcomes.T[..., None] == (y if max(y.max(), outcomes.max()) > 1 else 0)
    return sign, right[1:] != right[:-1]


def soft_maxima(excess: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return ``e^(a_1)`` at temperature 1, and each term's share ``d a_i / d z_i``.

    In terms of the odds ``e^a``, a soft maximum is a sum, and a change of sign is a
    reciprocal. The excesses must be clipped. To save memory, the shares are written over them.
    """
    shares = np.exp(excess, out=excess)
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
