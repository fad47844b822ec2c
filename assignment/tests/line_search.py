# The public checks for line_search. This file is built; editing it changes no grade.
from typing import Any
import numpy as np
from hypothesis import strategies as st
from numpy import array
from gdkit.authoring import Case
from gdkit.authoring import Draw
from gdkit.authoring import Formula
from gdkit.authoring import Wrong
from gdkit.authoring import arrays
from gdkit.authoring import as_array
from gdkit.authoring import counts
from gdkit.authoring import drawn
from gdkit.authoring import examples
from gdkit.authoring import lists
from gdkit.authoring import positives
from gdkit.authoring import show
from gdkit.lesson.laws import bowl
from gdkit.lesson.laws import strict


TOLERANCE = strict


def judge(case: Case, value: Any) -> None:
    """Require the best step, or any one of them when `case.expected` holds several that tie."""
    yours = as_array(value)
    if any(case.matches(yours, step) for step in case.expected.flat):
        return
    is_a_tie = case.expected.ndim > 0
    expected = f"any one of {show(case.expected)}" if is_a_tie else case.expected
    if yours is not None and yours.ndim == 0:
        was_offered = np.isclose(yours, case.arguments["step_sizes"], rtol=1e-3, atol=0).any()
        if not was_offered:
            raise Wrong(expected, "not_a_step")
    raise Wrong(expected)


def mend_form(case: Case, value: Any) -> tuple[Any, Wrong] | None:
    """Take a single number out of the list or array that it came in."""
    yours = as_array(value)
    is_wrapped = yours is not None and yours.ndim > 0 and yours.size == 1
    if not is_wrapped:
        return None
    return np.ravel(value)[0], Wrong(case.expected.flat[0], "wrong_form")


@drawn(0, 1, -1)
def hits_bottom(draw: Draw, position: int) -> Case:
    """Finds the step that lands on the bottom of a bowl, wherever it is in the list"""
    size = draw(st.integers(1, 3))
    start = draw(arrays(size))
    heading = draw(arrays(size))
    steps = draw(lists(draw(counts) + 1, positives, unique=True))
    best = steps[position]
    bottom = np.round(best * heading + start, 2).tolist()
    return Case(dict(loss=bowl(bottom), w=start, direction=heading, step_sizes=steps), expected=best)


def example(loss: Formula, w: list[float], direction: list[float], step_sizes: Any, best: float) -> Case:
    return Case(dict(loss=loss, w=array(w), direction=array(direction), step_sizes=step_sizes), expected=best)


EXAMPLES = examples(
    example(bowl([3]), w=[1.0], direction=[1.0], step_sizes=[0.5, 1, 2, 4], best=2),
    example(bowl([0]), w=[4.0], direction=[-8.0], step_sizes=[0.1, 0.4, 0.9, 0.7], best=0.4),
    example(bowl([0, 0]), w=[1.0, 1.0], direction=[2.0, 1.0], step_sizes=[3, 0.5, 1], best=0.5),
    example(Formula("lambda w: -w[0]"), w=[2.0], direction=[1.0], step_sizes=[2, 1, 5], best=5),
    example(bowl([1, 2]), w=[0.0, 5.0], direction=[1.0, -3.0], step_sizes=array([1.1, 0.2]), best=1.1),
    example(bowl([0]), w=[2.0], direction=[1.0], step_sizes=[1, -1.5, 0, -6, 3], best=-1.5),
    example(Formula("lambda w: np.cos(w[0])"), w=[0.0], direction=[1.0], step_sizes=[1, 4, 6, 9, 7], best=9),
)


HINTS = {"not_a_step": "The result is none of the step sizes that were given. It should be one of them."}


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
            Case({'loss': Formula('lambda w: (w[0] - 3)**2'), 'w': array([1.0], 'float64'), 'direction': array([1.0], 'float64'), 'step_sizes': [0.5, 1, 2, 4]}, 2),
            Case({'loss': Formula('lambda w: (w[0] - 0)**2'), 'w': array([4.0], 'float64'), 'direction': array([-8.0], 'float64'), 'step_sizes': [0.1, 0.4, 0.9, 0.7]}, 0.4),
            Case({'loss': Formula('lambda w: (w[0] - 0)**2 + (w[1] - 0)**2'), 'w': array([1.0, 1.0], 'float64'), 'direction': array([2.0, 1.0], 'float64'), 'step_sizes': [3, 0.5, 1]}, 0.5),
            Case({'loss': Formula('lambda w: -w[0]'), 'w': array([2.0], 'float64'), 'direction': array([1.0], 'float64'), 'step_sizes': [2, 1, 5]}, 5),
            Case({'loss': Formula('lambda w: (w[0] - 1)**2 + (w[1] - 2)**2'), 'w': array([0.0, 5.0], 'float64'), 'direction': array([1.0, -3.0], 'float64'), 'step_sizes': array([1.1, 0.2], 'float64')}, 1.1),
            Case({'loss': Formula('lambda w: (w[0] - 0)**2'), 'w': array([2.0], 'float64'), 'direction': array([1.0], 'float64'), 'step_sizes': [1, -1.5, 0, -6, 3]}, -1.5),
            Case({'loss': Formula('lambda w: np.cos(w[0])'), 'w': array([0.0], 'float64'), 'direction': array([1.0], 'float64'), 'step_sizes': [1, 4, 6, 9, 7]}, 9),
        ],
        'hits_bottom': [
            Case({'loss': Formula('lambda w: (w[0] - 2.0)**2'), 'w': array([1.0], 'float64'), 'direction': array([1.0], 'float64'), 'step_sizes': [1.0, 2.0, 0.5]}, 1.0),
            Case({'loss': Formula('lambda w: (w[0] - 3.0)**2'), 'w': array([1.0], 'float64'), 'direction': array([1.0], 'float64'), 'step_sizes': [1.0, 2.0, 0.5]}, 2.0),
            Case({'loss': Formula('lambda w: (w[0] - 1.5)**2'), 'w': array([1.0], 'float64'), 'direction': array([1.0], 'float64'), 'step_sizes': [1.0, 2.0, 0.5]}, 0.5),
            Case({'loss': Formula('lambda w: (w[0] + 1.55)**2'), 'w': array([1.0], 'float64'), 'direction': array([-1.7], 'float64'), 'step_sizes': [1.5, 3.0, 0.5]}, 1.5),
            Case({'loss': Formula('lambda w: (w[0] - 3.3)**2 + (w[1] + 7.0)**2 + (w[2] - 5.0)**2'), 'w': array([0.3, -3.0, -1.0], 'float64'), 'direction': array([1.5, -2.0, 3.0], 'float64'), 'step_sizes': [1.5, 2.0, 0.5, 2.6, 1.0, 0.3]}, 2.0),
            Case({'loss': Formula('lambda w: (w[0] + 2.5)**2 + (w[1] + 1.55)**2'), 'w': array([0.5, 1.0], 'float64'), 'direction': array([-2.0, -1.7], 'float64'), 'step_sizes': [2.6, 3.0, 1.0, 2.0, 1.5]}, 1.5),
            Case({'loss': Formula('lambda w: (w[0] - 3.9)**2'), 'w': array([3.0], 'float64'), 'direction': array([0.3], 'float64'), 'step_sizes': [3.0, 0.5, 0.3, 2.6, 1.5, 2.0]}, 3.0),
            Case({'loss': Formula('lambda w: (w[0] + 4.5)**2 + (w[1] - 1.0)**2 + (w[2] - 3.2)**2'), 'w': array([-0.5, -1.0, -2.0], 'float64'), 'direction': array([-2.0, 1.0, 2.6], 'float64'), 'step_sizes': [1.5, 2.0, 2.6, 0.3, 0.5, 1.0]}, 2.0),
            Case({'loss': Formula('lambda w: (w[0] - 1.1)**2 + (w[1] - 1.0)**2'), 'w': array([2.6, 2.0], 'float64'), 'direction': array([-3.0, -2.0], 'float64'), 'step_sizes': [2.6, 1.0, 0.5]}, 0.5),
        ],
    }
    MISTAKES = {
        'returns_loss': ('It returns the lowest loss. Return the step size that gives that loss.', [0.0, 0.64, 6.25, -7.0, 0.1, 0.25, -0.91113026189]),
        'returns_index': ("It returns the best step's position in the list. The step size itself is due.", [2.0, 1.0, 1.0, 2.0, 0.0, 1.0, 3.0]),
        'returns_weights': ('It returns the weights after the step. The step size is due.', [[3.0], [0.8], [2.0, 1.5], [7.0], [1.1, 1.7], [0.5], [9.0]]),
        'always_first': ('It always returns the first step size. Is the `return` inside the loop, or the best never updated?', [0.5, 0.1, 3.0, 2.0, 1.1, 1.0, 1.0]),
        'always_last': ('It always returns the last step size. Is the lowest loss so far kept up to date?', [4.0, 0.7, 1.0, 5.0, 0.2, 3.0, 7.0]),
        'smallest_step': ('It returns the smallest step. Compare the steps by the loss that they reach.', [0.5, 0.1, 0.5, 1.0, 0.2, -6.0, 1.0]),
        'highest_loss': ('It picks the step with the highest loss.', [4.0, None, 3.0, 1.0, 0.2, 3.0, 6.0]),
        'against_direction': ('It steps against `direction`. That already points the way to go: it is not a gradient.', [0.5, 0.1, 0.5, 1.0, 0.2, None, 9.0]),
        'normalised_direction': ('`direction` is scaled to length 1. Use it as it comes.', [2.0, 0.9, 0.5, 5.0, 1.1, -1.5, 9.0]),
        'steps_accumulate': ('Each trial step sets out from where the last one ended. All of them should set out from w.', [1.0, 0.4, 3.0, 5.0, 1.1, None, 7.0]),
        'closest_to_zero': ('It picks the loss nearest to zero. A loss can be negative, and lower is still better.', [2.0, 0.4, 0.5, 1.0, 1.1, -1.5, 1.0]),
        'stops_at_first_rise': ('It stops as soon as the loss stops falling. A later step may be better, so try them all.', [2.0, 0.4, 0.5, 2.0, 1.1, -1.5, 4.0]),
        'stops_at_first_dip': ('It settles for the first dip along the line. A longer step may be better, so try them all.', [2.0, 0.4, 0.5, 5.0, 1.1, -1.5, 4.0]),
        'first_improvement': ('It takes the first step that improves on w. The best of them all is due.', [0.5, 0.1, None, 2.0, 1.1, -1.5, 1.0]),
        'last_improvement': ('It takes the last step that improves on w. Is the lowest loss so far kept up to date?', [2.0, 0.7, None, 5.0, 0.2, -1.5, 7.0]),
        'must_improve': ('It returns 0 when no step improves on w. The best of the given steps is due even then.', [2.0, 0.4, 0.0, 5.0, 1.1, -1.5, 9.0]),
        'skips_first_step': ('The first step size is never chosen. Positions start at 0.', [2.0, 0.4, 0.5, 5.0, 0.2, -1.5, 9.0]),
        'skips_last_step': ('The last step size is never tried. A range already stops one short of its end.', [2.0, 0.4, 0.5, 2.0, 1.1, -1.5, 9.0]),
    }

    from gdkit.judging.questions import Convention, Environment, Facts
    from gdkit.running.environment import RunLimits

    return Facts(position=6, number=6, convention=Convention(iterable=False, by_name=(), runs_tests=False, value='', use='', shown=''), is_in_a_master=False, is_a_value=False, environment=Environment(given='import numpy as np\nimport pandas as pd\nfrom collections.abc import Callable, Iterable\nfrom gdkit.lesson import Vector, load_data, model\n\nx, y = load_data()\n', libraries=(('numpy', '2.3.5'), ('pandas', '2.3.3')), files=(), limits=RunLimits(seconds_per_statement=60, seconds_per_answer=20, seconds_per_submission=250, memory_mb=400)), handout_names=('Callable', 'Iterable', 'Vector', 'load_data', 'model', 'np', 'pd', 'x', 'y'), may_change_arguments=False, typical_size=0, has_labels=False, order_counts=False, answer_names=('line_search',), changed_names=(), builds_on=(), handed_out=(), has_hidden_checks=True, all_or_nothing=False, laws_a_constant_passes=(), laws_needing_the_reference=()), CASES, MISTAKES


from gdkit.notebook import otter_tests

globals().update(otter_tests("line_search", globals()))
