"""From questions' scores to the total, and to what Gradescope and `otter grade` are given."""

import json
import math
import pickle

import pytest

from autograder.course.storing import COURSE_FILE, GRADER_FOLDER
from autograder.grading import otter_results
from autograder.grading.formats import to_gradescope
from autograder.grading.report import Adjustment, QuestionResult, Report, fault_report, withheld
from gdkit.feedback.record import Feedback
from support import HALVED_GRADIENT, cells, course_with, write


def result(automatic, possible=4, name="q", **more):
    return QuestionResult(name, possible, Feedback(name, ""), Feedback(name, ""), automatic, **more)


@pytest.mark.parametrize(("scores", "total"), [((3, 2.99), 0), ((3, 3), 8), ((4, 3), 8), ((0, 0), 0)])
def test_a_total_that_just_reaches_the_threshold_passes(scores, total):
    report = Report("graded", [result(score) for score in scores], threshold=0.75)
    assert report.score == report.automatic == total


def test_only_the_sum_is_rounded():
    report = Report("graded", [result(1 / 3, 1 / 3)] * 3)
    assert [question.score for question in report.questions] == [0.33333] * 3
    assert report.score == report.possible == 1 and report.questions[0].has_full_marks


def test_a_persons_score_beats_the_graders():
    report = Report("graded", [result(1, adjustment=Adjustment(2.5, "")), result(4)])
    assert (report.automatic, report.score) == (5, 6.5)
    report.adjustment = Adjustment(7, "")
    assert (report.total_of_questions, report.score) == (6.5, 7)


@pytest.mark.parametrize(("score", "is_full"), [(3.99, False), (4, True), (5, True)])
def test_full_marks(score, is_full):
    assert result(score).has_full_marks == is_full


@pytest.mark.parametrize(
    ("adjustment", "is_settled"),
    [
        (None, False),
        (Adjustment(1, ""), True),
        (Adjustment(1, "", is_for_everyone=True), False),
        (Adjustment(4, "", is_for_everyone=True), True),
    ],
)
def test_a_change_for_everyone_settles_an_answer_only_at_full_marks(adjustment, is_settled):
    assert result(0, adjustment=adjustment).is_settled == is_settled


@pytest.mark.parametrize(
    ("total", "waiting"), [(None, ["w"]), (Adjustment(1, "", is_relative=True), ["w"]), (Adjustment(1, ""), [])]
)
def test_a_written_answer_waits_for_a_mark_unless_the_total_was_set(total, waiting):
    marked = result(0, name="m", is_written=True, adjustment=Adjustment(2, ""))
    report = Report("graded", [result(1), result(0, name="w", is_written=True), marked], adjustment=total)
    assert report.unmarked == waiting
    assert [test.get("score") for test in to_gradescope(report, True)["tests"]] == [None, 1, None, 2]


@pytest.mark.parametrize(
    ("report", "needs_score", "score"),
    [
        (Report("graded", [result(3)]), False, 3),
        (Report("refused", [result(0)]), False, 0),
        (Report("by hand"), False, None),
        (Report("withheld", adjustment=Adjustment(2, "")), False, 2),
        (withheld("hw.ipynb", "q", "a t-string"), False, None),
        (withheld("hw.ipynb", "q", "a t-string"), True, 0),
        (fault_report("The disk is full."), False, 0),
    ],
)
def test_a_zero_without_a_grade_says_that_it_is_a_placeholder(report, needs_score, score):
    document = to_gradescope(report, True, needs_score) if needs_score else to_gradescope(report, True)
    assert document.get("score") == score
    assert ("placeholder" in document["output"]) == (score == 0 and report.status != "refused")


def otters_scores(pickled):
    return {name: (file.score, file.possible) for name, file in pickle.loads(pickled).results.items()}


@pytest.mark.parametrize(("threshold", "added"), [(None, None), (0.5, 6.5), (0.9, -11.5)])
def test_otters_folder_gets_the_same_total_in_both_files(threshold, added, tmp_path):
    course = course_with(tmp_path, otter=dict(score_threshold=threshold), questions=["gradient"])
    files = {f"source/{GRADER_FOLDER}/{COURSE_FILE}": pickle.dumps(course.data), "results/.keep": ""}
    write(tmp_path, files | {"submission/hw.ipynb": cells(HALVED_GRADIENT)})
    otter_results.grade_otter_folder(tmp_path, throwaway_container=False)
    due = {"gradient": (11.5, 18)} | ({"score_threshold": (added, 0)} if added else {})
    assert otters_scores((tmp_path / "results/results.pkl").read_bytes()) == due
    assert json.loads((tmp_path / "results/results.json").read_text())["score"] == 11.5 + (added or 0)


def test_otters_table_has_no_written_question_and_an_empty_cell_for_no_score(tmp_path):
    course = course_with(tmp_path, questions=["gradient"])
    report = Report("graded", [result(3), result(0, name="w", is_written=True)])
    assert otters_scores(otter_results.otter_pickle(report, course)) == {"q": (3, 4)}
    [(score, possible)] = otters_scores(otter_results.otter_pickle(fault_report(""), course)).values()
    assert math.isnan(score) and possible == 18


def test_otter_is_told_that_the_final_feedback_is_hidden(course):
    [file] = pickle.loads(otter_results.otter_pickle(Report("graded", [result(3)]), course)).results.values()
    assert [case.hidden for case in file.test_cases] == [True]


@pytest.mark.parametrize(("value", "is_allowed"), [("1", True), ("0", False), ("", False), ("no", False)])
def test_only_a_one_allows_otter_to_grade_unconfined(value, is_allowed, course, tmp_path, monkeypatch):
    monkeypatch.setenv("GDLAB_ALLOW_UNCONFINED", value)
    monkeypatch.setattr(otter_results, "grade", lambda files, course, sandbox: sandbox.allow_unconfined)
    assert otter_results.report_or_fault(tmp_path, course, throwaway_container=False) == is_allowed


@pytest.mark.parametrize("error", [otter_results.Problem, KeyError])
def test_a_fault_under_otter_is_reported_and_not_scored(error, course, tmp_path, monkeypatch):
    def fail(*arguments):
        raise error("a fault")

    monkeypatch.setattr(otter_results, "grade", fail)
    assert otter_results.report_or_fault(tmp_path, course, throwaway_container=False).status == "fault"
