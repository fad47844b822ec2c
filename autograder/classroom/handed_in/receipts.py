"""Reads the files in which Gradescope and Blackboard say who is who."""

import re
from collections.abc import Sequence

import yaml

from autograder.classroom.handed_in.platforms import GRADESCOPE_METADATA
from autograder.classroom.handed_in.submissions import Student, Upload
from autograder.grading.upload.files import File
from autograder.problems import Problem

RECEIPT_HEADING = re.compile(r"[^:\n]*: *(?P<name>.+) \((?P<user_name>.+)\)")  # "Name: Ana Sample (asample)"
RECEIPT_BYTES_READ = 500
# The base loader builds no objects, and keeps an id's leading zeros.
YAML_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def name_gradescope_students(uploads: Sequence[Upload], files: Sequence[File]) -> None:
    """Give the uploads their students, if Gradescope's list of them is among the files."""
    lists = [file for file in files if file.name == GRADESCOPE_METADATA]
    if not lists:
        return
    submitters = gradescope_submitters(lists[0])
    for upload in uploads:
        upload.students = submitters.get(upload.name, upload.students)


def gradescope_submitters(metadata: File) -> dict[str, tuple[Student, ...]]:
    """Return the students of each upload, by the name of its folder."""
    try:
        with metadata.open() as stream:
            table = yaml.load(stream, YAML_LOADER)
        submitters = {}
        for folder, details in table.items():
            submitters[folder] = tuple(map(gradescope_student, details[":submitters"]))
        return submitters
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise Problem(f"{GRADESCOPE_METADATA} is damaged ({error}). Download it again.") from None


def gradescope_student(entry: dict[str, str]) -> Student:
    return Student(entry.get(":name", ""), entry.get(":sid", ""), "Gradescope", entry.get(":email", ""))


def take_blackboard_receipts(uploads: Sequence[Upload]) -> list[str]:
    """Take the receipts out of the uploads, and give students the names in them. Return the receipts' file names."""
    taken = []
    real_students = {}  # by those that the files' names gave
    for upload in uploads:
        if not upload.students:
            continue
        receipts = [file for file in upload.files if file.name == f"{upload.name}.txt"]
        for receipt in receipts:
            upload.files.remove(receipt)
            taken.append(receipt.name)
            upload.is_text_or_link = not upload.files
            student = student_named_in(receipt)
            if student and upload.students[0].name.endswith(f"_{student.id}"):
                real_students[upload.students] = (student,)
    for upload in uploads:
        upload.students = real_students.get(upload.students, upload.students)
    return taken


def student_named_in(receipt: File) -> Student | None:
    with receipt.open() as stream:
        start = stream.read(RECEIPT_BYTES_READ).decode(errors="replace")
    if heading := RECEIPT_HEADING.match(start):
        return Student(heading["name"], heading["user_name"], "Blackboard")
    return None
