# The public checks for avg_sq_loss. This file is built; editing it changes no grade.
import numpy as np
from numpy import array
from gdkit.authoring import Case
from gdkit.authoring import Draw
from gdkit.authoring import arrays
from gdkit.authoring import counts
from gdkit.authoring import drawn
from gdkit.authoring import examples
from gdkit.authoring import lists
from gdkit.authoring import numbers
from gdkit.authoring import same_signs
from gdkit.lesson import model
from gdkit.lesson.laws import strict


TOLERANCE = strict


def missing_by(draw: Draw, miss: float) -> Case:
    """Draw data that lie `miss` away from the curve, above and below it in turn."""
    w = draw(lists(2))
    points = draw(counts)
    x = draw(arrays(points))
    misses = np.resize([miss, -miss], points)
    return Case(dict(w=w, x=x, y=model(w, x) + misses), expected=miss * miss)


@drawn(0.0, 0.5, -2.0, judge=same_signs)
def perfect_fit(draw: Draw, miss: float) -> Case:
    """Is zero on a perfect fit, and positive on any other"""
    return missing_by(draw, miss)


@drawn()
def equal_misses(draw: Draw) -> Case:
    """Is d\xb2 when every point misses by d"""
    return missing_by(draw, draw(numbers))


EXAMPLES = examples(
    dict(w=[0, 0], x=array([1.0, 2.0]), y=array([1.0, -3.0])),
    dict(w=[0, 0], x=array([1.0]), y=array([2.0])),
    dict(w=[1, 2], x=array([0.5]), y=array([-1.0])),
    dict(w=[2.0, 0.5], x=array([1.0, -2.0, 3.0]), y=array([0.5, 2.0, -1.0])),
    dict(w=array([-0.3, 1.0]), x=array([2.0, 0.1, -1.0, 4.0]), y=array([0.2, 0.7, 0.1, -0.9])),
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
            Case({'w': [0, 0], 'x': array([1.0, 2.0], 'float64'), 'y': array([1.0, -3.0], 'float64')}, 5.0),
            Case({'w': [0, 0], 'x': array([1.0], 'float64'), 'y': array([2.0], 'float64')}, 4.0),
            Case({'w': [1, 2], 'x': array([0.5], 'float64'), 'y': array([-1.0], 'float64')}, 2.55511319548),
            Case({'w': [2.0, 0.5], 'x': array([1.0, -2.0, 3.0], 'float64'), 'y': array([0.5, 2.0, -1.0], 'float64')}, 1.40204310356),
            Case({'w': array([-0.3, 1.0], 'float64'), 'x': array([2.0, 0.1, -1.0, 4.0], 'float64'), 'y': array([0.2, 0.7, 0.1, -0.9], 'float64')}, 0.32226829924),
        ],
        'perfect_fit': [
            Case({'w': [1.0, 1.0], 'x': array([1.0, 1.0], 'float64'), 'y': array([0.909297426826, 0.909297426826], 'float64')}, 0.0),
            Case({'w': [1.0, 1.0], 'x': array([1.0, 1.0], 'float64'), 'y': array([1.40929742683, 0.409297426826], 'float64')}, 0.25),
            Case({'w': [1.0, 1.0], 'x': array([1.0, 1.0], 'float64'), 'y': array([-1.09070257317, 2.90929742683], 'float64')}, 4.0),
            Case({'w': [3.0, 0.5], 'x': array([-0.5, 2.6], 'float64'), 'y': array([-0.841470984808, 0.902171833756], 'float64')}, 0.0),
            Case({'w': [1.0, -3.0], 'x': array([1.5, -0.5, 1.5, 2.0], 'float64'), 'y': array([-0.497494986604, -0.14921677231, -0.497494986604, -1.34147098481], 'float64')}, 0.25),
            Case({'w': [0.3, 3.0], 'x': array([2.6, 3.0], 'float64'), 'y': array([-2.59591722381, 1.31223384082], 'float64')}, 4.0),
            Case({'w': [0.5, -1.0], 'x': array([1.0, 0.5], 'float64'), 'y': array([-0.479425538604, -0.681638760023], 'float64')}, 0.0),
            Case({'w': [2.0, -2.0], 'x': array([-2.0, -2.0, -3.0, 2.6, 3.0], 'float64'), 'y': array([0.779415498199, -0.220584501801, -0.489358246623, -0.558374143428, -0.256802495308], 'float64')}, 0.25),
            Case({'w': [1.5, 2.0], 'x': array([3.0, -2.0], 'float64'), 'y': array([-1.78488001191, 1.15852901519], 'float64')}, 4.0),
        ],
        'equal_misses': [
            Case({'w': [1.0, 1.0], 'x': array([1.0, 1.0], 'float64'), 'y': array([1.90929742683, -0.0907025731743], 'float64')}, 1.0),
            Case({'w': [-0.5, 1.5], 'x': array([3.0, 0.5, -1.0], 'float64'), 'y': array([-0.5, 1.44898461936, 0.409297426826], 'float64')}, 0.25),
            Case({'w': [2.0, -1.7], 'x': array([2.6, 3.0, 0.5, -1.7, 1.5], 'float64'), 'y': array([1.14921677231, -2.41616593675, 0.855782312762, -0.574185317672, 2.46355818542], 'float64')}, 2.25),
            Case({'w': [1.5, 2.6], 'x': array([-2.0, -1.7], 'float64'), 'y': array([-0.889418342309, 0.549979169271], 'float64')}, 0.25),
            Case({'w': [-1.0, 0.5], 'x': array([-3.0, -0.5], 'float64'), 'y': array([-3.35078322769, 3.84147098481], 'float64')}, 9.0),
        ],
    }
    MISTAKES = {
        'n_minus_one': ('It divides by n - 1, as a sample variance does. The loss is a plain average.', [10.0, None, None, 2.10306465534, 0.42969106566]),
        'first_point_only': ('Only the first point counts. Is the `return` inside the loop?', [0.5, 4.0, 2.55511319548, 0.00323225439, 0.0089698271]),
        'last_point_only': ('Only the last point counts. Does the loop add to what it has, or replace it?', [4.5, 4.0, 2.55511319548, 0.49217219515, 0.12296617689]),
        'skips_first_point': ('The first point is left out. Positions start at 0.', [4.5, 0.0, 0.0, 1.39881084917, 0.31329847214]),
        'skips_last_point': ('The last point is left out. A range already stops one short of its end.', [0.5, 0.0, 0.0, 0.90987090841, 0.19930212235]),
        'root_mean_square': ('This is the square root of the loss. The average of the squares is already the answer.', [2.2360679775, 2.0, 1.5984721441, 1.18407901069, 0.56768679678]),
        'absolute_error': ('This averages the sizes of the errors. The loss averages their squares.', [2.0, 2.0, 1.5984721441, 0.98760296817, 0.46979822757]),
        'not_squared': ('The errors are not squared, so those above and below the curve cancel.', [-1.0, 2.0, -1.5984721441, 0.11187488004, -0.46979822757]),
        'doubled_not_squared': ('The errors are doubled, not squared. A power is written with two stars.', [-2.0, 4.0, -3.19694428821, 0.22374976008, -0.93959645514]),
        'squared_after_averaging': ('The errors are averaged first and squared afterwards. Which should come first?', [1.0, 4.0, 2.55511319548, 0.01251598878, 0.22071037463]),
        'squared_after_summing': ('The errors are added up before they are squared. Check where the brackets close.', [2.0, 4.0, 2.55511319548, 0.03754796635, 0.8828414985]),
        'misplaced_square': ('Only the prediction is squared, not the whole error. Check the brackets.', [-1.0, 2.0, -1.35816890727, 0.32416853688, -0.42499924127]),
        'difference_of_squares': ('This is a difference of squares, which is not the square of a difference.', [5.0, 4.0, 0.64183109273, 1.57416853688, -0.11249924127]),
        'norm_not_squared': ('A norm includes a square root, and the loss has none.', [1.58113883008, 2.0, 1.5984721441, 0.68362833557, 0.28384339839]),
        'variance': ('This is the variance of the errors, which forgives a curve that is too high or too low everywhere.', [4.0, 0.0, 0.0, 1.38952711478, 0.10155792462]),
        'median_not_mean': ('This is the median of the squared errors. The loss is their mean.', [5.0, 4.0, 2.55511319548, 1.47651658545, 0.26387200798]),
        'not_averaged': ('It returns a squared error for every point. The loss is one number for them all.', [[1.0, 9.0], [4.0], [2.55511319548], [0.00969676316, 2.71991596207, 1.47651658545], [0.0358793084, 0.0155964414, 0.7457327396, 0.49186470757]]),
        'every_pair_of_points': ('Every y is compared with every prediction. Are there two loops, or a column and a row that broadcast?', [5.0, 4.0, 2.55511319548, 1.53770634316, 0.76275932989]),
        'swapped_weights': ('The two weights have changed places. The first is the one that multiplies x.', [5.0, 4.0, 3.64541666408, 0.59112288655, 0.67562925864]),
        'swapped_data': ('x and y have changed places. The model takes x and predicts y.', [2.5, 1.0, 0.11660243347, 5.67513903443, 3.59901686687]),
        'linear_model': ('This is the loss of a straight line. The predictions should come from `model`.', [5.0, 4.0, 12.25, 30.1666666667, 0.510725]),
        'phase_outside_sine': ('The second weight is added outside the sine. The predictions should come from `model`.', [5.0, 4.0, 12.1064020787, 0.95633028915, 0.62362812272]),
        'phase_inside_product': ('The second weight is multiplied by the first. The predictions should come from `model`.', [5.0, 4.0, 2.55511319548, 2.48626477529, 0.5087753019]),
        'added_not_subtracted': ('The prediction is added to y. An error is the gap between the two.', [5.0, 4.0, 0.16122461906, 2.44961982269, 1.2527301833]),
    }

    from gdkit.judging.questions import Convention, Environment, Facts
    from gdkit.running.environment import RunLimits

    return Facts(position=1, number=1, convention=Convention(iterable=False, by_name=(), runs_tests=False, value='', use='', shown=''), is_in_a_master=False, is_a_value=False, environment=Environment(given='import numpy as np\nimport pandas as pd\nfrom collections.abc import Callable, Iterable\nfrom gdkit.lesson import Vector, load_data, model\n\nx, y = load_data()\n', libraries=(('numpy', '2.3.5'), ('pandas', '2.3.3')), files=(), limits=RunLimits(seconds_per_statement=60, seconds_per_answer=20, seconds_per_submission=250, memory_mb=400)), handout_names=('Callable', 'Iterable', 'Vector', 'load_data', 'model', 'np', 'pd', 'x', 'y'), may_change_arguments=False, typical_size=0, has_labels=False, order_counts=False, answer_names=('avg_sq_loss',), changed_names=(), builds_on=(), handed_out=(), has_hidden_checks=True, all_or_nothing=False, laws_a_constant_passes=(), laws_needing_the_reference=()), CASES, MISTAKES


from gdkit.notebook import otter_tests

globals().update(otter_tests("avg_sq_loss", globals()))
