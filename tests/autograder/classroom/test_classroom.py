"""A whole class, from the download to the report."""

import json
import os
import signal
import subprocess
import time
from functools import partial

import psutil
import pytest

from autograder.classroom import GradeOptions, grade_class, job
from autograder.classroom.going_back import gradebook as canvas_gradebook
from autograder.problems import Problem
from support import BIN, HALVED_GRADIENT, RIGHT, cells, gdlab, notebook, table, with_first_line, write, zipped

FULL, HALF = notebook(), notebook(gradient=HALVED_GRADIENT)
CANVAS = {
    "sampleána_101_7001_hw.ipynb": HALF,
    "sampleána_101_7005_hw-1.ipynb": FULL,
    "sampleána_101_7006_hw.pdf": "%PDF",
    "samplebo_LATE_102_7002_my_hw.zip": zipped({"hw.ipynb": HALF}),
    "samplecy_103_7003_hw.ipynb": FULL,
    "samplecy_103_7009_hw.ipynb": FULL[:99],
    "samplestranger_999_7004_hw.ipynb": FULL,
}
MOODLE = {
    "Sample Ána_11_assignsubmission_file_/hw.ipynb": FULL,
    "Sample Bo_12_assignsubmission_file/hw.ipynb": HALF,
    "=Sample Cy_13_assignsubmission_file_hw.ipynb": FULL,
}
GRADESCOPE = {
    "assignment_1_export/submission_51/hw.ipynb": FULL,
    "assignment_1_export/submission_52/hw.ipynb": HALF,
    "assignment_1_export/submission_metadata.yml": """---
submission_51:
  :submitters:
  - {":name": Sample Ána, ":sid": '0017', ":email": a@example.edu}
  - {":name": Sample Bo, ":sid": , ":email": BO@example.edu}
  :created_at: !ruby/object:ActiveSupport::TimeWithZone {utc: 2026-01-01}
submission_52:
  :submitters:
  - :name: Sample Cy
    :sid: '19'
    :email: cy@example.edu
""",
}
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (4),Gradient Descent (5),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,50.00,(read only)
"Sample, Ána",101,17,ana,A,9,,90
"Sample, Bo",102,18,bo@example.edu,A,8,,80
=Sample Cy,103,19,cy,B,7,,70
"Sample, Di",104,20,di,B,6,33,60
"""


@pytest.fixture
def graded(course, tmp_path):
    def run(*paths, gradebook=None, **options):
        book = gradebook and write(tmp_path, {"book.csv": gradebook}) / "book.csv"
        return grade_class(course, GradeOptions(paths, tmp_path / "out", 2, True, book, **options))

    return run


def read_gradebook(path, assignment):
    return canvas_gradebook.read_gradebook(path, assignment, "Gradient descent")


def totals(out):
    return {(row["name"], row["id"]): float(row["total_points_earned"]) for row in table(out / "students.csv")}


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    ("download", "expected"),
    [
        (
            {name: text for name, text in CANVAS.items() if "_7005_" in name or "_7002_" in name},
            {("sampleána", "101"): 100, ("samplebo", "102"): 93.5},
        ),
        (MOODLE, {("Sample Ána", "11"): 100, ("Sample Bo", "12"): 93.5, ("'=Sample Cy", "13"): 100}),
        (GRADESCOPE, {("Sample Ána", "0017"): 100, ("Sample Bo", ""): 100, ("Sample Cy", "19"): 93.5}),
    ],
    ids=["Canvas", "Moodle", "Gradescope"],
)
def test_a_bulk_download(download, expected, is_zipped, graded, tmp_path):
    graded(
        write(tmp_path, {"all.zip": zipped(download)}) / "all.zip" if is_zipped else write(tmp_path / "all", download)
    )
    assert totals(tmp_path / "out") == expected


def test_canvas_from_download_to_import(graded, tmp_path):
    summary, faults = graded(write(tmp_path / "all", CANVAS), gradebook=GRADEBOOK)
    assert (tmp_path / "out/canvas_import.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Gradient Descent (5)",
        "    Points Possible,,,,,50",
        '"Sample, Ána",101,17,ana,A,50.00',
        '"Sample, Bo",102,18,bo@example.edu,A,46.75',
        "'=Sample Cy,103,19,cy,B,50.00",
    ]
    report = (tmp_path / "out/report.html").read_text()
    for note in ("Did not submit: Sample, Di", "Matches nobody in the gradebook: samplestranger_999"):
        assert note in summary and note in report
    assert "samplecy_103_7003_hw.ipynb counted" in report
    assert "half of what it should be" in report
    assert [row["late"] for row in table(tmp_path / "out/students.csv")] == ["late", "", "", ""]
    assert totals(tmp_path / "out")["Sample, Ána", "101"] == 100
    assert faults == 0


def test_gradescope_students_are_matched_by_id_or_email(graded, tmp_path):
    graded(write(tmp_path / "all", GRADESCOPE), gradebook=GRADEBOOK)
    assert [row["Gradient Descent (5)"] for row in table(tmp_path / "out/canvas_import.csv")] == [
        "50",
        "50.00",
        "50.00",
        "46.75",
    ]


@pytest.mark.parametrize(
    "saved",
    [
        GRADEBOOK.replace("\n", "\r\n").encode("utf-8-sig"),
        GRADEBOOK.replace(", ", "_").replace(",", "\t").replace("_", ", ").encode("utf-16"),
        GRADEBOOK.replace("Points Possible", "Points\xa0Possible"),
        "sep=;\n" + GRADEBOOK.replace(", ", "_").replace(",", ";").replace("_", ", ").replace(".00", ",00"),
        "Course 101\n\n" + GRADEBOOK.replace(",101,", ",101.0,").replace("50.00", "5.00E+01") + ",,,,,,,\n",
    ],
    ids=["UTF-8 with a mark", "Unicode text", "no-break space", "semicolons", "title and empty rows"],
)
def test_a_gradebook_that_has_been_through_excel(saved, tmp_path):
    def read(data):
        return repr(read_gradebook(write(tmp_path, {"book.csv": data}) / "book.csv", None))

    assert read(saved) == read(GRADEBOOK)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (",101,", ",1.01E+02,", "row 4: the ID"),
        ("Gradient Descent", "Homework", "--assignment"),
        ("Student,", "Name,", "headings"),
    ],
)
def test_an_ambiguous_gradebook_is_refused(old, new, cause, tmp_path):
    with pytest.raises(Problem, match=cause):
        read_gradebook(write(tmp_path, {"book.csv": GRADEBOOK.replace(old, new)}) / "book.csv", None)


def test_a_lone_column_with_another_title_is_taken_only_if_it_is_empty(tmp_path):
    write(
        tmp_path, {"empty.csv": "Student,ID,Lab 3 (9)\nSample,1,\n", "marked.csv": "Student,ID,Lab 3 (9)\nSample,1,7\n"}
    )
    assert read_gradebook(tmp_path / "empty.csv", None).column == "Lab 3 (9)"
    assert read_gradebook(tmp_path / "marked.csv", "9").column == "Lab 3 (9)"
    with pytest.raises(Problem, match="--assignment"):
        read_gradebook(tmp_path / "marked.csv", None)


@pytest.mark.parametrize(
    ("title", "heading", "fits"),
    [
        ("Lab 1", "Prelab 1", False),
        ("Lab 1", "Lab 10", False),
        ("Lab 1", "Week2_Lab1: descent", True),
        ("Assignment", "Assignment 4", False),
        ("Assignment", "Reading assignment", False),
        ("Assignment", "Assignment", True),
    ],
)
def test_a_column_is_chosen_only_by_a_title_that_tells_it_from_others(title, heading, fits, tmp_path):
    book = write(tmp_path, {"book.csv": f"Student,ID,{heading} (5),Quiz (6)\nSample,1,,\n"}) / "book.csv"
    if fits:
        assert canvas_gradebook.read_gradebook(book, None, title).column == f"{heading} (5)"
    else:
        with pytest.raises(Problem, match="--assignment"):
            canvas_gradebook.read_gradebook(book, None, title)


def test_files_with_one_name_are_kept_apart(graded, tmp_path):
    write(tmp_path, {"a/hw.ipynb": FULL, "b/hw.ipynb": HALF, "b/HW.py": RIGHT["gradient"], "b/hw-1.ipynb": cells()})
    graded(tmp_path / "a", tmp_path / "b", tmp_path / "a/hw.ipynb")
    rows = table(tmp_path / "out/final_grades.csv")[1:]
    assert (
        len({row["file"] for row in rows}) == len({path.name.lower() for path in tmp_path.glob("out/results/*")}) == 4
    )
    assert sorted(float(row["total_points_earned"]) for row in rows) == [0, 18, 93.5, 100]


def test_accents_in_an_ascii_locale(tmp_path):
    write(tmp_path, {"a/Ána.ipynb": FULL, "b/Ána.ipynb": HALF})
    plain = os.environ | dict(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert gdlab("grade", "a", "b", "--out", "out", "--allow-unconfined", cwd=tmp_path, env=plain).returncode == 0
    assert [row["file"] for row in table(tmp_path / "out/final_grades.csv")[1:]] == ["a/Ána.ipynb", "b/Ána.ipynb"]
    assert (tmp_path / "out/results/Ána.json").exists()


def test_students_text_stays_text(graded, tmp_path):
    answer = with_first_line("gradient", "raise SystemExit('<script>alert(1)</script>')")
    graded(write(tmp_path / "all", {"=1+1<img src=x>.ipynb": notebook(gradient=answer)}))
    pages = [path.read_text() for path in tmp_path.glob("out/**/*.html")]
    assert len(pages) == 2
    assert all("&lt;script&gt;" in page and "<script>alert" not in page and "<img src=x" not in page for page in pages)
    assert table(tmp_path / "out/final_grades.csv")[1]["file"].startswith("'=")


def test_only_what_changed_is_graded_again(graded, course, tmp_path, monkeypatch):
    folder = write(tmp_path / "all", {"a.ipynb": FULL, "b.ipynb": HALF})
    graded(folder)
    assert "(2 kept" in graded(folder)[0]
    write(folder, {"b.ipynb": FULL})
    assert "(1 kept from an earlier run). Mean 100," in graded(folder)[0]
    monkeypatch.setattr(course, "fingerprint", "another autograder")
    assert "kept" not in graded(folder)[0]


@pytest.mark.parametrize("accident", [lambda: 1 / 0, lambda: os.kill(os.getpid(), signal.SIGKILL)])
def test_a_fault_stops_nothing_else_and_is_retried(accident, graded, tmp_path, monkeypatch):
    folder, real = write(tmp_path / "all", {f"{name}.ipynb": FULL for name in "abcd"}), job.grade
    with monkeypatch.context() as patch:
        patch.setattr(
            job, "grade", lambda files, *rest: accident() if files[0].name == "a.ipynb" else real(files, *rest)
        )
        assert graded(folder)[1] == 1
    assert [row["total_points_earned"] for row in table(tmp_path / "out/final_grades.csv")[1:]] == ["", *["100.0"] * 3]
    summary, faults = graded(folder)
    assert "(3 kept" in summary and faults == 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_loses_nothing_and_leaves_nothing_running(how, tmp_path):
    folder = write(tmp_path / "all", {f"{k}.ipynb": FULL for k in range(14)})
    command = ["grade", folder, "--out", tmp_path / "out", "--allow-unconfined", "--jobs", "2"]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # which a job in the background ignores
    process = subprocess.Popen(
        [BIN / "gdlab", *command], start_new_session=True, stderr=subprocess.DEVNULL, preexec_fn=heed_ctrl_c
    )
    while len(list(tmp_path.glob("out/results/*.json"))) < 2 and process.poll() is None:
        time.sleep(0.02)
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, how)
    assert process.wait() in (130, -signal.SIGKILL)
    assert psutil.wait_procs(family, timeout=20)[1] == []
    finished = [json.loads(path.read_text())["score"] for path in tmp_path.glob("out/results/*.json")]
    assert set(finished) == {100}
    assert f"14 of 14 submissions ({len(finished)} kept" in gdlab(*command).stdout


@pytest.mark.parametrize(
    "files",
    [
        {"hw_3_1001_ann.ipynb": FULL},
        {
            "submission_metadata.yml": "submission_7:\n  :submitters:\n  - :name: Sample Guest\n    :sid: '0000'\n",
            "submission_7/hw.ipynb": FULL,
        },
    ],
    ids=["an id by chance", "an id of zeros"],
)
def test_no_score_is_imported_for_a_stranger(files, graded, tmp_path):
    book = 'Student,ID,SIS User ID,Section,Gradient descent (5)\n Points Possible,,,,10\n"Sample, Zoe",3,,A,\n'
    graded(write(tmp_path / "all", files), gradebook=book)
    assert table(tmp_path / "out/canvas_import.csv")[1:] == []


def test_an_import_spares_excused_students_and_other_grades(graded, tmp_path):
    book = GRADEBOOK.replace("A,9,,", "A,9,EX,").replace("A,8,,", "A,8,49.00,").replace("B,7,,", "B,7,50.00,")

    def imported(**options):
        summary, _ = graded(write(tmp_path / "all", CANVAS), gradebook=book, **options)
        return summary, [row["ID"] for row in table(tmp_path / "out/canvas_import.csv")[1:]]

    summary, ids = imported()
    assert ids == ["103"]
    assert "excused: Sample, Ána" in summary and "already 49.00, not 46.75" in summary
    summary, ids = imported(overwrite=True)
    assert ids == ["102", "103"] and "Replaces 49.00, by --overwrite, with 46.75: Sample, Bo" in summary


def test_only_those_who_did_not_submit_are_said_not_to_have(graded, tmp_path):
    book = "LastName,FirstName,ID,Section,Gradient descent (5)\n    Points Possible,,,,10\n"
    book += "Sample,Ana,101,A,\nSample,Bo,102,A,\nSample,Cy,103,A,\nStudent,Test,999,A,\n"
    folder = write(tmp_path / "all", {"sampleana_101_7001_hw.ipynb": HALF, "samplebo_LATE_102_link.html": "<html>"})
    summary, faults = graded(folder, gradebook=book)
    assert (tmp_path / "out/canvas_import.csv").read_text().splitlines()[2:] == ["Sample,Ana,101,A,9.35"]
    assert [line for line in summary.splitlines() if "Did not" in line] == ["Did not submit: Sample, Cy (ID 103)"]
    assert "text or a link: Sample, Bo" in summary and faults == 0
    (folder / "sampleana_101_7001_hw.ipynb").rename(folder / "team7_101_7001_hw.ipynb")
    assert "may be in a group: Sample, Cy" in graded(folder, gradebook=book)[0]


def test_a_later_scrap_does_not_beat_the_notebook(graded, tmp_path):
    graded(write(tmp_path / "all", CANVAS | {"sampleána_101_7009_scratch.py": HALVED_GRADIENT}), gradebook=GRADEBOOK)
    assert totals(tmp_path / "out")["Sample, Ána", "101"] == 100


def test_uploads_that_are_taken_off_the_list_leave_nothing_to_hand_back(graded, tmp_path):
    out = tmp_path / "out"
    write(tmp_path, {"a/hw.ipynb": FULL, "a/gone.ipynb": FULL, "b/hw.ipynb": HALF})
    graded(tmp_path / "a", gradebook=GRADEBOOK)
    write(out, {"feedback/gone.html": "typed by a person", "feedback/notes.txt": "mine", "given.txt": "uploads: ../b"})
    graded()
    assert sorted(path.name for path in out.glob("[fr]*/*")) == ["hw.html", "hw.json", "notes.txt"]
    assert "93.5 of 100" in (out / "feedback/hw.html").read_text()
    assert not (out / "canvas_import.csv").exists()
    assert [path.read_text() for path in out.glob("earlier/feedback/*")] == ["typed by a person"]
    assert "Graded 3 of 3 submissions" in graded(tmp_path / "a")[0]


def test_every_file_is_graded_or_accounted_for(graded, tmp_path):
    folder = write(tmp_path / "all", {"a/hw.ipynb": FULL, "a/photo.png": "", "README.md": "Hello", "marks.csv": ""})
    write(folder, {"b.md": f"```python\n{RIGHT['gradient']}\n```\n"})
    (folder / "linked.ipynb").symlink_to(folder / "a/hw.ipynb")
    summary, _ = graded(folder)
    assert "Graded 2 of 2" in summary and "linked.ipynb" in summary
    assert all(name in (tmp_path / "out/report.html").read_text() for name in ("photo.png", "README.md", "marks.csv"))
