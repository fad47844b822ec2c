"""Makes a course's notebook from its outline and its questions."""

import base64
import inspect
import mimetypes
import posixpath
import re
import traceback
from collections.abc import Mapping
from functools import lru_cache, partial
from urllib.parse import unquote

import jinja2
import jupytext
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.building.blocks import cells_of, with_a_place_to_answer
from autograder.building.cutting import QuestionCode
from autograder.course import Course
from autograder.course.markdown import for_students, for_the_solution
from autograder.course.masters import LOCKED, Block
from autograder.course.question_files.questions import CodeQuestion
from autograder.course.sources import SourceFile
from autograder.course.written import WrittenQuestion
from autograder.grading.stamps import COURSE_STAMP
from autograder.templating import TEMPLATES
from gdkit.written import END, PICTURE, PLACEHOLDER, marker

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
MINUTES_TO_START = 15
# LaTeX is full of Jinja's usual braces.
JINJA = jinja2.Environment("<%", "%>", "<<", ">>", "<#", "#>", trim_blocks=True, undefined=jinja2.StrictUndefined)
template_of = lru_cache(JINJA.from_string)
FENCED = re.compile(r"(?ms)^```(\w*)[^`\n]*\n.*?^```")
LINE_END = "\0"
OPENING = ("preamble", "summary", "set_up", "rules")  # parts that come first, unless the outline places them


class Has(dict[str, bool]):
    """An outline reads this as `has.NAME`, to say whether a question is asked."""

    def __missing__(self, name: str) -> bool:
        return False


def hidden_from_jupytext(block: re.Match[str]) -> str:
    """Put a fenced block that is not Python on one line, or Jupytext would make a cell of it."""
    return block[0] if block[1] in ("", "python", "python3") else f"\n{block[0]}".replace("\n", LINE_END)


def amount(count: float, noun: str) -> str:
    return f"{count:.4g} {noun}{'' if count == 1 else 's'}"


class Lesson:
    """A lesson renders the outline as Markdown, and then has Jupytext cut that into cells."""

    def __init__(self, course: Course, answers: Mapping[str, str], is_worked: bool = False, set_up: str = "") -> None:
        self.course = course
        self.answers = answers  # in place of stubs and placeholders
        self.is_worked = is_worked  # so it keeps the blocks that are marked as solutions
        self.set_up = set_up  # the first cell's code, in the notebook that works alone
        self.placed: list[str] = []  # questions
        self.used: dict[str, str] = {}  # parts, with their text
        self.sections = 0
        self.ready: list[nbformat.NotebookNode] = []  # finished cells, for which the Markdown holds placeholders
        self.prompts: dict[str, str] = {}  # of written questions

    def notebook(self) -> str:
        cells = with_ends_of_answers(self.cells())
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"
            if cell.cell_type == "markdown":
                cell.source = self.with_its_pictures(cell.source)
        prompts = {name: self.with_its_pictures(text) for name, text in self.prompts.items()}
        ours = dict(course=self.course.stamp, questions=self.placed, prompts=prompts)
        if figures := [name for name, question in self.course.written.items() if question.wants_a_figure]:
            ours["figures"] = figures
        metadata = dict(kernelspec=KERNEL, language_info=dict(name="python"), gdlab=ours)
        return nbformat.writes(new_notebook(cells=cells, metadata=metadata)) + "\n"

    def with_its_pictures(self, text: str) -> str:
        """The notebook that works alone holds its pictures, since no file is beside it when it is first opened."""

        def embedded(picture: re.Match[str]) -> str:
            address = picture[picture.lastindex or 0]
            path = posixpath.normpath(unquote(address))
            if path not in self.course.files:
                return picture[0]
            data = base64.b64encode(self.course.files[path]).decode()
            start, end = picture.span(picture.lastindex or 0)
            before, after = text[picture.start() : start], text[end : picture.end()]
            return f"{before}data:{mimetypes.guess_type(path)[0]};base64,{data}{after}"

        return PICTURE.sub(embedded, text) if self.set_up else text

    def cells(self) -> list[nbformat.NotebookNode]:
        cells = []
        if self.set_up:
            cells.append(new_code_cell(self.set_up, metadata=dict(cellView="form", jupyter=dict(source_hidden=True))))
        text = FENCED.sub(hidden_from_jupytext, self.markdown())
        for cell in jupytext.reads(text, fmt=dict(extension=".md", split_at_heading=True)).cells:
            if placeholder := re.fullmatch(r"# ready: (\d+)", cell.source):
                cells.append(self.ready[int(placeholder[1])])
                continue
            cell.metadata = {}
            cell.source = cell.source.replace(LINE_END, "\n").strip("\n")
            if cell.source.strip():
                cells.append(cell)
        return cells

    def markdown(self) -> str:
        """Return the outline, with whatever questions and parts it did not place."""
        text = self.with_its_title("\n\n".join(map(self.block, self.course.outline.blocks)).strip())
        if "hand_in" not in self.used:
            text += f"\n\n{self.part('hand_in')}"
        above, hand_in, below = text.rpartition(self.used["hand_in"])
        text = "\n\n".join([above, *map(self.question, self.unplaced()), hand_in + below])
        text = self.with_its_opening(self.for_its_reader(text, self.course.outline.file))
        return re.sub(r"\n{3,}", "\n\n\n", text)

    def with_its_title(self, text: str) -> str:
        """Give the text a heading if it has none. The settings' `title` replaces the one that it has."""
        if not text.startswith("# "):
            return f"# {self.course.title}\n\n{text}"
        if self.course.settings.title:
            return f"# {self.course.title}\n\n" + text.partition("\n")[2]
        return text

    def with_its_opening(self, text: str) -> str:
        """Put the opening parts that were not placed before the first code, section or set-up."""
        set_up = re.escape(self.used.get("set_up", "```"))
        first_part = re.search(rf"(?m)^(```|#{{2,}} |{set_up})", text)
        position = first_part.start() if first_part else len(text)
        opening = "".join(f"\n\n{self.part(name)}\n\n" for name in OPENING if name not in self.used)
        return text[:position] + opening + text[position:]

    def for_its_reader(self, text: str, file: SourceFile) -> str:
        return for_the_solution(text) if self.is_worked else for_students(text, file)

    def block(self, block: Block) -> str:
        if block.question_file:
            return self.question(block.name)
        if block.part:
            return self.rendered(block.part)
        if block.is_manual:
            prompt = f"**Your answer** ({amount(self.course.worth(block.name), 'point')}, marked by a person)"
            self.prompts[block.name] = prompt
            self.placed.append(block.name)
            cells = with_a_place_to_answer(block, prompt, self.is_worked)
        else:
            cells = cells_of(block.cells, self.is_worked)
        if block.name and block.tests:
            check = new_code_cell(f'grader.check("{block.name_of_check}")', metadata=LOCKED)
            cells = [
                *(cell for cell in cells if cell.source.strip() != check.source),
                check,
            ]  # its author's is not kept
            self.placed.append(block.name_of_check)
        return "\n\n".join(map(self.placeholder_for, cells))

    def rendered(self, text: str) -> str:
        """Fill in the `<< >>` parts of an outline's text."""
        parts = {name: partial(self.part, name) for name in (*OPENING, "hand_in")}
        try:
            return template_of(text).render(
                parts,
                has=Has.fromkeys(self.course.all_questions, True),
                title=self.course.title,
                section=self.section,
                question=self.question,
                unplaced=self.unplaced,
            )
        except (jinja2.TemplateError, LookupError, TypeError) as error:
            message = f"{error.args[0]}. Text that holds << or <% goes in <% raw %>."
            raise self.course.outline.file.problem(line_in_the_template(error), message) from None

    def part(self, name: str, text: str = "") -> str:
        self.used[name] = self.preamble() if name == "preamble" else self.from_template(name, text)
        return self.used[name]

    def preamble(self) -> str:
        file = self.course.preamble
        if not file:
            return ""
        return self.placeholder_for(new_markdown_cell(self.for_its_reader(file.text, file).strip()))

    def from_template(self, name: str, text: str) -> str:
        """Return one of the parts in templates/parts.md."""
        course = self.course
        count = len(course.all_questions)
        facts = dict(
            duration=duration_of(course),
            count=f"{'is' if count == 1 else 'are'} {amount(count, 'question')}",
            points=amount(course.possible, "point"),
            course_stamp=f"{COURSE_STAMP} {course.stamp} ({course.title})",
            single_file=bool(self.set_up),
            course=course,
            may_change=[
                question.name for question in course.from_files.values() if question.facts.may_change_arguments
            ],
        )
        parts = template_of((TEMPLATES / "parts.md").read_text(encoding="utf-8")).make_module(facts)
        return getattr(parts, name)(text).strip()

    def placeholder_for(self, cell: nbformat.NotebookNode) -> str:
        """Return Markdown that stands for a finished cell, so that Jinja and Jupytext leave it as it is."""
        self.ready.append(cell)
        return f"```python\n# ready: {len(self.ready) - 1}\n```"

    def section(self, title: str) -> str:
        self.sections += 1
        return f"## {self.sections}. {title}"

    def unplaced(self) -> list[str]:
        return [name for name in self.course.all_questions if name not in self.placed]

    def question(self, name: str) -> str:
        if name not in self.unplaced():
            raise LookupError(f"`{name}` is placed twice, or is not in the settings' `questions`")
        self.placed.append(name)
        question = (self.course.from_files | self.course.written)[name]
        worth = amount(self.course.worth(name), "point")
        heading = f"### Question {self.course.number_of(name)}: {question.heading} ({worth})"
        if isinstance(question, CodeQuestion):
            parts = [heading, *self.in_code(question)]
        else:
            parts = self.in_words(question, heading)
        return "\n\n".join(part for part in parts if part)

    def in_words(self, question: WrittenQuestion, heading: str) -> list[str]:
        """Return a written question's prompt, and the cell for its answer."""
        name = question.name
        self.prompts[name] = f"{heading}\n\n{question.text}"
        solution = question.solution if self.is_worked else ""
        answer = self.answers.get(name) or solution or PLACEHOLDER
        prompt = new_markdown_cell(f"{self.prompts[name]}\n\n{marker(name)}")
        cell = new_markdown_cell(f"{marker(name)}\n{answer}", metadata=dict(is_an_answer=True))
        return [self.placeholder_for(prompt), self.placeholder_for(cell)]

    def in_code(self, question: CodeQuestion) -> list[str]:
        """Return a coding question's text, stub, check and pictures."""
        name = question.name
        parts = [question.text]
        if self.is_worked and question.explanation is not None:
            parts.append(self.placeholder_for(new_markdown_cell(question.explanation.strip())))
        parts.append(self.placeholder_for(new_code_cell(self.answers.get(name) or QuestionCode(question).stub())))
        parts.append(self.placeholder_for(new_code_cell(f'grader.check("{name}")')))
        for picture in question.with_role("picture"):
            if set(inspect.signature(picture).parameters) <= self.course.questions.keys():
                call = f'from gdkit.notebook import draw\n\ndraw(grader, "{name}", "{picture.__name__}")'
                parts += [picture.gdkit_text, self.placeholder_for(new_code_cell(call))]
        return parts


def with_ends_of_answers(cells: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """Mark the end of each written answer in the text below it, where the student will not overwrite that."""
    marked = []
    follows_an_answer = False
    for cell in cells:
        if follows_an_answer and cell.cell_type == "code":
            marked.append(new_markdown_cell(f"{END}\n---"))
        elif follows_an_answer:
            cell.source = f"{END}\n{cell.source}"
        marked.append(cell)
        follows_an_answer = cell.metadata.pop("is_an_answer", False)
    return marked


def duration_of(course: Course) -> str:
    """Estimate how long it takes, to five minutes or to half an hour."""
    timed = (course.from_files | course.written).values()
    minutes = 5 * round((MINUTES_TO_START + sum(question.minutes for question in timed)) / 5)
    return amount(minutes, "minute") if minutes < 120 else amount(round(minutes / 30) / 2, "hour")


def line_in_the_template(error: Exception) -> int:
    if isinstance(error, jinja2.TemplateSyntaxError):
        return error.lineno
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename == "<template>":
            return frame.lineno or 1
    return 1
