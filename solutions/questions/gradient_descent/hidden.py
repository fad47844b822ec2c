from collections.abc import Iterator
from functools import partial

from gdkit.checks import Case, drawn, listed
from gdkit.strategies import Draw
from solutions import gradient_descent
from solutions.hidden_inputs import PATH_HINTS, descent_edges, descent_problem, path_case

HIDDEN_HINTS = PATH_HINTS

solve = partial(path_case, gradient_descent)


@drawn(1, 2, 3)
def reference(draw: Draw, size: int) -> Case:
    """Agrees with the reference when the step size changes"""
    return solve(**descent_problem(draw, size))


@listed(guards_arguments=True)
def edge_cases() -> Iterator[Case]:
    """Handles zero steps or many, any dimension, and paths that settle or run away"""
    return (solve(**arguments) for arguments in descent_edges())
