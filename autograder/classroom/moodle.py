"""Fills in the grading worksheet that Moodle gives for an assignment."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.platforms import name_letters
from autograder.classroom.sheets import Sheet, Verbatim, as_number, csv_bytes, read_sheet
from autograder.classroom.submissions import Student
from autograder.classroom.tables import Row, reason_to_leave_out
from autograder.problems import Problem

IDENTIFIER = re.compile(r"(\D+?)\s*(\d+)")  # "Participant 12", in the teacher's language
FEWEST_COLUMNS = 4


@dataclass
class Worksheet:
    sheet: Sheet
    identifier: int  # the positions of these columns
    grade: int
    out_of: float


def read_worksheet(path: Path) -> Worksheet:
    """Headings in another language are found by what is under them: the grade stands left of its maximum."""
    expected = "Identifier, Grade and Maximum Grade. Download the grading worksheet from Moodle"
    sheet = read_sheet(path, lambda cells: len(list(filter(None, cells))) >= FEWEST_COLUMNS, expected)
    columns = list(zip(*(row for _, row in sheet.rows)))
    identifier, maximum = sheet.column("Identifier"), sheet.column("Maximum Grade")
    if identifier is None:
        identifier = next((k for k, cells in enumerate(columns) if all(map(IDENTIFIER.fullmatch, cells))), None)
    if maximum is None:
        maximum = max(
            (k for k, cells in enumerate(columns) if len(set(cells)) == 1 and as_number(cells[0])), default=None
        )
    if identifier is None or not maximum or not sheet.rows:
        raise Problem(f"{path} has no students under headings like {expected}, for an assignment graded in points.")
    for number, row in sheet.rows:
        if not IDENTIFIER.fullmatch(row[identifier]):
            raise Problem(f"{path}, row {number}: `{row[identifier]}` is not like `Participant 12`. Download it again.")
    number, row = sheet.rows[0]
    return Worksheet(
        sheet, identifier, sheet.column("Grade") or maximum - 1, sheet.number(number, row[maximum], "the maximum grade")
    )


def has_name(student: Student, row: list[str], word: str) -> bool:
    """A team's number could equal a student's, so the name must agree too. Blind marking names everyone alike."""
    return any(
        name_letters(cell) == name_letters(student.name) or student.name.endswith(f"-{cell}")
        for cell in [*row, word]
        if cell
    )


def moodle_import(
    worksheet: Worksheet, rows: Sequence[Row], possible: float, overwrite: bool
) -> tuple[bytes, list[str]]:
    """The file, and notes on whoever was left out. Only cells of the Grade column change."""
    sheet, factor, group = worksheet.sheet, worksheet.out_of / possible, worksheet.sheet.column("Group")
    by_id, by_name = defaultdict(list), defaultdict(list)
    for row in rows:
        for student in row.submission.students:
            if student.platform == "Moodle":
                by_id[student.id].append(row)
                by_name[student.name].append(row)
    table: list[Sequence[object]] = [sheet.header]
    notes, matched, filled = [], set[str](), 0
    comments = sheet.column("Feedback comments") or len(sheet.header) - 1
    for _, cells in sheet.rows:
        word, id = IDENTIFIER.findall(cells[worksheet.identifier])[0]
        theirs = [row for row in by_id[id] if has_name(row.submission.students[0], cells, word)]
        theirs = theirs or (by_name[cells[group]] if group else [])
        matched.update(row.file for row in theirs)
        name, new = " ".join(cells[worksheet.identifier : worksheet.identifier + 2]), list[object](cells)
        if not theirs:
            notes.append(f"No upload in the download: {name}")
        elif reason := reason_to_leave_out(theirs, cells[worksheet.grade], factor, overwrite):
            notes.append(f"Left as it was, {reason}: {name}")
        else:
            new[worksheet.grade], filled = theirs[0].scaled(factor), filled + 1
        new[comments] = Verbatim(new[comments])  # the teacher's own text, which Moodle will store again
        table.append(new)
    notes += [f"Matches nobody in the worksheet: {row.file}" for row in rows if row.file not in matched]
    return csv_bytes(table, for_excel=True), [
        f"moodle_import.csv has {filled} grades, out of {worksheet.out_of:g}.",
        *notes,
    ]
