"""Gathers each student's uploads into one submission, where they are surely theirs, and names the submissions."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom.handed_in.roster import Roster
from autograder.classroom.handed_in.submissions import Student, Submission, Upload, emailed_files_come_last
from autograder.classroom.paths import from_working_folder

UNSAFE_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]|^\.')
MOST_BYTES_IN_A_STEM = 180


def by_student(uploads: Sequence[Upload], roster: Roster) -> list[Submission]:
    """Return a submission for each student or group, and one for each upload whose student is not certain."""
    submissions = []
    named = defaultdict(list)
    for upload in without_those_named_twice(uploads):
        if upload.students:
            named[upload.students].append(upload)
        else:
            submissions.append(Submission([upload]))

    everyone = {students[0] for students in named}
    enrolled = {student.key for student in everyone} & roster.people.keys()
    for students, theirs in named.items():
        student = students[0]
        theirs = without_copies(theirs)
        may_be_a_group = len(enrolled) > 1 and student.key in enrolled
        is_confirmed = may_be_a_group or roster.has_own_name(student)
        if len(theirs) == 1 or belong_together(theirs, is_confirmed):
            submissions.append(Submission(sorted(theirs, key=latest_first)))
        else:
            submissions += kept_apart(theirs, student, roster, is_the_only_student=len(everyone) == 1)
    return submissions


def without_those_named_twice(uploads: Sequence[Upload]) -> list[Upload]:
    """Return each upload once, even if both its folder and its file were given. A zip can hold two of one name."""
    kept = []
    seen = set()
    for upload in uploads:
        place = upload.home, upload.name
        is_named_twice = place in seen and Path(upload.home).is_dir()
        if not is_named_twice:
            kept.append(upload)
        seen.add(place)
    return kept


def without_copies(uploads: list[Upload]) -> list[Upload]:
    """Return each of a student's uploads once. One that two downloads hold arrived with the first."""
    if len(uploads) == 1:
        return uploads
    distinct = {}
    for upload in sorted(uploads, key=lambda upload: -upload.arrived):
        distinct[upload.name, upload.contents()] = upload
    return list(distinct.values())


def latest_first(upload: Upload) -> tuple[bool, float, int, int]:
    """Return a key that sorts files before text or links, and then later uploads before earlier ones."""
    return upload.is_text_or_link, -upload.order, -upload.arrived, len(upload.name)


def belong_together(uploads: Sequence[Upload], is_confirmed: bool) -> bool:
    """Say whether uploads that name one student are surely theirs, and it is known which is the latest.

    hw_3_1001_ann.ipynb has Canvas's form by chance, so there a gradebook must have confirmed the student.
    """
    student = uploads[0].students[0]
    if any(upload.is_named_by_login for upload in uploads):
        return emailed_files_come_last(uploads)
    match student.platform:
        case "Moodle":  # its names hold no time, so the download that was given last counts
            with_files = [upload for upload in uploads if not upload.is_text_or_link]
            last_run = max((upload.arrived for upload in with_files), default=0)
            versions = {upload.contents() for upload in with_files if upload.arrived == last_run}
            return len(versions) <= 1
        case "Brightspace":
            return all(upload.order for upload in uploads)
        case "Gradescope":
            return bool(student.id or student.email)
        case "Canvas":
            return is_confirmed
    return True


def kept_apart(uploads: list[Upload], student: Student, roster: Roster, is_the_only_student: bool) -> list[Submission]:
    """Return a submission for each of the uploads that name one student, with the doubt about them."""
    doubt = f"{len(uploads)} uploads are named as if all were {student.name}'s. Each was graded on its own."
    if student.platform == "Canvas":
        if not roster.people:
            doubt += " With --canvas, only the latest counts."
        looks_like_canvas_by_chance = is_the_only_student and not roster.has_own_name(student)
        if looks_like_canvas_by_chance:
            for upload in uploads:
                upload.students = ()
    return [Submission([upload], doubt) for upload in uploads]


def give_names(submissions: Sequence[Submission]) -> None:
    """Name each submission after its latest upload, with its folder if another has that name too."""
    uses = Counter(submission.latest.name for submission in submissions)
    for submission in submissions:
        upload = submission.latest
        if uses[upload.name] > 1:
            home = from_working_folder(Path(upload.home))
            submission.name = (home / upload.name).as_posix()
        else:
            submission.name = upload.name
        submission.stem = safe_stem(upload.stem)


def safe_stem(stem: str) -> str:
    """Return a stem that every kind of disk can hold."""
    safe = UNSAFE_IN_A_FILE_NAME.sub("_", stem)
    short = safe.encode()[:MOST_BYTES_IN_A_STEM].decode(errors="ignore")
    return short or "_"
