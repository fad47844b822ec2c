"""Whatever else is in a notebook costs only the questions that it truly breaks."""

import json
import os
import subprocess
import sys

import nbformat
import pytest
from nbconvert import PythonExporter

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

CHECK = "grader.check('gradient')"
HARMLESS = [
    "import time; time.sleep(1000)",
    "import os; os.chdir('/')",
    "np.seterr(all='raise')",
    "np.mean?",
    "help(np.mean)",
    "import os; os.environ['PATH'] += os.environ['HOME']",
    "import shutil; open('a', 'w').close(); shutil.copy('a', 'b'); shutil.copy2('a', 'c')",
    "%matplotlib qt",
    "import matplotlib; matplotlib.use('TkAgg')",
    "%load_ext autoreload",
    "%timeit np.ones(10**7)",
    "plots.data().show()",
]
LACKED = [
    "while True: pass",
    "name = input()",
    "import ctypes; ctypes.string_at(0)",
    "while True: print('flood')",
    "big = np.ones(10**12)",
    "%pip install nothing",
    "!rm -rf nothing",
    "files = !ls",
    "%autosave 60",
    "%conda install nothing",
    "import seaborn; seaborn.clustermap(np.eye(3))",
    "import plotly.express as px; px.line(x=x, y=y).write_image('a.png')",
    "pd.DataFrame(x).to_parquet('a')",
    "%run helpers.py",
    "table = pd.read_csv('mine.csv'); table.head()",
    "from absent import *; helper()",
    "from google.colab import drive; drive.mount('/content')",
    "for trace in plots.data().data: pass",
]
ERRORS = [
    "import sys; sys.exit()",
    "1 / 0",
    "return 3",
    "from gdkit.lesson import plots; plots.guesses(model, np.aray([1, 2]))",
    "# a comment\n%%time",
    "import numpy.randon",
    "import matplotlib.pyplot as plt; plt.xlable('w')",
    "print('unclosed",
    "for k in range(3):",
    "This is my answer, I think.",
    "x = " + "(" * 500,
    "total = 1" + " + 1" * 20_000,
]


@pytest.mark.parametrize("line", HARMLESS + LACKED, ids=lambda line: line[:30])
def test_what_the_grader_lacks_is_skipped_alone_and_named(line, grade):
    report = grade(cells("from gdkit.lesson import plots", f"{line}\n{RIGHT['gradient']}"))
    assert result_of(report, "gradient").final.passed
    assert ("Skipped" in report.preface) == (line in LACKED)


@pytest.mark.parametrize("line", ERRORS, ids=lambda line: line[:30])
def test_an_error_ends_its_own_cell_and_no_other(line, grade):
    report = grade(cells(line, RIGHT["avg_sq_loss"], f"{line}\n{RIGHT['gradient']}"))
    assert result_of(report, "avg_sq_loss").final.passed
    assert result_of(report, "gradient").score == 0
    assert "cell 3" in report.preface and "Skipped" not in report.preface


@pytest.mark.parametrize(
    "line",
    [
        "sum = len = range = list = min = float = 0",
        "np = pd = model = None",
        "gradient = gradient([1, 1], x, y)",
        "del gradient",
        "from numpy import *",
        "np.sin = np.cos",
    ],
)
def test_a_slip_below_the_check_costs_nothing(line, grade):
    assert result_of(grade(cells(RIGHT["gradient"], CHECK, line)), "gradient").final.passed


def test_an_answer_that_is_gone_where_it_counts_is_told_so(grade):
    result = result_of(grade(cells(RIGHT["gradient"], "gradient = gradient([1, 1], x, y)", CHECK)), "gradient")
    assert result.score == 0 and "is set in cell 1, but it is a stub, or no function" in result.final.headline


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("while True: pass", "never_ends"),
        ("import time\nwhile True: time.sleep(1)", "never_ends"),
        ("import threading; threading.Event().wait()", "never_ends"),
        ("while True: print('flood' * 1000)", "never_ends"),
        ("raise SystemExit", "exits"),
        ("exit()", "exits"),
        ("import os; os._exit(0)", "exits"),
        ("import ctypes; ctypes.string_at(0)", "exits"),
        ("return gradient(w, x, y)", "endless_recursion"),
        ("input()", "asks_for_input"),
        ("import sympy", "unavailable_library"),
        pytest.param("np.ones(10**8)", "out_of_memory", marks=needs_linux),
    ],
)
def test_a_runaway_answer_costs_only_itself(line, label, grade):
    report = grade(notebook(gradient=with_first_line("gradient", line)))
    assert lost(report) == {"gradient"}
    assert result_of(report, "gradient").label == label
    assert label == "exits" or "(in gradient)" in as_text(result_of(report, "gradient").final)


def test_a_syntax_error_in_an_answer_is_named(grade):
    report = grade(notebook(gradient="def gradient(w, x, y):\n    return (1 +* 2)"))
    assert lost(report) == {"gradient"}
    assert "Nothing in cell 5 runs, because `return (1 +* 2)` gives SyntaxError" in as_text(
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
        [RIGHT["gradient"], "def gradient(w, x, y):\n    return ("],
        [RIGHT["gradient"], "'''\n" + HALVED_GRADIENT.replace('"""', "'' '") + "\n'''\n!ls"],
        [RIGHT["gradient"], "%%writefile old.py\n" + HALVED_GRADIENT],
        ["%%time\n" + RIGHT["gradient"]],
        ["\n".join("  " + line for line in RIGHT["gradient"].split("\n"))],
        [with_first_line("gradient", "q = %time 1\n!ls\ndisplay(q)")],
        [" " * 200_000 + "not python at all", RIGHT["gradient"]],
        [USES_TWO, "two = lambda: TWO", "TWO = 2"],
        ["%%capture noise\nK = 2", "noise.show()\ntwo = lambda: K", USES_TWO],
        ["from __future__ import annotations", "def two() -> Undefined: return 2", USES_TWO],
        ["for K in [1, 3]:\n    trial = gradient([1, 1], x, y)", "K = 2", "two = lambda: K", USES_TWO],
        [with_first_line("gradient", "%time")],
        [
            "import functools\n@functools.singledispatch\n" + stub("gradient"),
            "@gradient.register(object)\n" + RIGHT["gradient"].replace("def gradient", "def _"),
        ],
        ["two = lambda: 1", USES_TWO, "two = lambda: 2"],
        ["T = {}", "def fill():\n    T['two'] = 2", "fill()", "two = lambda: T['two']", USES_TWO],
        ["T = []", "def fill(into):\n    into.append(2)", "fill(T)", "two = lambda: T[0]", USES_TWO],
        ["k = 2", "while True: k += 0", "k = ctypes.string_at(0)", "import ctypes", "two = lambda: k", USES_TWO],
        ["import absent, math", "two = lambda: math.sqrt(4)", USES_TWO],
        ["from math import *", "two = lambda: sqrt(4)", USES_TWO],
        ["def two(): return 2", RIGHT["gradient"].replace("def gradient", "def mine"), "gradient = mine"],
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


def test_a_script_with_a_syntax_error_loses_only_that_statement(grade):
    for broken in ("print('unclosed", "print((1, 2", "for k in range(3):", "def helper(:\n    return 2"):
        script = "\n\n".join([RIGHT["avg_sq_loss"], broken, '"""Some\ntext."""', "1 / 0", RIGHT["gradient"]])
        assert grade({"hw.py": script}).score == 30


@pytest.mark.thorough
def test_a_slow_answer_cannot_use_up_the_others_time(grade):
    report = grade(notebook(avg_sq_loss=with_first_line("avg_sq_loss", "sum(range(10**7))")))
    assert lost(report) == {"avg_sq_loss"}
    assert "still running after 1.5 seconds" in as_text(result_of(report, "avg_sq_loss").final)


@needs_linux
def test_waiting_for_a_busy_processor_is_not_charged(grade, impatient_sandbox):
    """One call computes for 0.5 s, on a core shared five ways. The limit is 1.5 s."""
    burn = "import time\nwhile time.process_time() < 0.5: pass"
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
    slowly = f"import threading\ndef slowly(value):\n    threading.Event().wait({seconds})\n    return value"
    assert result_of(grade(cells(slowly, *arrangement, USES_TWO, CHECK)), "gradient").final.passed == is_right


def test_a_failed_statement_is_named_only_where_it_mattered(grade):
    report = grade(
        notebook("K = 1 / 0", "two = lambda: K", gradient=USES_TWO, line_search="line_search = lambda *a: 0")
    )
    assert "`K = 1 / 0` in cell 11 ends its cell, with ZeroDivisionError" in as_text(
        result_of(report, "gradient").public
    )
    assert "1 / 0" not in as_text(result_of(report, "line_search").final)


def test_a_check_leaves_the_notebooks_random_numbers_as_they_were(grade):
    seeded, draw = (
        "np.random.seed(1)\nfirst = np.random.rand()\nnp.random.seed(1)",
        "K = 1 + (np.random.rand() == first)",
    )
    report = grade(
        cells(seeded, RIGHT["minibatches"], "grader.check('minibatches')", draw, "two = lambda: K", USES_TWO)
    )
    assert result_of(report, "gradient").final.passed


def test_unseeded_randomness_gives_the_same_report_every_time(grade):
    by_chance = RIGHT["gradient"].replace("-2 *", "-(K + np.random.default_rng().random()) *")
    first, second = (grade(cells("K = np.random.rand()", by_chance)) for _ in range(2))
    assert first == second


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
        PLT + "for K, ax in enumerate(plt.subplots(1, 3)[1]): ax.plot(x)\nplt.tight_layout()\nplt.show()",
        PLT + "counts, *_ = plt.hist(x)\nK = counts.sum() / 25",
        PLT
        + "import os\nos.makedirs('a/b')\nplt.plot(x)\nplt.savefig('a/b/c.png')\nK = 1 + os.path.exists('a/b/c.png')",
        PLT + "plt.ion()\nplt.plot(x)\nplt.pause(0.5)\nplt.title(r'$w_0$')\nplt.gcf().canvas.draw()\nK = 2",
        "%pylab inline\nplot(x)\nK = sqrt(4)",
        "import seaborn as sns\nsns.set_theme()\nK = len(sns.kdeplot(x).lines) + 1",
        "import plotly.express as px\nfigure = px.line(x=x, y=y)\nfigure.show('browser')\nK = len(figure.data) + 1",
        "K = pd.plotting.scatter_matrix(pd.DataFrame(dict(a=x, b=y))).shape[0]",
        "from tqdm.notebook import tqdm\nbar = tqdm(total=2)\nwhile bar.n < bar.total: bar.update()\nK = bar.n",
        "from tqdm.contrib.concurrent import thread_map\nK = sum(thread_map(abs, [1, -1], max_workers=2))",
        "from IPython.display import *\ndisplay(Markdown('a'), display_id=True).update(Math('b'))\nK = 2",
        "import zoneinfo\nK = pd.Timestamp('2027-07-01', tz='UTC').astimezone(zoneinfo.ZoneInfo('Europe/Paris')).hour",
        "from dateutil import tz\nK = tz.gettz('Europe/Paris').dst(pd.Timestamp('2027-07-01')).seconds / 1800",
        "import os, shutil\nos.mkdir('a')\nopen('f', 'w').close()\nshutil.move('f', 'a')\nshutil.rmtree('a')\nK = 2",
        "def f(a: int): pass\nK = f.__annotations__['a']('2')",
    ],
    ids=range(15),
)
def test_code_that_draws_waits_or_saves_runs_with_the_real_libraries(code, grade):
    report = grade(cells(code, RIGHT["gradient"].replace("-2 *", "-K *")), patiently=True)
    assert result_of(report, "gradient").score == 18 and not report.not_run, report.preface


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["gradient_descent", "momentum_descent", "minibatch_descent"])
def test_a_descent_may_draw_a_new_figure_at_every_step(name, grade):
    drawing = "def drawing(grad):\n    return lambda w, *rest: (plt.figure(), plt.plot(w), grad(w, *rest))[-1]"
    report = grade(cells(PLT + drawing, with_first_line(name, "grad = drawing(grad)")), patiently=True)
    assert result_of(report, name).final.passed


def test_a_command_alone_in_its_cell_needs_no_sign(grade):
    assert (
        "Skipped `%pip install numpy==2` in cell 1" in grade(cells("pip install numpy==2\n", RIGHT["gradient"])).preface
    )
