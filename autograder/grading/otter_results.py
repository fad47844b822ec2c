"""Grades inside one of Otter's `autograder` folders, and writes what Otter and Gradescope expect there."""

import json
import math
import os
import pickle
import traceback
from pathlib import Path
from typing import NamedTuple

from autograder.course import Course
from autograder.course.storing import COURSE_FILE, GRADER_FOLDER
from autograder.grading.formats import to_gradescope
from autograder.grading.report import Report, fault_report
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade
from autograder.grading.upload.files import files_in
from autograder.problems import Problem
from gdkit.feedback.record import as_text


def grade_otter_folder(root: Path, throwaway_container: bool) -> None:
    """Grade `submission/` with the course in `source/`, and write the results to `results/`."""
    course_file = root / "source" / GRADER_FOLDER / COURSE_FILE
    course = Course(pickle.loads(course_file.read_bytes()))
    report = report_or_fault(root / "submission", course, throwaway_container)
    document = to_gradescope(report, course.settings.otter.show_hidden, needs_score=throwaway_container)
    (root / "results" / "results.json").write_text(json.dumps(document, indent=2))
    (root / "results" / "results.pkl").write_bytes(otter_pickle(report, course))


def report_or_fault(submission: Path, course: Course, throwaway_container: bool) -> Report:
    """Grade the folder's files. If the grader fails, return a report that says so."""
    allow_unconfined = os.environ.get("GDLAB_ALLOW_UNCONFINED") == "1"
    try:
        with Sandbox(course.limits, allow_unconfined, throwaway_container) as sandbox:
            return grade(files_in(submission), course, sandbox)
    except Problem as problem:
        return fault_report(str(problem))
    except Exception as error:
        traceback.print_exc()
        return fault_report(f"({type(error).__name__}; the log has the details.)")


class Column(NamedTuple):
    """This is one score in the table that `otter grade` writes."""

    name: str
    possible: float
    score: float
    feedback: str


def columns_of(report: Report, course: Course) -> list[Column]:
    """Return a column for each question that the grader scores, and one that applies any threshold."""
    columns = []
    if report.has_score:
        for question in report.questions:
            if not question.is_written:
                columns.append(Column(question.name, question.possible, question.automatic, as_text(question.final)))
    else:
        # Otter writes 0 for a submission that has no results, but leaves the cell empty for a score of nan.
        for name in course.questions:
            columns.append(Column(name, course.worth(name), math.nan, report.message))
    if course.settings.otter.score_threshold is not None:  # `otter grade` only adds up its columns
        difference = report.score - sum(column.score for column in columns)
        columns.append(Column("score_threshold", 0, difference, report.preface))
    return columns


def otter_pickle(report: Report, course: Course) -> bytes:
    """Return the contents of results.pkl.

    `otter grade` loads this where gdlab may not be installed, so it holds Otter's classes alone.
    """
    from otter.test_files import GradingResults
    from otter.test_files.abstract_test import TestCase, TestCaseResult
    from otter.test_files.exception_test import ExceptionTestFile

    files = []
    for name, possible, score, feedback in columns_of(report, course):
        case = TestCase(name, body=None, hidden=True, points=possible, success_message=None, failure_message=None)
        file = ExceptionTestFile(name, name, [case], all_or_nothing=False)
        file.test_case_results = [TestCaseResult(case, feedback, passed=score >= possible)]
        file.update_score(score)
        files.append(file)
    return pickle.dumps(GradingResults(files))
