"""The one scoring path: uploaded files in, a report out."""

import re
from collections.abc import Sequence

import numpy as np

from autograder.exam import Exam
from autograder.grading.attempt import Attempt
from autograder.grading.newer_python import newer_feature
from autograder.grading.readings import FINAL, PUBLIC, Readings
from autograder.grading.report import CheckResult, QuestionResult, Report, withheld
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.upload import read_upload
from autograder.grading.upload.files import File
from autograder.grading.upload.notebooks import Notebook
from autograder.hidden import hidden
from autograder.mistakes import mistakes
from autograder.problems import Refusal
from gdkit.calls import Error
from gdkit.cells import Statement
from gdkit.diagnosis import diagnose
from gdkit.diagnosis.hints import Hint
from gdkit.feedback import NOT_ANSWERED, Verdict, checklist, explained, public_summary
from gdkit.questions import NAMES, question


def grade(files: Sequence[File], exam: Exam, sandbox: Sandbox) -> Report:
    """Raises only when the grader itself is at fault."""
    try:
        notebook, notes = read_upload(files, NAMES, exam.settings.limits.file_mb)
    except Refusal as refusal:
        return Report("refused", [unscored(name, exam, f"not graded. {refusal}") for name in NAMES], str(refusal))
    report = grade_notebook(notebook, NAMES, exam, sandbox)
    report.notes[:0] = notes
    return report


def grade_notebook(notebook: Notebook, names: Sequence[str], exam: Exam, sandbox: Sandbox) -> Report:
    with np.errstate(all="ignore"):  # answers may return inf and nan
        readings = Readings(notebook, names, exam, sandbox)
        public = {name: readings.best(name, PUBLIC) for name in names}
        results = [result_of(public[name], readings.best(name, FINAL), notebook, exam) for name in names]
    statements = readings.loader.statements
    for name, attempt in public.items():
        if feature := newer_feature(notebook.python, failures_of(attempt), statements):
            return withheld(notebook.name, name, feature)
    notes = [skipped(each, Error("SyntaxError", each.syntax_error)) for each in statements if each.syntax_error]
    return Report("graded", results, "", notebook.name, notes[:5])


def failures_of(attempt: Attempt) -> list[tuple[Statement | None, Error]]:
    stage = attempt.stages[PUBLIC]
    if stage.passed:
        return []
    errors = [(None, trial.outcome.error) for trial in stage.trials if trial.outcome.error]
    return [*((each, attempt.loaded.skipped[each]) for each in attempt.missed(stage)[:10]), *errors[:10]]


def skipped(statement: Statement, error: Error) -> str:
    is_worded = error.is_fatal or error.kind in ("SyntaxError", "Slow")
    return f"Skipped {statement}: {error.message if is_worded else f'{error.kind}: {error.message}'}."


def notes_on(attempt: Attempt, stage: int) -> list[str]:
    missed = [] if attempt.stages[stage].passed else attempt.missed(attempt.stages[stage])
    return [skipped(each, attempt.loaded.skipped[each]) for each in missed[:3]]


def unscored(name: str, exam: Exam, reason: str, label: str = "") -> QuestionResult:
    checks = [*question(name).checks, *hidden(name).checks]
    found = [Verdict(check.name, check.title, False) for check in checks]
    text = f"{name}: {reason}"
    return QuestionResult(name, check_results(name, exam, found), text, text, bool(label), label, example=reason)


def check_results(name: str, exam: Exam, found: list[Verdict]) -> list[CheckResult]:
    points, public_count = exam.settings.points[name], len(question(name).checks)
    return [
        CheckResult(verdict.name, verdict.title, position >= public_count, points[verdict.name], verdict.passed)
        for position, verdict in enumerate(found)
    ]


def result_of(public: Attempt, final: Attempt, notebook: Notebook, exam: Exam) -> QuestionResult:
    name = final.question.name
    if not public.definitions:
        notes = notes_on(public, PUBLIC)
        if any(each.syntax_error for each in public.missed(public.stages[PUBLIC])):
            return unscored(name, exam, "\n".join(["it has a syntax error.", *notes]), "syntax_error")
        if notes:
            return unscored(
                name, exam, "\n".join([f"no function named `{name}` could be defined.", *notes]), "not_defined"
            )
        for place, text in notebook.text_cells:
            if re.search(rf"(?m)^\s*def +{name} *\(", text):
                reason = f"it is in {place}, a Markdown or raw cell, which does not run. Make that a code cell."
                return unscored(name, exam, reason, "not_code")
        return unscored(name, exam, f"{NOT_ANSWERED}.")
    public_text = public_summary(name, explained(public.stages[PUBLIC].verdicts, hint_for(public, PUBLIC)))
    found, hint = final.stages[FINAL].verdicts, hint_for(final, FINAL)
    public_text = "\n".join([public_text, *notes_on(public, PUBLIC)])
    result = QuestionResult(name, check_results(name, exam, found), public_text, "", answered=True)
    passed = sum(verdict.passed for verdict in found)
    heading = f"{name}: {passed} of {len(found)} checks passed ({result.score:g} of {result.possible:g} points)"
    result.feedback = "\n".join([heading, checklist(explained(found, hint)), *notes_on(final, FINAL)])
    result.example = next((verdict.detail for verdict in found if not verdict.passed), "")
    if hint:
        result.label, result.hint = hint.label, hint.text
    return result


def hint_for(attempt: Attempt, position: int) -> Hint | None:
    stage = attempt.stages[position]
    if stage.passed:
        return None
    return diagnose(attempt.question, stage.trials, mistakes(attempt.question.name), stage.footprint.habits)
