"""Keeps a class from being graded as gdlab's own lesson only because the command named no course."""

from collections.abc import Iterable

from autograder.classroom.handed_in.submissions import Submission
from autograder.course import Course
from autograder.grading.stamps import course_stamp_of
from autograder.grading.upload.notebooks import Notebook
from autograder.problems import Problem
from gdkit.running.statements import names_set_in

NO_COURSE = (
    "These notebooks are not from gdlab's own lesson, and no other course was given. "
    "Add `-a dist/autograder.zip`, or name their settings or master with --config."
)


def require_a_notebook_of(lesson: Course, submissions: Iterable[Submission]) -> None:
    """Raise Problem if there are notebooks, and none of them is from the lesson."""
    has_seen_another = False
    for submission in submissions:
        notebook = submission.latest.notebook_for(lesson)
        if not notebook:
            continue
        if is_from(lesson, notebook):
            return
        has_seen_another = True
    if has_seen_another:
        raise Problem(NO_COURSE)


def is_from(lesson: Course, notebook: Notebook) -> bool:
    """Say whether it has the lesson's stamp, or has no stamp and defines one of the lesson's functions."""
    if stamp := course_stamp_of(notebook):
        return lesson.recognises_stamp(stamp)
    return not names_set_in(notebook.statements).isdisjoint(lesson.answer_names)
