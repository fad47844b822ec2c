"""Picks out the trials that a detector looks at, and the one that a student is shown."""

from collections.abc import Sequence

from gdkit.judging.checks import ARGUMENTS, IN_FULL
from gdkit.judging.questions import Question, Trial

ABOUT_AS_SHORT = 40  # bytes of packed arguments


def failures_among(trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.wrong]


def returned_among(trials: Sequence[Trial]) -> list[Trial]:
    """Return the trials whose call raised no error."""
    return [trial for trial in trials if not trial.outcome.error]


def numeric_among(trials: Sequence[Trial]) -> list[Trial]:
    """Return the trials whose right result is one array of numbers."""
    return [trial for trial in trials if trial.case.is_numeric]


def judged_in_full(question: Question, trial: Trial) -> Trial:
    """Return the trial, judged on its whole result and on nothing else.

    A law may forgive an error that matters to a diagnosis, and a side effect is a finding of its own.
    """
    may_be_forgiven = trial.check.judge and not trial.wrong and trial.case.is_numeric
    failed_its_guard = trial.check.guards_arguments and trial.has_side_effect
    if may_be_forgiven or failed_its_guard or trial.check is ARGUMENTS:
        return question.trial(IN_FULL, trial.case, trial.outcome)
    return trial


def smallest(trials: Sequence[Trial]) -> Trial:
    """Return the trial to show, which is a public one if there is any.

    It is the first of those that are about as short as the shortest, as examples are listed simplest first.
    """
    public = [trial for trial in trials if not trial.check.hidden]
    candidates = public or trials
    shortest = min(len(trial.case.packed) for trial in candidates)
    return next(trial for trial in candidates if len(trial.case.packed) <= shortest + ABOUT_AS_SHORT)
