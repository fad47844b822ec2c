"""This is the one scoring path: uploaded files and a course in, a report out."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np

from autograder.course import Course
from autograder.grading.report import QuestionResult, Report, fault_report, out_of_time
from autograder.grading.results import unscored_result
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.stamps import course_stamp_of
from autograder.grading.upload import read_upload
from autograder.grading.upload.files import File
from autograder.grading.upload.notebooks import Notebook
from autograder.grading.version import NotebookGrading
from autograder.grading.written import written_results
from autograder.problems import Refusal
from gdkit.passes.misses import errors_in, skipped_in
from gdkit.passes.scored import ScoredAttempt
from gdkit.running.clock import Clock, OutOfTime
from gdkit.running.scratch import DiskFull

ANOTHER_COURSE = (
    "This notebook was handed out for another course, or another edition of it, than the one that graded it. "
    "Its questions may differ, so the score may be too low."
)


def grade(files: Sequence[File], course: Course, sandbox: Sandbox) -> Report:
    """Grade one upload. This raises only when the grader itself is at fault."""
    try:
        notebooks, notes = read_upload(files, course.answer_names, course.limits.file_mb)
    except Refusal as refusal:
        return refused(refusal, course)
    notebooks.sort(key=lambda notebook: likeness_to(course.outline.notebook, notebook.name), reverse=True)
    report = grade_versions(with_different_answers(notebooks, course), list(course.questions), course, sandbox)
    report.is_from_another_course = not course.recognises_stamp(course_stamp_of(notebooks[0]))
    report.notes = notes + report.notes
    if report.is_from_another_course:
        report.notes.insert(0, ANOTHER_COURSE)
    if report.is_scored:
        report.questions = in_order(report.questions + written_results(notebooks, course), course)
        report.threshold = course.settings.otter.score_threshold
    return report


def refused(refusal: Refusal, course: Course) -> Report:
    """Return the report for an upload that cannot be graded, in which each question scores 0."""
    results = [unscored_result(name, course, f"not graded. {refusal}") for name in course.questions]
    return Report("refused", in_order(results + written_results([], course), course), message=str(refusal))


def in_order(results: list[QuestionResult], course: Course) -> list[QuestionResult]:
    order = list(course.all_questions)
    return sorted(results, key=lambda result: order.index(result.name))


def likeness_to(handed_out: str, name: str) -> tuple[bool, bool]:
    """Rank a file's name, for a tie. A platform may have put its own words before the handout's name."""
    return PurePosixPath(name).name == handed_out, name.endswith(f"_{handed_out}")


def with_different_answers(notebooks: list[Notebook], course: Course) -> list[Notebook]:
    """Return the notebooks, less any whose answers are those of an earlier one."""
    if len(notebooks) == 1:  # the usual case, in which no code needs comparing
        return notebooks
    by_code: dict[tuple[str, ...], Notebook] = {}
    for notebook in notebooks:
        # Any statement may be a part of a master's answer, as one that changes a table is.
        code = (
            [each.meaning for each in notebook.statements] if course.master else notebook.code_of(course.answer_names)
        )
        by_code.setdefault(tuple(code), notebook)
    return list(by_code.values())


def grade_versions(notebooks: list[Notebook], names: Sequence[str], course: Course, sandbox: Sandbox) -> Report:
    """Grade the differing files of one upload. All their public passes come before any hidden one."""
    clock = Clock(sandbox.limits.for_a_run)
    versions = [NotebookGrading(notebook, names, course, sandbox, clock) for notebook in notebooks]
    slowest: list[str] = []
    try:
        with np.errstate(all="ignore"), course.in_its_folder():  # answers may return inf and nan
            for version in versions:
                version.run_public_pass()
                if report := version.withheld_for_a_newer_python():
                    return report
            slowest = clock.slowest()  # which students see at once, so no hidden input may have a part in it
            for version in versions:
                version.run_hidden_pass()
            # What is shown before publication comes from the one that does best in public, which also wins a tie.
            shown = max(versions, key=lambda version: total_of_functions(version.public))
            counted = max([shown, *versions], key=lambda version: total_of_functions(version.final))
            counted.run_last_pass()
    except OutOfTime:
        return out_of_time(notebooks[0].name, clock.limits.seconds_per_submission, slowest or clock.slowest())
    except DiskFull as problem:
        return fault_report(str(problem))
    return report_on(counted, shown, versions)


def total_of_functions(best: dict[str, ScoredAttempt]) -> float:
    """Add up all but the values, or a student could hand in a file for each option of a choice."""
    return sum(scored.score for scored in best.values() if not scored.attempt.question.facts.is_a_value)


def report_on(counted: NotebookGrading, shown: NotebookGrading, versions: list[NotebookGrading]) -> Report:
    results = counted.results()
    if shown is not counted:
        for result, shown_result in zip(results, shown.results()):
            result.public = shown_result.public
    report = Report("graded", results, graded_file=counted.notebook.name)
    report.not_run = skipped_in(shown.public_pass.run) + errors_in(shown.public_pass.run)
    if len(versions) > 1:
        report.versions = [version.notebook.name for version in versions]
    return report
