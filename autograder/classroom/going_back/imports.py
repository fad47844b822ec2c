"""Decides which scores go to a platform, whichever it is."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.going_back.tables import Row
from autograder.classroom.handed_in.submissions import Enrolled, emailed_files_come_last
from autograder.classroom.sheets import as_number

EXPORTED_TO = 0.0051  # platforms round a grade to two decimals


@dataclass
class Import:
    """`written` has the grades that earlier runs wrote for this column, by id, the oldest first."""

    people: Sequence[Enrolled]
    factor: float  # from our points to the platform's
    written: dict[str, list[float]]
    overwrite: bool
    most: float = float("inf")
    waiting: dict[Enrolled, str] = field(default_factory=dict)  # whom the platform's own rules hold back, and why
    grades: dict[Enrolled, float] = field(default_factory=dict)
    absent: list[Enrolled] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def choose_from(self, rows: Sequence[Row]) -> None:
        handed_in = defaultdict(list)
        for row in rows:
            for person in row.submission.people:
                handed_in[person].append(row)
        for person in self.people:
            if not (theirs := self.those_that_count(person, handed_in[person])):
                self.absent.append(person)
            elif person.is_closed_because:
                self.notes.append(f"Left out, {person.is_closed_because}: {person}")
            elif reason := reason_to_wait(theirs) or self.waiting.get(person):
                self.hold(person, theirs[0], reason)
            elif not theirs[0].unmarked:  # those are counted elsewhere
                self.add(person, theirs[0])

    def those_that_count(self, person: Enrolled, rows: list[Row]) -> list[Row]:
        """A file that the instructor named after a student beats the uploads that came no later, and that is said."""
        uploads = [upload for row in rows for upload in row.submission.uploads]
        if not emailed_files_come_last(uploads):
            return rows
        counted = [row for row in rows if row.submission.uploads[0].is_named_by_login]
        if others := [upload.name for upload in uploads if not upload.is_named_by_login]:
            self.notes.append(f"{counted[0].file} counts for {person}, and not their upload {', '.join(others)}.")
        return counted

    def hold(self, person: Enrolled, row: Row, reason: str) -> None:
        self.notes.append(f"Left out, {reason}: {person}")
        row.reasons.append(f"{person} is left out of the import, {reason}.")

    def add(self, person: Enrolled, row: Row) -> None:
        grade = round((row.total or 0) * self.factor + 1e-9, 2)
        if grade > self.most:
            self.notes.append(f"Cut from {grade:g} to the platform's maximum: {person}")
            grade = self.most
        ours = self.written.setdefault(person.student.id, [])
        is_ours = any(shows(person.grade, old) for old in ours)
        while is_ours and not shows(person.grade, ours[0]):
            del ours[0]  # it has been replaced, so a person who sets it again means it
        if person.grade and not shows(person.grade, grade):
            if not is_ours and not self.overwrite:
                reason = f"because their grade is already {person.grade}, not {grade:g} (--overwrite replaces it)"
                return self.hold(person, row, reason)
            whose = "which gdlab wrote" if is_ours else "by --overwrite"
            self.notes.append(f"Replaces {person.grade}, {whose}, with {grade:g}: {person}")
        if ours[-1:] != [grade]:
            ours.append(grade)
        self.grades[person] = grade
        if person.remark:
            self.notes.append(f"Graded, though {person.remark}: {person}")
            row.reasons.append(f"It is graded, though {person.remark}.")


def shows(cell: str, grade: float) -> bool:
    number = as_number(cell)
    return number is not None and abs(number - grade) < EXPORTED_TO


def reason_to_wait(theirs: Sequence[Row]) -> str:
    if len(theirs) > 1:
        return "with several submissions (add `leave out:` and a file's name to given.txt)"
    if theirs[0].total is None:
        is_text = theirs[0].submission.uploads[0].is_text_or_link
        return "because they handed in text or a link" if is_text else "because there is no score yet"
    return ""


def as_of(export: Path) -> str:
    """Say how old the export is, since a grade that was set on the platform after it would be replaced."""
    saved = datetime.datetime.fromtimestamp(export.stat().st_mtime).astimezone()
    return f"It goes by {export.name} as of {saved:%d %B, %H:%M %Z}. If grades were set since, export that again first."
