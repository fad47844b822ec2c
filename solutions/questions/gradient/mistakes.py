from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdkit.data import Vector
from solutions import avg_sq_loss, gradient, model


def _averaged(by_angle: np.ndarray, x: np.ndarray | float) -> Any:
    return [np.mean(by_angle * x), np.mean(by_angle)]


def _by_angle(w: Vector, x: np.ndarray, y: np.ndarray) -> Any:
    return -2 * (y - model(w, x)) * np.cos(w[0] * x + w[1])


def lost_chain_factor(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """A link of the chain rule is missing. The weights sit inside a sine: what does that contribute?"""
    return _averaged(-2 * (y - model(w, x)), x)


def lost_inner_derivative(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Both entries are the same. How fast does the angle change with each of the two weights?"""
    return _averaged(_by_angle(w, x, y), 1)


def inner_derivative_twice(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Both entries are the derivative by the first weight. How does the angle change with the second?"""
    return [gradient(w, x, y)[0]] * 2


def weight_for_input(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The angle is differentiated with respect to x. Here the data are fixed and the weights vary."""
    return _averaged(_by_angle(w, x, y), w[0])


def lost_residual(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The error itself has dropped out. What is left of a square after it is differentiated?"""
    return _averaged(-2 * np.cos(w[0] * x + w[1]), x)


def still_squared(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The error is still squared. Differentiating lowers a power."""
    return _averaged(_by_angle(w, x, y) * (y - model(w, x)), x)


def sine_not_differentiated(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The sine appears where its derivative should."""
    return _averaged(-2 * (y - model(w, x)) * model(w, x), x)


def wrong_angle(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The derivative of the sine is taken at the wrong angle: the second weight is missing from it."""
    return _averaged(-2 * (y - model(w, x)) * np.cos(w[0] * x), x)


def derivative_at_prediction(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The derivative of the sine is taken at the model's output. It belongs at the angle that goes in."""
    return _averaged(-2 * (y - model(w, x)) * np.cos(model(w, x)), x)


def derivative_in_residual(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The error is measured from the wrong curve. The chain rule leaves the inside of the square as it was."""
    slope = np.cos(w[0] * x + w[1])
    return _averaged(-2 * (y - slope) * slope, x)


def unsigned_slope(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The slope of the sine has lost its sign, as happens when it comes from a square root."""
    return _averaged(-2 * (y - model(w, x)) * abs(np.cos(w[0] * x + w[1])), x)


def product_of_means(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Factors are averaged separately and then multiplied. Multiply for each point, and average last."""
    return -2 * np.mean(y - model(w, x)) * np.array(_averaged(np.cos(w[0] * x + w[1]), x))


def averaged_too_early(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The first entry uses the average of x. Each point has its own x, so average last."""
    return _averaged(_by_angle(w, x, y), np.mean(x))


def not_averaged(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """It returns a gradient for every point. The loss is an average, and so is its gradient."""
    return [_by_angle(w, x, y) * x, _by_angle(w, x, y)]


def averaged_together(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The two derivatives are averaged into one number. Average over the points only."""
    return np.mean(gradient(w, x, y))


def n_minus_one(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """It divides by n - 1, as a sample variance does. The loss is a plain average."""
    return gradient(w, x, y) * len(x) / (len(x) - 1)


def first_point_only(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Only the first point counts. Is the `return` inside the loop?"""
    return gradient(w, x[:1], y[:1]) / len(x)


def last_point_only(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Only the last point counts. Does the loop add to its totals, or replace them?"""
    return gradient(w, x[-1:], y[-1:]) / len(x)


def skips_first_point(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The first point is left out. Positions start at 0."""
    return _averaged(_by_angle(w, x, y) * (np.arange(len(x)) > 0), x)


def skips_last_point(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The last point is left out. A range already stops one short of its end."""
    return _averaged(_by_angle(w, x, y) * (np.arange(len(x)) < len(x) - 1), x)


def normalised(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The direction is right, but it is scaled to length 1. A gradient also says how steep the slope is."""
    return gradient(w, x, y) / np.linalg.norm(gradient(w, x, y)) if avg_sq_loss(w, x, y) > 1e-20 else np.nan


def linear_model(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is the gradient for a straight line. The model here is a sine."""
    return _averaged(-2 * (y - w[0] * x - w[1]), x)
