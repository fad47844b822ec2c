"""Hints from how an answer's numbers relate to the right ones, whatever the question."""

from collections.abc import Callable, Container
from typing import Any

import numpy as np

from gdkit.feedback.hints import Clue
from gdkit.judging.judges import by_position, equal, in_order
from gdkit.judging.questions import Trial
from gdkit.values.comparing import are_close
from gdkit.values.packing import is_numbered, parts_of

NEGLIGIBLE = 1e-5  # beside a right number of 0


def near_miss(trials: list[Trial], own_hints: Container[str]) -> Clue | None:
    failed = [trial for trial in trials if trial.wrong]
    if not failed or not all(trial.has_shape for trial in failed):
        return stops_early(failed)
    trials = [t for t in trials if t.has_shape and (np.isfinite(t.yours) >= np.isfinite(t.case.expected)).all()]
    finite = [trial for trial in trials if trial.wrong]
    if len(finite) < len(failed) / 2:
        return Clue("not_finite", [trial for trial in failed if trial not in finite])
    failed = finite
    if len({trial.yours.tobytes() for trial in trials}) == 1:
        return None  # a constant is not a near miss
    return scaled(trials, failed, own_hints) or reshaped(trials, failed)


def always(trials: list[Trial], change: Callable[[Trial], Any]) -> bool:
    return all(trial.case.matches(trial.yours, change(trial)) for trial in trials)


def points(trial: Trial) -> int:
    """The length of the longest array among the arguments."""
    return max((len(a) for a in trial.case.arguments.values() if isinstance(a, np.ndarray)), default=1)


def scaled(trials: list[Trial], failed: list[Trial], own_hints: Container[str]) -> Clue | None:
    clearest = max(failed, key=lambda t: np.max(abs(np.nan_to_num(t.case.expected)) / t.case.tolerance, initial=0))
    if not clearest.yours.size:
        return None
    entry = abs(np.nan_to_num(clearest.case.expected)).argmax()
    ratio = clearest.yours.flat[entry] / clearest.case.expected.flat[entry]

    def by(factor: Callable[[int], float]) -> bool:
        return all(t.case.matches(t.yours / factor(points(t))) for t in trials)

    if len(failed) < 2 or abs(ratio - 1) < 1e-4 or not np.isfinite(ratio) or ratio == 0:
        return None
    count = points(clearest) / ratio
    slips: list[tuple[str, Callable[[int], float], dict[str, object]]] = [
        ("wrong_sign", lambda n: -1, {}),
        ("half_size" if "half_size" in own_hints else "constant_factor", lambda n: 0.5, dict(factor=0.5)),
        ("constant_factor", lambda n: ratio, dict(factor=f"{ratio:.4g}")),
        ("sum_not_mean", lambda n: n, {}),
        ("extra_division", lambda n: 1 / n, {}),
        ("wrong_count", lambda n: n / (n + 1), dict(count="n + 1")),
    ]
    for label, factor, details in slips:
        if by(factor):
            return Clue(label, failed, details, is_a_slip=True)
    if by(lambda n: -n) or "half_size" in own_hints and (by(lambda n: n / 2) or by(lambda n: -n / 2)):
        return Clue("sum_not_mean", [trial for trial in failed if points(trial) > 1] or failed)
    if count > 1 and by(lambda n: n / count):
        return Clue("wrong_count", failed, dict(count=f"{count:.4g}"), is_a_slip=True)
    return None


def reshaped(trials: list[Trial], failed: list[Trial]) -> Clue | None:
    """The right numbers, put through something afterwards."""
    for digits in range(14):
        if all(is_rounded(trial, digits) for trial in trials):
            return Clue("rounded", failed, dict(digits=digits))
    if len(failed) > 1 and any(map(has_fractions, failed)) and all(map(is_without_fractions, failed)):
        return Clue("truncated", failed)
    if len({trial.case for trial in failed}) < 2:  # one failure would fit any of these
        return None
    for factor in (1, -1, 0.5, -0.5):
        if failed[0].yours.ndim and all(trial.case.matches(trial.yours[::-1] / factor) for trial in trials):
            return Clue("swapped_entries" if factor == 1 else "swapped_and_scaled", failed, is_a_slip=factor == 1)
    if always(trials, lambda t: abs(t.case.expected)):
        return Clue("absolute_value", failed)
    limit = max(abs(trial.yours).max() for trial in failed)
    if limit and always(trials, lambda t: t.case.expected.clip(-limit, limit)):
        return Clue("clipped", failed, dict(limit=f"{limit:.4g}"))
    offset = (failed[0].yours - failed[0].case.expected).flat[0]
    if abs(offset) > 1e-4 and always(trials, lambda t: t.case.expected + offset):
        return Clue("constant_offset", failed, dict(offset=f"{offset:.4g}"))
    return None


def has_fractions(trial: Trial) -> bool:
    return not trial.case.matches(trial.case.expected.round())


def is_without_fractions(trial: Trial) -> bool:
    """The last digits decide which way a number goes that is nearly whole."""
    expected, slack = trial.case.expected, trial.case.tolerance
    cuts = [cut(expected + side * slack) for cut in (np.trunc, np.floor) for side in (1, -1)]
    return bool(np.any([trial.yours == each for each in cuts], axis=0).all())


def is_rounded(trial: Trial, digits: int) -> bool:
    near = abs(trial.yours - trial.case.expected) <= 0.51 * 10.0**-digits + trial.case.tolerance
    return bool(near.all() and np.allclose(trial.yours, trial.yours.round(digits), rtol=1e-15, atol=0))


def imprecise(trials: list[Trial]) -> Clue | None:
    """Every number is right to three digits."""

    def is_close(trial: Trial) -> bool:
        allowed = abs(trial.case.expected) / 1000 + trial.case.tolerance + NEGLIGIBLE
        return bool(are_close(trial.yours, trial.case.expected, allowed).all())

    failed = [trial for trial in trials if trial.wrong]
    if failed and all(trial.has_shape and is_close(trial) for trial in failed):
        return Clue("imprecise", failed)
    return None


def one_entry_wrong(trials: list[Trial]) -> Clue | None:
    if not trials or not all(t.has_shape and t.yours.shape == trials[0].yours.shape in [(2,), (3,)] for t in trials):
        return None
    right = np.all([abs(t.yours - t.case.expected) <= t.case.tolerance for t in trials], axis=0)
    shown = [t for t in trials if not (abs(t.yours - t.case.expected) <= t.case.tolerance)[right.argmin()]]
    details: dict[str, object] = dict(right=right.argmax(), wrong=right.argmin())
    return Clue("one_entry_wrong", shown, details) if 0 < right.sum() < len(right) else None


def stops_early(failed: list[Trial]) -> Clue | None:
    def is_a_beginning(trial: Trial) -> bool:
        yours, expected = trial.yours, trial.case.expected
        if yours is None or not yours.ndim == expected.ndim == 2 or not 0 < len(yours) < len(expected):
            return False
        return yours.shape[1] == expected.shape[1] and np.allclose(yours, expected[: len(yours)])

    return Clue("stops_early", failed) if failed and all(map(is_a_beginning, failed)) else None


def wrong_shape(trials: list[Trial]) -> Clue | None:
    failed = [trial for trial in trials if trial.wrong]
    misshapen = [trial for trial in failed if not trial.has_shape]
    if not misshapen or len(misshapen) < len(failed) / 2:
        return None
    first = misshapen[0]
    if first.yours is None and any(map(is_an_unusual_number, parts_of(first.value))):
        return None  # it may well have the right shape
    if first.yours is None:
        return Clue("wrong_type", [first], dict(expected=in_words(first.case.expected.shape)))
    if first.case.expected.ndim == 2 and all(t.yours is not None and t.case.matches(t.yours.T) for t in failed):
        return Clue("transposed", misshapen)
    return Clue("wrong_shape", [first], shapes(first.yours, first.case.expected))


def is_an_unusual_number(value: Any) -> bool:
    return isinstance(value, complex) or isinstance(value, int) and abs(value) >= 2**63


def wrong_order(failed: list[Trial]) -> Clue | None:
    def is_only_reordered(trial: Trial) -> bool:
        has_an_order = isinstance(trial.case.expected, list | np.ndarray) or is_numbered(trial.case.expected)
        is_the_only_one = trial.question.judge_of(trial.check) in (equal, in_order, by_position)
        return has_an_order and is_the_only_one and not trial.case.difference_in_any_order(trial.value)

    return Clue("wrong_order", failed) if all(map(is_only_reordered, failed)) else None


def shapes(yours: Any, expected: Any) -> dict[str, object]:
    return dict(yours=in_words(np.shape(yours)), expected=in_words(np.shape(expected)))


def in_words(shape: tuple[int, ...]) -> str:
    def several(count: int, noun: str) -> str:
        return f"{count} {noun}{'s' * (count != 1)}"

    match shape:
        case ():
            return "one number"
        case (count,):
            return f"a list of {several(count, 'number')}" if count else "an empty list"
        case (rows, count):
            return f"{several(rows, 'row')} of {several(count, 'number')}"
    return f"an array with {len(shape)} dimensions, of shape {shape}"
