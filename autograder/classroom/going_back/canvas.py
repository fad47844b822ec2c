"""Makes the file to import into Canvas, which holds one column of scores."""

from collections.abc import Iterable, Sequence

from autograder.classroom.going_back.gradebook import Gradebook
from autograder.classroom.going_back.imports import Import, note_on_age, shows_one_of
from autograder.classroom.going_back.tables import StudentRow
from autograder.classroom.handed_in.roster import name_letters
from autograder.classroom.handed_in.submissions import Enrolled
from autograder.classroom.sheets import csv_bytes, with_two_decimals


def canvas_import(
    gradebook: Gradebook,
    rows: Sequence[StudentRow],
    possible: float,
    history: dict[str, list[float]],
    overwrite: bool,
    individually: bool,
) -> tuple[bytes, list[str]]:
    """Return the file, and notes on whoever was left out."""
    out_of = gradebook.points_possible or possible
    chosen = Import(gradebook.people, out_of / possible, history, overwrite)
    matched = [row for row in rows if row.submission.people]
    under_another_name = [row for row in matched if is_under_another_name(row)]
    for row in under_another_name:
        [person] = row.submission.people
        if len(people_of(matched)) == 1:
            matched.remove(row)  # a plain file's name can hold someone's id by chance
            note = f"Left out, because only a number links it to {person}: {row.file}"
        else:
            note = f"Perhaps a group's: {row.file}. Canvas names only {person} for it."
        chosen.notes.append(note)
        row.reasons.append(note)

    groups = [row for row in under_another_name if row in matched]
    if groups and not individually:
        protect_members(chosen, groups, matched)
    chosen.choose_from(matched)
    note_the_absent(chosen, may_be_in_a_group=bool(matched and under_another_name))
    notes = [headline(gradebook, len(chosen.grades), possible), note_on_age(gradebook.path), *chosen.notes]
    return import_file(gradebook, chosen.grades, out_of), notes


def import_file(gradebook: Gradebook, grades: dict[Enrolled, float], out_of: float) -> bytes:
    padding = [""] * (len(gradebook.identity) - 1)
    table = [[*gradebook.identity, gradebook.column], ["    Points Possible", *padding, f"{out_of:g}"]]
    for person, grade in grades.items():
        table.append([*person.cells, with_two_decimals(grade)])
    return csv_bytes(table)


def headline(gradebook: Gradebook, count: int, possible: float) -> str:
    """Say how many scores the import has, and on which scale."""
    if not gradebook.points_possible:
        scale = f", out of {possible:g}: the gradebook gives no points possible for it"
    elif gradebook.points_possible != possible:
        scale = f", scaled from {possible:g} to its {gradebook.points_possible:g} points"
    else:
        scale = ""
    return f"canvas_import.csv has {count} scores for {gradebook.column}{scale}."


def note_the_absent(chosen: Import, may_be_in_a_group: bool) -> None:
    """Note everyone who has no upload, unless they are excused or are Canvas's own test student."""
    label = "No upload of their own, but may be in a group" if may_be_in_a_group else "Did not submit"
    for person in chosen.absent:
        is_the_test_student = name_letters(person.student.name) == name_letters("Test Student")
        if not is_the_test_student and not person.is_closed_because:
            chosen.notes.append(f"{label}: {person}")


def protect_members(chosen: Import, groups: list[StudentRow], matched: list[StudentRow]) -> None:
    """Hold back each score that Canvas could spread over another, as it gives one member's to their whole group.

    The gradebook does not say who is in a group, so anyone without an upload in Canvas may be a member.
    """
    uploaders = people_of(row for row in matched if came_through_canvas(row))
    members = [person for person in chosen.people if person not in uploaders and not person.is_closed_because]
    with_own_score = people_of(matched)
    for person in members:
        if person in with_own_score:
            chosen.waiting[person] = "because Canvas could give it to their whole group"

    named_for_groups = [row.submission.people[0] for row in groups]
    groups_grades = set()
    for person in named_for_groups:
        groups_grades.update(chosen.history.get(person.student.id, []))
    set_by_hand = [person for person in members if person.grade and not shows_one_of(person.grade, groups_grades)]
    if set_by_hand:
        names = "; ".join(map(str, set_by_hand))
        chosen.notes.append(f"A group's score could replace the grade of: {names}")
        if not chosen.overwrite:
            for person in named_for_groups:
                chosen.waiting[person] = "because Canvas could give it to a member whose grade a person set"

    if chosen.waiting:
        chosen.notes.append(
            'If the assignment has no groups, or has "Assign grades to each student individually" ticked, run again '
            "with --individually. To give groups their scores all the same, use --overwrite."
        )


def people_of(rows: Iterable[StudentRow]) -> set[Enrolled]:
    """Return everyone whom these rows' scores are for."""
    people = set()
    for row in rows:
        people.update(row.submission.people)
    return people


def came_through_canvas(row: StudentRow) -> bool:
    """Say whether any of the row's uploads was handed in to Canvas, and not just named by the instructor."""
    if row.submission.is_absent:
        return False
    from_platforms = [upload for upload in row.submission.uploads if not upload.is_named_by_login]
    return any(upload.students[0].platform == "Canvas" for upload in from_platforms)


def is_under_another_name(row: StudentRow) -> bool:
    """Say whether an upload has a student's id but not their name, as a group's has the id of one member."""
    student = row.submission.students[0]
    return student.platform == "Canvas" and student != row.submission.people[0].student
