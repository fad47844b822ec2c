"""From an upload to the notebook or script that holds the answers. Nothing here runs student code."""

from collections.abc import Sequence

from autograder.grading.upload.files import File
from autograder.grading.upload.finding import UPLOAD_INSTEAD, Finder
from autograder.grading.upload.notebooks import Notebook
from autograder.problems import Refusal


def read_upload(files: Sequence[File], questions: Sequence[str], file_mb: int) -> tuple[list[Notebook], list[str]]:
    """The notebook, or those that tie, and notes on what was left aside. Raises Refusal."""

    def rank(notebook: Notebook) -> tuple[int, bool, int, bool, int]:
        """The student's own file beats a checkpoint, more answers beat fewer, and a notebook beats its export."""
        count = notebook.count_answers(questions)
        is_own, zips = not notebook.is_checkpoint, notebook.name.lower().count(".zip/")
        return count if is_own else 0, is_own, count, not notebook.is_script, -zips

    finder = Finder(file_mb)
    found = sorted(finder.notebooks(files), key=rank, reverse=True)
    if not found or (finder.problems and not rank(found[0])[0]):
        raise Refusal(" ".join([*(finder.problems[:3] or ["No notebook was found in the upload."]), UPLOAD_INSTEAD]))
    best, notes = rank(found[0]), [f"Left aside: {problem}" for problem in finder.problems[:3]]
    tied = [notebook for notebook in found if rank(notebook) == best]
    for other in found[len(tied) :]:
        if rank(other)[0] and other.code_of(questions) != tied[0].code_of(questions):
            notes.append(f"Left aside: {other.name}, which holds other answers.")
    return tied, notes
