from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from solutions import gradient_descent
from solutions.path_mistakes import path_mistakes

SHARED = path_mistakes(gradient_descent)


def restarts_each_step(grad: Callable, w_0: np.ndarray, lr: Callable, nepochs: int) -> ArrayLike:
    """Every step sets out from w_0. Each should set out from where the last one ended."""
    return [w_0] + [w_0 - lr(t) * grad(w_0) for t in range(nepochs)]


def step_from_start(grad: Callable, w_0: np.ndarray, lr: Callable, nepochs: int) -> ArrayLike:
    """The gradient is up to date, but each step is taken from w_0 and not from the current weights."""
    path = [w_0]
    for t in range(nepochs):
        path.append(w_0 - lr(t) * grad(path[-1]))
    return path


def one_coordinate_at_a_time(grad: Callable, w_0: np.ndarray, lr: Callable, nepochs: int) -> ArrayLike:
    """The gradient is recomputed after each coordinate moves. All coordinates should move together."""
    path = [w_0]
    for t in range(nepochs):
        w = path[-1].copy()
        for k in range(len(w)):
            w[k] -= lr(t) * grad(w)[k]
        path.append(w)
    return path
