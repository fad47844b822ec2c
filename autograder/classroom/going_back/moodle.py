"""Fills in the grading worksheet that Moodle gives for an assignment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.cells import as_number, folded
from autograder.classroom.going_back.imports import Import, note_on_age
from autograder.classroom.going_back.tables import StudentRow
from autograder.classroom.handed_in.submissions import Enrolled, Student
from autograder.classroom.sheets import Sheet, Verbatim, csv_bytes, read_sheet, require_no_faults, with_two_decimals
from autograder.problems import Problem

IDENTIFIER = re.compile(r"(?P<word>\D+?)\s*(?P<number>\d+)")  # "Participant 12", in the teacher's language
FEWEST_COLUMNS = 4


@dataclass
class Worksheet:
    sheet: Sheet
    grade_column: int
    out_of: float
    people: list[Enrolled]


def read_worksheet(path: Path) -> Worksheet:
    """Read a worksheet. Headings in another language are found by what is under them."""
    expected = "Identifier, Grade and Maximum Grade. Download the grading worksheet from Moodle"
    sheet = read_sheet(path, is_header, expected)
    require_no_faults(sheet.described_faults())
    identifier_column = find_identifier_column(sheet)
    maximum_column = find_maximum_column(sheet)
    if identifier_column is None or not maximum_column or not sheet.rows:
        raise Problem(f"{path} has no students under headings like {expected}, for an assignment graded in points.")
    grade_column = sheet.column("Grade")
    if not grade_column:
        grade_column = maximum_column - 1  # the grade stands left of its maximum

    people = []
    for number, row in sheet.rows:
        if identifier := IDENTIFIER.fullmatch(row[identifier_column]):
            details = row[identifier_column + 1 : grade_column]
            people.append(person_in(sheet, row, identifier, details, row[grade_column]))
        else:
            sheet.faults[number] = f"`{row[identifier_column]}` is not like `Participant 12`. Download it again."
    require_no_faults(sheet.described_faults())

    number, first_row = sheet.rows[0]
    out_of = sheet.require_number(number, first_row[maximum_column], "the maximum grade")
    return Worksheet(sheet, grade_column, out_of, people)


def is_header(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(filled) >= FEWEST_COLUMNS


def is_in_english(sheet: Sheet) -> bool:
    return sheet.has_column("Identifier")


def columns_of(sheet: Sheet) -> list[tuple[str, ...]]:
    rows = [row for _, row in sheet.rows]
    return list(zip(*rows))


def find_identifier_column(sheet: Sheet) -> int | None:
    """Return the position of Identifier, or else of the first column whose cells are all like `Participant 12`."""
    if is_in_english(sheet):
        return sheet.column("Identifier")
    for position, cells in enumerate(columns_of(sheet)):
        if all(IDENTIFIER.fullmatch(cell) for cell in cells):
            return position
    return None


def find_maximum_column(sheet: Sheet) -> int | None:
    """Return the position of Maximum Grade, or else of the last column that has one number throughout."""
    if sheet.has_column("Maximum Grade"):
        return sheet.column("Maximum Grade")
    last = None
    for position, cells in enumerate(columns_of(sheet)):
        if len(set(cells)) == 1 and as_number(cells[0]):
            last = position
    return last


def person_in(sheet: Sheet, row: list[str], identifier: re.Match[str], details: list[str], grade: str) -> Enrolled:
    """Return the participant of one row.

    `details` are the name and then, in any language, such things as an email, a status and a group.
    """
    status, may_change, group = sheet.cells(row, "Status", "Grade can be changed", "Group")
    anonymous_name = f"{identifier['word']} {identifier['number']}"
    has_a_name = details and details[0] not in (status, group)
    name = details[0] if has_a_name else anonymous_name
    email = next((cell for cell in details if "@" in cell), "")
    student = Student(name, identifier["number"], "Moodle", email)

    others = [cell for cell in details[1:] if cell not in ("", status, group)]
    person = Enrolled(student, row, grade, logins=[identifier[0], *others], anonymous_name=anonymous_name)
    if not is_in_english(sheet):
        person.groups = set(others)  # any of them may be the group
    elif group:
        person.groups = {group}
    if folded(may_change) == "no":
        person.is_closed_because = "because Moodle has locked their grade"
    if folded(status).startswith("draft"):
        person.remark = "it is a draft that was never submitted"
    return person


def moodle_import(
    worksheet: Worksheet, rows: Sequence[StudentRow], possible: float, history: dict[str, list[float]], overwrite: bool
) -> tuple[bytes, list[str]]:
    """Return the filled worksheet, and notes on whoever was left out."""
    chosen = Import(worksheet.people, worksheet.out_of / possible, history, overwrite, most=worksheet.out_of)
    chosen.choose_from(rows)
    notes = [
        f"moodle_import.csv has {len(chosen.grades)} grades, out of {worksheet.out_of:g}. Upload it before feedback.",
        note_on_age(worksheet.sheet.path),
    ]
    if not is_in_english(worksheet.sheet):
        notes.append(
            "The worksheet is not in English, so look in it for drafts, and for locked rows, which Moodle skips."
        )
    notes += chosen.notes
    notes += [f"No upload in the download: {person}" for person in chosen.absent]
    return filled_in(worksheet, chosen.grades), notes


def filled_in(worksheet: Worksheet, grades: dict[Enrolled, float]) -> bytes:
    """Return the worksheet with these grades. Only cells of the Grade column change."""
    header = worksheet.sheet.header
    comments_column = worksheet.sheet.column("Feedback comments")
    if not comments_column:
        comments_column = len(header) - 1
    table = [header]
    for person in worksheet.people:
        cells = list(person.cells)
        cells[comments_column] = Verbatim(cells[comments_column])  # the teacher's own text, which Moodle stores again
        if person in grades:
            cells[worksheet.grade_column] = with_two_decimals(grades[person])
        table.append(cells)
    return csv_bytes(table, for_excel=True)
