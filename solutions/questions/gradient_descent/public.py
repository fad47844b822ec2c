from numpy import array

from gdkit.checks import Case, drawn, examples
from gdkit.formulas import Formula
from gdkit.paths import goes_down, on_a_bowl, sets_out, sketch
from gdkit.strategies import Draw, bowl_slope, constant_rate, shrinking_rate

__all__ = ["sketch"]


@drawn(judge=sets_out)
def whole_path(draw: Draw) -> Case:
    """Starts at w_0, moves, and has a row for every step"""
    return on_a_bowl(draw)


@drawn(judge=goes_down)
def downhill(draw: Draw) -> Case:
    """Lowers the loss at every step on a bowl, at a stable step size"""
    return on_a_bowl(draw)


@drawn()
def steady_rate(draw: Draw) -> Case:
    """Follows the exact path on a bowl"""
    return on_a_bowl(draw)


EXAMPLES = examples(
    dict(grad=bowl_slope(2), w_0=array([8.0]), lr=constant_rate(0.25), nepochs=2),
    dict(grad=bowl_slope(1), w_0=array([6.0, -3.0]), lr=shrinking_rate(0.5), nepochs=3),
    dict(grad=Formula("lambda w: np.cos(w) + np.sum(w)"), w_0=array([0.3, 1.0]), lr=shrinking_rate(1), nepochs=2),
    dict(grad=bowl_slope(2), w_0=array([1.0, 2.0, 3.0]), lr=constant_rate(0.1), nepochs=1),
    dict(grad=bowl_slope(2), w_0=array([1.0, 2.0]), lr=constant_rate(0.1), nepochs=0),
)
