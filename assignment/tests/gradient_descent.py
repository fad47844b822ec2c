# The public checks for gradient_descent. This file is built; editing it changes no grade.
from numpy import array
from gdkit.authoring import Case
from gdkit.authoring import Draw
from gdkit.authoring import Formula
from gdkit.authoring import drawn
from gdkit.authoring import examples
from gdkit.lesson.laws import bowl_slope
from gdkit.lesson.laws import constant_rate
from gdkit.lesson.laws import goes_down
from gdkit.lesson.laws import on_a_bowl
from gdkit.lesson.laws import path_sketch
from gdkit.lesson.laws import sets_out
from gdkit.lesson.laws import shrinking_rate
from gdkit.lesson.laws import strict


TOLERANCE = strict


sketch = path_sketch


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
            Case({'grad': Formula('lambda w: 2 * np.array(w)'), 'w_0': array([8.0], 'float64'), 'lr': Formula('lambda t: 0.25'), 'nepochs': 2}, [[8.0], [4.0], [2.0]]),
            Case({'grad': Formula('lambda w: 1 * np.array(w)'), 'w_0': array([6.0, -3.0], 'float64'), 'lr': Formula('lambda t: 0.5 / (t + 1)'), 'nepochs': 3}, [[6.0, -3.0], [3.0, -1.5], [2.25, -1.125], [1.875, -0.9375]]),
            Case({'grad': Formula('lambda w: np.cos(w) + np.sum(w)'), 'w_0': array([0.3, 1.0], 'float64'), 'lr': Formula('lambda t: 1 / (t + 1)'), 'nepochs': 2}, [[0.3, 1.0], [-1.95533648913, -0.84030230587], [-0.36995063152, 0.22389824895]]),
            Case({'grad': Formula('lambda w: 2 * np.array(w)'), 'w_0': array([1.0, 2.0, 3.0], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 1}, [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4]]),
            Case({'grad': Formula('lambda w: 2 * np.array(w)'), 'w_0': array([1.0, 2.0], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 0}, [[1.0, 2.0]]),
        ],
        'whole_path': [
            Case({'grad': Formula('lambda w: 1.0 * np.array(w)'), 'w_0': array([1.0], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 2}, [[1.0], [0.9], [0.81]]),
            Case({'grad': Formula('lambda w: 2.6 * np.array(w)'), 'w_0': array([1.5, -2.0, 3.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 4}, [[1.5, -2.0, 3.0], [1.305, -1.74, 2.61], [1.13535, -1.5138, 2.2707], [0.9877545, -1.317006, 1.975509], [0.859346415, -1.14579522, 1.71869283]]),
            Case({'grad': Formula('lambda w: 0.5 * np.array(w)'), 'w_0': array([-1.7], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 4}, [[-1.7], [-1.615], [-1.53425], [-1.4575375], [-1.384660625]]),
            Case({'grad': Formula('lambda w: 0.3 * np.array(w)'), 'w_0': array([-1.7, 1.5], 'float64'), 'lr': Formula('lambda t: 0.3'), 'nepochs': 3}, [[-1.7, 1.5], [-1.547, 1.365], [-1.40777, 1.24215], [-1.2810707, 1.1303565]]),
            Case({'grad': Formula('lambda w: 1.5 * np.array(w)'), 'w_0': array([-2.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 5}, [[-2.0], [-1.85], [-1.71125], [-1.58290625], [-1.46418828125], [-1.35437416016]]),
        ],
        'downhill': [
            Case({'grad': Formula('lambda w: 1.0 * np.array(w)'), 'w_0': array([1.0], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 2}, [[1.0], [0.9], [0.81]]),
            Case({'grad': Formula('lambda w: 2.6 * np.array(w)'), 'w_0': array([1.5, -2.0, 3.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 4}, [[1.5, -2.0, 3.0], [1.305, -1.74, 2.61], [1.13535, -1.5138, 2.2707], [0.9877545, -1.317006, 1.975509], [0.859346415, -1.14579522, 1.71869283]]),
            Case({'grad': Formula('lambda w: 0.5 * np.array(w)'), 'w_0': array([-1.7], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 4}, [[-1.7], [-1.615], [-1.53425], [-1.4575375], [-1.384660625]]),
            Case({'grad': Formula('lambda w: 0.3 * np.array(w)'), 'w_0': array([-1.7, 1.5], 'float64'), 'lr': Formula('lambda t: 0.3'), 'nepochs': 3}, [[-1.7, 1.5], [-1.547, 1.365], [-1.40777, 1.24215], [-1.2810707, 1.1303565]]),
            Case({'grad': Formula('lambda w: 1.5 * np.array(w)'), 'w_0': array([-2.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 5}, [[-2.0], [-1.85], [-1.71125], [-1.58290625], [-1.46418828125], [-1.35437416016]]),
        ],
        'steady_rate': [
            Case({'grad': Formula('lambda w: 1.0 * np.array(w)'), 'w_0': array([1.0], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 2}, [[1.0], [0.9], [0.81]]),
            Case({'grad': Formula('lambda w: 2.6 * np.array(w)'), 'w_0': array([1.5, -2.0, 3.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 4}, [[1.5, -2.0, 3.0], [1.305, -1.74, 2.61], [1.13535, -1.5138, 2.2707], [0.9877545, -1.317006, 1.975509], [0.859346415, -1.14579522, 1.71869283]]),
            Case({'grad': Formula('lambda w: 0.5 * np.array(w)'), 'w_0': array([-1.7], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 4}, [[-1.7], [-1.615], [-1.53425], [-1.4575375], [-1.384660625]]),
            Case({'grad': Formula('lambda w: 0.3 * np.array(w)'), 'w_0': array([-1.7, 1.5], 'float64'), 'lr': Formula('lambda t: 0.3'), 'nepochs': 3}, [[-1.7, 1.5], [-1.547, 1.365], [-1.40777, 1.24215], [-1.2810707, 1.1303565]]),
            Case({'grad': Formula('lambda w: 1.5 * np.array(w)'), 'w_0': array([-2.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 5}, [[-2.0], [-1.85], [-1.71125], [-1.58290625], [-1.46418828125], [-1.35437416016]]),
        ],
    }
    MISTAKES = {
        'missing_start': ('The path lacks its first row. It should begin with w_0, before any step.', [[[4.0], [2.0]], [[3.0, -1.5], [2.25, -1.125], [1.875, -0.9375]], [[-1.95533648913, -0.84030230587], [-0.36995063152, 0.22389824895]], [[0.8, 1.6, 2.4]], []]),
        'one_step_short': ('The path ends one row early. Count the passes of the loop, and see that the last result is recorded.', [[[8.0], [4.0]], [[6.0, -3.0], [3.0, -1.5], [2.25, -1.125]], [[0.3, 1.0], [-1.95533648913, -0.84030230587]], [[1.0, 2.0, 3.0]], None]),
        'one_step_extra': ('The path has one row too many. The start is a row of the path, but it is not a step.', [[[8.0], [4.0], [2.0], [1.0]], [[6.0, -3.0], [3.0, -1.5], [2.25, -1.125], [1.875, -0.9375], [1.640625, -0.8203125]], [[0.3, 1.0], [-1.95533648913, -0.84030230587], [-0.36995063152, 0.22389824895], [-0.63204823628, -0.05243073122]], [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4], [0.64, 1.28, 1.92]], [[1.0, 2.0], [0.8, 1.6]]]),
        'final_point_only': ('It returns only where the path ends. Every row along the way is due.', [[2.0], [1.875, -0.9375], [-0.36995063152, 0.22389824895], [0.8, 1.6, 2.4], [1.0, 2.0]]),
        'returns_in_loop': ('It stops after one pass. Is the `return` inside the loop?', [[[8.0], [4.0]], [[6.0, -3.0], [3.0, -1.5]], [[0.3, 1.0], [-1.95533648913, -0.84030230587]], [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4]], None]),
        'aliased_history': ('Every row is the final position: the path holds one array many times, and it was changed in place.', [[[2.0], [2.0], [2.0]], [[1.875, -0.9375], [1.875, -0.9375], [1.875, -0.9375], [1.875, -0.9375]], [[-0.36995063152, 0.22389824895], [-0.36995063152, 0.22389824895], [-0.36995063152, 0.22389824895]], [[0.8, 1.6, 2.4], [0.8, 1.6, 2.4]], [[1.0, 2.0]]]),
        'aliased_after_start': ('Every row after the first is the final position: one array was stored, then changed in place.', [[[8.0], [2.0], [2.0]], [[6.0, -3.0], [1.875, -0.9375], [1.875, -0.9375], [1.875, -0.9375]], [[0.3, 1.0], [-0.36995063152, 0.22389824895], [-0.36995063152, 0.22389824895]], [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4]], [[1.0, 2.0]]]),
        'aliased_start': ('The first row is not w_0: it was stored without a copy, and then changed in place.', [[[2.0], [4.0], [2.0]], [[1.875, -0.9375], [3.0, -1.5], [2.25, -1.125], [1.875, -0.9375]], [[-0.36995063152, 0.22389824895], [-1.95533648913, -0.84030230587], [-0.36995063152, 0.22389824895]], [[0.8, 1.6, 2.4], [0.8, 1.6, 2.4]], [[1.0, 2.0]]]),
        'recorded_too_early': ('The start appears twice and the last position never. Record each position after its step.', [[[8.0], [8.0], [4.0]], [[6.0, -3.0], [6.0, -3.0], [3.0, -1.5], [2.25, -1.125]], [[0.3, 1.0], [0.3, 1.0], [-1.95533648913, -0.84030230587]], [[1.0, 2.0, 3.0], [1.0, 2.0, 3.0]], [[1.0, 2.0]]]),
        'uphill': ('It climbs. The gradient points uphill, so which way should a step go?', [[[8.0], [12.0], [18.0]], [[6.0, -3.0], [9.0, -4.5], [11.25, -5.625], [13.125, -6.5625]], [[0.3, 1.0], [2.55533648913, 2.84030230587], [4.8366469991, 5.06064451832]], [[1.0, 2.0, 3.0], [1.2, 2.4, 3.6]], [[1.0, 2.0]]]),
        'schedule_off_by_one': ('The step sizes are one ahead. The first step uses lr(0).', [[[8.0], [4.0], [2.0]], [[6.0, -3.0], [4.5, -2.25], [3.75, -1.875], [3.28125, -1.640625]], [[0.3, 1.0], [-0.82766824456, 0.07984884707], [-0.80392664517, -0.00314927852]], [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4]], [[1.0, 2.0]]]),
        'rate_read_once': ('Every step uses the first step size. `lr` is a function because the size changes as you go.', [[[8.0], [4.0], [2.0]], [[6.0, -3.0], [3.0, -1.5], [1.5, -0.75], [0.75, -0.375]], [[0.3, 1.0], [-1.95533648913, -0.84030230587], [1.21543522609, 1.28809880377]], [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4]], [[1.0, 2.0]]]),
        'rate_of_last_epoch': ('`lr` is asked about the number of epochs, not about the current one.', [[[8.0], [4.0], [2.0]], [[6.0, -3.0], [5.25, -2.625], [4.59375, -2.296875], [4.01953125, -2.009765625]], [[0.3, 1.0], [-0.45177882971, 0.38656589804], [-0.72993183533, 0.09956713882]], [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4]], [[1.0, 2.0]]]),
        'stale_gradient': ('Every step uses the gradient at the start. The slope changes as the weights move.', [[[8.0], [4.0], [0.0]], [[6.0, -3.0], [3.0, -1.5], [1.5, -0.75], [0.5, -0.25]], [[0.3, 1.0], [-1.95533648913, -0.84030230587], [-3.08300473369, -1.7604534588]], [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4]], [[1.0, 2.0]]]),
        'normalised_gradient': ('The gradient is scaled to length 1. Use it as it comes.', [[[8.0], [7.75], [7.5]], [[6.0, -3.0], [5.5527864045, -2.77639320225], [5.32917960675, -2.66458980338], [5.18010840825, -2.59005420413]], [[0.3, 1.0], [-0.4747939156, 0.36778612135], [-0.81860630072, 0.00475300463]], [[1.0, 2.0, 3.0], [0.97327387581, 1.94654775162, 2.91982162743]], [[1.0, 2.0]]]),
        'starts_at_zero': ('The path starts at the origin, not at w_0.', [[[0.0], [0.0], [0.0]], [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0]], [[0.0, 0.0], [-1.0, -1.0], [-0.27015115293, -0.27015115293]], [[0.0, 0.0, 0.0], [0.0, 0.0, 0.0]], [[0.0, 0.0]]]),
        'start_not_recorded': ('The first row is all zeros. It should hold w_0.', [[[0.0], [4.0], [2.0]], [[0.0, 0.0], [3.0, -1.5], [2.25, -1.125], [1.875, -0.9375]], [[0.0, 0.0], [-1.95533648913, -0.84030230587], [-0.36995063152, 0.22389824895]], [[0.0, 0.0, 0.0], [0.8, 1.6, 2.4]], [[0.0, 0.0]]]),
        'never_moves': ('Every row is the start. Is the new position kept for the next step?', [[[8.0], [8.0], [8.0]], [[6.0, -3.0], [6.0, -3.0], [6.0, -3.0], [6.0, -3.0]], [[0.3, 1.0], [0.3, 1.0], [0.3, 1.0]], [[1.0, 2.0, 3.0], [1.0, 2.0, 3.0]], [[1.0, 2.0]]]),
        'restarts_each_step': ('Every step sets out from w_0. Each should set out from where the last one ended.', [[[8.0], [4.0], [4.0]], [[6.0, -3.0], [3.0, -1.5], [4.5, -2.25], [5.0, -2.5]], [[0.3, 1.0], [-1.95533648913, -0.84030230587], [-0.82766824456, 0.07984884707]], [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4]], [[1.0, 2.0]]]),
        'step_from_start': ('The gradient is up to date, but each step is taken from w_0 and not from the current weights.', [[[8.0], [4.0], [6.0]], [[6.0, -3.0], [3.0, -1.5], [5.25, -2.625], [5.125, -2.5625]], [[0.3, 1.0], [-1.95533648913, -0.84030230587], [1.88538585761, 2.06420055482]], [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4]], [[1.0, 2.0]]]),
        'one_coordinate_at_a_time': ('The gradient is recomputed after each coordinate moves. All coordinates should move together.', [[[8.0], [4.0], [2.0]], [[6.0, -3.0], [3.0, -1.5], [2.25, -1.125], [1.875, -0.9375]], [[0.3, 1.0], [-1.95533648913, 1.41503418326], [-1.49761887608, 1.37875999918]], [[1.0, 2.0, 3.0], [0.8, 1.6, 2.4]], [[1.0, 2.0]]]),
    }

    from gdkit.judging.questions import Convention, Environment, Facts
    from gdkit.running.environment import RunLimits

    return Facts(position=4, number=4, convention=Convention(iterable=False, by_name=(), runs_tests=False, value='', use='', shown=''), is_in_a_master=False, is_a_value=False, environment=Environment(given='import numpy as np\nimport pandas as pd\nfrom collections.abc import Callable, Iterable\nfrom gdkit.lesson import Vector, load_data, model\n\nx, y = load_data()\n', libraries=(('numpy', '2.3.5'), ('pandas', '2.3.3')), files=(), limits=RunLimits(seconds_per_statement=60, seconds_per_answer=20, seconds_per_submission=250, memory_mb=400)), handout_names=('Callable', 'Iterable', 'Vector', 'load_data', 'model', 'np', 'pd', 'x', 'y'), may_change_arguments=False, typical_size=0, has_labels=False, order_counts=False, answer_names=('gradient_descent',), changed_names=(), builds_on=(), handed_out=(), has_hidden_checks=True, all_or_nothing=False, laws_a_constant_passes=(), laws_needing_the_reference=()), CASES, MISTAKES


from gdkit.notebook import otter_tests

globals().update(otter_tests("gradient_descent", globals()))
