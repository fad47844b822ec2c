"""Files as students really hand them in."""

import json
import struct
import textwrap
import tracemalloc
import zipfile
import zlib

import jupytext
import nbformat
import pytest

from autograder.building import handout
from autograder.grading.formats import to_gradescope
from autograder.grading.scoring import grade as grade_files
from autograder.grading.upload.files import MEGABYTE, file_holding, files_in, member_name
from autograder.grading.upload.notebooks import read_notebook
from support import COURSE, HALVED_GRADIENT, RIGHT, as_text, cells, course_with, lost, notebook, with_first_line, zipped

FILLED = notebook("# café ✓")
OLDER = notebook(gradient=HALVED_GRADIENT)
HANDOUT = handout.handout_files(COURSE)
SCRIPT = "\n\n".join(RIGHT.values())


def from_winrar(name, text):
    """The name is in a code page, and again as UTF-8 in an extra field."""
    old = name.encode("cp866")
    member, true_name = zipfile.ZipInfo("?" * len(old)), b"\1" + struct.pack("<I", zlib.crc32(old)) + name.encode()
    member.extra = struct.pack("<HH", 0x7075, len(true_name)) + true_name
    return zipped({member: text}).replace(b"?" * len(old), old)


GRADED = {
    "any name": {"Résumé (1) final.IPYNB": FILLED},
    "no extension": {"homework": FILLED},
    "renamed by a browser": {"hw.ipynb.json": FILLED, "notes.txt": "hello"},
    "notebook named .py": {"hw.py": FILLED},
    "byte-order mark": {"hw.ipynb": FILLED.encode("utf-8-sig")},
    "UTF-16": {"hw.ipynb": FILLED.encode("utf-16")},
    "Windows code page": {"hw.ipynb": FILLED.encode("cp1252", "replace")},
    "CRLF outside and in": {"hw.ipynb": FILLED.replace("\n", "\r\n").replace("\\n", "\\r\\n")},
    "odd outputs": {"hw.ipynb": FILLED.replace('"outputs": []', '"outputs": [NaN,\n "\\ud83d", -Infinity\n]')},
    "script": {"answers.py": SCRIPT.replace("\n", "\r\n").encode("utf-8-sig")},
    "script beside the blank": {"answers.py": SCRIPT, "hw.ipynb": HANDOUT[COURSE.outline.notebook]},
    "export": {"hw.zip": zipped({"hw.ipynb": FILLED, ".OTTER_LOG": b"\x80", "__zip_filename__": "hw.zip"})},
    "nested macOS zip": {
        "a.ZIP": zipped({"hw/b.zip": zipped({"hw/hw.ipynb": FILLED, "__MACOSX/hw/._hw.ipynb": b"\0\5"})})
    },
    "checkpoint": {"hw.ipynb": FILLED, ".ipynb_checkpoints/hw-checkpoint.ipynb": OLDER},
    "checkpoint alone": {"hw-checkpoint.ipynb": FILLED},
    "whole handout": {"hw.zip": zipped(HANDOUT | {"mine.ipynb": FILLED, ".venv/numpy.py": HALVED_GRADIENT})},
    "two copies": {"a.ipynb": FILLED, "b.ipynb": notebook("print('more')")},
    "a pasted log": {"hw.ipynb": notebook("Epoch 3: loss (high\n%s done?\n" * 10_000)},
    "format 3": {"hw.ipynb": nbformat.writes(nbformat.reads(FILLED, 4), 3)},
    "Markdown notebook": {"hw.md": jupytext.writes(nbformat.reads(FILLED, 4), "md")},
    "MyST notebook": {"hw.md": jupytext.writes(nbformat.reads(FILLED, 4), "myst"), "README.md": "# Notes"},
    "Colab's script": {"hw.py": "# %%time\n" + textwrap.indent(SCRIPT + "\n", "# ", bool)},
    "folder with an environment and an older export": {
        "hw.zip": zipped(
            {"hw/hw.ipynb": FILLED, "hw/hw_handin.zip": zipped({"hw.ipynb": OLDER}), "hw/env/pyvenv.cfg": ""}
            | {f"hw/env/lib/{k}.py": "x = 1" for k in range(20_001)}
        )
    },
    "in a folder that is an environment": {
        "hw.zip": zipped({"hw/hw.ipynb": FILLED, "hw/pyvenv.cfg": ""} | {f"hw/bin/{k}.py": "x = 1" for k in range(51)})
    },
    "beside notes whose front matter is faulty": {"hw.ipynb": FILLED, "README.md": "---\ntitle: Lab 3: notes\n---\n"},
    "beside a scrap": {"hw.ipynb": FILLED, "scratch.ipynb": cells(HALVED_GRADIENT)},
    "with a PDF": {"hw.ipynb": FILLED, "hw.pdf": "%PDF-1.4"},
    "with modules": {
        "hw.ipynb": FILLED,
        "numpy.py": "raise SystemExit",
        "gdkit/__init__.py": "",
        "old.py": HALVED_GRADIENT,
    },
    "two that differ": {"a.ipynb": OLDER, "b.ipynb": FILLED},
    "WinRAR's name for a folder": {"hw.zip": from_winrar("Задание/hw.ipynb", FILLED)},
    "paths that climb out": {"hw.zip": zipped({"../../hw.ipynb": FILLED, "/etc/marker": "x"})},
}

REFUSED = {
    "cut off": ({"hw.ipynb": FILLED[:900]}, "cut off"),
    "merge conflict": ({"hw.ipynb": FILLED.replace("\n", "\n<<<<<<< HEAD\n=======\n>>>>>>> main\n", 1)}, "conflict"),
    "empty": ({"hw.ipynb": ""}, "empty"),
    "web page": ({"hw.ipynb": "\n<!DOCTYPE html><html>"}, "a web page"),
    "PDF": ({"hw.pdf": "%PDF-1.4"}, "a PDF"),
    "other JSON": ({"hw.ipynb": '{"a": 1}'}, "cells"),
    "nothing": ({}, "No notebook"),
    "cut-off zip": ({"hw.zip": zipped({"hw.ipynb": FILLED})[:500]}, "cut off"),
    "damaged beside the blank": (
        {"hw.ipynb": FILLED[:900], "blank.ipynb": HANDOUT[COURSE.outline.notebook]},
        "cut off",
    ),
    "too much code": ({"hw.ipynb": cells("#" * 5_000_001)}, "5,000,000 characters"),
    "too many statements": ({"hw.ipynb": notebook("k = 1\n" * 100_000)}, "50,000 lines"),
    "too many in a script": ({"hw.py": "k = 1;" * 100_000}, "50,000 lines"),
    "pasted data": ({"hw.ipynb": notebook(f"k = {[1] * 200_000}")}, "400,000 words"),
    "too many lines of text": ({"hw.ipynb": FILLED.replace('"# café ✓"', json.dumps(["ab"] * 2_000_001))}, "2,000,000"),
    "too many cells": ({"hw.ipynb": cells(*[""] * 20_001)}, "20,000 cells"),
    "too many notebooks": ({f"{k}.ipynb": cells() for k in range(51)}, "over 50 notebooks"),
}


@pytest.mark.parametrize("kind", GRADED)
def test_is_graded_in_full(kind, grade):
    assert lost(grade(GRADED[kind])) == set()


@pytest.mark.parametrize("kind", REFUSED)
def test_is_told_what_to_upload(kind, grade):
    upload, cause = REFUSED[kind]
    report = grade(upload)
    assert (report.status, report.score, report.possible) == ("refused", 0, 100)
    assert cause in report.message
    assert "Upload" in report.message


def test_a_name_that_a_newer_python_has_decoded_is_kept():
    assert member_name(zipfile.ZipInfo("Задание/hw.ipynb")) == "Задание/hw.ipynb"


def test_which_of_two_files_counted_is_told_only_after_publication(grade):
    """They differ on a hidden input alone."""
    worse = notebook(gradient=with_first_line("gradient", "x, y = x[:2000], y[:2000]"))
    reports = [grade({"a.ipynb": one, "b.ipynb": other}) for one, other in ((FILLED, worse), (worse, FILLED))]
    assert [(report.score, report.graded_file) for report in reports] == [(100, "a.ipynb"), (100, "b.ipynb")]
    first, second = (to_gradescope(report, show_hidden=True) for report in reports)
    assert "hold different answers" in first["output"] == second["output"] and first["tests"][0] == second["tests"][0]
    assert ("b.ipynb counted" in second["tests"][1]["output"], second["tests"][1]["visibility"]) == (
        True,
        "after_published",
    )


def test_a_written_answer_in_either_of_two_copies_is_found(grade, tmp_path):
    course = course_with(tmp_path, {"why.md": "Why?"}, questions=["gradient", "why.md"])
    copies = {f"{k}.ipynb": handout.notebook(course, RIGHT | more) for k, more in enumerate([{}, dict(why="Because.")])}
    assert grade(copies, course).questions[1].text == "Because."


def test_fifty_megabytes_of_pictures(grade):
    document = json.loads(FILLED)
    document["cells"][0]["outputs"] = [{"data": {"image/png": "A" * 50 * MEGABYTE}}]
    assert lost(grade(json.dumps(document))) == set()


def test_metadata_is_not_built_in_memory():
    text = FILLED.replace('"metadata": {}', '"metadata": {"tiny": [' + "{}," * 2_000_000 + "0]}", 1).encode()
    tracemalloc.start()
    read = read_notebook(file_holding("hw.ipynb", text))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(read.cells) == 11 and peak < 4 * len(text)


def test_a_zip_that_swells_is_refused_unread(grade):
    assert "over the limit of 100 MB" in grade({"hw.zip": zipped({"hw.ipynb": b"{" + b" " * 101 * MEGABYTE})}).message


def test_zips_within_zips_have_an_end(grade):
    upload = FILLED
    for _ in range(6):
        upload = zipped({"hw.zip": upload})
    assert "levels of zips" in grade({"hw.zip": upload}).message


def test_links_are_not_followed(tmp_path, course, sandbox):
    (tmp_path / "solution.ipynb").write_text(FILLED)
    (tmp_path / "upload").mkdir()
    (tmp_path / "upload/hw.ipynb").symlink_to(tmp_path / "solution.ipynb")
    (tmp_path / "upload/up").symlink_to(tmp_path)
    assert "links are not followed" in grade_files(files_in(tmp_path / "upload"), course, sandbox).message


@pytest.mark.parametrize("kind", ["markdown", "raw"])
def test_an_answer_in_a_text_cell_is_pointed_out(kind, grade):
    document = json.loads(FILLED)
    document["cells"][4]["cell_type"] = kind
    report = grade(json.dumps(document))
    assert lost(report) == {"gradient"}
    assert "cell 5, a Markdown or raw cell" in as_text(report.questions[4].public)


def test_a_damaged_notebook_of_an_old_format_does_not_spoil_the_one_beside_it(grade):
    assert lost(grade({"old.ipynb": '{"worksheets": []}', "hw.ipynb": notebook()}, patiently=True)) == set()
