from numpy.typing import ArrayLike

from gdkit.data import Vector
from solutions import linear_gradient


def _error(x: float, y: float, params: Vector) -> float:
    return params[0] * x + params[1] - y


def weight_for_input(x: float, y: float, params: Vector) -> ArrayLike:
    """The prediction is differentiated with respect to x. Here the example is fixed and the slope varies."""
    return [2 * _error(x, y, params) * params[0], 2 * _error(x, y, params)]


def lost_inner_derivative(x: float, y: float, params: Vector) -> ArrayLike:
    """Both entries are the same. How fast does the prediction change with each of the two parameters?"""
    return [2 * _error(x, y, params)] * 2


def inner_derivative_twice(x: float, y: float, params: Vector) -> ArrayLike:
    """Both entries are the derivative by the slope. How does the prediction change with the intercept?"""
    return [linear_gradient(x, y, params)[0]] * 2


def swapped_params(x: float, y: float, params: Vector) -> ArrayLike:
    """The slope and the intercept have changed places. The slope comes first."""
    return linear_gradient(x, y, params[::-1])


def swapped_data(x: float, y: float, params: Vector) -> ArrayLike:
    """x and y have changed places. The line takes x and predicts y."""
    return linear_gradient(y, x, params)


def missing_brackets(x: float, y: float, params: Vector) -> ArrayLike:
    """The intercept has the wrong sign in the error. Is the whole prediction subtracted, in brackets?"""
    return linear_gradient(x, y, [params[0], -params[1]])


def lost_intercept(x: float, y: float, params: Vector) -> ArrayLike:
    """The prediction leaves out the intercept."""
    return linear_gradient(x, y, [params[0], 0])


def still_squared(x: float, y: float, params: Vector) -> ArrayLike:
    """The error is still squared. Differentiating lowers a power."""
    return linear_gradient(x, y, params) * _error(x, y, params)


def unsigned_error(x: float, y: float, params: Vector) -> ArrayLike:
    """The error has lost its sign, which is what says whether the line is too high or too low."""
    return [2 * abs(_error(x, y, params)) * x, 2 * abs(_error(x, y, params))]


def lost_residual(x: float, y: float, params: Vector) -> ArrayLike:
    """The error itself has dropped out. What is left of a square after it is differentiated?"""
    return [2 * x, 2]
