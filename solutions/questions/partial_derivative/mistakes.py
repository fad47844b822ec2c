from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdkit.data import Vector
from solutions import partial_derivative


def _moved(point: Vector, var_idx: int, h: float) -> Any:
    return point + h * np.eye(len(point))[var_idx]


def central_difference(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """This is the central difference, which steps both ways. It is more accurate, but the forward one is due."""
    return (f(*_moved(point, var_idx, h)) - f(*_moved(point, var_idx, -h))) / (2 * h)


def half_step_central(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """This steps half of h each way. The forward quotient starts at the point and takes one whole step."""
    return central_difference(f, point, var_idx, h / 2)


def backward_difference(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """This is the backward difference. The forward one steps in the direction of h."""
    return partial_derivative(f, point, var_idx, -h)


def moves_every_coordinate(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """Every coordinate moves by h. A partial derivative holds all but one of them still."""
    return (f(*np.add(point, h)) - f(*point)) / h


def repeated_values(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """Every coordinate that equals the chosen one moves with it. Choose by position, not by value."""
    return (f(*(point + h * np.equal(point, point[var_idx]))) - f(*point)) / h


def index_off_by_one(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """It moves the coordinate before the one asked for. var_idx already counts from 0."""
    return partial_derivative(f, point, var_idx - 1, h)


def not_divided(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """This is the rise alone. A slope is the rise for each unit of run."""
    return partial_derivative(f, point, var_idx, h) * h


def missing_brackets(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """Only one of the two values is divided by h. Check the brackets."""
    return f(*_moved(point, var_idx, h)) - f(*point) / h


def nothing_subtracted(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """This is a height over the run. The rise is the difference between two heights."""
    return f(*_moved(point, var_idx, h)) / h


def replaced_not_moved(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """The coordinate is set to h. It should move by h from where it was."""
    return (f(*_moved(point, var_idx, h - point[var_idx])) - f(*point)) / h


def relative_step(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """The step is scaled by the coordinate. It should be h itself."""
    return partial_derivative(f, point, var_idx, h * point[var_idx])


def integer_input(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """When the point holds integers, so does an array made from it, and the fraction of h is lost."""
    moved = np.array(point)
    moved[var_idx] += h
    return (f(*moved) - f(*point)) / h


def same_point_twice(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """The result is always 0, so f sees the same point twice. Are two names sharing one list or array?"""
    return 0


def whole_gradient(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """It returns a quotient for every coordinate. Only the one for var_idx is due."""
    return [partial_derivative(f, point, k, h) for k in range(len(point))]
