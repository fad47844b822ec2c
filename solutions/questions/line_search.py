"""# line search"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy import array
from numpy.typing import ArrayLike

from gdkit.authoring import (
    Case,
    Draw,
    Formula,
    Wrong,
    arrays,
    as_array,
    counts,
    drawn,
    examples,
    listed,
    lists,
    mistake,
    non_answer,
    positives,
    show,
)
from gdkit.lesson import Vector
from gdkit.lesson.laws import bowl, strict

from .hidden_inputs import decimals, scatter

MINUTES = 12
POINTS = dict(examples=1, hits_bottom=1.5, arguments=0.5, reference=1.5, edge_cases=1.5)
TOLERANCE = strict


def line_search(loss: Callable, w: np.ndarray, direction: np.ndarray, step_sizes: Vector) -> float:
    """Return one number: the step size, of those given, that lands on the lowest loss.

    loss          takes one argument, an array of weights, and returns a float of any sign
    w, direction  float arrays of the same length; a step of size s adds s times direction to w
    step_sizes    a list or array of one or more numbers, of any sign and in any order

    Return the best of them even if it is worse than standing still. Any of a tie will do.
    """
    return min(step_sizes, key=lambda step: loss(w + step * direction))


# Public checks. Students receive these, so they never use the reference.


def judge(case: Case, value: Any) -> None:
    """`case.expected` holds several steps when they tie."""
    yours = as_array(value)
    if not any(case.matches(yours, step) for step in case.expected.flat):
        is_offered = yours is None or yours.ndim or np.isclose(yours, case.arguments["step_sizes"], 1e-3, 0).any()
        expected = f"any one of {show(case.expected)}" if case.expected.ndim else case.expected
        raise Wrong(expected, "" if is_offered else "not_a_step")


def mend_form(case: Case, value: Any) -> tuple[Any, Wrong] | None:
    yours = as_array(value)
    is_wrapped = yours is not None and yours.ndim and yours.size == 1
    return (np.ravel(value)[0], Wrong(case.expected.flat[0], "wrong_form")) if is_wrapped else None


@drawn(0, 1, -1)
def hits_bottom(draw: Draw, position: int) -> Case:
    """Finds the step that lands on the bottom of a bowl, wherever it is in the list"""
    size = draw(st.integers(1, 3))
    start, heading = draw(arrays(size)), draw(arrays(size))
    steps = draw(lists(draw(counts) + 1, positives, unique=True))
    bottom = np.round(steps[position] * heading + start, 2).tolist()
    return Case(dict(loss=bowl(bottom), w=start, direction=heading, step_sizes=steps), steps[position])


EXAMPLES = examples(
    Case(dict(loss=bowl([3]), w=array([1.0]), direction=array([1.0]), step_sizes=[0.5, 1, 2, 4]), 2),
    Case(dict(loss=bowl([0]), w=array([4.0]), direction=array([-8.0]), step_sizes=[0.1, 0.4, 0.9, 0.7]), 0.4),
    Case(dict(loss=bowl([0, 0]), w=array([1.0, 1.0]), direction=array([2.0, 1.0]), step_sizes=[3, 0.5, 1]), 0.5),
    Case(dict(loss=Formula("lambda w: -w[0]"), w=array([2.0]), direction=array([1.0]), step_sizes=[2, 1, 5]), 5),
    Case(dict(loss=bowl([1, 2]), w=array([0.0, 5.0]), direction=array([1.0, -3.0]), step_sizes=array([1.1, 0.2])), 1.1),
    Case(dict(loss=bowl([0]), w=array([2.0]), direction=array([1.0]), step_sizes=[1, -1.5, 0, -6, 3]), -1.5),
    Case(
        dict(
            loss=Formula("lambda w: np.cos(w[0])"), w=array([0.0]), direction=array([1.0]), step_sizes=[1, 4, 6, 9, 7]
        ),
        9,
    ),
)
HINTS = {"not_a_step": "The result is none of the step sizes that were given. It should be one of them."}


# Hidden checks.


HIDDEN_HINTS = {
    "fixed_starting_loss": "It fails only when every loss is huge. No fixed number is sure to be above them all.",
    "negative_loss": "It fails only when the lowest loss is negative. Zero is not the floor.",
    "close_losses": "It fails only when the losses are very close. Compare them exactly: no margin, no rounding.",
}


def solve(loss: Formula, w: np.ndarray, direction: np.ndarray, step_sizes: Any) -> Case:
    function = loss.build()
    lowest = function(w + line_search(function, w, direction, step_sizes) * direction)
    ties = {s for s in step_sizes if function(w + s * direction) - lowest <= 1e-12 * abs(lowest)}
    arguments = dict(loss=loss, w=w, direction=direction, step_sizes=step_sizes)
    gaps = [function(w + s * direction) - lowest for s in step_sizes if s not in ties]
    holds = dict(fixed_starting_loss=lowest > 1e4, close_losses=min(gaps, default=1) < 1e-6, negative_loss=lowest < 0)
    traits = tuple(label for label in holds if holds[label])
    return Case(arguments, np.squeeze(sorted(ties)), 1e-12 * min(map(abs, ties)), traits=traits)


@drawn(1, 2, 3, 4, hidden=True)
def reference(draw: Draw, position: int) -> Case:
    """Agrees with the reference"""
    w, direction = draw(arrays(2, decimals)), draw(arrays(2, decimals))
    steps = draw(lists(6, decimals.filter(lambda k: k > 0), unique=True))
    return solve(bowl((w + (steps[position] + 0.003) * direction).round(3).tolist()), w, direction, steps)


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles ties, several dips, negative steps, and losses that are negative, huge or tiny"""
    w, right = np.array([0.3]), np.array([1.0])
    steps = [0.1, 0.7, 1.9, 1.3, 3.1]
    for loss in (
        "lambda w: (w[0] - 2)**2",
        "lambda w: (w[0] + 2)**2",  # every step is worse than none
        "lambda w: (w[0] - 2)**2 - 50",
        "lambda w: (w[0] - 2)**2 - 1.5",
        "lambda w: 1e150 * (w[0] - 2)**2",
        "lambda w: 1e-20 * (w[0] - 2)**2",
        "lambda w: 1 + 1e-8 * (w[0] - 2)**2",
        "lambda w: 9 + np.cos(3 * w[0]) - w[0] / 2",  # the first dip is not the lowest
        "lambda w: 1 + 1e-11 * (w[0] - 2)**2",
        "lambda w: 4.0",
    ):
        yield solve(Formula(loss), w, right, steps)
    for others in ([0.7], [3, 1, 2], [2, 0, 1], [-1.3, 0.4, -0.1], [0.7, 2.1, 0.7], [3e-9, 2e-9], [900.0, 70.1, 4e3]):
        yield solve(bowl([-1]), w, right, others)
    yield solve(Formula("lambda w: (w[0] - 2)**2 / 9"), w, right, [1, 2, 3])  # integer steps, fractional losses
    yield solve(bowl([0]), np.array([-2.0]), right, [1, 5, 3])  # a tie
    yield solve(bowl([0]), np.array([-2.0]), right, [1, 2, 3, 2.5])  # a loss of exactly 0
    yield solve(Formula("lambda w: 2 - w[0]"), np.array([1.0]), right, [0.5, 1, 3, 2])  # and one below that
    yield solve(bowl([1]), w, np.array([0.0]), steps)
    yield solve(bowl([1]), w, np.array([1e-7]), [1e5, 7.1e6, 9e7])
    yield solve(bowl([1, 2, 0]), scatter(3), scatter(3, 2), scatter(5))
    yield solve(bowl([1, 2, 0]), scatter(3), -40 * scatter(3, 2), scatter(3, 1) / 50)
    yield solve(bowl([1.8]), w, right, np.sort(scatter(150)))


# Classic mistakes.


def _losses(loss: Callable, w: Vector, direction: np.ndarray, step_sizes: Vector) -> Any:
    return np.array([loss(w + step * direction) for step in step_sizes])


def _best(scores: np.ndarray, given: dict[str, Any]) -> Any:
    """The step with the lowest score. A tie could go either way, so it predicts nothing."""
    return given["step_sizes"][np.argmin(scores)] if np.sum(scores == np.min(scores)) == 1 else np.nan


@mistake
def returns_loss(**given: Any) -> ArrayLike:
    """It returns the lowest loss. Return the step size that gives that loss."""
    return _losses(**given).min()


@mistake
def returns_index(**given: Any) -> ArrayLike:
    """It returns the best step's position in the list. The step size itself is due."""
    return _losses(**given).argmin()


@mistake
def returns_weights(**given: Any) -> ArrayLike:
    """It returns the weights after the step. The step size is due."""
    return given["w"] + line_search(**given) * given["direction"]


@non_answer
def always_first(step_sizes: Vector, **given: Any) -> ArrayLike:
    """It always returns the first step size. Is the `return` inside the loop, or the best never updated?"""
    return step_sizes[0]


@non_answer
def always_last(step_sizes: Vector, **given: Any) -> ArrayLike:
    """It always returns the last step size. Is the lowest loss so far kept up to date?"""
    return step_sizes[-1]


@non_answer
def smallest_step(step_sizes: Vector, **given: Any) -> ArrayLike:
    """It returns the smallest step. Compare the steps by the loss that they reach."""
    return min(step_sizes)


@mistake
def highest_loss(**given: Any) -> ArrayLike:
    """It picks the step with the highest loss."""
    return _best(-_losses(**given), given)


@mistake
def against_direction(direction: np.ndarray, **given: Any) -> ArrayLike:
    """It steps against `direction`. That already points the way to go: it is not a gradient."""
    return _best(_losses(direction=-direction, **given), given)


@mistake
def normalised_direction(direction: np.ndarray, **given: Any) -> ArrayLike:
    """`direction` is scaled to length 1. Use it as it comes."""
    return _best(_losses(direction=direction / np.linalg.norm(direction), **given), given)


@mistake
def steps_accumulate(**given: Any) -> ArrayLike:
    """Each trial step sets out from where the last one ended. All of them should set out from w."""
    return _best(_losses(given["loss"], given["w"], given["direction"], np.cumsum(given["step_sizes"])), given)


@mistake
def closest_to_zero(**given: Any) -> ArrayLike:
    """It picks the loss nearest to zero. A loss can be negative, and lower is still better."""
    return _best(abs(_losses(**given)), given)


@mistake
def stops_at_first_rise(**given: Any) -> ArrayLike:
    """It stops as soon as the loss stops falling. A later step may be better, so try them all."""
    return given["step_sizes"][np.argmax([*(np.diff(_losses(**given)) >= 0), True])]


@mistake
def stops_at_first_dip(**given: Any) -> ArrayLike:
    """It settles for the first dip along the line. A longer step may be better, so try them all."""
    return stops_at_first_rise(**given | dict(step_sizes=sorted(set(given["step_sizes"]))))


@mistake
def first_improvement(**given: Any) -> ArrayLike:
    """It takes the first step that improves on w. The best of them all is due."""
    return given["step_sizes"][np.flatnonzero(_losses(**given) < given["loss"](given["w"]))[0]]


@mistake
def last_improvement(**given: Any) -> ArrayLike:
    """It takes the last step that improves on w. Is the lowest loss so far kept up to date?"""
    return given["step_sizes"][np.flatnonzero(_losses(**given) < given["loss"](given["w"]))[-1]]


@mistake
def must_improve(**given: Any) -> ArrayLike:
    """It returns 0 when no step improves on w. The best of the given steps is due even then."""
    gain = given["loss"](given["w"]) - _losses(**given).min()
    return line_search(**given) if gain > 0 else 0 if gain < 0 else np.nan


@mistake
def skips_first_step(**given: Any) -> ArrayLike:
    """The first step size is never chosen. Positions start at 0."""
    return line_search(**given | dict(step_sizes=given["step_sizes"][1:]))


@mistake
def skips_last_step(**given: Any) -> ArrayLike:
    """The last step size is never tried. A range already stops one short of its end."""
    return line_search(**given | dict(step_sizes=given["step_sizes"][:-1]))
