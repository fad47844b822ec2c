"""Where an answer counts, and what each pass may add to its score, on notebooks of a few lines."""

from textwrap import indent

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.course import load_master
from gdkit.passes.attempt import is_same_outcome
from gdkit.running.outcomes import Error, Outcome
from support import as_text, cells, course_with, result_of, write
from support.masters import question, worked, write_master

TWICE = '''
from hypothesis import strategies as st
from gdkit.authoring import Case, listed

def twice(x):
    """Return twice x."""
    return 2 * x

inputs = st.fixed_dictionaries(dict(x=st.integers(1, 9)))
EXAMPLES = [Case(dict(x=3)), Case(dict(x=4))]
POINTS = dict(examples=1, arguments=0, negative=2, large=4, reference=8)

@listed()
def negative():
    "Works below 0"
    return [Case(dict(x=-50))]

@listed(hidden=True)
def large():
    "Works on large numbers"
    return [Case(dict(x=1000))]
'''
CHECK = 'grader.check("twice")'
RIGHT = "def twice(x):\n    return 2 * x"


def right_but(condition, then="return 0"):
    return f"def twice(x):\n    if {condition}:\n        {then}\n    return 2 * x"


@pytest.fixture(scope="module")
def one_function(tmp_path_factory):
    return course_with(tmp_path_factory.mktemp("file"), {"twice.py": TWICE}, questions=["twice.py"], one_edit_credit=0)


@pytest.fixture(scope="module")
def with_credit(tmp_path_factory):
    return course_with(tmp_path_factory.mktemp("file"), {"twice.py": TWICE}, questions=["twice.py"])


ONCE_IT_IS_READY = right_but("x == BAD")
ONCE_THE_FILE_IS_THERE = right_but("x < 0 and not __import__('os').path.exists('ready')")
FUNCTIONS = {
    "right at its check": ([RIGHT, CHECK, "twice = None"], 15),
    "right at the end": ([right_but("x"), CHECK, RIGHT], 15),
    "right at check_all": ([RIGHT, "grader.check_all()", "twice = None"], 15),
    "right at check_all, below its own check": ([CHECK, RIGHT, "grader.check_all()", "twice = None"], 15),
    "right only where nothing checks it": ([CHECK, RIGHT, "twice = None"], 0),
    "the better of two": ([right_but("x < 0"), CHECK, right_but("x > 99"), CHECK, right_but("x")], 13),
    "the same code, once its constant is set": ([ONCE_IT_IS_READY, CHECK, "BAD = 0.5"], 15),
    "the same code, failing another check": (["BAD = -50", ONCE_IT_IS_READY, CHECK, "BAD = 0.5"], 15),
    "the same code, right at last in secret": (["BAD = 1000", ONCE_IT_IS_READY, CHECK, "BAD = 0.5"], 15),
    "the same code, once its file is there": ([ONCE_THE_FILE_IS_THERE, CHECK, "open('ready', 'w').close()"], 15),
    "used again below an endless experiment": (
        ["BAD = -50", ONCE_IT_IS_READY, "while True: twice(1)", "BAD = twice(0.25)"],
        15,
    ),
    "other code, with the same public failure": ([right_but("x < 0 or x > 99"), CHECK, right_but("x < 0")], 13),
    "the same public results, and better in secret": ([right_but("x > 99"), CHECK, RIGHT], 15),
    "a crash before the hidden cases": ([right_but("x < 0", "__import__('os')._exit(0)")], 1),
    "a crash below a version that fails in secret": (
        [right_but("x > 99"), CHECK, right_but("x < 0", "__import__('os')._exit(0)")],
        11,
    ),
}


@pytest.mark.parametrize(("sources", "score"), FUNCTIONS.values(), ids=FUNCTIONS)
def test_a_function_counts_where_it_does_best(sources, score, one_function, grade):
    assert grade(cells(*sources), one_function).score == score


HOPELESS = "def twice(x):\n    return {{3: 6, 4: 8, {}}}.get(x)"
SLIP = "def twice(x):\n    return 3 * x"
SQUARE = "def twice(x):\n    return x * x"
SQUARE_BEYOND_AN_EDIT = "from math import prod\ndef twice(x):\n    return prod(x for _ in 'ab')"


@pytest.mark.parametrize(
    ("versions", "score"),
    [
        ([SLIP], 7.5),
        ([HOPELESS.format("-50: -100")], 3),
        ([HOPELESS.format("-50: -100"), SLIP], 7.5),
        ([SLIP, HOPELESS.format("-50: -100")], 7.5),
        ([HOPELESS.format("-50: -100, 1000: 2000"), SLIP], 7.5),
        ([HOPELESS.format("-50: -100"), "def twice(x):\n    return"], 3),
        (["def twice(x):\n    return 2 * abs(x)", SLIP], 14),
        ([HOPELESS.format("-50: -100"), HOPELESS.format("5: 5")], 3),
        ([SQUARE_BEYOND_AN_EDIT], 0),
        ([SQUARE, SQUARE_BEYOND_AN_EDIT], 7.5),
        ([SQUARE_BEYOND_AN_EDIT, SQUARE], 7.5),
    ],
    ids=range(11),
)
def test_the_credit_for_a_slip_counts_in_the_choice(versions, score, with_credit, grade):
    assert grade(cells(*(cell for each in versions for cell in (each, CHECK))), with_credit).score == score


@pytest.mark.parametrize(("if_large", "score"), [("2 * x + 1", 0), ("2 * x", 9.5)])
def test_an_edit_earns_credit_only_if_it_passes_the_hidden_checks_too(if_large, score, with_credit, grade):
    answer = f"def twice(x):\n    if x < 9:\n        return x * x\n    return {if_large}"
    assert grade(cells(answer), with_credit).score == score


def test_an_edit_that_breaks_a_hidden_check_earns_no_credit(with_credit, grade):
    assert grade(cells("def twice(x):\n    return 3 * x - [1000].count(x) * 1000"), with_credit).score == 4


@pytest.mark.parametrize(
    ("answer", "below"),
    [
        ("TWO = 2\ndef twice(x):\n    return TWO + x", "twice = TWO = None"),
        ("from operator import pos\ndef twice(x):\n    return 2 + pos(x)", "twice = pos = None"),
    ],
    ids=["a constant", "an import"],
)
def test_the_edit_is_tried_with_the_names_that_stood_at_the_check(answer, below, with_credit, grade):
    assert grade(cells(answer, CHECK, below), with_credit).score == 7.5


def test_an_answer_that_the_second_run_lacks_keeps_only_its_public_checks(tmp_path, grade):
    write(tmp_path, {"twice.py": TWICE, "secret.txt": ""})
    placed = new_markdown_cell('<< question("twice.py") >>')
    course = load_master(write_master(tmp_path, placed, config="autograder_files: [secret.txt]"))
    only_in_public = "import os\nif not os.path.exists('secret.txt'):\n"
    upload = cells(only_in_public + indent(right_but("x"), "    "), CHECK, only_in_public + indent(RIGHT, "    "))
    checks = result_of(grade(upload, course), "twice").checks
    assert {check.name: check.passed for check in checks} == dict(
        examples=True, negative=True, large=False, reference=False
    )


@pytest.mark.parametrize(
    ("names", "counted"),
    [
        (["a.ipynb", "gradient_descent.ipynb", "z.ipynb"], 1),
        (["a.ipynb", "sample_1_gradient_descent.ipynb", "z.ipynb"], 1),
        (["sample_1_gradient_descent.ipynb", "work/gradient_descent.ipynb"], 1),
    ],
)
def test_a_tie_goes_to_the_handouts_name(names, counted, one_function, grade):
    names = [name.replace("gradient_descent.ipynb", one_function.outline.notebook) for name in names]
    report = grade({name: cells(f"{RIGHT} + {k} - {k}") for k, name in enumerate(names)}, one_function)
    assert report.graded_file == names[counted] and sorted(report.versions) == sorted(names)


def test_the_best_of_several_files_counts_and_copies_count_once(one_function, grade):
    files = {"a.ipynb": cells(right_but("x > 99")), "b.ipynb": cells(RIGHT), "c.ipynb": cells(RIGHT, "1")}
    report = grade(files, one_function)
    assert (report.score, report.versions) == (15, ["a.ipynb", "b.ipynb"])
    assert grade({"a.ipynb": cells(RIGHT), "b.ipynb": cells(RIGHT, "1")}, one_function).versions == []


def test_outcomes_are_alike_by_their_values_or_by_where_they_raised():
    errors = [Error(kind, "at 0x1", line) for kind in ("KeyError", "TypeError") for line in ("a", "b")]
    outcomes = [*(Outcome(error=error) for error in errors), Outcome(), Outcome(1), Outcome(2), Outcome(float("nan"))]
    for one in outcomes:
        assert [other for other in outcomes if is_same_outcome(one, other)] == [one]
    assert is_same_outcome(outcomes[0], Outcome(error=Error("KeyError", "at 0x2", "a")))
    assert is_same_outcome(Outcome(float("nan")), Outcome(float("nan"))) and is_same_outcome(Outcome(1), Outcome(1.0))


PAIR = "low = 1 # SOLUTION\nhigh = 2 # SOLUTION"
STARTED = (
    '# BEGIN SOLUTION NO PROMPT\nnames = ["a"]\n# END SOLUTION\n""" # BEGIN PROMPT\nnames = [...]\n"""; # END PROMPT'
)
IN_PLACE = "# BEGIN SOLUTION\nsizes.sort()\n# END SOLUTION"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("lab"), {"secret.txt": ""})
    blocks = [
        new_code_cell("sizes = [2, 1]"),
        *question("pair", PAIR, "low != 0", "high != 0", config="points: 2"),
        *question("started", STARTED, "len(names)"),
        *question("in_place", IN_PLACE, "len(sizes)"),
        *question("whole", "whole = 6 # SOLUTION", "whole > 0", "# HIDDEN\nwhole", config="all_or_nothing: true"),
        *question("half", "def half(x):\n    return x / 2 # SOLUTION", "half(3)", "# HIDDEN\nhalf(5)"),
    ]
    return load_master(write_master(folder, *blocks, config="autograder_files: [secret.txt]"))


@pytest.mark.parametrize(
    ("name", "old", "new", "score"),
    [
        ("pair", "high = 2", "high = ...", 1),
        ("pair", "low = 1", "low = ...", 1),
        ("pair", "high = 2", "high = ...\nhigh = 2", 2),
        ("pair", "high = 2", "high = 2\nhigh = ...", 1),
        ("pair", "high = 2", "high = len([...])", 2),
        ("started", 'names = ["a"]', "names = [...]", 0),
        ("started", 'names = ["a"]', "names = [...]\nprint('later')", 0),
        ("started", 'names = ["a"]', "names = [...]\nnames = ['b']", 1),
        ("started", 'names = ["a"]', "names = list([...])", 1),
        ("started", 'names = ["a"]', "names = [(...,)]", 1),
        ("in_place", "sizes.sort()", "...", 0),
        ("in_place", "sizes.sort()", "...\nsizes.sort()", 1),
        ("whole", "whole = 6", "whole = 7", 0),
        ("half", "return x / 2", "return 1.5", 0.5),
        ("half", "def half", "import os\nif not os.path.exists('secret.txt'):\n  def half", 0),
    ],
)
def test_a_masters_answer_earns_what_its_tests_show_unless_it_is_blank(name, old, new, score, lab, grade):
    report = grade(worked(lab, (old, new)), lab)
    assert {each.name: each.score for each in report.questions if not each.has_full_marks or each.name == name} == {
        name: score
    }


@pytest.mark.parametrize(
    ("steps", "score"), [("6*", 1), ("6*7", 1), ("7*6*", 1), ("6*7*", 0), ("6?7*", 1), ("7?6*", 0), ("7*6?7", 1)]
)
def test_a_value_counts_at_its_own_check_before_any_check_all(steps, score, lab, grade):
    checks = {"?": 'grader.check("whole")', "*": "grader.check_all()"}
    assert grade(cells(*(checks.get(step, f"whole = {step}") for step in steps)), lab).score == score


@pytest.mark.parametrize(("check", "is_told"), [("", True), ('grader.check("whole")', False)])
def test_a_value_that_fails_without_its_check_is_told_to_put_that_back(check, is_told, lab, grade):
    result = result_of(grade(cells("whole = -6", check), lab), "whole")
    for feedback in (result.public, result.final):
        assert ('no `grader.check("whole")`' in as_text(feedback)) == is_told


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("3 * x", "x + x + x + 1e-9", True),
        ("3 * x", "4 * x", False),
        ("1e-12 + 0 * x", "-1e-12 + 0 * x", True),
        ("str(x)", "f'{x}'", True),
        ("str(x)", "'a'", False),
        ("None", "None", False),
        ("x / 0", "x / 0", False),
    ],
)
def test_answers_fail_alike_if_their_wrong_results_agree_and_tell_something(one, other, are_alike, one_function, grade):
    first, second = (
        result_of(grade(cells(f"def twice(x):\n    return {each}"), one_function), "twice").wrong_results
        for each in (one, other)
    )
    assert (bool(first) and first == second) == are_alike
