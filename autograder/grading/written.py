"""The marks that the build leaves in a notebook: which course it is from, and where written answers go."""

import base64
import contextlib
import hashlib
import re
from collections.abc import Iterator
from urllib.parse import quote

import msgspec

from autograder.course import Course
from autograder.course.questions import WrittenQuestion
from autograder.grading.report import QuestionResult
from autograder.grading.upload.notebooks import Notebook
from autograder.grading.upload.scripts import CELL_DIVIDER
from gdkit.feedback.record import Feedback
from gdkit.written import Cell, written_answer

COURSE_MARK = "# Course:"
MAX_CHARACTERS = 20_000  # a spreadsheet's cell holds 32,767
MAX_PICTURES, MAX_PICTURE_MB = 10, 5  # in one answer
NOT_LOCATED = "[This question is missing from the file, so its answer could not be located. Look in the upload.]"

PICTURE_KINDS = ("png", "jpeg", "gif", "webp")  # and not SVG, which can hold a script
INLINE_DATA = re.compile(r"data:\w+/([\w+.-]+);base64,([\w+/=]+)", re.ASCII)
IMAGE_TAG = re.compile(r"""<img\b[^<>]{0,200}?src=["'](attachment:[\w.]+)["'][^<>]{0,200}>""")
TEXT_IN_A_SCRIPT = re.compile(r'(?ms)^"""(.*?)"""$|((?:^#[^\n]*\n?)+)')


def course_of(notebook: Notebook) -> str:
    """Empty if it has no mark. The comment survives sites that drop a notebook's metadata."""
    marks = (re.search(rf"(?m)^{COURSE_MARK} ([0-9a-f]{{8}}) \(", source) for _, source in notebook.cells)
    return next((mark[1] for mark in marks if mark), notebook.course)


def written_results(notebooks: list[Notebook], course: Course) -> list[QuestionResult]:
    pictures: dict[str, bytes] = {}
    cells = {notebook: cells_of(notebook, pictures) for notebook in notebooks if course.written}
    results = []
    for name, question in course.written.items():
        text = written_text(cells, question)
        is_answered = text not in ("", NOT_LOCATED)
        headline = "a person marks this answer." if is_answered else "no written answer was found."
        feedback = Feedback(name, headline, number=course.number_of(name))
        result = QuestionResult(
            name, course.worth(name), feedback, feedback, 0, is_answered, is_written=True, text=text
        )
        result.pictures = dict([each for each in pictures.items() if each[0] in text][:MAX_PICTURES])
        results.append(result)
    return results


def written_text(cells: dict[Notebook, list[Cell]], question: WrittenQuestion) -> str:
    """Where the files of one upload differ, it holds each."""
    files: dict[str, str] = {}
    for notebook in cells:
        # The wording may have changed since the notebook was handed out.
        prompt = f"### Question 0: {question.heading} (0 points)\n{question.text}"
        prompt = notebook.prompts.get(question.name, prompt)
        if (answer := written_answer(cells[notebook], question.name, prompt, or_code=True)) is not None:
            files.setdefault(answer, notebook.name)
    if not files:
        return NOT_LOCATED
    files.pop("", "")
    text = "\n\n".join(f"[In {file}]\n\n{answer}" if len(files) > 1 else answer for answer, file in files.items())
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]} [cut off here; see the notebook]"


def cells_of(notebook: Notebook, pictures: dict[str, bytes]) -> list[Cell]:
    if notebook.is_script:
        return [(is_code, with_pictures_named(text, b"{}", pictures)) for is_code, text in parts_of(notebook.script)]
    cells = {place: (True, source) for place, source in notebook.cells}
    for place, source in notebook.text_cells:
        cells[place] = False, with_pictures_named(source, notebook.attachments.get(place, b"{}"), pictures)
    return [cells[place] for place in sorted(cells, key=lambda place: (len(place), place))]


def parts_of(script: str) -> Iterator[Cell]:
    """An exported notebook has its text in comments or in strings."""
    code, *rest = TEXT_IN_A_SCRIPT.split(CELL_DIVIDER.sub("\n", script))
    yield True, code
    for string, comments, code in zip(rest[::3], rest[1::3], rest[2::3]):
        text = re.sub(r"(?m)^# ?", "", comments) if comments else string
        yield from ((False, part.strip()) for part in re.split(r"(?m)^(?=### Question|## Hand it in)", text))
        if code.strip():
            yield True, code


def with_pictures_named(text: str, attachments: bytes, pictures: dict[str, bytes]) -> str:
    """Puts each picture into `pictures`, under a name that is made from its content, and that name in its place."""

    def named(kind: str, encoded: str) -> str:
        try:
            data = base64.b64decode(encoded)
        except ValueError:
            return "a-damaged-picture"
        name = f"{hashlib.sha256(data).hexdigest()[:16]}.{kind}"
        if len(data) <= MAX_PICTURE_MB * 2**20:
            pictures[name] = data
        return f"attachment:{name}"

    with contextlib.suppress(msgspec.MsgspecError):
        bundles = msgspec.json.decode(attachments, type=dict[str, dict[str, str | list[str]]])
        for name, bundle in list(bundles.items())[: MAX_PICTURES * 5]:
            for kind in [each for each in PICTURE_KINDS if f"image/{each}" in bundle][:1]:
                new = named(kind, "".join(bundle[f"image/{kind}"]))
                text = text.replace(f"attachment:{name}", new).replace(f"attachment:{quote(name)}", new)
    text = INLINE_DATA.sub(lambda found: named(found[1], found[2]) if found[1] in PICTURE_KINDS else "data", text)
    return IMAGE_TAG.sub(r"![picture](\1)", text)
