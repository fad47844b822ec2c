from numpy import array

from gdkit.checks import Case, drawn, examples, same_signs
from gdkit.data import model
from gdkit.strategies import Draw, arrays, counts, lists, numbers


def missing_by(draw: Draw, miss: float) -> Case:
    """Data that lie `miss` away from the curve, above and below it in turn."""
    w, x = draw(lists(2)), draw(arrays(draw(counts)))
    y = model(w, x) + array([miss, -miss] * len(x))[: len(x)]
    return Case(dict(w=w, x=x, y=y), expected=miss * miss)


@drawn(0.0, 0.5, -2.0, judge=same_signs)
def perfect_fit(draw: Draw, miss: float) -> Case:
    """Is zero on a perfect fit, and positive on any other"""
    return missing_by(draw, miss)


@drawn()
def equal_misses(draw: Draw) -> Case:
    """Is d² when every point misses by d"""
    return missing_by(draw, draw(numbers))


EXAMPLES = examples(
    dict(w=[0, 0], x=array([1.0, 2.0]), y=array([1.0, -3.0])),
    dict(w=[0, 0], x=array([1.0]), y=array([2.0])),
    dict(w=[1, 2], x=array([0.5]), y=array([-1.0])),
    dict(w=[2.0, 0.5], x=array([1.0, -2.0, 3.0]), y=array([0.5, 2.0, -1.0])),
    dict(w=array([-0.3, 1.0]), x=array([2.0, 0.1, -1.0, 4.0]), y=array([0.2, 0.7, 0.1, -0.9])),
)
