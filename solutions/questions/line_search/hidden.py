from collections.abc import Iterator
from typing import Any

import numpy as np

from gdkit.checks import Case, drawn, listed
from gdkit.formulas import Formula
from gdkit.strategies import Draw, arrays, bowl, lists
from solutions import line_search
from solutions.hidden_inputs import decimals, scatter

HIDDEN_HINTS = {
    "fixed_starting_loss": "It fails only when every loss is huge. No fixed number is sure to be above them all.",
    "negative_loss": "It fails only when the lowest loss is negative. Zero is not the floor.",
    "close_losses": "It fails only when the losses are very close. Compare them exactly: no margin, no rounding.",
}


def solve(loss: Formula, w: np.ndarray, direction: np.ndarray, step_sizes: Any) -> Case:
    function = loss.build()
    lowest = function(w + line_search(function, w, direction, step_sizes) * direction)
    ties = {s for s in step_sizes if function(w + s * direction) - lowest <= 1e-12 * abs(lowest)}
    arguments = dict(loss=loss, w=w, direction=direction, step_sizes=step_sizes)
    gaps = [function(w + s * direction) - lowest for s in step_sizes if s not in ties]
    holds = dict(fixed_starting_loss=lowest > 1e4, close_losses=min(gaps, default=1) < 1e-6, negative_loss=lowest < 0)
    traits = tuple(label for label in holds if holds[label])
    return Case(arguments, np.squeeze(sorted(ties)), 1e-12 * min(map(abs, ties)), traits=traits)


@drawn(1, 2, 3, 4)
def reference(draw: Draw, position: int) -> Case:
    """Agrees with the reference"""
    w, direction = draw(arrays(2, decimals)), draw(arrays(2, decimals))
    steps = draw(lists(6, decimals.filter(lambda k: k > 0), unique=True))
    return solve(bowl((w + (steps[position] + 0.003) * direction).round(3).tolist()), w, direction, steps)


@listed(guards_arguments=True)
def edge_cases() -> Iterator[Case]:
    """Handles ties, several dips, negative steps, and losses that are negative, huge or tiny"""
    w, right = np.array([0.3]), np.array([1.0])
    steps = [0.1, 0.7, 1.9, 1.3, 3.1]
    for loss in (
        "lambda w: (w[0] - 2)**2",
        "lambda w: (w[0] + 2)**2",  # every step is worse than none
        "lambda w: (w[0] - 2)**2 - 50",
        "lambda w: (w[0] - 2)**2 - 1.5",
        "lambda w: 1e150 * (w[0] - 2)**2",
        "lambda w: 1e-20 * (w[0] - 2)**2",
        "lambda w: 1 + 1e-8 * (w[0] - 2)**2",
        "lambda w: 9 + np.cos(3 * w[0]) - w[0] / 2",  # the first dip is not the lowest
        "lambda w: 1 + 1e-11 * (w[0] - 2)**2",
        "lambda w: 4.0",
    ):
        yield solve(Formula(loss), w, right, steps)
    for others in ([0.7], [3, 1, 2], [2, 0, 1], [-1.3, 0.4, -0.1], [0.7, 2.1, 0.7], [3e-9, 2e-9], [900.0, 70.1, 4e3]):
        yield solve(bowl([-1]), w, right, others)
    yield solve(Formula("lambda w: (w[0] - 2)**2 / 9"), w, right, [1, 2, 3])  # integer steps, fractional losses
    yield solve(bowl([0]), np.array([-2.0]), right, [1, 5, 3])  # a tie
    yield solve(bowl([0]), np.array([-2.0]), right, [1, 2, 3, 2.5])  # a loss of exactly 0
    yield solve(Formula("lambda w: 2 - w[0]"), np.array([1.0]), right, [0.5, 1, 3, 2])  # and one below that
    yield solve(bowl([1]), w, np.array([0.0]), steps)
    yield solve(bowl([1]), w, np.array([1e-7]), [1e5, 7.1e6, 9e7])
    yield solve(bowl([1, 2, 0]), scatter(3), scatter(3, 2), scatter(5))
    yield solve(bowl([1, 2, 0]), scatter(3), -40 * scatter(3, 2), scatter(3, 1) / 50)
    yield solve(bowl([1.8]), w, right, np.sort(scatter(150)))
