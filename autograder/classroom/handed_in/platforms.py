"""Describes how each learning platform names the files in its download."""

import re
from collections.abc import Container, Sequence
from pathlib import PurePosixPath

import dateutil.parser

from autograder.classroom.handed_in.submissions import Student, Upload
from autograder.grading.upload.finding import WORK_SUFFIXES

# Canvas writes a name in lower case, without spaces or punctuation. Other scripts keep their combining marks.
LETTER = r"[a-z\x80-\U0010ffff]"
WORD = rf"(?:{LETTER}|[0-9])"
AFTER_THE_ID = r"_(?:(?P<upload>\d+)_(?!\d\dT\d\d_)[^/]+|(?:text|link)\.html)"
AFTER_THE_NAME = re.compile(rf"(?P<late>_LATE|_late)?_(?P<id>[0-9]+){AFTER_THE_ID}")
ANY_NAME = re.compile(rf"(?:{WORD}|[_-])+")
NAME_WITHOUT_NUMBERS = re.compile(rf"{WORD}+(?:[_-]{LETTER}{WORD}*)*")
ANONYMOUS_CANVAS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+){AFTER_THE_ID}")
# Moodle's "Default group", of those who have no team, has no id.
MOODLE = re.compile(r"(?P<name>[^/]+?)(?:_(?P<id>\d*))?_assignsubmission_(?P<kind>[a-z]+)(?:_?/|_).+")
GRADESCOPE = re.compile(r"submission_(?P<upload>\d+)/.+")
BLACKBOARD = re.compile(r"(?P<upload>(?P<who>[^/]+?)_(?P<attempt>[^/_]+)_(?P<time>\d{4}(?:-\d\d){5}))(?:_[^/]+|\.txt)")
BRIGHTSPACE = re.compile(r"(?P<folder>(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<time>[^/]*?\d[^/]*?))(?:/| - ).+")
GRADESCOPE_METADATA = "submission_metadata.yml"
PLATFORMS_OWN_FILES = (GRADESCOPE_METADATA, "index.html")


def platform_upload(name: str, beside: Container[str] = ()) -> Upload | None:
    """Return the upload, still empty, that a file of this name belongs to. `beside` has the other files' names."""
    if match := MOODLE.fullmatch(name):
        return from_moodle(match)
    if match := GRADESCOPE.fullmatch(name):
        return Upload(f"submission_{match['upload']}", order=int(match["upload"]))
    if match := BLACKBOARD.fullmatch(name):
        # Blackboard translates "attempt". In any language, each comes with a receipt.
        has_a_receipt = f"{match['upload']}.txt" in beside
        if match["attempt"] == "attempt" or has_a_receipt:
            return from_blackboard(match)
    if match := BRIGHTSPACE.fullmatch(name):
        return from_brightspace(match)
    if match := ANONYMOUS_CANVAS.fullmatch(name):
        return from_canvas(name, match, Student(f"anon {match['id']}", match["id"], "anonymous Canvas"))
    # Canvas comes last, because other names can look like its own.
    for reading in canvas_readings(name):
        if NAME_WITHOUT_NUMBERS.fullmatch(reading.students[0].name):
            return reading
    return None


def canvas_readings(name: str) -> list[Upload]:
    """Return an upload for every way to split a file's name into a name, a student's id, an upload's id and a rest."""
    readings = []
    for underscore in re.finditer("_", name):
        who = name[: underscore.start()]
        rest = AFTER_THE_NAME.fullmatch(name, underscore.start())
        if rest and ANY_NAME.fullmatch(who) and not who.endswith("_late"):
            readings.append(from_canvas(name, rest, Student(who, rest["id"], "Canvas")))
    return readings


def from_canvas(name: str, match: re.Match[str], student: Student) -> Upload:
    """Return the upload of a file from Canvas. Text or a link has no id of its own."""
    upload_id = match["upload"]
    order = int(upload_id) if upload_id else 0
    return Upload(name, order=order, is_late=bool(match["late"]), is_text_or_link=not upload_id, students=(student,))


def from_moodle(match: re.Match[str]) -> Upload:
    """Return the upload of a file from Moodle. A student's text is another upload than their files."""
    student = Student(match["name"], match["id"] or "", "Moodle")
    is_text = match["kind"] != "file"
    name = student.name
    if student.id:
        name += f"_{student.id}"
    if is_text:
        name += f"_{match['kind']}"
    return Upload(name, is_text_or_link=is_text, students=(student,))


def from_blackboard(match: re.Match[str]) -> Upload:
    """Return the upload of a file from Blackboard.

    The title and the user name may both hold underscores. The receipt tells them apart, where there is one.
    """
    user_name = match["who"].rpartition("_")[2]
    student = Student(match["who"], user_name, "Blackboard")
    order = int(match["time"].replace("-", ""))
    return Upload(match["upload"], order=order, students=(student,))


def from_brightspace(match: re.Match[str]) -> Upload:
    """Return the upload of a file from Brightspace. Its order is 0 if its time cannot be read."""
    student = Student(match["name"], match["id"], "Brightspace")
    time_with_colon = re.sub(r"(\d{1,2})(\d\d)( ?[AP]M)$", r"\1:\2\3", match["time"])
    try:
        order = dateutil.parser.parse(time_with_colon).timestamp()
    except (ValueError, OverflowError):
        order = 0
    return Upload(match["folder"], order=order, students=(student,))


def is_a_download(names: Sequence[str]) -> bool:
    """Say whether a platform has named the work among these files, for several students."""
    if any(PurePosixPath(name).name == GRADESCOPE_METADATA for name in names):
        return True
    work = [name for name in names if name.lower().endswith(WORK_SUFFIXES)]
    students: list[Student] = []
    for name in work:
        if upload := platform_upload(name):
            students += upload.students
        elif "/" not in name:
            return False  # a platform would have named all the work at the top
    ids = {student.id for student in students}
    student_names = {student.name for student in students}
    return len(ids) > 1 and len(student_names) > 1
