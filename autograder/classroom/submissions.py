"""What one student or group handed in."""

from dataclasses import dataclass, field

from autograder.grading.upload.files import File


@dataclass(frozen=True, slots=True)
class Student:
    name: str
    id: str
    platform: str
    email: str = ""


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


@dataclass(slots=True)
class Submission:
    uploads: list[Upload]  # the latest first
    doubt: str = ""  # about whose it is
    name: str = ""  # unlike any other's
    stem: str = ""  # names its result and its feedback page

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
    def owner(self) -> str:
        """The same in every run."""
        is_known = self.students and not self.doubt
        return repr(self.students if is_known else (self.uploads[0].home, self.uploads[0].name))
