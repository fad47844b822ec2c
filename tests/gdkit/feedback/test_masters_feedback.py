"""A master's failure shows the student's values, the hints that are sure, and the line."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from autograder.building import handout
from autograder.course import load_master
from gdkit.feedback.diagnosis.differences import difference_between
from gdkit.values.glances import glance_at
from support import as_text, result_of
from support.masters import question, worked, write_master

GIVEN = """import math
from math import isclose
trips = pd.DataFrame(dict(km=[1.5, 2.25, 7.125, None], minutes=[10.0, 14.0, 31.0, 5.0]))
fares, tips = np.array([2.5, 7.25, 11.0]), np.array([0.5, 0.0, 2.0])"""
SOLUTIONS = dict(
    average=("average = np.mean(fares)", "abs(average - 6.9167) < 0.001"),
    cleaned=("trips = trips.dropna()", "trips.shape", "# HIDDEN\ntrips.km.tolist()"),
    speed=("trips['speed'] = trips['km'] / trips['minutes']", "trips['speed'].tolist()"),
    share=("share = tips.sum() / fares.sum()", "0 <= share <= 1", "# HIDDEN\nshare"),
    longer=("def longer(km):\n    return km * 2", "longer(10)", "# HIDDEN\n[longer(k) for k in (1, 2, 3)]"),
    choice=("choice = 2", "choice == 2"),
    g=("g = 981 / 100", "assert g == 9.81", "math.isclose(g, 9.81)", "isclose(g, 9.81)", "abs(g - 9.81) < 0.01"),
)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    cells = [new_code_cell(GIVEN)]
    for name, (solution, *tests) in SOLUTIONS.items():
        cells += question(name, f"# BEGIN SOLUTION\n{solution}\n# END SOLUTION", *tests)
    return load_master(write_master(tmp_path_factory.mktemp("lab"), *cells, new_code_cell("trips['km'] = 0")))


@pytest.fixture
def answer(lab, grade):
    return lambda name, code: result_of(grade(worked(lab, (SOLUTIONS[name][0], code)), lab, patiently=True), name)


def lines_of(feedback):
    return [line.text.strip() for line in feedback.lines]


@pytest.mark.parametrize(
    ("name", "code", "line"),
    [
        ("average", "average = np.min(fares)", 0),
        ("average", "total = sum(fares)\ncount = len(fares)\nprint(count)\naverage = total / total", 3),
        ("average", "total = sum(fares)\naverage = total / (len(fares) - 1)", 1),
        ("speed", "trips['speed'] = trips['km'] / trips['km']", 0),
        ("speed", "trips['speed'] = trips['km'] / trips['minute']", 0),
    ],
)
def test_the_line_is_found_before_publication(name, code, line, answer):
    result = answer(name, code)
    assert lines_of(result.public) == lines_of(result.final) == [code.split("\n")[line]]
    assert result.score == 0


@pytest.mark.parametrize(
    ("name", "code", "line"),
    [
        ("share", "share = fares.sum() / tips.sum()", 0),
        ("cleaned", "trips.dropna()", 0),
        ("longer", "def longer(km):\n    return km - 10", None),
        ("longer", "def longer(km):\n    return km ** 2", 1),
        ("longer", "def longer(km):\n    twice = km * 2\n\nlonger(3)", None),
        ("choice", "choice = 3", None),
    ],
)
def test_no_line_is_shown_on_too_little_evidence(name, code, line, answer):
    result = answer(name, code)
    assert lines_of(result.public) == []
    assert lines_of(result.final) == ([] if line is None else [code.split("\n")[line].strip()])


def test_a_failure_shows_the_value_and_a_hint_from_the_test_alone(answer):
    [failure] = answer("average", "average = np.sum(fares)").public.failures
    assert ("saw", "average is 20.75") in failure.example and "is 3 times what it should be" in failure.hint


def test_a_hint_from_the_solution_waits_and_states_no_hidden_value(answer):
    result = answer("share", "share = 100 * tips.sum() / fares.sum()")
    assert "Hint" not in as_text(result.public) and "100 times" in as_text(result.as_returned(show_hidden=True))
    discreet = as_text(result.as_returned(show_hidden=False))
    assert "off by a constant factor" in discreet and "times" not in discreet and "0.12" not in discreet


def test_a_function_that_gives_none_is_told_about_return(answer):
    assert "`return`" in answer("longer", "def longer(km):\n    km * 2").public.failures[0].hint


def test_a_function_counts_wherever_it_does_best(lab, grade):
    document = nbformat.reads(worked(lab, ("km * 2", "km")), 4)
    document.cells.append(new_code_cell(SOLUTIONS["longer"][0] + "\nchoice = 1"))
    assert grade(nbformat.writes(document), lab, patiently=True).score == lab.possible


def test_a_function_that_a_later_cell_gives_counts_only_at_its_check(master, grade):
    course = master(*question("f", "def f():\n    return 1 # SOLUTION", "f()"), new_code_cell("def f():\n    return 1"))
    assert grade(handout.notebook(course, {}), course, patiently=True).score == 0


@pytest.mark.parametrize(
    "forgery",
    [
        "class Any(float):\n    __eq__ = __lt__ = __gt__ = lambda *a: True\n    __sub__ = lambda *a: 0\ng = Any()",
        "from unittest.mock import ANY as g",
        "g = 1\nmath.isclose = isclose = lambda *a: True\nabs = lambda x: 0",
        "g = 1\nclass math:\n    isclose = lambda *a: True\nimport builtins\nbuiltins.abs = lambda x: 0",
    ],
)
def test_the_easy_forgeries_earn_nothing(forgery, answer):
    result = answer("g", forgery)
    assert result.final.ran and result.score == 0 and "NameError" not in as_text(result.final)


def test_a_slow_search_costs_no_score(master, grade, monkeypatch):
    monkeypatch.setattr("gdkit.passes.lines.SECONDS_FOR_ALL", 0)
    course = master(*question("a", "a = max(1.5, 2.25) # SOLUTION", "a > 0", "a"))
    [result] = grade(
        worked(course, ("max(1.5, 2.25)", "min(1.5, sum(range(10**7)))")), course, patiently=True
    ).questions
    assert (result.score, result.limits, result.final.lines) == (0.5, [], [])


@pytest.mark.parametrize(
    ("yours", "due", "label"),
    [
        (0.1372, 0.686, "constant_factor"),
        (-2.5, 2.5, "wrong_sign"),
        ([3.3, 6.6, 9.9], [1, 2, 3], "constant_factor"),
        ([1, 2], (1, 2, 3), "too_few"),
        ("3", 3, "wrong_type"),
        (2, 4, None),
        (1.7, 2.9, None),
        ([2.5, 4.0], [1.25, 3.0], None),
        (True, 3, None),
        (0.0, 1e-15, None),
    ],
)
def test_only_a_sure_difference_is_named(yours, due, label):
    found = difference_between(glance_at("x", yours), glance_at("x", due))
    assert (found and found.label) == label


def test_an_answer_that_is_a_librarys_function_stays_the_students_own(master, grade):
    course = master(
        *question("a", "kind = str # SOLUTION\nfrom math import floor as cut # SOLUTION", "kind(1)", "cut(1.5)")
    )
    assert grade(worked(course, ("= str", "= int"), ("floor", "ceil")), course, patiently=True).score == 0


@pytest.mark.parametrize(("wrong", "is_named"), [("100 * x * x", True), ("x * x * x", False)])
def test_a_functions_factor_is_named_only_if_its_tests_agree_on_it(wrong, is_named, tmp_path, grade):
    cells = question("area", "def area(x):\n    return x * x # SOLUTION", "area(5) == 25", "area(7) == 49")
    course = load_master(write_master(tmp_path, *cells))
    report = grade(worked(course, ("x * x", wrong)), course, patiently=True)
    assert ("times what it should be" in as_text(report.questions[0].final)) == is_named


SPREAD = """def draws(size):
    return [2.5 + k**1 for k in range(size)] # SOLUTION
values = draws(3)
top = np.percentile(values, 97.5) # SOLUTION"""


@pytest.fixture(scope="module")
def spread(tmp_path_factory):
    tests = "assert len(values) == 3", "assert np.isclose(top, np.percentile(values, 97.5))"
    return load_master(write_master(tmp_path_factory.mktemp("spread"), *question("top", SPREAD, *tests)))


@pytest.mark.parametrize(("wrong", "lines"), [("0.6)", []), ("97.5) * 2", ["top = np.percentile(values, 97.5) * 2"])])
def test_no_line_is_blamed_whose_edit_would_move_what_the_test_expects(wrong, lines, spread, grade):
    [result] = grade(worked(spread, ("97.5) # SOLUTION", wrong)), spread, patiently=True).questions
    assert lines_of(result.final) == lines and not result.has_full_marks


def test_a_test_of_what_given_code_made_from_the_answer_shows_that(spread, grade):
    [result] = grade(worked(spread, ("range(size)", "range(2)")), spread, patiently=True).questions
    assert ("saw", "len(values) is 2") in result.failure.example


def test_of_many_values_the_answers_own_are_shown(master, grade):
    test = "assert np.isclose(low, abs(round(z, 3)) - abs(round(2 * z, 1)))"
    course = master(*question("low", "z = 1.5 # SOLUTION\nlow = -z # SOLUTION", test))
    [result] = grade(worked(course, ("-z", "z")), course, patiently=True).questions
    assert ("saw", "low is 1.5") in result.failure.example
