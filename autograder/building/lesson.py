"""Makes a course's notebook from its outline and its questions."""

import inspect
import re
import traceback
from collections.abc import Mapping
from functools import lru_cache

import jinja2
import jupytext
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.building.cutting import Source
from autograder.course import Course
from autograder.course.markdown import for_students, for_the_solution
from autograder.course.questions import CodeQuestion, WrittenQuestion
from autograder.course.sources import SourceFile
from autograder.grading.written import COURSE_MARK
from autograder.templating import TEMPLATES
from gdkit.written import END, PLACEHOLDER, marker

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
MINUTES_TO_START = 15
# LaTeX is full of Jinja's usual braces.
JINJA = jinja2.Environment("<%", "%>", "<<", ">>", "<#", "#>", trim_blocks=True, undefined=jinja2.StrictUndefined)
template_of = lru_cache(JINJA.from_string)
FENCED = re.compile(r"(?ms)^```(\w*)[^`\n]*\n.*?^```")
LINE_END = "\0"
OPENING = ("preamble", "summary", "set_up", "rules")  # parts that come first, unless the outline places them


class Has(dict[str, bool]):
    def __missing__(self, name: str) -> bool:
        return False


def hidden_from_jupytext(block: re.Match[str]) -> str:
    """It would make a cell of a block in any language, so those that are not Python are put on one line."""
    return block[0] if block[1] in ("", "python", "python3") else f"\n{block[0]}".replace("\n", LINE_END)


def amount(count: float, noun: str) -> str:
    return f"{count:.4g} {noun}{'' if count == 1 else 's'}"


class Lesson:
    """`answers` replace stubs and placeholders. `is_worked` keeps the blocks that are marked as solutions."""

    def __init__(self, course: Course, answers: Mapping[str, str], is_worked: bool = False, set_up: str = "") -> None:
        """With the code of a set-up cell, it is the notebook that works alone."""
        self.course, self.answers, self.is_worked, self.set_up = course, answers, is_worked, set_up
        self.placed: list[str] = []  # questions
        self.used: dict[str, str] = {}  # parts, with their text
        self.sections = 0
        self.ready: list[nbformat.NotebookNode] = []
        self.prompts: dict[str, str] = {}

    def notebook(self) -> str:
        collapsed = dict(cellView="form", jupyter=dict(source_hidden=True))
        cells = [new_code_cell(self.set_up, metadata=collapsed)] if self.set_up else []
        text = FENCED.sub(hidden_from_jupytext, self.markdown())
        for cell in jupytext.reads(text, fmt=dict(extension=".md", split_at_heading=True)).cells:
            ready = re.fullmatch(r"# ready: (\d+)", cell.source)
            cell.metadata, cell.source = {}, cell.source.replace(LINE_END, "\n").strip("\n")
            if cell.source.strip():
                cells.append(self.ready[int(ready[1])] if ready else cell)
        for above, cell in reversed(list(zip(cells, cells[1:]))):
            if above.metadata.pop("is_an_answer", False):
                if cell.cell_type == "code":
                    cells.insert(cells.index(above) + 1, cell := new_markdown_cell("---"))
                cell.source = f"{END}\n{cell.source}"
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"
        ours = dict(course=self.course.mark, questions=self.placed, prompts=self.prompts)
        metadata = dict(kernelspec=KERNEL, language_info=dict(name="python"), gdlab=ours)
        return nbformat.writes(new_notebook(cells=cells, metadata=metadata)) + "\n"

    def markdown(self) -> str:
        """The outline, and whatever it did not place."""
        text = self.rendered_outline().strip()
        if self.course.settings.title or not text.startswith("# "):
            text = f"# {self.course.title}\n\n" + (text.partition("\n")[2] if text.startswith("# ") else text)
        if "hand_in" not in self.used:
            text += f"\n\n{self.part('hand_in')}"
        above, hand_in, below = text.rpartition(self.used["hand_in"])
        text = "\n\n".join([above, *map(self.question, self.unplaced()), hand_in + below])
        text = self.for_its_reader(text, self.course.outline.file)
        set_up = re.escape(self.used.get("set_up", "```"))
        first_part = re.search(rf"(?m)^(```|#{{2,}} |{set_up})|\Z", text).start()  # type: ignore[union-attr]
        opening = "".join(f"\n\n{self.part(name)}\n\n" for name in OPENING if name not in self.used)
        return re.sub(r"\n{3,}", "\n\n\n", text[:first_part] + opening + text[first_part:])

    def for_its_reader(self, text: str, file: SourceFile) -> str:
        return for_the_solution(text) if self.is_worked else for_students(text, file)

    def rendered_outline(self) -> str:
        return self.rendered(self.course.outline.text)

    def rendered(self, text: str) -> str:
        outline = self.course.outline
        parts = {name: lambda *more, name=name: self.part(name, *more) for name in (*OPENING, "hand_in")}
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
            lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == "<template>"]
            line = getattr(error, "lineno", None) or next(iter(lines), None) or 1
            raise outline.file.problem(line, f"{error.args[0]}. Text that holds << or <% goes in <% raw %>.") from None

    def part(self, name: str, text: str = "") -> str:
        self.used[name] = self.preamble() if name == "preamble" else self.from_template(name, text)
        return self.used[name]

    def preamble(self) -> str:
        file = self.course.preamble
        return self.placeholder_for(new_markdown_cell(self.for_its_reader(file.text, file).strip())) if file else ""

    def from_template(self, name: str, text: str) -> str:
        """One of those in templates/parts.md."""
        course, count = self.course, len(self.course.all_questions)
        timed = (course.from_files | course.written).values()
        minutes = 5 * round((MINUTES_TO_START + sum(each.minutes for each in timed)) / 5)
        facts = dict(
            duration=amount(minutes, "minute") if minutes < 120 else amount(round(minutes / 30) / 2, "hour"),
            count=f"{'is' if count == 1 else 'are'} {amount(count, 'question')}",
            points=amount(course.possible, "point"),
            course_mark=f"{COURSE_MARK} {course.mark} ({course.title})",
            single_file=bool(self.set_up),
            course=course,
            may_change=[name for name, each in course.from_files.items() if each.facts.may_change_arguments],
        )
        parts = template_of((TEMPLATES / "parts.md").read_text(encoding="utf-8")).make_module(facts)
        return getattr(parts, name)(text).strip()

    def placeholder_for(self, cell: nbformat.NotebookNode) -> str:
        """Markdown that stands for a finished cell."""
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
        question, worth = (self.course.from_files | self.course.written)[name], amount(self.course.worth(name), "point")
        heading = f"### Question {self.course.number_of(name)}: {question.heading} ({worth})"
        parts = self.in_code(question) if isinstance(question, CodeQuestion) else self.in_words(question, heading)
        return "\n\n".join(filter(None, [heading * isinstance(question, CodeQuestion), *parts]))

    def in_words(self, question: WrittenQuestion, heading: str) -> list[str]:
        name, self.prompts[question.name] = question.name, f"{heading}\n\n{question.text}"
        answer = self.answers.get(name) or self.is_worked and question.solution or PLACEHOLDER
        prompt = new_markdown_cell(f"{self.prompts[name]}\n\n{marker(name)}")
        cell = new_markdown_cell(f"{marker(name)}\n{answer}", metadata=dict(is_an_answer=True))
        return [self.placeholder_for(prompt), self.placeholder_for(cell)]

    def in_code(self, question: CodeQuestion) -> list[str]:
        name, parts = question.name, [question.text]
        if self.is_worked and "SOLUTION" in question.parts:
            parts.append(self.placeholder_for(new_markdown_cell(question.parts["SOLUTION"].strip())))
        parts.append(self.placeholder_for(new_code_cell(self.answers.get(name) or Source(question).stub())))
        parts.append(self.placeholder_for(new_code_cell(f'grader.check("{name}")')))
        for picture in question.with_role("picture"):
            if set(inspect.signature(picture).parameters) <= self.course.questions.keys():
                call = f'from gdkit.notebook import draw\n\ndraw(grader, "{name}", "{picture.__name__}")'
                parts += [picture.gdkit_text, self.placeholder_for(new_code_cell(call))]
        return parts
