"""The one scoring path: uploaded files and a course in, a report out."""

from collections.abc import Sequence

import numpy as np

from autograder.course import Course
from autograder.grading.attempt import FINAL, PUBLIC, Attempt
from autograder.grading.choosing import Chooser
from autograder.grading.newer_python import newer_feature
from autograder.grading.report import QuestionResult, Report, withheld
from autograder.grading.results import Results, skipped, unscored
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.upload import read_upload
from autograder.grading.upload.files import File
from autograder.grading.upload.notebooks import Notebook
from autograder.grading.written import course_of, written_answer
from autograder.problems import Refusal
from gdkit.calls import Error
from gdkit.feedback import Feedback
from gdkit.statements import Statement

ANOTHER_COURSE = (
    "This notebook was handed out for another course, or another edition of it, than the one that graded it. "
    "Its questions may differ, so the score may be too low."
)


def grade(files: Sequence[File], course: Course, sandbox: Sandbox) -> Report:
    """Raises only when the grader itself is at fault."""
    try:
        notebook, notes = read_upload(files, list(course.questions), course.limits.file_mb)
    except Refusal as refusal:
        results = [unscored(name, course, f"not graded. {refusal}") for name in course.questions]
        return Report("refused", results + [written_result(name, "", course) for name in course.written], str(refusal))
    report = grade_notebook(notebook, list(course.questions), course, sandbox)
    report.is_from_another_course = course_of(notebook) not in ("", course.mark)
    report.notes[:0] = [ANOTHER_COURSE, *notes] if report.is_from_another_course else notes
    if report.is_scored:
        report.questions += [written_result(name, written_answer(notebook, name), course) for name in course.written]
        report.threshold = course.settings.otter.score_threshold
    return report


def grade_notebook(notebook: Notebook, names: Sequence[str], course: Course, sandbox: Sandbox) -> Report:
    with np.errstate(all="ignore"):  # answers may return inf and nan
        chooser = Chooser(notebook, names, course, sandbox)
        public = {name: chooser.best(name, PUBLIC) for name in names}
        for name, attempt in public.items():
            if feature := newer_feature(notebook.python, failures_of(attempt), notebook.statements):
                return withheld(notebook.name, name, feature)
        results = Results(notebook, names, course, sandbox)
        questions = [results.result(public[name], chooser.best(name, FINAL)) for name in names]
    broken = [each for each in notebook.statements if each.syntax_error][:5]
    return Report(
        "graded",
        questions,
        "",
        notebook.name,
        [skipped(each, Error("SyntaxError", each.syntax_error)) for each in broken],
    )


def failures_of(attempt: Attempt) -> list[tuple[Statement | None, Error]]:
    stage = attempt.stages[PUBLIC]
    if stage.passed:
        return []
    errors = [(None, trial.outcome.error) for trial in stage.trials if trial.outcome.error]
    return [*((each, attempt.loaded.skipped[each]) for each in attempt.missed(stage)[:10]), *errors[:10]]


def written_result(name: str, text: str, course: Course) -> QuestionResult:
    feedback = Feedback(name, "a person marks this answer." if text else "no written answer was found.")
    return QuestionResult(name, course.worth(name), feedback, feedback, 0, bool(text), is_written=True, text=text)
