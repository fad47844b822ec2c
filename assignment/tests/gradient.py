# The public checks for gradient. This file is built; editing it changes no grade.
import numpy as np
from hypothesis import strategies as st
from numpy import array
from numpy.linalg import norm
from gdkit.authoring import Case
from gdkit.authoring import Draw
from gdkit.authoring import Sketch
from gdkit.authoring import Trial
from gdkit.authoring import arrays
from gdkit.authoring import counts
from gdkit.authoring import drawn
from gdkit.authoring import examples
from gdkit.authoring import is_zero_only_when_due
from gdkit.authoring import lists
from gdkit.lesson import model
from gdkit.lesson.laws import CALCULUS_HINTS
from gdkit.lesson.laws import strict
from gdkit.lesson.sketches import two_arrows


TOLERANCE = strict


@drawn(True, False, judge=is_zero_only_when_due)
def perfect_fit(draw: Draw, perfect: bool) -> Case:
    """Is zero on a perfect fit, and not where the loss can still fall"""
    if not perfect:
        return draw(st.sampled_from(EXAMPLES[:-1]))
    w = draw(lists(2))
    points = draw(counts)
    x = draw(arrays(points))
    return Case(dict(w=w, x=x, y=model(w, x)), expected=[0, 0])


@drawn()
def same_data(draw: Draw) -> Case:
    """Stays right when the data are repeated and reordered"""
    known = draw(st.sampled_from(EXAMPLES[:-1]))
    w, x, y = known.arguments.values()
    copies = draw(st.integers(2, 3))
    rows = draw(st.permutations(list(range(len(x))) * copies))
    return Case(dict(w=w, x=x[rows], y=y[rows]), known.expected)


TOO_MANY_TO_SKETCH = 100  # points


def sketch(trial: Trial) -> Sketch:
    """Draw a wrong gradient beside the right one, on a map of how far the curve is from the data."""
    w, x, y = trial.case.arguments.values()
    if len(x) >= TOO_MANY_TO_SKETCH:
        return None

    def distance(across: np.ndarray, up: np.ndarray) -> np.ndarray:
        predictions = model([across[..., None], up[..., None]], x)  # the last axis runs over the points
        return norm(y - predictions, axis=-1)

    return two_arrows(trial.yours, trial.case.expected, w, distance)


EXAMPLES = examples(
    dict(w=[0, 0], x=array([3.0]), y=array([1.0])),
    dict(w=[0, 0], x=array([1.0, 2.0]), y=array([1.0, -3.0])),
    dict(w=[1, 2], x=array([0.5]), y=array([-1.0])),
    dict(w=[2.0, 0.5], x=array([1.0, -2.0, 3.0]), y=array([0.5, 2.0, -1.0])),
    dict(w=array([-0.3, 1.0]), x=array([2.0, 0.1, -1.0, 4.0]), y=array([0.2, 0.7, 0.1, -0.9])),
    dict(w=[1.0, 0.5], x=array([2.0, 0.5]), y=array([1e6, -1.0])),  # an estimate loses digits here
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
            Case({'w': [0, 0], 'x': array([3.0], 'float64'), 'y': array([1.0], 'float64')}, [-6.0, -2.0]),
            Case({'w': [0, 0], 'x': array([1.0, 2.0], 'float64'), 'y': array([1.0, -3.0], 'float64')}, [5.0, 2.0]),
            Case({'w': [1, 2], 'x': array([0.5], 'float64'), 'y': array([-1.0], 'float64')}, [-1.28060575288, -2.56121150576]),
            Case({'w': [2.0, 0.5], 'x': array([1.0, -2.0, 3.0], 'float64'), 'y': array([0.5, 2.0, -1.0], 'float64')}, [0.26152196828, 1.76813392654]),
            Case({'w': array([-0.3, 1.0], 'float64'), 'x': array([2.0, 0.1, -1.0, 4.0], 'float64'), 'y': array([0.2, 0.7, 0.1, -0.9], 'float64')}, [1.43719683469, 0.5817076169]),
            Case({'w': [1.0, 0.5], 'x': array([2.0, 0.5], 'float64'), 'y': array([1000000.0, -1.0], 'float64')}, [1602286.76965, 801144.131036]),
        ],
        'perfect_fit': [
            Case({'w': [1.0, 1.0], 'x': array([1.0, 1.0], 'float64'), 'y': array([0.909297426826, 0.909297426826], 'float64')}, [0, 0]),
            Case({'w': [0, 0], 'x': array([3.0], 'float64'), 'y': array([1.0], 'float64')}, [-6.0, -2.0]),
            Case({'w': [1.5, 2.6], 'x': array([-2.0, -1.7], 'float64'), 'y': array([-0.389418342309, 0.0499791692707], 'float64')}, [0, 0]),
            Case({'w': [2.0, 0.5], 'x': array([1.0, -2.0, 3.0], 'float64'), 'y': array([0.5, 2.0, -1.0], 'float64')}, [0.26152196828, 1.76813392654]),
            Case({'w': [-1.0, 0.5], 'x': array([-3.0, -0.5], 'float64'), 'y': array([-0.35078322769, 0.841470984808], 'float64')}, [0, 0]),
            Case({'w': [1, 2], 'x': array([0.5], 'float64'), 'y': array([-1.0], 'float64')}, [-1.28060575288, -2.56121150576]),
        ],
        'same_data': [
            Case({'w': [0, 0], 'x': array([3.0, 3.0], 'float64'), 'y': array([1.0, 1.0], 'float64')}, [-6.0, -2.0]),
            Case({'w': array([-0.3, 1.0], 'float64'), 'x': array([-1.0, -1.0, 0.1, 2.0, 0.1, 4.0, 2.0, 4.0], 'float64'), 'y': array([0.1, 0.1, 0.7, 0.2, 0.7, -0.9, 0.2, -0.9], 'float64')}, [1.43719683469, 0.5817076169]),
            Case({'w': [1, 2], 'x': array([0.5, 0.5, 0.5], 'float64'), 'y': array([-1.0, -1.0, -1.0], 'float64')}, [-1.28060575288, -2.56121150576]),
            Case({'w': [0, 0], 'x': array([1.0, 1.0, 2.0, 2.0], 'float64'), 'y': array([1.0, 1.0, -3.0, -3.0], 'float64')}, [5.0, 2.0]),
            Case({'w': [0, 0], 'x': array([3.0, 3.0, 3.0], 'float64'), 'y': array([1.0, 1.0, 1.0], 'float64')}, [-6.0, -2.0]),
        ],
    }
    MISTAKES = {
        'n_minus_one': ('It divides by n - 1, as a sample variance does. The loss is a plain average.', [None, [10.0, 4.0], None, [0.39228295242, 2.65220088981], [1.91626244625, 0.77561015587], [3204573.53929, 1602288.26207]]),
        'first_point_only': ('Only the first point counts. Is the `return` inside the loop?', [[-6.0, -2.0], [-1.0, -1.0], [-1.28060575288, -2.56121150576], [-0.05259355304, -0.05259355304], [0.17446584665, 0.08723292332], [1602286.27217, 801143.136085]]),
        'last_point_only': ('Only the last point counts. Does the loop add to what it has, or replace it?', [[-6.0, -2.0], [6.0, 3.0], [-1.28060575288, -2.56121150576], [2.37334228828, 0.79111409609], [1.37470149781, 0.34367537445], [0.49747550964, 0.99495101928]]),
        'skips_first_point': ('The first point is left out. Positions start at 0.', [[0.0, 0.0], [6.0, 3.0], [0.0, 0.0], [0.31411552132, 1.82072747958], [1.26273098804, 0.49447469358], [0.49747550964, 0.99495101928]]),
        'skips_last_point': ('The last point is left out. A range already stops one short of its end.', [[0.0, 0.0], [-1.0, -1.0], [0.0, 0.0], [-2.11182032, 0.97701983044], [0.06249533689, 0.23803224245], [1602286.27217, 801143.136085]]),
        'lost_chain_factor': ('A link of the chain rule is missing. The weights sit inside a sine: what does that contribute?', [[-6.0, -2.0], [5.0, 2.0], [1.5984721441, 3.19694428821], [4.69484376866, -0.22374976008], [1.16654487368, 0.93959645514], [-1999997.88232, -999997.560057]]),
        'lost_inner_derivative': ('Both entries are the same. How fast does the angle change with each of the two weights?', [[-2.0, -2.0], [2.0, 2.0], [-2.56121150576, -2.56121150576], [1.76813392654, 1.76813392654], [0.5817076169, 0.5817076169], [801144.131036, 801144.131036]]),
        'inner_derivative_twice': ('Both entries are the derivative by the first weight. How does the angle change with the second?', [[-6.0, -6.0], [5.0, 5.0], [-1.28060575288, -1.28060575288], [0.26152196828, 0.26152196828], [1.43719683469, 1.43719683469], [1602286.76965, 1602286.76965]]),
        'weight_for_input': ('The angle is differentiated with respect to x. Here the data are fixed and the weights vary.', [[0.0, -2.0], [0.0, 2.0], [-2.56121150576, -2.56121150576], [3.53626785307, 1.76813392654], [-0.17451228507, 0.5817076169], [801144.131036, 801144.131036]]),
        'lost_residual': ('The error itself has dropped out. What is left of a square after it is differentiated?', [[-6.0, -2.0], [-3.0, -2.0], [0.80114361555, 1.60228723109], [-2.66768842415, 0.50734178474], [-2.77570971193, -1.36696296581], [1.33213607816, 0.26084130968]]),
        'still_squared': ('The error is still squared. Differentiating lowers a power.', [[-6.0, -2.0], [-19.0, -10.0], [2.04701262356, 4.09402524711], [-6.2748279752, 0.74193610995], [-0.89786686877, -0.36170324374], [1602285313240.0, 801142656621.0]]),
        'sine_not_differentiated': ('The sine appears where its derivative should.', [[0.0, 0.0], [0.0, 0.0], [0.95664105137, 1.91328210274], [1.33343852827, -0.17212543331], [-0.6157962696, 0.43476754051], [-1196942.7971, -598470.236391]]),
        'wrong_angle': ('The derivative of the sine is taken at the wrong angle: the second weight is missing from it.', [[-6.0, -2.0], [5.0, 2.0], [1.40279127933, 2.80558255867], [0.86879160353, 1.46916217244], [0.25834607035, 0.68014223723], [832293.983011, 416148.203538]]),
        'derivative_at_prediction': ("The derivative of the sine is taken at the model's output. It belongs at the angle that goes in.", [[-6.0, -2.0], [5.0, 2.0], [1.32065343927, 2.64130687855], [4.49351091979, -0.18687731951], [1.30817151019, 0.72013615907], [-1652393.08474, -826195.622047]]),
        'derivative_in_residual': ('The error is measured from the wrong curve. The chain rule leaves the inside of the square as it was.', [[0.0, 0.0], [8.0, 4.0], [-0.15931252281, -0.31862504563], [0.88907129757, 3.81505227914], [4.32311181417, 1.23769560075], [1602288.93087, 801145.089607]]),
        'unsigned_slope': ('The slope of the sine has lost its sign, as happens when it comes from a square root.', [[-6.0, -2.0], [5.0, 2.0], [1.28060575288, 2.56121150576], [4.48516260828, -0.18590573435], [1.43719683469, 0.5817076169], [-1602285.77469, -801142.141134]]),
        'product_of_means': ('Factors are averaged separately and then multiplied. Multiply for each point, and average last.', [[-6.0, -2.0], [3.0, 2.0], [-1.28060575288, -2.56121150576], [-0.29844732243, 0.05675880131], [1.30402350291, 0.64219677849], [666066.413912, 130420.33662]]),
        'averaged_too_early': ('The first entry uses the average of x. Each point has its own x, so average last.', [[-6.0, -2.0], [3.0, 2.0], [-1.28060575288, -2.56121150576], [1.17875595102, 1.76813392654], [0.74167721155, 0.5817076169], [1001430.16379, 801144.131036]]),
        'not_averaged': ('It returns a gradient for every point. The loss is an average, and so is its gradient.', [[[-6.0], [-2.0]], [[-2.0, 12.0], [-2.0, 6.0]], [[-1.28060575288], [-2.56121150576]], [[-0.15778065912, -6.17768030089, 7.12002686485], [-0.15778065912, 3.08884015044, 2.37334228828]], [[0.6978633866, 0.01411956704, -0.4620016061, 5.49880599122], [0.3489316933, 0.1411956704, 0.4620016061, 1.37470149781]], [[3204572.54434, 0.99495101928], [1602286.27217, 1.98990203856]]]),
        'averaged_together': ('The two derivatives are averaged into one number. Average over the points only.', [-4.0, 3.5, -1.92090862932, 1.01482794741, 1.0094522258, 1201715.45034]),
        'normalised': ('The direction is right, but it is scaled to length 1. A gradient also says how steep the slope is.', [[-0.94868329805, -0.31622776602], [0.92847669088, 0.37139067635], [-0.4472135955, -0.894427191], [0.14631664191, 0.98923780776], [0.92695015797, 0.37518449412], [0.89442702438, 0.44721392874]]),
        'linear_model': ('This is the gradient for a straight line. The model here is a sine.', [[-6.0, -2.0], [5.0, 2.0], [3.5, 7.0], [23.6666666667, 2.66666666667], [1.0135, 1.185], [-1999994.0, -999995.5]]),
    }

    from gdkit.judging.questions import Convention, Environment, Facts
    from gdkit.running.environment import RunLimits

    return Facts(position=5, number=5, convention=Convention(iterable=False, by_name=(), runs_tests=False, value='', use='', shown=''), is_in_a_master=False, is_a_value=False, environment=Environment(given='import numpy as np\nimport pandas as pd\nfrom collections.abc import Callable, Iterable\nfrom gdkit.lesson import Vector, load_data, model\n\nx, y = load_data()\n', libraries=(('numpy', '2.3.5'), ('pandas', '2.3.3')), files=(), limits=RunLimits(seconds_per_statement=60, seconds_per_answer=20, seconds_per_submission=250, memory_mb=400)), handout_names=('Callable', 'Iterable', 'Vector', 'load_data', 'model', 'np', 'pd', 'x', 'y'), may_change_arguments=False, typical_size=0, has_labels=False, order_counts=False, answer_names=('gradient',), changed_names=(), builds_on=(), handed_out=(), has_hidden_checks=True, all_or_nothing=False, laws_a_constant_passes=(), laws_needing_the_reference=()), CASES, MISTAKES


from gdkit.notebook import otter_tests

globals().update(otter_tests("gradient", globals()))
