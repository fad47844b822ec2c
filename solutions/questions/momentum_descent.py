"""# momentum"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy import array
from numpy.typing import ArrayLike

from gdkit.authoring import Case, Draw, Formula, arrays, counts, drawn, examples, listed, lists, mistake, non_answer
from gdkit.lesson.laws import (
    bowl_slope,
    column,
    constant_rate,
    on_a_bowl,
    path_sketch,
    rates,
    sets_out,
    shrinking_rate,
    strict,
)

from .gradient_descent import gradient_descent
from .hidden_inputs import PATH_HINTS, descent_edges, descent_problem, path_case
from .path_mistakes import path_mistakes

MINUTES = 15
POINTS = dict(examples=1, whole_path=0.5, no_momentum=1, gathers_speed=1, arguments=0.5, reference=1.5, edge_cases=1.5)
TOLERANCE = strict


def momentum_descent(grad: Callable, w_0: np.ndarray, lr: Callable, nepochs: int, beta: float) -> np.ndarray:
    """Return the whole path of descent with momentum, with w_0 as its first row.

    grad     grad(w) returns the gradient at w, as a new array
    w_0      where to start: a float array of any length
    lr       lr(t) returns the size of step t (0 or more), for t = 0, 1, 2, ...
    nepochs  how many steps to take, which may be 0; the path has shape (nepochs + 1, len(w_0))
    beta     the share of the velocity that survives a step, from 0 to below 1

    The velocity starts at zero. Each step updates the velocity first, and then the weights.
    Take every step, even when the path has settled or is running away.
    """
    w = w_0
    velocity = np.zeros(len(w_0))
    path = [w]
    for t in range(nepochs):
        velocity = beta * velocity + grad(w)
        w = w - lr(t) * velocity
        path.append(w)
    return np.array(path)


# Public checks. Students receive these, so they never use the reference.


sketch = path_sketch


def without_momentum(draw: Draw) -> Case:
    """Draw a descent on a bowl with a beta of 0, whose path is that of plain descent."""
    plain = on_a_bowl(draw)
    return Case(plain.arguments | dict(beta=0.0), plain.expected)


@drawn(judge=sets_out)
def whole_path(draw: Draw) -> Case:
    """Starts at w_0, moves, and has a row for every step"""
    return without_momentum(draw)


@drawn()
def no_momentum(draw: Draw) -> Case:
    """Is plain gradient descent when beta is 0"""
    return without_momentum(draw)


@drawn()
def gathers_speed(draw: Draw) -> Case:
    """Gathers speed on an even slope"""
    size = draw(st.integers(1, 3))
    steps = draw(counts)
    rate = draw(rates)
    slope = draw(lists(size))
    start = draw(arrays(size))
    beta = draw(st.sampled_from([0.5, 0.9, 0.2]))

    t = np.arange(steps + 1)
    distance = rate * (t - beta * (1 - beta**t) / (1 - beta)) / (1 - beta)  # a geometric series, summed
    grad = Formula(f"lambda w: np.array({slope})")
    arguments = dict(grad=grad, w_0=start, lr=constant_rate(rate), nepochs=steps, beta=beta)
    return Case(arguments, expected=start - column(distance) * slope)


EXAMPLES = examples(
    dict(grad=bowl_slope(1), w_0=array([8.0]), lr=constant_rate(0.25), nepochs=2, beta=0.5),
    dict(grad=bowl_slope(1), w_0=array([6.0, -3.0]), lr=shrinking_rate(0.5), nepochs=3, beta=0.9),
    dict(grad=Formula("lambda w: np.cos(w)"), w_0=array([0.3]), lr=shrinking_rate(1), nepochs=3, beta=0.2),
    dict(grad=bowl_slope(2), w_0=array([1.0, 2.0]), lr=constant_rate(0.1), nepochs=0, beta=0.5),
)


# Hidden checks.


HIDDEN_HINTS = PATH_HINTS

solve = partial(path_case, momentum_descent)


@drawn(1, 2, 3, hidden=True)
def reference(draw: Draw, size: int) -> Case:
    """Agrees with the reference when the step size changes"""
    problem = descent_problem(draw, size)
    beta = draw(st.sampled_from([0.3, 0.7, 0.85]))
    return solve(**problem, beta=beta)


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles any beta, zero steps or many, any dimension, and paths that settle or run away"""
    edges = list(descent_edges())
    for arguments, beta in zip(edges, cycle([0.3, 0.6])):
        yield solve(**arguments, beta=beta)

    usual = edges[0]
    long_memory: dict[str, Any] = dict(lr=constant_rate(1e-4), nepochs=150, beta=0.99)
    yield solve(**(usual | long_memory))
    for beta in (0, 0.0, 0.001, 0.9, 0.9999):
        yield solve(**usual, beta=beta)


# Classic mistakes.


SHARED_MISTAKES = path_mistakes(momentum_descent)


def _path(update: Callable, w_0: np.ndarray, lr: Callable, nepochs: int, first_velocity: Any = 0) -> Any:
    """Return the path on which `update(w, velocity, rate)` gives the next velocity and the step to subtract."""
    path = [w_0]
    velocity = first_velocity
    for t in range(nepochs):
        velocity, step = update(path[-1], velocity, lr(t))
        path.append(path[-1] - step)
    return path


def _started_at(first_velocity: Any, grad: Callable, beta: float, given: dict[str, Any]) -> Any:
    """Return the path of the right rule, from a velocity that need not be zero."""

    def update(w: np.ndarray, velocity: Any, rate: float) -> tuple[Any, Any]:
        velocity = beta * velocity + grad(w)
        return velocity, rate * velocity

    return _path(update, first_velocity=first_velocity, **given)


@non_answer
def plain_descent(beta: float, **given: Any) -> ArrayLike:
    """This is plain descent. Does the velocity survive from step to step, and is it what moves the weights?"""
    return gradient_descent(**given)


@mistake
def averaged_momentum(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The gradient is scaled by 1 - beta, as in some textbooks. In this version it is added whole."""
    return momentum_descent(lambda w: (1 - beta) * grad(w), beta=beta, **given)


@mistake
def beta_on_everything(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """beta shrinks the new gradient too. It should apply to the old velocity alone."""
    return momentum_descent(lambda w: beta * grad(w), beta=beta, **given)


@mistake
def beta_on_gradient(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """beta multiplies the gradient. It is the old velocity that should fade."""
    return momentum_descent(lambda w: beta * grad(w), beta=1, **given)


@mistake
def beta_reversed(beta: float, **given: Any) -> ArrayLike:
    """beta is the share of the velocity that is kept, not the share that is lost."""
    return momentum_descent(beta=1 - beta, **given)


@mistake
def rate_inside_velocity(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The step size is folded into the velocity. That gives another path once the step size changes."""
    return _path(lambda w, v, rate: [beta * v + rate * grad(w)] * 2, **given)


@mistake
def stale_velocity(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The weights move with the old velocity. Update the velocity first."""
    return _path(lambda w, v, rate: (beta * v + grad(w), rate * v), **given)


@mistake
def last_gradient_only(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """Only the previous gradient is remembered. The velocity should build on the previous velocity."""
    return _path(lambda w, v, rate: (grad(w), rate * (beta * v + grad(w))), **given)


@mistake
def nesterov(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """This is Nesterov's variant, which looks ahead. Take the gradient where the weights are now."""
    return _path(lambda w, v, rate: (new := beta * v + grad(w - rate * beta * v), rate * new), **given)


@mistake
def velocity_starts_at_gradient(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The first gradient is counted twice. The velocity starts at zero."""
    return _started_at(grad(given["w_0"]), grad, beta, given)


@mistake
def velocity_starts_at_weights(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The velocity starts as a copy of w_0. It should start at zero."""
    return _started_at(given["w_0"], grad, beta, given)


@mistake
def velocity_starts_at_one(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The velocity starts at one. It should start at zero."""
    return _started_at(np.ones_like(given["w_0"]), grad, beta, given)
