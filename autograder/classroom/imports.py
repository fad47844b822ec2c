"""Decides which scores go to a platform, whichever it is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.classroom.sheets import as_number
from autograder.classroom.submissions import Enrolled
from autograder.classroom.tables import Row

EXPORTED_TO = 0.0051  # platforms round a grade to two decimals


@dataclass
class Import:
    """`written` has the grades that earlier runs wrote for this column, by id, the oldest first."""

    people: Sequence[Enrolled]
    factor: float  # from our points to the platform's
    written: dict[str, list[float]]
    overwrite: bool
    most: float = float("inf")
    grades: dict[Enrolled, float] = field(default_factory=dict)
    absent: list[Enrolled] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def choose_from(self, rows: Sequence[Row]) -> None:
        handed_in = defaultdict(list)
        for row in rows:
            for person in row.submission.people:
                handed_in[person].append(row)
        for person in self.people:
            emailed = [row for row in handed_in[person] if row.submission.uploads[0].is_named_by_login]
            if not (theirs := emailed or handed_in[person]):
                self.absent.append(person)
            elif person.is_closed_because:
                self.notes.append(f"Left out, {person.is_closed_because}: {person}")
            elif reason := reason_to_wait(theirs):
                self.hold(person, theirs[0], reason)
            elif not theirs[0].unmarked:  # those are counted elsewhere
                self.add(person, theirs[0])

    def hold(self, person: Enrolled, row: Row, reason: str) -> None:
        self.notes.append(f"Left out, {reason}: {person}")
        row.reasons.append(f"{person} is left out of the import, {reason}.")

    def add(self, person: Enrolled, row: Row) -> None:
        grade = round((row.total or 0) * self.factor, 4)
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
        return "with several submissions"
    if theirs[0].total is None:
        is_text = theirs[0].submission.uploads[0].is_text_or_link
        return "because they handed in text or a link" if is_text else "because there is no score yet"
    return f"because this run lacks {theirs[0].lacks_sheet}" if theirs[0].lacks_sheet else ""
