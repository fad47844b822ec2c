"""How each learning platform names the files in its download, and when two of them are surely one student's."""

import re
from collections.abc import Container, Sequence
from pathlib import PurePosixPath

import dateutil.parser
import yaml

from autograder.classroom.handed_in.submissions import Student, Upload, emailed_files_come_last
from autograder.grading.upload.files import File
from autograder.grading.upload.finding import WORK
from autograder.problems import Problem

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
MOST_BYTES_COMPARED = 2**30
GRADESCOPE_METADATA = "submission_metadata.yml"
PLATFORMS_OWN_FILES = (GRADESCOPE_METADATA, "index.html")


def from_canvas(name: str, match: re.Match[str], student: Student) -> Upload:
    return Upload(name, [], int(match["upload"] or 0), bool(match["late"]), not match["upload"], (student,))


def canvas_readings(name: str) -> list[Upload]:
    """Every way to split it into a name, a student's id, an upload's id and the rest."""
    found = []
    for end in (each.start() for each in re.finditer("_", name)):
        match = AFTER_THE_NAME.fullmatch(name, end)
        if match and ANY_NAME.fullmatch(name[:end]) and not name[:end].endswith("_late"):
            found.append(from_canvas(name, match, Student(name[:end], match["id"], "Canvas")))
    return found


def from_moodle(match: re.Match[str]) -> Upload:
    is_text, student = match["kind"] != "file", Student(match["name"], match["id"] or "", "Moodle")
    parts = [student.name, student.id, match["kind"] if is_text else ""]
    return Upload("_".join(filter(None, parts)), is_text_or_link=is_text, students=(student,))


def from_blackboard(match: re.Match[str]) -> Upload:
    """The title and the user name may both hold underscores. The receipt tells them apart, where there is one."""
    student = Student(match["who"], match["who"].rpartition("_")[2], "Blackboard")
    order = int(match["time"].replace("-", ""))
    return Upload(match["upload"], order=order, students=(student,))


def from_brightspace(match: re.Match[str]) -> Upload:
    try:
        order = dateutil.parser.parse(re.sub(r"(\d{1,2})(\d\d)( ?[AP]M)$", r"\1:\2\3", match["time"])).timestamp()
    except (ValueError, OverflowError):
        order = 0
    return Upload(match["folder"], order=order, students=(Student(match["name"], match["id"], "Brightspace"),))


def platform_upload(name: str, beside: Container[str] = ()) -> Upload | None:
    """The upload, still empty, that a file of this name belongs to. `beside` has the names of the other files."""
    if match := MOODLE.fullmatch(name):
        return from_moodle(match)
    if match := GRADESCOPE.fullmatch(name):
        return Upload(f"submission_{match['upload']}", order=int(match["upload"]))
    # Blackboard translates "attempt". In any language, each comes with a receipt.
    if (match := BLACKBOARD.fullmatch(name)) and (match["attempt"] == "attempt" or f"{match['upload']}.txt" in beside):
        return from_blackboard(match)
    if match := BRIGHTSPACE.fullmatch(name):
        return from_brightspace(match)
    if match := ANONYMOUS_CANVAS.fullmatch(name):
        return from_canvas(name, match, Student(f"anon {match['id']}", match["id"], "anonymous Canvas"))
    # Canvas comes last, because other names can look like its own.
    return next((each for each in canvas_readings(name) if NAME_WITHOUT_NUMBERS.fullmatch(each.students[0].name)), None)


def is_a_download(names: Sequence[str]) -> bool:
    """A platform has named the work among these files, for several students."""
    if any(PurePosixPath(name).name == GRADESCOPE_METADATA for name in names):
        return True
    work = [name for name in names if name.lower().endswith(WORK)]
    if any("/" not in name and not platform_upload(name) for name in work):
        return False
    students = [student for upload in filter(None, map(platform_upload, work)) for student in upload.students]
    return len({each.id for each in students}) > 1 and len({each.name for each in students}) > 1


def add_names(uploads: Sequence[Upload], files: Sequence[File]) -> list[str]:
    """Gradescope and Blackboard say who is who in files of their own. Gives the names of the receipts that it took."""
    submitters = next((gradescope_submitters(file) for file in files if file.name == GRADESCOPE_METADATA), {})
    receipts, taken = {}, []
    for upload in uploads:
        upload.students = submitters.get(upload.name, upload.students)
        for receipt in [file for file in upload.files if file.name == f"{upload.name}.txt" and upload.students]:
            upload.files.remove(receipt)
            taken.append(receipt.name)
            upload.is_text_or_link = not upload.files
            with receipt.open() as stream:
                named = re.match(r"[^:\n]*: *(.+) \((.+)\)", stream.read(500).decode(errors="replace"))
            if named and upload.students[0].name.endswith(f"_{named[2]}"):
                receipts[upload.students] = (Student(named[1], named[2], "Blackboard"),)
    for upload in uploads:
        upload.students = receipts.get(upload.students, upload.students)
    return taken


def gradescope_submitters(metadata: File) -> dict[str, tuple[Student, ...]]:
    try:
        with metadata.open() as stream:
            # The base loader builds no objects, and keeps an id's leading zeros.
            table = yaml.load(stream, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: tuple(
                Student(each.get(":name", ""), each.get(":sid", ""), "Gradescope", each.get(":email", ""))
                for each in details[":submitters"]
            )
            for folder, details in table.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise Problem(f"{GRADESCOPE_METADATA} is damaged ({error}). Download it again.") from None


def belong_together(uploads: Sequence[Upload], is_confirmed: bool) -> bool:
    """Say whether uploads that name one student are surely theirs, and it is known which is the latest.

    hw_3_1001_ann.ipynb has Canvas's form by chance, so there a gradebook must have confirmed the student.
    """
    student = uploads[0].students[0]
    if any(upload.is_named_by_login for upload in uploads):
        return emailed_files_come_last(uploads)
    match student.platform:
        case "Moodle":  # its names hold no time, so the download that was given last counts
            files = [upload for upload in uploads if not upload.is_text_or_link]
            last = max((upload.arrived for upload in files), default=0)
            return len({contents(upload) for upload in files if upload.arrived == last}) <= 1
        case "Brightspace":
            return all(upload.order for upload in uploads)
        case "Gradescope":
            return bool(student.id or student.email)
        case "Canvas":
            return is_confirmed
    return True


def contents(upload: Upload) -> tuple[str, ...]:
    return tuple(sorted(file.digest(MOST_BYTES_COMPARED) for file in upload.files))
