"""The marks that the build leaves in a notebook: which course it is from, and where written answers go."""

import re

from autograder.grading.upload.notebooks import Notebook
from gdkit.feedback import PLACEHOLDER

COURSE_MARK = "# Course:"
MAX_CHARACTERS = 20_000  # a spreadsheet's cell holds 32,767
NEXT_PART = re.compile(r"\s*(### Question \d+: .* points?\)|## Hand it in)")


def course_of(notebook: Notebook) -> str:
    """Empty if it has no mark. The comment survives sites that drop a notebook's metadata."""
    marks = (re.search(rf"(?m)^{COURSE_MARK} ([0-9a-f]{{8}}) \(", source) for _, source in notebook.cells)
    return next((mark[1] for mark in marks if mark), notebook.course)


def marker(name: str) -> str:
    return f"<!-- answer: {name} -->"


def written_answer(notebook: Notebook, name: str) -> str:
    """All from the first marker to the next heading of ours. Students add cells, and overwrite markers."""
    cells = sorted(notebook.cells + notebook.text_cells, key=lambda cell: (len(cell[0]), cell[0]))
    parts: list[str] = []
    for _, source in cells:
        if parts and NEXT_PART.match(source):
            break
        if parts or marker(name) in source:
            parts.append(source if parts else source.partition(marker(name))[2])
    text = "\n\n".join(parts).replace(marker(name), "").replace(PLACEHOLDER, "").strip()
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]} [cut off here; see the notebook]"
