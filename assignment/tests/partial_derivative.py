# The public checks for partial_derivative. This file is built; editing it changes no grade.
from hypothesis import strategies as st
from numpy import array
from gdkit.authoring import Case
from gdkit.authoring import Draw
from gdkit.authoring import Formula
from gdkit.authoring import drawn
from gdkit.authoring import examples
from gdkit.authoring import is_zero_only_when_due
from gdkit.authoring import lists
from gdkit.authoring import numbers
from gdkit.authoring import same_signs
from gdkit.lesson.laws import strict
from gdkit.lesson.laws import weighted_sum


TOLERANCE = strict


def on_a_plane(draw: Draw, slope: float) -> Case:
    """Draw a linear function that has this slope along the coordinate that moves."""
    size = draw(st.integers(1, 4))
    slopes = draw(lists(size))
    index = draw(st.integers(0, size - 1))
    slopes[index] = slope
    point = draw(lists(size))
    h = draw(numbers)
    return Case(dict(f=weighted_sum(slopes), point=point, var_idx=index, h=h), expected=slope)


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
            Case({'f': Formula('lambda a: a**2'), 'point': [3], 'var_idx': 0, 'h': 0.5}, 6.5),
            Case({'f': Formula('lambda a, b: a * b**2'), 'point': [2, 2], 'var_idx': 1, 'h': 0.1}, 8.2),
            Case({'f': Formula('lambda a, b: a**2 + 3 * b'), 'point': [1.0, 5.0], 'var_idx': 0, 'h': 2.0}, 4.0),
            Case({'f': Formula('lambda a, b: a / b'), 'point': [1.0, 3.0], 'var_idx': 1, 'h': -0.25}, -0.12121212121),
            Case({'f': Formula('lambda a, b, c: a * b * c**3'), 'point': array([2.0, -1.0, 0.1], 'float64'), 'var_idx': 2, 'h': 0.7}, -1.46),
        ],
        'flat': [
            Case({'f': Formula('lambda a: 2.0 * a'), 'point': [1.0], 'var_idx': 0, 'h': 1.0}, 2.0),
            Case({'f': Formula('lambda a: 0.0 * a'), 'point': [1.0], 'var_idx': 0, 'h': 1.0}, 0.0),
            Case({'f': Formula('lambda a, b, c: 2.0 * a + 1.0 * b - 0.5 * c'), 'point': [-1.7, 2.6, -1.7], 'var_idx': 0, 'h': 1.0}, 2.0),
            Case({'f': Formula('lambda a, b: 0.0 * a - 0.5 * b'), 'point': [0.5, 1.0], 'var_idx': 0, 'h': -0.5}, 0.0),
            Case({'f': Formula('lambda a, b, c, d: 1.0 * a - 3.0 * b + 2.0 * c + 1.5 * d'), 'point': [1.5, 2.0, 0.3, 3.0], 'var_idx': 2, 'h': 1.0}, 2.0),
            Case({'f': Formula('lambda a, b, c, d: 0.0 * a + 0.5 * b - 1.0 * c - 1.0 * d'), 'point': [0.5, 2.0, -2.0, 2.6], 'var_idx': 0, 'h': -2.0}, 0.0),
        ],
        'direction': [
            Case({'f': Formula('lambda a: 2.0 * a'), 'point': [1.0], 'var_idx': 0, 'h': 1.0}, 2.0),
            Case({'f': Formula('lambda a: -3.0 * a'), 'point': [1.0], 'var_idx': 0, 'h': 1.0}, -3.0),
            Case({'f': Formula('lambda a, b, c: 2.0 * a + 1.0 * b - 0.5 * c'), 'point': [-1.7, 2.6, -1.7], 'var_idx': 0, 'h': 1.0}, 2.0),
            Case({'f': Formula('lambda a, b: -3.0 * a - 0.5 * b'), 'point': [0.5, 1.0], 'var_idx': 0, 'h': -0.5}, -3.0),
            Case({'f': Formula('lambda a, b, c, d: 1.0 * a - 3.0 * b + 2.0 * c + 1.5 * d'), 'point': [1.5, 2.0, 0.3, 3.0], 'var_idx': 2, 'h': 1.0}, 2.0),
            Case({'f': Formula('lambda a, b, c, d: -3.0 * a + 0.5 * b - 1.0 * c - 1.0 * d'), 'point': [0.5, 2.0, -2.0, 2.6], 'var_idx': 0, 'h': -2.0}, -3.0),
        ],
        'linear': [
            Case({'f': Formula('lambda a: 1.0 * a'), 'point': [1.0], 'var_idx': 0, 'h': 1.0}, 1.0),
            Case({'f': Formula('lambda a, b, c, d: 2.6 * a + 3.0 * b - 1.7 * c - 1.7 * d'), 'point': [-0.5, 1.5, 2.6, 1.0], 'var_idx': 2, 'h': -2.0}, -1.7),
            Case({'f': Formula('lambda a, b, c: -1.0 * a + 0.5 * b - 1.7 * c'), 'point': [-0.5, -0.5, 1.0], 'var_idx': 2, 'h': 1.5}, -1.7),
            Case({'f': Formula('lambda a, b, c, d: 1.0 * a + 3.0 * b - 1.0 * c + 2.6 * d'), 'point': [0.5, 1.5, -1.0, 1.0], 'var_idx': 1, 'h': 2.6}, 3.0),
            Case({'f': Formula('lambda a: 3.0 * a'), 'point': [3.0], 'var_idx': 0, 'h': 1.5}, 3.0),
        ],
    }
    MISTAKES = {
        'central_difference': ('This is the central difference, which steps both ways. It is more accurate, but the forward one is due.', [6.0, 8.0, 2.0, -0.11188811189, -1.04]),
        'half_step_central': ('This steps half of h each way. The forward quotient starts at the point and takes one whole step.', [6.0, 8.0, 2.0, -0.11130434783, -0.305]),
        'backward_difference': ('This is the backward difference. The forward one steps in the direction of h.', [5.5, 7.8, 0.0, -0.10256410256, -0.62]),
        'moves_every_coordinate': ('Every coordinate moves by h. A partial derivative holds all but one of them still.', [6.5, 12.61, 7.0, 0.24242424242, -0.5896]),
        'repeated_values': ('Every coordinate that equals the chosen one moves with it. Choose by position, not by value.', [6.5, 12.61, 4.0, -0.12121212121, -1.46]),
        'index_off_by_one': ('It moves a neighbour of the coordinate that was asked for. var_idx already counts from 0.', [6.5, 4.0, 3.0, 0.33333333333, 0.002]),
        'not_divided': ('This is the rise alone. A slope is the rise for each unit of run.', [3.25, 0.82, 8.0, 0.0303030303, -1.022]),
        'missing_brackets': ('Only one of the two values is divided by h. Check the brackets.', [-5.75, -71.18, 16.0, 1.69696969697, -1.02114285714]),
        'nothing_subtracted': ('This is a height over the run. The rise is the difference between two heights.', [24.5, 88.2, 12.0, -1.45454545455, -1.46285714286]),
        'replaced_not_moved': ('The coordinate is set to h. It should move by h from where it was.', [-17.5, -79.8, 1.5, 17.3333333333, -0.97714285714]),
        'relative_step': ('The step is scaled by the coordinate. It should be h itself.', [7.5, 8.4, 4.0, -0.14814814815, -0.1118]),
        'integer_input': ('When the point holds integers, so does an array made from it, and the fraction of h is lost.', [0.0, 0.0, 4.0, -0.12121212121, -1.46]),
        'same_point_twice': ('The result is always 0, so f sees the same point twice. Are two names sharing one list or array?', [0.0, 0.0, 0.0, 0.0, 0.0]),
        'whole_gradient': ('It returns a quotient for every coordinate. Only the one for var_idx is due.', [[6.5], [4.0, 8.2], [4.0, 3.0], [0.33333333333, -0.12121212121], [-0.001, 0.002, -1.46]]),
    }

    from gdkit.judging.questions import Convention, Environment, Facts
    from gdkit.running.environment import RunLimits

    return Facts(position=3, number=3, convention=Convention(iterable=False, by_name=(), runs_tests=False, value='', use='', shown=''), is_in_a_master=False, is_a_value=False, environment=Environment(given='import numpy as np\nimport pandas as pd\nfrom collections.abc import Callable, Iterable\nfrom gdkit.lesson import Vector, load_data, model\n\nx, y = load_data()\n', libraries=(('numpy', '2.3.5'), ('pandas', '2.3.3')), files=(), limits=RunLimits(seconds_per_statement=60, seconds_per_answer=20, seconds_per_submission=250, memory_mb=400)), handout_names=('Callable', 'Iterable', 'Vector', 'load_data', 'model', 'np', 'pd', 'x', 'y'), may_change_arguments=False, typical_size=0, has_labels=False, order_counts=False, answer_names=('partial_derivative',), changed_names=(), builds_on=(), handed_out=(), has_hidden_checks=True, all_or_nothing=False, laws_a_constant_passes=(), laws_needing_the_reference=()), CASES, MISTAKES


from gdkit.notebook import otter_tests

globals().update(otter_tests("partial_derivative", globals()))
