"""# momentum"""

from collections.abc import Callable

import numpy as np

MINUTES = 15
POINTS = dict(examples=1, whole_path=0.5, no_momentum=1, gathers_speed=1, arguments=0.5, reference=1.5, edge_cases=1.5)


def momentum_descent(grad: Callable, w_0: np.ndarray, lr: Callable, nepochs: int, beta: float) -> np.ndarray:
    """Return the whole path of descent with momentum, with w_0 as its first row.

    grad     grad(w) returns the gradient at w, as a new array
    w_0      where to start: a float array of any length
    lr       lr(t) returns the size of step t (0 or more), for t = 0, 1, 2, ...
    nepochs  how many steps to take, which may be 0; the path has shape (nepochs + 1, len(w_0))
    beta     the share of the velocity that survives a step, from 0 to below 1

    The velocity starts at zero. Each step updates the velocity first, and then the weights.
    Take every step, even when the path has settled or is running away.
    """
    w = w_0
    velocity = np.zeros(len(w_0))
    path = [w]
    for t in range(nepochs):
        velocity = beta * velocity + grad(w)
        w = w - lr(t) * velocity
        path.append(w)
    return np.array(path)
