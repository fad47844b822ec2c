"""What an output folder was given counts until a person takes it away."""

import shutil

import pytest
from filelock import FileLock

from autograder.classroom.sheets import MAX_FAULTS_SHOWN, require_no_faults
from autograder.problems import Problem
from support import gdlab, write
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
def test_what_has_gone_missing_stops_the_run_and_the_tables_stay(name, term):
    term.run(HEADER + "102,gradient,15,Nearly")
    (term.folder / name).rename(term.folder / "elsewhere")
    with pytest.raises(Problem, match=f"{name} .*missing"):
        term.again()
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


def test_another_students_upload_of_the_same_size_does_not_hide_one_that_is_missing(term):
    term.run()
    (term.folder / "uploads/sampleana_101_71_hw.ipynb").rename(term.folder / "uploads/samplecy_103_73_hw.ipynb")
    with pytest.raises(Problem, match="sampleana_101_71_hw.ipynb counted before, and is missing"):
        term.again()


def test_the_advice_follows_however_many_faults():
    with pytest.raises(Problem, match="And 10 more.\nMend them.$"):
        require_no_faults(["A fault."] * (MAX_FAULTS_SHOWN + 10), "Mend them.")
