"""Runs a question's public checks in the student's own Python."""

import contextlib
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

import hypothesis
from hypothesis import strategies as st

from gdkit.feedback.record import NOT_ANSWERED, Feedback
from gdkit.judging.checks import Case, Check
from gdkit.judging.questions import Question, Trial
from gdkit.judging.strategies import SEARCH, strategies_of
from gdkit.judging.verdicts import cases_to_inspect, explain, run_cases, verdicts_of
from gdkit.jupyter.history import HISTORY, CannotCheck
from gdkit.jupyter.replay import SECONDS_PER_CALL, Replay
from gdkit.running.calls import Observer, Outcome, is_stub
from gdkit.running.libraries import quietly, showing_nothing
from gdkit.running.snapshots import hides_code, library_contents, replaced_in
from gdkit.running.tracing import time_limit

LIBRARIES = library_contents()  # as the set-up cell found them


class Stop(BaseException):
    """Ends a search at once: shrinking an input that hangs would take minutes."""


def check(question: Question, notebook: dict[str, Any]) -> Feedback:
    try:
        with libraries_mended():
            return run_public(question, notebook)
    except CannotCheck as obstacle:
        return Feedback(question.name, str(obstacle), number=question.facts.number)


@contextlib.contextmanager
def libraries_mended() -> Iterator[None]:
    """A slip such as `np.random.seed = 42` would break the checks themselves. The grader forgives it too."""
    with contextlib.ExitStack() as stack:
        for owner, name, original in replaced_in(LIBRARIES):
            if hides_code(name, original, getattr(owner, name, original)):
                stack.enter_context(patch.object(owner, name, original))
        yield


def run_public(question: Question, notebook: dict[str, Any]) -> Feedback:
    name, function = question.name, notebook.get(question.name)
    HISTORY.require_latest_edit([name], notebook)
    if name not in notebook or is_stub(function):
        raise CannotCheck(f"{NOT_ANSWERED} yet. Write your answer, run its cell, and check again.")
    if not callable(function) and not question.convention.is_value:
        raise CannotCheck(f"`{name}` is no longer a function. Run the cell that defines it again.")
    with Replay(question, HISTORY) as replay:  # which starts up meanwhile
        observer = Observer(function, question.convention)
        with showing_nothing(notebook):
            trials = try_public_cases(question, observer)
            has_hung = any(trial.outcome.is_fatal for trial in trials)  # and nothing here could stop it again
            usage = observer.usage([] if has_hung else cases_to_inspect(trials), notebook)
        HISTORY.require_latest_edit(usage.names, notebook)
        with quietly():
            feedback = explain(question, verdicts_of(question.checks, trials), trials, usage)
            replay.add_to(feedback, trials, usage)
    return feedback


def try_public_cases(question: Question, observer: Observer) -> list[Trial]:
    """First the very cases that the grader shows. If they pass, Hypothesis looks for others."""
    queue = question.queue(hidden=False)
    trials = run_cases(queue, lambda cases: (call(observer, *case) for case in cases), question.trial)
    for law in question.checks:
        if not any(trial.is_flawed for trial in trials):
            trials += search(question, law, observer)
    return trials


def call(observer: Observer, arguments: bytes, repeat: int) -> Outcome:
    with time_limit(SECONDS_PER_CALL + repeat - 1):
        return observer.call(arguments, repeat)


def search(question: Question, law: Check, observer: Observer) -> list[Trial]:
    """Every input tried, on the way to the smallest one that fails."""
    trials: list[Trial] = []

    @SEARCH
    @hypothesis.given(st.one_of(strategies_of(law)))
    def holds(case: Case) -> None:
        case = question.with_tolerance(case)
        trials.append(trial := question.trial(law, case, call(observer, *case.call)))
        if trial.outcome.is_fatal:
            raise Stop
        assert not trial.wrong

    if law.draw and law.name not in question.facts.unsearched:
        # A random answer may fail only now and then. The failure is in `trials` either way.
        with contextlib.suppress(AssertionError, Stop, hypothesis.errors.Flaky):
            holds()
    return trials
