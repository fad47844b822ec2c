from collections.abc import Iterator
from functools import partial
from typing import Any

from gdkit.checks import Case, drawn, listed
from gdkit.formulas import Formula
from gdkit.strategies import Draw, lists, shrinking_rate
from solutions import minibatch_descent
from solutions.hidden_inputs import PATH_HINTS, decimals, descent_edges, descent_problem, path_case, scatter
from solutions.questions.minibatch_descent.public import TOWARDS_MEAN

HIDDEN_HINTS = PATH_HINTS

solve = partial(path_case, minibatch_descent)


def in_batches(descent: dict[str, Any], batches: str) -> Case:
    """A plain descent problem, with its gradient scaled by each batch."""
    rest = {name: value for name, value in descent.items() if name not in ("grad", "w_0")}
    slope = descent["grad"].source.removeprefix("lambda w: ")
    grad = Formula(f"lambda w, batch: ({slope}) * np.sum(batch)")
    return solve(grad=grad, w_0=descent["w_0"], batches=Formula(batches), **rest)


@drawn(1, 2, 3)
def reference(draw: Draw, size: int) -> Case:
    """Agrees with the reference when the batches and the step size change every epoch"""
    a, b, c, d = draw(lists(4, decimals.filter(lambda k: 0 < k < 1), unique=True))
    return in_batches(descent_problem(draw, size), f"one_list_per_epoch([[{a}, {b}], [{c}]], [[{d}, {a}], [{b}]])")


@listed(guards_arguments=True)
def edge_cases() -> Iterator[Case]:
    """Handles zero epochs or many, any dimension, and batches of any number, size and shape"""
    edges = list(descent_edges())
    yield in_batches(edges.pop(), "lambda: [np.array([0.7])]")  # the longest, at one step an epoch
    for descent in edges:
        yield in_batches(descent, "one_list_per_epoch([[0.3, 0.4], [0.2]], [[0.2, 0.3], [0.4]])")
    for batches in (
        "one_list_per_epoch([[0.7]])",
        "one_list_per_epoch([[0.7], [0.7], [0.0], [-0.3]])",
        "one_list_per_epoch([[0.7]], [[0.1], [0.2], [0.3]], [[0.5], [0.1]])",
        "one_list_per_epoch([[[0.1, 0.2], [0.3, 0.1]], [[0.5, -0.1]]])",
        f"one_list_per_epoch({(scatter(40) / 5).round(2).reshape(-1, 1).tolist()})",
        "lambda same_list=[np.array([0.3, 0.4]), np.array([0.2, 0.1])]: same_list",
    ):
        yield in_batches(edges[0], batches)
    # On a round bowl the order of the steps would make no difference.
    for batches in (
        "one_list_per_epoch([[3.0], [1.0, 0.2], [0.0], [-2.0]])",
        "one_list_per_epoch([[0.3, 0.1], [-1.0, 0.2, 4.0]])",
    ):
        yield solve(grad=TOWARDS_MEAN, w_0=scatter(2), batches=Formula(batches), lr=shrinking_rate(0.3), nepochs=2)
