"""# line search"""

from collections.abc import Callable

import numpy as np

from gdkit.data import Vector

MINUTES = 12
POINTS = dict(examples=1, hits_bottom=1.5, arguments=0.5, reference=1.5, edge_cases=1.5)


def line_search(loss: Callable, w: np.ndarray, direction: np.ndarray, step_sizes: Vector) -> float:
    """Return one number: the step size, of those given, that lands on the lowest loss.

    loss          takes one argument, an array of weights, and returns a float of any sign
    w, direction  float arrays of the same length; a step of size s adds s times direction to w
    step_sizes    a list or array of one or more numbers, of any sign and in any order

    Return the best of them even if it is worse than standing still. Any of a tie will do.
    """
    return min(step_sizes, key=lambda step: loss(w + step * direction))
