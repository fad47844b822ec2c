"""Reads a gradebook exported from Canvas, and finds the assignment's column in it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.cells import as_id, folded
from autograder.classroom.handed_in.submissions import Enrolled, Student
from autograder.classroom.sheets import Sheet, read_sheet, require_no_faults
from autograder.course.outline import UNTITLED
from autograder.problems import Problem

NAME_COLUMNS = ["Student", "LastName", "FirstName"]
IDENTITY_COLUMNS = [*NAME_COLUMNS, "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"]
ASSIGNMENT_HEADING = re.compile(r"(?P<title>.*?)\s*[(（](?P<id>\d+)[)）]", re.DOTALL)


@dataclass
class Gradebook:
    path: Path
    identity: list[str]  # the headings that an import repeats
    column: str
    points_possible: float | None
    people: list[Enrolled]


class AssignmentColumn(NamedTuple):
    """This is a column of scores, under a heading such as `Gradient descent (5)`."""

    heading: str
    title: str
    id: str


def read_gradebook(path: Path, assignment: str | None, title: str) -> Gradebook:
    """Read a gradebook. Its column is the one that `assignment` names, or else the one with the course's title."""
    sheet = read_sheet(path, is_header, "Student and ID. Export the gradebook from Canvas")
    identity = [heading for heading in IDENTITY_COLUMNS if sheet.has_column(heading) or heading == "Section"]
    column = choose_column(sheet, assignment, title)
    points_possible = None
    people = {}
    for number, row in sheet.rows:
        id_as_written, grade = sheet.cells(row, "ID", column)
        if id := as_id(id_as_written):
            people[id] = person_in(sheet, row, id, identity, grade)
        elif id_as_written:
            sheet.faults[number] = f"the ID `{id_as_written}` is not a whole number. Export it again."
        elif name_in(sheet, row) and grade and not people:  # Points Possible, however it is spelled
            points_possible = sheet.require_number(number, grade, "the points possible")
    require_no_faults(sheet.described_faults())
    if not people:
        raise Problem(f"{path} lists no student with an ID.")
    return Gradebook(path, identity, column, points_possible or None, list(people.values()))


def is_header(cells: list[str]) -> bool:
    has_names = "student" in cells or "lastname" in cells
    return has_names and "id" in cells


def name_in(sheet: Sheet, row: list[str]) -> str:
    parts = sheet.cells(row, *NAME_COLUMNS)
    return ", ".join(part for part in parts if part)


def person_in(sheet: Sheet, row: list[str], id: str, identity: list[str], grade: str) -> Enrolled:
    """Return the student of one row, with their cells under the `identity` headings."""
    sis_id, login = sheet.cells(row, "SIS User ID", "SIS Login ID")
    email = login if "@" in login else ""
    student = Student(name_in(sheet, row), id, "Canvas", email)
    cells = sheet.cells(row, *identity)
    cells[identity.index("ID")] = id
    person = Enrolled(student, cells, grade, logins=[sis_id, login])
    if folded(grade) in ("ex", "excused"):
        person.is_closed_because = "because excused"
    return person


def choose_column(sheet: Sheet, assignment: str | None, title: str) -> str:
    """Return the heading of the column to fill. It is never a guess, because an import overwrites the scores there."""
    columns = assignment_columns(sheet)
    if not columns:
        return assignment or title  # Canvas offers to create it
    if assignment:
        fitting = [column for column in columns if is_called(column, assignment)]
    elif len(columns) == 1 and not has_grades(sheet, columns[0]):
        fitting = columns  # the only one, and with nothing to lose
    else:
        pattern = pattern_for(title)
        fitting = [column for column in columns if re.search(pattern, folded(column.title))]
    if len(fitting) != 1:
        choices = "; ".join(column.heading for column in columns)
        raise Problem(f"{sheet.path}: say which column to fill, with --assignment TITLE or ID. It has: {choices}")
    return fitting[0].heading


def assignment_columns(sheet: Sheet) -> list[AssignmentColumn]:
    columns = []
    for heading in sheet.header:
        if match := ASSIGNMENT_HEADING.fullmatch(heading):
            columns.append(AssignmentColumn(heading, match["title"], match["id"]))
    return columns


def is_called(column: AssignmentColumn, name: str) -> bool:
    """Say whether the name is the column's whole heading, its title or its id."""
    return folded(name) in (folded(column.heading), folded(column.title), column.id)


def has_grades(sheet: Sheet, column: AssignmentColumn) -> bool:
    """Say whether any student has a grade in the column."""
    students = [row for _, row in sheet.rows if sheet.cell(row, "ID")]
    return any(sheet.cell(row, column.heading) for row in students)


def pattern_for(title: str) -> str:
    """Return a pattern that finds the course's title in a column's, whatever stands between its words."""
    words = r"[\W_]*".join(re.findall(r"\w+", folded(title)))
    if title == UNTITLED:
        return rf"^{words}$"
    return rf"(?<![a-z\d]){words}(?!\d)"
