"""Turns verdicts and trials into the record of what a student is told."""

from collections.abc import Sequence
from typing import Any

from gdkit.feedback.cell_failures import failures_of_tests
from gdkit.feedback.diagnosis import Finding, diagnose
from gdkit.feedback.record import HIDDEN_REMAIN, Failure, Feedback, Row
from gdkit.feedback.rows import difference_rows, digits_for, error_rows, shortened
from gdkit.judging.cases import Case
from gdkit.judging.checks import KIND
from gdkit.judging.judges import Wrong
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import Verdict
from gdkit.running.usage import Usage
from gdkit.values.showing import show, show_arguments


def explain(
    question: Question, verdicts: list[Verdict], trials: Sequence[Trial], usage: Usage, known: Sequence[Failure] = ()
) -> Feedback:
    """Return the feedback on an answer that ran. Failures that are `known` already need no diagnosis."""
    feedback = feedback_on(question, verdicts)
    if not feedback.passed:
        feedback.failures = failures_of(question, trials, usage, known)
    return feedback


def feedback_on(question: Question, verdicts: list[Verdict]) -> Feedback:
    """Return what is said from the verdicts alone."""
    is_public = not any(verdict.hidden for verdict in verdicts)
    checks = "public checks" if is_public else "checks"
    passed = sum(verdict.passed for verdict in verdicts)
    headline = f"{passed} of {len(verdicts)} {checks} passed"
    feedback = Feedback(question.name, headline, verdicts, ran=True, number=question.facts.number)
    if feedback.passed and is_public and question.facts.has_hidden_checks:
        feedback.notes.append(HIDDEN_REMAIN)
    return feedback


def failures_of(question: Question, trials: Sequence[Trial], usage: Usage, known: Sequence[Failure]) -> list[Failure]:
    """Return the failures to show for an answer that did not pass."""
    if question.convention.runs_tests:
        return failures_of_tests(trials, usage)
    return list(known) or [failure_from(question, finding) for finding in diagnose(question, trials, usage)]


def failure_from(question: Question, finding: Finding) -> Failure:
    """Return a finding as the student sees it, with a picture if the question can draw one."""
    failure = Failure(example_of(question, finding), finding.label, finding.hint)
    trial = finding.trial
    shows_a_wrong_result = trial.wrong and not trial.outcome.error and not finding.is_side_effect
    if shows_a_wrong_result and question.options.sketch:
        sketch = question.options.sketch(trial)
        if sketch:
            failure.picture, failure.caption = sketch
    return failure


def example_of(question: Question, finding: Finding) -> list[Row]:
    """Return the rows that show a finding: the call, what came of it, and what was expected."""
    trial = finding.trial
    wrong = trial.wrong_form if finding.is_of_form else trial.wrong
    value = question.value_of(trial.outcome)
    digits, looks_right = digits_for(value, wrong)

    rows = call_rows(question, trial.case)
    if trial.outcome.error:
        rows += error_rows(trial.outcome.error)
    else:
        rows += result_rows(trial.case, value, digits)
    rows += finding.rows
    if wrong and not finding.is_side_effect:
        rows += expected_rows(trial, wrong, digits)
        rows += difference_rows(trial.case, wrong, value, looks_right)
    return [shortened(row) for row in rows]


def call_rows(question: Question, case: Case) -> list[Row]:
    """Return the rows that show how the answer is called on this case."""
    convention = question.convention
    arguments = show_arguments(case.arguments)
    repeats = f", called {case.repeat} times" if case.repeat > 1 else ""
    if not convention.shown:
        return [("", f"{question.name}({arguments}){repeats}")]
    rows = [("", convention.shown)]
    if arguments:
        rows.append(("with", arguments + repeats))
    return rows


def result_rows(case: Case, value: Any, digits: int) -> list[Row]:
    """Return the row that shows the answer's result, or two rows for the first two if the case repeats its call."""
    is_several = case.repeat > 1 and isinstance(value, list)
    results = value if is_several else [value]
    return [(word, show(result, digits)) for word, result in zip(["yours", "then"], results)]


def expected_rows(trial: Trial, wrong: Wrong, digits: int) -> list[Row]:
    """Return the row that shows what was expected, if that is known: the right result, or what the judge asks for."""
    case = trial.case
    expects_the_right_result = wrong.expected is case.expected and case.is_solved and trial.check is not KIND
    if expects_the_right_result:
        text = show(case.expected, digits)
        if case.is_one_of_many:
            text = f"for example, {text}"
    elif wrong.expected is None:
        return []
    elif isinstance(wrong.expected, str):
        text = wrong.expected
    else:
        text = show(wrong.expected)
    return [("expected", text)]
