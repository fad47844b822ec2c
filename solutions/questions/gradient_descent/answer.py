"""# gradient descent"""

from collections.abc import Callable

import numpy as np

MINUTES = 20
POINTS = dict(examples=1, whole_path=0.5, downhill=1, steady_rate=1.5, arguments=0.5, reference=2, edge_cases=1.5)


def gradient_descent(grad: Callable, w_0: np.ndarray, lr: Callable, nepochs: int) -> np.ndarray:
    """Return the whole path, of shape (nepochs + 1, len(w_0)), with w_0 as its first row.

    grad     grad(w) returns the gradient at w, as a new array
    w_0      where to start: a float array of any length
    lr       lr(t) returns the size of step t (0 or more), for t = 0, 1, 2, ...
    nepochs  how many steps to take, which may be 0

    Take every step, even when the path has settled or is running away.
    """
    w = w_0
    path = [w]
    for t in range(nepochs):
        w = w - lr(t) * grad(w)
        path.append(w)
    return np.array(path)
