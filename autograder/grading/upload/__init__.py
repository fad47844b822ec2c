"""Finds the notebook or script in an upload that holds the answers. Nothing here runs student code."""

from collections.abc import Sequence
from typing import NamedTuple

from autograder.grading.upload.files import File
from autograder.grading.upload.finding import UPLOAD_INSTEAD, Finder
from autograder.grading.upload.notebooks import Notebook
from autograder.problems import Refusal

MAX_PROBLEMS_TOLD = 3


class Rank(NamedTuple):
    """This is how likely a file is to be the student's work. Ranks compare field by field, and the highest wins.

    The student's own file beats a checkpoint, more answers beat fewer, and a notebook beats its export.
    """

    own_answers: int  # 0 for a checkpoint
    is_own: bool
    answers: int
    is_a_notebook: bool
    shallowness: int  # minus the number of zips around it


def rank_of(notebook: Notebook, questions: Sequence[str]) -> Rank:
    answers = notebook.count_answers(questions)
    is_own = not notebook.is_checkpoint
    return Rank(
        own_answers=answers if is_own else 0,
        is_own=is_own,
        answers=answers,
        is_a_notebook=not notebook.is_script,
        shallowness=-notebook.name.lower().count(".zip/"),
    )


def read_upload(files: Sequence[File], questions: Sequence[str], file_mb: int) -> tuple[list[Notebook], list[str]]:
    """Return the notebook, or those that tie, and notes on what was left aside. Raise Refusal if there is none."""
    finder = Finder(file_mb)
    found = list(finder.notebooks_among(files))
    problems = finder.problems[:MAX_PROBLEMS_TOLD]
    if not found:
        raise refusal(problems or ["No notebook was found in the upload."])

    ranks = {notebook: rank_of(notebook, questions) for notebook in found}
    found.sort(key=lambda notebook: ranks[notebook], reverse=True)
    best = found[0]
    if problems and not ranks[best].own_answers:  # the work is likely to be in a file that could not be read
        raise refusal(problems)

    tied = [notebook for notebook in found if ranks[notebook] == ranks[best]]
    notes = [f"Left aside: {problem}" for problem in problems]
    for other in found[len(tied) :]:
        if ranks[other].own_answers and other.code_of(questions) != best.code_of(questions):
            notes.append(f"Left aside: {other.name}, which holds other answers.")
    return tied, notes


def refusal(problems: list[str]) -> Refusal:
    return Refusal(" ".join([*problems, UPLOAD_INSTEAD]))
