from hypothesis import strategies as st
from numpy import array

from gdkit.checks import Case, drawn, examples, is_zero_only_when_due, same_signs
from gdkit.formulas import Formula
from gdkit.strategies import Draw, lists, numbers, weighted_sum


def on_a_plane(draw: Draw, slope: float) -> Case:
    slopes = draw(lists(draw(st.integers(1, 4))))
    index = draw(st.integers(0, len(slopes) - 1))
    slopes[index] = slope
    point = draw(lists(len(slopes)))
    return Case(dict(f=weighted_sum(slopes), point=point, var_idx=index, h=draw(numbers)), expected=slope)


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
