"""Hidden inputs that several questions share."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st

from gdkit.authoring import Case, Draw, Formula, arrays, built, lists
from gdkit.lesson import load_data
from gdkit.lesson.laws import bowl_slope, constant_rate, shrinking_rate, tolerance_for

IDENTITY_ERROR = 1e-14  # a trigonometric identity has terms of size 1, however small its value

PATH_HINTS = {
    "standing_still": "It fails only when a gradient or a step size is exactly 0. Such a step needs no special case.",
    "huge_numbers": "It fails only when the numbers get very large. Look for clipping, or a guard against diverging.",
    "tiny_numbers": "It fails only when the numbers get very small. Look for rounding, or a test for convergence.",
}


def awkward_decimals() -> list[float]:
    """Return 0.31, -0.31, 0.33, ..., -2.99. None is round in binary, so no drawn case hides a mistake by luck."""
    found = []
    for hundredths in range(31, 300, 2):
        if hundredths % 5 != 0:
            found += [hundredths / 100, -hundredths / 100]
    return found


decimals = st.sampled_from(awkward_decimals())
positive_decimals = decimals.filter(lambda number: number > 0)


def scatter(count: int, phase: float = 0) -> np.ndarray:
    """Return irregular numbers between -2 and 2 that use all their digits."""
    return 2 * np.sin(np.arange(1, count + 1) ** 2 + phase)


def sine_data(draw: Draw, points: int) -> dict[str, Any]:
    """Draw weights, and this many points, as arguments for the sine's loss or its gradient."""
    x = np.array(draw(lists(points, decimals, unique=True)))
    w = draw(lists(2, decimals, unique=True))
    y = draw(arrays(points, decimals))
    return dict(w=w, x=x, y=y)


def sine_edges() -> Iterator[dict[str, Any]]:
    """Yield the arguments of the edge cases for the sine's loss and its gradient."""
    x = scatter(3).round(1)
    y = scatter(3, 1).round(1)
    for w in ([1, 1], [2, -1], [0, 3], [3, 0], np.array([1, 2]), [-1.5, -0.7], np.array([0.1, 0.7]), [40.3, -97.1]):
        yield dict(w=w, x=x, y=y)

    # The same weights again and again, against a cache that knows only w.
    w = [0.7, -1.1]
    for points in (1, 2, 7, 64, 2503):
        yield dict(w=w, x=scatter(points), y=scatter(points, 1))
    yield dict(w=w, x=x, y=-y)
    yield dict(w=w, x=-x, y=-y)
    yield dict(w=w, x=np.array([0.0, 1.5, 0.0]), y=np.array([0.4, 0.0, 0.0]))
    yield dict(w=w, x=np.array([2.0, 2.0, 2.0, 1.0]), y=np.array([0.3, 0.3, -1.0, 0.3]))
    yield dict(w=w, x=-abs(x), y=-abs(y))
    yield dict(w=w, x=x * 300, y=y)
    yield dict(w=w, x=x, y=y * 300)
    yield dict(w=w, x=x, y=np.array([1e40, -2e39, 3.0]))
    yield dict(w=[1.3e-5, 0.4], x=x * 1e5, y=y)  # a difference quotient is far off here
    yield dict(w=[2e-3, -1e-3], x=scatter(3), y=scatter(3, 1) * 1e-3)  # rounding shows here
    for size in (1e-6, 1e-13):
        yield dict(w=[0.0, 0.0], x=scatter(3), y=scatter(3, 1) * size)
    yield dict(w=w, x=x, y=np.sin(w[0] * x + w[1]) + 1e-4 * y)  # nearly a perfect fit

    lesson_x, lesson_y = load_data()
    yield dict(w=[1, 1], x=lesson_x, y=lesson_y)
    yield dict(w=np.array([3.0, 0.2]), x=lesson_x, y=lesson_y)


def residual_terms(w: Any, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return how large the two sides of each residual can be."""
    return abs(y) + np.minimum(1, abs(w[0] * x) + abs(w[1]))


def path_case(descend: Callable[..., np.ndarray], traits: tuple[str, ...] = (), **arguments: Any) -> Case:
    """Return the case for a descent. A row's tolerance grows with the farthest that the path has been by then."""
    path = descend(**built(arguments))
    size_of_each_row = abs(path).max(axis=1, keepdims=True)
    farthest_so_far = np.maximum.accumulate(size_of_each_row)
    return Case(arguments, path, tolerance_for(farthest_so_far), traits=traits)


def descent_problem(draw: Draw, size: int) -> dict[str, Any]:
    """Draw a bent, lopsided valley, and a step size that differs at every step."""
    centre = draw(lists(size, decimals))
    rate = abs(draw(decimals))
    start = draw(arrays(size, decimals))
    steps = draw(st.integers(3, 6))
    grad = Formula(f"lambda w: np.tanh(np.subtract(w, {centre})) + 0.3 * np.sum(w) + 0.017")
    lr = Formula(f"lambda t: {rate} / (t + 7)")
    return dict(grad=grad, w_0=start, lr=lr, nepochs=steps)


def descent_edges() -> Iterator[dict[str, Any]]:
    """Return the arguments of the edge cases for any descent. The first is the usual one, and the last the longest."""
    usual = dict(grad=bowl_slope(1.3), w_0=np.array([1.7, -0.3]), lr=shrinking_rate(0.3), nepochs=3)
    changes: list[dict[str, Any]] = [
        {},
        dict(nepochs=0),
        dict(nepochs=1),
        dict(nepochs=0, w_0=np.array([0.7])),
        dict(w_0=np.array([0.7])),
        dict(w_0=np.array([2.0, 2.0, -1.0])),
        dict(w_0=scatter(4)),
        dict(w_0=scatter(33)),
        dict(w_0=np.zeros(2), grad=Formula("lambda w: np.subtract(w, [0.7, -2.3])")),
        dict(w_0=np.array([0.0, 1.1])),
        dict(grad=bowl_slope(-0.7)),
        dict(lr=Formula("lambda t: 0.1 * (t + 1)"), nepochs=4),
        dict(w_0=np.zeros(2), traits=("standing_still",)),
        dict(grad=Formula("lambda w: 1.3 * np.greater(w, 1.5)"), traits=("standing_still",)),  # reaches level ground
        dict(lr=Formula("lambda t: [0.3, 0, 1, 0.1][t % 4]"), nepochs=5, traits=("standing_still",)),
        dict(w_0=scatter(2) * 1e-40, traits=("tiny_numbers",)),
        dict(grad=bowl_slope(1.3e-9), lr=shrinking_rate(3e8), traits=("tiny_numbers", "huge_numbers")),
        dict(grad=bowl_slope(1.3e9), lr=shrinking_rate(3e-10), traits=("huge_numbers", "tiny_numbers")),
        dict(w_0=scatter(2) * 1e120, traits=("huge_numbers",)),
        dict(lr=constant_rate(3), nepochs=40, traits=("huge_numbers",)),  # runs away
        dict(lr=constant_rate(0.5), nepochs=60, traits=("tiny_numbers",)),  # settles
        dict(lr=shrinking_rate(0.03), w_0=np.array([1.7]), nepochs=105),
    ]
    return (usual | change for change in changes)
