"""Two uploads are one student's only on the platform's own evidence."""

import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom.folder import OutputFolder
from autograder.classroom.handed_in.downloads import Downloads
from autograder.classroom.handed_in.keeping import KeptUploads
from autograder.classroom.handed_in.roster import Roster
from autograder.classroom.handed_in.submissions import Enrolled, Student
from autograder.problems import Problem
from support import RIGHT, cells, write, zipped

FILLED = cells(RIGHT["gradient"])
RECEIPT = "Name: Sample Ana (s_ana)\nAssignment: Lab_3\n"


def found(files, is_zipped=False, roster=None):
    with tempfile.TemporaryDirectory() as name:
        files = files if isinstance(files, dict) else dict.fromkeys(files, FILLED)
        folder = write(Path(name), {"all.zip": zipped(files)} if is_zipped else files)
        path = folder / "all.zip" if is_zipped else folder
        return downloads_of([path], roster).submissions


def downloads_of(paths, roster=None):
    people = Roster(Enrolled(Student(name, id, "Canvas"), [], "", []) for id, name in (roster or {}).items())
    out = Path(tempfile.gettempdir(), "never made")
    return Downloads(paths, out, ["gradient"], 100, people, KeptUploads(OutputFolder(out), [], [], []))


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            ["anon_aB3x9_71_hw.ipynb", "LATE_anon_Zq81k_72_hw.ipynb", "LATE_anon_Zq81k_73_mine.ipynb"],
            {"aB3x9": "anon_aB3x9_71_hw.ipynb", "Zq81k": "LATE_anon_Zq81k_73_mine.ipynb"},
        ),
        (
            {
                "Lab_3_s_ana_attempt_2027-02-03-23-58-11.txt": RECEIPT,
                "Lab_3_s_ana_attempt_2027-02-03-23-58-11_hw.ipynb": FILLED,
                "Lab_3_s_ana_attempt_2027-02-04-08-00-00_hw.ipynb": FILLED,
                "Lab_3_bo_attempt_2027-02-03-23-58-11_hw.ipynb": FILLED,
            },
            {"s_ana": "Lab_3_s_ana_attempt_2027-02-04-08-00-00", "bo": "Lab_3_bo_attempt_2027-02-03-23-58-11"},
        ),
        (
            [
                "11-900 - Sample Ana - Oct 10, 2025 922 AM/hw.ipynb",
                "11-900 - Sample Ana - Oct 10, 2025 1022 AM/hw.ipynb",
                "12-900 - Sample Ana - Oct 9, 2025 1022 PM/hw.ipynb",
                "index.html",
            ],
            {"11": "11-900 - Sample Ana - Oct 10, 2025 1022 AM", "12": "12-900 - Sample Ana - Oct 9, 2025 1022 PM"},
        ),
        (
            {
                f"Lab 3_s{k}_poging_2027-02-03-23-58-11{end}": text
                for k in (1, 2)
                for end, text in ((".txt", f"Naam: Sample {k} (s{k})\n"), ("_hw.ipynb", FILLED))
            },
            {f"s{k}": f"Lab 3_s{k}_poging_2027-02-03-23-58-11" for k in (1, 2)},
        ),
        (
            [f"1{k}-900 - Sample Lee-Park- Sep 24, 2024 {k}26 PM - hw - final.ipynb" for k in (1, 2)],
            {f"1{k}": f"1{k}-900 - Sample Lee-Park- Sep 24, 2024 {k}26 PM" for k in (1, 2)},
        ),
        (["i\u0307nanali_101_71_hw.ipynb"], {"101": "i\u0307nanali_101_71_hw.ipynb"}),
    ],
    ids=["anonymous Canvas", "Blackboard", "Brightspace", "in Dutch", "flat", "a combining mark"],
)
def test_each_student_gets_their_latest_upload(files, expected, is_zipped):
    submissions = found(files, is_zipped)
    assert {each.students[0].id: each.uploads[0].name for each in submissions} == expected
    assert len(submissions) == len(expected)


@pytest.mark.parametrize(
    "names",
    [
        ["hw_3_1001_ann.ipynb", "hw_3_1002_bob.ipynb", "hw_3_1003_cy.ipynb"],
        ["gradient_descent_2027_02_03T23_58_11_000000.zip", "gradient_descent_2027_02_03T23_58_40_000000.zip"],
        ["hw_1_2_ana.ipynb", "hw_1_2_bo.py"],
        ["a/hw.ipynb", "b/hw.ipynb"],
        ["lab_final_2027-02-03-23-58-11_ann.ipynb", "lab_final_2027-02-03-23-59-11_bob.ipynb"],
    ],
)
def test_different_students_are_never_merged(names):
    assert [each.students for each in found(names)] == [()] * len(names)


def test_two_names_with_one_id_are_not_a_class_from_canvas():
    assert len(found(["hw_10_1001_ann.py", "hw_10_1002_bob.ipynb", "lab_10_1003_cy.ipynb"])) == 3


@pytest.mark.parametrize(("later", "doubts"), [(FILLED, [False]), (FILLED.replace("-2", "+2"), [True, True])])
def test_two_downloads_from_moodle_are_merged_only_if_they_agree(later, doubts, tmp_path):
    name, notes = (f"Sample Ana_12_assignsubmission_file/{each}" for each in ("hw.ipynb", "notes.txt"))
    write(
        tmp_path, {"monday.zip": zipped({name: FILLED, notes: "A"}), "tuesday.zip": zipped({notes: "A", name: later})}
    )
    downloads = downloads_of(sorted(tmp_path.iterdir()))
    assert [bool(each.doubt) for each in downloads.submissions] == doubts


@pytest.mark.parametrize("top", ["", "all/"])
def test_gdkit_marks_a_zip_as_one_students_only_beside_the_notebooks(top):
    names = [f"{top}{who}/hw.ipynb" for who in ("ann", "bob", "cy")]
    assert len(found([*names, f"{top}ann/gdkit/data.py"], is_zipped=True)) == 3
    assert len(found([*names, f"{top}gdkit/data.py"], is_zipped=True)) == 1


def test_a_students_drafts_below_gdkit_are_one_submission():
    assert len(found(["gdkit/data.py", "work/a.ipynb", "work/b.ipynb", "work/c.ipynb"], is_zipped=True)) == 1


def test_one_students_two_names_split_nobody_else():
    renamed = ["leeana_101_71_hw.ipynb", "parkana_101_72_hw.ipynb"]
    assert (
        len(found([*renamed, "samplebo_102_73_hw.ipynb", "samplebo_102_74_helpers.py"], roster={"102": "Sample, Bo"}))
        == 3
    )


@pytest.mark.parametrize("second", ["72_final", "72_hw-1", "71_hw (1)"])
def test_in_doubt_both_are_graded_until_the_gradebook_settles_it(second):
    names = ["sampleana_101_71_hw.ipynb", f"sampleana_101_{second}.ipynb", "samplebo_102_73_hw.ipynb"]
    assert [bool(each.doubt) for each in found(names)] == [True, True, False]
    assert len(found(names, roster={"101": "Sample, Ana"})) == 2


def test_an_environment_or_faulty_notes_in_a_class_folder_lose_nobody():
    files = dict.fromkeys(["ana/hw.ipynb", "ana/pyvenv.cfg", "bo.ipynb", "env/pyvenv.cfg", "env/.gitignore"], FILLED)
    submissions = found(files | {"README.md": "---\ntitle: Lab 3: notes\n---\n"})
    assert [each.name for each in submissions] == ["ana", "bo.ipynb"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_files_of_one_name_in_a_zip_of_a_class_are_both_graded():
    names = [*map(zipfile.ZipInfo, ["class/hw.ipynb"] * 2), "class/ana.ipynb"]
    assert len(found(names, is_zipped=True)) == 3


CLASS = dict.fromkeys(["sampleana_101_71_hw.ipynb", "samplebo_102_72_hw.ipynb"], FILLED)


@pytest.mark.parametrize(
    "files",
    [
        {"submissions.zip": zipped(CLASS)},
        {f"submissions/{name}": text for name, text in CLASS.items()},
        {"monday.zip": zipped(CLASS), "tuesday.zip": zipped(CLASS)},
    ],
)
def test_a_download_inside_a_folder_is_not_one_student(files):
    submissions = found(files | {"emailed.ipynb": FILLED})
    assert sorted(upload.name for each in submissions for upload in each.uploads) == ["emailed.ipynb", *CLASS]


def test_a_students_own_files_make_no_download():
    own = dict.fromkeys(["hw.ipynb", "loss_100_01_plot.png", "path_200_05_plot.py", "step_300_07_plot.py"], FILLED)
    files = {f"ana/{name}": text for name, text in own.items()} | {"bo.zip": zipped(own)}
    assert [each.name for each in found(files)] == ["ana", "bo.zip"]


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_spreadsheet_beside_the_students_folders_merges_nobody(is_zipped):
    names = [f"Lab/Submissions/{who}/hw.ipynb" for who in ("ann", "bob", "cy")]
    assert [each.name for each in found([*names, "Lab/grades.xlsx"], is_zipped)] == ["ann", "bob", "cy"]


@pytest.mark.parametrize("is_zipped", [False, True])
def test_many_filled_notebooks_in_sibling_folders_are_never_one_submission(is_zipped):
    names = [f"Lab/Submissions/{who}/hw.ipynb" for who in ("ann", "bob", "cy")]
    with pytest.raises(Problem, match="Lab/Submissions has filled notebooks in many folders"):
        found([*names, "Lab/notes.pdf", "Lab/Handout/hw.pdf"], is_zipped)


def test_a_plain_zip_of_a_class_is_not_one_student():
    assert len(found(["class/ana.ipynb", "class/bo.ipynb", "class/cy/hw.ipynb"], is_zipped=True)) == 3


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("export", ["hw_handin.zip", "hw_2027_02_03T23_58_11_000000.zip"])
def test_a_students_folder_with_its_export_is_one_submission(export, is_zipped):
    files = {"lab/hw.ipynb": FILLED, f"lab/{export}": zipped({"hw.ipynb": FILLED}), "lab/gdkit/data.py": ""}
    assert len(found(files, is_zipped)) == 1


@pytest.mark.parametrize(
    "files",
    [
        {
            f"Sample {who}_assignsubmission_file_{name}": FILLED
            for who in ("A_1", "B_2")
            for name in ("a.py", "b.ipynb")
        },
        {
            "submission_metadata.yml": "submission_7:\n  :submitters:\n  - :name: Sample Ana\n    :sid: '01'\n",
            "submission_7/hw.ipynb": FILLED,
        },
        {
            "Lab_3_s_ana_attempt_2027-02-03-23-58-11.txt": RECEIPT,
            "Lab_3_s_ana_attempt_2027-02-03-23-58-11_hw.ipynb": FILLED,
        },
        {"ana.ipynb": FILLED, "bo.zip": zipped({"hw.ipynb": FILLED}), "gradebook.csv": "Student,ID"},
    ],
    ids=["Moodle", "Gradescope", "Blackboard", "plain"],
)
def test_naming_every_file_is_the_same_as_naming_their_folder(files, tmp_path):
    def read(paths):
        downloads = downloads_of(paths)
        held = {each.name: (each.students, [f.name for f in each.uploads[0].files]) for each in downloads.submissions}
        return held, sorted(downloads.left_out)

    folder = write(tmp_path, files)
    assert read(sorted(folder.iterdir())) == read([folder])


words = st.sampled_from(["hw", "lab", "cs", "final", "gradient_descent", "LATE", "submission", "v2", "(1)"])
numbers = st.sampled_from(["1", "3", "12", "101", "1001", "1002", "2027"])
parts = st.lists(words | numbers, max_size=3)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(data=st.data(), separator=st.sampled_from(["_", "_", "-", " ", " - "]), shared=parts)
def test_no_set_of_ordinary_names_loses_a_student(data, separator, shared):
    names = []
    for student in ("ann", "bob", "cy", "di"):
        name = [*shared, *data.draw(parts)]
        name.insert(data.draw(st.integers(0, len(name))), student)
        names.append(separator.join(name) + data.draw(st.sampled_from([".ipynb", ".zip", ".py", "/hw.ipynb"])))
    assert sorted(file.name for each in found(names) for file in each.uploads[0].files) == sorted(names)
