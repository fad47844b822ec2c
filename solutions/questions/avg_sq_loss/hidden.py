from collections.abc import Iterator
from typing import Any

import numpy as np

from gdkit.checks import Case, Wrong, drawn, listed, shaped, tolerance_for
from gdkit.strategies import Draw
from solutions import avg_sq_loss, model
from solutions.hidden_inputs import IDENTITY_ERROR, residual_terms, scatter, sine_data, sine_edges


def solve(w: Any, x: np.ndarray, y: np.ndarray) -> Case:
    size = np.mean(residual_terms(w, x, y) ** 2)
    return Case(dict(w=w, x=x, y=y), avg_sq_loss(w, x, y), tolerance_for(size) + IDENTITY_ERROR)


def is_between_extremes(case: Case, value: Any) -> None:
    w, x, y = case.arguments.values()
    squares = (y - model(w, x)) ** 2
    if not squares.min() - case.tolerance <= shaped(case, value) <= squares.max() + case.tolerance:
        raise Wrong(case.expected)


@listed(judge=is_between_extremes)
def between_extremes() -> Iterator[Case]:
    """Lies between the smallest and the largest squared error"""
    x = np.array([0.5, -1.0, 2.0])
    for misses in ([2, -3, 4], [0.1, -0.2, -0.3], [-20, 30, 10]):
        yield solve([1.0, 0.5], x, model([1.0, 0.5], x) + misses)


@listed()
def equal_weight() -> Iterator[Case]:
    """Counts every point equally, wherever it is in the data"""
    x = scatter(4).round(1)
    for miss in 3 * np.eye(4):
        yield solve([0.5, 1.0], x, model([0.5, 1.0], x) + miss)


@drawn(2, 3, 5)
def reference(draw: Draw, points: int) -> Case:
    """Agrees with the reference"""
    return solve(**sine_data(draw, points))


@listed(guards_arguments=True)
def edge_cases() -> Iterator[Case]:
    """Handles integer weights, one point or many, and large and tiny values"""
    return (solve(**arguments) for arguments in sine_edges())
