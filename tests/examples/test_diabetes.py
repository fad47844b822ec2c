"""The second lab accepts other right ways, and catches first tries. The answers are model-written."""

import nbformat
import pytest

from autograder.audit import Graded, grade_answer, read_answers
from autograder.building import handout
from autograder.course import load_master
from support import ROOT, as_text, result_of

SPLIT = "X_train, y_train = X[:342], y[:342]"
WIDEST, RATIO = "names[spreads.argmax()]", "spreads.max() / spreads.min()"
LOSS = "np.mean((w[0] + X @ w[1:] - y) ** 2)"
SCALED = "(rows - train.mean(axis=0)) / train.std(axis=0)"
WHILE = "while np.linalg.norm(grad(w)) >= tolerance:"
ONES, JOINED = "[np.ones(len(Z_train)), Z_train]", "np.concatenate([[fitted.intercept_], fitted.coef_])"
ERROR = "np.sqrt(mse(w_lstsq, Z_test, y_test))"
# For each question, what to exchange in the solution: two right ways, and then three wrong ones.
EXCHANGES = dict(
    split=[
        (SPLIT, "X_train, y_train = X[:-100].copy(), y[:-100].copy()"),
        (SPLIT, "X_train, y_train = X[np.arange(342)], np.split(y, [342])[0]"),
        (SPLIT, "X_train, y_train = X[:341], y[:341]"),
        (SPLIT, "X_train, y_train = X[100:], y[100:]"),
        (SPLIT, "X_train, y_train = X[:342], y"),
    ],
    scales=[
        ("X_train.std(axis=0)", "X_train.std(axis=0, ddof=1)"),
        (WIDEST, "pd.DataFrame(X_train, columns=names).std().idxmax()"),
        ("X_train.std(axis=0)", "X.std(axis=0)"),
        ("X_train.std(axis=0)", "X_train.var(axis=0)"),
        (WIDEST, "spreads.argmax()"),
    ],
    loss=[
        (LOSS, "sum((w[0] + row @ w[1:] - each) ** 2 for row, each in zip(X, y)) / len(y)"),
        (LOSS, "np.linalg.norm(np.c_[np.ones(len(X)), X] @ w - y) ** 2 / len(X)"),
        (LOSS, "np.sum((w[0] + X @ w[1:] - y) ** 2)"),
        (LOSS, "np.mean((X @ w[1:] - y) ** 2)"),
        (LOSS, "np.mean(w[0] + X @ w[1:] - y) ** 2"),
    ],
    diagnosis=[
        ("run_a = 2", "run_a = 2.0"),
        ("run_b = 4", "run_b = np.int64(4)"),
        ("run_b = 4", "run_b = 1"),
        ("run_b = 4", "run_b = 3"),
        ("run_a = 2", "run_a = '2'"),
    ],
    standardising=[
        (SCALED, "(rows - train.mean(0)) / train.std(0, ddof=1)"),
        (SCALED, "__import__('sklearn.preprocessing').preprocessing.StandardScaler().fit(train).transform(rows)"),
        (SCALED, "(rows - rows.mean(axis=0)) / rows.std(axis=0)"),
        (SCALED, "(rows - np.r_[rows, train].mean(axis=0)) / np.r_[rows, train].std(axis=0)"),
        (SCALED, "(rows - train.mean()) / train.std()"),
    ],
    step_size=[("step = 0.1 ", f"step = {size} ") for size in (0.05, 0.2, 0.02, 0.25, 1)],
    stopping=[
        (WHILE, "while not sum(grad(w) ** 2) < tolerance**2:"),
        ("w = w - step * grad(w)", "w -= step * grad(w)"),
        (WHILE, "while abs(grad(w)).max() >= tolerance:"),
        (WHILE, "while np.linalg.norm(step * grad(w)) >= tolerance:"),
        (WHILE, "if np.linalg.norm(grad(w)) >= tolerance:"),
    ],
    comparing=[
        (JOINED, "np.append(fitted.intercept_, fitted.coef_)"),
        (JOINED, "LinearRegression(fit_intercept=False).fit(with_ones, y_train).coef_"),
        (JOINED, "fitted.coef_"),
        (ONES, "[Z_train, np.ones(len(Z_train))]"),
        ("fit(Z_train", "fit(X_train"),
    ],
    held_out=[
        (ERROR, "mse(w_sklearn, Z_test, y_test) ** 0.5"),
        (ERROR, "np.linalg.norm(fitted.predict(Z_test) - y_test) / 10"),
        (ERROR, "mse(w_lstsq, Z_test, y_test)"),
        (ERROR, "np.sqrt(mse(w_lstsq, Z_train, y_train))"),
        ("y_train.mean() - y_test", "y_test.mean() - y_test"),
    ],
)


@pytest.fixture(scope="module")
def lab():
    return load_master(ROOT / "examples/diabetes/diabetes.ipynb")


@pytest.mark.parametrize("name", EXCHANGES)
def test_other_right_ways_pass_everything_and_first_tries_are_caught(name, lab, grade):
    for position, (old, new) in enumerate(EXCHANGES[name]):
        document = nbformat.reads(handout.solution_notebook(lab), 4)
        [cell] = [cell for cell in document.cells if cell.cell_type == "code" and old in cell.source]
        cell.source = cell.source.replace(old, new)
        report = grade(nbformat.writes(document), lab, patiently=True)
        result = result_of(report, name)
        print(new, as_text(result.final), sep="\n")
        if position < 2:
            assert report.automatic == 30, new
        else:
            assert result.score < result.possible and result.final.failures[0].advice, new


def test_the_gradients_mistakes_are_named(lab, sandbox):
    graded = [Graded(each, grade_answer(each, lab, sandbox)) for each in read_answers([], lab)]
    assert len(graded) == 6
    assert [str(each.answer) for each in graded if not each.is_graded_rightly or each.is_misnamed] == []
