"""The notebook that works alone, in a real kernel and an empty folder."""

import json
import os
import re
import sys

import nbformat
import pytest
from jupyter_client import KernelManager
from nbclient import NotebookClient

from autograder.building import handout
from autograder.building.cutting import QuestionCode
from autograder.building.lesson import Lesson
from autograder.course import course_in
from support import COURSE, HALVED_GRADIENT, RIGHT, ROOT, as_text, lost, result_of, run

FILLED = handout.single_file(COURSE, handout.handout_files(COURSE), RIGHT | dict(gradient=HALVED_GRADIENT))
COLAB = "numpy==2.1.3 pandas==2.2.3 plotly==5.24.1 ipython==7.34.0 ipykernel==6.17.1 ipywidgets==7.7.1 nbformat pillow"
COLAB += " jinja2 matplotlib seaborn tqdm"
AS_COLAB = "type(get_ipython()).__repr__ = lambda shell: '<google.colab._shell.Shell object>'"


def environment(tmp_path, *requirements):
    run(sys.executable, "-m", "venv", tmp_path / "venv", check=True)
    run(tmp_path / "venv/bin/pip", "install", *requirements, check=True)
    return tmp_path / "venv/bin/python"


def run_all(python, tmp_path, text, first="", **variables):
    """The outputs, after running the set-up cell twice."""
    (folder := tmp_path / "empty").mkdir(exist_ok=True)
    (folder / "lesson.ipynb").write_text(text)
    document = nbformat.reads(text, 4)
    document.cells[:0] = map(nbformat.v4.new_code_cell, [first, document.cells[0].source])
    kernel = KernelManager()
    kernel.kernel_spec.argv[0] = str(python)
    client = NotebookClient(document, km=kernel, allow_errors=True)
    client.execute(cwd=folder, env=os.environ | dict(HOME=str(tmp_path)) | variables, cleanup_kc=True)
    return [output for cell in document.cells for output in cell.get("outputs", [])]


def passing_checks(outputs):
    return sum("Hidden checks will run" in output.get("data", {}).get("text/plain", "") for output in outputs)


def test_it_is_the_same_lesson_and_grades_alike(grade):
    ours, theirs = (
        json.loads(text)["cells"] for text in (FILLED, handout.notebook(COURSE, RIGHT | dict(gradient=HALVED_GRADIENT)))
    )
    assert ours[0]["metadata"] == dict(cellView="form", jupyter=dict(source_hidden=True))
    assert sum(one["source"] != other["source"] for one, other in zip(ours[1:], theirs, strict=True)) == 3
    report = grade(FILLED)
    assert (lost(report), report.notes) == ({"gradient"}, [])


def test_the_short_way_through_it_needs_no_otter(tmp_path):
    document = json.loads(FILLED)
    document["cells"] = [cell for cell in document["cells"] if "plots." not in "".join(cell["source"])]
    outputs = run_all(sys.executable, tmp_path, json.dumps(document), "import sys; sys.modules['otter'] = None")
    assert "Look at this line of" in str(outputs)
    assert passing_checks(outputs) == 9


@pytest.mark.install
def test_with_only_ipykernel(tmp_path):
    python = environment(tmp_path, "ipykernel")
    refused = str(run_all(python, tmp_path, FILLED, PIP_NO_INDEX="1"))
    assert "Ask your instructor" in refused and "pip says:" in refused and "numpy" in refused.partition("ERROR")[2]
    for expected in (1, 0):  # the second time is after a restart
        outputs = run_all(python, tmp_path, FILLED, PIP_USER="1")
        assert str(outputs).count("Installing numpy") == expected
        assert [output for output in outputs if output.output_type == "error"] == []
        assert "This picture" not in str(outputs) and passing_checks(outputs) == 9


@pytest.mark.install
def test_with_colabs_libraries(tmp_path):
    python = environment(tmp_path, *COLAB.split())
    before = run(python, "-m", "pip", "freeze").stdout
    outputs = run_all(python, tmp_path, FILLED, AS_COLAB)
    assert "Installing hypothesis." in str(outputs[0]) and run(python, "-m", "pip", "freeze").stdout == before
    assert sum("Plotly.newPlot" in output.get("data", {}).get("text/html", "") for output in outputs) == 22
    assert "Look at this line of" in str(outputs)
    assert "Passing the public checks (9)" in str(outputs[-1]) and "Download .ipynb" in str(outputs[-1])


def shown_by(outputs):
    return [output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs]


def test_an_untouched_lab_is_not_answered_yet_and_its_cells_say_what_they_need(tmp_path):
    course = course_in(ROOT / "examples/diabetes/diabetes.ipynb")
    shown = shown_by(run_all(sys.executable, tmp_path, handout.single_file(course, handout.handout_files(course), {})))
    assert sum("not answered yet" in text for text in shown) == len(course.questions)
    assert any("This cell needs your answer for X_test, X_train, standardise" in text for text in shown)


@pytest.mark.install
@pytest.mark.parametrize(
    "example", sorted([*ROOT.glob("examples/*/*.ipynb"), *ROOT.glob("examples/*/*.json")]), ids=str
)
def test_each_example_runs_solved_with_only_jupyterlab(example, tmp_path):
    course = course_in(example)
    set_up = nbformat.reads(handout.single_file(course, handout.handout_files(course), {}), 4).cells[0].source
    answers = {name: QuestionCode(question).solution() for name, question in course.from_files.items()}
    solved = Lesson(course, answers, is_worked=True, set_up=set_up).notebook()
    outputs = run_all(environment(tmp_path, "jupyterlab"), tmp_path, solved)
    assert [output for output in outputs if output.output_type == "error"] == []
    counts = re.findall(r"(\d+) of (\d+) public checks passed", str(shown_by(outputs)))
    assert len(counts) == len(course.questions) and all(passed == due for passed, due in counts)


def test_a_masters_check_cell_says_what_the_graders_public_pass_does(grade, tmp_path):
    course = course_in(ROOT / "examples/bike_hires/bike_hires.ipynb")
    text = handout.single_file(course, handout.handout_files(course), {})
    text = text.replace("shortest = ...", "shortest = hires.minutes.min()").replace("longest = ...", "longest = 1")
    due = as_text(result_of(grade(text, course, patiently=True), "extremes").public)
    assert "Look at this line of `shortest`" in due and due in shown_by(run_all(sys.executable, tmp_path, text))
