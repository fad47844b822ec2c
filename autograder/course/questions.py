"""Loads every question of a course, from its master and from its files."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from autograder.course.masters.questions import MastersQuestion, questions_in
from autograder.course.modules import Modules
from autograder.course.outline import LESSON, OUR_NAMES, our_file
from autograder.course.question_files.loading import load_question
from autograder.course.question_files.questions import CodeQuestion
from autograder.course.sources import SourceFile, SourceFolder
from autograder.course.storing import CourseData
from autograder.course.supplies import Supplies
from autograder.course.text import CourseText
from autograder.course.written import WrittenQuestion
from autograder.problems import Problem

AnyQuestion = CodeQuestion | MastersQuestion | WrittenQuestion


def load_questions(
    text: CourseText, sources: SourceFolder, supplies: Supplies, data: CourseData
) -> tuple[dict[str, AnyQuestion], bool]:
    """Return the questions in the notebook's order, and whether any is generated from the edition."""
    found: dict[str, AnyQuestion] = dict(questions_in(text.master)) if text.master else {}
    is_generated = False
    for entry in text.entries:
        modules = Modules(supplies.importable)  # so that no two share a helper's state
        file = file_for(entry, text, sources, taken=found)
        if file.path.endswith(".py") and "\ndef for_edition(" in f"\n{file.text}":
            file = for_the_edition(file, modules, supplies, data)
            is_generated = True
        found[Path(entry).stem] = load_question(file, modules)
    if all(isinstance(question, WrittenQuestion) for question in found.values()):
        raise Problem("`questions` should hold at least one that is answered in code.")
    return {name: found[name] for name in text.outline.in_order(list(found))}, is_generated


def file_for(entry: str, text: CourseText, sources: SourceFolder, taken: Container[str]) -> SourceFile:
    """Return the file that an entry of `questions` means: the instructor's, or one of the lesson's."""
    name = Path(entry).stem
    is_a_path = entry.endswith((".py", ".md"))
    hides_one_of_ours = is_a_path and name in OUR_NAMES and text.outline.file is LESSON
    if name in taken or hides_one_of_ours:
        raise Problem(f"`questions` has two named `{name}`, or yours has the name of one in gdlab's lesson.")
    if is_a_path:
        return sources.file(entry)
    if entry not in OUR_NAMES:
        raise Problem(f"In `questions`, `{entry}` is no .py or .md file, nor one of {', '.join(OUR_NAMES)}.")
    return our_file(name)


def for_the_edition(file: SourceFile, modules: Modules, supplies: Supplies, data: CourseData) -> SourceFile:
    """Return the file that its `for_edition` writes."""
    if data.settings.edition is None:
        raise Problem(f'`{Path(file.path).stem}` is made anew for each `edition`. Set one, such as "Spring 2027".')
    edition = str(data.settings.edition)
    texts = [each.text for each in modules.with_helpers(file)]
    with file.naming_the_line("for_edition"):
        text = data.remembered(lambda: modules.run(file)["for_edition"](edition), (texts, supplies.files, edition))
    return replace(file, text=text)
