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

from .hidden_inputs import decimals, positive_decimals, scatter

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
    """Require the best step, or any one of them when `case.expected` holds several that tie."""
    yours = as_array(value)
    if any(case.matches(yours, step) for step in case.expected.flat):
        return
    is_a_tie = case.expected.ndim > 0
    expected = f"any one of {show(case.expected)}" if is_a_tie else case.expected
    if yours is not None and yours.ndim == 0:
        was_offered = np.isclose(yours, case.arguments["step_sizes"], rtol=1e-3, atol=0).any()
        if not was_offered:
            raise Wrong(expected, "not_a_step")
    raise Wrong(expected)


def mend_form(case: Case, value: Any) -> tuple[Any, Wrong] | None:
    """Take a single number out of the list or array that it came in."""
    yours = as_array(value)
    is_wrapped = yours is not None and yours.ndim > 0 and yours.size == 1
    if not is_wrapped:
        return None
    return np.ravel(value)[0], Wrong(case.expected.flat[0], "wrong_form")


@drawn(0, 1, -1)
def hits_bottom(draw: Draw, position: int) -> Case:
    """Finds the step that lands on the bottom of a bowl, wherever it is in the list"""
    size = draw(st.integers(1, 3))
    start = draw(arrays(size))
    heading = draw(arrays(size))
    steps = draw(lists(draw(counts) + 1, positives, unique=True))
    best = steps[position]
    bottom = np.round(best * heading + start, 2).tolist()
    return Case(dict(loss=bowl(bottom), w=start, direction=heading, step_sizes=steps), expected=best)


def example(loss: Formula, w: list[float], direction: list[float], step_sizes: Any, best: float) -> Case:
    return Case(dict(loss=loss, w=array(w), direction=array(direction), step_sizes=step_sizes), expected=best)


EXAMPLES = examples(
    example(bowl([3]), w=[1.0], direction=[1.0], step_sizes=[0.5, 1, 2, 4], best=2),
    example(bowl([0]), w=[4.0], direction=[-8.0], step_sizes=[0.1, 0.4, 0.9, 0.7], best=0.4),
    example(bowl([0, 0]), w=[1.0, 1.0], direction=[2.0, 1.0], step_sizes=[3, 0.5, 1], best=0.5),
    example(Formula("lambda w: -w[0]"), w=[2.0], direction=[1.0], step_sizes=[2, 1, 5], best=5),
    example(bowl([1, 2]), w=[0.0, 5.0], direction=[1.0, -3.0], step_sizes=array([1.1, 0.2]), best=1.1),
    example(bowl([0]), w=[2.0], direction=[1.0], step_sizes=[1, -1.5, 0, -6, 3], best=-1.5),
    example(Formula("lambda w: np.cos(w[0])"), w=[0.0], direction=[1.0], step_sizes=[1, 4, 6, 9, 7], best=9),
)
HINTS = {"not_a_step": "The result is none of the step sizes that were given. It should be one of them."}


# Hidden checks.


HIDDEN_HINTS = {
    "fixed_starting_loss": "It fails only when every loss is huge. No fixed number is sure to be above them all.",
    "negative_loss": "It fails only when the lowest loss is negative. Zero is not the floor.",
    "close_losses": "It fails only when the losses are very close. Compare them exactly: no margin, no rounding.",
}

ROUNDING = 1e-12  # as a share of the number
HUGE_LOSS = 1e4
CLOSE_GAP = 1e-6


def solve(loss: Formula, w: np.ndarray, direction: np.ndarray, step_sizes: Any) -> Case:
    """Return the case for these arguments, which expects any step that ties for the lowest loss."""
    function = loss.build()
    best = line_search(function, w, direction, step_sizes)
    lowest = function(w + best * direction)

    ties = set()
    gaps = []  # how much worse each of the other steps is
    for step in step_sizes:
        gap = function(w + step * direction) - lowest
        if gap <= ROUNDING * abs(lowest):
            ties.add(step)
        else:
            gaps.append(gap)

    traits = []
    if lowest > HUGE_LOSS:
        traits.append("fixed_starting_loss")
    if gaps and min(gaps) < CLOSE_GAP:
        traits.append("close_losses")
    if lowest < 0:
        traits.append("negative_loss")

    arguments = dict(loss=loss, w=w, direction=direction, step_sizes=step_sizes)
    tolerance = ROUNDING * min(map(abs, ties))
    return Case(arguments, np.squeeze(sorted(ties)), tolerance, traits=tuple(traits))


@drawn(1, 2, 3, 4, hidden=True)
def reference(draw: Draw, position: int) -> Case:
    """Agrees with the reference"""
    w = draw(arrays(2, decimals))
    direction = draw(arrays(2, decimals))
    steps = draw(lists(6, positive_decimals, unique=True))
    bottom = w + (steps[position] + 0.003) * direction  # just past where that step lands
    return solve(bowl(bottom.round(3).tolist()), w, direction, steps)


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles ties, several dips, negative steps, and losses that are negative, huge or tiny"""
    w = np.array([0.3])
    right = np.array([1.0])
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
    """Return the loss that each step lands on."""
    return np.array([loss(w + step * direction) for step in step_sizes])


def _best(scores: np.ndarray, given: dict[str, Any]) -> Any:
    """Return the step with the lowest score. A tie could go either way, so it predicts nothing."""
    winners = np.flatnonzero(scores == np.min(scores))
    if len(winners) != 1:
        return np.nan
    return given["step_sizes"][winners[0]]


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
    if gain > 0:
        return line_search(**given)
    if gain < 0:
        return 0
    return np.nan  # a tie could go either way


@mistake
def skips_first_step(**given: Any) -> ArrayLike:
    """The first step size is never chosen. Positions start at 0."""
    return line_search(**given | dict(step_sizes=given["step_sizes"][1:]))


@mistake
def skips_last_step(**given: Any) -> ArrayLike:
    """The last step size is never tried. A range already stops one short of its end."""
    return line_search(**given | dict(step_sizes=given["step_sizes"][:-1]))
