"""Makes what students receive: a folder of files, or one notebook that unpacks them itself."""

import base64
from collections.abc import Mapping

from autograder.building.cutting import QuestionCode
from autograder.building.lesson import Lesson
from autograder.course import Course
from autograder.course.libraries import oldest_python_for
from autograder.course.masters.questions import MastersQuestion
from autograder.course.storing import grader_files
from autograder.output import zipped
from autograder.templating import TEMPLATES, render
from gdkit.running.cells import CellReader
from gdkit.running.libraries import COMPUTING, OTHERS


def notebook(course: Course, answers: Mapping[str, str]) -> str:
    return Lesson(course, answers).notebook()


def solution_notebook(course: Course) -> str:
    answers = {name: QuestionCode(question).solution() for name, question in course.from_files.items()}
    return Lesson(course, answers, is_worked=True).notebook()


def otter_test(course: Course, name: str) -> str:
    """Return a question's test file. It is in ASCII, because Otter opens it in the locale's encoding."""
    question = course.questions[name]
    public = question.public_code if isinstance(question, MastersQuestion) else QuestionCode(question).public()
    if not public.isascii() and meanings_in(public) != meanings_in(as_ascii(public)):  # as with a variable μ
        public = f"exec({public!a})"
    parts = dict(public=public, data=course.drawn[name].public, facts=ascii(question.public.facts))
    return as_ascii(render("otter_test.py.jinja", name=name, **parts))


def as_ascii(code: str) -> str:
    return code.encode("ascii", "backslashreplace").decode()


def meanings_in(code: str) -> list[str]:
    return [statement.meaning for statement in CellReader().read("", code)]


def requirements(course: Course) -> str:
    text = (TEMPLATES / "student_requirements.txt").read_text(encoding="utf-8")
    for library in course.libraries:
        text += f'{library.pin}; python_version >= "{oldest_python_for(library)}" and python_version < "3.15"\n'
        text += f"{library.name}\n"
    return text


def built_files(course: Course) -> dict[str, str]:
    """Return the files that the build writes for students, by their paths in the handout."""
    return {
        course.outline.notebook: notebook(course, {}),
        "requirements.txt": requirements(course),
        **{f"tests/{name}.py": otter_test(course, name) for name in course.questions},
    }


def handout_files(course: Course) -> dict[str, bytes]:
    kit = {path: file.read_bytes() for path, file in grader_files().items() if path.startswith("gdkit/")}
    if not course.has_our_questions:
        kit = {path: data for path, data in kit.items() if not path.startswith("gdkit/lesson/")}
    return course.files | kit | {path: text.encode() for path, text in built_files(course).items()}


def single_file(course: Course, handout: Mapping[str, bytes], answers: Mapping[str, str]) -> str:
    """Return the notebook that works alone, whose first cell unpacks the rest of the handout."""
    others = {path: data for path, data in handout.items() if path != course.outline.notebook}
    packed = base64.b64encode(zipped(others)).decode()
    libraries = list(dict.fromkeys([*COMPUTING, *OTHERS, "nbformat", *(each.name for each in course.libraries)]))
    set_up = (TEMPLATES / "set_up.py").read_text(encoding="utf-8")
    call = f'gdlab_set_up({libraries!a}, {list(course.files)!a}, "{packed}")'
    return Lesson(course, answers, set_up=f"{set_up}\n\n{call}").notebook()
