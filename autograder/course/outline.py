"""The text around a course's questions: the instructor's own, the lesson's, or none."""

import re
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

import solutions
from autograder.course.markdown import OUTLINE_KEYS, code_blocks, for_students, front_matter
from autograder.course.masters import Master
from autograder.course.settings import Settings
from autograder.course.sources import LACKS_LIBRARY, Modules, SourceFile, Sources
from gdkit.values.formulas import names_from

OURS = Sources(Path(solutions.__file__).parent.parent)
LESSON = OURS.file("solutions/lesson.md")
LESSON_DETAILS, LESSON_TEXT = front_matter(LESSON, *OUTLINE_KEYS, "questions", "more_questions")
OUR_NAMES = [*LESSON_DETAILS["questions"], *LESSON_DETAILS["more_questions"]]
PLAIN_NAME = r"\w[\w .()-]*"
UNTITLED = "Assignment"
IN_EVERY_NOTEBOOK = "import numpy as np\nimport pandas as pd\n"


def our_file(name: str) -> SourceFile:
    return OURS.file(f"solutions/questions/{name}.py")


@dataclass
class Outline:
    file: SourceFile
    text: str
    title: str
    notebook: str
    given: str
    master: Master | None = None

    @property
    def code(self) -> list[str]:
        """The cells of an instructor's outline. Ours are experiments, apart from what `given` has."""
        if self.master:
            return [cell.worked or "" for cell in self.master.cells if cell.kind == "code" and not cell.is_an_answer]
        return [] if self.file is LESSON else code_blocks(for_students(self.text, self.file))

    def try_given(self, importable: Container[str]) -> None:
        """The grader runs it before any notebook."""
        with self.file.naming_the_line("given"):
            for _, module, _ in Modules(importable).imports_in(SourceFile("`given`", self.given, Sources(None))):
                if module.partition(".")[0] not in importable:
                    raise self.file.problem("given", LACKS_LIBRARY.format(module))
            names_from(self.given)

    def in_order(self, names: list[str]) -> list[str]:
        """Those that it places, and then the others."""
        placed = re.findall(r"""<<\s*\w+\(\s*["'](\w+)["']\s*\)""", self.text)
        placed += [block.name for block in self.master.blocks] if self.master else []
        return [name for name in dict.fromkeys([*placed, *names]) if name in names]


def outline_for(settings: Settings, sources: Sources, has_ours: bool, master: Master | None) -> Outline:
    given = IN_EVERY_NOTEBOOK + LESSON_DETAILS["given"] * has_ours
    if master:
        file, text = SourceFile(master.path, "", sources), ""
        name = Path(master.path).stem
        is_usable = re.fullmatch(PLAIN_NAME, name) and name.lower() != "solution"
        details = dict(title=name, notebook=name if is_usable else "assignment") | master.details
    elif settings.lesson:
        file = sources.file(settings.lesson)
        details, text = front_matter(file, *OUTLINE_KEYS)
    elif has_ours:
        file, details, text = LESSON, LESSON_DETAILS, LESSON_TEXT
    else:
        file, details, text = SourceFile("the notebook", "", sources), {}, ""
    with file.naming_the_line("given", " Write `given: |`, and then indented lines of code."):
        given += "" if file is LESSON else details.get("given") or ""
    heading = re.match(r"\s*# ([^<\n]+)\n", text)
    title = settings.title or str(details.get("title") or (heading[1].strip() if heading else UNTITLED))
    notebook = settings.notebook or str(details.get("notebook", "assignment"))
    if not re.fullmatch(PLAIN_NAME, notebook) or notebook.removesuffix(".ipynb").lower() == "solution":
        raise file.problem(1, f"`notebook` should be a plain file name other than solution.ipynb, not `{notebook}`.")
    return Outline(file, text, title, notebook.removesuffix(".ipynb") + ".ipynb", given, master)
