# The public checks for linear_gradient. This file is built; editing it changes no grade.
import numpy as np
from hypothesis import strategies as st
from numpy import array
from gdkit.authoring import Case
from gdkit.authoring import Draw
from gdkit.authoring import Sketch
from gdkit.authoring import Trial
from gdkit.authoring import drawn
from gdkit.authoring import examples
from gdkit.authoring import is_zero_only_when_due
from gdkit.authoring import numbers
from gdkit.authoring import same_signs
from gdkit.lesson.laws import CALCULUS_HINTS
from gdkit.lesson.laws import strict
from gdkit.lesson.sketches import two_arrows


TOLERANCE = strict


def moved_together(draw: Draw, known: Case) -> Case:
    """Draw a tilt and a lift for both the line and the example, which leave the error as it was."""
    x, y, (slope, intercept) = known.arguments.values()
    tilt = draw(numbers)
    lift = draw(numbers)
    moved_params = [round(float(slope + tilt), 2), round(float(intercept + lift), 2)]
    moved_y = round(y + tilt * x + lift, 3)
    return Case(dict(x=x, y=moved_y, params=moved_params), known.expected)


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
    known = draw(st.sampled_from(EXAMPLES[:-1]))
    return moved_together(draw, known)


def sketch(trial: Trial) -> Sketch:
    """Draw a wrong gradient beside the right one, on a map of how far the line is from the example."""
    x, y, params = trial.case.arguments.values()

    def distance(slope: np.ndarray, intercept: np.ndarray) -> np.ndarray:
        return abs(y - intercept - slope * x)

    return two_arrows(trial.yours, trial.case.expected, params, distance)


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


def gdkit_stored():
    """The inputs that are always tried, and what classic mistakes give on the examples."""
    import datetime
    import pandas
    from numpy import array, inf, nan
    from numpy.random import default_rng
    from gdkit.authoring import Case, Formula
    from gdkit.running.cell_tests import CellTest
    from gdkit.values.packing import Text

    CASES = {
        'examples': [
            Case({'x': 3, 'y': 5, 'params': [2, 4]}, [30, 10]),
            Case({'x': -2.0, 'y': 1.0, 'params': [0.5, -1.0]}, [12.0, -6.0]),
            Case({'x': 2.0, 'y': 7.0, 'params': [3.0, 1.0]}, [0.0, 0.0]),
            Case({'x': 0.3, 'y': -0.7, 'params': array([1.5, 0.1], 'float64')}, [0.75, 2.5]),
            Case({'x': -1.5, 'y': -4.0, 'params': (1, 2)}, [-13.5, 9.0]),
            Case({'x': 0, 'y': 1, 'params': [2, 3]}, [0, 4]),
            Case({'x': 0.7, 'y': 1000000.0, 'params': [0.3, 1.1]}, [-1399998.166, -1999997.38]),
        ],
        'perfect_fit': [
            Case({'x': 3, 'y': 9.0, 'params': [3.0, 5.0]}, [30, 10]),
            Case({'x': 2.0, 'y': 10.0, 'params': [4.0, 2.0]}, [0.0, 0.0]),
            Case({'x': 3, 'y': 10.8, 'params': [4.6, 2.0]}, [30, 10]),
            Case({'x': 2.0, 'y': 10.6, 'params': [3.5, 3.6]}, [0.0, 0.0]),
            Case({'x': 3, 'y': 3.0, 'params': [1.5, 3.5]}, [30, 10]),
            Case({'x': 2.0, 'y': 7.5, 'params': [2.5, 2.5]}, [0.0, 0.0]),
        ],
        'direction': [
            Case({'x': 3, 'y': 9.0, 'params': [3.0, 5.0]}, [30, 10]),
            Case({'x': -2.0, 'y': 0.0, 'params': [1.5, 0.0]}, [12.0, -6.0]),
            Case({'x': 3, 'y': 10.8, 'params': [4.6, 2.0]}, [30, 10]),
            Case({'x': -2.0, 'y': 2.6, 'params': [1.0, 1.6]}, [12.0, -6.0]),
            Case({'x': 3, 'y': 3.0, 'params': [1.5, 3.5]}, [30, 10]),
            Case({'x': -2.0, 'y': 3.5, 'params': [0.0, 0.5]}, [12.0, -6.0]),
        ],
        'same_error': [
            Case({'x': 3, 'y': 9.0, 'params': [3.0, 5.0]}, [30, 10]),
            Case({'x': 3, 'y': 12.1, 'params': [3.5, 6.6]}, [30, 10]),
            Case({'x': 0, 'y': 2.0, 'params': [2.3, 4.0]}, [0, 4]),
            Case({'x': 2.0, 'y': -1.0, 'params': [0.0, -1.0]}, [0.0, 0.0]),
            Case({'x': -2.0, 'y': 3.9, 'params': [-1.2, -1.5]}, [12.0, -6.0]),
        ],
    }
    MISTAKES = {
        'weight_for_input': ('The prediction is differentiated with respect to x. Here the example is fixed and the slope varies.', [[20.0, 10.0], [-3.0, -6.0], [0.0, 0.0], [3.75, 2.5], [9.0, 9.0], [8.0, 4.0], [-599999.214, -1999997.38]]),
        'lost_inner_derivative': ('Both entries are the same. How fast does the prediction change with each of the two parameters?', [[10.0, 10.0], [-6.0, -6.0], [0.0, 0.0], [2.5, 2.5], [9.0, 9.0], [4.0, 4.0], [-1999997.38, -1999997.38]]),
        'inner_derivative_twice': ('Both entries are the derivative by the slope. How does the prediction change with the intercept?', [[30.0, 30.0], [12.0, 12.0], [0.0, 0.0], [0.75, 0.75], [-13.5, -13.5], [0.0, 0.0], [-1399998.166, -1399998.166]]),
        'swapped_params': ('The slope and the intercept have changed places. The slope comes first.', [[54.0, 18.0], [-6.0, 3.0], [-8.0, -4.0], [1.338, 4.46], [-6.0, 4.0], [0.0, 2.0], [-1399998.502, -1999997.86]]),
        'swapped_data': ('x and y have changed places. The line takes x and predicts y.', [[110.0, 22.0], [3.0, 3.0], [280.0, 40.0], [1.75, -2.5], [4.0, -1.0], [10.0, 10.0], [600000800000.0, 600000.8]]),
        'missing_brackets': ('The intercept has the wrong sign in the error. Is the whole prediction subtracted, in brackets?', [[-18.0, -6.0], [4.0, -2.0], [-8.0, -4.0], [0.63, 2.1], [-1.5, 1.0], [0.0, -8.0], [-1400001.246, -2000001.78]]),
        'lost_intercept': ('The prediction leaves out the intercept.', [[6.0, 2.0], [8.0, -4.0], [-4.0, -2.0], [0.69, 2.3], [-7.5, 5.0], [0.0, -2.0], [-1399999.706, -1999999.58]]),
        'still_squared': ('The error is still squared. Differentiating lowers a power.', [[150.0, 50.0], [-36.0, 18.0], [0.0, 0.0], [0.9375, 3.125], [-60.75, 40.5], [0.0, 8.0], [1399996332000.0, 1999994760000.0]]),
        'unsigned_error': ('The error has lost its sign, which is what says whether the line is too high or too low.', [[30.0, 10.0], [-12.0, 6.0], [0.0, 0.0], [0.75, 2.5], [-13.5, 9.0], [0.0, 4.0], [1399998.166, 1999997.38]]),
        'lost_residual': ('The error itself has dropped out. What is left of a square after it is differentiated?', [[6.0, 2.0], [-4.0, 2.0], [4.0, 2.0], [0.6, 2.0], [-3.0, 2.0], [0.0, 2.0], [1.4, 2.0]]),
    }

    from gdkit.judging.questions import Convention, Environment, Facts
    from gdkit.running.environment import RunLimits

    return Facts(position=8, number=8, convention=Convention(iterable=False, by_name=(), runs_tests=False, value='', use='', shown=''), is_in_a_master=False, is_a_value=False, environment=Environment(given='import numpy as np\nimport pandas as pd\nfrom collections.abc import Callable, Iterable\nfrom gdkit.lesson import Vector, load_data, model\n\nx, y = load_data()\n', libraries=(('numpy', '2.3.5'), ('pandas', '2.3.3')), files=(), limits=RunLimits(seconds_per_statement=60, seconds_per_answer=20, seconds_per_submission=250, memory_mb=400)), handout_names=('Callable', 'Iterable', 'Vector', 'load_data', 'model', 'np', 'pd', 'x', 'y'), may_change_arguments=False, typical_size=0, has_labels=False, order_counts=False, answer_names=('linear_gradient',), changed_names=(), builds_on=(), handed_out=(), has_hidden_checks=True, all_or_nothing=False, laws_a_constant_passes=(), laws_needing_the_reference=()), CASES, MISTAKES


from gdkit.notebook import otter_tests

globals().update(otter_tests("linear_gradient", globals()))
