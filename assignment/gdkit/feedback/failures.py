"""Turns verdicts and trials into the record of what a student is told."""

from collections.abc import Sequence

from gdkit.feedback.diagnosis import Finding, diagnose, diagnose_tests
from gdkit.feedback.record import HIDDEN_REMAIN, Failure, Feedback
from gdkit.judging.cases import Case
from gdkit.judging.checks import KIND
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import Verdict
from gdkit.running.outcomes import Error
from gdkit.running.usage import Usage
from gdkit.values.packing import Labelled
from gdkit.values.showing import show, show_arguments


def explain(
    question: Question, verdicts: list[Verdict], trials: Sequence[Trial], usage: Usage, known: Sequence[Failure] = ()
) -> Feedback:
    """Failures that are `known` already need no diagnosis."""
    is_public = not any(verdict.hidden for verdict in verdicts)
    checks = "public checks" if is_public else "checks"
    headline = f"{sum(each.passed for each in verdicts)} of {len(verdicts)} {checks} passed"
    feedback = Feedback(question.name, headline, verdicts, ran=True, number=question.facts.number)
    if not feedback.passed and question.convention.is_tested_by_cells:
        feedback.failures = [failure_of(question, each) for each in diagnose_tests(question, trials, usage)]
    elif not feedback.passed:
        feedback.failures = list(known) or [
            failure_of(question, finding) for finding in diagnose(question, trials, usage)
        ]
    elif is_public and question.facts.has_hidden_checks:
        feedback.notes.append(HIDDEN_REMAIN)
    return feedback


def failure_of(question: Question, finding: Finding) -> Failure:
    failure = Failure(example_of(question, finding), finding.label, finding.hint)
    trial = finding.trial
    if "sketch" in question.parts and trial.wrong and not trial.outcome.error and not finding.is_side_effect:
        failure.picture, failure.caption = question.parts["sketch"](trial) or ("", "")
    return failure


def call_rows(question: Question, case: Case) -> list[tuple[str, str]]:
    if question.convention.is_tested_by_cells:
        return [("", question.convention.shown or case.arguments["test"])]
    arguments, repeated = show_arguments(case.arguments), f", called {case.repeat} times" * (case.repeat > 1)
    if question.convention.use:
        return [("", question.convention.shown), *[("with", arguments + repeated)] * bool(arguments)]
    return [("", f"{question.name}({arguments}){repeated}")]


def example_of(question: Question, finding: Finding) -> list[tuple[str, str]]:
    trial, rows = finding.trial, call_rows(question, finding.trial.case)
    case, outcome, wrong = trial.case, trial.outcome, trial.wrong_form if finding.is_of_form else trial.wrong
    value = question.value_of(outcome)
    looks_the_same = wrong and show(value) == show(wrong.expected)
    digits = 17 if looks_the_same else 10
    if outcome.error:
        rows += error_rows(outcome.error)
    else:
        results = value[:2] if case.repeat > 1 and isinstance(value, list) else [value]
        rows += [(word, show(result, digits)) for word, result in zip(["yours", "then"], results)]
    rows += finding.rows
    if wrong and not finding.is_side_effect:
        if wrong.expected is case.expected and case.is_solved and trial.check is not KIND:
            rows.append(("expected", "for example, " * case.is_one_of_many + show(case.expected, digits)))
        elif wrong.expected is not None:
            rows.append(("expected", wrong.expected if isinstance(wrong.expected, str) else show(wrong.expected)))
        has_parts = isinstance(case.expected, list | dict | set | Labelled)  # or `where` would repeat the rows above
        if where := wrong.where * has_parts or (
            case.difference(value, case.expected) if looks_the_same and case.is_numeric else ""
        ):
            rows.append(("so", where))
    return [(word, text[: 1000 if word else 2000]) for word, text in rows]


def error_rows(error: Error) -> list[tuple[str, str]]:
    rows = [
        ("stopped", error.message or error.kind)
        if error.is_fatal
        else ("raised", f"{error.kind}: {error.message}".removesuffix(": "))
    ]
    if error.line:
        rows.append(("at", f"{error.line}    (in {error.function})" if error.function else error.line))
    return rows
