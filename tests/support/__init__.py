"""What the tests share: the lesson's course, its right answers, and ways to write and read files."""

import csv
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.building.cutting import QuestionCode
from autograder.course import load_course
from gdkit.feedback import record

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
IMAGE = ["--image", os.environ.get("BASE_IMAGE", "ubuntu:22.04")]
COURSE = load_course(ROOT / "otter_config.json")
NAMES = list(COURSE.questions)
RIGHT = {name: QuestionCode(question).solution() for name, question in COURSE.questions.items()}
SOME_NAMES = [pytest.param(name, marks=[pytest.mark.thorough] * bool(k % 4)) for k, name in enumerate(NAMES)]
HALVED_GRADIENT = RIGHT["gradient"].replace("-2 *", "-")

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


as_text = record.as_text


def stub(name):
    return QuestionCode(COURSE.questions[name]).stub()


def course_with(folder, files=None, otter=None, **settings):
    """A course from these settings of the plugin, and these keys of Otter's."""
    config = {"plugins": [{"autograder.plugin.Gdlab": settings}]} | (otter or {})
    return load_course(write(folder, (files or {}) | {"otter_config.json": json.dumps(config)}) / "otter_config.json")


def notebook(*sources, **replaced):
    """All ten right answers, except those replaced by name, and then these cells."""
    return cells(*(RIGHT | replaced).values(), *sources)


def cells(*sources, python=None):
    made = [dict(cell_type="code", source=source, metadata={}, outputs=[], execution_count=None) for source in sources]
    metadata = dict(language_info=dict(name="python", version=python)) if python else {}
    return json.dumps(dict(cells=made, metadata=metadata, nbformat=4, nbformat_minor=4), indent=1, ensure_ascii=False)


def with_first_line(name, line):
    """The right answer, doing this first on every call."""
    head, body = RIGHT[name].rsplit('"""\n', 1)
    return f'{head}"""\n' + "".join(f"    {each}\n" for each in line.split("\n")) + body


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def lost(report):
    """The questions that are short of full marks."""
    assert report.status == "graded", report.message
    return {question.name for question in report.questions if question.score < round(question.possible, 5)}


def result_of(report, name):
    return next(question for question in report.questions if question.name == name)


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def gdlab(*arguments, **options):
    return run(BIN / "gdlab", *arguments, **options)


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scores_in(results_json):
    return {test["name"]: test["score"] for test in json.loads(results_json.read_text())["tests"] if "score" in test}


def keep(element, name, **options):
    if folder := os.environ.get("SCREENSHOTS"):
        element.screenshot(path=Path(folder, f"{name}.png"), **options)
