from collections.abc import Iterator
from typing import Any

import numpy as np

from gdkit.checks import Case, drawn, listed
from gdkit.formulas import Formula
from gdkit.strategies import Draw, bowl, lists
from solutions.hidden_inputs import decimals, scatter


def solve(**arguments: Any) -> Case:
    return Case(arguments)  # ties may come in any order, so the judge tests laws


@drawn((3, 4), (4, 3))
def lowest_first(draw: Draw, shape: tuple[int, int]) -> Case:
    """Orders the whole grid by loss"""
    firsts, seconds = (draw(lists(size, decimals, unique=True)) for size in shape)
    return solve(loss=Formula("lambda w: 2 + np.sin(17 * w[0] + 29 * w[1])"), w0_values=firsts, w1_values=seconds)


@listed(guards_arguments=True)
def edge_cases() -> Iterator[Case]:
    """Handles integers, arrays, ties, negative losses, and grids of any shape"""
    wavy = Formula("lambda w: np.sin(3 * w[0] + w[1] / 7)")
    grids: list[tuple[Formula, Any, Any]] = [
        (wavy, [2], [3]),
        (wavy, [3, 1, 2], [0.5]),
        (wavy, [0.5], [3, 0, -2]),
        (wavy, np.array([3, 1]), np.array([0.7, -0.1, 0.3])),
        (wavy, scatter(3), scatter(3, 1)),
        (wavy, scatter(35), scatter(31, 1)),
        (bowl([0, 0]), [1, -1, 0], [-1, 1]),
        (Formula("lambda w: 1.5"), [1.0, 2.0], [3.0, 4.0]),
        (Formula("lambda w: 1e-13 * (w[0] - w[1] / 3)"), [2.0, -1.0, 1.0], [1.0, 5.0]),
        (Formula("lambda w: 1 + 1e-11 * (w[0] - w[1] / 3)"), [2.0, -1.0, 1.0], [1.0, 5.0]),
        (bowl([1, 2]), [3e8, -20.0, 9.0], [1e5, 3.0]),
    ]
    return (solve(loss=loss, w0_values=firsts, w1_values=seconds) for loss, firsts, seconds in grids)
