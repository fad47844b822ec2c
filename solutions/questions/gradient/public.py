from hypothesis import strategies as st
from numpy import array
from numpy.linalg import norm

from gdkit.checks import Case, Trial, drawn, examples, is_zero_only_when_due
from gdkit.data import model
from gdkit.hints import CALCULUS_HINTS
from gdkit.sketches import Sketch, two_arrows
from gdkit.strategies import Draw, arrays, counts, lists


@drawn(True, False, judge=is_zero_only_when_due)
def perfect_fit(draw: Draw, perfect: bool) -> Case:
    """Is zero on a perfect fit, and not where the loss can still fall"""
    if not perfect:
        return draw(st.sampled_from(EXAMPLES[:-1]))
    w, x = draw(lists(2)), draw(arrays(draw(counts)))
    return Case(dict(w=w, x=x, y=model(w, x)), expected=[0, 0])


@drawn()
def same_data(draw: Draw) -> Case:
    """Stays right when the data are repeated and reordered"""
    known = draw(st.sampled_from(EXAMPLES[:-1]))
    w, x, y = known.arguments.values()
    rows = draw(st.permutations(list(range(len(x))) * draw(st.integers(2, 3))))
    return Case(dict(w=w, x=x[rows], y=y[rows]), known.expected)


def sketch(trial: Trial) -> Sketch:
    w, x, y = trial.case.arguments.values()
    distance = lambda across, up: norm(y - model([across[..., None], up[..., None]], x), axis=-1)  # noqa: E731
    return two_arrows(trial.yours, trial.case.expected, w, distance) if len(x) < 100 else None


EXAMPLES = examples(
    dict(w=[0, 0], x=array([3.0]), y=array([1.0])),
    dict(w=[0, 0], x=array([1.0, 2.0]), y=array([1.0, -3.0])),
    dict(w=[1, 2], x=array([0.5]), y=array([-1.0])),
    dict(w=[2.0, 0.5], x=array([1.0, -2.0, 3.0]), y=array([0.5, 2.0, -1.0])),
    dict(w=array([-0.3, 1.0]), x=array([2.0, 0.1, -1.0, 4.0]), y=array([0.2, 0.7, 0.1, -0.9])),
    dict(w=[1.0, 0.5], x=array([2.0, 0.5]), y=array([1e6, -1.0])),  # an estimate loses digits here
)
HINTS = CALCULUS_HINTS
