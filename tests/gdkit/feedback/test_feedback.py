"""Feedback is true, points at the line, and gives fair credit."""

import pytest
import tomllib

from autograder.grading.formats import to_gradescope
from gdkit.feedback.diagnosis import is_a_known_slip
from gdkit.running.outcomes import Outcome
from gdkit.values.packing import Packer
from support import COURSE, HALVED_GRADIENT, NAMES, RIGHT, ROOT, as_text, cells, course_with, result_of, with_first_line
from support.kernels import checks_in_a_kernel

MISJUDGED = tomllib.loads((ROOT / "tests/data/misjudged.toml").read_text())


@pytest.fixture
def result(grade):
    return lambda name, *sources: result_of(grade(cells(*sources)), name)


@pytest.mark.parametrize("due", MISJUDGED.values(), ids=MISJUDGED)
def test_answers_that_are_easy_to_misjudge(due, result):
    found = result(due["question"], due["source"])
    assert [failure.label for failure in found.final.failures] == due["labels"], as_text(found.final)
    share, lines = round(found.score / found.possible, 3), [line.number for line in found.final.lines]
    assert share == due["share"] if "share" in due else share < 1
    assert lines == due.get("lines", lines)


GRADIENTS = [
    """def gradient(w, x, y):
    pull = {k} * (model(w, x) - y) * {cos}
    return np.array([np.{mean}(pull * x), np.{mean}(pull)])""",
    """def gradient(w, x, y):
    d0 = np.{mean}({k} * (model(w, x) - y) * {cos} * x)
    d1 = np.{mean}({k} * (model(w, x) - y) * {cos})
    return [d0, d1]""",
    """def gradient(w, x, y):
    first = np.{mean}(x * {cos} * model(w, x)) * {k} - np.{mean}(y * x * {cos} * {k})
    return first, ({k} * {cos} * np.sin(w[0] * x + w[1]) - y * {k} * {cos}).{mean}()""",
]


@pytest.mark.parametrize(
    ("slip", "score"),
    [(dict(k=-2), 10), (dict(k=1), 11.5), (dict(k=7), 11.5), (dict(mean="sum"), 11.5), (dict(cos=1), 10)],
    ids=str,
)
def test_one_slip_earns_one_score_however_it_is_spelt(slip, score, result):
    parts = dict(k=2, mean="mean", cos="np.cos(w[0] * x + w[1])") | slip
    assert [result("gradient", each.format(**parts)).score for each in GRADIENTS] == [score] * 3


@pytest.mark.parametrize("name", NAMES)
def test_every_classic_mistake_is_known_by_its_results_alone(name):
    question = COURSE.questions[name]
    for mistake in question.mistakes:
        trials = []
        for check, case in question.queue(hidden=False) + question.queue(hidden=True):
            value = mistake.predict(case)
            trials.append(
                question.trial(check, case, Outcome(Packer().pack(case.expected if value is None else value)))
            )
        is_a_constant = mistake.label == "same_point_twice"
        assert is_a_known_slip(question, trials) == (mistake.is_a_slip and not is_a_constant), mistake.label


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("line_search", "lambda loss, w, direction, step_sizes: step_sizes[0]"),
        ("gradient_descent", "lambda grad, w_0, lr, nepochs: [w_0] * (nepochs + 1)"),
        ("partial_derivative", "lambda f, point, var_idx, h: 0"),
        ("gradient", "lambda w, x, y: [6, 2] if len(x) == 1 else [-5, -2]"),
    ],
)
def test_junk_gets_no_credit_though_a_mistake_gives_the_same(name, body, result):
    found = result(name, f"{name} = {body}")
    assert found.score == sum(check.points for check in found.checks if check.passed)


def test_no_line_is_shown_where_two_would_do_equally(result):
    source = """def gradient(w, x, y):
    outer = -2 * (y - model(w, x))
    inner = -np.cos(w[0] * x + w[1])
    return [np.mean(outer * inner * x), np.mean(outer * inner)]"""
    assert result("gradient", source).final.lines == []


def test_with_hidden_results_kept_back_the_missing_points_are_explained(result):
    found = result("gradient", with_first_line("gradient", "x, y = x[:2000], y[:2000]"))
    text = as_text(found.as_returned(show_hidden=False))
    assert "took the missing points" in text and "will run" not in text and "expected" not in text


def test_a_hint_stands_under_the_example_that_shows_it(result):
    first, second = result("minibatches", MISJUDGED["two_mistakes"]["source"]).final.failures
    assert "UnboundLocalError" in dict(first.example)["raised"]
    assert dict(second.example)["and"].startswith("dataset became")
    [shape] = result("minibatch_descent", MISJUDGED["row_for_each_batch"]["source"]).final.failures
    assert f"it is {len(eval(dict(shape.example)['yours']))} rows of" in shape.hint


def test_a_series_for_a_number_is_described_by_its_shape(result):
    source = "def avg_sq_loss(w, x, y):\n    return pd.DataFrame(dict(square=(y - model(w, x)) ** 2)).mean()"
    assert "should be one number, and it is a list of 1 number" in result("avg_sq_loss", source).failure.hint


def test_a_line_goes_by_the_name_that_it_sets_and_not_by_its_loops_variable(result):
    source = "linear_gradient = lambda x, y, params: [2 * (params[0] * x + params[1] + y) * k for k in (x, 1)]"
    assert "this line of `linear_gradient`" in result("linear_gradient", source).final.pointer


def test_an_estimate_is_refused_in_the_notebook_already(result):
    assert "calculus" in as_text(result("gradient", MISJUDGED["central_difference"]["source"]).public)


def test_the_line_is_quoted_and_the_edit_is_not(result):
    helper = "def pull(w, x, y):\n    angle = w[0] * x + w[1]\n    return 2 * (np.sin(angle) + y) * np.cos(angle)"
    answer = "def gradient(w, x, y):\n    return [np.mean(pull(w, x, y) * x), np.mean(pull(w, x, y))]"
    due = "of `pull`, where one small change is enough:\n        return 2 * (np.sin(angle) + y) * np.cos(angle)"
    found = result("gradient", helper, answer)
    assert due in as_text(found.public) and due in as_text(found.final)
    assert "- y" not in as_text(found.final)
    [check] = checks_in_a_kernel("gradient", [helper, answer])
    assert check["text"] == as_text(found.public)


def test_two_mistakes_get_no_line_and_no_credit(result):
    source = RIGHT["gradient"].replace("-2 *", "2 *").replace("np.mean(by_angle)])", "np.sum(by_angle)])")
    found = result("gradient", source)
    assert not found.final.lines
    assert found.score == sum(check.points for check in found.checks if check.passed)


ENDLESS = {
    "an edit's while": """def gradient_descent(grad, w_0, lr, nepochs):
    path, t = [w_0], 0
    while t < nepochs:
        w = path[-1]
        path.append(w - lr(t) * grad(w_0))  # here
        t += 1
    return path""",
    "a helper's while": """def upto(count, step):
    t = 0
    while t < count:
        yield t
        t += step
def gradient_descent(grad, w_0, lr, nepochs):
    path = [w_0]
    for t in [t for t in upto(nepochs, 1)]:
        w = path[-1]
        path.append(w - lr(t) * grad(w_0))  # here
    return path""",
    "a for over a growing list": """def gradient_descent(grad, w_0, lr, nepochs):
    path = [w_0]
    for t, w in enumerate(path):
        if t < nepochs:
            path.append(w - lr(t) * grad(w_0))  # here
    return path""",
    "recursion": """def gradient_descent(grad, w_0, lr, nepochs):
    if nepochs == 0:
        return [w_0]
    path = gradient_descent(grad, w_0, lr, nepochs)  # here
    return path + [path[-1] - lr(nepochs - 1) * grad(path[-1])]""",
}


@pytest.mark.parametrize("source", ENDLESS.values(), ids=ENDLESS)
def test_endless_edits_are_stopped_by_a_count_and_not_by_the_clock(source, result, monkeypatch):
    monkeypatch.setattr("gdkit.running.caller.MAX_CRASHES", 1)
    [line] = result("gradient_descent", source).final.lines
    assert line.text.endswith("# here")


def test_a_hidden_failure_gets_its_line_only_after_publication(result):
    found = result("gradient", with_first_line("gradient", "x, y = x[:2000], y[:2000]"))
    assert found.public.passed and not found.public.lines
    assert [line.text.strip() for line in found.final.lines] == ["x, y = x[:2000], y[:2000]"]


@pytest.mark.parametrize(("share", "score"), [(0, 5), (0.5, 11.5), (0.25, 8.25)])
def test_one_edit_earns_back_the_set_share(share, score, grade, tmp_path):
    found = result_of(grade(cells(HALVED_GRADIENT), course_with(tmp_path, one_edit_credit=share)), "gradient")
    assert found.score == score
    assert ("gets back" in as_text(found.final)) == bool(share)


@pytest.mark.parametrize(
    ("name", "reshape", "label"),
    [
        ("avg_sq_loss", "np.array([{}])", "wrong_form"),
        ("line_search", "[{}]", "wrong_form"),
        ("grid_search", "{}.reset_index()", "wrong_columns"),
        ("grid_search", "{}.to_numpy().tolist()", "not_a_dataframe"),
    ],
)
def test_a_slip_of_form_costs_one_check(name, reshape, label, result):
    found = result(name, RIGHT[name], f"exact = {name}\n{name} = lambda *a: {reshape.format('exact(*a)')}")
    assert [check.name for check in found.checks if not check.passed] == ["examples"]
    assert found.label == label


def test_a_picture_of_a_hidden_input_stays_hidden(grade):
    clipped = RIGHT["gradient_descent"].replace("range(nepochs)", "range(min(nepochs, 50))")
    report = grade(cells(clipped))
    assert ["<img" in str(to_gradescope(report, show_hidden)) for show_hidden in (True, False)] == [True, False]


SLOPE = (
    "def gradient(w, x, y{}):\n    pull = {} * np.cos(w[0] * x + w[1])\n    return [np.mean(pull * x), np.mean(pull)]"
)
ERROR = "(model(w, x) - y)"
HELPER = "def error(w, x, y):\n    return model(w, x) - y"
ONE_EDIT_AWAY = {
    "a constant that feeds another": ["POWER = 3\nSLOPE = POWER", SLOPE.format("", f"SLOPE * {ERROR} ** (POWER - 1)")],
    "a helper with a loop and an attribute": [
        SLOPE.format("", "3 * error(w, x, y)"),
        "def error(w, x, y):\n    error.calls += 1\n    return np.array([each for each in model(w, x) - y])",
        "error.calls = 0",
    ],
    "a constant from a long loop": [
        SLOPE.format("", f"-TWO * {ERROR}"),
        "def two():\n    return len([k for k in range(120_000)]) / 60_000",
        "TWO = two()",
    ],
    "a constant as a default": ["K = 3", SLOPE.format(", k=K", f"k * {ERROR}")],
    "a definition that never ran": [
        f"{HELPER} + 1e-3",
        "if False:\n    def error(w, x, y): return 0",
        SLOPE.format("", "2 * error(w, x, y)"),
    ],
    "a definition below an error": [
        f"{HELPER} + 1e-3",
        "1 / 0\ndef error(w, x, y): return 0 * x",
        SLOPE.format("", "2 * error(w, x, y)"),
    ],
}


@pytest.mark.parametrize("sources", ONE_EDIT_AWAY.values(), ids=ONE_EDIT_AWAY)
def test_the_line_is_found_wherever_the_answer_gets_its_values(sources, result):
    assert [line.place for line in result("gradient", *sources).final.lines] == ["cell 1"]


def test_the_line_is_the_last_that_sets_a_constant(result):
    sources = ["K = 1", "K = 1", SLOPE.format("", f"K * {ERROR}")]
    assert [line.place for line in result("gradient", *sources).final.lines] == ["cell 2"]


@pytest.mark.parametrize("variable", ["t", "_", "NAME"])
def test_a_variables_name_changes_no_score(variable, result):
    source = (
        RIGHT["gradient_descent"].replace("for t in range", f"for {variable} in range").replace("- lr(t)", "- lr(0)")
    )
    assert result("gradient_descent", source).score == 5.75


def test_an_answer_that_takes_quadratic_time_gets_its_credit(result):
    source = """def grid_search(loss, w0_values, w1_values):
    rows = [(a, b, loss([a, b])) for a in w0_values for b in w1_values]
    for i in range(len(rows)):
        for j in range(i):
            if rows[i][2] > rows[j][2]:
                rows[i], rows[j] = rows[j], rows[i]
    return pd.DataFrame(rows, columns=["w0", "w1", "loss"])"""
    assert result("grid_search", source).final.lines


def test_a_parameter_that_the_student_added_is_not_said_to_matter(result):
    assert result("gradient", SLOPE.format(", verbose=False", f"np.tanh({ERROR})")).label != "ignores_argument"


@pytest.mark.parametrize("accident", ["1 / 0", "assert False", "print(typo)"])
@pytest.mark.parametrize(
    ("first", "spoiler", "answer"),
    [
        (HELPER, "def error(w, x, y): return x", SLOPE.format("", "2 * error(w, x, y)")),
        ("class Settings: k = 2", "Settings.k = 5", SLOPE.format(", k=Settings.k", f"k * {ERROR}")),
    ],
    ids=["helper", "attribute"],
)
def test_what_lies_below_an_error_spoils_no_answer(first, accident, spoiler, answer, result):
    assert result("gradient", first, f"{accident}\n{spoiler}", answer).score == 18


def test_what_lies_below_a_slow_statement_counts(result):
    slow = "import time\ntime.sleep(0.2)\ndef error(w, x, y): return x"
    assert not result("gradient", HELPER, slow, SLOPE.format("", "2 * error(w, x, y)")).final.passed
