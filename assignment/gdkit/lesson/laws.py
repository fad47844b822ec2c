"""Holds what the lesson's public checks share: formulas to pass, laws that any descent obeys, a tolerance and hints."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from gdkit.authoring import Case, Draw, Formula, Sketch, Trial, Wrong, arrays, as_array, counts, positives, shaped
from gdkit.lesson.sketches import two_paths

# For a question that asks students to differentiate a squared error.
CALCULUS_HINTS = {
    "half_size": "The result is half of what it should be. What does differentiating a square bring down?",
    "imprecise": "The result is close, but not exact. A difference quotient gives only an estimate, where calculus "
    "is due. Rounding and float32 lose digits too.",
}

RELATIVE_TOLERANCE = 2e-9  # well above what rearranging a formula changes (1e-10), and well below a real error (1e-7)
SIZE_OF_SMALL_TERMS = 10

rates = st.sampled_from([0.1, 0.25, 0.05, 0.3])


def tolerance_for(size_of_terms: Any) -> Any:
    """Return how far a result may be off, given the size of the terms that make it up."""
    return RELATIVE_TOLERANCE * size_of_terms


def strict(expected: np.ndarray) -> float:
    """Return the tolerance for small inputs, whose terms are about 10 or as large as the result."""
    largest = np.abs(expected).max(initial=0)
    return tolerance_for(SIZE_OF_SMALL_TERMS + largest)


def batches_from(source: str) -> Formula:
    """Return the formula for a `batches` function, with the import that it needs."""
    if source.startswith("one_list_per_epoch"):
        return Formula(source, given="from gdkit.lesson import one_list_per_epoch")
    return Formula(source)


def constant_rate(rate: float) -> Formula:
    return Formula(f"lambda t: {rate}")


def shrinking_rate(rate: float) -> Formula:
    return Formula(f"lambda t: {rate} / (t + 1)")


def bowl(centre: list[float]) -> Formula:
    """Return a loss that is lowest at `centre`."""
    squares = [f"(w[{index}] - {coordinate})**2" for index, coordinate in enumerate(centre)]
    total = " + ".join(squares).replace("- -", "+ ")
    return Formula(f"lambda w: {total}")


def bowl_slope(steepness: float) -> Formula:
    """Return the slope of a bowl around the origin."""
    return Formula(f"lambda w: {steepness} * np.array(w)")


def weighted_sum(coefficients: list[float], term: str = "{}") -> Formula:
    """Return a function of separate arguments a, b, c, ..., such as `2.0 * a + 3.0 * b`."""
    names = "abcdefgh"[: len(coefficients)]
    products = [f"{coefficient} * {term.format(name)}" for coefficient, name in zip(coefficients, names)]
    total = " + ".join(products).replace("+ -", "- ")
    return Formula(f"lambda {', '.join(names)}: {total}")


def column(numbers: Any) -> np.ndarray:
    """Return the numbers as an array with one in each row."""
    return np.reshape(numbers, (-1, 1))


def on_a_bowl(draw: Draw) -> Case:
    """Draw a descent on a round bowl, where every step keeps the same share of the distance to the bottom."""
    steepness = draw(positives)
    rate = draw(rates)
    steps = draw(counts)
    size = draw(counts) - 1
    start = draw(arrays(size))
    shares = (1 - rate * steepness) ** np.arange(steps + 1)
    arguments = dict(grad=bowl_slope(steepness), w_0=start, lr=constant_rate(rate), nepochs=steps)
    return Case(arguments, expected=column(shares) * start)


def goes_down(case: Case, value: object) -> None:
    """Require a path on which every step comes closer to the origin, the bottom of the bowl."""
    path = as_array(value)
    if path is None:
        raise Wrong(case.expected)
    has_whole_rows = path.shape[1:] == case.expected.shape[1:]
    if not has_whole_rows or len(path) < 2:
        raise Wrong(case.expected)
    distances = np.linalg.norm(path, axis=1)
    if not (np.diff(distances) < 0).all():
        raise Wrong(case.expected)


def sets_out(case: Case, value: object) -> None:
    """Require a path of the right shape that begins at the start, and then leaves it."""
    path = shaped(case, value)
    begins_at_the_start = case.matches(path[0], case.expected[0])
    if not begins_at_the_start:
        raise Wrong(case.expected)
    stands_still = case.matches(path[1], path[0])
    if stands_still:
        raise Wrong(case.expected)


def path_sketch(trial: Trial) -> Sketch:
    """Draw a wrong path beside the right one."""
    return two_paths(trial.yours, trial.case.expected)
