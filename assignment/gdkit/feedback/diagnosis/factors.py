"""Finds clues in the factor between an answer's numbers and the right ones: a sign, a constant, or a count."""

from collections.abc import Callable, Container

import numpy as np

from gdkit.feedback.hints import Clue
from gdkit.judging.questions import Trial

NEARLY_ONE = 1e-4  # a ratio that is closer to 1 than this is no factor
HALF_SIZE = "half_size"  # a question has a hint with this label if it is easy to lose a factor of 2 in it

Factor = Callable[[int], float]  # of n, the number of points in a case


def wrong_factor(trials: list[Trial], failed: list[Trial], own_hints: Container[str]) -> Clue | None:
    """Detect that every result is the right one times a factor, which may depend on the number of points."""
    clearest = max(failed, key=clarity)
    if not clearest.yours.size:
        return None
    ratio = ratio_in(clearest)
    if len(failed) < 2 or not is_a_factor(ratio):
        return None
    divisor = count_points(clearest) / ratio  # what the answer divides by, if it should divide by n
    may_lose_a_two = HALF_SIZE in own_hints

    if are_scaled(trials, lambda n: -1):
        return Clue("wrong_sign", failed, is_a_slip=True)
    if are_scaled(trials, lambda n: 0.5):
        label = HALF_SIZE if may_lose_a_two else "constant_factor"
        return Clue(label, failed, dict(factor=0.5), is_a_slip=True)
    if are_scaled(trials, lambda n: ratio):
        return Clue("constant_factor", failed, dict(factor=f"{ratio:.4g}"), is_a_slip=True)
    if are_scaled(trials, lambda n: n):
        return Clue("sum_not_mean", failed, is_a_slip=True)
    if are_scaled(trials, lambda n: 1 / n):
        return Clue("extra_division", failed, is_a_slip=True)
    if are_scaled(trials, lambda n: n / (n + 1)):
        return Clue("wrong_count", failed, dict(count="n + 1"), is_a_slip=True)
    if are_sums_with_a_second_slip(trials, may_lose_a_two):
        with_several_points = [trial for trial in failed if count_points(trial) > 1]  # one point's sum is its mean
        return Clue("sum_not_mean", with_several_points or failed)
    if divisor > 1 and are_scaled(trials, lambda n: n / divisor):
        return Clue("wrong_count", failed, dict(count=f"{divisor:.4g}"), is_a_slip=True)
    return None


def are_scaled(trials: list[Trial], factor: Factor) -> bool:
    """Say whether every result is the right one times the factor."""
    return all(trial.case.matches(trial.yours / factor(count_points(trial))) for trial in trials)


def are_sums_with_a_second_slip(trials: list[Trial], may_lose_a_two: bool) -> bool:
    """Say whether the results are sums for means, which have also lost a sign, a factor of 2, or both."""
    if are_scaled(trials, lambda n: -n):
        return True
    if not may_lose_a_two:
        return False
    if are_scaled(trials, lambda n: n / 2):
        return True
    return are_scaled(trials, lambda n: -n / 2)


def count_points(trial: Trial) -> int:
    """Return the length of the longest array among the arguments, or 1 if none has any entries."""
    arrays = [argument for argument in trial.case.arguments.values() if isinstance(argument, np.ndarray)]
    return max([1, *(len(array) for array in arrays if array.ndim)])


def expected_sizes(trial: Trial) -> np.ndarray:
    """Return the size of each right number, with 0 for nan."""
    return abs(np.nan_to_num(trial.case.expected))


def clarity(trial: Trial) -> float:
    """Return how far the right numbers stand above their tolerance. The further, the more exact is their ratio."""
    return np.max(expected_sizes(trial) / trial.case.tolerance, initial=0)


def ratio_in(trial: Trial) -> float:
    """Return the answer's number over the right one, at the entry where the right one is largest."""
    entry = expected_sizes(trial).argmax()
    return trial.yours.flat[entry] / trial.case.expected.flat[entry]


def is_a_factor(ratio: float) -> bool:
    """Say whether the ratio is finite, and is neither 0 nor about 1."""
    return bool(np.isfinite(ratio)) and ratio != 0 and abs(ratio - 1) >= NEARLY_ONE
