"""Turns the cells of a master's blocks into those of the handout or of the solution."""

from copy import deepcopy
from itertools import takewhile
from urllib.parse import unquote

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from autograder.course.masters import Block, Cell
from gdkit.written import PLACEHOLDER, marker

NEW_CELL = dict(code=new_code_cell, markdown=new_markdown_cell, raw=new_raw_cell)


def cells_of(cells: list[Cell], is_worked: bool) -> list[nbformat.NotebookNode]:
    """Return the cells as this notebook has them. An empty one stays only if it is for an answer."""
    made = []
    for cell in cells:
        source = cell.source(is_worked)
        if source is None:
            continue
        if source.strip() or cell.is_an_answer:
            made.append(NEW_CELL[cell.kind](source.strip("\n"), metadata=deepcopy(cell.metadata)))
            if shown := {name: data for name, data in cell.attachments.items() if name in unquote(source)}:
                made[-1].attachments = shown
    return made


def with_a_place_to_answer(block: Block, prompt: str, is_worked: bool) -> list[nbformat.NotebookNode]:
    """Return a written question's cells. All from its first prompt or solution on will go to the marker."""
    text = list(takewhile(lambda cell: not cell.is_an_answer, block.cells))
    rest = block.cells[len(text) :]
    answer = cells_of(rest, is_worked)
    wants_words = any(cell.kind == "markdown" and cell.is_a_solution and cell.for_students is None for cell in rest)
    has_room_for_words = any(cell.kind == "markdown" and cell.is_a_prompt for cell in rest) or is_worked
    if not answer or (wants_words and not has_room_for_words):
        answer.append(new_markdown_cell(f"{marker(block.name)}\n{PLACEHOLDER}"))
    answer[-1].metadata["is_an_answer"] = True
    return [*cells_of(text, is_worked), new_markdown_cell(f"{prompt}\n\n{marker(block.name)}"), *answer]
