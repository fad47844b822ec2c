"""What users stored with a released version still opens, whole."""

import json
import shutil
import zipfile

import pytest

from autograder.building import handout
from autograder.course import load_course, read_course
from autograder.grading.stored import decode_results, encode_results
from support import ROOT, as_text, gdlab, lost, table


def test_a_released_zip_still_grades_its_own_questions(grade):
    """The stored copy has the two files that are read, from a build of the example by 0.3.0."""
    released = read_course(ROOT / "tests/stored/autograder_format_2.zip")
    example = load_course(ROOT / "examples/own_question/otter_config.json")
    assert (released.points, released.stamp) == (example.points, example.stamp)
    report = grade(handout.solution_notebook(example), released)
    assert (report.score, report.unmarked) == (60, ["step_sizes"])


def test_results_of_format_1_still_open():
    stored = decode_results((ROOT / "tests/stored/results_format_1.json").read_bytes())
    assert "half of what it should be" in as_text(stored.report.questions[4].final)
    assert (stored.format, stored.report.score, stored.report.questions[4].label) == (1, 5, "half_size")


def test_results_of_format_2_still_open_whole():
    data = (ROOT / "tests/stored/results_format_2.json").read_bytes()
    stored = decode_results(data)
    assert (stored.report.score, stored.report.questions[1].label) == (25.5, "half_size")
    kept = json.loads(encode_results(stored.report, True, stored.key))["extra_data"]["report"]
    old = json.loads(data)["extra_data"]
    assert is_within(old["report"], kept)
    old["report"]["questions"][1]["final"]["lines_are_enough"] = False
    helped = decode_results(json.dumps(dict(extra_data=old)).encode()).report.questions[1].final
    assert not helped.lines and stored.report.questions[1].final.lines[0].text in helped.notes[-1]


def is_within(old, new):
    if isinstance(old, dict):
        return all(is_within(value, new[key]) for key, value in old.items() if key != "lines_are_enough")
    return len(old) == len(new) and all(map(is_within, old, new)) if isinstance(old, list) else old == new


def test_a_released_notebook_grades_as_before(grade):
    report = grade((ROOT / "tests/stored/notebook_format_1.ipynb").read_text())
    assert (lost(report), report.notes) == (set(), [])


def test_a_released_course_builds_and_its_notebook_and_sheets_give_the_same_total(tmp_path):
    """The question is the one in the docs of 0.3.0, which wrote the notebook and the sheet of written answers."""
    folder = shutil.copytree(ROOT / "tests/stored/course_format_2", tmp_path / "course")
    assert gdlab("build", cwd=folder).returncode == 0
    sheets = ["--adjust", "written_answers.csv", "--adjust", "regrades.csv"]
    said = gdlab("grade", "sample_101_7_hw.ipynb", "--out", "out", *sheets, "--allow-unconfined", cwd=folder).stdout
    [row] = table(folder / "out/students.csv")
    assert (row["automatic"], row["total_points_earned"]) == ("10.0", "11.5") and "another course" not in said


@pytest.mark.parametrize("version", ["0.3.0", "0.4.0"])
def test_a_folder_from_an_earlier_version_loses_nothing(version, tmp_path):
    """It was graded from `uploads` and `late`, with a regrade in `regrades.csv` that set 102's gradient to 15."""
    zipfile.ZipFile(ROOT / f"tests/stored/folder_{version}.zip").extractall(tmp_path)

    def grade(*arguments):
        return gdlab("grade", *arguments, "--out", "out", "--canvas", "book.csv", "--allow-unconfined", cwd=tmp_path)

    sheets = ["--adjust", "regrades.csv"] if version == "0.3.0" else []  # which kept only a sheet's name
    if sheets:
        assert "regrades.csv is missing" in grade("uploads", "late").stderr
    assert "samplecy_LATE_103_73_hw.ipynb counted before, and is missing" in grade("uploads", *sheets).stderr
    assert grade("uploads", "late", *sheets).returncode == grade().returncode == 0
    assert [row["Gradient descent (5)"] for row in table(tmp_path / "out/canvas_import.csv")[1:]] == [
        "24.00",
        "21.00",
        "17.50",
    ]


@pytest.mark.parametrize("course", [["--config", "otter_config.json"], ["--autograder", "autograder.zip"]])
def test_a_value_question_and_marks_of_format_3_give_the_same_totals(course, tmp_path):
    """0.4.0 built the zip, of which the two files that are read are kept. Its marking page saved the sheet."""
    folder = shutil.copytree(ROOT / "tests/stored/course_format_3", tmp_path / "course")
    done = gdlab("grade", "uploads", "--out", "out", *course, "--adjust", "marks.csv", "--allow-unconfined", cwd=folder)
    assert done.returncode == 0 and "another course" not in done.stdout
    totals = [(row["automatic"], row["total_points_earned"]) for row in table(folder / "out/students.csv")]
    assert totals == [(row["automatic"], row["total_points_earned"]) for row in table(folder / "students.csv")]


def test_a_masters_zip_from_0_5_0_grades_though_a_new_build_would_stop(grade):
    """Its master has a test that is never called, a generator, a seeded public test, `student_files` and more."""
    course = read_course(ROOT / "tests/stored/master_0.5.0/autograder.zip")
    right = (ROOT / "tests/stored/master_0.5.0/right.ipynb").read_text()
    report = grade(right, course, patiently=True)
    assert len(course.faults) > 5 and (report.score, report.unmarked, report.notes) == (5, ["essay"], [])
    assert all(result.public.passed for result in report.questions if not result.is_written)
    wrong = right.replace("2 * x", "x").replace("2 * k", "k")
    assert lost(grade(wrong, course, patiently=True)) == {"uncalled", "lazy", "essay"}
