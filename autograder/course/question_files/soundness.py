"""Tries a question's checks on its reference, its mistakes and some junk, so that a slip there reaches no student."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from autograder.course.question_files.questions import CodeQuestion, ValueQuestion
from gdkit.feedback.failures import call_rows
from gdkit.judging.cases import Case
from gdkit.judging.questions import Trial
from gdkit.running.outcomes import Outcome
from gdkit.running.seeds import seed_everything
from gdkit.values.packing import Labelled, Packer, parts_of
from gdkit.values.showing import show

WrongAnswer = Callable[[Case, Any], Any]  # gives a result from a case, and the reference's result for it


@np.errstate(all="ignore")
def require_soundness(question: CodeQuestion) -> list[Trial]:
    """Raise Problem unless the reference passes, and each wrong answer fails. Return the reference's trials."""
    seed_everything()
    observer = question.observer_of(question.reference)
    queue = question.queue(hidden=False) + question.queue(hidden=True)
    trials = [question.trial(check, case, observer.call(*case.call)) for check, case in queue]
    for trial in trials:
        if trial.is_flawed:
            refuse_the_reference(question, trial)
    if all(trial.value is None for trial in trials):
        message = "the reference returns None. To judge what it changes, write `use`."
        raise question.file.problem(question.name, message)
    require_that_mistakes_fail(question, trials)
    require_that_junk_fails(question, trials)
    return trials


def refuse_the_reference(question: CodeQuestion, trial: Trial) -> None:
    """Raise a Problem that says why it failed. It is called and judged again, so that an error shows its line."""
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


def require_that_mistakes_fail(question: CodeQuestion, trials: list[Trial]) -> None:
    def result_of(mistake: Any, case: Case, value: Any) -> Any:
        return question.result_of_mistake(mistake, case)

    for mistake in question.wrong_answers:
        name = mistake.__name__
        with question.file.naming_the_line(name):
            if passes(question, trials, partial(result_of, mistake)):
                message = f"the mistake `{name}` passes every check. Add inputs that show it, or remove it."
                raise question.file.problem(name, message)


def require_that_junk_fails(question: CodeQuestion, trials: list[Trial]) -> None:
    for name, junk in junk_answers(question, trials):
        if name not in question.also_right and passes(question, trials, junk):
            advice = f"Add inputs or a judge that it fails. If it is right too, write ALSO_RIGHT = [{name!r}]."
            raise question.file.problem(question.name, f"an answer that gives {name} earns full marks. {advice}")


def junk_answers(question: CodeQuestion, trials: list[Trial]) -> Iterator[tuple[str, WrongAnswer]]:
    """Yield answers that take no thought, each with its name."""
    if any(holds_a_number_besides_zero(trial.value) for trial in trials):
        yield "zeros", lambda case, value: times(value, 0)
        yield "the negated result", lambda case, value: times(value, -1)
    if not isinstance(question, ValueQuestion):
        yield "a constant", lambda case, value: trials[0].value
        yield "its first argument", lambda case, value: next(iter(case.arguments.values()), None)


def holds_a_number_besides_zero(value: Any) -> bool:
    return any(abs(part) > 0 for part in parts_of(value) if type(part) in (int, float))


def times(value: Any, factor: int) -> Any:
    """Multiply each number in the value."""
    if isinstance(value, Labelled):
        return value.map(lambda part: times(part, factor))
    if isinstance(value, dict):
        return {key: times(item, factor) for key, item in value.items()}
    if isinstance(value, list | set):
        return type(value)(times(item, factor) for item in value)
    return value * factor if type(value) in (int, float) else value


@np.errstate(all="ignore")
def laws_that_a_constant_passes(question: CodeQuestion, trials: list[Trial]) -> tuple[str, ...]:
    """Return the names of the laws that are passed by always giving 0, or always the first result."""
    if isinstance(question, ValueQuestion):
        return ()  # where the right answer is a constant too
    constants: list[WrongAnswer] = [lambda case, value: 0, lambda case, value: trials[0].value]
    names = []
    for law in question.laws:
        its_trials = [trial for trial in trials if trial.check is law]
        if any(passes(question, its_trials, constant) for constant in constants):
            names.append(law.name)
    return tuple(names)


def passes(question: CodeQuestion, trials: list[Trial], answer: WrongAnswer) -> bool:
    """Say whether this answer would pass the cases of the reference's trials."""
    for trial in trials:
        if trial.case.repeat > 1:
            result = [answer(trial.case, value) for value in trial.value]
        else:
            result = answer(trial.case, trial.value)
        packer = Packer()
        outcome = Outcome(packer.pack(result), is_tagged=packer.has_tagged)
        if question.trial(trial.check, trial.case, outcome).is_flawed:
            return False
    return True
