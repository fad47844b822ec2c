from hypothesis import strategies as st
from numpy import array

from gdkit.checks import Case, Trial, drawn, examples, is_zero_only_when_due, same_signs
from gdkit.hints import CALCULUS_HINTS
from gdkit.sketches import Sketch, two_arrows
from gdkit.strategies import Draw, numbers


def moved_together(draw: Draw, known: Case) -> Case:
    """Tilting and lifting both the line and the example leaves the error as it was."""
    x, y, (slope, intercept) = known.arguments.values()
    tilt, lift = draw(numbers), draw(numbers)
    params = [round(float(slope + tilt), 2), round(float(intercept + lift), 2)]
    return Case(dict(x=x, y=round(y + tilt * x + lift, 3), params=params), known.expected)


@drawn(0, 2, judge=is_zero_only_when_due)
def perfect_fit(draw: Draw, example: int) -> Case:
    """Is zero when the line passes through the example, and only then"""
    return moved_together(draw, EXAMPLES[example])


@drawn(0, 1, judge=same_signs)
def direction(draw: Draw, example: int) -> Case:
    """Has the right signs"""
    return moved_together(draw, EXAMPLES[example])


@drawn()
def same_error(draw: Draw) -> Case:
    """Stays right when the line and the example move together"""
    return moved_together(draw, draw(st.sampled_from(EXAMPLES[:-1])))


def sketch(trial: Trial) -> Sketch:
    x, y, params = trial.case.arguments.values()
    return two_arrows(trial.yours, trial.case.expected, params, lambda across, up: abs(y - up - across * x))


EXAMPLES = examples(
    dict(x=3, y=5, params=[2, 4]),
    dict(x=-2.0, y=1.0, params=[0.5, -1.0]),
    dict(x=2.0, y=7.0, params=[3.0, 1.0]),
    dict(x=0.3, y=-0.7, params=array([1.5, 0.1])),
    dict(x=-1.5, y=-4.0, params=(1, 2)),
    dict(x=0, y=1, params=[2, 3]),
    dict(x=0.7, y=1e6, params=[0.3, 1.1]),  # an estimate loses digits here
)
HINTS = CALCULUS_HINTS
