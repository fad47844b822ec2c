"""# one example's gradient"""

import numpy as np

from gdkit.data import Vector

MINUTES = 10
POINTS = dict(examples=1, perfect_fit=0.5, direction=0.5, same_error=1, arguments=0.5, reference=1, edge_cases=1.5)


def linear_gradient(x: float, y: float, params: Vector) -> np.ndarray:
    """Return two numbers: the derivatives of one example's squared error by slope and by intercept.

    x, y    the example: two single numbers
    params  (slope, intercept), as a list, tuple or array

    Use calculus. A difference quotient is not exact enough.
    """
    slope, intercept = params
    error = slope * x + intercept - y
    return np.array([2 * error * x, 2 * error])
