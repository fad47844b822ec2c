"""Runs a question's public checks in the student's own Python, with Hypothesis searching and shrinking."""

import contextlib
from typing import Any

import hypothesis
from hypothesis import strategies as st

from gdkit.calls import Observer, is_stub, time_limit
from gdkit.checks import Case, Check, Question, Trial, worked_answers
from gdkit.diagnosis import Mistake, diagnose
from gdkit.feedback import NOT_ANSWERED, Verdict, explained, verdicts
from gdkit.history import HISTORY, CannotCheck
from gdkit.libraries import quietly, showing_nothing
from gdkit.replay import require_that_the_grader_agrees
from gdkit.strategies import SEARCH

SECONDS_PER_CALL = 5


class Stop(BaseException):
    """Ends a search at once: shrinking an input that hangs would take minutes."""


def run_public(question: Question, notebook: dict[str, Any]) -> list[Verdict]:
    name, function = question.name, notebook.get(question.name)
    HISTORY.require_latest_edit([name], notebook)
    if name not in notebook or is_stub(function):
        raise CannotCheck(f"{NOT_ANSWERED}. Fill in the function, run its cell, and check again.")
    if not callable(function):
        raise CannotCheck(f"`{name}` is no longer a function. Run the cell that defines it again.")
    observer = Observer(function, question.convention)
    runs: list[tuple[Check, list[Trial]]] = [(check, []) for check in question.checks]
    with showing_nothing(notebook):
        with contextlib.suppress(Stop):
            for check, trials in runs:
                search(question, check, observer, trials)
        every_trial = [trial for _, trials in runs for trial in trials]
        finished = [t.case.packed for t in every_trial if not (t.outcome.error and t.outcome.error.is_fatal)]
        footprint = observer.footprint(finished[:10], notebook)
    HISTORY.require_latest_edit(footprint.names, notebook)
    found = verdicts(question, runs)
    if all(verdict.passed for verdict in found):
        require_that_the_grader_agrees(question, runs, HISTORY)
        return found
    with quietly():
        return explained(found, diagnose(question, every_trial, known_mistakes(question), footprint.habits))


def search(question: Question, check: Check, observer: Observer, trials: list[Trial]) -> None:
    """Add to `trials` every input tried, on the way to the smallest one that fails."""

    def attempt(case: Case) -> bool:
        with time_limit(SECONDS_PER_CALL + case.repeat - 1):
            outcome = observer.call(case.packed, case.repeat)
        trials.append(question.trial(check, case, outcome))
        if outcome.error and outcome.error.is_fatal:
            raise Stop
        return not trials[-1].wrong

    @SEARCH
    @hypothesis.given(st.one_of(check.strategies))
    def holds(case: Case) -> None:
        assert attempt(case)

    for case in check.examples():
        attempt(case)
    if check.strategies:
        # A random answer may fail only now and then. The failure is in `trials` either way.
        with contextlib.suppress(AssertionError, hypothesis.errors.Flaky):
            holds()


def known_mistakes(question: Question) -> list[Mistake]:
    return [
        Mistake(label, mistake["text"], dict(zip(question.worked, mistake["results"])).get)
        for label, mistake in worked_answers()[question.name]["mistakes"].items()
    ]
