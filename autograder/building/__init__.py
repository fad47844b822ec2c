"""Writes what an instructor hands out and uploads, once the solution and the blank score as they should."""

import inspect
import json
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.building import handout
from autograder.building.copies import require_true_copies
from autograder.building.cutting import Source, require_no_reference
from autograder.building.pins import image_requirements
from autograder.course import Course
from autograder.course.outline import OUR_NAMES
from autograder.course.questions import CodeQuestion
from autograder.course.storing import COURSE_FILE, GRADER_FOLDER, grader_files
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade
from autograder.grading.upload.files import file_at, file_holding
from autograder.grading.upload.notebooks import read_notebook
from autograder.output import write_whole, zipped
from autograder.problems import Problem
from autograder.templating import TEMPLATES
from gdkit.feedback.record import as_text
from gdkit.judging.questions import public_question

SCRIPTS = ("setup.sh", "run_autograder", "run_otter.py", "environment.yml")


@dataclass
class Built:
    score: float  # the solution's
    blank_score: float
    notices: list[str]


def outputs_of(course: Course) -> list[str]:
    return ["autograder.zip", "handout.zip", course.outline.notebook, "solution.ipynb"]


def build(course: Course, out: Path) -> Built:
    """Raises Problem if the solution loses points, or if it would reach students."""
    notebook, outputs = course.outline.notebook, outputs_of(course)
    require_no_work_in(out / notebook, course)
    if (solution_path := out / "solution.ipynb").exists() and b"gdkit" not in solution_path.read_bytes():
        raise Problem(
            f"{solution_path} is not gdlab's, and the build would replace it. Move it, or give another --out."
        )
    for name in outputs:  # an older build must not pass for the result of one that fails
        (out / name).unlink(missing_ok=True)
    with course.in_its_folder():
        for question in course.from_files.values():
            require_true_copies(question)
    student_files, solution = handout.handout_files(course), handout.solution_notebook(course).encode()
    single_file = handout.single_file(course, student_files, {}).encode()
    with Sandbox(course.limits, allow_unconfined=True) as sandbox:  # both notebooks are the instructor's own
        full = grade([file_holding("solution.ipynb", solution)], course, sandbox)
        blank = grade([file_holding("blank.ipynb", student_files[notebook])], course, sandbox)
    if lost := [as_text(each.final) for each in full.questions if not each.is_written and not each.final.passed]:
        raise Problem("\n".join([f"The solution scores {full.score:g} of {full.possible:g}.", *lost]))
    if name := next((each.name for each in blank.questions if each.answered and each.name in course.from_files), ""):
        raise Problem(
            f"The blank notebook answers `{name}`. If a cell that you give sets that name, use another there."
        )
    if blank.status != "graded":
        raise Problem(f"The blank notebook could not be graded. {blank.message}")
    texts = {path: data.decode() for path, data in student_files.items() if path not in course.files}
    texts[notebook] = "\n".join("".join(cell["source"]) for cell in json.loads(texts[notebook])["cells"])
    for question in course.from_files.values():
        require_no_reference(Source(question), texts)
        with course.in_its_folder():
            try_pictures(question, course)
            try_the_students_copy(question, texts[f"tests/{question.name}.py"])
    for name, data in zip(outputs, (zipped(autograder_files(course)), zipped(student_files), single_file, solution)):
        write_whole(out / name, data)
    notices = [
        f"The blank notebook earns {each.score:.3g} of {each.possible:g} for {each.name}. Is that meant?"
        for each in blank.questions
        if each.score
    ]
    return Built(full.score, blank.score, course.notices + notices + notices_on_order(course))


def notices_on_order(course: Course) -> list[str]:
    return [
        f"In `{name}` the order of the rows counts, and its stub says so. If any order will do, write "
        "`judge = any_order`. To ignore only the index, write `judge = by_position`."
        for name, question in course.questions.items()
        if question.facts.order_counts
    ]


def try_pictures(question: CodeQuestion, course: Course) -> None:
    for picture in question.with_role("picture"):
        names = list(inspect.signature(picture).parameters)
        with question.file.naming_the_line(picture.__name__):
            if unknown := set(names) - {*course.questions, *OUR_NAMES}:
                raise NameError(f"a picture's parameters name questions, and `{min(unknown)}` is none")
            if set(names) <= course.from_files.keys():
                picture(*(course.from_files[name].reference for name in names))


def try_the_students_copy(question: CodeQuestion, test_file: str) -> None:
    more = " That is in the students' copy, which holds only the statements that set the names which public code uses."
    with question.file.naming_the_line(more=more):
        exec(test_file.rpartition("globals().update")[0], names := dict[str, Any]())
        copy, observer = public_question(question.name, names), question.observer_of(question.reference)
        for check, case in copy.queue(hidden=False):
            if copy.trial(check, case, observer.call(*case.call)).is_flawed:
                raise AssertionError(f"the reference fails `{check.name}`")


def require_no_work_in(path: Path, course: Course) -> None:
    """The name is the one that a filled notebook has too."""
    if not path.exists():
        return
    blank = read_notebook(file_holding("blank.ipynb", handout.notebook(course, {}).encode()))
    old = read_notebook(file_at(path, path.name))
    is_a_master = b"BEGIN QUESTION" in path.read_bytes() and not old.course
    if is_a_master or old.count_answers(course.answer_names) > blank.count_answers(course.answer_names):
        raise Problem(f"{path} holds answers, and the build would replace it. Move it, or give another --out.")


def autograder_files(course: Course) -> dict[str, bytes]:
    scripts = {name: (TEMPLATES / name).read_text(encoding="utf-8") for name in SCRIPTS}  # with LF line ends
    scripts["requirements.txt"] = image_requirements(course)
    return {
        **{name: text.encode() for name, text in scripts.items()},
        "otter_config.json": json.dumps(course.settings.document, indent=2).encode(),
        **{f"tests/{name}.py": handout.otter_test(course, name).encode() for name in course.questions},
        **{f"{GRADER_FOLDER}/{path}": file.read_bytes() for path, file in grader_files().items()},
        f"{GRADER_FOLDER}/{COURSE_FILE}": pickle.dumps(course.data, protocol=4),
    }
