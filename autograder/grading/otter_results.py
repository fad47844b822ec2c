"""Grades inside one of Otter's `autograder` folders, and writes what Otter and Gradescope expect there."""

import json
import math
import os
import pickle
import traceback
from pathlib import Path

from autograder.course import Course
from autograder.course.storing import COURSE_FILE, GRADER_FOLDER
from autograder.grading.formats import to_gradescope
from autograder.grading.report import Report, fault
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade
from autograder.grading.upload.files import files_in
from autograder.problems import Problem
from gdkit.feedback.record import as_text


def run(root: Path, throwaway_container: bool) -> None:
    course = Course(pickle.loads((root / "source" / GRADER_FOLDER / COURSE_FILE).read_bytes()))
    try:
        allow_unconfined = os.environ.get("GDLAB_ALLOW_UNCONFINED") == "1"
        with Sandbox(course.limits, allow_unconfined, throwaway_container) as sandbox:
            report = grade(files_in(root / "submission"), course, sandbox)
    except Problem as problem:
        report = fault(str(problem))
    except Exception as error:
        traceback.print_exc()
        report = fault(f"({type(error).__name__}; the log has the details.)")
    document = to_gradescope(report, course.settings.otter.show_hidden, needs_score=throwaway_container)
    (root / "results" / "results.json").write_text(json.dumps(document, indent=2))
    (root / "results" / "results.pkl").write_bytes(otter_pickle(report, course))


def otter_pickle(report: Report, course: Course) -> bytes:
    """`otter grade` loads this where gdlab may not be installed, so it holds Otter's classes alone."""
    from otter.test_files import GradingResults
    from otter.test_files.abstract_test import TestCase, TestCaseResult
    from otter.test_files.exception_test import ExceptionTestFile

    # Otter writes 0 for a submission that has no results, but leaves the cell empty for a score of nan.
    rows = [(name, course.worth(name), math.nan, report.message) for name in course.questions]
    if report.has_score:
        rows = [(q.name, q.possible, q.automatic, as_text(q.final)) for q in report.questions if not q.is_written]
    if course.settings.otter.score_threshold is not None:  # `otter grade` only adds up its columns
        rows.append(("score_threshold", 0, report.score - sum(row[2] for row in rows), report.preface))
    files = []
    for name, possible, score, feedback in rows:
        case = TestCase(name, None, True, possible, None, None)
        file = ExceptionTestFile(name, name, [case], all_or_nothing=False)
        file.test_case_results = [TestCaseResult(case, feedback, score >= possible)]
        file.update_score(score)
        files.append(file)
    return pickle.dumps(GradingResults(files))
