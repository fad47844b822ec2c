"""Runs a question's public checks in the student's own Python."""

import contextlib
from typing import Any

import hypothesis
from hypothesis import strategies as st

from gdkit.calls import Observer, Outcome, is_stub
from gdkit.cells import lines_of
from gdkit.checks import Case, Check, Question, Trial
from gdkit.feedback import NOT_ANSWERED, Feedback, Line
from gdkit.history import HISTORY, CannotCheck
from gdkit.libraries import quietly, showing_nothing
from gdkit.limits import time_limit
from gdkit.mending.patches import editable_code
from gdkit.replay import require_that_the_grader_agrees
from gdkit.second_python import SecondPython
from gdkit.session import runnable
from gdkit.statements import code_behind
from gdkit.strategies import SEARCH, strategies_of
from gdkit.verdicts import cases_to_call, cases_to_inspect, explain, look_closer, run_cases, verdicts_of
from gdkit.worker import Load, Select, TryPatches

SECONDS_PER_CALL = 5
MAX_CRASHES = 2


class Stop(BaseException):
    """Ends a search at once: shrinking an input that hangs would take minutes."""


def check(question: Question, notebook: dict[str, Any]) -> Feedback:
    try:
        return run_public(question, notebook)
    except CannotCheck as obstacle:
        return Feedback(question.name, str(obstacle))


def run_public(question: Question, notebook: dict[str, Any]) -> Feedback:
    """First the very cases that the grader shows. If they pass, Hypothesis looks for others."""
    name, function = question.name, notebook.get(question.name)
    HISTORY.require_latest_edit([name], notebook)
    if name not in notebook or is_stub(function):
        raise CannotCheck(f"{NOT_ANSWERED}. Fill in the function, run its cell, and check again.")
    if not callable(function):
        raise CannotCheck(f"`{name}` is no longer a function. Run the cell that defines it again.")
    observer = Observer(function, question.convention)
    with showing_nothing(notebook):
        queue = question.queue(hidden=False)
        trials = run_cases(queue, (call(observer, case) for case in cases_to_call(queue)), question.trial)
        for law in question.checks:
            if not any(trial.is_flawed for trial in trials):
                trials += search(question, law, observer)
        with time_limit(SECONDS_PER_CALL):
            usage = observer.usage(cases_to_inspect(trials), notebook)
    HISTORY.require_latest_edit(usage.names, notebook)
    with quietly():
        feedback = explain(question, verdicts_of(question.checks, trials), trials, usage)
        with contextlib.suppress(OSError):  # no process can be started
            if feedback.passed:
                require_that_the_grader_agrees(question, HISTORY)
            elif name in HISTORY.setters:
                find_the_line(question, feedback, trials)
    return feedback


def call(observer: Observer, case: Case) -> Outcome:
    with time_limit(SECONDS_PER_CALL + case.repeat - 1):
        return observer.call(case.packed, case.repeat)


def search(question: Question, law: Check, observer: Observer) -> list[Trial]:
    """Every input tried, on the way to the smallest one that fails."""
    trials: list[Trial] = []

    @SEARCH
    @hypothesis.given(st.one_of(strategies_of(law)))
    def holds(case: Case) -> None:
        if case.expected is None and not (law.judge or "judge" in question.parts):
            raise Stop  # only the reference knows the result
        trials.append(trial := question.trial(law, case, call(observer, case)))
        if trial.outcome.is_fatal:
            raise Stop
        assert not trial.wrong

    if law.draw:
        # A random answer may fail only now and then. The failure is in `trials` either way.
        with contextlib.suppress(AssertionError, Stop, hypothesis.errors.Flaky):
            holds()
    return trials


def find_the_line(question: Question, feedback: Feedback, trials: list[Trial]) -> None:
    behind = set(code_behind(question.name, HISTORY.setters))
    ran = [statement for run in HISTORY.runs for statement in run.statements]
    statements = [runnable(each) for each in ran if each in behind or each.is_import]
    sources = {run.place: run.source for run in HISTORY.runs}
    pythons: list[SecondPython] = []

    def runner(request: TryPatches) -> list[list[Outcome]]:
        if not pythons or pythons[-1].has_stopped:
            if len(pythons) > MAX_CRASHES:
                return []
            pythons.append(stack.enter_context(SecondPython()))
            pythons[-1].ask(Load([question.name], statements, {}, set()), len(statements))
            pythons[-1].ask(Select(question.name, question.convention), 1)
        return pythons[-1].ask(request, len(request.patches))

    with contextlib.ExitStack() as stack:
        mend = look_closer(question, feedback, trials, editable_code(question.name, HISTORY.setters), runner)
    for edit in mend.edits if mend else []:
        text = lines_of(sources[edit.statement.place])[edit.line - 1]
        feedback.lines.append(Line(min(edit.statement.sets, default=question.name), edit.line, text))
