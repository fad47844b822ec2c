"""Reads a gradebook exported from Canvas, and makes a file to import that holds one column of scores."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.platforms import name_letters
from autograder.classroom.sheets import Sheet, as_id, csv_bytes, folded, read_sheet
from autograder.classroom.submissions import Student
from autograder.classroom.tables import Row, reason_to_leave_out
from autograder.problems import Problem

NAME_COLUMNS = ["Student", "LastName", "FirstName"]
IDENTITY = [*NAME_COLUMNS, "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"]
ASSIGNMENT_COLUMN = re.compile(r"(.*?)\s*[(（](\d+)[)）]", re.DOTALL)


@dataclass
class Enrolled:
    identity: dict[str, str]
    grade: str

    @property
    def name(self) -> str:
        return ", ".join(filter(None, map(self.identity.get, NAME_COLUMNS)))


@dataclass
class Gradebook:
    column: str
    points_possible: float | None
    students: dict[str, Enrolled]  # by id


def read_gradebook(path: Path, assignment: str | None, title: str) -> Gradebook:
    def is_header(cells: list[str]) -> bool:
        return "id" in cells and ("student" in cells or "lastname" in cells)

    sheet = read_sheet(path, is_header, "Student and ID. Export the gradebook from Canvas")
    positions = {name: position for name in IDENTITY if (position := sheet.column(name)) is not None}
    gradebook = Gradebook(choose_column(sheet, positions["ID"], assignment, title), None, {})
    column = sheet.column(gradebook.column)
    for number, row in sheet.rows:
        identity = {name: row[position] for name, position in positions.items()}
        student = Enrolled(identity | {"Section": identity.get("Section", "")}, "" if column is None else row[column])
        if id := as_id(identity["ID"]):
            student.identity["ID"] = id
            gradebook.students[id] = student
        elif identity["ID"]:
            raise Problem(f"{path}, row {number}: the ID `{identity['ID']}` is not a whole number. Export it again.")
        elif student.name and student.grade and not gradebook.students:  # Points Possible, however it is spelled
            gradebook.points_possible = sheet.number(number, student.grade, "the points possible") or None
    if not gradebook.students:
        raise Problem(f"{path} lists no student with an ID.")
    return gradebook


def choose_column(sheet: Sheet, id_column: int, assignment: str | None, title: str) -> str:
    """Never a guess, because an import overwrites the scores that are there."""
    columns = [match for name in sheet.header if (match := ASSIGNMENT_COLUMN.fullmatch(name))]
    if not columns:
        return assignment or title  # Canvas offers to create it
    if assignment:
        fitting = [m[0] for m in columns if folded(assignment) in (folded(m[0]), folded(m[1]), m[2])]
    elif len(columns) == 1 and not any(
        row[id_column] and row[sheet.header.index(columns[0][0])] for _, row in sheet.rows
    ):
        fitting = [columns[0][0]]  # the only one, and with nothing to lose
    else:
        words = r"[\W_]*".join(re.findall(r"\w+", folded(title)))
        fitting = [m[0] for m in columns if re.search(rf"{words}(?!\d)|gdlab", folded(m[1]))]
    if len(fitting) != 1:
        choices = "; ".join(match[0] for match in columns)
        raise Problem(f"{sheet.path}: say which column to fill, with --assignment TITLE or ID. It has: {choices}")
    return fitting[0]


def keys_of(student: Student) -> list[tuple[str, str]]:
    """Which of the gradebook's columns can identify this student. Names never do."""
    if student.platform == "Canvas":
        return [("ID", student.id)]
    return [("SIS User ID", student.id), ("SIS Login ID", student.email)] if student.platform == "Gradescope" else []


def match_students(gradebook: Gradebook, rows: Sequence[Row], notes: list[str]) -> dict[str, list[Row]]:
    def comparable(value: str) -> str:
        return value.casefold().lstrip("0")  # Excel drops leading zeros

    index, handed_in = defaultdict(set), defaultdict(list)
    for id, student in gradebook.students.items():
        for column, value in student.identity.items():
            index[column, comparable(value)].add(id)
    for row in rows:
        for who in row.submission.students or [Student("", "", "")]:
            ids = set().union(
                *(index[column, comparable(value)] for column, value in keys_of(who) if comparable(value))
            )
            if len(ids) == 1:
                handed_in[ids.pop()].append(row)
            else:
                matches = "several students" if ids else "nobody"
                notes.append(f"Matches {matches} in the gradebook: {row.file} {who.name}".strip())
    return handed_in


def canvas_import(
    gradebook: Gradebook, rows: Sequence[Row], possible: float, overwrite: bool
) -> tuple[bytes, list[str]]:
    """The file, and notes on whoever was left out."""
    notes: list[str] = []
    handed_in = match_students(gradebook, rows, notes)
    has_groups = False
    for id, theirs in list(handed_in.items()):
        who, enrolled = theirs[0].submission.students[0], gradebook.students[id]
        if who.platform != "Canvas" or name_letters(who.name) == name_letters(enrolled.name):
            continue
        if len(handed_in) == 1:  # a plain file's name can hold someone's id by chance
            del handed_in[id]
            notes.append(f"Left out, because only a number links it to {enrolled.name} (ID {id}): {theirs[0].file}")
        else:
            has_groups = True
            notes.append(f"Perhaps a group's: {theirs[0].file}. Canvas names only {enrolled.name} (ID {id}) for it.")
    out_of = gradebook.points_possible or possible
    columns = list(next(iter(gradebook.students.values())).identity)
    table: list[list[object]] = [
        [*columns, gradebook.column],
        ["    Points Possible", *[""] * len(columns[1:]), f"{out_of:g}"],
    ]
    for id, student in gradebook.students.items():
        name, theirs = f"{student.name} (ID {id})", handed_in.get(id, [])
        if folded(student.grade) in ("ex", "excused"):
            notes.append(f"Left out, because excused: {name}")
        elif not theirs:
            if name_letters(student.name) != name_letters("Test Student"):
                notes.append(
                    f"{'No upload of their own, but may be in a group' if has_groups else 'Did not submit'}: {name}"
                )
        elif reason := reason_to_leave_out(theirs, student.grade, out_of / possible, overwrite):
            notes.append(f"Left out, {reason}: {name}")
        else:
            table.append([*student.identity.values(), theirs[0].scaled(out_of / possible)])
    scaled = f", scaled from {possible:g} to its {out_of:g} points" if out_of != possible else ""
    if not gradebook.points_possible:
        scaled = f", out of {possible:g}: the gradebook gives no points possible for it"
    return csv_bytes(table), [f"canvas_import.csv has {len(table) - 2} scores for {gradebook.column}{scaled}.", *notes]
