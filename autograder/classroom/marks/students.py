"""Finds the submissions that a row of a sheet names."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from autograder.classroom.cells import as_id, folded
from autograder.classroom.handed_in.roster import name_words
from autograder.classroom.handed_in.submissions import Submission


class Students:
    def __init__(self, submissions: Sequence[Submission]) -> None:
        self.named: dict[str, list[Submission]] = defaultdict(list)  # by all that a row may call them
        self.once_named: dict[str, list[Submission]] = defaultdict(list)
        for submission in submissions:
            for key in keys_for(submission.names):
                self.named[key].append(submission)
            for key in keys_for(submission.former_names):
                self.once_named[key].append(submission)

    def submissions_of(self, student: str) -> list[Submission]:
        """Return the submissions that a cell names, by an id, an email, a file or a name, or else by a former one."""
        keys = student_key(student), name_words(student)
        theirs = next((named[key] for named in (self.named, self.once_named) for key in keys if named.get(key)), [])
        exact = [submission for submission in theirs if submission.name == student]  # files may differ only in case
        return exact or theirs

    def uploaders_named(self, student: str) -> list[Submission]:
        return [submission for submission in self.submissions_of(student) if not submission.is_absent]

    def name_for(self, submission: Submission) -> str:
        """Return what a row should call this submission: an id or an email that no other has, or else its file."""
        for name in submission.ids_and_emails:
            if len(self.named[student_key(name)]) == 1:
                return name
        return submission.name


def student_key(text: str) -> str:
    """Return what a row calls a student in a form to compare, whatever a spreadsheet has done to it."""
    return as_id(text) or folded(text)


def keys_for(names: Iterable[str]) -> set[str]:
    """Return the names in the forms that are compared, in one of which a person's names may come in any order."""
    keys = set()
    for name in names:
        keys |= {student_key(name), name_words(name)}
    return keys - {""}
