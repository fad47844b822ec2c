"""Finds clues in how a result is laid out: its type, its shape, its length or its order."""

from typing import Any

import numpy as np

from gdkit.feedback.diagnosis.trials import failures_among
from gdkit.feedback.hints import Clue
from gdkit.judging.judges import by_position, equal, in_order
from gdkit.judging.questions import Question, Trial
from gdkit.values.packing import as_array, is_numbered, parts_of

TOO_LARGE_FOR_NUMPY = 2**63


def wrong_shape(trials: list[Trial]) -> Clue | None:
    """Detect that at least half of the failures are not numbers in the shape that is due."""
    failed = failures_among(trials)
    misshapen = [trial for trial in failed if not trial.has_shape]
    if not misshapen or len(misshapen) < len(failed) / 2:
        return None
    first = misshapen[0]
    if first.yours is None:
        return wrong_type(first)
    if first.case.expected.ndim == 2 and all(map(is_transposed, failed)):
        return Clue("transposed", misshapen)
    return Clue("wrong_shape", [first], both_shapes(first.yours, first.case.expected))


def wrong_type(trial: Trial) -> Clue | None:
    """Return the clue to a result that could not be made into an array of numbers."""
    if any(map(is_an_unusual_number, parts_of(trial.value))):
        return None  # it may well have the right shape
    return Clue("wrong_type", [trial], dict(expected=in_words(trial.case.expected.shape)))


def is_an_unusual_number(value: Any) -> bool:
    if isinstance(value, int):
        return abs(value) >= TOO_LARGE_FOR_NUMPY
    return isinstance(value, complex)


def is_transposed(trial: Trial) -> bool:
    return trial.yours is not None and trial.case.matches(trial.yours.T)


def wrong_form(question: Question, trial: Trial) -> Clue:
    """Return the clue to a result that was judged only once its form had been mended."""
    assert trial.wrong_form
    as_returned = as_array(question.value_of(trial.outcome))
    return Clue(trial.wrong_form.label, [trial], both_shapes(as_returned, expected=trial.yours))


def stops_early(failed: list[Trial]) -> Clue | None:
    """Detect that every failure holds the first rows of the right result, and no more."""
    return Clue("stops_early", failed) if all(map(is_only_a_beginning, failed)) else None


def is_only_a_beginning(trial: Trial) -> bool:
    yours = trial.yours
    expected = trial.case.expected
    if yours is None or yours.ndim != 2 or expected.ndim != 2:
        return False
    has_fewer_rows = 0 < len(yours) < len(expected)
    has_all_columns = yours.shape[1] == expected.shape[1]
    return has_fewer_rows and has_all_columns and np.allclose(yours, expected[: len(yours)])


def wrong_order(failed: list[Trial]) -> Clue | None:
    """Detect that every failure holds the right rows or entries, in another order or with another index."""
    return Clue("wrong_order", failed) if all(map(is_only_reordered, failed)) else None


def is_only_reordered(trial: Trial) -> bool:
    expected = trial.case.expected
    has_an_order = isinstance(expected, list | np.ndarray) or is_numbered(expected)
    has_one_right_result = trial.question.judge_of(trial.check) in (equal, in_order, by_position)
    return has_an_order and has_one_right_result and not trial.case.difference_in_any_order(trial.value)


def both_shapes(yours: Any, expected: Any) -> dict[str, object]:
    """Return the details for a hint that compares two shapes."""
    return dict(yours=in_words(np.shape(yours)), expected=in_words(np.shape(expected)))


def in_words(shape: tuple[int, ...]) -> str:
    """Return a shape as a beginner would say it, such as "2 rows of 3 numbers"."""
    match shape:
        case ():
            return "one number"
        case (0,):
            return "an empty list"
        case (length,):
            return f"a list of {counted(length, 'number')}"
        case (rows, columns):
            return f"{counted(rows, 'row')} of {counted(columns, 'number')}"
    return f"an array with {len(shape)} dimensions, of shape {shape}"


def counted(count: int, noun: str) -> str:
    """Return the count with its noun, as in "1 row" or "2 rows"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
