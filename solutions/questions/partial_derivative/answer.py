"""# a partial derivative

In Python, `f(*point)` passes the entries of `point` as separate arguments: `f(*[2, 5])` is `f(2, 5)`.
"""

from collections.abc import Callable

from gdkit.data import Vector

MINUTES = 20
POINTS = dict(examples=1, flat=1, direction=1, linear=2, arguments=1, converges=2, forward_quotient=3, edge_cases=3)


def partial_derivative(f: Callable, point: Vector, var_idx: int, h: float) -> float:
    """Return one number: the forward difference quotient of f along one coordinate.

    f        takes the coordinates as separate arguments, so call it as f(*point)
    point    a list of numbers or a float array, of any length from 1 up
    var_idx  which coordinate moves, counting from 0
    h        how far it moves: never zero, but it may be tiny, large or negative
    """
    moved = list(point)
    moved[var_idx] += h
    return (f(*moved) - f(*point)) / h
