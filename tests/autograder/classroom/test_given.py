"""What an output folder was given counts until a person takes it away."""

import shutil

import pytest
from filelock import FileLock

from autograder.classroom.sheets import MAX_FAULTS_SHOWN, require_no_faults
from autograder.problems import Problem
from support import gdlab, table, write, zipped
from support.term import HEADER, WITH_CHANGE


def sheet(term, name, text):
    return write(term.folder, {name: text}) / name


def test_uploads_sheets_and_the_gradebook_count_without_being_given_again(term):
    term.run(WITH_CHANGE + "102,,,-5,Late")
    term.again(write(term.folder / "late", {"samplecy_LATE_103_73_hw.ipynb": term.half}))
    term.again(adjust=[sheet(term, "bonus.csv", WITH_CHANGE + "102,,,+1,Found a typo")])
    assert "(3 kept" in term.again()
    assert term.imported == {"101": 24, "102": 13.5, "103": 17.5}


def test_a_sheet_stops_counting_when_its_line_is_deleted(term):
    term.run(HEADER + "102,gradient,15,Nearly")
    listed = term.folder / "out/given.txt"
    listed.write_bytes(listed.read_text().replace("sheet: ../sheet0.csv", "").replace("\n", "\r\n").encode("utf-8-sig"))
    term.again()
    assert term.imported == {"101": 24, "102": 17.5}


@pytest.mark.parametrize("name", ["sheet0.csv", "book.csv", "uploads", "uploads/osamplebo_102_72_hw.ipynb"])
def test_what_has_gone_counts_from_its_copy(name, term):
    term.run(HEADER + "102,gradient,15,Nearly")
    (term.folder / name).rename(term.folder / "elsewhere")
    summary = term.again()
    assert "(2 kept" in summary and "gone" in summary and "Changed" not in summary
    assert term.imported == {"101": 24, "102": 21}


def test_an_upload_whose_copy_was_deleted_too_stops_the_run(term):
    term.run()
    shutil.rmtree(term.folder / "out/kept/uploads")
    (term.folder / "uploads/osamplebo_102_72_hw.ipynb").unlink()
    with pytest.raises(Problem, match="osamplebo_102_72_hw.ipynb counted before, and is missing"):
        term.again()


def test_a_download_that_is_saved_over_is_added_to_until_its_line_is_deleted(term):
    def download(name, text):
        return sheet(term, "submissions.zip", zipped({name: text}))

    term.again(download("sampleana_101_71_hw.ipynb", term.full), canvas=term.folder / "book.csv")
    term.again(download("team_1_103_9103_hw.ipynb", term.half))
    assert term.imported == {"101": 24, "103": 17.5}
    term.edit_the_list("uploads: ../submissions.zip", "")
    summary = term.again(download("osamplebo_102_72_hw.ipynb", term.half))
    assert term.imported == {"102": 17.5} and "Sample, Ana: from 24 to not counted" in summary


def test_plain_files_that_move_count_once_and_equal_work_under_another_name_is_another_students(term):
    term.again(write(term.folder / "one", {"a.ipynb": term.full, "b.ipynb": term.half}))
    (term.folder / "one").rename(term.folder / "two")
    (term.folder / "two/b.ipynb").rename(term.folder / "two/c.ipynb")
    term.again(term.folder / "two")
    assert [row["file"] for row in table(term.folder / "out/students.csv")] == ["a.ipynb", "b.ipynb", "c.ipynb"]


def test_a_line_that_leaves_nothing_out_is_named(term):
    term.run()
    term.edit_the_list("canvas:", "leave out: 102.ipynb\ncanvas:")
    assert "No upload has the name in `leave out: 102.ipynb`" in term.again()


@pytest.mark.parametrize(
    ("then", "imported"),
    [
        ("101,,,-1,Late\n102,gradient,16,,Nearer", {"101": 23, "102": 22}),
        ("101,,,-1,Late", {"101": 23, "102": 17.5}),
        ("", {"101": 24, "102": 17.5}),
        ("101,,,-2,Late\n102,gradient,16,,Nearer", {"101": 22, "102": 22}),
        ("101,,,-3,Copied", {"101": 20, "102": 21}),
        ("102,gradient,16,,Nearer", {"101": 23, "102": 22}),
    ],
    ids=["a row edited", "a row deleted", "all deleted", "all edited", "another sheet", "one on the same score"],
)
def test_a_sheet_is_edited_or_has_another_saved_over_it(then, imported, term):
    term.run(WITH_CHANGE + "101,,,-1,Late\n102,gradient,15,,Nearly")
    for _ in range(2):
        term.run(WITH_CHANGE + then)
        assert term.imported == imported


@pytest.mark.parametrize("is_given_first", [True, False])
def test_a_name_from_before_the_gradebook_still_works(is_given_first, term):
    regrade = [sheet(term, "regrades.csv", HEADER + "osamplebo,gradient,15,Nearly")]
    term.again(term.folder / "uploads", adjust=regrade if is_given_first else [])
    term.again(canvas=term.folder / "book.csv", adjust=regrade)
    assert term.imported == {"101": 24, "102": 21}


def test_a_sheet_that_has_moved_counts_once(term):
    term.again(term.folder / "uploads", canvas=term.folder / "book.csv")
    term.again(adjust=[sheet(term, "one/late.csv", WITH_CHANGE + "102,,,-5,Late")])
    (term.folder / "one").rename(term.folder / "two")
    term.again(adjust=[term.folder / "two/late.csv"])
    assert term.imported == {"101": 24, "102": 12.5}


def test_one_run_at_a_time_holds_the_folder(term):
    term.run()
    [lock] = (term.folder / "out").glob("*lock*")
    with FileLock(lock), pytest.raises(Problem, match="[Aa]nother"):
        term.again(adjust=[sheet(term, "late.csv", WITH_CHANGE + "102,,,-5,Late")])
    assert "late.csv" not in (term.folder / "out/given.txt").read_text()


def test_the_course_is_remembered_and_the_whole_tree_can_move(term, tmp_path_factory):
    gdlab("grade", "uploads", "--canvas", "book.csv", "--out", "out", "--allow-unconfined", cwd=term.folder, check=True)
    moved = shutil.move(term.folder, tmp_path_factory.mktemp("moved") / "course")
    again = gdlab("grade", "--out", "course/out", "--allow-unconfined", cwd=moved.parent)
    assert "(2 kept" in again.stdout and "out of 24" in again.stdout


def test_the_advice_follows_however_many_faults():
    with pytest.raises(Problem, match="And 10 more.\nMend them.$"):
        require_no_faults(["A fault."] * (MAX_FAULTS_SHOWN + 10), "Mend them.")
