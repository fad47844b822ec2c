"""Finds the text around a course's questions: the instructor's own, the lesson's, or none."""

import re
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import solutions
from autograder.course.markdown import OUTLINE_KEYS, code_blocks, for_students, front_matter
from autograder.course.masters import Block, Master
from autograder.course.modules import LACKS_LIBRARY, Modules
from autograder.course.settings import Settings
from autograder.course.sources import SourceFile, SourceFolder
from gdkit.values.formulas import names_from

OURS = SourceFolder(Path(solutions.__file__).parent.parent)
LESSON = OURS.file("solutions/lesson.md")
LESSON_DETAILS, LESSON_TEXT = front_matter(LESSON, *OUTLINE_KEYS, "questions", "more_questions")
OUR_NAMES = [*LESSON_DETAILS["questions"], *LESSON_DETAILS["more_questions"]]
PLAIN_NAME = r"\w[\w .()-]*"
PLACED = re.compile(r"""<<\s*\w+\(\s*["'](\w+)["']\s*\)""")
UNTITLED = "Assignment"
IN_EVERY_NOTEBOOK = "import numpy as np\nimport pandas as pd\n"


def our_file(name: str) -> SourceFile:
    return OURS.file(f"solutions/questions/{name}.py")


@dataclass
class Outline:
    """The notebook's text, as blocks. That of a Markdown outline is a single one, as in a master of one part."""

    file: SourceFile
    blocks: list[Block]
    title: str
    notebook: str
    given: str  # code for the set-up cell

    @property
    def code(self) -> list[str]:
        """These are the cells that an instructor gives. Ours are experiments, apart from what `given` has."""
        if self.file is LESSON:
            return []
        code = []
        for block in self.blocks:
            code += code_blocks(for_students(block.part, self.file))
            code += [cell.worked or "" for cell in block.cells if cell.is_run and not cell.is_an_answer]
        return code

    def try_given(self, importable: Container[str]) -> None:
        """Raise Problem unless the grader can run `given`, as it does before any notebook."""
        with self.file.naming_the_line("given"):
            for _, module, _ in Modules(importable).imports_in(SourceFile("`given`", self.given, SourceFolder(None))):
                if module.partition(".")[0] not in importable:
                    raise self.file.problem("given", LACKS_LIBRARY.format(module))
            names_from(self.given)

    def in_order(self, names: list[str]) -> list[str]:
        """Return the names of the questions that it places, in its order, and then the others."""
        placed = []
        for block in self.blocks:
            placed += [*PLACED.findall(block.part), block.name, block.name_of_check]
        return [name for name in dict.fromkeys([*placed, *names]) if name in names]


def outline_for(settings: Settings, sources: SourceFolder, has_ours: bool, master: Master | None) -> Outline:
    """Return the master's outline, or the settings' `lesson`, or ours if any of our questions is asked."""
    if master:
        file = SourceFile(master.path, "", sources)
        details, text = details_of(master), ""
    elif settings.lesson:
        file = sources.file(settings.lesson)
        details, text = front_matter(file, *OUTLINE_KEYS)
    elif has_ours:
        file = LESSON
        details, text = LESSON_DETAILS, LESSON_TEXT
    else:
        file = SourceFile("the notebook", "", sources)
        details, text = {}, ""
    given = IN_EVERY_NOTEBOOK
    if has_ours:
        given += LESSON_DETAILS["given"]
    if file is not LESSON:
        with file.naming_the_line("given", " Write `given: |`, and then indented lines of code."):
            given += details.get("given") or ""
    title = settings.title or str(details.get("title") or heading_of(text))
    notebook = settings.notebook or str(details.get("notebook", "assignment"))
    if not can_name_a_notebook(notebook):
        raise file.problem(1, f"`notebook` should be a plain file name other than solution.ipynb, not `{notebook}`.")
    blocks = master.blocks if master else [Block(part=text)]
    return Outline(file, blocks, title, notebook.removesuffix(".ipynb") + ".ipynb", given)


def details_of(master: Master) -> dict[str, Any]:
    """Return its front matter, with its file's name for whatever that lacks."""
    name = Path(master.path).stem
    return dict(title=name, notebook=name if can_name_a_notebook(name) else "assignment") | master.details


def heading_of(text: str) -> str:
    heading = re.match(r"\s*# ([^<\n]+)\n", text)
    return heading[1].strip() if heading else UNTITLED


def can_name_a_notebook(name: str) -> bool:
    return bool(re.fullmatch(PLAIN_NAME, name)) and name.removesuffix(".ipynb").lower() != "solution"
