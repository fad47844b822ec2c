"""Runs a question's public checks in the student's own Python."""

import contextlib
from collections.abc import Iterator
from itertools import starmap
from typing import Any
from unittest.mock import patch

import hypothesis
import numpy as np
from hypothesis import strategies as st

from gdkit.feedback.failures import explain
from gdkit.feedback.foundations import foundations_among, sent_there_first
from gdkit.feedback.record import NOT_ANSWERED, Feedback
from gdkit.judging.blanks import failing_blanks, is_of_a_blank, is_untouched
from gdkit.judging.cases import Case
from gdkit.judging.checks import Check
from gdkit.judging.questions import Question, Trial
from gdkit.judging.strategies import SEARCH, strategies_of
from gdkit.judging.verdicts import cases_to_inspect, run_cases, verdicts_of
from gdkit.jupyter.history import HISTORY, CannotCheck
from gdkit.jupyter.replay import Replay
from gdkit.jupyter.spare import SPARE, add_its_line
from gdkit.passes.lines import Failing
from gdkit.running.calls import Observer
from gdkit.running.outcomes import Outcome
from gdkit.running.quiet import ignoring_warnings, showing_nothing
from gdkit.running.seeds import fixed_seeds
from gdkit.running.stubs import is_stub
from gdkit.running.tracing import TimeLimit
from gdkit.running.usage import Usage

NOT_YET = f"{NOT_ANSWERED} yet. Write your answer, run its cell, and check again."
LATEST: dict[str, Feedback] = {}  # what each question's latest check found
CHECKED: dict[str, Question] = {}
NUMPY_SEED = np.random.seed  # which Hypothesis calls, and which a slip such as `np.random.seed = 42` replaces


class Stop(BaseException):
    """This ends a search at once, because shrinking an input that hangs would take minutes."""


def check(question: Question, notebook: dict[str, Any]) -> Feedback:
    """Run a question's public checks on the notebook's names, and return the feedback."""
    run = check_with_tests if question.convention.sees_the_notebook else check_with_inputs
    try:
        with contextlib.nullcontext() if question.convention.runs_tests else as_for_a_question_file():
            feedback = run(question, notebook)
    except CannotCheck as obstacle:
        feedback = Feedback(question.name, str(obstacle), number=question.facts.number)
    if feedback.ran and not feedback.passed and (foundations := foundations_of(question)):
        feedback = sent_there_first(feedback, foundations)
    CHECKED[question.name] = question
    LATEST[question.name] = feedback
    return feedback


def foundations_of(question: Question) -> list[Question]:
    """Return the earlier questions that it builds on, and whose latest check failed."""
    failing = [each for name, each in CHECKED.items() if not LATEST[name].passed]
    return foundations_among(failing, question, HISTORY.without_drafts_of(question.own_names))


@contextlib.contextmanager
def as_for_a_question_file() -> Iterator[None]:
    """A master's tests run as cells do, but these checks must not depend on the notebook's warnings or seeds."""
    with ignoring_warnings(), fixed_seeds(), patch.object(np.random, "seed", NUMPY_SEED):
        yield


def check_with_tests(question: Question, notebook: dict[str, Any]) -> Feedback:
    """Check a question whose cases are test cells."""
    HISTORY.require_latest_edit(question.answer_names, notebook)
    if HISTORY.runs:
        SPARE.get_ready(question.facts.environment)
    if is_untouched(question, HISTORY.statements_in_order()):
        raise CannotCheck(NOT_YET)
    with showing_nothing(notebook):
        trials = try_public_cases(question, Observer(notebook, question.convention))
    feedback = explain(question, verdicts_of(question.checks, trials), trials, Usage(unset=HISTORY.unset))
    tested = question.names_tested or [name for name in question.answer_names if name in notebook]
    are_all_stubs = bool(tested) and all(is_stub(notebook.get(name, ...)) for name in tested)
    if not feedback.passed and (are_all_stubs or all(map(is_of_a_blank, trials))):
        raise CannotCheck(NOT_YET)
    if not feedback.passed and not foundations_of(question):
        add_its_line(Failing(question, trials, HISTORY.without_drafts_of(question.own_names), feedback), HISTORY)
    return feedback


def check_with_inputs(question: Question, notebook: dict[str, Any]) -> Feedback:
    """Check a function or a class. A second Python then finds the faulty line, or confirms the pass."""
    name = question.name
    function = notebook.get(name)
    HISTORY.require_latest_edit([name], notebook)
    if name not in notebook or is_stub(function):
        raise CannotCheck(NOT_YET)
    if not callable(function):
        raise CannotCheck(f"`{name}` is no longer a function. Run the cell that defines it again.")
    with Replay(question, HISTORY) as replay:  # which starts up meanwhile
        observer = Observer(function, question.convention)
        with showing_nothing(notebook):
            trials = try_public_cases(question, observer)
            has_hung = any(trial.outcome.is_fatal for trial in trials)  # and nothing here could stop it again
            usage = observer.usage([] if has_hung else cases_to_inspect(trials), notebook)
        HISTORY.require_latest_edit(usage.names, notebook)
        feedback = explain(question, verdicts_of(question.checks, trials), trials, usage)
        replay.add_to(feedback, trials, usage)
    return feedback


def try_public_cases(question: Question, observer: Observer) -> list[Trial]:
    """Try the very cases that the grader shows. If they pass, have Hypothesis look for others."""
    seconds = question.facts.environment.limits.seconds_per_answer
    limit = TimeLimit(seconds)

    def call(arguments: bytes, repeat: int) -> Outcome:
        with limit.watching():
            return observer.call(arguments, repeat)

    make_trial = failing_blanks(question.trial, question, HISTORY.statements_in_order(), HISTORY.setters)
    trials = run_cases(question.queue(hidden=False), lambda cases: starmap(call, cases), make_trial)
    for law in question.checks:
        if not any(trial.is_flawed for trial in trials) and not limit.is_up:
            trials += search(question, law, observer, seconds)
    return trials


def search(question: Question, law: Check, observer: Observer, seconds: float) -> list[Trial]:
    """Return every input tried on the way to the smallest one that fails. Each call may take `seconds`."""
    trials: list[Trial] = []

    @SEARCH
    @hypothesis.given(st.one_of(strategies_of(law)))
    def holds(case: Case) -> None:
        case = question.with_tolerance(case)
        with TimeLimit(seconds).watching():
            outcome = observer.call(*case.call)
        trial = question.trial(law, case, outcome)
        trials.append(trial)
        if trial.outcome.is_fatal:
            raise Stop
        assert not trial.wrong

    if law.draw and law.name not in question.facts.laws_needing_the_reference:
        # A random answer may fail only now and then. The failure is in `trials` either way.
        with contextlib.suppress(AssertionError, Stop, hypothesis.errors.Flaky):
            holds()
    return trials
