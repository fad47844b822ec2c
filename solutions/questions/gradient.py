"""# the gradient by calculus"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy import array
from numpy.linalg import norm
from numpy.typing import ArrayLike

from gdkit.authoring import (
    Case,
    Draw,
    Sketch,
    Trial,
    Wrong,
    arrays,
    counts,
    drawn,
    examples,
    is_zero_only_when_due,
    listed,
    lists,
    mistake,
    non_answer,
    shaped,
)
from gdkit.lesson import Vector, model
from gdkit.lesson.laws import CALCULUS_HINTS, strict, tolerance_for
from gdkit.lesson.sketches import two_arrows

from .averaging_mistakes import averaging_mistakes
from .avg_sq_loss import avg_sq_loss
from .hidden_inputs import IDENTITY_ERROR, residual_terms, scatter, sine_data, sine_edges

MINUTES = 25
POINTS = dict(examples=2, perfect_fit=1, same_data=1, arguments=1)
POINTS |= dict(downhill=3, finite_differences=3, reference=3, edge_cases=4)
TOLERANCE = strict


def gradient(w: Vector, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return two numbers: the derivatives of the average squared loss by w[0] and by w[1].

    w     a list or array of two numbers
    x, y  1-D float arrays of the same length, which may be any length from 1 up

    Use the formula that you derived. A difference quotient is not exact enough.
    """
    residuals = y - model(w, x)
    by_angle = -2 * residuals * np.cos(w[0] * x + w[1])
    return np.array([np.mean(by_angle * x), np.mean(by_angle)])


# Public checks. Students receive these, so they never use the reference.


@drawn(True, False, judge=is_zero_only_when_due)
def perfect_fit(draw: Draw, perfect: bool) -> Case:
    """Is zero on a perfect fit, and not where the loss can still fall"""
    if not perfect:
        return draw(st.sampled_from(EXAMPLES[:-1]))
    w = draw(lists(2))
    points = draw(counts)
    x = draw(arrays(points))
    return Case(dict(w=w, x=x, y=model(w, x)), expected=[0, 0])


@drawn()
def same_data(draw: Draw) -> Case:
    """Stays right when the data are repeated and reordered"""
    known = draw(st.sampled_from(EXAMPLES[:-1]))
    w, x, y = known.arguments.values()
    copies = draw(st.integers(2, 3))
    rows = draw(st.permutations(list(range(len(x))) * copies))
    return Case(dict(w=w, x=x[rows], y=y[rows]), known.expected)


TOO_MANY_TO_SKETCH = 100  # points


def sketch(trial: Trial) -> Sketch:
    """Draw a wrong gradient beside the right one, on a map of how far the curve is from the data."""
    w, x, y = trial.case.arguments.values()
    if len(x) >= TOO_MANY_TO_SKETCH:
        return None

    def distance(across: np.ndarray, up: np.ndarray) -> np.ndarray:
        predictions = model([across[..., None], up[..., None]], x)  # the last axis runs over the points
        return norm(y - predictions, axis=-1)

    return two_arrows(trial.yours, trial.case.expected, w, distance)


EXAMPLES = examples(
    dict(w=[0, 0], x=array([3.0]), y=array([1.0])),
    dict(w=[0, 0], x=array([1.0, 2.0]), y=array([1.0, -3.0])),
    dict(w=[1, 2], x=array([0.5]), y=array([-1.0])),
    dict(w=[2.0, 0.5], x=array([1.0, -2.0, 3.0]), y=array([0.5, 2.0, -1.0])),
    dict(w=array([-0.3, 1.0]), x=array([2.0, 0.1, -1.0, 4.0]), y=array([0.2, 0.7, 0.1, -0.9])),
    dict(w=[1.0, 0.5], x=array([2.0, 0.5]), y=array([1e6, -1.0])),  # an estimate loses digits here
)
HINTS = CALCULUS_HINTS


# Hidden checks.


def solve(w: Any, x: np.ndarray, y: np.ndarray) -> Case:
    """Return the case for these arguments, with a tolerance for each entry that suits the size of its terms."""
    terms = 2 * residual_terms(w, x, y)
    size = np.array([np.mean(terms * abs(x)), np.mean(terms)])
    tolerance = tolerance_for(size) + IDENTITY_ERROR
    return Case(dict(w=w, x=x, y=y), gradient(w, x, y), tolerance)


def is_near_finite_differences(case: Case, value: Any) -> None:
    """Require a gradient that is close to the central differences of the loss."""
    w, x, y = case.arguments.values()
    h = 1e-5
    allowed_gap = 1e-4
    rises = [avg_sq_loss(w + step, x, y) - avg_sq_loss(w - step, x, y) for step in h * np.eye(2)]
    slopes = np.array(rises) / (2 * h)
    if abs(shaped(case, value) - slopes).max() > allowed_gap:
        raise Wrong(case.expected)


def lowers_the_loss(case: Case, value: Any) -> None:
    """Require that a small step against the gradient lowers the loss."""
    w, x, y = case.arguments.values()
    yours = shaped(case, value)
    largest = abs(yours).max()
    if largest == 0:  # it points nowhere
        raise Wrong(case.expected)
    step = 1e-6 * yours / largest
    if not avg_sq_loss(w - step, x, y) < avg_sq_loss(w, x, y):
        raise Wrong(case.expected)


@listed(judge=lowers_the_loss, hidden=True)
def downhill() -> Iterator[Case]:
    """Points uphill: a small step against it lowers the loss"""
    for phase in range(24):
        points = 1 + phase % 3
        w = scatter(2, phase).round(1).tolist()
        x = scatter(points, 2 * phase).round(1)
        y = scatter(points, 5 * phase + 1).round(1)
        yield solve(w, x, y)


@drawn(2, 4, judge=is_near_finite_differences, hidden=True)
def finite_differences(draw: Draw, points: int) -> Case:
    """Agrees with finite differences of the loss"""
    return solve(**sine_data(draw, points))


@drawn(3, 5, hidden=True)
def reference(draw: Draw, points: int) -> Case:
    """Agrees with the reference"""
    return solve(**sine_data(draw, points))


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles integer weights, one point or many, and large and tiny values"""
    return (solve(**arguments) for arguments in sine_edges())


# Classic mistakes.


SHARED_MISTAKES = averaging_mistakes(gradient)


def _averaged(by_angle: np.ndarray, x: np.ndarray | float) -> Any:
    """Return the gradient that follows from each point's derivative by the angle."""
    return [np.mean(by_angle * x), np.mean(by_angle)]


def _by_angle(w: Vector, x: np.ndarray, y: np.ndarray) -> Any:
    """Return the derivative of each point's squared error by the angle inside the sine."""
    return -2 * (y - model(w, x)) * np.cos(w[0] * x + w[1])


@mistake
def lost_chain_factor(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """A link of the chain rule is missing. The weights sit inside a sine: what does that contribute?"""
    return _averaged(-2 * (y - model(w, x)), x)


@mistake
def lost_inner_derivative(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Both entries are the same. How fast does the angle change with each of the two weights?"""
    return _averaged(_by_angle(w, x, y), 1)


@mistake
def inner_derivative_twice(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Both entries are the derivative by the first weight. How does the angle change with the second?"""
    return [gradient(w, x, y)[0]] * 2


@mistake
def weight_for_input(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The angle is differentiated with respect to x. Here the data are fixed and the weights vary."""
    return _averaged(_by_angle(w, x, y), w[0])


@mistake
def lost_residual(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The error itself has dropped out. What is left of a square after it is differentiated?"""
    return _averaged(-2 * np.cos(w[0] * x + w[1]), x)


@mistake
def still_squared(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The error is still squared. Differentiating lowers a power."""
    return _averaged(_by_angle(w, x, y) * (y - model(w, x)), x)


@mistake
def sine_not_differentiated(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The sine appears where its derivative should."""
    return _averaged(-2 * (y - model(w, x)) * model(w, x), x)


@mistake
def wrong_angle(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The derivative of the sine is taken at the wrong angle: the second weight is missing from it."""
    return _averaged(-2 * (y - model(w, x)) * np.cos(w[0] * x), x)


@mistake
def derivative_at_prediction(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The derivative of the sine is taken at the model's output. It belongs at the angle that goes in."""
    return _averaged(-2 * (y - model(w, x)) * np.cos(model(w, x)), x)


@mistake
def derivative_in_residual(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The error is measured from the wrong curve. The chain rule leaves the inside of the square as it was."""
    slope = np.cos(w[0] * x + w[1])
    return _averaged(-2 * (y - slope) * slope, x)


@mistake
def unsigned_slope(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The slope of the sine has lost its sign, as happens when it comes from a square root."""
    return _averaged(-2 * (y - model(w, x)) * abs(np.cos(w[0] * x + w[1])), x)


@mistake
def product_of_means(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """Factors are averaged separately and then multiplied. Multiply for each point, and average last."""
    return -2 * np.mean(y - model(w, x)) * np.array(_averaged(np.cos(w[0] * x + w[1]), x))


@mistake
def averaged_too_early(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The first entry uses the average of x. Each point has its own x, so average last."""
    return _averaged(_by_angle(w, x, y), np.mean(x))


@mistake
def not_averaged(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """It returns a gradient for every point. The loss is an average, and so is its gradient."""
    return [_by_angle(w, x, y) * x, _by_angle(w, x, y)]


@mistake
def averaged_together(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The two derivatives are averaged into one number. Average over the points only."""
    return np.mean(gradient(w, x, y))


@mistake
def normalised(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """The direction is right, but it is scaled to length 1. A gradient also says how steep the slope is."""
    return gradient(w, x, y) / np.linalg.norm(gradient(w, x, y)) if avg_sq_loss(w, x, y) > 1e-20 else np.nan


@non_answer
def linear_model(w: Vector, x: np.ndarray, y: np.ndarray) -> ArrayLike:
    """This is the gradient for a straight line. The model here is a sine."""
    return _averaged(-2 * (y - w[0] * x - w[1]), x)
