"""Decides which scores go to a platform, whichever it is."""

import datetime
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.cells import as_number
from autograder.classroom.going_back.tables import StudentRow
from autograder.classroom.handed_in.submissions import Enrolled, emailed_files_come_last

EXPORT_ROUNDING = 0.0051  # platforms round a grade to two decimals
NUDGE = 1e-9  # so that a half rounds up


@dataclass
class Import:
    people: Sequence[Enrolled]
    factor: float  # from our points to the platform's
    history: dict[str, list[float]]  # the grades that earlier runs wrote for this column, by id, the oldest first
    overwrite: bool
    most: float = math.inf
    waiting: dict[Enrolled, str] = field(default_factory=dict)  # whom the platform's own rules hold back, and why
    grades: dict[Enrolled, float] = field(default_factory=dict)
    absent: list[Enrolled] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def choose_from(self, rows: Sequence[StudentRow]) -> None:
        """Give each person their grade, or else note why they have none."""
        handed_in = defaultdict(list)
        for row in rows:
            for person in row.submission.people:
                handed_in[person].append(row)

        for person in self.people:
            theirs = self.those_that_count(person, handed_in[person])
            if not theirs:
                self.absent.append(person)
            elif person.is_closed_because:
                self.notes.append(f"Left out, {person.is_closed_because}: {person}")
            elif reason := reason_to_wait(theirs):
                self.hold_back(person, theirs[0], reason)
            elif person in self.waiting:
                self.hold_back(person, theirs[0], self.waiting[person])
            elif not theirs[0].unmarked:  # those are counted elsewhere
                self.add(person, theirs[0])

    def those_that_count(self, person: Enrolled, rows: list[StudentRow]) -> list[StudentRow]:
        """Return the rows that count for a person.

        A file that the instructor named after them beats the uploads that came no later, and a note says so.
        """
        uploads = []
        for row in rows:
            uploads += row.submission.uploads
        if not emailed_files_come_last(uploads):
            return rows
        counted = [row for row in rows if row.submission.latest.is_named_by_login]
        beaten = [upload.name for upload in uploads if not upload.is_named_by_login]
        if beaten:
            self.notes.append(f"{counted[0].file} counts for {person}, and not their upload {', '.join(beaten)}.")
        return counted

    def hold_back(self, person: Enrolled, row: StudentRow, reason: str) -> None:
        """Leave a person out of the import, and list their submission for someone to look at."""
        self.notes.append(f"Left out, {reason}: {person}")
        row.reasons.append(f"{person} is left out of the import, {reason}.")

    def add(self, person: Enrolled, row: StudentRow) -> None:
        """Give a person the row's grade, unless that would replace one which somebody set on the platform."""
        grade = self.grade_for(person, row)
        ours = self.history.setdefault(person.student.id, [])
        is_ours = shows_one_of(person.grade, ours)
        if is_ours:
            while not shows(person.grade, ours[0]):
                del ours[0]  # it has been replaced, so a person who sets it again means it

        has_another_grade = person.grade and not shows(person.grade, grade)
        if has_another_grade:
            if is_ours:
                self.notes.append(f"Replaces {person.grade}, which gdlab wrote, with {grade:g}: {person}")
            elif self.overwrite:
                self.notes.append(f"Replaces {person.grade}, by --overwrite, with {grade:g}: {person}")
            else:
                reason = f"because their grade is already {person.grade}, not {grade:g} (--overwrite replaces it)"
                self.hold_back(person, row, reason)
                return

        if not ours or ours[-1] != grade:
            ours.append(grade)
        self.grades[person] = grade
        if person.remark:
            self.notes.append(f"Graded, though {person.remark}: {person}")
            row.reasons.append(f"It is graded, though {person.remark}.")

    def grade_for(self, person: Enrolled, row: StudentRow) -> float:
        """Return the row's total on the platform's scale, cut to the most that it takes."""
        total = row.total or 0
        grade = round(total * self.factor + NUDGE, 2)
        if grade > self.most:
            self.notes.append(f"Cut from {grade:g} to the platform's maximum: {person}")
            return self.most
        return grade


def shows(cell: str, grade: float) -> bool:
    """Say whether a cell of a platform's export holds this grade."""
    number = as_number(cell)
    return number is not None and abs(number - grade) < EXPORT_ROUNDING


def shows_one_of(cell: str, grades: Iterable[float]) -> bool:
    return any(shows(cell, grade) for grade in grades)


def reason_to_wait(rows: Sequence[StudentRow]) -> str:
    """Return why one person's rows give no grade yet, or nothing if they give one."""
    if len(rows) > 1:
        return "with several submissions (add `leave out:` and a file's name to given.txt)"
    [row] = rows
    if row.total is not None:
        return ""
    if row.submission.latest.is_text_or_link:
        return "because they handed in text or a link"
    return "because there is no score yet"


def note_on_age(export: Path) -> str:
    """Say how old the export is, since a grade that was set on the platform after it would be replaced."""
    saved = datetime.datetime.fromtimestamp(export.stat().st_mtime).astimezone()
    return f"It goes by {export.name} as of {saved:%d %B, %H:%M %Z}. If grades were set since, export that again first."
