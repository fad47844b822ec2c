"""Each master in data/masters.toml gives what that file says is due."""

import io
import json
import os
import zipfile

import nbformat
import pytest
import tomllib
from nbformat.v4 import new_code_cell

from autograder.building import build, handout
from autograder.course import course_to_build, load_master
from autograder.grading.formats import to_gradescope
from autograder.problems import Problem
from support import BIN, ROOT, gdlab, run, table, write
from support.masters import question, saved, write_master

MASTERS = tomllib.loads((ROOT / "tests/data/masters.toml").read_text())
THAT_STOP = [name for name in MASTERS if MASTERS[name].get("stops") and name != "hidden_below_the_first_line"]
THAT_BUILD = [name for name in MASTERS if name not in THAT_STOP]


def master_for(spec, folder):
    cells = [new_code_cell(spec["given"], metadata=dict(tags=spec.get("tags", [])))] if "given" in spec else []
    for number, part in enumerate(filter(None, [spec, spec.get("then")]), 1):
        solution, tests = part["solution"], list(part["tests"])
        if "solution" not in solution:
            solution = f"# BEGIN SOLUTION\n{solution}\n# END SOLUTION"
        if "saved" in part:
            tests[0] = saved(tests[0], part["saved"])
        cells += question(f"q{number}", solution, *tests, config=part.get("keys", ""))
    return write_master(write(folder, spec.get("files", {})), *cells, config=spec.get("config", ""))


def notebook_with(answer, spec, course):
    answers = [answer] if isinstance(answer, str) else list(answer)
    document = nbformat.reads(handout.notebook(course, {}), 4)
    cells = []
    for cell in document.cells:
        if cell.source == "...":
            cells += map(new_code_cell, answers.pop(0).split("\n#---\n"))
        elif "changed" in spec and cell.source == spec["given"]:
            cells.append(new_code_cell(spec["changed"], metadata=cell.metadata))
        elif not (spec.get("without_checks") and cell.source.startswith("grader.check(")):
            cells.append(cell)
    assert not answers
    document.cells = cells
    return nbformat.writes(document)


def uploads_for(spec, course):
    own = [part["solution"] for part in (spec, spec.get("then")) if part]
    answers = dict(right=[own, *spec.get("right", [])], wrong=spec.get("wrong", []))
    return {
        f"{label}_{number}.ipynb": notebook_with(answer, spec, course)
        for label, each in answers.items()
        for number, answer in enumerate(each)
    }


def what_students_read(results):
    return results["output"] + "".join(test["output"] for test in results["tests"] if test["visibility"] != "hidden")


@pytest.mark.parametrize("name", THAT_BUILD)
def test_right_answers_alone_earn_full_marks_and_no_secret_is_told(name, grade, tmp_path):
    spec = MASTERS[name]
    course = load_master(master_for(spec, tmp_path))
    told = "".join(data.decode() for data in handout.handout_files(course).values())
    for file, notebook in uploads_for(spec, course).items():
        report = grade(notebook, course, patiently=True)
        assert (report.score == report.possible) == file.startswith("right"), file
        if file.startswith("wrong"):
            told += what_students_read(to_gradescope(report, course.settings.otter.show_hidden))
    assert "secret" not in spec or spec["secret"] not in told


WHY = dict(
    false_on_the_solution="cell 7: this test gives False",
    a_tiny_constant="cell 7: every number .* rounding noise",
    any_generator="cell 7: this test gives `<generator object .* says nothing",
    a_hidden_test_changes_a_name="cell 7: this hidden test changes what q2 expects",
    differs_in_a_kernel="cell 7: this test's result varies by chance",
    a_file_that_students_write="cell 1: `student_files` is refused",
    markers_in_lower_case="cell 4: `# begin solution` is not read as a marker",
)


@pytest.mark.parametrize("name", THAT_STOP)
def test_an_unsound_master_is_refused(name, tmp_path):
    with pytest.raises(Problem, match=WHY[name]):
        load_master(master_for(MASTERS[name], tmp_path))


@pytest.mark.thorough
@pytest.mark.parametrize("name", THAT_BUILD)
def test_its_zip_gives_the_same_in_a_class_and_with_otter(name, tmp_path):
    spec = MASTERS[name]
    course = course_to_build(master_for(spec, tmp_path), None)
    build(course, tmp_path / "dist")
    uploads = uploads_for(spec, course)
    write(tmp_path / "in", uploads)
    gdlab("grade", "in", "-a", "dist/autograder.zip", "--out", "out", "--allow-unconfined", cwd=tmp_path, check=True)
    scores = {row["file"]: float(row["automatic"]) for row in table(tmp_path / "out/students.csv")}
    assert {file for file in scores if scores[file] == course.possible} == {f for f in uploads if "right" in f}
    last = list(uploads)[-1]
    unconfined = os.environ | dict(GDLAB_ALLOW_UNCONFINED="1")
    run(BIN / "otter", "run", "-a", "dist/autograder.zip", f"in/{last}", cwd=tmp_path, env=unconfined, check=True)
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["score"] == scores[last]
    if "secret" in spec and last.startswith("wrong"):
        pages = zipfile.ZipFile(io.BytesIO((tmp_path / "dist/handout.zip").read_bytes()))
        told = what_students_read(results) + "".join(pages.read(each).decode() for each in pages.namelist())
        told += "".join(page.read_text() for page in (tmp_path / "out").rglob("*wrong*/feedback.html"))
        assert spec["secret"] not in told
