"""Reads the stamp that says which course handed a notebook out."""

import re

from autograder.grading.upload.notebooks import Notebook

COURSE_STAMP = "# Course:"
COURSE_COMMENT = re.compile(rf"(?m)^{COURSE_STAMP} ([0-9a-f]{{8}}) \(")


def course_stamp_of(notebook: Notebook) -> str:
    """Return the stamp of the course that handed the notebook out. It is empty if there is none.

    The comment comes first, because it survives sites that drop a notebook's metadata.
    """
    for _, source in notebook.cells:
        if comment := COURSE_COMMENT.search(source):
            return comment[1]
    return notebook.course
