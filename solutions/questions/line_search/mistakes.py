from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdkit.data import Vector
from solutions import line_search


def _losses(loss: Callable, w: Vector, direction: np.ndarray, step_sizes: Vector) -> Any:
    return np.array([loss(w + step * direction) for step in step_sizes])


def _best(scores: np.ndarray, given: dict[str, Any]) -> Any:
    """The step with the lowest score. A tie could go either way, so it predicts nothing."""
    return given["step_sizes"][np.argmin(scores)] if np.sum(scores == np.min(scores)) == 1 else np.nan


def returns_loss(**given: Any) -> ArrayLike:
    """It returns the lowest loss. The step size that reaches it is due."""
    return _losses(**given).min()


def returns_index(**given: Any) -> ArrayLike:
    """It returns the best step's position in the list. The step size itself is due."""
    return _losses(**given).argmin()


def returns_weights(**given: Any) -> ArrayLike:
    """It returns the weights after the step. The step size is due."""
    return given["w"] + line_search(**given) * given["direction"]


def always_first(step_sizes: Vector, **given: Any) -> ArrayLike:
    """It always returns the first step size. Is the `return` inside the loop, or the best never updated?"""
    return step_sizes[0]


def always_last(step_sizes: Vector, **given: Any) -> ArrayLike:
    """It always returns the last step size. Is the lowest loss so far kept up to date?"""
    return step_sizes[-1]


def smallest_step(step_sizes: Vector, **given: Any) -> ArrayLike:
    """It returns the smallest step. Compare the steps by the loss that they reach."""
    return min(step_sizes)


def highest_loss(**given: Any) -> ArrayLike:
    """It picks the step with the highest loss."""
    return _best(-_losses(**given), given)


def against_direction(direction: np.ndarray, **given: Any) -> ArrayLike:
    """It steps against `direction`. That already points the way to go: it is not a gradient."""
    return _best(_losses(direction=-direction, **given), given)


def normalised_direction(direction: np.ndarray, **given: Any) -> ArrayLike:
    """`direction` is scaled to length 1. Use it as it comes."""
    return _best(_losses(direction=direction / np.linalg.norm(direction), **given), given)


def steps_accumulate(**given: Any) -> ArrayLike:
    """Each trial step sets out from where the last one ended. All of them should set out from w."""
    return _best(_losses(given["loss"], given["w"], given["direction"], np.cumsum(given["step_sizes"])), given)


def closest_to_zero(**given: Any) -> ArrayLike:
    """It picks the loss nearest to zero. A loss can be negative, and lower is still better."""
    return _best(abs(_losses(**given)), given)


def stops_at_first_rise(**given: Any) -> ArrayLike:
    """It stops as soon as the loss stops falling. A later step may be better, so try them all."""
    return given["step_sizes"][np.argmax([*(np.diff(_losses(**given)) >= 0), True])]


def stops_at_first_dip(**given: Any) -> ArrayLike:
    """It settles for the first dip along the line. A longer step may be better, so try them all."""
    return stops_at_first_rise(**given | dict(step_sizes=sorted(set(given["step_sizes"]))))


def first_improvement(**given: Any) -> ArrayLike:
    """It takes the first step that improves on w. The best of them all is due."""
    return given["step_sizes"][np.flatnonzero(_losses(**given) < given["loss"](given["w"]))[0]]


def last_improvement(**given: Any) -> ArrayLike:
    """It takes the last step that improves on w. Is the lowest loss so far kept up to date?"""
    return given["step_sizes"][np.flatnonzero(_losses(**given) < given["loss"](given["w"]))[-1]]


def must_improve(**given: Any) -> ArrayLike:
    """It returns 0 when no step improves on w. The best of the given steps is due even then."""
    gain = given["loss"](given["w"]) - _losses(**given).min()
    return line_search(**given) if gain > 0 else 0 if gain < 0 else np.nan


def skips_first_step(**given: Any) -> ArrayLike:
    """The first step size is never chosen. Positions start at 0."""
    return line_search(**given | dict(step_sizes=given["step_sizes"][1:]))


def skips_last_step(**given: Any) -> ArrayLike:
    """The last step size is never tried. A range already stops one short of its end."""
    return line_search(**given | dict(step_sizes=given["step_sizes"][:-1]))
