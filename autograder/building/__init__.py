"""Writes what an instructor hands out and uploads, once the solution and the blank score as they should."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from autograder.building import handout
from autograder.building.copies import (
    require_that_pictures_draw,
    require_that_the_reference_passes_in,
    require_true_copies,
)
from autograder.building.cutting import QuestionCode
from autograder.building.leaks import require_no_reference
from autograder.building.pins import image_requirements
from autograder.building.proving import faults_in, figures_in, solution_in_a_kernel
from autograder.course import Course
from autograder.course.storing import COURSE_FILE, GRADER_FOLDER, grader_files
from autograder.grading.report import Report
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade
from autograder.grading.upload.files import file_at, file_holding
from autograder.grading.upload.notebooks import read_notebook
from autograder.output import write_whole, zipped
from autograder.problems import Problem
from autograder.templating import TEMPLATES
from gdkit.feedback.record import as_text

SCRIPTS = ("setup.sh", "run_autograder", "run_otter.py", "environment.yml")


@dataclass
class Built:
    """This is what the instructor is told of a build."""

    score: float  # the solution's
    blank_score: float
    notices: list[str]


def outputs_of(course: Course) -> list[str]:
    return ["autograder.zip", "handout.zip", course.outline.notebook, "solution.ipynb"]


def build(course: Course, out: Path) -> Built:
    """Write the four outputs. Raises Problem if the solution loses points, or if it would reach students."""
    clear_the_way(course, out)
    if not course.can_be_proved:
        course.require_no_faults()
    with course.in_its_folder():
        for question in course.from_files.values():
            require_true_copies(question)
    student_files = handout.handout_files(course)
    solution = handout.solution_notebook(course)
    single_file = handout.single_file(course, student_files, {}).encode()
    # Both notebooks are the instructor's own, so they need no confinement.
    with ThreadPoolExecutor() as pool, Sandbox(course.limits, allow_unconfined=True) as sandbox:
        in_a_kernel = pool.submit(solution_in_a_kernel, solution, student_files, course) if course.master else None
        full = grade([file_holding("solution.ipynb", solution.encode())], course, sandbox)
        blank = grade([file_holding("blank.ipynb", student_files[course.outline.notebook])], course, sandbox)
    if in_a_kernel:
        course.faults += faults_in(course, in_a_kernel.result().checks, full)
        course.data.drawn = figures_in(in_a_kernel.result(), course)
    course.require_no_faults()
    require_full_marks(full)
    require_no_answers(blank, course)
    require_a_sound_handout(student_files, course)
    contents = [zipped(autograder_files(course)), zipped(student_files), single_file, solution.encode()]
    for name, data in zip(outputs_of(course), contents):
        write_whole(out / name, data)
    return Built(full.score, blank.score, course.notices + notices_on_the_blank(blank) + notices_on_order(course))


def draw_the_solution(course: Course) -> None:
    """Give markers the figures of a master that is graded without its zip. A build has left them in the cache."""
    if course.data.drawn is None and any(question.wants_a_figure for question in course.written.values()):
        run = solution_in_a_kernel(handout.solution_notebook(course), handout.handout_files(course), course)
        course.data.drawn = figures_in(run, course)


def clear_the_way(course: Course, out: Path) -> None:
    """Remove an older build, which must not pass for the result of one that fails. Anybody's own work stays."""
    require_no_work_in(out / course.outline.notebook, course)
    solution = out / "solution.ipynb"
    if solution.exists() and b"gdkit" not in solution.read_bytes():
        raise Problem(f"{solution} is not gdlab's, and the build would replace it. Move it, or give another --out.")
    for name in outputs_of(course):
        (out / name).unlink(missing_ok=True)


def require_full_marks(report: Report) -> None:
    failed = [result for result in report.questions if not result.is_written and not result.final.passed]
    if failed or report.status != "graded":
        heading = f"The solution scores {report.score:g} of {report.possible:g}. {report.message}".strip()
        raise Problem("\n".join([heading, *(as_text(result.final) for result in failed)]))


def require_no_answers(blank: Report, course: Course) -> None:
    for result in blank.questions:
        if result.answered and result.name in course.from_files:
            advice = "If a cell that you give sets that name, use another there."
            raise Problem(f"The blank notebook answers `{result.name}`. {advice}")
    if blank.status != "graded":
        raise Problem(f"The blank notebook could not be graded. {blank.message}")


def require_a_sound_handout(files: dict[str, bytes], course: Course) -> None:
    """Raise Problem if the students' files hold a reference, or if their checks or pictures do not work."""
    texts = {path: data.decode() for path, data in files.items() if path not in course.files}
    cells = json.loads(texts[course.outline.notebook])["cells"]
    texts[course.outline.notebook] = "\n".join("".join(cell["source"]) for cell in cells)
    for question in course.from_files.values():
        require_no_reference(QuestionCode(question), texts)
        with course.in_its_folder():
            require_that_pictures_draw(question, course)
            require_that_the_reference_passes_in(texts[f"tests/{question.name}.py"], question)


def notices_on_the_blank(blank: Report) -> list[str]:
    return [
        f"The blank notebook earns {result.score:.3g} of {result.possible:g} for {result.name}. Is that meant?"
        for result in blank.questions
        if result.score
    ]


def notices_on_order(course: Course) -> list[str]:
    return [
        f"In `{name}` the order of the rows counts, and its stub says so. If any order will do, write "
        "`judge = any_order`. To ignore only the index, write `judge = by_position`."
        for name, question in course.questions.items()
        if question.facts.order_counts
    ]


def require_no_work_in(path: Path, course: Course) -> None:
    """Raise Problem if the file is a master or a filled notebook, which has the same name as the blank."""
    if not path.exists():
        return
    blank = read_notebook(file_holding("blank.ipynb", handout.notebook(course, {}).encode()))
    old = read_notebook(file_at(path, path.name))
    is_a_master = b"BEGIN QUESTION" in path.read_bytes() and not old.course
    is_filled = old.count_answers(course.answer_names) > blank.count_answers(course.answer_names)
    if is_a_master or is_filled:
        raise Problem(f"{path} holds answers, and the build would replace it. Move it, or give another --out.")


def autograder_files(course: Course) -> dict[str, bytes]:
    """Return the contents of autograder.zip, by path."""
    texts = {name: (TEMPLATES / name).read_text(encoding="utf-8") for name in SCRIPTS}  # with LF line ends
    texts["requirements.txt"] = image_requirements(course)
    texts["otter_config.json"] = json.dumps(course.settings.document, indent=2)
    for name in course.questions:
        texts[f"tests/{name}.py"] = handout.otter_test(course, name)
    files = {path: text.encode() for path, text in texts.items()}
    for path, file in grader_files().items():
        files[f"{GRADER_FOLDER}/{path}"] = file.read_bytes()
    files[f"{GRADER_FOLDER}/{COURSE_FILE}"] = pickle.dumps(course.data, protocol=4)
    return files
