"""Makes a course's notebook from its master."""

from urllib.parse import unquote

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from autograder.building.lesson import Lesson, amount
from autograder.course.masters import Block, Cell
from gdkit.written import PLACEHOLDER, marker

NEW_CELL = dict(code=new_code_cell, markdown=new_markdown_cell, raw=new_raw_cell)


class MastersLesson(Lesson):
    def rendered_outline(self) -> str:
        assert self.course.master
        return "\n\n".join(map(self.block, self.course.master.blocks))

    def block(self, block: Block) -> str:
        if block.question_file:
            return self.question(block.name)
        if block.part:
            return self.rendered(block.part)
        if block.is_manual:
            cells = self.with_a_place_to_answer(block)
        else:
            cells = self.cells_of(block.cells) + [new_code_cell(f'grader.check("{block.name}")')] * bool(block.name)
        self.placed += [block.name] * bool(block.name)
        return "\n\n".join(map(self.placeholder_for, cells))

    def cells_of(self, cells: list[Cell]) -> list[nbformat.NotebookNode]:
        made = []
        for cell in cells:
            source = cell.worked if self.is_worked else cell.for_students
            if source is not None and (source.strip() or cell.is_an_answer):
                made.append(NEW_CELL[cell.kind](source.strip("\n")))
                if shown := {name: data for name, data in cell.attachments.items() if name in unquote(source)}:
                    made[-1].attachments = shown
        return made

    def with_a_place_to_answer(self, block: Block) -> list[nbformat.NotebookNode]:
        """All from the first cell of a prompt or a solution down to the question's end goes to the marker."""
        first = next((k for k, cell in enumerate(block.cells) if cell.is_an_answer), len(block.cells))
        below, mark = self.cells_of(block.cells[first:]), marker(block.name)
        wants_words = any(cell.kind == "markdown" for cell in block.cells[first:]) or not below
        if wants_words and all(cell.cell_type != "markdown" for cell in below):
            below.append(new_markdown_cell(f"{mark}\n{PLACEHOLDER}"))
        below[-1].metadata["is_an_answer"] = True
        self.prompts[block.name] = (
            f"**Your answer** ({amount(self.course.worth(block.name), 'point')}, marked by a person)"
        )
        return [*self.cells_of(block.cells[:first]), new_markdown_cell(f"{self.prompts[block.name]}\n\n{mark}"), *below]
