"""Grades inside one of Otter's `autograder` folders, and writes what Otter and Gradescope expect there."""

import json
import math
import os
import pickle
import traceback
from pathlib import Path

from autograder.exam import EXAM_FILE, GRADER_FOLDER, Exam
from autograder.grading.report import Report, fault, to_gradescope
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade
from autograder.grading.upload.files import files_in
from autograder.problems import Problem
from autograder.settings import load_settings


def run(root: Path, throwaway_container: bool) -> None:
    results = root / "results"
    results.mkdir(exist_ok=True)
    # In place from the start, in case this process is killed.
    (results / "results.json").write_text(json.dumps(to_gradescope(fault("It was stopped early."), False)))
    show_hidden = False
    try:
        exam: Exam = pickle.loads((root / "source" / GRADER_FOLDER / EXAM_FILE).read_bytes())
        show_hidden = exam.settings.show_hidden
        allow_unconfined = os.environ.get("GDLAB_ALLOW_UNCONFINED") == "1"
        with Sandbox(exam.settings.limits, allow_unconfined, throwaway_container) as sandbox:
            report = grade(files_in(root / "submission"), exam, sandbox)
    except Problem as problem:
        report = fault(str(problem))
    except Exception as error:
        traceback.print_exc()
        report = fault(f"({type(error).__name__}; the log has the details.)")
    (results / "results.json").write_text(json.dumps(to_gradescope(report, show_hidden, throwaway_container), indent=2))
    (results / "results.pkl").write_bytes(otter_pickle(report, root / "source" / "otter_config.json"))


def otter_pickle(report: Report, config: Path) -> bytes:
    """`otter grade` loads this where gdlab may not be installed, so it holds Otter's classes alone."""
    from otter.test_files import GradingResults
    from otter.test_files.abstract_test import TestCase, TestCaseResult
    from otter.test_files.exception_test import ExceptionTestFile

    # Otter writes 0 for a submission that has no results, but leaves the cell empty for a score of nan.
    rows = [
        (name, sum(points.values()), math.nan, report.message) for name, points in load_settings(config).points.items()
    ]
    if report.has_score:
        rows = [(each.name, each.possible, each.score, each.feedback) for each in report.questions]
    files = []
    for name, possible, score, feedback in rows:
        case = TestCase(name, None, True, possible, None, None)
        file = ExceptionTestFile(name, name, [case], all_or_nothing=False)
        file.test_case_results = [TestCaseResult(case, feedback, score == possible)]
        file.update_score(score)
        files.append(file)
    return pickle.dumps(GradingResults(files))
