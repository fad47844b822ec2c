"""Tries an instructor's question on its own reference and mistakes, so that a slip there reaches no student."""

from collections.abc import Callable
from typing import Any

from autograder.course.questions import CodeQuestion, blaming, line_of, problem_at
from gdkit.checks import Trial, equal
from gdkit.running.calls import Observer
from gdkit.values import show, show_call


def first_flaw(question: CodeQuestion, function: Callable[..., Any]) -> Trial | None:
    observer = Observer(function, question.convention)
    for check, case in question.queue(hidden=False) + question.queue(hidden=True):
        if (trial := question.trial(check, case, observer.call(case.packed, case.repeat))).is_flawed:
            return trial
    return None


def require_sound_checks(question: CodeQuestion) -> None:
    file = question.file
    if trial := first_flaw(question, question.reference):
        if trial.has_side_effect:
            message = f"the reference changes its arguments or an earlier result. {trial.outcome.changed}"
            raise problem_at(file, line_of(question.name, file), message)
        call = f"{show_call(question.name, trial.case.arguments)}, which gives {show(trial.value)}"
        with blaming(file, trial.check.name, f" The reference fails `{trial.check.name}` on {call}."):
            (trial.check.judge or question.parts.get("judge", equal))(trial.case, trial.value)
            raise AssertionError("the judge returned False")
    for wrong in question.with_role("mistake"):
        if not first_flaw(question, wrong):
            message = f"the mistake `{wrong.__name__}` passes every check. Add inputs that show it, or remove it."
            raise problem_at(file, line_of(wrong.__name__, file), message)
