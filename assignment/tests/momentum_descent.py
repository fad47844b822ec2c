# The public checks for momentum_descent. This file is built; editing it changes no grade.
import numpy as np
from hypothesis import strategies as st
from numpy import array
from gdkit.authoring import Case
from gdkit.authoring import Draw
from gdkit.authoring import Formula
from gdkit.authoring import arrays
from gdkit.authoring import counts
from gdkit.authoring import drawn
from gdkit.authoring import examples
from gdkit.authoring import lists
from gdkit.lesson.laws import bowl_slope
from gdkit.lesson.laws import column
from gdkit.lesson.laws import constant_rate
from gdkit.lesson.laws import on_a_bowl
from gdkit.lesson.laws import path_sketch
from gdkit.lesson.laws import rates
from gdkit.lesson.laws import sets_out
from gdkit.lesson.laws import shrinking_rate
from gdkit.lesson.laws import strict


TOLERANCE = strict


sketch = path_sketch


def without_momentum(draw: Draw) -> Case:
    """Draw a descent on a bowl with a beta of 0, whose path is that of plain descent."""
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
    size = draw(st.integers(1, 3))
    steps = draw(counts)
    rate = draw(rates)
    slope = draw(lists(size))
    start = draw(arrays(size))
    beta = draw(st.sampled_from([0.5, 0.9, 0.2]))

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
            Case({'grad': Formula('lambda w: 1 * np.array(w)'), 'w_0': array([8.0], 'float64'), 'lr': Formula('lambda t: 0.25'), 'nepochs': 2, 'beta': 0.5}, [[8.0], [6.0], [3.5]]),
            Case({'grad': Formula('lambda w: 1 * np.array(w)'), 'w_0': array([6.0, -3.0], 'float64'), 'lr': Formula('lambda t: 0.5 / (t + 1)'), 'nepochs': 3, 'beta': 0.9}, [[6.0, -3.0], [3.0, -1.5], [0.9, -0.45], [-0.51, 0.255]]),
            Case({'grad': Formula('lambda w: np.cos(w)'), 'w_0': array([0.3], 'float64'), 'lr': Formula('lambda t: 1 / (t + 1)'), 'nepochs': 3, 'beta': 0.2}, [[0.3], [-0.65533648913], [-1.14729159191], [-1.34987163124]]),
            Case({'grad': Formula('lambda w: 2 * np.array(w)'), 'w_0': array([1.0, 2.0], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 0, 'beta': 0.5}, [[1.0, 2.0]]),
        ],
        'whole_path': [
            Case({'grad': Formula('lambda w: 1.0 * np.array(w)'), 'w_0': array([1.0], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 2, 'beta': 0.0}, [[1.0], [0.9], [0.81]]),
            Case({'grad': Formula('lambda w: 2.6 * np.array(w)'), 'w_0': array([1.5, -2.0, 3.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 4, 'beta': 0.0}, [[1.5, -2.0, 3.0], [1.305, -1.74, 2.61], [1.13535, -1.5138, 2.2707], [0.9877545, -1.317006, 1.975509], [0.859346415, -1.14579522, 1.71869283]]),
            Case({'grad': Formula('lambda w: 0.5 * np.array(w)'), 'w_0': array([-1.7], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 4, 'beta': 0.0}, [[-1.7], [-1.615], [-1.53425], [-1.4575375], [-1.384660625]]),
            Case({'grad': Formula('lambda w: 0.3 * np.array(w)'), 'w_0': array([-1.7, 1.5], 'float64'), 'lr': Formula('lambda t: 0.3'), 'nepochs': 3, 'beta': 0.0}, [[-1.7, 1.5], [-1.547, 1.365], [-1.40777, 1.24215], [-1.2810707, 1.1303565]]),
            Case({'grad': Formula('lambda w: 1.5 * np.array(w)'), 'w_0': array([-2.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 5, 'beta': 0.0}, [[-2.0], [-1.85], [-1.71125], [-1.58290625], [-1.46418828125], [-1.35437416016]]),
        ],
        'no_momentum': [
            Case({'grad': Formula('lambda w: 1.0 * np.array(w)'), 'w_0': array([1.0], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 2, 'beta': 0.0}, [[1.0], [0.9], [0.81]]),
            Case({'grad': Formula('lambda w: 2.6 * np.array(w)'), 'w_0': array([1.5, -2.0, 3.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 4, 'beta': 0.0}, [[1.5, -2.0, 3.0], [1.305, -1.74, 2.61], [1.13535, -1.5138, 2.2707], [0.9877545, -1.317006, 1.975509], [0.859346415, -1.14579522, 1.71869283]]),
            Case({'grad': Formula('lambda w: 0.5 * np.array(w)'), 'w_0': array([-1.7], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 4, 'beta': 0.0}, [[-1.7], [-1.615], [-1.53425], [-1.4575375], [-1.384660625]]),
            Case({'grad': Formula('lambda w: 0.3 * np.array(w)'), 'w_0': array([-1.7, 1.5], 'float64'), 'lr': Formula('lambda t: 0.3'), 'nepochs': 3, 'beta': 0.0}, [[-1.7, 1.5], [-1.547, 1.365], [-1.40777, 1.24215], [-1.2810707, 1.1303565]]),
            Case({'grad': Formula('lambda w: 1.5 * np.array(w)'), 'w_0': array([-2.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 5, 'beta': 0.0}, [[-2.0], [-1.85], [-1.71125], [-1.58290625], [-1.46418828125], [-1.35437416016]]),
        ],
        'gathers_speed': [
            Case({'grad': Formula('lambda w: np.array([1.0])'), 'w_0': array([1.0], 'float64'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 2, 'beta': 0.5}, [[1.0], [0.9], [0.75]]),
            Case({'grad': Formula('lambda w: np.array([0.5, -1.7])'), 'w_0': array([1.5, -0.5], 'float64'), 'lr': Formula('lambda t: 0.25'), 'nepochs': 2, 'beta': 0.9}, [[1.5, -0.5], [1.375, -0.075], [1.1375, 0.7325]]),
            Case({'grad': Formula('lambda w: np.array([-1.7, -3.0, -1.0])'), 'w_0': array([0.5, 2.0, -3.0], 'float64'), 'lr': Formula('lambda t: 0.25'), 'nepochs': 2, 'beta': 0.9}, [[0.5, 2.0, -3.0], [0.925, 2.75, -2.75], [1.7325, 4.175, -2.275]]),
            Case({'grad': Formula('lambda w: np.array([3.0, 2.6])'), 'w_0': array([1.0, -1.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 2, 'beta': 0.5}, [[1.0, -1.0], [0.85, -1.13], [0.625, -1.325]]),
            Case({'grad': Formula('lambda w: np.array([-1.0, 1.0, 2.6])'), 'w_0': array([3.0, -1.7, -1.0], 'float64'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 3, 'beta': 0.2}, [[3.0, -1.7, -1.0], [3.05, -1.75, -1.13], [3.11, -1.81, -1.286], [3.172, -1.872, -1.4472]]),
        ],
    }
    MISTAKES = {
        'missing_start': ('The path lacks its first row. It should begin with w_0, before any step.', [[[6.0], [3.5]], [[3.0, -1.5], [0.9, -0.45], [-0.51, 0.255]], [[-0.65533648913], [-1.14729159191], [-1.34987163124]], []]),
        'one_step_short': ('The path ends one row early. Count the passes of the loop, and see that the last result is recorded.', [[[8.0], [6.0]], [[6.0, -3.0], [3.0, -1.5], [0.9, -0.45]], [[0.3], [-0.65533648913], [-1.14729159191]], None]),
        'one_step_extra': ('The path has one row too many. The start is a row of the path, but it is not a step.', [[[8.0], [6.0], [3.5], [1.375]], [[6.0, -3.0], [3.0, -1.5], [0.9, -0.45], [-0.51, 0.255], [-1.398, 0.699]], [[0.3], [-0.65533648913], [-1.14729159191], [-1.34987163124], [-1.43504162156]], [[1.0, 2.0], [0.8, 1.6]]]),
        'final_point_only': ('It returns only where the path ends. Every row along the way is due.', [[3.5], [-0.51, 0.255], [-1.34987163124], [1.0, 2.0]]),
        'returns_in_loop': ('It stops after one pass. Is the `return` inside the loop?', [[[8.0], [6.0]], [[6.0, -3.0], [3.0, -1.5]], [[0.3], [-0.65533648913]], None]),
        'aliased_history': ('Every row is the final position: the path holds one array many times, and it was changed in place.', [[[3.5], [3.5], [3.5]], [[-0.51, 0.255], [-0.51, 0.255], [-0.51, 0.255], [-0.51, 0.255]], [[-1.34987163124], [-1.34987163124], [-1.34987163124], [-1.34987163124]], [[1.0, 2.0]]]),
        'aliased_after_start': ('Every row after the first is the final position: one array was stored, then changed in place.', [[[8.0], [3.5], [3.5]], [[6.0, -3.0], [-0.51, 0.255], [-0.51, 0.255], [-0.51, 0.255]], [[0.3], [-1.34987163124], [-1.34987163124], [-1.34987163124]], [[1.0, 2.0]]]),
        'aliased_start': ('The first row is not w_0: it was stored without a copy, and then changed in place.', [[[3.5], [6.0], [3.5]], [[-0.51, 0.255], [3.0, -1.5], [0.9, -0.45], [-0.51, 0.255]], [[-1.34987163124], [-0.65533648913], [-1.14729159191], [-1.34987163124]], [[1.0, 2.0]]]),
        'recorded_too_early': ('The start appears twice and the last position never. Record each position after its step.', [[[8.0], [8.0], [6.0]], [[6.0, -3.0], [6.0, -3.0], [3.0, -1.5], [0.9, -0.45]], [[0.3], [0.3], [-0.65533648913], [-1.14729159191]], [[1.0, 2.0]]]),
        'uphill': ('It climbs. The gradient points uphill, so which way should a step go?', [[[8.0], [10.0], [13.5]], [[6.0, -3.0], [9.0, -4.5], [12.6, -6.3], [16.86, -8.43]], [[0.3], [1.25533648913], [1.50599696326], [1.56100303473]], [[1.0, 2.0]]]),
        'schedule_off_by_one': ('The step sizes are one ahead. The first step uses lr(0).', [[[8.0], [6.0], [3.5]], [[6.0, -3.0], [4.5, -2.25], [2.85, -1.425], [1.38, -0.69]], [[0.3], [-0.17766824456], [-0.56944350083], [-0.83876007666]], [[1.0, 2.0]]]),
        'rate_read_once': ('Every step uses the first step size. `lr` is a function because the size changes as you go.', [[[8.0], [6.0], [3.5]], [[6.0, -3.0], [3.0, -1.5], [-1.2, 0.6], [-4.38, 2.19]], [[0.3], [-0.65533648913], [-1.6392466947], [-1.76763180888]], [[1.0, 2.0]]]),
        'rate_of_last_epoch': ('`lr` is asked about the number of epochs, not about the current one.', [[[8.0], [6.0], [3.5]], [[6.0, -3.0], [5.25, -2.625], [3.91875, -1.959375], [2.23078125, -1.115390625]], [[0.3], [0.06116587772], [-0.23613343445], [-0.53865574799]], [[1.0, 2.0]]]),
        'stale_gradient': ('Every step uses the gradient at the start. The slope changes as the weights move.', [[[8.0], [6.0], [3.0]], [[6.0, -3.0], [3.0, -1.5], [0.15, -0.075], [-2.56, 1.28]], [[0.3], [-0.65533648913], [-1.2285383826], [-1.62341079811]], [[1.0, 2.0]]]),
        'normalised_gradient': ('The gradient is scaled to length 1. Use it as it comes.', [[[8.0], [7.75], [7.375]], [[6.0, -3.0], [5.5527864045, -2.77639320225], [5.12793348878, -2.56396674439], [4.72395054084, -2.36197527042]], [[0.3], [-0.7], [-1.3], [-1.71333333333]], [[1.0, 2.0]]]),
        'starts_at_zero': ('The path starts at the origin, not at w_0.', [[[0.0], [0.0], [0.0]], [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0]], [[0.0], [-1.0], [-1.37015115293], [-1.48593850757]], [[0.0, 0.0]]]),
        'start_not_recorded': ('The first row is all zeros. It should hold w_0.', [[[0.0], [6.0], [3.5]], [[0.0, 0.0], [3.0, -1.5], [0.9, -0.45], [-0.51, 0.255]], [[0.0], [-0.65533648913], [-1.14729159191], [-1.34987163124]], [[0.0, 0.0]]]),
        'never_moves': ('Every row is the start. Is the new position kept for the next step?', [[[8.0], [8.0], [8.0]], [[6.0, -3.0], [6.0, -3.0], [6.0, -3.0], [6.0, -3.0]], [[0.3], [0.3], [0.3], [0.3]], [[1.0, 2.0]]]),
        'plain_descent': ('This is plain descent. Does the velocity survive from step to step, and is it what moves the weights?', [[[8.0], [6.0], [4.5]], [[6.0, -3.0], [3.0, -1.5], [2.25, -1.125], [1.875, -0.9375]], [[0.3], [-0.65533648913], [-1.051757943], [-1.21710640942]], [[1.0, 2.0]]]),
        'averaged_momentum': ('The gradient is scaled by 1 - beta, as in some textbooks. In this version it is added whole.', [[[8.0], [7.0], [5.625]], [[6.0, -3.0], [5.7, -2.85], [5.4225, -2.71125], [5.165625, -2.5828125]], [[0.3], [-0.4642691913], [-0.8983557257], [-1.12233983207]], [[1.0, 2.0]]]),
        'beta_on_everything': ('beta shrinks the new gradient too. It should apply to the old velocity alone.', [[[8.0], [7.0], [5.625]], [[6.0, -3.0], [3.3, -1.65], [1.3425, -0.67125], [-0.033375, 0.0166875]], [[0.3], [0.10893270218], [-0.0095812974], [-0.09204677066]], [[1.0, 2.0]]]),
        'beta_on_gradient': ('beta multiplies the gradient. It is the old velocity that should fade.', [[[8.0], [7.0], [5.125]], [[6.0, -3.0], [3.3, -1.65], [1.2075, -0.60375], [-0.368625, 0.1843125]], [[0.3], [0.10893270218], [-0.08600821653], [-0.2823890672]], [[1.0, 2.0]]]),
        'beta_reversed': ('beta is the share of the velocity that is kept, not the share that is lost.', [[[8.0], [6.0], [3.5]], [[6.0, -3.0], [3.0, -1.5], [2.1, -1.05], [1.69, -0.845]], [[0.3], [-0.65533648913], [-1.43389253865], [-1.89461460912]], [[1.0, 2.0]]]),
        'rate_inside_velocity': ('The step size is folded into the velocity. That gives another path once the step size changes.', [[[8.0], [6.0], [3.5]], [[6.0, -3.0], [3.0, -1.5], [-0.45, 0.225], [-3.48, 1.74]], [[0.3], [-0.65533648913], [-1.24282524082], [-1.46769729922]], [[1.0, 2.0]]]),
        'stale_velocity': ('The weights move with the old velocity. Update the velocity first.', [[[8.0], [8.0], [6.0]], [[6.0, -3.0], [6.0, -3.0], [4.5, -2.25], [2.6, -1.3]], [[0.3], [0.3], [-0.17766824456], [-0.55980284021]], [[1.0, 2.0]]]),
        'last_gradient_only': ('Only the previous gradient is remembered. The velocity should build on the previous velocity.', [[[8.0], [6.0], [3.5]], [[6.0, -3.0], [3.0, -1.5], [0.9, -0.45], [0.3, -0.15]], [[0.3], [-0.65533648913], [-1.14729159191], [-1.33713381139]], [[1.0, 2.0]]]),
        'nesterov': ("This is Nesterov's variant, which looks ahead. Take the gradient where the weights are now.", [[[8.0], [6.0], [3.75]], [[6.0, -3.0], [3.0, -1.5], [1.2375, -0.61875], [0.15, -0.075]], [[0.3], [-0.65533648913], [-1.11641787411], [-1.30551869624]], [[1.0, 2.0]]]),
        'velocity_starts_at_gradient': ('The first gradient is counted twice. The velocity starts at zero.', [[[8.0], [5.0], [2.25]], [[6.0, -3.0], [0.3, -0.15], [-2.34, 1.17], [-3.534, 1.767]], [[0.3], [-0.84640378695], [-1.29238448403], [-1.44345824149]], [[1.0, 2.0]]]),
        'velocity_starts_at_weights': ('The velocity starts as a copy of w_0. It should start at zero.', [[[8.0], [5.0], [2.25]], [[6.0, -3.0], [0.3, -0.15], [-2.34, 1.17], [-3.534, 1.767]], [[0.3], [-0.71533648913], [-1.19430643321], [-1.38072191888]], [[1.0, 2.0]]]),
        'velocity_starts_at_one': ('The velocity starts at one. It should start at zero.', [[[8.0], [5.875], [3.34375]], [[6.0, -3.0], [2.55, -1.95], [0.36, -0.99], [-1.014, -0.249]], [[0.3], [-0.85533648913], [-1.29885242188], [-1.44752268309]], [[1.0, 2.0]]]),
    }

    from gdkit.judging.questions import Convention, Environment, Facts
    from gdkit.running.environment import RunLimits

    return Facts(position=7, number=7, convention=Convention(iterable=False, by_name=(), runs_tests=False, value='', use='', shown=''), is_in_a_master=False, is_a_value=False, environment=Environment(given='import numpy as np\nimport pandas as pd\nfrom collections.abc import Callable, Iterable\nfrom gdkit.lesson import Vector, load_data, model\n\nx, y = load_data()\n', libraries=(('numpy', '2.3.5'), ('pandas', '2.3.3')), files=(), limits=RunLimits(seconds_per_statement=60, seconds_per_answer=20, seconds_per_submission=250, memory_mb=400)), handout_names=('Callable', 'Iterable', 'Vector', 'load_data', 'model', 'np', 'pd', 'x', 'y'), may_change_arguments=False, typical_size=0, has_labels=False, order_counts=False, answer_names=('momentum_descent',), changed_names=(), builds_on=(), handed_out=(), has_hidden_checks=True, all_or_nothing=False, laws_a_constant_passes=(), laws_needing_the_reference=()), CASES, MISTAKES


from gdkit.notebook import otter_tests

globals().update(otter_tests("momentum_descent", globals()))
