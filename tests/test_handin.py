"""The last cell, in a real kernel with no browser to save for it."""

import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from support import HALVED_GRADIENT, RIGHT, ROOT, cells, stub, write

SET_UP = """from collections.abc import Callable
import numpy as np, otter, gdkit.jupyter.handin
from gdkit.data import Vector, model
from gdkit.notebook import hand_in
gdkit.jupyter.handin.SECONDS_FOR_A_SLOW_SAVE = 2
grader = otter.Notebook()"""
USES_TWO = RIGHT["gradient"].replace("-2 *", "-two() *")


@pytest.fixture
def last_cell(tmp_path):
    def run(saved, *sources):
        write(tmp_path, saved)
        (tmp_path / "tests").symlink_to(ROOT / "assignment/tests")
        document = nbformat.reads(cells(SET_UP, *sources, "hand_in(grader)"), 4)
        NotebookClient(document, resources={"metadata": {"path": tmp_path}}).execute()
        zips = {path.name: zipfile.ZipFile(path).namelist() for path in tmp_path.glob("*.zip")}
        return document.cells[-1].outputs[-1].data["text/plain"], zips

    return run


def test_the_file_is_found_by_what_it_holds_and_one_zip_is_left(last_cell):
    saved = {"mine.ipynb": cells(RIGHT["gradient"], RIGHT["line_search"]), "gradient_descent.ipynb": cells()}
    rename = "hand_in(grader); import os; os.rename('mine.ipynb', 'renamed.ipynb')"
    text, zips = last_cell(saved | {"older.ipynb": cells(HALVED_GRADIENT)}, RIGHT["gradient"], rename)
    assert zips == {"renamed_handin.zip": ["renamed.ipynb"]}
    assert "holds renamed.ipynb, which answers 2 of 10 questions. 1 pass" in text


def test_a_save_that_lacks_the_latest_helper_is_not_packed(last_cell):
    text, zips = last_cell({"hw.ipynb": cells("two = lambda: 1", USES_TWO)}, USES_TWO, "two = lambda: 2")
    assert zips == {}
    assert "No zip was made" in text and "hw.ipynb differs in gradient" in text


def test_a_slow_save_is_awaited(last_cell):
    save = "import os, threading; threading.Timer(1, os.replace, ['later', 'hw.ipynb']).start()"
    _, zips = last_cell(
        {"hw.ipynb": cells(HALVED_GRADIENT), "later": cells(RIGHT["gradient"])}, RIGHT["gradient"], save
    )
    assert zips == {"hw_handin.zip": ["hw.ipynb"]}


def test_another_notebook_that_has_the_same_answer_is_not_taken_for_this_one(last_cell):
    saved = {"hw.ipynb": cells(stub("gradient"), stub("line_search")), "other.ipynb": cells(*RIGHT.values())}
    assert last_cell(saved, RIGHT["gradient"], stub("line_search"))[1] == {}
