"""Collects a submission's written answers, for a person to mark."""

import re
from collections.abc import Iterator

from autograder.course import Course
from autograder.course.written import WrittenQuestion
from autograder.grading.pictures import Pictures
from autograder.grading.report import QuestionResult
from autograder.grading.upload.notebooks import Notebook
from autograder.grading.upload.scripts import CELL_DIVIDER, uncommented
from gdkit.feedback.record import Feedback
from gdkit.written import OUR_CODE, CodeOrText, is_prose, written_answer

MAX_CHARACTERS = 20_000  # a spreadsheet's cell holds 32,767
NOT_LOCATED = "[This question is missing from the file, so its answer could not be located. Look in the upload.]"
NO_FIGURE = (
    "[The file holds no figure here. The cell that draws it was not run before the file was saved, or it failed.]"
)

TEXT_IN_A_SCRIPT = re.compile(r'(?ms)^"""(.*?)"""$|((?:^#[^\n]*\n?)+)')  # a string, or a run of comments
BEFORE_A_HEADING = re.compile(r"(?m)^(?=### Question|## Hand it in)")
NO_ATTACHMENTS = b"{}"

CellsByNotebook = dict[Notebook, list[CodeOrText]]


def written_results(notebooks: list[Notebook], course: Course) -> list[QuestionResult]:
    """Return an unmarked result for each written question, which holds the answer and its pictures."""
    if not course.written:
        return []
    pictures = Pictures()
    by_place = {notebook: cells_of(notebook, pictures) for notebook in notebooks}
    plain = {notebook: list(cells.values()) for notebook, cells in by_place.items()}
    illustrated = {notebook: illustrated_cells(notebook, cells, pictures) for notebook, cells in by_place.items()}
    results = []
    for name, question in course.written.items():
        text = answer_text(plain, question, or_code=True)
        shown = text_for_the_marker(illustrated, question)
        if text and not shown:  # the answer is nothing but code
            shown = as_code(text)
        result = unmarked_result(name, course, is_answered=shown not in ("", NOT_LOCATED))
        if question.wants_a_figure and result.answered and not pictures.named_in(shown):
            shown = f"{NO_FIGURE}\n\n{shown}"
        result.text = text
        if shown != text:
            result.illustrated = shown
        result.pictures = pictures.named_in(shown)
        results.append(result)
    return results


def unmarked_result(name: str, course: Course, is_answered: bool) -> QuestionResult:
    headline = "a person marks this answer." if is_answered else "no written answer was found."
    feedback = Feedback(name, headline, number=course.label_of(name))
    return QuestionResult(name, course.worth(name), feedback, feedback, answered=is_answered, is_written=True)


def text_for_the_marker(illustrated: CellsByNotebook, question: WrittenQuestion) -> str:
    """Return the answer with its pictures, and with its code if the question asks for code."""
    if question.is_in_code:
        illustrated = {notebook: with_code_shown(cells) for notebook, cells in illustrated.items()}
    return answer_text(illustrated, question, or_code=False)


def answer_text(cells_by_notebook: CellsByNotebook, question: WrittenQuestion, or_code: bool) -> str:
    """Return the answer. Where the files of one upload differ, it holds each."""
    file_by_answer: dict[str, str] = {}
    for notebook, cells in cells_by_notebook.items():
        answer = written_answer(cells, question.name, prompt_in(notebook, question), or_code)
        if answer is not None:
            file_by_answer.setdefault(answer, notebook.name)
    if not file_by_answer:
        return NOT_LOCATED
    answers = [answer for answer in file_by_answer if answer]
    if len(answers) > 1:
        answers = [f"[In {file_by_answer[answer]}]\n\n{answer}" for answer in answers]
    text = "\n\n".join(answers)
    if len(text) > MAX_CHARACTERS:
        return f"{text[:MAX_CHARACTERS]} [cut off here; see the notebook]"
    return text


def prompt_in(notebook: Notebook, question: WrittenQuestion) -> str:
    """Return the prompt that the notebook records, or else today's. The wording may have changed since the handout."""
    todays = f"### Question 0: {question.heading} (0 points)\n{question.text}"
    return notebook.prompts.get(question.name, todays)


def cells_of(notebook: Notebook, pictures: Pictures) -> dict[str, CodeOrText]:
    """Return every cell in order, by its place, with the pictures that were pasted into it."""
    cells: dict[str, CodeOrText] = {}
    if notebook.is_script:
        for number, (is_code, text) in enumerate(parts_of(notebook.script)):
            cells[f"part {number}"] = (is_code, pictures.with_pasted_ones(text, NO_ATTACHMENTS))
        return cells
    for place, source in notebook.cells:
        cells[place] = (True, source)
    for place, source in notebook.text_cells:
        attachments = notebook.attachments.get(place, NO_ATTACHMENTS)
        cells[place] = (False, pictures.with_pasted_ones(source, attachments))
    places = sorted(cells, key=lambda place: (len(place), place))  # "cell 9" comes before "cell 10"
    return {place: cells[place] for place in places}


def illustrated_cells(notebook: Notebook, cells: dict[str, CodeOrText], pictures: Pictures) -> list[CodeOrText]:
    """Add the linked photos, and turn each code cell that saved a figure into text that shows both."""
    illustrated: list[CodeOrText] = []
    for place, (is_code, source) in cells.items():
        if not is_code:
            illustrated.append((False, pictures.with_photos(source, notebook.photos)))
            continue
        figures = pictures.figures_in(notebook.outputs[place]) if place in notebook.outputs else []
        if figures:
            illustrated.append((False, "\n\n".join([as_code(source), *figures])))
        else:
            illustrated.append((True, source))
    return illustrated


def with_code_shown(cells: list[CodeOrText]) -> list[CodeOrText]:
    """Turn the student's own code cells into text, so that they count as part of the answer."""
    shown: list[CodeOrText] = []
    for is_code, source in cells:
        is_their_code = is_code and not OUR_CODE.search(source) and not is_prose(source)
        if is_their_code:
            shown.append((False, as_code(source)))
        else:
            shown.append((is_code, source))
    return shown


def as_code(source: str) -> str:
    """Return the Markdown that shows this source."""
    return f"~~~~~~python\n{source.strip()}\n~~~~~~"


def parts_of(script: str) -> Iterator[CodeOrText]:
    """Yield the code and the text of a script, in order. An exported notebook has its text in comments or strings."""
    first_code, *rest = TEXT_IN_A_SCRIPT.split(CELL_DIVIDER.sub("\n", script))
    yield True, first_code
    # Each match gives its two groups, of which one is None, and then the code up to the next match.
    for string, comments, code in zip(rest[::3], rest[1::3], rest[2::3]):
        text = uncommented(comments) if comments else string
        for part in BEFORE_A_HEADING.split(text):
            yield False, part.strip()
        if code.strip():
            yield True, code
