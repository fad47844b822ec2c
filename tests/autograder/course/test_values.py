"""A question file that asks for a value is graded rightly, and does not give the value away."""

import pytest

from autograder.audit import Answer, grade_answer
from autograder.building import handout
from autograder.course import load_course
from autograder.problems import Problem
from gdkit.jupyter import live
from support import ROOT, as_text, course_with

OWN = load_course(ROOT / "tests/data/questions/otter_config.json")
IMPORTS = "import numpy as np\nfrom hypothesis import strategies as st\nfrom gdkit.authoring import *\n"
LOOKUP = IMPORTS + "f = {1: 211, 2: 533, 3: 777}\ndef use(answer, k=1): return answer[k]\n"


def test_a_values_judge_stays_behind_and_its_mistake_is_a_slip(answer_to, tmp_path):
    text = """from gdkit.authoring import mistake
f = 0.25
judge = lambda case, value: value == 1 / 4
@mistake
def per_cent():
    "A share is due."
    return 25.0"""
    assert answer_to(text, "f = 25").score == 5
    assert "1 / 4" not in handout.otter_test(load_course(tmp_path / "otter_config.json"), "f")


def test_a_value_is_not_given_away_before_publication(sandbox):
    right, wrong = (
        grade_answer(Answer("best_lambda", False, "", None, f"best_lambda = {value}"), OWN, sandbox)
        for value in (0.1, 0.7)
    )
    assert as_text(right.public) == as_text(wrong.public) and (right.score, wrong.score) == (10, 0)
    assert "0.1" not in handout.otter_test(OWN, "best_lambda")


def test_a_value_of_zero_allows_for_rounding(answer_to):
    with pytest.raises(Problem, match="If they are 0 apart from rounding, round them"):
        answer_to("f = 0.1 + 0.2 - 0.3", "f = 0")
    assert [answer_to("f = 0.0", f"f = {value}").score for value in ("0.1 + 0.2 - 0.3", 0.01)] == [10, 0]


VALUE_WITH_A_LAW = """from gdkit.authoring import Case, Wrong, listed
f = [3, 1, 2]
HINTS = dict(long="Name three.")
def use(answer):
    return sorted(answer)
def is_short(case, value):
    if len(value) > 3:
        raise Wrong("three entries", "long")
@listed(is_short)
def short():
    "Has three entries"
    return [Case({})]"""


@pytest.mark.parametrize(
    ("source", "score", "label"),
    [
        ("f = (1, 2, 3)\nsorted = use = 0", 10, ""),
        ("f = [1, 2, 4]", 2.5, "one_entry_wrong"),
        ("f = [1, 2, 3, 4]", 0, "long"),
    ],
)
def test_a_value_may_have_a_use_and_a_law(source, score, label, answer_to):
    result = answer_to(VALUE_WITH_A_LAW, source)
    assert (result.score, result.label) == (score, label)
    assert "expected  [1, 2, 3]" not in as_text(result.public)


def test_a_value_that_is_left_blank_is_not_answered(answer_to):
    assert [answer_to("f = 2", source).final.headline for source in ("f = ...", "")] == ["not answered."] * 2


def test_a_value_may_be_tried_on_inputs_whose_results_stay_hidden(answer_to, tmp_path):
    text = LOOKUP + "inputs = st.tuples(st.integers(1, 3))"
    right, wrong = (answer_to(text, f"f = [0, 211, 533, {last}]") for last in (777, 8))
    assert (right.score, wrong.score) == (10, 0) and as_text(right.public) == as_text(wrong.public)
    test_file = handout.otter_test(load_course(tmp_path / "otter_config.json"), "f")
    assert not any(value in test_file for value in ("211", "533", "777"))


@pytest.mark.parametrize(
    "law",
    [
        '@listed(hidden=True)\ndef others():\n    "Others"\n    return [Case(dict(k=2))]',
        '@listed(hidden=True)\ndef others():\n    "Others"\n    return [Case(dict(k=2), 533)]',
        '@drawn(hidden=True)\ndef others(draw):\n    "Others"\n    return Case(dict(k=draw(st.integers(2, 3))))',
    ],
)
def test_a_hidden_law_keeps_its_own_arguments(law, answer_to):
    right, wrong = (answer_to(LOOKUP + law, f"f = [0, 211, {second}, 777]") for second in (533, 4))
    assert (right.score, wrong.score) == (10, 7.5)
    assert wrong.final.failures[0].example == [("", "f[k]"), ("with", "k=2"), ("yours", "4"), ("expected", "533")]


POSITIVE = """@drawn(judge=lambda case, value: value > 0)
def positive(draw):
    "Is positive"
    return Case(dict(k=draw(st.integers(1, 3))))
"""


def test_a_drawn_law_is_searched_in_the_notebook(tmp_path):
    question = course_with(tmp_path, {"f.py": LOOKUP + POSITIVE}, questions=["f.py"]).questions["f"].public
    assert [live.check(question, dict(f=[0, 1, 1, last])).passed for last in (1, -1)] == [True, False]


def test_a_value_may_have_both_a_public_law_and_a_mistake(answer_to):
    text = LOOKUP + POSITIVE + '@mistake\ndef negated():\n    "Mind the sign."\n    return [0, -211, -533, -777]'
    assert answer_to(text, "f = [0, -211, -533, -777]").label == "negated"


def test_a_public_law_that_holds_the_value_is_refused(tmp_path):
    law = '@listed()\ndef second():\n    "Second"\n    return [Case(dict(k=2), 533)]'
    with pytest.raises(Problem, match="`second` needs the right value"):
        course_with(tmp_path, {"f.py": LOOKUP + law}, questions=["f.py"])


def test_what_only_prints_like_the_value_is_wrong(answer_to):
    assert [answer_to("f = str(int)", f"f = {value}").score for value in ("str(int)", "int")] == [10, 0]


@pytest.mark.parametrize(
    ("source", "label"),
    [("f = print(1)", "is_none"), ("f = [1.5, 2.5]", "wrong_shape"), ("f = [[1.5], [2.5], [4.0]]", "wrong_form")],
)
def test_a_wrong_value_gets_one_failure_with_its_hint(source, label, answer_to):
    assert [failure.label for failure in answer_to("f = [1.5, 2.5, 4.0]", source).final.failures] == [label]


def test_a_law_earns_its_points_even_if_the_kind_is_wrong(answer_to):
    law = '@listed(lambda case, value: sum(value) == 3)\ndef total():\n    "Adds up to 3"\n    return [Case({})]'
    assert answer_to(f"{IMPORTS}f = [1, 2]\n{law}", "f = {0, 3}").score == 2.5
