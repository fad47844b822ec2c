from collections.abc import Iterator
from typing import Any

import numpy as np

from gdkit.checks import Case, Wrong, drawn, listed, shaped, tolerance_for
from gdkit.formulas import Formula
from gdkit.strategies import Draw, lists, weighted_sum
from solutions import partial_derivative
from solutions.hidden_inputs import decimals, scatter


def solve(f: Formula, point: Any, var_idx: int, h: float) -> Case:
    function = f.build()
    quotient = partial_derivative(function, point, var_idx, h)
    # Subtracting two nearly equal values of f loses digits, however the formula is arranged.
    cancellation = 1e-14 * (abs(function(*point)) + abs(quotient * point[var_idx])) / abs(h)
    arguments = dict(f=f, point=point, var_idx=var_idx, h=h)
    return Case(arguments, quotient, tolerance_for(abs(quotient)) + cancellation)


def is_near_the_derivative(case: Case, value: Any) -> None:
    f, point, var_idx, h = case.arguments.values()
    imaginary_step = 1e-20j * (np.arange(len(point)) == var_idx)  # gives the derivative with no cancellation
    derivative = f.build()(*(point + imaginary_step)).imag / 1e-20
    if abs(shaped(case, value) - derivative) > 10 * h:
        raise Wrong(f"within {10 * h:g} of the true derivative, {derivative:.8g}")


@listed(judge=is_near_the_derivative)
def converges() -> Iterator[Case]:
    """Nears the true derivative as h shrinks"""
    for h in (1e-2, 1e-4, 1e-6):
        yield solve(Formula("lambda a: a**3"), [1.5], 0, h)
        yield solve(Formula("lambda a, b: a * np.exp(b)"), [2.0, 0.5], 1, h)
        yield solve(Formula("lambda a, b, c: np.sin(a * b) + c"), [0.3, -2.0, 1.0], 0, h)


@drawn((2, 0), (2, 1), (3, 1), (4, 3))
def forward_quotient(draw: Draw, shape: tuple[int, int]) -> Case:
    """Equals the forward difference quotient"""
    size, index = shape
    f = weighted_sum([abs(k) for k in draw(lists(size, decimals))], "np.exp({} + a / 7)")
    point = [abs(number) for number in draw(lists(size, decimals.filter(lambda k: k > 0), unique=True))]
    return solve(f, point, index, abs(draw(decimals)))


@listed(guards_arguments=True)
def edge_cases() -> Iterator[Case]:
    """Handles integers, arrays, repeated coordinates, any dimension, and tiny, large or negative h"""
    f = Formula("lambda a, b, c: a**3 + a * b**2 + b * c**3 / 7")
    points: list[Any] = [[1, 2, 3], [2, 2, 2], [1.5, 1.5, 0.3], [0, 0, 1], [-1.1, -0.3, -2.7], [1, 0.1, 2]]
    points += [np.array([0.1, 0.2, 0.7]), np.array([1.0, 1.0, 1.0]), scatter(3), scatter(3, 1).tolist()]
    for k, point in enumerate(points):
        yield solve(f, point, k % 3, 0.3)
        yield solve(f, point, (k + 1) % 3, 0.7)
    for h in (1, 2, -1, -0.3, -1e-3, 250.0, -40.5, 1e-5):
        yield solve(f, [1.1, 0.3, 0.7], 1, h)
    yield solve(f, [1, 2, 3], 2, 2)
    yield solve(f, [1234.5, -987.6, 4321.7], 0, 0.1)
    yield solve(f, (scatter(3) * 1e-3).tolist(), 0, 1e-3)
    yield solve(Formula("lambda a: np.sin(a * 1e12)"), [3e-13], 0, 1e-13)
    yield solve(Formula("lambda a: 1e40 * a**2"), [0.7], 0, 0.1)
    yield solve(Formula("lambda a: 1e-40 * a**2"), [0.7], 0, 0.1)
    yield solve(Formula("lambda a: 1e10 + a"), [0.7], 0, 0.5)
    yield solve(Formula("lambda a: (a - 1e7)**2"), [1e7 + 3], 0, 2.0)
    yield solve(Formula("lambda a: abs(a)"), [0], 0, -0.5)
    yield solve(Formula("lambda a: 1 / a"), np.array([0.3]), 0, 0.1)
    yield solve(Formula("lambda *p: sum(k * v**2 for k, v in enumerate(p))"), scatter(12).tolist(), 10, 0.1)
