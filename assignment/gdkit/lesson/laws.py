"""What the lesson's public checks share: formulas to pass, laws that any descent obeys, a tolerance and hints."""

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

rates = st.sampled_from([0.1, 0.25, 0.05, 0.3])


def tolerance_for(size_of_terms: Any) -> Any:
    """Well above what rearranging a formula changes (1e-10), and well below a real error (1e-7)."""
    return 2e-9 * size_of_terms


def strict(expected: np.ndarray) -> float:
    """For small inputs, whose terms are about 10 or as large as the result."""
    return tolerance_for(10 + np.abs(expected).max(initial=0))


def batches_from(source: str) -> Formula:
    return Formula(source, "from gdkit.lesson import one_list_per_epoch" * source.startswith("one_list_per_epoch"))


def constant_rate(rate: float) -> Formula:
    return Formula(f"lambda t: {rate}")


def shrinking_rate(rate: float) -> Formula:
    return Formula(f"lambda t: {rate} / (t + 1)")


def bowl(centre: list[float]) -> Formula:
    """A loss that is lowest at `centre`."""
    return Formula("lambda w: " + " + ".join(f"(w[{k}] - {c})**2" for k, c in enumerate(centre)).replace("- -", "+ "))


def bowl_slope(steepness: float) -> Formula:
    """The slope of a bowl around the origin."""
    return Formula(f"lambda w: {steepness} * np.array(w)")


def weighted_sum(coefficients: list[float], term: str = "{}") -> Formula:
    """A function of separate arguments a, b, c, ..., such as `2.0 * a + 3.0 * b`."""
    names = "abcdefgh"[: len(coefficients)]
    terms = " + ".join(f"{k} * {term.format(name)}" for k, name in zip(coefficients, names))
    return Formula(f"lambda {', '.join(names)}: {terms}".replace("+ -", "- "))


def column(numbers: Any) -> np.ndarray:
    return np.reshape(numbers, (-1, 1))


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


def path_sketch(trial: Trial) -> Sketch:
    return two_paths(trial.yours, trial.case.expected)
