"""Grades a whole class, and writes what the instructor needs next."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from autograder.classroom import tables
from autograder.classroom.canvas import canvas_import, read_gradebook
from autograder.classroom.downloads import Downloads
from autograder.classroom.folder import OutputFolder, page_name, result_name
from autograder.classroom.job import Job
from autograder.classroom.overview import Overview
from autograder.classroom.pool import run_all
from autograder.exam import Exam
from autograder.grading.report import encode_results
from autograder.problems import Problem
from autograder.templating import render
from gdkit.questions import NAMES


@dataclass
class Options:
    paths: Sequence[Path]
    out: Path
    jobs: int = 1
    allow_unconfined: bool = False
    canvas: Path | None = None
    assignment: str | None = None
    overwrite: bool = False


def grade_class(exam: Exam, options: Options) -> tuple[str, int]:
    """Returns a summary, and how many submissions the grader could not score."""
    settings = exam.settings
    gradebook = options.canvas and read_gradebook(options.canvas, options.assignment, "Gradient descent")
    roster = {id: student.name for id, student in gradebook.students.items()} if gradebook else {}
    downloads = Downloads(options.paths, options.out, NAMES, settings.limits.file_mb, roster)
    submissions = downloads.submissions
    if not submissions:
        left_out = "".join(f" {name} is {reason}." for name, reason in downloads.left_out[:5])
        raise Problem(printable(f"No submissions were found in {', '.join(map(str, options.paths))}.{left_out}"))
    folder, overview = OutputFolder(options.out), Overview(settings, downloads)
    folder.give_stems(submissions)
    try:
        with run_all(Job(exam, folder, options.allow_unconfined), submissions, options.jobs) as results:
            for submission, result in tqdm(results, total=len(submissions), leave=False, disable=None):
                if not overview.rows:  # not before, so that a run which cannot start changes nothing
                    folder.clear_for(submissions)
                report, stem = result.report, submission.stem
                page = render("feedback.html", submission=submission, report=report, show_hidden=settings.show_hidden)
                folder.write(page_name(stem), page.encode())
                folder.write(result_name(stem), encode_results(report, settings.show_hidden, result.key), result.key)
                overview.add(submission, result)
        rows = sorted(overview.rows, key=lambda row: row.file)
        folder.write("final_grades.csv", tables.final_grades(rows, settings))
        folder.write("students.csv", tables.students(rows))
        if gradebook:
            data, notes = canvas_import(gradebook, rows, settings.possible, options.overwrite)
            folder.write("canvas_import.csv", data)
            overview.notes += notes
        if folder.moved:
            overview.notes.append(f"Moved to earlier/, as they may have been edited: {', '.join(folder.moved[:5])}.")
        folder.write("report.html", overview.page().encode())
    finally:
        if overview.rows:
            folder.save_ledger()
    lines = [*overview.summary(), f"Open {options.out / 'report.html'}"]
    return "\n".join(map(printable, lines)), overview.failures


def printable(line: str) -> str:
    """A name must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)
