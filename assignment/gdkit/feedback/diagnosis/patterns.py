"""Finds clues in how an answer's numbers relate to the right ones, whatever the question.

Every trial here is numeric: `trial.yours` holds the answer's numbers, and `trial.case.expected` the right ones.
"""

from collections.abc import Container

import numpy as np

from gdkit.feedback.diagnosis import factors, shapes
from gdkit.feedback.diagnosis.trials import failures_among
from gdkit.feedback.hints import Clue
from gdkit.judging.questions import Trial
from gdkit.values.comparing import are_close

MOST_DECIMALS = 13  # that a result is taken to be rounded to
HALF_A_UNIT = 0.51  # of the last decimal, which is how far rounding moves a number, with a little to spare
SMALLEST_OFFSET = 1e-4
NEGLIGIBLE = 1e-5  # beside a right number of 0
SHORT_VECTORS = [(2,), (3,)]  # the shapes whose entries are likely to be worked out one by one


def near_miss(trials: list[Trial], own_hints: Container[str]) -> Clue | None:
    """Detect that the results are the right ones, changed in one regular way.

    `own_hints` holds the labels of the question's own hints.
    """
    failed = failures_among(trials)
    if not failed:
        return None
    if not all(trial.has_shape for trial in failed):
        return shapes.stops_early(failed)

    comparable = [trial for trial in trials if is_comparable(trial)]
    comparable_failed = failures_among(comparable)
    if len(comparable_failed) < len(failed) / 2:
        return Clue("not_finite", [trial for trial in failed if trial not in comparable_failed])
    different_results = {trial.yours.tobytes() for trial in comparable}
    if len(different_results) == 1:
        return None  # a constant is not a near miss
    return regular_change(comparable, comparable_failed, own_hints)


def is_comparable(trial: Trial) -> bool:
    """Say whether the result has the right shape, and is finite wherever the right one is."""
    if not trial.has_shape:
        return False
    is_due_finite = np.isfinite(trial.case.expected)
    return bool((np.isfinite(trial.yours) | ~is_due_finite).all())


def regular_change(trials: list[Trial], failed: list[Trial], own_hints: Container[str]) -> Clue | None:
    """Return the first clue to what was done to the right numbers. A new kind of near miss is added here."""
    clue = factors.wrong_factor(trials, failed, own_hints) or rounded(trials, failed) or truncated(failed)
    if clue:
        return clue
    failed_cases = {trial.case for trial in failed}
    if len(failed_cases) < 2:  # one failure would fit any of those below
        return None
    for detector in (swapped_entries, absolute_value, clipped, constant_offset):
        if clue := detector(trials, failed):
            return clue
    return None


def rounded(trials: list[Trial], failed: list[Trial]) -> Clue | None:
    """Detect the right numbers, rounded to some number of decimals."""
    for digits in range(MOST_DECIMALS + 1):
        if all(is_rounded(trial, digits) for trial in trials):
            return Clue("rounded", failed, dict(digits=digits))
    return None


def is_rounded(trial: Trial, digits: int) -> bool:
    allowed = HALF_A_UNIT * 10.0**-digits + trial.case.tolerance
    is_near = (abs(trial.yours - trial.case.expected) <= allowed).all()
    return bool(is_near and np.allclose(trial.yours, trial.yours.round(digits), rtol=1e-15, atol=0))


def truncated(failed: list[Trial]) -> Clue | None:
    """Detect the right numbers without their fractions."""
    if len(failed) < 2 or not any(map(should_have_fractions, failed)):
        return None
    return Clue("truncated", failed) if all(map(is_truncated, failed)) else None


def should_have_fractions(trial: Trial) -> bool:
    return not trial.case.matches(trial.case.expected.round())


def is_truncated(trial: Trial) -> bool:
    """Say whether each number is the right one, cut towards 0 or downwards."""
    case = trial.case
    fits = []
    # The last digits decide which way a number goes that is nearly whole.
    for nearly_expected in (case.expected + case.tolerance, case.expected - case.tolerance):
        fits.append(trial.yours == np.trunc(nearly_expected))
        fits.append(trial.yours == np.floor(nearly_expected))
    return bool(np.any(fits, axis=0).all())


def swapped_entries(trials: list[Trial], failed: list[Trial]) -> Clue | None:
    """Detect the right numbers in reverse order, perhaps with a sign or a factor of 2 lost as well."""
    if failed[0].yours.ndim == 0:
        return None
    if are_reversed(trials, factor=1):
        return Clue("swapped_entries", failed, is_a_slip=True)
    if any(are_reversed(trials, factor) for factor in (-1, 0.5, -0.5)):
        return Clue("swapped_and_scaled", failed)
    return None


def are_reversed(trials: list[Trial], factor: float) -> bool:
    """Say whether every result is the right one in reverse order, times the factor."""
    return all(trial.case.matches(trial.yours[::-1] / factor) for trial in trials)


def absolute_value(trials: list[Trial], failed: list[Trial]) -> Clue | None:
    """Detect the right numbers without their signs."""
    if all(trial.case.matches(trial.yours, abs(trial.case.expected)) for trial in trials):
        return Clue("absolute_value", failed)
    return None


def clipped(trials: list[Trial], failed: list[Trial]) -> Clue | None:
    """Detect the right numbers, cut off at one limit on both sides of 0."""
    limit = max(abs(trial.yours).max() for trial in failed)
    if limit == 0:
        return None
    if all(trial.case.matches(trial.yours, trial.case.expected.clip(-limit, limit)) for trial in trials):
        return Clue("clipped", failed, dict(limit=f"{limit:.4g}"))
    return None


def constant_offset(trials: list[Trial], failed: list[Trial]) -> Clue | None:
    """Detect the right numbers, with the same amount added to each."""
    first = failed[0]
    offset = (first.yours - first.case.expected).flat[0]
    is_noticeable = abs(offset) > SMALLEST_OFFSET
    if is_noticeable and all(trial.case.matches(trial.yours, trial.case.expected + offset) for trial in trials):
        return Clue("constant_offset", failed, dict(offset=f"{offset:.4g}"))
    return None


def imprecise(trials: list[Trial]) -> Clue | None:
    """Detect that every number is right to three digits, but some to no more."""
    failed = failures_among(trials)
    if failed and all(map(is_right_to_three_digits, failed)):
        return Clue("imprecise", failed)
    return None


def is_right_to_three_digits(trial: Trial) -> bool:
    if not trial.has_shape:
        return False
    allowed = abs(trial.case.expected) / 1000 + trial.case.tolerance + NEGLIGIBLE
    return bool(are_close(trial.yours, trial.case.expected, allowed).all())


def one_entry_wrong(trials: list[Trial]) -> Clue | None:
    """Detect that one entry of a short vector is always right, while another is not."""
    if not are_short_vectors(trials):
        return None
    is_always_right = np.all([right_entries(trial) for trial in trials], axis=0)
    if is_always_right.all() or not is_always_right.any():
        return None
    right_entry = is_always_right.argmax()
    wrong_entry = is_always_right.argmin()
    shown = [trial for trial in trials if not right_entries(trial)[wrong_entry]]
    return Clue("one_entry_wrong", shown, dict(right=right_entry, wrong=wrong_entry))


def are_short_vectors(trials: list[Trial]) -> bool:
    """Say whether the results are short vectors, all of one length, as is due."""
    if not all(trial.has_shape for trial in trials):
        return False
    result_shapes = {trial.yours.shape for trial in trials}
    return len(result_shapes) == 1 and result_shapes.pop() in SHORT_VECTORS


def right_entries(trial: Trial) -> np.ndarray:
    """Return, for each entry of the result, whether it is right."""
    return abs(trial.yours - trial.case.expected) <= trial.case.tolerance
