"""Makes a course's notebook from its master."""

from copy import deepcopy
from itertools import takewhile
from urllib.parse import unquote

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from autograder.building.lesson import Lesson, amount
from autograder.course.masters import LOCKED, Block, Cell
from gdkit.written import PLACEHOLDER, marker

NEW_CELL = dict(code=new_code_cell, markdown=new_markdown_cell, raw=new_raw_cell)


class MastersLesson(Lesson):
    """This takes its cells from a master's blocks, in place of an outline."""

    def rendered_outline(self) -> str:
        assert self.course.master
        return "\n\n".join(map(self.block, self.course.master.blocks))

    def block(self, block: Block) -> str:
        if block.question_file:
            return self.question(block.name)
        if block.part:
            return self.rendered(block.part)
        cells = self.with_a_place_to_answer(block) if block.is_manual else self.cells_of(block.cells)
        if block.is_manual:
            self.placed.append(block.name)
        if block.name and block.tests:
            cells.append(new_code_cell(f'grader.check("{block.name_of_check}")', metadata=LOCKED))
            self.placed.append(block.name_of_check)
        return "\n\n".join(map(self.placeholder_for, cells))

    def cells_of(self, cells: list[Cell]) -> list[nbformat.NotebookNode]:
        """Return the cells as this notebook has them. An empty one stays only if it is for an answer."""
        made = []
        for cell in cells:
            source = cell.source(self.is_worked)
            if source is None:
                continue
            if source.strip() or cell.is_an_answer:
                made.append(NEW_CELL[cell.kind](source.strip("\n"), metadata=deepcopy(cell.metadata)))
                if shown := {name: data for name, data in cell.attachments.items() if name in unquote(source)}:
                    made[-1].attachments = shown
        return made

    def with_a_place_to_answer(self, block: Block) -> list[nbformat.NotebookNode]:
        """Return a written question's cells. All from its first prompt or solution on will go to the marker."""
        text = list(takewhile(lambda cell: not cell.is_an_answer, block.cells))
        rest = block.cells[len(text) :]
        answer = self.cells_of(rest)
        wants_words = any(cell.kind == "markdown" and cell.is_a_solution and cell.for_students is None for cell in rest)
        has_room_for_words = any(cell.kind == "markdown" and cell.is_a_prompt for cell in rest) or self.is_worked
        if not answer or (wants_words and not has_room_for_words):
            answer.append(new_markdown_cell(f"{marker(block.name)}\n{PLACEHOLDER}"))
        answer[-1].metadata["is_an_answer"] = True
        prompt = f"**Your answer** ({amount(self.course.worth(block.name), 'point')}, marked by a person)"
        self.prompts[block.name] = prompt
        return [*self.cells_of(text), new_markdown_cell(f"{prompt}\n\n{marker(block.name)}"), *answer]
