# The public checks for minibatch_descent. This file is built; editing it changes no grade.
from numpy import array
from gdkit.authoring import Case
from gdkit.authoring import Draw
from gdkit.authoring import Formula
from gdkit.authoring import drawn
from gdkit.authoring import examples
from gdkit.lesson.laws import batches_from
from gdkit.lesson.laws import constant_rate
from gdkit.lesson.laws import goes_down
from gdkit.lesson.laws import on_a_bowl
from gdkit.lesson.laws import path_sketch
from gdkit.lesson.laws import sets_out
from gdkit.lesson.laws import shrinking_rate
from gdkit.lesson.laws import strict


TOLERANCE = strict


sketch = path_sketch


TOWARDS_MEAN = Formula("lambda w, batch: np.array(w) - np.mean(batch)")


def bowl_in_batches(draw: Draw, batch_count: int) -> Case:
    """Draw a descent whose batches make no difference, so that an epoch is `batch_count` steps of plain descent."""
    plain = on_a_bowl(draw)
    grad, w_0, lr, steps = plain.arguments.values()
    arguments = dict(
        grad=Formula(grad.source.replace("lambda w", "lambda w, batch")),
        w_0=w_0,
        batches=Formula(f"lambda: [np.array([1.0, 2.0])] * {batch_count}"),
        lr=lr,
        nepochs=steps // batch_count,
    )
    return Case(arguments, plain.expected[::batch_count])


@drawn(judge=sets_out)
def whole_path(draw: Draw) -> Case:
    """Starts at w_0, moves, and has a row for every epoch"""
    return bowl_in_batches(draw, batch_count=2)


@drawn(1, 2, judge=goes_down)
def downhill(draw: Draw, batch_count: int) -> Case:
    """Lowers the loss in every epoch on a bowl"""
    return bowl_in_batches(draw, batch_count)


@drawn()
def full_batch(draw: Draw) -> Case:
    """Is plain gradient descent when there is one full batch"""
    return bowl_in_batches(draw, batch_count=1)


def example(start: list[float], batches: str, lr: Formula, nepochs: int) -> dict[str, object]:
    return dict(grad=TOWARDS_MEAN, w_0=array(start), batches=batches_from(batches), lr=lr, nepochs=nepochs)


EXAMPLES = examples(
    example([8.0], "lambda: [np.array([4.0]), np.array([2.0])]", constant_rate(0.5), 1),
    example([8.0, 1.0], "lambda: [np.array([1.0, 3.0]), np.array([7.0])]", shrinking_rate(0.5), 2),
    example([0.3], "one_list_per_epoch([[1, 2], [6], [4]], [[6, 1], [4], [2]])", shrinking_rate(0.3), 3),
    example([1.0, 2.0], "lambda: [np.array([4.0])]", constant_rate(0.5), 0),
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
            Case({'grad': Formula('lambda w, batch: np.array(w) - np.mean(batch)'), 'w_0': array([8.0], 'float64'), 'batches': Formula('lambda: [np.array([4.0]), np.array([2.0])]'), 'lr': Formula('lambda t: 0.5'), 'nepochs': 1}, [[8.0], [4.0]]),
            Case({'grad': Formula('lambda w, batch: np.array(w) - np.mean(batch)'), 'w_0': array([8.0, 1.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 3.0]), np.array([7.0])]'), 'lr': Formula('lambda t: 0.5 / (t + 1)'), 'nepochs': 2}, [[8.0, 1.0], [6.0, 4.25], [5.5, 4.515625]]),
            Case({'grad': Formula('lambda w, batch: np.array(w) - np.mean(batch)'), 'w_0': array([0.3], 'float64'), 'batches': Formula('one_list_per_epoch([[1, 2], [6], [4]], [[6, 1], [4], [2]])', 'from gdkit.lesson import one_list_per_epoch'), 'lr': Formula('lambda t: 0.3 / (t + 1)'), 'nepochs': 3}, [[0.3], [2.7834], [2.898668025], [3.17462899022]]),
            Case({'grad': Formula('lambda w, batch: np.array(w) - np.mean(batch)'), 'w_0': array([1.0, 2.0], 'float64'), 'batches': Formula('lambda: [np.array([4.0])]'), 'lr': Formula('lambda t: 0.5'), 'nepochs': 0}, [[1.0, 2.0]]),
        ],
        'whole_path': [
            Case({'grad': Formula('lambda w, batch: 1.0 * np.array(w)'), 'w_0': array([1.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 2'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 1}, [[1.0], [0.81]]),
            Case({'grad': Formula('lambda w, batch: 2.6 * np.array(w)'), 'w_0': array([1.5, -2.0, 3.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 2'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 2}, [[1.5, -2.0, 3.0], [1.13535, -1.5138, 2.2707], [0.859346415, -1.14579522, 1.71869283]]),
            Case({'grad': Formula('lambda w, batch: 0.5 * np.array(w)'), 'w_0': array([-1.7], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 2'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 2}, [[-1.7], [-1.53425], [-1.384660625]]),
            Case({'grad': Formula('lambda w, batch: 0.3 * np.array(w)'), 'w_0': array([-1.7, 1.5], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 2'), 'lr': Formula('lambda t: 0.3'), 'nepochs': 1}, [[-1.7, 1.5], [-1.40777, 1.24215]]),
            Case({'grad': Formula('lambda w, batch: 1.5 * np.array(w)'), 'w_0': array([-2.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 2'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 2}, [[-2.0], [-1.71125], [-1.46418828125]]),
        ],
        'downhill': [
            Case({'grad': Formula('lambda w, batch: 1.0 * np.array(w)'), 'w_0': array([1.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 1'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 2}, [[1.0], [0.9], [0.81]]),
            Case({'grad': Formula('lambda w, batch: 1.0 * np.array(w)'), 'w_0': array([1.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 2'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 1}, [[1.0], [0.81]]),
            Case({'grad': Formula('lambda w, batch: 2.6 * np.array(w)'), 'w_0': array([-1.0, 3.0, -0.5], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 1'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 3}, [[-1.0, 3.0, -0.5], [-0.87, 2.61, -0.435], [-0.7569, 2.2707, -0.37845], [-0.658503, 1.975509, -0.3292515]]),
            Case({'grad': Formula('lambda w, batch: 0.5 * np.array(w)'), 'w_0': array([0.5, 2.6], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 2'), 'lr': Formula('lambda t: 0.25'), 'nepochs': 1}, [[0.5, 2.6], [0.3828125, 1.990625]]),
            Case({'grad': Formula('lambda w, batch: 0.5 * np.array(w)'), 'w_0': array([1.5, -1.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 1'), 'lr': Formula('lambda t: 0.3'), 'nepochs': 4}, [[1.5, -1.0], [1.275, -0.85], [1.08375, -0.7225], [0.9211875, -0.614125], [0.783009375, -0.52200625]]),
            Case({'grad': Formula('lambda w, batch: 2.0 * np.array(w)'), 'w_0': array([-2.0, 1.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 2'), 'lr': Formula('lambda t: 0.25'), 'nepochs': 2}, [[-2.0, 1.0], [-0.5, 0.25], [-0.125, 0.0625]]),
        ],
        'full_batch': [
            Case({'grad': Formula('lambda w, batch: 1.0 * np.array(w)'), 'w_0': array([1.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 1'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 2}, [[1.0], [0.9], [0.81]]),
            Case({'grad': Formula('lambda w, batch: 2.6 * np.array(w)'), 'w_0': array([1.5, -2.0, 3.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 1'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 4}, [[1.5, -2.0, 3.0], [1.305, -1.74, 2.61], [1.13535, -1.5138, 2.2707], [0.9877545, -1.317006, 1.975509], [0.859346415, -1.14579522, 1.71869283]]),
            Case({'grad': Formula('lambda w, batch: 0.5 * np.array(w)'), 'w_0': array([-1.7], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 1'), 'lr': Formula('lambda t: 0.1'), 'nepochs': 4}, [[-1.7], [-1.615], [-1.53425], [-1.4575375], [-1.384660625]]),
            Case({'grad': Formula('lambda w, batch: 0.3 * np.array(w)'), 'w_0': array([-1.7, 1.5], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 1'), 'lr': Formula('lambda t: 0.3'), 'nepochs': 3}, [[-1.7, 1.5], [-1.547, 1.365], [-1.40777, 1.24215], [-1.2810707, 1.1303565]]),
            Case({'grad': Formula('lambda w, batch: 1.5 * np.array(w)'), 'w_0': array([-2.0], 'float64'), 'batches': Formula('lambda: [np.array([1.0, 2.0])] * 1'), 'lr': Formula('lambda t: 0.05'), 'nepochs': 5}, [[-2.0], [-1.85], [-1.71125], [-1.58290625], [-1.46418828125], [-1.35437416016]]),
        ],
    }
    MISTAKES = {
        'missing_start': ('The path lacks its first row. It should begin with w_0, before any step.', [[[4.0]], [[6.0, 4.25], [5.5, 4.515625]], [[2.7834], [2.898668025], [3.17462899022]], []]),
        'one_step_short': ('The path ends one row early. Count the passes of the loop, and see that the last result is recorded.', [[[8.0]], [[8.0, 1.0], [6.0, 4.25]], [[0.3], [2.7834], [2.898668025]], None]),
        'one_step_extra': ('The path has one row too many. The start is a row of the path, but it is not a step.', [[[8.0], [4.0], [3.0]], [[8.0, 1.0], [6.0, 4.25], [5.5, 4.515625], [5.26388888889, 4.58029513889]], [[0.3], [2.7834], [2.898668025], [3.17462899022], [3.16467159753]], [[1.0, 2.0], [2.5, 3.0]]]),
        'final_point_only': ('It returns only where the path ends. Every row along the way is due.', [[4.0], [5.5, 4.515625], [3.17462899022], [1.0, 2.0]]),
        'returns_in_loop': ('It stops after one pass. Is the `return` inside the loop?', [[[8.0], [4.0]], [[8.0, 1.0], [6.0, 4.25]], [[0.3], [2.7834]], None]),
        'aliased_history': ('Every row is the final position: the path holds one array many times, and it was changed in place.', [[[4.0], [4.0]], [[5.5, 4.515625], [5.5, 4.515625], [5.5, 4.515625]], [[3.17462899022], [3.17462899022], [3.17462899022], [3.17462899022]], [[1.0, 2.0]]]),
        'aliased_after_start': ('Every row after the first is the final position: one array was stored, then changed in place.', [[[8.0], [4.0]], [[8.0, 1.0], [5.5, 4.515625], [5.5, 4.515625]], [[0.3], [3.17462899022], [3.17462899022], [3.17462899022]], [[1.0, 2.0]]]),
        'aliased_start': ('The first row is not w_0: it was stored without a copy, and then changed in place.', [[[4.0], [4.0]], [[5.5, 4.515625], [6.0, 4.25], [5.5, 4.515625]], [[3.17462899022], [2.7834], [2.898668025], [3.17462899022]], [[1.0, 2.0]]]),
        'recorded_too_early': ('The start appears twice and the last position never. Record each position after its step.', [[[8.0], [8.0]], [[8.0, 1.0], [8.0, 1.0], [6.0, 4.25]], [[0.3], [0.3], [2.7834], [2.898668025]], [[1.0, 2.0]]]),
        'uphill': ('It climbs. The gradient points uphill, so which way should a step go?', [[[8.0], [14.0]], [[8.0, 1.0], [13.0, -2.75], [17.9375, -6.671875]], [[0.3], [-3.6414], [-7.222426725], [-10.854549971]], [[1.0, 2.0]]]),
        'schedule_off_by_one': ('The step sizes are one ahead. The first step uses lr(0).', [[[8.0], [4.0]], [[8.0, 1.0], [6.625, 2.6875], [6.04513888889, 3.31076388889]], [[0.3], [1.7118], [2.0914022], [2.46775461932]], [[1.0, 2.0]]]),
        'rate_read_once': ('Every step uses the first step size. `lr` is a function because the size changes as you go.', [[[8.0], [4.0]], [[8.0, 1.0], [6.0, 4.25], [5.5, 5.0625]], [[0.3], [2.7834], [2.9092062], [3.6783577266]], [[1.0, 2.0]]]),
        'rate_of_last_epoch': ('`lr` is asked about the number of epochs, not about the current one.', [[[8.0], [4.0]], [[8.0, 1.0], [7.0, 2.13888888889], [6.30555555556, 2.92978395062]], [[0.3], [1.04994375], [1.48308282451], [1.98629834859]], [[1.0, 2.0]]]),
        'stale_gradient': ('Every step uses the gradient at the start. The slope changes as the weights move.', [[[8.0], [3.0]], [[8.0, 1.0], [4.5, 4.5], [2.75, 6.25]], [[0.3], [3.48], [4.77], [5.83]], [[1.0, 2.0]]]),
        'normalised_gradient': ('The gradient is scaled to length 1. Use it as it comes.', [[[8.0], [7.0]], [[8.0, 1.0], [7.46413898751, 1.58037594712], [7.20493387515, 1.84932093526]], [[0.3], [1.2], [1.65], [1.75]], [[1.0, 2.0]]]),
        'starts_at_zero': ('The path starts at the origin, not at w_0.', [[[0.0], [2.0]], [[0.0, 0.0], [4.0, 4.0], [4.375, 4.375]], [[0.0], [2.6805], [2.8354745625], [3.12856095606]], [[0.0, 0.0]]]),
        'start_not_recorded': ('The first row is all zeros. It should hold w_0.', [[[0.0], [4.0]], [[0.0, 0.0], [6.0, 4.25], [5.5, 4.515625]], [[0.0], [2.7834], [2.898668025], [3.17462899022]], [[0.0, 0.0]]]),
        'never_moves': ('Every row is the start. Is the new position kept for the next step?', [[[8.0], [8.0]], [[8.0, 1.0], [8.0, 1.0], [8.0, 1.0]], [[0.3], [0.3], [0.3], [0.3]], [[1.0, 2.0]]]),
        'stale_within_epoch': ("All of an epoch's gradients are taken at the same weights. The weights should move after every batch.", [[[8.0], [3.0]], [[8.0, 1.0], [4.5, 4.5], [4.5, 4.5]], [[0.3], [3.48], [3.339], [3.4873]], [[1.0, 2.0]]]),
        'one_step_per_epoch': ("The batches' gradients are averaged into one step. Each batch should get a step of its own.", [[[8.0], [5.5]], [[8.0, 1.0], [6.25, 2.75], [5.8125, 3.1875]], [[0.3], [1.36], [1.631], [1.85123333333]], [[1.0, 2.0]]]),
        'first_batch_only': ('Only the first batch of each epoch is used.', [[[8.0], [6.0]], [[8.0, 1.0], [5.0, 1.5], [4.25, 1.625]], [[0.3], [0.66], [1.086], [1.1274]], [[1.0, 2.0]]]),
        'last_batch_only': ('Only the last batch of each epoch has any effect. Is the step inside the inner loop, and is it kept?', [[[8.0], [5.0]], [[8.0, 1.0], [7.5, 4.0], [7.375, 4.75]], [[0.3], [1.41], [1.4985], [1.74865]], [[1.0, 2.0]]]),
        'skips_last_batch': ('The last batch of each epoch is left out.', [[[8.0], [6.0]], [[8.0, 1.0], [5.0, 1.5], [4.25, 1.625]], [[0.3], [2.262], [2.680545], [2.90624145]], [[1.0, 2.0]]]),
        'skips_short_batch': ('Batches shorter than the first are left out. Every batch gets a step, whatever its size.', [[[8.0], [4.0]], [[8.0, 1.0], [5.0, 1.5], [4.25, 1.625]], [[0.3], [0.66], [1.086], [1.1274]], [[1.0, 2.0]]]),
        'batches_reused': ("The first epoch's batches are used in every epoch. Ask for new ones each time.", [[[8.0], [4.0]], [[8.0, 1.0], [6.0, 4.25], [5.5, 4.515625]], [[0.3], [2.7834], [3.236918025], [3.42121324022]], [[1.0, 2.0]]]),
        'batches_exhausted': ('Nothing moves after the first epoch: a generator can be read only once. Ask for new batches each time.', [[[8.0], [4.0]], [[8.0, 1.0], [6.0, 4.25], [5.5, 4.515625]], [[0.3], [2.7834], [2.7834], [2.7834]], [[1.0, 2.0]]]),
        'divided_by_batch_size': ('The gradient is divided by the size of the batch. `grad` has already done any averaging.', [[[8.0], [4.0]], [[8.0, 1.0], [6.75, 4.125], [6.3671875, 4.64453125]], [[0.3], [2.6952], [2.8008921], [3.15603647095]], [[1.0, 2.0]]]),
        'rate_per_batch': ('The step size moves on with every batch. It should depend on the epoch alone.', [[[8.0], [4.0]], [[8.0, 1.0], [5.5, 2.875], [5.17708333333, 3.26302083333]], [[0.3], [1.7149], [1.9789627725], [2.17299463903]], [[1.0, 2.0]]]),
        'rate_by_batch_number': ("`lr` is asked about the batch's number, not the epoch's. Do both loops use the same variable?", [[[8.0], [4.0]], [[8.0, 1.0], [5.5, 2.875], [4.5625, 3.578125]], [[0.3], [1.7149], [2.46157895], [2.87242552772]], [[1.0, 2.0]]]),
        'recorded_per_batch': ('There is a row for every batch. One row is due at the end of each epoch.', [[[8.0], [6.0], [4.0]], [[8.0, 1.0], [5.0, 1.5], [6.0, 4.25], [5.0, 3.6875], [5.5, 4.515625]], [[0.3], [0.66], [2.262], [2.7834], [2.89089], [3.0572565], [2.898668025], [2.7588012225], [3.08292110025], [3.17462899022]], [[1.0, 2.0]]]),
    }

    from gdkit.judging.questions import Convention, Environment, Facts
    from gdkit.running.environment import RunLimits

    return Facts(position=10, number=10, convention=Convention(iterable=False, by_name=(), runs_tests=False, value='', use='', shown=''), is_in_a_master=False, is_a_value=False, environment=Environment(given='import numpy as np\nimport pandas as pd\nfrom collections.abc import Callable, Iterable\nfrom gdkit.lesson import Vector, load_data, model\n\nx, y = load_data()\n', libraries=(('numpy', '2.3.5'), ('pandas', '2.3.3')), files=(), limits=RunLimits(seconds_per_statement=60, seconds_per_answer=20, seconds_per_submission=250, memory_mb=400)), handout_names=('Callable', 'Iterable', 'Vector', 'load_data', 'model', 'np', 'pd', 'x', 'y'), may_change_arguments=False, typical_size=0, has_labels=False, order_counts=False, answer_names=('minibatch_descent',), changed_names=(), builds_on=(), handed_out=(), has_hidden_checks=True, all_or_nothing=False, laws_a_constant_passes=(), laws_needing_the_reference=()), CASES, MISTAKES


from gdkit.notebook import otter_tests

globals().update(otter_tests("minibatch_descent", globals()))
