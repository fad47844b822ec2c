"""Regrades, written answers, Moodle, handing feedback back, and shared code."""

import io
import random
import re
import zipfile

import jupytext
import nbformat
import pytest

from autograder.audit import read_answers
from autograder.building import handout
from autograder.classroom import GradeOptions, grade_class
from autograder.classroom.going_back.moodle import read_worksheet
from autograder.classroom.going_back.shapes import shape_of
from autograder.classroom.going_back.shared_code import SharedCode
from autograder.problems import Problem
from gdkit.feedback.record import Line
from support import COURSE, HALVED_GRADIENT, NAMES, RIGHT, course_with, table, write, zipped

HEADER = "student,question,score,reason\n"
GRADEBOOK = (
    'Student,ID,Section,Gradient descent (5)\n Points Possible,,,22\n"Sample, Ana",101,A,\n"Sample, Bo",102,A,\n'
)
WORKSHEET = """Kennung,Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Feedback als Kommentar
Teilnehmer/in11,Sample Ana,ok,,"44,00",-,- keep this
Teilnehmer/in12,Sample Bo,ok,"30,00","44,00",Montag,
Teilnehmer/in13,Sample Cy,,,"44,00",-,
"""


@pytest.fixture
def week(tmp_path):
    course = course_with(tmp_path, {"why.md": "---\npoints: 4\n---\nWhy?"}, questions=["gradient", "why.md"])
    full, half = (
        handout.notebook(course, dict(gradient=code, why="=Because.")) for code in (RIGHT["gradient"], HALVED_GRADIENT)
    )
    write(
        tmp_path / "canvas", {"sampleana_101_71_hw.ipynb": full, "samplebo_102_72_hw.zip": zipped({"hw.ipynb": half})}
    )
    write(
        tmp_path / "moodle",
        {f"Sample {name}_assignsubmission_file/hw.ipynb": half for name in ("Ana_11", "Bo_12", "Team_13")},
    )
    write(tmp_path, {"book.csv": GRADEBOOK, "sheet.csv": WORKSHEET})

    def run(*rows, platform="canvas", adjust=(), **options):
        write(tmp_path, {"adjust.csv": HEADER + "\n".join(rows)})
        options |= dict(canvas=tmp_path / "book.csv") if platform == "canvas" else dict(moodle=tmp_path / "sheet.csv")
        adjust = [tmp_path / "adjust.csv", *adjust]
        return grade_class(
            course, GradeOptions([tmp_path / platform], tmp_path / "out", 1, True, adjust=adjust, **options)
        )[0]

    return run


def test_every_table_and_page_follows_an_adjustment_and_nothing_is_regraded(week, tmp_path):
    out = tmp_path / "out"
    assert "Written answers without a mark: 2" in week() and len(table(out / "canvas_import.csv")) == 1
    assert table(out / "canvas_import.csv")[1:] == []
    assert "(2 kept" in week("101,,20,Cap", "0102.0,gradient,15,A <b>fair</b> try", 'samplebo_102_72_hw.zip,why,"2,5",')
    assert [row["Gradient descent (5)"] for row in table(out / "canvas_import.csv")[1:]] == ["20.00", "17.50"]
    assert [(row["total_points_earned"], row["automatic"]) for row in table(out / "students.csv")] == [
        ("20.0", "18.0"),
        ("17.5", "11.5"),
    ]
    assert "from 11.5 to 15 by hand.</b> A &lt;b&gt;fair" in (out / "feedback/samplebo_102_72_hw.html").read_text()
    week()
    assert table(out / "students.csv")[1]["total_points_earned"] == "11.5"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["999,gradient,1,"], "row 2: the student `999` is unknown"),
        (["101,gradient,19,"], "row 2: 19 is impossible"),
        (["101,,-1,"], "row 2: a score has no sign"),
        (["101,gradient,,"], "row 2: cannot read"),
        (["101,gradeint,1,"], "row 2: `gradeint` is none"),
        (["101,why,1,", "sampleana_101_71_hw.ipynb,why,2,"], "row 3: it conflicts with .*row 2"),
    ],
)
def test_a_bad_adjustment_names_its_row_and_nothing_is_written(rows, message, week, tmp_path):
    with pytest.raises(Problem, match=message):
        week(*rows)
    assert not (tmp_path / "out").exists()


def test_typed_marks_survive_a_rerun_and_a_changed_answer_is_collected_again(week, tmp_path):
    week()
    sheet = tmp_path / "out/written_answers.csv"
    assert [row["answer"] for row in table(sheet)] == ["'=Because."] * 2
    sheet.write_bytes(typed := sheet.read_bytes().replace(b"101,why,,", b"101,why,3,Good"))
    changed = tmp_path / "canvas/sampleana_101_71_hw.ipynb"
    assert "without a mark: 1." in week(adjust=[sheet])
    changed.write_text(changed.read_text().replace("=Because.", "Another thought."))
    assert "without a mark: 2." in week(adjust=[sheet])
    assert sheet.read_bytes() == typed
    second = tmp_path / "out/written_answers-2.csv"
    assert [row["answer"] for row in table(second)] == ["Another thought."]
    second.write_bytes(second.read_bytes().replace(b"101,why,,,Another", b"101,why,1,,Garbled by a spreadsheet"))
    week(adjust=[sheet, second])
    assert table(tmp_path / "out/students.csv")[0]["total_points_earned"] == "19.0"
    assert not (tmp_path / "out/written_answers-3.csv").exists()


def test_a_notebook_beats_its_later_export_which_lacks_the_written_answer(week, tmp_path):
    script = jupytext.writes(jupytext.read(tmp_path / "canvas/sampleana_101_71_hw.ipynb"), "py:percent")
    abandoned = (
        (tmp_path / "canvas/sampleana_101_71_hw.ipynb").read_text().replace("-2 *", "-").replace("=Be", "Not be")
    )
    write(tmp_path, {"canvas/sampleana_101_75_hw-1.ipynb": abandoned, "canvas/sampleana_101_79_hw.py": script})
    week()
    assert table(tmp_path / "out/written_answers.csv")[0]["answer"] == "'=Because."


def test_a_students_own_headings_stay_in_their_written_answer(week, tmp_path):
    path, added = tmp_path / "canvas/sampleana_101_71_hw.ipynb", ["## 1. Curvature", "### Question 2\nMore"]
    document = nbformat.read(path, 4)
    below = 1 + next(k for k, cell in enumerate(document.cells) if "=Because." in cell.source)
    document.cells[below:below] = map(nbformat.v4.new_markdown_cell, added)
    nbformat.write(document, path)
    week()
    assert table(tmp_path / "out/written_answers.csv")[0]["answer"] == "\n\n".join(["'=Because.", *added])


def test_a_regrade_that_has_no_score_to_change_is_reported(week, tmp_path):
    write(tmp_path, {"canvas/samplecy_103_link.html": "<html>"})
    assert "row 2. samplecy has no automatic score, so give a total" in week("103,gradient,6,")


def test_moodles_sheet_is_filled_in_and_spares_what_is_there(week, tmp_path):
    marks = [f"{id},why,4," for id in (11, 12, "Sample Team_13")]
    summary = week(*marks, platform="moodle")
    filled = (tmp_path / "out/moodle_import.csv").read_text("utf-8-sig")
    assert filled == WORKSHEET.replace("Ana,ok,,", "Ana,ok,31.00,")
    assert "already 30,00" in summary and "Matches nobody in the worksheet: Sample Team_13" in summary
    week(*marks, platform="moodle", overwrite=True)
    assert [row["Bewertung"] for row in table(tmp_path / "out/moodle_import.csv")] == ["31.00", "31.00", ""]
    assert (
        "Sample Ana_11_assignsubmission_file_/feedback.html"
        in zipfile.ZipFile(tmp_path / "out/feedback.zip").namelist()
    )


def test_a_worksheet_saved_with_semicolons_and_decimal_commas(tmp_path):
    text = "Identifier;Status;Grade;Maximum Grade;Last modified\nParticipant 1;ok;1,5;50,00;Monday, 1 May, 9:00\n"
    worksheet = read_worksheet(write(tmp_path, {"sheet.csv": text}) / "sheet.csv")
    assert (worksheet.grade_column, worksheet.out_of) == (2, 50)


def test_canvas_gets_back_the_kind_of_file_that_each_student_uploaded(week, tmp_path):
    week()
    archive = zipfile.ZipFile(tmp_path / "out/feedback.zip")
    returned = nbformat.reads(archive.read("sampleana_101_71_hw.ipynb").decode(), 4)
    nbformat.validate(returned)
    assert "18 of 22" in returned.cells[0].outputs[0].data["text/html"]
    assert b"<mark>" in zipfile.ZipFile(io.BytesIO(archive.read("samplebo_102_72_hw.zip"))).read("feedback.html")


@pytest.mark.parametrize("size", [12, 60, 400])
def test_a_disguised_copy_is_found_and_independent_work_is_not(size):
    chance, answers = random.Random(size), list(read_answers([], COURSE))
    pools = {name: [answer.source for answer in answers if answer.question == name] for name in NAMES}
    work = {f"s{k}": {name: chance.choice(pools[name]) for name in NAMES} for k in range(size)}
    work["copy"] = {name: re.sub(r"\b(x|w|path)\b", r"my_\1", code) + "  # mine" for name, code in work["s1"].items()}
    shared = SharedCode()
    for stem, theirs in work.items():
        shared.add(stem, {name: shape_of([Line("", 0, code)]) for name, code in theirs.items()})
    assert [group.stems for group in shared.groups()] == [["copy", "s1"]]


def test_independent_classes_seldom_give_a_group():
    chance, shapes = random.Random(0), {}
    for answer in read_answers([], COURSE):
        shapes.setdefault((answer.question, answer.is_right), []).append(shape_of([Line("", 0, answer.source)]))
    groups = []
    for _ in range(20):
        shared = SharedCode()
        for k in range(150):
            shared.add(f"s{k}", {name: chance.choice(shapes[name, chance.random() > 0.2]) for name in NAMES})
        groups += shared.groups()
    assert len(groups) <= 1
