"""Tries a question's checks on its reference, its mistakes and some junk, so that a slip there reaches no student."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.course.questions import CodeQuestion
from gdkit.feedback.failures import call_rows
from gdkit.judging.checks import Case
from gdkit.judging.questions import Trial
from gdkit.running.calls import Outcome
from gdkit.running.seeds import seed_everything
from gdkit.values.packing import Labelled, Packer, parts_of
from gdkit.values.showing import show

Junk = Callable[[Case, Any], Any]  # from a case, and the reference's result for it


@np.errstate(all="ignore")
def tried_for_soundness(question: CodeQuestion) -> tuple[str, ...]:
    """Raises Problem, or gives the names of the laws that a constant passes."""
    file, queue = question.file, question.queue(hidden=False) + question.queue(hidden=True)
    seed_everything()
    observer = question.observer_of(question.reference)
    trials = [question.trial(check, case, observer.call(*case.call)) for check, case in queue]
    for trial in trials:
        if trial.is_flawed:
            refuse_the_reference(question, trial)
    if all(trial.value is None for trial in trials):
        raise file.problem(question.name, "the reference returns None. To judge what it changes, write `use`.")
    for wrong in question.wrong_answers:
        with file.naming_the_line(wrong.__name__):
            if passes(question, trials, lambda case, _, wrong=wrong: question.result_of_mistake(wrong, case)):  # type: ignore[misc]
                message = f"the mistake `{wrong.__name__}` passes every check. Add inputs that show it, or remove it."
                raise file.problem(wrong.__name__, message)
    for name, junk in junk_answers(question, trials):
        if name not in question.parts.get("ALSO_RIGHT", ()) and passes(question, trials, junk):
            advice = f"Add inputs or a judge that it fails. If it is right too, write ALSO_RIGHT = [{name!r}]."
            raise file.problem(question.name, f"an answer that gives {name} earns full marks. {advice}")
    if question.convention.is_tested_by_cells:
        return ()  # a value is a constant
    idle: list[Junk] = [lambda case, value: 0, lambda case, value: trials[0].value]
    return tuple(
        law.name
        for law in question.own_checks
        if any(passes(question, [each for each in trials if each.check is law], junk) for junk in idle)
    )


def refuse_the_reference(question: CodeQuestion, trial: Trial) -> None:
    if trial.has_side_effect:
        advice = "To allow that, give `arguments` 0 in POINTS."
        message = f"the reference changes its arguments or an earlier result. {advice} {trial.outcome.changed}"
        raise question.file.problem(question.name, message)
    call = " ".join(" ".join(row) for row in call_rows(question, trial.case)).strip()
    more = f" The reference fails `{trial.check.name}` on {call}, which gives {show(trial.value)}."
    with question.file.naming_the_line(trial.check.name, more):
        question.result_of(question.reference, trial.case)
        question.judge_of(trial.check)(trial.case, trial.value)
        raise AssertionError("the judge returned False")


def junk_answers(question: CodeQuestion, trials: list[Trial]) -> Iterator[tuple[str, Junk]]:
    if any(type(part) in (int, float) and abs(part) > 0 for trial in trials for part in parts_of(trial.value)):
        yield "zeros", lambda case, value: times(value, 0)
        yield "the negated result", lambda case, value: times(value, -1)
    if not question.convention.is_tested_by_cells:
        yield "a constant", lambda case, value: trials[0].value
        yield "its first argument", lambda case, value: next(iter(case.arguments.values()), None)


def times(value: Any, factor: int) -> Any:
    """Each number in it."""
    if isinstance(value, Labelled):
        return value.map(lambda part: times(part, factor))
    if isinstance(value, dict):
        return {key: times(item, factor) for key, item in value.items()}
    if isinstance(value, list | set):
        return type(value)(times(item, factor) for item in value)
    return value * factor if type(value) in (int, float) else value


def passes(question: CodeQuestion, trials: list[Trial], junk: Junk) -> bool:
    for trial in trials:
        case, packer = trial.case, Packer()
        result = [junk(case, each) for each in trial.value] if case.repeat > 1 else junk(case, trial.value)
        if question.trial(trial.check, case, Outcome(packer.pack(result), is_tagged=packer.has_tagged)).is_flawed:
            return False
    return True
