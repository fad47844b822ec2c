import numpy as np
from numpy.typing import ArrayLike

from gdkit.data import Vector
from solutions import avg_sq_loss, model


def root_mean_square(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is the square root of the loss. The average of the squares is already the answer."""
    return np.sqrt(avg_sq_loss(w, x, y))


def absolute_error(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This averages the sizes of the errors. The loss averages their squares."""
    return np.mean(abs(y - model(w, x)))


def not_squared(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The errors are not squared, so those above and below the curve cancel."""
    return np.mean(y - model(w, x))


def doubled_not_squared(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The errors are doubled, not squared. A power is written with two stars."""
    return 2 * np.mean(y - model(w, x))


def squared_after_averaging(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The errors are averaged first and squared afterwards. Which should come first?"""
    return np.mean(y - model(w, x)) ** 2


def squared_after_summing(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The errors are added up before they are squared. Check where the brackets close."""
    return np.sum(y - model(w, x)) ** 2 / len(x)


def misplaced_square(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Only the prediction is squared, not the whole error. Check the brackets."""
    return np.mean(y - model(w, x) ** 2)


def difference_of_squares(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is a difference of squares, which is not the square of a difference."""
    return np.mean(y**2 - model(w, x) ** 2)


def norm_not_squared(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """A norm includes a square root, and the loss has none."""
    return np.linalg.norm(y - model(w, x)) / len(x)


def variance(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is the variance of the errors, which forgives a curve that is too high or too low everywhere."""
    return np.var(y - model(w, x))


def median_not_mean(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is the median of the squared errors. The loss is their mean."""
    return np.median((y - model(w, x)) ** 2)


def n_minus_one(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """It divides by n - 1, as a sample variance does. This is a plain average."""
    return np.sum((y - model(w, x)) ** 2) / (len(x) - 1)


def not_averaged(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """It returns a squared error for every point. The loss is one number for them all."""
    return (y - model(w, x)) ** 2


def first_point_only(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Only the first point counts. Is the `return` inside the loop?"""
    return (y - model(w, x))[0] ** 2 / len(x)


def last_point_only(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Only the last point counts. Does the loop add to its total, or replace it?"""
    return (y - model(w, x))[-1] ** 2 / len(x)


def skips_first_point(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The first point is left out. Positions start at 0."""
    return np.sum((y - model(w, x))[1:] ** 2) / len(x)


def skips_last_point(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The last point is left out. A range already stops one short of its end."""
    return np.sum((y - model(w, x))[:-1] ** 2) / len(x)


def every_pair_of_points(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Every y is compared with every prediction. A column and a row have been broadcast into a table."""
    return np.mean((y[:, None] - model(w, x)) ** 2)


def swapped_weights(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The two weights have changed places. The first is the one that multiplies x."""
    return avg_sq_loss(w[::-1], x, y)


def swapped_data(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """x and y have changed places. The model takes x and predicts y."""
    return avg_sq_loss(w, y, x)


def linear_model(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is the loss of a straight line. The predictions should come from `model`."""
    return np.mean((y - w[0] * x - w[1]) ** 2)


def phase_outside_sine(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The second weight is added outside the sine. The predictions should come from `model`."""
    return np.mean((y - np.sin(w[0] * x) - w[1]) ** 2)


def phase_inside_product(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The second weight is multiplied by the first. The predictions should come from `model`."""
    return avg_sq_loss([w[0], w[0] * w[1]], x, y)


def added_not_subtracted(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The prediction is added to y. An error is the gap between the two."""
    return avg_sq_loss(w, x, -y)
