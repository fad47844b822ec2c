"""The marks that the build leaves in a notebook: which course it is from, and where written answers go."""

import re
from collections.abc import Iterator

from autograder.course import Course
from autograder.course.questions import WrittenQuestion
from autograder.grading.pictures import Pictures
from autograder.grading.report import QuestionResult
from autograder.grading.upload.notebooks import Notebook
from autograder.grading.upload.scripts import CELL_DIVIDER
from gdkit.feedback.record import Feedback
from gdkit.written import OUR_CODE, Cell, is_prose, written_answer

COURSE_MARK = "# Course:"
MAX_CHARACTERS = 20_000  # a spreadsheet's cell holds 32,767
NOT_LOCATED = "[This question is missing from the file, so its answer could not be located. Look in the upload.]"

TEXT_IN_A_SCRIPT = re.compile(r'(?ms)^"""(.*?)"""$|((?:^#[^\n]*\n?)+)')


def course_of(notebook: Notebook) -> str:
    """Empty if it has no mark. The comment survives sites that drop a notebook's metadata."""
    marks = (re.search(rf"(?m)^{COURSE_MARK} ([0-9a-f]{{8}}) \(", source) for _, source in notebook.cells)
    return next((mark[1] for mark in marks if mark), notebook.course)


def written_results(notebooks: list[Notebook], course: Course) -> list[QuestionResult]:
    pictures, notebooks = Pictures(), notebooks if course.written else []
    words = {notebook: cells_of(notebook, pictures) for notebook in notebooks}
    illustrated = {notebook: illustrated_cells(notebook, words[notebook], pictures) for notebook in notebooks}
    results = []
    for name, question in course.written.items():
        text = written_text({each: list(cells.values()) for each, cells in words.items()}, question, or_code=True)
        cells = {
            each: with_code_shown(theirs) if question.is_in_code else theirs for each, theirs in illustrated.items()
        }
        shown = written_text(cells, question, or_code=False) or (text and as_code(text))
        is_answered = shown not in ("", NOT_LOCATED)
        headline = "a person marks this answer." if is_answered else "no written answer was found."
        feedback = Feedback(name, headline, number=course.number_of(name))
        result = QuestionResult(name, course.worth(name), feedback, feedback, 0, is_answered, is_written=True)
        result.text, result.illustrated = text, "" if shown == text else shown
        result.pictures = pictures.named_in(shown)
        results.append(result)
    return results


def written_text(cells: dict[Notebook, list[Cell]], question: WrittenQuestion, or_code: bool) -> str:
    """Return the answer. Where the files of one upload differ, it holds each."""
    files: dict[str, str] = {}
    for notebook in cells:
        # The wording may have changed since the notebook was handed out.
        prompt = f"### Question 0: {question.heading} (0 points)\n{question.text}"
        prompt = notebook.prompts.get(question.name, prompt)
        if (answer := written_answer(cells[notebook], question.name, prompt, or_code)) is not None:
            files.setdefault(answer, notebook.name)
    if not files:
        return NOT_LOCATED
    files.pop("", "")
    text = "\n\n".join(f"[In {file}]\n\n{answer}" if len(files) > 1 else answer for answer, file in files.items())
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]} [cut off here; see the notebook]"


def cells_of(notebook: Notebook, pictures: Pictures) -> dict[str, Cell]:
    """Return every cell in order, by its place, with the pictures that were pasted into it."""
    if notebook.is_script:
        parts = enumerate(parts_of(notebook.script))
        return {f"part {k}": (is_code, pictures.with_pasted_ones(text, b"{}")) for k, (is_code, text) in parts}
    cells = {place: (True, source) for place, source in notebook.cells}
    for place, source in notebook.text_cells:
        cells[place] = False, pictures.with_pasted_ones(source, notebook.attachments.get(place, b"{}"))
    return {place: cells[place] for place in sorted(cells, key=lambda place: (len(place), place))}


def illustrated_cells(notebook: Notebook, cells: dict[str, Cell], pictures: Pictures) -> list[Cell]:
    """Add the linked photos, and turn each code cell that saved a figure into text that shows both."""
    found: list[Cell] = []
    for place, (is_code, source) in cells.items():
        figures = pictures.figures_in(notebook.outputs[place]) if is_code and place in notebook.outputs else []
        if figures:
            found.append((False, "\n\n".join([as_code(source), *figures])))
        else:
            found.append((is_code, source if is_code else pictures.with_photos(source, notebook.photos)))
    return found


def with_code_shown(cells: list[Cell]) -> list[Cell]:
    """Turn the student's own code cells into text, so that they count as part of the answer."""
    shown: list[Cell] = []
    for is_code, source in cells:
        if is_code and not OUR_CODE.search(source) and not is_prose(source):
            shown.append((False, as_code(source)))
        else:
            shown.append((is_code, source))
    return shown


def as_code(source: str) -> str:
    return f"~~~~~~python\n{source.strip()}\n~~~~~~"


def parts_of(script: str) -> Iterator[Cell]:
    """An exported notebook has its text in comments or in strings."""
    code, *rest = TEXT_IN_A_SCRIPT.split(CELL_DIVIDER.sub("\n", script))
    yield True, code
    for string, comments, code in zip(rest[::3], rest[1::3], rest[2::3]):
        text = re.sub(r"(?m)^# ?", "", comments) if comments else string
        yield from ((False, part.strip()) for part in re.split(r"(?m)^(?=### Question|## Hand it in)", text))
        if code.strip():
            yield True, code
