"""# gradient descent"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy import array
from numpy.typing import ArrayLike

from gdkit.authoring import Case, Draw, Formula, drawn, examples, listed, mistake
from gdkit.lesson.laws import (
    bowl_slope,
    constant_rate,
    goes_down,
    on_a_bowl,
    path_sketch,
    sets_out,
    shrinking_rate,
    strict,
)

from .hidden_inputs import PATH_HINTS, descent_edges, descent_problem, path_case
from .path_mistakes import path_mistakes

MINUTES = 20
POINTS = dict(examples=1, whole_path=0.5, downhill=1, steady_rate=1.5, arguments=0.5, reference=2, edge_cases=1.5)
TOLERANCE = strict


def gradient_descent(grad: Callable, w_0: np.ndarray, lr: Callable, nepochs: int) -> np.ndarray:
    """Return the whole path, of shape (nepochs + 1, len(w_0)), with w_0 as its first row.

    grad     grad(w) returns the gradient at w, as a new array
    w_0      where to start: a float array of any length
    lr       lr(t) returns the size of step t (0 or more), for t = 0, 1, 2, ...
    nepochs  how many steps to take, which may be 0

    Take every step, even when the path has settled or is running away.
    """
    w = w_0
    path = [w]
    for t in range(nepochs):
        w = w - lr(t) * grad(w)
        path.append(w)
    return np.array(path)


# Public checks. Students receive these, so they never use the reference.


sketch = path_sketch


@drawn(judge=sets_out)
def whole_path(draw: Draw) -> Case:
    """Starts at w_0, moves, and has a row for every step"""
    return on_a_bowl(draw)


@drawn(judge=goes_down)
def downhill(draw: Draw) -> Case:
    """Lowers the loss at every step on a bowl, at a stable step size"""
    return on_a_bowl(draw)


@drawn()
def steady_rate(draw: Draw) -> Case:
    """Follows the exact path on a bowl"""
    return on_a_bowl(draw)


EXAMPLES = examples(
    dict(grad=bowl_slope(2), w_0=array([8.0]), lr=constant_rate(0.25), nepochs=2),
    dict(grad=bowl_slope(1), w_0=array([6.0, -3.0]), lr=shrinking_rate(0.5), nepochs=3),
    dict(grad=Formula("lambda w: np.cos(w) + np.sum(w)"), w_0=array([0.3, 1.0]), lr=shrinking_rate(1), nepochs=2),
    dict(grad=bowl_slope(2), w_0=array([1.0, 2.0, 3.0]), lr=constant_rate(0.1), nepochs=1),
    dict(grad=bowl_slope(2), w_0=array([1.0, 2.0]), lr=constant_rate(0.1), nepochs=0),
)


# Hidden checks.


HIDDEN_HINTS = PATH_HINTS

solve = partial(path_case, gradient_descent)


@drawn(1, 2, 3, hidden=True)
def reference(draw: Draw, size: int) -> Case:
    """Agrees with the reference when the step size changes"""
    return solve(**descent_problem(draw, size))


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles zero steps or many, any dimension, and paths that settle or run away"""
    return (solve(**arguments) for arguments in descent_edges())


# Classic mistakes.


SHARED_MISTAKES = path_mistakes(gradient_descent)


@mistake
def restarts_each_step(grad: Callable, w_0: np.ndarray, lr: Callable, nepochs: int) -> ArrayLike:
    """Every step sets out from w_0. Each should set out from where the last one ended."""
    return [w_0] + [w_0 - lr(t) * grad(w_0) for t in range(nepochs)]


@mistake
def step_from_start(grad: Callable, w_0: np.ndarray, lr: Callable, nepochs: int) -> ArrayLike:
    """The gradient is up to date, but each step is taken from w_0 and not from the current weights."""
    path = [w_0]
    for t in range(nepochs):
        path.append(w_0 - lr(t) * grad(path[-1]))
    return path


@mistake
def one_coordinate_at_a_time(grad: Callable, w_0: np.ndarray, lr: Callable, nepochs: int) -> ArrayLike:
    """The gradient is recomputed after each coordinate moves. All coordinates should move together."""
    path = [w_0]
    for t in range(nepochs):
        w = path[-1].copy()
        for index in range(len(w)):
            w[index] -= lr(t) * grad(w)[index]
        path.append(w)
    return path
