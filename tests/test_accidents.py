"""Whatever else is in a notebook costs only the questions that it truly breaks."""

import json
import os
import subprocess
import sys

import nbformat
import pytest
from nbconvert import PythonExporter

from autograder.course.settings import Limits
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade as grade_files
from autograder.grading.upload.files import file_holding
from support import (
    HALVED_GRADIENT,
    NAMES,
    RIGHT,
    as_text,
    cells,
    lost,
    needs_linux,
    notebook,
    result_of,
    stub,
    with_first_line,
)

STRAY = [
    "while True: pass",
    "import time; time.sleep(1000)",
    "name = input()",
    "import sys; sys.exit()",
    "import ctypes; ctypes.string_at(0)",
    "print('unclosed",
    "print((1, 2",
    '"""never closed',
    "for k in range(3):",
    "    indented = 1",
    "This is my answer, I think.",
    "while True: print('flood')",
    "big = np.ones(10**12)",
    "import os; os.chdir('/')",
    "sum = len = range = list = min = float = 0",
    "np = pd = model = None",
    "gradient = gradient([1, 1], x, y)",
    "gradient = np.array([1.0, 2.0])",
    "for gradient in range(3): pass",
    "del gradient",
    "from numpy import *",
    "np.sin = np.cos",
    "np.seterr(all='raise')",
    "%pip install nothing",
    "!rm -rf nothing",
    "files = !ls",
    "np.mean?",
    "%%time",
    "from google.colab import drive; drive.mount('/content')",
    "1 / 0",
    "return 3",
    "x = " + "(" * 500,
    "total = 1" + " + 1" * 20_000,
]


@pytest.mark.parametrize("line", STRAY, ids=lambda line: line[:30])
def test_stray_code_costs_nothing(line, grade):
    above_each_def = {name: f"{line}\n{source}" for name, source in RIGHT.items() if name == "gradient"}
    assert lost(grade(cells(line, *(RIGHT | above_each_def).values(), line))) == set()


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("while True: pass", "never_ends"),
        ("import time; time.sleep(1000)", "never_ends"),
        ("while True: print('flood' * 1000)", "never_ends"),
        ("raise SystemExit", "exits"),
        ("exit()", "exits"),
        ("import os; os._exit(0)", "exits"),
        ("import ctypes; ctypes.string_at(0)", "exits"),
        ("return gradient(w, x, y)", "endless_recursion"),
        ("input()", "asks_for_input"),
        ("import sympy", "unavailable_library"),
        pytest.param("np.ones(10**8)", "out_of_memory", marks=needs_linux),
        ("np.mean = np.sum", "sum_not_mean"),
    ],
)
def test_a_runaway_answer_costs_only_itself(line, label, grade):
    report = grade(notebook(gradient=with_first_line("gradient", line)))
    assert lost(report) == {"gradient"}
    assert result_of(report, "gradient").label == label
    assert label in ("sum_not_mean", "exits") or "(in gradient)" in as_text(result_of(report, "gradient").final)


def test_a_syntax_error_in_an_answer_is_named(grade):
    report = grade(notebook(gradient="def gradient(w, x, y):\n    return (1 +* 2)"))
    assert lost(report) == {"gradient"}
    assert "the code for `gradient`: `return (1 +* 2)` gives SyntaxError" in as_text(
        result_of(report, "gradient").public
    )


USES_TWO = RIGHT["gradient"].replace("-2 *", "-two() *")


def test_a_broken_helper_is_named(grade):
    report = grade(notebook("def two(:\n    return 2", gradient=USES_TWO))
    assert lost(report) == {"gradient"}
    assert "`def two(:` gives SyntaxError" in as_text(result_of(report, "gradient").final)


@pytest.mark.parametrize(
    "arrangement",
    [
        [HALVED_GRADIENT, RIGHT["gradient"]],
        [RIGHT["gradient"], stub("gradient"), "def gradient(w, x, y):\n    ..."],
        [RIGHT["gradient"], "def gradient(w, x, y):\n    return ("],
        [RIGHT["gradient"], "'''\n" + HALVED_GRADIENT.replace('"""', "'' '") + "\n'''\n!ls"],
        [RIGHT["gradient"], "%%writefile old.py\n" + HALVED_GRADIENT],
        ["%%time\n" + RIGHT["gradient"]],
        ["\n".join("  " + line for line in RIGHT["gradient"].split("\n"))],
        [with_first_line("gradient", "%time q = 1\n!ls\ndisplay(q)")],
        [with_first_line("gradient", 'print(f"{dict(a=1)["a"]}")')],
        [" " * 200_000 + "not python at all\n" + RIGHT["gradient"]],
        [USES_TWO, "two = lambda: TWO", "TWO = ONE + 1", "ONE = 1"],
        [USES_TWO, "two = lambda: K", "K = C", "C = B", "B = A", "A = 2"],
        ["for K in [1, 3]:\n    trial = gradient([1, 1], x, y)", "K = 2", "two = lambda: K", USES_TWO],
        ["pd.DataFrame = np.zeros((2, 2))", RIGHT["gradient"]],
        [with_first_line("gradient", "%time")],
        [
            "import functools\n@functools.singledispatch\n" + stub("gradient"),
            "@gradient.register(object)\n" + RIGHT["gradient"].replace("def gradient", "def _"),
        ],
        ["two = lambda: 1", USES_TWO, "two = lambda: 2"],
        ["def two(): return 2\n" + USES_TWO, "def two(other, use): return 5"],
        ["T = {}", "def fill():\n    T['two'] = 2", "fill()", "two = lambda: T['two']", USES_TWO],
        ["T = []", "def fill(into):\n    into.append(2)", "fill(T)", "two = lambda: T[0]", USES_TWO],
        ["k = 2", "while True: k += 0", "k = ctypes.string_at(0)", "import ctypes", "two = lambda: k", USES_TWO],
        ["import absent, math", "two = lambda: math.sqrt(4)", USES_TWO],
        ["from math import *", "two = lambda: sqrt(4)", USES_TWO],
        ["def two(): return 2", RIGHT["gradient"].replace("def gradient", "def mine"), "gradient = mine"],
        [RIGHT["gradient"], "def model(w, x):\n    return w[0] * x + w[1]"],
        [RIGHT["gradient"], "gradient = gradient([1, 1], x, y)", "def model(w, x):\n    return w[0] * x + w[1]"],
        ["K = f()", "f = lambda: D[0]\nD = {}", "grader.check('line_search')", "D[0] = 2", "two = lambda: K", USES_TWO],
        ["import functools\nK = 3\ntwo = functools.cache(lambda: K)", USES_TWO, "grader.check('gradient')", "K = 2"],
    ],
)
def test_the_last_real_definition_counts(arrangement, grade):
    result = result_of(grade(cells(*arrangement)), "gradient")
    assert result.score == result.possible, as_text(result.final)


def test_a_later_wrong_definition_counts_too(grade):
    assert lost(grade(notebook(HALVED_GRADIENT))) == {"gradient"}


def test_cells_in_any_order_without_metadata(grade):
    bare = {"cells": [{"cell_type": "code", "source": source.splitlines(True)} for source in reversed(RIGHT.values())]}
    assert lost(grade(json.dumps(bare))) == set()


def test_a_script_exported_by_jupyter(grade):
    text = notebook("!ls", "%matplotlib inline", gradient="%%time\n" + RIGHT["gradient"])
    script, _ = PythonExporter().from_notebook_node(nbformat.reads(text, 4))
    assert lost(grade({"hw.py": script})) == set()


@pytest.mark.thorough
def test_every_answer_hanging_still_gives_a_report(grade):
    report = grade(cells(*(with_first_line(name, "while True: pass") for name in NAMES)))
    assert [question.label for question in report.questions] == ["never_ends"] * len(NAMES)


def test_slow_but_finite_code_is_given_longer_for_long_inputs(grade):
    """The longest path takes over 3 s, and the limit for a call that hangs is 0.6 s."""
    slow = RIGHT["gradient_descent"].replace("path.append(w)", "path.append(w); time.sleep(0.003)")
    assert lost(grade(notebook("import time", gradient_descent=slow))) == set()


@pytest.mark.thorough
def test_a_slow_answer_cannot_use_up_the_others_time(course):
    slow = notebook(avg_sq_loss=with_first_line("avg_sq_loss", "import time; time.sleep(0.3)"))
    with Sandbox(Limits(seconds_per_submission=10), allow_unconfined=True) as sandbox:
        report = grade_files([file_holding("hw.ipynb", slow.encode())], course, sandbox)
    assert lost(report) == {"avg_sq_loss"}
    assert "used up all the time" in as_text(result_of(report, "avg_sq_loss").final)


@needs_linux
def test_waiting_for_a_busy_processor_is_not_charged(grade, impatient_sandbox):
    """One call computes for 0.3 s, on a core shared five ways. The limit is 0.6 s."""
    burn = "import time\nwhile time.process_time() < 0.3: pass"
    cores = os.sched_getaffinity(0)
    rivals = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(4)]
    try:
        for pid in [impatient_sandbox.server.process.pid, *(rival.pid for rival in rivals)]:
            os.sched_setaffinity(pid, {min(cores)})
        assert result_of(grade(cells(with_first_line("gradient", burn))), "gradient").score == 18
    finally:
        os.sched_setaffinity(impatient_sandbox.server.process.pid, cores)
        for rival in rivals:
            rival.kill()
            rival.wait()


CHECK = "grader.check('gradient')"


@pytest.mark.parametrize(
    ("arrangement", "is_right"),
    [
        ([RIGHT["gradient"], CHECK, HALVED_GRADIENT], True),
        ([HALVED_GRADIENT, CHECK, RIGHT["gradient"]], True),
        ([HALVED_GRADIENT, CHECK, RIGHT["gradient"], "grader.check_all()", HALVED_GRADIENT, CHECK], True),
        ([RIGHT["gradient"], HALVED_GRADIENT, CHECK], False),
        ([RIGHT["gradient"], "1 / 0\n" + HALVED_GRADIENT, CHECK], True),
        ([HALVED_GRADIENT, "import absent\n" + RIGHT["gradient"], CHECK], True),
        ([HALVED_GRADIENT, "raise ValueError\n" + RIGHT["gradient"], CHECK], False),
        (["K = [2]", "two = lambda: K[0]", USES_TWO, CHECK, "K[0] = 3"], True),
        (["K = [2]", "two = lambda: K[0]", USES_TWO, "K[0] = 3", CHECK], False),
    ],
)
def test_the_best_of_the_checks_and_the_end_counts(arrangement, is_right, grade):
    assert result_of(grade(cells(*arrangement)), "gradient").final.passed == is_right


@pytest.mark.parametrize("seconds", [0, 0.25])
@pytest.mark.parametrize(
    ("arrangement", "is_right"),
    [
        (["K = slowly(2)", "J = K", "two = lambda: J"], True),
        (["T = {}", "def fill(): T[0] = slowly(2)", "fill()", "two = lambda: T[0]"], True),
        (["K = 2", "K = slowly(3)", "two = lambda: K"], False),
        (["T = [2]", "def spoil(): T[0] = slowly(3)", "spoil()", "two = lambda: T[0]"], False),
        (["K = slowly(2)", "two = lambda: K", *["while True: pass"] * 2, *["slowly(0)"] * 2], True),
    ],
)
@pytest.mark.thorough
def test_a_slow_statement_counts_as_a_quick_one_does(arrangement, is_right, seconds, grade):
    slowly = f"import time\ndef slowly(value):\n    time.sleep({seconds})\n    return value"
    assert result_of(grade(cells(slowly, *arrangement, USES_TWO, CHECK)), "gradient").final.passed == is_right


def test_a_skipped_statement_is_named_only_where_it_mattered(grade):
    report = grade(
        notebook("K = 1 / 0", "two = lambda: K", gradient=USES_TWO, line_search="line_search = lambda *a: 0")
    )
    assert "Skipped `K = 1 / 0`: ZeroDivisionError" in as_text(result_of(report, "gradient").public)
    assert "Skipped" not in as_text(result_of(report, "line_search").final)


@pytest.mark.parametrize(
    ("given", "spoil", "read"),
    [
        ("K = 2", "globals()['K'] = 3", "K"),
        ("K = {'two': [2]}", "K['two'][0] = 3", "K['two'][0]"),
        ("K = np.array([2.0])", "K[0] = 3", "K[0]"),
        ("class K: two = 2", "K.two = 3", "K.two"),
        ("class C: pass\nK = C(); K.two = 2", "K.two = 3", "K.two"),
        ("K = pd.DataFrame({'two': [2.0]})", "K['two'] = 3", "K['two'][0]"),
        ("import math", "math.sqrt = abs", "math.sqrt(4)"),
    ],
)
def test_what_one_answer_spoils_when_it_is_checked_costs_no_other(given, spoil, read, grade):
    spoiler = with_first_line("avg_sq_loss", f"{spoil}\nreturn 0")
    report = grade(cells(given, spoiler, "grader.check('avg_sq_loss')", f"two = lambda: {read}", USES_TWO, CHECK))
    assert result_of(report, "gradient").public.passed and result_of(report, "gradient").final.passed


def test_unseeded_randomness_gives_the_same_report_every_time(grade):
    by_chance = RIGHT["gradient"].replace("-2 *", "-(K + np.random.default_rng().random()) *")
    first, second = (grade(cells("K = np.random.rand()", by_chance)) for _ in range(2))
    assert first == second


def test_a_wrong_answer_called_in_an_experiment_costs_no_other(grade):
    spoils = with_first_line("gradient", "np.mean = np.sum")
    report = grade(cells(spoils, "gradient([1, 1], x, y)", RIGHT["avg_sq_loss"]))
    assert result_of(report, "avg_sq_loss").final.passed


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="needs an older Python than the student's")
@pytest.mark.parametrize(
    ("line", "python", "status"),
    [
        ("from itertools import batched", "3.13.1", "withheld"),
        ("import math; math.sumprod(x, y)", None, "withheld"),
        ("(1).is_integer()", "3.12.0", "withheld"),
        ("list(map(abs, x, strict=True))", "3.14.0", "withheld"),
        ('note = f"{", ".join([])}"', "3.13.1", "withheld"),
        ("import math; math.fma(1, 2, 3)", "3.12.0", "graded"),
        ("import math; math.sqr(2)", "3.13.1", "graded"),
        ("note = (1 +* 2)", "3.13.1", "graded"),
        ("from itertools import batched", "3.11.0", "graded"),
    ],
)
def test_a_score_is_withheld_only_when_the_graders_python_is_the_cause(line, python, status, grade):
    report = grade(cells(with_first_line("gradient", line), python=python))
    assert report.status == status
    assert ("--docker" in report.message) == (status == "withheld")


PLT = "import matplotlib.pyplot as plt\n"


@pytest.mark.parametrize(
    "code",
    [
        PLT + "K = 0\nfor k, colour in zip([1, 1], plt.cm.viridis(np.linspace(0, 1, 2))): K += k",
        PLT + "K = 2\ncolours = plt.cm.tab10.colors\nplt.plot(0, color=colours[K % len(colours)])",
        PLT + "K = 2\nlow, high = plt.ylim()\nplt.plot(np.linspace(*plt.xlim()), min(low, 0))",
        PLT + "counts, *_ = plt.hist(x)\nK = 2\nprint('%d' % round(np.max(x * counts[0]), 2), counts[0] > 1)",
        PLT + "@plt.style.context('ggplot')\ndef two(): return 2\nK = two()",
        PLT + "from itertools import cycle\nfor _ in zip(plt.subplots(2)[1], cycle('rb')): pass\nK = 2",
        "K = 1 + isinstance(zip(x, y), zip)",
        "import pylab\npylab.plot(x)\nK = 2",
        "pd.plotting.scatter_matrix(pd.DataFrame(dict(a=x)))\nK = 2",
        "from tqdm import tqdm\nbar = tqdm(total=2)\nwhile bar.n < bar.total: bar.update()\nK = bar.n",
        "from tqdm.contrib import tenumerate\nfor K, _ in tenumerate('ab', start=1): pass",
        "from tqdm.contrib.concurrent import thread_map\nK = sum(thread_map(abs, [1, -1], max_workers=2))",
    ],
)
def test_the_code_around_a_picture_or_a_progress_bar_runs(code, grade):
    answer = with_first_line("gradient", code).replace("-2 *", "-K *")
    assert result_of(grade(cells(answer)), "gradient").score == 18


def test_a_star_brings_the_usual_names_of_a_library_that_only_shows(grade):
    imports = "from IPython.display import *\nfrom matplotlib.pyplot import *"
    assert grade(cells(imports, with_first_line("gradient", "clear_output(wait=True); plot(x, y)"))).score == 18
