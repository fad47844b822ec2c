"""An instructor makes the course their own, with settings and files in their own folder."""

import itertools
import json
import pickle
import re
import shutil
import zipfile

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from autograder.building import build, handout
from autograder.building.cutting import QuestionCode
from autograder.course import load_course
from autograder.course.outline import OUR_NAMES
from autograder.grading.formats import to_gradescope
from autograder.grading.otter_results import otter_pickle
from autograder.problems import Problem
from gdkit.running.cells import statements_in
from solutions.questions.challenge_gradient import challenge_for
from support import COURSE, HALVED_GRADIENT, NAMES, RIGHT, ROOT, cells, course_with, gdlab, notebook, table, write

CLIP = '''"""Clipping keeps a step from being too long."""
import numpy as np
import plotly.graph_objects as go
from hypothesis import strategies as st
from gdkit.authoring import Case, drawn, mistake, picture

def length(v):
    return float(np.sqrt(np.sum(np.square(v))))

def clip(v, limit=1.0):
    """Return v shortened to length `limit` if it is longer, and its length before."""
    size = length(v)
    return np.array(v) * min(1, limit / size), size

vectors = st.lists(st.sampled_from([0.5, -2.0, 3.0, 0.1]), min_size=1, max_size=3)
inputs = st.fixed_dictionaries(dict(v=vectors, limit=st.sampled_from([1.0, 2.5])))

def is_short(case, value):
    assert np.linalg.norm(value[0]) <= case.arguments["limit"] + 1e-9, "no longer than the limit"

@drawn(judge=is_short)
def never_too_long(draw):
    """Is never longer than the limit"""
    return Case(dict(v=draw(vectors), limit=0.3))

@picture
def lengths(clip):
    """Look for the line levelling off."""
    return go.Figure(go.Scatter(y=[clip([k / 4])[0][0] for k in range(1, 9)]))
'''


def run_all(folder, name):
    document = nbformat.read(folder / name, 4)
    NotebookClient(document, resources={"metadata": {"path": folder}}).execute()
    return [output for cell in document.cells for output in cell.get("outputs", [])]


def test_a_course_of_ones_own_is_built_worked_and_graded_by_its_zip(tmp_path):
    home, student = shutil.copytree(ROOT / "examples/own_question", tmp_path / "home"), tmp_path / "student"
    questions = ["avg_sq_loss", "gradient", "minibatches", "challenge_gradient", "adam.py", "clip.py", "step_sizes.md"]
    course = course_with(
        home, {"clip.py": CLIP}, dict(points_possible=20), questions=questions, edition="x", title="Lab"
    )
    build(course, tmp_path / "dist")
    shutil.rmtree(home)
    zipfile.ZipFile(tmp_path / "dist/handout.zip").extractall(student)
    assert "np.square" not in "".join(path.read_text() for path in student.glob("**/*.*"))
    shutil.copy(tmp_path / "dist/solution.ipynb", student)
    outputs = run_all(student, "solution.ipynb")
    assert [output for output in outputs if output.output_type == "stream"] == []
    assert sum("Hidden checks will run" in output.get("data", {}).get("text/plain", "") for output in outputs) == 6
    assert sum("plotly" in str(list(output.get("data", []))) for output in outputs) == 11
    adam = QuestionCode(course.questions["adam"]).solution().replace("0.1 * g", "0.1 + g")
    write(student, {"wrong.ipynb": handout.notebook(course, dict(adam=adam, step_sizes="It crawls."))})
    uploads = student / "solution.ipynb", student / "wrong.ipynb"
    gdlab("grade", *uploads, "-a", tmp_path / "dist/autograder.zip", "--out", tmp_path / "out", "--allow-unconfined")
    possible, solution, _ = table(tmp_path / "out/final_grades.csv")
    assert (possible["total_points_earned"], solution["total_points_earned"], solution["step_sizes"]) == (
        "20.0",
        "19.0",
        "",
    )
    assert "where one small change is enough" in (tmp_path / "out/feedback/wrong.html").read_text()
    model_answer = course.written["step_sizes"].solution
    assert model_answer.startswith("One step size serves every direction")
    assert [row["answer"] for row in table(tmp_path / "out/written_answers.csv")] == [model_answer, "It crawls."]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("size = length(v)", "size = length(v", "line 12: SyntaxError"),
        ("limit / size", "limit / sise", "line 13: NameError"),
        ("import numpy as np", "import scipy as np", "line 2: the grader will not have `scipy`"),
        ("def clip(", "def clipped(", "line 1: .* named `clip`"),
        ("min_size=1", "min_size=9", "line 16: InvalidArgument"),
        ("dict(v=vectors", "dict(u=vectors", "line 16: TypeError"),
        ("[1.0, 2.5]", "[abs]", "line 16: .*Formula"),
        ("    size = length(v)", "    v.reverse(); size = length(v)", "line 10: the reference changes its arguments"),
        ("+ 1e-9", "- 1", "line 19: AssertionError.* The reference fails `never_too_long` on clip"),
        ("st.sampled_from([0.5, -2.0, 3.0, 0.1])", "st.floats(1e8)", "line 16: most of `inputs`"),
        (
            "@picture",
            '@mistake\ndef same(v, limit):\n    "No."\n    return clip(v, limit)\n@picture',
            "line 27: the mistake",
        ),
        ("go.Scatter", "go.Scater", "line 29: AttributeError"),
        ("too long.", "$\\frac12$ too long.", "line 1: the text holds LaTeX"),
        ("np.linalg.norm(value[0])", "length(value[0])", "line 18: this uses `length`, which would hand"),
        (
            "too long.",
            "too long: `return np.array(v) * min(1, limit / size), size`",
            "line 10: the code of `clip` also",
        ),
    ],
)
def test_a_faulty_question_is_named_by_its_line(old, new, message, tmp_path):
    with pytest.raises(Problem, match=f"clip.py, {message}"):
        build(course_with(tmp_path, {"clip.py": CLIP.replace(old, new, 1)}, questions=["clip.py"]), tmp_path / "dist")


def test_every_choice_of_questions_makes_a_whole_lesson():
    course = load_course(ROOT / "otter_config.json")
    choices = [chosen for size in (1, 2, 9) for chosen in itertools.combinations(NAMES, size)]
    for chosen in choices:
        course.all_questions = {name: COURSE.all_questions[name] for name in chosen}
        made = json.loads(handout.notebook(course, {}))["cells"]
        text = "\n".join("".join(cell["source"]) for cell in made)
        assert re.findall(r"### Question (\d+)", text) == [str(k + 1) for k in range(len(chosen))]
        sections = re.findall(r"(?m)^## (\d+)\.", text)
        assert sections == [str(k + 1) for k in range(len(sections))]
        assert [name for name in NAMES if name not in chosen and "_" in name and name in text] == []
        known = {"np", "len", "range", "list", "float", "int", "bool", "NotImplementedError"}
        for statement in statements_in(("", "".join(cell["source"])) for cell in made if cell["cell_type"] == "code"):
            known |= statement.sets
            assert statement.reads <= known, chosen


def test_the_short_lab_takes_ninety_minutes():
    text = handout.notebook(load_course(ROOT / "examples/short_lab/otter_config.json"), {})
    assert "about 90 minutes. There are 4 questions, worth 30 points" in text
    assert "the loss (6 points)" in text and "**Due** at the end" in text


def test_one_number_is_shared_out_in_the_questions_own_proportions(tmp_path):
    course = course_with(tmp_path, points=dict(gradient=9, minibatches=dict(mixes=0)))
    assert (course.points["gradient"]["edge_cases"], course.worth("minibatches"), course.possible) == (2, 14, 89)


@pytest.mark.parametrize(("threshold", "score"), [(None, 23.375), (0.9, 25), (0.95, 0)])
def test_otters_total_and_threshold_hold_on_every_route(threshold, score, grade, tmp_path):
    course = course_with(tmp_path, otter=dict(points_possible=25, score_threshold=threshold))
    report = grade(notebook(gradient=HALVED_GRADIENT), course)
    assert to_gradescope(report, True)["score"] == pickle.loads(otter_pickle(report, course)).total == score


def test_a_notebook_from_another_course_is_flagged(grade, tmp_path):
    lab = course_with(tmp_path, questions=["gradient"])
    filled = handout.notebook(lab, RIGHT)
    assert not grade(filled, lab).is_from_another_course
    assert "another course" in grade(filled).preface
    assert grade(json.dumps(json.loads(filled) | dict(metadata={}))).is_from_another_course


def test_an_edition_follows_its_helper_and_keeps_it(tmp_path):
    writer = "from helpers import V\ndef for_edition(edition):\n    return f'best = {V}'\n"
    for value in (0.1, 0.7, 0.7):
        files = {"best.py": writer, "helpers.py": f"V = {value}"}
        course = course_with(tmp_path, files, questions=["best.py"], edition="2027")
        assert course.questions["best"].reference == value and course.data.sources.keys() == files.keys()


def test_the_settings_can_give_points_to_a_question_that_has_none(tmp_path):
    files = {"why.md": "---\npoints: 0\n---\nWhy?", "clip.py": CLIP + "POINTS = 0"}
    course = course_with(tmp_path, files, questions=list(files), points=dict(why=5, clip=6))
    assert (course.worth("why"), course.points["clip"]["reference"]) == (5, 3)


def test_another_editions_answer_fails(grade, tmp_path):
    one, other = (course_with(tmp_path, questions=["challenge_gradient"], edition=name) for name in ("2027", "2028"))
    answer = cells(QuestionCode(one.questions["challenge_gradient"]).solution())
    assert (grade(answer, one).score, grade(answer, other).score) == (10, 0)


def test_editions_differ_and_their_calculus_is_right():
    challenges = [challenge_for(str(k)) for k in range(12)]
    assert len({each.model for each in challenges}) == 12
    for each in challenges:
        rises = [
            each.loss_and_gradient(each.start + h)[0] - each.loss_and_gradient(each.start - h)[0]
            for h in 1e-6 * np.eye(3)
        ]
        assert each.loss_and_gradient(each.start)[1] == pytest.approx(np.array(rises) / 2e-6, abs=1e-6)


def test_the_engine_names_no_question():
    files = [*ROOT.glob("autograder/**/*.*"), *ROOT.glob("assignment/gdkit/**/*.py")]
    texts = {file: file.read_text() for file in files if file.suffix != ".pyc" and "lesson" not in file.parts}
    named = rf"\b({'|'.join(OUR_NAMES)})\b(?! descent)"
    assert [file.name for file, text in texts.items() if re.search(named, text)] == []


def test_a_misspelt_key_in_a_written_question_is_named(tmp_path):
    with pytest.raises(Problem, match="why.md, line 1: `Points` is unknown"):
        course_with(tmp_path, {"why.md": "---\nPoints: 20\n---\nWhy?"}, questions=["gradient", "why.md"])
