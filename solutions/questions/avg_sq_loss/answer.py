"""# the loss"""

import numpy as np

from gdkit.data import Vector, model

MINUTES = 12
POINTS = dict(examples=1, perfect_fit=2, equal_misses=2, arguments=1)
POINTS |= dict(between_extremes=1, equal_weight=1, reference=2, edge_cases=2)


def avg_sq_loss(w: Vector, x: np.ndarray, y: np.ndarray) -> float:
    """Return one number: the average squared error of the model with weights w.

    w     a list or array of two numbers
    x, y  1-D float arrays of the same length, which may be any length from 1 up
    """
    residuals = y - model(w, x)
    return np.mean(residuals**2)
