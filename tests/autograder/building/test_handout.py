"""What a student receives works by itself, and gives nothing away."""

import ast
import copy
import inspect
import json
import re
import shutil
import types
import zipfile
from importlib import import_module

import nbformat
import pytest
from nbclient import NotebookClient

import gdkit
from autograder.audit import read_answers
from autograder.building import handout
from gdkit.running.calls import Observer
from support import COURSE, NAMES, RIGHT, ROOT

FILES = {path: data.decode() for path, data in handout.handout_files(COURSE).items()}
CELLS = nbformat.reads(FILES[COURSE.outline.notebook], 4).cells
CODE = [text for path, text in FILES.items() if path.endswith(".py")] + [
    c.source for c in CELLS if c.cell_type == "code"
]

PUBLIC_CHECKS = {name: len(question.public.checks) for name, question in COURSE.questions.items()}
PICTURES = 21  # that need an answer; the plot of the data does not

# As on a student's Windows machine: no grader installed, no fork, and no alarm signal.
ON_ITS_OWN = """
import os, signal, sys
sys.modules.update(solutions=None, autograder=None, msgspec=None, resource=None)
del os.fork, signal.alarm, signal.setitimer, signal.SIGALRM
import gdkit
assert gdkit.__file__.startswith(os.getcwd())
"""


def test_the_committed_files_are_not_stale():
    for path, text in handout.built_files(COURSE).items():
        assert (ROOT / "assignment" / path).read_text(encoding="utf-8") == text, "Run `gdlab sync`."


def test_the_otter_tests_are_ascii_for_windows():
    assert all(text.isascii() for path, text in FILES.items() if path.startswith("tests/"))


def shapes(source):
    """Every expression of some size, with its variables' names rubbed out."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.BinOp | ast.Call | ast.ListComp) and len(list(ast.walk(node))) >= 16:
            anonymous = copy.deepcopy(node)
            for name in ast.walk(anonymous):
                if isinstance(name, ast.Name):
                    name.id = "_"
            if any(isinstance(each, ast.BinOp) for each in ast.walk(anonymous)):
                yield ast.unparse(anonymous)


def test_no_line_or_expression_of_an_answer_is_in_the_handout():
    given = {shape for source in CODE for shape in shapes(source)}
    model = set(shapes(inspect.getsource(gdkit.model)))
    everything = re.sub(r"\s", "", "".join(FILES.values()))
    for name, source in RIGHT.items():
        assert set(shapes(source)) & given <= model, name
        body = [re.sub(r"\s", "", line) for line in source.rsplit('"""', 1)[1].splitlines()]
        assert [line for line in body if len(line) > 24 and line in everything] == []
    assert "Worked solution" not in FILES[COURSE.outline.notebook]
    assert handout.solution_notebook(COURSE).count("Worked solution") == 2


def test_that_search_would_find_a_renamed_answer():
    renamed = RIGHT["partial_derivative"].replace("moved", "q").replace("point", "p")
    assert set(shapes(renamed)) & set(shapes(RIGHT["partial_derivative"]))


def test_no_hidden_check_is_in_the_handout():
    everything = "".join(FILES.values())
    assert [
        check.title
        for asked in COURSE.questions.values()
        for check in asked.checks
        if check.hidden and check.title in everything
    ] == []
    assert not re.search(r"(import|from) (solutions|autograder)", everything)


def test_no_function_in_the_handout_answers_a_question(course):
    modules = [import_module(path[:-3].replace("/", ".")) for path in FILES if re.fullmatch(r"gdkit/.*[^_]\.py", path)]
    functions = {f for module in modules for f in vars(module).values() if isinstance(f, types.FunctionType)}
    for name in NAMES:
        asked, case = course.questions[name], course.questions[name].cases["examples"][0]
        fitting = [f for f in functions if len(inspect.signature(f).parameters) == len(case.arguments)]
        trials = {
            f: asked.trial(asked.checks[0], case, Observer(f, asked.convention).call(case.packed)) for f in fitting
        }
        assert [f.__name__ for f, trial in trials.items() if not trial.wrong] == []


def test_each_question_has_one_stub_and_labelled_answers():
    starts = [re.match(r"def (\w+)\(", cell.source) for cell in CELLS if "NotImplementedError" in cell.source]
    assert [match[1] for match in starts] == list(NAMES)
    assert len({(answer.question, answer.is_right) for answer in read_answers([], COURSE)}) == 2 * len(NAMES)


def test_every_picture_is_introduced_by_what_to_look_for():
    before_pictures = [
        above.source for above, cell in zip(CELLS, CELLS[1:]) if re.search(r"plots\.(?!data)", cell.source)
    ]
    assert len(before_pictures) == PICTURES
    assert all("**look for**" in text.lower() for text in before_pictures)


def run_all(built, folder, notebook):
    zipfile.ZipFile(built / "dist/handout.zip").extractall(folder)
    if notebook:
        shutil.copy(notebook, folder / COURSE.outline.notebook)
    document = nbformat.read(folder / COURSE.outline.notebook, 4)
    document.cells.insert(0, nbformat.v4.new_code_cell(ON_ITS_OWN))
    NotebookClient(document, resources={"metadata": {"path": folder}}).execute()
    return document, [output for cell in document.cells for output in cell.get("outputs", [])]


def test_run_all_on_the_blank(built, tmp_path):
    _, outputs = run_all(built, tmp_path, None)
    text = json.dumps(outputs)
    assert "not open in a browser" in text and not list(tmp_path.glob("*.zip"))
    assert text.count("This picture needs") == PICTURES
    assert "This picture needs your answers to gradient_descent, gradient and avg_sq_loss." in text
    assert all(f"{name}: not answered yet" in text for name in NAMES)
    assert [output for output in outputs if output.get("name") == "stderr"] == []


@pytest.mark.thorough
@pytest.mark.filterwarnings("ignore")
def test_run_all_on_the_solution(built, tmp_path):
    document, outputs = run_all(built, tmp_path, built / "dist/solution.ipynb")
    figures = [
        output.data["application/vnd.plotly.v1+json"]
        for output in outputs
        if "plotly" in str(list(output.get("data", [])))
    ]
    assert len(figures) == PICTURES + 1
    assert [output for output in outputs if output.output_type == "stream"] == []
    assert all(f"{name}: {count} of {count} public" in str(outputs) for name, count in PUBLIC_CHECKS.items())
    assert "✗" not in str(outputs)
    assert len(nbformat.writes(document).encode()) < 3e6
    for figure in figures:
        layout = figure["layout"]
        axes = [value for key, value in layout.get("scene", layout).items() if "axis" in key]
        assert len(axes) >= 2
        assert all(axis["title"]["text"] for axis in axes)
        assert "$" not in json.dumps([layout, [trace.get("name") for trace in figure["data"]]])
