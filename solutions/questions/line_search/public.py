from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy import array

from gdkit.checks import Case, Wrong, drawn, examples
from gdkit.formulas import Formula
from gdkit.strategies import Draw, arrays, bowl, counts, lists, positives
from gdkit.values import as_array, show


def judge(case: Case, value: Any) -> None:
    """`case.expected` holds several steps when they tie."""
    yours = as_array(value)
    if not any(case.matches(yours, step) for step in case.expected.flat):
        is_offered = yours is None or yours.ndim or np.isclose(yours, case.arguments["step_sizes"], 1e-3, 0).any()
        expected = f"any one of {show(case.expected)}" if case.expected.ndim else case.expected
        raise Wrong(expected, "" if is_offered else "not_a_step")


def mend_form(case: Case, value: Any) -> tuple[Any, Wrong] | None:
    yours = as_array(value)
    is_wrapped = yours is not None and yours.ndim and yours.size == 1
    return (np.ravel(value)[0], Wrong(case.expected.flat[0], "wrong_form")) if is_wrapped else None


@drawn(0, 1, -1)
def hits_bottom(draw: Draw, position: int) -> Case:
    """Finds the step that lands on the bottom of a bowl, wherever it is in the list"""
    size = draw(st.integers(1, 3))
    start, heading = draw(arrays(size)), draw(arrays(size))
    steps = draw(lists(draw(counts) + 1, positives, unique=True))
    bottom = np.round(steps[position] * heading + start, 2).tolist()
    return Case(dict(loss=bowl(bottom), w=start, direction=heading, step_sizes=steps), steps[position])


EXAMPLES = examples(
    dict(loss=bowl([3]), w=array([1.0]), direction=array([1.0]), step_sizes=[0.5, 1, 2, 4]),
    dict(loss=bowl([0]), w=array([4.0]), direction=array([-8.0]), step_sizes=[0.1, 0.4, 0.9, 0.7]),
    dict(loss=bowl([0, 0]), w=array([1.0, 1.0]), direction=array([2.0, 1.0]), step_sizes=[3, 0.5, 1]),
    dict(loss=Formula("lambda w: -w[0]"), w=array([2.0]), direction=array([1.0]), step_sizes=[2, 1, 5]),
    dict(loss=bowl([1, 2]), w=array([0.0, 5.0]), direction=array([1.0, -3.0]), step_sizes=array([1.1, 0.2])),
    dict(loss=bowl([0]), w=array([2.0]), direction=array([1.0]), step_sizes=[1, -1.5, 0, -6, 3]),
    dict(loss=Formula("lambda w: np.cos(w[0])"), w=array([0.0]), direction=array([1.0]), step_sizes=[1, 4, 6, 9, 7]),
)
HINTS = {"not_a_step": "The result is none of the step sizes that were given. It should be one of them."}
