"""The class as its gradebook or worksheet lists it. Where there is one, it decides whose an upload is."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.classroom.handed_in.platforms import canvas_readings
from autograder.classroom.handed_in.submissions import Enrolled, Student, Upload
from autograder.classroom.sheets import folded


def name_letters(name: str) -> list[str]:
    """Equal for "Sample, Ána" and Canvas's "sampleána", and whichever name comes first."""
    return sorted(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def as_moodle_names_it(name: str) -> str:
    """The worksheet has `Ed&#039;s team_1` where a file's name has `Eds team 1`."""
    return folded(re.sub(r"""[&<>"`|':\\/*?]""", "", html.unescape(name).replace("_", " ")))


def name_words(name: str) -> str:
    """Equal for "Sample, Ana" and "Ana Sample"."""
    return " ".join(sorted(as_moodle_names_it(name).replace(",", " ").split()))


def comparable(id: str) -> str:
    return folded(id).lstrip("0")  # Excel drops leading zeros


class Roster:
    def __init__(self, people: Iterable[Enrolled] = ()) -> None:
        self.people = {(each.student.platform, each.student.id): each for each in people}
        self.by_login: dict[str, set[Enrolled]] = defaultdict(set)
        self.by_group: dict[str, dict[str, list[Enrolled]]] = defaultdict(dict)  # then by its exact name
        for person in self.people.values():
            for login in filter(None, map(comparable, person.logins)):
                self.by_login[login].add(person)
            for group in person.groups:
                self.by_group[as_moodle_names_it(group)].setdefault(group, []).append(person)

    def canvas_upload(self, name: str) -> Upload | None:
        """A name can be split in several ways, as a group's may hold numbers. An id of the gradebook's settles it."""
        readings = [each for each in canvas_readings(name) if ("Canvas", each.students[0].id) in self.people]
        own = [each for each in readings if self.has_own_name(each.students[0])]
        if len(fitting := own or readings) > 1:
            return Upload(name)  # nobody can say whose
        return fitting[0] if fitting else None

    def has_own_name(self, student: Student) -> bool:
        """Its id is on the roster, under the same name."""
        person = self.people.get((student.platform, student.id))
        if not person:
            return False
        if student.platform == "Canvas":
            return name_letters(student.name) == name_letters(person.student.name)
        # A group's id may equal a participant's number. Older versions put the group before the name.
        ends = [student.name[dash.end() :] for dash in re.finditer("^|-", student.name)]
        return name_words(person.student.name) in map(name_words, ends)

    def recognise(self, upload: Upload) -> None:
        """Gives an upload its student's real name, or its student if it is named after an id or a login."""
        if upload.students:
            if self.has_own_name(student := upload.students[0]):
                upload.students = (self.people[student.platform, student.id].student,)
            return
        key = comparable(upload.name if upload.is_a_folder else PurePosixPath(upload.name).stem)
        found = {*self.by_login.get(key, ()), *filter(None, [self.people.get(("Canvas", key))])}
        if len(found) == 1:
            upload.students, upload.order, upload.is_named_by_login = (found.pop().student,), float("inf"), True

    def people_behind(self, student: Student) -> list[Enrolled]:
        """Several for a team, and none if it is not certain who is meant."""
        person = self.people.get((student.platform, student.id))
        if student.platform == "Gradescope":
            found = {each for login in (student.id, student.email) for each in self.by_login.get(comparable(login), ())}
            return list(found) if len(found) == 1 else []
        is_blind = person and name_words(f"{student.name} {student.id}") == name_words(person.anonymous_name)
        if person and (student.platform == "Canvas" or student == person.student or is_blind):
            return [person]
        groups = list(self.by_group.get(as_moodle_names_it(student.name), {}).values())
        return groups[0] if student.platform == "Moodle" and len(groups) == 1 else []
