from collections.abc import Iterator
from typing import Any

import numpy as np

from gdkit.checks import Case, Wrong, drawn, listed, shaped, tolerance_for
from gdkit.strategies import Draw
from solutions import avg_sq_loss, gradient
from solutions.hidden_inputs import IDENTITY_ERROR, residual_terms, scatter, sine_data, sine_edges


def solve(w: Any, x: np.ndarray, y: np.ndarray) -> Case:
    terms = 2 * residual_terms(w, x, y)
    size = np.array([np.mean(terms * abs(x)), np.mean(terms)])
    return Case(dict(w=w, x=x, y=y), gradient(w, x, y), tolerance_for(size) + IDENTITY_ERROR)


def is_near_finite_differences(case: Case, value: Any) -> None:
    w, x, y = case.arguments.values()
    h = 1e-5
    slopes = [(avg_sq_loss(w + step, x, y) - avg_sq_loss(w - step, x, y)) / (2 * h) for step in h * np.eye(2)]
    if abs(shaped(case, value) - slopes).max() > 1e-4:
        raise Wrong(case.expected)


def lowers_the_loss(case: Case, value: Any) -> None:
    w, x, y = case.arguments.values()
    yours = shaped(case, value)
    step = 1e-6 * yours / (abs(yours).max() or 1)
    if not avg_sq_loss(w - step, x, y) < avg_sq_loss(w, x, y):
        raise Wrong(case.expected)


@listed(judge=lowers_the_loss)
def downhill() -> Iterator[Case]:
    """Points uphill: a small step against it lowers the loss"""
    for k in range(24):
        points = 1 + k % 3
        yield solve(
            scatter(2, k).round(1).tolist(), scatter(points, 2 * k).round(1), scatter(points, 5 * k + 1).round(1)
        )


@drawn(2, 4, judge=is_near_finite_differences)
def finite_differences(draw: Draw, points: int) -> Case:
    """Agrees with finite differences of the loss"""
    return solve(**sine_data(draw, points))


@drawn(3, 5)
def reference(draw: Draw, points: int) -> Case:
    """Agrees with the reference"""
    return solve(**sine_data(draw, points))


@listed(guards_arguments=True)
def edge_cases() -> Iterator[Case]:
    """Handles integer weights, one point or many, and large and tiny values"""
    return (solve(**arguments) for arguments in sine_edges())
