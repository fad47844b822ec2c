"""Turns verdicts and trials into the record of what a student is told."""

from collections.abc import Sequence
from typing import Any

from gdkit.feedback.diagnosis import Finding, diagnose, diagnose_tests
from gdkit.feedback.record import HIDDEN_REMAIN, Failure, Feedback, Row
from gdkit.judging.blanks import is_of_a_blank
from gdkit.judging.cases import Case
from gdkit.judging.checks import KIND
from gdkit.judging.judges import Wrong
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import Verdict
from gdkit.running.outcomes import Error
from gdkit.running.usage import Usage
from gdkit.values.packing import Labelled
from gdkit.values.showing import show, show_arguments

USUAL_DIGITS = 10
ALL_DIGITS = 17  # enough to tell any two floats apart
LONGEST_CALL = 2000  # characters
LONGEST_ROW = 1000


def explain(
    question: Question, verdicts: list[Verdict], trials: Sequence[Trial], usage: Usage, known: Sequence[Failure] = ()
) -> Feedback:
    """Return the feedback on an answer that ran. Failures that are `known` already need no diagnosis."""
    is_public = not any(verdict.hidden for verdict in verdicts)
    checks = "public checks" if is_public else "checks"
    passed = sum(verdict.passed for verdict in verdicts)
    headline = f"{passed} of {len(verdicts)} {checks} passed"
    feedback = Feedback(question.name, headline, verdicts, ran=True, number=question.facts.number)
    if not feedback.passed:
        feedback.failures = failures_of(question, trials, usage, known)
    elif is_public and question.facts.has_hidden_checks:
        feedback.notes.append(HIDDEN_REMAIN)
    return feedback


def failures_of(question: Question, trials: Sequence[Trial], usage: Usage, known: Sequence[Failure]) -> list[Failure]:
    """Return the failures to show for an answer that did not pass."""
    if question.convention.cases_are_tests:
        findings = diagnose_tests(question, trials, usage)
    elif known:
        return list(known)
    else:
        findings = diagnose(question, trials, usage)
    return [failure_from(question, finding) for finding in findings]


def failure_from(question: Question, finding: Finding) -> Failure:
    """Return a finding as the student sees it, with a picture if the question can draw one."""
    failure = Failure(example_of(question, finding), finding.label, finding.hint)
    trial = finding.trial
    shows_a_wrong_result = trial.wrong and not trial.outcome.error and not finding.is_side_effect
    if shows_a_wrong_result and "sketch" in question.parts:
        sketch = question.parts["sketch"](trial)
        if sketch:
            failure.picture, failure.caption = sketch
    return failure


def example_of(question: Question, finding: Finding) -> list[Row]:
    """Return the rows that show a finding: the call, what came of it, and what was expected."""
    trial = finding.trial
    wrong = trial.wrong_form if finding.is_of_form else trial.wrong
    value = question.value_of(trial.outcome)
    looks_right = wrong is not None and show(value) == show(wrong.expected)
    digits = ALL_DIGITS if looks_right else USUAL_DIGITS

    rows = call_rows(question, trial.case)
    if is_of_a_blank(trial):
        return rows
    if not trial.outcome.error and trial.outcome.printed != trial.case.printed:
        rows += [("printed", as_printed(trial.outcome.printed)), ("and not", as_printed(trial.case.printed))]
        if not question.objection(trial.check, trial.case, value):
            return [shortened(row) for row in rows]
    if trial.outcome.error:
        rows += error_rows(trial.outcome.error)
    else:
        rows += result_rows(trial.case, value, digits)
    rows += finding.rows
    if wrong and not finding.is_side_effect:
        rows += expected_rows(trial, wrong, digits)
        rows += difference_rows(trial.case, wrong, value, looks_right)
    return [shortened(row) for row in rows]


def as_printed(text: str) -> str:
    """Put each line in quotes, so that its spaces show."""
    return "\n".join(map(repr, text.removesuffix("\n").split("\n"))) if text else "nothing"


def call_rows(question: Question, case: Case) -> list[Row]:
    """Return the rows that show how the answer is called on this case."""
    convention = question.convention
    if convention.cases_are_tests:
        return [("", case.arguments["test"].code)]
    arguments = show_arguments(case.arguments)
    repeats = f", called {case.repeat} times" if case.repeat > 1 else ""
    if not convention.shown:
        return [("", f"{question.name}({arguments}){repeats}")]
    rows = [("", convention.shown)]
    if arguments:
        rows.append(("with", arguments + repeats))
    return rows


def error_rows(error: Error) -> list[Row]:
    """Return the rows that show an error, and the student's line that it came from."""
    if error.is_fatal:
        rows = [("stopped", error.message or error.kind)]
    else:
        rows = [("raised", f"{error.kind}: {error.message}".removesuffix(": "))]
    if error.line:
        where = f"{error.line}    (in {error.function})" if error.function else error.line
        rows.append(("at", where))
    return rows


def result_rows(case: Case, value: Any, digits: int) -> list[Row]:
    """Return the row that shows the answer's result, or two rows for the first two if the case repeats its call."""
    is_several = case.repeat > 1 and isinstance(value, list)
    results = value if is_several else [value]
    return [(word, show(result, digits)) for word, result in zip(["yours", "then"], results)]


def expected_rows(trial: Trial, wrong: Wrong, digits: int) -> list[Row]:
    """Return the row that shows what was expected, if that is known: the right result, or what the judge asks for."""
    case = trial.case
    if trial.question.convention.cases_are_tests and case.expected is None and trial.outcome.error:
        return []  # all that such a test may ask is not to raise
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


def difference_rows(case: Case, wrong: Wrong, value: Any, looks_right: bool) -> list[Row]:
    """Return the row that says where the result differs, if the rows above it leave that hard to see."""
    has_parts = isinstance(case.expected, list | dict | set | Labelled)  # or `where` would repeat the rows above
    if has_parts and wrong.where:
        return [("so", wrong.where)]
    if looks_right and case.is_numeric:
        where = case.difference(value, case.expected)
        if where:
            return [("so", where)]
    return []


def shortened(row: Row) -> Row:
    """Return the row, cut to a length that can be read. Only the call's row has no word."""
    word, text = row
    longest = LONGEST_ROW if word else LONGEST_CALL
    return word, text[:longest]
