"""What students receive: a folder of files, or one notebook that unpacks them itself."""

import base64
from collections.abc import Mapping

from autograder.building.lesson import Lesson
from autograder.building.sources import Source
from autograder.course import LESSON_DETAILS, Course, grader_files
from autograder.output import zipped
from autograder.templating import TEMPLATES, render

NOTEBOOK = LESSON_DETAILS["notebook"]


def notebook(course: Course, answers: Mapping[str, str]) -> str:
    return Lesson(course, answers).notebook()


def solution_notebook(course: Course) -> str:
    answers = {name: Source(question).solution() for name, question in course.questions.items()}
    return Lesson(course, answers, is_worked=True).notebook()


def otter_test(course: Course, name: str) -> str:
    """In ASCII, because Otter opens it in the locale's encoding."""
    text = render(
        "otter_test.py.jinja",
        name=name,
        public=Source(course.questions[name]).public().strip(),
        data=course.data.drawn[name].public,
    )
    return text.encode("ascii", "backslashreplace").decode()


def built_files(course: Course) -> dict[str, str]:
    """By their path in the handout."""
    return {
        NOTEBOOK: notebook(course, {}),
        "requirements.txt": (TEMPLATES / "student_requirements.txt").read_text(encoding="utf-8"),
        **{f"tests/{name}.py": otter_test(course, name) for name in course.questions},
    }


def handout_files(course: Course) -> dict[str, bytes]:
    files = {path: file.read_bytes() for path, file in grader_files().items() if path.startswith("gdkit/")}
    return files | {path: text.encode() for path, text in built_files(course).items()}


def single_file(course: Course, handout: Mapping[str, bytes], answers: Mapping[str, str]) -> str:
    packed = base64.b64encode(zipped({path: data for path, data in handout.items() if path != NOTEBOOK})).decode()
    set_up = (TEMPLATES / "set_up.py").read_text(encoding="utf-8")
    return Lesson(course, answers).notebook(f'{set_up}\n\ngdlab_set_up("{packed}")')
