"""Describes what one student or group handed in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.course import Course
from autograder.grading.upload import read_upload
from autograder.grading.upload.files import File
from autograder.grading.upload.notebooks import Notebook
from autograder.problems import Refusal

MOST_BYTES_COMPARED = 2**30


@dataclass(frozen=True, slots=True)
class Student:
    name: str
    id: str
    platform: str
    email: str = ""

    @property
    def key(self) -> tuple[str, str]:
        """These are the platform and the id, by which the roster lists them."""
        return self.platform, self.id


@dataclass(eq=False, slots=True)
class Enrolled:
    """This is one row of a gradebook or a worksheet."""

    student: Student
    cells: list[str]  # that an import repeats
    grade: str  # that the platform holds now
    logins: list[str]  # other ids, and emails
    groups: Collection[str] = ()
    anonymous_name: str = ""
    is_closed_because: str = ""  # the platform's grade must not change
    remark: str = ""

    def __str__(self) -> str:
        return f"{self.student.name} (ID {self.student.id})"


@dataclass(slots=True)
class Upload:
    name: str
    files: list[File] = field(default_factory=list)
    order: float = 0  # later uploads have higher numbers
    is_late: bool = False
    is_text_or_link: bool = False  # typed into the platform, in place of a file
    students: tuple[Student, ...] = ()
    home: str = ""  # the folder or zip that it was found in
    arrived: int = 0  # the number of the run that first saw it
    is_named_by_login: bool = False  # by the instructor, as when it came by email
    is_left_out: bool = False  # by given.txt
    former_names: list[str] = field(default_factory=list)  # that have stood for its submission, in any run
    counted_as: str = ""  # the identity of its submission in the run before

    @property
    def is_a_folder(self) -> bool:
        return all(file.name != self.name for file in self.files)

    @property
    def stem(self) -> str:
        """This is the name of its folder, or that of its file without the suffix."""
        if self.is_a_folder:
            return self.name
        return PurePosixPath(self.name).stem

    def notebook_for(self, course: Course) -> Notebook | None:
        """Return the notebook that holds its answers to this course, or None if it has none that can be read."""
        try:
            notebooks, _ = read_upload(self.files, course.answer_names, course.limits.file_mb)
        except Refusal:
            return None
        return notebooks[0]

    def contents(self) -> tuple[str, ...]:
        """Return the digests of its files, which are equal for two uploads of the same work."""
        return tuple(sorted(file.digest(MOST_BYTES_COMPARED) for file in self.files))


def identity_of(students: Sequence[Student]) -> str:
    """Return text that stands for these students in every run."""
    parts = []
    for student in students:
        surest = student.id or student.email or student.name
        parts.append(f"{student.platform} {surest}")
    return ", ".join(parts)


def emailed_files_come_last(uploads: Sequence[Upload]) -> bool:
    """Say whether one student has a file that the instructor named, and no upload that arrived after it."""
    emailed = [upload.arrived for upload in uploads if upload.is_named_by_login]
    if not emailed:
        return False
    return max(emailed) == max(upload.arrived for upload in uploads)


@dataclass(eq=False, slots=True)
class Submission:
    """This holds all the uploads of one student or group, which get one score."""

    uploads: list[Upload]  # the latest first
    doubt: str = ""  # about whose it is
    name: str = ""  # unlike any other's
    stem: str = ""  # names its result and its feedback page
    people: list[Enrolled] = field(default_factory=list)  # whom its score is for
    is_absent: bool = False  # they uploaded nothing

    @classmethod
    def of_absent(cls, person: Enrolled) -> "Submission":
        """Return an empty submission, which lets a sheet give a score to someone who uploaded nothing."""
        name = f"no_upload_{person.student.id}"
        upload = Upload(name, students=(person.student,))
        return cls([upload], name=name, stem=name, people=[person], is_absent=True)

    @property
    def latest(self) -> Upload:
        return self.uploads[0]

    @property
    def students(self) -> tuple[Student, ...]:
        return self.latest.students

    @property
    def ids_and_emails(self) -> list[str]:
        found = []
        for student in self.students:
            found += [student.id, student.email]
        return [text for text in found if text]

    @property
    def logins(self) -> list[str]:
        """These are the other ids and emails that the roster has for its people."""
        found = []
        for person in self.people:
            found += person.logins
        return found

    @property
    def names(self) -> list[str]:
        """These are its files, and its students' ids, logins and names."""
        files = [self.name, *(upload.name for upload in self.uploads)]
        students = [*self.students, *(person.student for person in self.people)]
        return [*files, *self.ids_and_emails, *self.logins, *(student.name for student in students)]

    @property
    def former_names(self) -> set[str]:
        return {name for upload in self.uploads for name in upload.former_names}

    @property
    def who(self) -> str:
        names = ", ".join(student.name for student in self.students)
        return names or self.name

    @property
    def has_known_students(self) -> bool:
        return bool(self.students) and not self.doubt

    @property
    def identity(self) -> str:
        """This is text that stands for it in every run, even for a later upload in another folder."""
        if self.has_known_students:
            return identity_of(self.students)
        return self.name

    @property
    def owner(self) -> str:
        """This is an identity that also tells apart plain files of one name, which come and go from run to run."""
        if self.has_known_students:
            return self.identity
        return repr((self.latest.home, self.latest.name))
