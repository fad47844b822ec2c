"""An instructor's own questions are graded rightly, whatever their results are made of."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from autograder.audit import Answer, Graded, grade_answer, read_answers
from autograder.building import build, handout
from autograder.course import load_course, read_course
from autograder.problems import Problem
from gdkit.judging.cases import Case
from gdkit.judging.judges import Wrong, by_position, equal, in_order
from gdkit.values.comparing import Tolerance
from gdkit.values.packing import as_a_judge_gets_it
from support import BIN, IMAGE, ROOT, as_text, course_with, gdlab, run, scores_in, table, write
from support.questions import LIST, question

OWN = load_course(ROOT / "tests/data/questions/otter_config.json")
EXAMPLE = load_course(ROOT / "examples/classification/otter_config.json")


@pytest.mark.parametrize("course", [OWN, EXAMPLE], ids=["tests", "example"])
@pytest.mark.usefixtures("no_search")
def test_every_labelled_answer_is_graded_rightly(course, sandbox):
    graded = [Graded(each, grade_answer(each, course, sandbox)) for each in read_answers([], course)]
    assert {each.answer.question for each in graded} == set(course.questions)
    assert [str(each.answer) for each in graded if not each.is_graded_rightly or each.is_misnamed] == []


SERIES = pd.Series([1, 2], ["a", "b"])


@pytest.mark.parametrize(
    ("judge", "expected", "right", "wrong"),
    [
        (equal, "a" * 300 + "b", "a" * 300 + "b", "a" * 300 + "c"),
        (equal, 10**20, 10**20, 10**20 + 1),
        (equal, True, np.True_, 1),
        (equal, [1.5, np.nan], (1.5, float("nan")), [1.5, 0]),
        (equal, {1, 2}, frozenset([2, 1]), {1}),
        (equal, dict(a=1, b=[2]), dict(b=(2,), a=1.0), dict(a=1, b=[2], c=0)),
        (equal, SERIES, SERIES[::-1], SERIES.set_axis(["b", "a"])),
        (in_order, *[SERIES.set_axis(["a", np.nan])] * 2, SERIES),
        (in_order, SERIES, SERIES * 1.0, SERIES[::-1]),
        (in_order, (SERIES, 2), [SERIES, 2], (SERIES[::-1], 2)),
        (by_position, SERIES, SERIES.set_axis([7, 8]), SERIES[::-1]),
    ],
)
def test_values_are_compared_as_what_they_are(judge, expected, right, wrong):
    case = Case({}, expected)
    case.tolerance = 1e-9 if case.is_numeric else Tolerance(1e-9)
    judge(case, as_a_judge_gets_it(right))
    with pytest.raises(Wrong):
        judge(case, as_a_judge_gets_it(wrong))


def test_an_integer_is_shown_as_one_and_a_large_one_must_be_exact(answer_to):
    result = answer_to(question("return 10**9 * sum(v)"), "def f(v): return 10**9 * sum(v) + 1")
    assert not result.final.passed and re.fullmatch(r"\d+", dict(result.failure.example)["expected"])


@pytest.mark.parametrize(("more", "passes"), [("", False), ("TOLERANCE = 1e-3", True)])
def test_the_tolerance_is_the_files_own(more, passes, answer_to):
    result = answer_to(question("return np.std(v)", more=more), "def f(v): return 1.0001 * np.std(v)")
    assert result.final.passed == passes


@pytest.mark.parametrize(
    ("body", "more", "junk"),
    [
        ("return [k / 1 for k in v]", "", "its first argument"),
        ("return sum(v)", "judge = lambda case, value: abs(value) == case.expected", "the negated result"),
        ("return sum(v)", "judge = lambda case, value: 0 <= value <= case.expected", "zeros"),
        ("return sum(v)", "judge = lambda case, value: value > 0", "a constant"),
    ],
)
def test_a_question_that_junk_passes_is_refused(body, more, junk, tmp_path):
    with pytest.raises(Problem, match=f"f.py, line 4: an answer that gives {junk} earns full marks"):
        course_with(tmp_path, {"f.py": question(body, more=more)}, questions=["f.py"])
    assert course_with(tmp_path, {"f.py": question(body, more=f"{more}\nALSO_RIGHT = [{junk!r}]")}, questions=["f.py"])


def test_a_change_deep_inside_an_argument_is_seen_and_an_error_is_no_change(answer_to):
    text = question("return sum(v['a'][0])", f"{LIST}.map(lambda v: dict(a=[v]))")
    assert answer_to(text, "def f(v): return v['a'][0].pop() + sum(v['a'][0])").label == "changes_argument"
    assert "changes" not in as_text(answer_to(text, "def f(v): return 1 / 0").final)


def test_a_mistake_that_is_right_on_some_inputs_is_named_and_a_junk_one_earns_nothing(answer_to):
    dropped = "{'a': sum(v), 'b': 1.5} if v[0] % 2 else {'a': sum(v)}"
    more = (
        f'@mistake\ndef dropped(v):\n    "No b."\n    return {dropped}\n@mistake\ndef same(v):\n    "No."\n    return v'
    )
    text = question("return {'a': sum(v), 'b': 1.5}", more=more)
    slip, junk = (answer_to(text, f"def f(v): return {body}") for body in (dropped, "v"))
    assert (slip.label, slip.score, junk.label, junk.score) == ("dropped", 5, "same", 0)


def test_scikit_learn_works_in_a_confined_worker(sandbox, tmp_path):
    course = course_with(tmp_path, {"f.py": question("return max(v)")}, questions=["f.py"], libraries=["scikit-learn"])
    source = """from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsRegressor
def f(v):
    KMeans(2, n_init=1).fit(np.eye(3))
    return KNeighborsRegressor(1, algorithm="brute", n_jobs=-1).fit(np.c_[v], v).predict([[99]])[0]"""
    assert grade_answer(Answer("f", True, "", None, source), course, sandbox).score == 10


@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        ("dict(price=4e5 * sum(v), tax=1e5 * v[0], share=v[1] / 90)", "f(v)", "f(v) | dict(share=0.05)"),
        ("2.5e9 * v[0], 1e9 * v[1], v[1] / 90", "f(v)", "[*f(v)[:2], 0]"),
        ("np.std(v) + 1, np.mean(v / np.float64(7) - np.mean(v) / 7)", "f(v)[0], 0", "f(v)[0], 1e-3"),
        ("pd.to_timedelta(pd.Series(v), 'D') / 7", "pd.Series([pd.Timedelta(days=k / 7) for k in v])", "pd.Series(v)"),
        ("pd.Series(v).value_counts()", "pd.DataFrame(dict(a=v)).value_counts()", "pd.Series(v)"),
    ],
)
def test_a_large_part_of_a_result_hides_no_other_and_equal_forms_pass(reference, right, wrong, answer_to):
    text = "import pandas as pd\n" + question(f"return {reference}")
    exact = f"def exact(v): return {reference}\ndef f(v): return "
    assert [answer_to(text, exact + body.replace("f(v)", "exact(v)")).final.passed for body in (right, wrong)] == [
        True,
        False,
    ]


def test_no_work_earns_nothing_from_an_easy_law_or_an_edit(answer_to):
    law = '@listed(lambda case, value: value < 10)\ndef small():\n    "Small"\n    return [Case(dict(v=[1, 2]))]'
    text = question("return np.mean(v)", more=law)
    assert [answer_to(text, f"def f(v): return {body}").score for body in ("0", "v", "np.mean(v)")] == [0, 0, 10]


@pytest.mark.parametrize(
    ("reference", "body", "label"),
    [
        ("sum(k > 4 for k in v)", "sum(k >= 4 for k in v)", ""),
        ("[np.nan, sum(v) / 2]", "[np.nan, -sum(v) / 2]", "wrong_sign"),
    ],
)
def test_whole_numbers_and_missing_values_get_no_false_hint(reference, body, label, answer_to):
    assert answer_to(question(f"return {reference}"), f"def f(v): return {body}").label == label


def test_a_type_error_in_a_mistake_is_named(tmp_path):
    wrong = '@mistake\ndef added(v):\n    "No."\n    return v + 1'
    with pytest.raises(Problem, match="f.py, line 11: TypeError"):
        course_with(tmp_path, {"f.py": question("return sum(v)", more=wrong)}, questions=["f.py"])


def test_a_question_may_be_called_model(answer_to):
    text = question("return max(v)", name="model")
    assert answer_to(text, "def model(v): return sorted(v)[-1]", "model").final.passed
    assert not answer_to(text, "", "model").answered


def test_a_type_hint_brings_its_import(tmp_path):
    text = "from typing import Any\n" + question("return max(v)").replace("(v):", "(v: Any):")
    course = course_with(tmp_path, {"f.py": text}, questions=["f.py"])
    assert "import Any" in handout.notebook(course, {}) and "import Any" in handout.solution_notebook(course)


def test_drawn_examples_are_readable(tmp_path):
    matrices = "hypothesis.extra.numpy.arrays(float, (2, 2), elements=st.floats(-5, 5))"
    text = "import hypothesis.extra.numpy\n" + question("return v @ v", matrices)
    for case in course_with(tmp_path, {"f.py": text}, questions=["f.py"]).questions["f"].cases["examples"]:
        numbers = case.arguments["v"].ravel().tolist()
        assert len(set(numbers)) > 1 and max(len(repr(number)) for number in numbers) < 8


def test_a_plain_notebook_holds_nothing_of_the_lesson():
    files = handout.handout_files(OWN)
    assert {"assignment.ipynb", "penguins.csv"} <= files.keys() and not any("lesson" in path for path in files)
    assert not re.search(r"(?i)gradient|\bsine\b|wave|load_data", files["assignment.ipynb"].decode())
    assert b"scipy==" in files["requirements.txt"]


def test_an_outline_places_the_questions_and_keeps_the_solution_back():
    blank, solution = handout.notebook(EXAMPLE, {}), handout.solution_notebook(EXAMPLE)
    texts = ["".join(cell["source"]) for cell in json.loads(blank)["cells"] if cell["cell_type"] == "markdown"]
    headings = re.findall(r"(?m)^#+ (.*)", "\n".join(texts))
    assert headings == [
        "Which birds migrate?",
        "The data",
        "Question 1: a first look (2 points)",
        "The model",
        "Question 2: the loss (7.5 points)",
        "Question 3: the classifier (11.5 points)",
        "Using it",
        "Question 4: choosing a threshold (4 points)",
        "Hand it in",
    ]
    assert "wasted tag" in solution and "wasted tag" not in blank


def test_a_solution_block_that_is_not_closed_stops_the_build(tmp_path):
    with pytest.raises(Problem, match="why.md, line 2: this looks like a solution"):
        course_with(tmp_path, {"why.md": "Why?\n<!-- BEGIN SOLUTION -->\nBecause."}, questions=["gradient", "why.md"])


@pytest.fixture
def example(tmp_path):
    """A folder with the example's build and a filled notebook."""
    build(EXAMPLE, tmp_path)
    chosen = ("of all birds", "a sum", "Newton's method")
    answers = {each.question: each.source for each in read_answers([], EXAMPLE) if each.name in chosen}
    answers["log_loss"] = "from scipy.special import expit\n" + answers["log_loss"].replace(
        "1 / (1 + np.exp(-z))", "expit(z)"
    )
    return write(tmp_path, {"in/hw.ipynb": handout.notebook(EXAMPLE, answers)})


EXAMPLE_SCORES = dict(migrant_share=0, log_loss=3.75, Classifier=11.5)


def test_the_example_gets_equal_scores_from_gdlab_and_otter_run(example):
    gdlab("grade", "in", "-a", "autograder.zip", "--out", "out", "--allow-unconfined", cwd=example)
    run(BIN / "otter", "run", "-a", "autograder.zip", "in/hw.ipynb", cwd=example, env={"GDLAB_ALLOW_UNCONFINED": "1"})
    assert scores_in(example / "out/results/hw.json") == scores_in(example / "results.json") == EXAMPLE_SCORES


@pytest.mark.docker
def test_the_example_gets_them_from_otter_grade_too(example):
    run(BIN / "otter", "grade", "-n", "gdlab-example", "-a", "autograder.zip", *IMAGE, "in", cwd=example, check=True)
    row = table(example / "final_grades.csv")[1]
    assert {name: float(row[name]) for name in EXAMPLE_SCORES} == EXAMPLE_SCORES


def test_changing_an_argument_is_not_blamed_where_it_is_allowed(answer_to):
    text = question("return max(v) - min(v)", more="POINTS = dict(arguments=0)")
    result = answer_to(text, "def f(v):\n    v.sort()\n    return v[-1] - v[len(v) > 3]")
    assert not result.final.passed and "changes the data" not in as_text(result.final) + as_text(result.public)


@pytest.mark.parametrize(("inputs", "limit"), [("st.integers(0, 10**5)", 12570), ("st.floats(0, 1)", 0.37)])
def test_a_number_that_the_reference_compares_with_is_tried(inputs, limit, answer_to):
    text = f"LIMIT = {limit}\n" + question("return 'high' if v >= LIMIT else 'low'", inputs)
    sources = [f"def f(v): return 'high' if v {sign} {limit} else 'low'" for sign in (">=", ">")]
    assert [answer_to(text, source).final.passed for source in sources] == [True, False]


@pytest.mark.parametrize(
    ("reference", "passes"),
    [("np.mean(v) if v else np.nan", False), ("np.mean(v) if v else float('inf')", False), ("np.mean(v)", True)],
)
@pytest.mark.filterwarnings("ignore:Mean of empty slice")
def test_nan_is_due_only_where_the_reference_means_it(reference, passes, answer_to):
    text = question(f"return {reference}", "st.lists(st.integers(1, 9), max_size=4)")
    assert answer_to(text, "def f(v): return sum(v) / len(v)").final.passed == passes


def test_a_guard_against_rounding_is_no_threshold(answer_to):
    text = question("return 0.0 if abs(v) <= 1e-12 else 1 / v", "st.floats(-5, 5)")
    assert answer_to(text, "def f(v): return 1 / v if v else 0.0").final.passed


def test_two_questions_may_share_their_examples(tmp_path):
    files = {
        f"{name}.py": question(f"return {name[2:]}(v)", more="from both import EXAMPLES", name=name)
        for name in ("mymin", "mymax")
    }
    shared = "from gdkit.authoring import examples\nEXAMPLES = examples(dict(v=[1, 2]), dict(v=[5, 3]))"
    course = course_with(tmp_path, files | {"both.py": shared}, questions=list(files))
    assert [each.cases["examples"][0].expected for each in course.questions.values()] == [1, 2]


def test_a_file_that_the_zip_would_lack_is_refused(tmp_path):
    files = {"f.py": "from pathlib import Path\nf = len(Path(__file__).with_name('a.csv').read_text())", "a.csv": "abc"}
    with pytest.raises(Problem, match="List a data file"):
        course_with(tmp_path, files, questions=["f.py"])


def test_the_order_of_a_numbered_table_is_offered_stated_and_hinted(answer_to, tmp_path):
    text = "import pandas as pd\n" + question("return pd.DataFrame(dict(a=v, b=list(map(str, v))))")
    reversed_rows = "def f(v): return pd.DataFrame(dict(a=v[::-1], b=list(map(str, v[::-1]))))"
    assert answer_to(f"{text}judge = any_order", reversed_rows).final.passed
    assert answer_to(text, reversed_rows).label == "wrong_order"
    assert "`judge = any_order`" in gdlab("build", cwd=tmp_path).stdout
    assert "order of the table's rows counts" in (tmp_path / "dist/assignment.ipynb").read_text()


@pytest.mark.parametrize(
    ("body", "more"),
    [
        ("return float(LINKS[0] @ v[:2])", ""),
        ("return float(v[0] @ v[1])", "def use(answer, v): return answer([LINKS[0], np.array(v[:2])])"),
    ],
)
def test_a_cut_out_that_differs_from_its_file_is_refused(body, more, tmp_path):
    text = question(body, more=f"LINKS = np.ones((2, 2))\nnp.fill_diagonal(LINKS, 0)\n{more}")
    with pytest.raises(Problem, match="f.py, line 8: `LINKS` is not the same in the copy"):
        build(course_with(tmp_path, {"f.py": text}, questions=["f.py"]), tmp_path / "dist")


def test_a_zip_whose_inputs_hold_a_defaultdict_opens(tmp_path):
    build(course_with(tmp_path, {"top.py": OWN.questions["top"].file.text}, questions=["top.py"]), tmp_path / "dist")
    assert list(read_course(tmp_path / "dist/autograder.zip").questions) == ["top"]


@pytest.mark.parametrize(
    ("name", "position", "line"), [("once", 0, "if n > 1:"), ("once", 1, "return Flase"), ("some", 0, "return n == 1")]
)
def test_any_comparison_and_a_misspelt_name_are_found(name, position, line, sandbox):
    answer = [each for each in read_answers([], OWN) if each.question == name][position]
    assert [each.text.strip() for each in grade_answer(answer, OWN, sandbox).final.lines] == [line]


@pytest.mark.parametrize(
    ("body", "answer", "untrue"),
    [
        ("return sum(v)", "10**400", "one number"),
        ("return dict(a=sum(v))", "object()", "Other"),
        ("return np.r_[1.0, v]", "np.r_[0.0, v]", "fraction"),
        ("return np.c_[1e5 * np.array(v), np.array(v) / 90]", "np.c_[1e5 * np.array(v), 0 * np.array(v)]", "close"),
    ],
)
def test_feedback_says_only_what_was_seen(body, answer, untrue, answer_to):
    result = answer_to(question(body), f"def f(v): return {answer}")
    assert not result.final.passed and untrue not in as_text(result.final)


def test_an_empty_array_does_not_stop_the_diagnosis(answer_to):
    text = question("return float(np.sum(v))", "st.lists(st.integers(1, 9), max_size=3).map(np.array)")
    assert answer_to(text, "def f(v): return np.sum(v) / max(len(v), 1)").label == "extra_division"


@pytest.mark.parametrize("result", ["{{{}: x for x in v}}", "pd.Series(v, [{} for x in v])", "{{{} for x in v}}"])
def test_a_label_that_is_a_float_may_differ_by_rounding(result, answer_to):
    text = "import pandas as pd\n" + question(f"return {result.format('x / 30')}")
    answers = [f"def f(v): return {result.format(label)}" for label in ("x * 0.1 / 3", "x / 30 + 1e-6")]
    assert [answer_to(text, source).final.passed for source in answers] == [True, False]
