import numpy as np
from hypothesis import strategies as st
from numpy import array

from gdkit.checks import Case, drawn, examples
from gdkit.formulas import Formula
from gdkit.paths import on_a_bowl, sets_out, sketch
from gdkit.strategies import Draw, arrays, bowl_slope, column, constant_rate, counts, lists, rates, shrinking_rate

__all__ = ["sketch"]


def without_momentum(draw: Draw) -> Case:
    plain = on_a_bowl(draw)
    return Case(plain.arguments | dict(beta=0.0), plain.expected)


@drawn(judge=sets_out)
def whole_path(draw: Draw) -> Case:
    """Starts at w_0, moves, and has a row for every step"""
    return without_momentum(draw)


@drawn()
def no_momentum(draw: Draw) -> Case:
    """Is plain gradient descent when beta is 0"""
    return without_momentum(draw)


@drawn()
def gathers_speed(draw: Draw) -> Case:
    """Gathers speed on an even slope"""
    size, steps, rate = draw(st.integers(1, 3)), draw(counts), draw(rates)
    slope, start, beta = draw(lists(size)), draw(arrays(size)), draw(st.sampled_from([0.5, 0.9, 0.2]))
    t = np.arange(steps + 1)
    distance = rate * (t - beta * (1 - beta**t) / (1 - beta)) / (1 - beta)  # a geometric series, summed
    grad = Formula(f"lambda w: np.array({slope})")
    arguments = dict(grad=grad, w_0=start, lr=constant_rate(rate), nepochs=steps, beta=beta)
    return Case(arguments, expected=start - column(distance) * slope)


EXAMPLES = examples(
    dict(grad=bowl_slope(1), w_0=array([8.0]), lr=constant_rate(0.25), nepochs=2, beta=0.5),
    dict(grad=bowl_slope(1), w_0=array([6.0, -3.0]), lr=shrinking_rate(0.5), nepochs=3, beta=0.9),
    dict(grad=Formula("lambda w: np.cos(w)"), w_0=array([0.3]), lr=shrinking_rate(1), nepochs=3, beta=0.2),
    dict(grad=bowl_slope(2), w_0=array([1.0, 2.0]), lr=constant_rate(0.1), nepochs=0, beta=0.5),
)
