from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solutions import gradient_descent, momentum_descent
from solutions.path_mistakes import path_mistakes

SHARED = path_mistakes(momentum_descent)


def _path(update: Callable, w_0: np.ndarray, lr: Callable, nepochs: int, first_velocity: Any = 0) -> Any:
    """`update(w, velocity, rate)` gives the next velocity and the step to subtract."""
    path, velocity = [w_0], first_velocity
    for t in range(nepochs):
        velocity, step = update(path[-1], velocity, lr(t))
        path.append(path[-1] - step)
    return path


def no_momentum(beta: float, **given: Any) -> ArrayLike:
    """This is plain descent. Does the velocity survive from step to step, and is it what moves the weights?"""
    return gradient_descent(**given)


def averaged_momentum(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The gradient is scaled by 1 - beta, as in some textbooks. In this version it is added whole."""
    return momentum_descent(lambda w: (1 - beta) * grad(w), beta=beta, **given)


def beta_on_everything(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """beta shrinks the new gradient too. It should apply to the old velocity alone."""
    return momentum_descent(lambda w: beta * grad(w), beta=beta, **given)


def beta_on_gradient(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """beta multiplies the gradient. It is the old velocity that should fade."""
    return momentum_descent(lambda w: beta * grad(w), beta=1, **given)


def beta_reversed(beta: float, **given: Any) -> ArrayLike:
    """beta is the share of the velocity that is kept, not the share that is lost."""
    return momentum_descent(beta=1 - beta, **given)


def rate_inside_velocity(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The step size is folded into the velocity. That gives another path once the step size changes."""
    return _path(lambda w, v, rate: [beta * v + rate * grad(w)] * 2, **given)


def stale_velocity(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The weights move with the old velocity. Update the velocity first."""
    return _path(lambda w, v, rate: (beta * v + grad(w), rate * v), **given)


def last_gradient_only(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """Only the previous gradient is remembered. The velocity should build on the previous velocity."""
    return _path(lambda w, v, rate: (grad(w), rate * (beta * v + grad(w))), **given)


def nesterov(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """This is Nesterov's variant, which looks ahead. Take the gradient where the weights are now."""
    return _path(lambda w, v, rate: (new := beta * v + grad(w - rate * beta * v), rate * new), **given)


def velocity_starts_at_gradient(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The first gradient is counted twice. The velocity starts at zero."""
    return _started_at(grad(given["w_0"]), grad, beta, given)


def velocity_starts_at_weights(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The velocity starts as a copy of w_0. It should start at zero."""
    return _started_at(given["w_0"], grad, beta, given)


def velocity_starts_at_one(grad: Callable, beta: float, **given: Any) -> ArrayLike:
    """The velocity starts at one. It should start at zero."""
    return _started_at(np.ones_like(given["w_0"]), grad, beta, given)


def _started_at(velocity: Any, grad: Callable, beta: float, given: dict[str, Any]) -> Any:
    return _path(lambda w, v, rate: (new := beta * v + grad(w), rate * new), first_velocity=velocity, **given)
