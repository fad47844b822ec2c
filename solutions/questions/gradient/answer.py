"""# the gradient by calculus"""

import numpy as np

from gdkit.data import Vector, model

MINUTES = 25
POINTS = dict(examples=2, perfect_fit=1, same_data=1, arguments=1)
POINTS |= dict(downhill=3, finite_differences=3, reference=3, edge_cases=4)


def gradient(w: Vector, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return two numbers: the derivatives of the average squared loss by w[0] and by w[1].

    w     a list or array of two numbers
    x, y  1-D float arrays of the same length, which may be any length from 1 up

    Use the formula that you derived. A difference quotient is not exact enough.
    """
    residuals = y - model(w, x)
    by_angle = -2 * residuals * np.cos(w[0] * x + w[1])
    return np.array([np.mean(by_angle * x), np.mean(by_angle)])
