from collections.abc import Iterator
from functools import partial
from itertools import cycle
from typing import Any

from hypothesis import strategies as st

from gdkit.checks import Case, drawn, listed
from gdkit.strategies import Draw, constant_rate
from solutions import momentum_descent
from solutions.hidden_inputs import PATH_HINTS, descent_edges, descent_problem, path_case

HIDDEN_HINTS = PATH_HINTS

solve = partial(path_case, momentum_descent)


@drawn(1, 2, 3)
def reference(draw: Draw, size: int) -> Case:
    """Agrees with the reference when the step size changes"""
    return solve(**descent_problem(draw, size), beta=draw(st.sampled_from([0.3, 0.7, 0.85])))


@listed(guards_arguments=True)
def edge_cases() -> Iterator[Case]:
    """Handles any beta, zero steps or many, any dimension, and paths that settle or run away"""
    edges = list(descent_edges())
    for arguments, beta in zip(edges, cycle([0.3, 0.6])):
        yield solve(**arguments, beta=beta)
    long_memory: dict[str, Any] = dict(lr=constant_rate(1e-4), nepochs=150, beta=0.99)
    yield solve(**edges[0] | long_memory)
    for beta in (0, 0.0, 0.001, 0.9, 0.9999):
        yield solve(**edges[0], beta=beta)
