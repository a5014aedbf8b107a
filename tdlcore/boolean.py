"""Boolean functions: truth tables, disjunctive normal forms and classical constructions.

A function of n bits is its truth table, an array of 2^n labels, one for each row of
``cube(n)``. The *code* of a table is the integer whose bit i is the label of row i.
Whatever lists the whole cube takes n up to 20. The decision lists for parity need no cube,
and take n up to 1,000.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tdlcore._checks import as_labels, as_points, check_count
from tdlcore.models import DecisionList, MultilevelFunction, ThresholdNetwork

__all__ = [
    "DNF",
    "code_of",
    "cube",
    "from_code",
    "inner_product",
    "majority",
    "multiplexer",
    "parity",
    "parity_list",
    "parity_list_from_origin",
    "symmetric",
    "to_multilevel",
]

MAX_BITS = 20  # cube(20) takes 168 MB
MAX_DNF_BITS = 16  # a DNF made from a table has up to 2^n terms, each a Python tuple
MAX_LIST_BITS = 1000


def cube(n: int) -> np.ndarray:
    """Return the 2^n points of {0, 1}^n: column j of row i is bit j of i. Needs n <= 20.

    >>> cube(2).tolist()
    [[0, 0], [1, 0], [0, 1], [1, 1]]
    """
    return (np.arange(1 << _bits(n))[:, None] >> np.arange(n)) & 1


def from_code(code: int, n: int) -> np.ndarray:
    """Return the truth table on n bits whose row i has bit i of ``code`` as its label.

    >>> from_code(6, 2)
    array([0, 1, 1, 0])
    """
    rows = 1 << _bits(n)
    if not isinstance(code, Integral) or code < 0 or int(code).bit_length() > rows:
        raise ValueError(f"a code on {n} bits must be an integer from 0 to 2^{rows} - 1")
    packed = np.frombuffer(int(code).to_bytes((rows + 7) // 8, "little"), dtype=np.uint8)
    return np.unpackbits(packed, count=rows, bitorder="little").astype(np.int64)


def code_of(table: ArrayLike) -> int:
    """Return the sum of 2^i over the rows i of label 1: the inverse of ``from_code``.

    >>> code_of(majority(3))
    232
    """
    labels, _ = _as_table(table)
    return int.from_bytes(np.packbits(labels, bitorder="little").tobytes(), "little")


def symmetric(values: ArrayLike) -> np.ndarray:
    """Return the truth table on ``len(values) - 1`` bits that is ``values[k]`` on k ones.

    >>> symmetric([1, 0, 0, 1])  # all three bits are equal
    array([1, 0, 0, 0, 0, 0, 0, 1])
    """
    labels = as_labels(values, "values", np.size(values))
    return labels[cube(len(labels) - 1).sum(axis=1)]


def parity(n: int) -> np.ndarray:
    """Return the truth table that is 1 where an odd number of the n bits are 1.

    >>> parity(2)
    array([0, 1, 1, 0])
    """
    return symmetric(np.arange(_bits(n) + 1) % 2)


def majority(n: int) -> np.ndarray:
    """Return the truth table that is 1 where more than half of the n bits are 1.

    >>> majority(3)
    array([0, 0, 0, 1, 0, 1, 1, 1])
    """
    return symmetric(2 * np.arange(_bits(n) + 1) > n)


def inner_product(k: int) -> np.ndarray:
    """Return the truth table of <a, b> mod 2 on 2k bits: first those of a, then those of b.

    Every list for it has at least 2^(k/2) - 1 terms. Needs k <= 10.

    >>> inner_product(1)
    array([0, 0, 0, 1])
    """
    check_count(k, "k, the number of pairs,", 0, most=MAX_BITS // 2)
    return (cube(k) @ cube(k).T).ravel() % 2


def multiplexer(k: int) -> np.ndarray:
    """Return the truth table on k + 2^k bits whose first k say which of the others to copy.

    Those k bits are a number in binary, with the lowest bit first. Needs k <= 4.

    >>> multiplexer(1)
    array([0, 0, 1, 0, 0, 1, 1, 1])
    """
    check_count(k, "k, the number of address bits,", 0, most=4)
    rows = np.arange(2 ** (k + 2**k))
    return rows >> (k + rows % 2**k) & 1


def parity_list(n: int) -> DecisionList:
    """Return parity as the n terms ``(x1 + ... + xn >= k - 1/2, k mod 2)``, k = n, ..., 1.

    >>> parity_list(3)
    if x1 + x2 + x3 >= 2.5 then 1
    else if x1 + x2 + x3 >= 1.5 then 0
    else if x1 + x2 + x3 >= 0.5 then 1
    else 0
    """
    k = np.arange(_bits(n, MAX_LIST_BITS), 0, -1)
    return DecisionList(np.ones((n, n), dtype=np.int64), k - 0.5, k % 2)


def parity_list_from_origin(n: int) -> DecisionList:
    """Return the list of Anthony's talk, which cuts off one layer at a time, from 0 up.

    Term k = 1, ..., n is ``(x1 + ... + xn <= k - 1/2, (k - 1) mod 2)``. This is parity for
    even n. For odd n it is wrong at the point of all ones, and only there.

    >>> parity_list_from_origin(2)
    if -x1 - x2 >= -0.5 then 0
    else if -x1 - x2 >= -1.5 then 1
    else 0
    """
    k = np.arange(_bits(n, MAX_LIST_BITS))
    return DecisionList(-np.ones((n, n), dtype=np.int64), -k - 0.5, k % 2)


def to_multilevel(table: ArrayLike) -> MultilevelFunction:
    """Return a truth table as a function of at most 2^n - 1 levels.

    The weights 1, 2, ..., 2^(n-1) of Bohossian and Bruck send each point to its row
    number, and a plane stands wherever the table changes from one row to the next.

    >>> to_multilevel([0, 1, 1, 0])
    t = x1 + 2*x2
    0 if t < 0.5
    1 if 0.5 <= t < 2.5
    0 if 2.5 <= t
    """
    labels, n = _as_table(table)
    last = np.flatnonzero(np.diff(labels))
    return MultilevelFunction(1 << np.arange(n), last + 0.5, [*labels[last], labels[-1]])


@dataclass(frozen=True, repr=False)
class DNF:
    """A disjunction of conjunctions of literals, on n bits.

    Parameters
    ----------
    terms : collections of integers
        Each is one conjunction, in which j stands for xj and -j for its negation, with j
        from 1 to n. An empty conjunction is true, and an empty disjunction is false.
    n : int

    Examples
    --------
    >>> f = DNF([[1, -2], [3]], n=3)
    >>> f
    (x1 and not x2) or (x3)
    >>> f.to_network()
    h1 = [x1 - x2 >= 1]
    h2 = [x3 >= 1]
    output = [h1 + h2 >= 0.5]
    """

    terms: tuple[tuple[int, ...], ...]
    n: int

    def __init__(self, terms: Iterable[Iterable[int]], n: int) -> None:
        if not isinstance(terms, Iterable):
            raise ValueError(f"terms must be a collection of conjunctions, not {terms!r}")
        object.__setattr__(self, "n", _bits(n, MAX_LIST_BITS))
        object.__setattr__(self, "terms", tuple(_conjunction(term, n) for term in terms))

    @classmethod
    def from_table(cls, table: ArrayLike) -> Self:
        """Return the DNF with one full conjunction for each true row. Needs n <= 16."""
        labels, n = _as_table(table, MAX_DNF_BITS)
        return cls(((2 * cube(n)[labels == 1] - 1) * np.arange(1, n + 1)).tolist(), n)

    def __len__(self) -> int:
        return len(self.terms)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the truth value, 0 or 1, of each row of bits."""
        points = as_points(X, self.n)
        bits = as_labels(points.ravel(), "X", points.size).reshape(points.shape)
        labels = np.zeros(len(bits), dtype=np.int64)
        for term in self.terms:
            literals = np.array(term, dtype=np.int64)
            labels |= (bits[:, abs(literals) - 1] == (literals > 0)).all(axis=1)
        return labels

    def to_list(self) -> DecisionList:
        """Return the list, equal on the cube, with a term of label 1 for each conjunction.

        A plain variable has weight 1 and a negated one -1. The threshold is the number of
        plain variables.
        """
        weights = np.zeros((len(self), self.n), dtype=np.int64)
        for row, term in zip(weights, self.terms):
            row[[abs(j) - 1 for j in term]] = np.sign(term)
        return DecisionList(weights, (weights > 0).sum(axis=1), [1] * len(self))

    def to_network(self) -> ThresholdNetwork:
        """Return the network, equal on the cube, with a hidden unit for each conjunction."""
        f = self.to_list()
        return ThresholdNetwork(f.weights, f.thresholds, [1] * len(self), 0.5)

    def __repr__(self) -> str:
        words = ([f"x{j}" if j > 0 else f"not x{-j}" for j in term] for term in self.terms)
        return " or ".join(f"({' and '.join(w) or 'true'})" for w in words) or "false"


def _bits(n: int, limit: int = MAX_BITS) -> int:
    check_count(n, "n, the number of bits,", 0, most=limit)
    return int(n)


def _as_table(table: ArrayLike, limit: int = MAX_BITS) -> tuple[np.ndarray, int]:
    rows = np.size(table)
    if rows.bit_count() != 1:
        raise ValueError(f"a truth table has 2^n rows, not {rows}")
    n = _bits(rows.bit_length() - 1, limit)
    return as_labels(table, "table", rows), n


def _conjunction(term: Iterable[int], n: int) -> tuple[int, ...]:
    if not isinstance(term, Iterable):
        raise ValueError(f"a conjunction is a collection of literals, not {term!r}")
    literals = list(term)
    for j in literals:
        if not isinstance(j, Integral) or not 1 <= abs(j) <= n:
            raise ValueError(f"a literal is j or -j with j from 1 to {n}, not {j!r}")
    distinct = set(map(int, literals))
    for j in distinct:
        if -j in distinct:
            raise ValueError(f"a conjunction holds both x{abs(j)} and its negation")
    return tuple(sorted(distinct, key=abs))
