"""Logistic regression by Newton's method, as a source of directions for other searches.

The searches use the iterates, which scikit-learn's solver does not give.
The rows A end in a column of ones, and the loss is

    sum of weight * ln(1 + exp(-(2y - 1) <v, a>))  +  ridge * |v|^2 / 2.
"""

import numpy as np
from scipy.special import expit


def newton_path(
    A: np.ndarray, y: np.ndarray, weight: np.ndarray | float, ridge: float, steps: int
) -> np.ndarray:
    """Return the iterates from v = 0, one in a row. The first is Fisher's discriminant.

    >>> A = np.array([[-1.0, 1], [-1, 1], [-1, 1], [1, 1], [1, 1]])
    >>> v = newton_path(A, np.array([0, 0, 1, 0, 1]), 1.0, ridge=0, steps=5)[-1]
    >>> expit(A @ v).round(3)
    array([0.333, 0.333, 0.333, 0.5  , 0.5  ])
    """
    if A.shape[1] > len(A):  # it is quicker to work in the span of the rows
        basis = np.linalg.qr(A.T)[0]
        return newton_path(A @ basis, y, weight, ridge, steps) @ basis.T
    v = np.zeros(A.shape[1])
    path = []
    for _ in range(steps):
        p = expit(A @ v)
        gradient = (weight * (p - y)) @ A + ridge * v
        hessian = (A.T * (weight * p * (1 - p))) @ A + ridge * np.eye(len(v))
        v = v - np.linalg.solve(hessian, gradient)
        path.append(v)
    return np.array(path)
