"""Defines the mistakes that all three descent questions share, made from each one's right answer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdkit.authoring import mistake, non_answer


def path_mistakes(right: Callable[..., np.ndarray]) -> list[Callable[..., Any]]:
    """Return the mistakes as wrong answers to the question whose reference is `right`."""

    @mistake
    def missing_start(**given: Any) -> ArrayLike:
        """The path lacks its first row. It should begin with w_0, before any step."""
        return right(**given)[1:]

    @mistake
    def one_step_short(**given: Any) -> ArrayLike:
        """The path ends one row early. Count the passes of the loop, and see that the last result is recorded."""
        return right(**given)[:-1] if given["nepochs"] else np.nan

    @mistake
    def one_step_extra(**given: Any) -> ArrayLike:
        """The path has one row too many. The start is a row of the path, but it is not a step."""
        return right(**given | dict(nepochs=given["nepochs"] + 1))

    @mistake
    def final_point_only(**given: Any) -> ArrayLike:
        """It returns only where the path ends. Every row along the way is due."""
        return right(**given)[-1]

    @mistake
    def returns_in_loop(**given: Any) -> ArrayLike:
        """It stops after one pass. Is the `return` inside the loop?"""
        return right(**given)[:2] if given["nepochs"] else np.nan

    @mistake
    def aliased_history(**given: Any) -> ArrayLike:
        """Every row is the final position: the path holds one array many times, and it was changed in place."""
        return right(**given)[[-1] * (given["nepochs"] + 1)]

    @mistake
    def aliased_after_start(**given: Any) -> ArrayLike:
        """Every row after the first is the final position: one array was stored, then changed in place."""
        return right(**given)[[0] + [-1] * given["nepochs"]]

    @mistake
    def aliased_start(**given: Any) -> ArrayLike:
        """The first row is not w_0: it was stored without a copy, and then changed in place."""
        return right(**given)[[-1, *range(1, given["nepochs"] + 1)]]

    @mistake
    def recorded_too_early(**given: Any) -> ArrayLike:
        """The start appears twice and the last position never. Record each position after its step."""
        return right(**given)[[0, *range(given["nepochs"])]]

    @mistake
    def uphill(lr: Callable, **given: Any) -> ArrayLike:
        """It climbs. The gradient points uphill, so which way should a step go?"""
        return right(lr=lambda t: -lr(t), **given)

    @mistake
    def schedule_off_by_one(lr: Callable, **given: Any) -> ArrayLike:
        """The step sizes are one ahead. The first step uses lr(0)."""
        return right(lr=lambda t: lr(t + 1), **given)

    @mistake
    def rate_read_once(lr: Callable, **given: Any) -> ArrayLike:
        """Every step uses the first step size. `lr` is a function because the size changes as you go."""
        return right(lr=lambda t: lr(0), **given)

    @mistake
    def rate_of_last_epoch(lr: Callable, **given: Any) -> ArrayLike:
        """`lr` is asked about the number of epochs, not about the current one."""
        return right(lr=lambda t: lr(given["nepochs"]), **given)

    @mistake
    def stale_gradient(grad: Callable, **given: Any) -> ArrayLike:
        """Every step uses the gradient at the start. The slope changes as the weights move."""
        return right(grad=lambda w, *batch: grad(given["w_0"], *batch), **given)

    @mistake
    def normalised_gradient(grad: Callable, **given: Any) -> ArrayLike:
        """The gradient is scaled to length 1. Use it as it comes."""
        return right(grad=lambda *at: (slope := grad(*at)) / np.linalg.norm(slope), **given)

    @mistake
    def starts_at_zero(w_0: np.ndarray, **given: Any) -> ArrayLike:
        """The path starts at the origin, not at w_0."""
        return right(w_0=0 * w_0, **given)

    @mistake
    def start_not_recorded(**given: Any) -> ArrayLike:
        """The first row is all zeros. It should hold w_0."""
        return np.vstack([0 * given["w_0"], right(**given)[1:]])

    @non_answer
    def never_moves(**given: Any) -> ArrayLike:
        """Every row is the start. Is the new position kept for the next step?"""
        return right(**given)[[0] * (given["nepochs"] + 1)]

    return [
        missing_start,
        one_step_short,
        one_step_extra,
        final_point_only,
        returns_in_loop,
        aliased_history,
        aliased_after_start,
        aliased_start,
        recorded_too_early,
        uphill,
        schedule_off_by_one,
        rate_read_once,
        rate_of_last_epoch,
        stale_gradient,
        normalised_gradient,
        starts_at_zero,
        start_not_recorded,
        never_moves,
    ]
