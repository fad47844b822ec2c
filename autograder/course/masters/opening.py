"""Opens a master's file as a list of cells, and names the formats that only look like Otter's."""

import re
from typing import Any

import nbformat
from otter.assign import blocks
from otter.assign.utils import AssignNotebookFormatException

from autograder.course.markdown import OUTLINE_KEYS, front_matter
from autograder.course.sources import SourceFile
from autograder.problems import Problem

PART = re.compile(r"<< *\w+\(.*\) *>>")
OLD_QUESTION = re.compile(r"(?m)^```\s*\n\s*BEGIN (QUESTION|ASSIGNMENT)\s*$")


def open_master(file: SourceFile) -> tuple[dict[str, Any], list[Any]]:
    """Return its front matter and its cells."""
    try:
        details, text = front_matter(file, *OUTLINE_KEYS, "jupyter")
        document = nbformat.reads(text, 4) if file.path.lower().endswith(".ipynb") else from_markdown(text)
        cells = blocks.extract_all_fenced_otter_cells(document.cells)
    except (ValueError, AttributeError, nbformat.ValidationError, AssignNotebookFormatException) as error:
        raise Problem(f"{file.path} cannot be read as a notebook: {error}") from None
    language = document.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise Problem(f"{file.path} is in {language}, and gdlab grades only Python.")
    require_otters_format(cells, file.path)
    return details, cells


def config_cells_in(file: SourceFile) -> dict[int, str]:
    """Return the text of each assignment config, by the number of its cell."""
    _, cells = open_master(file)
    return {number: cell.source for number, cell in enumerate(cells, 1) if blocks.is_assignment_config_cell(cell)}


def require_otters_format(cells: list[Any], path: str) -> None:
    if any(OLD_QUESTION.search(cell.source) for cell in cells):
        advice = "Put each question between the raw cells `# BEGIN QUESTION` and `# END QUESTION`."
        raise Problem(f"{path} is in Otter's old format, from before version 4, which gdlab does not read. {advice}")
    has_a_question = any(blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION) for cell in cells)
    has_its_marks = any("nbgrader" in cell.metadata or "### BEGIN SOLUTION" in cell.source for cell in cells)
    if has_its_marks and not has_a_question:
        advice = "Put each question, its solution and its tests between Otter's raw cells, as docs/notebook.md shows."
        raise Problem(f"{path} is a source for nbgrader, which gdlab does not read. {advice}")


def from_markdown(text: str) -> Any:
    """Read Markdown as a notebook. Blocks are fenced as `otter`, and a line that places a part is a cell."""
    import jupytext

    if re.search(r"(?m)^<%", text):
        raise ValueError("beside `# BEGIN QUESTION`, it can have no `<% %>`, since its questions are not optional.")
    document = jupytext.reads(text, fmt="md")
    cells = []
    for cell in document.cells:
        if cell.cell_type == "markdown":
            parts = re.split(rf"(?m)^({PART.pattern}) *$", cell.source)
            cells += [nbformat.v4.new_markdown_cell(part.strip(), metadata=cell.metadata) for part in parts]
        else:
            cells.append(cell)
    document.cells = cells
    return document
