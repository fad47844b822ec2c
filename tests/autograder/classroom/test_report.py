"""What the class report tells an instructor."""

import html
import re

import pytest

from autograder.classroom import GradeOptions, grade_class
from autograder.classroom.going_back.shared_code import SharedCode, evidence_of
from support import HALVED_GRADIENT, RIGHT, cells, course_with, write

GRADEBOOK = 'Student,ID,Section,Gradient descent (5)\n"Sample, Ana",101,A,7\n"Sample, Bo",102,A,\n'


@pytest.fixture
def report(tmp_path):
    def run(uploads, course=None, **options):
        course = course or course_with(tmp_path, questions=["avg_sq_loss", "gradient"])
        summary, _ = grade_class(
            course, GradeOptions([write(tmp_path / "in", uploads)], tmp_path / "out", 1, True, **options)
        )
        page = (tmp_path / "out/report.html").read_text().partition("<body>")[2]
        return summary, " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())

    return run


def test_the_costliest_question_comes_first(report):
    answers = [[RIGHT["avg_sq_loss"]], [RIGHT["avg_sq_loss"], HALVED_GRADIENT], [RIGHT["gradient"]]]
    summary, page = report({f"{k}.ipynb": cells(*each) for k, each in enumerate(answers)})
    assert "Question 2, gradient 18 24.5 1 1 1 Question 1, avg_sq_loss 12 12 2 0 1" in page
    assert "Most points were lost on Question 2, gradient" in summary and "Check Question" not in page


def test_answers_that_agree_against_the_reference_put_it_in_doubt(report, tmp_path):
    faulty = """import numpy as np
from hypothesis import strategies as st
def spread(v):
    "Return the population standard deviation."
    return np.std(v, ddof=1)
inputs = st.fixed_dictionaries(dict(v=st.lists(st.integers(1, 9), min_size=2, max_size=5)))"""
    bodies = ["np.std(v)", "np.var(v) ** 0.5", "np.linalg.norm(v - np.mean(v)) / len(v) ** 0.5", "max(v)"]
    uploads = {f"{k}.ipynb": cells(f"def spread(v): return {body}") for k, body in enumerate(bodies)}
    for text in report(uploads, course_with(tmp_path, {"spread.py": faulty}, questions=["spread.py"])):
        assert "3 of 4 answers agree with each other and not with the reference" in text


def test_whoever_is_held_out_of_the_import_needs_a_person_and_broken_code_is_shown(report, tmp_path):
    uploads = {"sampleana_101_71_hw.ipynb": cells(*RIGHT.values())}
    uploads["samplebo_102_72_hw.ipynb"] = cells("def gradient(w, x, y)\n    return nearly_right")
    _, page = report(uploads, canvas=write(tmp_path, {"book.csv": GRADEBOOK}) / "book.csv")
    assert "Needs a person: 2" in page and "Sample, Ana (ID 101) is left out of the import" in page
    assert "return nearly_right" in page


def test_a_group_says_who_shares_which_answer_and_one_student_is_no_group():
    def groups(authors):
        shared = SharedCode()
        for k in range(60):
            # a and b share the first five answers, and b and c the last five.
            owners = [{1: 0}.get(k, k)] * 5 + [{2: 1}.get(k, k)] * 5
            shapes = {f"q{n}": [(1000 * owner + n, 40)] for n, owner in enumerate(owners)}
            shared.add("abc"[k] if k < 3 else str(k), shapes, authors.get(k, ()))
        return shared.groups()

    [group] = groups({})
    assert (group.stems, group.sharers["q0"], group.sharers["q9"]) == (["a", "b", "c"], [{"a", "b"}], [{"b", "c"}])
    assert [group.stems for group in groups({0: ["Ana"], 1: ["Ana"]})] == [["b", "c"]]


def test_two_hundred_shared_answers_do_not_overflow():
    weights = [(9.0, f"q{number}") for number in range(200)]
    assert 1000 < evidence_of(weights, {name: 1.0 for _, name in weights}) < 1800
