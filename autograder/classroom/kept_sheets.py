"""Keeps a copy of each sheet and gradebook, and tells a sheet that was edited from one that was saved over it."""

import os
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.classroom.cells import as_number, folded
from autograder.classroom.folder import KEPT, digest
from autograder.classroom.marks.rows import read_marks
from autograder.classroom.marks.students import student_key
from autograder.classroom.sheets import Sheet, csv_bytes
from autograder.output import write_whole


class SheetRow(NamedTuple):
    """What a row says, whatever a spreadsheet has done to it."""

    student: str
    question: str
    score: float | None
    change: float | None
    reason: str

    def rewrites(self, old: "SheetRow") -> bool:
        """Say whether it gives the same score anew. A student may have several changes, so those must be alike."""
        if (self.student, self.question) != (old.student, old.question):
            return False
        if self.change is None or old.change is None:
            return self.change == old.change
        return self.change == old.change or self.reason == old.reason


def copy_of(listed: str, out: Path) -> Path:
    """Return where the output folder keeps its copy of a listed file."""
    return out / KEPT / "sheets" / digest(os.fsencode(listed)) / PurePosixPath(listed).name


def rows_of(sheet: Sheet) -> list[SheetRow]:
    rows = []
    for _, cells in sheet.rows:
        student, question, score, change, reason = sheet.cells(cells, *SheetRow._fields)
        rows.append(
            SheetRow(student_key(student), folded(question), as_number(score), as_number(change), folded(reason))
        )
    return rows


def is_the_same_sheet(path: Path, copy: Path) -> bool:
    """Say whether a file still holds a row as the copy has it."""
    return not set(rows_of(read_marks(path))).isdisjoint(rows_of(read_marks(copy)))


def rescue_rows_saved_over(path: Path, copy: Path) -> Path | None:
    """If another sheet has been saved over this one, write the rows that it would undo to a sheet of their own."""
    if is_the_same_sheet(path, copy):
        return None
    later = rows_of(read_marks(path))
    earlier = read_marks(copy)
    undone = []
    for (_, cells), row in zip(earlier.rows, rows_of(earlier)):
        if not any(new.rewrites(row) for new in later):
            undone.append(cells)
    was_emptied = not later
    if was_emptied or not undone:
        return None
    data = csv_bytes([earlier.header, *undone], for_excel=True)
    rescued = copy.parent.with_name(f"{path.stem}.{digest(data)[:6]}.csv")
    write_whole(rescued, data)
    return rescued
