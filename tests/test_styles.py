"""Many ways to write an answer, each really run and checked in IPython, and then graded."""

import ast
import dataclasses
import json
import marshal
import sys
from pathlib import Path

import nbformat
import pytest
import tomllib

from autograder.building import handout
from autograder.grading.scoring import grade_versions
from autograder.grading.upload.notebooks import Notebook
from gdkit.running.statements import compile_node
from support import COURSE, RIGHT, as_text, cells, result_of, run, with_first_line

HERE = Path(__file__).parent
LESSON = [cell.source for cell in nbformat.reads(handout.notebook(COURSE, {}), 4).cells if cell.cell_type == "code"]
GIVEN = LESSON[:3]
PARTS = [0, *(pytest.param(k, marks=pytest.mark.thorough) for k in (1, 2, 3))]


def cells_of(style):
    check = f'grader.check("{style["question"]}")'
    return [*GIVEN, *style["cells"], check, *style.get("later", []), *[check] * ("later" in style)]


def in_ipython(*jobs):
    done = run(sys.executable, HERE / "in_ipython.py", input=json.dumps(jobs), check=True)
    return list(map(json.loads, done.stdout.splitlines()))


def styles_in(part):
    first, second = (list(tomllib.loads(file.read_text()).items()) for file in sorted(HERE.glob("styles/*.toml")))
    return dict([first[::5], [each for k, each in enumerate(first) if k % 5], second[::2], second[1::2]][part])


@pytest.mark.parametrize("part", PARTS)
def test_the_grade_is_what_the_notebook_showed(part, grade):
    styles = styles_in(part)
    shown = in_ipython(*[(style["question"], cells_of(style)) for style in styles.values()])
    problems = {}
    for (name, style), checks in zip(styles.items(), shown, strict=True):
        report = grade(cells(*cells_of(style)[: -1 if "later" in style else None], python="3.13.0"), patiently=True)
        if report.status == "withheld" and style["verdict"] == "newer":
            continue
        result = result_of(report, style["question"])
        is_full = result.score == result.possible
        was_promised = any(check["passed"] for check in checks)
        passed_public = all(check.passed for check in result.checks if not check.hidden)
        if is_full != {"less": False, "agree": is_full}.get(style["verdict"], True):
            problems[name] = f"should be {style['verdict']}: {as_text(result.final)}"
        elif was_promised and not passed_public:
            problems[name] = f"the check promised more: {as_text(result.final)}"
        elif style["verdict"] == "full" and not was_promised:
            problems[name] = f"the check refused it: {checks[-1]['text']}"
        elif max(check["printed"] for check in checks) > 5000:
            problems[name] = "the check flooded the output"
    assert not problems, "\n\n".join(f"{name}: {problem[:600]}" for name, problem in problems.items())


def slowed(statement):
    if statement.is_definition or not statement.code:
        return statement
    wait = ast.parse("__import__('time').sleep(0.06)").body
    slow = ast.fix_missing_locations(ast.If(ast.Constant(True), [*wait, statement.node], []))
    return dataclasses.replace(statement, code=marshal.dumps(compile_node(statement.place, slow)))


@pytest.mark.parametrize("part", PARTS)
def test_slow_experiments_change_no_score(part, course, sandbox):
    """The other notebook waits in each statement, and its long loops are short."""
    for name, style in styles_in(part).items():
        sources = [(f"cell {k}", source) for k, source in enumerate(cells_of(style)[len(GIVEN) :])]
        other = Notebook(name, [(place, source.replace("40000", "30")) for place, source in sources])
        other.statements = list(map(slowed, other.statements))
        scores = [
            grade_versions([each], [style["question"]], course, sandbox).score
            for each in (Notebook(name, sources), other)
        ]
        assert scores[0] == scores[1], name


@pytest.mark.thorough
def test_the_check_names_what_stands_in_its_way():
    uses_two = RIGHT["gradient"].replace("-2 *", "-two() *")
    notebooks = {
        "last edit of `gradient` did not run (SyntaxError": [RIGHT["gradient"], "def gradient(w, x, y):\n  return ("],
        "last edit of `two` did not run (ZeroDivisionError": [
            "def two(): return 2",
            uses_two,
            "1/0\ndef two(): return 3",
        ],
        "no module named 'scipy'": ["from scipy.special import comb", "K = comb(2, 1)", "two = lambda: K", uses_two],
        "no module named 'mine'": ["%%writefile mine.py\ntwo = lambda: 2", "from mine import two", uses_two],
        "k.txt": ["!echo 2 > k.txt", "K = np.loadtxt('k.txt')", "two = lambda: K", uses_two],
        "4 of 4": ["def gradient(", "import scipy", RIGHT["gradient"] + "\n    raise NotImplementedError"],
        "does not allow more processes": [with_first_line("gradient", "import multiprocessing as m; m.Semaphore()")],
        "no module named 'sympy'": [with_first_line("gradient", "import sympy")],
    }
    shown = in_ipython(*[("gradient", cells_of(dict(question="gradient", cells=each))) for each in notebooks.values()])
    for due, [check] in zip(notebooks, shown, strict=True):
        assert due in check["text"]


@pytest.mark.thorough
def test_the_check_agrees_with_the_grader_after_a_slip_elsewhere():
    uses_k, ranks = RIGHT["gradient"].replace("-2 *", "-K *"), "pd.Series(x).corr(pd.Series(y), method='spearman')"
    notebooks = [
        ["np.random.seed = 42", "K = 2", uses_k, "K = 3\nprint(K"],
        [ranks, with_first_line("gradient", ranks)],
    ]
    [passes], [lacks] = in_ipython(
        *[("gradient", cells_of(dict(question="gradient", cells=each))) for each in notebooks]
    )
    assert passes["passed"] and "No module named 'scipy'" in lacks["text"]


def test_a_check_does_not_repeat_what_the_student_did_to_their_files(tmp_path):
    log = tmp_path / "log.txt"
    append = f"with open({str(log)!r}, 'a') as file: file.write('once')\nimport os; os.system('echo more >> {log}')"
    [[check]] = in_ipython(("gradient", cells_of(dict(question="gradient", cells=[append, RIGHT["gradient"]]))))
    assert check["passed"]
    assert log.read_text() == "oncemore\n"
