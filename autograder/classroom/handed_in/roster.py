"""Describes the class as its gradebook or worksheet lists it. Where there is one, it decides whose an upload is."""

import html
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from autograder.classroom.cells import folded
from autograder.classroom.handed_in.platforms import canvas_readings
from autograder.classroom.handed_in.submissions import Enrolled, Student, Upload

DROPPED_BY_MOODLE = re.compile(r"""[&<>"`|':\\/*?]""")


def name_letters(name: str) -> list[str]:
    """Return a name's letters, sorted, so that "Sample, Ána" equals Canvas's "sampleána" whichever name comes first."""
    decomposed = unicodedata.normalize("NFKD", name).casefold()
    return sorted(filter(str.isalnum, decomposed))


def as_moodle_names_it(name: str) -> str:
    """Return a name as a file from Moodle has it. The worksheet's `Ed&#039;s team_1` is `Eds team 1` there."""
    with_spaces = html.unescape(name).replace("_", " ")
    return folded(DROPPED_BY_MOODLE.sub("", with_spaces))


def name_words(name: str) -> str:
    """Return a name's words, sorted, so that "Sample, Ana" equals "Ana Sample"."""
    words = as_moodle_names_it(name).replace(",", " ").split()
    return " ".join(sorted(words))


def login_key(login: str) -> str:
    """Return an id or an email in a form to compare. It has no leading zeros, which Excel drops."""
    return folded(login).lstrip("0")


class Roster:
    def __init__(self, people: Iterable[Enrolled] = ()) -> None:
        self.people = {person.student.key: person for person in people}
        self.by_login: dict[str, set[Enrolled]] = defaultdict(set)
        self.by_group: dict[str, dict[str, list[Enrolled]]] = defaultdict(dict)  # then by its exact name
        for person in self.people.values():
            for login in person.logins:
                if key := login_key(login):
                    self.by_login[key].add(person)
            for group in person.groups:
                namesakes = self.by_group[as_moodle_names_it(group)]
                namesakes.setdefault(group, []).append(person)

    def canvas_upload(self, name: str) -> Upload | None:
        """Return the upload that a file's name from Canvas stands for, if it holds an id of the gradebook's.

        A name can be split in several ways, as a group's may hold numbers. The gradebook settles which is meant.
        """
        enrolled = [reading for reading in canvas_readings(name) if reading.students[0].key in self.people]
        under_own_name = [reading for reading in enrolled if self.has_own_name(reading.students[0])]
        fitting = under_own_name or enrolled
        if not fitting:
            return None
        if len(fitting) > 1:
            return Upload(name)  # nobody can say whose
        return fitting[0]

    def has_own_name(self, student: Student) -> bool:
        """Say whether the student's id is on the roster, under the same name."""
        person = self.people.get(student.key)
        if not person:
            return False
        if student.platform == "Canvas":
            return name_letters(student.name) == name_letters(person.student.name)
        # A group's id may equal a participant's number. Older versions put the group and a dash before the name.
        names = [student.name[start.end() :] for start in re.finditer("^|-", student.name)]
        return name_words(person.student.name) in map(name_words, names)

    def recognise(self, upload: Upload) -> None:
        """Give an upload its student's real name, or its student if it is named after an id or a login."""
        if upload.students:
            student = upload.students[0]
            if self.has_own_name(student):
                upload.students = (self.people[student.key].student,)
            return

        found = self.people_with_login(upload.stem)
        if person := self.people.get(("Canvas", login_key(upload.stem))):
            found.add(person)
        if len(found) == 1:
            upload.students = (found.pop().student,)
            upload.order = math.inf
            upload.is_named_by_login = True

    def people_with_login(self, login: str) -> set[Enrolled]:
        return set(self.by_login.get(login_key(login), ()))

    def people_meant_by(self, student: Student) -> list[Enrolled]:
        """Return whom a platform's name stands for: several for a team, and nobody if it is not certain."""
        if student.platform == "Gradescope":
            found = self.people_with_login(student.id) | self.people_with_login(student.email)
            return list(found) if len(found) == 1 else []

        if person := self.people.get(student.key):
            is_anonymous = name_words(f"{student.name} {student.id}") == name_words(person.anonymous_name)
            if student.platform == "Canvas" or student == person.student or is_anonymous:
                return [person]

        if student.platform == "Moodle":
            namesakes = self.by_group.get(as_moodle_names_it(student.name), {})
            if len(namesakes) == 1:
                [members] = namesakes.values()
                return members
        return []
