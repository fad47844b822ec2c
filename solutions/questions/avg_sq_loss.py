"""# the loss"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import array
from numpy.typing import ArrayLike

from gdkit.authoring import (
    Case,
    Draw,
    Wrong,
    arrays,
    counts,
    drawn,
    examples,
    listed,
    lists,
    mistake,
    numbers,
    same_signs,
    shaped,
)
from gdkit.lesson import Vector, model
from gdkit.lesson.laws import strict, tolerance_for

from .averaging_mistakes import averaging_mistakes
from .hidden_inputs import IDENTITY_ERROR, residual_terms, scatter, sine_data, sine_edges

MINUTES = 12
POINTS = dict(examples=1, perfect_fit=2, equal_misses=2, arguments=1)
POINTS |= dict(between_extremes=1, equal_weight=1, reference=2, edge_cases=2)
TOLERANCE = strict


def avg_sq_loss(w: Vector, x: np.ndarray, y: np.ndarray) -> float:
    """Return one number: the average squared error of the model with weights w.

    w     a list or array of two numbers
    x, y  1-D float arrays of the same length, which may be any length from 1 up
    """
    residuals = y - model(w, x)
    return np.mean(residuals**2)


# Public checks. Students receive these, so they never use the reference.


def missing_by(draw: Draw, miss: float) -> Case:
    """Draw data that lie `miss` away from the curve, above and below it in turn."""
    w = draw(lists(2))
    points = draw(counts)
    x = draw(arrays(points))
    misses = np.resize([miss, -miss], points)
    return Case(dict(w=w, x=x, y=model(w, x) + misses), expected=miss * miss)


@drawn(0.0, 0.5, -2.0, judge=same_signs)
def perfect_fit(draw: Draw, miss: float) -> Case:
    """Is zero on a perfect fit, and positive on any other"""
    return missing_by(draw, miss)


@drawn()
def equal_misses(draw: Draw) -> Case:
    """Is d² when every point misses by d"""
    return missing_by(draw, draw(numbers))


EXAMPLES = examples(
    dict(w=[0, 0], x=array([1.0, 2.0]), y=array([1.0, -3.0])),
    dict(w=[0, 0], x=array([1.0]), y=array([2.0])),
    dict(w=[1, 2], x=array([0.5]), y=array([-1.0])),
    dict(w=[2.0, 0.5], x=array([1.0, -2.0, 3.0]), y=array([0.5, 2.0, -1.0])),
    dict(w=array([-0.3, 1.0]), x=array([2.0, 0.1, -1.0, 4.0]), y=array([0.2, 0.7, 0.1, -0.9])),
)


# Hidden checks.


def solve(w: Any, x: np.ndarray, y: np.ndarray) -> Case:
    """Return the case for these arguments, with a tolerance that suits the size of their terms."""
    size = np.mean(residual_terms(w, x, y) ** 2)
    tolerance = tolerance_for(size) + IDENTITY_ERROR
    return Case(dict(w=w, x=x, y=y), avg_sq_loss(w, x, y), tolerance)


def is_between_extremes(case: Case, value: Any) -> None:
    """Require a result between the smallest and the largest squared error, as any average of them is."""
    w, x, y = case.arguments.values()
    squares = (y - model(w, x)) ** 2
    lowest = squares.min() - case.tolerance
    highest = squares.max() + case.tolerance
    if not lowest <= shaped(case, value) <= highest:
        raise Wrong(case.expected)


@listed(judge=is_between_extremes, hidden=True)
def between_extremes() -> Iterator[Case]:
    """Lies between the smallest and the largest squared error"""
    w = [1.0, 0.5]
    x = np.array([0.5, -1.0, 2.0])
    for misses in ([2, -3, 4], [0.1, -0.2, -0.3], [-20, 30, 10]):
        yield solve(w, x, model(w, x) + misses)


@listed(hidden=True)
def equal_weight() -> Iterator[Case]:
    """Counts every point equally, wherever it is in the data"""
    w = [0.5, 1.0]
    x = scatter(4).round(1)
    for misses in 3 * np.eye(4):  # each point in turn is the only one off the curve
        yield solve(w, x, model(w, x) + misses)


@drawn(2, 3, 5, hidden=True)
def reference(draw: Draw, points: int) -> Case:
    """Agrees with the reference"""
    return solve(**sine_data(draw, points))


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles integer weights, one point or many, and large and tiny values"""
    return (solve(**arguments) for arguments in sine_edges())


# Classic mistakes.


SHARED_MISTAKES = averaging_mistakes(avg_sq_loss)


@mistake
def root_mean_square(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is the square root of the loss. The average of the squares is already the answer."""
    return np.sqrt(avg_sq_loss(w, x, y))


@mistake
def absolute_error(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This averages the sizes of the errors. The loss averages their squares."""
    return np.mean(abs(y - model(w, x)))


@mistake
def not_squared(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The errors are not squared, so those above and below the curve cancel."""
    return np.mean(y - model(w, x))


@mistake
def doubled_not_squared(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The errors are doubled, not squared. A power is written with two stars."""
    return 2 * np.mean(y - model(w, x))


@mistake
def squared_after_averaging(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The errors are averaged first and squared afterwards. Which should come first?"""
    return np.mean(y - model(w, x)) ** 2


@mistake
def squared_after_summing(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The errors are added up before they are squared. Check where the brackets close."""
    return np.sum(y - model(w, x)) ** 2 / len(x)


@mistake
def misplaced_square(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Only the prediction is squared, not the whole error. Check the brackets."""
    return np.mean(y - model(w, x) ** 2)


@mistake
def difference_of_squares(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is a difference of squares, which is not the square of a difference."""
    return np.mean(y**2 - model(w, x) ** 2)


@mistake
def norm_not_squared(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """A norm includes a square root, and the loss has none."""
    return np.linalg.norm(y - model(w, x)) / len(x)


@mistake
def variance(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is the variance of the errors, which forgives a curve that is too high or too low everywhere."""
    return np.var(y - model(w, x))


@mistake
def median_not_mean(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is the median of the squared errors. The loss is their mean."""
    return np.median((y - model(w, x)) ** 2)


@mistake
def not_averaged(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """It returns a squared error for every point. The loss is one number for them all."""
    return (y - model(w, x)) ** 2


@mistake
def every_pair_of_points(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Every y is compared with every prediction. Are there two loops, or a column and a row that broadcast?"""
    return np.mean((y[:, None] - model(w, x)) ** 2)


@mistake
def swapped_weights(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The two weights have changed places. The first is the one that multiplies x."""
    return avg_sq_loss(w[::-1], x, y)


@mistake
def swapped_data(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """x and y have changed places. The model takes x and predicts y."""
    return avg_sq_loss(w, y, x)


@mistake
def linear_model(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is the loss of a straight line. The predictions should come from `model`."""
    return np.mean((y - w[0] * x - w[1]) ** 2)


@mistake
def phase_outside_sine(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The second weight is added outside the sine. The predictions should come from `model`."""
    return np.mean((y - np.sin(w[0] * x) - w[1]) ** 2)


@mistake
def phase_inside_product(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The second weight is multiplied by the first. The predictions should come from `model`."""
    return avg_sq_loss([w[0], w[0] * w[1]], x, y)


@mistake
def added_not_subtracted(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The prediction is added to y. An error is the gap between the two."""
    return avg_sq_loss(w, x, -y)
