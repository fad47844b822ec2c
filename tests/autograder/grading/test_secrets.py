"""Two uploads that differ only in what hidden tests find look the same until publication."""

import pytest
from nbformat.v4 import new_markdown_cell

from autograder.course import load_master
from autograder.grading.formats import to_gradescope
from support import as_text, cells, result_of
from support.masters import question, write_master

RIGHT = "def double(x):\n    return 2 * x"
RIGHT_IN_PUBLIC = "def double(x):\n    return 2 * x if x < 10 else x + 50"
RIGHT_IN_SECRET = "def double(x):\n    return 2 * x if x > 10 else 0"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    hidden = [f"# HIDDEN\ndouble({number})" for number in (617, 733)]
    first = question("double", "def double(x):\n    return 2 * x # SOLUTION", "double(3)", *hidden, config="points: 3")
    second = question("six", "six = double(3) # SOLUTION", "six", "# HIDDEN\nsix * 811")
    return load_master(write_master(tmp_path_factory.mktemp("lab"), new_markdown_cell("A lab"), *first, *second))


def notebook(double, six="six = double(3)"):
    return cells(double, 'grader.check("double")', six, 'grader.check("six")')


def seen_at_once(report):
    document = to_gradescope(report, show_hidden=True)
    return document["output"], [test for test in document["tests"] if test["visibility"] == "visible"]


@pytest.mark.parametrize("six", ["six = double(3)", "six = double(3) + 1", "six = ..."])
def test_a_later_question_does_not_tell_that_an_earlier_one_fails_in_secret(six, lab, grade):
    right, wrong = (grade(notebook(double, six), lab) for double in (RIGHT, RIGHT_IN_PUBLIC))
    assert right.score == wrong.score + 2
    assert seen_at_once(right) == seen_at_once(wrong)
    assert "double" in str(seen_at_once(right))


def test_what_is_shown_at_once_does_not_tell_which_file_counted(lab, grade):
    never_right = "def double(x):\n    return 0"
    good, bad = (
        grade({"a.ipynb": notebook(RIGHT_IN_PUBLIC), "b.ipynb": notebook(double)}, lab)
        for double in (RIGHT_IN_SECRET, never_right)
    )
    assert (good.graded_file, bad.graded_file) == ("b.ipynb", "a.ipynb")
    assert seen_at_once(good) == seen_at_once(bad)


@pytest.mark.parametrize("double", [RIGHT_IN_PUBLIC, "def double(x):\n    return 3 * x"])
def test_hidden_tests_stay_hidden_after_publication_unless_they_are_to_be_shown(double, lab, grade):
    result = result_of(grade(notebook(double), lab), "double")
    assert "617" in as_text(result.as_returned(show_hidden=True))
    returned = as_text(result.as_returned(show_hidden=False))
    assert "617" not in returned and "1234" not in returned and "Hidden checks" in returned


@pytest.mark.parametrize(("six", "is_right"), [("six = double(3)", True), ("six = double(3) + 1", False)])
def test_a_second_try_shows_only_its_public_checks_unless_the_hidden_are_to_be_shown(six, is_right, lab, grade):
    result = result_of(grade(notebook("def double(x):\n    return 3 * x", six), lab), "six")
    returned = result.as_returned(show_hidden=False)
    assert returned.lead and [(each.hidden, each.passed) for each in returned.verdicts] == [(False, is_right)]
    assert bool(returned.failures) == ("Hidden checks took" in as_text(returned)) != is_right
    assert "811" not in as_text(returned) and "4866" not in as_text(returned)
