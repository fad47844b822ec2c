"""Defines the mistakes that the loss and its gradient share as averages, made from each one's right answer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdkit.authoring import mistake
from gdkit.lesson import Vector


def averaging_mistakes(right: Callable[..., Any]) -> list[Callable[..., Any]]:
    """Return the mistakes as wrong answers to the question whose reference is `right`."""

    def total(points: slice, w: Vector, x: np.ndarray, y: np.ndarray) -> Any:
        """Return the sum, over the chosen points, of what `right` averages."""
        count = len(x[points])
        if count == 0:
            return 0 * right(w, x, y)  # zeros, in the shape of a result
        return right(w, x[points], y[points]) * count

    @mistake
    def n_minus_one(x: np.ndarray, **given: Any) -> ArrayLike:
        """It divides by n - 1, as a sample variance does. The loss is a plain average."""
        return total(np.s_[:], x=x, **given) / (len(x) - 1)

    @mistake
    def first_point_only(x: np.ndarray, **given: Any) -> ArrayLike:
        """Only the first point counts. Is the `return` inside the loop?"""
        return total(np.s_[:1], x=x, **given) / len(x)

    @mistake
    def last_point_only(x: np.ndarray, **given: Any) -> ArrayLike:
        """Only the last point counts. Does the loop add to what it has, or replace it?"""
        return total(np.s_[-1:], x=x, **given) / len(x)

    @mistake
    def skips_first_point(x: np.ndarray, **given: Any) -> ArrayLike:
        """The first point is left out. Positions start at 0."""
        return total(np.s_[1:], x=x, **given) / len(x)

    @mistake
    def skips_last_point(x: np.ndarray, **given: Any) -> ArrayLike:
        """The last point is left out. A range already stops one short of its end."""
        return total(np.s_[:-1], x=x, **given) / len(x)

    return [n_minus_one, first_point_only, last_point_only, skips_first_point, skips_last_point]
