"""Writes autograder.zip, handout.zip and solution.ipynb, once the solution and the blank score as they should."""

import io
import pickle
import zipfile
from pathlib import Path

import msgspec

from autograder import handout
from autograder.exam import EXAM_FILE, GRADER_FOLDER, Exam, draw_exam, grader_files
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade
from autograder.grading.upload.files import file_holding
from autograder.output import write_whole
from autograder.problems import Problem
from autograder.settings import Settings
from autograder.templating import TEMPLATES

OUTPUTS = ("autograder.zip", "handout.zip", "solution.ipynb")
SCRIPTS = ("setup.sh", "run_autograder", "run_otter.py", "requirements.txt", "environment.yml")


def build(settings: Settings, out: Path) -> float:
    """Returns the solution's score."""
    for name in OUTPUTS:  # an older build must not pass for the result of one that fails
        (out / name).unlink(missing_ok=True)
    exam, student_files, solution = (
        draw_exam(settings),
        handout.handout_files(),
        handout.solution_notebook().encode(),
    )
    with Sandbox(settings.limits, allow_unconfined=True) as sandbox:  # both notebooks are our own
        full = grade([file_holding("solution.ipynb", solution)], exam, sandbox)
        blank = grade([file_holding("blank.ipynb", student_files[handout.NOTEBOOK])], exam, sandbox)
    if lost := [q.feedback for q in full.questions if not q.passed_all]:
        raise Problem("\n".join([f"The solution scores {full.score:g} of {full.possible:g}.", *lost]))
    if blank.score or blank.status != "graded":
        raise Problem(f"The blank notebook should be graded and score 0. It scores {blank.score:g}. {blank.message}")
    for name, data in zip(OUTPUTS, (zipped(autograder_files(exam, student_files)), zipped(student_files), solution)):
        write_whole(out / name, data)
    return full.score


def autograder_files(exam: Exam, student_files: dict[str, bytes]) -> dict[str, bytes]:
    return {
        **{name: (TEMPLATES / name).read_text(encoding="utf-8").encode() for name in SCRIPTS},  # with LF line ends
        "otter_config.json": msgspec.json.format(msgspec.json.encode(exam.settings)),
        **{path: data for path, data in student_files.items() if path.startswith("tests/")},
        **{f"{GRADER_FOLDER}/{path}": file.read_bytes() for path, file in grader_files().items()},
        f"{GRADER_FOLDER}/{EXAM_FILE}": pickle.dumps(exam, protocol=4),
    }


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
