"""The marks that the build leaves in a notebook: which course it is from, and where written answers go."""

import re

from autograder.grading.upload.notebooks import Notebook
from gdkit.written import written_answer

COURSE_MARK = "# Course:"
MAX_CHARACTERS = 20_000  # a spreadsheet's cell holds 32,767


def course_of(notebook: Notebook) -> str:
    """Empty if it has no mark. The comment survives sites that drop a notebook's metadata."""
    marks = (re.search(rf"(?m)^{COURSE_MARK} ([0-9a-f]{{8}}) \(", source) for _, source in notebook.cells)
    return next((mark[1] for mark in marks if mark), notebook.course)


def written_text(notebooks: list[Notebook], name: str) -> str:
    """Where the files of one upload differ, the marker is shown each."""
    files: dict[str, str] = {}
    for notebook in notebooks:
        cells = sorted(notebook.cells + notebook.text_cells, key=lambda cell: (len(cell[0]), cell[0]))
        if answer := written_answer([source for _, source in cells], name):
            files.setdefault(answer, notebook.name)
    text = "\n\n".join(f"[In {file}]\n\n{answer}" if len(files) > 1 else answer for answer, file in files.items())
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]} [cut off here; see the notebook]"
