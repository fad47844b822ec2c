"""The one scoring path: uploaded files and a course in, a report out."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial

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
from autograder.grading.written import course_of, written_results
from autograder.problems import Refusal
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
    names = list(course.questions)
    try:
        notebooks, notes = read_upload(files, names, course.limits.file_mb)
    except Refusal as refusal:
        results = [unscored(name, course, f"not graded. {refusal}") for name in names]
        return Report("refused", results + written_results([], course), str(refusal))
    by_code: dict[tuple[str, ...], Notebook] = {}
    for notebook in notebooks:
        by_code.setdefault(tuple(notebook.code_of(names)) if notebooks[1:] else (), notebook)
    report = grade_versions(list(by_code.values()), names, course, sandbox)
    report.is_from_another_course = not course.handed_out(course_of(notebooks[0]))
    report.notes[:0] = [ANOTHER_COURSE, *notes] if report.is_from_another_course else notes
    if report.is_scored:
        report.questions += written_results(notebooks, course)
        report.threshold = course.settings.otter.score_threshold
    return report


def grade_versions(notebooks: list[Notebook], names: Sequence[str], course: Course, sandbox: Sandbox) -> Report:
    """The best counts. What is shown before publication comes from the one that does best on the public checks."""
    limits, choosers = sandbox.limits, {}
    with np.errstate(all="ignore"), course.in_its_folder(), ExitStack() as stack:  # answers may return inf and nan
        for notebook in notebooks:
            stack.close()  # a sandbox has one worker at a time
            seconds = limits.seconds_per_submission / len(notebooks)
            budget = Budget(names, seconds, limits.seconds_per_statement, limits.seconds_per_call)
            program = Program(
                notebook.statements, dict(notebook.cells), list(names), partial(sandbox.start_worker, course), budget
            )
            choosers[notebook] = chooser = stack.enter_context(closing(Chooser(program, course)))
            public = chooser.choose_public()
            for name in names:
                failures = failures_of(name, public.get(name), chooser.first_run)
                if feature := newer_feature(notebook.python, failures, notebook.statements):
                    return withheld(notebook.name, name, feature)
        for chooser in reversed(choosers.values()):
            with closing(chooser):
                chooser.choose_final()
    shown = max(notebooks, key=lambda notebook: choosers[notebook].public.score)
    counted = max([shown, *notebooks], key=lambda notebook: choosers[notebook].final.score)
    results = {each: [result_of(name, course, each, choosers[each]) for name in names] for each in {shown, counted}}
    for result, public_result in zip(results[counted], results[shown]):
        result.public = public_result.public
    broken = {each: Error("SyntaxError", each.syntax_error) for each in shown.statements if each.syntax_error}
    report = Report("graded", results[counted], "", counted.name, notes_on(broken, most=5))
    report.versions = [notebook.name for notebook in notebooks] if notebooks[1:] else []
    return report


def result_of(name: str, course: Course, notebook: Notebook, chooser: Chooser) -> QuestionResult:
    if name not in chooser.public.best:
        return not_run(name, course, notebook, chooser.first_run)
    return scored(chooser.public.best[name], chooser.final.best[name], course, chooser.program.sources)


def failures_of(name: str, attempt: Attempt | None, run: Run) -> Sequence[tuple[Statement | None, Error]]:
    if not attempt:
        return [*missed_by(name, Usage(), run).items()][:10]
    errors = [(None, trial.outcome.error) for trial in attempt.trials if trial.outcome.error]
    return [*[*attempt.missed.items()][:10], *errors[:10]]
