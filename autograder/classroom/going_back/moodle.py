"""Fills in the grading worksheet that Moodle gives for an assignment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.going_back.imports import Import, as_of
from autograder.classroom.going_back.tables import Row
from autograder.classroom.handed_in.submissions import Enrolled, Student
from autograder.classroom.sheets import (
    Sheet,
    Verbatim,
    as_number,
    csv_bytes,
    folded,
    read_sheet,
    require_no_faults,
    with_two_decimals,
)
from autograder.problems import Problem

IDENTIFIER = re.compile(r"(\D+?)\s*(\d+)")  # "Participant 12", in the teacher's language
FEWEST_COLUMNS = 4


@dataclass
class Worksheet:
    sheet: Sheet
    grade: int  # the position of that column
    out_of: float
    people: list[Enrolled]


def read_worksheet(path: Path) -> Worksheet:
    """Headings in another language are found by what is under them: the grade stands left of its maximum."""
    expected = "Identifier, Grade and Maximum Grade. Download the grading worksheet from Moodle"
    sheet = read_sheet(path, lambda cells: len(list(filter(None, cells))) >= FEWEST_COLUMNS, expected)
    require_no_faults(sheet.described_faults())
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
    grade, people = sheet.column("Grade") or maximum - 1, []
    for number, row in sheet.rows:
        if match := IDENTIFIER.fullmatch(row[identifier]):
            people.append(enrolled(sheet, row, match, row[identifier + 1 : grade], row[grade]))
        else:
            sheet.faults[number] = f"`{row[identifier]}` is not like `Participant 12`. Download it again."
    require_no_faults(sheet.described_faults())
    number, row = sheet.rows[0]
    return Worksheet(sheet, grade, sheet.number(number, row[maximum], "the maximum grade"), people)


def enrolled(sheet: Sheet, row: list[str], identifier: re.Match[str], details: list[str], grade: str) -> Enrolled:
    """`details` are the name and then, in any language, such things as an email, a status and a group."""
    status, may_change, group = sheet.cells(row, "Status", "Grade can be changed", "Group")
    anonymous_name = f"{identifier[1]} {identifier[2]}"
    name = details[0] if details and details[0] not in (status, group) else anonymous_name
    student = Student(name, identifier[2], "Moodle", next((cell for cell in details if "@" in cell), ""))
    others = [cell for cell in details[1:] if cell not in ("", status, group)]
    groups = {group} - {""} if sheet.column("Identifier") is not None else set(others)
    person = Enrolled(student, row, grade, [identifier[0], *others], groups, anonymous_name)
    person.is_closed_because = "because Moodle has locked their grade" if folded(may_change) == "no" else ""
    person.remark = "it is a draft that was never submitted" if folded(status).startswith("draft") else ""
    return person


def moodle_import(
    worksheet: Worksheet, rows: Sequence[Row], possible: float, written: dict[str, list[float]], overwrite: bool
) -> tuple[bytes, list[str]]:
    """The file, and notes on whoever was left out. Only cells of the Grade column change."""
    sheet = worksheet.sheet
    chosen = Import(worksheet.people, worksheet.out_of / possible, written, overwrite, most=worksheet.out_of)
    chosen.choose_from(rows)
    table: list[Sequence[object]] = [sheet.header]
    comments = sheet.column("Feedback comments") or len(sheet.header) - 1
    for person in worksheet.people:
        cells = list[object](person.cells)
        cells[comments] = Verbatim(cells[comments])  # the teacher's own text, which Moodle will store again
        if person in chosen.grades:
            cells[worksheet.grade] = with_two_decimals(chosen.grades[person])
        table.append(cells)
    notes = [
        f"moodle_import.csv has {len(chosen.grades)} grades, out of {worksheet.out_of:g}. Upload it before feedback."
    ]
    notes.append(as_of(sheet.path))
    if sheet.column("Identifier") is None:
        notes.append(
            "The worksheet is not in English, so look in it for drafts, and for locked rows, which Moodle skips."
        )
    notes += chosen.notes + [f"No upload in the download: {person}" for person in chosen.absent]
    return csv_bytes(table, for_excel=True), notes
