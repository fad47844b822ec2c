from collections.abc import Iterator
from typing import Any

import numpy as np

from gdkit.checks import Case, drawn, listed, tolerance_for
from gdkit.strategies import Draw, lists
from solutions import linear_gradient
from solutions.hidden_inputs import decimals, scatter


def solve(x: float, y: float, params: Any) -> Case:
    terms = 2 * (abs(params[0] * x) + abs(params[1]) + abs(y))
    tolerance = tolerance_for(terms * np.array([abs(x), 1]))
    return Case(dict(x=x, y=y, params=params), linear_gradient(x, y, params), tolerance)


@drawn((1, 1), (-1, 1), (1, -1))
def reference(draw: Draw, signs: tuple[int, int]) -> Case:
    """Agrees with the reference"""
    x, y, slope, intercept = draw(lists(4, decimals.filter(lambda k: k > 0), unique=True))
    return solve(signs[0] * x, signs[1] * (y + 20), [slope, intercept])


@listed(guards_arguments=True)
def edge_cases() -> Iterator[Case]:
    """Handles integers, zeros, lists, tuples and arrays, and large and tiny values"""
    for params in ([1, 2], (3, -1), np.array([2, 1]), [0, 0], [0.7, 0.7], (-0.3, -1.1), scatter(2)):
        yield solve(0.3, 1.9, params)
    for x, y in ((0, 3), (3, 0), (0.0, 0.0), (1, 1), (-50, -1493), (49, 1477), (2.3, 2.3), (3.1e7, -1.7e9)):
        yield solve(x, y, [0.3192, -0.1145])
    yield solve(3, 5, [1, 1])
    yield solve(1.7, -0.9, (scatter(2) * 1e8).tolist())
    yield solve(0.7, 1.3e-7, (scatter(2) * 1e-7).tolist())
    yield solve(0.7, 1.3e-40, (scatter(2) * 1e-40).tolist())
    yield solve(0.7, 1.3e40, (scatter(2) * 1e40).tolist())
    yield solve(2.0, 7.000001, [3.0, 1.0])  # nearly a perfect fit
    yield solve(1.3e-6, 0.7, scatter(2).tolist())
