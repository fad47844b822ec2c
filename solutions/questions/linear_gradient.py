"""# one example's gradient"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy import array
from numpy.typing import ArrayLike

from gdkit.authoring import (
    Case,
    Draw,
    Sketch,
    Trial,
    drawn,
    examples,
    is_zero_only_when_due,
    listed,
    lists,
    mistake,
    numbers,
    same_signs,
)
from gdkit.lesson import Vector
from gdkit.lesson.laws import CALCULUS_HINTS, strict, tolerance_for
from gdkit.lesson.sketches import two_arrows

from .hidden_inputs import positive_decimals, scatter

MINUTES = 10
POINTS = dict(examples=1, perfect_fit=0.5, direction=0.5, same_error=1, arguments=0.5, reference=1, edge_cases=1.5)
TOLERANCE = strict


def linear_gradient(x: float, y: float, params: Vector) -> np.ndarray:
    """Return two numbers: the derivatives of one example's squared error by slope and by intercept.

    x, y    the example: two single numbers
    params  (slope, intercept), as a list, tuple or array

    Use calculus. An estimate from nearby points is not exact enough.
    """
    slope, intercept = params
    error = slope * x + intercept - y
    return np.array([2 * error * x, 2 * error])


# Public checks. Students receive these, so they never use the reference.


def moved_together(draw: Draw, known: Case) -> Case:
    """Draw a tilt and a lift for both the line and the example, which leave the error as it was."""
    x, y, (slope, intercept) = known.arguments.values()
    tilt = draw(numbers)
    lift = draw(numbers)
    moved_params = [round(float(slope + tilt), 2), round(float(intercept + lift), 2)]
    moved_y = round(y + tilt * x + lift, 3)
    return Case(dict(x=x, y=moved_y, params=moved_params), known.expected)


@drawn(0, 2, judge=is_zero_only_when_due)
def perfect_fit(draw: Draw, example: int) -> Case:
    """Is zero when the line passes through the example, and only then"""
    return moved_together(draw, EXAMPLES[example])


@drawn(0, 1, judge=same_signs)
def direction(draw: Draw, example: int) -> Case:
    """Has the right signs"""
    return moved_together(draw, EXAMPLES[example])


@drawn()
def same_error(draw: Draw) -> Case:
    """Stays right when the line and the example move together"""
    known = draw(st.sampled_from(EXAMPLES[:-1]))
    return moved_together(draw, known)


def sketch(trial: Trial) -> Sketch:
    """Draw a wrong gradient beside the right one, on a map of how far the line is from the example."""
    x, y, params = trial.case.arguments.values()

    def distance(slope: np.ndarray, intercept: np.ndarray) -> np.ndarray:
        return abs(y - intercept - slope * x)

    return two_arrows(trial.yours, trial.case.expected, params, distance)


EXAMPLES = examples(
    dict(x=3, y=5, params=[2, 4]),
    dict(x=-2.0, y=1.0, params=[0.5, -1.0]),
    dict(x=2.0, y=7.0, params=[3.0, 1.0]),
    dict(x=0.3, y=-0.7, params=array([1.5, 0.1])),
    dict(x=-1.5, y=-4.0, params=(1, 2)),
    dict(x=0, y=1, params=[2, 3]),
    dict(x=0.7, y=1e6, params=[0.3, 1.1]),  # an estimate loses digits here
)
HINTS = CALCULUS_HINTS


# Hidden checks.


def solve(x: float, y: float, params: Any) -> Case:
    """Return the case for these arguments, with a tolerance for each entry that suits the size of its terms."""
    slope, intercept = params
    terms = 2 * (abs(slope * x) + abs(intercept) + abs(y))
    tolerance = tolerance_for(terms * np.array([abs(x), 1]))
    return Case(dict(x=x, y=y, params=params), linear_gradient(x, y, params), tolerance)


@drawn((1, 1), (-1, 1), (1, -1), hidden=True)
def reference(draw: Draw, signs: tuple[int, int]) -> Case:
    """Agrees with the reference"""
    x_sign, y_sign = signs
    x, y, slope, intercept = draw(lists(4, positive_decimals, unique=True))
    far_y = y + 20  # beyond any prediction
    return solve(x_sign * x, y_sign * far_y, [slope, intercept])


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles integers, zeros, lists, tuples and arrays, and large and tiny values"""
    for params in ([1, 2], (3, -1), np.array([2, 1]), [0, 0], [0.7, 0.7], (-0.3, -1.1), scatter(2)):
        yield solve(0.3, 1.9, params)
    for x, y in ((0, 3), (3, 0), (0.0, 0.0), (1, 1), (-50, -1493), (49, 1477), (2.3, 2.3), (3.1e7, -1.7e9)):
        yield solve(x, y, [0.3192, -0.1145])
    yield solve(3, 5, [1, 1])
    yield solve(1.7, -0.9, (scatter(2) * 1e8).tolist())
    yield solve(0.7, 1.3e-7, (scatter(2) * 1e-7).tolist())
    yield solve(0.7, 1.3e-40, (scatter(2) * 1e-40).tolist())
    yield solve(0.7, 1.3e40, (scatter(2) * 1e40).tolist())
    yield solve(2.0, 7.000001, [3.0, 1.0])  # nearly a perfect fit
    yield solve(1.3e-6, 0.7, scatter(2).tolist())


# Classic mistakes.


def _error(x: float, y: float, params: Vector) -> float:
    return params[0] * x + params[1] - y


@mistake
def weight_for_input(x: float, y: float, params: Vector) -> ArrayLike:
    """The prediction is differentiated with respect to x. Here the example is fixed and the slope varies."""
    return [2 * _error(x, y, params) * params[0], 2 * _error(x, y, params)]


@mistake
def lost_inner_derivative(x: float, y: float, params: Vector) -> ArrayLike:
    """Both entries are the same. How fast does the prediction change with each of the two parameters?"""
    return [2 * _error(x, y, params)] * 2


@mistake
def inner_derivative_twice(x: float, y: float, params: Vector) -> ArrayLike:
    """Both entries are the derivative by the slope. How does the prediction change with the intercept?"""
    return [linear_gradient(x, y, params)[0]] * 2


@mistake
def swapped_params(x: float, y: float, params: Vector) -> ArrayLike:
    """The slope and the intercept have changed places. The slope comes first."""
    return linear_gradient(x, y, params[::-1])


@mistake
def swapped_data(x: float, y: float, params: Vector) -> ArrayLike:
    """x and y have changed places. The line takes x and predicts y."""
    return linear_gradient(y, x, params)


@mistake
def missing_brackets(x: float, y: float, params: Vector) -> ArrayLike:
    """The intercept has the wrong sign in the error. Is the whole prediction subtracted, in brackets?"""
    return linear_gradient(x, y, [params[0], -params[1]])


@mistake
def lost_intercept(x: float, y: float, params: Vector) -> ArrayLike:
    """The prediction leaves out the intercept."""
    return linear_gradient(x, y, [params[0], 0])


@mistake
def still_squared(x: float, y: float, params: Vector) -> ArrayLike:
    """The error is still squared. Differentiating lowers a power."""
    return linear_gradient(x, y, params) * _error(x, y, params)


@mistake
def unsigned_error(x: float, y: float, params: Vector) -> ArrayLike:
    """The error has lost its sign, which is what says whether the line is too high or too low."""
    return [2 * abs(_error(x, y, params)) * x, 2 * abs(_error(x, y, params))]


@mistake
def lost_residual(x: float, y: float, params: Vector) -> ArrayLike:
    """The error itself has dropped out. What is left of a square after it is differentiated?"""
    return [2 * x, 2]
