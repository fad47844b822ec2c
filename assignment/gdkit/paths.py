"""Laws that any method of descent obeys, for the questions that ask for one."""

import numpy as np

from gdkit.checks import Case, Trial, Wrong, shaped
from gdkit.sketches import Sketch, two_paths
from gdkit.strategies import Draw, arrays, bowl_slope, column, constant_rate, counts, positives, rates
from gdkit.values import as_array


def on_a_bowl(draw: Draw) -> Case:
    """On a round bowl, every step keeps the same share of the distance to the bottom."""
    steepness, rate, steps = draw(positives), draw(rates), draw(counts)
    start = draw(arrays(draw(counts) - 1))
    shares = (1 - rate * steepness) ** np.arange(steps + 1)
    arguments = dict(grad=bowl_slope(steepness), w_0=start, lr=constant_rate(rate), nepochs=steps)
    return Case(arguments, expected=column(shares) * start)


def goes_down(case: Case, value: object) -> None:
    path = as_array(value)
    is_path = path is not None and path.shape[1:] == case.expected.shape[1:] and len(path) > 1
    if path is None or not is_path or not (np.diff(np.linalg.norm(path, axis=1)) < 0).all():
        raise Wrong(case.expected)


def sets_out(case: Case, value: object) -> None:
    path = shaped(case, value)
    if not case.matches(path[0], case.expected[0]) or case.matches(path[1], path[0]):
        raise Wrong(case.expected)


def sketch(trial: Trial) -> Sketch:
    return two_paths(trial.yours, trial.case.expected)
