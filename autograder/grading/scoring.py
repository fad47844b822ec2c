"""The one scoring path: uploaded files and a course in, a report out."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np

from autograder.course import Course
from autograder.grading.attempt import Attempt
from autograder.grading.choosing import Chooser
from autograder.grading.explaining import missed_by, notes_on
from autograder.grading.newer_python import newer_feature
from autograder.grading.report import QuestionResult, Report, withheld
from autograder.grading.results import not_run, scored, unscored
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.upload import read_upload
from autograder.grading.upload.files import File
from autograder.grading.upload.notebooks import Notebook
from autograder.grading.written import course_of, written_text
from autograder.problems import Refusal
from gdkit.feedback import Feedback
from gdkit.running.budget import Budget
from gdkit.running.calls import Error, Usage
from gdkit.running.run import Program, Run
from gdkit.running.statements import Statement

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
        report.questions += [written_result(name, written_text(notebook, name), course) for name in course.written]
        report.threshold = course.settings.otter.score_threshold
    return report


def grade_notebook(notebook: Notebook, names: Sequence[str], course: Course, sandbox: Sandbox) -> Report:
    limits, sources = sandbox.limits, dict(notebook.cells)
    budget = Budget(names, limits.seconds_per_submission, limits.seconds_per_statement, limits.seconds_per_call)
    program = Program(notebook.statements, sources, list(names), sandbox.start_worker, budget)
    with np.errstate(all="ignore"), closing(Chooser(program, course)) as chooser:  # answers may return inf and nan
        public = chooser.choose_public()
        for name in names:
            failures = failures_of(name, public.get(name), chooser.first_run)
            if feature := newer_feature(notebook.python, failures, notebook.statements):
                return withheld(notebook.name, name, feature)
        final = chooser.choose_final()
    questions = [
        scored(public[name], final[name], course, sources)
        if name in public
        else not_run(name, course, notebook, chooser.first_run)
        for name in names
    ]
    broken = {each: Error("SyntaxError", each.syntax_error) for each in notebook.statements if each.syntax_error}
    return Report("graded", questions, "", notebook.name, notes_on(broken, most=5))


def failures_of(name: str, attempt: Attempt | None, run: Run) -> Sequence[tuple[Statement | None, Error]]:
    if not attempt:
        return [*missed_by(name, Usage(), run).items()][:10]
    errors = [(None, trial.outcome.error) for trial in attempt.trials if trial.outcome.error]
    return [*[*attempt.missed.items()][:10], *errors[:10]]


def written_result(name: str, text: str, course: Course) -> QuestionResult:
    feedback = Feedback(name, "a person marks this answer." if text else "no written answer was found.")
    return QuestionResult(name, course.worth(name), feedback, feedback, 0, bool(text), is_written=True, text=text)
