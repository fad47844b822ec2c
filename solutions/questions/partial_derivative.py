"""# a partial derivative

In Python, `f(*point)` passes the entries of `point` as separate arguments: `f(*[2, 5])` is `f(2, 5)`.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy import array
from numpy.typing import ArrayLike

from gdkit.authoring import (
    Case,
    Draw,
    Formula,
    Wrong,
    drawn,
    examples,
    is_zero_only_when_due,
    listed,
    lists,
    mistake,
    numbers,
    same_signs,
    shaped,
)
from gdkit.lesson import Vector
from gdkit.lesson.laws import strict, tolerance_for, weighted_sum

from .hidden_inputs import decimals, positive_decimals, scatter

MINUTES = 20
POINTS = dict(examples=1, flat=1, direction=1, linear=2, arguments=1, converges=2, forward_quotient=3, edge_cases=3)
TOLERANCE = strict


def partial_derivative(f: Callable, point: Vector, var_idx: int, h: float) -> float:
    """Return one number: the forward difference quotient of f along one coordinate.

    f        takes the coordinates as separate arguments, so call it as f(*point)
    point    a list of numbers or a float array, of any length from 1 up
    var_idx  which coordinate moves, counting from 0
    h        how far it moves: never zero, but it may be tiny, large or negative
    """
    moved = list(point)
    moved[var_idx] += h
    return (f(*moved) - f(*point)) / h


# Public checks. Students receive these, so they never use the reference.


def on_a_plane(draw: Draw, slope: float) -> Case:
    """Draw a linear function that has this slope along the coordinate that moves."""
    size = draw(st.integers(1, 4))
    slopes = draw(lists(size))
    index = draw(st.integers(0, size - 1))
    slopes[index] = slope
    point = draw(lists(size))
    h = draw(numbers)
    return Case(dict(f=weighted_sum(slopes), point=point, var_idx=index, h=h), expected=slope)


@drawn(2.0, 0.0, judge=is_zero_only_when_due)
def flat(draw: Draw, slope: float) -> Case:
    """Is zero along a coordinate that makes no difference, and only then"""
    return on_a_plane(draw, slope)


@drawn(2.0, -3.0, judge=same_signs)
def direction(draw: Draw, slope: float) -> Case:
    """Is positive where f rises, and negative where it falls"""
    return on_a_plane(draw, slope)


@drawn()
def linear(draw: Draw) -> Case:
    """Is exact on linear functions, whatever h is"""
    return on_a_plane(draw, draw(numbers))


EXAMPLES = examples(
    dict(f=Formula("lambda a: a**2"), point=[3], var_idx=0, h=0.5),
    dict(f=Formula("lambda a, b: a * b**2"), point=[2, 2], var_idx=1, h=0.1),
    dict(f=Formula("lambda a, b: a**2 + 3 * b"), point=[1.0, 5.0], var_idx=0, h=2.0),
    dict(f=Formula("lambda a, b: a / b"), point=[1.0, 3.0], var_idx=1, h=-0.25),
    dict(f=Formula("lambda a, b, c: a * b * c**3"), point=array([2.0, -1.0, 0.1]), var_idx=2, h=0.7),
)


# Hidden checks.


ROUNDING_OF_F = 1e-14  # as a share of its terms
IMAGINARY_H = 1e-20


def solve(f: Formula, point: Any, var_idx: int, h: float) -> Case:
    """Return the case for these arguments, with a tolerance that allows for the quotient's own cancellation."""
    function = f.build()
    quotient = partial_derivative(function, point, var_idx, h)
    # Subtracting two nearly equal values of f loses digits, however the formula is arranged.
    size_of_terms = abs(function(*point)) + abs(quotient * point[var_idx])
    cancellation = ROUNDING_OF_F * size_of_terms / abs(h)
    arguments = dict(f=f, point=point, var_idx=var_idx, h=h)
    return Case(arguments, quotient, tolerance_for(abs(quotient)) + cancellation)


def is_near_the_derivative(case: Case, value: Any) -> None:
    """Require a quotient that is within ten times h of the true derivative."""
    f, point, var_idx, h = case.arguments.values()
    # A step in the imaginary direction gives the derivative with no cancellation.
    moved = np.array(point, dtype=complex)
    moved[var_idx] += 1j * IMAGINARY_H
    derivative = f.build()(*moved).imag / IMAGINARY_H
    allowed_gap = 10 * h
    if abs(shaped(case, value) - derivative) > allowed_gap:
        raise Wrong(f"within {allowed_gap:g} of the true derivative, {derivative:.8g}")


@listed(judge=is_near_the_derivative, hidden=True)
def converges() -> Iterator[Case]:
    """Nears the true derivative as h shrinks"""
    for h in (1e-2, 1e-4, 1e-6):
        yield solve(Formula("lambda a: a**3"), [1.5], 0, h)
        yield solve(Formula("lambda a, b: a * np.exp(b)"), [2.0, 0.5], 1, h)
        yield solve(Formula("lambda a, b, c: np.sin(a * b) + c"), [0.3, -2.0, 1.0], 0, h)


@drawn((2, 0), (2, 1), (3, 1), (4, 3), hidden=True)
def forward_quotient(draw: Draw, shape: tuple[int, int]) -> Case:
    """Equals the forward difference quotient"""
    size, index = shape
    coefficients = [abs(number) for number in draw(lists(size, decimals))]
    point = draw(lists(size, positive_decimals, unique=True))
    h = abs(draw(decimals))
    return solve(weighted_sum(coefficients, "np.exp({} + a / 7)"), point, index, h)


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles integers, arrays, repeated coordinates, any dimension, and tiny, large or negative h"""
    f = Formula("lambda a, b, c: a**3 + a * b**2 + b * c**3 / 7")
    points: list[Any] = [[1, 2, 3], [2, 2, 2], [1.5, 1.5, 0.3], [0, 0, 1], [-1.1, -0.3, -2.7], [1, 0.1, 2]]
    points += [np.array([0.1, 0.2, 0.7]), np.array([1.0, 1.0, 1.0]), scatter(3), scatter(3, 1).tolist()]
    for turn, point in enumerate(points):
        yield solve(f, point, turn % 3, 0.3)
        yield solve(f, point, (turn + 1) % 3, 0.7)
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


# Classic mistakes.


def _moved(point: Vector, var_idx: int, h: float) -> Any:
    """Return the point with one coordinate moved by h."""
    return point + h * np.eye(len(point))[var_idx]


@mistake
def central_difference(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """This is the central difference, which steps both ways. It is more accurate, but the forward one is due."""
    return (f(*_moved(point, var_idx, h)) - f(*_moved(point, var_idx, -h))) / (2 * h)


@mistake
def half_step_central(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """This steps half of h each way. The forward quotient starts at the point and takes one whole step."""
    return central_difference(f, point, var_idx, h / 2)


@mistake
def backward_difference(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """This is the backward difference. The forward one steps in the direction of h."""
    return partial_derivative(f, point, var_idx, -h)


@mistake
def moves_every_coordinate(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """Every coordinate moves by h. A partial derivative holds all but one of them still."""
    return (f(*np.add(point, h)) - f(*point)) / h


@mistake
def repeated_values(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """Every coordinate that equals the chosen one moves with it. Choose by position, not by value."""
    return (f(*(point + h * np.equal(point, point[var_idx]))) - f(*point)) / h


@mistake
def index_off_by_one(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """It moves a neighbour of the coordinate that was asked for. var_idx already counts from 0."""
    return partial_derivative(f, point, var_idx - 1, h)


@mistake
def not_divided(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """This is the rise alone. A slope is the rise for each unit of run."""
    return partial_derivative(f, point, var_idx, h) * h


@mistake
def missing_brackets(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """Only one of the two values is divided by h. Check the brackets."""
    return f(*_moved(point, var_idx, h)) - f(*point) / h


@mistake
def nothing_subtracted(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """This is a height over the run. The rise is the difference between two heights."""
    return f(*_moved(point, var_idx, h)) / h


@mistake
def replaced_not_moved(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """The coordinate is set to h. It should move by h from where it was."""
    return (f(*_moved(point, var_idx, h - point[var_idx])) - f(*point)) / h


@mistake
def relative_step(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """The step is scaled by the coordinate. It should be h itself."""
    return partial_derivative(f, point, var_idx, h * point[var_idx])


@mistake
def integer_input(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """When the point holds integers, so does an array made from it, and the fraction of h is lost."""
    moved = np.array(point)
    moved[var_idx] += h
    return (f(*moved) - f(*point)) / h


@mistake
def same_point_twice(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """The result is always 0, so f sees the same point twice. Are two names sharing one list or array?"""
    return 0


@mistake
def whole_gradient(f: Callable, point: Vector, var_idx: int, h: float) -> ArrayLike:
    """It returns a quotient for every coordinate. Only the one for var_idx is due."""
    return [partial_derivative(f, point, k, h) for k in range(len(point))]
