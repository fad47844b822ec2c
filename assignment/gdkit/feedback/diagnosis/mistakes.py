"""Finds the clues that a question's author foresaw: its classic mistakes, and what its judges say is amiss."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from gdkit.feedback.diagnosis.trials import failures_among
from gdkit.feedback.hints import Clue
from gdkit.judging.checks import Check
from gdkit.judging.questions import Mistake, Question, Trial
from gdkit.values.comparing import are_close
from gdkit.values.packing import as_array, as_expected, parts_of

PREDICTION_ERROR = 1e-8  # of a predicted number, as a share of its size

Distortion = Callable[[np.ndarray], np.ndarray]


def swap_a_pair(result: np.ndarray) -> np.ndarray:
    return result[::-1] if result.shape == (2,) else result


# What may have happened to a result besides a classic mistake: a sign, a factor of 2, or two entries swapped.
SECOND_SLIPS: list[Distortion] = [
    partial(np.multiply, -1),
    partial(np.multiply, 0.5),
    partial(np.multiply, -0.5),
    partial(np.multiply, 2),
    swap_a_pair,
]


def foreseen_mistake(question: Question, trials: Sequence[Trial]) -> Clue | None:
    """Detect a classic mistake, or else a slip that the judges name."""
    return classic_mistake(trials, question.mistakes) or named_slip(question, trials)


def classic_mistake(
    trials: Sequence[Trial], mistakes: Sequence[Mistake], distort: Distortion = np.asarray
) -> Clue | None:
    """Detect the classic mistake that gives the same results, right and wrong ones alike.

    Any numbers that a mistake gives are first put through `distort`.
    """
    wrong_first = sorted(trials, key=lambda trial: not trial.wrong)
    for mistake in mistakes:
        shown = failures_explained_by(mistake, distort, wrong_first)
        if shown:
            return Clue(mistake.label, shown, is_a_slip=mistake.is_a_slip)
    return None


def classic_mistake_and_a_slip(trials: list[Trial], mistakes: Sequence[Mistake]) -> Clue | None:
    """Detect a classic mistake that is hidden by one of the SECOND_SLIPS."""
    for slip in SECOND_SLIPS:
        if clue := classic_mistake(trials, mistakes, distort=slip):
            return clue
    return None


def failures_explained_by(mistake: Mistake, distort: Distortion, trials: list[Trial]) -> list[Trial]:
    """Return the failures that show the mistake. There are none if any result is not the one that it gives."""
    shown = []
    for trial in trials:
        if not trial.case.is_solved:  # as a value's public laws are, so there is no tolerance to compare by
            continue
        predicted = mistake.predict(trial.case)
        if predicted is None:
            continue
        numbers = as_array(predicted) if trial.case.is_numeric else None
        if numbers is not None:
            predicted = distort(numbers)
        if not gives(trial, predicted):
            return []
        is_harmless_here = trial.case.matches(numbers)
        if trial.wrong and not is_harmless_here:
            shown.append(trial)
    return shown


def gives(trial: Trial, target: Any) -> bool:
    """Say whether the trial's result is `target`, apart from rounding, and from axes of length 1."""
    if not isinstance(target, np.ndarray) or not trial.case.is_numeric:
        return not trial.case.difference(trial.value, target)
    yours = trial.yours
    if yours is None or yours.size != target.size:
        return False
    if yours.size and yours.squeeze().shape != target.squeeze().shape:
        return False
    allowed = np.max(trial.case.tolerance, initial=0) + PREDICTION_ERROR * abs(target.ravel())
    return bool(are_close(yours.ravel(), target.ravel(), allowed).all())


def takes_no_work(trials: list[Trial]) -> bool:
    """Say whether the results are a constant, one value in any shape, or an argument as it came.

    An author's mistake may give those.
    """
    first = trials[0]
    if all(trial.outcome.value == first.outcome.value for trial in trials):
        return True
    first_part = next(parts_of(first.outcome.value), None)
    if all(holds_only(first_part, trial) for trial in trials):
        return True
    return any(always_gives_argument(name, trials) for name in first.case.arguments)


def holds_only(value: Any, trial: Trial) -> bool:
    """Say whether every part of the trial's result is this value."""
    return all(part == value for part in parts_of(trial.outcome.value))


def always_gives_argument(name: str, trials: list[Trial]) -> bool:
    return all(gives(trial, as_expected(trial.case.arguments.get(name))) for trial in trials)


def named_slip(question: Question, trials: Sequence[Trial]) -> Clue | None:
    """Detect the one of the file's SLIPS that its judges name in every failure."""
    failed = failures_among(trials)
    if not failed:
        return None
    for label in question.options.slips:
        if is_said_of_all(label, failed):
            return Clue(label, failed, is_a_slip=True)
    return None


def broken_law(failed: list[Trial]) -> Clue | None:
    """Detect what a judge says is amiss. That is told only if it is said of every failure of a law."""
    for group in grouped_by_law(failed):
        for label in labels_of(group[0]):
            if is_said_of_all(label, group):
                shown = [trial for trial in failed if label in labels_of(trial)]
                return Clue(label, shown)
    return None


def grouped_by_law(trials: list[Trial]) -> list[list[Trial]]:
    """Return a group for each check that has a judge of its own, and then one for all the other checks."""
    by_law: dict[Check, list[Trial]] = defaultdict(list)
    others = []
    for trial in trials:
        if trial.check.judge:
            by_law[trial.check].append(trial)
        else:
            others.append(trial)
    groups = list(by_law.values())
    if others:
        groups.append(others)
    return groups


def labels_of(trial: Trial) -> list[str]:
    """Return what the trial's judge says is amiss, most exact first."""
    return trial.wrong.labels if trial.wrong else []


def is_said_of_all(label: str, trials: list[Trial]) -> bool:
    return all(label in labels_of(trial) for trial in trials)
