"""What one student or group handed in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from autograder.grading.upload.files import File


@dataclass(frozen=True, slots=True)
class Student:
    name: str
    id: str
    platform: str
    email: str = ""


@dataclass(eq=False, slots=True)
class Enrolled:
    """One row of a gradebook or a worksheet."""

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
    """Files that were handed in together."""

    name: str
    files: list[File] = field(default_factory=list)
    order: float = 0  # later uploads have higher numbers
    is_late: bool = False
    is_text_or_link: bool = False  # typed into the platform, in place of a file
    students: tuple[Student, ...] = ()
    home: str = ""  # the folder or zip that it was found in
    arrived: int = 0  # the number of the run that first saw it
    is_named_by_login: bool = False  # by the instructor, as when it came by email

    @property
    def is_a_folder(self) -> bool:
        return all(file.name != self.name for file in self.files)


def emailed_files_come_last(uploads: Sequence[Upload]) -> bool:
    """Say whether one student has a file that the instructor named, and no upload that arrived after it."""
    emailed = [upload.arrived for upload in uploads if upload.is_named_by_login]
    return bool(emailed) and max(emailed) == max(upload.arrived for upload in uploads)


@dataclass(eq=False, slots=True)
class Submission:
    uploads: list[Upload]  # the latest first
    doubt: str = ""  # about whose it is
    name: str = ""  # unlike any other's
    stem: str = ""  # names its result and its feedback page
    people: list[Enrolled] = field(default_factory=list)  # whom its score is for
    is_absent: bool = False  # they uploaded nothing

    @classmethod
    def of_absent(cls, person: Enrolled) -> "Submission":
        name = f"no_upload_{person.student.id}"
        return cls([Upload(name, students=(person.student,))], "", name, name, [person], is_absent=True)

    @property
    def students(self) -> tuple[Student, ...]:
        return self.uploads[0].students

    @property
    def ids_and_emails(self) -> list[str]:
        return [text for student in self.students for text in (student.id, student.email) if text]

    @property
    def who(self) -> str:
        return ", ".join(student.name for student in self.students) or self.name

    @property
    def identity(self) -> str:
        """The same in every run, even for a later upload in another folder."""
        ids = [f"{each.platform} {each.id or each.email or each.name}" for each in self.students]
        return ", ".join(ids) if ids and not self.doubt else self.name

    @property
    def owner(self) -> str:
        """Also tells apart plain files of one name, which come and go from run to run."""
        return self.identity if self.students and not self.doubt else repr((self.uploads[0].home, self.uploads[0].name))
