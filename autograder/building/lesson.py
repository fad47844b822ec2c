"""Makes a course's notebook from the lesson's outline and its questions."""

import inspect
import re
from collections.abc import Mapping

import jinja2
import jupytext
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.building.sources import Source
from autograder.course import LESSON, Course
from autograder.course.questions import CodeQuestion
from autograder.grading.written import COURSE_MARK
from gdkit.written import PLACEHOLDER, marker

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
MINUTES_TO_START = 15
# LaTeX is full of Jinja's usual braces.
OUTLINE = jinja2.Environment("<%", "%>", "<<", ">>", "<#", "#>", trim_blocks=True).from_string(LESSON)


def amount(count: float, noun: str) -> str:
    return f"{count:.4g} {noun}{'' if count == 1 else 's'}"


class Lesson:
    """`answers` replace stubs and placeholders. `is_worked` adds the cells tagged "solution"."""

    def __init__(self, course: Course, answers: Mapping[str, str], is_worked: bool = False) -> None:
        self.course, self.answers, self.is_worked = course, answers, is_worked
        self.placed: list[str] = []
        self.sections = 0
        self.ready: list[nbformat.NotebookNode] = []

    def notebook(self, set_up: str = "") -> str:
        """With a set-up cell, it is the notebook that works alone."""
        course, count = self.course, len(self.course.all_questions)
        minutes = 5 * round((MINUTES_TO_START + sum(each.minutes for each in course.all_questions.values())) / 5)
        text = OUTLINE.render(
            has=dict.fromkeys(course.all_questions, True),
            title=course.title,
            preamble=course.data.preamble and self.as_it_is(new_markdown_cell(course.data.preamble.strip())),
            duration=amount(minutes, "minute") if minutes < 120 else amount(round(minutes / 30) / 2, "hour"),
            count=f"{'is' if count == 1 else 'are'} {amount(count, 'question')}",
            points=amount(course.possible, "point"),
            course_mark=f"{COURSE_MARK} {course.mark} ({course.title})",
            single_file=bool(set_up),
            section=self.section,
            question=self.question,
            unplaced=lambda: [name for name in course.all_questions if name not in self.placed],
        )
        collapsed = dict(cellView="form", jupyter=dict(source_hidden=True))
        cells = [new_code_cell(set_up, metadata=collapsed)] if set_up else []
        for cell in jupytext.reads(
            re.sub(r"\n{3,}", "\n\n\n", text), fmt=dict(extension=".md", split_at_heading=True)
        ).cells:
            if self.is_worked or "solution" not in cell.metadata.get("tags", []):
                ready = re.fullmatch(r"# ready: (\d+)", cell.source)
                cell.metadata, cell.source = {}, cell.source.strip("\n")
                if cell.source:
                    cells.append(self.ready[int(ready[1])] if ready else cell)
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"
        ours = dict(course=course.mark, questions=self.placed)
        metadata = dict(kernelspec=KERNEL, language_info=dict(name="python"), gdlab=ours)
        return nbformat.writes(new_notebook(cells=cells, metadata=metadata)) + "\n"

    def as_it_is(self, cell: nbformat.NotebookNode) -> str:
        """Markdown that stands for a finished cell."""
        self.ready.append(cell)
        return f"```python\n# ready: {len(self.ready) - 1}\n```"

    def section(self, title: str) -> str:
        self.sections += 1
        return f"## {self.sections}. {title}"

    def question(self, name: str) -> str:
        self.placed.append(name)
        question = self.course.all_questions[name]
        heading = f"### Question {len(self.placed)}: {question.heading} ({amount(self.course.worth(name), 'point')})"
        if not isinstance(question, CodeQuestion):
            cells = [
                f"{heading}\n\n{question.text}\n\n{marker(name)}",
                f"{marker(name)}\n{self.answers.get(name, PLACEHOLDER)}",
            ]
            return "\n\n".join(self.as_it_is(new_markdown_cell(text)) for text in cells)
        parts = [heading, question.text]
        if self.is_worked and "SOLUTION" in question.parts:
            parts.append(self.as_it_is(new_markdown_cell(question.parts["SOLUTION"].strip())))
        parts.append(self.as_it_is(new_code_cell(self.answers.get(name) or Source(question).stub())))
        parts.append(self.as_it_is(new_code_cell(f'grader.check("{name}")')))
        for picture in question.with_role("picture"):
            if set(inspect.signature(picture).parameters) <= self.course.questions.keys():
                call = f'from gdkit.notebook import draw\n\ndraw(grader, "{name}", "{picture.__name__}")'
                parts += [picture.text, self.as_it_is(new_code_cell(call))]
        return "\n\n".join(filter(None, parts))
