"""Reads a gradebook exported from Canvas, and makes a file to import that holds one column of scores."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.going_back.imports import Import, as_of, shows
from autograder.classroom.going_back.tables import Row
from autograder.classroom.handed_in.roster import name_letters
from autograder.classroom.handed_in.submissions import Enrolled, Student
from autograder.classroom.sheets import (
    Sheet,
    as_id,
    csv_bytes,
    folded,
    read_sheet,
    require_no_faults,
    with_two_decimals,
)
from autograder.course.outline import UNTITLED
from autograder.problems import Problem

NAME_COLUMNS = ["Student", "LastName", "FirstName"]
IDENTITY = [*NAME_COLUMNS, "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"]
ASSIGNMENT_COLUMN = re.compile(r"(.*?)\s*[(（](\d+)[)）]", re.DOTALL)


@dataclass
class Gradebook:
    path: Path
    identity: list[str]  # the headings that an import repeats
    column: str
    points_possible: float | None
    people: list[Enrolled]


def read_gradebook(path: Path, assignment: str | None, title: str) -> Gradebook:
    def is_header(cells: list[str]) -> bool:
        return "id" in cells and ("student" in cells or "lastname" in cells)

    sheet = read_sheet(path, is_header, "Student and ID. Export the gradebook from Canvas")
    headings = [name for name in IDENTITY if sheet.column(name) is not None or name == "Section"]
    gradebook, people = Gradebook(path, headings, choose_column(sheet, assignment, title), None, []), {}
    for number, row in sheet.rows:
        identity, [grade] = dict(zip(headings, sheet.cells(row, *headings))), sheet.cells(row, gradebook.column)
        name = ", ".join(filter(None, map(identity.get, NAME_COLUMNS)))
        if id := as_id(identity["ID"]):
            sis_id, login = sheet.cells(row, "SIS User ID", "SIS Login ID")
            student = Student(name, id, "Canvas", login if "@" in login else "")
            people[id] = Enrolled(student, list((identity | {"ID": id}).values()), grade, [sis_id, login])
            people[id].is_closed_because = "because excused" if folded(grade) in ("ex", "excused") else ""
        elif identity["ID"]:
            sheet.faults[number] = f"the ID `{identity['ID']}` is not a whole number. Export it again."
        elif name and grade and not people:  # Points Possible, however it is spelled
            gradebook.points_possible = sheet.number(number, grade, "the points possible") or None
    require_no_faults(sheet.described_faults())
    if not people:
        raise Problem(f"{path} lists no student with an ID.")
    gradebook.people = list(people.values())
    return gradebook


def choose_column(sheet: Sheet, assignment: str | None, title: str) -> str:
    """Never a guess, because an import overwrites the scores that are there."""
    columns = [match for name in sheet.header if (match := ASSIGNMENT_COLUMN.fullmatch(name))]
    if not columns:
        return assignment or title  # Canvas offers to create it
    if assignment:
        fitting = [m[0] for m in columns if folded(assignment) in (folded(m[0]), folded(m[1]), m[2])]
    elif len(columns) == 1 and not any(all(sheet.cells(row, "ID", columns[0][0])) for _, row in sheet.rows):
        fitting = [columns[0][0]]  # the only one, and with nothing to lose
    else:
        words = r"[\W_]*".join(re.findall(r"\w+", folded(title)))
        pattern = rf"^{words}$" if title == UNTITLED else rf"(?<![a-z\d]){words}(?!\d)"
        fitting = [m[0] for m in columns if re.search(pattern, folded(m[1]))]
    if len(fitting) != 1:
        choices = "; ".join(match[0] for match in columns)
        raise Problem(f"{sheet.path}: say which column to fill, with --assignment TITLE or ID. It has: {choices}")
    return fitting[0]


def canvas_import(
    gradebook: Gradebook,
    rows: Sequence[Row],
    possible: float,
    written: dict[str, list[float]],
    overwrite: bool,
    individually: bool,
) -> tuple[bytes, list[str]]:
    """The file, and notes on whoever was left out."""
    out_of = gradebook.points_possible or possible
    chosen = Import(gradebook.people, out_of / possible, written, overwrite)
    matched = [row for row in rows if row.submission.people]
    under_another_name = list(filter(is_under_another_name, matched))
    for row in under_another_name:
        [person] = row.submission.people
        if len({each for other in matched for each in other.submission.people}) == 1:
            matched.remove(row)  # a plain file's name can hold someone's id by chance
            chosen.notes.append(f"Left out, because only a number links it to {person}: {row.file}")
        else:
            chosen.notes.append(f"Perhaps a group's: {row.file}. Canvas names only {person} for it.")
        row.reasons.append(chosen.notes[-1])
    if (groups := [row for row in under_another_name if row in matched]) and not individually:
        protect_members(chosen, groups, matched)
    chosen.choose_from(matched)
    absent = "No upload of their own, but may be in a group" if matched and under_another_name else "Did not submit"
    for person in chosen.absent:
        if name_letters(person.student.name) != name_letters("Test Student") and not person.is_closed_because:
            chosen.notes.append(f"{absent}: {person}")
    table = [
        [*gradebook.identity, gradebook.column],
        ["    Points Possible", *[""] * len(gradebook.identity[1:]), f"{out_of:g}"],
        *([*person.cells, with_two_decimals(grade)] for person, grade in chosen.grades.items()),
    ]
    scaled = f", scaled from {possible:g} to its {out_of:g} points" if out_of != possible else ""
    if not gradebook.points_possible:
        scaled = f", out of {possible:g}: the gradebook gives no points possible for it"
    headline = f"canvas_import.csv has {len(chosen.grades)} scores for {gradebook.column}{scaled}."
    return csv_bytes(table), [headline, as_of(gradebook.path), *chosen.notes]


def protect_members(chosen: Import, groups: list[Row], matched: list[Row]) -> None:
    """Hold back each score that Canvas could spread over another, as it gives one member's to their whole group.

    The gradebook does not say who is in a group, so anyone without an upload in Canvas may be a member.
    """
    uploaders = {person for row in matched if came_through_canvas(row) for person in row.submission.people}
    members = [person for person in chosen.people if person not in uploaders and not person.is_closed_because]
    named = [row.submission.people[0] for row in groups]
    ours = {grade for person in named for grade in chosen.written.get(person.student.id, [])}
    set_by_hand = [person for person in members if person.grade and not any(shows(person.grade, old) for old in ours)]
    has_a_row = {person for row in matched for person in row.submission.people}
    singles = [person for person in members if person in has_a_row]
    chosen.waiting |= dict.fromkeys(singles, "because Canvas could give it to their whole group")
    if set_by_hand and not chosen.overwrite:
        chosen.waiting |= dict.fromkeys(named, "because Canvas could give it to a member whose grade a person set")
    if set_by_hand:
        chosen.notes.append(f"A group's score could replace the grade of: {'; '.join(map(str, set_by_hand))}")
    if chosen.waiting:
        chosen.notes.append(
            'If the assignment has no groups, or has "Assign grades to each student individually" ticked, run again '
            "with --individually. To give groups their scores all the same, use --overwrite."
        )


def came_through_canvas(row: Row) -> bool:
    uploads = [] if row.submission.is_absent else row.submission.uploads
    return any(each.students[0].platform == "Canvas" and not each.is_named_by_login for each in uploads)


def is_under_another_name(row: Row) -> bool:
    """As a group's upload is, which has the id of one member."""
    student = row.submission.students[0]
    return student.platform == "Canvas" and student != row.submission.people[0].student
